//! The X errors that invalid GLX calls generate.

use super::{GlxDisplay, Xid};
use crate::image::OutOfMemory;
use crate::sys::log::log_message;
use crate::window::MAX_SURFACE_SIZE;
use crate::window::current::ContextInUse;
use crate::window::x11::xlib::{self, ProtocolError};

/// The request that a call corresponds to, with its minor opcode in the GLX protocol.
#[derive(Clone, Copy, Debug)]
pub enum GlxRequest {
    CreateContext = 3,
    DestroyContext = 4,
    MakeCurrent = 5,
    IsDirect = 6,
    CopyContext = 10,
    SwapBuffers = 11,
    UseXFont = 12,
    CreateGLXPixmap = 13,
    DestroyGLXPixmap = 15,
    VendorPrivate = 16,
    CreatePixmap = 22,
    DestroyPixmap = 23,
    CreateNewContext = 24,
    QueryContext = 25,
    MakeContextCurrent = 26,
    CreatePbuffer = 27,
    DestroyPbuffer = 28,
    GetDrawableAttributes = 29,
    ChangeDrawableAttributes = 30,
    CreateWindow = 31,
    DestroyWindow = 32,
    CreateContextAttribsARB = 34,
}

#[derive(Clone, Copy)]
pub enum XErrorCode {
    Core(u8),
    /// An offset from the extension's first error.
    Glx(u8),
}

impl XErrorCode {
    pub const BAD_VALUE: Self = Self::Core(2);
    pub const BAD_WINDOW: Self = Self::Core(3);
    pub const BAD_PIXMAP: Self = Self::Core(4);
    pub const BAD_FONT: Self = Self::Core(7);
    pub const BAD_MATCH: Self = Self::Core(8);
    pub const BAD_ACCESS: Self = Self::Core(10);
    pub const BAD_ALLOC: Self = Self::Core(11);
    pub const GLX_BAD_CONTEXT: Self = Self::Glx(0);
    pub const GLX_BAD_CONTEXT_STATE: Self = Self::Glx(1);
    pub const GLX_BAD_DRAWABLE: Self = Self::Glx(2);
    pub const GLX_BAD_PIXMAP: Self = Self::Glx(3);
    pub const GLX_BAD_FB_CONFIG: Self = Self::Glx(9);
    pub const GLX_BAD_PBUFFER: Self = Self::Glx(10);
    pub const GLX_BAD_WINDOW: Self = Self::Glx(12);
    pub const GLX_BAD_PROFILE: Self = Self::Glx(13);
}

pub type GlxResult<T = ()> = Result<T, GlxError>;

pub struct GlxError {
    pub(super) code: XErrorCode,
    /// The invalid ID or value, or 0.
    pub(super) resource_id: Xid,
    pub(super) message: String,
}

/// Creates a [`GlxError`] from the name of an [`XErrorCode`], the resource ID and a format string.
macro_rules! glx_error {
    ($code:ident, $resource_id:expr, $($format:tt)+) => {
        $crate::window::glx::GlxError {
            code: $crate::window::glx::error::XErrorCode::$code,
            resource_id: $resource_id as $crate::window::glx::Xid,
            message: format!($($format)+),
        }
    };
}
pub(super) use glx_error;

impl GlxError {
    /// Xlib's default handler terminates the program, so in that case this first prints the error's message.
    pub fn into_protocol_error(self, display: &GlxDisplay, request: GlxRequest) -> ProtocolError {
        if xlib::has_default_error_handler() {
            log_message(format_args!("GLX {request:?} failed: {}", self.message));
        }
        let codes = display.extension_codes();
        let error_code = match self.code {
            XErrorCode::Core(code) => code,
            XErrorCode::Glx(offset) => codes.first_error + offset,
        };
        let (major_opcode, minor_opcode) = (codes.major_opcode, request as u8);
        ProtocolError { error_code, major_opcode, minor_opcode, resource_id: self.resource_id }
    }
}

impl From<OutOfMemory> for GlxError {
    fn from(_: OutOfMemory) -> Self {
        glx_error!(BAD_ALLOC, 0, "out of memory, or the width or height exceeds {MAX_SURFACE_SIZE}")
    }
}

impl From<ContextInUse> for GlxError {
    fn from(_: ContextInUse) -> Self {
        glx_error!(BAD_ACCESS, 0, "the context is current to a thread")
    }
}
