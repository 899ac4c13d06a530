/* State values: their initial values, their commands, the attribute groups that hold them, and their types. */
#include "../state.h"

#define UNPACK(...) __VA_ARGS__

/* Checks a value initially, after `command`, after popping all other groups, and after popping its own. */
#define CHECK_STATE_VALUE(name, group, initial, command, changed) \
    CHECK_STATE(name, UNPACK initial); \
    glPushAttrib(group), glPushAttrib(~(group)), command, CHECK_ERROR(GL_NO_ERROR); \
    CHECK_STATE(name, UNPACK changed); \
    glPopAttrib(), CHECK_STATE(name, UNPACK changed); \
    glPopAttrib(), CHECK_STATE(name, UNPACK initial);

static void test_current_values_and_geometry(void) {
    create_context(SIZE, SIZE);
    CHECK_STATE_VALUE(GL_CURRENT_COLOR, GL_CURRENT_BIT, (1, 1, 1, 1), glColor3f(0, 2, 0), (0, 2, 0, 1))
    CHECK_STATE_VALUE(GL_CURRENT_SECONDARY_COLOR, GL_CURRENT_BIT, (0, 0, 0, 1), glSecondaryColor3f(1, 0, 0),
                      (1, 0, 0, 1))
    CHECK_STATE_VALUE(GL_CURRENT_NORMAL, GL_CURRENT_BIT, (0, 0, 1), glNormal3f(1, 2, 3), (1, 2, 3))
    CHECK_STATE_VALUE(GL_CURRENT_TEXTURE_COORDS, GL_CURRENT_BIT, (0, 0, 0, 1), glTexCoord1f(2), (2, 0, 0, 1))
    CHECK_STATE_VALUE(GL_CURRENT_FOG_COORD, GL_CURRENT_BIT, (0), glFogCoordf(2), (2))
    CHECK_STATE_VALUE(GL_CURRENT_INDEX, GL_CURRENT_BIT, (1), glIndexf(2.5f), (2.5f))
    CHECK_STATE_VALUE(GL_EDGE_FLAG, GL_CURRENT_BIT, (1), glEdgeFlag(0), (0))
    CHECK_STATE_VALUE(GL_CURRENT_RASTER_POSITION, GL_CURRENT_BIT, (0, 0, 0, 1), glRasterPos2i(0, 0), (8, 8, 0.5f, 1))
    CHECK_STATE_VALUE(GL_CURRENT_RASTER_DISTANCE, GL_CURRENT_BIT, (0), glRasterPos3f(0, 0, -0.5f), (0.5f))
    CHECK_STATE_VALUE(GL_VIEWPORT, GL_VIEWPORT_BIT, (0, 0, SIZE, SIZE), glViewport(-1, 2, 3, 99999), (-1, 2, 3, 16384))
    CHECK_STATE_VALUE(GL_DEPTH_RANGE, GL_VIEWPORT_BIT, (0, 1), glDepthRange(0.5, 0.25), (0.5f, 0.25f))
    CHECK_STATE_VALUE(GL_MATRIX_MODE, GL_TRANSFORM_BIT, (GL_MODELVIEW), glMatrixMode(GL_TEXTURE), (GL_TEXTURE))
    CHECK_STATE_VALUE(GL_SHADE_MODEL, GL_LIGHTING_BIT, (GL_SMOOTH), glShadeModel(GL_FLAT), (GL_FLAT))
    CHECK_STATE_VALUE(GL_COLOR_MATERIAL_FACE, GL_LIGHTING_BIT, (GL_FRONT_AND_BACK),
                      glColorMaterial(GL_BACK, GL_EMISSION), (GL_BACK))
    CHECK_STATE_VALUE(GL_COLOR_MATERIAL_PARAMETER, GL_LIGHTING_BIT, (GL_AMBIENT_AND_DIFFUSE),
          glColorMaterial(GL_BACK, GL_EMISSION), (GL_EMISSION))
    CHECK_STATE_VALUE(GL_LIGHT_MODEL_AMBIENT, GL_LIGHTING_BIT, (0.2f, 0.2f, 0.2f, 1),
          glLightModelfv(GL_LIGHT_MODEL_AMBIENT, FLOATS(1, 2, 3, 4)), (1, 2, 3, 4))
    CHECK_STATE_VALUE(GL_LIGHT_MODEL_LOCAL_VIEWER, GL_LIGHTING_BIT, (0),
                      glLightModelf(GL_LIGHT_MODEL_LOCAL_VIEWER, 0.1f), (1))
    CHECK_STATE_VALUE(GL_LIGHT_MODEL_TWO_SIDE, GL_LIGHTING_BIT, (0), glLightModeli(GL_LIGHT_MODEL_TWO_SIDE, 7), (1))
    CHECK_STATE_VALUE(GL_MAP1_GRID_DOMAIN, GL_EVAL_BIT, (0, 1), glMapGrid1d(3, 4, 5), (4, 5))
    CHECK_STATE_VALUE(GL_MAP2_GRID_SEGMENTS, GL_EVAL_BIT, (1, 1), glMapGrid2d(3, 0, 1, 4, 0, 1), (3, 4))
    CHECK_STATE_VALUE(GL_LIST_BASE, GL_LIST_BIT, (0), glListBase(9), (9))
    CHECK_STATE_VALUE(GL_FOG_HINT, GL_HINT_BIT, (GL_DONT_CARE), glHint(GL_FOG_HINT, GL_NICEST), (GL_NICEST))
}

