/* Plain GLX, filling the screen. An argument of root, single, multisample or translucent selects the window type. */
#include <GL/glx.h>
#include <string.h>

#include "test_pattern.h"

int main(int argc, char **argv) {
    const char *window_type = argc > 1 ? argv[1] : "";
    Display *display = XOpenDisplay(NULL);
    Window window = DefaultRootWindow(display);
    int count, buffering = strcmp(window_type, "single") ? GLX_DOUBLEBUFFER : GLX_USE_GL;
    int visual_attributes[] = {GLX_RGBA, buffering, GLX_SAMPLES, strcmp(window_type, "multisample") ? 0 : 4, None};
    XVisualInfo *visual, visual_template = {.visualid = XVisualIDFromVisual(DefaultVisual(display, 0)), .depth = 32};
    if (!strcmp(window_type, "root")) {
        visual = XGetVisualInfo(display, VisualIDMask, &visual_template, &count);
    } else {
        visual = strcmp(window_type, "translucent") ? glXChooseVisual(display, 0, visual_attributes)
                                             : XGetVisualInfo(display, VisualDepthMask, &visual_template, &count);
        XSetWindowAttributes attributes = {.colormap = XCreateColormap(display, window, visual->visual, AllocNone)};
        window = XCreateWindow(display, window, 0, 0, DisplayWidth(display, 0) - 2, DisplayHeight(display, 0), 0,
                               visual->depth, InputOutput, visual->visual, CWColormap | CWBorderPixel, &attributes);
        XMapWindow(display, window);
    }
    glXMakeCurrent(display, window, glXCreateContext(display, visual, NULL, True));
    for (;;) {
        DRAW_TEST_PATTERN();
        if (buffering == GLX_DOUBLEBUFFER) glXSwapBuffers(display, window);
        else glFlush();
        exit_if_displayed();
    }
}
