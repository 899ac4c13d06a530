/* The X connection belongs to the program: its display lock, its socket, its I/O error handler and its threads.
 * Each test runs for every way to present a frame.
 *
 * test-xvfb: +extension MIT-SHM
 * test-xvfb: -extension MIT-SHM
 */
#include "../process.h"
#include "../x11.h"
#include <EGL/egl.h>
#include <poll.h>
#include <semaphore.h>

static enum { GLX_SWAP, GL_FLUSH, GL_FINISH, EGL_SWAP, PRESENT_METHOD_COUNT } present_method;

/* Returns a window with a current context. */
static Window create_render_target(int x) {
    if (present_method != EGL_SWAP) {
        GLXFBConfig config = choose_config(ATTRIBUTES(GLX_DOUBLEBUFFER, present_method == GLX_SWAP));
        Window window = create_gl_window(config, 64, 64);
        XMoveWindow(display, window, x, 0);
        return window;
    }
    EGLDisplay egl = eglGetDisplay((EGLNativeDisplayType)display);
    EGLConfig config;
    EGLint count;
    CHECK(eglInitialize(egl, NULL, NULL) && eglBindAPI(EGL_OPENGL_API) && eglChooseConfig(egl, NULL, &config, 1, &count));
    Window window = create_window(XVisualIDFromVisual(DefaultVisual(display, 0)), x, 64, 64);
    EGLSurface surface = eglCreateWindowSurface(egl, config, window, NULL);
    CHECK(eglMakeCurrent(egl, surface, surface, eglCreateContext(egl, config, NULL, NULL)));
    return window;
}

static void present_frame(unsigned color) {
    clear_to_rgb(color);
    if (present_method == GLX_SWAP) glXSwapBuffers(display, glXGetCurrentDrawable());
    if (present_method == GL_FLUSH) glFlush();
    if (present_method == GL_FINISH) glFinish();
    if (present_method == EGL_SWAP) eglSwapBuffers(eglGetCurrentDisplay(), eglGetCurrentSurface(EGL_DRAW));
}

/* XSync makes Xlib's counter include the requests that were sent through XCB. */
static unsigned long get_request_count(void) {
    XSync(display, False);
    return NextRequest(display);
}

static void test_socket_is_idle_after_a_frame(void) {
    open_display();
    create_render_target(0);
    for (int frame = 0; frame < 3; frame++) {
        present_frame(GREEN);
        CHECK_EQUAL(poll(&(struct pollfd){.fd = ConnectionNumber(display), .events = POLLIN}, 1, 10), 0);
    }
}

static void test_request_count_is_independent_of_viewports(void) {
    enum { FRAME_COUNT = 10, MAX_REQUESTS_PER_FRAME = 10 };
    open_display();
    create_render_target(0);
    unsigned long initial_count = get_request_count();
    for (int frame = 0; frame < FRAME_COUNT; frame++) {
        for (int x = 0; x < 100; x++) glViewport(x, frame, 8, 8);
        present_frame(GREEN);
    }
    CHECK(get_request_count() - initial_count <= FRAME_COUNT * MAX_REQUESTS_PER_FRAME);
}

static void test_request_count_is_independent_of_windows(void) {
    enum { WINDOW_COUNT = 100, MAX_REQUESTS_PER_WINDOW = 25 };
    open_display();
    Window parent = create_gl_window(choose_config(NULL), 8, 8);
    unsigned long initial_count = get_request_count();
    for (int i = 0; i < WINDOW_COUNT; i++)
        CHECK(glXMakeCurrent(display, XCreateSimpleWindow(display, parent, 0, 0, 8, 8, 0, 0, 0), glXGetCurrentContext()));
    CHECK(get_request_count() - initial_count <= WINDOW_COUNT * MAX_REQUESTS_PER_WINDOW);
}

static sem_t thread_ready;

static void *render_until_canceled(void *unused) {
    create_render_target(100);
    sem_post(&thread_ready);
    for (;;) present_frame(BLUE);
    return unused;
}

static pthread_t start_render_thread(void) {
    pthread_t thread;
    CHECK(!sem_init(&thread_ready, 0, 0) && !pthread_create(&thread, NULL, render_until_canceled, NULL));
    sem_wait(&thread_ready);
    return thread;
}

static void test_display_lock_and_cancellation(void) {
    open_display();
    Window window = create_render_target(0);
    pthread_t thread = start_render_thread();
    for (int frame = 0; frame < 5; frame++) {
        XLockDisplay(display);
        XStoreName(display, window, "locked");
        usleep(2000);
        present_frame(GREEN + frame);
        XUnlockDisplay(display);
        CHECK_EQUAL(read_server_pixel(window, 1, 1), GREEN + frame);
    }
    void *result;
    CHECK(!pthread_cancel(thread) && !pthread_join(thread, &result) && result == PTHREAD_CANCELED);
    /* The canceled thread has released its locks. */
    present_frame(RED);
    CHECK_EQUAL(read_server_pixel(window, 1, 1), RED);
}

static int exit_thread_on_error(Display *source, XErrorEvent *error) {
    record_x_error(source, error);
    pthread_exit(NULL);
}

static void *swap_invalid_drawable(void *unused) {
    glXSwapBuffers(display, 1);
    return unused;
}

static void test_error_handler_may_exit_its_thread(void) {
    open_display();
    XSetErrorHandler(exit_thread_on_error);
    pthread_t thread;
    CHECK(!pthread_create(&thread, NULL, swap_invalid_drawable, NULL) && !pthread_join(thread, NULL));
    CHECK_X_ERROR(get_glx_error_code(GLXBadDrawable));
}

static int exit_on_io_error(Display *source) {
    (void)source;
    _exit(failure_count != 0);
}

static void test_lost_connection_reaches_io_error_handler(void) {
    open_display();
    Window window = create_render_target(0);
    present_frame(GREEN);
    XSetIOErrorHandler(exit_on_io_error);
    Display *window_manager = XOpenDisplay(NULL);
    XKillClient(window_manager, window);
    XSync(window_manager, False);
    for (int frame = 0; frame < 3; frame++) present_frame(RED);
    CHECK_THAT(0, "the I/O error handler was not called for present_method=%d", present_method);
}

int main(void) {
    XInitThreads();
    /* Prevents a server reset between the children. */
    Display *idle_client = XOpenDisplay(NULL);
    for (present_method = 0; present_method < PRESENT_METHOD_COUNT; present_method++) {
        RUN_IN_CHILD(test_socket_is_idle_after_a_frame);
        RUN_IN_CHILD(test_request_count_is_independent_of_viewports);
        RUN_IN_CHILD(test_display_lock_and_cancellation);
        RUN_IN_CHILD(test_lost_connection_reaches_io_error_handler);
    }
    RUN_IN_CHILD(test_request_count_is_independent_of_windows);
    RUN_IN_CHILD(test_error_handler_may_exit_its_thread);
    XCloseDisplay(idle_client);
    return finish_test();
}