static void test_rasterization_state(void) {
    create_context(SIZE, SIZE);
    CHECK_STATE_VALUE(GL_POINT_SIZE, GL_POINT_BIT, (1), glPointSize(2.5f), (2.5f))
    CHECK_STATE_VALUE(GL_POINT_SIZE_MIN, GL_POINT_BIT, (0), glPointParameteri(GL_POINT_SIZE_MIN, 3), (3))
    CHECK_STATE_VALUE(GL_POINT_FADE_THRESHOLD_SIZE, GL_POINT_BIT, (1),
                      glPointParameterf(GL_POINT_FADE_THRESHOLD_SIZE, 3), (3))
    CHECK_STATE_VALUE(GL_POINT_DISTANCE_ATTENUATION, GL_POINT_BIT, (1, 0, 0),
          glPointParameterfv(GL_POINT_DISTANCE_ATTENUATION, FLOATS(3, 2, 1)), (3, 2, 1))
    CHECK_STATE_VALUE(GL_LINE_WIDTH, GL_LINE_BIT, (1), glLineWidth(999), (999))
    CHECK_STATE_VALUE(GL_LINE_STIPPLE_PATTERN, GL_LINE_BIT, (65535), glLineStipple(1, 5), (5))
    CHECK_STATE_VALUE(GL_LINE_STIPPLE_REPEAT, GL_LINE_BIT, (1), glLineStipple(300, 5), (256))
    CHECK_STATE_VALUE(GL_CULL_FACE_MODE, GL_POLYGON_BIT, (GL_BACK), glCullFace(GL_FRONT), (GL_FRONT))
    CHECK_STATE_VALUE(GL_FRONT_FACE, GL_POLYGON_BIT, (GL_CCW), glFrontFace(GL_CW), (GL_CW))
    CHECK_STATE_VALUE(GL_POLYGON_MODE, GL_POLYGON_BIT, (GL_FILL, GL_FILL), glPolygonMode(GL_BACK, GL_LINE),
                      (GL_FILL, GL_LINE))
    CHECK_STATE_VALUE(GL_POLYGON_OFFSET_FACTOR, GL_POLYGON_BIT, (0), glPolygonOffset(2, 3), (2))
    CHECK_STATE_VALUE(GL_POLYGON_OFFSET_UNITS, GL_POLYGON_BIT, (0), glPolygonOffset(2, 3), (3))
    CHECK_STATE_VALUE(GL_FOG_MODE, GL_FOG_BIT, (GL_EXP), glFogf(GL_FOG_MODE, GL_LINEAR), (GL_LINEAR))
    CHECK_STATE_VALUE(GL_FOG_COLOR, GL_FOG_BIT, (0, 0, 0, 0), glFogfv(GL_FOG_COLOR, FLOATS(2, 0.5f, -1, 1)),
                      (1, 0.5f, 0, 1))
    CHECK_STATE_VALUE(GL_FOG_DENSITY, GL_FOG_BIT, (1), glFogi(GL_FOG_DENSITY, 3), (3))
    CHECK_STATE_VALUE(GL_FOG_START, GL_FOG_BIT, (0), glFogi(GL_FOG_START, 3), (3))
    CHECK_STATE_VALUE(GL_FOG_END, GL_FOG_BIT, (1), glFogi(GL_FOG_END, 3), (3))
    CHECK_STATE_VALUE(GL_FOG_INDEX, GL_FOG_BIT, (0), glFogi(GL_FOG_INDEX, 3), (3))
    CHECK_STATE_VALUE(GL_FOG_COORD_SRC, GL_FOG_BIT, (GL_FRAGMENT_DEPTH), glFogi(GL_FOG_COORD_SRC, GL_FOG_COORD),
                      (GL_FOG_COORD))
}

