/* EGL 1.5 on each platform. */
#include "../x11.h"
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <pthread.h>

#define EGL_LIST(...) ((EGLint[]){__VA_ARGS__, EGL_NONE})
#define CHECK_FAILS(call, error) (CHECK(!(call)), CHECK_EQUAL(eglGetError(), error))

static EGLConfig initialize_display(EGLDisplay egl, EGLint surface_type) {
    EGLint major, minor, count = 0;
    EGLConfig config = NULL;
    CHECK(eglInitialize(egl, &major, &minor) && major == 1 && minor == 5);
    EGLint *attributes = EGL_LIST(EGL_SURFACE_TYPE, surface_type, EGL_RENDERABLE_TYPE, EGL_OPENGL_BIT, EGL_DEPTH_SIZE, 1);
    if (!CHECK(eglChooseConfig(egl, attributes, &config, 1, &count) && count == 1)) exit(finish_test());
    return config;
}

static EGLint get_surface_attribute(EGLDisplay egl, EGLSurface surface, EGLint name) {
    EGLint value = -1;
    CHECK(eglQuerySurface(egl, surface, name, &value));
    return value;
}

static void test_headless_rendering(EGLDisplay egl) {
    EGLConfig config = initialize_display(egl, EGL_PBUFFER_BIT);
    EGLint depth;
    CHECK(eglGetConfigAttrib(egl, config, EGL_DEPTH_SIZE, &depth) && depth == 16);
    EGLSurface pbuffer = eglCreatePbufferSurface(egl, config, EGL_LIST(EGL_WIDTH, 20, EGL_HEIGHT, 10));
    EGLContext context = eglCreateContext(egl, config, EGL_NO_CONTEXT, NULL);
    CHECK(eglMakeCurrent(egl, pbuffer, pbuffer, context) && is_fixgl());
    CHECK(eglGetCurrentSurface(EGL_READ) == pbuffer && eglGetCurrentDisplay() == egl && !glXGetCurrentContext());
    CHECK_EQUAL(get_surface_attribute(egl, pbuffer, EGL_WIDTH), 20);
    clear_to_rgb(RED);
    CHECK(eglSwapBuffers(egl, pbuffer));
    /* A pbuffer has one color buffer, which EGL calls the back buffer. */
    CHECK_EQUAL(get_surface_attribute(egl, pbuffer, EGL_RENDER_BUFFER), EGL_BACK_BUFFER);
    CHECK_EQUAL(get_integer(GL_DOUBLEBUFFER), GL_FALSE);
    glReadBuffer(GL_FRONT);

    EGLSync fence = eglCreateSync(egl, EGL_SYNC_FENCE, NULL);
    CHECK_EQUAL(eglClientWaitSync(egl, fence, 0, EGL_FOREVER), EGL_CONDITION_SATISFIED);
    CHECK(eglDestroySync(egl, fence));

    /* A current context stays usable after eglTerminate. */
    CHECK(eglTerminate(egl));
    CHECK_PIXEL(19, 9, 255, 0, 0, 255);
    CHECK(eglInitialize(egl, NULL, NULL));
    CHECK_FAILS(eglQueryContext(egl, context, EGL_CONFIG_ID, &depth), EGL_BAD_CONTEXT);
    CHECK(eglTerminate(egl));
    CHECK(eglMakeCurrent(egl, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT) && !eglGetCurrentContext());
    CHECK_FAILS(eglDestroyContext(egl, context), EGL_NOT_INITIALIZED);
}

static void test_surfaceless_context(EGLDisplay egl) {
    initialize_display(egl, EGL_PBUFFER_BIT);
    CHECK(eglMakeCurrent(egl, EGL_NO_SURFACE, EGL_NO_SURFACE, eglCreateContext(egl, EGL_NO_CONFIG_KHR, NULL, NULL)));
    glClear(GL_COLOR_BUFFER_BIT);
    CHECK_ERROR(GL_INVALID_FRAMEBUFFER_OPERATION_EXT);
    glBindRenderbufferEXT(GL_RENDERBUFFER_EXT, 1);
    glRenderbufferStorageEXT(GL_RENDERBUFFER_EXT, GL_RGBA8, 4, 4);
    glBindFramebufferEXT(GL_FRAMEBUFFER_EXT, 1);
    glFramebufferRenderbufferEXT(GL_FRAMEBUFFER_EXT, GL_COLOR_ATTACHMENT0_EXT, GL_RENDERBUFFER_EXT, 1);
    clear_to_rgb(BLUE);
    CHECK_PIXEL(3, 3, 0, 0, 255, 255);
    CHECK_FAILS(eglSwapInterval(egl, 1), EGL_BAD_SURFACE);
    eglTerminate(egl);
}

