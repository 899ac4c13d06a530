/* EGL/egl.h declares the extensions too. */
#include <EGL/egl.h>
