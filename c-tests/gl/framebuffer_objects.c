/* ARB_framebuffer_object and ARB_draw_buffers: mixed attachments, multisampling, sharing and feedback. */
#include "../framebuffers.h"

static GLint get_attachment_parameter(GLenum attachment, GLenum name) {
    GLint value = -12345;
    glGetFramebufferAttachmentParameteriv(GL_FRAMEBUFFER, attachment, name, &value);
    return value;
}

static void test_draw_buffers_of_different_sizes_and_formats(void) {
    create_context(1, 1);
    create_framebuffer(200, 200);
    add_renderbuffer(GL_COLOR_ATTACHMENT0, GL_RGBA8, 0, 100, 70);
    add_renderbuffer(GL_COLOR_ATTACHMENT3, GL_RG32F, 0, 70, 200);
    add_renderbuffer(GL_COLOR_ATTACHMENT5, GL_RGB8, 0, 200, 200);
    glDrawBuffersARB(4, (GLenum[]){GL_COLOR_ATTACHMENT3, GL_NONE, GL_COLOR_ATTACHMENT1, GL_COLOR_ATTACHMENT0});
    CHECK_EQUAL(get_integer(GL_DRAW_BUFFER3_ARB), GL_COLOR_ATTACHMENT0);
    clear_color_buffer(0.2f, 0.2f, 0.2f, 0.2f);
    glEnable(GL_BLEND);
    glBlendFunc(GL_DST_ALPHA, GL_ZERO);
    glRecti(-1, -1, 1, 1);
    CHECK_PIXEL(69, 69, 51, 51, 51, 51);
    glReadBuffer(GL_COLOR_ATTACHMENT3);
    CHECK_FLOAT_PIXEL(69, 69, 1, 1, 0, 1, 0);
    glReadBuffer(GL_COLOR_ATTACHMENT5);
    CHECK_PIXEL(0, 0, 0, 0, 0, 255);
    CHECK_EQUAL(get_attachment_parameter(GL_COLOR_ATTACHMENT3, GL_FRAMEBUFFER_ATTACHMENT_COMPONENT_TYPE), GL_FLOAT);
    CHECK_EQUAL(get_attachment_parameter(GL_COLOR_ATTACHMENT3, GL_FRAMEBUFFER_ATTACHMENT_BLUE_SIZE), 0);
    CHECK_ERROR(GL_NO_ERROR);

    glDrawBuffersARB(2, (GLenum[]){GL_COLOR_ATTACHMENT0, GL_COLOR_ATTACHMENT0});
    CHECK_ERROR(GL_INVALID_OPERATION);
    glDrawBuffersARB(1, (GLenum[]){GL_FRONT_LEFT});
    CHECK_ERROR(GL_INVALID_OPERATION);
    glDrawBuffersARB(get_integer(GL_MAX_DRAW_BUFFERS_ARB) + 1, (GLenum[64]){GL_NONE});
    CHECK_ERROR(GL_INVALID_VALUE);
    get_attachment_parameter(GL_DEPTH_ATTACHMENT, GL_FRAMEBUFFER_ATTACHMENT_DEPTH_SIZE);
    CHECK_ERROR(GL_INVALID_OPERATION);
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    CHECK_EQUAL(get_attachment_parameter(GL_DEPTH, GL_FRAMEBUFFER_ATTACHMENT_DEPTH_SIZE), 24);
    CHECK_EQUAL(get_attachment_parameter(GL_BACK_LEFT, GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE), GL_NONE);
}

static void test_slices_of_one_texture_as_draw_buffers(void) {
    create_context(1, 1);
    GLuint texture = create_texture(GL_TEXTURE_3D);
    GLubyte texels[3] = {10, 20, 30};
    glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
    glPixelStorei(GL_PACK_ALIGNMENT, 1);
    glTexImage3D(GL_TEXTURE_3D, 0, GL_R8, 1, 1, 3, 0, GL_RED, GL_UNSIGNED_BYTE, texels);
    create_framebuffer(1, 1);
    glFramebufferTextureLayer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, texture, 0, 2);
    glFramebufferTextureLayer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT1, texture, 0, 0);
    glDrawBuffersARB(2, (GLenum[]){GL_COLOR_ATTACHMENT0, GL_COLOR_ATTACHMENT1});
    glEnable(GL_BLEND);
    glBlendFunc(GL_ONE, GL_ONE);
    glColor3ub(100, 0, 0);
    glRecti(-1, -1, 1, 1);
    glGetTexImage(GL_TEXTURE_3D, 0, GL_RED, GL_UNSIGNED_BYTE, texels);
    CHECK(texels[0] == 110 && texels[1] == 20 && texels[2] == 130);
}

