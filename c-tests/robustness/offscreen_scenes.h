/* The part of scenes.c that draws into framebuffer objects: every texel format, and shadow maps. */
#include "../framebuffers.h"

enum { MAX_COLOR_COUNT = 3, MAX_MAP_SIZE = 700 };

static GLenum choose_color_format(void) {
    return CHOOSE(GL_RGBA8, GL_RGB8, GL_R8, GL_RG8, GL_SRGB8_ALPHA8_EXT, GL_RGB10_A2, GL_RGBA16, GL_R16, GL_RG16,
                  GL_RGBA16F_ARB, GL_RGB16F_ARB, GL_R16F, GL_RG16F, GL_RGBA32F_ARB, GL_R32F, GL_RG32F);
}

static GLenum choose_depth_format(void) {
    return CHOOSE(GL_DEPTH_COMPONENT16, GL_DEPTH_COMPONENT24, GL_DEPTH_COMPONENT32, GL_DEPTH_COMPONENT32F,
                  GL_DEPTH24_STENCIL8, GL_DEPTH32F_STENCIL8);
}

static int has_stencil(GLenum format) { return format == GL_DEPTH24_STENCIL8 || format == GL_DEPTH32F_STENCIL8; }

static uint32_t hash_pixels(int width, int height, GLenum format) {
    static GLfloat pixels[MAX_MAP_SIZE * MAX_MAP_SIZE];
    glReadPixels(0, 0, width, height, format, GL_FLOAT, pixels);
    return hash_bytes(pixels, width * height * (format == GL_RGBA ? 4 : 1) * sizeof *pixels);
}

static GLuint create_map(GLenum internal_format, GLenum format, int width, int height) {
    GLuint texture;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    GLenum type = format == GL_DEPTH_STENCIL ? GL_UNSIGNED_INT_24_8 : GL_FLOAT;
    glTexImage2D(GL_TEXTURE_2D, 0, internal_format, width, height, 0, format, type, NULL);
    GLenum filter = CHOOSE(GL_NEAREST, GL_NEAREST, GL_LINEAR);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, filter);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, filter);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, CHOOSE(GL_REPEAT, GL_CLAMP_TO_EDGE, GL_CLAMP_TO_BORDER));
    glBindTexture(GL_TEXTURE_2D, 0);
    return texture;
}

/* Draws a random triangle strip that samples `texture`, into a viewport of `size` pixels. Returns the color hash. */
static uint32_t draw_with_texture(GLuint texture, int size) {
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    glPushAttrib(GL_ALL_ATTRIB_BITS);
    glViewport(0, 0, size, size);
    glClear(GL_COLOR_BUFFER_BIT);
    glActiveTexture(GL_TEXTURE0);
    glBindTexture(GL_TEXTURE_2D, texture);
    glEnable(GL_TEXTURE_2D);
    glMatrixMode(GL_PROJECTION), glLoadIdentity();
    glMatrixMode(GL_MODELVIEW), glLoadIdentity();
    glBegin(GL_TRIANGLE_STRIP);
    for (int i = 0; i < 4; i++) {
        glTexCoord3f(i % 2 + get_random_float(-.1f, .1f), i / 2 + get_random_float(-.1f, .1f), get_random_float(.3f, .9f));
        glVertex2f(i % 2 * 2 - 1, i / 2 * 2 - 1);
    }
    glEnd();
    glPopAttrib();
    return hash_pixels(size, size, GL_RGBA);
}

/* Draws into random attachments with textures of random formats, resolves them, and samples the result. */
static uint32_t draw_formats_scene(void) {
    static const GLenum draw_buffers[] = {GL_COLOR_ATTACHMENT0, GL_COLOR_ATTACHMENT1, GL_COLOR_ATTACHMENT2};
    int samples = CHOOSE(0, 0, 4), color_count = CHOOSE(1, 1, 2, MAX_COLOR_COUNT);
    GLuint framebuffers[2], renderbuffers[MAX_COLOR_COUNT + 2] = {0};
    GLenum formats[MAX_COLOR_COUNT], depth_format = choose_depth_format();
    glGenFramebuffers(2, framebuffers);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffers[0]);
    for (int i = 0; i < color_count; i++)
        renderbuffers[i] = add_renderbuffer(draw_buffers[i], formats[i] = choose_color_format(), samples, WIDTH, HEIGHT);
    GLenum depth_attachment = has_stencil(depth_format) ? GL_DEPTH_STENCIL_ATTACHMENT : GL_DEPTH_ATTACHMENT;
    renderbuffers[MAX_COLOR_COUNT] = add_renderbuffer(depth_attachment, depth_format, samples, WIDTH, HEIGHT);
    if (!has_stencil(depth_format) && get_random_integer(2))
        renderbuffers[MAX_COLOR_COUNT + 1] = add_renderbuffer(GL_STENCIL_ATTACHMENT, GL_STENCIL_INDEX8, samples, WIDTH, HEIGHT);
    glDrawBuffersARB(color_count, draw_buffers);
    CHECK(glCheckFramebufferStatus(GL_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE);

    enable_randomly(GL_FRAMEBUFFER_SRGB, 2);
    enable_randomly(GL_TEXTURE_CUBE_MAP_SEAMLESS, 2);
    glClipControl(CHOOSE(GL_LOWER_LEFT, GL_UPPER_LEFT), CHOOSE(GL_NEGATIVE_ONE_TO_ONE, GL_ZERO_TO_ONE));
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
    uses_all_texture_formats = 1;
    for (int pass = CHOOSE(1, 1, 3); pass > 0; pass--) {
        /* Scenes without multisampling keep one sample for each pixel, until another scene or a write needs all. */
        enable_randomly(GL_MULTISAMPLE, 2);
        draw_random_batches(ARRAYS);
        glFinish();
        glWindowPos2i(60, 60);
        if (!get_random_integer(4)) glDrawPixels(8, 8, GL_RED, GL_UNSIGNED_BYTE, (GLubyte[64]){99});
        glScissor(0, 0, 100, 100);
        if (enable_randomly(GL_SCISSOR_TEST, 3)) glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
        glDisable(GL_SCISSOR_TEST);
    }
    glEnable(GL_MULTISAMPLE);
    uses_all_texture_formats = 0;
    glClipControl(GL_LOWER_LEFT, GL_NEGATIVE_ONE_TO_ONE);

    uint32_t hash = samples ? 0 : hash_pixels(WIDTH, HEIGHT, GL_DEPTH_COMPONENT);
    for (int i = 0; i < color_count; i++) {
        GLuint texture = create_map(formats[i], GL_RGBA, WIDTH, HEIGHT);
        glBindFramebuffer(GL_READ_FRAMEBUFFER, framebuffers[0]);
        glReadBuffer(draw_buffers[i]);
        glBindFramebuffer(GL_DRAW_FRAMEBUFFER, framebuffers[1]);
        glFramebufferTexture2D(GL_DRAW_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture, 0);
        glBlitFramebuffer(0, 0, WIDTH, HEIGHT, 0, 0, WIDTH, HEIGHT, GL_COLOR_BUFFER_BIT, GL_NEAREST);
        glBindFramebuffer(GL_FRAMEBUFFER, framebuffers[1]);
        if (get_random_integer(2)) draw_random_batches(LIST);
        hash = hash * 31 + hash_pixels(WIDTH, HEIGHT, GL_RGBA);
        hash = hash * 31 + draw_with_texture(texture, 90);
        glDeleteTextures(1, &texture);
    }
    glDisable(GL_FRAMEBUFFER_SRGB);
    glDisable(GL_TEXTURE_CUBE_MAP_SEAMLESS);
    glDeleteRenderbuffers(COUNT(renderbuffers), renderbuffers);
    glDeleteFramebuffers(2, framebuffers);
    return hash;
}