static void test_x11_surfaces(EGLDisplay egl) {
    EGLConfig config = initialize_display(egl, EGL_WINDOW_BIT | EGL_PIXMAP_BIT);
    EGLint visual;
    CHECK(eglGetConfigAttrib(egl, config, EGL_NATIVE_VISUAL_ID, &visual));
    Window window = create_window(visual, 0, 30, 30);
    EGLSurface surface = eglCreatePlatformWindowSurface(egl, config, &window, NULL);
    CHECK_FAILS(eglCreateWindowSurface(egl, config, window, NULL), EGL_BAD_ALLOC);
    EGLContext context = eglCreateContext(egl, config, EGL_NO_CONTEXT, NULL);
    CHECK(eglMakeCurrent(egl, surface, surface, context));
    clear_to_rgb(GREEN);
    fill_rectangle(RED, 0, 0, 5, 5);
    CHECK(eglSwapBuffers(egl, surface) && eglWaitClient());
    CHECK_EQUAL(read_server_pixel(window, 29, 0), GREEN);
    CHECK_EQUAL(read_server_pixel(window, 0, 29), RED);

    Pixmap pixmap = XCreatePixmap(display, window, 30, 30, 24);
    XSync(display, False);
    CHECK(eglCopyBuffers(egl, surface, pixmap));
    CHECK_EQUAL(read_server_pixel(pixmap, 0, 29), RED);
    EGLint count;
    EGLint *match_window = EGL_LIST(EGL_MATCH_NATIVE_PIXMAP, window);
    CHECK_FAILS(eglChooseConfig(egl, match_window, NULL, 0, &count), EGL_BAD_NATIVE_PIXMAP);
    XResizeWindow(display, window, 50, 40);
    XSync(display, False);
    CHECK_EQUAL(get_surface_attribute(egl, surface, EGL_HEIGHT), 40);
    CHECK_FAILS(eglCopyBuffers(egl, surface, pixmap), EGL_BAD_MATCH);

    EGLSurface pixmap_surface = eglCreatePixmapSurface(egl, config, pixmap, NULL);
    CHECK(eglMakeCurrent(egl, pixmap_surface, pixmap_surface, context));
    CHECK_EQUAL(get_integer(GL_DOUBLEBUFFER), GL_FALSE);
    fill_rectangle(BLUE, 0, 0, 5, 5);
    CHECK(eglWaitClient());
    CHECK_EQUAL(read_server_pixel(pixmap, 0, 29), BLUE);
    CHECK_EQUAL(read_server_pixel(pixmap, 29, 0), GREEN);
    CHECK_FAILS(eglSwapBuffers(egl, surface), EGL_BAD_SURFACE);
    CHECK_FAILS(eglCreateWindowSurface(egl, config, pixmap, NULL), EGL_BAD_NATIVE_WINDOW);

    XDestroyWindow(display, window);
    XSync(display, False);
    CHECK(eglMakeCurrent(egl, surface, surface, context));
    CHECK_FAILS(eglSwapBuffers(egl, surface), EGL_BAD_NATIVE_WINDOW);
    CHECK_FAILS(eglWaitClient(), EGL_BAD_CURRENT_SURFACE);
    CHECK_FAILS(eglWaitNative(EGL_CORE_NATIVE_ENGINE), EGL_BAD_CURRENT_SURFACE);
    CHECK(eglMakeCurrent(egl, NULL, NULL, NULL) && eglTerminate(egl));
}

