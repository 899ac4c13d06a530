/* Draws index 7, which the color map makes orange, into the left half of a PseudoColor window, over index 200. */
#include "../x11.h"

enum { SIZE = 64 };

static void test_visual(int *attributes) {
    XVisualInfo *info = glXChooseVisual(display, DefaultScreen(display), attributes);
    if (!CHECK(info && info->class == PseudoColor)) exit(finish_test());
    int value = -1;
    glXGetConfig(display, info, GLX_RGBA, &value), CHECK_EQUAL(value, 0);
    glXGetConfig(display, info, GLX_BUFFER_SIZE, &value), CHECK_EQUAL(value, 8);

    Window window = create_window(info->visualid, 0, SIZE, SIZE);
    Colormap colormap = XCreateColormap(display, window, info->visual, AllocAll);
    XColor orange = {.pixel = 7, .red = 0xFFFF, .green = 0x8080, .flags = DoRed | DoGreen | DoBlue};
    XStoreColor(display, colormap, &orange);
    XSetWindowColormap(display, window, colormap);
    GLXContext context = glXCreateContext(display, info, NULL, True);
    CHECK(glXMakeCurrent(display, window, context) && get_integer(GL_INDEX_MODE));
    glXQueryContext(display, context, GLX_RENDER_TYPE, &value), CHECK_EQUAL(value, GLX_COLOR_INDEX_TYPE);

    glClearIndex(200), glClear(GL_COLOR_BUFFER_BIT);
    glIndexi(7), glRecti(-1, -1, 0, 1);
    glXSwapBuffers(display, window), glXWaitGL();
    CHECK_EQUAL(read_server_pixel(window, 8, 8), 7), CHECK_EQUAL(read_server_pixel(window, 56, 8), 200);
    CHECK_X_ERROR(Success);

    GLXContext rgba =
        glXCreateNewContext(display, choose_config(ATTRIBUTES(GLX_RED_SIZE, 1)), GLX_RGBA_TYPE, NULL, True);
    CHECK(!glXMakeCurrent(display, window, rgba)), CHECK_X_ERROR(BadMatch);
    glXDestroyContext(display, rgba);
    destroy_gl_window(window);
    XFree(info);
}

int main(void) {
    open_display();
    test_visual(ATTRIBUTES(GLX_DOUBLEBUFFER, GLX_DEPTH_SIZE, 16));
    test_visual(ATTRIBUTES(GLX_BUFFER_SIZE, 4));
    GLXFBConfig config = choose_config(ATTRIBUTES(GLX_RENDER_TYPE, GLX_COLOR_INDEX_BIT));
    CHECK_EQUAL(get_config_attribute(config, GLX_X_VISUAL_TYPE), GLX_PSEUDO_COLOR);
    CHECK(!glXCreateNewContext(display, config, GLX_RGBA_TYPE, NULL, True)), CHECK_X_ERROR(BadMatch);
    return finish_test();
}
