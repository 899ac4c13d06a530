/* EGL_KHR_platform_wayland, against a compositor in this process.
 * test-libraries: -lwayland-client -lwayland-server -lwayland-egl
 * test-packages: libwayland-dev
 * test-linkage: linked preloaded glvnd
 */
#include <wayland-egl.h>

#include "../compositor.h"
#include "../process.h"
#include "../x11.h"
#include <EGL/egl.h>
#include <EGL/eglext.h>

#define EGL_LIST(...) ((EGLint[]){__VA_ARGS__, EGL_NONE})
#define CHECK_FAILS(call, error) (CHECK(!(call)), CHECK_EQUAL(eglGetError(), error))
#define OPAQUE 0xFF000000u

static struct wl_display *wayland;
static struct wl_surface *wayland_surface;
static struct wl_egl_window *window;
static EGLDisplay egl;
static EGLConfig config;
static EGLContext context;
static EGLSurface surface;

static void create_egl_window(int compositor_version, const EGLint *config_attributes, const EGLint *attributes) {
    wayland = wl_display_connect_to_fd(start_compositor(1));
    wayland_surface = wl_compositor_create_surface(
        wl_registry_bind(wl_display_get_registry(wayland), 1, &wl_compositor_interface, compositor_version));
    window = wl_egl_window_create(wayland_surface, 70, 30);
    egl = eglGetDisplay(wayland);
    EGLint count = 0;
    CHECK(eglInitialize(egl, NULL, NULL) && eglBindAPI(EGL_OPENGL_API));
    CHECK(eglChooseConfig(egl, config_attributes, &config, 1, &count) && count == 1);
    context = eglCreateContext(egl, config, EGL_NO_CONTEXT, NULL);
    surface = eglCreateWindowSurface(egl, config, window, attributes);
    if (!CHECK(eglMakeCurrent(egl, surface, surface, context) && is_fixgl())) exit(finish_test());
}

static void present_color(unsigned rgb) {
    clear_to_rgb(rgb);
    CHECK(eglSwapBuffers(egl, surface));
    CHECK(wl_display_roundtrip(wayland) >= 0);
}

static void test_opaque_window(void) {
    create_egl_window(1, NULL, NULL);
    CHECK(egl == eglGetPlatformDisplay(EGL_PLATFORM_WAYLAND_KHR, wayland, NULL));
    clear_to_rgb(GREEN);
    fill_rectangle(RED, 0, 0, 5, 5);
    CHECK(eglSwapBuffers(egl, surface));
    wl_display_roundtrip(wayland);
    CHECK(compositor.width == 70 && compositor.height == 30 && compositor.format == WL_SHM_FORMAT_XRGB8888);
    CHECK_EQUAL(compositor.top_left_pixel & WHITE, GREEN);
    CHECK_EQUAL(compositor.bottom_left_pixel & WHITE, RED);
    /* The back buffer is preserved. */
    CHECK_PIXEL(0, 0, 255, 0, 0, 255);
}

static void test_multisampled_alpha_window(void) {
    create_egl_window(4, EGL_LIST(EGL_ALPHA_SIZE, 8, EGL_SAMPLES, 4), NULL);
    glClearColor(0.2f, 0, 0, 0.4f);
    glClear(GL_COLOR_BUFFER_BIT);
    glRectf(-1, -1, 1, 0);
    CHECK(eglSwapBuffers(egl, surface));
    wl_display_roundtrip(wayland);
    CHECK_EQUAL(compositor.format, WL_SHM_FORMAT_ARGB8888);
    CHECK_EQUAL(compositor.top_left_pixel, 0x66330000);
    CHECK_EQUAL(compositor.bottom_left_pixel, OPAQUE | WHITE);
}

static void test_single_buffered_window(void) {
    create_egl_window(4, NULL, EGL_LIST(EGL_RENDER_BUFFER, EGL_SINGLE_BUFFER));
    clear_to_rgb(BLUE);
    glFlush();
    wl_display_roundtrip(wayland);
    CHECK_EQUAL(compositor.top_left_pixel & WHITE, BLUE);
}

