/* Shaders together with the rest of the pipeline (OpenGL 2.1, sections 2.15.4 and 3.11). */
#include "../random.h"
#include "../shaders.h"

enum { SIZE = 32 };

static const char *const SHIFT_RIGHT =
    "void main() { gl_Position = gl_Vertex + vec4(0.5, 0, 0, 0); gl_FrontColor = gl_Color.bgra; }";

static void draw_random_triangles(void) {
    random_state = 7;
    glBegin(GL_TRIANGLES);
    for (int i = 0; i < 90; i++) glVertex3f(get_random_float(-3, 3), get_random_float(-3, 3), get_random_float(-4, 1));
    glEnd();
}

static void test_ftransform_is_invariant(void) {
    static GLuint depths[2][SIZE * SIZE];
    glMatrixMode(GL_PROJECTION);
    glFrustum(-.3, .4, -.3, .3, .5, 4);
    glMatrixMode(GL_MODELVIEW);
    glRotatef(17, 1, 2, 3);
    glEnable(GL_DEPTH_TEST);
    for (int pass = 0; pass < 3; pass++) {
        if (pass == 1) use_assembly(GL_VERTEX_PROGRAM_ARB, "!!ARBvp1.0 OPTION ARB_position_invariant; END");
        if (pass == 2) use_sources("void main() { gl_Position = ftransform(); }", NULL);
        glClear(GL_DEPTH_BUFFER_BIT);
        draw_random_triangles();
        glReadPixels(0, 0, SIZE, SIZE, GL_DEPTH_COMPONENT, GL_UNSIGNED_INT, depths[pass > 0]);
        CHECK(read_depth(SIZE / 2, SIZE / 2) < 1 && (pass == 0 || !memcmp(depths[0], depths[1], sizeof *depths)));
    }
}

static void test_clip_vertex(void) {
    use_sources("void main() { gl_Position = gl_Vertex; gl_ClipVertex = gl_Vertex.yxzw; gl_FrontColor = vec4(1); }", NULL);
    glClipPlane(GL_CLIP_PLANE2, (GLdouble[]){1, 0, 0, 0});
    glEnable(GL_CLIP_PLANE2);
    glRectf(-1, -1, 1, 1);
    CHECK_PIXEL(0, SIZE / 2, 255, 255, 255, 255);
    CHECK_PIXEL(SIZE - 1, SIZE / 2 - 1, 0, 0, 0, 0);
}

static void test_raster_position_and_feedback(void) {
    use_sources(SHIFT_RIGHT, NULL);
    GLfloat values[4];
    glColor3f(1, 0, 0);
    glRasterPos2f(0, 0);
    glGetFloatv(GL_CURRENT_RASTER_POSITION, values);
    CHECK(values[0] == SIZE * 3 / 4 && values[1] == SIZE / 2);
    glGetFloatv(GL_CURRENT_RASTER_COLOR, values);
    CHECK(values[0] == 0 && values[2] == 1);
    glFeedbackBuffer(4, GL_2D, values);
    glRenderMode(GL_FEEDBACK);
    glBegin(GL_POINTS);
    glVertex2f(-1, 0);
    glVertex2f(0.75f, 0);
    glEnd();
    CHECK(glRenderMode(GL_RENDER) == 3 && values[1] == SIZE / 4);
}

static void test_selection(void) {
    use_sources("attribute float depth; void main() { gl_Position = vec4(gl_Vertex.xy, depth, 1); }", NULL);
    GLuint hit[4];
    glSelectBuffer(4, hit);
    glRenderMode(GL_SELECT);
    glBegin(GL_POINTS);
    glVertexAttrib1f(1, -0.5f);
    glVertex2f(0, 0);
    glVertexAttrib1f(1, 0.5f);
    glVertex2f(0, 0);
    glEnd();
    CHECK_EQUAL(glRenderMode(GL_RENDER), 1);
    CHECK_NEAR(hit[1] / 4294967295.0, 0.25, 1e-6);
    CHECK_NEAR(hit[2] / 4294967295.0, 0.75, 1e-6);
}

static void test_pixel_rectangles(void) {
    use_sources(NULL, "void main() { gl_FragColor = gl_Color.gbra + gl_TexCoord[3]; }");
    glMultiTexCoord4f(GL_TEXTURE3, 0, 0, 0, 0.2f);
    glColor4ub(1, 2, 3, 4);
    glWindowPos2i(5, 5);
    glDrawPixels(1, 1, GL_RGBA, GL_UNSIGNED_BYTE, (GLubyte[]){10, 20, 30, 40});
    CHECK_PIXEL(5, 5, 20, 30, 10, 91);
    glBitmap(1, 1, 0, 0, 0, 0, (GLubyte[]){0x80});
    CHECK_PIXEL(5, 5, 2, 3, 1, 55);
}

static void test_point_size_and_coordinates(void) {
    use_sources("void main() { gl_Position = gl_Vertex; gl_PointSize = 10.0; }",
                "#version 120\n void main() { gl_FragColor = vec4(gl_PointCoord, 0, 1); }");
    glEnable(GL_VERTEX_PROGRAM_POINT_SIZE);
    glEnable(GL_POINT_SPRITE);
    for (int is_lower = 0; is_lower < 2; is_lower++) {
        glPointParameteri(GL_POINT_SPRITE_COORD_ORIGIN, is_lower ? GL_LOWER_LEFT : GL_UPPER_LEFT);
        glBegin(GL_POINTS);
        glVertex2f(0, 0);
        glEnd();
        CHECK_PIXEL(SIZE / 2 - 5, SIZE / 2 - 5, 13, is_lower ? 13 : 242, 0, 255);
        CHECK_PIXEL(SIZE / 2 - 6, SIZE / 2, 0, 0, 0, 0);
    }
}

