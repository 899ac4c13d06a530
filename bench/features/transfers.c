/* Pixel transfers: uploads, readbacks, copies and render to texture. Parameters 0 and 1 are usually a format and a
 * type. */
#include "features.h"

enum { TEXTURE_SIZE = 512, MAX_PIXEL_BYTES = 16 };
static unsigned char *pixels;

/* Draws into the surface, binds a texture, and fills `pixels` with an image of the type in parameter 1. */
static void prepare_transfer(void) {
    size_t bytes = (size_t)width * height * 4;
    unsigned char *image = generate_image(0, width, height);
    pixels = calloc(bytes, MAX_PIXEL_BYTES / 4);
    if (parameters[1] == GL_FLOAT) REPEAT(i, (int)bytes) ((float *)pixels)[i] = image[i] / 255.0f;
    else memcpy(pixels, image, bytes);
    prepare_torus(16);
    draw_torus();
    glDisable(GL_LIGHTING);
    glDisable(GL_DEPTH_TEST);
    set_pixel_projection();
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, TEXTURE_SIZE, TEXTURE_SIZE, 0, GL_RGBA, GL_UNSIGNED_BYTE, image);
}

/* Forces any deferred work on the texture. */
static void sample_texture(void) {
    glEnable(GL_TEXTURE_2D);
    draw_rectangle(0, 0, 8, 8);
    glDisable(GL_TEXTURE_2D);
}

/* Parameter 2 is the internal format. */
static void upload_texture(void) {
    glTexImage2D(GL_TEXTURE_2D, 0, parameters[2], TEXTURE_SIZE, TEXTURE_SIZE, 0, parameters[0], parameters[1], pixels);
    sample_texture();
}

static void upload_compressed(void) {
    glCompressedTexImage2D(GL_TEXTURE_2D, 0, parameters[0], TEXTURE_SIZE, TEXTURE_SIZE, 0,
                           TEXTURE_SIZE * TEXTURE_SIZE / 16 * parameters[1], pixels);
    sample_texture();
}

static void upload_3d_texture(void) {
    glTexImage3D(GL_TEXTURE_3D, 0, GL_RGBA, 64, 64, 64, 0, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
}

static void upload_sub_images(void) {
    REPEAT(i, 200) {
        glTexSubImage2D(GL_TEXTURE_2D, 0, i % 16 * 32, i / 16 * 32, 16, 16, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
        if (parameters[0]) sample_texture();
    }
}

static void upload_small_textures(void) {
    GLuint names[100];
    glGenTextures(100, names);
    REPEAT(i, 100) {
        glBindTexture(GL_TEXTURE_2D, names[i]);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
        glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, 32, 32, 0, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
        sample_texture();
    }
    glDeleteTextures(100, names);
}

static void upload_with_mipmaps(void) {
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
    glTexParameteri(GL_TEXTURE_2D, GL_GENERATE_MIPMAP, GL_TRUE);
    upload_texture();
}

static void build_mipmaps(void) {
    gluBuild2DMipmaps(GL_TEXTURE_2D, GL_RGB, parameters[0], parameters[0], GL_RGB, GL_UNSIGNED_BYTE, pixels);
}

static void read_texture(void) { glGetTexImage(GL_TEXTURE_2D, 0, parameters[0], parameters[1], pixels); }
static void read_framebuffer(void) { glReadPixels(0, 0, width, height, parameters[0], parameters[1], pixels); }

static void read_single_pixels(void) {
    REPEAT(i, 100) {
        draw_rectangle(i, i, 8, 8);
        glReadPixels(i, i, 1, 1, parameters[0], parameters[1], pixels);
    }
}

static void prepare_pixel_buffer(void) {
    prepare_transfer();
    glBindBuffer(parameters[0], 1);
    glBufferData(parameters[0], width * height * 4, pixels, GL_STREAM_COPY);
}

static void read_to_buffer(void) { glReadPixels(0, 0, width, height, GL_BGRA, GL_UNSIGNED_BYTE, NULL); }

static void upload_from_buffer(void) {
    memcpy(glMapBuffer(parameters[0], GL_WRITE_ONLY), pixels, TEXTURE_SIZE * TEXTURE_SIZE * 4);
    glUnmapBuffer(parameters[0]);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, TEXTURE_SIZE, TEXTURE_SIZE, GL_BGRA, GL_UNSIGNED_BYTE, NULL);
    sample_texture();
}

/* Parameter 2 is the zoom. */
static void draw_pixels(void) {
    glWindowPos2i(0, 0);
    glPixelZoom(parameters[2], parameters[2]);
    glDrawPixels(width / parameters[2], height / parameters[2], parameters[0], parameters[1], pixels);
}

static void draw_scaled_pixels(void) {
    glPixelTransferf(GL_RED_SCALE, 0.5f);
    draw_pixels();
}

static void draw_depths(void) {
    glEnable(GL_DEPTH_TEST);
    glDepthFunc(GL_ALWAYS);
    draw_pixels();
}

static void copy_pixels(void) {
    glWindowPos2i(width / 2, 0);
    glCopyPixels(0, 0, width / 2, height, GL_COLOR);
}

static void copy_to_texture(void) {
    glCopyTexImage2D(GL_TEXTURE_2D, 0, parameters[0], 0, 0, TEXTURE_SIZE, TEXTURE_SIZE, 0);
    sample_texture();
}

static void copy_into_texture(void) {
    glCopyTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 0, 0, TEXTURE_SIZE, TEXTURE_SIZE);
    sample_texture();
}

