/* Depth and stencil formats, separate stencil images, clip control and per-face stencil state. */
#include "../framebuffers.h"

static void draw_at_depth(float depth) {
    glDepthRange(depth, depth);
    glRecti(-1, -1, 1, 1);
}

static void attach_depth_stencil(GLenum depth_format, GLenum stencil_format, int samples) {
    add_renderbuffer(stencil_format ? GL_DEPTH_ATTACHMENT : GL_DEPTH_STENCIL_ATTACHMENT, depth_format, samples, 70, 3);
    if (stencil_format) add_renderbuffer(GL_STENCIL_ATTACHMENT, stencil_format, samples, 80, 2);
}

/* Without a `stencil_format`, the depth image holds the stencil values too. */
static void test_format_pair(GLenum depth_format, GLenum stencil_format, int bits, double step) {
    create_context(1, 1);
    GLuint multisampled = create_framebuffer(70, 2);
    attach_depth_stencil(depth_format, stencil_format, 4);
    CHECK(get_integer(GL_DEPTH_BITS) == bits && get_integer(GL_STENCIL_BITS) == 8 && get_integer(GL_SAMPLES) == 4);
    const float depth = 1.0f / 4096;
    glClearDepth(depth);
    glClearStencil(6);
    glClear(GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
    glEnable(GL_DEPTH_TEST);
    glEnable(GL_STENCIL_TEST);
    glStencilOp(GL_KEEP, GL_INVERT, GL_INCR);
    draw_at_depth(depth - step);
    draw_at_depth(depth);

    GLuint resolved = create_framebuffer(70, 2);
    attach_depth_stencil(depth_format, stencil_format, 0);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, multisampled);
    glBlitFramebuffer(0, 0, 70, 2, 0, 0, 70, 2, GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT, GL_NEAREST);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, resolved);
    CHECK_NEAR(read_depth(69, 1), depth - step, step / 2);
    CHECK_EQUAL(read_stencil(69, 1), 0xF8);

    struct { GLfloat depth; GLuint stencil; } pixel = {0.75f, 0x123};
    glDrawPixels(1, 1, GL_DEPTH_STENCIL, GL_FLOAT_32_UNSIGNED_INT_24_8_REV, &pixel);
    glWindowPos2i(65, 1);
    glCopyPixels(0, 0, 1, 1, GL_DEPTH_STENCIL);
    memset(&pixel, 0, sizeof pixel);
    glReadPixels(65, 1, 1, 1, GL_DEPTH_STENCIL, GL_FLOAT_32_UNSIGNED_INT_24_8_REV, &pixel);
    CHECK(fabsf(pixel.depth - 0.75f) < 1e-5f && pixel.stencil == 0x23);
    glClear(GL_STENCIL_BUFFER_BIT);
    CHECK(read_stencil(65, 1) == 6 && fabsf(read_depth(65, 1) - 0.75f) < 1e-5f);
    CHECK_ERROR(GL_NO_ERROR);
}

static void test_depth_textures_keep_their_precision(void) {
    create_context(1, 1);
    GLuint words[2] = {0x12345678, 0xFEDCBA98}, returned_words[2];
    glTexImage2D(GL_TEXTURE_2D, 0, GL_DEPTH_COMPONENT32, 2, 1, 0, GL_DEPTH_COMPONENT, GL_UNSIGNED_INT, words);
    glGetTexImage(GL_TEXTURE_2D, 0, GL_DEPTH_COMPONENT, GL_UNSIGNED_INT, returned_words);
    CHECK(!memcmp(words, returned_words, sizeof words));
    float depths[2] = {1e-20f, 7};
    glTexImage2D(GL_TEXTURE_2D, 0, GL_DEPTH_COMPONENT32F, 2, 1, 0, GL_DEPTH_COMPONENT, GL_FLOAT, depths);
    glGetTexImage(GL_TEXTURE_2D, 0, GL_DEPTH_COMPONENT, GL_FLOAT, depths);
    CHECK(depths[0] == 1e-20f && depths[1] == 1);
    CHECK_EQUAL(get_level_parameter(GL_TEXTURE_2D, 0, GL_TEXTURE_DEPTH_TYPE_ARB), GL_FLOAT);
}

