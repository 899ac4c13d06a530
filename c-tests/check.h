/* Assertions and an OSMesa context for the C tests. A failed check is printed and counted, and the program continues.
 * main() returns finish_test(). tests/test_c_programs.py describes how the programs are built and run. */
#ifndef CHECK_H
#define CHECK_H

#define GL_GLEXT_PROTOTYPES
#include <GL/gl.h>
#include <GL/glext.h>
#include <GL/osmesa.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define COUNT(array) (int)(sizeof(array) / sizeof *(array))

/* Valgrind lacks floating-point traps and shares the address space, so checks of either are skipped under it. */
static inline int is_under_valgrind(void) {
    const char *preloaded = getenv("LD_PRELOAD");
    return preloaded && strstr(preloaded, "vgpreload");
}

static _Atomic int check_count, failure_count;

__attribute__((format(printf, 4, 5))) static inline int check_condition(int condition, const char *file, int line,
                                                                   const char *format, ...) {
    check_count++;
    if (condition) return 1;
    failure_count++;
    va_list arguments;
    va_start(arguments, format);
    fprintf(stderr, "%s:%d: ", file, line);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    return 0;
}

static inline int check_near(double actual, double expected, double tolerance, const char *expression, const char *file,
                             int line) {
    return check_condition(fabs(actual - expected) <= tolerance, file, line,
                           "%s is %.9g (0x%llx), expected %.9g (0x%llx)", expression, actual, (long long)actual,
                           expected, (long long)expected);
}

static inline int check_pixel(int x, int y, int r, int g, int b, int a, int tolerance, const char *file, int line) {
    GLubyte actual[4] = {0};
    glReadPixels(x, y, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, actual);
    int expected[4] = {r, g, b, a}, is_near = 1;
    for (int i = 0; i < 4; i++) is_near &= abs(actual[i] - expected[i]) <= tolerance;
    return check_condition(is_near, file, line, "pixel (%d, %d) is %d %d %d %d, expected %d %d %d %d", x, y, actual[0],
                           actual[1], actual[2], actual[3], r, g, b, a);
}

#define CHECK(condition) check_condition(!!(condition), __FILE__, __LINE__, "%s is false", #condition)
/* CHECK with a printf-style failure message. */
#define CHECK_THAT(condition, ...) check_condition(!!(condition), __FILE__, __LINE__, __VA_ARGS__)
#define CHECK_NEAR(actual, expected, tolerance) check_near(actual, expected, tolerance, #actual, __FILE__, __LINE__)
#define CHECK_EQUAL(actual, expected) check_near(actual, expected, 0, #actual, __FILE__, __LINE__)
#define CHECK_ERROR(expected) check_near(glGetError(), expected, 0, "the GL error", __FILE__, __LINE__)
/* These functions read the current read buffer. Channel values are in [0, 255]. */
#define CHECK_PIXEL(x, y, r, g, b, a) check_pixel(x, y, r, g, b, a, 0, __FILE__, __LINE__)
#define CHECK_PIXEL_NEAR(x, y, r, g, b, a, tolerance) check_pixel(x, y, r, g, b, a, tolerance, __FILE__, __LINE__)

static inline GLint get_integer(GLenum name) {
    GLint values[16] = {-12345};
    glGetIntegerv(name, values);
    return values[0];
}

static inline float read_depth(int x, int y) {
    GLfloat depth = -1;
    glReadPixels(x, y, 1, 1, GL_DEPTH_COMPONENT, GL_FLOAT, &depth);
    return depth;
}

static inline int read_stencil(int x, int y) {
    GLint stencil = -1;
    glReadPixels(x, y, 1, 1, GL_STENCIL_INDEX, GL_INT, &stencil);
    return stencil;
}

static inline int is_fixgl(void) {
    const char *renderer = (const char *)glGetString(GL_RENDERER);
    return renderer && !strncmp(renderer, "FixGL", 5);
}

static OSMesaContext osmesa_context;
/* The OSMesa buffer: RGBA8, bottom row first. Valid after glFinish. */
static GLubyte *color_buffer;

static inline void destroy_context(void) {
    if (osmesa_context) OSMesaDestroyContext(osmesa_context);
    free(color_buffer);
    osmesa_context = NULL;
    color_buffer = NULL;
}

/* Replaces the current context with a new one: single-buffered RGBA8 cleared to zero, with 24 depth bits, 8 stencil
 * bits and an accumulation buffer. */
static inline OSMesaContext create_context(int width, int height) {
    destroy_context();
    osmesa_context = OSMesaCreateContextExt(OSMESA_RGBA, 24, 8, 16, NULL);
    color_buffer = calloc((size_t)width * height, 4);
    if (!osmesa_context || !OSMesaMakeCurrent(osmesa_context, color_buffer, GL_UNSIGNED_BYTE, width, height) ||
        !is_fixgl()) {
        fprintf(stderr, "cannot create a %dx%d FixGL context\n", width, height);
        exit(EXIT_FAILURE);
    }
    return osmesa_context;
}

/* Sets the viewport and matrices so that object coordinates equal window coordinates. */
static inline void use_pixel_coordinates(int width, int height) {
    glViewport(0, 0, width, height);
    glMatrixMode(GL_PROJECTION);
    glLoadIdentity();
    glOrtho(0, width, 0, height, -1, 1);
    glMatrixMode(GL_MODELVIEW);
    glLoadIdentity();
}

/* Returns the exit status: failure if a check failed or none was made. */
static inline int finish_test(void) {
    destroy_context();
    printf("%d checks, %d failed\n", check_count, failure_count);
    return check_count > 0 && failure_count == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}

#endif
