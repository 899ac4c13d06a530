/* Shared by the examples: a GLUT window that is split into captioned panels. Escape closes it. */
#ifndef GALLERY_H
#define GALLERY_H

#include <GL/glut.h>
#include <stdlib.h>

enum { PANEL_SIZE = 240 };

static int gallery_columns, gallery_rows;
static const char *(*gallery_draw_panel)(int index);

static void draw_caption(const char *caption) {
    glMatrixMode(GL_PROJECTION);
    glLoadIdentity();
    glMatrixMode(GL_MODELVIEW);
    glLoadIdentity();
    glColor3f(1, 1, 1);
    glRasterPos2f(-.93f, -.93f);
    while (*caption) glutBitmapCharacter(GLUT_BITMAP_HELVETICA_12, *caption++);
}

/* Each panel starts cleared, with identity matrices and OpenGL's initial state. */
static void draw_gallery(void) {
    int width = glutGet(GLUT_WINDOW_WIDTH) / gallery_columns, height = glutGet(GLUT_WINDOW_HEIGHT) / gallery_rows;
    int size = width < height ? width : height;
    glClearColor(.08f, .09f, .13f, 1);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    glEnable(GL_SCISSOR_TEST);
    for (int index = 0; index < gallery_columns * gallery_rows; index++) {
        int x = index % gallery_columns * size, y = (gallery_rows - 1 - index / gallery_columns) * size;
        glViewport(x, y, size, size);
        glScissor(x, y, size, size);
        glPushAttrib(GL_ALL_ATTRIB_BITS);
        const char *caption = gallery_draw_panel(index);
        glPopAttrib();
        draw_caption(caption);
    }
    glDisable(GL_SCISSOR_TEST);
    glutSwapBuffers();
}

static void close_on_escape(unsigned char key, int x, int y) {
    (void)x, (void)y;
    if (key == 27) exit(EXIT_SUCCESS);
}

/* `draw_panel` returns its caption. `extra_buffers` holds GLUT display mode bits besides color and depth. */
static int run_gallery(int argc, char **argv, unsigned extra_buffers, int columns, int rows,
                        const char *(*draw_panel)(int index)) {
    gallery_columns = columns, gallery_rows = rows, gallery_draw_panel = draw_panel;
    glutInit(&argc, argv);
    glutInitDisplayMode(GLUT_RGB | GLUT_DOUBLE | GLUT_DEPTH | extra_buffers);
    glutInitWindowSize(columns * PANEL_SIZE, rows * PANEL_SIZE);
    glutCreateWindow(argv[0]);
    glutDisplayFunc(draw_gallery);
    glutKeyboardFunc(close_on_escape);
    glutMainLoop();
    return EXIT_SUCCESS;
}

static inline void draw_sphere(float x, float y, float z, float radius) {
    GLUquadric *quadric = gluNewQuadric();
    glPushMatrix();
    glTranslatef(x, y, z);
    gluSphere(quadric, radius, 96, 64);
    glPopMatrix();
    gluDeleteQuadric(quadric);
}

/* Enables one white directional light from the upper left, and color material. */
static inline void enable_default_lighting(void) {
    glLightfv(GL_LIGHT0, GL_POSITION, (GLfloat[]){-1, 2, 3, 0});
    glEnable(GL_LIGHT0);
    glEnable(GL_LIGHTING);
    glEnable(GL_COLOR_MATERIAL);
}

#endif
