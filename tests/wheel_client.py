"""Usage: wheel_client.py fork|spawn|forkserver. Prints GL_RENDERER in this process, then in a child."""

import ctypes
import multiprocessing
import sys

GL_RGBA, GL_UNSIGNED_BYTE, GL_RENDERER = 0x1908, 0x1401, 0x1F01


def query_renderer():
    osmesa, gl = ctypes.CDLL("libOSMesa.so.8"), ctypes.CDLL("libOpenGL.so.0")
    osmesa.OSMesaCreateContext.restype = ctypes.c_void_p
    gl.glGetString.restype = ctypes.c_char_p
    context = ctypes.c_void_p(osmesa.OSMesaCreateContext(GL_RGBA, None))
    pixels = ctypes.create_string_buffer(4)
    assert osmesa.OSMesaMakeCurrent(context, pixels, GL_UNSIGNED_BYTE, 1, 1)
    renderer = gl.glGetString(GL_RENDERER).decode()
    osmesa.OSMesaDestroyContext(context)
    return renderer


# A spawned child does not run this block, as with a notebook's cells.
if __name__ == "__main__":
    import fixgl

    fixgl.activate()
    print(query_renderer(), flush=True)
    with multiprocessing.get_context(sys.argv[1]).Pool(1) as pool:
        print(pool.apply(query_renderer))
