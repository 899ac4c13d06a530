/* Small OpenGL 1.5 programs, each stressing one stage of the pipeline. */
#define GL_GLEXT_PROTOTYPES
#include <GL/gl.h>
#include <GL/glu.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct {
    const char *name;
    void (*prepare)(void);
    void (*draw)(float seconds);
} Scene;

typedef struct {
    float position[3], normal[3], uv[2];
} Vertex;

typedef struct {
    Vertex *vertices;
    GLuint *indices;
    int vertex_count, index_count;
} Mesh;

/* Each list ends with an entry whose name is NULL. */
extern const Scene classic_scenes[], geometry_scenes[], fill_scenes[], pixel_scenes[];
extern int width, height;
extern unsigned seed;

/* Returns a value in [low, high) that depends only on `seed`, `item` and `property`. */
float get_random_float(int item, int property, float low, float high);
/* Returns `default_value` for seed 0, and otherwise one of `alternatives`, so that the seed also varies GL state. */
GLenum select_variant(int property, GLenum default_value, int count, const GLenum *alternatives);
#define SELECT_VARIANT(property, default_value, ...) \
    select_variant(property, default_value, sizeof((GLenum[]){__VA_ARGS__}) / sizeof(GLenum), (GLenum[]){__VA_ARGS__})
#define VEC(...) ((const GLfloat[]){__VA_ARGS__})

void set_orbit_camera(float seconds, float distance, float elevation);
void set_pixel_projection(void);
void enable_lights(int light_count, int has_specular);
unsigned char *generate_image(int item, int w, int h);
GLuint create_texture(int item, int size, GLenum min_filter, GLenum mag_filter);
Mesh generate_torus(int rings, int sides);
void bind_mesh(const Mesh *mesh);
void draw_mesh_immediate(const Mesh *mesh);
void draw_cube(void);
void draw_rectangle(float x, float y, float w, float h);
