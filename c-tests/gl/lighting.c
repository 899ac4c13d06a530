/* Random lights and materials against the lighting equation of section 2.14.1, and color material. */
#include "../state.h"

typedef struct { GLfloat ambient[4], diffuse[4], specular[4], emission[4], shininess; } Material;
typedef struct {
    int enabled;
    GLfloat ambient[4], diffuse[4], specular[4], position[4], direction[3], exponent, cutoff, attenuation[3];
} Light;

static float get_random_float(float low, float high) { return low + (high - low) * (float)drand48(); }

static void fill_random(GLfloat *values, int count, float low, float high) {
    for (int i = 0; i < count; i++) values[i] = get_random_float(low, high);
}

static double compute_dot_product(const double *a, const double *b) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }

/* Sets `unit` to the direction of a * x + b * y, and returns that vector's length. */
static double normalize_linear_combination(double *unit, double a, const GLfloat *x, double b, const GLfloat *y) {
    for (int i = 0; i < 3; i++) unit[i] = a * x[i] + b * y[i];
    double length = sqrt(compute_dot_product(unit, unit));
    for (int i = 0; i < 3; i++) unit[i] /= length;
    return length;
}

static Material set_random_material(GLenum face) {
    Material m = {.shininess = drand48() < 0.1 ? 0 : get_random_float(1, 40)};
    fill_random(m.ambient, 4, 0, 1), fill_random(m.diffuse, 4, 0, 1), fill_random(m.specular, 4, 0, 1),
        fill_random(m.emission, 4, -0.1f, 0.2f);
    glMaterialfv(face, GL_AMBIENT, m.ambient), glMaterialfv(face, GL_DIFFUSE, m.diffuse);
    glMaterialfv(face, GL_SPECULAR, m.specular), glMaterialfv(face, GL_EMISSION, m.emission);
    glMaterialf(face, GL_SHININESS, m.shininess);
    return m;
}

static Light set_random_light(GLenum name) {
    Light l = {.enabled = drand48() < 0.5, .exponent = get_random_float(0, 6), .cutoff = 180};
    fill_random(l.ambient, 4, 0, 0.1f), fill_random(l.diffuse, 4, 0, 0.5f), fill_random(l.specular, 4, 0, 0.6f);
    fill_random(l.position, 3, -3, 3), fill_random(l.direction, 3, -2, 2), fill_random(l.attenuation, 3, 0.05f, 0.4f);
    l.position[3] = lrand48() % 3;
    if (l.position[3] && drand48() < 0.5) l.cutoff = get_random_float(30, 90);
    (l.enabled ? glEnable : glDisable)(name);
    glLightfv(name, GL_AMBIENT, l.ambient), glLightfv(name, GL_DIFFUSE, l.diffuse);
    glLightfv(name, GL_SPECULAR, l.specular), glLightfv(name, GL_POSITION, l.position);
    glLightfv(name, GL_SPOT_DIRECTION, l.direction);
    glLightf(name, GL_SPOT_EXPONENT, l.exponent), glLightf(name, GL_SPOT_CUTOFF, l.cutoff);
    for (int i = 0; i < 3; i++) glLightf(name, GL_CONSTANT_ATTENUATION + i, l.attenuation[i]);
    return l;
}

static double compute_light_contribution(const Light *l, const Material *m, const GLfloat *vertex, const double *normal,
                                         int is_local, int channel) {
    double to_light[3], to_eye[3] = {0, 0, 1}, axis[3], half_vector[3], w = l->position[3];
    double distance = normalize_linear_combination(to_light, w ? 1 / w : 1, l->position, w ? -1 : 0, vertex);
    double attenuation =
        w ? 1 / (l->attenuation[0] + distance * (l->attenuation[1] + distance * l->attenuation[2])) : 1;
    if (l->cutoff != 180) {
        normalize_linear_combination(axis, -1, l->direction, 0, vertex);
        attenuation *= compute_dot_product(axis, to_light) >= cos(l->cutoff * M_PI / 180) ? pow(compute_dot_product(axis, to_light), l->exponent) : 0;
    }
    if (is_local) normalize_linear_combination(to_eye, -1, vertex, 0, vertex);
    for (int i = 0; i < 3; i++) half_vector[i] = to_light[i] + to_eye[i];
    double diffuse_factor = fmax(compute_dot_product(normal, to_light), 0);
    double specular_factor =
        diffuse_factor ? pow(fmax(compute_dot_product(normal, half_vector), 0) / sqrt(compute_dot_product(half_vector, half_vector)), m->shininess) : 0;
    return attenuation *
           (m->ambient[channel] * l->ambient[channel] + diffuse_factor * m->diffuse[channel] * l->diffuse[channel] +
            specular_factor * m->specular[channel] * l->specular[channel]);
}

