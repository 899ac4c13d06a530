/* Vertex arrays, buffer objects and the client attribute stack. */
#include "../state.h"
#include <stdint.h>
#include <sys/mman.h>

#define OFFSET(bytes) ((const void *)(uintptr_t)(bytes))

static const GLshort corners[] = {0, 0, SIZE, 0, SIZE, SIZE, 0, SIZE};

static intptr_t get_pointer(GLenum name) {
    void *pointer = NULL;
    glGetPointerv(name, &pointer);
    return (intptr_t)pointer;
}

/* Table 2.5: the offsets of the color, the normal and the position, with -1 for none, and the stride. */
static void test_interleaved_formats(void) {
    static const struct { GLenum format; int tex_size, color, normal, position, stride; } rows[] = {
        {GL_V2F, 0, -1, -1, 0, 8},           {GL_V3F, 0, -1, -1, 0, 12},
        {GL_C4UB_V2F, 0, 0, -1, 4, 12},      {GL_C4UB_V3F, 0, 0, -1, 4, 16},
        {GL_C3F_V3F, 0, 0, -1, 12, 24},      {GL_N3F_V3F, 0, -1, 0, 12, 24},
        {GL_C4F_N3F_V3F, 0, 0, 16, 28, 40},  {GL_T2F_V3F, 2, -1, -1, 8, 20},
        {GL_T4F_V4F, 4, -1, -1, 16, 32},     {GL_T2F_C4UB_V3F, 2, 8, -1, 12, 24},
        {GL_T2F_C3F_V3F, 2, 8, -1, 20, 32},  {GL_T2F_N3F_V3F, 2, -1, 8, 20, 32},
        {GL_T2F_C4F_N3F_V3F, 2, 8, 24, 36, 48}, {GL_T4F_C4F_N3F_V4F, 4, 16, 32, 44, 60},
    };
    create_default_context();
    for (int i = 0; i < COUNT(rows); i++) {
        glEnableClientState(GL_FOG_COORD_ARRAY);
        glInterleavedArrays(rows[i].format, 0, NULL);
        CHECK_EQUAL(glIsEnabled(GL_TEXTURE_COORD_ARRAY) ? get_integer(GL_TEXTURE_COORD_ARRAY_SIZE) : 0,
            rows[i].tex_size);
        CHECK_EQUAL(glIsEnabled(GL_COLOR_ARRAY) ? get_pointer(GL_COLOR_ARRAY_POINTER) : -1, rows[i].color);
        CHECK_EQUAL(glIsEnabled(GL_NORMAL_ARRAY) ? get_pointer(GL_NORMAL_ARRAY_POINTER) : -1, rows[i].normal);
        CHECK_EQUAL(get_pointer(GL_VERTEX_ARRAY_POINTER), rows[i].position);
        CHECK_EQUAL(get_integer(GL_VERTEX_ARRAY_STRIDE), rows[i].stride);
        CHECK(!glIsEnabled(GL_FOG_COORD_ARRAY));
    }
}

static void test_array_element(void) {
    static const struct { GLfloat st[2]; GLubyte rgba[4]; GLfloat xyz[3]; } vertices[] = {
        {{1, 2}, {255, 0, 0, 255}, {3, 4, 0}}, {{5, 6}, {0, 51, 0, 0}, {7, 8, 0}}};
    create_default_context();
    glInterleavedArrays(GL_T2F_C4UB_V3F, 0, vertices);
    glIndexPointer(GL_SHORT, 0, (GLshort[]){11, 12}), glEnableClientState(GL_INDEX_ARRAY);
    begin_feedback(GL_3D_COLOR_TEXTURE);
    glBegin(GL_POINTS), glArrayElement(1), glEnd();
    CHECK_FEEDBACK(GL_POINT_TOKEN, 7, 8, 0.5f, 0, 0.2f, 0, 0, 5, 6, 0, 1);
    CHECK_STATE(GL_CURRENT_INDEX, 12);
}

