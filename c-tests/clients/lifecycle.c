/* Usage: lifecycle STEP...
 *
 * Executes the steps in order, then returns 0. The launcher's tests combine them into programs that draw, fail, crash
 * or wait in different ways. Frame N is cleared to the color (0, 0, N). */
#include "../process.h"
#include "../x11.h"
#include <EGL/egl.h>
#include <signal.h>

static Window window;
static int frame_count;
static void (*resolved_function)(void);
static volatile sig_atomic_t signal_count;

static void create_double_buffered_window(void) {
    open_display();
    window = create_gl_window(choose_config(ATTRIBUTES(GLX_DOUBLEBUFFER, True, GLX_DEPTH_SIZE, 16)), 64, 64);
}

static void draw_frame(void) {
    clear_to_rgb(++frame_count);
    if (window) glXSwapBuffers(display, window);
    else glFinish();
}

static void draw_without_swap(void) { clear_to_rgb(RED), read_depth(0, 0), glFinish(); }

static void request_glx_4_6(void) {
    open_display();
    const int *version = ATTRIBUTES(GLX_CONTEXT_MAJOR_VERSION_ARB, 4, GLX_CONTEXT_MINOR_VERSION_ARB, 6);
    if (glXCreateContextAttribsARB(display, choose_config(ATTRIBUTES(GLX_RED_SIZE, 1)), NULL, True, version)) exit(99);
}

static void request_egl_4_6(void) {
    EGLDisplay egl_display = eglGetDisplay(EGL_DEFAULT_DISPLAY);
    EGLConfig config;
    EGLint count, version[] = {EGL_CONTEXT_MAJOR_VERSION, 4, EGL_CONTEXT_MINOR_VERSION, 6, EGL_NONE};
    eglInitialize(egl_display, NULL, NULL), eglBindAPI(EGL_OPENGL_API), eglGetConfigs(egl_display, &config, 1, &count);
    if (eglCreateContext(egl_display, config, EGL_NO_CONTEXT, version)) exit(99);
}

static void request_osmesa_4_6(void) {
    int version[] = {OSMESA_CONTEXT_MAJOR_VERSION, 4, OSMESA_CONTEXT_MINOR_VERSION, 6, 0};
    if (OSMesaCreateContextAttribs(version, NULL)) exit(99);
}

static void *read_stdin(void *argument) {
    getchar();
    return argument;
}

/* Starts a thread that holds the lock of stdin indefinitely. */
static void lock_stdin(void) {
    int descriptors[2];
    pthread_t thread;
    if (pipe(descriptors) || dup2(descriptors[0], STDIN_FILENO) < 0) exit(99);
    pthread_create(&thread, NULL, read_stdin, NULL);
    while (!ftrylockfile(stdin)) funlockfile(stdin), sched_yield();
}

static void exit_from_handler(int number) { _exit(number); }

static void count_signal(int number) { signal_count += number != 0; }

/* Prints how often `number` arrived before the first SIGRTMAX. */
static void count_signals(int number) {
    sigset_t stop_signal;
    sigemptyset(&stop_signal), sigaddset(&stop_signal, SIGRTMAX), sigprocmask(SIG_BLOCK, &stop_signal, NULL);
    signal(number, count_signal);
    puts("ready"), fflush(stdout);
    while (sigwaitinfo(&stop_signal, NULL) < 0) continue;
    printf("%d\n", signal_count);
}

static void execute_step(const char *step) {
    const char *value = strchr(step, '=') ? strchr(step, '=') + 1 : "";
#define STEP(prefix, action) if (!strncmp(step, prefix, strlen(prefix))) return (void)(action)
    STEP("window", create_double_buffered_window());
    STEP("osmesa", create_context(64, 64));
    STEP("frame", draw_frame());
    STEP("no-swap", draw_without_swap());
    STEP("destroy", destroy_context());
    STEP("request-glx", request_glx_4_6());
    STEP("request-egl", request_egl_4_6());
    STEP("request-osmesa", request_osmesa_4_6());
    STEP("resolve-glx=", resolved_function = glXGetProcAddress((const GLubyte *)value));
    STEP("resolve-egl=", resolved_function = eglGetProcAddress(value));
    STEP("call", resolved_function());
    STEP("handle-segv", signal(SIGSEGV, exit_from_handler));
    STEP("ignore-term", signal(SIGTERM, SIG_IGN));
    STEP("cancel", pthread_cancel(pthread_self()));
    STEP("lock-stdin", lock_stdin());
    STEP("print=", puts(value));
    STEP("log=", fputs("text", fopen(value, "w")));
    STEP("renderer", puts((const char *)glGetString(GL_RENDERER)));
    STEP("count-signals=", count_signals(atoi(value)));
    STEP("raise=", raise(atoi(value)));
    STEP("exit=", exit(atoi(value)));
    STEP("_exit=", _exit(atoi(value)));
    STEP("pause", pause());
    exit(99);
}

int main(int argc, char **argv) {
    for (int i = 1; i < argc; i++) execute_step(argv[i]);
    return EXIT_SUCCESS;
}
