/* Clears an OSMesa buffer to the color index 77. */
#include <GL/osmesa.h>
#include <stddef.h>

int main(void) {
    GLubyte index = 0;
    OSMesaMakeCurrent(OSMesaCreateContext(OSMESA_COLOR_INDEX, NULL), &index, GL_UNSIGNED_BYTE, 1, 1);
    glClearIndex(77);
    glClear(GL_COLOR_BUFFER_BIT);
    glFinish();
    return index != 77;
}
