/* OSMesa's pixel formats, row layouts and queries. */
#include "../check.h"
#include <pthread.h>
#include <sys/mman.h>

static void clear_to_rgba(float r, float g, float b, float a) {
    glClearColor(r / 255, g / 255, b / 255, a / 255);
    glClear(GL_COLOR_BUFFER_BIT);
}

static GLint get_osmesa_integer(GLint name) {
    GLint value = -1;
    OSMesaGetIntegerv(name, &value);
    return value;
}

/* One pixel of red 255, green 51, blue 0 and alpha 102, and nothing past it. */
static void check_format(GLenum format, GLenum type, const void *expected, size_t size) {
    _Alignas(float) GLubyte buffer[17];
    memset(buffer, 0xEE, sizeof buffer);
    OSMesaContext context = OSMesaCreateContext(format, NULL);
    CHECK(OSMesaMakeCurrent(context, buffer, type, 1, 1) && is_fixgl());
    clear_to_rgba(255, 51, 0, 102);
    glFlush();
    CHECK_THAT(!memcmp(buffer, expected, size) && buffer[size] == 0xEE, "format 0x%x with type 0x%x", format, type);
    CHECK_EQUAL(get_osmesa_integer(OSMESA_FORMAT), format);
    CHECK_EQUAL(get_osmesa_integer(OSMESA_TYPE), type);
    OSMesaDestroyContext(context);
    CHECK(!OSMesaGetCurrentContext());
}

static void test_formats(void) {
    check_format(OSMESA_RGBA, GL_UNSIGNED_BYTE, (GLubyte[]){255, 51, 0, 102}, 4);
    check_format(OSMESA_BGRA, GL_UNSIGNED_BYTE, (GLubyte[]){0, 51, 255, 102}, 4);
    check_format(OSMESA_ARGB, GL_UNSIGNED_BYTE, (GLubyte[]){102, 255, 51, 0}, 4);
    check_format(OSMESA_RGB, GL_UNSIGNED_BYTE, (GLubyte[]){255, 51, 0}, 3);
    check_format(OSMESA_BGR, GL_UNSIGNED_BYTE, (GLubyte[]){0, 51, 255}, 3);
    check_format(OSMESA_RGB_565, GL_UNSIGNED_SHORT_5_6_5, (GLushort[]){31 << 11 | (51 * 63 + 127) / 255 << 5}, 2);
    check_format(OSMESA_RGBA, GL_UNSIGNED_SHORT, (GLushort[]){65535, 13107, 0, 26214}, 8);
    check_format(OSMESA_RGBA, GL_FLOAT, (GLfloat[]){1, .2f, 0, .4f}, 16);
}

static void test_row_layout(void) {
    GLubyte buffer[2][3][4];
    memset(buffer, 7, sizeof buffer);
    OSMesaContext context = OSMesaCreateContext(OSMESA_RGBA, NULL);
    CHECK(OSMesaMakeCurrent(context, buffer, GL_UNSIGNED_BYTE, 2, 2));
    OSMesaPixelStore(OSMESA_ROW_LENGTH, 3);
    glEnable(GL_SCISSOR_TEST);
    glScissor(0, 0, 2, 1);
    clear_to_rgba(1, 1, 1, 1);
    glFinish();
    CHECK(buffer[0][1][0] == 1 && buffer[0][2][0] == 7 && buffer[1][0][0] == 7);

    OSMesaPixelStore(OSMESA_Y_UP, 0);
    clear_to_rgba(2, 2, 2, 2);
    glFinish();
    CHECK(buffer[0][1][0] == 1 && buffer[1][1][0] == 2 && buffer[1][2][0] == 7);
    CHECK(get_osmesa_integer(OSMESA_ROW_LENGTH) == 3 && get_osmesa_integer(OSMESA_Y_UP) == 0);

    /* Destroying a context does not access the buffer, which may have been freed. */
    clear_to_rgba(3, 3, 3, 3);
    OSMesaDestroyContext(context);
    CHECK_EQUAL(buffer[1][1][0], 2);
}

