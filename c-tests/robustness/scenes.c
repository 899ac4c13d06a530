/* Usage: scenes COUNT
 * Draws random scenes over random state, with and without multisampling. Checks that each method of submitting vertices
 * gives the same color, depth and stencil, and prints their hashes for comparison between runs. */
#include "../shaders.h"
#include "workload.h"
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <stddef.h>

#define CHOOSE(...) ((GLenum[]){__VA_ARGS__}[get_random_integer(COUNT(((GLenum[]){__VA_ARGS__})))])

enum { WIDTH = 203, HEIGHT = 141, MAX_VERTEX_COUNT = 9000, UNIT_COUNT = 2, SHORT_DRAW_COUNT = 2000 };
enum Submission { IMMEDIATE, LIST, ARRAYS, ELEMENTS, BUFFERS, LISTED_ARRAYS, SUBMISSION_COUNT };

static struct Vertex {
    GLfloat position[4], normal[3], tex_coords[UNIT_COUNT][4];
    GLubyte color[4], secondary_color[4];
} vertices[MAX_VERTEX_COUNT];

static GLfloat *get_random_color(void) {
    static GLfloat color[4];
    for (int i = 0; i < 4; i++) color[i] = get_random_float(0, 1);
    return color;
}

static int enable_randomly(GLenum capability, int odds) {
    int is_enabled = !get_random_integer(odds);
    (is_enabled ? glEnable : glDisable)(capability);
    return is_enabled;
}

static int uses_all_texture_formats;

static void set_random_texture(void) {
    static GLubyte texels[40 * 40 * 4 * 4];
    GLenum target = CHOOSE(GL_TEXTURE_2D, GL_TEXTURE_2D, GL_TEXTURE_2D, GL_TEXTURE_3D, GL_TEXTURE_CUBE_MAP);
    GLenum format = CHOOSE(GL_RGBA, GL_RGB, GL_ALPHA, GL_LUMINANCE_ALPHA, GL_INTENSITY);
    if (uses_all_texture_formats)
        format = CHOOSE(GL_RGBA16, GL_LUMINANCE16, GL_ALPHA16, GL_RGBA16F_ARB, GL_RGB32F_ARB, GL_LUMINANCE_ALPHA16F_ARB, GL_R8,
                        GL_INTENSITY32F_ARB, GL_RG16, GL_R32F, GL_SRGB8_EXT, GL_SRGB8_ALPHA8_EXT, GL_SLUMINANCE8_EXT, GL_LUMINANCE8,
                        GL_RGB10_A2, GL_COMPRESSED_RGBA, GL_COMPRESSED_SRGB_EXT);
    int width = CHOOSE(1, 8, 32, 37), height = CHOOSE(2, 16, 32, 21);
    for (int i = 0; i < width * 40 * 4 * 4; i++) texels[i] = get_random_integer(256);
    glTexParameteri(target, GL_GENERATE_MIPMAP, GL_TRUE);
    if (target == GL_TEXTURE_2D) glTexImage2D(target, 0, format, width, height, 0, GL_RGBA, GL_UNSIGNED_BYTE, texels);
    if (target == GL_TEXTURE_3D) glTexImage3D(target, 0, format, width, height, 4, 0, GL_RGBA, GL_UNSIGNED_BYTE, texels);
    for (int face = 0; face < 6 && target == GL_TEXTURE_CUBE_MAP; face++)
        glTexImage2D(GL_TEXTURE_CUBE_MAP_POSITIVE_X + face, 0, format, 8, 8, 0, GL_RGBA, GL_UNSIGNED_BYTE, texels + face);
    glEnable(target);
    glTexParameteri(target, GL_TEXTURE_MIN_FILTER, get_random_integer(2) ? GL_LINEAR : GL_NEAREST_MIPMAP_NEAREST + get_random_integer(4));
    glTexParameteri(target, GL_TEXTURE_MAG_FILTER, CHOOSE(GL_NEAREST, GL_LINEAR, GL_LINEAR));
    glTexParameteri(target, GL_TEXTURE_MAX_ANISOTROPY_EXT, CHOOSE(1, 1, 1, 8));
    for (GLenum axis = GL_TEXTURE_WRAP_S; axis <= GL_TEXTURE_WRAP_T; axis++)
        glTexParameteri(target, axis, CHOOSE(GL_REPEAT, GL_REPEAT, GL_CLAMP, GL_CLAMP_TO_EDGE, GL_MIRRORED_REPEAT));
    glTexEnvi(GL_TEXTURE_ENV, GL_TEXTURE_ENV_MODE, CHOOSE(GL_MODULATE, GL_MODULATE, GL_DECAL, GL_BLEND, GL_ADD, GL_COMBINE));
    glTexEnvi(GL_TEXTURE_ENV, GL_COMBINE_RGB, CHOOSE(GL_MODULATE, GL_ADD_SIGNED, GL_INTERPOLATE, GL_DOT3_RGB));
    glTexEnvi(GL_TEXTURE_ENV, GL_RGB_SCALE, 1 << get_random_integer(3));
    glTexEnvfv(GL_TEXTURE_ENV, GL_TEXTURE_ENV_COLOR, get_random_color());
    if (enable_randomly(GL_TEXTURE_GEN_S, 5))
        glTexGeni(GL_S, GL_TEXTURE_GEN_MODE, CHOOSE(GL_SPHERE_MAP, GL_EYE_LINEAR, GL_REFLECTION_MAP));
}

