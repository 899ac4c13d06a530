/* Contexts and surfaces from GLX, EGL and OSMesa, and the cases that time them. */
#include "features.h"
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GL/glx.h>
#include <GL/osmesa.h>

/* OSMesa is preloaded for the cases that use it, because Mesa's has gl* functions of its own. */
#pragma weak OSMesaCreateContextExt
#pragma weak OSMesaDestroyContext
#pragma weak OSMesaMakeCurrent

static struct { Display *display; GLXFBConfig config; GLXDrawable drawable; GLXContext context; } glx;
static struct { EGLDisplay display; EGLConfig config; EGLSurface surface; EGLContext context; } egl;
static OSMesaContext osmesa;
static void *pixels;

static Window create_window(void) {
    XVisualInfo *visual = glXGetVisualFromFBConfig(glx.display, glx.config);
    if (!visual) exit_with_error("no visual");
    Window root = DefaultRootWindow(glx.display);
    XSetWindowAttributes attributes = {.colormap = XCreateColormap(glx.display, root, visual->visual, AllocNone)};
    Window window = XCreateWindow(glx.display, root, 0, 0, width, height, 0, visual->depth, InputOutput, visual->visual,
                                  CWColormap | CWBorderPixel, &attributes);
    XMapWindow(glx.display, window);
    XSync(glx.display, False);
    return window;
}

static GLXContext bind_new_glx_context(void) {
    GLXContext context = glXCreateNewContext(glx.display, glx.config, GLX_RGBA_TYPE, NULL, True);
    if (!context || !glXMakeCurrent(glx.display, glx.drawable, context)) exit_with_error("no GLX context");
    return context;
}

static void initialize_glx(SurfaceType surface) {
    if (!(glx.display = XOpenDisplay(NULL))) exit_with_error("no display");
    int is_window = surface == WINDOW_16_BIT, bits = is_window ? 0 : 8, count;
    int config_attributes[] = {GLX_DRAWABLE_TYPE,
                               is_window ? GLX_WINDOW_BIT : GLX_PBUFFER_BIT,
                               GLX_DOUBLEBUFFER,
                               is_window,
                               GLX_RED_SIZE,
                               bits,
                               GLX_STENCIL_SIZE,
                               bits,
                               GLX_DEPTH_SIZE,
                               16,
                               GLX_SAMPLES,
                               surface == MULTISAMPLED ? 4 : 0,
                               GLX_ACCUM_RED_SIZE,
                               surface == WITH_ACCUM_BUFFER ? 16 : 0,
                               None};
    GLXFBConfig *configs = glXChooseFBConfig(glx.display, DefaultScreen(glx.display), config_attributes, &count);
    if (!configs) exit_with_error("no matching GLXFBConfig");
    /* Deeper color sorts first. */
    for (int red = 32, i = 0; red > 8 && i < count; i++)
        glXGetFBConfigAttrib(glx.display, glx.config = configs[i], GLX_RED_SIZE, &red);
    int size[] = {GLX_PBUFFER_WIDTH, width, GLX_PBUFFER_HEIGHT, height, None};
    glx.drawable = is_window ? create_window() : glXCreatePbuffer(glx.display, glx.config, size);
    glx.context = bind_new_glx_context();
}

static EGLContext bind_new_egl_context(void) {
    EGLContext context = eglCreateContext(egl.display, egl.config, EGL_NO_CONTEXT, NULL);
    if (!context || !eglMakeCurrent(egl.display, egl.surface, egl.surface, context)) exit_with_error("no EGL context");
    return context;
}

static void initialize_egl(void) {
    EGLint config_attributes[] = {EGL_SURFACE_TYPE,
                                  EGL_PBUFFER_BIT,
                                  EGL_RENDERABLE_TYPE,
                                  EGL_OPENGL_BIT,
                                  EGL_DEPTH_SIZE,
                                  24,
                                  EGL_RED_SIZE,
                                  8,
                                  EGL_ALPHA_SIZE,
                                  8,
                                  EGL_NONE};
    EGLint size[] = {EGL_WIDTH, width, EGL_HEIGHT, height, EGL_NONE}, count = 0;
    EGLConfig configs[64];
    egl.display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY, NULL);
    eglInitialize(egl.display, NULL, NULL);
    eglBindAPI(EGL_OPENGL_API);
    eglChooseConfig(egl.display, config_attributes, configs, 64, &count);
    for (EGLint red = 32, i = 0; red > 8 && i < count; i++)
        eglGetConfigAttrib(egl.display, egl.config = configs[i], EGL_RED_SIZE, &red);
    egl.surface = eglCreatePbufferSurface(egl.display, egl.config, size);
    egl.context = bind_new_egl_context();
}

