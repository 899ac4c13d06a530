/* Every color format is stored, sampled, drawn to, blended, mipmapped, blitted and resolved at its own precision. */
#include "../framebuffers.h"

typedef struct {
    GLenum base;
    /* The internal formats with 8-bit, 16-bit, half-float and float channels. */
    GLenum sized[4];
} FormatFamily;

static const FormatFamily FAMILIES[] = {
    {GL_RGBA, {GL_RGBA8, GL_RGBA16, GL_RGBA16F_ARB, GL_RGBA32F_ARB}},
    {GL_RGB, {GL_RGB8, GL_RGB10, GL_RGB16F_ARB, GL_RGB32F_ARB}},
    {GL_RG, {GL_RG8, GL_RG16, GL_RG16F, GL_RG32F}},
    {GL_RED, {GL_R8, GL_R16, GL_R16F, GL_R32F}},
    {GL_ALPHA, {GL_ALPHA8, GL_ALPHA12, GL_ALPHA16F_ARB, GL_ALPHA32F_ARB}},
    {GL_LUMINANCE, {GL_LUMINANCE8, GL_LUMINANCE16, GL_LUMINANCE16F_ARB, GL_LUMINANCE32F_ARB}},
    {GL_LUMINANCE_ALPHA,
     {GL_LUMINANCE8_ALPHA8, GL_LUMINANCE16_ALPHA16, GL_LUMINANCE_ALPHA16F_ARB, GL_LUMINANCE_ALPHA32F_ARB}},
    {GL_INTENSITY, {GL_INTENSITY8, GL_INTENSITY16, GL_INTENSITY16F_ARB, GL_INTENSITY32F_ARB}},
};
/* The error of three roundings to each channel type, for values below 1. */
static const float TOLERANCES[4] = {1.5f / 255, 1.5f / 65535, 1.5f / 2048, 1e-6f};
static const float COLORS[2][4] = {{0.1234f, 0.3456f, 0.0567f, 0.2789f}, {0.4321f, 0.1098f, 0.5432f, 0.6543f}};

static GLenum base_format;
static float tolerance;
static char label[32];

/* Checks the weighted sum of COLORS, with the channels of table 6.1, or with `is_sampled` of GL_REPLACE on white. */
static void check_sum(const float actual[4], float first_weight, float second_weight, int is_sampled, int line) {
    float c[4], expected[4] = {0, 0, 0, 1};
    for (int i = 0; i < 4; i++) c[i] = first_weight * COLORS[0][i] + second_weight * COLORS[1][i];
    int color_count = base_format == GL_RGBA || base_format == GL_RGB ? 3 : base_format == GL_RG ? 2 : 1;
    int is_gray = base_format == GL_LUMINANCE || base_format == GL_LUMINANCE_ALPHA || base_format == GL_INTENSITY;
    for (int i = 0; i < 3; i++) {
        if (base_format == GL_ALPHA) expected[i] = is_sampled;
        else if (is_gray && is_sampled) expected[i] = c[0];
        else if (i < color_count) expected[i] = c[i];
    }
    if (base_format == GL_RGBA || base_format == GL_ALPHA || base_format == GL_LUMINANCE_ALPHA) expected[3] = c[3];
    if (base_format == GL_INTENSITY && is_sampled) expected[3] = c[0];
    check_color(actual, expected, tolerance, label, __FILE__, line);
}

static void check_pixel_sum(int x, float first_weight, float second_weight, int is_sampled, int line) {
    float actual[4];
    glReadPixels(x, 0, 1, 1, GL_RGBA, GL_FLOAT, actual);
    check_sum(actual, first_weight, second_weight, is_sampled, line);
}

