/* Less common rasterization and per-fragment state. Parameters: a capability to enable, and a width or size. */
#include "features.h"

static void prepare_raster_state(void) {
    if (parameters[0]) glEnable(parameters[0]);
    glLineWidth(parameters[1]);
    glPointSize(parameters[1]);
    glLineStipple(2, 0x3f07);
    glPolygonStipple(generate_image(0, 8, 4));
    glLogicOp(GL_XOR);
    glBlendEquation(GL_FUNC_REVERSE_SUBTRACT);
}

static void prepare_blended_state(void) {
    prepare_raster_state();
    glEnable(GL_BLEND);
    glBlendEquation(GL_FUNC_ADD);
    glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
}

static void prepare_point_sprites(void) {
    prepare_blended_state();
    create_texture(0, 32, GL_LINEAR, GL_LINEAR);
    glEnable(GL_TEXTURE_2D);
    glTexEnvi(GL_POINT_SPRITE_ARB, GL_COORD_REPLACE_ARB, GL_TRUE);
}

static void draw_random_primitives(GLenum mode, int count) {
    clear_buffers();
    glBegin(mode);
    REPEAT(i, count) {
        glColor3ub(i, i * 3, 200);
        glVertex2f(get_random_float(i / 2, 0, 0, width - 100) + i % 2 * 100,
                   get_random_float(i / 2, 1, 0, height - 100) + get_random_float(i, 2, 0, 100));
    }
    glEnd();
}

static void draw_lines(void) { draw_random_primitives(GL_LINES, 4000); }
static void draw_points(void) { draw_random_primitives(GL_POINTS, 4000); }

static void prepare_torus_state(void) {
    prepare_torus(32);
    prepare_raster_state();
}

static void run_accum_operations(void) {
    glAccum(GL_LOAD, 0.5f);
    glAccum(GL_ACCUM, 0.5f);
    glAccum(GL_MULT, 0.9f);
    glAccum(GL_RETURN, 1);
}

static void clear_scissored(void) {
    glEnable(GL_SCISSOR_TEST);
    REPEAT(i, 100) {
        glScissor(i * 11, i * 6, 100, 100);
        clear_buffers();
    }
}

const Feature raster_features[] = {
    FEATURE("lines-thin", prepare_raster_state, draw_lines, 0, 1),
    FEATURE("lines-wide", prepare_raster_state, draw_lines, 0, 5),
    FEATURE("lines-stippled", prepare_raster_state, draw_lines, GL_LINE_STIPPLE, 1),
    FEATURE("lines-smooth-wide", prepare_blended_state, draw_lines, GL_LINE_SMOOTH, 3),
    FEATURE("points-wide", prepare_raster_state, draw_points, 0, 8),
    FEATURE("points-smooth", prepare_blended_state, draw_points, GL_POINT_SMOOTH, 8),
    FEATURE("points-sprites", prepare_point_sprites, draw_points, GL_POINT_SPRITE_ARB, 24),
    FEATURE("polygon-stipple", prepare_torus_state, draw_torus, GL_POLYGON_STIPPLE, 1),
    FEATURE("logic-op", prepare_torus_state, draw_torus, GL_COLOR_LOGIC_OP, 1),
    FEATURE("blend-subtract", prepare_torus_state, draw_torus, GL_BLEND, 1),
    FEATURE("clear", NULL, clear_buffers, 0),
    FEATURE("clear-scissored", NULL, clear_scissored, 0),
    FEATURE_ON(MULTISAMPLED, 0, "multisample-lines", prepare_raster_state, draw_lines, 0, 1),
    FEATURE_ON(WITH_ACCUM_BUFFER, 0, "accumulate", clear_buffers, run_accum_operations, 0),
    {0},
};