/* A few large triangles and a mesh of small ones, all with one depth state. */
static void draw_shadow_casters(void) {
    glPushAttrib(GL_ALL_ATTRIB_BITS);
    set_random_geometry_state();
    glDisable(GL_POLYGON_SMOOTH);
    glPolygonMode(GL_BACK, GL_FILL);
    glEnable(GL_DEPTH_TEST);
    glDepthFunc(CHOOSE(GL_LESS, GL_LEQUAL, GL_GEQUAL, GL_ALWAYS));
    for (int draw = 0; draw < 3; draw++) {
        int count = draw == 1 ? 3 + get_random_integer(MAX_VERTEX_COUNT - 3) : 3 + get_random_integer(12);
        generate_vertices(count);
        glPushMatrix();
        glScalef(draw == 1 ? .4f : 4, draw == 1 ? .4f : 4, 1);
        submit_vertices(LIST, GL_TRIANGLE_STRIP, count);
        glPopMatrix();
    }
    glPopAttrib();
}

/* Draws a depth texture, and reads it in every way: sampling it sparsely and densely, and with further writes. */
static uint32_t draw_shadow_scene(void) {
    int width = 65 + get_random_integer(MAX_MAP_SIZE - 64), height = 65 + get_random_integer(MAX_MAP_SIZE - 64);
    GLenum format = choose_depth_format();
    GLuint framebuffer, texture = create_map(format, has_stencil(format) ? GL_DEPTH_STENCIL : GL_DEPTH_COMPONENT, width, height);
    glGenFramebuffers(1, &framebuffer);
    uint32_t hash = 0;
    for (int pass = 0; pass < 3; pass++) {
        glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
        GLenum attachment = has_stencil(format) ? GL_DEPTH_STENCIL_ATTACHMENT : GL_DEPTH_ATTACHMENT;
        glFramebufferTexture2D(GL_FRAMEBUFFER, attachment, GL_TEXTURE_2D, texture, 0);
        glDrawBuffer(GL_NONE), glReadBuffer(GL_NONE);
        glPushAttrib(GL_VIEWPORT_BIT | GL_DEPTH_BUFFER_BIT);
        glViewport(1, 1, width - 2, height - 2);
        glClearDepth(get_random_float(.5f, 1));
        if (pass == 0 || get_random_integer(4)) glClear(GL_DEPTH_BUFFER_BIT);
        get_random_integer(4) ? draw_shadow_casters() : draw_random_batches(BUFFERS);
        glPopAttrib();
        if (!get_random_integer(6)) hash = hash * 31 + hash_pixels(CHOOSE(9, width), CHOOSE(9, height), GL_DEPTH_COMPONENT);

        glBindTexture(GL_TEXTURE_2D, texture);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_COMPARE_MODE, CHOOSE(GL_NONE, GL_NONE, GL_COMPARE_R_TO_TEXTURE));
        if (!get_random_integer(6) && !has_stencil(format))
            glTexSubImage2D(GL_TEXTURE_2D, 0, 30, 30, 20, 20, GL_DEPTH_COMPONENT, GL_UNSIGNED_BYTE, (GLubyte[400]){0});
        glBindTexture(GL_TEXTURE_2D, 0);
        hash = hash * 31 + draw_with_texture(texture, CHOOSE(12, 30, 30, HEIGHT));
    }
    glDeleteFramebuffers(1, &framebuffer);
    glDeleteTextures(1, &texture);
    return hash;
}
