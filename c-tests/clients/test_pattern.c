/* Compares a window or buffer with the test pattern, without OpenGL. It is built as a library, which the Python clients
 * load too. */
#include "test_pattern.h"
#include <X11/Xutil.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { RED = 1, GREEN = 2, BLUE = 4 };

/* Returns the mask of the channels that are 255 at a pixel. The origin is the lower left corner. */
static int get_expected_channels(int x, int y, int width, int height) {
    if (y < height / 2) return x < width / 2 ? RED : GREEN;
    return x < width / 2 ? RED | GREEN | BLUE : BLUE;
}

static void exit_with_result(const char *error_message) {
    if (error_message) fprintf(stderr, "%s\n", error_message);
    _exit(error_message ? EXIT_FAILURE : EXIT_SUCCESS);
}

static void check_libraries_and_exit(void) {
    FILE *maps = fopen("/proc/self/maps", "r");
    const char *mesa_names[] = {"_mesa.so", "_dri.so", "libglapi", "libgallium", "libLLVM", "libOSMesa"};
    int has_fixgl = 0;
    for (char line[4096]; fgets(line, sizeof line, maps);) {
        for (size_t i = 0; i < sizeof mesa_names / sizeof *mesa_names; i++)
            if (strstr(line, mesa_names[i]) && !strstr(line, "/lib/fixgl/")) exit_with_result(line);
        has_fixgl |= strstr(line, "/fixgl/libGL.so.1") || strstr(line, "/libGLX_fixgl.so.0");
    }
    exit_with_result(has_fixgl ? NULL : "FixGL is not loaded");
}

static int window_matches_pattern(Display *display, Window window, const XWindowAttributes *attributes) {
    XImage *image = XGetImage(display, window, 0, 0, attributes->width, attributes->height, AllPlanes, ZPixmap);
    if (!image) return 0;
    unsigned long red = attributes->visual->red_mask, green = attributes->visual->green_mask,
                  blue = attributes->visual->blue_mask;
    int is_match = 1;
    for (int y = 0; y < attributes->height && is_match; y++) {
        for (int x = 0; x < attributes->width; x++) {
            int channels = get_expected_channels(x, attributes->height - 1 - y, attributes->width, attributes->height);
            unsigned long expected =
                (channels & RED ? red : 0) | (channels & GREEN ? green : 0) | (channels & BLUE ? blue : 0);
            is_match &= (XGetPixel(image, x, y) & (red | green | blue)) == expected;
        }
    }
    XDestroyImage(image);
    return is_match;
}

void exit_if_displayed(void) {
    static Display *display;
    static time_t start;
    if (!display) display = XOpenDisplay(NULL), start = time(NULL);

    Window top = DefaultRootWindow(display), ignored, *children;
    XWindowAttributes attributes;
    unsigned count;
    XQueryTree(display, top, &ignored, &ignored, &children, &count);
    for (unsigned i = 0; i < count; i++)
        if (XGetWindowAttributes(display, children[i], &attributes) && attributes.map_state == IsViewable)
            top = children[i];
    XFree(children);

    XGetWindowAttributes(display, top, &attributes);
    if (window_matches_pattern(display, top, &attributes)) check_libraries_and_exit();
    if (time(NULL) - start > 20) exit_with_result("the window does not show the test pattern after 20 s");
    usleep(10000);
}

void check_buffer_and_exit(const unsigned char *pixels, int width, int height) {
    for (int i = 0; i < width * height; i++) {
        int channels = get_expected_channels(i % width, i / width, width, height);
        for (int channel = 0; channel < 3; channel++)
            if (pixels[4 * i + channel] != (channels >> channel & 1) * 255)
                exit_with_result("the buffer differs from the test pattern");
    }
    check_libraries_and_exit();
}
