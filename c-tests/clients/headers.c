/* Uses every header, in the common subset of C and C++. */
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GL/gl.h>
#include <GL/glext.h>
#include <GL/glu.h>
#include <GL/glx.h>
#include <GL/glxext.h>
#include <GL/osmesa.h>
#include <assert.h>
#include <string.h>

int main(void) {
    GLubyte pixel[4] = {0};
    assert(OSMesaMakeCurrent(OSMesaCreateContext(OSMESA_RGBA, NULL), pixel, GL_UNSIGNED_BYTE, 1, 1));
    assert(!strncmp((const char *)glGetString(GL_RENDERER), "FixGL", 5));
    gluOrtho2D(10, 11, 10, 11);
    glRecti(10, 10, 11, 11);
    glFinish();
    assert(pixel[0] == 255 && !glXGetCurrentContext() && !eglGetCurrentContext());
    return 0;
}
