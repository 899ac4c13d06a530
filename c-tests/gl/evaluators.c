/* Evaluators, checked through feedback. */
#include "../state.h"

static void test_map1_curves(void) {
    GLfloat values[6];
    create_default_context();
    /* A parabola over [2, 6], with one padding value after each control point. */
    glMap1d(GL_MAP1_VERTEX_3, 2, 6, 4, 3, (GLdouble[]){1, 1, 0, -9, 5, 9, 0, -9, 9, 1, 0, -9});
    glMap1f(GL_MAP1_COLOR_4, 2, 6, 4, 2, FLOATS(0, 0, 0, 1, 1, 0, 0, 1));
    glMap1f(GL_MAP1_TEXTURE_COORD_1, 0, 1, 1, 1, FLOATS(3));
    glMap1f(GL_MAP1_TEXTURE_COORD_2, 0, 1, 2, 1, FLOATS(4, 5));
    glEnable(GL_MAP1_VERTEX_3), glEnable(GL_MAP1_COLOR_4);
    glEnable(GL_MAP1_TEXTURE_COORD_1), glEnable(GL_MAP1_TEXTURE_COORD_2);
    begin_feedback(GL_3D_COLOR_TEXTURE);
    glBegin(GL_POINTS), glEvalCoord1f(3), glVertex2i(1, 1), glEnd();
    CHECK_FEEDBACK(GL_POINT_TOKEN, 3, 4, 0.5f, 0.25f, 0, 0, 1, 4, 5, 0, 1, GL_POINT_TOKEN, 1, 1, 0.5f, 1, 1, 1, 1, 0,
        0, 0, 1);

    glMapGrid1f(2, 2, 6);
    begin_feedback(GL_2D);
    glEvalMesh1(GL_LINE, 0, 2);
    CHECK_FEEDBACK(GL_LINE_RESET_TOKEN, 1, 1, 5, 5, GL_LINE_TOKEN, 5, 5, 9, 1);

    glGetMapfv(GL_MAP1_VERTEX_3, GL_DOMAIN, values), CHECK_FLOATS(values, 2, 6);
    glGetMapfv(GL_MAP1_TEXTURE_COORD_2, GL_COEFF, values), CHECK_FLOATS(values, 4, 5);
    glGetMapfv(GL_MAP2_NORMAL, GL_COEFF, values), CHECK_FLOATS(values, 0, 0, 1);
    CHECK_FAILS(GL_INVALID_VALUE, glMap1f(GL_MAP1_NORMAL, 0, 1, 2, 1, values));
    CHECK_FAILS(GL_INVALID_VALUE, glMap1f(GL_MAP1_NORMAL, 1, 1, 3, 1, values));
    CHECK_FAILS(GL_INVALID_ENUM, glMap1f(GL_MAP2_NORMAL, 0, 1, 3, 1, values));
    CHECK_FAILS(GL_INVALID_ENUM, glEvalMesh1(GL_FILL, 0, 1));
}

static void test_map2_surfaces(void) {
    create_default_context();
    /* The plane z = -3 (x - 1) / 4, in homogeneous coordinates. Its normal is (0.6, 0, 0.8). */
    glNewList(1, GL_COMPILE);
    glMap2f(GL_MAP2_VERTEX_4, 0, 1, 4, 2, 0, 1, 8, 2, FLOATS(2, 2, 0, 2, 4, 2, -1.5f, 2, 2, 18, 0, 2, 4, 18, -1.5f, 2));
    glMapGrid2f(1, 0, 1, 2, 0, 1);
    glEndList();
    glCallList(1);
    glEnable(GL_MAP2_VERTEX_4), glEnable(GL_AUTO_NORMAL), glEnable(GL_TEXTURE_GEN_S), glEnable(GL_TEXTURE_GEN_R);
    glTexGeni(GL_S, GL_TEXTURE_GEN_MODE, GL_NORMAL_MAP), glTexGeni(GL_R, GL_TEXTURE_GEN_MODE, GL_NORMAL_MAP);
    begin_feedback(GL_3D_COLOR_TEXTURE);
    glBegin(GL_POINTS), glEvalPoint2(1, 1), glEnd();
    CHECK_FEEDBACK(GL_POINT_TOKEN, 2, 5, 0.875f, 1, 1, 1, 1, 0.6f, 0, 0.8f, 1);
    CHECK_STATE(GL_CURRENT_NORMAL, 0, 0, 1);

    begin_feedback(GL_2D);
    glEvalMesh2(GL_POINT, 0, 1, 1, 2);
    CHECK_FEEDBACK(GL_POINT_TOKEN, 1, 5, GL_POINT_TOKEN, 2, 5, GL_POINT_TOKEN, 1, 9, GL_POINT_TOKEN, 2, 9);
    glEvalMesh2(GL_FILL, 0, 1, 0, 2);
    CHECK_PIXEL(1, 8, 255, 255, 255, 255), CHECK_PIXEL(1, 9, 0, 0, 0, 0), CHECK_PIXEL(2, 8, 0, 0, 0, 0);
}

int main(void) {
    test_map1_curves();
    test_map2_surfaces();
    return finish_test();
}
