/* Feedback and selection (sections 5.2 and 5.3). */
#include "../state.h"

static void test_feedback_mode(void) {
    create_default_context();
    CHECK_FAILS(GL_INVALID_OPERATION, glRenderMode(GL_FEEDBACK));
    begin_feedback(GL_2D);
    glBegin(GL_TRIANGLES), glVertex2i(1, 1), glVertex2i(5, 1), glVertex2i(1, 5), glEnd();
    glPassThrough(7.5f);
    glRasterPos2i(2, 3), glBitmap(0, 0, 0, 0, 1, 0, NULL);
    CHECK_FEEDBACK(GL_POLYGON_TOKEN, 3, 1, 1, 5, 1, 1, 5, GL_PASS_THROUGH_TOKEN, 7.5f, GL_BITMAP_TOKEN, 2, 3);
    CHECK_PIXEL(2, 2, 0, 0, 0, 0);

    GLfloat small_buffer[4] = {0, 0, 0, -1};
    glFeedbackBuffer(3, GL_2D, small_buffer), glRenderMode(GL_FEEDBACK);
    glPassThrough(1), glPassThrough(2);
    CHECK(glRenderMode(GL_RENDER) < 0);
    CHECK_FLOATS(small_buffer, GL_PASS_THROUGH_TOKEN, 1, GL_PASS_THROUGH_TOKEN, -1);
}

static void test_selection_mode(void) {
    GLuint hits[16];
    create_default_context();
    glSelectBuffer(COUNT(hits), hits), glRenderMode(GL_SELECT);
    CHECK_FAILS(GL_INVALID_OPERATION, glLoadName(1));
    glPushName(1), draw_fullscreen_quad(0.5f), draw_fullscreen_quad(0);
    glLoadName(2), draw_fullscreen_quad(3);
    glPushName(3), glRasterPos3i(1, 1, -1);
    CHECK_EQUAL(glRenderMode(GL_RENDER), 2);
    CHECK(hits[0] == 1 && hits[3] == 1 && hits[4] == 2 && hits[7] == 2 && hits[8] == 3);
    CHECK_NEAR(hits[1], 0x40000000, 256), CHECK_NEAR(hits[2], 0x80000000, 256), CHECK_EQUAL(hits[5], 0xFFFFFFFF);
}

int main(void) {
    test_feedback_mode();
    test_selection_mode();
    return finish_test();
}
