/* The queue stays within its memory budget when each primitive spans all rows of the tallest framebuffer. */
#include "../process.h"

enum { WIDTH = 64, HEIGHT = 16384, VERTEX_COUNT = 20000, MAX_GROWTH_KIB = 64 << 10 };

int main(void) {
    static GLfloat vertices[VERTEX_COUNT][2];
    /* Tall lines in the left half, and occasionally a short line in the right half. */
    for (int index = 0; index < VERTEX_COUNT; index++) {
        int is_short = index % 1000 < 2;
        vertices[index][0] = is_short ? 48.5f : index / 2 % 32 + 0.5f;
        vertices[index][1] = is_short ? index / 2 + index % 2 * 10 : 100 + index % 2 * (HEIGHT - 200);
    }
    create_context(WIDTH, HEIGHT);
    use_pixel_coordinates(WIDTH, HEIGHT);
    glClear(GL_COLOR_BUFFER_BIT);
    glFinish();
    long initial_kib = read_process_status("VmHWM:");
    glEnableClientState(GL_VERTEX_ARRAY);
    glVertexPointer(2, GL_FLOAT, 0, vertices);
    glDrawArrays(GL_LINES, 0, VERTEX_COUNT);
    glFinish();
    long growth_kib = read_process_status("VmHWM:") - initial_kib;
    CHECK_THAT(growth_kib <= MAX_GROWTH_KIB || is_under_valgrind(), "peak memory grew by %ld KiB", growth_kib);
    for (int y = 5; y < HEIGHT; y += 50) {
        CHECK_EQUAL(color_buffer[(y * WIDTH + 7) * 4], y >= 100 && y < HEIGHT - 100 ? 255 : 0);
        CHECK_EQUAL(color_buffer[(y * WIDTH + 48) * 4], y % 500 == 5 && y < VERTEX_COUNT / 2 ? 255 : 0);
    }
    return finish_test();
}
