/* scenes NAME [--seed N] [--size WxH] [--offscreen] [--frames N]; without NAME, lists the scenes.
   --offscreen draws into a pbuffer and reads every frame back, as a headless renderer does. */
#include "scenes.h"
#include <GL/glx.h>
#include <string.h>

static void exit_with_error(const char *message) {
    fprintf(stderr, "scenes: %s\n", message);
    exit(1);
}

static const Scene *find_scene(const char *name) {
    const Scene *groups[] = {classic_scenes, geometry_scenes, fill_scenes, pixel_scenes};
    for (size_t g = 0; g < sizeof groups / sizeof *groups; g++)
        for (const Scene *scene = groups[g]; scene->name; scene++) {
            if (!name) puts(scene->name);
            else if (!strcmp(name, scene->name)) return scene;
        }
    if (name) exit_with_error("no such scene");
    exit(0);
}

static GLXDrawable create_drawable(Display *display, int offscreen, int has_accum_buffer) {
    int config_attributes[] = {GLX_DRAWABLE_TYPE, offscreen ? GLX_PBUFFER_BIT : GLX_WINDOW_BIT,
                    GLX_DOUBLEBUFFER, !offscreen, GLX_RED_SIZE, 8, GLX_DEPTH_SIZE, 24,
                    GLX_STENCIL_SIZE, 8, GLX_ACCUM_RED_SIZE, has_accum_buffer ? 16 : 0, None};
    int count;
    GLXFBConfig *configs = glXChooseFBConfig(display, DefaultScreen(display), config_attributes, &count);
    if (!configs) exit_with_error("no matching GLXFBConfig");
    GLXDrawable drawable;
    if (offscreen) {
        int size[] = {GLX_PBUFFER_WIDTH, width, GLX_PBUFFER_HEIGHT, height, None};
        drawable = glXCreatePbuffer(display, *configs, size);
    } else {
        XVisualInfo *visual = glXGetVisualFromFBConfig(display, *configs);
        Window root = DefaultRootWindow(display);
        XSetWindowAttributes attributes = {.colormap = XCreateColormap(display, root, visual->visual, AllocNone)};
        drawable = XCreateWindow(display, root, 0, 0, width, height, 0, visual->depth, InputOutput,
                                 visual->visual, CWColormap | CWBorderPixel, &attributes);
        XMapWindow(display, drawable);
        XSync(display, False);
    }
    GLXContext context = glXCreateNewContext(display, *configs, GLX_RGBA_TYPE, NULL, True);
    if (!context || !glXMakeContextCurrent(display, drawable, drawable, context)) exit_with_error("no context");
    return drawable;
}

int main(int argc, char **argv) {
    const Scene *scene = find_scene(argv[1]);
    int offscreen = 0;
    long frame_count = -1;
    for (int i = 2; i < argc; i++) {
        if (!strcmp(argv[i], "--offscreen")) offscreen = 1;
        else if (i + 1 == argc) exit_with_error("an option lacks its value");
        else if (!strcmp(argv[i], "--seed")) seed = atoi(argv[++i]);
        else if (!strcmp(argv[i], "--frames")) frame_count = atol(argv[++i]);
        else if (strcmp(argv[i], "--size") || sscanf(argv[++i], "%dx%d", &width, &height) != 2)
            exit_with_error("bad option");
    }
    Display *display = XOpenDisplay(NULL);
    if (!display) exit_with_error("no display");
    GLXDrawable drawable = create_drawable(display, offscreen, !strcmp(scene->name, "depth-of-field"));
    unsigned char *pixels = malloc((size_t)width * height * 4);
    glClearColor(0.08f, 0.09f, 0.14f, 1);
    scene->prepare();
    for (long frame = 0; frame != frame_count; frame++) {
        glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
        scene->draw(frame / 60.0f);
        if (offscreen) glReadPixels(0, 0, width, height, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
        if (frame == 0 && glGetError()) exit_with_error("the scene raised a GL error");
        glXSwapBuffers(display, drawable);
    }
    XSync(display, False);
    return 0;
}
