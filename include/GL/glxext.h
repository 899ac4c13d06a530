/* GL/glx.h declares the extensions too. */
#include <GL/glx.h>
