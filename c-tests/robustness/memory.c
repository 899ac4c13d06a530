/* Memory safety: no out-of-bounds access, no uninitialized data, and bounded usage under RLIMIT_AS. */
#include "workload.h"
#include <sys/mman.h>
#include <sys/resource.h>

static const GLfloat FULLSCREEN_TRIANGLE[] = {-1, -1, 3, -1, -1, 3};
/* Twice the queue's budget, to allow for spare capacity and the allocator. */
static const long MAX_QUEUE_GROWTH = 2 * 96 * MB;

/* Returns a copy of `bytes` that directly follows (`at_start`) or precedes a PROT_NONE page. */
static void *copy_next_to_guard_page(const void *bytes, size_t length, int at_start) {
    size_t page = sysconf(_SC_PAGESIZE);
    char *accessible_page = (char *)mmap(NULL, 3 * page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) + page;
    mprotect(accessible_page, page, PROT_READ | PROT_WRITE);
    return memcpy(at_start ? accessible_page : accessible_page + page - length, bytes, length);
}

static void check_triangle_and_clear(void) {
    CHECK_PIXEL(5, 5, 255, 255, 255, 255);
    CHECK_ERROR(GL_NO_ERROR);
    glClear(GL_COLOR_BUFFER_BIT);
}

static void test_client_memory_bounds(void) {
    glEnableClientState(GL_VERTEX_ARRAY);
    for (int at_start = 0; at_start < 2; at_start++) {
        glVertexPointer(2, GL_FLOAT, 0,
                        (char *)copy_next_to_guard_page(FULLSCREEN_TRIANGLE, sizeof FULLSCREEN_TRIANGLE, at_start) -
                            100 * 8);
        const GLushort *indices = copy_next_to_guard_page((GLushort[]){100, 101, 102}, 6, at_start);
        glDrawArrays(GL_TRIANGLES, 100, 3);
        check_triangle_and_clear();
        glLockArraysEXT(0, 1000);
        glDrawRangeElements(GL_TRIANGLES, 0, 999, 3, GL_UNSIGNED_SHORT, indices);
        glUnlockArraysEXT();
        check_triangle_and_clear();
        glNewList(1, GL_COMPILE_AND_EXECUTE);
        glDrawElements(GL_TRIANGLES, 3, GL_UNSIGNED_SHORT, indices);
        glEndList();
        check_triangle_and_clear();

        /* Three rows of five pixels. The last has no padding. */
        GLubyte *image = copy_next_to_guard_page((GLubyte[47]){0}, 47, at_start);
        glTexImage2D(GL_TEXTURE_2D, 0, GL_RGB, 5, 3, 0, GL_RGB, GL_UNSIGNED_BYTE, image);
        glGetTexImage(GL_TEXTURE_2D, 0, GL_RGB, GL_UNSIGNED_BYTE, image);
        glDrawPixels(5, 3, GL_BGR, GL_UNSIGNED_BYTE, image);
        glReadPixels(0, 0, 5, 3, GL_RGB, GL_UNSIGNED_BYTE, image);
        glBitmap(9, 2, 0, 0, 0, 0, copy_next_to_guard_page(image, 6, at_start));
        CHECK_ERROR(GL_NO_ERROR);
    }
}

static void test_buffer_object_bounds(void) {
    glEnableClientState(GL_VERTEX_ARRAY);
    glBindBuffer(GL_ARRAY_BUFFER, 1);
    glBufferData(GL_ARRAY_BUFFER, sizeof FULLSCREEN_TRIANGLE, FULLSCREEN_TRIANGLE, GL_STATIC_DRAW);
    glVertexPointer(2, GL_FLOAT, 0, NULL);
    glDrawArrays(GL_TRIANGLES, 0, INT32_MAX);
    check_triangle_and_clear();
    GLuint indices[] = {0, 1, 2, 3, 1000000, UINT32_MAX};
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, 2);
    glBufferData(GL_ELEMENT_ARRAY_BUFFER, sizeof indices, indices, GL_STATIC_DRAW);
    glDrawElements(GL_TRIANGLES, INT32_MAX, GL_UNSIGNED_INT, NULL);
    check_triangle_and_clear();

    glBindBuffer(GL_PIXEL_PACK_BUFFER_ARB, 1);
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER_ARB, 1);
    intptr_t offsets[] = {4, sizeof FULLSCREEN_TRIANGLE, INTPTR_MAX - 3, -4};
    for (int i = 0; i < COUNT(offsets); i++) {
        glReadPixels(0, 0, 6, 1, GL_RGBA, GL_UNSIGNED_BYTE, (void *)offsets[i]);
        CHECK_ERROR(GL_INVALID_OPERATION);
        glTexImage1D(GL_TEXTURE_1D, 0, GL_RGBA, 6, 0, GL_RGBA, GL_UNSIGNED_BYTE, (void *)offsets[i]);
        CHECK_ERROR(GL_INVALID_OPERATION);
    }
    CHECK(!memcmp(glMapBuffer(GL_ARRAY_BUFFER, GL_READ_ONLY), FULLSCREEN_TRIANGLE, sizeof FULLSCREEN_TRIANGLE));
}

