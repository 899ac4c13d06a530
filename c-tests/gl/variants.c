/* Each type variant of the per-vertex commands converts its values as table 2.9 says. */
#include "../state.h"

#define FIRST_1(a, b, c, d) a
#define FIRST_2(a, b, c, d) a, b
#define FIRST_3(a, b, c, d) a, b, c
#define FIRST_4(a, b, c, d) a, b, c, d
#define PADDED_1(a, b, c, d) a, 0, 0, 1
#define PADDED_2(a, b, c, d) a, b, 0, 1
#define PADDED_3(a, b, c, d) a, b, c, 1
#define PADDED_4(a, b, c, d) a, b, c, d

/* Runs `check` after the scalar form and after the vector form, each in a new context. */
#define TEST_SCALAR_AND_VECTOR(name, type, n, values, check) \
    create_default_context(), name(FIRST_##n values), check; \
    create_default_context(), name##v((type[]){FIRST_##n values}), check;
#define FOR_EACH_SIGNED_TYPE(test, n) test(n, s, GLshort) test(n, i, GLint) test(n, f, GLfloat) test(n, d, GLdouble)

#define TEST_TEX_COORD(n, suffix, type) \
    TEST_SCALAR_AND_VECTOR(glTexCoord##n##suffix, type, n, (5, -6, 7, 8), \
                           CHECK_STATE(GL_CURRENT_TEXTURE_COORDS, PADDED_##n(5, -6, 7, 8))) \
    glActiveTexture(GL_TEXTURE7); \
    glMultiTexCoord##n##suffix(GL_TEXTURE7, FIRST_##n(2, 3, -4, 5)); \
    CHECK_STATE(GL_CURRENT_TEXTURE_COORDS, PADDED_##n(2, 3, -4, 5)); \
    glMultiTexCoord##n##suffix##vARB(GL_TEXTURE7, (type[]){FIRST_##n(9, 8, 7, 6)}); \
    CHECK_STATE(GL_CURRENT_TEXTURE_COORDS, PADDED_##n(9, 8, 7, 6));

/* The window coordinates of (6, 10, -1, 2), truncated to n components. */
#define WINDOW_2 6, 10, 0.5f, 1
#define WINDOW_3 6, 10, 1, 1
#define WINDOW_4 3, 5, 0.75f, 2
#define CHECK_VERTEX_FEEDBACK(call, ...) \
    create_default_context(), begin_feedback(GL_4D_COLOR_TEXTURE), glBegin(GL_POINTS), call, glEnd(), \
        glRenderMode(GL_RENDER), CHECK_FLOATS(feedback_buffer + 1, __VA_ARGS__);
#define TEST_POSITION(n, suffix, type) \
    TEST_SCALAR_AND_VECTOR(glRasterPos##n##suffix, type, n, (6, 10, -1, 2), \
                           CHECK_STATE(GL_CURRENT_RASTER_POSITION, WINDOW_##n)) \
    CHECK_VERTEX_FEEDBACK(glVertex##n##suffix(FIRST_##n(6, 10, -1, 2)), WINDOW_##n) \
    CHECK_VERTEX_FEEDBACK(glVertex##n##suffix##v((type[]){FIRST_##n(6, 10, -1, 2)}), WINDOW_##n)

#define TEST_WINDOW_POS(n, suffix, type) \
    TEST_SCALAR_AND_VECTOR(glWindowPos##n##suffix, type, n, (-3, 40, 1, 0), \
        CHECK_STATE(GL_CURRENT_RASTER_POSITION, PADDED_##n(-3, 40, 1, 1)))

#define TEST_RECT_AND_INDEX(n, suffix, type) \
    TEST_SCALAR_AND_VECTOR(glIndex##suffix, type, 1, (7, 0, 0, 0), CHECK_STATE(GL_CURRENT_INDEX, 7)) \
    glRect##suffix(1, 2, 2, 3), glRect##suffix##v((type[]){4, 5}, (type[]){3, 4}); \
    CHECK_PIXEL(1, 2, 255, 255, 255, 255), CHECK_PIXEL(3, 4, 255, 255, 255, 255), CHECK_PIXEL(2, 3, 0, 0, 0, 0);

/* `low` and `high` are the limits of the type's range, and `fifth` converts to 0.2. */
#define TEST_COLOR(suffix, type, low, high, fifth, lowest) \
    TEST_SCALAR_AND_VECTOR(glColor3##suffix, type, 3, (low, high, fifth, 0), \
                           CHECK_STATE(GL_CURRENT_COLOR, lowest, 1, 0.2f, 1)) \
    TEST_SCALAR_AND_VECTOR(glColor4##suffix, type, 4, (high, low, high, fifth), \
                           CHECK_STATE(GL_CURRENT_COLOR, 1, lowest, 1, 0.2f)) \
    TEST_SCALAR_AND_VECTOR(glSecondaryColor3##suffix, type, 3, (fifth, low, high, 0), \
                           CHECK_STATE(GL_CURRENT_SECONDARY_COLOR, 0.2f, lowest, 1))
#define TEST_COLOR_AND_NORMAL(suffix, type, low, high, fifth) \
    TEST_COLOR(suffix, type, low, high, fifth, -1) \
    TEST_SCALAR_AND_VECTOR(glNormal3##suffix, type, 3, (high, fifth, low, 0), \
                           CHECK_STATE(GL_CURRENT_NORMAL, 1, 0.2f, -1))

int main(void) {
    FOR_EACH_SIGNED_TYPE(TEST_TEX_COORD, 1)
    FOR_EACH_SIGNED_TYPE(TEST_TEX_COORD, 2)
    FOR_EACH_SIGNED_TYPE(TEST_TEX_COORD, 3)
    FOR_EACH_SIGNED_TYPE(TEST_TEX_COORD, 4)
    FOR_EACH_SIGNED_TYPE(TEST_POSITION, 2)
    FOR_EACH_SIGNED_TYPE(TEST_POSITION, 3)
    FOR_EACH_SIGNED_TYPE(TEST_POSITION, 4)
    FOR_EACH_SIGNED_TYPE(TEST_WINDOW_POS, 2)
    FOR_EACH_SIGNED_TYPE(TEST_WINDOW_POS, 3)
    FOR_EACH_SIGNED_TYPE(TEST_RECT_AND_INDEX, 1)
    TEST_COLOR(ub, GLubyte, 0, 255, 51, 0)
    TEST_COLOR(us, GLushort, 0, 65535, 13107, 0)
    TEST_COLOR(ui, GLuint, 0, 4294967295u, 858993459, 0)
    TEST_COLOR_AND_NORMAL(b, GLbyte, -128, 127, 25)
    TEST_COLOR_AND_NORMAL(s, GLshort, -32768, 32767, 6553)
    TEST_COLOR_AND_NORMAL(i, GLint, -2147483647 - 1, 2147483647, 429496729)
    TEST_COLOR_AND_NORMAL(f, GLfloat, -1, 1, 0.2f)
    TEST_COLOR_AND_NORMAL(d, GLdouble, -1, 1, 0.2)
    TEST_SCALAR_AND_VECTOR(glIndexub, GLubyte, 1, (200, 0, 0, 0), CHECK_STATE(GL_CURRENT_INDEX, 200))
    TEST_SCALAR_AND_VECTOR(glFogCoordf, GLfloat, 1, (2.5f, 0, 0, 0), CHECK_STATE(GL_CURRENT_FOG_COORD, 2.5f))
    TEST_SCALAR_AND_VECTOR(glFogCoordd, GLdouble, 1, (2.5, 0, 0, 0), CHECK_STATE(GL_CURRENT_FOG_COORD, 2.5f))
    TEST_SCALAR_AND_VECTOR(glEdgeFlag, GLboolean, 1, (GL_FALSE, 0, 0, 0), CHECK_STATE(GL_EDGE_FLAG, 0))
    return finish_test();
}
