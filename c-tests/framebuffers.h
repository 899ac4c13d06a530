/* Helpers that create framebuffer objects and compare floating-point colors. */
#ifndef FRAMEBUFFERS_H
#define FRAMEBUFFERS_H

#include "textures.h"

static inline GLuint create_framebuffer(int width, int height) {
    GLuint framebuffer;
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glViewport(0, 0, width, height);
    return framebuffer;
}

static inline GLuint add_renderbuffer(GLenum attachment, GLenum format, int samples, int width, int height) {
    GLuint renderbuffer;
    glGenRenderbuffers(1, &renderbuffer);
    glBindRenderbuffer(GL_RENDERBUFFER, renderbuffer);
    glRenderbufferStorageMultisample(GL_RENDERBUFFER, samples, format, width, height);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, renderbuffer);
    return renderbuffer;
}

/* Creates and binds a texture without mipmaps. */
static inline GLuint create_texture(GLenum target) {
    GLuint texture;
    glGenTextures(1, &texture);
    glBindTexture(target, texture);
    glTexParameteri(target, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    return texture;
}

static inline void clear_color_buffer(float r, float g, float b, float a) {
    glClearColor(r, g, b, a);
    glClear(GL_COLOR_BUFFER_BIT);
}

static inline int check_color(const float actual[4], const float expected[4], float tolerance, const char *label,
                              const char *file, int line) {
    int is_near = 1;
    for (int i = 0; i < 4; i++) is_near &= fabsf(actual[i] - expected[i]) <= tolerance;
    return check_condition(is_near, file, line, "%s: color is %.7g %.7g %.7g %.7g, expected %.7g %.7g %.7g %.7g", label,
                           actual[0], actual[1], actual[2], actual[3], expected[0], expected[1], expected[2],
                           expected[3]);
}

static inline int check_float_pixel(int x, int y, const float expected[4], float tolerance, const char *label,
                                    const char *file, int line) {
    float actual[4] = {0};
    glReadPixels(x, y, 1, 1, GL_RGBA, GL_FLOAT, actual);
    return check_color(actual, expected, tolerance, label, file, line);
}

#define CHECK_FLOAT_PIXEL(x, y, r, g, b, a, tolerance) \
    check_float_pixel(x, y, (float[]){r, g, b, a}, tolerance, "pixel", __FILE__, __LINE__)

#endif
