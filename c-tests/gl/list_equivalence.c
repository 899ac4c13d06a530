/* A display list gives the same primitives and current values as its commands do in immediate mode, wherever the
 * compiler splits it into meshes. */
#include "../check.h"
#include "../random.h"

enum { MAX_VERTEX_COUNT = 60000, FEEDBACK_CAPACITY = 2 * MAX_VERTEX_COUNT * 40 };

/* Each attribute is first set at a random vertex. A command that is not a vertex command may interrupt the block. */
static void submit_random_block(int max_vertex_count) {
    int vertex_count = max_vertex_count / 2 + get_random_integer(max_vertex_count / 2 + 1);
    int first_colored = get_random_integer(2) * get_random_integer(vertex_count + 1);
    int first_textured = get_random_integer(2) * get_random_integer(2 * vertex_count + 1);
    int interrupted = get_random_integer(4 * vertex_count + 1), has_depth = get_random_integer(2);
    glBegin(get_random_integer(GL_POLYGON + 1));
    for (int i = 0; i < vertex_count; i++) {
        if (i >= first_colored && get_random_integer(2)) glColor3f(get_random_integer(2), get_random_integer(2), 0);
        if (i >= first_textured && get_random_integer(2)) glTexCoord2f(get_random_integer(3), 0);
        if (i == interrupted) glCallList(2);
        float x = get_random_float(-1, 1), y = get_random_float(-1, 1);
        glVertex3f(x, y, has_depth ? x * y : 0);
    }
    glEnd();
}

static void submit_scene(int seed, int block_count, int max_vertex_count) {
    random_state = seed;
    for (int i = 0; i < block_count; i++) submit_random_block(max_vertex_count);
}

/* Returns the length of the feedback. A final point records the current values. */
static int capture_scene(GLfloat *feedback, int uses_list, int seed, int block_count, int max_vertex_count) {
    glColor3f(0.5, 0.5, 0.5);
    glTexCoord2f(7, 7);
    glFeedbackBuffer(FEEDBACK_CAPACITY, GL_3D_COLOR_TEXTURE, feedback);
    glRenderMode(GL_FEEDBACK);
    if (uses_list) glNewList(1, GL_COMPILE);
    submit_scene(seed, block_count, max_vertex_count);
    if (uses_list) {
        glEndList();
        glCallList(1);
    }
    glBegin(GL_POINTS);
    glVertex2f(0, 0);
    glEnd();
    return glRenderMode(GL_RENDER);
}

static void compare_scene(int seed, int block_count, int max_vertex_count) {
    static GLfloat expected[FEEDBACK_CAPACITY], actual[FEEDBACK_CAPACITY];
    int length = capture_scene(expected, 0, seed, block_count, max_vertex_count);
    CHECK_THAT(length > 0 && capture_scene(actual, 1, seed, block_count, max_vertex_count) == length &&
                   !memcmp(expected, actual, length * sizeof *actual),
               "the feedback differs for seed %d with up to %d vertices", seed, max_vertex_count);
}

static void test_recursion_is_cut_only_when_exponential(void) {
    glNewList(3, GL_COMPILE);
    glTranslatef(1, 0, 0);
    glCallList(3);
    glEndList();
    glNewList(4, GL_COMPILE);
    for (int i = 0; i < 5000; i++) glCallList(3);
    glEndList();
    glCallList(4);
    GLfloat matrix[16];
    glGetFloatv(GL_MODELVIEW_MATRIX, matrix);
    CHECK_EQUAL(matrix[12], 5000 * (get_integer(GL_MAX_LIST_NESTING) - 1));
    CHECK_ERROR(GL_NO_ERROR);

    glNewList(3, GL_COMPILE);
    glCallList(3);
    glCallList(3);
    glEndList();
    glCallList(3);
    CHECK_ERROR(GL_OUT_OF_MEMORY);
}

int main(void) {
    create_context(64, 64);
    glNewList(2, GL_COMPILE);
    glColor3f(0, 0, 1);
    glEndList();
    for (int seed = 0; seed < 2000; seed++) compare_scene(seed, 4, 12);
    for (int seed = 0; seed < 40; seed++) compare_scene(seed, 2, MAX_VERTEX_COUNT);
    CHECK_ERROR(GL_NO_ERROR);
    test_recursion_is_cut_only_when_exponential();
    return finish_test();
}
