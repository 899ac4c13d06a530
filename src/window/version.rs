//! Validates the OpenGL version that a program requests from GLX, EGL or OSMesa.

use crate::context::get_gl_version;
use crate::diagnostics::record_refused_context;
use std::ffi::c_int;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum VersionError {
    /// OpenGL does not define this version, or does not define it as forward-compatible.
    Undefined,
    Unsupported,
}

/// Records an unsupported version for the user, because programs that need one rarely explain their failure.
pub fn check_version(major: c_int, minor: c_int, is_forward_compatible: bool) -> Result<(), VersionError> {
    match (major, minor) {
        (..3, _) if is_forward_compatible => Err(VersionError::Undefined),
        (1, 0..=5) | (2, 0..=1) if [major, minor] <= get_gl_version() => Ok(()),
        (2, 0..=1) | (3, 0..=3) | (4, 0..=6) => {
            let reason = if get_gl_version() < [2, 1] { "FIXGL_GL_VERSION is 1.5" } else { "this library has 2.1" };
            record_refused_context(format_args!("OpenGL {major}.{minor}"), reason);
            Err(VersionError::Unsupported)
        }
        _ => Err(VersionError::Undefined),
    }
}
