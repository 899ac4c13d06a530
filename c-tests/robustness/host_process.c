/* Robustness against fork, signals, exit, floating-point modes and thread limits. Requires FIXGL_THREADS=4. */
#define _GNU_SOURCE
#include "workload.h"
#include <dlfcn.h>
#include <errno.h>
#include <fenv.h>
#include <signal.h>

static uint32_t expected_hash;
static int remaining_thread_count = 1000;

/* Interposes the C library's function, so that FixGL's thread creation can be made to fail. */
int pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*start)(void *), void *argument) {
    __typeof__(pthread_create) *real = dlsym(RTLD_NEXT, "pthread_create");
    return remaining_thread_count-- > 0 ? real(thread, attributes, start, argument) : EAGAIN;
}

static void run_thread(void *(*start)(void *), size_t stack_size) {
    pthread_attr_t attributes;
    pthread_t thread;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, stack_size);
    if (CHECK(!pthread_create(&thread, &attributes, start, NULL))) pthread_join(thread, NULL);
}

static void test_calls_without_context(void) {
    submit_workload();
    glFinish();
    CHECK(!glGetString(GL_VERSION) && !glGenLists(1) && !glGetError() && !glMapBuffer(GL_ARRAY_BUFFER, GL_READ_ONLY));
    CHECK_EQUAL(get_integer(GL_MAX_LIGHTS), -12345);
    CHECK_EQUAL(read_process_status("Threads:"), 1);
}

static void test_float_traps_and_rounding(void) {
    fesetround(FE_UPWARD);
    feenableexcept(FE_ALL_EXCEPT);
    int traps = fegetexcept();
    create_context(IMAGE_SIZE, IMAGE_SIZE);
    uint32_t hash = render_workload();
    int traps_after = fegetexcept(), rounding_after = fegetround();
    fedisableexcept(FE_ALL_EXCEPT);
    CHECK(hash == expected_hash && traps_after == traps && rounding_after == FE_UPWARD);
}

static void check_child_completes_frame(void) {
    CHECK(hash_color_buffer() == expected_hash && render_workload() == expected_hash);
    CHECK_EQUAL(read_process_status("Threads:"), 4);
}

static void test_fork_during_frame(void) {
    for (int i = 0; i < 5; i++) {
        submit_workload();
        RUN_IN_CHILD(check_child_completes_frame);
        CHECK(hash_color_buffer() == expected_hash);
    }
}

/* If a worker received the signal, its default action would end the process. */
static void test_workers_block_signals(void) {
    render_workload();
    int signals[] = {SIGINT, SIGTERM, SIGUSR1, SIGPIPE, SIGPROF, SIGRTMIN};
    for (int i = 0; i < COUNT(signals); i++) {
        sigset_t signal_set, before;
        sigemptyset(&signal_set);
        sigaddset(&signal_set, signals[i]);
        pthread_sigmask(SIG_BLOCK, &signal_set, &before);
        CHECK(!sigismember(&before, signals[i]));
        kill(getpid(), signals[i]);
        CHECK(render_workload() == expected_hash);
        CHECK_EQUAL(sigwaitinfo(&signal_set, NULL), signals[i]);
    }
}

static void test_exit_during_frame(void) {
    submit_workload();
    glBegin(GL_TRIANGLES);
    exit(EXIT_SUCCESS);
}

static void test_thread_creation_fails(void) {
    remaining_thread_count = 0;
    CHECK(render_workload() == expected_hash);
    CHECK_EQUAL(read_process_status("Threads:"), 1);
}

static void test_thread_creation_partly_fails(void) {
    remaining_thread_count = 1;
    CHECK(render_workload() == expected_hash);
}

static void *draw_nested_lists(void *unused) {
    create_context(IMAGE_SIZE, IMAGE_SIZE);
    CHECK(render_workload() == expected_hash);
    int depth = get_integer(GL_MAX_LIST_NESTING);
    for (int list = 1; list <= depth; list++) {
        glNewList(list, GL_COMPILE);
        if (list == 1) {
            submit_workload();
            glCopyPixels(0, 0, IMAGE_SIZE, IMAGE_SIZE, GL_COLOR);
            glAccum(GL_LOAD, 1);
        } else {
            glCallLists(1, GL_INT, &(int){list - 1});
        }
        glEndList();
    }
    glCallList(depth);
    CHECK(hash_color_buffer() == expected_hash);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_COMPRESSED_RGBA_S3TC_DXT5_EXT, 16, 16, 0, GL_RGBA, GL_FLOAT, color_buffer);
    CHECK_ERROR(GL_NO_ERROR);
    return unused;
}

static void test_small_stack(void) {
    destroy_context();
    run_thread(draw_nested_lists, 64 << 10);
}

static void *submit_without_finish(void *unused) {
    CHECK(OSMesaMakeCurrent(osmesa_context, color_buffer, GL_UNSIGNED_BYTE, IMAGE_SIZE, IMAGE_SIZE));
    submit_workload();
    return unused;
}

static void test_thread_exit_with_current_context(void) {
    OSMesaMakeCurrent(NULL, NULL, 0, 0, 0);
    run_thread(submit_without_finish, MB);
    CHECK(OSMesaMakeCurrent(osmesa_context, color_buffer, GL_UNSIGNED_BYTE, IMAGE_SIZE, IMAGE_SIZE));
    CHECK(render_workload() == expected_hash);
}

static pthread_barrier_t barrier;

static void *hold_context_current(void *unused) {
    CHECK(OSMesaMakeCurrent(osmesa_context, color_buffer, GL_UNSIGNED_BYTE, IMAGE_SIZE, IMAGE_SIZE));
    pthread_barrier_wait(&barrier);
    pthread_barrier_wait(&barrier);
    return unused;
}

static void *check_no_current_context(void *unused) {
    CHECK(!glGetString(GL_VERSION));
    return unused;
}

/* In a forked child, the new thread reuses the stack and thread descriptor of a thread of the parent. */
static void check_new_thread_has_no_context(void) { run_thread(check_no_current_context, 0); }

static void test_fork_with_context_on_other_thread(void) {
    pthread_t thread;
    OSMesaMakeCurrent(NULL, NULL, 0, 0, 0);
    pthread_barrier_init(&barrier, NULL, 2);
    CHECK(!pthread_create(&thread, NULL, hold_context_current, NULL));
    pthread_barrier_wait(&barrier);
    check_no_current_context(NULL);
    RUN_IN_CHILD(check_new_thread_has_no_context);
    pthread_barrier_wait(&barrier);
    pthread_join(thread, NULL);
}

int main(void) {
    test_calls_without_context();
    create_context(IMAGE_SIZE, IMAGE_SIZE);
    CHECK(strlen((const char *)glGetString(GL_EXTENSIONS)) < 4096);
    uint32_t blank_hash = hash_color_buffer();
    expected_hash = render_workload();
    CHECK(expected_hash != blank_hash);
    if (!is_under_valgrind()) RUN_IN_CHILD(test_float_traps_and_rounding);
    test_fork_during_frame();
    RUN_IN_CHILD(test_workers_block_signals);
    for (int i = 0; i < 5; i++) RUN_IN_CHILD(test_exit_during_frame);
    RUN_IN_CHILD(test_thread_creation_fails);
    RUN_IN_CHILD(test_thread_creation_partly_fails);
    RUN_IN_CHILD(test_small_stack);
    RUN_IN_CHILD(test_thread_exit_with_current_context);
    RUN_IN_CHILD(test_fork_with_context_on_other_thread);
    return finish_test();
}