static void test_texture(GLenum format) {
    float texels[2][4];
    create_texture(GL_TEXTURE_2D);
    glTexImage2D(GL_TEXTURE_2D, 0, format, 2, 1, 0, GL_RGBA, GL_FLOAT, COLORS);
    glGetTexImage(GL_TEXTURE_2D, 0, GL_RGBA, GL_FLOAT, texels);
    check_sum(texels[1], 0, 1, 0, __LINE__);
    glGenerateMipmap(GL_TEXTURE_2D);
    glGetTexImage(GL_TEXTURE_2D, 1, GL_RGBA, GL_FLOAT, texels);
    check_sum(texels[0], 0.5f, 0.5f, 0, __LINE__);

    create_framebuffer(4, 1);
    add_renderbuffer(GL_COLOR_ATTACHMENT0, GL_RGBA32F_ARB, 0, 4, 1);
    glTexEnvi(GL_TEXTURE_ENV, GL_TEXTURE_ENV_MODE, GL_REPLACE);
    glColor4f(1, 1, 1, 1);
    glEnable(GL_TEXTURE_2D);
    draw_textured_quad(1, 1);
    glDisable(GL_TEXTURE_2D);
    check_pixel_sum(1, 0.75f, 0.25f, 1, __LINE__);

    glDrawPixels(2, 1, GL_RGBA, GL_FLOAT, COLORS);
    glCopyTexSubImage2D(GL_TEXTURE_2D, 0, 1, 0, 0, 0, 1, 1);
    glGetTexImage(GL_TEXTURE_2D, 0, GL_RGBA, GL_FLOAT, texels);
    check_sum(texels[1], 1, 0, 0, __LINE__);
}

static void test_rendering(GLenum format) {
    GLuint multisampled = create_framebuffer(2, 1);
    add_renderbuffer(GL_COLOR_ATTACHMENT0, format, 4, 2, 1);
    clear_color_buffer(COLORS[0][0], COLORS[0][1], COLORS[0][2], COLORS[0][3]);
    glColor4fv(COLORS[1]);
    glEnable(GL_BLEND);
    glBlendFunc(GL_ONE, GL_ONE);
    /* Covers half of the samples of pixel 0, and all of pixel 1. */
    glRectf(-0.5f, -1, 1, 1);
    glDisable(GL_BLEND);

    GLuint resolved = create_framebuffer(2, 1), texture = create_texture(GL_TEXTURE_2D);
    glTexImage2D(GL_TEXTURE_2D, 0, format, 2, 1, 0, GL_RGBA, GL_FLOAT, NULL);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture, 0);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, multisampled);
    glBlitFramebuffer(0, 0, 2, 1, 0, 0, 2, 1, GL_COLOR_BUFFER_BIT, GL_NEAREST);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, resolved);
    check_pixel_sum(0, 1, 0.5f, 0, __LINE__);
    check_pixel_sum(1, 1, 1, 0, __LINE__);
    glBlitFramebuffer(0, 0, 2, 1, 0, 0, 1, 1, GL_COLOR_BUFFER_BIT, GL_LINEAR);
    check_pixel_sum(0, 1, 0.75f, 0, __LINE__);
}

static void test_half_float_pixels(void) {
    create_context(1, 1);
    /* 1, -2, 65504 and the smallest subnormal. */
    GLushort halves[4] = {0x3C00, 0xC000, 0x7BFF, 0x0001}, returned[4];
    float floats[4];
    glTexImage1D(GL_TEXTURE_1D, 0, GL_RGBA32F_ARB, 1, 0, GL_RGBA, GL_HALF_FLOAT_ARB, halves);
    glGetTexImage(GL_TEXTURE_1D, 0, GL_RGBA, GL_FLOAT, floats);
    CHECK(floats[0] == 1 && floats[1] == -2 && floats[2] == 65504 && floats[3] == ldexpf(1, -24));
    glGetTexImage(GL_TEXTURE_1D, 0, GL_RGBA, GL_HALF_FLOAT_ARB, returned);
    CHECK(!memcmp(returned, halves, sizeof halves));
    CHECK_EQUAL(get_level_parameter(GL_TEXTURE_1D, 0, GL_TEXTURE_RED_TYPE_ARB), GL_FLOAT);
    CHECK_EQUAL(get_level_parameter(GL_TEXTURE_1D, 0, GL_TEXTURE_LUMINANCE_TYPE_ARB), GL_NONE);
    CHECK_EQUAL(get_level_parameter(GL_TEXTURE_1D, 0, GL_TEXTURE_BLUE_SIZE), 32);
    glDrawPixels(1, 1, GL_RG, GL_HALF_FLOAT_ARB, (GLushort[]){0x3400, 0x4000});
    CHECK_PIXEL(0, 0, 64, 255, 0, 255);
}

