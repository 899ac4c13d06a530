/* Batching, deferred depth stores and hidden surface removal do not change the results. */
#include "../red_pixels.h"

/* Many tiny triangles share a block; their fragments must be written and blended in submission order. */
static void test_primitive_order(void) {
    create_default_context();
    glEnable(GL_BLEND);
    glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
    static GLubyte batched_pixels[SIZE * SIZE * 4];
    for (int flushes_each_triangle = 0; flushes_each_triangle < 2; flushes_each_triangle++) {
        random_state = 9;
        glClear(GL_COLOR_BUFFER_BIT);
        for (int i = 0; i < 3000; i++) {
            (i / 50 % 3 ? glEnable : glDisable)(GL_BLEND);
            float x = get_random_float(50, 80), y = get_random_float(50, 80);
            glBegin(GL_TRIANGLES);
            for (int corner = 0; corner < 3; corner++) {
                glColor4f(get_random_float(0, 1), get_random_float(0, 1), get_random_float(0, 1), 0.5f);
                glVertex2f(x + get_random_float(-3, 3), y + get_random_float(-3, 3));
            }
            glEnd();
            if (flushes_each_triangle) glFlush();
        }
        glFinish();
        if (!flushes_each_triangle) memcpy(batched_pixels, color_buffer, sizeof batched_pixels);
    }
    CHECK(count_pixels_with_red(0) < SIZE * SIZE - 900);
    CHECK(!memcmp(batched_pixels, color_buffer, sizeof batched_pixels));
}

/* The depth store of a frame is deferred until the next access. Each type of access must resolve it. */
static void test_deferred_depth_store(void) {
    for (int access_type = 0; access_type < 5; access_type++) {
        create_default_context();
        glEnable(GL_DEPTH_TEST);
        for (int frame_index = 0; frame_index < 3; frame_index++) {
            glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
            glRectf(10 + 20 * frame_index, 10, 30 + 20 * frame_index, 30);
            glFinish();
        }
        if (access_type == 1) { /* an intervening frame without depth test */
            glDisable(GL_DEPTH_TEST);
            glRectf(0, 0, 5, 5);
            glFinish();
        } else if (access_type == 2) { /* a partial clear */
            glScissor(0, 0, 55, SIZE);
            glEnable(GL_SCISSOR_TEST);
            glClear(GL_DEPTH_BUFFER_BIT);
            CHECK_EQUAL(read_depth(52, 20), 1);
        } else if (access_type == 3) { /* a depth test */
            glClear(GL_COLOR_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
            glRectf(0, 0, SIZE, SIZE);
            CHECK_EQUAL(count_pixels_with_red(0), 20 * 20);
            continue;
        } else if (access_type == 4) { /* a write to the packed stencil bits */
            glRasterPos2i(60, 20);
            glDrawPixels(1, 1, GL_STENCIL_INDEX, GL_UNSIGNED_BYTE, &(GLubyte){7});
        }
        CHECK_NEAR(read_depth(60, 20), 0.5, 1e-6);
        CHECK_EQUAL(read_depth(40, 20), 1);
    }
}

/* A blended primitive occludes earlier ones only if its vertex, texel and border alphas are all 1. */
static void test_occlusion_by_opaque_blending(void) {
    create_default_context();
    GLubyte texels[2][2][4];
    memset(texels, 255, sizeof texels);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, 2, 2, 0, GL_RGBA, GL_UNSIGNED_BYTE, texels);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glEnable(GL_TEXTURE_2D);
    glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
    const int expected_red[] = {0, 102, 191, 0, 255};
    for (int case_index = 0; case_index < 5; case_index++) {
        /* At the corner of a clamped texture, three quarters are the transparent border. */
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, case_index == 2 ? GL_CLAMP : GL_REPEAT);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, case_index == 2 ? GL_CLAMP : GL_REPEAT);
        if (case_index == 4) glTexSubImage2D(GL_TEXTURE_2D, 0, 1, 1, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, (GLubyte[4]){0});
        glDisable(GL_BLEND);
        glTexCoord2f(0.25f, 0.25f);
        glColor4f(1, 0, 0, 1);
        glRectf(0, 0, 50, 50);
        glEnable(GL_BLEND);
        glTexCoord2f(case_index == 4 ? 0.75f : 0, case_index == 4 ? 0.75f : 0);
        glColor4f(0, 1, 0, case_index == 1 ? 0.6f : 1);
        glRectf(0, 0, 50, 50);
        glFinish();
        CHECK_NEAR(get_red(20, 20), expected_red[case_index], 1);
        glClear(GL_COLOR_BUFFER_BIT);
    }
}

int main(void) {
    test_primitive_order();
    test_deferred_depth_store();
    test_occlusion_by_opaque_blending();
    return finish_test();
}
