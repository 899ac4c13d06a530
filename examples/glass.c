/* Lit solids behind panes of glass, seen from a camera that circles them.
 *
 *     glass             opens a window; Escape or Q closes it
 *     glass FILE.png    draws one frame into a file, with no display
 *
 * It builds against any OpenGL: cc glass.c -lGL -lGLU -lOSMesa -lX11 -lpng -lm */
#include <GL/glu.h>
#include <GL/glx.h>
#include <GL/osmesa.h>
#include <X11/keysym.h>
#include <math.h>
#include <png.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { WIDTH = 960, HEIGHT = 540, PANE_COUNT = 5 };
enum { SOLIDS_LIST = 1 };

static void exit_with_error(const char *message) {
    fprintf(stderr, "glass: %s\n", message);
    exit(EXIT_FAILURE);
}

static void draw_torus(double radius, double thickness) {
    enum { MAJOR_SEGMENTS = 64, MINOR_SEGMENTS = 32 };
    for (int i = 0; i < MAJOR_SEGMENTS; i++) {
        glBegin(GL_QUAD_STRIP);
        for (int j = 0; j <= MINOR_SEGMENTS; j++) {
            for (int side = 0; side < 2; side++) {
                double u = 2 * M_PI * (i + side) / MAJOR_SEGMENTS, v = 2 * M_PI * j / MINOR_SEGMENTS;
                double distance = radius + thickness * cos(v);
                glNormal3d(cos(u) * cos(v), sin(u) * cos(v), sin(v));
                glVertex3d(cos(u) * distance, sin(u) * distance, thickness * sin(v));
            }
        }
        glEnd();
    }
}

static void draw_floor(void) {
    glNormal3f(0, 0, 1);
    for (int y = -12; y < 12; y++) {
        for (int x = -12; x < 12; x++) {
            float gray = (x + y) & 1 ? .7f : .4f;
            glColor3f(gray, gray, gray + .05f);
            glRecti(x, y, x + 1, y + 1);
        }
    }
}

static void draw_solids(void) {
    GLUquadric *quadric = gluNewQuadric();
    glMaterialfv(GL_FRONT, GL_SPECULAR, (GLfloat[]){0, 0, 0, 1});
    draw_floor();
    glMaterialfv(GL_FRONT, GL_SPECULAR, (GLfloat[]){.9f, .9f, .9f, 1});
    glMaterialf(GL_FRONT, GL_SHININESS, 50);

    glPushMatrix();
    glTranslatef(1.3f, -.6f, .9f);
    glColor3f(.9f, .15f, .1f);
    gluSphere(quadric, .9, 64, 48);
    glTranslatef(-1.2f, 2, -.9f);
    glColor3f(.1f, .35f, .9f);
    gluCylinder(quadric, .8, 0, 2.4, 64, 24);
    glTranslatef(-1.4f, -2.1f, 1.1f);
    glRotatef(90, 1, 0, 0);
    glColor3f(.95f, .7f, .1f);
    draw_torus(.8, .3);
    glPopMatrix();
    gluDeleteQuadric(quadric);
}

static void initialize_state(void) {
    const GLfloat sky[] = {.06f, .08f, .13f, 1};
    glClearColor(sky[0], sky[1], sky[2], sky[3]);
    glFogfv(GL_FOG_COLOR, sky);
    glFogi(GL_FOG_MODE, GL_LINEAR);
    glFogf(GL_FOG_START, 8);
    glFogf(GL_FOG_END, 17);
    glEnable(GL_FOG);
    glEnable(GL_DEPTH_TEST);
    glEnable(GL_COLOR_MATERIAL);
    glEnable(GL_LIGHT0);
    glEnable(GL_LIGHT1);
    glLightfv(GL_LIGHT1, GL_DIFFUSE, (GLfloat[]){.3f, .35f, .5f, 1});
    glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
    glNewList(SOLIDS_LIST, GL_COMPILE);
    draw_solids();
    glEndList();
}

static void draw_pane(int index) {
    static const GLfloat tints[PANE_COUNT][4] = {
        {.2f, .9f, .9f, .3f}, {.9f, .3f, .9f, .3f}, {.4f, .9f, .3f, .3f}, {1, .6f, .2f, .3f}, {.5f, .6f, 1, .3f}};
    glPushMatrix();
    glRotatef(360.f * index / PANE_COUNT, 0, 0, 1);
    glTranslatef(3.2f, 0, 0);
    glRotatef(-90, 0, 1, 0);
    glColor4fv(tints[index]);
    glRectf(0, -1.2f, 2, 1.2f);
    glPopMatrix();
}

