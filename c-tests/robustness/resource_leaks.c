/* Usage: resource_leaks ITERATIONS
 * Creates and destroys GLX, EGL and OSMesa contexts and drawables. Process and X server resource usage must not grow.
 * test-arguments: 200
 * test-libraries: -lXRes
 * test-packages: libxres-dev
 */
#include "../x11.h"
#include "workload.h"
#include <EGL/egl.h>
#include <X11/extensions/XRes.h>
#include <malloc.h>

enum { HEAP, ADDRESS_SPACE, DESCRIPTORS, THREADS, SEGMENTS, X_RESOURCES, METRIC_COUNT };
static const char *METRIC_NAMES[] = {"heap (KB)", "address space (KB)", "descriptors",
                                     "threads",   "segments",           "X resources"};
static const long TOLERANCES[METRIC_COUNT] = {[HEAP] = 64, [ADDRESS_SPACE] = 16 << 10};

static void measure_resource_usage(long usage[METRIC_COUNT]) {
    memset(usage, 0, METRIC_COUNT * sizeof *usage);
    int count;
    XResType *types;
    XResQueryClientResources(display, XAllocID(display), &count, &types);
    while (count--) usage[X_RESOURCES] += types[count].count;
    XFree(types);
    DIR *descriptors = opendir("/proc/self/fd");
    while (readdir(descriptors)) usage[DESCRIPTORS]++;
    closedir(descriptors);
    usage[SEGMENTS] = count_shared_segments();
    usage[THREADS] = read_process_status("Threads:");
    usage[ADDRESS_SPACE] = read_process_status("VmSize:");
    usage[HEAP] = (mallinfo2().uordblks + mallinfo2().hblkhd) / 1024;
}

static void draw_with_objects(void) {
    glBindTexture(GL_TEXTURE_2D, 1);
    glCopyTexImage2D(GL_TEXTURE_2D, 0, GL_RGB, 0, 0, 16, 16, 0);
    glNewList(1, GL_COMPILE_AND_EXECUTE);
    glRectf(-1, -1, 1, 1);
    glEndList();
    CHECK_PIXEL(1, 1, 255, 255, 255, 255);
}

static void create_and_destroy_contexts(GLXFBConfig config, Window window) {
    GLXContext context = glXCreateNewContext(display, config, GLX_RGBA_TYPE, NULL, True);
    GLXPbuffer pbuffer = glXCreatePbuffer(display, config, ATTRIBUTES(GLX_PBUFFER_WIDTH, 20, GLX_PBUFFER_HEIGHT, 20));
    for (int i = 0; i < 2; i++) {
        CHECK(glXMakeCurrent(display, i ? window : pbuffer, context));
        draw_with_objects();
        glXSwapBuffers(display, glXGetCurrentDrawable());
    }
    glXMakeCurrent(display, None, NULL);
    glXDestroyPbuffer(display, pbuffer);
    glXDestroyContext(display, context);

    EGLDisplay egl = eglGetDisplay(display);
    EGLConfig egl_config;
    EGLint count;
    CHECK(eglInitialize(egl, NULL, NULL) && eglBindAPI(EGL_OPENGL_API) && eglGetConfigs(egl, &egl_config, 1, &count));
    EGLSurface surface = eglCreateWindowSurface(egl, egl_config, window, NULL);
    CHECK(eglMakeCurrent(egl, surface, surface, eglCreateContext(egl, egl_config, EGL_NO_CONTEXT, NULL)));
    draw_with_objects();
    eglSwapBuffers(egl, surface);
    CHECK(eglReleaseThread() && eglTerminate(egl));

    create_context(40, 40);
    draw_with_objects();
    destroy_context();
}

int main(int argument_count, char **arguments) {
    int iteration_count = argument_count == 2 ? atoi(arguments[1]) : 0;
    open_display();
    GLXFBConfig config = choose_config(ATTRIBUTES(GLX_DOUBLEBUFFER, True, GLX_DEPTH_SIZE, 1));
    XSetWindowAttributes attributes = {.override_redirect = True};
    long before[METRIC_COUNT] = {0}, after[METRIC_COUNT];
    for (int i = -20; i < iteration_count; i++) {
        if (i == 0) measure_resource_usage(before);
        Window window = XCreateWindow(display, DefaultRootWindow(display), 0, 0, 40, 40, 0, CopyFromParent, InputOutput,
                                      CopyFromParent, CWOverrideRedirect, &attributes);
        XMapWindow(display, window);
        create_and_destroy_contexts(config, window);
        XDestroyWindow(display, window);
    }
    measure_resource_usage(after);
    for (int i = 0; i < METRIC_COUNT; i++) {
        printf("%s: %ld, then %ld\n", METRIC_NAMES[i], before[i], after[i]);
        if (i == ADDRESS_SPACE && is_under_valgrind()) continue;
        CHECK_THAT(after[i] <= before[i] + TOLERANCES[i], "%s grew", METRIC_NAMES[i]);
    }
    CHECK_X_ERROR(Success);
    return finish_test();
}
