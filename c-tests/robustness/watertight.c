/* A mesh covers each pixel exactly once, in the largest viewport and with vertices far outside it. */
#include "workload.h"

enum { CELLS = 24, MAX_VIEWPORT_SIZE = 16384 };

/* Draws a jittered polar grid around `center`, with geometrically growing rings and a random w per vertex. */
static void draw_mesh(const float center[2], float inner_radius, float outer_radius) {
    static float grid[CELLS + 1][CELLS + 1][4];
    for (int i = 0; i <= CELLS; i++) {
        /* The rings are concentric, so that no cells overlap. */
        float radius = i ? inner_radius * powf(outer_radius / inner_radius, (i - 1.f) / (CELLS - 1)) : 0;
        for (int j = 0; j < CELLS; j++) {
            float angle = (j + get_random_float(-.02f, .02f)) * 6.2831853f / CELLS,
                  w = i ? 1 << get_random_integer(3) : 1;
            float vertex[] = {(center[0] + radius * cosf(angle)) * w, (center[1] + radius * sinf(angle)) * w, 0, w};
            memcpy(grid[i][j], vertex, sizeof vertex);
        }
    }
    for (int i = 0; i < CELLS; i++) {
        glBegin(GL_TRIANGLE_STRIP);
        for (int j = 0; j <= CELLS; j++) {
            glVertex4fv(grid[i][j % CELLS]);
            glVertex4fv(grid[i + 1][j % CELLS]);
        }
        glEnd();
    }
}

static void test_drawable_size(int width, int height) {
    create_context(width, height);
    glEnable(GL_BLEND);
    glBlendFunc(GL_ONE, GL_ONE);
    glColor4ub(1, 1, 1, 1);
    for (float outer_radius = 4; outer_radius < 1e9f; outer_radius *= 12) {
        int x = get_random_integer(MAX_VIEWPORT_SIZE - width + 1),
            y = get_random_integer(MAX_VIEWPORT_SIZE - height + 1), mismatch_count = 0;
        glViewport(-x, -y, MAX_VIEWPORT_SIZE, MAX_VIEWPORT_SIZE);
        glClear(GL_COLOR_BUFFER_BIT);
        float center[] = {(x + get_random_float(0, width)) * 2 / MAX_VIEWPORT_SIZE - 1,
                          (y + get_random_float(0, height)) * 2 / MAX_VIEWPORT_SIZE - 1};
        draw_mesh(center, 20.f / MAX_VIEWPORT_SIZE, outer_radius);
        glFinish();
        for (int i = 0; i < width * height; i++) mismatch_count += color_buffer[4 * i] != 1;
        CHECK_THAT(!mismatch_count, "%d pixels of %d x %d are not drawn once by a mesh of radius %g", mismatch_count,
                   width, height, outer_radius);
    }
}

int main(int argument_count, char **arguments) {
    test_drawable_size(MAX_VIEWPORT_SIZE, 70);
    test_drawable_size(70, MAX_VIEWPORT_SIZE);
    test_drawable_size(700, 700);
    /* This case allocates 3 GB. */
    if (argument_count == 2 && !strcmp(arguments[1], "--whole"))
        test_drawable_size(MAX_VIEWPORT_SIZE, MAX_VIEWPORT_SIZE);
    return finish_test();
}
