/* Draws on every EGL device at once, each on its own thread, and prints the renderers. It links only to libEGL. */
#include <EGL/egl.h>
#define EGL_EGLEXT_PROTOTYPES
#include <EGL/eglext.h>
#include <GL/gl.h>
#include <assert.h>
#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>

#define RESOLVE(name) ((__typeof__(&name))eglGetProcAddress(#name))

static void *draw_on_device(void *device) {
    assert(RESOLVE(eglQueryDeviceStringEXT)(device, EGL_EXTENSIONS));
    EGLAttrib value;
    assert(!RESOLVE(eglQueryDeviceAttribEXT)(device, EGL_WIDTH, &value) && eglGetError() == EGL_BAD_ATTRIBUTE);
    EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, device, NULL);
    assert(eglInitialize(display, NULL, NULL) && eglBindAPI(EGL_OPENGL_API));
    assert(RESOLVE(eglQueryDisplayAttribEXT)(display, EGL_DEVICE_EXT, &value) && value == (EGLAttrib)device);
    EGLConfig config;
    EGLint count, attributes[] = {EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RED_SIZE, 8, EGL_NONE};
    assert(eglChooseConfig(display, attributes, &config, 1, &count) && count == 1);
    EGLSurface surface = eglCreatePbufferSurface(display, config, (EGLint[]){EGL_WIDTH, 8, EGL_HEIGHT, 8, EGL_NONE});
    assert(eglMakeCurrent(display, surface, surface, eglCreateContext(display, config, EGL_NO_CONTEXT, NULL)));

    /* A libGL that is loaded after the vendors must be libglvnd's, which reaches the current one. */
    __typeof__(&glGetString) get_string = dlsym(dlopen("libGL.so.1", RTLD_NOW), "glGetString");
    const char *renderer = (const char *)get_string(GL_RENDERER);
    assert(renderer);
    for (int frame = 0; frame < 20; frame++) {
        GLubyte pixel[4];
        RESOLVE(glColor3ub)(frame & 1 ? 255 : 0, 255, 0);
        RESOLVE(glRecti)(-1, -1, 1, 1);
        RESOLVE(glReadPixels)(4, 4, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, pixel);
        assert(pixel[0] == (frame & 1 ? 255 : 0) && pixel[1] == 255 && pixel[2] == 0);
    }
    puts(renderer);

    /* Another vendor's support of OpenGL ES must not make FixGL return a desktop context for it. */
    if (!strncmp(renderer, "FixGL", 5) && eglBindAPI(EGL_OPENGL_ES_API))
        assert(!eglCreateContext(display, config, EGL_NO_CONTEXT, NULL) && eglGetError() == EGL_BAD_MATCH);
    assert(eglReleaseThread());
    return NULL;
}

int main(void) {
    EGLDeviceEXT devices[16];
    EGLint count;
    assert(RESOLVE(eglQueryDevicesEXT)(16, devices, &count));
    assert(!RESOLVE(eglQueryDeviceStringEXT)(&count, EGL_EXTENSIONS) && eglGetError() == EGL_BAD_DEVICE_EXT);
    pthread_t threads[16];
    int thread_count = 0;
    for (int i = 0; i < count; i++)
        if (strstr(RESOLVE(eglQueryDeviceStringEXT)(devices[i], EGL_EXTENSIONS), "EGL_MESA_device_software"))
            pthread_create(&threads[thread_count++], NULL, draw_on_device, devices[i]);
    for (int i = 0; i < thread_count; i++) pthread_join(threads[i], NULL);
}
