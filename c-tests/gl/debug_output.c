/* KHR_debug: the callback, the message log, message control, groups and labels. */
#include "../state.h"

enum { APPLICATION = GL_DEBUG_SOURCE_APPLICATION, MARKER = GL_DEBUG_TYPE_MARKER, HIGH = GL_DEBUG_SEVERITY_HIGH };

static struct {
    int count;
    GLenum source, type, id, severity;
    const void *user_data;
    char text[256];
} received;

static void store_message(GLenum source, GLenum type, GLuint id, GLenum severity, GLsizei length, const GLchar *text,
                          const void *user_data) {
    CHECK_EQUAL(length, strlen(text));
    received.count++;
    received.source = source, received.type = type, received.id = id, received.severity = severity;
    received.user_data = user_data;
    snprintf(received.text, sizeof received.text, "%s", text);
}

static int take_message_count(void) {
    int count = received.count;
    received.count = 0;
    return count;
}

static void create_context_with_callback(GLDEBUGPROC callback) {
    create_default_context();
    glEnable(GL_DEBUG_OUTPUT);
    glDebugMessageCallback(callback, &received);
    take_message_count();
}

static int is_delivered(GLuint id, GLenum severity) {
    glDebugMessageInsert(APPLICATION, MARKER, id, severity, -1, "text");
    return take_message_count();
}

static void test_initial_state(void) {
    create_default_context();
    CHECK(!glIsEnabled(GL_DEBUG_OUTPUT) && !glIsEnabled(GL_DEBUG_OUTPUT_SYNCHRONOUS));
    CHECK_EQUAL(get_integer(GL_CONTEXT_FLAGS), 0);
    CHECK_EQUAL(get_integer(GL_DEBUG_GROUP_STACK_DEPTH), 1);
    CHECK(get_integer(GL_MAX_DEBUG_GROUP_STACK_DEPTH) >= 64 && get_integer(GL_MAX_LABEL_LENGTH) >= 256);
    glDepthFunc(GL_BLEND);
    CHECK_EQUAL(get_integer(GL_DEBUG_LOGGED_MESSAGES), 0);
    CHECK_ERROR(GL_INVALID_ENUM);
}

static void test_errors_reach_the_callback(void) {
    create_context_with_callback(store_message);
    void *pointer;
    glGetPointerv(GL_DEBUG_CALLBACK_FUNCTION, &pointer);
    CHECK(pointer == (void *)store_message);
    glTexImage2D(GL_TEXTURE_2D, 15, GL_RGB, 1, 1, 0, GL_RGB, GL_UNSIGNED_BYTE, NULL);
    CHECK_EQUAL(take_message_count(), 1);
    CHECK(received.source == GL_DEBUG_SOURCE_API && received.type == GL_DEBUG_TYPE_ERROR && received.severity == HIGH);
    CHECK(received.user_data == &received && strstr(received.text, "glTexImage2D("));
    CHECK(strstr(received.text, "level=15 is outside [0, 14] for GL_TEXTURE_2D"));
    CHECK_ERROR(GL_INVALID_VALUE);

    glNewList(7, GL_COMPILE);
    glMaterialf(GL_FRONT, GL_SHININESS, 200);
    glEndList();
    CHECK_EQUAL(take_message_count(), 0);
    glCallList(7);
    CHECK_EQUAL(take_message_count(), 1);
    CHECK(strstr(received.text, "glMaterialf in display list 7") && strstr(received.text, "200"));
    CHECK_ERROR(GL_INVALID_VALUE);
}

static void test_hints_are_delivered_once(void) {
    create_context_with_callback(store_message);
    glEnable(GL_LIGHTING);
    for (int size = 1; size < 4; size++) {
        glPointSize(size);
        glRectf(0, 0, 1, 1);
    }
    CHECK_EQUAL(take_message_count(), 1);
    CHECK(received.type == GL_DEBUG_TYPE_OTHER && strstr(received.text, "GL_LIGHT0"));
}

static void raise_another_error(GLenum source, GLenum type, GLuint id, GLenum severity, GLsizei length,
                                const GLchar *text, const void *user_data) {
    store_message(source, type, id, severity, length, text, user_data);
    glLineWidth(-1);
}

static void destroy_own_context(GLenum source, GLenum type, GLuint id, GLenum severity, GLsizei length,
                                const GLchar *text, const void *user_data) {
    store_message(source, type, id, severity, length, text, user_data);
    destroy_context();
}

static void test_callback_may_call_gl(void) {
    create_context_with_callback(raise_another_error);
    glDepthFunc(GL_BLEND);
    CHECK(take_message_count() > 1);
    CHECK_ERROR(GL_INVALID_ENUM);

    create_context_with_callback(destroy_own_context);
    glNewList(1, GL_COMPILE);
    glLineWidth(-1);
    glPointSize(-1);
    glEndList();
    glCallList(1);
    CHECK_EQUAL(take_message_count(), 1);
}

