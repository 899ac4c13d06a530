/* A library that draws in its constructor, under the dynamic linker's lock, which blocks new threads. */
#include "../robustness/workload.h"

__attribute__((constructor)) static void draw_in_constructor(void) {
    create_context(IMAGE_SIZE, IMAGE_SIZE);
    uint32_t blank_hash = hash_color_buffer();
    CHECK(render_workload() != blank_hash);
    _exit(finish_test());
}
