/* Matrices, clip planes, generated texture coordinates and the raster position. */
#include "../state.h"

static void test_matrix_operations(void) {
    static const GLdouble sequence[16] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16};
    create_context(SIZE, SIZE);
    glLoadTransposeMatrixd(sequence);
    CHECK_STATE(GL_MODELVIEW_MATRIX, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15, 4, 8, 12, 16);
    CHECK_STATE(GL_TRANSPOSE_MODELVIEW_MATRIX, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16);
    glLoadIdentity(), glScalef(1, 2, 3), glMultMatrixd(sequence);
    CHECK_STATE(GL_MODELVIEW_MATRIX, 1, 4, 9, 4, 5, 12, 21, 8, 9, 20, 33, 12, 13, 28, 45, 16);
    glLoadIdentity(), glScaled(1, 2, 3), glMultTransposeMatrixd(sequence);
    CHECK_STATE(GL_MODELVIEW_MATRIX, 1, 10, 27, 13, 2, 12, 30, 14, 3, 14, 33, 15, 4, 16, 36, 16);
    glLoadIdentity(), glRotatef(120, 5, 5, 5), glTranslated(1, 2, 3);
    CHECK_STATE(GL_MODELVIEW_MATRIX, 0, 1, 0, 0, 0, 0, 1, 0, 1, 0, 0, 0, 3, 1, 2, 1);
    glLoadIdentity(), glFrustum(-1, 3, 1, 2, 2, 6);
    CHECK_STATE(GL_MODELVIEW_MATRIX, 1, 0, 0, 0, 0, 4, 0, 0, 0.5f, 3, -2, -1, 0, 0, -6, 0);
    glLoadIdentity(), glOrtho(-1, 3, 1, 2, 2, 6);
    CHECK_FAILS(GL_INVALID_VALUE, glFrustum(-1, 1, -1, 1, 0, 1));
    CHECK_FAILS(GL_INVALID_VALUE, glOrtho(1, 1, -1, 1, 0, 1));
    CHECK_STATE(GL_MODELVIEW_MATRIX, 0.5f, 0, 0, 0, 0, 2, 0, 0, 0, 0, -0.5f, 0, -0.5f, -3, -2, 1);
}

static void test_matrix_stacks(void) {
    create_context(SIZE, SIZE);
    glMatrixMode(GL_TEXTURE);
    glActiveTexture(GL_TEXTURE5);
    int limit = get_integer(GL_MAX_TEXTURE_STACK_DEPTH);
    for (int depth = 1; depth < limit; depth++) glPushMatrix(), glTranslatef(1, 0, 0);
    CHECK_ERROR(GL_NO_ERROR);
    CHECK_FAILS(GL_STACK_OVERFLOW, glPushMatrix());
    glPopMatrix();
    CHECK_EQUAL(get_floats(GL_TEXTURE_MATRIX)[12], limit - 2);
    glActiveTexture(GL_TEXTURE0);
    CHECK_EQUAL(get_integer(GL_TEXTURE_STACK_DEPTH), 1);
    CHECK_FAILS(GL_STACK_UNDERFLOW, glPopMatrix());
}

static void test_clip_planes(void) {
    GLdouble plane[4];
    create_default_context();
    glTranslatef(6, 0, 0);
    glClipPlane(GL_CLIP_PLANE5, (GLdouble[]){1, 0, 0, -2});
    glLoadIdentity();
    glGetClipPlane(GL_CLIP_PLANE5, plane);
    CHECK(plane[0] == 1 && plane[3] == -8);
    glEnable(GL_CLIP_PLANE5);
    draw_fullscreen_quad(0);
    CHECK_PIXEL(7, 0, 0, 0, 0, 0), CHECK_PIXEL(8, 0, 255, 255, 255, 255);
}

static void apply_texgen(GLenum mode, int coordinate_count) {
    for (int i = 0; i < 4; i++) {
        if (i < coordinate_count) glTexGeni(GL_S + i, GL_TEXTURE_GEN_MODE, mode);
        (i < coordinate_count ? glEnable : glDisable)(GL_TEXTURE_GEN_S + i);
    }
    glRasterPos3f(0, 0, -0.5f);
}

static void test_texgen(void) {
    create_context(SIZE, SIZE);
    glTexCoord4f(9, 8, 7, 6);
    glNormal3f(0.6f, 0, 0.8f);
    apply_texgen(GL_NORMAL_MAP, 3);
    CHECK_STATE(GL_CURRENT_RASTER_TEXTURE_COORDS, 0.6f, 0, 0.8f, 6);
    apply_texgen(GL_REFLECTION_MAP, 3);
    CHECK_STATE(GL_CURRENT_RASTER_TEXTURE_COORDS, 0.96f, 0, 0.28f, 6);
    apply_texgen(GL_SPHERE_MAP, 2);
    CHECK_STATE(GL_CURRENT_RASTER_TEXTURE_COORDS, 0.8f, 0.5f, 7, 6);
    CHECK_FAILS(GL_INVALID_ENUM, glTexGeni(GL_R, GL_TEXTURE_GEN_MODE, GL_SPHERE_MAP));
    CHECK_FAILS(GL_INVALID_ENUM, glTexGeni(GL_Q, GL_TEXTURE_GEN_MODE, GL_NORMAL_MAP));

    glTranslatef(0, 0, 0.25f);
    glTexGenfv(GL_S, GL_OBJECT_PLANE, FLOATS(0, 0, 4, 1)), glTexGenfv(GL_S, GL_EYE_PLANE, FLOATS(0, 0, 4, 1));
    glTranslatef(0, 0, 0.5f);
    apply_texgen(GL_OBJECT_LINEAR, 1);
    CHECK_STATE(GL_CURRENT_RASTER_TEXTURE_COORDS, -1, 8, 7, 6);
    glMatrixMode(GL_TEXTURE), glScalef(3, 1, 1);
    apply_texgen(GL_EYE_LINEAR, 1);
    CHECK_STATE(GL_CURRENT_RASTER_TEXTURE_COORDS, 3, 8, 7, 6);
    glActiveTexture(GL_TEXTURE1);
    CHECK(!glIsEnabled(GL_TEXTURE_GEN_S));
}

static void test_raster_position(void) {
    create_default_context();
    glColor4f(2, 0.5f, -1, 1);
    glRasterPos4f(6, 8, 1, 2);
    CHECK_STATE(GL_CURRENT_RASTER_POSITION, 3, 4, 0.25f, 2);
    CHECK_STATE(GL_CURRENT_RASTER_COLOR, 1, 0.5f, 0, 1);
    glRasterPos2i(-1, 0);
    CHECK_STATE(GL_CURRENT_RASTER_POSITION_VALID, 0);
    glDepthRange(0.5, 1);
    glWindowPos3f(-7, 99, 0.5f);
    CHECK_STATE(GL_CURRENT_RASTER_POSITION, -7, 99, 0.75f, 1);
    CHECK_STATE(GL_CURRENT_RASTER_POSITION_VALID, 1);
}

int main(void) {
    test_matrix_operations();
    test_matrix_stacks();
    test_clip_planes();
    test_texgen();
    test_raster_position();
    return finish_test();
}
