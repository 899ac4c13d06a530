/* Draws the pattern in a QOpenGLWindow. With the argument "widget", draws it in a QOpenGLWidget, which Qt composites
 * with shaders, and paints its lower left quadrant with QPainter. */
#include <QApplication>
#include <QOpenGLWidget>
#include <QOpenGLWindow>
#include <QPainter>

#include "test_pattern.h"

struct PatternWindow : QOpenGLWindow {
    void paintGL() override { DRAW_TEST_PATTERN(); }
};

struct PatternWidget : QOpenGLWidget {
    void paintGL() override {
        QPainter painter(this);
        painter.beginNativePainting();
        glLoadIdentity();
        glMatrixMode(GL_PROJECTION);
        glLoadIdentity();
        DRAW_TEST_PATTERN();
        glColor3f(0, 0, 0);
        glRectf(-1, -1, 0, 0);
        painter.endNativePainting();
        painter.fillRect(0, height() / 2, width() / 2, height() / 2, Qt::red);
    }
};

template <class Surface> void draw_until_displayed() {
    Surface surface;
    surface.resize(200, 100);
    surface.show();
    for (;;) {
        surface.update();
        QApplication::processEvents();
        exit_if_displayed();
    }
}

int main(int argc, char **argv) {
    QApplication application(argc, argv);
    if (application.arguments().contains("widget")) draw_until_displayed<PatternWidget>();
    draw_until_displayed<PatternWindow>();
}
