/* Rasterization of points, lines and polygons (chapter 3). */
#include "../red_pixels.h"

/* Sets up additive blending so that each fragment adds 1 to the red channel. */
static void enable_fragment_counting(void) {
    glEnable(GL_BLEND);
    glBlendFunc(GL_ONE, GL_ONE);
    glColor4ub(1, 0, 0, 0);
}

static double sum_red_channel(void) {
    glFinish();
    double total = 0;
    for (int i = 0; i < SIZE * SIZE; i++) total += color_buffer[4 * i] / 255.0;
    return total;
}

static void draw_line(float x0, float y0, float x1, float y1) {
    glBegin(GL_LINES);
    glVertex2f(x0, y0);
    glVertex2f(x1, y1);
    glEnd();
}

static void draw_point(float x, float y) {
    glBegin(GL_POINTS);
    glVertex2f(x, y);
    glEnd();
}

/* A fan centered in the window covers each pixel exactly once, at any radius. */
static void test_fans_are_watertight(void) {
    create_default_context();
    enable_fragment_counting();
    for (float radius = 500; radius < 1e9f; radius *= 7) {
        glClear(GL_COLOR_BUFFER_BIT);
        float outer_vertices[23][2];
        for (int i = 0; i < 23; i++) {
            float angle = (i + get_random_float(0, 0.9f)) * 2 * M_PI / 23;
            outer_vertices[i][0] = radius * cosf(angle), outer_vertices[i][1] = radius * sinf(angle);
        }
        glBegin(GL_TRIANGLE_FAN);
        glVertex2f(get_random_float(0, SIZE), get_random_float(0, SIZE));
        for (int i = 0; i <= 23; i++) glVertex2fv(outer_vertices[i % 23]);
        glEnd();
        CHECK_EQUAL(count_pixels_with_red(1), SIZE * SIZE);
    }
}

/* With half-pixel steps, many edges and corners fall exactly on pixel centers. */
static void test_grids_are_watertight(void) {
    enum { CELLS = 70 };
    static float grid[CELLS + 1][CELLS + 1][2];
    create_default_context();
    enable_fragment_counting();
    for (int snapped = 0; snapped < 2; snapped++) {
        for (int i = 0; i < (CELLS + 1) * (CELLS + 1) * 2; i++) {
            int row = i / 2 / (CELLS + 1), column = i / 2 % (CELLS + 1);
            float jitter = get_random_float(-0.7f, 0.7f);
            grid[row][column][i % 2] = 3 * (i % 2 ? row : column) - 4.5f + (snapped ? roundf(2 * jitter) / 2 : jitter);
        }
        glClear(GL_COLOR_BUFFER_BIT);
        for (int row = 0; row < CELLS; row++) {
            glBegin(GL_TRIANGLE_STRIP);
            for (int i = 0; i < 2 * (CELLS + 1); i++) glVertex2fv(grid[row + i % 2][i / 2]);
            glEnd();
        }
        CHECK_EQUAL(count_pixels_with_red(1), SIZE * SIZE);
    }
}

/* The floor extends behind the eye, so the near plane clips it. */
static void test_clipped_floor_is_watertight(void) {
    create_default_context();
    enable_fragment_counting();
    glMatrixMode(GL_PROJECTION);
    glLoadIdentity();
    glFrustum(-0.01, 0.01, -0.02, -0.005, 0.01, 1000);
    glBegin(GL_TRIANGLE_FAN);
    glVertex3f(0.1f, -1, -1.2f);
    for (int i = 0; i <= 17; i++)
        glVertex3f(300 * cosf(i % 17 * 2 * M_PI / 17), -1, 300 * sinf(i % 17 * 2 * M_PI / 17));
    glEnd();
    CHECK_EQUAL(count_pixels_with_red(1), SIZE * SIZE);
}

static void test_lines_omit_last_pixel(void) {
    create_default_context();
    enable_fragment_counting();
    draw_line(10.5f, 5.5f, 20.5f, 5.5f);
    draw_line(20.5f, 7.5f, 10.5f, 7.5f);
    draw_line(30.5f, 60.5f, 30.5f, 70.5f);
    CHECK_EQUAL(count_pixels_with_red(1), 30);
    CHECK(get_red(10, 5) && !get_red(20, 5) && get_red(20, 7) && !get_red(10, 7) && get_red(30, 60) &&
          !get_red(30, 70));

    /* A strip that stays x-major has exactly one fragment in each column. */
    glClear(GL_COLOR_BUFFER_BIT);
    glBegin(GL_LINE_STRIP);
    glVertex2f(0.5f, 100.5f);
    for (float x = 3; x < 180; x += get_random_float(3, 9)) glVertex2f(x, get_random_float(99.5f, 101.5f));
    glVertex2f(190.5f, 100.5f);
    glEnd();
    CHECK_EQUAL(count_pixels_with_red(1), 190);
}

