/* Contexts and drawables are valid only on their own X screen.
 * test-xvfb: -screen 1 64x64x24 -screen 2 64x64x8 -extension GLX
 */
#include "../x11.h"
#include <EGL/egl.h>

static GLXFBConfig choose_config_on_screen(int screen, const int *attributes) {
    int count;
    GLXFBConfig *configs = glXChooseFBConfig(display, screen, attributes, &count);
    if (!CHECK(configs)) exit(finish_test());
    GLXFBConfig best = configs[0];
    XFree(configs);
    return best;
}

static void test_glx_screen_mismatch(Window screen1_window, Pixmap screen1_pixmap) {
    GLXFBConfig screen0_config = choose_config_on_screen(0, NULL), screen1_config = choose_config_on_screen(1, NULL);
    GLXContext context = glXCreateNewContext(display, screen0_config, GLX_RGBA_TYPE, NULL, True);
    CHECK(!glXCreateNewContext(display, screen1_config, GLX_RGBA_TYPE, context, True));
    CHECK_X_ERROR(BadMatch);
    CHECK(!glXMakeCurrent(display, screen1_window, context));
    CHECK_X_ERROR(BadMatch);
    CHECK(!glXCreatePixmap(display, screen0_config, screen1_pixmap, NULL));
    CHECK_X_ERROR(BadMatch);
    CHECK(glXCreatePixmap(display, screen1_config, screen1_pixmap, NULL));
    CHECK_X_ERROR(Success);

    /* With no channel size requested, the smallest GLX_BUFFER_SIZE sorts first. */
    GLXFBConfig index_config = choose_config_on_screen(2, ATTRIBUTES(GLX_RENDER_TYPE, GLX_DONT_CARE));
    CHECK_EQUAL(get_config_attribute(index_config, GLX_RENDER_TYPE), GLX_COLOR_INDEX_BIT);
    GLXFBConfig rgba_config = choose_config_on_screen(2, ATTRIBUTES(GLX_RENDER_TYPE, GLX_DONT_CARE, GLX_RED_SIZE, 1));
    CHECK_EQUAL(get_config_attribute(rgba_config, GLX_RENDER_TYPE), GLX_RGBA_BIT);
}

static void test_egl_screen_mismatch(Window screen1_window, Pixmap screen1_pixmap) {
    EGLDisplay egl = eglGetDisplay(display);
    EGLConfig config;
    EGLint count;
    CHECK(eglInitialize(egl, NULL, NULL) && eglGetConfigs(egl, &config, 1, &count));
    CHECK(!eglCreateWindowSurface(egl, config, screen1_window, NULL) && eglGetError() == EGL_BAD_MATCH);
    CHECK(!eglCreatePixmapSurface(egl, config, screen1_pixmap, NULL) && eglGetError() == EGL_BAD_MATCH);
}

int main(void) {
    open_display();
    if (!CHECK(ScreenCount(display) == 3)) return finish_test();
    Window window = RootWindow(display, 1);
    Pixmap pixmap = XCreatePixmap(display, window, 4, 4, 24);
    test_glx_screen_mismatch(window, pixmap);
    test_egl_screen_mismatch(window, pixmap);
    return finish_test();
}