static void prepare_framebuffer(void) {
    prepare_transfer();
    create_texture(0, TEXTURE_SIZE, GL_LINEAR, GL_LINEAR);
    GLint texture;
    glGetIntegerv(GL_TEXTURE_BINDING_2D, &texture);
    glBindFramebufferEXT(GL_FRAMEBUFFER_EXT, 1);
    glFramebufferTexture2DEXT(GL_FRAMEBUFFER_EXT, GL_COLOR_ATTACHMENT0_EXT, GL_TEXTURE_2D, texture, 0);
}

/* Parameters: the pass count and the size of a pass. */
static void render_to_texture(void) {
    REPEAT(pass, parameters[0]) {
        glBindFramebufferEXT(GL_FRAMEBUFFER_EXT, 1);
        glDisable(GL_TEXTURE_2D);
        clear_buffers();
        draw_rectangle(0, 0, parameters[1], parameters[1]);
        glBindFramebufferEXT(GL_FRAMEBUFFER_EXT, 0);
        glEnable(GL_TEXTURE_2D);
        draw_rectangle(0, 0, parameters[1], parameters[1]);
    }
}

/* Parameters: the filter and the size of the destination. */
static void blit_framebuffer(void) {
    glBindFramebufferEXT(GL_DRAW_FRAMEBUFFER_EXT, 0);
    glBlitFramebufferEXT(0, 0, TEXTURE_SIZE, TEXTURE_SIZE, 0, 0, parameters[1], parameters[1], GL_COLOR_BUFFER_BIT,
                         parameters[0]);
}

static void generate_mipmaps(void) { glGenerateMipmapEXT(GL_TEXTURE_2D); }

