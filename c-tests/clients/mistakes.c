/* Usage: mistakes NAME
 *
 * Draws a lit, textured square 100 times, with only the named mistake. Then prints the red of its left
 * edge, where the texture's border shows, and the extension string. */
#include "../check.h"
#include <GL/glu.h>

enum { GL_RASTERIZER_DISCARD_OF_3_0 = 0x8C89 };

static const char *selected_mistake;

static int is_selected(const char *mistake) { return !strcmp(mistake, selected_mistake); }

static void initialize_state(void) {
    glEnable(GL_DEPTH_TEST);
    glEnable(GL_LIGHTING);
    if (!is_selected("no-light")) glEnable(GL_LIGHT0);
    glEnable(GL_TEXTURE_2D);
    glBindTexture(GL_TEXTURE_2D, 7);
    const GLshort white[] = {32767, 32767, 32767, 32767};
    if (!is_selected("no-image")) glTexImage2D(GL_TEXTURE_2D, 0, GL_RGB, 2, 2, 0, GL_LUMINANCE, GL_SHORT, white);
    if (!is_selected("no-mipmaps")) glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP);
    glTexEnvi(GL_TEXTURE_ENV, GL_TEXTURE_ENV_MODE, GL_REPLACE);
    glMatrixMode(GL_PROJECTION);
    gluPerspective(60, 1,
                   is_selected("near-zero")       ? 0
                   : is_selected("near-negative") ? -1
                   : is_selected("near-close")    ? 1e-5
                                                  : .1,
                   100);
    glMatrixMode(GL_MODELVIEW);
    gluLookAt(0, 0, !is_selected("eye-at-center"), 0, 0, 0, 0, !is_selected("up-along-view"),
              is_selected("up-along-view"));
    if (is_selected("scaled-normals") || is_selected("normalized")) glScalef(3, 3, 3);
    if (is_selected("normalized")) glEnable(GL_NORMALIZE);
    if (is_selected("texture-zero")) glBindTexture(GL_TEXTURE_2D, 0);
    if (is_selected("no-depth-writes")) glDepthMask(GL_FALSE);
    if (is_selected("arguments")) {
        glDrawArrays(GL_QUADS, 0, -1);
        glEnable(GL_RASTERIZER_DISCARD_OF_3_0);
        glBlendFunc(GL_ONE, GL_LESS);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_LINEAR_MIPMAP_LINEAR);
    }
    if (is_selected("in-a-list")) {
        glNewList(3, GL_COMPILE);
        glDepthFunc(GL_BLEND);
        glEndList();
        glCallList(3);
    }
}

int main(int argc, char **argv) {
    static GLubyte pixels[8][8][4];
    selected_mistake = argc > 1 ? argv[1] : "";
    OSMesaContext context = OSMesaCreateContextExt(OSMESA_RGBA, is_selected("no-depth-buffer") ? 0 : 24, 0, 0, NULL);
    if (!OSMesaMakeCurrent(context, pixels, GL_UNSIGNED_BYTE, 8, 8)) return EXIT_FAILURE;
    initialize_state();
    for (int i = 0; i < 100; i++) {
        if (is_selected("repeats")) glDepthFunc(GL_BLEND);
        if (is_selected("many-errors")) glLineWidth(-i);
        glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
        glRectf(-1, -1, 1, 1);
        if (is_selected("depth-mask")) glDepthMask(GL_FALSE);
        glFinish();
    }
    printf("red %d\n%s\n", pixels[4][0][0], glGetString(GL_EXTENSIONS));
    return EXIT_SUCCESS;
}