static void set_random_geometry_state(void) {
    glMatrixMode(GL_PROJECTION);
    glLoadIdentity();
    get_random_integer(2) ? glFrustum(-.3, .3, -.3, .3, .5, 4) : glOrtho(-1, 1, -1, 1, 0, 4);
    glMatrixMode(GL_MODELVIEW);
    glLoadIdentity();
    glTranslatef(get_random_integer(6) ? 0 : get_random_float(-3, 3), 0, -1.6f);
    glRotatef(get_random_float(0, 360), .3f, .5f, .8f);
    if (enable_randomly(GL_LIGHTING, 3)) {
        glEnable(GL_LIGHT0);
        glLightfv(GL_LIGHT0, GL_POSITION, get_random_color());
        glLightf(GL_LIGHT0, GL_SPOT_CUTOFF, CHOOSE(180, 180, 70));
        glLightModeli(GL_LIGHT_MODEL_TWO_SIDE, get_random_integer(2));
        glMaterialfv(GL_FRONT, GL_SPECULAR, get_random_color());
        glMaterialf(GL_FRONT, GL_SHININESS, get_random_float(0, 60));
    }
    GLenum capabilities[] = {GL_CULL_FACE, GL_CLIP_PLANE0, GL_NORMALIZE, GL_POLYGON_OFFSET_FILL, GL_POLYGON_SMOOTH, GL_COLOR_SUM,
                     GL_LINE_SMOOTH, GL_LINE_STIPPLE, GL_POINT_SMOOTH, GL_SAMPLE_ALPHA_TO_COVERAGE, GL_FOG};
    for (int i = 0; i < COUNT(capabilities); i++) enable_randomly(capabilities[i], 5);
    glClipPlane(GL_CLIP_PLANE0, (GLdouble[]){.3, -.7, .2, get_random_float(0, 1)});
    glShadeModel(CHOOSE(GL_SMOOTH, GL_SMOOTH, GL_FLAT));
    glPolygonMode(GL_BACK, CHOOSE(GL_FILL, GL_FILL, GL_FILL, GL_FILL, GL_LINE, GL_POINT));
    glPolygonOffset(get_random_float(-2, 2), 3);
    glLineStipple(1 + get_random_integer(3), 0x3C95);
    glLineWidth(get_random_integer(2) ? 1 : get_random_float(1, 6));
    glPointSize(get_random_float(1, 9));
    glFogi(GL_FOG_MODE, CHOOSE(GL_LINEAR, GL_EXP, GL_EXP2));
}