static void test_clip_control(void) {
    create_context(1, 2);
    glEnable(GL_DEPTH_TEST);
    glEnable(GL_CULL_FACE);
    glClear(GL_DEPTH_BUFFER_BIT);
    glPushAttrib(GL_TRANSFORM_BIT);
    glClipControl(GL_UPPER_LEFT, GL_ZERO_TO_ONE);
    CHECK(get_integer(GL_CLIP_ORIGIN) == GL_UPPER_LEFT && get_integer(GL_CLIP_DEPTH_MODE) == GL_ZERO_TO_ONE);
    glTranslatef(0, 0, 0.25f);
    glRecti(-1, -1, 1, 0);
    glTranslatef(0, 0, -0.5f);
    glRecti(-1, -1, 1, 1);
    CHECK_NEAR(read_depth(0, 1), 0.25, 1e-6);
    CHECK_EQUAL(read_depth(0, 0), 1);
    glPopAttrib();
    CHECK_EQUAL(get_integer(GL_CLIP_DEPTH_MODE), GL_NEGATIVE_ONE_TO_ONE);
    glClipControl(GL_ZERO_TO_ONE, GL_ZERO_TO_ONE);
    CHECK_ERROR(GL_INVALID_ENUM);
}

static void draw_front_and_back_face(void) {
    glClear(GL_STENCIL_BUFFER_BIT);
    glRecti(-1, -1, 0, 1);
    glRecti(1, -1, 0, 1);
}

static void test_separate_stencil(void) {
    create_context(2, 1);
    glEnable(GL_STENCIL_TEST);
    glStencilFuncSeparateATI(GL_ALWAYS, GL_NEVER, 5, 0xFF);
    glStencilOpSeparateATI(GL_FRONT, GL_ZERO, GL_ZERO, GL_REPLACE);
    glStencilOpSeparateATI(GL_BACK, GL_INVERT, GL_ZERO, GL_ZERO);
    draw_front_and_back_face();
    CHECK(read_stencil(0, 0) == 5 && read_stencil(1, 0) == 0xFF);
    CHECK_EQUAL(get_integer(GL_STENCIL_BACK_FAIL_ATI), GL_INVERT);
    /* EXT_stencil_two_side has its own state for back faces. */
    glEnable(GL_STENCIL_TEST_TWO_SIDE_EXT);
    draw_front_and_back_face();
    CHECK(read_stencil(0, 0) == 5 && read_stencil(1, 0) == 0);
    glStencilFunc(GL_LESS, 0, 0);
    CHECK_EQUAL(get_integer(GL_STENCIL_BACK_FUNC_ATI), GL_LESS);
    glStencilFuncSeparateATI(GL_NEVER, GL_BACK, 0, 0);
    CHECK_ERROR(GL_INVALID_ENUM);
    CHECK_EQUAL(get_integer(GL_STENCIL_FUNC), GL_LESS);
}

static void test_boolean_occlusion_query(void) {
    create_context(4, 4);
    for (GLuint is_drawn = 0, result; is_drawn < 2; is_drawn++) {
        glBeginQuery(GL_ANY_SAMPLES_PASSED, 1);
        glBeginQuery(GL_SAMPLES_PASSED, 2);
        CHECK_ERROR(GL_INVALID_OPERATION);
        glEndQuery(GL_SAMPLES_PASSED);
        CHECK_ERROR(GL_INVALID_OPERATION);
        if (is_drawn) glRecti(-1, -1, 1, 1);
        glEndQuery(GL_ANY_SAMPLES_PASSED);
        glGetQueryObjectuiv(1, GL_QUERY_RESULT, &result);
        CHECK_EQUAL(result, is_drawn);
    }
    glBeginQuery(GL_SAMPLES_PASSED, 1);
    CHECK_ERROR(GL_INVALID_OPERATION);
}

int main(void) {
    test_format_pair(GL_DEPTH24_STENCIL8, 0, 24, 0x1p-23);
    test_format_pair(GL_DEPTH32F_STENCIL8, 0, 32, 0x1p-34);
    test_format_pair(GL_DEPTH_COMPONENT16, GL_STENCIL_INDEX8, 16, 0x1p-15);
    test_format_pair(GL_DEPTH_COMPONENT32, GL_STENCIL_INDEX8, 32, 0x1p-30);
    test_format_pair(GL_DEPTH_COMPONENT32F, GL_DEPTH24_STENCIL8, 32, 0x1p-34);
    test_format_pair(GL_DEPTH24_STENCIL8, GL_DEPTH32F_STENCIL8, 24, 0x1p-23);
    test_depth_textures_keep_their_precision();
    test_clip_control();
    test_separate_stencil();
    test_boolean_occlusion_query();
    return finish_test();
}
