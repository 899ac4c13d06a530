/* Fog uses each fragment's own distance (section 3.10), also in a primitive that passes behind the eye. */
#include "../check.h"

enum { SIZE = 64 };

int main(void) {
    create_context(SIZE, SIZE);
    glEnable(GL_FOG);
    glFogi(GL_FOG_MODE, GL_LINEAR);
    glFogf(GL_FOG_END, 20);
    glMatrixMode(GL_PROJECTION);
    glFrustum(-0.1, 0.1, -0.1, 0.1, 0.1, 100);
    glBegin(GL_QUADS);
    for (int corner = 0; corner < 4; corner++) glVertex3f(corner % 3 ? 50 : -50, -1, corner / 2 ? -50 : 50);
    glEnd();
    for (int y = 0; y < 28; y += 3) {
        int expected = 255 * (1 - 1 / (1 - (y + 0.5) / (SIZE / 2)) / 20) + 0.5;
        CHECK_PIXEL_NEAR(SIZE / 2, y, expected, expected, expected, 255, 1);
    }

    /* A parallel projection shows both signs of z. */
    glLoadIdentity();
    glOrtho(-1, 1, -1, 1, -20, 20);
    glBegin(GL_QUADS);
    for (int corner = 0; corner < 4; corner++) glVertex3f(corner % 3 ? 1 : -1, corner / 2 ? 1 : -1, corner / 2 ? -16 : 16);
    glEnd();
    for (int y = 0; y < SIZE; y += 5) {
        int expected = 255 * (1 - fabs((y + 0.5) / 2 - 16) / 20) + 0.5;
        CHECK_PIXEL_NEAR(SIZE / 2, y, expected, expected, expected, 255, 1);
    }
    return finish_test();
}