static void set_random_fragment_state(void) {
    for (int unit = 0; unit < UNIT_COUNT; unit++) {
        glActiveTexture(GL_TEXTURE0 + unit);
        if (!get_random_integer(2 + unit)) set_random_texture();
    }
    static const GLenum blend_factors[][2] = {{GL_ONE, GL_ONE},       {GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA},
                                      {GL_SRC_ALPHA, GL_ONE}, {GL_ONE, GL_ONE_MINUS_SRC_ALPHA},
                                      {GL_ZERO, GL_SRC_COLOR}, {GL_ONE_MINUS_DST_ALPHA, GL_DST_COLOR}};
    const GLenum *factors = blend_factors[get_random_integer(COUNT(blend_factors))];
    glBlendFunc(factors[0], factors[1]);
    glBlendEquation(get_random_integer(5) ? GL_FUNC_ADD : CHOOSE(GL_MIN, GL_FUNC_SUBTRACT));
    enable_randomly(GL_BLEND, 2);
    if (enable_randomly(GL_DEPTH_TEST, 1 + get_random_integer(2))) glDepthFunc(get_random_integer(2) ? GL_LESS : GL_NEVER + get_random_integer(8));
    if (enable_randomly(GL_ALPHA_TEST, 5)) glAlphaFunc(GL_GREATER, get_random_float(0, .7f));
    if (enable_randomly(GL_COLOR_LOGIC_OP, 12)) glLogicOp(GL_CLEAR + get_random_integer(16));
    if (enable_randomly(GL_SCISSOR_TEST, 5)) glScissor(get_random_integer(50), 13, 101, 90);
    if (enable_randomly(GL_STENCIL_TEST, 4)) {
        glStencilFunc(CHOOSE(GL_ALWAYS, GL_LEQUAL, GL_NOTEQUAL), 1, 3);
        glStencilOp(GL_INVERT, GL_DECR_WRAP, CHOOSE(GL_INCR, GL_REPLACE));
    }
    glDepthMask(get_random_integer(5) != 0);
    glColorMask(1, get_random_integer(8) != 0, 1, 1);
    if (get_random_integer(6) == 0) glDisable(GL_MULTISAMPLE);
}

/* A random walk, so that a long draw has small primitives. */
static void generate_vertices(int count) {
    int is_white = !get_random_integer(3);
    float step = 3.f / sqrtf(count + 1), position[3] = {0};
    for (struct Vertex *vertex = vertices; vertex < vertices + count; vertex++) {
        for (int i = 0; i < 4; i++) {
            if (i < 3) vertex->position[i] = position[i] = position[i] * .99f + get_random_float(-step, step) / 2;
            if (i < 3) vertex->normal[i] = get_random_float(-1, 1);
            vertex->color[i] = is_white ? 255 : get_random_integer(256);
            vertex->secondary_color[i] = get_random_integer(64);
            for (int unit = 0; unit < UNIT_COUNT; unit++) vertex->tex_coords[unit][i] = i < 3 ? get_random_float(-step, step) : 1;
        }
        vertex->position[3] = 1;
    }
}

static void draw_immediate_mode(GLenum mode, int count) {
    glBegin(mode);
    for (struct Vertex *vertex = vertices; vertex < vertices + count; vertex++) {
        glColor4ubv(vertex->color);
        glSecondaryColor3ubv(vertex->secondary_color);
        glNormal3fv(vertex->normal);
        for (int unit = 0; unit < UNIT_COUNT; unit++) glMultiTexCoord4fv(GL_TEXTURE0 + unit, vertex->tex_coords[unit]);
        glVertex4fv(vertex->position);
    }
    glEnd();
}

