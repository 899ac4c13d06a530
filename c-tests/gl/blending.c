/* Every blend factor and equation, against the formulas of section 4.1.8. */
#include "../state.h"

static const GLubyte source[4] = {200, 100, 30, 140}, destination[4] = {60, 220, 120, 170},
    constant[4] = {51, 102, 204, 85};
static const GLenum factors[] = {
    GL_ZERO, GL_ONE, GL_SRC_COLOR, GL_ONE_MINUS_SRC_COLOR, GL_DST_COLOR, GL_ONE_MINUS_DST_COLOR,
    GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_DST_ALPHA, GL_ONE_MINUS_DST_ALPHA,
    GL_CONSTANT_COLOR, GL_ONE_MINUS_CONSTANT_COLOR, GL_CONSTANT_ALPHA, GL_ONE_MINUS_CONSTANT_ALPHA,
    GL_SRC_ALPHA_SATURATE,
};
static const GLenum equations[] = {GL_FUNC_ADD, GL_FUNC_SUBTRACT, GL_FUNC_REVERSE_SUBTRACT, GL_MIN, GL_MAX};

/* Each factor but the last is followed by its complement. */
static double get_blend_factor(int factor, int channel) {
    if (factors[factor] == GL_SRC_ALPHA_SATURATE) return channel == 3 ? 1 : fmin(source[3], 255 - destination[3]) / 255;
    double base_factors[] = {0, source[channel], destination[channel], source[3], destination[3], constant[channel],
        constant[3]};
    return factor % 2 ? 1 - base_factors[factor / 2] / 255 : base_factors[factor / 2] / 255;
}

static int compute_blend(int equation, int source_factor, int destination_factor, int channel) {
    double s = source[channel] * get_blend_factor(source_factor, channel),
        d = destination[channel] * get_blend_factor(destination_factor, channel);
    double results[] = {s + d, s - d, d - s, fmin(source[channel], destination[channel]),
                        fmax(source[channel], destination[channel])};
    return (int)(fmin(fmax(results[equation], 0), 255) + 0.5);
}

int main(void) {
    create_default_context();
    glClearColor(destination[0] / 255.f, destination[1] / 255.f, destination[2] / 255.f, destination[3] / 255.f);
    glBlendColor(constant[0] / 255.f, constant[1] / 255.f, constant[2] / 255.f, constant[3] / 255.f);
    glColor4ubv(source);
    glEnable(GL_BLEND);
    for (int e = 0; e < COUNT(equations); e++) {
        for (int s = 0; s < COUNT(factors); s++) {
            for (int d = 0; d < COUNT(factors) - 1; d++) {
                glClear(GL_COLOR_BUFFER_BIT);
                glBlendEquation(equations[e]);
                glBlendFunc(factors[s], factors[d]);
                draw_fullscreen_quad(0);
                CHECK_PIXEL_NEAR(5, 5, compute_blend(e, s, d, 0), compute_blend(e, s, d, 1), compute_blend(e, s, d, 2),
                    compute_blend(e, s, d, 3), 1);

                int alpha_e = (e + 1) % COUNT(equations), alpha_s = (s + 3) % COUNT(factors);
                int alpha_d = (d + 5) % (COUNT(factors) - 1);
                glClear(GL_COLOR_BUFFER_BIT);
                glBlendEquationSeparateEXT(equations[e], equations[alpha_e]);
                glBlendFuncSeparate(factors[s], factors[d], factors[alpha_s], factors[alpha_d]);
                draw_fullscreen_quad(0);
                CHECK_PIXEL_NEAR(5, 5, compute_blend(e, s, d, 0), compute_blend(e, s, d, 1), compute_blend(e, s, d, 2),
                                 compute_blend(alpha_e, alpha_s, alpha_d, 3), 1);
            }
        }
    }
    CHECK_ERROR(GL_NO_ERROR);
    glBlendFunc(GL_ONE, GL_ONE);
    CHECK_FAILS(GL_INVALID_ENUM, glBlendFunc(GL_ZERO, GL_SRC_ALPHA_SATURATE));
    CHECK_EQUAL(get_integer(GL_BLEND_SRC), GL_ONE);
    return finish_test();
}