static void test_color_clamping(void) {
    create_context(1, 1);
    create_framebuffer(1, 1);
    add_renderbuffer(GL_COLOR_ATTACHMENT0, GL_RGBA16F_ARB, 0, 1, 1);
    CHECK(get_integer(GL_RGBA_FLOAT_MODE_ARB) && get_integer(GL_RED_BITS) == 16);
    clear_color_buffer(2, -1, 0.5f, 3);
    CHECK_FLOAT_PIXEL(0, 0, 2, -1, 0.5f, 3, 0);
    glClampColorARB(GL_CLAMP_READ_COLOR_ARB, GL_TRUE);
    CHECK_FLOAT_PIXEL(0, 0, 1, 0, 0.5f, 1, 0);
    glClampColorARB(GL_CLAMP_READ_COLOR_ARB, GL_FIXED_ONLY_ARB);

    glColor4f(4, -4, 0.25f, 1);
    glRecti(-1, -1, 1, 1);
    CHECK_FLOAT_PIXEL(0, 0, 1, 0, 0.25f, 1, 0);
    glClampColorARB(GL_CLAMP_VERTEX_COLOR_ARB, GL_FIXED_ONLY_ARB);
    glRecti(-1, -1, 1, 1);
    CHECK_FLOAT_PIXEL(0, 0, 4, -4, 0.25f, 1, 0);
    glDrawPixels(1, 1, GL_RGBA, GL_FLOAT, (float[]){8, -8, 0, 1});
    CHECK_FLOAT_PIXEL(0, 0, 8, -8, 0, 1, 0);

    float clear_color[4];
    glGetFloatv(GL_COLOR_CLEAR_VALUE, clear_color);
    CHECK_EQUAL(clear_color[0], 2);
    glPushAttrib(GL_ENABLE_BIT);
    glClampColorARB(GL_CLAMP_FRAGMENT_COLOR_ARB, GL_TRUE);
    glGetFloatv(GL_COLOR_CLEAR_VALUE, clear_color);
    CHECK_EQUAL(clear_color[0], 1);
    glRecti(-1, -1, 1, 1);
    CHECK_FLOAT_PIXEL(0, 0, 1, 0, 0.25f, 1, 0);
    glDrawPixels(1, 1, GL_RGBA, GL_FLOAT, (float[]){8, -8, 0, 1});
    CHECK_FLOAT_PIXEL(0, 0, 1, 0, 0, 1, 0);
    glPopAttrib();
    CHECK_EQUAL(get_integer(GL_CLAMP_FRAGMENT_COLOR_ARB), GL_FIXED_ONLY_ARB);
    glClampColorARB(GL_CLAMP_READ_COLOR_ARB, GL_LINEAR);
    CHECK_ERROR(GL_INVALID_ENUM);
}

