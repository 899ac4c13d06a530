/* Helpers that upload, query and draw textures. */
#ifndef TEXTURES_H
#define TEXTURES_H

#include "check.h"

static inline GLint get_level_parameter(GLenum target, int level, GLenum name) {
    GLint value = -12345;
    glGetTexLevelParameteriv(target, level, name, &value);
    return value;
}

static inline GLfloat get_texture_parameter(GLenum target, GLenum name) {
    GLfloat values[4] = {-12345};
    glGetTexParameterfv(target, name, values);
    return values[0];
}

/* Uploads a 1x1 image to the bound 2D texture. */
static inline void upload_solid_texture(GLenum internal_format, int r, int g, int b, int a) {
    GLubyte texel[4] = {r, g, b, a};
    glTexImage2D(GL_TEXTURE_2D, 0, internal_format, 1, 1, 0, GL_RGBA, GL_UNSIGNED_BYTE, texel);
}

/* Covers the viewport, if the matrices are the identity, with texture coordinates from 0 to (s, t). */
static inline void draw_textured_quad(float s, float t) {
    glBegin(GL_QUADS);
    for (int corner = 0; corner < 4; corner++) {
        int right = corner == 1 || corner == 2, top = corner >= 2;
        glTexCoord2f(right * s, top * t);
        glVertex2i(2 * right - 1, 2 * top - 1);
    }
    glEnd();
}

#endif
