/* The GLU functions that FixGL implements: cameras, projection, images, quadrics and strings. */
#include "../textures.h"
#include <GL/glu.h>

static void test_projection_functions(void) {
    GLdouble modelview[16], projection[16], x, y, z, w;
    GLint viewport[4] = {0, 0, 200, 100};
    create_context(200, 100);
    glNewList(1, GL_COMPILE);
    gluLookAt(5, 0, 0, 0, 0, 0, 0, 0, 2);
    glMatrixMode(GL_PROJECTION);
    gluPerspective(90, 2, 1, 9);
    glEndList();
    glCallList(1);
    glGetDoublev(GL_MODELVIEW_MATRIX, modelview);
    glGetDoublev(GL_PROJECTION_MATRIX, projection);

    /* Three units from the eye, the view is 12 wide and 6 high, and the depth is 3/4. */
    CHECK(gluProject(2, 3, -1.5, modelview, projection, viewport, &x, &y, &z));
    CHECK(fabs(x - 150) + fabs(y - 25) + fabs(z - 0.75) < 1e-4);
    CHECK(gluUnProject(150, 25, 0.75, modelview, projection, viewport, &x, &y, &z));
    CHECK(fabs(x - 2) + fabs(y - 3) + fabs(z + 1.5) < 1e-4);
    CHECK(gluUnProject4(150, 25, 3.5, 1, modelview, projection, viewport, 2, 4, &x, &y, &z, &w));
    CHECK_NEAR(y / w, 3, 1e-4);
    CHECK(!gluProject(5, 0, 0, modelview, projection, viewport, &x, &y, &z));

    glLoadIdentity();
    gluPickMatrix(150, 25, 10, 10, viewport);
    gluOrtho2D(0, 200, 0, 100);
    glGetDoublev(GL_PROJECTION_MATRIX, projection);
    CHECK_NEAR(projection[0] * 155 + projection[12], 1, 1e-5);
    CHECK_NEAR(projection[5] * 20 + projection[13], -1, 1e-5);
}

static void test_image_functions(void) {
    GLubyte source[2][8] = {{0, 20, 40, 60, 80, 100}, {20, 40, 60, 80, 100, 120}};
    GLushort scaled[3];
    create_context(1, 1);
    CHECK_EQUAL(gluScaleImage(GL_ALPHA, 6, 2, GL_UNSIGNED_BYTE, source, 3, 1, GL_UNSIGNED_SHORT, scaled), 0);
    CHECK(scaled[0] == 20 * 257 && scaled[1] == 60 * 257 && scaled[2] == 100 * 257);
    CHECK_EQUAL(gluScaleImage(GL_ALPHA, -1, 2, GL_UNSIGNED_BYTE, source, 3, 1, GL_FLOAT, scaled), GLU_INVALID_VALUE);

    CHECK_EQUAL(gluBuild2DMipmaps(GL_TEXTURE_2D, GL_ALPHA, 6, 2, GL_ALPHA, GL_UNSIGNED_BYTE, source), 0);
    CHECK_EQUAL(get_level_parameter(GL_TEXTURE_2D, 0, GL_TEXTURE_WIDTH), 8);
    CHECK_EQUAL(get_level_parameter(GL_TEXTURE_2D, 1, GL_TEXTURE_HEIGHT), 1);
    GLubyte mean;
    glGetTexImage(GL_TEXTURE_2D, 3, GL_ALPHA, GL_UNSIGNED_BYTE, &mean);
    CHECK_NEAR(mean, 60, 1);

    CHECK_EQUAL(gluBuild1DMipmapLevels(GL_TEXTURE_1D, GL_ALPHA, 8, GL_ALPHA, GL_UNSIGNED_BYTE, 1, 2, 3, source), 0);
    for (int level = 0; level < 5; level++)
        CHECK_EQUAL(get_level_parameter(GL_TEXTURE_1D, level, GL_TEXTURE_WIDTH), level == 2 ? 4 : level == 3 ? 2 : 0);
    CHECK_EQUAL(gluBuild1DMipmapLevels(GL_TEXTURE_1D, GL_ALPHA, 8, GL_ALPHA, GL_UNSIGNED_BYTE, 0, 0, 4, source),
                GLU_INVALID_VALUE);
    CHECK_EQUAL(gluBuild3DMipmaps(GL_TEXTURE_3D, GL_ALPHA, 4, 2, 2, GL_ALPHA, GL_UNSIGNED_BYTE, source), 0);
    CHECK_EQUAL(get_level_parameter(GL_TEXTURE_3D, 2, GL_TEXTURE_DEPTH), 1);
    CHECK_EQUAL(gluBuild1DMipmaps(GL_TEXTURE_1D, GL_RGB, 1, GL_RGBA, GL_UNSIGNED_SHORT_5_6_5, source),
                GLU_INVALID_OPERATION);
    CHECK_ERROR(GL_NO_ERROR);
}

static GLenum quadric_error;

