/* Microbenchmarks, each for an OpenGL feature that no scene stresses. */
#include "../scenes/scenes.h"
#include <string.h>

/* The drawable of a microbenchmark. All but the window are offscreen. */
typedef enum { PBUFFER, MULTISAMPLED, WITH_ACCUM_BUFFER, WINDOW_16_BIT, EGL, OSMESA } SurfaceType;

typedef struct {
    const char *name;
    /* The setup function, or NULL. */
    void (*prepare)(void);
    /* One timed iteration. A glFinish follows it. */
    void (*step)(void);
    /* The values that both functions read through the global `parameters`. */
    int parameter_values[4];
    SurfaceType surface;
    /* The width and height of a square surface, or 0 for 1280x720. */
    int square_size;
} Feature;

/* Each list ends with an entry whose name is NULL. */
extern const Feature sampling_features[], transfer_features[], call_features[], vertex_features[], raster_features[],
    surface_features[];
extern const int *parameters;

_Noreturn void exit_with_error(const char *message);
void create_surface(SurfaceType surface);
void clear_buffers(void);
/* Enables a 512x512 trilinear texture on the active unit. */
void enable_mipmapped_texture(void);
/* Sets up the client arrays, camera and light for a torus of 2 * rings * rings triangles. */
void prepare_torus(int rings);
void draw_torus(void);
extern Mesh torus;

#define FEATURE(feature_name, prepare_function, step_function, ...)                                                 \
    {                                                                                                               \
        .name = feature_name, .prepare = prepare_function, .step = step_function, .parameter_values = {__VA_ARGS__} \
    }
#define FEATURE_ON(surface_type, size, feature_name, prepare_function, step_function, ...) \
    {.name = feature_name,                                                                 \
     .prepare = prepare_function,                                                          \
     .step = step_function,                                                                \
     .parameter_values = {__VA_ARGS__},                                                    \
     .surface = surface_type,                                                              \
     .square_size = size}
#define REPEAT(i, count) for (int i = 0; i < (count); i++)
