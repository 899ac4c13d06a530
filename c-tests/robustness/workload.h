/* A deterministic workload that is large enough to run on the worker threads, and a hash of its output. */
#ifndef WORKLOAD_H
#define WORKLOAD_H

#include "../check.h"
#include "../process.h"
#include "../random.h"

enum { IMAGE_SIZE = 256, MB = 1 << 20 };

static inline uint32_t hash_bytes(const void *bytes, size_t length) {
    uint32_t hash = 2166136261u, word;
    for (size_t i = 0; i + 4 <= length; i += 4) {
        memcpy(&word, (const char *)bytes + i, 4);
        hash = (hash ^ word) * 16777619u;
        hash ^= hash >> 15;
    }
    return hash;
}

/* Submits lit, fogged, textured triangles, some of them clipped or degenerate. It does no floating-point arithmetic. */
static inline void submit_workload(void) {
    random_state = 1;
    glPushAttrib(GL_ALL_ATTRIB_BITS);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    GLuint texels[64];
    for (int i = 0; i < COUNT(texels); i++) texels[i] = get_random_integer(1u << 31);
    glTexParameteri(GL_TEXTURE_2D, GL_GENERATE_MIPMAP, GL_TRUE);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGB, 8, 8, 0, GL_RGBA, GL_UNSIGNED_BYTE, texels);
    GLenum capabilities[] = {GL_TEXTURE_2D, GL_LIGHTING, GL_LIGHT0, GL_NORMALIZE, GL_FOG, GL_DEPTH_TEST};
    for (int i = 0; i < COUNT(capabilities); i++) glEnable(capabilities[i]);
    glBegin(GL_TRIANGLES);
    for (int i = 0; i < 6000; i++) {
        int x = get_random_integer(2000) - 1000, y = get_random_integer(2000) - 1000;
        for (int corner = 0; corner < 3; corner++) {
            glNormal3i(get_random_integer(2), get_random_integer(2), get_random_integer(2));
            glTexCoord2i(get_random_integer(3), get_random_integer(3));
            glVertex4i(x + get_random_integer(60), y + get_random_integer(60), get_random_integer(999), get_random_integer(500) ? 999 : 0);
        }
    }
    glEnd();
    glPopAttrib();
}

/* Requires a context from create_context(IMAGE_SIZE, IMAGE_SIZE). */
static inline uint32_t hash_color_buffer(void) {
    glFinish();
    return hash_bytes(color_buffer, IMAGE_SIZE * IMAGE_SIZE * 4);
}

static inline uint32_t render_workload(void) {
    submit_workload();
    return hash_color_buffer();
}

#endif
