/* Color-index mode, through OSMesa. Expected values come from the formulas of the specification. */
#include "../check.h"

enum { SIZE = 16 };

static GLubyte indices[SIZE][SIZE];
static OSMesaContext context;

static int read_index(int x, int y) {
    glFinish();
    return indices[y][x];
}

static void create_index_context(void) {
    if (context) OSMesaDestroyContext(context);
    memset(indices, 0, sizeof indices);
    context = OSMesaCreateContext(OSMESA_COLOR_INDEX, NULL);
    if (!CHECK(context && OSMesaMakeCurrent(context, indices, GL_UNSIGNED_BYTE, SIZE, SIZE))) exit(finish_test());
    use_pixel_coordinates(SIZE, SIZE);
}

static int draw_and_read_index(void) {
    glRecti(0, 0, SIZE, SIZE);
    return read_index(8, 8);
}

static void test_initial_state(void) {
    create_index_context();
    CHECK(get_integer(GL_INDEX_MODE) && !get_integer(GL_RGBA_MODE));
    CHECK_EQUAL(get_integer(GL_INDEX_BITS), 8), CHECK_EQUAL(get_integer(GL_RED_BITS), 0);
    CHECK_EQUAL(get_integer(GL_CURRENT_RASTER_INDEX), 1);
    CHECK_EQUAL(draw_and_read_index(), 1);
    CHECK(!OSMesaMakeCurrent(context, indices, GL_FLOAT, 2, 2));
    glAccum(GL_LOAD, 1), CHECK_ERROR(GL_INVALID_OPERATION);
}

static void test_index_masking_and_interpolation(void) {
    create_index_context();
    for (int index = 0; index < 256; index++) glIndexi(index), CHECK_EQUAL(draw_and_read_index(), index);
    glIndexi(256 + 9), CHECK_EQUAL(draw_and_read_index(), 9), CHECK_EQUAL(get_integer(GL_CURRENT_INDEX), 265);
    glIndexi(-2), CHECK_EQUAL(draw_and_read_index(), 254);
    glBegin(GL_QUAD_STRIP);
    glIndexi(32), glVertex2i(0, 0), glVertex2i(0, SIZE);
    glIndexi(96), glVertex2i(SIZE, 0), glVertex2i(SIZE, SIZE);
    glEnd();
    for (int x = 0; x < SIZE; x++) CHECK_EQUAL(read_index(x, 3), 32 + 4 * x + 2);
}

static void test_rgba_state_has_no_effect(void) {
    create_index_context();
    glIndexi(77), glColor4f(1, 0, 0, 0), glColorMask(0, 0, 0, 0);
    glEnable(GL_BLEND), glBlendFunc(GL_ZERO, GL_ZERO);
    glEnable(GL_ALPHA_TEST), glAlphaFunc(GL_NEVER, 0);
    glEnable(GL_COLOR_LOGIC_OP), glLogicOp(GL_CLEAR);
    CHECK_EQUAL(draw_and_read_index(), 77);
}

static void test_write_mask_and_logic_op(void) {
    create_index_context();
    glClearIndex(0x155), glClear(GL_COLOR_BUFFER_BIT), CHECK_EQUAL(read_index(0, 0), 0x55);
    glIndexMask(0xF0), glClearIndex(0xAA), glClear(GL_COLOR_BUFFER_BIT), CHECK_EQUAL(read_index(0, 0), 0xA5);
    glIndexMask(0x03), glIndexi(0xFE), CHECK_EQUAL(draw_and_read_index(), 0xA6);
    glIndexMask(0x100), CHECK_EQUAL(draw_and_read_index(), 0xA6);
    glIndexMask(~0u), glEnable(GL_INDEX_LOGIC_OP), glLogicOp(GL_XOR), CHECK_EQUAL(draw_and_read_index(), 0xA6 ^ 0xFE);
}

static void test_lighting(void) {
    create_index_context();
    glEnable(GL_LIGHTING);
    glMaterialiv(GL_FRONT, GL_COLOR_INDEXES, (GLint[]){20, 120, 220});
    CHECK_EQUAL(draw_and_read_index(), 20);
    glEnable(GL_LIGHT0);
    glLightfv(GL_LIGHT0, GL_SPECULAR, (GLfloat[]){0, 0, 0, 1});
    glNormal3f(.8f, 0, .6f), CHECK_EQUAL(draw_and_read_index(), 20 + 60);
    glLightfv(GL_LIGHT0, GL_DIFFUSE, (GLfloat[]){1, 0, 0, 1}), CHECK_EQUAL(draw_and_read_index(), 20 + .30 * 60);
    /* s = .59 * .6^2, and d = .30 * .6. */
    glLightfv(GL_LIGHT0, GL_SPECULAR, (GLfloat[]){0, 1, 0, 1}), glMaterialf(GL_FRONT, GL_SHININESS, 2);
    CHECK_NEAR(draw_and_read_index(), 20 + .18 * (1 - .2124) * 100 + .2124 * 200, .5);
    glLightfv(GL_LIGHT0, GL_DIFFUSE, (GLfloat[]){9, 9, 9, 1}), CHECK_EQUAL(draw_and_read_index(), 220);

    glLightModeli(GL_LIGHT_MODEL_TWO_SIDE, 1), glFrontFace(GL_CW);
    glMaterialiv(GL_BACK, GL_COLOR_INDEXES, (GLint[]){5, 6, 7}), CHECK_EQUAL(draw_and_read_index(), 5);
}