/* A pixmap with alpha matches the configs with alpha, whatever their visual. */
static void test_native_pixmap_matching(EGLDisplay egl) {
    initialize_display(egl, EGL_PIXMAP_BIT);
    Pixmap pixmap = XCreatePixmap(display, DefaultRootWindow(display), 4, 4, 32);
    XSync(display, False);
    EGLConfig configs[256];
    EGLint count, match_count, usable_count = 0;
    CHECK(eglGetConfigs(egl, configs, 256, &count));
    while (count--) usable_count += eglDestroySurface(egl, eglCreatePixmapSurface(egl, configs[count], pixmap, NULL));
    CHECK(eglChooseConfig(egl, EGL_LIST(EGL_MATCH_NATIVE_PIXMAP, pixmap), NULL, 0, &match_count) && usable_count > 0);
    CHECK_EQUAL(match_count, usable_count);
    CHECK(eglTerminate(egl));
}

typedef struct {
    EGLDisplay egl;
    EGLSurface surface;
    EGLContext current, idle_context;
} SharedObjects;

static void *bind_on_other_thread(void *argument) {
    SharedObjects *objects = argument;
    EGLint buffer;
    CHECK(eglQueryContext(objects->egl, objects->current, EGL_RENDER_BUFFER, &buffer) && buffer == EGL_BACK_BUFFER);
    CHECK_FAILS(eglMakeCurrent(objects->egl, objects->surface, objects->surface, objects->idle_context), EGL_BAD_ACCESS);
    return NULL;
}

static void test_surface_is_exclusive_to_one_thread(EGLDisplay egl) {
    EGLConfig config = initialize_display(egl, EGL_PBUFFER_BIT);
    SharedObjects objects = {egl, eglCreatePbufferSurface(egl, config, NULL), eglCreateContext(egl, config, NULL, NULL),
                   eglCreateContext(egl, config, NULL, NULL)};
    CHECK(eglMakeCurrent(egl, objects.surface, objects.surface, objects.current));
    pthread_t thread;
    CHECK(!pthread_create(&thread, NULL, bind_on_other_thread, &objects) && !pthread_join(thread, NULL));
    CHECK(eglMakeCurrent(egl, objects.surface, objects.surface, objects.idle_context));

    EGLDisplay other = eglGetDisplay(EGL_DEFAULT_DISPLAY);
    EGLConfig other_config = initialize_display(other, EGL_PBUFFER_BIT);
    CHECK_FAILS(eglCreateContext(other, other_config, objects.idle_context, NULL), EGL_BAD_MATCH);
    CHECK(eglMakeCurrent(egl, NULL, NULL, NULL) && eglTerminate(egl) && eglTerminate(other));
}

static void *bind_surface_of_destroyed_context(void *argument) {
    SharedObjects *objects = argument;
    CHECK_FAILS(eglMakeCurrent(objects->egl, objects->surface, objects->surface, objects->idle_context), EGL_BAD_ACCESS);
    return NULL;
}

static void test_attributes_and_compatibility(EGLDisplay egl) {
    EGLConfig config = initialize_display(egl, EGL_PBUFFER_BIT), alpha_config;
    EGLint count, *attributes = EGL_LIST(EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_ALPHA_SIZE, 8, EGL_DEPTH_SIZE, 1);
    CHECK(eglChooseConfig(egl, attributes, &alpha_config, 1, &count) && count == 1);
    EGLSurface surface = eglCreatePbufferSurface(egl, config, EGL_LIST(EGL_GL_COLORSPACE, EGL_GL_COLORSPACE_SRGB));
    CHECK_EQUAL(get_surface_attribute(egl, surface, EGL_GL_COLORSPACE), EGL_GL_COLORSPACE_SRGB);
    CHECK_FAILS(eglMakeCurrent(egl, surface, surface, eglCreateContext(egl, alpha_config, NULL, NULL)), EGL_BAD_MATCH);
    attributes = EGL_LIST(EGL_CONTEXT_OPENGL_RESET_NOTIFICATION_STRATEGY, EGL_LOSE_CONTEXT_ON_RESET);
    EGLContext context = eglCreateContext(egl, config, NULL, attributes);
    CHECK_FAILS(eglCreateContext(egl, config, context, NULL), EGL_BAD_MATCH);

    CHECK(eglMakeCurrent(egl, surface, surface, context) && eglDestroyContext(egl, context));
    SharedObjects objects = {egl, surface, context, eglCreateContext(egl, config, NULL, NULL)};
    pthread_t thread;
    CHECK(!pthread_create(&thread, NULL, bind_surface_of_destroyed_context, &objects) && !pthread_join(thread, NULL));
    CHECK(eglMakeCurrent(egl, NULL, NULL, NULL) && eglTerminate(egl));
}