static void check_resizing(int compositor_version) {
    create_egl_window(compositor_version, NULL, NULL);
    compositor.hold_count = 1;
    present_color(RED);
    for (int step = 1; step <= 20; step++) {
        wl_egl_window_resize(window, 70 + step, 30 + step, -1, 2);
        present_color(step);
        int width, height;
        wl_egl_window_get_attached_size(window, &width, &height);
        CHECK(width == 70 + step && height == 30 + step && compositor.width == width && compositor.height == height);
        CHECK_EQUAL(compositor.top_left_pixel & WHITE, step);
    }
    CHECK(count_shared_segments() <= 2 * 2); /* The compositor maps each buffer too. */

    /* A frame keeps the size at which it was started, and an offset applies once. */
    clear_to_rgb(GREEN);
    wl_egl_window_resize(window, 10, 10, 0, 0);
    present_color(GREEN);
    CHECK_EQUAL(compositor.width, 90);
    EGLint width;
    CHECK(eglQuerySurface(egl, surface, EGL_WIDTH, &width) && width == 10);
    present_color(GREEN);
    CHECK(compositor.width == 10 && compositor.x_offset == -20 && compositor.y_offset == 40);
}

static void test_resizing_with_attach_offset(void) { check_resizing(4); }
static void test_resizing_with_offset_request(void) { check_resizing(5); }

/* The compositor checks that the buffers it holds do not change. */
static void test_buffer_pool(void) {
    create_egl_window(4, NULL, NULL);
    eglSwapInterval(egl, 0);
    for (int hold_count = 0; hold_count <= 3; hold_count++) {
        compositor.hold_count = hold_count;
        for (int frame = 0; frame < 20; frame++) present_color(frame);
        CHECK_EQUAL(count_shared_segments(), 2 * (hold_count + 1));
    }
    /* Without round trips, the pool limits how far the program runs ahead. */
    for (int frame = 0; frame < 200; frame++) clear_to_rgb(frame), eglSwapBuffers(egl, surface);
    present_color(RED);
    CHECK_EQUAL(compositor.commit_count, 4 * 20 + 200 + 1);

    /* A frame for which no buffer is released is dropped. */
    compositor.hold_count = 4;
    present_color(GREEN);
    present_color(BLUE);
    CHECK_EQUAL(compositor.top_left_pixel & WHITE, GREEN);
    CHECK(eglDestroySurface(egl, surface));
    wl_display_roundtrip(wayland);
    CHECK_EQUAL(count_shared_segments(), 0);
}

static void test_frame_callbacks(void) {
    create_egl_window(4, NULL, NULL);
    for (int frame = 0; frame < 5; frame++) present_color(frame);
    CHECK_EQUAL(compositor.callback_count, 5);

    /* A hidden surface gets no callback. Its swaps wait for 100 ms each, and request no further ones. */
    compositor.withholds_callbacks = 1;
    present_color(RED);
    double start = get_time_seconds();
    for (int frame = 0; frame < 3; frame++) present_color(frame);
    CHECK(get_time_seconds() - start >= 0.3);
    CHECK(compositor.commit_count == 9 && compositor.callback_count == 6);

    /* Waiting in each of these would exceed the timeout of the test. */
    eglSwapInterval(egl, 0);
    for (int frame = 0; frame < 1200; frame++) CHECK(eglSwapBuffers(egl, surface));
}

static void count_callback(void *count, struct wl_callback *callback, uint32_t time) {
    (void)callback, (void)time;
    ++*(int *)count;
}

static void test_program_queue_is_not_dispatched(void) {
    create_egl_window(4, NULL, NULL);
    int count = 0;
    static const struct wl_callback_listener listener = {count_callback};
    wl_callback_add_listener(wl_display_sync(wayland), &listener, &count);
    for (int frame = 0; frame < 6; frame++) eglSwapBuffers(egl, surface);
    CHECK_EQUAL(count, 0);
    wl_display_roundtrip(wayland);
    CHECK_EQUAL(count, 1);
}

static void *draw_on_own_window(void *own_surface) {
    eglBindAPI(EGL_OPENGL_API);
    CHECK(eglMakeCurrent(egl, own_surface, own_surface, eglCreateContext(egl, config, EGL_NO_CONTEXT, NULL)));
    for (int frame = 0; frame < 50; frame++) clear_to_rgb(frame), CHECK(eglSwapBuffers(egl, own_surface));
    return NULL;
}