static void test_multisampling_errors(void) {
    create_context(4, 4);
    GLuint framebuffer = create_framebuffer(4, 4);
    add_renderbuffer(GL_COLOR_ATTACHMENT0, GL_RGBA8, 2, 4, 4);
    glRenderbufferStorageMultisample(GL_RENDERBUFFER, get_integer(GL_MAX_SAMPLES) + 1, GL_RGBA8, 8, 8);
    CHECK_ERROR(GL_INVALID_VALUE);
    GLint samples;
    glGetRenderbufferParameteriv(GL_RENDERBUFFER, GL_RENDERBUFFER_SAMPLES, &samples);
    CHECK_EQUAL(samples, 4);
    read_stencil(0, 0);
    CHECK_ERROR(GL_INVALID_OPERATION);
    glCopyTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, 0, 0, 4, 4, 0);
    CHECK_ERROR(GL_INVALID_OPERATION);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, 0);
    glBlitFramebuffer(0, 0, 4, 4, 0, 0, 2, 2, GL_COLOR_BUFFER_BIT, GL_NEAREST);
    CHECK_ERROR(GL_INVALID_OPERATION);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    add_renderbuffer(GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT24, 0, 4, 4);
    CHECK_EQUAL(glCheckFramebufferStatus(GL_FRAMEBUFFER), GL_FRAMEBUFFER_INCOMPLETE_MULTISAMPLE);
}

static void test_only_ext_framebuffers_are_shared(void) {
    create_context(1, 1);
    GLuint names[2], vertex_array, pixel;
    glGenFramebuffers(2, names);
    glBindFramebuffer(GL_FRAMEBUFFER, names[0]);
    glBindFramebufferEXT(GL_FRAMEBUFFER, names[1]);
    glGenVertexArrays(1, &vertex_array);
    glBindVertexArray(vertex_array);
    OSMesaContext other = OSMesaCreateContext(OSMESA_RGBA, osmesa_context);
    OSMesaMakeCurrent(other, &pixel, GL_UNSIGNED_BYTE, 1, 1);
    CHECK(!glIsFramebuffer(names[0]) && glIsFramebuffer(names[1]) && !glIsVertexArray(vertex_array));
    OSMesaDestroyContext(other);
}

/* Each step reads one column of the texture and writes the next, so it depends on all earlier steps. */
static void test_reading_and_writing_one_texture(void) {
    enum { SIZE = 300, STEP = 30 };
    create_context(1, 1);
    GLuint texture = create_texture(GL_TEXTURE_2D);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, SIZE, SIZE, 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, "\1\2\3\4");
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    create_framebuffer(SIZE, SIZE);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture, 0);
    use_pixel_coordinates(SIZE, SIZE);
    glEnable(GL_TEXTURE_2D);
    for (int x = 0, next = STEP; next < SIZE; x = next, next += STEP) {
        glTexCoord2f((x + 0.5f) / SIZE, 0.5f / SIZE);
        if (next % (4 * STEP) == 0) glCopyTexSubImage2D(GL_TEXTURE_2D, 0, next, 0, x, 0, 1, 1);
        else if (next == 7 * STEP) glBlitFramebuffer(x, 0, x + 1, 1, next, 0, next + 1, 1, GL_COLOR_BUFFER_BIT, GL_NEAREST);
        else glRecti(next, 0, next + 1, 1);
        glFlush();
    }
    for (int x = 0; x < SIZE; x += STEP) CHECK_PIXEL(x, 0, 1, 2, 3, 4);
    CHECK_PIXEL(1, 0, 0, 0, 0, 0);
}

int main(void) {
    test_draw_buffers_of_different_sizes_and_formats();
    test_slices_of_one_texture_as_draw_buffers();
    test_multisampling_errors();
    test_only_ext_framebuffers_are_shared();
    test_reading_and_writing_one_texture();
    return finish_test();
}
