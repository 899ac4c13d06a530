/* Presentation to windows, pixmaps and pbuffers. */
#include "../x11.h"
#include <unistd.h>

static unsigned get_drawable_attribute(GLXDrawable drawable, int name) {
    unsigned value = ~0u;
    glXQueryDrawable(display, drawable, name, &value);
    return value;
}

static void test_double_buffering(void) {
    Window window = create_gl_window(choose_config(ATTRIBUTES(GLX_DOUBLEBUFFER, True)), 70, 50);
    clear_to_rgb(RED);
    fill_rectangle(BLUE, 0, 0, 10, 10);
    glFinish();
    CHECK_EQUAL(read_server_pixel(window, 69, 0), BLACK);
    glXSwapBuffers(display, window);
    CHECK_EQUAL(read_server_pixel(window, 69, 0), RED);
    CHECK_EQUAL(read_server_pixel(window, 0, 49), BLUE);

    /* The back buffer is preserved across any number of swaps. */
    glXSwapBuffers(display, window);
    fill_rectangle(GREEN, 60, 40, 10, 10);
    glXSwapBuffers(display, window);
    CHECK_EQUAL(read_server_pixel(window, 69, 0), GREEN);
    CHECK_EQUAL(read_server_pixel(window, 0, 49), BLUE);

    glDrawBuffer(GL_FRONT);
    fill_rectangle(WHITE, 0, 0, 10, 10);
    glFlush();
    CHECK_EQUAL(read_server_pixel(window, 0, 49), WHITE);
    CHECK_PIXEL(0, 0, 0, 0, 255, 255);
    destroy_gl_window(window);
}

static void test_single_buffering_with_x_drawing(void) {
    Window window = create_gl_window(choose_config(ATTRIBUTES(GLX_DOUBLEBUFFER, False)), 40, 40);
    clear_to_rgb(RED);
    glFlush();
    CHECK_EQUAL(read_server_pixel(window, 5, 5), RED);

    glXWaitGL();
    GC gc = XCreateGC(display, window, GCForeground, &(XGCValues){.foreground = BLUE});
    XFillRectangle(display, window, gc, 0, 0, 10, 10);
    glXWaitX();
    fill_rectangle(GREEN, 0, 0, 10, 10);
    glXWaitGL();
    CHECK_EQUAL(read_server_pixel(window, 5, 5), BLUE);
    CHECK_EQUAL(read_server_pixel(window, 5, 35), GREEN);
    XFreeGC(display, gc);
    destroy_gl_window(window);
}

static void test_resizing(void) {
    Window window = create_gl_window(choose_config(ATTRIBUTES(GLX_DOUBLEBUFFER, True)), 20, 20);
    clear_to_rgb(RED);
    glXSwapBuffers(display, window);

    XResizeWindow(display, window, 100, 80);
    glViewport(0, 0, 100, 80);
    clear_to_rgb(GREEN);
    glXSwapBuffers(display, window);
    CHECK_EQUAL(read_server_pixel(window, 99, 79), GREEN);

    /* Without glViewport, the next frame has the new size too. */
    XResizeWindow(display, window, 200, 90);
    clear_to_rgb(BLUE);
    glXSwapBuffers(display, window);
    CHECK_EQUAL(read_server_pixel(window, 199, 89), BLUE);

    /* A swap detects a resize by another client, even without an event. */
    Display *other_client = XOpenDisplay(NULL);
    XResizeWindow(other_client, window, 300, 100);
    XCloseDisplay(other_client);
    for (int i = 0; i < 2; i++) {
        clear_to_rgb(WHITE);
        glXSwapBuffers(display, window);
    }
    CHECK_EQUAL(read_server_pixel(window, 299, 99), WHITE);
    CHECK_EQUAL(get_drawable_attribute(window, GLX_WIDTH), 300);
    destroy_gl_window(window);
}

static void test_multisampling_is_resolved(void) {
    Window window = create_gl_window(choose_config(ATTRIBUTES(GLX_DOUBLEBUFFER, True, GLX_SAMPLES, 4)), 16, 16);
    use_pixel_coordinates(16, 16);
    clear_to_rgb(BLACK);
    glRectf(0, 0, 8.5f, 16);
    glXSwapBuffers(display, window);
    CHECK_EQUAL(read_server_pixel(window, 7, 8), WHITE);
    CHECK_NEAR(read_server_pixel(window, 8, 8) & 255, 127.5, 1);
    destroy_gl_window(window);
}

