/* Clears, the accumulation buffer, framebuffer objects and blits. */
#include "../textures.h"

static void clear_to_rgba(float r, float g, float b, float a) {
    glClearColor(r, g, b, a);
    glClear(GL_COLOR_BUFFER_BIT);
}

static GLenum get_framebuffer_status(void) { return glCheckFramebufferStatusEXT(GL_FRAMEBUFFER_EXT); }

static void attach_renderbuffer(GLenum attachment, GLuint name, GLenum format, int size) {
    glBindRenderbufferEXT(GL_RENDERBUFFER_EXT, name);
    glRenderbufferStorageEXT(GL_RENDERBUFFER_EXT, format, size, size);
    glFramebufferRenderbufferEXT(GL_FRAMEBUFFER_EXT, attachment, GL_RENDERBUFFER_EXT, name);
}

static void test_masked_clears(void) {
    create_context(4, 4);
    glClearDepth(0);
    glClear(GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
    glClearColor(1, 1, 1, 1);
    glClearDepth(1);
    glClearStencil(0x1FF);
    glColorMask(0, 1, 0, 1);
    glDepthMask(GL_FALSE);
    glStencilMask(0x0F);
    glEnable(GL_SCISSOR_TEST);
    glScissor(1, 1, 2, 2);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
    CHECK_PIXEL(2, 2, 0, 255, 0, 255);
    CHECK_PIXEL(3, 2, 0, 0, 0, 0);
    GLuint depth_stencil;
    glReadPixels(1, 1, 1, 1, GL_DEPTH_STENCIL_EXT, GL_UNSIGNED_INT_24_8_EXT, &depth_stencil);
    CHECK_EQUAL(depth_stencil, 0x0F);
    glClear(1);
    CHECK_ERROR(GL_INVALID_VALUE);
    glDrawBuffer(GL_BACK);
    CHECK_ERROR(GL_INVALID_OPERATION);
}

static void test_accumulation_buffer(void) {
    create_context(700, 400);
    glClearAccum(-0.2f, 0, 0.2f, -5);
    glClear(GL_ACCUM_BUFFER_BIT);
    clear_to_rgba(0.8f, 0.4f, 0, 1);
    glAccum(GL_ACCUM, 0.5f);
    glAccum(GL_MULT, -1);
    glAccum(GL_ADD, 0.3f);
    glColorMask(1, 1, 0, 1);
    glAccum(GL_RETURN, 2);
    CHECK_PIXEL(699, 399, 51, 51, 0, 255);
    glAccum(GL_LOAD, 0.25f);
    glAccum(GL_RETURN, 8);
    CHECK_PIXEL(0, 0, 102, 102, 0, 255);
    CHECK_EQUAL(get_integer(GL_ACCUM_BLUE_BITS), 16);
}

static void test_completeness(void) {
    create_context(4, 4);
    glBindFramebufferEXT(GL_FRAMEBUFFER_EXT, 1);
    CHECK_EQUAL(get_framebuffer_status(), GL_FRAMEBUFFER_INCOMPLETE_MISSING_ATTACHMENT_EXT);
    glClear(GL_COLOR_BUFFER_BIT);
    CHECK_ERROR(GL_INVALID_FRAMEBUFFER_OPERATION_EXT);
    attach_renderbuffer(GL_DEPTH_ATTACHMENT_EXT, 1, GL_RGB, 4);
    CHECK_EQUAL(get_framebuffer_status(), GL_FRAMEBUFFER_INCOMPLETE_ATTACHMENT_EXT);
    attach_renderbuffer(GL_DEPTH_ATTACHMENT_EXT, 1, GL_DEPTH_COMPONENT16, 4);
    CHECK_EQUAL(get_framebuffer_status(), GL_FRAMEBUFFER_COMPLETE_EXT);
    attach_renderbuffer(GL_COLOR_ATTACHMENT0_EXT, 2, GL_RGB, 8);
    CHECK_EQUAL(get_framebuffer_status(), GL_FRAMEBUFFER_COMPLETE_EXT);
    attach_renderbuffer(GL_COLOR_ATTACHMENT0_EXT, 2, GL_RGB, 4);
    CHECK_EQUAL(get_framebuffer_status(), GL_FRAMEBUFFER_COMPLETE_EXT);
    CHECK(get_integer(GL_ALPHA_BITS) == 0 && get_integer(GL_DEPTH_BITS) == 16 && get_integer(GL_STENCIL_BITS) == 0);
    glAccum(GL_LOAD, 1);
    CHECK_ERROR(GL_INVALID_OPERATION);
    attach_renderbuffer(GL_STENCIL_ATTACHMENT_EXT, 3, GL_STENCIL_INDEX8_EXT, 4);
    CHECK_EQUAL(get_framebuffer_status(), GL_FRAMEBUFFER_COMPLETE_EXT);
    CHECK_EQUAL(get_integer(GL_STENCIL_BITS), 8);
    glDeleteRenderbuffersEXT(1, (GLuint[]){3});
    CHECK_EQUAL(get_integer(GL_STENCIL_BITS), 0);
    CHECK_EQUAL(get_framebuffer_status(), GL_FRAMEBUFFER_COMPLETE_EXT);

    GLint value;
    glGetFramebufferAttachmentParameterivEXT(GL_FRAMEBUFFER_EXT, GL_COLOR_ATTACHMENT0_EXT,
                                             GL_FRAMEBUFFER_ATTACHMENT_OBJECT_NAME_EXT, &value);
    CHECK_EQUAL(value, 2);
    glDeleteFramebuffersEXT(1, (GLuint[]){1});
    CHECK_EQUAL(get_integer(GL_FRAMEBUFFER_BINDING_EXT), 0);
    CHECK_EQUAL(get_integer(GL_DRAW_BUFFER), GL_FRONT);
}

/* Each draw to the default framebuffer samples the texture contents at the time of the call. */
static void test_render_to_texture(void) {
    create_context(2, 1);
    glBindTexture(GL_TEXTURE_2D, 1);
    upload_solid_texture(GL_RGB, 0, 0, 0, 0);
    for (int x = 0; x < 2; x++) {
        glBindFramebufferEXT(GL_FRAMEBUFFER_EXT, 1);
        glFramebufferTexture2DEXT(GL_FRAMEBUFFER_EXT, GL_COLOR_ATTACHMENT0_EXT, GL_TEXTURE_2D, 1, 0);
        clear_to_rgba(x, 1, 0, 0);
        glBindFramebufferEXT(GL_FRAMEBUFFER_EXT, 0);
        glEnable(GL_TEXTURE_2D);
        glViewport(x, 0, 1, 1);
        draw_textured_quad(3, 3);
    }
    CHECK_PIXEL(0, 0, 0, 255, 0, 255);
    CHECK_PIXEL(1, 0, 255, 255, 0, 255);
}

static void test_blits(void) {
    create_context(8, 2);
    glBindFramebufferEXT(GL_FRAMEBUFFER_EXT, 1);
    attach_renderbuffer(GL_COLOR_ATTACHMENT0_EXT, 1, GL_RGBA, 2);
    glDrawPixels(2, 1, GL_RED, GL_UNSIGNED_BYTE, "\0\xC8");
    glBindFramebufferEXT(GL_DRAW_FRAMEBUFFER_EXT, 0);
    glColorMask(0, 0, 0, 0);
    glBlitFramebufferEXT(0, 0, 2, 1, 4, 0, 0, 1, GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT, GL_NEAREST);
    glBlitFramebufferEXT(0, 0, 2, 1, 4, 0, 8, 1, GL_COLOR_BUFFER_BIT, GL_LINEAR);
    glBlitFramebufferEXT(-0x7FFFFFFF, 5, 0x7FFFFFFF, 9, 0, 0, 0, 0x7FFFFFFF, GL_COLOR_BUFFER_BIT, GL_LINEAR);
    glBindFramebufferEXT(GL_FRAMEBUFFER_EXT, 0);
    static const int red[8] = {200, 200, 0, 0, 0, 50, 150, 200};
    for (int x = 0; x < 8; x++) CHECK_PIXEL(x, 0, red[x], 0, 0, 255);
    CHECK_ERROR(GL_NO_ERROR);
    glBlitFramebufferEXT(0, 0, 1, 1, 0, 0, 1, 1, GL_DEPTH_BUFFER_BIT, GL_LINEAR);
    CHECK_ERROR(GL_INVALID_OPERATION);
}

int main(void) {
    test_masked_clears();
    test_accumulation_buffer();
    test_completeness();
    test_render_to_texture();
    test_blits();
    return finish_test();
}
