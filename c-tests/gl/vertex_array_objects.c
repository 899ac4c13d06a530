/* ARB_vertex_array_object and ARB_map_buffer_range. */
#include "../check.h"

static const GLfloat LEFT_POINT[2] = {-0.5f, 0}, RIGHT_POINT[2] = {0.5f, 0};

static void test_objects_hold_array_state(void) {
    create_context(2, 1);
    GLuint arrays[2];
    glGenVertexArrays(2, arrays);
    CHECK(!glIsVertexArray(arrays[0]));
    for (int i = 0; i < 2; i++) {
        glBindVertexArray(arrays[i]);
        glBindBuffer(GL_ARRAY_BUFFER, 1 + i);
        glBufferData(GL_ARRAY_BUFFER, sizeof LEFT_POINT, i ? RIGHT_POINT : LEFT_POINT, GL_STATIC_DRAW);
        glVertexPointer(2, GL_FLOAT, 0, NULL);
        glEnableClientState(GL_VERTEX_ARRAY);
        glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, 5 + i);
    }
    glClientActiveTexture(GL_TEXTURE1);
    glBindVertexArray(0);
    CHECK(!glIsEnabled(GL_VERTEX_ARRAY) && get_integer(GL_ELEMENT_ARRAY_BUFFER_BINDING) == 0);
    CHECK(get_integer(GL_ARRAY_BUFFER_BINDING) == 2 && get_integer(GL_CLIENT_ACTIVE_TEXTURE) == GL_TEXTURE1);
    /* An object that is not bound keeps a deleted buffer. */
    glDeleteBuffers(1, (GLuint[]){1});
    glBindVertexArray(arrays[0]);
    glDrawArrays(GL_POINTS, 0, 1);
    CHECK_PIXEL(0, 0, 255, 255, 255, 255);
    CHECK_PIXEL(1, 0, 0, 0, 0, 0);

    glPushClientAttrib(GL_CLIENT_VERTEX_ARRAY_BIT);
    glBindVertexArray(arrays[1]);
    glPopClientAttrib();
    CHECK(get_integer(GL_VERTEX_ARRAY_BINDING) == (GLint)arrays[0] && get_integer(GL_ELEMENT_ARRAY_BUFFER_BINDING) == 5);
    glBindBuffer(GL_ARRAY_BUFFER, 0);
    glVertexPointer(2, GL_FLOAT, 0, LEFT_POINT);
    CHECK_ERROR(GL_INVALID_OPERATION);
    glPushClientAttrib(GL_CLIENT_VERTEX_ARRAY_BIT);
    glDeleteVertexArrays(1, arrays);
    glPopClientAttrib();
    CHECK(get_integer(GL_VERTEX_ARRAY_BINDING) == 0 && !glIsEnabled(GL_VERTEX_ARRAY));
    CHECK_ERROR(GL_NO_ERROR);
    glBindVertexArray(arrays[0]);
    CHECK_ERROR(GL_INVALID_OPERATION);
}

/* A queued draw keeps the vertices that the buffer had at the time of the call. */
static void test_mapped_range(GLbitfield flags) {
    create_context(2, 1);
    glBindBuffer(GL_ARRAY_BUFFER, 1);
    glBufferData(GL_ARRAY_BUFFER, 16, (GLfloat[]){9, 9, -0.5f, 0}, GL_STREAM_DRAW);
    glVertexPointer(2, GL_FLOAT, 0, NULL);
    glEnableClientState(GL_VERTEX_ARRAY);
    glDrawArrays(GL_POINTS, 1, 1);
    memcpy(glMapBufferRange(GL_ARRAY_BUFFER, 8, 8, flags), RIGHT_POINT, 8);
    glFlushMappedBufferRange(GL_ARRAY_BUFFER, 0, 8);
    CHECK_ERROR(flags & GL_MAP_FLUSH_EXPLICIT_BIT ? GL_NO_ERROR : GL_INVALID_OPERATION);
    CHECK(glUnmapBuffer(GL_ARRAY_BUFFER));
    glDrawArrays(GL_POINTS, 1, 1);
    CHECK_PIXEL(0, 0, 255, 255, 255, 255);
    CHECK_PIXEL(1, 0, 255, 255, 255, 255);
}

static void test_mapping_errors(void) {
    CHECK(!glMapBufferRange(GL_ARRAY_BUFFER, 8, 9, GL_MAP_READ_BIT));
    CHECK_ERROR(GL_INVALID_VALUE);
    CHECK(!glMapBufferRange(GL_ARRAY_BUFFER, 0, 8, GL_MAP_READ_BIT | GL_MAP_INVALIDATE_RANGE_BIT));
    CHECK_ERROR(GL_INVALID_OPERATION);
    CHECK(glMapBufferRange(GL_ARRAY_BUFFER, 4, 4, GL_MAP_WRITE_BIT | GL_MAP_FLUSH_EXPLICIT_BIT));
    glFlushMappedBufferRange(GL_ARRAY_BUFFER, 1, 4);
    CHECK_ERROR(GL_INVALID_VALUE);
}

int main(void) {
    test_objects_hold_array_state();
    test_mapped_range(GL_MAP_READ_BIT | GL_MAP_WRITE_BIT);
    test_mapped_range(GL_MAP_WRITE_BIT | GL_MAP_INVALIDATE_BUFFER_BIT);
    test_mapped_range(GL_MAP_WRITE_BIT | GL_MAP_INVALIDATE_RANGE_BIT | GL_MAP_FLUSH_EXPLICIT_BIT);
    test_mapped_range(GL_MAP_WRITE_BIT | GL_MAP_UNSYNCHRONIZED_BIT);
    test_mapping_errors();
    return finish_test();
}
