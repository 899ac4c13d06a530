/* Shader and program objects, uniforms and generic attributes (OpenGL 2.1, sections 2.15 and 6.1.14). */
#include "../shaders.h"

static const char *const UNIFORM_COLOR = "uniform vec4 color; void main() { gl_FragColor = color; }";

static void test_version_strings(void) {
    CHECK(!strncmp((const char *)glGetString(GL_VERSION), "2.1 ", 4));
    CHECK(!strcmp((const char *)glGetString(GL_SHADING_LANGUAGE_VERSION), "1.20"));
}

static void test_source_and_info_log(void) {
    const char *parts[] = {"void main() {\r\n", "  undeclared = 1.0; }ignored"};
    GLuint shader = glCreateShader(GL_FRAGMENT_SHADER);
    glShaderSource(shader, 2, parts, (GLint[]){-1, 21});
    CHECK_EQUAL(get_shader_integer(shader, GL_SHADER_SOURCE_LENGTH), 15 + 21 + 1);
    char text[128];
    GLsizei length;
    glGetShaderSource(shader, 5, &length, text);
    CHECK(length == 4 && !strcmp(text, "void"));
    glCompileShader(shader);
    CHECK(!get_shader_integer(shader, GL_COMPILE_STATUS));
    glGetShaderInfoLog(shader, sizeof text, &length, text);
    CHECK(!strncmp(text, "0:2: error:", 11) && strstr(text, "undeclared"));
    CHECK_EQUAL(get_shader_integer(shader, GL_INFO_LOG_LENGTH), length + 1);
    CHECK_ERROR(GL_NO_ERROR);
    glLinkProgram(shader);
    CHECK_ERROR(GL_INVALID_OPERATION);
    glCompileShader(shader + 1000);
    CHECK_ERROR(GL_INVALID_VALUE);
}

static void test_deletion_waits_for_the_last_reference(void) {
    GLuint program = use_sources(NULL, UNIFORM_COLOR), shader;
    glGetAttachedShaders(program, 1, NULL, &shader);
    glDeleteProgram(program);
    CHECK(glIsProgram(program) && glIsShader(shader) && get_program_integer(program, GL_DELETE_STATUS));
    glUseProgram(0);
    CHECK(!glIsProgram(program) && !glIsShader(shader));
}

static void test_failed_link_keeps_the_executable(void) {
    GLuint program = use_sources(NULL, "void main() { gl_FragColor = vec4(0, 1, 0, 1); }");
    attach_source(program, GL_FRAGMENT_SHADER, UNIFORM_COLOR);
    glLinkProgram(program);
    CHECK(!get_program_integer(program, GL_LINK_STATUS));
    glRectf(-1, -1, 1, 1);
    CHECK_PIXEL(3, 3, 0, 255, 0, 255);
    glUseProgram(program);
    CHECK_ERROR(GL_INVALID_OPERATION);
}

static void test_uniform_locations_and_types(void) {
    GLuint program = use_sources(NULL, "#version 120\n struct Light { float power[3]; bool is_on; };"
                                       "uniform Light lights[2]; uniform mat2x3 matrix; uniform int count = 7; uniform sampler2D image;"
                                       "void main() { gl_FragColor = texture2D(image, vec2(count)) *"
                                       " vec4(matrix[1], lights[1].is_on) * lights[1].power[2]; }");
    GLint power = glGetUniformLocation(program, "lights[1].power"), is_on = glGetUniformLocation(program, "lights[1].is_on");
    CHECK_EQUAL(glGetUniformLocation(program, "lights[1].power[2]"), power + 2);
    const char *const invalid_names[] = {"lights", "lights[1].power[3]", "count[0]", "lights[1].power[+1]", "gl_Fog.color"};
    for (int i = 0; i < COUNT(invalid_names); i++) CHECK_EQUAL(glGetUniformLocation(program, invalid_names[i]), -1);

    GLfloat floats[6];
    GLint integer;
    glUniform1fv(power + 1, 4, (GLfloat[]){1, 2, 0, 0});
    glGetUniformfv(program, power + 2, floats);
    CHECK_EQUAL(floats[0], 2);
    glUniform1f(is_on, -0.25f);
    glGetUniformiv(program, is_on, &integer);
    CHECK_EQUAL(integer, 1);
    glGetUniformiv(program, glGetUniformLocation(program, "count"), &integer);
    CHECK_EQUAL(integer, 7);
    glUniformMatrix2x3fv(glGetUniformLocation(program, "matrix"), 1, GL_TRUE, (GLfloat[]){1, 4, 2, 5, 3, 6});
    glGetUniformfv(program, glGetUniformLocation(program, "matrix"), floats);
    for (int i = 0; i < 6; i++) CHECK_EQUAL(floats[i], i + 1);
    glUniform1f(-1, 0);
    CHECK_ERROR(GL_NO_ERROR);

    glUniform1i(power, 1);
    CHECK_ERROR(GL_INVALID_OPERATION);
    glUniform1fv(is_on, 2, floats);
    CHECK_ERROR(GL_INVALID_OPERATION);
    glUniform1i(glGetUniformLocation(program, "image"), get_integer(GL_MAX_COMBINED_TEXTURE_IMAGE_UNITS));
    CHECK_ERROR(GL_INVALID_VALUE);
}