static void test_pixmaps(void) {
    GLXFBConfig config = choose_config(ATTRIBUTES(GLX_DOUBLEBUFFER, True, GLX_DRAWABLE_TYPE, GLX_PIXMAP_BIT));
    Pixmap pixmap = XCreatePixmap(display, DefaultRootWindow(display), 30, 20, 24);
    GLXPixmap drawable = glXCreatePixmap(display, config, pixmap, NULL);
    GC gc = XCreateGC(display, pixmap, GCForeground, &(XGCValues){.foreground = BLUE});
    XFillRectangle(display, pixmap, gc, 0, 0, 30, 20);
    GLXContext context = glXCreateNewContext(display, config, GLX_RGBA_TYPE, NULL, True);
    CHECK(glXMakeCurrent(display, drawable, context));
    fill_rectangle(RED, 0, 0, 10, 10);
    glXWaitGL();
    CHECK_EQUAL(read_server_pixel(pixmap, 5, 15), RED);
    CHECK_EQUAL(read_server_pixel(pixmap, 25, 5), BLUE);
    glXMakeCurrent(display, None, NULL);
    glXDestroyPixmap(display, drawable);
    glXDestroyContext(display, context);
    XFreeGC(display, gc);
    XFreePixmap(display, pixmap);
}

static void test_pbuffer_as_read_drawable(void) {
    GLXFBConfig config = choose_config(ATTRIBUTES(GLX_DRAWABLE_TYPE, GLX_PBUFFER_BIT | GLX_WINDOW_BIT));
    GLXPbuffer pbuffer = glXCreatePbuffer(display, config, ATTRIBUTES(GLX_PBUFFER_WIDTH, 16, GLX_PBUFFER_HEIGHT, 12));
    Window window = create_window(get_config_attribute(config, GLX_VISUAL_ID), 0, 16, 12);
    GLXWindow glx_window = glXCreateWindow(display, config, window, NULL);
    GLXContext context = glXCreateNewContext(display, config, GLX_RGBA_TYPE, NULL, True);
    CHECK_EQUAL(get_drawable_attribute(pbuffer, GLX_HEIGHT), 12);
    CHECK(glXMakeContextCurrent(display, pbuffer, pbuffer, context));
    clear_to_rgb(GREEN);

    CHECK(glXMakeContextCurrent(display, glx_window, pbuffer, context));
    CHECK(glXGetCurrentDrawable() == glx_window && glXGetCurrentReadDrawable() == pbuffer);
    clear_to_rgb(RED);
    glWindowPos2i(0, 0);
    glCopyPixels(0, 0, 8, 12, GL_COLOR);
    glFinish();
    CHECK_EQUAL(read_server_pixel(window, 7, 5), GREEN);
    CHECK_EQUAL(read_server_pixel(window, 8, 5), RED);

    unsigned long mask = 0;
    glXSelectEvent(display, pbuffer, GLX_PBUFFER_CLOBBER_MASK);
    glXGetSelectedEvent(display, pbuffer, &mask);
    CHECK_EQUAL(mask, GLX_PBUFFER_CLOBBER_MASK);

    GLXPbuffer largest = glXCreateGLXPbufferSGIX(display, config, 1 << 20, 1, ATTRIBUTES(GLX_LARGEST_PBUFFER, True));
    CHECK_EQUAL(get_drawable_attribute(largest, GLX_WIDTH), get_config_attribute(config, GLX_MAX_PBUFFER_WIDTH));
    glXDestroyGLXPbufferSGIX(display, largest);
    glXDestroyPbuffer(display, pbuffer);
    glXDestroyWindow(display, glx_window);
    destroy_gl_window(window);
}

static void test_swap_intervals(void) {
    unsetenv("vblank_mode");
    Window window = create_gl_window(choose_config(ATTRIBUTES(GLX_DOUBLEBUFFER, True)), 8, 8);
    CHECK_EQUAL(get_drawable_attribute(window, GLX_SWAP_INTERVAL_EXT), 0);
    CHECK_EQUAL(glXSwapIntervalSGI(0), GLX_BAD_VALUE);
    CHECK_EQUAL(glXSwapIntervalSGI(3), 0);
    CHECK_EQUAL(glXGetSwapIntervalMESA(), 3);
    glXSwapIntervalEXT(display, window, 2);
    double start = get_time_seconds();
    for (int i = 0; i < 4; i++) glXSwapBuffers(display, window);
    CHECK(get_time_seconds() - start >= 3 * 2 / 60. - 1e-4);
    destroy_gl_window(window);
}

