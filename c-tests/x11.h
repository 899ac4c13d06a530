/* Helpers for the X11 tests: window creation, server-side pixel readback and X error capture. */
#ifndef X11_H
#define X11_H

#define GLX_GLXEXT_PROTOTYPES
#include "check.h"
#include <GL/glx.h>
#include <X11/Xutil.h>
#include <time.h>

enum { BLACK = 0x000000, RED = 0xFF0000, GREEN = 0x00FF00, BLUE = 0x0000FF, WHITE = 0xFFFFFF };

/* GLX error codes, as offsets from the extension's error base. */
enum {
    GLXBadContext = 0,
    GLXBadContextState = 1,
    GLXBadDrawable = 2,
    GLXBadPixmap = 3,
    GLXBadFBConfig = 9,
    GLXBadPbuffer = 10,
    GLXBadWindow = 12,
    GLXBadProfileARB = 13
};

static Display *display;
static int last_x_error, last_minor_code;

static inline int record_x_error(Display *source, XErrorEvent *error) {
    (void)source;
    last_x_error = error->error_code;
    last_minor_code = error->minor_code;
    return 0;
}

static inline void open_display(void) {
    display = XOpenDisplay(NULL);
    if (!CHECK(display)) exit(finish_test());
    XSetErrorHandler(record_x_error);
}

static inline int take_x_error(void) {
    XSync(display, False);
    int error = last_x_error;
    last_x_error = Success;
    return error;
}

static inline int get_glx_error_code(int offset) {
    int base = 0;
    glXQueryExtension(display, &base, NULL);
    return base + offset;
}

#define CHECK_X_ERROR(expected) CHECK_EQUAL(take_x_error(), expected)

/* A None-terminated attribute list. */
#define ATTRIBUTES(...) ((int[]){__VA_ARGS__, None})

static inline GLXFBConfig choose_config(const int *attributes) {
    int count;
    GLXFBConfig *configs = glXChooseFBConfig(display, DefaultScreen(display), attributes, &count);
    if (!CHECK(configs && count > 0)) exit(finish_test());
    GLXFBConfig best = configs[0];
    XFree(configs);
    return best;
}

static inline int get_config_attribute(GLXFBConfig config, int name) {
    int value = -1;
    CHECK_EQUAL(glXGetFBConfigAttrib(display, config, name, &value), Success);
    return value;
}

/* Creates and maps a window, and synchronizes with the server. */
static inline Window create_window(VisualID visual, int x, int width, int height) {
    int count;
    XVisualInfo *info = XGetVisualInfo(display, VisualIDMask, &(XVisualInfo){.visualid = visual}, &count);
    Window root = DefaultRootWindow(display);
    XSetWindowAttributes attributes = {.colormap = XCreateColormap(display, root, info->visual, AllocNone),
                                       .override_redirect = True};
    Window window = XCreateWindow(display, root, x, 0, width, height, 0, info->depth, InputOutput, info->visual,
                                  CWColormap | CWBorderPixel | CWBackPixel | CWOverrideRedirect, &attributes);
    XFree(info);
    XMapRaised(display, window);
    XSync(display, False);
    return window;
}

/* Creates a window and a context, and makes both current. */
static inline Window create_gl_window(GLXFBConfig config, int width, int height) {
    Window window = create_window(get_config_attribute(config, GLX_VISUAL_ID), 0, width, height);
    GLXContext context = glXCreateNewContext(display, config, GLX_RGBA_TYPE, NULL, True);
    if (!CHECK(glXMakeCurrent(display, window, context) && is_fixgl())) exit(finish_test());
    return window;
}

static inline void destroy_gl_window(Window window) {
    GLXContext context = glXGetCurrentContext();
    glXMakeCurrent(display, None, NULL);
    XDestroyWindow(display, window);
    glXDestroyContext(display, context);
}

/* Returns 0xRRGGBB at depth 24. The origin is the top left corner. */
static inline unsigned long read_server_pixel(Drawable drawable, int x, int y) {
    XImage *image = XGetImage(display, drawable, x, y, 1, 1, AllPlanes, ZPixmap);
    if (!image) return ~0ul;
    unsigned long pixel = XGetPixel(image, 0, 0);
    XDestroyImage(image);
    return pixel;
}

static inline void clear_to_rgb(unsigned rgb) {
    glClearColor((rgb >> 16 & 255) / 255.f, (rgb >> 8 & 255) / 255.f, (rgb & 255) / 255.f, 1);
    glClear(GL_COLOR_BUFFER_BIT);
}

static inline void fill_rectangle(unsigned rgb, int x, int y, int width, int height) {
    glScissor(x, y, width, height);
    glEnable(GL_SCISSOR_TEST);
    clear_to_rgb(rgb);
    glDisable(GL_SCISSOR_TEST);
}

static inline int count_shared_segments(void) {
    FILE *maps = fopen("/proc/self/maps", "r");
    int count = 0;
    for (char line[512]; fgets(line, sizeof line, maps);) count += strstr(line, "memfd:fixgl") != NULL;
    fclose(maps);
    return count;
}

static inline double get_time_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec + now.tv_nsec * 1e-9;
}

#endif
