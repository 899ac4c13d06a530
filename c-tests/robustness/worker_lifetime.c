/* Workers exit with the last context, and when idle, so they never keep a process alive. */
#define _GNU_SOURCE
#include "../process.h"
#include <sched.h>

enum { SIZE = 512 };

static void draw_on_all_threads(void) {
    for (int index = 0; index < 50; index++) glRectf(-1, -1, 1, 1);
    CHECK_PIXEL(1, 1, 255, 255, 255, 255);
    CHECK(read_process_status("Threads:") > 1);
}

static void wait_until_workers_exit(void) {
    while (read_process_status("Threads:") > 1) usleep(1000);
}

static void test_workers_restart(void) {
    create_context(SIZE, SIZE);
    draw_on_all_threads();
    wait_until_workers_exit();
    draw_on_all_threads();
    destroy_context();
    wait_until_workers_exit();
    create_context(SIZE, SIZE);
    draw_on_all_threads();
}

static void test_pthread_exit_with_current_context(void) {
    create_context(SIZE, SIZE);
    draw_on_all_threads();
    if (!failure_count) pthread_exit(NULL);
}

static void draw_on_one_core(void) {
    cpu_set_t cores;
    CPU_ZERO(&cores);
    CPU_SET(sched_getcpu(), &cores);
    CHECK(sched_setaffinity(0, sizeof cores, &cores) == 0 && unsetenv("FIXGL_THREADS") == 0);
    for (int index = 0; index < 50; index++) glRectf(-1, -1, 1, 1);
    CHECK_PIXEL(1, 1, 255, 255, 255, 255);
    CHECK(read_process_status("Threads:") == 1);
}

static void test_pinned_child_starts_no_workers(void) {
    create_context(SIZE, SIZE);
    draw_on_all_threads();
    RUN_IN_CHILD(draw_on_one_core);
}

int main(void) {
    RUN_IN_CHILD(test_workers_restart);
    RUN_IN_CHILD(test_pthread_exit_with_current_context);
    RUN_IN_CHILD(test_pinned_child_starts_no_workers);
    return finish_test();
}
