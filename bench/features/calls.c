/* Per-call overhead: queries, state changes between tiny draws, and display lists. */
#include "features.h"

enum { CALL_COUNT = 2000 };
static GLuint textures[8];

static void query_state(void) {
    GLint integers[4];
    GLfloat floats[16];
    GLdouble doubles[16];
    REPEAT(i, CALL_COUNT) {
        glGetIntegerv(GL_VIEWPORT, integers);
        glGetIntegerv(GL_TEXTURE_BINDING_2D, integers);
        glGetFloatv(GL_MODELVIEW_MATRIX, floats);
        glGetFloatv(GL_CURRENT_COLOR, floats);
        glGetDoublev(GL_PROJECTION_MATRIX, doubles);
    }
}

static void query_flags(void) {
    REPEAT(i, CALL_COUNT) {
        glIsEnabled(GL_BLEND);
        glIsEnabled(GL_TEXTURE_2D);
        glGetError();
    }
}

static void set_state(void) {
    REPEAT(i, CALL_COUNT) {
        (i % 2 ? glEnable : glDisable)(GL_BLEND);
        (i % 2 ? glEnable : glDisable)(GL_TEXTURE_2D);
        glBlendFunc(GL_SRC_ALPHA, i % 2 ? GL_ONE : GL_ZERO);
        glDepthMask(i % 2);
        glBindTexture(GL_TEXTURE_2D, textures[i % 8]);
        glTexEnvi(GL_TEXTURE_ENV, GL_TEXTURE_ENV_MODE, i % 2 ? GL_MODULATE : GL_REPLACE);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_REPEAT);
    }
}

static void set_matrices(void) {
    REPEAT(i, CALL_COUNT) {
        glPushMatrix();
        glTranslatef(i, 1, 2);
        glRotatef(i, 0, 1, 0);
        glRotatef(i, 1, 2, 3);
        glScalef(2, 2, 2);
        glMultMatrixf(VEC(1, 0, 0, 0, 0, 1, 0, 0, 0, 1, 1, 0, 1, 2, 3, 1));
        glPopMatrix();
    }
}

static void push_attributes(void) {
    REPEAT(i, CALL_COUNT / 10) {
        glPushAttrib(parameters[0]);
        glEnable(GL_BLEND);
        draw_rectangle(i, i, 4, 4);
        glPopAttrib();
    }
}

static void create_textures(void) {
    REPEAT(i, 8) textures[i] = create_texture(i, 32, GL_LINEAR, GL_LINEAR);
}

enum { NOTHING, TEXTURE, BLEND, SCISSOR, LIGHT, PROJECTION };

static void change_state(int state_type, int i) {
    switch (state_type) {
    case TEXTURE: glEnable(GL_TEXTURE_2D), glBindTexture(GL_TEXTURE_2D, textures[i % 8]); break;
    case BLEND: (i % 2 ? glEnable : glDisable)(GL_BLEND); break;
    case SCISSOR: glEnable(GL_SCISSOR_TEST), glScissor(i % 7, 0, width, height); break;
    case LIGHT: glEnable(GL_LIGHTING), glEnable(GL_LIGHT0), glLightfv(GL_LIGHT0, GL_POSITION, VEC(i, 1, 1, 0)); break;
    case PROJECTION: glMatrixMode(GL_PROJECTION), glLoadIdentity(), glOrtho(i % 2, width, 0, height, -1, 1); break;
    }
}

/* Parameters: the state to change, and the draw count. */
static void change_and_draw(void) {
    REPEAT(i, parameters[1]) {
        change_state(parameters[0], i);
        draw_rectangle(i % 200 * 6, i / 200 * 6, 4, 4);
    }
}

static void run_occlusion_queries(void) {
    GLuint samples;
    REPEAT(i, 200) {
        glBeginQuery(GL_SAMPLES_PASSED, i + 1);
        draw_rectangle(i * 4, i, 32, 32);
        glEndQuery(GL_SAMPLES_PASSED);
        if (parameters[0]) glGetQueryObjectuiv(i + 1, GL_QUERY_RESULT, &samples);
    }
    REPEAT(i, 200) glGetQueryObjectuiv(i + 1, GL_QUERY_RESULT, &samples);
}

/* Each list draws a glyph if parameter 0 is set, then translates by the glyph advance. */
static void compile_glyph_lists(void) {
    REPEAT(list, 128) {
        glNewList(list + 1, GL_COMPILE);
        if (parameters[0]) draw_rectangle(0, 0, 4, 4);
        glTranslatef(6, 0, 0);
        glEndList();
    }
}

/* Parameter 1 selects glCallLists instead of glCallList. */
static void call_lists(void) {
    GLubyte text[100];
    REPEAT(i, 100) text[i] = i + 1;
    REPEAT(line, CALL_COUNT / 100) {
        glLoadIdentity();
        glTranslatef(0, line * 6, 0);
        if (parameters[1]) glCallLists(100, GL_UNSIGNED_BYTE, text);
        else REPEAT(i, 100) glCallList(text[i]);
    }
}

static void prepare_medium_torus(void) { prepare_torus(64); }

static void compile_mesh(void) {
    glNewList(1, GL_COMPILE);
    draw_mesh_immediate(&torus);
    glEndList();
}

const Feature call_features[] = {
    FEATURE("get-state", NULL, query_state, 0),
    FEATURE("get-flags", NULL, query_flags, 0),
    FEATURE("set-state", create_textures, set_state, 0),
    FEATURE("set-matrices", NULL, set_matrices, 0),
    FEATURE("push-all-attributes", NULL, push_attributes, (int)GL_ALL_ATTRIB_BITS),
    FEATURE("push-enables", NULL, push_attributes, GL_ENABLE_BIT | GL_CURRENT_BIT),
    FEATURE("change-texture", create_textures, change_and_draw, TEXTURE, CALL_COUNT),
    FEATURE("change-blend", NULL, change_and_draw, BLEND, CALL_COUNT),
    FEATURE("change-scissor", NULL, change_and_draw, SCISSOR, CALL_COUNT),
    FEATURE("change-light", NULL, change_and_draw, LIGHT, CALL_COUNT),
    FEATURE("change-projection", NULL, change_and_draw, PROJECTION, CALL_COUNT),
    FEATURE("change-nothing", NULL, change_and_draw, NOTHING, CALL_COUNT),
    FEATURE("scale-draws-1", create_textures, change_and_draw, TEXTURE, CALL_COUNT),
    FEATURE("scale-draws-10", create_textures, change_and_draw, TEXTURE, 10 * CALL_COUNT),
    FEATURE("occlusion-queries", NULL, run_occlusion_queries, 0),
    FEATURE("occlusion-waits", NULL, run_occlusion_queries, 1),
    FEATURE("list-call-empty", compile_glyph_lists, call_lists, 0, 0),
    FEATURE("list-call", compile_glyph_lists, call_lists, 1, 0),
    FEATURE("list-call-many", compile_glyph_lists, call_lists, 1, 1),
    FEATURE("list-compile-small", NULL, compile_glyph_lists, 1),
    FEATURE("list-compile-mesh", prepare_medium_torus, compile_mesh, 0),
    {0},
};