static void bind_osmesa(OSMesaContext context) {
    GLenum type = parameters[0] == OSMESA_RGB_565 ? GL_UNSIGNED_SHORT_5_6_5 : GL_UNSIGNED_BYTE;
    if (!OSMesaMakeCurrent(context, pixels, type, width, height)) exit_with_error("no OSMesa context");
}

static OSMesaContext bind_new_osmesa_context(void) {
    if (!OSMesaCreateContextExt) exit_with_error("OSMesa is not loaded");
    OSMesaContext context = OSMesaCreateContextExt(parameters[0], 24, 8, 0, NULL);
    bind_osmesa(context);
    return context;
}

void create_surface(SurfaceType surface) {
    pixels = calloc((size_t)width * height, 4);
    if (surface == OSMESA) osmesa = bind_new_osmesa_context();
    else if (surface == EGL) initialize_egl();
    else initialize_glx(surface);
}

static void prepare_small_torus(void) { prepare_torus(16); }

static void draw_and_read(void) {
    draw_torus();
    glReadPixels(0, 0, width, height, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
}

static void draw_and_swap(void) {
    draw_torus();
    glXSwapBuffers(glx.display, glx.drawable);
}

static void bind_and_draw(void) {
    bind_osmesa(osmesa);
    draw_torus();
}

static void draw_first_frame(void) {
    clear_buffers();
    draw_rectangle(0, 0, 1, 1);
    glFinish();
}

static void recreate_glx_context(void) {
    GLXContext context = bind_new_glx_context();
    draw_first_frame();
    glXMakeCurrent(glx.display, glx.drawable, glx.context);
    glXDestroyContext(glx.display, context);
}

static void recreate_egl_context(void) {
    EGLContext context = bind_new_egl_context();
    draw_first_frame();
    eglMakeCurrent(egl.display, egl.surface, egl.surface, egl.context);
    eglDestroyContext(egl.display, context);
}

static void recreate_osmesa_context(void) {
    OSMesaContext context = bind_new_osmesa_context();
    draw_first_frame();
    bind_osmesa(osmesa);
    OSMesaDestroyContext(context);
}

static GLXContext second_context;

static void create_second_context(void) { second_context = bind_new_glx_context(); }

static void switch_contexts(void) {
    REPEAT(i, 20) {
        glXMakeCurrent(glx.display, glx.drawable, i % 2 ? glx.context : second_context);
        draw_rectangle(0, 0, 0.1f, 0.1f);
    }
}

const Feature surface_features[] = {
    FEATURE_ON(PBUFFER, 256, "context-glx", NULL, recreate_glx_context, 0),
    FEATURE_ON(PBUFFER, 256, "context-switch", create_second_context, switch_contexts, 0),
    FEATURE_ON(EGL, 256, "context-egl", NULL, recreate_egl_context, 0),
    FEATURE_ON(OSMESA, 256, "context-osmesa", NULL, recreate_osmesa_context, OSMESA_RGBA),
    FEATURE_ON(EGL, 64, "egl-64", prepare_small_torus, draw_and_read, 0),
    FEATURE_ON(EGL, 256, "egl-256", prepare_small_torus, draw_and_read, 0),
    FEATURE_ON(OSMESA, 64, "osmesa-64", prepare_small_torus, draw_torus, OSMESA_RGBA),
    FEATURE_ON(OSMESA, 256, "osmesa-256", prepare_small_torus, draw_torus, OSMESA_RGBA),
    FEATURE_ON(OSMESA, 0, "osmesa-rgba", prepare_small_torus, draw_torus, OSMESA_RGBA),
    FEATURE_ON(OSMESA, 0, "osmesa-rgb", prepare_small_torus, draw_torus, OSMESA_RGB),
    FEATURE_ON(OSMESA, 0, "osmesa-565", prepare_small_torus, draw_torus, OSMESA_RGB_565),
    FEATURE_ON(OSMESA, 0, "osmesa-rebind", prepare_small_torus, bind_and_draw, OSMESA_RGBA),
    FEATURE_ON(WINDOW_16_BIT, 0, "window-16-bit", prepare_small_torus, draw_and_swap, 0),
    FEATURE_ON(PBUFFER, 640, "scale-pixels-1", prepare_small_torus, draw_torus, 0),
    FEATURE_ON(PBUFFER, 2024, "scale-pixels-10", prepare_small_torus, draw_torus, 0),
    {0},
};
