/* Sharing, copying, fonts and threads (GLX 1.4, sections 3.3.7 and 3.3.11). */
#include "../x11.h"
#include <pthread.h>

static GLXFBConfig config;

static GLXContext create_glx_context(GLXContext share) {
    return glXCreateNewContext(display, config, GLX_RGBA_TYPE, share, True);
}

static void test_sharing_and_copying(void) {
    Window window = create_gl_window(config, 8, 8);
    GLXContext first = glXGetCurrentContext(), sharing_context = create_glx_context(first), separate_context = create_glx_context(NULL);
    glNewList(7, GL_COMPILE);
    glEndList();
    glDepthFunc(GL_GEQUAL);
    glLineWidth(3);
    clear_to_rgb(GREEN);
    glXCopyContext(display, first, separate_context, GL_DEPTH_BUFFER_BIT);
    /* Copying flushes the source. */
    CHECK_EQUAL(read_server_pixel(window, 4, 4), GREEN);
    glXCopyContext(display, separate_context, first, GL_DEPTH_BUFFER_BIT);
    CHECK_X_ERROR(BadAccess);

    glXMakeCurrent(display, window, separate_context);
    CHECK(!glIsList(7));
    CHECK_EQUAL(get_integer(GL_DEPTH_FUNC), GL_GEQUAL);
    CHECK_EQUAL(get_integer(GL_LINE_WIDTH), 1);
    glXDestroyContext(display, first);
    glXMakeCurrent(display, window, sharing_context);
    CHECK(glIsList(7));

    int id = 0;
    CHECK_EQUAL(glXQueryContext(display, sharing_context, GLX_FBCONFIG_ID, &id), Success);
    CHECK_EQUAL(id, get_config_attribute(config, GLX_FBCONFIG_ID));
    CHECK(glXIsDirect(display, sharing_context) && glXGetCurrentDisplay() == display);
    glXDestroyContext(display, separate_context);
    destroy_gl_window(window);
}

/* The lists must draw the same pixels as the server. */
static void test_font_lists(void) {
    enum { WIDTH = 80, HEIGHT = 20, BASELINE = 14 };
    const char text[] = "Fig_j |W";
    Window window = create_gl_window(config, WIDTH, HEIGHT);
    XFontStruct *font = XLoadQueryFont(display, "fixed");
    glPixelStorei(GL_UNPACK_ROW_LENGTH, 99);
    clear_to_rgb(GREEN);
    glXUseXFont(font->fid, 32, 96, 1032);
    /* glXUseXFont flushes. */
    CHECK_EQUAL(read_server_pixel(window, 0, 0), GREEN);
    CHECK_EQUAL(get_integer(GL_UNPACK_ROW_LENGTH), 99);
    clear_to_rgb(BLACK);
    glWindowPos2i(2, HEIGHT - BASELINE);
    glListBase(1000);
    glCallLists(strlen(text), GL_UNSIGNED_BYTE, text);
    glFinish();
    XImage *gl_image = XGetImage(display, window, 0, 0, WIDTH, HEIGHT, WHITE, ZPixmap);

    GC gc = XCreateGC(display, window, GCForeground | GCFont, &(XGCValues){.foreground = WHITE, .font = font->fid});
    XClearWindow(display, window);
    XDrawString(display, window, gc, 2, BASELINE, text, strlen(text));
    XImage *server_image = XGetImage(display, window, 0, 0, WIDTH, HEIGHT, WHITE, ZPixmap);
    CHECK(memchr(server_image->data, 0xFF, HEIGHT * server_image->bytes_per_line));
    CHECK(!memcmp(gl_image->data, server_image->data, HEIGHT * server_image->bytes_per_line));

    glXUseXFont(window, 0, 1, 1);
    CHECK_X_ERROR(BadFont);
    glXUseXFont(XGContextFromGC(gc), 'a', 1, 1);
    CHECK_X_ERROR(BadFont);
    glNewList(1, GL_COMPILE);
    glXUseXFont(font->fid, 0, 1, 1);
    glEndList();
    CHECK_X_ERROR(get_glx_error_code(GLXBadContextState));
    XDestroyImage(gl_image);
    XDestroyImage(server_image);
    XFreeGC(display, gc);
    XFreeFont(display, font);
    destroy_gl_window(window);
}

typedef struct {
    Window window;
    GLXContext context;
    unsigned color;
    Bool was_bound;
    pthread_t thread;
} RenderThread;

/* The thread exits with its context still current. */
static void *render_frames(void *argument) {
    RenderThread *render_thread = argument;
    if (!render_thread->context) render_thread->context = create_glx_context(NULL);
    render_thread->was_bound = glXMakeCurrent(display, render_thread->window, render_thread->context);
    for (int i = 49; render_thread->was_bound && i >= 0; i--) {
        clear_to_rgb(render_thread->color + i);
        glXSwapBuffers(display, render_thread->window);
    }
    return NULL;
}

static void test_render_threads(void) {
    config = choose_config(ATTRIBUTES(GLX_DOUBLEBUFFER, True));
    pthread_attr_t small_stack_attributes;
    pthread_attr_init(&small_stack_attributes);
    pthread_attr_setstacksize(&small_stack_attributes, 64 << 10);
    RenderThread render_threads[4];
    for (int i = 0; i < 4; i++) {
        Window window = create_window(get_config_attribute(config, GLX_VISUAL_ID), 100 * i, 100, 100);
        render_threads[i] = (RenderThread){.window = window, .color = 0x102030 * (i + 1)};
        pthread_create(&render_threads[i].thread, &small_stack_attributes, render_frames, &render_threads[i]);
    }
    for (int i = 0; i < 4; i++) {
        pthread_join(render_threads[i].thread, NULL);
        CHECK_EQUAL(read_server_pixel(render_threads[i].window, 50, 50), render_threads[i].color);
        CHECK(glXMakeCurrent(display, render_threads[i].window, render_threads[i].context));
    }
    CHECK_X_ERROR(Success);

    pthread_create(&render_threads[3].thread, NULL, render_frames, &render_threads[3]);
    pthread_join(render_threads[3].thread, NULL);
    CHECK(!render_threads[3].was_bound);
    CHECK_X_ERROR(BadAccess);
}

int main(void) {
    XInitThreads();
    open_display();
    config = choose_config(NULL);
    test_sharing_and_copying();
    test_font_lists();
    test_render_threads();
    CHECK_X_ERROR(Success);
    return finish_test();
}
