/* GLX extension functions and threads through libglvnd. Screen 1 has Mesa as its vendor.
 * test-linkage: glvnd
 * test-packages: libglx-mesa0
 * test-environment: __GLX_FORCE_VENDOR_LIBRARY_1=mesa
 * test-xvfb: -screen 1 64x64x24
 */
#include "../x11.h"
#include <pthread.h>

#define RESOLVE(name) ((__typeof__(&name))glXGetProcAddress((const GLubyte *)#name))

static void test_swap_control(GLXFBConfig config) {
    CHECK_EQUAL(RESOLVE(glXSwapIntervalSGI)(1), GLX_BAD_CONTEXT);
    Window window = create_gl_window(config, 20, 20);
    RESOLVE(glXSwapIntervalEXT)(display, window, 3);
    CHECK_EQUAL(RESOLVE(glXGetSwapIntervalMESA)(), 3);
    CHECK_EQUAL(RESOLVE(glXSwapIntervalSGI)(2), 0);
    CHECK_EQUAL(RESOLVE(glXGetSwapIntervalMESA)(), 2);
    CHECK_EQUAL(RESOLVE(glXSwapIntervalMESA)(0), 0);
    CHECK_EQUAL(RESOLVE(glXGetSwapIntervalMESA)(), 0);
    RESOLVE(glXSwapIntervalEXT)(display, 0x1234, 1);
    CHECK_X_ERROR(BadWindow);
    destroy_gl_window(window);
}

/* Core functions accept the objects only if their dispatch functions have recorded the vendor. */
static void test_sgix_objects(int screen, int expects_fixgl) {
    XVisualInfo *visual = glXChooseVisual(display, screen, ATTRIBUTES(GLX_RGBA, GLX_DOUBLEBUFFER));
    GLXFBConfig config = RESOLVE(glXGetFBConfigFromVisualSGIX)(display, visual);
    CHECK_EQUAL(get_config_attribute(config, GLX_VISUAL_ID), visual->visualid);
    GLXPbuffer pbuffer = RESOLVE(glXCreateGLXPbufferSGIX)(display, config, 12, 8, NULL);
    unsigned width = 0;
    glXQueryDrawable(display, pbuffer, GLX_WIDTH, &width);
    CHECK_EQUAL(width, 12);
    GLXContext context = RESOLVE(glXCreateContextWithConfigSGIX)(display, config, GLX_RGBA_TYPE, NULL, True);
    CHECK(RESOLVE(glXMakeCurrentReadSGI)(display, pbuffer, pbuffer, context) && glXGetCurrentContext() == context);
    CHECK_EQUAL(RESOLVE(glXGetCurrentReadDrawableSGI)(), pbuffer);
    CHECK_EQUAL(is_fixgl(), expects_fixgl);
    clear_to_rgb(BLUE);
    CHECK_PIXEL(11, 7, 0, 0, 255, 255);
    if (expects_fixgl) {
        Pixmap pixmap = XCreatePixmap(display, RootWindow(display, screen), 4, 4, visual->depth);
        GLXPixmap glx_pixmap = RESOLVE(glXCreateGLXPixmapWithConfigSGIX)(display, config, pixmap);
        glXQueryDrawable(display, glx_pixmap, GLX_WIDTH, &width);
        CHECK_EQUAL(width, 4);
    }
    glXMakeCurrent(display, None, NULL);
    RESOLVE(glXDestroyGLXPbufferSGIX)(display, pbuffer);
    glXDestroyContext(display, context);
    CHECK_X_ERROR(Success);
}

static void test_every_advertised_function_has_a_dispatcher(GLXFBConfig config) {
    int count = 0, value = 0;
    CHECK(RESOLVE(glXChooseFBConfigSGIX)(display, 0, ATTRIBUTES(GLX_RED_SIZE, 8), &count) && count > 0);
    CHECK(RESOLVE(glXGetFBConfigAttribSGIX)(display, config, GLX_RED_SIZE, &value) == Success && value == 8);
    CHECK(RESOLVE(glXGetVisualFromFBConfigSGIX)(display, config));
    CHECK(RESOLVE(glXCreateContextAttribsARB)(display, config, NULL, True, NULL));
    GLXPbuffer pbuffer = glXCreatePbuffer(display, config, ATTRIBUTES(GLX_PBUFFER_WIDTH, 5, GLX_PBUFFER_HEIGHT, 6));
    unsigned height = 0;
    RESOLVE(glXQueryGLXPbufferSGIX)(display, pbuffer, GLX_HEIGHT, &height);
    CHECK_EQUAL(height, 6);
    unsigned long mask = 0;
    RESOLVE(glXSelectEventSGIX)(display, pbuffer, GLX_PBUFFER_CLOBBER_MASK);
    RESOLVE(glXGetSelectedEventSGIX)(display, pbuffer, &mask);
    CHECK_EQUAL(mask, GLX_PBUFFER_CLOBBER_MASK);
}

static void *draw_in_own_context(void *color) {
    GLXFBConfig config = choose_config(ATTRIBUTES(GLX_DOUBLEBUFFER, True));
    unsigned rgb = (size_t)color;
    Window window = create_window(get_config_attribute(config, GLX_VISUAL_ID), rgb * 20, 16, 16);
    CHECK(glXMakeCurrent(display, window, glXCreateNewContext(display, config, GLX_RGBA_TYPE, NULL, True)));
    for (int frame = 0; frame < 30; frame++) {
        RESOLVE(glColor3ub)(frame, 0, rgb);
        RESOLVE(glRecti)(-1, -1, 1, 1);
        glXSwapBuffers(display, window);
        glXWaitGL();
        CHECK_EQUAL(read_server_pixel(window, 8, 8), frame << 16 | rgb);
    }
    CHECK(is_fixgl());
    return NULL;
}

int main(void) {
    XInitThreads();
    open_display();
    CHECK(!strcmp(glXQueryServerString(display, 0, GLX_VENDOR), "FixGL"));
    test_sgix_objects(0, 1);
    test_sgix_objects(1, 0);
    GLXFBConfig config = choose_config(ATTRIBUTES(GLX_DOUBLEBUFFER, True));
    test_swap_control(config);
    test_every_advertised_function_has_a_dispatcher(config);
    pthread_t threads[4];
    for (size_t i = 0; i < COUNT(threads); i++) pthread_create(&threads[i], NULL, draw_in_own_context, (void *)i);
    for (int i = 0; i < COUNT(threads); i++) pthread_join(threads[i], NULL);
    CHECK_X_ERROR(Success);
    return finish_test();
}