static void test_fragment_operation_state(void) {
    create_context(SIZE, SIZE);
    CHECK_STATE_VALUE(GL_SCISSOR_BOX, GL_SCISSOR_BIT, (0, 0, SIZE, SIZE), glScissor(1, 2, 3, 4), (1, 2, 3, 4))
    CHECK_STATE_VALUE(GL_SAMPLE_COVERAGE_VALUE, GL_MULTISAMPLE_BIT, (1), glSampleCoverage(0.5f, 1), (0.5f))
    CHECK_STATE_VALUE(GL_SAMPLE_COVERAGE_INVERT, GL_MULTISAMPLE_BIT, (0), glSampleCoverage(0.5f, 1), (1))
    CHECK_STATE_VALUE(GL_ALPHA_TEST_FUNC, GL_COLOR_BUFFER_BIT, (GL_ALWAYS), glAlphaFunc(GL_LESS, 2), (GL_LESS))
    CHECK_STATE_VALUE(GL_ALPHA_TEST_REF, GL_COLOR_BUFFER_BIT, (0), glAlphaFunc(GL_LESS, 2), (1))
    CHECK_STATE_VALUE(GL_BLEND_SRC_ALPHA, GL_COLOR_BUFFER_BIT, (GL_ONE), glBlendFunc(GL_DST_COLOR, GL_ONE),
                      (GL_DST_COLOR))
    CHECK_STATE_VALUE(GL_BLEND_DST_RGB, GL_COLOR_BUFFER_BIT, (GL_ZERO), glBlendFunc(GL_DST_COLOR, GL_ONE), (GL_ONE))
    CHECK_STATE_VALUE(GL_BLEND_EQUATION, GL_COLOR_BUFFER_BIT, (GL_FUNC_ADD), glBlendEquation(GL_MIN), (GL_MIN))
    CHECK_STATE_VALUE(GL_BLEND_COLOR, GL_COLOR_BUFFER_BIT, (0, 0, 0, 0), glBlendColor(2, 0, 0.5f, 1), (1, 0, 0.5f, 1))
    CHECK_STATE_VALUE(GL_LOGIC_OP_MODE, GL_COLOR_BUFFER_BIT, (GL_COPY), glLogicOp(GL_XOR), (GL_XOR))
    CHECK_STATE_VALUE(GL_COLOR_WRITEMASK, GL_COLOR_BUFFER_BIT, (1, 1, 1, 1), glColorMask(0, 2, 0, 1), (0, 1, 0, 1))
    CHECK_STATE_VALUE(GL_COLOR_CLEAR_VALUE, GL_COLOR_BUFFER_BIT, (0, 0, 0, 0), glClearColor(2, 0, 0.5f, 1),
                      (1, 0, 0.5f, 1))
    CHECK_STATE_VALUE(GL_INDEX_CLEAR_VALUE, GL_COLOR_BUFFER_BIT, (0), glClearIndex(4), (4))
    CHECK_STATE_VALUE(GL_DEPTH_FUNC, GL_DEPTH_BUFFER_BIT, (GL_LESS), glDepthFunc(GL_EQUAL), (GL_EQUAL))
    CHECK_STATE_VALUE(GL_DEPTH_WRITEMASK, GL_DEPTH_BUFFER_BIT, (1), glDepthMask(0), (0))
    CHECK_STATE_VALUE(GL_DEPTH_CLEAR_VALUE, GL_DEPTH_BUFFER_BIT, (1), glClearDepth(0.5), (0.5f))
    CHECK_STATE_VALUE(GL_STENCIL_FUNC, GL_STENCIL_BUFFER_BIT, (GL_ALWAYS), glStencilFunc(GL_LESS, 5, 1), (GL_LESS))
    CHECK_STATE_VALUE(GL_STENCIL_REF, GL_STENCIL_BUFFER_BIT, (0), glStencilFunc(GL_LESS, 500, 1), (255))
    CHECK_STATE_VALUE(GL_STENCIL_FAIL, GL_STENCIL_BUFFER_BIT, (GL_KEEP), glStencilOp(GL_INCR, GL_DECR, GL_ZERO),
                      (GL_INCR))
    CHECK_STATE_VALUE(GL_STENCIL_PASS_DEPTH_FAIL, GL_STENCIL_BUFFER_BIT, (GL_KEEP),
                      glStencilOp(GL_INCR, GL_DECR, GL_ZERO), (GL_DECR))
    CHECK_STATE_VALUE(GL_STENCIL_CLEAR_VALUE, GL_STENCIL_BUFFER_BIT, (0), glClearStencil(3), (3))
    CHECK_EQUAL(get_integer(GL_STENCIL_WRITEMASK), -1), CHECK_EQUAL(get_integer(GL_INDEX_WRITEMASK), -1);
}

