/* The Xlib functions that the fuzzer calls, to create drawables and to destroy them while GLX or EGL uses them. */
Display *XOpenDisplay(const char *display_name);
int XCloseDisplay(Display *dpy);
int XSync(Display *dpy, Bool discard);
int XFree(void *data);
Window XRootWindow(Display *dpy, int screen);
Window XCreateSimpleWindow(Display *dpy, Window parent, int x, int y, int width, int height, int border, long edge, long fill);
int XMapWindow(Display *dpy, Window window);
int XUnmapWindow(Display *dpy, Window window);
int XResizeWindow(Display *dpy, Window window, int width, int height);
int XDestroyWindow(Display *dpy, Window window);
Pixmap XCreatePixmap(Display *dpy, Window drawable, int width, int height, int depth);
int XFreePixmap(Display *dpy, Pixmap pixmap);
Font XLoadFont(Display *dpy, const char *font_name);
