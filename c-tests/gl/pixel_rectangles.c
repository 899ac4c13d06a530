/* Drawing, reading and copying pixels and bitmaps, through storage modes, transfer, zoom and buffer objects. */
#include "../check.h"

static void test_pixel_formats(void) {
    create_context(4, 4);
    glDrawPixels(1, 1, GL_ABGR_EXT, GL_UNSIGNED_BYTE, "\x40\x30\x20\x10");
    CHECK_PIXEL(0, 0, 0x10, 0x20, 0x30, 0x40);
    GLuint word = 0;
    glReadPixels(0, 0, 1, 1, GL_ABGR_EXT, GL_UNSIGNED_INT_8_8_8_8, &word);
    CHECK_EQUAL(word, 0x40302010);
    glPixelStorei(GL_PACK_SWAP_BYTES, GL_TRUE);
    glReadPixels(0, 0, 1, 1, GL_BGRA, GL_UNSIGNED_INT_8_8_8_8, &word);
    CHECK_EQUAL(word, 0x40102030);
    GLubyte luminance;
    glReadPixels(0, 0, 1, 1, GL_LUMINANCE, GL_UNSIGNED_BYTE, &luminance);
    CHECK_EQUAL(luminance, 0x10 + 0x20 + 0x30);

    glReadPixels(0, 0, 1, 1, GL_RGBA, GL_UNSIGNED_SHORT_5_6_5, &word);
    CHECK_ERROR(GL_INVALID_OPERATION);
    glReadPixels(0, 0, 1, 1, GL_COLOR_INDEX, GL_UNSIGNED_BYTE, &word);
    CHECK_ERROR(GL_INVALID_OPERATION);
    glDrawPixels(1, 1, GL_RGB, GL_BITMAP, &word);
    CHECK_ERROR(GL_INVALID_ENUM);
}

/* The image is large enough to be split among threads, and is clipped at all four edges. */
static void test_large_round_trip(void) {
    enum { WIDTH = 700, HEIGHT = 500, ROW = WIDTH + 20 };
    static GLubyte drawn[HEIGHT + 20][ROW][3], read[HEIGHT + 20][ROW][3];
    for (size_t i = 0; i < sizeof drawn; i++) ((GLubyte *)drawn)[i] = i * 2654435761u >> 24;
    create_context(WIDTH, HEIGHT);
    glWindowPos2i(-10, -10);
    glDrawPixels(ROW, HEIGHT + 20, GL_BGR, GL_UNSIGNED_BYTE, drawn);
    glReadPixels(-10, -10, ROW, HEIGHT + 20, GL_BGR, GL_UNSIGNED_BYTE, read);
    int mismatch_count = 0;
    for (int y = 0; y < HEIGHT + 20; y++) {
        for (int x = 0; x < ROW; x++) {
            int inside = x >= 10 && x < WIDTH + 10 && y >= 10 && y < HEIGHT + 10;
            mismatch_count += memcmp(read[y][x], inside ? drawn[y][x] : (GLubyte[3]){0}, 3) != 0;
        }
    }
    CHECK_EQUAL(mismatch_count, 0);
}

static void test_pixel_maps(void) {
    create_context(4, 4);
    glPixelMapusv(GL_PIXEL_MAP_I_TO_R, 4, (GLushort[]){0, 0x3333, 0x6666, 0xFFFF});
    glPixelMapfv(GL_PIXEL_MAP_I_TO_A, 1, (GLfloat[]){7});
    glPixelTransferi(GL_INDEX_SHIFT, -1);
    glPixelTransferi(GL_INDEX_OFFSET, 1);
    glDrawPixels(1, 1, GL_COLOR_INDEX, GL_UNSIGNED_BYTE, "\x0A");
    CHECK_PIXEL(0, 0, 0x66, 0, 0, 255);
    GLuint entries[4];
    glGetPixelMapuiv(GL_PIXEL_MAP_I_TO_R, entries);
    CHECK_EQUAL(entries[1], 0x33333333);
    CHECK_EQUAL(get_integer(GL_PIXEL_MAP_I_TO_R_SIZE), 4);
    glPixelMapuiv(GL_PIXEL_MAP_S_TO_S, 3, entries);
    CHECK_ERROR(GL_INVALID_VALUE);

    glPixelMapuiv(GL_PIXEL_MAP_S_TO_S, 2, (GLuint[]){0x155, 0x1FA});
    glPushAttrib(GL_PIXEL_MODE_BIT);
    glPixelTransferi(GL_MAP_STENCIL, GL_TRUE);
    glStencilMask(0x3F);
    glDrawPixels(1, 1, GL_STENCIL_INDEX, GL_UNSIGNED_BYTE, "\4");
    glPopAttrib();
    CHECK_EQUAL(read_stencil(0, 0), (0x3A >> 1) + 1);
}

static void test_pixel_zoom(void) {
    create_context(8, 8);
    glWindowPos2i(6, 1);
    glPixelZoom(-2, 3);
    glDrawPixels(2, 1, GL_RED, GL_UNSIGNED_BYTE, "\x11\x22");
    glDrawPixels(2, 1, GL_STENCIL_INDEX, GL_UNSIGNED_BYTE, "\x11\x22");
    for (int x = 0; x < 8; x++) {
        int value = x == 4 || x == 5 ? 0x11 : x == 2 || x == 3 ? 0x22 : 0;
        CHECK_PIXEL(x, 3, value, 0, 0, value ? 255 : 0);
        CHECK_EQUAL(read_stencil(x, 3), value);
        CHECK_EQUAL(read_stencil(x, 4), 0);
    }
}

