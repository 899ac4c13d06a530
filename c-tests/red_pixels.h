/* Helpers for tests that draw into a framebuffer of several tiles and check its red channel. */
#ifndef RED_PIXELS_H
#define RED_PIXELS_H

#include "check.h"
#include "random.h"

enum { SIZE = 200 };

static inline int get_red(int x, int y) { return color_buffer[(y * SIZE + x) * 4]; }

static inline void create_default_context(void) {
    create_context(SIZE, SIZE);
    use_pixel_coordinates(SIZE, SIZE);
}

static inline int count_pixels_with_red(int red) {
    glFinish();
    int count = 0;
    for (int i = 0; i < SIZE * SIZE; i++) count += color_buffer[4 * i] == red;
    return count;
}

#endif
