/* Constants and error rules that extensions define differently from the core, and queries that toolkits rely on. */
#include "../textures.h"

static void test_ext_texture_constants(void) {
    create_context(4, 4);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGB2_EXT, 1, 1, 0, GL_RGB, GL_UNSIGNED_BYTE, (GLubyte[]){0, 255, 0});
    glTexEnvi(GL_TEXTURE_ENV, GL_TEXTURE_ENV_MODE, GL_REPLACE_EXT);
    glEnable(GL_TEXTURE_2D);
    glColor3f(1, 0, 0);
    glRectf(-1, -1, 1, 1);
    CHECK_PIXEL(1, 1, 0, 255, 0, 255);
    CHECK_ERROR(GL_NO_ERROR);
}

static void test_s3tc_sub_image_at_origin(void) {
    const GLenum format = GL_COMPRESSED_RGB_S3TC_DXT1_EXT;
    GLubyte texels[8][8][4] = {0}, blocks[4][8] = {0};
    create_context(8, 8);
    glTexImage2D(GL_TEXTURE_2D, 0, format, 8, 8, 0, GL_RGBA, GL_UNSIGNED_BYTE, texels);
    glCompressedTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 6, 6, format, sizeof blocks, blocks);
    CHECK_ERROR(GL_INVALID_OPERATION);
    glCopyTexSubImage2D(GL_TEXTURE_2D, 0, 4, 0, 0, 0, 3, 3);
    CHECK_ERROR(GL_INVALID_OPERATION);
    glClearColor(1, 1, 1, 1);
    glClear(GL_COLOR_BUFFER_BIT);
    glCopyTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 0, 0, 6, 6);
    CHECK_ERROR(GL_NO_ERROR);
    glGetTexImage(GL_TEXTURE_2D, 0, GL_RGBA, GL_UNSIGNED_BYTE, texels);
    CHECK(texels[5][5][0] == 255 && texels[6][6][0] == 0);
}

static void test_version_queries(void) {
    int major, minor;
    create_context(1, 1);
    CHECK_EQUAL(sscanf((const char *)glGetString(GL_VERSION), "%d.%d", &major, &minor), 2);
    CHECK_EQUAL(get_integer(GL_MAJOR_VERSION), major);
    CHECK_EQUAL(get_integer(GL_MINOR_VERSION), minor);
    CHECK_ERROR(GL_NO_ERROR);
}

static void test_queries_ignore_other_contexts(void) {
    GLubyte index;
    create_context(1, 1);
    CHECK_EQUAL(get_integer(GL_RED_BITS), 8);
    OSMesaContext indexed = OSMesaCreateContext(OSMESA_COLOR_INDEX, NULL);
    CHECK(OSMesaMakeCurrent(indexed, &index, GL_UNSIGNED_BYTE, 1, 1));
    CHECK_EQUAL(get_integer(GL_RED_BITS), 0);
    OSMesaDestroyContext(indexed);
}

int main(void) {
    test_ext_texture_constants();
    test_s3tc_sub_image_at_origin();
    test_version_queries();
    test_queries_ignore_other_contexts();
    return finish_test();
}
