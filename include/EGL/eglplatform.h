/* EGL/egl.h declares the native types too. */
#include <EGL/egl.h>
