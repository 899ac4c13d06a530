/* The depth functions and the depth range. A red sphere is drawn first, then a blue one that intersects it.
 *
 *     cc depth.c -lglut -lGLU -lGL */
#include "gallery.h"

static const struct {
    const char *caption;
    GLenum function;
    /* The depth clear value, and the depth range of the second sphere. */
    GLclampd clear_depth, range[2];
} PANELS[] = {
    {"GL_LESS: the nearest wins", GL_LESS, 1, {0, 1}},
    {"GL_GREATER, cleared to 0: the farthest", GL_GREATER, 0, {0, 1}},
    {"GL_ALWAYS: the last drawn", GL_ALWAYS, 1, {0, 1}},
    {"GL_GREATER, cleared to .4: a cut", GL_GREATER, .4, {0, 1}},
    {"glDepthRange(0, .1): blue in front", GL_LESS, 1, {0, .1}},
    {"glDepthRange(.9, 1): blue behind", GL_LESS, 1, {.9, 1}},
};

static const char *draw_panel(int index) {
    enable_default_lighting();
    glEnable(GL_CULL_FACE);
    glEnable(GL_DEPTH_TEST);
    glDepthFunc(PANELS[index].function);
    glClearDepth(PANELS[index].clear_depth);
    glClear(GL_DEPTH_BUFFER_BIT);
    glMatrixMode(GL_PROJECTION);
    glOrtho(-1, 1, -1, 1, -2, 2);
    glMatrixMode(GL_MODELVIEW);

    glColor3f(.9f, .2f, .15f);
    draw_sphere(-.22f, .15f, 0, .6f);
    glDepthRange(PANELS[index].range[0], PANELS[index].range[1]);
    glColor3f(.2f, .45f, .95f);
    draw_sphere(.25f, -.1f, 0, .55f);
    return PANELS[index].caption;
}

int main(int argc, char **argv) { return run_gallery(argc, argv, 0, 3, 2, draw_panel); }