/* The vertices are on pages that alternate with PROT_NONE guard pages. */
static void test_reads_only_referenced_vertices(void) {
    enum { PAGE = 65536, PER_PAGE = PAGE / 4 };
    char *pages = mmap(NULL, 9 * PAGE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    GLuint indices[4];
    for (int i = 0; i < 4; i++) {
        indices[i] = (2 * i + 2) * PER_PAGE - 1;
        mprotect(pages + (2 * i + 1) * PAGE, PAGE, PROT_READ | PROT_WRITE);
        memcpy(pages + 4 * indices[i], corners + 2 * i, 4);
    }
    create_default_context();
    glVertexPointer(2, GL_SHORT, 0, pages), glEnableClientState(GL_VERTEX_ARRAY);
    glNormalPointer(GL_FLOAT, 0, pages), glEnableClientState(GL_NORMAL_ARRAY);
    glDrawElements(GL_QUADS, 4, GL_UNSIGNED_INT, indices);
    glDrawArrays(GL_POINTS, indices[0] - 9, 10);
    munmap(pages, 9 * PAGE);
    CHECK_PIXEL(9, 9, 255, 255, 255, 255);
}

static void test_buffer_copy_on_write(void) {
    GLuint buffer;
    create_default_context();
    glVertexPointer(2, GL_SHORT, 0, corners), glEnableClientState(GL_VERTEX_ARRAY);
    glGenBuffers(1, &buffer), glBindBuffer(GL_ARRAY_BUFFER, buffer);
    glBufferData(GL_ARRAY_BUFFER, 20, NULL, GL_DYNAMIC_DRAW);
    glColorPointer(4, GL_UNSIGNED_BYTE, 0, OFFSET(4)), glEnableClientState(GL_COLOR_ARRAY);
    glShadeModel(GL_FLAT), glEnable(GL_BLEND), glBlendFunc(GL_ONE, GL_ONE);
    glBufferSubData(GL_ARRAY_BUFFER, 16, 4, (GLubyte[]){10, 0, 0, 0});
    glDrawArrays(GL_QUADS, 0, 4);
    memcpy((char *)glMapBuffer(GL_ARRAY_BUFFER, GL_WRITE_ONLY) + 16, (GLubyte[]){0, 20, 0, 0}, 4);
    CHECK_FAILS(GL_INVALID_OPERATION, glDrawArrays(GL_QUADS, 0, 4));
    CHECK(glUnmapBuffer(GL_ARRAY_BUFFER));
    glDrawArrays(GL_QUADS, 0, 4);
    CHECK_FAILS(GL_INVALID_VALUE, glBufferSubData(GL_ARRAY_BUFFER, 17, 4, corners));
    glDeleteBuffers(1, &buffer);
    CHECK_EQUAL(get_integer(GL_COLOR_ARRAY_BUFFER_BINDING), 0);
    CHECK_PIXEL(2, 2, 10, 20, 0, 0);
}

static void test_out_of_bounds_buffer_draws(void) {
    create_default_context();
    glBindBuffer(GL_ARRAY_BUFFER, 1), glBufferData(GL_ARRAY_BUFFER, sizeof corners, corners, GL_STATIC_DRAW);
    glVertexPointer(2, GL_SHORT, 0, NULL), glEnableClientState(GL_VERTEX_ARRAY);
    glDrawElements(GL_TRIANGLES, 3, GL_UNSIGNED_INT, (GLuint[]){0, 5000, 0xFFFFFFFF});
    glDrawElements(GL_TRIANGLES, 3, GL_UNSIGNED_INT, (GLuint[]){2, 7, 9});
    glDrawArrays(GL_QUADS, 0, 2147483647);
    CHECK_PIXEL(2, 2, 255, 255, 255, 255);
    CHECK_FAILS(GL_OUT_OF_MEMORY, glBufferData(GL_ARRAY_BUFFER, PTRDIFF_MAX, NULL, GL_STATIC_DRAW));
}

static void test_client_attribute_stack_and_locked_arrays(void) {
    create_default_context();
    glColorPointer(3, GL_SHORT, 10, corners);
    glPushClientAttrib(GL_CLIENT_VERTEX_ARRAY_BIT);
    glColorPointer(4, GL_FLOAT, 0, NULL), glEnableClientState(GL_COLOR_ARRAY), glClientActiveTexture(GL_TEXTURE2);
    glPixelStorei(GL_PACK_ALIGNMENT, 8);
    glPopClientAttrib();
    CHECK(get_pointer(GL_COLOR_ARRAY_POINTER) == (intptr_t)corners && !glIsEnabled(GL_COLOR_ARRAY));
    CHECK_STATE(GL_COLOR_ARRAY_STRIDE, 10), CHECK_STATE(GL_CLIENT_ACTIVE_TEXTURE, GL_TEXTURE0);
    CHECK_STATE(GL_PACK_ALIGNMENT, 8);
    CHECK_FAILS(GL_STACK_UNDERFLOW, glPopClientAttrib());

    CHECK_FAILS(GL_INVALID_OPERATION, glUnlockArraysEXT());
    glLockArraysEXT(1, 3);
    CHECK_STATE(GL_ARRAY_ELEMENT_LOCK_FIRST_EXT, 1), CHECK_STATE(GL_ARRAY_ELEMENT_LOCK_COUNT_EXT, 3);
    CHECK_FAILS(GL_INVALID_OPERATION, glLockArraysEXT(0, 1));
    CHECK_FAILS(GL_INVALID_VALUE, glVertexPointer(1, GL_FLOAT, 0, NULL));
    CHECK_FAILS(GL_INVALID_ENUM, glVertexPointer(2, GL_BYTE, 0, NULL));
    CHECK_FAILS(GL_INVALID_ENUM, glDrawElements(GL_POINTS, 1, GL_SHORT, corners));
}

static void test_streamed_buffer_updates_between_draws(void) {
    create_context(8, 1), use_pixel_coordinates(8, 1);
    glBindBuffer(GL_ARRAY_BUFFER, 1), glBufferData(GL_ARRAY_BUFFER, 64, NULL, GL_STREAM_DRAW);
    glVertexPointer(2, GL_FLOAT, 0, NULL), glEnableClientState(GL_VERTEX_ARRAY);
    for (int x = 0; x < 8; x++) {
        glBufferSubData(GL_ARRAY_BUFFER, 8, 8, (GLfloat[]){x + 0.5f, 0.5f});
        glColor3ub(x + 1, 0, 0), glDrawArrays(GL_POINTS, 1, 1);
    }
    for (int x = 0; x < 8; x++) CHECK_PIXEL(x, 0, x + 1, 0, 0, 255);
    glDrawElements(GL_TRIANGLES, 3, GL_UNSIGNED_SHORT, (GLushort[]){7, 8, 60000});
    glFinish(), CHECK_ERROR(GL_NO_ERROR);
}

int main(void) {
    test_interleaved_formats();
    test_array_element();
    test_reads_only_referenced_vertices();
    test_buffer_copy_on_write();
    test_streamed_buffer_updates_between_draws();
    test_out_of_bounds_buffer_draws();
    test_client_attribute_stack_and_locked_arrays();
    return finish_test();
}
