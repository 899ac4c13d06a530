/* Draws into a PPM file, with no display and no window system.
 *
 *     cc to-file.c -lOSMesa -lGL -lm && ./a.out wheel.ppm */
#include <GL/osmesa.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { SIZE = 240, SEGMENT_COUNT = 96 };

static void draw_color_wheel(void) {
    glClearColor(.08f, .09f, .13f, 1);
    glClear(GL_COLOR_BUFFER_BIT);
    glBegin(GL_TRIANGLE_FAN);
    glVertex2f(0, 0);
    for (int segment = 0; segment <= SEGMENT_COUNT; segment++) {
        double angle = 2 * M_PI * segment / SEGMENT_COUNT, third = 2 * M_PI / 3;
        glColor3d(.5 + cos(angle), .5 + cos(angle - third), .5 + cos(angle + third));
        glVertex2d(.9 * cos(angle), .9 * sin(angle));
    }
    glEnd();
}

int main(int argc, char **argv) {
    static GLubyte pixels[SIZE][SIZE][3];
    if (argc != 2) {
        fputs("usage: to-file FILE.ppm\n", stderr);
        return EXIT_FAILURE;
    }
    OSMesaContext context = OSMesaCreateContext(OSMESA_RGB, NULL);
    if (!context || !OSMesaMakeCurrent(context, pixels, GL_UNSIGNED_BYTE, SIZE, SIZE)) {
        fputs("to-file: no OSMesa context\n", stderr);
        return EXIT_FAILURE;
    }
    /* Image files start with the top row. */
    OSMesaPixelStore(OSMESA_Y_UP, 0);
    draw_color_wheel();
    glFinish();
    OSMesaDestroyContext(context);

    FILE *file = fopen(argv[1], "wb");
    if (!file || fprintf(file, "P6 %d %d 255\n", SIZE, SIZE) < 0 || !fwrite(pixels, sizeof pixels, 1, file) ||
        fclose(file)) {
        perror(argv[1]);
        return EXIT_FAILURE;
    }
    return EXIT_SUCCESS;
}
