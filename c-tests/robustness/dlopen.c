/* Loads the library that its argument names, and unloads it with queued work. It is not linked to FixGL. */
#include "workload.h"
#include <dlfcn.h>
#include <malloc.h>

#define CALL(name, ...) ((__typeof__(name) *)dlsym(library, #name))(__VA_ARGS__)

int main(int argument_count, char **arguments) {
    static GLuint pixels[IMAGE_SIZE * IMAGE_SIZE];
    for (int iteration = 0; iteration < 5 && argument_count == 2; iteration++) {
        void *library = dlopen(arguments[1], RTLD_NOW);
        if (!CHECK(library)) break;
        if (iteration == 0) {
            /* The first call allocates the thread's block of the library's thread-local storage. */
            CALL(glFlush, );
            size_t allocated = mallinfo2().uordblks;
            CALL(glEnable, GL_FOG);
            CHECK(mallinfo2().uordblks == allocated);
            CHECK_EQUAL(read_process_status("Threads:"), 1);
        }
        OSMesaContext context = CALL(OSMesaCreateContext, OSMESA_RGBA, NULL);
        memset(pixels, 0, sizeof pixels);
        CHECK(CALL(OSMesaMakeCurrent, context, pixels, GL_UNSIGNED_BYTE, IMAGE_SIZE, IMAGE_SIZE));
        CALL(glRectf, -1, -1, 1, 1);
        CALL(glFinish, );
        CHECK_EQUAL(pixels[0], 0xFFFFFFFF);
        for (int i = 0; i < 20000; i++) CALL(glRectf, 0, 0, .01f, .01f);
        CHECK(!dlclose(library));
        usleep(2000);
    }
    return check_count == 0 || failure_count;
}