/* The sRGB value 188 is 0.503 in linear space. */
static void test_srgb(void) {
    create_context(1, 1);
    GLuint texture = create_texture(GL_TEXTURE_2D);
    glEnable(GL_TEXTURE_2D);
    static const GLenum formats[] = {GL_SRGB8_ALPHA8_EXT, GL_SLUMINANCE8_ALPHA8_EXT,
                                     GL_COMPRESSED_SRGB_ALPHA_S3TC_DXT5_EXT};
    for (int i = 0; i < COUNT(formats); i++) {
        upload_solid_texture(formats[i], 188, 188, 188, 188);
        draw_textured_quad(1, 1);
        CHECK_PIXEL_NEAR(0, 0, 128, 128, 128, 188, i == 2 ? 3 : 0);
    }
    glDisable(GL_TEXTURE_2D);

    GLubyte texel[4];
    glTexImage2D(GL_TEXTURE_2D, 0, GL_SRGB8_ALPHA8_EXT, 2, 1, 0, GL_RGBA, GL_UNSIGNED_BYTE, (GLuint[]){0, ~0u});
    glGenerateMipmap(GL_TEXTURE_2D);
    glGetTexImage(GL_TEXTURE_2D, 1, GL_RGBA, GL_UNSIGNED_BYTE, texel);
    CHECK(texel[0] == 188 && texel[3] == 128);

    create_framebuffer(2, 1);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture, 0);
    GLint encoding;
    glGetFramebufferAttachmentParameteriv(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_FRAMEBUFFER_ATTACHMENT_COLOR_ENCODING,
                                          &encoding);
    CHECK_EQUAL(encoding, GL_SRGB_EXT);
    clear_color_buffer(0.25f, 0, 0, 0.25f);
    CHECK_PIXEL(0, 0, 64, 0, 0, 64);
    glEnable(GL_FRAMEBUFFER_SRGB);
    glClear(GL_COLOR_BUFFER_BIT);
    CHECK_PIXEL(0, 0, 137, 0, 0, 64);
    glEnable(GL_BLEND);
    glBlendFunc(GL_ONE, GL_ONE);
    glColor4f(0.25f, 0.5f, 0, 0.25f);
    glRecti(-1, -1, 1, 1);
    CHECK_PIXEL(0, 0, 188, 188, 0, 128);
}

static void test_seamless_cube_map(void) {
    create_context(1, 1);
    create_texture(GL_TEXTURE_CUBE_MAP);
    glTexParameteri(GL_TEXTURE_CUBE_MAP, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    for (int face = 0; face < 6; face++)
        glTexImage2D(GL_TEXTURE_CUBE_MAP_POSITIVE_X + face, 0, GL_LUMINANCE, 1, 1, 0, GL_LUMINANCE, GL_UNSIGNED_BYTE,
                     (GLubyte[]){face == 0 ? 200 : 0});
    glEnable(GL_TEXTURE_CUBE_MAP);
    /* A quarter of a texel from the center of +X, towards +Z. */
    glTexCoord3f(1, 0, 0.5f);
    glRecti(-1, -1, 1, 1);
    CHECK_PIXEL(0, 0, 200, 200, 200, 255);
    glEnable(GL_TEXTURE_CUBE_MAP_SEAMLESS);
    glRecti(-1, -1, 1, 1);
    CHECK_PIXEL(0, 0, 150, 150, 150, 255);
}

/* Draws the bound 2D texture, magnified or minified, and returns the image in `pixels`. */
static void draw_and_read(float scale, GLubyte pixels[64 * 64 * 4]) {
    draw_textured_quad(scale, scale);
    glReadPixels(0, 0, 64, 64, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
}

/* Compact and compressed storage give the pixels of the same texels stored as RGBA8. */
static void test_packed_storage_filters_like_rgba8(void) {
    enum { WIDTH = 512, HEIGHT = 256 };
    static GLubyte texels[WIDTH * HEIGHT * 4], stored[WIDTH * HEIGHT * 4], actual[4][64 * 64 * 4], expected[64 * 64 * 4];
    static const GLenum formats[] = {GL_R8, GL_RG8, GL_COMPRESSED_RGBA_S3TC_DXT1_EXT, GL_COMPRESSED_RGBA_S3TC_DXT3_EXT,
                                     GL_COMPRESSED_RGBA_S3TC_DXT5_EXT};
    static const float scales[4] = {0.01f, 1.3f, -2.7f, 0.01f};
    create_context(64, 64);
    create_texture(GL_TEXTURE_2D);
    glEnable(GL_TEXTURE_2D);
    for (unsigned i = 0; i < sizeof texels; i++) texels[i] = i * i * 2654435761u >> 24;
    for (int i = 0; i < COUNT(formats); i++) {
        glTexImage2D(GL_TEXTURE_2D, 0, formats[i], WIDTH, HEIGHT, 0, GL_RGBA, GL_UNSIGNED_BYTE, texels);
        for (int pass = 0; pass < 4; pass++) draw_and_read(scales[pass], actual[pass]);
        glGetTexImage(GL_TEXTURE_2D, 0, GL_RGBA, GL_UNSIGNED_BYTE, stored);
        glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, WIDTH, HEIGHT, 0, GL_RGBA, GL_UNSIGNED_BYTE, stored);
        for (int pass = 0; pass < 4; pass++) {
            draw_and_read(scales[pass], expected);
            CHECK_THAT(!memcmp(actual[pass], expected, sizeof expected), "format %#x, pass %d", formats[i], pass);
        }
    }
}

static void test_unwritten_rgb_texels_are_opaque(void) {
    create_context(2, 1);
    create_texture(GL_TEXTURE_2D);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGB, 1024, 1024, 0, GL_RGB, GL_UNSIGNED_BYTE, NULL);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 1, 1, GL_RGB, GL_UNSIGNED_BYTE, "abc");
    glEnable(GL_TEXTURE_2D);
    draw_textured_quad(1, 1);
    CHECK_PIXEL(1, 0, 0, 0, 0, 255);
}