static void test_fog(void) {
    create_index_context();
    glEnable(GL_FOG), glFogi(GL_FOG_MODE, GL_LINEAR), glFogi(GL_FOG_INDEX, 40);
    glIndexi(100), CHECK_EQUAL(draw_and_read_index(), 100);
    glTranslatef(0, 0, -.25f), CHECK_EQUAL(draw_and_read_index(), 110);
    glIndexi(250), CHECK_EQUAL(draw_and_read_index(), 4);
    glIndexi(100), glFogi(GL_FOG_MODE, GL_EXP), glFogf(GL_FOG_DENSITY, 4);
    CHECK_NEAR(draw_and_read_index(), 100 + 40 * (1 - exp(-1)), .5);
}

/* Coverage replaces the low four bits. */
static void test_antialiasing(void) {
    create_index_context();
    glEnable(GL_LINE_SMOOTH), glLineWidth(2), glIndexi(0x53);
    glBegin(GL_LINES), glVertex2f(0, 8.5f), glVertex2f(SIZE, 8.5f), glEnd();
    CHECK_EQUAL(read_index(8, 8), 0x5F), CHECK_NEAR(read_index(8, 9), 0x50 + 7.5, .5);
}

static void test_arrays_lists_and_evaluators(void) {
    create_index_context();
    glVertexPointer(2, GL_SHORT, 0, (GLshort[]){0, 0, 32, 0, 0, 32}), glEnableClientState(GL_VERTEX_ARRAY);
    glIndexPointer(GL_UNSIGNED_BYTE, 0, (GLubyte[]){10, 20, 200}), glEnableClientState(GL_INDEX_ARRAY);
    glShadeModel(GL_FLAT);
    glDrawArrays(GL_TRIANGLES, 0, 3), CHECK_EQUAL(read_index(2, 2), 200);
    glNewList(1, GL_COMPILE), glDrawElements(GL_TRIANGLES, 3, GL_UNSIGNED_BYTE, "\2\0\1"), glIndexi(33), glEndList();
    glCallList(1), CHECK_EQUAL(read_index(2, 2), 20), CHECK_EQUAL(draw_and_read_index(), 33);

    glMap1f(GL_MAP1_VERTEX_3, 0, 1, 3, 1, (GLfloat[]){2.5f, 2.5f, 0}), glEnable(GL_MAP1_VERTEX_3);
    glMap1f(GL_MAP1_INDEX, 0, 1, 1, 2, (GLfloat[]){100, 200}), glEnable(GL_MAP1_INDEX);
    glBegin(GL_POINTS), glEvalCoord1f(.25f), glEnd();
    CHECK_EQUAL(read_index(2, 2), 125);
}

static void test_pixel_rectangles(void) {
    create_index_context();
    glIndexi(42), glRasterPos2i(1, 1), CHECK_EQUAL(get_integer(GL_CURRENT_RASTER_INDEX), 42);
    glBitmap(1, 1, 0, 0, 0, 0, (GLubyte[]){0x80}), CHECK_EQUAL(read_index(1, 1), 42);
    glIndexi(43), glWindowPos2i(0, 0), CHECK_EQUAL(get_integer(GL_CURRENT_RASTER_INDEX), 43);
    glDrawPixels(1, 1, GL_RGBA, GL_UNSIGNED_BYTE, "rgba"), CHECK_ERROR(GL_INVALID_OPERATION);

    glPixelTransferi(GL_INDEX_SHIFT, 1), glPixelTransferi(GL_INDEX_OFFSET, 1);
    glDrawPixels(2, 1, GL_COLOR_INDEX, GL_SHORT, (GLshort[]){3, 130});
    CHECK_EQUAL(read_index(0, 0), 7), CHECK_EQUAL(read_index(1, 0), 261 & 255);
    glWindowPos2i(0, 4), glCopyPixels(0, 0, 1, 1, GL_COLOR), CHECK_EQUAL(read_index(0, 4), 15);
    GLint read = 0;
    glReadPixels(0, 4, 1, 1, GL_COLOR_INDEX, GL_INT, &read), CHECK_EQUAL(read, 31);

    glPixelTransferi(GL_INDEX_SHIFT, 0), glPixelTransferi(GL_INDEX_OFFSET, 0);
    glPixelMapfv(GL_PIXEL_MAP_I_TO_G, 2, (GLfloat[]){0, 1}), CHECK_PIXEL(0, 4, 0, 255, 0, 0);
    glPixelMapuiv(GL_PIXEL_MAP_I_TO_I, 2, (GLuint[]){90, 91}), glPixelTransferi(GL_MAP_COLOR, 1);
    glDrawPixels(1, 1, GL_COLOR_INDEX, GL_UNSIGNED_BYTE, "\3"), CHECK_EQUAL(read_index(0, 4), 91);
}

static void test_feedback_of_color_index(void) {
    create_index_context();
    GLfloat buffer[8];
    glFeedbackBuffer(8, GL_3D_COLOR, buffer), glRenderMode(GL_FEEDBACK);
    glIndexf(12.5f), glBegin(GL_POINTS), glVertex2i(4, 4), glEnd();
    CHECK_EQUAL(glRenderMode(GL_RENDER), 5), CHECK_EQUAL(buffer[4], 12.5);
}

int main(void) {
    void (*const tests[])(void) = {test_initial_state,
                                   test_index_masking_and_interpolation,
                                   test_rgba_state_has_no_effect,
                                   test_write_mask_and_logic_op,
                                   test_lighting,
                                   test_fog,
                                   test_antialiasing,
                                   test_arrays_lists_and_evaluators,
                                   test_pixel_rectangles,
                                   test_feedback_of_color_index};
    for (int i = 0; i < COUNT(tests); i++) tests[i](), CHECK_ERROR(GL_NO_ERROR);
    OSMesaDestroyContext(context);
    return finish_test();
}