static void test_control_and_groups(void) {
    create_context_with_callback(store_message);
    CHECK(is_delivered(1, HIGH) && !is_delivered(1, GL_DEBUG_SEVERITY_LOW));
    glDebugMessageControl(APPLICATION, MARKER, GL_DONT_CARE, 1, (GLuint[]){1}, GL_FALSE);
    CHECK(!is_delivered(1, HIGH) && is_delivered(2, HIGH));

    glPushDebugGroup(APPLICATION, 9, 4, "pass one");
    CHECK(take_message_count() == 1 && received.type == GL_DEBUG_TYPE_PUSH_GROUP && !strcmp(received.text, "pass"));
    CHECK(!is_delivered(1, HIGH));
    glDebugMessageControl(GL_DONT_CARE, GL_DONT_CARE, HIGH, 0, NULL, GL_TRUE);
    CHECK(is_delivered(1, HIGH) && !is_delivered(1, GL_DEBUG_SEVERITY_MEDIUM));
    glPopDebugGroup();
    CHECK(take_message_count() == 1 && received.type == GL_DEBUG_TYPE_POP_GROUP && received.id == 9);
    CHECK(!is_delivered(1, HIGH));
    CHECK_ERROR(GL_NO_ERROR);

    glDebugMessageControl(APPLICATION, GL_DONT_CARE, GL_DONT_CARE, 1, (GLuint[]){1}, GL_TRUE);
    CHECK_ERROR(GL_INVALID_OPERATION);
    glDebugMessageInsert(GL_DEBUG_SOURCE_API, MARKER, 1, HIGH, -1, "text");
    CHECK_ERROR(GL_INVALID_ENUM);
    glPopDebugGroup();
    CHECK_ERROR(GL_STACK_UNDERFLOW);
    for (int depth = 1; depth < get_integer(GL_MAX_DEBUG_GROUP_STACK_DEPTH); depth++) glPushDebugGroup(APPLICATION, 0, 0, "");
    CHECK_ERROR(GL_NO_ERROR);
    glPushDebugGroup(APPLICATION, 0, 0, "");
    CHECK_ERROR(GL_STACK_OVERFLOW);
}

static void test_message_log(void) {
    create_context_with_callback(NULL);
    int capacity = get_integer(GL_MAX_DEBUG_LOGGED_MESSAGES);
    for (int id = 0; id <= capacity; id++) glDebugMessageInsertARB(APPLICATION, MARKER, id, HIGH, -1, "abc");
    CHECK_EQUAL(get_integer(GL_DEBUG_LOGGED_MESSAGES), capacity);
    CHECK_EQUAL(get_integer(GL_DEBUG_NEXT_LOGGED_MESSAGE_LENGTH), 4);
    GLuint ids[3];
    GLsizei lengths[3];
    char text[11];
    CHECK_EQUAL(glGetDebugMessageLog(3, sizeof text, NULL, NULL, ids, NULL, lengths, text), 2);
    CHECK(ids[1] == 1 && lengths[1] == 4 && !memcmp(text, "abc\0abc", 8));
    CHECK_EQUAL(glGetDebugMessageLog(~0u, -1, NULL, NULL, NULL, NULL, NULL, NULL), capacity - 2);
    CHECK_ERROR(GL_NO_ERROR);
    CHECK_EQUAL(glGetDebugMessageLog(1, -1, NULL, NULL, NULL, NULL, NULL, text), 0);
    CHECK_ERROR(GL_INVALID_VALUE);
}

static void test_labels(void) {
    create_default_context();
    glBindTexture(GL_TEXTURE_2D, 5);
    glBindBuffer(GL_ARRAY_BUFFER, 5);
    glBindFramebufferEXT(GL_FRAMEBUFFER_EXT, 5);
    glBindRenderbufferEXT(GL_RENDERBUFFER_EXT, 5);
    glBeginQuery(GL_SAMPLES_PASSED, 5);
    glNewList(5, GL_COMPILE);
    glEndList();
    const GLenum types[] = {GL_TEXTURE, GL_BUFFER, GL_FRAMEBUFFER_EXT, GL_RENDERBUFFER_EXT, GL_QUERY, GL_DISPLAY_LIST};
    char text[4];
    GLsizei length;
    for (int i = 0; i < COUNT(types); i++) {
        glGetObjectLabel(types[i], 5, sizeof text, &length, text);
        CHECK(length == 0 && text[0] == 0);
        glObjectLabel(types[i], 5, -1, "terrain");
        glGetObjectLabel(types[i], 5, sizeof text, &length, text);
        CHECK(length == 3 && !strcmp(text, "ter"));
        glGetObjectLabel(types[i], 5, 0, &length, NULL);
        CHECK_EQUAL(length, 7);
        CHECK_ERROR(GL_NO_ERROR);
        glObjectLabel(types[i], 6, -1, "missing");
        CHECK_ERROR(GL_INVALID_VALUE);
    }
    glDeleteTextures(1, (GLuint[]){5});
    glBindTexture(GL_TEXTURE_2D, 5);
    glGetObjectLabel(GL_TEXTURE, 5, 0, &length, NULL);
    CHECK_EQUAL(length, 0);
    glObjectLabel(GL_TEXTURE, 5, get_integer(GL_MAX_LABEL_LENGTH), "");
    CHECK_ERROR(GL_INVALID_VALUE);
    glObjectLabel(GL_TEXTURE_2D, 5, -1, "");
    CHECK_ERROR(GL_INVALID_ENUM);
    glObjectPtrLabel(text, -1, "");
    CHECK_ERROR(GL_INVALID_VALUE);
}

int main(void) {
    test_initial_state();
    test_errors_reach_the_callback();
    test_hints_are_delivered_once();
    test_callback_may_call_gl();
    test_control_and_groups();
    test_message_log();
    test_labels();
    return finish_test();
}
