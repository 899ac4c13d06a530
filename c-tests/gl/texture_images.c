/* Texture upload and readback: internal formats, borders, 3D textures, copies, mipmaps and S3TC. */
#include "../textures.h"

static GLuint read_texel(GLenum target, int level, int index) {
    static GLuint texels[1024];
    glGetTexImage(target, level, GL_RGBA, GL_UNSIGNED_INT_8_8_8_8, texels);
    return texels[index];
}

/* Tables 3.15 and 6.1. */
static void test_internal_formats(void) {
    static const GLuint table[][2] = {
        {GL_ALPHA12, 0x00000044},   {GL_LUMINANCE4, 0x110000FF}, {2, 0x11000044}, {GL_INTENSITY, 0x110000FF},
        {GL_R3_G3_B2, 0x112233FF}, {GL_RGBA16, 0x11223344},     {3, 0x112233FF}, {GL_COMPRESSED_ALPHA, 0x00000044},
    };
    create_context(4, 4);
    for (int i = 0; i < COUNT(table); i++) {
        upload_solid_texture(table[i][0], 0x11, 0x22, 0x33, 0x44);
        CHECK_EQUAL(read_texel(GL_TEXTURE_2D, 0, 0), table[i][1]);
    }
    CHECK_EQUAL(get_level_parameter(GL_TEXTURE_2D, 0, GL_TEXTURE_INTERNAL_FORMAT), GL_ALPHA);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, 1, 1, 0, GL_ABGR_EXT, GL_UNSIGNED_BYTE, "\1\2\3\4");
    CHECK_EQUAL(read_texel(GL_TEXTURE_2D, 0, 0), 0x04030201);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGB, 1, 1, 0, GL_RGB, GL_UNSIGNED_BYTE, NULL);
    CHECK_EQUAL(read_texel(GL_TEXTURE_2D, 0, 0), 0x000000FF);
    upload_solid_texture(GL_DEPTH_COMPONENT, 0, 0, 0, 0);
    CHECK_ERROR(GL_INVALID_OPERATION);
    upload_solid_texture(5, 0, 0, 0, 0);
    CHECK_ERROR(GL_INVALID_VALUE);
    CHECK_EQUAL(get_level_parameter(GL_TEXTURE_2D, 0, GL_TEXTURE_INTERNAL_FORMAT), GL_RGB);
}

static void test_3d_texture_with_border(void) {
    create_context(4, 4);
    GLubyte source[5][6][8];
    for (size_t i = 0; i < sizeof source; i++) ((GLubyte *)source)[i] = i;
    glPixelStorei(GL_UNPACK_ROW_LENGTH, 8);
    glPixelStorei(GL_UNPACK_IMAGE_HEIGHT, 6);
    glPixelStorei(GL_UNPACK_SKIP_IMAGES, 1);
    glPixelStorei(GL_UNPACK_SKIP_PIXELS, 2);
    glTexImage3D(GL_TEXTURE_3D, 0, GL_ALPHA, 4, 4, 4, 1, GL_ALPHA, GL_UNSIGNED_BYTE, source);
    CHECK_EQUAL(read_texel(GL_TEXTURE_3D, 0, 3 * 16 + 2 * 4 + 1), source[4][2][3]);
    glTexSubImage3D(GL_TEXTURE_3D, 0, -1, 2, 0, 1, 1, 1, GL_ALPHA, GL_UNSIGNED_BYTE, source);
    CHECK_EQUAL(read_texel(GL_TEXTURE_3D, 0, 1 * 16 + 3 * 4 + 0), source[1][0][2]);
    CHECK_ERROR(GL_NO_ERROR);
    glTexSubImage3D(GL_TEXTURE_3D, 0, 0, 2, 0, 1, 2, 1, GL_ALPHA, GL_UNSIGNED_BYTE, source);
    CHECK_ERROR(GL_INVALID_VALUE);
}

