/* Lights and materials. The top row builds up the terms of the lighting equation; the bottom row varies the light.
 *
 *     cc lights.c -lglut -lGLU -lGL */
#include "gallery.h"

static const GLfloat BLACK[] = {0, 0, 0, 1}, WHITE[] = {1, 1, 1, 1}, COPPER[] = {.85f, .42f, .2f, 1};

static const char *apply_panel_variant(int index) {
    switch (index) {
    case 0:
        glMaterialfv(GL_FRONT, GL_DIFFUSE, BLACK);
        glMaterialfv(GL_FRONT, GL_SPECULAR, BLACK);
        return "Ambient";
    case 1:
        glMaterialfv(GL_FRONT, GL_SPECULAR, BLACK);
        return "+ diffuse";
    case 2:
        return "+ specular";
    case 3:
        glMaterialfv(GL_FRONT, GL_EMISSION, (GLfloat[]){.1f, .3f, .1f, 1});
        return "+ emission";
    case 4:
        glMaterialf(GL_FRONT, GL_SHININESS, 4);
        return "Low shininess";
    case 5:
        glLightfv(GL_LIGHT0, GL_POSITION, (GLfloat[]){.5f, .5f, 1.1f, 1});
        glLightf(GL_LIGHT0, GL_QUADRATIC_ATTENUATION, 1.5f);
        return "A near light, attenuated";
    case 6:
        glLightfv(GL_LIGHT0, GL_POSITION, (GLfloat[]){-.2f, .2f, 3, 1});
        glLightf(GL_LIGHT0, GL_SPOT_CUTOFF, 25);
        glLightf(GL_LIGHT0, GL_SPOT_EXPONENT, 128);
        return "A spotlight";
    default:
        glLightfv(GL_LIGHT1, GL_POSITION, (GLfloat[]){3, -2, 1, 0});
        glLightfv(GL_LIGHT1, GL_DIFFUSE, (GLfloat[]){0, .6f, 3, 1});
        glEnable(GL_LIGHT1);
        return "A second, blue light";
    }
}

static const char *draw_panel(int index) {
    glEnable(GL_CULL_FACE);
    glEnable(GL_LIGHTING);
    glEnable(GL_LIGHT0);
    /* A light's position is transformed by the current modelview matrix. With w = 0 it is a direction. */
    glLightfv(GL_LIGHT0, GL_POSITION, (GLfloat[]){-1, 1.3f, 1.5f, 0});
    glMaterialfv(GL_FRONT, GL_AMBIENT_AND_DIFFUSE, COPPER);
    glMaterialfv(GL_FRONT, GL_SPECULAR, WHITE);
    glMaterialf(GL_FRONT, GL_SHININESS, 60);
    const char *caption = apply_panel_variant(index);
    draw_sphere(0, .05f, 0, .75f);
    return caption;
}

int main(int argc, char **argv) { return run_gallery(argc, argv, 0, 4, 2, draw_panel); }