static void test_new_objects_are_zeroed(void) {
    static GLubyte bytes[64 * 64 * 4], zeros[sizeof bytes];
    for (int size = 4; size <= 64; size *= 2) {
        int length = size * size * 4;
        for (int is_uninitialized = 0; is_uninitialized < 2; is_uninitialized++) {
            const void *data = is_uninitialized ? NULL : memset(bytes, 0xA5, length);
            glBindBuffer(GL_ARRAY_BUFFER, 1);
            glBufferData(GL_ARRAY_BUFFER, length, data, GL_STATIC_DRAW);
            glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, size, size, 0, GL_RGBA, GL_UNSIGNED_BYTE, data);
        }
        glGetBufferSubData(GL_ARRAY_BUFFER, 0, length, bytes);
        CHECK(!memcmp(bytes, zeros, length));
        glGetTexImage(GL_TEXTURE_2D, 0, GL_RGBA, GL_UNSIGNED_BYTE, memset(bytes, 1, length));
        CHECK(!memcmp(bytes, zeros, length));
    }
}

static void limit_address_space_growth(long bytes) {
    rlim_t limit = read_process_status("VmSize:") * 1024 + bytes;
    CHECK(!setrlimit(RLIMIT_AS, &(struct rlimit){limit, limit}));
}

static void check_context_is_usable(void) {
    glClear(GL_COLOR_BUFFER_BIT);
    glRectf(-1, -1, 1, 1);
    check_triangle_and_clear();
}

static void test_large_objects_at_address_limit(void) {
    void *huge = mmap(NULL, 1024 * MB, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    render_workload();
    limit_address_space_growth(48 * MB);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, 16384, 16384, 0, GL_RGBA, GL_UNSIGNED_BYTE, huge);
    CHECK_ERROR(GL_OUT_OF_MEMORY);
    glBindBuffer(GL_ARRAY_BUFFER, 1);
    glBufferData(GL_ARRAY_BUFFER, 1024 * MB, huge, GL_STATIC_DRAW);
    CHECK_ERROR(GL_OUT_OF_MEMORY);
    glBindRenderbufferEXT(GL_RENDERBUFFER_EXT, 1);
    glRenderbufferStorageEXT(GL_RENDERBUFFER_EXT, GL_RGBA8, 16384, 16384);
    CHECK_ERROR(GL_OUT_OF_MEMORY);
    CHECK(!OSMesaMakeCurrent(osmesa_context, huge, GL_UNSIGNED_BYTE, 16384, 16384));
    check_context_is_usable();
    for (int has_vertices = 0; has_vertices < 2; has_vertices++) {
        glNewList(1, GL_COMPILE);
        for (int i = 0; i < 3000000; i++) has_vertices ? glRecti(i, 0, 1, i) : glTranslatef(i, 0, 0);
        glEndList();
        CHECK_ERROR(GL_OUT_OF_MEMORY);
        check_context_is_usable();
    }
}

static void test_many_objects_at_address_limit(void) {
    uint32_t expected = render_workload();
    limit_address_space_growth(32 * MB);
    GLuint name = 0;
    do {
        glBindTexture(GL_TEXTURE_2D, ++name);
        glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, 8, 8, 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
    } while (glGetError() != GL_OUT_OF_MEMORY);
    glBindTexture(GL_TEXTURE_2D, 0);
    check_context_is_usable();
    while (name) glDeleteTextures(1, &(GLuint){name--});
    CHECK(render_workload() == expected);
}

