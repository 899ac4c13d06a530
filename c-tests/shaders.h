/* Builds GLSL programs and assembly programs for the C tests. */
#ifndef SHADERS_H
#define SHADERS_H

#include "check.h"

static inline GLint get_shader_integer(GLuint shader, GLenum name) {
    GLint value = -12345;
    glGetShaderiv(shader, name, &value);
    return value;
}

static inline GLint get_program_integer(GLuint program, GLenum name) {
    GLint value = -12345;
    glGetProgramiv(program, name, &value);
    return value;
}

static inline GLuint compile_shader(GLenum type, const char *source) {
    GLuint shader = glCreateShader(type);
    glShaderSource(shader, 1, &source, NULL);
    glCompileShader(shader);
    return shader;
}

/* Attaches a shader that must compile, and that is deleted with the program. NULL attaches none. */
static inline void attach_source(GLuint program, GLenum type, const char *source) {
    if (!source) return;
    GLuint shader = compile_shader(type, source);
    char log[256];
    glGetShaderInfoLog(shader, sizeof log, NULL, log);
    CHECK_THAT(get_shader_integer(shader, GL_COMPILE_STATUS), "%s%s", log, source);
    glAttachShader(program, shader);
    glDeleteShader(shader);
}

/* Links a program and makes it current. A stage whose source is NULL uses fixed function. */
static inline GLuint use_sources(const char *vertex_source, const char *fragment_source) {
    GLuint program = glCreateProgram();
    attach_source(program, GL_VERTEX_SHADER, vertex_source);
    attach_source(program, GL_FRAGMENT_SHADER, fragment_source);
    glLinkProgram(program);
    char log[256];
    glGetProgramInfoLog(program, sizeof log, NULL, log);
    CHECK_THAT(get_program_integer(program, GL_LINK_STATUS), "%s", log);
    glUseProgram(program);
    return program;
}

/* Loads the bound program of `target`, and enables the target. */
static inline void use_assembly(GLenum target, const char *source) {
    glProgramStringARB(target, GL_PROGRAM_FORMAT_ASCII_ARB, (GLsizei)strlen(source), source);
    glEnable(target);
}

#endif