static void test_glx_and_egl_exclude_each_other(EGLDisplay egl) {
    EGLContext context = eglCreateContext(egl, initialize_display(egl, EGL_PBUFFER_BIT), NULL, NULL);
    Window window = create_gl_window(choose_config(NULL), 8, 8);
    GLXContext glx_context = glXGetCurrentContext();
    CHECK_FAILS(eglMakeCurrent(egl, NULL, NULL, context), EGL_BAD_ACCESS);
    CHECK(glXGetCurrentContext() == glx_context && glXMakeCurrent(display, None, NULL));
    CHECK(eglMakeCurrent(egl, NULL, NULL, context) && !glXMakeCurrent(display, window, glx_context));
    CHECK_X_ERROR(BadAccess);
    CHECK(eglMakeCurrent(egl, NULL, NULL, NULL) && eglTerminate(egl));
    glXDestroyContext(display, glx_context);
}

static void test_swap_resizes_surface(EGLDisplay egl) {
    EGLConfig config = initialize_display(egl, EGL_WINDOW_BIT);
    Window window = create_window(XVisualIDFromVisual(DefaultVisual(display, 0)), 0, 8, 8);
    EGLSurface surface = eglCreateWindowSurface(egl, config, window, NULL);
    CHECK(eglMakeCurrent(egl, surface, surface, eglCreateContext(egl, config, NULL, NULL)));
    for (int size = 16; size < 100; size += 8) {
        clear_to_rgb(RED);
        XResizeWindow(display, window, size, size);
        XSync(display, False);
        CHECK(eglSwapBuffers(egl, surface));
        clear_to_rgb(GREEN);
        CHECK(eglSwapBuffers(egl, surface) && eglWaitClient());
        CHECK_EQUAL(read_server_pixel(window, size - 1, size - 1), GREEN);
    }
    CHECK(eglMakeCurrent(egl, NULL, NULL, NULL) && eglTerminate(egl));
    XDestroyWindow(display, window);
}