/* One draw of 8 million points, whose commands would take 400 MB. The query checks that none is dropped. */
static void draw_many_points(void) {
    enum { POINT_COUNT = 8 << 20 };
    GLuint sample_count = 0;
    glEnableClientState(GL_VERTEX_ARRAY);
    void *points = calloc(POINT_COUNT, 4);
    glVertexPointer(2, GL_SHORT, 0, points);
    glBeginQuery(GL_SAMPLES_PASSED, 1);
    glDrawArrays(GL_POINTS, 0, POINT_COUNT);
    glEndQuery(GL_SAMPLES_PASSED);
    glGetQueryObjectuiv(1, GL_QUERY_RESULT, &sample_count);
    free(points);
    CHECK_EQUAL(sample_count, POINT_COUNT);
    CHECK_ERROR(GL_NO_ERROR);
}

static void test_large_draw_at_address_limit(void) {
    render_workload();
    limit_address_space_growth((32 + 40) * MB);
    draw_many_points();
}

/* The pattern is one pixel on and fifteen off, and continues across segments of one pixel. */
static void draw_long_stippled_strip(void) {
    enum { SEGMENT_COUNT = 4 << 20 };
    GLshort(*vertices)[2] = calloc(SEGMENT_COUNT + 1, sizeof *vertices);
    for (int i = 0; i <= SEGMENT_COUNT; i++) vertices[i][0] = abs(i % 14 - 7);
    use_pixel_coordinates(IMAGE_SIZE, IMAGE_SIZE);
    glTranslatef(4.5f, 4.5f, 0);
    glEnable(GL_LINE_STIPPLE);
    glLineStipple(3, 1);
    glEnableClientState(GL_VERTEX_ARRAY);
    glVertexPointer(2, GL_SHORT, 0, vertices);
    glBeginQuery(GL_SAMPLES_PASSED, 1);
    glDrawArrays(GL_LINE_STRIP, 0, SEGMENT_COUNT + 1);
    glEndQuery(GL_SAMPLES_PASSED);
    GLuint sample_count = 0;
    glGetQueryObjectuiv(1, GL_QUERY_RESULT, &sample_count);
    free(vertices);
    CHECK_EQUAL(sample_count, (SEGMENT_COUNT + 47) / 48 * 3);
}

static void submit_many_draws(void) {
    glEnableClientState(GL_VERTEX_ARRAY);
    glVertexPointer(2, GL_FLOAT, 0, (GLfloat[]){0, 0, .001f, 0, 0, .001f});
    for (int i = 0; i < 10000000; i++) glDrawArrays(GL_TRIANGLES, 0, 3);
}

static void replace_objects_between_draws(void) {
    static GLubyte bytes[MB];
    glEnable(GL_TEXTURE_2D);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glEnableClientState(GL_VERTEX_ARRAY);
    glBindBuffer(GL_ARRAY_BUFFER, 1);
    glVertexPointer(2, GL_FLOAT, 0, NULL);
    for (int i = 0; i < 800; i++) {
        if (i < 400) glBufferData(GL_ARRAY_BUFFER, MB, bytes, GL_STREAM_DRAW);
        else glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, 512, 512, 0, GL_RGBA, GL_UNSIGNED_BYTE, bytes);
        glDrawArrays(GL_POINTS, 0, 1);
    }
}

static void (*current_workload)(void);

static void test_queue_memory_budget(void) {
    long before = read_process_status("VmRSS:");
    current_workload();
    glFinish();
    CHECK_ERROR(GL_NO_ERROR);
    long growth = (read_process_status("VmHWM:") - before) * 1024;
    CHECK_THAT(growth < MAX_QUEUE_GROWTH || is_under_valgrind(), "the process grew by %ld MB", growth / MB);
}

int main(void) {
    create_context(IMAGE_SIZE, IMAGE_SIZE);
    RUN_IN_CHILD(test_client_memory_bounds);
    RUN_IN_CHILD(test_buffer_object_bounds);
    RUN_IN_CHILD(test_new_objects_are_zeroed);
    /* RLIMIT_AS would apply to Valgrind itself. */
    if (!is_under_valgrind()) {
        RUN_IN_CHILD(test_large_objects_at_address_limit);
        RUN_IN_CHILD(test_many_objects_at_address_limit);
        RUN_IN_CHILD(test_large_draw_at_address_limit);
    }
    void (*workloads[])(void) = {draw_many_points, draw_long_stippled_strip, submit_many_draws,
                                 replace_objects_between_draws};
    for (int i = 0; i < COUNT(workloads); i++) {
        current_workload = workloads[i];
        RUN_IN_CHILD(test_queue_memory_budget);
    }
    return finish_test();
}