/* The panes are blended back to front, with the depth test on and depth writes off. */
static void draw_glass(double camera_angle) {
    glDisable(GL_LIGHTING);
    glEnable(GL_BLEND);
    glDepthMask(GL_FALSE);
    int farthest = (int)lround((camera_angle / (2 * M_PI) + .5) * PANE_COUNT);
    for (int step = 0; step < PANE_COUNT; step++) {
        int offset = step % 2 ? (step + 1) / 2 : -step / 2;
        draw_pane((farthest + offset + PANE_COUNT) % PANE_COUNT);
    }
    glDepthMask(GL_TRUE);
    glDisable(GL_BLEND);
}

static void draw_frame(int width, int height, double time) {
    double angle = fmod(4.5 + .4 * time, 2 * M_PI);
    glViewport(0, 0, width, height);
    glMatrixMode(GL_PROJECTION);
    glLoadIdentity();
    gluPerspective(38, (double)width / height, 1, 40);
    glMatrixMode(GL_MODELVIEW);
    glLoadIdentity();
    gluLookAt(8.5 * cos(angle), 8.5 * sin(angle), 3.6 + sin(.7 * time), 0, 0, .6, 0, 0, 1);
    glLightfv(GL_LIGHT0, GL_POSITION, (GLfloat[]){3, -5, 6, 1});
    glLightfv(GL_LIGHT1, GL_POSITION, (GLfloat[]){-1, 1, .5f, 0});

    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    glEnable(GL_LIGHTING);
    glCallList(SOLIDS_LIST);
    draw_glass(angle);
}

static void render_to_png(const char *path) {
    static GLubyte pixels[WIDTH * HEIGHT * 3];
    OSMesaContext context = OSMesaCreateContext(OSMESA_RGB, NULL);
    if (!context || !OSMesaMakeCurrent(context, pixels, GL_UNSIGNED_BYTE, WIDTH, HEIGHT))
        exit_with_error("no OSMesa context");
    OSMesaPixelStore(OSMESA_Y_UP, 0);
    initialize_state();
    draw_frame(WIDTH, HEIGHT, 0);
    glFinish();
    png_image image = {.version = PNG_IMAGE_VERSION, .width = WIDTH, .height = HEIGHT, .format = PNG_FORMAT_RGB};
    if (!png_image_write_to_file(&image, path, 0, pixels, 0, NULL)) exit_with_error(image.message);
    printf("%s drew %s\n", glGetString(GL_RENDERER), path);
    OSMesaDestroyContext(context);
}

static Window create_window(Display *display) {
    int visual_attributes[] = {GLX_RGBA, GLX_DOUBLEBUFFER, GLX_DEPTH_SIZE, 16, None};
    XVisualInfo *visual = glXChooseVisual(display, DefaultScreen(display), visual_attributes);
    if (!visual) exit_with_error("no double-buffered visual");
    Window root = DefaultRootWindow(display);
    XSetWindowAttributes attributes = {.colormap = XCreateColormap(display, root, visual->visual, AllocNone),
                                       .event_mask = KeyPressMask | StructureNotifyMask};
    Window window = XCreateWindow(display, root, 0, 0, WIDTH, HEIGHT, 0, visual->depth, InputOutput, visual->visual,
                                  CWColormap | CWEventMask | CWBorderPixel, &attributes);
    XStoreName(display, window, "Glass");
    XSetWMProtocols(display, window, &(Atom){XInternAtom(display, "WM_DELETE_WINDOW", False)}, 1);
    XMapWindow(display, window);
    if (!glXMakeCurrent(display, window, glXCreateContext(display, visual, NULL, True)))
        exit_with_error("no GLX context");
    XFree(visual);
    if (strstr(glXQueryExtensionsString(display, DefaultScreen(display)), "GLX_SGI_swap_control"))
        ((PFNGLXSWAPINTERVALSGIPROC)glXGetProcAddress((const GLubyte *)"glXSwapIntervalSGI"))(1);
    return window;
}

static double get_time_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec + now.tv_nsec * 1e-9;
}

static void run_event_loop(Display *display) {
    Window window = create_window(display);
    printf("%s is drawing; Escape closes the window\n", glGetString(GL_RENDERER));
    initialize_state();
    int width = WIDTH, height = HEIGHT;
    for (double start = get_time_seconds();;) {
        while (XPending(display)) {
            XEvent event;
            XNextEvent(display, &event);
            KeySym key = event.type == KeyPress ? XLookupKeysym(&event.xkey, 0) : NoSymbol;
            if (event.type == ClientMessage || key == XK_Escape || key == XK_q) return;
            if (event.type == ConfigureNotify) width = event.xconfigure.width, height = event.xconfigure.height;
        }
        draw_frame(width, height, get_time_seconds() - start);
        glXSwapBuffers(display, window);
    }
}

int main(int argc, char **argv) {
    if (argc > 1) {
        render_to_png(argv[1]);
        return EXIT_SUCCESS;
    }
    Display *display = XOpenDisplay(NULL);
    if (!display) exit_with_error("cannot open the display; name a PNG file to draw into instead");
    run_event_loop(display);
    XCloseDisplay(display);
    return EXIT_SUCCESS;
}
