/* Makes each call of calls.inc, which tests/test_entry_points.py generates from the headers, in each context state. */
#include "../check.h"

static GLdouble scratch[512];
static enum { NO_CONTEXT, DEFAULT_STATE, INSIDE_BEGIN, INSIDE_LIST, STATE_COUNT } state;

static void prepare_call(const char *name, OSMESAproc function) {
    CHECK_THAT(OSMesaGetProcAddress(name) == function, "OSMesaGetProcAddress(\"%s\") differs from the symbol", name);
    memset(scratch, 0, sizeof scratch);
    if (state == NO_CONTEXT) return;
    create_context(4, 4);
    if (state == INSIDE_BEGIN) glBegin(GL_TRIANGLES);
    if (state == INSIDE_LIST) glNewList(1, GL_COMPILE_AND_EXECUTE);
}

static void check_context_is_usable(const char *name) {
    if (state == NO_CONTEXT) return;
    glEnd(), glEndList(), glCallList(1), glEnd(), glGetError();
    glColorMask(1, 1, 1, 1), glClearColor(0, 1, 0, 1);
    glBindFramebufferEXT(GL_FRAMEBUFFER_EXT, 0), glDrawBuffer(GL_FRONT), glClear(GL_COLOR_BUFFER_BIT), glFinish();
    CHECK_THAT(color_buffer[1] == 255 && glGetError() == GL_NO_ERROR, "glClear fails after %s", name);
}

#define CALL(name, arguments) prepare_call(#name, (OSMESAproc)name), name arguments, check_context_is_usable(#name);

int main(void) {
    for (state = NO_CONTEXT; state < STATE_COUNT; state++) {
#include "calls.inc"
    }
    return finish_test();
}
