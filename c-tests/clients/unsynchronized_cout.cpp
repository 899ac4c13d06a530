// Prints a line through the buffer of std::cout before each of nine frames.
#include <GL/osmesa.h>
#include <iostream>

int main() {
    std::ios::sync_with_stdio(false);
    GLubyte pixel[4];
    OSMesaMakeCurrent(OSMesaCreateContext(OSMESA_RGBA, nullptr), pixel, GL_UNSIGNED_BYTE, 1, 1);
    for (int frame_number = 1; frame_number <= 9; frame_number++) {
        std::cout << "frame " << frame_number << '\n';
        glClear(GL_COLOR_BUFFER_BIT);
        glFinish();
    }
}
