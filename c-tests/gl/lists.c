/* Display lists are equivalent to immediate execution, however the commands are split into lists. */
#define _GNU_SOURCE
#include "../state.h"
#include <fenv.h>
#include <pthread.h>
#include <sys/resource.h>
#include <unistd.h>

enum { STEP_COUNT = 120, IMAGE_SIZE = 48 };

static float get_random_unit_value(unsigned short *seed) { return nrand48(seed) % 5 / 4.f; }

/* Issues a short array draw. `choice` selects the mode, the color array and indexing. */
static void draw_random_arrays(unsigned short *seed, long choice) {
    GLshort positions[8][2];
    GLubyte colors[8][4], indices[6];
    for (int i = 0; i < 16; i++) positions[i / 2][i % 2] = nrand48(seed) % IMAGE_SIZE;
    for (int i = 0; i < 32; i++) colors[i / 4][i % 4] = nrand48(seed);
    for (int i = 0; i < 6; i++) indices[i] = 1 + nrand48(seed) % 7;
    glVertexPointer(2, GL_SHORT, 0, positions), glEnableClientState(GL_VERTEX_ARRAY);
    glColorPointer(4, GL_UNSIGNED_BYTE, 0, colors), (choice % 7 < 5 ? glEnable : glDisable)(GL_COLOR_ARRAY);
    if (choice % 3) glDrawElements(choice % 10, 6, GL_UNSIGNED_BYTE, indices);
    else glDrawArrays(choice % 10, 3, 5);
}

/* Issues the next command of a random, valid sequence. */
static void issue_random_command(unsigned short *seed, int *is_inside_begin) {
    long kind = nrand48(seed) % 20, choice = nrand48(seed);
    GLfloat value[4] = {0, 0, 0, 1};
    for (int i = 0; i < 3; i++) value[i] = get_random_unit_value(seed);
    if (kind < 2) glColor3fv(value);
    else if (kind < 3) glNormal3fv(value);
    else if (kind < 4) glMaterialfv(GL_FRONT_AND_BACK, choice % 2 ? GL_EMISSION : GL_DIFFUSE, value);
    else if (*is_inside_begin && kind < 17)
        glVertex2f(choice % IMAGE_SIZE + 0.3f, choice / IMAGE_SIZE % IMAGE_SIZE + 0.3f);
    else if (*is_inside_begin) glEnd(), *is_inside_begin = 0;
    else if (kind < 6) glShadeModel(choice % 4 ? GL_SMOOTH : GL_FLAT);
    else if (kind < 8) (choice % 2 ? glEnable : glDisable)(choice % 3 ? GL_LIGHTING : GL_COLOR_MATERIAL);
    else if (kind < 9) glTranslatef(value[0], value[1], 0);
    else if (kind < 15) draw_random_arrays(seed, choice);
    else glBegin(choice % 10), *is_inside_begin = 1;
}

