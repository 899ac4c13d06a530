/* Every array that a command reads or writes may be at any address. */
#include "../state.h"
#include <GL/glu.h>

static int misalignment;

/* Returns a copy of `data` at a misaligned address. It stays valid for the next 15 calls. */
static void *copy_misaligned(const void *data, size_t size) {
    static _Alignas(16) unsigned char slots[16][160];
    static int next_slot;
    return memcpy(slots[next_slot++ % 16] + misalignment, data, size);
}

#define MISALIGNED(type, ...) copy_misaligned((type[]){__VA_ARGS__}, sizeof((type[]){__VA_ARGS__}))
#define CHECK_ARRAY(pointer, type, ...) CHECK(!memcmp(pointer, (type[]){__VA_ARGS__}, sizeof((type[]){__VA_ARGS__})))

static void test_parameters_and_results(void) {
    void *result = copy_misaligned((GLdouble[16]){0}, 128);
    glLightfv(GL_LIGHT0, GL_DIFFUSE, MISALIGNED(GLfloat, 1, 2, 3, 4));
    glGetLightfv(GL_LIGHT0, GL_DIFFUSE, result);
    CHECK_ARRAY(result, GLfloat, 1, 2, 3, 4);
    glClipPlane(GL_CLIP_PLANE0, MISALIGNED(GLdouble, 4, 3, 2, 1));
    glGetClipPlane(GL_CLIP_PLANE0, result);
    CHECK_ARRAY(result, GLdouble, 4, 3, 2, 1);
    glLoadMatrixd(MISALIGNED(GLdouble, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16));
    glGetFloatv(GL_MODELVIEW_MATRIX, result);
    CHECK_ARRAY(result, GLfloat, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16);
    glLoadIdentity();
    glMap1d(GL_MAP1_VERTEX_3, 0, 1, 3, 1, MISALIGNED(GLdouble, 7, 8, 9));
    glGetMapiv(GL_MAP1_VERTEX_3, GL_COEFF, result);
    CHECK_ARRAY(result, GLint, 7, 8, 9);
    glPixelMapfv(GL_PIXEL_MAP_R_TO_R, 2, MISALIGNED(GLfloat, 1, 0));
    glGetPixelMapusv(GL_PIXEL_MAP_R_TO_R, result);
    CHECK_ARRAY(result, GLushort, 65535, 0);
    glGetPointerv(GL_NORMAL_ARRAY_POINTER, result);
    CHECK_ARRAY(result, void *, NULL);

    glGetDoublev(GL_MODELVIEW_MATRIX, result);
    void *x = MISALIGNED(GLdouble, 0), *y = MISALIGNED(GLdouble, 0), *z = MISALIGNED(GLdouble, 0);
    CHECK(gluProject(0, 0, 0, result, result, MISALIGNED(GLint, 0, 0, 8, 8), x, y, z));
    CHECK_ARRAY(x, GLdouble, 4);
}

static void test_names(void) {
    void (*const generators[])(GLsizei, GLuint *) = {glGenTextures, glGenBuffers, glGenQueries, glGenFramebuffersEXT,
                                                     glGenRenderbuffersEXT};
    void (*const deleters[])(GLsizei, const GLuint *) = {glDeleteTextures, glDeleteBuffers, glDeleteQueries,
                                                         glDeleteFramebuffersEXT, glDeleteRenderbuffersEXT};
    for (int i = 0; i < COUNT(generators); i++) {
        GLuint names[2];
        void *array = MISALIGNED(GLuint, 0, 0);
        generators[i](2, array);
        memcpy(names, array, sizeof names);
        CHECK(names[0] != 0 && names[1] != 0 && names[0] != names[1]);
        deleters[i](2, array);
    }
    glBindTexture(GL_TEXTURE_2D, 3);
    glPrioritizeTextures(1, MISALIGNED(GLuint, 3), MISALIGNED(GLfloat, 0.5));
    CHECK(glAreTexturesResident(1, MISALIGNED(GLuint, 3), (GLboolean[1]){0}));
    glDeleteTextures(1, MISALIGNED(GLuint, 3));
    CHECK(!glIsTexture(3));
}

static void test_vertices_and_pixels(void) {
    glEnableClientState(GL_VERTEX_ARRAY);
    glVertexPointer(2, GL_DOUBLE, 0, MISALIGNED(GLdouble, -1, -1, 3, -1, -1, 3));
    glColor3fv(MISALIGNED(GLfloat, 1, 0, 0));
    glMultiDrawArrays(GL_TRIANGLES, MISALIGNED(GLint, 0), MISALIGNED(GLsizei, 3), 1);
    CHECK_PIXEL(0, 0, 255, 0, 0, 255);
    glColor3fv(MISALIGNED(GLfloat, 0, 1, 0));
    void *indices = MISALIGNED(GLuint, 0, 1, 2);
    glMultiDrawElements(GL_TRIANGLES, MISALIGNED(GLsizei, 3), GL_UNSIGNED_INT, MISALIGNED(void *, indices), 1);
    CHECK_PIXEL(0, 0, 0, 255, 0, 255);

    void *result = MISALIGNED(GLfloat, 9, 9, 9, 9);
    glWindowPos2i(0, 0);
    glDrawPixels(1, 1, GL_RGBA, GL_FLOAT, MISALIGNED(GLfloat, 0, 0, 1, 1));
    glReadPixels(0, 0, 1, 1, GL_RGBA, GL_UNSIGNED_SHORT, result);
    CHECK_ARRAY(result, GLushort, 0, 0, 65535, 65535);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, 1, 1, 0, GL_BGRA, GL_UNSIGNED_INT_8_8_8_8_REV, MISALIGNED(GLuint, 0xFFFF0000));
    glGetTexImage(GL_TEXTURE_2D, 0, GL_RGBA, GL_FLOAT, result);
    CHECK_ARRAY(result, GLfloat, 1, 0, 0, 1);

    glFeedbackBuffer(4, GL_2D, result);
    glRenderMode(GL_FEEDBACK);
    glPassThrough(5);
    CHECK_EQUAL(glRenderMode(GL_RENDER), 2);
    CHECK_ARRAY(result, GLfloat, GL_PASS_THROUGH_TOKEN, 5);
}

int main(void) {
    for (misalignment = 1; misalignment < 8; misalignment++) {
        create_context(8, 8);
        test_parameters_and_results();
        test_names();
        test_vertices_and_pixels();
        CHECK_ERROR(GL_NO_ERROR);
    }
    return finish_test();
}