static void test_overlapping_copy(void) {
    create_context(8, 1);
    glDrawPixels(4, 1, GL_ALPHA, GL_UNSIGNED_BYTE, "\1\2\3\4");
    glWindowPos2i(-1, 0);
    glCopyPixels(-2, 0, 0x7FFFFFFF, 0x7FFFFFFF, GL_COLOR);
    for (int x = 1; x <= 4; x++) CHECK_PIXEL(x, 0, 0, 0, 0, x);
    CHECK_ERROR(GL_NO_ERROR);
}

static void test_bitmaps(void) {
    GLubyte rows[2] = {0x0A, 0x04};
    create_context(8, 8);
    glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
    glPixelStorei(GL_UNPACK_LSB_FIRST, GL_TRUE);
    glPixelStorei(GL_UNPACK_SKIP_PIXELS, 1);
    glNewList(1, GL_COMPILE);
    glBitmap(3, 2, 1, 0, 4, 0.5f, rows);
    glEndList();
    rows[0] = 0;
    glWindowPos2i(2, 2);
    glCallList(1);
    CHECK_PIXEL(1, 2, 255, 255, 255, 255);
    CHECK_PIXEL(2, 2, 0, 0, 0, 0);
    CHECK_PIXEL(2, 3, 255, 255, 255, 255);
    GLfloat position[4];
    glGetFloatv(GL_CURRENT_RASTER_POSITION, position);
    CHECK(position[0] == 6 && position[1] == 2.5f);
}

static void test_polygon_stipple(void) {
    GLubyte pattern[128] = {0x80}, read[128];
    create_context(2, 1);
    glPolygonStipple(pattern);
    glEnable(GL_POLYGON_STIPPLE);
    glRecti(-1, -1, 1, 1);
    CHECK_PIXEL(0, 0, 255, 255, 255, 255);
    CHECK_PIXEL(1, 0, 0, 0, 0, 0);
    glPixelStorei(GL_PACK_LSB_FIRST, GL_TRUE);
    glGetPolygonStipple(read);
    CHECK(read[0] == 1 && !memcmp(read + 1, pattern + 1, 127));
}

static void test_pixel_buffer_objects(void) {
    GLubyte bytes[8] = {0, 0, 0, 0, 1, 2, 3, 4};
    create_context(4, 4);
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER_ARB, 1);
    glBufferData(GL_PIXEL_UNPACK_BUFFER_ARB, 8, bytes, GL_STATIC_DRAW);
    glDrawPixels(1, 1, GL_RGBA, GL_UNSIGNED_BYTE, (void *)4);
    CHECK_PIXEL(0, 0, 1, 2, 3, 4);
    glDrawPixels(1, 1, GL_RGBA, GL_UNSIGNED_BYTE, (void *)5);
    CHECK_ERROR(GL_INVALID_OPERATION);
    glDrawPixels(1, 1, GL_RED, GL_UNSIGNED_SHORT, (void *)1);
    CHECK_ERROR(GL_INVALID_OPERATION);

    glBindBuffer(GL_PIXEL_PACK_BUFFER_ARB, 1);
    glReadPixels(0, 0, 1, 1, GL_BGR, GL_UNSIGNED_BYTE, NULL);
    glReadPixels(0, 0, 1, 3, GL_BGR, GL_UNSIGNED_BYTE, NULL);
    CHECK_ERROR(GL_INVALID_OPERATION);
    glGetBufferSubData(GL_PIXEL_PACK_BUFFER_ARB, 0, 8, bytes);
    CHECK(!memcmp(bytes, "\3\2\1\0\1\2\3\4", 8));
    glMapBuffer(GL_PIXEL_PACK_BUFFER_ARB, GL_READ_ONLY);
    glReadPixels(0, 0, 1, 1, GL_BGR, GL_UNSIGNED_BYTE, NULL);
    CHECK_ERROR(GL_INVALID_OPERATION);
}

/* A large image may bypass the fragment pipeline. An alpha test that every fragment passes forces the pipeline. */
static void test_direct_copy_matches_fragment_pipeline(void) {
    enum { WIDTH = 1024, HEIGHT = 600, BYTES = WIDTH * HEIGHT * 4 };
    GLubyte *image = malloc(BYTES), *expected = malloc(BYTES);
    for (int i = 0; i < BYTES; i++) image[i] = rand() | 1;
    for (int variant = 0; variant < 4; variant++)
        for (int has_alpha_test = 1; has_alpha_test >= 0; has_alpha_test--) {
            create_context(WIDTH, HEIGHT);
            glClearColor(0.2f, 0.4f, 0.6f, 0.8f), glClear(GL_COLOR_BUFFER_BIT);
            if (has_alpha_test) glAlphaFunc(GL_GREATER, 0), glEnable(GL_ALPHA_TEST);
            if (variant & 1) glScissor(70, 9, 900, 580), glEnable(GL_SCISSOR_TEST);
            if (variant & 2) glColorMask(GL_TRUE, GL_FALSE, GL_TRUE, GL_TRUE);
            glWindowPos2f(variant * 7.25f - 11, 5.75f - variant * 3);
            glDrawPixels(WIDTH, HEIGHT, GL_RGBA, GL_UNSIGNED_BYTE, image);
            glWindowPos2f(300.25f, 400);
            glCopyPixels(-20, 100, 600, 400, GL_COLOR);
            glFinish();
            if (has_alpha_test) memcpy(expected, color_buffer, BYTES);
            else CHECK_THAT(!memcmp(expected, color_buffer, BYTES), "variant %d differs", variant);
        }
    free(image), free(expected);
}

int main(void) {
    test_pixel_formats();
    test_large_round_trip();
    test_direct_copy_matches_fragment_pipeline();
    test_pixel_maps();
    test_pixel_zoom();
    test_overlapping_copy();
    test_bitmaps();
    test_polygon_stipple();
    test_pixel_buffer_objects();
    return finish_test();
}
