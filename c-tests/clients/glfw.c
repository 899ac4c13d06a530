#include <GLFW/glfw3.h>
#include <assert.h>

#include "test_pattern.h"

int main(void) {
    assert(glfwInit());
    GLFWwindow *window = glfwCreateWindow(200, 100, "picture", NULL, NULL);
    assert(window);
    glfwMakeContextCurrent(window);
    for (;;) {
        glfwPollEvents();
        DRAW_TEST_PATTERN();
        glfwSwapBuffers(window);
        exit_if_displayed();
    }
}
