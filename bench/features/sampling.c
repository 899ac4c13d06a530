/* Texture sampling, for each target, format and filter. */
#include "features.h"

static void prepare_textured_torus(void) {
    prepare_torus(32);
    enable_mipmapped_texture();
}

static void enable_linear_texture(GLenum target) {
    glTexParameteri(target, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glEnable(target);
}

static void enable_texgen(GLenum mode) {
    REPEAT(i, 3) {
        glTexGeni(GL_S + i, GL_TEXTURE_GEN_MODE, mode);
        glEnable(GL_TEXTURE_GEN_S + i);
    }
    glTexGenfv(GL_R, GL_OBJECT_PLANE, VEC(0, 0, 1, 0));
}

static void prepare_anisotropy(void) {
    prepare_textured_torus();
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAX_ANISOTROPY_EXT, parameters[0]);
}

static void prepare_wrap_mode(void) {
    prepare_textured_torus();
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, parameters[0]);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, parameters[0]);
}

/* Parameters: the target, the internal format and the size. */
static void prepare_single_level(void) {
    prepare_torus(32);
    glTexImage2D(parameters[0], 0, parameters[1], parameters[2], parameters[2], 0, GL_RGBA, GL_UNSIGNED_BYTE,
                 generate_image(0, parameters[2], parameters[2]));
    enable_linear_texture(parameters[0]);
}

static void prepare_cube_map(void) {
    prepare_torus(32);
    REPEAT(face, 6)
    glTexImage2D(GL_TEXTURE_CUBE_MAP_POSITIVE_X + face, 0, GL_RGBA, 256, 256, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                 generate_image(face, 256, 256));
    enable_linear_texture(GL_TEXTURE_CUBE_MAP);
    enable_texgen(GL_REFLECTION_MAP);
}

static void prepare_3d_texture(void) {
    prepare_torus(32);
    glTexImage3D(GL_TEXTURE_3D, 0, GL_RGBA, 64, 64, 64, 0, GL_RGBA, GL_UNSIGNED_BYTE, generate_image(0, 64, 64 * 64));
    enable_linear_texture(GL_TEXTURE_3D);
    enable_texgen(GL_OBJECT_LINEAR);
}

static void prepare_1d_texture(void) {
    prepare_torus(32);
    glTexImage1D(GL_TEXTURE_1D, 0, GL_RGBA, 256, 0, GL_RGBA, GL_UNSIGNED_BYTE, generate_image(0, 256, 1));
    enable_linear_texture(GL_TEXTURE_1D);
}

static void prepare_shadow_map(void) {
    prepare_torus(32);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_DEPTH_COMPONENT24, 512, 512, 0, GL_DEPTH_COMPONENT, GL_UNSIGNED_INT,
                 generate_image(0, 512, 512));
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_R_TO_TEXTURE);
    enable_linear_texture(GL_TEXTURE_2D);
    enable_texgen(GL_OBJECT_LINEAR);
}

/* Parameters: the unit count and the combine function. */
static void prepare_texture_units(void) {
    prepare_torus(32);
    REPEAT(unit, parameters[0]) {
        glActiveTexture(GL_TEXTURE0 + unit);
        glClientActiveTexture(GL_TEXTURE0 + unit);
        enable_mipmapped_texture();
        bind_mesh(&torus);
        glTexEnvi(GL_TEXTURE_ENV, GL_TEXTURE_ENV_MODE, GL_COMBINE);
        glTexEnvi(GL_TEXTURE_ENV, GL_COMBINE_RGB, parameters[1]);
    }
}

const Feature sampling_features[] = {
    FEATURE("anisotropy-4", prepare_anisotropy, draw_torus, 4),
    FEATURE("anisotropy-16", prepare_anisotropy, draw_torus, 16),
    FEATURE("wrap-border", prepare_wrap_mode, draw_torus, GL_CLAMP_TO_BORDER),
    FEATURE("wrap-mirror", prepare_wrap_mode, draw_torus, GL_MIRRORED_REPEAT),
    FEATURE("texture-1d", prepare_1d_texture, draw_torus, 0),
    FEATURE("texture-3d", prepare_3d_texture, draw_torus, 0),
    FEATURE("texture-cube", prepare_cube_map, draw_torus, 0),
    FEATURE("texture-shadow", prepare_shadow_map, draw_torus, 0),
    FEATURE("texture-npot", prepare_single_level, draw_torus, GL_TEXTURE_2D, GL_RGB, 500),
    FEATURE("texture-rectangle", prepare_single_level, draw_torus, GL_TEXTURE_RECTANGLE_ARB, GL_RGBA, 500),
    FEATURE("texture-luminance", prepare_single_level, draw_torus, GL_TEXTURE_2D, GL_LUMINANCE, 512),
    FEATURE("texture-dxt1", prepare_single_level, draw_torus, GL_TEXTURE_2D, GL_COMPRESSED_RGB_S3TC_DXT1_EXT, 512),
    FEATURE("units-3", prepare_texture_units, draw_torus, 3, GL_MODULATE),
    FEATURE("units-4-interpolate", prepare_texture_units, draw_torus, 4, GL_INTERPOLATE),
    FEATURE("units-2-dot3", prepare_texture_units, draw_torus, 2, GL_DOT3_RGB),
    FEATURE("units-8", prepare_texture_units, draw_torus, 8, GL_ADD_SIGNED),
    FEATURE_ON(MULTISAMPLED, 0, "multisample-textured", prepare_textured_torus, draw_torus, 0),
    {0},
};