/* The row length of one buffer may be set while another is bound, so a buffer is accessed only when it is drawn into. */
static void test_row_length_set_before_buffer(void) {
    void *inaccessible = mmap(NULL, 1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    GLubyte buffer[2][3][4] = {{{7}}};
    OSMesaContext context = OSMesaCreateContext(OSMESA_RGBA, NULL);
    CHECK(OSMesaMakeCurrent(context, inaccessible, GL_UNSIGNED_BYTE, 2, 2));
    OSMesaPixelStore(OSMESA_ROW_LENGTH, 3);
    CHECK(OSMesaMakeCurrent(context, buffer, GL_UNSIGNED_BYTE, 2, 2));
    glRectf(-1, 0, 1, 1);
    glFinish();
    CHECK(buffer[0][0][0] == 7 && buffer[1][0][0] == 255 && buffer[1][2][0] == 0);
    OSMesaDestroyContext(context);
}

static void test_buffer_queries(void) {
    OSMesaContext context = create_context(5, 3);
    GLint width, height, format;
    void *address;
    CHECK(OSMesaGetColorBuffer(context, &width, &height, &format, &address));
    CHECK(width == 5 && height == 3 && format == OSMESA_RGBA && address == color_buffer);
    glClear(GL_DEPTH_BUFFER_BIT);
    CHECK(OSMesaGetDepthBuffer(context, &width, &height, &format, &address) && format == 4);
    CHECK_EQUAL(((GLuint *)address)[14], 0xFFFFFF);

    GLubyte larger_buffer[8 * 8 * 4] = {0};
    clear_to_rgba(9, 9, 9, 9);
    glFinish();
    CHECK(OSMesaMakeCurrent(context, larger_buffer, GL_UNSIGNED_BYTE, 8, 8));
    clear_to_rgba(4, 4, 4, 4);
    glFinish();
    CHECK(color_buffer[5 * 3 * 4 - 1] == 9 && larger_buffer[sizeof larger_buffer - 1] == 4);

    context = OSMesaCreateContextAttribs((int[]){OSMESA_DEPTH_BITS, 16, 0}, context);
    CHECK(OSMesaMakeCurrent(context, larger_buffer, GL_UNSIGNED_BYTE, 8, 8));
    glClear(GL_DEPTH_BUFFER_BIT);
    CHECK(OSMesaGetDepthBuffer(context, &width, &height, &format, &address) && format == 2);
    CHECK_EQUAL(((GLushort *)address)[63], 0xFFFF);
    OSMesaDestroyContext(context);
}

static void test_previous_buffer_is_not_accessed(void) {
    GLubyte buffer[4] = {0};
    OSMesaContext first = OSMesaCreateContext(OSMESA_RGBA, NULL), second = OSMesaCreateContext(OSMESA_RGBA, NULL);
    OSMesaContext successors[] = {first, second, NULL};
    for (int i = 0; i < COUNT(successors); i++) {
        GLubyte *page = mmap(NULL, 4, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        CHECK(OSMesaMakeCurrent(first, page, GL_UNSIGNED_BYTE, 1, 1));
        glRectf(-1, -1, 1, 1);
        mprotect(page, 4, PROT_NONE);
        OSMesaPixelStore(OSMESA_ROW_LENGTH, 0);
        CHECK(OSMesaMakeCurrent(successors[i], successors[i] ? buffer : NULL, GL_UNSIGNED_BYTE, 1, 1));
        glFinish();
        CHECK_EQUAL(buffer[0], 0);
    }
    OSMesaDestroyContext(first);
    OSMesaDestroyContext(second);
}

static void test_unflushed_drawing_survives_a_context_switch(void) {
    GLubyte buffers[2][2][4] = {{{7}, {7}}, {{0}}};
    OSMesaContext first = OSMesaCreateContext(OSMESA_RGBA, NULL), second = OSMesaCreateContext(OSMESA_RGBA, NULL);
    CHECK(OSMesaMakeCurrent(first, buffers[0], GL_UNSIGNED_BYTE, 2, 1));
    glRectf(0, -1, 1, 1);
    CHECK(OSMesaMakeCurrent(second, buffers[1], GL_UNSIGNED_BYTE, 2, 1));
    CHECK(OSMesaMakeCurrent(first, buffers[0], GL_UNSIGNED_BYTE, 2, 1));
    /* A context that binds the same buffer sees that drawing. */
    CHECK(OSMesaMakeCurrent(second, buffers[0], GL_UNSIGNED_BYTE, 2, 1));
    CHECK_PIXEL(0, 0, 7, 0, 0, 0);
    CHECK_PIXEL(1, 0, 255, 255, 255, 255);
    OSMesaDestroyContext(first);
    OSMesaDestroyContext(second);
}

static void *draw_on_other_thread(void *context) {
    CHECK(OSMesaMakeCurrent(context, color_buffer, GL_UNSIGNED_BYTE, 2, 1));
    glRectf(0, -1, 1, 1);
    glFinish();
    return NULL;
}

static void test_context_moves_between_threads(void) {
    OSMesaContext context = create_context(2, 1);
    glColor3ub(0, 255, 0);
    pthread_t thread;
    CHECK(!pthread_create(&thread, NULL, draw_on_other_thread, context) && !pthread_join(thread, NULL));
    CHECK_PIXEL(1, 0, 0, 255, 0, 255);
}

static void test_depth_pointer_stays_current(void) {
    void *address;
    CHECK(OSMesaGetDepthBuffer(create_context(2, 1), NULL, NULL, NULL, &address));
    GLuint *depths = address;
    glDrawBuffer(GL_NONE);
    glClear(GL_DEPTH_BUFFER_BIT);
    glFinish();
    CHECK_EQUAL(depths[0], 0xFFFFFF);
    depths[0] = 0;
    glEnable(GL_DEPTH_TEST);
    glRectf(-1, -1, 1, 1);
    glFinish();
    CHECK_EQUAL(depths[0], 0);
    CHECK_NEAR(depths[1], 0x800000, 1);
}

static void test_invalid_arguments(void) {
    OSMesaContext context = create_context(1, 1);
    CHECK(!OSMesaCreateContext(0x7777, NULL));
    CHECK(!OSMesaCreateContextAttribs((int[]){OSMESA_CONTEXT_MAJOR_VERSION, 3, 0}, NULL));
    CHECK(!OSMesaCreateContextAttribs((int[]){OSMESA_PROFILE, OSMESA_CORE_PROFILE, 0}, NULL));
    CHECK(!OSMesaMakeCurrent(context, NULL, GL_UNSIGNED_BYTE, 1, 1));
    CHECK(!OSMesaMakeCurrent(context, color_buffer, GL_UNSIGNED_SHORT_5_6_5, 1, 1));
    CHECK(!OSMesaMakeCurrent(context, color_buffer, GL_UNSIGNED_BYTE, 0, 1));
    CHECK(!OSMesaMakeCurrent(context, color_buffer, GL_UNSIGNED_BYTE, get_osmesa_integer(OSMESA_MAX_WIDTH) + 1, 1));
    CHECK(OSMesaGetCurrentContext() == context);
    CHECK(OSMesaGetProcAddress("glClear") && !OSMesaGetProcAddress("glDispatchCompute"));
    CHECK(OSMesaMakeCurrent(NULL, NULL, 0, 0, 0) && !glGetString(GL_RENDERER));
}

int main(void) {
    test_formats();
    test_row_layout();
    test_row_length_set_before_buffer();
    test_buffer_queries();
    test_previous_buffer_is_not_accessed();
    test_unflushed_drawing_survives_a_context_switch();
    test_context_moves_between_threads();
    test_depth_pointer_stays_current();
    test_invalid_arguments();
    return finish_test();
}