static void test_each_draw_keeps_its_uniforms(void) {
    GLint color = glGetUniformLocation(use_sources(NULL, UNIFORM_COLOR), "color");
    glNewList(1, GL_COMPILE);
    glUniform4fv(color, 1, (GLfloat[]){0, 0, 1, 1});
    glRectf(0, -1, 1, 1);
    glEndList();
    glUniform4f(color, 1, 0, 0, 1);
    glRectf(-1, -1, 0, 1);
    glCallList(1);
    glUniform4f(color, 0, 1, 0, 1);
    CHECK_PIXEL(1, 1, 255, 0, 0, 255);
    CHECK_PIXEL(14, 1, 0, 0, 255, 255);
}

static void test_position_from_any_attribute(void) {
    GLuint program = use_sources("attribute vec2 corner; attribute vec4 tint;"
                                 "void main() { gl_Position = vec4(corner, 0, 1); gl_FrontColor = tint; }", NULL);
    for (GLuint location = 0; location < 4; location += 3) {
        glBindAttribLocation(program, location, "corner");
        glBindAttribLocation(program, 15, "tint");
        glLinkProgram(program);
        CHECK_EQUAL(glGetAttribLocation(program, "corner"), location);
        glVertexAttribPointer(location, 2, GL_BYTE, GL_FALSE, 0, (GLbyte[]){-1, -1, 3, -1, -1, 3});
        glEnableVertexAttribArray(location);
        glVertexAttrib4Nub(15, 10, 20, 30 + location, 40);
        glDrawArrays(GL_TRIANGLES, 0, 3);
        glDisableVertexAttribArray(location);
        CHECK_PIXEL(8, 8, 10, 20, 30 + (int)location, 40);
    }
}

static void test_contexts_share_programs(void) {
    GLuint program = use_sources(NULL, UNIFORM_COLOR);
    glUniform4f(glGetUniformLocation(program, "color"), 1, 1, 0, 1);
    OSMesaContext other = OSMesaCreateContextExt(OSMESA_RGBA, 24, 8, 16, osmesa_context);
    CHECK(OSMesaMakeCurrent(other, color_buffer, GL_UNSIGNED_BYTE, 16, 16));
    CHECK_EQUAL(get_integer(GL_CURRENT_PROGRAM), 0);
    glUseProgram(program);
    glRectf(-1, -1, 1, 1);
    CHECK_PIXEL(8, 8, 255, 255, 0, 255);
    glDeleteProgram(program);
    CHECK(OSMesaMakeCurrent(osmesa_context, color_buffer, GL_UNSIGNED_BYTE, 16, 16));
    glUseProgram(0);
    CHECK(glIsProgram(program));
    OSMesaDestroyContext(other);
    CHECK(!glIsProgram(program));
}

int main(void) {
    void (*const tests[])(void) = {
        test_version_strings,         test_source_and_info_log,          test_deletion_waits_for_the_last_reference,
        test_failed_link_keeps_the_executable, test_uniform_locations_and_types, test_each_draw_keeps_its_uniforms,
        test_position_from_any_attribute, test_contexts_share_programs,
    };
    for (int i = 0; i < COUNT(tests); i++) {
        create_context(16, 16);
        tests[i]();
        CHECK_ERROR(GL_NO_ERROR);
    }
    return finish_test();
}
