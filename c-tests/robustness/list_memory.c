/* The peak memory of compiling a display list is a small multiple of its vertex data, for each way of submitting them. */
#include "../process.h"

enum { VERTEX_COUNT = 1200000, VERTEX_SIZE = 9 * sizeof(GLfloat) };

static GLenum mode;
static int block_size, uses_arrays;
static double max_size_ratio;

static void compile_list(void) {
    static GLfloat vertices[VERTEX_COUNT][9];
    for (int i = 0; i < VERTEX_COUNT; i++)
        memcpy(vertices[i], (GLfloat[]){i % 7, 1, 1, i % 11, 0, 1, i % 2000, i / 2000, i % 3}, VERTEX_SIZE);
    create_context(8, 8);
    glEnableClientState(GL_COLOR_ARRAY);
    glEnableClientState(GL_NORMAL_ARRAY);
    glEnableClientState(GL_VERTEX_ARRAY);
    glColorPointer(3, GL_FLOAT, VERTEX_SIZE, vertices[0]);
    glNormalPointer(GL_FLOAT, VERTEX_SIZE, vertices[0] + 3);
    glVertexPointer(3, GL_FLOAT, VERTEX_SIZE, vertices[0] + 6);
    long initial_kilobytes = read_process_status("VmHWM:");
    glNewList(1, GL_COMPILE);
    for (int first = 0; first < VERTEX_COUNT; first += block_size) {
        if (uses_arrays) {
            glDrawArrays(mode, first, block_size);
        } else {
            glBegin(mode);
            for (int i = first; i < first + block_size; i++) glArrayElement(i);
            glEnd();
        }
    }
    glEndList();
    CHECK_ERROR(GL_NO_ERROR);
    double bytes = (read_process_status("VmHWM:") - initial_kilobytes) * 1024.0 / VERTEX_COUNT;
    printf("mode %d, block size %d, arrays %d: %.1f bytes per vertex\n", mode, block_size, uses_arrays, bytes);
    CHECK(is_under_valgrind() || bytes <= max_size_ratio * VERTEX_SIZE);
}

int main(void) {
    for (mode = GL_POINTS; mode <= GL_POLYGON; mode++)
        for (int variant = 0; variant < 4; variant++) {
            uses_arrays = variant & 1;
            block_size = variant & 2 ? VERTEX_COUNT : 12;
            /* A block of connected lines or a polygon is compiled in one piece. */
            int is_indivisible = mode == GL_LINE_LOOP || mode == GL_LINE_STRIP || mode == GL_POLYGON;
            max_size_ratio = is_indivisible && variant == 2 ? 3.5 : 2;
            RUN_IN_CHILD(compile_list);
        }
    return finish_test();
}
