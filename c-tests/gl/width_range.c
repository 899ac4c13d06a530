/* Points and lines of an unsupported width are drawn with the nearest supported one (sections 3.3 and 3.4.2). */
#include "../check.h"

enum { SIZE = 16 };

static double measure_coverage(GLenum mode, float width) {
    glClear(GL_COLOR_BUFFER_BIT);
    glLineWidth(width);
    glPointSize(width);
    glBegin(mode);
    glVertex2f(3.3f, 8.2f);
    glVertex2f(13.3f, 8.2f);
    glEnd();
    glFinish();
    double coverage = 0;
    for (int pixel = 0; pixel < SIZE * SIZE; pixel++) coverage += color_buffer[4 * pixel] / 255.0;
    return coverage;
}

int main(void) {
    create_context(SIZE, SIZE);
    use_pixel_coordinates(SIZE, SIZE);
    glEnable(GL_LINE_SMOOTH);
    glEnable(GL_POINT_SMOOTH);
    glEnable(GL_BLEND);
    glBlendFunc(GL_SRC_ALPHA, GL_ONE);
    CHECK_EQUAL(get_integer(GL_LINE_WIDTH_RANGE), 1);
    CHECK_EQUAL(get_integer(GL_POINT_SIZE_RANGE), 1);
    CHECK_NEAR(measure_coverage(GL_LINES, 0.25f), 10, 0.1);
    double unit_coverage = measure_coverage(GL_POINTS, 1);
    CHECK_NEAR(unit_coverage, 2 * M_PI / 4, 0.6);
    CHECK_EQUAL(measure_coverage(GL_POINTS, 0.25f), unit_coverage);
    glPointParameterfv(GL_POINT_DISTANCE_ATTENUATION, (GLfloat[]){100, 0, 0});
    CHECK_EQUAL(measure_coverage(GL_POINTS, 2), unit_coverage);
    return finish_test();
}
