/* The depth test, range, mask and clear value, two-sided stencil, and occlusion queries. */
#include "../state.h"

/* Under the default projection, window depth is (1 - z) / 2. */
static void draw_quad_at_depth(float depth) { draw_fullscreen_quad(1 - 2 * depth); }

static void test_depth_functions(void) {
    static const struct { GLenum name; int passes[3]; } cases[] = {
        {GL_NEVER, {0, 0, 0}},   {GL_LESS, {1, 0, 0}},     {GL_EQUAL, {0, 1, 0}},  {GL_LEQUAL, {1, 1, 0}},
        {GL_GREATER, {0, 0, 1}}, {GL_NOTEQUAL, {1, 0, 1}}, {GL_GEQUAL, {0, 1, 1}}, {GL_ALWAYS, {1, 1, 1}},
    };
    create_default_context();
    glEnable(GL_DEPTH_TEST);
    for (int i = 0; i < COUNT(cases); i++) {
        for (int step = 0; step < 3; step++) {
            float depth = 0.25f * (step + 1);
            glDepthFunc(GL_ALWAYS);
            glColor3f(0, 0, 0);
            draw_quad_at_depth(0.5f);
            glDepthFunc(cases[i].name);
            glColor3f(1, 0, 0);
            draw_quad_at_depth(depth);
            CHECK_PIXEL(3, 3, 255 * cases[i].passes[step], 0, 0, 255);
            CHECK_NEAR(read_depth(3, 3), cases[i].passes[step] ? depth : 0.5, 1e-6);
        }
        CHECK_EQUAL(get_integer(GL_DEPTH_FUNC), cases[i].name);
    }
    CHECK_FAILS(GL_INVALID_ENUM, glDepthFunc(GL_BLEND));
    CHECK_EQUAL(get_integer(GL_DEPTH_FUNC), GL_ALWAYS);
}

static void test_depth_range(void) {
    static const double cases[][3] = {{0, 1, 0.25}, {1, 0, 0.75}, {0.2, 0.6, 0.3}, {-3, 7, 0.25}, {0.4, 0.4, 0.4}};
    create_default_context();
    glEnable(GL_DEPTH_TEST);
    glDepthFunc(GL_ALWAYS);
    for (int i = 0; i < COUNT(cases); i++) {
        glDepthRange(cases[i][0], cases[i][1]);
        draw_quad_at_depth(0.25f);
        CHECK_NEAR(read_depth(3, 3), cases[i][2], 1e-6);
    }
    glDepthRange(2, -1);
    CHECK_STATE(GL_DEPTH_RANGE, 1, 0);
    CHECK_EQUAL(get_integer(GL_DEPTH_RANGE), 2147483647);
}

static void test_depth_mask_and_clear(void) {
    create_default_context();
    glClearDepth(4);
    CHECK_STATE(GL_DEPTH_CLEAR_VALUE, 1);
    glClearDepth(0.75);
    glClear(GL_DEPTH_BUFFER_BIT);
    draw_quad_at_depth(0.5f);
    CHECK_NEAR(read_depth(3, 3), 0.75, 1e-6); /* With the test off, nothing is written. */
    glEnable(GL_DEPTH_TEST);
    glDepthMask(GL_FALSE);
    glColor3f(0, 1, 0);
    draw_quad_at_depth(0.5f);
    glClearDepth(0.1);
    glClear(GL_DEPTH_BUFFER_BIT);
    CHECK_PIXEL(3, 3, 0, 255, 0, 255);
    CHECK_NEAR(read_depth(3, 3), 0.75, 1e-6);
}

static void test_two_sided_stencil(void) {
    create_default_context();
    glEnable(GL_STENCIL_TEST);
    glStencilOp(GL_KEEP, GL_KEEP, GL_INCR_WRAP);
    glActiveStencilFaceEXT(GL_BACK);
    CHECK_EQUAL(get_integer(GL_STENCIL_PASS_DEPTH_PASS), GL_KEEP);
    glStencilOp(GL_KEEP, GL_KEEP, GL_DECR_WRAP);
    glFrontFace(GL_CW);
    draw_fullscreen_quad(0);
    CHECK_EQUAL(read_stencil(3, 3), 1); /* Back faces use the front state while two-sided stencil is off. */
    glEnable(GL_STENCIL_TEST_TWO_SIDE_EXT);
    draw_fullscreen_quad(0), draw_fullscreen_quad(0);
    CHECK_EQUAL(read_stencil(3, 3), 255);
    glBegin(GL_POINTS), glVertex2f(3.5f, 3.5f), glEnd();
    CHECK_EQUAL(read_stencil(3, 3), 0);
    glPolygonMode(GL_FRONT_AND_BACK, GL_POINT); /* A polygon keeps its facing in GL_POINT mode. */
    glRectf(3.5f, 3.5f, 6.5f, 6.5f);
    CHECK_EQUAL(read_stencil(3, 3), 255);
    glPolygonMode(GL_FRONT_AND_BACK, GL_FILL);
    CHECK_FAILS(GL_INVALID_ENUM, glActiveStencilFaceEXT(GL_FRONT_AND_BACK));
}

static void test_occlusion_query(void) {
    GLuint query, samples = 0;
    create_default_context();
    glGenQueries(1, &query);
    CHECK(!glIsQuery(query));
    draw_fullscreen_quad(0);
    glBeginQuery(GL_SAMPLES_PASSED, query);
    glRecti(0, 0, 3, 5);
    CHECK_FAILS(GL_INVALID_OPERATION, glGetQueryObjectuiv(query, GL_QUERY_RESULT, &samples));
    glEndQuery(GL_SAMPLES_PASSED);
    draw_fullscreen_quad(0);
    glGetQueryObjectuiv(query, GL_QUERY_RESULT, &samples);
    CHECK_EQUAL(samples, 15);
    CHECK_FAILS(GL_INVALID_OPERATION, glEndQuery(GL_SAMPLES_PASSED));
}

int main(void) {
    test_depth_functions();
    test_depth_range();
    test_depth_mask_and_clear();
    test_two_sided_stencil();
    test_occlusion_query();
    return finish_test();
}
