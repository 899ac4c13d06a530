/* The test pattern that the toolkit clients draw. Include it after the client's own OpenGL header. */
#ifdef __cplusplus
extern "C" {
#endif

/* Exits if the topmost window, or the root window if there is none, shows the pattern: with success unless Mesa is
 * loaded. Exits with failure after a timeout of 20 seconds from the first call. */
void exit_if_displayed(void);

/* Checks an RGBA buffer, bottom row first, and exits with the result. */
void check_buffer_and_exit(const unsigned char *pixels, int width, int height);

#ifdef __cplusplus
}
#endif

/* From the lower left, counterclockwise: red, green, blue and white. */
#define DRAW_TEST_PATTERN()           \
    do {                              \
        glClearColor(1, 1, 1, 1);     \
        glClear(GL_COLOR_BUFFER_BIT); \
        glColor3f(1, 0, 0);           \
        glRectf(-1, -1, 0, 0);        \
        glColor3f(0, 1, 0);           \
        glRectf(0, -1, 1, 0);         \
        glColor3f(0, 0, 1);           \
        glRectf(0, 0, 1, 1);          \
    } while (0)
