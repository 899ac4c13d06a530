#include <FL/Fl.H>
#include <FL/Fl_Gl_Window.H>
#include <FL/gl.h>

#include "test_pattern.h"

struct PatternWindow : Fl_Gl_Window {
    PatternWindow() : Fl_Gl_Window(200, 100) {}

    void draw() override {
        glViewport(0, 0, w(), h());
        DRAW_TEST_PATTERN();
    }
};

int main() {
    PatternWindow window;
    window.show();
    for (;;) {
        window.redraw();
        Fl::check();
        exit_if_displayed();
    }
}
