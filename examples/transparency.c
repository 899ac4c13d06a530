/* Transparency: three panes and a sphere. Blending depends on the order of drawing, and the depth buffer cannot sort
 * it.
 *
 *     cc transparency.c -lglut -lGLU -lGL */
#include "gallery.h"

enum { PANE_COUNT = 3 };

/* Pane 0 is the farthest. */
static void draw_pane(int index) {
    static const GLfloat tints[PANE_COUNT][4] = {{1, .2f, .2f, .55f}, {.2f, 1, .3f, .55f}, {.25f, .45f, 1, .55f}};
    glPushMatrix();
    glTranslatef(.3f * (index - 1), -.25f * (index - 1) + .05f, .3f * index - .1f);
    glColor4fv(tints[index]);
    glRectf(-.5f, -.5f, .5f, .5f);
    glPopMatrix();
}

static const char *draw_panel(int index) {
    static const char *const captions[] = {"Far to near: right", "Near to far: depth hides the rest",
                                           "Near to far, no depth writes: wrong mix", "Additive: any order will do"};
    glMatrixMode(GL_PROJECTION);
    glOrtho(-1, 1, -1, 1, -1, 1);
    glMatrixMode(GL_MODELVIEW);
    glEnable(GL_DEPTH_TEST);

    /* Opaque geometry is drawn first. */
    enable_default_lighting();
    glColor3f(.9f, .9f, .9f);
    draw_sphere(0, .05f, -.1f, .42f);
    glDisable(GL_LIGHTING);

    glEnable(GL_BLEND);
    glBlendFunc(GL_SRC_ALPHA, index == 3 ? GL_ONE : GL_ONE_MINUS_SRC_ALPHA);
    glDepthMask(index < 2);
    for (int step = 0; step < PANE_COUNT; step++) draw_pane(index == 0 ? step : PANE_COUNT - 1 - step);
    return captions[index];
}

int main(int argc, char **argv) { return run_gallery(argc, argv, 0, 4, 1, draw_panel); }
