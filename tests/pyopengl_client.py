"""Usage: pyopengl_client.py CHECKER glx|egl|osmesa. Draws the test pattern with PyOpenGL on that platform."""

import ctypes
import os
import sys
from importlib import import_module

WIDTH, HEIGHT = 200, 100

checker = ctypes.CDLL(sys.argv[1])
platform = os.environ["PYOPENGL_PLATFORM"] = sys.argv[2]
gl = import_module("OpenGL.GL")
pixels = (ctypes.c_ubyte * (WIDTH * HEIGHT * 4))()


def draw_test_pattern() -> None:
    gl.glClearColor(1, 1, 1, 1)
    gl.glClear(gl.GL_COLOR_BUFFER_BIT)
    for color, x, y in [((1, 0, 0), -1, -1), ((0, 1, 0), 0, -1), ((0, 0, 1), 0, 0)]:
        gl.glColor3f(*color)
        gl.glRectf(x, y, x + 1, y + 1)


def render_with_glx() -> None:
    glfw = import_module("glfw")
    assert glfw.init() and glfw.get_version() >= (3, 4)
    window = glfw.create_window(WIDTH, HEIGHT, "picture", None, None)
    glfw.make_context_current(window)
    while True:
        glfw.poll_events()
        draw_test_pattern()
        glfw.swap_buffers(window)
        checker.exit_if_displayed()


def render_with_egl() -> None:
    egl = import_module("OpenGL.EGL")
    display = egl.eglGetDisplay(egl.EGL_DEFAULT_DISPLAY)
    egl.eglInitialize(display, None, None)
    egl.eglBindAPI(egl.EGL_OPENGL_API)
    configs = (egl.EGLConfig * 1)()
    attributes = [egl.EGL_SURFACE_TYPE, egl.EGL_PBUFFER_BIT, egl.EGL_NONE]
    egl.eglChooseConfig(display, attributes, configs, 1, egl.EGLint())
    surface = egl.eglCreatePbufferSurface(
        display, configs[0], [egl.EGL_WIDTH, WIDTH, egl.EGL_HEIGHT, HEIGHT, egl.EGL_NONE]
    )
    egl.eglMakeCurrent(display, surface, surface, egl.eglCreateContext(display, configs[0], egl.EGL_NO_CONTEXT, None))
    draw_test_pattern()
    gl.glReadPixels(0, 0, WIDTH, HEIGHT, gl.GL_RGBA, gl.GL_UNSIGNED_BYTE, pixels)


def render_with_osmesa() -> None:
    osmesa = import_module("OpenGL.osmesa")
    context = osmesa.OSMesaCreateContext(osmesa.OSMESA_RGBA, None)
    osmesa.OSMesaMakeCurrent(context, pixels, gl.GL_UNSIGNED_BYTE, WIDTH, HEIGHT)
    draw_test_pattern()
    gl.glFinish()


{"glx": render_with_glx, "egl": render_with_egl, "osmesa": render_with_osmesa}[platform]()
checker.check_buffer_and_exit(pixels, WIDTH, HEIGHT)
