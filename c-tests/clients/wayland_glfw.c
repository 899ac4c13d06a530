/* Draws the test pattern in a GLFW window that becomes full-screen, until the compositor goes away. */
#include <GLFW/glfw3.h>
#include <assert.h>
#include <string.h>

#include "test_pattern.h"

int main(void) {
    assert(glfwInit());
    GLFWwindow *window = glfwCreateWindow(200, 100, "picture", NULL, NULL);
    assert(window);
    glfwMakeContextCurrent(window);
    assert(!strncmp((const char *)glGetString(GL_RENDERER), "FixGL", 5));
    glfwSwapInterval(1);
    for (int frame = 0; !glfwWindowShouldClose(window); frame++) {
        if (frame == 3) glfwSetWindowMonitor(window, glfwGetPrimaryMonitor(), 0, 0, 200, 100, GLFW_DONT_CARE);
        int width, height;
        glfwGetFramebufferSize(window, &width, &height);
        glViewport(0, 0, width, height);
        DRAW_TEST_PATTERN();
        glfwSwapBuffers(window);
        glfwPollEvents();
    }
}
