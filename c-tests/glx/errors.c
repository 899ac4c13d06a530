/* Bad GLX calls raise the X errors that the specifications name, and change nothing. */
#include "../x11.h"

enum { X_GLXDestroyGLXPixmap = 15 };

static GLXFBConfig config;

static int get_creation_error(const int *attributes) {
    GLXContext context = glXCreateContextAttribsARB(display, config, NULL, True, attributes);
    int error = take_x_error();
    CHECK_EQUAL(context == NULL, error != Success);
    glXDestroyContext(display, context);
    return error;
}

#define VERSION(major, minor) GLX_CONTEXT_MAJOR_VERSION_ARB, major, GLX_CONTEXT_MINOR_VERSION_ARB, minor

static void test_context_creation_errors(void) {
    CHECK_EQUAL(get_creation_error(NULL), Success);
    CHECK_EQUAL(get_creation_error(ATTRIBUTES(VERSION(1, 5), GLX_CONTEXT_FLAGS_ARB, GLX_CONTEXT_DEBUG_BIT_ARB)), Success);
    CHECK_EQUAL(get_creation_error(ATTRIBUTES(VERSION(2, 1))), Success);
    CHECK_EQUAL(get_creation_error(ATTRIBUTES(VERSION(3, 0))), get_glx_error_code(GLXBadFBConfig));
    CHECK_EQUAL(get_creation_error(ATTRIBUTES(VERSION(4, 6))), get_glx_error_code(GLXBadFBConfig));
    CHECK_EQUAL(get_creation_error(ATTRIBUTES(VERSION(4, 7))), BadMatch);
    CHECK_EQUAL(get_creation_error(ATTRIBUTES(VERSION(3, 0), GLX_RENDER_TYPE, GLX_COLOR_INDEX_TYPE)), BadMatch);
    CHECK_EQUAL(get_creation_error(ATTRIBUTES(VERSION(1, 6))), BadMatch);
    CHECK_EQUAL(get_creation_error(ATTRIBUTES(GLX_CONTEXT_FLAGS_ARB, GLX_CONTEXT_FORWARD_COMPATIBLE_BIT_ARB)), BadMatch);
    CHECK_EQUAL(get_creation_error(ATTRIBUTES(GLX_CONTEXT_FLAGS_ARB, 0x100)), BadValue);
    CHECK_EQUAL(get_creation_error(ATTRIBUTES(GLX_CONTEXT_PROFILE_MASK_ARB, 3)), get_glx_error_code(GLXBadProfileARB));
    CHECK_EQUAL(get_creation_error(ATTRIBUTES(GLX_RENDER_TYPE, GLX_COLOR_INDEX_TYPE)), BadMatch);
    CHECK_EQUAL(get_creation_error(ATTRIBUTES(0x7777, 0)), BadValue);

    CHECK(!glXCreateNewContext(display, NULL, GLX_RGBA_TYPE, NULL, True));
    CHECK_X_ERROR(get_glx_error_code(GLXBadFBConfig));
    CHECK(!glXCreateNewContext(display, config, GLX_RGBA_TYPE, (GLXContext)&config, True));
    CHECK_X_ERROR(get_glx_error_code(GLXBadContext));
    CHECK(!glXCreateContext(display, &(XVisualInfo){.visualid = 1}, NULL, True));
    CHECK_X_ERROR(BadValue);
}

static void test_make_current_errors(Window window) {
    GLXContext current = glXGetCurrentContext();
    GLXContext destroyed = glXCreateNewContext(display, config, GLX_RGBA_TYPE, NULL, True);
    glXDestroyContext(display, destroyed);
    CHECK(!glXMakeCurrent(display, window, destroyed));
    CHECK_X_ERROR(get_glx_error_code(GLXBadContext));
    CHECK(!glXMakeCurrent(display, window + 1000, current));
    CHECK_X_ERROR(get_glx_error_code(GLXBadDrawable));
    CHECK(!glXMakeCurrent(display, None, current));
    CHECK_X_ERROR(BadMatch);
    CHECK(!glXMakeCurrent(display, window, NULL));
    CHECK_X_ERROR(BadMatch);
    CHECK(glXGetCurrentContext() == current && glXGetCurrentDrawable() == window);
}

static void test_drawable_errors(Window window) {
    Pixmap bitmap = XCreatePixmap(display, window, 4, 4, 1);
    CHECK(!glXCreatePixmap(display, config, bitmap, NULL));
    CHECK_X_ERROR(BadMatch);
    CHECK(!glXCreatePixmap(display, config, window, NULL));
    CHECK_X_ERROR(BadPixmap);
    CHECK(!glXCreateWindow(display, config, bitmap, NULL));
    CHECK_X_ERROR(BadWindow);
    CHECK(!glXCreatePbuffer(display, config, ATTRIBUTES(GLX_PBUFFER_WIDTH, 1 << 30, GLX_PBUFFER_HEIGHT, 1 << 30)));
    CHECK_X_ERROR(BadAlloc);
    PFNGLXCREATEGLXPBUFFERSGIXPROC create_pbuffer =
        (void *)glXGetProcAddress((const GLubyte *)"glXCreateGLXPbufferSGIX");
    CHECK(!create_pbuffer(display, config, 1u << 31, 1, NULL));
    CHECK_X_ERROR(BadAlloc);

    glXSwapIntervalEXT(display, bitmap, 1);
    CHECK_X_ERROR(BadWindow);

    unsigned long events = 77;
    GLXPixmap pixmap = glXCreatePixmap(display, config, XCreatePixmap(display, window, 4, 4, 24), NULL);
    glXGetSelectedEvent(display, pixmap, &events);
    CHECK_X_ERROR(get_glx_error_code(GLXBadDrawable));
    CHECK_EQUAL(events, 77);

    GLXWindow glx_window = glXCreateWindow(display, config, window, NULL);
    CHECK(!glXCreateWindow(display, config, window, NULL));
    CHECK_X_ERROR(BadAlloc);
    glXDestroyPbuffer(display, glx_window);
    CHECK_X_ERROR(get_glx_error_code(GLXBadPbuffer));
    glXDestroyPixmap(display, glx_window);
    CHECK_X_ERROR(get_glx_error_code(GLXBadPixmap));
    glXDestroyGLXPixmap(display, glx_window);
    CHECK_X_ERROR(get_glx_error_code(GLXBadPixmap));
    CHECK_EQUAL(last_minor_code, X_GLXDestroyGLXPixmap);
    glXSwapIntervalEXT(display, glx_window, -1);
    CHECK_X_ERROR(BadValue);
    glXDestroyWindow(display, glx_window);
    CHECK_X_ERROR(Success);
    glXDestroyWindow(display, glx_window);
    CHECK_X_ERROR(get_glx_error_code(GLXBadWindow));
    glXSwapBuffers(display, glx_window);
    CHECK_X_ERROR(get_glx_error_code(GLXBadDrawable));

    glx_window = glXCreateWindow(display, config, window, NULL);
    XDestroyWindow(display, window);
    glXDestroyWindow(display, glx_window);
    CHECK_X_ERROR(get_glx_error_code(GLXBadWindow));
}

int main(void) {
    open_display();
    config = choose_config(ATTRIBUTES(GLX_DOUBLEBUFFER, True));
    Window window = create_gl_window(config, 8, 8);
    test_context_creation_errors();
    test_make_current_errors(window);
    test_drawable_errors(window);
    return finish_test();
}
