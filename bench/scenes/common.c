/* Cameras, lights, textures and meshes that the scenes and the features share. */
#include "scenes.h"

int width = 1280, height = 720;
unsigned seed;

float get_random_float(int item, int property, float low, float high) {
    unsigned h = item * 0x9E3779B1u ^ property * 0x85EBCA77u ^ (seed + 1) * 0xC2B2AE3Du;
    for (int round = 0; round < 2; round++) h = (h ^ h >> 15) * 0x2C1B3C6Du;
    return low + (high - low) * (h >> 8) / 16777216.0f;
}

GLenum select_variant(int property, GLenum default_value, int count, const GLenum *alternatives) {
    return seed ? alternatives[(int)get_random_float(-1, property, 0, count) % count] : default_value;
}

void set_orbit_camera(float seconds, float distance, float elevation) {
    float angle = get_random_float(0, 100, 0, 6.28f) + seconds * 0.3f;
    glMatrixMode(GL_PROJECTION);
    glLoadIdentity();
    gluPerspective(45, (double)width / height, 0.5, 200);
    glMatrixMode(GL_MODELVIEW);
    glLoadIdentity();
    gluLookAt(distance * cosf(angle), elevation, distance * sinf(angle), 0, 0, 0, 0, 1, 0);
}

void set_pixel_projection(void) {
    glMatrixMode(GL_PROJECTION);
    glLoadIdentity();
    glOrtho(0, width, 0, height, -1, 1);
    glMatrixMode(GL_MODELVIEW);
    glLoadIdentity();
}

void enable_lights(int light_count, int has_specular) {
    glEnable(GL_DEPTH_TEST);
    glEnable(GL_LIGHTING);
    for (int i = 0; i < light_count; i++) {
        glEnable(GL_LIGHT0 + i);
        glLightfv(GL_LIGHT0 + i, GL_POSITION,
                  VEC(get_random_float(i, 101, -6, 6), get_random_float(i, 102, 2, 6), 5, i % 2));
        glLightfv(GL_LIGHT0 + i, GL_DIFFUSE, VEC(i ? 0.2f : 0.9f, i ? 0.3f : 0.8f, i ? 0.4f : 0.7f, 1));
        glLightfv(GL_LIGHT0 + i, GL_SPECULAR, VEC(0.6f, 0.6f, 0.6f, 1));
    }
    if (has_specular) {
        glMaterialfv(GL_FRONT_AND_BACK, GL_SPECULAR, VEC(1, 1, 1, 1));
        glMaterialf(GL_FRONT_AND_BACK, GL_SHININESS, get_random_float(0, 103, 20, 60));
    }
}

/* Returns an RGBA8 image: a grid of random shades, with alpha falling off radially. */
unsigned char *generate_image(int item, int w, int h) {
    unsigned char *image = malloc((size_t)w * h * 4), *texel = image;
    for (int y = 0; y < h; y++)
        for (int x = 0; x < w; x++, texel += 4) {
            float shade =
                get_random_float(x * 8 / w + y * 8 / h * 8, 104, 0.5f, 1) * (0.9f + 0.1f * sinf(x * 0.4f + y * 0.3f));
            for (int c = 0; c < 3; c++) texel[c] = 255 * shade * get_random_float(item, 105 + c, 0.4f, 1);
            texel[3] = 255 * fminf(1, fmaxf(0, 2 - 4 * hypotf((x + 0.5f) / w - 0.5f, (y + 0.5f) / h - 0.5f)));
        }
    return image;
}

GLuint create_texture(int item, int size, GLenum min_filter, GLenum mag_filter) {
    GLuint texture;
    unsigned char *image = generate_image(item, size, size);
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, min_filter);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, mag_filter);
    gluBuild2DMipmaps(GL_TEXTURE_2D, GL_RGBA, size, size, GL_RGBA, GL_UNSIGNED_BYTE, image);
    free(image);
    return texture;
}

Mesh generate_torus(int rings, int sides) {
    Mesh mesh = {.vertex_count = (rings + 1) * (sides + 1), .index_count = rings * sides * 6};
    Vertex *vertex = mesh.vertices = malloc(mesh.vertex_count * sizeof(Vertex));
    GLuint *index = mesh.indices = malloc(mesh.index_count * sizeof(GLuint));
    for (int r = 0; r <= rings; r++)
        for (int s = 0; s <= sides; s++) {
            float u = 2 * M_PI * r / rings, v = 2 * M_PI * s / sides;
            float nx = cosf(u) * cosf(v), ny = sinf(v), nz = sinf(u) * cosf(v);
            *vertex++ = (Vertex){{cosf(u) + 0.45f * nx, 0.45f * ny, sinf(u) + 0.45f * nz}, {nx, ny, nz},
                                 {8.0f * r / rings, 3.0f * s / sides}};
            if (r == rings || s == sides) continue;
            GLuint a = r * (sides + 1) + s, b = a + sides + 1, corners[] = {a, a + 1, b, b, a + 1, b + 1};
            for (int i = 0; i < 6; i++) *index++ = corners[i];
        }
    return mesh;
}

/* With a buffer object bound, pass a mesh whose vertices are NULL. */
void bind_mesh(const Mesh *mesh) {
    const char *base = (const char *)mesh->vertices;
    glEnableClientState(GL_VERTEX_ARRAY);
    glEnableClientState(GL_NORMAL_ARRAY);
    glEnableClientState(GL_TEXTURE_COORD_ARRAY);
    glVertexPointer(3, GL_FLOAT, sizeof(Vertex), base);
    glNormalPointer(GL_FLOAT, sizeof(Vertex), base + 12);
    glTexCoordPointer(2, GL_FLOAT, sizeof(Vertex), base + 24);
}

void draw_mesh_immediate(const Mesh *mesh) {
    glBegin(GL_TRIANGLES);
    for (int i = 0; i < mesh->index_count; i++) {
        const Vertex *vertex = &mesh->vertices[mesh->indices[i]];
        glNormal3fv(vertex->normal);
        glVertex3fv(vertex->position);
    }
    glEnd();
}

/* Draws the cube [-1, 1]³ in immediate mode. */
void draw_cube(void) {
    glBegin(GL_QUADS);
    for (int face = 0; face < 6; face++) {
        int axis = face / 2;
        float side = face % 2 ? -1 : 1, normal[3] = {0}, corner[3];
        corner[axis] = normal[axis] = side;
        glNormal3fv(normal);
        for (int i = 0; i < 4; i++) {
            int s = i == 1 || i == 2, t = i >= 2;
            corner[(axis + 1) % 3] = (2 * s - 1) * side;
            corner[(axis + 2) % 3] = 2 * t - 1;
            glTexCoord2i(s, t);
            glVertex3fv(corner);
        }
    }
    glEnd();
}

void draw_rectangle(float x, float y, float w, float h) {
    glBegin(GL_QUADS);
    for (int i = 0; i < 4; i++) {
        int s = i == 1 || i == 2, t = i >= 2;
        glTexCoord2i(s, t);
        glVertex2f(x + s * w, y + t * h);
    }
    glEnd();
}
