/* GLU clamps neither pixel values nor subdivision counts. */
#include "../check.h"
#include <GL/glu.h>

/* `image` is 2x2, with a mean of -0.5. Pixel transfer must see that, and map it to 0.25. */
static void check_signed_mipmap(GLenum type, const void *image) {
    glPixelTransferf(GL_ALPHA_SCALE, 0.5);
    glPixelTransferf(GL_ALPHA_BIAS, 0.5);
    CHECK_EQUAL(gluBuild2DMipmaps(GL_TEXTURE_2D, GL_ALPHA, 2, 2, GL_ALPHA, type, image), 0);
    GLfloat texel;
    glGetTexImage(GL_TEXTURE_2D, 1, GL_ALPHA, GL_FLOAT, &texel);
    CHECK_NEAR(texel, 0.25, 0.01);
}

static GLenum last_error;

static void store_error(GLenum error) { last_error = error; }

int main(void) {
    create_context(8, 8);
    glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
    check_signed_mipmap(GL_BYTE, (GLbyte[]){-128, -128, -128, 127});
    check_signed_mipmap(GL_SHORT, (GLshort[]){-32768, -32768, -32768, 32767});
    check_signed_mipmap(GL_INT, (GLint[]){-(1 << 30), -(1 << 30), -(1 << 30), -(1 << 30)});
    check_signed_mipmap(GL_FLOAT, (GLfloat[]){-3, 1, -2, 2});
    GLshort scaled;
    CHECK_EQUAL(gluScaleImage(GL_ALPHA, 2, 1, GL_SHORT, (GLshort[]){-1000, -3000}, 1, 1, GL_SHORT, &scaled), 0);
    CHECK_EQUAL(scaled, -2000);

    /* Two rings of 1,000 points, each with a token and two coordinates. */
    static GLfloat feedback[2 * 1000 * 3];
    GLUquadric *quadric = gluNewQuadric();
    gluQuadricDrawStyle(quadric, GLU_POINT);
    glFeedbackBuffer(COUNT(feedback), GL_2D, feedback);
    glRenderMode(GL_FEEDBACK);
    gluDisk(quadric, 0.25, 0.5, 1000, 1);
    CHECK_EQUAL(glRenderMode(GL_RENDER), COUNT(feedback));
    gluQuadricCallback(quadric, GLU_ERROR, (_GLUfuncptr)store_error);
    gluSphere(quadric, 1, 1 << 30, 1 << 30);
    CHECK_EQUAL(last_error, GLU_OUT_OF_MEMORY);
    gluDeleteQuadric(quadric);
    return finish_test();
}
