/* Texture application: environment modes, combiners, border texels and anisotropy. */
#include "../textures.h"

/* Tables 3.22 and 3.23, for one channel. */
static double compute_texture_function(GLenum mode, GLenum format, int is_alpha, double f, double t, double t_alpha,
                                       double c) {
    int is_channel_absent = is_alpha ? format == GL_RGB || format == GL_LUMINANCE : format == GL_ALPHA;
    if (is_channel_absent || (mode == GL_DECAL && is_alpha)) return f;
    if (mode == GL_REPLACE) return t;
    if (mode == GL_DECAL) return format == GL_RGB ? t : f * (1 - t_alpha) + t * t_alpha;
    if (mode == GL_MODULATE || (is_alpha && format != GL_INTENSITY)) return f * t;
    return mode == GL_BLEND ? f * (1 - t) + c * t : fmin(f + t, 1);
}

static void test_texture_functions(void) {
    static const GLenum modes[] = {GL_REPLACE, GL_MODULATE, GL_DECAL, GL_BLEND, GL_ADD};
    static const GLenum formats[] = {GL_RGB, GL_RGBA, GL_ALPHA, GL_LUMINANCE, GL_LUMINANCE_ALPHA, GL_INTENSITY};
    static const GLfloat fragment[4] = {0.2f, 0.8f, 0.4f, 0.6f}, constant[4] = {1, 0.2f, 0.6f, 0};
    static const int texel[4] = {80, 160, 240, 200};
    create_context(1, 1);
    glEnable(GL_TEXTURE_2D);
    glColor4fv(fragment);
    glTexEnvfv(GL_TEXTURE_ENV, GL_TEXTURE_ENV_COLOR, constant);
    for (int m = 0; m < 5; m++) {
        /* Decal is defined for the first two formats only. */
        for (int f = 0; f < (modes[m] == GL_DECAL ? 2 : 6); f++) {
            glTexEnvi(GL_TEXTURE_ENV, GL_TEXTURE_ENV_MODE, modes[m]);
            upload_solid_texture(formats[f], texel[0], texel[1], texel[2], texel[3]);
            draw_textured_quad(1, 1);
            int result[4];
            for (int i = 0; i < 4; i++) {
                double t = texel[formats[f] == GL_INTENSITY || (f >= 3 && i < 3) ? 0 : i] / 255.0;
                double value = compute_texture_function(modes[m], formats[f], i == 3, fragment[i], t, texel[3] / 255.0,
                                                        constant[i]);
                result[i] = lround(255 * value);
            }
            CHECK_PIXEL_NEAR(0, 0, result[0], result[1], result[2], result[3], 1);
        }
    }
}

static void test_crossbar(void) {
    create_context(1, 1);
    glActiveTexture(GL_TEXTURE5);
    glBindTexture(GL_TEXTURE_2D, 1);
    upload_solid_texture(GL_RGB, 10, 20, 30, 0);
    glActiveTexture(GL_TEXTURE2);
    glEnable(GL_TEXTURE_2D);
    upload_solid_texture(GL_RGB, 100, 100, 100, 0);
    glTexEnvi(GL_TEXTURE_ENV, GL_TEXTURE_ENV_MODE, GL_COMBINE);
    glTexEnvi(GL_TEXTURE_ENV, GL_COMBINE_RGB, GL_SUBTRACT);
    glTexEnvi(GL_TEXTURE_ENV, GL_SRC1_RGB, GL_TEXTURE5);
    glTexEnvi(GL_TEXTURE_ENV, GL_RGB_SCALE, 2);
    draw_textured_quad(1, 1);
    CHECK_PIXEL(0, 0, 255, 255, 255, 255);

    glActiveTexture(GL_TEXTURE5);
    glEnable(GL_TEXTURE_2D);
    glTexEnvi(GL_TEXTURE_ENV, GL_TEXTURE_ENV_MODE, GL_ADD);
    draw_textured_quad(1, 1);
    CHECK_PIXEL(0, 0, 190, 180, 170, 255);
}

