/* Windows, displays and contexts that are destroyed while in use. No X error may reach the program. */
#include "../x11.h"
#include <pthread.h>
#include <sys/resource.h>
#include <unistd.h>

static GLXFBConfig choose_default_config(void) { return choose_config(ATTRIBUTES(GLX_DOUBLEBUFFER, True, GLX_DEPTH_SIZE, 1)); }

static void draw_frame(void) {
    clear_to_rgb(BLUE);
    glRectf(-1, -1, 0, 0);
}

static void test_destroyed_windows_free_their_buffers(void) {
    for (int i = 0; i < 20; i++) {
        Window window = create_gl_window(choose_default_config(), 64, 64);
        draw_frame();
        glXSwapBuffers(display, window);
        CHECK_EQUAL(count_shared_segments(), 2);
        destroy_gl_window(window);
    }
    CHECK_EQUAL(count_shared_segments(), 0);
}

/* Shared memory is a file, and counts against `ulimit -f`. */
static void test_window_above_file_size_limit(void) {
    struct rlimit original_limit;
    getrlimit(RLIMIT_FSIZE, &original_limit);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){4096, original_limit.rlim_max});
    Window window = create_gl_window(choose_default_config(), 64, 64);
    draw_frame();
    glXSwapBuffers(display, window);
    setrlimit(RLIMIT_FSIZE, &original_limit);
    CHECK_EQUAL(read_server_pixel(window, 63, 0), BLUE);
    destroy_gl_window(window);
}

static void test_window_destroyed_during_frame(void) {
    Window window = create_gl_window(choose_default_config(), 64, 64);
    draw_frame();
    XDestroyWindow(display, window);
    for (int i = 0; i < 3; i++) {
        glViewport(0, 0, i, i);
        glXSwapBuffers(display, window);
        draw_frame();
    }
    CHECK_PIXEL(60, 60, 0, 0, 255, 255);
    CHECK_X_ERROR(Success);
}

static void test_random_resizes(void) {
    Window window = create_gl_window(choose_default_config(), 64, 64);
    srand(1);
    for (int i = 0; i < 200; i++) {
        int width = 1 + rand() % 400, height = 1 + rand() % 400;
        draw_frame();
        XResizeWindow(display, window, width, height);
        if (rand() % 2) glViewport(0, 0, width, height);
        draw_frame();
        if (rand() % 2) glXSwapBuffers(display, window);
    }
    XResizeWindow(display, window, 401, 401);
    glViewport(0, 0, 401, 401);
    draw_frame();
    glXSwapBuffers(display, window);
    CHECK_EQUAL(read_server_pixel(window, 0, 400), WHITE);
    CHECK_EQUAL(read_server_pixel(window, 400, 0), BLUE);
    destroy_gl_window(window);
}

static void test_windows_destroyed_later_free_their_buffers(void) {
    Window main_window = create_gl_window(choose_default_config(), 8, 8), children[20];
    GLXContext context = glXGetCurrentContext();
    int initial_count = count_shared_segments();
    for (int i = 0; i < COUNT(children); i++) {
        children[i] = XCreateSimpleWindow(display, main_window, 0, 0, 8, 8, 0, 0, 0);
        CHECK(glXMakeCurrent(display, children[i], context));
    }
    CHECK(glXMakeCurrent(display, main_window, context));
    for (int i = 0; i < COUNT(children); i++) XDestroyWindow(display, children[i]);
    glXSwapBuffers(display, main_window);
    CHECK(count_shared_segments() <= initial_count);
    /* Cleanup code binds its destroyed window. */
    CHECK(glXMakeCurrent(display, children[0], context));
    CHECK_X_ERROR(Success);
    destroy_gl_window(main_window);
}

/* The server gives each new client the resource IDs of the previous one. */
static void test_reused_window_id(int uses_glx_window) {
    GLXFBConfig config = choose_default_config();
    GLXContext context = glXCreateNewContext(display, config, GLX_RGBA_TYPE, NULL, True);
    Display *renderer = display;
    for (int i = 0; i < 4; i++) {
        Display *host = display = XOpenDisplay(NULL);
        XVisualInfo visual;
        CHECK(XMatchVisualInfo(host, 0, i % 2 ? 32 : 24, TrueColor, &visual));
        Window window = create_window(visual.visualid, 0, 8, 8);
        display = renderer;
        GLXDrawable drawable = uses_glx_window ? glXCreateWindow(display, config, window, NULL) : window;
        CHECK(glXMakeCurrent(display, drawable, context));
        clear_to_rgb(GREEN + i);
        glXSwapBuffers(display, drawable);
        CHECK_EQUAL(read_server_pixel(window, 4, 4) & WHITE, GREEN + i);
        CHECK(glXMakeCurrent(display, None, NULL));
        XCloseDisplay(host);
        CHECK_X_ERROR(Success);
    }
    glXDestroyContext(display, context);
}

static void test_empty_pbuffer(void) {
    GLXPbuffer pbuffer = glXCreatePbuffer(display, choose_default_config(), NULL);
    GLXContext context = glXCreateNewContext(display, choose_default_config(), GLX_RGBA_TYPE, NULL, True);
    CHECK(glXMakeCurrent(display, pbuffer, context));
    glViewport(0, 0, 10, 10);
    draw_frame();
    glReadPixels(0, 0, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, (GLubyte[4]){0});
    glXSwapBuffers(display, pbuffer);
    CHECK_ERROR(GL_NO_ERROR);
}

static void test_display_closed_before_its_context(void) {
    create_gl_window(choose_default_config(), 64, 64);
    GLXContext context = glXGetCurrentContext();
    draw_frame();
    CHECK_X_ERROR(Success);
    XCloseDisplay(display);
    CHECK(!glXGetCurrentContext());
    glFinish();
    CHECK(glXMakeCurrent(display, None, NULL));
    glXDestroyContext(display, context);
    CHECK_EQUAL(count_shared_segments(), 0);
}

static void *close_display(void *unused) {
    XCloseDisplay(display);
    return unused;
}

static void test_display_closed_by_another_thread(void) {
    open_display();
    create_gl_window(choose_default_config(), 64, 64);
    Font font = XLoadFont(display, "fixed");
    pthread_t thread;
    CHECK(!pthread_create(&thread, NULL, close_display, NULL) && !pthread_join(thread, NULL));
    draw_frame();
    glXUseXFont(font, 'a', 1, 1);
    glXWaitGL();
    glXWaitX();
    CHECK(!glIsList(1) && glXMakeCurrent(display, None, NULL));
}

static void draw_at_exit(void) {
    Window window = glXGetCurrentDrawable();
    clear_to_rgb(GREEN);
    glXSwapBuffers(display, window);
    CHECK_EQUAL(read_server_pixel(window, 1, 1), GREEN);
    int status = finish_test();
    fflush(stdout);
    _exit(status);
}

int main(void) {
    open_display();
    test_destroyed_windows_free_their_buffers();
    test_windows_destroyed_later_free_their_buffers();
    test_window_above_file_size_limit();
    test_window_destroyed_during_frame();
    test_random_resizes();
    test_reused_window_id(False);
    test_reused_window_id(True);
    test_empty_pbuffer();
    test_display_closed_before_its_context();
    test_display_closed_by_another_thread();
    open_display();
    create_gl_window(choose_default_config(), 8, 8);
    atexit(draw_at_exit);
    return EXIT_FAILURE;
}