static void test_cube_faces_of_different_sizes(void) {
    create_context(4, 4);
    for (int pass = 1; pass <= 2; pass++) {
        for (int face = 0; face < 6; face++) {
            GLuint texels[4] = {16 * pass + face};
            GLenum target = GL_TEXTURE_CUBE_MAP_POSITIVE_X + face;
            glTexImage2D(target, 0, GL_RGBA, pass, pass, 0, GL_RGBA, GL_UNSIGNED_INT_8_8_8_8, texels);
            CHECK_EQUAL(read_texel(GL_TEXTURE_CUBE_MAP_POSITIVE_X, 0, 0), 16 * pass);
            if (pass == 2 && face < 5) CHECK_EQUAL(read_texel(GL_TEXTURE_CUBE_MAP_NEGATIVE_Z, 0, 0), 16 + 5);
        }
    }
}

/* A list applies the pixel store modes at compilation, and the pixel transfer modes at execution. */
static void test_lists_copy_images(void) {
    create_context(4, 4);
    GLubyte source[2] = {10, 20};
    glPixelStorei(GL_UNPACK_SKIP_PIXELS, 1);
    glNewList(1, GL_COMPILE);
    glTexImage1D(GL_TEXTURE_1D, 0, GL_ALPHA, 1, 0, GL_ALPHA, GL_UNSIGNED_BYTE, source);
    glTexImage1D(GL_TEXTURE_1D, 0, GL_ALPHA, 1 << 30, 0, GL_ALPHA, GL_UNSIGNED_BYTE, source);
    glEndList();
    CHECK_ERROR(GL_NO_ERROR);
    source[1] = 0;
    glPixelStorei(GL_UNPACK_SKIP_PIXELS, 0);
    glPixelTransferf(GL_ALPHA_SCALE, 2);
    glCallList(1);
    CHECK_ERROR(GL_INVALID_VALUE);
    CHECK_EQUAL(read_texel(GL_TEXTURE_1D, 0, 0), 40);
}

static void test_framebuffer_copies(void) {
    create_context(4, 4);
    glClearColor(0.2f, 0.4f, 0.6f, 0.8f);
    glClearDepth(0.25);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    glPixelTransferf(GL_GREEN_BIAS, 0.2f);
    glCopyTexImage2D(GL_TEXTURE_2D, 0, GL_RGB, 3, -1, 2, 2, 0);
    CHECK_EQUAL(read_texel(GL_TEXTURE_2D, 0, 2), 0x339999FF);
    glCopyTexImage1D(GL_TEXTURE_1D, 0, GL_DEPTH_COMPONENT, 0, 0, 1, 0);
    GLfloat depth;
    glGetTexImage(GL_TEXTURE_1D, 0, GL_DEPTH_COMPONENT, GL_FLOAT, &depth);
    CHECK_NEAR(depth, 0.25, 1e-6);
    glCopyTexImage2D(GL_TEXTURE_2D, 0, GL_RGB, 0x7FFFFFFF, -0x7FFFFFFF, 2, 2, 0);
    CHECK_ERROR(GL_NO_ERROR);
}

static void test_generated_mipmaps(void) {
    create_context(4, 4);
    GLubyte source[2][2][4] = {{{0, 8, 100, 100}, {16, 24, 100, 100}}, {{32, 40, 200, 200}, {48, 56, 200, 200}}};
    glTexParameteri(GL_TEXTURE_3D, GL_GENERATE_MIPMAP, GL_TRUE);
    glTexImage3D(GL_TEXTURE_3D, 0, GL_ALPHA, 4, 2, 2, 0, GL_ALPHA, GL_UNSIGNED_BYTE, source);
    CHECK_EQUAL(read_texel(GL_TEXTURE_3D, 1, 0), 28);
    CHECK_EQUAL(read_texel(GL_TEXTURE_3D, 1, 1), 150);
    CHECK_EQUAL(read_texel(GL_TEXTURE_3D, 2, 0), 89);
    CHECK_EQUAL(get_level_parameter(GL_TEXTURE_3D, 3, GL_TEXTURE_WIDTH), 0);
}

