/* Helpers for tests of process-wide behavior: resource usage and isolation in a child process. */
#ifndef PROCESS_H
#define PROCESS_H

#include "check.h"
#include <dirent.h>
#include <pthread.h>
#include <sys/wait.h>
#include <unistd.h>

/* Returns a field of /proc/self/status, such as "Threads:", or "VmSize:" in kilobytes. */
static inline long read_process_status(const char *field) {
    FILE *status = fopen("/proc/self/status", "r");
    long value = -1;
    for (char line[256]; fgets(line, sizeof line, status);)
        if (!strncmp(line, field, strlen(field))) value = atol(line + strlen(field));
    fclose(status);
    return value;
}

/* Runs `test` in a forked child, and checks that the child exits with status 0 before a timeout. */
#define RUN_IN_CHILD(test) run_in_child(test, #test)

static inline void run_in_child(void (*test)(void), const char *name) {
    fflush(NULL);
    pid_t child = fork();
    if (child == 0) {
        alarm(is_under_valgrind() ? 3000 : 100);
        failure_count = 0;
        test();
        exit(failure_count != 0);
    }
    int status = -1;
    waitpid(child, &status, 0);
    CHECK_THAT(status == 0, "%s ended with wait status %#x", name, status);
}

#endif
