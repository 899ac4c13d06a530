/* Eight threads upload, delete and draw concurrently: four with unshared contexts, and four that share objects. */
#include "workload.h"

enum { THREAD_COUNT = 8, SHARED_NAME_COUNT = 3 };

static OSMesaContext contexts[THREAD_COUNT];
static uint32_t expected_hash;
static int iteration_count;

/* Modifies and uses objects concurrently with other threads. The pixels are undefined, but nothing may crash. */
static void modify_shared_objects(void) {
    static const GLfloat data[32 * 32] = {-1, -1, 1, -1, 0, 1};
    GLuint name = 1 + get_random_integer(SHARED_NAME_COUNT), other_name = 1 + get_random_integer(SHARED_NAME_COUNT);
    int size = 4 << get_random_integer(4);
    glBindTexture(GL_TEXTURE_2D, name);
    glBindBuffer(GL_ARRAY_BUFFER, name);
    glVertexPointer(2, GL_FLOAT, 0, NULL);
    switch (get_random_integer(9)) {
    case 0: glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, size, size, 0, GL_RGBA, GL_UNSIGNED_BYTE, data); break;
    case 1: glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, size, 4, GL_RGBA, GL_UNSIGNED_BYTE, data); break;
    case 2: glGenerateMipmapEXT(GL_TEXTURE_2D); break;
    case 3: glCopyTexImage2D(GL_TEXTURE_2D, 0, GL_RGB, 0, 0, size, size, 0); break;
    case 4: glBufferData(GL_ARRAY_BUFFER, size * 8, data, GL_STREAM_DRAW); break;
    case 5: glBufferSubData(GL_ARRAY_BUFFER, 0, 24, data); break;
    case 6:
        glNewList(name, GL_COMPILE);
        glRectf(0, 0, .2f, .2f);
        glBindTexture(GL_TEXTURE_2D, other_name);
        glEndList();
        break;
    case 7:
        glBindFramebufferEXT(GL_FRAMEBUFFER_EXT, name);
        glFramebufferTexture2DEXT(GL_FRAMEBUFFER_EXT, GL_COLOR_ATTACHMENT0_EXT, GL_TEXTURE_2D, other_name, 0);
        glClear(GL_COLOR_BUFFER_BIT);
        break;
    default:
        glDeleteTextures(1, &other_name);
        glDeleteBuffers(1, &other_name);
        glDeleteLists(other_name, 1);
        glDeleteFramebuffersEXT(1, &other_name);
    }
    glDrawArrays(GL_TRIANGLES, 0, 3);
    glCallList(other_name);
    if (get_random_integer(2)) glBindFramebufferEXT(GL_FRAMEBUFFER_EXT, 0);
}

static void *run_render_thread(void *context) {
    GLubyte *pixels = calloc(IMAGE_SIZE * IMAGE_SIZE, 4);
    CHECK(OSMesaMakeCurrent(context, pixels, GL_UNSIGNED_BYTE, IMAGE_SIZE, IMAGE_SIZE));
    glEnableClientState(GL_VERTEX_ARRAY);
    for (int iteration = 0; iteration < iteration_count; iteration++) {
        random_state = (uintptr_t)context + iteration;
        glEnable(GL_TEXTURE_2D);
        for (int i = 0; i < 150; i++) modify_shared_objects();
        glBindFramebufferEXT(GL_FRAMEBUFFER_EXT, 0);
        glBindTexture(GL_TEXTURE_2D, 0);
        submit_workload();
        glFinish();
        CHECK(hash_bytes(pixels, IMAGE_SIZE * IMAGE_SIZE * 4) == expected_hash);
    }
    OSMesaDestroyContext(context);
    free(pixels);
    return NULL;
}

int main(int argument_count, char **arguments) {
    iteration_count = argument_count == 2 ? atoi(arguments[1]) : 4;
    create_context(IMAGE_SIZE, IMAGE_SIZE);
    expected_hash = render_workload();
    pthread_t threads[THREAD_COUNT];
    for (int i = 0; i < THREAD_COUNT; i++)
        contexts[i] = OSMesaCreateContext(OSMESA_RGBA, i % 2 ? osmesa_context : NULL);
    for (int i = 0; i < THREAD_COUNT; i++) CHECK(!pthread_create(&threads[i], NULL, run_render_thread, contexts[i]));
    for (int i = 0; i < THREAD_COUNT; i++) pthread_join(threads[i], NULL);
    return finish_test();
}