static void test_discard_and_depth(void) {
    use_sources(NULL, "void main() { if (gl_FragCoord.x < 8.0) discard;"
                      " gl_FragDepth = gl_FragCoord.y / 16.0; gl_FragColor = vec4(1); }");
    glClear(GL_DEPTH_BUFFER_BIT);
    glEnable(GL_DEPTH_TEST);
    glRectf(-1, -1, 1, 1);
    CHECK_EQUAL(read_depth(7, 3), 1);
    CHECK_NEAR(read_depth(8, 3), 3.5 / 16, 1e-6);
    CHECK_PIXEL(8, 15, 255, 255, 255, 255);
    CHECK_PIXEL(8, 16, 0, 0, 0, 0);
}

static void test_state_changes_reach_the_shader(void) {
    use_sources(NULL, "void main() { gl_FragColor = gl_Fog.color * gl_FrontMaterial.diffuse * gl_ModelViewMatrix[0][0]; }");
    glFogfv(GL_FOG_COLOR, (GLfloat[]){1, 1, 0, 1});
    glRectf(-1, -1, 0, 1);
    glMaterialfv(GL_FRONT, GL_DIFFUSE, (GLfloat[]){0.1f, 0.2f, 1, 1});
    glScalef(2, 1, 1);
    glRectf(0, -1, 1, 1);
    CHECK_PIXEL(0, 0, 204, 204, 0, 255);
    CHECK_PIXEL(SIZE - 1, 0, 51, 102, 0, 255);
}

static void test_materials_of_a_list_older_than_the_shader(void) {
    glNewList(1, GL_COMPILE);
    for (int half = 0; half < 2; half++) {
        glMaterialfv(GL_FRONT, GL_DIFFUSE, (GLfloat[]){half, 1 - half, 0, 1});
        glRectf(half - 1, -1, half, 1);
    }
    glEndList();
    use_sources(NULL, "void main() { gl_FragColor = gl_FrontMaterial.diffuse; }");
    glCallList(1);
    CHECK_PIXEL(0, SIZE - 1, 0, 255, 0, 255);
    CHECK_PIXEL(SIZE - 1, 0, 255, 0, 0, 255);
}

/* A product of a texel and a varying may use 8-bit arithmetic only where the varying is within [0, 1]. */
static void test_texture_times_varying(void) {
    GLuint program = use_sources("varying vec4 tint; varying vec2 st;"
                                 "void main() { gl_Position = gl_Vertex; tint = gl_Color; st = gl_Vertex.xy; }",
                                 "varying vec4 tint; varying vec2 st; uniform sampler2D image;"
                                 "void main() { gl_FragColor = texture2D(image, st) * tint; }");
    glUniform1i(glGetUniformLocation(program, "image"), 31);
    glActiveTexture(GL_TEXTURE31);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, 1, 1, 0, GL_RGBA, GL_UNSIGNED_BYTE, (GLubyte[]){50, 100, 150, 200});
    glColor4f(1, 0.2f, 0, 1);
    glRectf(-1, -1, 0, 1);
    glColor4f(3, 0.2f, -1, 1);
    glRectf(0, -1, 1, 1);
    CHECK_PIXEL(0, 0, 50, 20, 0, 200);
    CHECK_PIXEL(SIZE - 1, 0, 150, 20, 0, 200);
}

static void test_assembly_errors(void) {
    use_assembly(GL_FRAGMENT_PROGRAM_ARB, "!!ARBfp1.0\nMOV result.color, missing;\nEND");
    CHECK_ERROR(GL_INVALID_OPERATION);
    CHECK_EQUAL(get_integer(GL_PROGRAM_ERROR_POSITION_ARB), 29);
    CHECK(!strncmp((const char *)glGetString(GL_PROGRAM_ERROR_STRING_ARB), "line 2: ", 8));
    glDrawArrays(GL_POINTS, 0, 1);
    CHECK_ERROR(GL_INVALID_OPERATION);
    use_assembly(GL_FRAGMENT_PROGRAM_ARB, "!!ARBfp1.0\nADD result.color, program.env[5], program.local[9];\nEND");
    CHECK_EQUAL(get_integer(GL_PROGRAM_ERROR_POSITION_ARB), -1);
    glProgramEnvParameter4fARB(GL_FRAGMENT_PROGRAM_ARB, 5, 0.2f, 0, 0, 1);
    glProgramLocalParameters4fvEXT(GL_FRAGMENT_PROGRAM_ARB, 8, 2, (GLfloat[]){1, 1, 1, 1, 0.2f, 0.2f, 0, 0});
    glRectf(-1, -1, 1, 1);
    CHECK_PIXEL(0, 0, 102, 51, 0, 255);
}

int main(void) {
    void (*const tests[])(void) = {
        test_ftransform_is_invariant, test_clip_vertex, test_raster_position_and_feedback, test_selection,
        test_pixel_rectangles, test_point_size_and_coordinates, test_discard_and_depth,
        test_state_changes_reach_the_shader, test_texture_times_varying, test_assembly_errors,
        test_materials_of_a_list_older_than_the_shader,
    };
    for (int i = 0; i < COUNT(tests); i++) {
        create_context(SIZE, SIZE);
        tests[i]();
        CHECK_ERROR(GL_NO_ERROR);
    }
    return finish_test();
}
