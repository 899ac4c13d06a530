/* glBegin resets the stipple counter (section 3.4.2), also when the first segment is outside the viewport. */
#include "../check.h"

enum { SIZE = 64, VERTEX_COUNT = 3000 };

typedef GLubyte Image[SIZE][SIZE][4];

static void draw_after_line(GLenum mode, int outside_count, int previous_length, Image image) {
    glBegin(GL_LINES);
    glVertex2f(0.5f, 0.5f);
    glVertex2f(0.5f + previous_length, 0.5f);
    glEnd();
    glClear(GL_COLOR_BUFFER_BIT);
    glNewList(1, GL_COMPILE);
    glBegin(mode);
    for (int index = 0; index < outside_count; index++) glVertex2f(-50 + 40.f * index / outside_count, 32 - index % 2 * 52);
    glVertex2f(50, 32);
    glVertex2f(-10, 80);
    glEnd();
    glEndList();
    glCallList(1);
    glReadPixels(0, 0, SIZE, SIZE, GL_RGBA, GL_UNSIGNED_BYTE, image);
}

int main(void) {
    create_context(SIZE, SIZE);
    use_pixel_coordinates(SIZE, SIZE);
    glEnable(GL_LINE_STIPPLE);
    glLineStipple(1, 0x00FF);
    glPolygonMode(GL_FRONT_AND_BACK, GL_LINE);
    const GLenum modes[] = {GL_LINE_STRIP, GL_LINE_LOOP, GL_QUADS, GL_QUAD_STRIP, GL_POLYGON};
    for (int index = 0; index < 2 * COUNT(modes); index++) {
        static Image expected, actual, empty;
        int outside_count = index % 2 ? VERTEX_COUNT + 2 : 2;
        draw_after_line(modes[index / 2], outside_count, 3, expected);
        draw_after_line(modes[index / 2], outside_count, 9, actual);
        CHECK(memcmp(expected, empty, sizeof expected));
        CHECK_THAT(!memcmp(expected, actual, sizeof expected), "mode %d depends on the previous line", modes[index / 2]);
    }
    return finish_test();
}
