//! The contexts and drawables that a session starts with, and their destruction at its end.

use crate::api::{RawArgument, find_constant};
use crate::session::Session;
use crate::x_server::SCREEN_DEPTHS;

impl Session<'_> {
    /// Creates the initial contexts, and leaves a GLX or an EGL context current.
    pub fn create_contexts(&mut self) {
        let size = *self.input.choose(&[[64, 64], [33, 17], [150, 131], [1, 1]]);
        let mut constructors = [Self::create_glx_context, Self::create_egl_contexts];
        constructors.rotate_left(self.input.choose_below(2));
        constructors[0](self, size);
        // A thread cannot have a GLX and an EGL context current at once.
        self.call_by_name("eglReleaseThread", &[]);
        let display = self.call_by_name("glXGetCurrentDisplay", &[]);
        if display != 0 {
            self.call_by_name("glXMakeCurrent", &[display, 0, 0]);
        }
        constructors[1](self, size);
    }

    /// Creates contexts that share objects, on a pbuffer of any config.
    fn create_egl_contexts(&mut self, [width, height]: [RawArgument; 2]) {
        let platform = *self.input.choose(&["EGL_PLATFORM_SURFACELESS_MESA", "EGL_PLATFORM_X11_KHR"]);
        let display = self.call_by_name("eglGetPlatformDisplay", &[find_constant(platform), 0, 0]);
        let (mut configs, mut count) = ([0; 64], 0i32);
        self.call_by_name("eglInitialize", &[display, 0, 0]);
        self.call_by_name("eglBindAPI", &[find_constant("EGL_OPENGL_API")]);
        self.call_by_name(
            "eglGetConfigs",
            &[display, configs.as_mut_ptr() as RawArgument, 64, &raw mut count as RawArgument],
        );
        let config = *self.input.choose(&configs[..count as usize]);
        self.handles.insert_handle("EGLConfig", configs[0]);
        self.handles.insert_handle("EGLConfig", config);
        let size = [find_constant("EGL_WIDTH"), width, find_constant("EGL_HEIGHT"), height, find_constant("EGL_NONE")];
        let size = size.map(|word| word as i32);
        let surface = self.call_by_name("eglCreatePbufferSurface", &[display, config, size.as_ptr() as RawArgument]);
        let first = self.call_by_name("eglCreateContext", &[display, config, 0, 0]);
        let context = if self.input.choose_one_in(2) {
            self.call_by_name("eglCreateContext", &[display, config, first, 0])
        } else {
            first
        };
        assert_eq!(self.call_by_name("eglMakeCurrent", &[display, surface, surface, context]), 1);
    }

    /// Creates a context of any config on any screen, and binds it to a window if the config is compatible.
    fn create_glx_context(&mut self, [width, height]: [RawArgument; 2]) {
        let display = self.call_by_name("XOpenDisplay", &[0]);
        let screen =
            self.input.choose_below(2 * SCREEN_DEPTHS.len()).saturating_sub(SCREEN_DEPTHS.len()) as RawArgument;
        let mut count = 0i32;
        let configs = self.call_by_name("glXGetFBConfigs", &[display, screen, &raw mut count as RawArgument]);
        let config = self.choose_config_from_array(configs, count as usize);
        let visual = self.call_by_name("glXGetVisualFromFBConfig", &[display, config]);
        let context = self.call_by_name("glXCreateContext", &[display, visual, 0, 1]);
        let pbuffer = self.call_by_name("glXCreateGLXPbufferSGIX", &[display, config, width, height, 0]);
        assert_eq!(self.call_by_name("glXMakeCurrent", &[display, pbuffer, context]), 1);
        let root = self.call_by_name("XRootWindow", &[display, screen]);
        let window = self.call_by_name("XCreateSimpleWindow", &[display, root, 0, 0, width, height, 0, 0, 0]);
        self.call_by_name("XMapWindow", &[display, window]);
        self.call_by_name("glXMakeCurrent", &[display, window, context]);
    }

    /// Records one of the first `count` configs of an array that GLX has returned, and frees the array.
    pub fn choose_config_from_array(&mut self, array: RawArgument, count: usize) -> RawArgument {
        // SAFETY: the callers pass an array of at least `count` elements.
        let config = unsafe { *(array as *const usize).add(self.input.choose_below(count)) } as RawArgument;
        self.handles.insert_handle("GLXFBConfig", config);
        self.call_by_name("XFree", &[array]);
        config
    }

    pub fn destroy_objects(&mut self) {
        self.call_by_name("glEnd", &[]);
        self.call_by_name("glFinish", &[]);
        self.call_by_name("eglReleaseThread", &[]);
        for (c_type, destroy) in [
            ("OSMesaContext", "OSMesaDestroyContext"),
            ("GLUquadric", "gluDeleteQuadric"),
            ("EGLDisplay", "eglTerminate"),
            ("XVisualInfo", "XFree"),
            ("Display", "XCloseDisplay"),
        ] {
            for handle in self.handles.take_all(c_type) {
                self.call_by_name(destroy, &[handle]);
            }
        }
    }
}