static void test_capabilities(void) {
    static const GLenum groups[][8] = {
        {GL_COLOR_BUFFER_BIT, GL_ALPHA_TEST, GL_BLEND, GL_DITHER, GL_INDEX_LOGIC_OP, GL_COLOR_LOGIC_OP},
        {GL_DEPTH_BUFFER_BIT, GL_DEPTH_TEST},
        {GL_STENCIL_BUFFER_BIT, GL_STENCIL_TEST, GL_STENCIL_TEST_TWO_SIDE_EXT},
        {GL_SCISSOR_BIT, GL_SCISSOR_TEST},
        {GL_MULTISAMPLE_BIT, GL_MULTISAMPLE, GL_SAMPLE_ALPHA_TO_COVERAGE, GL_SAMPLE_ALPHA_TO_ONE, GL_SAMPLE_COVERAGE},
        {GL_FOG_BIT, GL_FOG, GL_COLOR_SUM},
        {GL_POINT_BIT, GL_POINT_SMOOTH, GL_POINT_SPRITE_ARB},
        {GL_LINE_BIT, GL_LINE_SMOOTH, GL_LINE_STIPPLE},
        {GL_POLYGON_BIT, GL_CULL_FACE, GL_POLYGON_SMOOTH, GL_POLYGON_STIPPLE, GL_POLYGON_OFFSET_LINE},
        {GL_LIGHTING_BIT, GL_LIGHTING, GL_COLOR_MATERIAL, GL_LIGHT0, GL_LIGHT7},
        {GL_TRANSFORM_BIT, GL_NORMALIZE, GL_RESCALE_NORMAL, GL_DEPTH_CLAMP, GL_CLIP_PLANE0, GL_CLIP_PLANE0 + 7},
        {GL_EVAL_BIT, GL_AUTO_NORMAL, GL_MAP1_INDEX, GL_MAP2_VERTEX_4},
        {GL_TEXTURE_BIT, GL_TEXTURE_GEN_S, GL_TEXTURE_GEN_Q, GL_TEXTURE_2D},
    };
    create_context(SIZE, SIZE);
    for (int i = 0; i < COUNT(groups); i++) {
        for (const GLenum *name = &groups[i][1]; *name; name++) {
            int is_enabled = *name == GL_DITHER || *name == GL_MULTISAMPLE;
            CHECK_STATE_VALUE(*name, groups[i][0] | GL_ENABLE_BIT, (is_enabled),
                              (is_enabled ? glDisable : glEnable)(*name), (!is_enabled))
            glPushAttrib(GL_ENABLE_BIT), glEnable(*name), glPopAttrib(), CHECK_EQUAL(glIsEnabled(*name), is_enabled);
            glPushAttrib(groups[i][0]), glEnable(*name), glPopAttrib(), CHECK_EQUAL(glIsEnabled(*name), is_enabled);
        }
    }
}

static void test_type_conversions_and_errors(void) {
    GLboolean booleans[4];
    GLint integers[4];
    GLdouble doubles[4];
    create_context(SIZE, SIZE);
    glColor4f(1, -1, 0, 0.5f), glLineWidth(2.6f);
    glGetIntegerv(GL_CURRENT_COLOR, integers), glGetBooleanv(GL_CURRENT_COLOR, booleans),
        glGetDoublev(GL_CURRENT_COLOR, doubles);
    CHECK(integers[0] == 2147483647 && integers[1] == -2147483647 - 1 && integers[2] == 0 && integers[3] == 1073741823);
    CHECK(booleans[1] == GL_TRUE && booleans[2] == GL_FALSE && doubles[3] == 0.5);
    CHECK_EQUAL(get_integer(GL_LINE_WIDTH), 3);

    /* Only the first error is recorded. 0x821D is GL_NUM_EXTENSIONS of OpenGL 3. */
    glGetIntegerv(0x821D, integers), glLineWidth(0);
    CHECK_ERROR(GL_INVALID_ENUM), CHECK_ERROR(GL_NO_ERROR);
    CHECK_FAILS(GL_INVALID_OPERATION, (glBegin(GL_POINTS), glLineWidth(5), glEnd()));
    CHECK_STATE(GL_LINE_WIDTH, 2.6f);
    CHECK_FAILS(GL_STACK_UNDERFLOW, glPopAttrib());
}

int main(void) {
    test_current_values_and_geometry();
    test_rasterization_state();
    test_fragment_operation_state();
    test_capabilities();
    test_type_conversions_and_errors();
    return finish_test();
}