static void test_s3tc(void) {
    /* color0 is blue and color1 is red. color0 < color1, so code 3 is transparent. The first codes are 0, 1 and 3. */
    static const GLubyte block[8] = {0x1F, 0x00, 0x00, 0xF8, 0x34};
    GLubyte blocks[16] = {0};
    create_context(4, 4);
    glCompressedTexImage2D(GL_TEXTURE_2D, 0, GL_COMPRESSED_RGBA_S3TC_DXT1_EXT, 7, 3, 0, 16, blocks);
    glCompressedTexSubImage2D(GL_TEXTURE_2D, 0, 4, 0, 3, 3, GL_COMPRESSED_RGBA_S3TC_DXT1_EXT, 8, block);
    CHECK_EQUAL(read_texel(GL_TEXTURE_2D, 0, 4), 0x0000FFFF);
    CHECK_EQUAL(read_texel(GL_TEXTURE_2D, 0, 5), 0xFF0000FF);
    CHECK_EQUAL(read_texel(GL_TEXTURE_2D, 0, 6), 0);
    CHECK_EQUAL(get_level_parameter(GL_TEXTURE_2D, 0, GL_TEXTURE_COMPRESSED_IMAGE_SIZE), 16);
    glGetCompressedTexImage(GL_TEXTURE_2D, 0, blocks);
    CHECK(!memcmp(blocks + 8, block, 8));
    glCompressedTexImage2D(GL_TEXTURE_2D, 0, GL_COMPRESSED_RGB_S3TC_DXT1_EXT, 4, 4, 0, 8, block);
    CHECK_EQUAL(read_texel(GL_TEXTURE_2D, 0, 2), 0x000000FF);

    upload_solid_texture(GL_COMPRESSED_RGBA_S3TC_DXT5_EXT, 255, 0, 255, 0x80);
    glGetCompressedTexImage(GL_TEXTURE_2D, 0, blocks);
    glCompressedTexImage2D(GL_TEXTURE_2D, 1, GL_COMPRESSED_RGBA_S3TC_DXT5_EXT, 1, 1, 0, 16, blocks);
    CHECK_EQUAL(read_texel(GL_TEXTURE_2D, 1, 0), 0xFF00FF80);
    CHECK_ERROR(GL_NO_ERROR);

    /* No compressed format has a 1D or 3D form. */
    GLenum format = GL_COMPRESSED_RGB_S3TC_DXT1_EXT;
    glCompressedTexImage1D(GL_TEXTURE_1D, 0, format, 4, 0, 8, block);
    CHECK_ERROR(GL_INVALID_ENUM);
    glCompressedTexImage3D(GL_TEXTURE_3D, 0, format, 4, 4, 1, 0, 8, block);
    CHECK_ERROR(GL_INVALID_ENUM);
    glCompressedTexSubImage1D(GL_TEXTURE_1D, 0, 0, 4, format, 8, block);
    CHECK_ERROR(GL_INVALID_ENUM);
    glCompressedTexSubImage3D(GL_TEXTURE_3D, 0, 0, 0, 0, 4, 4, 1, format, 8, block);
    CHECK_ERROR(GL_INVALID_ENUM);
    glCompressedTexImage2D(GL_TEXTURE_2D, 0, GL_COMPRESSED_RGB, 4, 4, 0, 8, block);
    CHECK_ERROR(GL_INVALID_ENUM);
    glCompressedTexImage2D(GL_TEXTURE_2D, 0, format, 8, 4, 0, 8, block);
    CHECK_ERROR(GL_INVALID_VALUE);
}

int main(void) {
    test_internal_formats();
    test_3d_texture_with_border();
    test_cube_faces_of_different_sizes();
    test_lists_copy_images();
    test_framebuffer_copies();
    test_generated_mipmaps();
    test_s3tc();
    return finish_test();
}
