/* FixGL's GLU functions and the system's libGLU in one process, where either may receive the other's quadric. */
#include "../check.h"
#include <GL/glu.h>
#include <dlfcn.h>

typedef struct {
    GLUquadric *(*new_quadric)(void);
    void (*set_draw_style)(GLUquadric *, GLenum);
    void (*set_orientation)(GLUquadric *, GLenum);
    void (*set_normals)(GLUquadric *, GLenum);
    void (*set_texture)(GLUquadric *, GLboolean);
    void (*set_callback)(GLUquadric *, GLenum, _GLUfuncptr);
    void (*draw_disk)(GLUquadric *, GLdouble, GLdouble, GLint, GLint);
    void (*draw_sphere)(GLUquadric *, GLdouble, GLint, GLint);
    void (*delete_quadric)(GLUquadric *);
} QuadricFunctions;

static GLenum last_error;

static void store_error(GLenum error) { last_error = error; }

static float get_first_float(GLenum name) {
    GLfloat values[4];
    glGetFloatv(name, values);
    return values[0];
}

/* `owner` creates and configures the object, and `user` draws and deletes it. */
static void test_shared_quadric(const QuadricFunctions *owner, const QuadricFunctions *user) {
    create_context(64, 64);
    GLUquadric *quadric = owner->new_quadric();
    owner->set_draw_style(quadric, GLU_LINE);
    user->draw_disk(quadric, 0, 1, 4, 1);
    CHECK_PIXEL(40, 40, 0, 0, 0, 0);
    owner->set_draw_style(quadric, GLU_FILL);
    owner->set_orientation(quadric, GLU_INSIDE);
    glEnable(GL_CULL_FACE);
    user->draw_disk(quadric, 0, 1, 4, 1);
    CHECK_PIXEL(40, 40, 0, 0, 0, 0);
    owner->set_orientation(quadric, GLU_OUTSIDE);
    user->draw_disk(quadric, 0, 1, 4, 1);
    CHECK_PIXEL(40, 40, 255, 255, 255, 255);

    owner->set_normals(quadric, GLU_NONE);
    owner->set_texture(quadric, GL_TRUE);
    glNormal3f(9, 9, 9);
    glTexCoord1f(9);
    user->draw_sphere(quadric, 1, 4, 4);
    CHECK(get_first_float(GL_CURRENT_NORMAL) == 9 && get_first_float(GL_CURRENT_TEXTURE_COORDS) <= 1);

    last_error = 0;
    owner->set_callback(quadric, GLU_ERROR, (_GLUfuncptr)store_error);
    user->draw_sphere(quadric, -1, 4, 4);
    CHECK_EQUAL(last_error, GLU_INVALID_VALUE);
    user->delete_quadric(quadric);
}

int main(void) {
    void *library = dlopen("libGLU.so.1", RTLD_NOW | RTLD_LOCAL);
    if (!CHECK(library)) return EXIT_FAILURE;
    const QuadricFunctions ours = {gluNewQuadric,      gluQuadricDrawStyle, gluQuadricOrientation,
                                   gluQuadricNormals,  gluQuadricTexture,   gluQuadricCallback,
                                   gluDisk,            gluSphere,           gluDeleteQuadric};
    const QuadricFunctions theirs = {
        dlsym(library, "gluNewQuadric"),     dlsym(library, "gluQuadricDrawStyle"), dlsym(library, "gluQuadricOrientation"),
        dlsym(library, "gluQuadricNormals"), dlsym(library, "gluQuadricTexture"),   dlsym(library, "gluQuadricCallback"),
        dlsym(library, "gluDisk"),           dlsym(library, "gluSphere"),           dlsym(library, "gluDeleteQuadric")};
    CHECK(ours.draw_disk != theirs.draw_disk);
    test_shared_quadric(&theirs, &theirs);
    test_shared_quadric(&theirs, &ours);
    test_shared_quadric(&ours, &theirs);

    CHECK(gluCheckExtension((const GLubyte *)"GLU_EXT_nurbs_tessellator", gluGetString(GLU_EXTENSIONS)));
    for (GLenum error = GLU_NURBS_ERROR1; error < GLU_NURBS_ERROR37; error++)
        CHECK(strcmp((const char *)gluErrorString(error), (const char *)gluErrorString(error + 1)));
    return finish_test();
}