/* Draws sequence `number`. Unless `mode` is 0, random ranges of it are compiled into lists with that mode. */
static void draw_sequence(int number, GLenum mode, GLubyte *pixels, GLfloat *final_state) {
    unsigned short seed[3] = {number, 1, 2}, split_seed[3] = {number, 3, 4};
    int is_inside_begin = 0, is_compiling = 0;
    create_context(IMAGE_SIZE, IMAGE_SIZE), use_pixel_coordinates(IMAGE_SIZE, IMAGE_SIZE);
    glEnable(GL_LIGHT0);
    for (int step = 0; step <= STEP_COUNT; step++) {
        int is_split_point = nrand48(split_seed) % 25 == 0 && !is_inside_begin;
        if (step == STEP_COUNT && is_inside_begin) glEnd();
        if (is_compiling && (is_split_point || step == STEP_COUNT)) {
            glEndList(), is_compiling = 0;
            if (mode == GL_COMPILE) glCallList(1);
        } else if (mode && step < STEP_COUNT && (is_split_point || step == 0)) {
            glNewList(1, mode), is_compiling = 1;
        }
        if (step < STEP_COUNT) issue_random_command(seed, &is_inside_begin);
    }
    glReadPixels(0, 0, IMAGE_SIZE, IMAGE_SIZE, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
    glGetFloatv(GL_CURRENT_COLOR, final_state), glGetFloatv(GL_CURRENT_NORMAL, final_state + 4);
    glGetMaterialfv(GL_BACK, GL_DIFFUSE, final_state + 7);
    CHECK_ERROR(GL_NO_ERROR);
}

static void test_random_sequences(void) {
    static GLubyte pixels[2][IMAGE_SIZE * IMAGE_SIZE * 4];
    GLfloat values[2][11];
    for (int number = 0; number < 300; number++) {
        draw_sequence(number, 0, pixels[0], values[0]);
        draw_sequence(number, number % 4 ? GL_COMPILE : GL_COMPILE_AND_EXECUTE, pixels[1], values[1]);
        CHECK_THAT(!memcmp(pixels[0], pixels[1], sizeof pixels[0]), "sequence %d draws differently", number);
        CHECK_THAT(!memcmp(values[0], values[1], sizeof values[0]), "sequence %d leaves different current values",
                   number);
    }
}

static void test_begin_end_split_across_lists(void) {
    create_default_context();
    glNewList(1, GL_COMPILE), glBegin(GL_LINES), glVertex2i(1, 2), glEndList();
    glNewList(2, GL_COMPILE), glColor3f(0, 1, 0), glVertex2i(3, 4), glEndList();
    glNewList(3, GL_COMPILE), glEnd(), glEndList();
    glColor3f(1, 0, 0);
    begin_feedback(GL_3D_COLOR);
    glCallLists(3, GL_UNSIGNED_BYTE, "\1\2\3");
    CHECK_FEEDBACK(GL_LINE_RESET_TOKEN, 1, 2, 0.5f, 1, 0, 0, 1, 3, 4, 0.5f, 0, 1, 0, 1);
    CHECK_ERROR(GL_NO_ERROR);
}

static void test_errors_are_raised_at_execution(void) {
    create_default_context();
    for (int i = 0; i < 4; i++) {
        glNewList(1, GL_COMPILE);
        if (i == 0) glDepthFunc(GL_BLEND);
        if (i == 1) glBegin(GL_BLEND);
        if (i == 2) glMaterialf(GL_BLEND, GL_SHININESS, 1);
        if (i == 3) glDrawArrays(GL_BLEND, 0, 1);
        CHECK_FAILS(GL_NO_ERROR, glEndList());
        CHECK_FAILS(GL_INVALID_ENUM, glCallList(1));
    }
    CHECK_FAILS(GL_INVALID_OPERATION, glEndList());
    CHECK_FAILS(GL_INVALID_VALUE, glNewList(0, GL_COMPILE));
}

static void test_names_and_nesting(void) {
    create_default_context();
    glNewList(2, GL_COMPILE), glTranslatef(1, 0, 0), glCallList(2), glEndList();
    GLuint first = glGenLists(3);
    CHECK(first > 2 && glIsList(first + 2) && !glIsList(first + 3));
    glListBase(-256);
    glCallLists(1, GL_2_BYTES, "\1\2");
    CHECK_EQUAL(get_floats(GL_MODELVIEW_MATRIX)[12], get_integer(GL_MAX_LIST_NESTING));
    glDeleteLists(1, 2147483647);
    CHECK(!glIsList(2) && !glIsList(first));
}

static void test_arrays_are_read_when_compiled(void) {
    GLint corners[] = {0, 0, 4, 0, 4, 4, 0, 4};
    create_default_context();
    glNewList(1, GL_COMPILE);
    glVertexPointer(2, GL_INT, 0, corners), glEnableClientState(GL_VERTEX_ARRAY);
    glDrawElements(GL_QUADS, 4, GL_UNSIGNED_BYTE, "\0\1\2\3");
    glEndList();
    memset(corners, 0, sizeof corners);
    CHECK_PIXEL(1, 1, 0, 0, 0, 0);
    glColor3f(0, 0, 1), glCallList(1);
    CHECK_PIXEL(1, 1, 0, 0, 255, 255);
}

/* The block spans several renderer batches. Each triangle adds 1 to the red of one pixel. */
static void test_long_begin_end_blocks(void) {
    create_default_context();
    glEnable(GL_BLEND), glBlendFunc(GL_ONE, GL_ONE);
    glNewList(1, GL_COMPILE_AND_EXECUTE);
    glBegin(GL_TRIANGLES);
    for (int i = 0; i < 100 * SIZE * SIZE; i++) {
        int x = i % SIZE, y = i / SIZE % SIZE;
        glColor4ub(1, x == 5, 0, 0);
        glVertex2i(x, y), glVertex2f(x + 1.2f, y), glVertex2f(x, y + 1.2f);
    }
    glEnd();
    glEndList();
    glCallList(1);
    for (int i = 0; i < SIZE * SIZE; i++) CHECK_PIXEL(i % SIZE, i / SIZE, 200, i % SIZE == 5 ? 200 : 0, 0, 0);
}

/* Draws at every depth of a list that calls itself twice, with floating-point traps on. */
static void *call_recursive_list(void *shared) {
    static GLubyte pixel[4];
    OSMesaContext context = OSMesaCreateContext(OSMESA_RGBA, shared);
    OSMesaMakeCurrent(context, pixel, GL_UNSIGNED_BYTE, 1, 1);
    feenableexcept(FE_ALL_EXCEPT);
    glMaterialf(GL_FRONT, GL_SHININESS, NAN), glColor3ub(1, 2, 3), glNormal3d(1e300, 0.1, 0);
    glBegin(GL_LINES), glVertex2f(NAN, INFINITY), glVertex2i(2147483647, 0), glEnd();
    glCallList(1);
    glFinish();
    fedisableexcept(FE_ALL_EXCEPT);
    CHECK(pixel[0] == 1 && pixel[2] == 3);
    OSMesaDestroyContext(context);
    return NULL;
}

static void test_shared_list_on_small_stack(void) {
    pthread_t thread;
    pthread_attr_t attributes;
    create_default_context();
    glNewList(1, GL_COMPILE), glCallList(1), glRecti(-1, -1, 1, 1), glCallLists(1, GL_BYTE, "\1"), glEndList();
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, PTHREAD_STACK_MIN > 65536 ? PTHREAD_STACK_MIN : 65536);
    CHECK(!pthread_create(&thread, &attributes, call_recursive_list, osmesa_context) && !pthread_join(thread, NULL));
}

