//! The objects that calls have returned, as valid and invalid arguments for later calls.

use crate::api::{Parameter, RawArgument};
use crate::input::FuzzInput;
use std::collections::BTreeMap;

/// The handle types that the library validates, for which any value is legal, including a destroyed handle.
const OPAQUE_HANDLE_TYPES: [&str; 11] = [
    "Shader",
    "Program",
    "EGLDisplay",
    "EGLConfig",
    "EGLContext",
    "EGLSurface",
    "EGLSync",
    "OSMesaContext",
    "GLXContext",
    "GLXFBConfig",
    "Font",
];
/// The drawable types, which the library also validates. One type is occasionally substituted for another.
const DRAWABLE_TYPES: [&str; 6] = ["GLXDrawable", "Window", "Pixmap", "GLXWindow", "GLXPixmap", "GLXPbuffer"];
/// The handle types that are pointers, and so must be null or valid.
const POINTER_TYPES: [&str; 3] = ["GLUquadric", "Display", "XVisualInfo"];

/// The known handles, by C type name.
#[derive(Default)]
pub struct HandleTable(BTreeMap<&'static str, Vec<RawArgument>>);

/// The type of handle that a parameter takes, if it takes one.
pub fn get_handle_type(parameter: &Parameter) -> Option<&'static str> {
    match parameter.c_type {
        c_type if parameter.is_pointer => POINTER_TYPES.contains(&c_type).then_some(c_type),
        _ if matches!(parameter.name, "shader" | "shaderObj" | "obj" | "attachedObj") => Some("Shader"),
        _ if matches!(parameter.name, "program" | "programObj" | "containerObj") => Some("Program"),
        "EGLNativeWindowType" => Some("Window"),
        "EGLNativePixmapType" => Some("Pixmap"),
        c_type => (OPAQUE_HANDLE_TYPES.contains(&c_type) || DRAWABLE_TYPES.contains(&c_type)).then_some(c_type),
    }
}

impl HandleTable {
    /// Records a function's return value. Ignores null, and types that are not handles.
    pub fn insert_handle(&mut self, c_type: &'static str, handle: RawArgument) {
        let c_type = c_type.strip_suffix(" *").filter(|pointee| POINTER_TYPES.contains(pointee)).unwrap_or(c_type);
        let is_drawable = DRAWABLE_TYPES.contains(&c_type);
        if handle == 0 || !(is_drawable || OPAQUE_HANDLE_TYPES.contains(&c_type) || POINTER_TYPES.contains(&c_type)) {
            return;
        }
        for c_type in [c_type].into_iter().chain(is_drawable.then_some("GLXDrawable")) {
            self.remove_handle(c_type, handle);
            self.0.entry(c_type).or_default().push(handle);
        }
    }

    pub fn remove_handle(&mut self, c_type: &'static str, handle: RawArgument) {
        self.0.entry(c_type).or_default().retain(|&other| other != handle);
    }

    pub fn take_all(&mut self, c_type: &str) -> Vec<RawArgument> {
        self.0.remove(c_type).unwrap_or_default()
    }

    /// Usually returns the latest handle, so that the calls of a sequence operate on one object.
    pub fn choose(&self, c_type: &str, input: &mut FuzzInput) -> RawArgument {
        let c_type = if DRAWABLE_TYPES.contains(&c_type) && input.choose_one_in(8) { "GLXDrawable" } else { c_type };
        match self.0.get(c_type).map(Vec::as_slice).filter(|_| !input.choose_one_in(16)) {
            Some(&[.., latest]) if !input.choose_one_in(3) => latest,
            Some(known @ [_, ..]) => *input.choose(known),
            _ if POINTER_TYPES.contains(&c_type) => 0,
            _ => *input.choose(&[0, 0, 1, -1]),
        }
    }
}