#define BYTES GL_UNSIGNED_BYTE
const Feature transfer_features[] = {
    FEATURE("upload-rgba", prepare_transfer, upload_texture, GL_RGBA, BYTES, GL_RGBA),
    FEATURE("upload-bgra", prepare_transfer, upload_texture, GL_BGRA, GL_UNSIGNED_INT_8_8_8_8_REV, GL_RGBA),
    FEATURE("upload-rgb", prepare_transfer, upload_texture, GL_RGB, BYTES, GL_RGB),
    FEATURE("upload-bgr", prepare_transfer, upload_texture, GL_BGR, BYTES, GL_RGB),
    FEATURE("upload-rgba-as-rgb", prepare_transfer, upload_texture, GL_RGBA, BYTES, GL_RGB),
    FEATURE("upload-luminance", prepare_transfer, upload_texture, GL_LUMINANCE, BYTES, GL_LUMINANCE),
    FEATURE("upload-luminance-alpha", prepare_transfer, upload_texture, GL_LUMINANCE_ALPHA, BYTES, GL_LUMINANCE_ALPHA),
    FEATURE("upload-alpha", prepare_transfer, upload_texture, GL_ALPHA, BYTES, GL_ALPHA),
    FEATURE("upload-565", prepare_transfer, upload_texture, GL_RGB, GL_UNSIGNED_SHORT_5_6_5, GL_RGB),
    FEATURE("upload-4444", prepare_transfer, upload_texture, GL_RGBA, GL_UNSIGNED_SHORT_4_4_4_4, GL_RGBA),
    FEATURE("upload-1555", prepare_transfer, upload_texture, GL_BGRA, GL_UNSIGNED_SHORT_1_5_5_5_REV, GL_RGBA),
    FEATURE("upload-short", prepare_transfer, upload_texture, GL_RGBA, GL_UNSIGNED_SHORT, GL_RGBA8),
    FEATURE("upload-float", prepare_transfer, upload_texture, GL_RGBA, GL_FLOAT, GL_RGBA8),
    FEATURE("upload-depth", prepare_transfer, upload_texture, GL_DEPTH_COMPONENT, GL_FLOAT, GL_DEPTH_COMPONENT24),
    FEATURE("upload-compressing", prepare_transfer, upload_texture, GL_RGBA, BYTES, GL_COMPRESSED_RGBA_S3TC_DXT5_EXT),
    FEATURE("upload-dxt1", prepare_transfer, upload_compressed, GL_COMPRESSED_RGB_S3TC_DXT1_EXT, 8),
    FEATURE("upload-dxt5", prepare_transfer, upload_compressed, GL_COMPRESSED_RGBA_S3TC_DXT5_EXT, 16),
    FEATURE("upload-3d", prepare_transfer, upload_3d_texture, 0),
    FEATURE("upload-patches", prepare_transfer, upload_sub_images, 0),
    FEATURE("upload-between-draws", prepare_transfer, upload_sub_images, 1),
    FEATURE("upload-small-textures", prepare_transfer, upload_small_textures, 0),
    FEATURE("upload-from-buffer", prepare_pixel_buffer, upload_from_buffer, GL_PIXEL_UNPACK_BUFFER),
    FEATURE("mipmaps-automatic", prepare_transfer, upload_with_mipmaps, GL_RGBA, BYTES, GL_RGBA),
    FEATURE("mipmaps-generate", prepare_transfer, generate_mipmaps, 0),
    FEATURE("mipmaps-glu", prepare_transfer, build_mipmaps, 512),
    FEATURE("mipmaps-glu-rescaled", prepare_transfer, build_mipmaps, 300),
    FEATURE("download-rgba", prepare_transfer, read_texture, GL_RGBA, BYTES),
    FEATURE("read-rgba", prepare_transfer, read_framebuffer, GL_RGBA, BYTES),
    FEATURE("read-bgra", prepare_transfer, read_framebuffer, GL_BGRA, BYTES),
    FEATURE("read-rgb", prepare_transfer, read_framebuffer, GL_RGB, BYTES),
    FEATURE("read-bgr", prepare_transfer, read_framebuffer, GL_BGR, BYTES),
    FEATURE("read-red", prepare_transfer, read_framebuffer, GL_RED, BYTES),
    FEATURE("read-luminance", prepare_transfer, read_framebuffer, GL_LUMINANCE, BYTES),
    FEATURE("read-565", prepare_transfer, read_framebuffer, GL_RGB, GL_UNSIGNED_SHORT_5_6_5),
    FEATURE("read-float", prepare_transfer, read_framebuffer, GL_RGBA, GL_FLOAT),
    FEATURE("read-depth-float", prepare_transfer, read_framebuffer, GL_DEPTH_COMPONENT, GL_FLOAT),
    FEATURE("read-depth-int", prepare_transfer, read_framebuffer, GL_DEPTH_COMPONENT, GL_UNSIGNED_INT),
    FEATURE("read-depth-stencil", prepare_transfer, read_framebuffer, GL_DEPTH_STENCIL_EXT, GL_UNSIGNED_INT_24_8_EXT),
    FEATURE("read-stencil", prepare_transfer, read_framebuffer, GL_STENCIL_INDEX, BYTES),
    FEATURE("read-single-pixels", prepare_transfer, read_single_pixels, GL_RGBA, BYTES),
    FEATURE("read-to-buffer", prepare_pixel_buffer, read_to_buffer, GL_PIXEL_PACK_BUFFER),
    FEATURE_ON(MULTISAMPLED, 0, "read-multisampled", prepare_transfer, read_framebuffer, GL_RGBA, BYTES),
    FEATURE("pixels-rgb", prepare_transfer, draw_pixels, GL_RGB, BYTES, 1),
    FEATURE("pixels-luminance", prepare_transfer, draw_pixels, GL_LUMINANCE, BYTES, 1),
    FEATURE("pixels-float", prepare_transfer, draw_pixels, GL_RGB, GL_FLOAT, 1),
    FEATURE("pixels-zoomed", prepare_transfer, draw_pixels, GL_RGBA, BYTES, 4),
    FEATURE("pixels-scaled", prepare_transfer, draw_scaled_pixels, GL_RGBA, BYTES, 1),
    FEATURE("pixels-depth", prepare_transfer, draw_depths, GL_DEPTH_COMPONENT, GL_FLOAT, 1),
    FEATURE("pixels-stencil", prepare_transfer, draw_pixels, GL_STENCIL_INDEX, BYTES, 1),
    FEATURE("copy-pixels", prepare_transfer, copy_pixels, 0),
    FEATURE("copy-to-texture", prepare_transfer, copy_to_texture, GL_RGB),
    FEATURE("copy-to-depth-texture", prepare_transfer, copy_to_texture, GL_DEPTH_COMPONENT24),
    FEATURE("copy-into-texture", prepare_transfer, copy_into_texture, 0),
    FEATURE("blit", prepare_framebuffer, blit_framebuffer, GL_NEAREST, TEXTURE_SIZE),
    FEATURE("blit-nearest", prepare_framebuffer, blit_framebuffer, GL_NEAREST, 700),
    FEATURE("blit-linear", prepare_framebuffer, blit_framebuffer, GL_LINEAR, 700),
    FEATURE("render-to-texture", prepare_framebuffer, render_to_texture, 1, TEXTURE_SIZE),
    FEATURE("render-to-texture-often", prepare_framebuffer, render_to_texture, 20, 32),
    {0},
};