static void test_threads_share_a_connection(void) {
    create_egl_window(4, NULL, NULL);
    pthread_t threads[3];
    for (int i = 0; i < COUNT(threads); i++) {
        struct wl_surface *own_surface = wl_compositor_create_surface(
            wl_registry_bind(wl_display_get_registry(wayland), 1, &wl_compositor_interface, 4));
        pthread_create(&threads[i], NULL, draw_on_own_window,
                       eglCreatePlatformWindowSurface(egl, config, wl_egl_window_create(own_surface, 8, 8), NULL));
    }
    for (int i = 0; i < COUNT(threads); i++) pthread_join(threads[i], NULL);
    wl_display_roundtrip(wayland);
    CHECK_EQUAL(compositor.commit_count, 3 * 50);
}

static void test_surface_errors(void) {
    create_egl_window(4, NULL, NULL);
    CHECK_FAILS(eglCreatePlatformWindowSurface(egl, config, window, NULL), EGL_BAD_ALLOC);
    CHECK_FAILS(eglCreatePlatformWindowSurface(egl, config, NULL, NULL), EGL_BAD_NATIVE_WINDOW);
    CHECK_FAILS(eglCreatePlatformWindowSurface(egl, config, wayland_surface, NULL), EGL_BAD_NATIVE_WINDOW);
    CHECK_FAILS(eglCreatePlatformPixmapSurface(egl, config, window, NULL), EGL_BAD_PARAMETER);
    CHECK(eglCreatePbufferSurface(egl, config, NULL));

    /* The window is available again while its old surface is still current. */
    CHECK(eglDestroySurface(egl, surface));
    surface = eglCreatePlatformWindowSurface(egl, config, window, NULL);
    CHECK(eglMakeCurrent(egl, surface, surface, context));
    present_color(RED);

    wl_egl_window_destroy(window);
    wl_surface_destroy(wayland_surface);
    clear_to_rgb(GREEN);
    CHECK_FAILS(eglSwapBuffers(egl, surface), EGL_BAD_NATIVE_WINDOW);
    CHECK(wl_display_roundtrip(wayland) >= 0 && compositor.commit_count == 1);
}

static void test_disconnect_with_current_surface(void) {
    create_egl_window(4, NULL, NULL);
    present_color(RED);
    CHECK(eglTerminate(egl));
    wl_display_disconnect(wayland);
    wl_egl_window_destroy(window);
    glDrawBuffer(GL_FRONT);
    clear_to_rgb(GREEN);
    glFinish();
    CHECK(eglReleaseThread());
}

static void test_lost_compositor(void) {
    create_egl_window(4, NULL, NULL);
    present_color(RED);
    shutdown(compositor.socket, SHUT_RDWR);
    for (int frame = 0; frame < 3; frame++) {
        clear_to_rgb(GREEN);
        CHECK_FAILS(eglSwapBuffers(egl, surface), EGL_BAD_NATIVE_WINDOW);
    }
    CHECK_PIXEL(0, 0, 0, 255, 0, 255);
    CHECK(eglTerminate(egl));
    CHECK_FAILS(eglInitialize(egl, NULL, NULL), EGL_NOT_INITIALIZED);
}

static void test_compositor_without_shm(void) {
    egl = eglGetPlatformDisplay(EGL_PLATFORM_WAYLAND_KHR, wl_display_connect_to_fd(start_compositor(0)), NULL);
    CHECK_FAILS(eglInitialize(egl, NULL, NULL), EGL_NOT_INITIALIZED);
}

int main(void) {
    CHECK(strstr(eglQueryString(EGL_NO_DISPLAY, EGL_EXTENSIONS), "EGL_KHR_platform_wayland"));
    RUN_IN_CHILD(test_opaque_window);
    RUN_IN_CHILD(test_multisampled_alpha_window);
    RUN_IN_CHILD(test_single_buffered_window);
    RUN_IN_CHILD(test_resizing_with_attach_offset);
    RUN_IN_CHILD(test_resizing_with_offset_request);
    RUN_IN_CHILD(test_buffer_pool);
    RUN_IN_CHILD(test_frame_callbacks);
    RUN_IN_CHILD(test_program_queue_is_not_dispatched);
    RUN_IN_CHILD(test_threads_share_a_connection);
    RUN_IN_CHILD(test_surface_errors);
    RUN_IN_CHILD(test_disconnect_with_current_surface);
    RUN_IN_CHILD(test_lost_compositor);
    RUN_IN_CHILD(test_compositor_without_shm);
    return finish_test();
}
