/* Usage: frames TYPE COUNT
 *
 * Draws COUNT frames of 200x100 pixels. Frame N is blue N, with a green square of 50 pixels at the lower left and,
 * behind its right half, a red one. TYPE selects the drawable and the call that ends a frame. Prints the top left
 * pixel as read from the X server and with glReadPixels. */
#include "../x11.h"
#include <EGL/egl.h>

enum { WIDTH = 200, HEIGHT = 100 };

static void draw_square(int x, float z) {
    glLoadIdentity();
    glTranslatef(x, 0, z);
    glRecti(0, 0, 50, 50);
}

static void draw_frame(int frame_number) {
    use_pixel_coordinates(WIDTH, HEIGHT);
    glEnable(GL_DEPTH_TEST);
    glClear(GL_DEPTH_BUFFER_BIT);
    clear_to_rgb(frame_number);
    glColor3f(0, 1, 0), draw_square(0, .5f);
    glColor3f(1, 0, 0), draw_square(25, -.5f);
}

static void bind_framebuffer_object(void) {
    const GLenum formats[] = {GL_RGB8, GL_DEPTH_COMPONENT24};
    const GLenum attachments[] = {GL_COLOR_ATTACHMENT0_EXT, GL_DEPTH_ATTACHMENT_EXT};
    glBindFramebufferEXT(GL_FRAMEBUFFER_EXT, 1);
    for (int i = 0; i < 2; i++) {
        glBindRenderbufferEXT(GL_RENDERBUFFER_EXT, i + 1);
        glRenderbufferStorageEXT(GL_RENDERBUFFER_EXT, formats[i], WIDTH, HEIGHT);
        glFramebufferRenderbufferEXT(GL_FRAMEBUFFER_EXT, attachments[i], GL_RENDERBUFFER_EXT, i + 1);
    }
}

static unsigned read_top_left_pixel(void) {
    GLubyte pixel[4];
    glReadPixels(0, HEIGHT - 1, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, pixel);
    return pixel[0] << 16 | pixel[1] << 8 | pixel[2];
}

static void create_egl_surface(int is_window) {
    EGLDisplay egl = eglGetDisplay(EGL_DEFAULT_DISPLAY);
    const EGLint type = is_window ? EGL_WINDOW_BIT : EGL_PBUFFER_BIT;
    const EGLint attributes[] = {EGL_SURFACE_TYPE, type, EGL_DEPTH_SIZE, 16, EGL_NONE};
    const EGLint size[] = {EGL_WIDTH, WIDTH, EGL_HEIGHT, HEIGHT, EGL_NONE};
    EGLConfig config;
    EGLint count, visual;
    eglInitialize(egl, NULL, NULL), eglBindAPI(EGL_OPENGL_API);
    eglChooseConfig(egl, attributes, &config, 1, &count);
    eglGetConfigAttrib(egl, config, EGL_NATIVE_VISUAL_ID, &visual);
    if (is_window) open_display();
    EGLSurface surface = is_window ? eglCreateWindowSurface(egl, config, create_window(visual, 0, WIDTH, HEIGHT), NULL)
                                   : eglCreatePbufferSurface(egl, config, size);
    eglMakeCurrent(egl, surface, surface, eglCreateContext(egl, config, EGL_NO_CONTEXT, NULL));
}

int main(int argc, char **argv) {
    if (argc != 3) return EXIT_FAILURE;
    const char *drawable_type = argv[1];
    int samples = strcmp(drawable_type, "multisample") ? 0 : 4,
        is_double_buffered = samples || !strcmp(drawable_type, "double");
    int ends_with_readback = !strcmp(drawable_type, "object") || !strcmp(drawable_type, "pbuffer");
    Window window = None;
    if (!strcmp(drawable_type, "osmesa")) {
        create_context(WIDTH, HEIGHT);
    } else if (!strncmp(drawable_type, "egl-", 4)) {
        create_egl_surface(!strcmp(drawable_type, "egl-window"));
    } else {
        open_display();
        GLXFBConfig config = choose_config(ATTRIBUTES(GLX_DOUBLEBUFFER, is_double_buffered || ends_with_readback,
                                                      GLX_DEPTH_SIZE, 16, GLX_SAMPLES, samples));
        window = create_gl_window(config, WIDTH, HEIGHT);
        if (!strcmp(drawable_type, "object")) bind_framebuffer_object();
        if (!strcmp(drawable_type, "pbuffer")) {
            GLXPbuffer pbuffer =
                glXCreatePbuffer(display, config, ATTRIBUTES(GLX_PBUFFER_WIDTH, WIDTH, GLX_PBUFFER_HEIGHT, HEIGHT));
            glXMakeCurrent(display, pbuffer, glXGetCurrentContext());
        }
    }
    for (int frame_number = 1; frame_number <= atoi(argv[2]); frame_number++) {
        printf("frame %d\n", frame_number);
        draw_frame(frame_number);
        if (ends_with_readback) {
            read_top_left_pixel();
        } else {
            /* Exactly one of these calls must end the frame. */
            glFlush();
            glFinish();
            if (window) glXSwapBuffers(display, window);
            if (eglGetCurrentContext()) eglSwapBuffers(eglGetCurrentDisplay(), eglGetCurrentSurface(EGL_DRAW));
        }
    }
    if (window && !ends_with_readback) {
        glXWaitGL();
        glXWaitX();
        glReadBuffer(GL_FRONT);
        int text_pixel_count = 0;
        for (int x = 0; x < 48; x++) text_pixel_count += read_server_pixel(window, x, 7) == WHITE;
        printf("shown %06lx, %s, read %06x\n", read_server_pixel(window, 0, 0), text_pixel_count ? "text" : "no text",
               read_top_left_pixel());
    }
    return glGetError() != GL_NO_ERROR;
}