static void record_quadric_error(GLenum error) { quadric_error = error; }

static int count_and_clear_pixels(void) {
    int count = 0;
    glFinish();
    for (int i = 0; i < 100 * 100; i++) count += color_buffer[4 * i + 3] != 0;
    glClear(GL_COLOR_BUFFER_BIT);
    return count;
}

/* The viewport has 50 pixels per unit. */
static void test_quadrics(void) {
    create_context(100, 100);
    GLUquadric *quadric = gluNewQuadric();
    glEnable(GL_CULL_FACE);
    gluSphere(quadric, 0.8, 64, 32);
    CHECK_NEAR(count_and_clear_pixels(), M_PI * 40 * 40, 40);
    gluPartialDisk(quadric, 0.4, 0.8, 32, 2, 0, 90);
    CHECK_PIXEL(70, 70, 255, 255, 255, 255);
    CHECK_NEAR(count_and_clear_pixels(), M_PI * (40 * 40 - 20 * 20) / 4, 20);
    gluCylinder(quadric, 0.8, 0.4, 0.5, 64, 2);
    CHECK_NEAR(count_and_clear_pixels(), M_PI * (40 * 40 - 20 * 20), 40);
    gluQuadricOrientation(quadric, GLU_INSIDE);
    gluDisk(quadric, 0, 0.8, 64, 1);
    CHECK_EQUAL(count_and_clear_pixels(), 0);
    gluQuadricDrawStyle(quadric, GLU_POINT);
    gluDisk(quadric, 0.41, 0.81, 6, 2);
    CHECK_EQUAL(count_and_clear_pixels(), 6 * 3);

    gluQuadricCallback(quadric, GLU_ERROR, (void (*)(void))record_quadric_error);
    gluSphere(quadric, -1, 8, 8);
    CHECK_EQUAL(quadric_error, GLU_INVALID_VALUE);
    gluQuadricNormals(quadric, GLU_FILL);
    CHECK_EQUAL(quadric_error, GLU_INVALID_ENUM);
    gluDeleteQuadric(quadric);
}

static void test_strings(void) {
    CHECK(!strcmp((const char *)gluGetString(GLU_VERSION), "1.3"));
    CHECK(gluErrorString(GL_STACK_OVERFLOW) && gluErrorString(GLU_TESS_ERROR6) && gluErrorString(GLU_NURBS_ERROR37));
    CHECK(!gluErrorString(1));
    CHECK(gluCheckExtension((const GLubyte *)"GL_b", (const GLubyte *)"GL_a GL_b"));
    CHECK(!gluCheckExtension((const GLubyte *)"GL_a", (const GLubyte *)"GL_ab GL_b"));
}

/* The system's libGLU implements these, and draws through FixGL. */
static void test_tessellator_and_nurbs(void) {
    static GLdouble corners[6][3] = {{-1, -1}, {1, -1}, {1, 0}, {0, 0}, {0, 1}, {-1, 1}};
    create_context(100, 100);
    GLUtesselator *tessellator = gluNewTess();
    gluTessCallback(tessellator, GLU_TESS_BEGIN, (void (*)(void))glBegin);
    gluTessCallback(tessellator, GLU_TESS_VERTEX, (void (*)(void))glVertex3dv);
    gluTessCallback(tessellator, GLU_TESS_END, glEnd);
    gluTessBeginPolygon(tessellator, NULL);
    gluTessBeginContour(tessellator);
    for (int i = 0; i < 6; i++) gluTessVertex(tessellator, corners[i], corners[i]);
    gluTessEndContour(tessellator);
    gluTessEndPolygon(tessellator);
    gluDeleteTess(tessellator);
    CHECK_EQUAL(count_and_clear_pixels(), 3 * 50 * 50);

    /* A parabolic segment with a base of 100 pixels and a height of 50. */
    GLfloat points[3][2][3] = {{{-1, -1}, {-1, -1}}, {{0, -1}, {0, 1}}, {{1, -1}, {1, -1}}};
    GLfloat u_knots[6] = {0, 0, 0, 1, 1, 1}, v_knots[4] = {0, 0, 1, 1};
    GLUnurbs *nurbs = gluNewNurbsRenderer();
    gluNurbsProperty(nurbs, GLU_SAMPLING_TOLERANCE, 4);
    gluBeginSurface(nurbs);
    gluNurbsSurface(nurbs, 6, u_knots, 4, v_knots, 6, 3, points[0][0], 3, 2, GL_MAP2_VERTEX_3);
    gluEndSurface(nurbs);
    gluDeleteNurbsRenderer(nurbs);
    CHECK_NEAR(count_and_clear_pixels(), 100 * 50 * 2 / 3.0, 40);
    CHECK_ERROR(GL_NO_ERROR);
}

int main(void) {
    test_projection_functions();
    test_image_functions();
    test_quadrics();
    test_strings();
    test_tessellator_and_nurbs();
    return finish_test();
}