static void test_errors(EGLDisplay egl) {
    EGLint count;
    CHECK_FAILS(eglInitialize(EGL_NO_DISPLAY, NULL, NULL), EGL_BAD_DISPLAY);
    CHECK_EQUAL(eglGetError(), EGL_SUCCESS);
    CHECK_FAILS(eglQueryString(egl, EGL_VENDOR), EGL_NOT_INITIALIZED);
    CHECK_FAILS(eglGetPlatformDisplay(0x7777, NULL, NULL), EGL_BAD_PARAMETER);
    EGLConfig config = initialize_display(egl, EGL_PBUFFER_BIT);
    CHECK_FAILS(eglCreateContext(egl, config, NULL, NULL), EGL_BAD_MATCH);
    CHECK_FAILS(eglBindAPI(EGL_OPENGL_ES_API), EGL_BAD_PARAMETER);
    CHECK(eglBindAPI(EGL_OPENGL_API));
    CHECK_FAILS(eglCreateContext(egl, config, NULL, EGL_LIST(EGL_CONTEXT_MAJOR_VERSION, 3)), EGL_BAD_MATCH);
    CHECK_FAILS(eglCreateContext(egl, config, NULL, EGL_LIST(EGL_WIDTH, 2)), EGL_BAD_ATTRIBUTE);
    /* An invalid name ends the list. */
    CHECK_FAILS(eglCreateContext(egl, config, NULL, ((EGLint[]){0xFFFF, EGL_NONE})), EGL_BAD_ATTRIBUTE);
    CHECK_FAILS(eglCreateContext(egl, &count, NULL, NULL), EGL_BAD_CONFIG);
    CHECK_FAILS(eglChooseConfig(egl, EGL_LIST(EGL_WIDTH, 2), NULL, 0, &count), EGL_BAD_ATTRIBUTE);
    CHECK(eglChooseConfig(egl, EGL_LIST(EGL_RENDERABLE_TYPE, EGL_OPENGL_ES2_BIT), NULL, 0, &count) && count == 0);
    CHECK(eglChooseConfig(egl, EGL_LIST(EGL_SURFACE_TYPE, EGL_PBUFFER_BIT), NULL, 0, &count) && count > 0);
    EGLint out_of_range[][3] = {{EGL_RED_SIZE, -2, EGL_NONE},          {EGL_LEVEL, EGL_DONT_CARE, EGL_NONE},
                                {EGL_NATIVE_RENDERABLE, 2, EGL_NONE},  {EGL_CONFIG_CAVEAT, 0, EGL_NONE},
                                {EGL_COLOR_BUFFER_TYPE, 0, EGL_NONE},  {EGL_TRANSPARENT_TYPE, 0, EGL_NONE}};
    for (int i = 0; i < 6; i++) CHECK_FAILS(eglChooseConfig(egl, out_of_range[i], NULL, 0, &count), EGL_BAD_ATTRIBUTE);
    EGLint *any_visual = EGL_LIST(EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_NATIVE_VISUAL_TYPE, TrueColor);
    CHECK(eglChooseConfig(egl, any_visual, NULL, 0, &count) && count > 0);
    CHECK_FAILS(eglCreatePlatformWindowSurface(egl, EGL_NO_CONFIG_KHR, NULL, NULL), EGL_BAD_NATIVE_WINDOW);
    CHECK_FAILS(eglCreatePlatformPixmapSurface(egl, EGL_NO_CONFIG_KHR, NULL, NULL), EGL_BAD_NATIVE_PIXMAP);
    EGLint openvg_attributes[][3] = {{EGL_VG_COLORSPACE, EGL_VG_COLORSPACE_LINEAR, EGL_NONE},
                              {EGL_VG_ALPHA_FORMAT, EGL_VG_ALPHA_FORMAT_PRE, EGL_NONE}};
    for (int i = 0; i < 2; i++) CHECK_FAILS(eglCreatePbufferSurface(egl, config, openvg_attributes[i]), EGL_BAD_MATCH);
    CHECK(!eglBindAPI(0) && eglGetProcAddress("glClear") && eglGetError() == EGL_SUCCESS);
    CHECK_FAILS(eglCreatePbufferSurface(egl, config, EGL_LIST(EGL_WIDTH, -1)), EGL_BAD_PARAMETER);
    CHECK_FAILS(eglCreatePbufferSurface(egl, config, EGL_LIST(EGL_WIDTH, 1 << 30, EGL_HEIGHT, 1 << 30)), EGL_BAD_ALLOC);
    CHECK_FAILS(eglDestroySurface(egl, &count), EGL_BAD_SURFACE);
    CHECK(eglTerminate(egl));
}

int main(void) {
    EGLDisplay surfaceless = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, NULL, NULL);
    test_errors(surfaceless);
    test_headless_rendering(surfaceless);
    test_surfaceless_context(surfaceless);
    test_attributes_and_compatibility(surfaceless);
    test_surface_is_exclusive_to_one_thread(surfaceless);

    EGLDeviceEXT device;
    EGLint count;
    CHECK(((PFNEGLQUERYDEVICESEXTPROC)eglGetProcAddress("eglQueryDevicesEXT"))(1, &device, &count) && count == 1);
    test_headless_rendering(eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, device, NULL));

    open_display();
    test_glx_and_egl_exclude_each_other(surfaceless);
    test_swap_resizes_surface(eglGetDisplay((EGLNativeDisplayType)display));
    test_swap_resizes_surface(eglGetDisplay(EGL_DEFAULT_DISPLAY));
    test_x11_surfaces(eglGetDisplay((EGLNativeDisplayType)display));
    test_x11_surfaces(eglGetDisplay(EGL_DEFAULT_DISPLAY));
    test_native_pixmap_matching(eglGetDisplay((EGLNativeDisplayType)display));
    EGLAttrib invalid_screen[] = {EGL_PLATFORM_X11_SCREEN_KHR, ScreenCount(display), EGL_NONE};
    CHECK_FAILS(eglGetPlatformDisplay(EGL_PLATFORM_X11_KHR, display, invalid_screen), EGL_BAD_ATTRIBUTE);
    CHECK_X_ERROR(Success);

    unsetenv("DISPLAY");
    test_headless_rendering(eglGetDisplay(EGL_DEFAULT_DISPLAY));
    return finish_test();
}
