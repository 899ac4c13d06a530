/* Under RLIMIT_AS, creating contexts and surfaces ends with an error, and the current context still draws. */
#include "../process.h"
#include "../x11.h"
#include <EGL/egl.h>
#include <sys/resource.h>

static void limit_address_space(void) {
    clear_to_rgb(RED);
    glFinish();
    rlim_t limit = (read_process_status("VmSize:") << 10) + (24 << 20);
    CHECK(!setrlimit(RLIMIT_AS, &(struct rlimit){limit, limit}));
}

static void check_drawing(void) {
    clear_to_rgb(GREEN);
    CHECK_PIXEL(0, 0, 0, 255, 0, 255);
}

static void test_osmesa_contexts(void) {
    create_context(8, 8);
    limit_address_space();
    while (OSMesaCreateContext(OSMESA_RGBA, NULL)) continue;
    check_drawing();
}

static void test_glx_objects(void) {
    open_display();
    GLXFBConfig config = choose_config(NULL);
    create_gl_window(config, 8, 8);
    limit_address_space();
    while (glXCreateNewContext(display, config, GLX_RGBA_TYPE, NULL, True)) continue;
    CHECK_X_ERROR(BadAlloc);
    while (glXCreatePbuffer(display, config, NULL)) continue;
    CHECK_X_ERROR(BadAlloc);
    check_drawing();
}

static void test_egl_objects(void) {
    EGLDisplay egl = eglGetDisplay(EGL_DEFAULT_DISPLAY);
    EGLConfig config;
    EGLint count;
    CHECK(eglInitialize(egl, NULL, NULL) && eglBindAPI(EGL_OPENGL_API) && eglChooseConfig(egl, NULL, &config, 1, &count));
    EGLSurface surface = eglCreatePbufferSurface(egl, config, (EGLint[]){EGL_WIDTH, 8, EGL_HEIGHT, 8, EGL_NONE});
    CHECK(eglMakeCurrent(egl, surface, surface, eglCreateContext(egl, config, NULL, NULL)));
    limit_address_space();
    while (eglCreateContext(egl, config, NULL, NULL)) continue;
    CHECK_EQUAL(eglGetError(), EGL_BAD_ALLOC);
    while (eglCreatePbufferSurface(egl, config, NULL)) continue;
    CHECK_EQUAL(eglGetError(), EGL_BAD_ALLOC);
    check_drawing();
}

int main(void) {
    /* Valgrind needs address space of its own. */
    if (is_under_valgrind()) return EXIT_SUCCESS;
    RUN_IN_CHILD(test_osmesa_contexts);
    RUN_IN_CHILD(test_glx_objects);
    RUN_IN_CHILD(test_egl_objects);
    return finish_test();
}