/* The image is large enough to be written with non-temporal stores, and its storage is reused. */
static void test_respecified_large_texture(void) {
    enum { WIDTH = 2051, HEIGHT = 2050 };
    create_context(1, 1);
    GLuint *texels = malloc(WIDTH * HEIGHT * 4), *returned = malloc(WIDTH * HEIGHT * 4);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, WIDTH, HEIGHT, 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
    for (int has_data = 1; has_data >= 0; has_data--) {
        for (GLuint i = 0; i < WIDTH * HEIGHT; i++) texels[i] = has_data * i * 2654435761u;
        glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, WIDTH, HEIGHT, 0, GL_RGBA, GL_UNSIGNED_BYTE, has_data ? texels : NULL);
        glGetTexImage(GL_TEXTURE_2D, 0, GL_RGBA, GL_UNSIGNED_BYTE, returned);
        CHECK(!memcmp(texels, returned, WIDTH * HEIGHT * 4));
    }
    free(texels);
    free(returned);
}

static void test_wide_osmesa_buffers(void) {
    GLushort shorts[2][3] = {{1, 2, 3}, {4, 5, 6}};
    GLfloat floats[2][3] = {{0}, {0.001f, 2, 3}};
    OSMesaContext context = OSMesaCreateContext(OSMESA_BGR, NULL);
    CHECK(OSMesaMakeCurrent(context, shorts, GL_UNSIGNED_SHORT, 2, 1));
    glColor3us(0x1234, 0x5678, 0x9ABC);
    glRecti(-1, -1, 0, 1);
    glFinish();
    CHECK(!memcmp(shorts, (GLushort[]){0x9ABC, 0x5678, 0x1234, 4, 5, 6}, sizeof shorts));
    CHECK(OSMesaMakeCurrent(context, floats, GL_FLOAT, 2, 1));
    glColor3f(0.125f, 0.3f, 1e-6f);
    glRecti(-1, -1, 0, 1);
    glFinish();
    CHECK(!memcmp(floats, (GLfloat[]){1e-6f, 0.3f, 0.125f, 0.001f, 2, 3}, sizeof floats));
    OSMesaDestroyContext(context);
}

int main(void) {
    for (int family = 0; family < COUNT(FAMILIES); family++) {
        for (int type = 0; type < 4; type++) {
            GLenum format = FAMILIES[family].sized[type];
            base_format = FAMILIES[family].base, tolerance = TOLERANCES[type];
            snprintf(label, sizeof label, "format %#x", format);
            create_context(1, 1);
            test_texture(format);
            test_rendering(format);
            CHECK_ERROR(GL_NO_ERROR);
        }
    }
    test_half_float_pixels();
    test_color_clamping();
    test_srgb();
    test_seamless_cube_map();
    test_packed_storage_filters_like_rgba8();
    test_unwritten_rgb_texels_are_opaque();
    test_respecified_large_texture();
    test_wide_osmesa_buffers();
    return finish_test();
}