static void draw_arrays(enum Submission submission, GLenum mode, int count) {
    static GLushort indices[MAX_VERTEX_COUNT];
    for (int i = 0; i < count; i++) indices[i] = i;
    glBindBuffer(GL_ARRAY_BUFFER, submission == BUFFERS);
    if (submission == BUFFERS) glBufferData(GL_ARRAY_BUFFER, count * sizeof *vertices, vertices, GL_STREAM_DRAW);
#define ARRAY(name, field) \
    (glEnableClientState(name), sizeof *vertices), (void *)(base + offsetof(struct Vertex, field))
    uintptr_t base = submission == BUFFERS ? 0 : (uintptr_t)vertices;
    glVertexPointer(3, GL_FLOAT, ARRAY(GL_VERTEX_ARRAY, position));
    glNormalPointer(GL_FLOAT, ARRAY(GL_NORMAL_ARRAY, normal));
    glColorPointer(4, GL_UNSIGNED_BYTE, ARRAY(GL_COLOR_ARRAY, color));
    glSecondaryColorPointer(3, GL_UNSIGNED_BYTE, ARRAY(GL_SECONDARY_COLOR_ARRAY, secondary_color));
    for (int unit = 0; unit < UNIT_COUNT; unit++, base += sizeof vertices->tex_coords[0]) {
        glClientActiveTexture(GL_TEXTURE0 + unit);
        glTexCoordPointer(3 + unit, GL_FLOAT, ARRAY(GL_TEXTURE_COORD_ARRAY, tex_coords));
    }
    submission == ELEMENTS ? glDrawElements(mode, count, GL_UNSIGNED_SHORT, indices) : glDrawArrays(mode, 0, count);
}

static void submit_vertices(enum Submission submission, GLenum mode, int count) {
    int uses_list = submission == LIST || submission == LISTED_ARRAYS;
    if (uses_list) glNewList(1, GL_COMPILE);
    submission <= LIST ? draw_immediate_mode(mode, count) : draw_arrays(submission, mode, count);
    if (uses_list) glEndList(), glCallList(1);
}

/* Many short draws, partly outside the viewport, so that batches end between them at indices that depend on the thread
 * count. With XOR no draw hides a difference in an earlier one. */
static void draw_short_primitives(enum Submission submission) {
    glPushAttrib(GL_ALL_ATTRIB_BITS);
    set_random_geometry_state();
    glScalef(3, 3, 1);
    if (get_random_integer(4)) glEnable(GL_LINE_STIPPLE);
    glEnable(GL_COLOR_LOGIC_OP);
    glLogicOp(GL_XOR);
    glPolygonMode(GL_FRONT_AND_BACK, CHOOSE(GL_LINE, GL_LINE, GL_POINT));
    for (int draw = 0; draw < SHORT_DRAW_COUNT; draw++) {
        int count = 3 + get_random_integer(6);
        generate_vertices(count);
        submit_vertices(submission, CHOOSE(GL_LINE_STRIP, GL_LINE_LOOP, GL_QUADS, GL_POLYGON), count);
    }
    glPopAttrib();
}

/* The shaders cover the elementary functions, divergent loops, dynamic indices, derivatives, discard and 8-bit modulation. */
static const char *const VERTEX_SHADERS[] = {
    NULL,
    "void main() { gl_Position = ftransform(); gl_FrontColor = gl_Color; gl_TexCoord[0] = gl_MultiTexCoord0; }",
    "void main() { vec4 p = gl_Vertex + 0.1 * sin(9.0 * gl_Vertex.yzxw); gl_ClipVertex = gl_ModelViewMatrix * p;"
    " gl_Position = gl_ModelViewProjectionMatrix * p; gl_TexCoord[0] = gl_MultiTexCoord1; gl_BackColor = gl_Color;"
    " gl_FrontColor = gl_LightSource[int(gl_Color.r * 3.0)].diffuse * abs(normalize(gl_NormalMatrix * gl_Normal)).xyzz; }",
};
static const char *const FRAGMENT_SHADERS[] = {
    NULL,
    "uniform sampler2D image; void main() { gl_FragColor = texture2D(image, gl_TexCoord[0].st) * gl_Color; }",
    "void main() { vec4 c = gl_Color; for (float i = 0.0; i < 6.0 * c.a; i++) { if (c.r > 0.9) break; c += 0.1 * cos(c.gbar); }"
    " gl_FragColor = fract(pow(c, vec4(2.2)) + log2(gl_TexCoord[0]) + atan(c.r, c.g) + exp(gl_FragCoord.z)); }",
    "uniform sampler2D image; void main() { vec4 t = texture2DProj(image, gl_TexCoord[0], gl_Color.b); if (t.g < 0.2) discard;"
    " gl_FragColor = texture2D(image, t.rg) + fwidth(gl_Color); gl_FragDepth = gl_FragCoord.z * t.a; }",
};