static void test_out_of_memory_keeps_previous_list(void) {
    struct rlimit before, reduced_limit;
    unsigned long pages = 0;
    FILE *usage = fopen("/proc/self/statm", "r");
    create_default_context();
    glNewList(1, GL_COMPILE), glColor3f(0, 1, 0), glEndList();
    CHECK(fscanf(usage, "%lu", &pages) == 1 && !fclose(usage) && !getrlimit(RLIMIT_AS, &before));
    reduced_limit = (struct rlimit){pages * sysconf(_SC_PAGESIZE) + (32 << 20), before.rlim_max};
    setrlimit(RLIMIT_AS, &reduced_limit);
    glNewList(1, GL_COMPILE);
    for (int i = 0; i < 6000000; i++) glOrtho(0, 1, 0, 1, 0, 1);
    CHECK_FAILS(GL_OUT_OF_MEMORY, glEndList());
    setrlimit(RLIMIT_AS, &before);
    glCallList(1);
    CHECK_STATE(GL_CURRENT_COLOR, 0, 1, 0, 1);
}

static void test_list_redefined_by_sharing_context(void) {
    GLubyte pixel[4];
    OSMesaContext first = create_context(1, 1), second = OSMesaCreateContext(OSMESA_RGBA, first);
    for (int green = 0; green < 2; green++) {
        OSMesaMakeCurrent(second, pixel, GL_UNSIGNED_BYTE, 1, 1);
        glNewList(1, GL_COMPILE), glColor3f(0, green, 0), glEndList();
        OSMesaMakeCurrent(first, color_buffer, GL_UNSIGNED_BYTE, 1, 1);
        glCallList(1), CHECK_STATE(GL_CURRENT_COLOR, 0, green, 0, 1);
    }
    glDeleteLists(1, 1), glColor3f(1, 0, 0), glCallList(1);
    CHECK_STATE(GL_CURRENT_COLOR, 1, 0, 0, 1);
    OSMesaDestroyContext(second);
}

int main(void) {
    test_list_redefined_by_sharing_context();
    test_random_sequences();
    test_begin_end_split_across_lists();
    test_errors_are_raised_at_execution();
    test_names_and_nesting();
    test_arrays_are_read_when_compiled();
    test_long_begin_end_blocks();
    test_shared_list_on_small_stack();
    if (!is_under_valgrind()) test_out_of_memory_keeps_previous_list();
    return finish_test();
}