static void test_environment_state(void) {
    static const GLint initial[][2] = {
        {GL_TEXTURE_ENV_MODE, GL_MODULATE}, {GL_COMBINE_RGB, GL_MODULATE},     {GL_COMBINE_ALPHA, GL_MODULATE},
        {GL_SRC0_RGB, GL_TEXTURE},          {GL_SRC1_ALPHA, GL_PREVIOUS},      {GL_SRC2_RGB, GL_CONSTANT},
        {GL_OPERAND1_RGB, GL_SRC_COLOR},    {GL_OPERAND2_RGB, GL_SRC_ALPHA},   {GL_OPERAND0_ALPHA, GL_SRC_ALPHA},
        {GL_RGB_SCALE, 1},                  {GL_ALPHA_SCALE, 1},
    };
    create_context(1, 1);
    glTexEnvi(GL_TEXTURE_ENV, GL_COMBINE_ALPHA, GL_DOT3_RGB);
    CHECK_ERROR(GL_INVALID_ENUM);
    glTexEnvi(GL_TEXTURE_ENV, GL_OPERAND0_ALPHA, GL_SRC_COLOR);
    CHECK_ERROR(GL_INVALID_ENUM);
    glTexEnvf(GL_TEXTURE_ENV, GL_RGB_SCALE, 3);
    CHECK_ERROR(GL_INVALID_VALUE);
    for (int i = 0; i < COUNT(initial); i++) {
        GLint value;
        glGetTexEnviv(GL_TEXTURE_ENV, initial[i][0], &value);
        CHECK_EQUAL(value, initial[i][1]);
    }

    GLint replaced;
    glPushAttrib(GL_POINT_BIT | GL_ENABLE_BIT);
    glTexEnvi(GL_POINT_SPRITE_ARB, GL_COORD_REPLACE_ARB, GL_TRUE);
    glEnable(GL_TEXTURE_1D);
    glPopAttrib();
    glGetTexEnviv(GL_POINT_SPRITE_ARB, GL_COORD_REPLACE_ARB, &replaced);
    CHECK(!replaced && !glIsEnabled(GL_TEXTURE_1D));
}

/* At s = 0, GL_CLAMP takes half from the border. */
static void test_border_texels(void) {
    static const GLubyte row[4] = {200, 100, 0, 0};
    create_context(1, 1);
    glEnable(GL_TEXTURE_1D);
    glTexParameteri(GL_TEXTURE_1D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glTexParameteri(GL_TEXTURE_1D, GL_TEXTURE_WRAP_S, GL_CLAMP);
    glTexImage1D(GL_TEXTURE_1D, 0, GL_LUMINANCE, 4, 1, GL_LUMINANCE, GL_UNSIGNED_BYTE, row);
    draw_textured_quad(0, 0);
    CHECK_PIXEL_NEAR(0, 0, 150, 150, 150, 255, 1);
}

/* Stripes one texel wide, minified 8:1 along their length. Isotropic mipmapping averages them to gray. */
static void test_anisotropic_filtering(void) {
    GLubyte stripes[64][64];
    for (int i = 0; i < 64 * 64; i++) stripes[i / 64][i % 64] = i % 2 * 255;
    create_context(64, 8);
    glEnable(GL_TEXTURE_2D);
    glTexParameteri(GL_TEXTURE_2D, GL_GENERATE_MIPMAP, GL_TRUE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_LUMINANCE, 64, 64, 0, GL_LUMINANCE, GL_UNSIGNED_BYTE, stripes);
    draw_textured_quad(1, 1);
    CHECK_PIXEL_NEAR(20, 4, 128, 128, 128, 255, 1);
    CHECK(get_integer(GL_MAX_TEXTURE_MAX_ANISOTROPY_EXT) >= 16);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAX_ANISOTROPY_EXT, 8);
    draw_textured_quad(1, 1);
    CHECK_PIXEL_NEAR(20, 4, 0, 0, 0, 255, 8);
    CHECK_PIXEL_NEAR(21, 4, 255, 255, 255, 255, 8);
}

int main(void) {
    test_texture_functions();
    test_crossbar();
    test_environment_state();
    test_border_texels();
    test_anisotropic_filtering();
    return finish_test();
}
