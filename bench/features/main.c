/* features NAME times one case, and prints its figures as JSON. Without NAME, lists the cases and their surfaces. */
#include "features.h"
#include <time.h>

/* Steps are repeated until they have used this much CPU time. The first ones compile shaders and fault memory in. */
static const double WARMUP_SECONDS = 0.03, TIMED_SECONDS = 0.2;
enum { MIN_STEP_COUNT = 2 };

const int *parameters;
Mesh torus;

_Noreturn void exit_with_error(const char *message) {
    fprintf(stderr, "features: %s\n", message);
    exit(1);
}

void clear_buffers(void) { glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT); }

void enable_mipmapped_texture(void) {
    create_texture(0, 512, GL_LINEAR_MIPMAP_LINEAR, GL_LINEAR);
    glEnable(GL_TEXTURE_2D);
}

void prepare_torus(int rings) {
    torus = generate_torus(rings, rings);
    bind_mesh(&torus);
    set_orbit_camera(0, 3, 2);
    enable_lights(1, 0);
}

void draw_torus(void) {
    clear_buffers();
    glDrawElements(GL_TRIANGLES, torus.index_count, GL_UNSIGNED_INT, torus.indices);
}

static const Feature *find_feature(const char *name) {
    const Feature *groups[] = {sampling_features, transfer_features, call_features,
                               vertex_features,   raster_features,   surface_features};
    const char *surfaces[] = {"glx", "glx", "glx", "glx-16-bit", "egl", "osmesa"};
    for (size_t g = 0; g < sizeof groups / sizeof *groups; g++)
        for (const Feature *feature = groups[g]; feature->name; feature++) {
            if (!name) printf("%s %s\n", feature->name, surfaces[feature->surface]);
            else if (!strcmp(name, feature->name)) return feature;
        }
    if (name) exit_with_error("no such feature");
    exit(0);
}

static double read_clock_seconds(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return now.tv_sec + now.tv_nsec * 1e-9;
}

/* getrusage would include the peak RSS of the parent process. */
static double read_peak_rss_mib(void) {
    char line[256];
    double kib = 0;
    FILE *status = fopen("/proc/self/status", "r");
    if (!status) exit_with_error("cannot read /proc/self/status");
    while (fgets(line, sizeof line, status)) sscanf(line, "VmHWM: %lf", &kib);
    fclose(status);
    return kib / 1024;
}

static int run_steps(const Feature *feature, double cpu_seconds) {
    double end = read_clock_seconds(CLOCK_PROCESS_CPUTIME_ID) + cpu_seconds;
    int step_count = 0;
    for (; step_count < MIN_STEP_COUNT || read_clock_seconds(CLOCK_PROCESS_CPUTIME_ID) < end; step_count++) {
        feature->step();
        glFinish();
    }
    return step_count;
}

int main(int argc, char **argv) {
    const Feature *feature = find_feature(argc > 1 ? argv[1] : NULL);
    parameters = feature->parameter_values;
    if (feature->square_size) width = height = feature->square_size;
    create_surface(feature->surface);
    glViewport(0, 0, width, height);
    set_pixel_projection();
    if (feature->prepare) feature->prepare();
    run_steps(feature, WARMUP_SECONDS);

    double wall = read_clock_seconds(CLOCK_MONOTONIC), cpu = read_clock_seconds(CLOCK_PROCESS_CPUTIME_ID);
    int step_count = run_steps(feature, TIMED_SECONDS);
    wall = read_clock_seconds(CLOCK_MONOTONIC) - wall;
    cpu = read_clock_seconds(CLOCK_PROCESS_CPUTIME_ID) - cpu;
    if (glGetError()) exit_with_error("the case raised a GL error");

    printf("{\"renderer\": \"%s\", \"wall_ms\": %g, \"cpu_ms\": %g, \"rss_mib\": %g}\n", glGetString(GL_RENDERER),
           wall * 1000 / step_count, cpu * 1000 / step_count, read_peak_rss_mib());
    return 0;
}
