/* Cameras: parallel and perspective views, a stereo pair, and depth of field.
 *
 *     cc cameras.c -lglut -lGLU -lGL -lm */
#include "gallery.h"
#include <math.h>

static const double NEAR = 1, FAR = 30, FOCUS = 7, EYE_SEPARATION = .3, APERTURE = .22;

static void draw_scene(int is_gray) {
    static const GLfloat colors[][3] = {{.9f, .2f, .15f}, {.95f, .7f, .1f}, {.2f, .8f, .3f}, {.2f, .45f, .95f}};
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    gluLookAt(0, 2, 6.7, 0, 0, 0, 0, 1, 0);
    enable_default_lighting();
    glBegin(GL_QUADS);
    glNormal3f(0, 1, 0);
    for (int z = -8; z < 4; z++) {
        for (int x = -3; x < 3; x++) {
            float gray = (x + z) & 1 ? .7f : .35f;
            glColor3f(gray, gray, gray);
            glVertex3f(x, -.5f, z), glVertex3f(x, -.5f, z + 1);
            glVertex3f(x + 1, -.5f, z + 1), glVertex3f(x + 1, -.5f, z);
        }
    }
    glEnd();
    for (int sphere = 0; sphere < 4; sphere++) {
        glColor3fv(is_gray ? (GLfloat[]){.9f, .9f, .9f} : colors[sphere]);
        draw_sphere(.9f * sphere - .9f, 0, 2.5f - 2.5f * sphere, .5f);
    }
}

/* Offsets the eye, and shears the frustum so that the plane at distance FOCUS projects unchanged.
 * Rotating the camera instead would tilt that plane. */
static void draw_with_eye_offset(double right, double up, int is_gray) {
    double half = NEAR * tan(20 * M_PI / 180), x = -right * NEAR / FOCUS, y = -up * NEAR / FOCUS;
    glMatrixMode(GL_PROJECTION);
    glLoadIdentity();
    glFrustum(x - half, x + half, y - half, y + half, NEAR, FAR);
    glMatrixMode(GL_MODELVIEW);
    glLoadIdentity();
    glTranslated(-right, -up, 0);
    draw_scene(is_gray);
}

/* Accumulates views from sample positions on the aperture. A golden-angle spiral distributes them evenly. */
static void draw_depth_of_field(void) {
    enum { SAMPLE_COUNT = 32 };
    for (int sample = 0; sample < SAMPLE_COUNT; sample++) {
        double radius = APERTURE * sqrt((sample + .5) / SAMPLE_COUNT), angle = sample * M_PI * (3 - sqrt(5));
        draw_with_eye_offset(radius * cos(angle), radius * sin(angle), 0);
        glAccum(sample == 0 ? GL_LOAD : GL_ACCUM, 1.f / SAMPLE_COUNT);
    }
    glAccum(GL_RETURN, 1);
}

static const char *draw_panel(int index) {
    glEnable(GL_DEPTH_TEST);
    switch (index) {
    case 0:
        glMatrixMode(GL_PROJECTION);
        glOrtho(-2.6, 2.6, -2.6, 2.6, NEAR, FAR);
        glMatrixMode(GL_MODELVIEW);
        draw_scene(0);
        return "glOrtho";
    case 1:
        draw_with_eye_offset(0, 0, 0);
        return "glFrustum";
    case 2:
        glColorMask(GL_TRUE, GL_FALSE, GL_FALSE, GL_TRUE);
        draw_with_eye_offset(-EYE_SEPARATION / 2, 0, 1);
        glColorMask(GL_FALSE, GL_TRUE, GL_TRUE, GL_TRUE);
        draw_with_eye_offset(EYE_SEPARATION / 2, 0, 1);
        return "Stereo, for red and cyan glasses";
    default:
        draw_depth_of_field();
        return "Depth of field";
    }
}

int main(int argc, char **argv) { return run_gallery(argc, argv, GLUT_ACCUM, 4, 1, draw_panel); }