/* A flat-shaded triangle over the center of the framebuffer has the color of its last vertex. */
static void check_random_scene(void) {
    Material materials[2] = {set_random_material(GL_FRONT), set_random_material(GL_BACK)};
    Light lights[8];
    GLfloat scene[4], normal[3],
        vertex[3] = {get_random_float(-1, 1), get_random_float(1, 2), get_random_float(-2, -1)};
    int is_local = lrand48() % 2, is_two_sided = lrand48() % 2, is_back = lrand48() % 2;
    for (int i = 0; i < 8; i++) lights[i] = set_random_light(GL_LIGHT0 + i);
    fill_random(scene, 4, 0, 0.3f), fill_random(normal, 3, -2, 2);
    glLightModelfv(GL_LIGHT_MODEL_AMBIENT, scene);
    glLightModeli(GL_LIGHT_MODEL_LOCAL_VIEWER, is_local), glLightModeli(GL_LIGHT_MODEL_TWO_SIDE, is_two_sided);
    glFrontFace(is_back ? GL_CW : GL_CCW);
    glNormal3fv(normal);
    glBegin(GL_TRIANGLES), glVertex3f(-3, -3, -1), glVertex3f(3, -3, -1), glVertex3fv(vertex), glEnd();

    const Material *m = &materials[is_back && is_two_sided];
    double unit_normal[3];
    int expected[3];
    normalize_linear_combination(unit_normal, is_back && is_two_sided ? -1 : 1, normal, 0, normal);
    for (int c = 0; c < 3; c++) {
        double sum = m->emission[c] + m->ambient[c] * scene[c];
        for (int i = 0; i < 8; i++)
            if (lights[i].enabled) sum += compute_light_contribution(&lights[i], m, vertex, unit_normal, is_local, c);
        expected[c] = (int)(fmin(fmax(sum, 0), 1) * 255 + 0.5);
    }
    CHECK_PIXEL_NEAR(SIZE / 2, SIZE / 3, expected[0], expected[1], expected[2], (int)(m->diffuse[3] * 255 + 0.5), 1);
}

static void test_lighting_equation(void) {
    create_context(SIZE, SIZE);
    glMatrixMode(GL_PROJECTION);
    glOrtho(-4, 4, -4, 4, 0, 4);
    glShadeModel(GL_FLAT);
    glEnable(GL_LIGHTING), glEnable(GL_NORMALIZE);
    srand48(1);
    for (int i = 0; i < 1000; i++) check_random_scene();
    CHECK_ERROR(GL_NO_ERROR);
}

static void test_light_parameters(void) {
    GLfloat values[4];
    create_default_context();
    glTranslatef(1, 2, 3), glRotatef(90, 0, 0, 1);
    glLightiv(GL_LIGHT7, GL_POSITION, (GLint[]){1, 0, 0, 1});
    glLightfv(GL_LIGHT7, GL_SPOT_DIRECTION, FLOATS(2, 0, 0));
    glLightiv(GL_LIGHT7, GL_DIFFUSE, (GLint[]){2147483647, 0, -2147483647, 1073741824});
    glGetLightfv(GL_LIGHT7, GL_POSITION, values), CHECK_FLOATS(values, 1, 3, 3, 1);
    glGetLightfv(GL_LIGHT7, GL_SPOT_DIRECTION, values), CHECK_FLOATS(values, 0, 2, 0);
    glGetLightfv(GL_LIGHT7, GL_DIFFUSE, values), CHECK_FLOATS(values, 1, 0, -1, 0.5f);
    CHECK_FAILS(GL_INVALID_ENUM, glLightf(GL_LIGHT0 + get_integer(GL_MAX_LIGHTS), GL_SPOT_EXPONENT, 1));
    CHECK_FAILS(GL_INVALID_ENUM, glLightf(GL_LIGHT0, GL_EMISSION, 1));
    CHECK_FAILS(GL_INVALID_VALUE, glLightf(GL_LIGHT0, GL_SPOT_CUTOFF, 91));
    CHECK_FAILS(GL_INVALID_VALUE, glLightf(GL_LIGHT0, GL_SPOT_EXPONENT, 129));
    CHECK_FAILS(GL_INVALID_VALUE, glLightf(GL_LIGHT0, GL_LINEAR_ATTENUATION, -1));
    CHECK_FAILS(GL_INVALID_VALUE, glMaterialf(GL_FRONT, GL_SHININESS, -1));
    CHECK_FAILS(GL_INVALID_ENUM, glMaterialf(GL_FRONT, GL_POSITION, 1));
    CHECK_FAILS(GL_INVALID_ENUM, glGetMaterialfv(GL_FRONT_AND_BACK, GL_DIFFUSE, values));
}

static void test_color_material(void) {
    GLfloat values[4];
    create_default_context();
    glEnable(GL_LIGHTING), glEnable(GL_COLOR_MATERIAL);
    glLightModelfv(GL_LIGHT_MODEL_AMBIENT, FLOATS(1, 1, 1, 1));
    glColor4f(1, 0, 0.2f, 0.4f);
    glMaterialfv(GL_FRONT, GL_AMBIENT, FLOATS(0, 1, 0, 1));
    draw_fullscreen_quad(0);
    CHECK_PIXEL(1, 1, 255, 0, 51, 102);
    glGetMaterialfv(GL_BACK, GL_DIFFUSE, values), CHECK_FLOATS(values, 1, 0, 0.2f, 0.4f);

    /* A material parameter retains the last color that it tracked. */
    glColorMaterial(GL_FRONT, GL_EMISSION);
    glColor3f(0, 0.4f, 0);
    glDisable(GL_COLOR_MATERIAL);
    glColor3f(0, 0, 1);
    draw_fullscreen_quad(0);
    CHECK_PIXEL(1, 1, 255, 102, 51, 102);
}

int main(void) {
    test_lighting_equation();
    test_light_parameters();
    test_color_material();
    return finish_test();
}