static void test_resize_with_unchanged_viewport(void) {
    Window window = create_gl_window(choose_config(ATTRIBUTES(GLX_DOUBLEBUFFER, True)), 20, 20);
    Display *window_manager = XOpenDisplay(NULL);
    XSelectInput(display, window, StructureNotifyMask);
    for (int size = 30; size < 100; size += 10) {
        /* Steady traffic, which is no evidence of a resize. */
        for (int frame = 0; frame < size / 3; frame++) {
            clear_to_rgb(RED);
            glXSwapBuffers(display, window);
            XSync(display, False);
        }
        XResizeWindow(window_manager, window, size, size);
        XSync(window_manager, False);
        for (XEvent event = {0}; event.type != ConfigureNotify;) XNextEvent(display, &event);
        glViewport(0, 0, 20, 20);
        clear_to_rgb(GREEN);
        glXSwapBuffers(display, window);
        CHECK_EQUAL(read_server_pixel(window, size - 1, size - 1), GREEN);
    }
    XCloseDisplay(window_manager);
    destroy_gl_window(window);
}

static void test_wait_x_preserves_x_drawing(int is_double_buffered, int sample_count) {
    Window window = create_gl_window(
        choose_config(ATTRIBUTES(GLX_DOUBLEBUFFER, is_double_buffered, GLX_SAMPLES, sample_count)), 40, 40);
    XMoveWindow(display, window, -8, 0);
    clear_to_rgb(BLUE);
    glXSwapBuffers(display, window);
    glXWaitGL();
    GC gc = XCreateGC(display, window, GCForeground, &(XGCValues){.foreground = RED});
    XFillRectangle(display, window, gc, 10, 0, 10, 10);
    glXWaitX();
    glReadBuffer(GL_FRONT);
    CHECK_PIXEL(15, 35, 255, 0, 0, 255);
    /* X has no pixels outside the screen, so the color buffer keeps its contents there. */
    CHECK_PIXEL(0, 0, 0, 0, 255, 255);
    glDrawBuffer(GL_FRONT);
    fill_rectangle(GREEN, 30, 0, 10, 10);
    glFinish();
    CHECK_EQUAL(read_server_pixel(window, 15, 5), RED);
    CHECK_EQUAL(read_server_pixel(window, 35, 35), GREEN);
    if (is_double_buffered) {
        glReadBuffer(GL_BACK);
        CHECK_PIXEL(15, 35, 0, 0, 255, 255);
    }
    XFreeGC(display, gc);
    destroy_gl_window(window);
}

static void test_contexts_share_window_buffers(void) {
    Window window = create_gl_window(choose_config(ATTRIBUTES(GLX_DOUBLEBUFFER, True)), 20, 20);
    GLXContext first = glXGetCurrentContext();
    GLXFBConfig depth_config = choose_config(ATTRIBUTES(GLX_DOUBLEBUFFER, True, GLX_DEPTH_SIZE, 24));
    GLXContext second = glXCreateNewContext(display, depth_config, GLX_RGBA_TYPE, NULL, True);
    clear_to_rgb(RED);
    CHECK(glXMakeCurrent(display, window, second));
    fill_rectangle(GREEN, 0, 0, 10, 20);
    glClear(GL_DEPTH_BUFFER_BIT);
    CHECK(glXMakeCurrent(display, window, first));
    glXSwapBuffers(display, window);
    CHECK_EQUAL(read_server_pixel(window, 5, 5), GREEN);
    CHECK_EQUAL(read_server_pixel(window, 15, 5), RED);
    CHECK(glXMakeCurrent(display, window, second));
    CHECK_EQUAL(read_depth(5, 5), 1);
    glXDestroyContext(display, first);
    destroy_gl_window(window);
}

int main(void) {
    open_display();
    test_swap_intervals();
    test_double_buffering();
    test_single_buffering_with_x_drawing();
    test_resizing();
    test_multisampling_is_resolved();
    test_resize_with_unchanged_viewport();
    for (int variant = 0; variant < 4; variant++) test_wait_x_preserves_x_drawing(variant % 2, variant / 2 * 4);
    test_contexts_share_window_buffers();
    test_pixmaps();
    test_pbuffer_as_read_drawable();
    CHECK_X_ERROR(Success);
    return finish_test();
}