static void test_wide_line_coverage(void) {
    create_default_context();
    enable_fragment_counting();
    glLineWidth(4.6f);
    draw_line(10.5f, 20.5f, 110.5f, 70.5f);
    CHECK_EQUAL(count_pixels_with_red(1), 100 * 5);
    CHECK(get_red(10, 18) && get_red(10, 22) && !get_red(10, 23) && !get_red(9, 20));
}

static void test_stipple_continues_across_strip(void) {
    create_default_context();
    glEnable(GL_LINE_STIPPLE);
    glLineStipple(3, 0x1C47);
    glBegin(GL_LINE_STRIP);
    for (int i = 0; i < 4; i++) glVertex2f(i * 59 + 0.5f, 9.5f);
    glEnd();
    glFinish();
    for (int x = 0; x < 177; x++) CHECK_EQUAL(get_red(x, 9), 255 * (0x1C47 >> (x / 3 % 16) & 1));
}

static void test_point_coverage(void) {
    create_default_context();
    glPointSize(3);
    draw_point(63.9f, 64.1f);
    CHECK_EQUAL(count_pixels_with_red(255), 9);
    CHECK(get_red(62, 63) && get_red(64, 65));
    glClear(GL_COLOR_BUFFER_BIT);
    glPointSize(4);
    draw_point(63.9f, 64.1f);
    CHECK_EQUAL(count_pixels_with_red(255), 16);
    CHECK(get_red(62, 62) && get_red(65, 65));
}

/* The coverage values sum to the primitive's area. */
static void test_antialiased_coverage_equals_area(void) {
    create_default_context();
    glEnable(GL_BLEND);
    glBlendFunc(GL_SRC_ALPHA, GL_ONE);
    glEnable(GL_POINT_SMOOTH);
    glPointSize(21);
    draw_point(64.3f, 63.8f);
    CHECK_NEAR(sum_red_channel(), M_PI * 10.5 * 10.5, 2);

    glClear(GL_COLOR_BUFFER_BIT);
    glEnable(GL_LINE_SMOOTH);
    glLineWidth(2.5f);
    draw_line(20.2f, 30.7f, 140.2f, 120.7f);
    CHECK_NEAR(sum_red_channel(), 150 * 2.5, 2);

    glClear(GL_COLOR_BUFFER_BIT);
    glEnable(GL_POLYGON_SMOOTH);
    glRectf(10.25f, 10.5f, 90.75f, 80);
    CHECK_NEAR(sum_red_channel(), 80.5 * 69.5, 2);
    CHECK_NEAR(get_red(10, 40), 0.75 * 255, 1);
    CHECK_NEAR(get_red(40, 10), 0.5 * 255, 1);
    /* The diagonal that splits the rectangle leaves no seam. */
    CHECK_EQUAL(count_pixels_with_red(255), 79 * 69);
}

static void test_perspective_correct_color(void) {
    create_default_context();
    glBegin(GL_QUADS);
    glColor3f(0, 0, 0);
    glVertex4f(0, SIZE, 0, 1);
    glVertex4f(0, 0, 0, 1);
    glColor3f(1, 0, 0);
    glVertex4f(4 * SIZE, 0, 0, 4);
    glVertex4f(4 * SIZE, 4 * SIZE, 0, 4);
    glEnd();
    glFinish();
    for (int x = 0; x < SIZE; x += 7) {
        double fraction = (x + 0.5) / SIZE;
        CHECK_NEAR(get_red(x, 77), 255 * (fraction / 4) / (1 - fraction + fraction / 4), 0.6);
    }
}

int main(void) {
    test_fans_are_watertight();
    test_grids_are_watertight();
    test_clipped_floor_is_watertight();
    test_lines_omit_last_pixel();
    test_wide_line_coverage();
    test_stipple_continues_across_strip();
    test_point_coverage();
    test_antialiased_coverage_equals_area();
    test_perspective_correct_color();
    return finish_test();
}
