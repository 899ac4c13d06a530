/* The view volume includes its boundary (section 2.12), whatever rounding does to the transform. */
#include "../check.h"

enum { SIZE = 32, MIDDLE = SIZE / 2 };

static void start_frame(void) {
    glClear(GL_COLOR_BUFFER_BIT);
    glMatrixMode(GL_PROJECTION);
    glLoadIdentity();
}

static void draw_square(double radius, double z) {
    glBegin(GL_QUADS);
    for (int corner = 0; corner < 4; corner++) glVertex3d(corner % 3 ? radius : -radius, corner / 2 ? radius : -radius, z);
    glEnd();
}

static void check_range(double min, double max) {
    start_frame();
    glOrtho(min, max, -1, 1, -1, 1);
    glBegin(GL_POINTS);
    glVertex2d(min, 0);
    glVertex2d(max, 0);
    glEnd();
    CHECK_PIXEL(0, MIDDLE, 255, 255, 255, 255);
    CHECK_PIXEL(SIZE - 1, MIDDLE, 255, 255, 255, 255);

    /* A line along the boundary, whose ends are clipped by other planes. */
    glClear(GL_COLOR_BUFFER_BIT);
    glBegin(GL_LINES);
    glVertex2d(max, -2);
    glVertex2d(max, 2);
    glEnd();
    CHECK_PIXEL(SIZE - 1, MIDDLE, 255, 255, 255, 255);

    glRasterPos2d(min, -1);
    CHECK(get_integer(GL_CURRENT_RASTER_POSITION_VALID));
    glBitmap(1, 1, 0, 0, 0, 0, (GLubyte[]){0x80});
    CHECK_PIXEL(0, 0, 255, 255, 255, 255);
    glRasterPos2d(max + (max - min) / 400, 0);
    CHECK(!get_integer(GL_CURRENT_RASTER_POSITION_VALID));

    for (int is_perspective = 0; is_perspective < 1 + (min > 0); is_perspective++)
        for (int is_far = 0; is_far < 2; is_far++) {
            if (is_perspective && max < 2 * min) continue;
            start_frame();
            (is_perspective ? glFrustum : glOrtho)(-1, 1, -1, 1, min, max);
            draw_square(1000, is_far ? -max : -min);
            CHECK_PIXEL(MIDDLE, MIDDLE, 255, 255, 255, 255);
        }
}

int main(void) {
    create_context(SIZE, SIZE);
    glPointSize(4);
    glLineWidth(4);
    for (int index = 1; index <= 300; index++) {
        check_range(0, index / 10.0);
        check_range(-index / 7.0, index / 7.0);
        check_range(index / 3.0, index / 3.0 + 1.7);
        check_range(index / 100.0, index / 13.0);
    }
    return finish_test();
}
