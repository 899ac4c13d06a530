/* Helpers for tests on a 16x16 framebuffer, and checks of state values, errors and feedback. */
#ifndef STATE_H
#define STATE_H

#include "check.h"

#define FLOATS(...) ((const GLfloat[]){__VA_ARGS__})

enum { SIZE = 16 };

/* Creates a SIZE x SIZE context in which object coordinates equal window coordinates. */
static inline void create_default_context(void) {
    create_context(SIZE, SIZE);
    use_pixel_coordinates(SIZE, SIZE);
}

/* Draws a quad over the whole framebuffer at object-space depth z. */
static inline void draw_fullscreen_quad(float z) {
    glBegin(GL_QUADS);
    glVertex3f(0, 0, z), glVertex3f(SIZE, 0, z), glVertex3f(SIZE, SIZE, z), glVertex3f(0, SIZE, z);
    glEnd();
}

static inline int check_floats(const GLfloat *actual, const GLfloat *expected, int count, const char *expression,
                               const char *file, int line) {
    int all_equal = 1;
    for (int i = 0; i < count; i++)
        all_equal &= check_condition(fabs(actual[i] - expected[i]) <= 1e-3, file, line, "%s[%d] is %g, expected %g",
                                     expression, i, actual[i], expected[i]);
    return all_equal;
}

static inline const GLfloat *get_floats(GLenum name) {
    static GLfloat values[16];
    for (int i = 0; i < 16; i++) values[i] = NAN;
    glGetFloatv(name, values);
    return values;
}

#define CHECK_FLOATS(actual, ...) \
    check_floats(actual, FLOATS(__VA_ARGS__), COUNT(FLOATS(__VA_ARGS__)), #actual, __FILE__, __LINE__)
#define CHECK_STATE(name, ...) CHECK_FLOATS(get_floats(name), __VA_ARGS__)
/* Evaluates `call` and checks that it raises `error`. */
#define CHECK_FAILS(error, call) (call, check_near(glGetError(), error, 0, "the error of " #call, __FILE__, __LINE__))

static GLfloat feedback_buffer[4096];

static inline void begin_feedback(GLenum type) {
    glFeedbackBuffer(COUNT(feedback_buffer), type, feedback_buffer);
    glRenderMode(GL_FEEDBACK);
}

/* Leaves feedback mode, and checks the whole feedback buffer. */
#define CHECK_FEEDBACK(...) \
    (CHECK_EQUAL(glRenderMode(GL_RENDER), COUNT(FLOATS(__VA_ARGS__))), CHECK_FLOATS(feedback_buffer, __VA_ARGS__))

#endif