static void use_random_shaders(void) {
    const char *vertex_shader = VERTEX_SHADERS[get_random_integer(COUNT(VERTEX_SHADERS))];
    glDeleteProgram(use_sources(vertex_shader, FRAGMENT_SHADERS[get_random_integer(COUNT(FRAGMENT_SHADERS))]));
    /* A shader reads the 2D texture even if it is disabled, so that must not be left from an earlier scene. */
    glActiveTexture(GL_TEXTURE0);
    while (!glIsEnabled(GL_TEXTURE_2D)) set_random_texture();
}

static int uses_shaders;

static void draw_random_batches(enum Submission submission) {
    for (int batch = 0; batch < 6; batch++) {
        glPushAttrib(GL_ALL_ATTRIB_BITS);
        set_random_geometry_state();
        set_random_fragment_state();
        int count = 3 + get_random_integer(get_random_integer(12) ? CHOOSE(12, 200) : MAX_VERTEX_COUNT - 3);
        generate_vertices(count);
        GLenum mode = count > 200 ? CHOOSE(GL_TRIANGLES, GL_QUAD_STRIP, GL_LINE_STRIP, GL_LINES) : get_random_integer(10);
        if (uses_shaders) use_random_shaders();
        submit_vertices(submission, mode, count);
        glUseProgram(0);
        glPopAttrib();
    }
}

#include "offscreen_scenes.h"

static void draw_scene(int seed, enum Submission submission, uint32_t hashes[3]) {
    random_state = seed, uses_shaders = seed % 3 == 2;
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
    draw_random_batches(submission);
    if (seed % 4 == 0) draw_short_primitives(submission);
    static GLuint pixels[WIDTH * HEIGHT];
    GLenum formats[] = {GL_RGBA, GL_DEPTH_COMPONENT, GL_STENCIL_INDEX};
    for (int i = 0; i < 3; i++) {
        glReadPixels(0, 0, WIDTH, HEIGHT, formats[i], i ? GL_UNSIGNED_INT : GL_UNSIGNED_BYTE, pixels);
        hashes[i] = hash_bytes(pixels, sizeof pixels);
    }
    CHECK_ERROR(GL_NO_ERROR);
}

static void open_pbuffer(int samples) {
    EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, NULL, NULL);
    EGLint attributes[] = {EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RENDERABLE_TYPE, EGL_OPENGL_BIT, EGL_ALPHA_SIZE, 8,
                       EGL_STENCIL_SIZE, 8, EGL_SAMPLES, samples, EGL_NONE};
    EGLint size[] = {EGL_WIDTH, WIDTH, EGL_HEIGHT, HEIGHT, EGL_NONE}, count;
    EGLConfig config;
    CHECK(eglInitialize(display, NULL, NULL) && eglBindAPI(EGL_OPENGL_API));
    CHECK(eglChooseConfig(display, attributes, &config, 1, &count) && count == 1);
    EGLSurface surface = eglCreatePbufferSurface(display, config, size);
    CHECK(eglMakeCurrent(display, surface, surface, eglCreateContext(display, config, EGL_NO_CONTEXT, NULL)));
    CHECK(is_fixgl() && get_integer(GL_SAMPLES) == samples);
}

int main(int argument_count, char **arguments) {
    int count = argument_count == 2 ? atoi(arguments[1]) : 0;
    for (int samples = 0; samples <= 4; samples += 4) {
        open_pbuffer(samples);
        for (int seed = 0; seed < count; seed++) {
            uint32_t first[3], other[3];
            enum Submission submission = 1 + seed % (SUBMISSION_COUNT - 1);
            draw_scene(seed, IMMEDIATE, first);
            draw_scene(seed, submission, other);
            CHECK_THAT(!memcmp(first, other, sizeof first), "scene %d, %d samples: submission method %d differs", seed, samples, submission);
            printf("scene %d, %d samples: color %08x, depth %08x, stencil %08x\n", seed, samples, first[0], first[1],
                   first[2]);
            random_state = seed + 1000 * samples;
            printf("offscreen scene %d, %d samples: formats %08x", seed, samples, draw_formats_scene());
            printf(", shadows %08x\n", draw_shadow_scene());
            CHECK_ERROR(GL_NO_ERROR);
        }
    }
    return finish_test();
}
