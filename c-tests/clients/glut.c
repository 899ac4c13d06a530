/* freeglut, alone or under a function loader. */
#if defined WITH_GLEW
#include <GL/glew.h>
#elif defined WITH_EPOXY
#include <epoxy/gl.h>
#include <epoxy/glx.h>
#endif
#include <GL/glut.h>
#include <assert.h>

#include "test_pattern.h"

static void draw_frame(void) {
    DRAW_TEST_PATTERN();
    glutSwapBuffers();
    exit_if_displayed();
    glutPostRedisplay();
}

int main(int argc, char **argv) {
    glutInit(&argc, argv);
    glutInitDisplayMode(GLUT_RGB | GLUT_DOUBLE | GLUT_DEPTH);
    glutInitWindowPosition(0, 0);
    glutInitWindowSize(200, 100);
    glutCreateWindow("picture");
#if defined WITH_GLEW
    assert(glewInit() == GLEW_OK && GLEW_VERSION_2_1 && !GLEW_VERSION_3_0 && GLEW_ARB_shader_objects);
    glActiveTexture(GL_TEXTURE0);
#elif defined WITH_EPOXY
    assert(epoxy_gl_version() == 21 && epoxy_glx_version(glXGetCurrentDisplay(), 0) == 14);
    glActiveTexture(GL_TEXTURE0);
#endif
    glutDisplayFunc(draw_frame);
    glutMainLoop();
}
