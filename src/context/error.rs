//! GL errors (section 2.5). The message of an error names the parameter, its value and the limit that it violates.
//!
//! Messages are formatted only while the debug log or the debug output of some context is enabled.

use super::enums::*;
use super::{Context, debug};
use crate::image::OutOfMemory;
use crate::render::RenderError;
use crate::sys::FloatMode;
use std::collections::TryReserveError;
use std::fmt::{self, Display};
use std::sync::Arc;

pub type GlResult<T = ()> = Result<T, GlError>;

/// An error code and its message. The size is two words, so that a `GlResult` is returned in registers.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct GlError {
    pub code: ErrorCode,
    message: Option<Arc<String>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
pub enum ErrorCode {
    InvalidEnum = GL_INVALID_ENUM,
    InvalidValue = GL_INVALID_VALUE,
    InvalidOperation = GL_INVALID_OPERATION,
    StackOverflow = GL_STACK_OVERFLOW,
    StackUnderflow = GL_STACK_UNDERFLOW,
    OutOfMemory = GL_OUT_OF_MEMORY,
    InvalidFramebufferOperation = GL_INVALID_FRAMEBUFFER_OPERATION,
}

/// Creates a [`GlError`] from a variant of [`ErrorCode`] and the arguments of `format!`, which are evaluated lazily.
macro_rules! gl_error {
    ($code:ident, $($message:tt)+) => {
        $crate::context::error::GlError::new($crate::context::error::ErrorCode::$code, &|f| write!(f, $($message)+))
    };
}

/// Evaluates to `Ok(())` if the condition holds, and otherwise to the [`gl_error!`] of the remaining arguments.
macro_rules! ensure {
    ($condition:expr, $($error:tt)+) => {
        if $condition { Ok(()) } else { Err($crate::context::error::gl_error!($($error)+)) }
    };
}

pub(crate) use {ensure, gl_error};

impl GlError {
    #[cold]
    #[inline(never)]
    pub fn new(code: ErrorCode, write_message: &dyn Fn(&mut fmt::Formatter) -> fmt::Result) -> Self {
        let message = debug::has_listener().then(|| {
            let _mode = FloatMode::standard();
            Arc::new(fmt::from_fn(write_message).to_string())
        });
        Self { code, message }
    }

    /// The `GL_INVALID_ENUM` whose message is "`parameter`=`value` is not `expected`".
    #[cold]
    #[inline(never)]
    pub fn invalid_enum(parameter: &str, value: GLenum, expected: &str) -> Self {
        gl_error!(InvalidEnum, "{parameter}={} is not {expected}", EnumName(value))
    }

    #[cold]
    #[inline(never)]
    fn from_negative_value(parameter: &str, value: isize) -> Self {
        gl_error!(InvalidValue, "{parameter}={value} is negative")
    }
}

impl Display for GlError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        EnumName(self.code as GLenum).fmt(f)?;
        self.message.iter().try_for_each(|message| write!(f, ": {message}"))
    }
}

impl From<OutOfMemory> for GlError {
    fn from(_: OutOfMemory) -> Self {
        gl_error!(OutOfMemory, "memory allocation failed")
    }
}

impl From<RenderError> for GlError {
    /// `GL_OUT_OF_MEMORY` is the only error after which the specification leaves the framebuffer undefined.
    fn from(error: RenderError) -> Self {
        match error {
            RenderError::OutOfMemory => OutOfMemory.into(),
            RenderError::Internal => gl_error!(OutOfMemory, "an internal error lost part of the drawing"),
        }
    }
}

impl From<TryReserveError> for GlError {
    fn from(_: TryReserveError) -> Self {
        OutOfMemory.into()
    }
}

/// Fails with [`GlError::invalid_enum`] unless `is_valid`.
#[inline(always)]
pub fn ensure_enum(is_valid: bool, parameter: &str, value: GLenum, expected: &str) -> GlResult {
    if is_valid { Ok(()) } else { Err(GlError::invalid_enum(parameter, value, expected)) }
}

/// Converts a size or count. A negative `value` is a `GL_INVALID_VALUE`.
#[inline(always)]
pub fn ensure_non_negative(parameter: &str, value: impl TryInto<isize>) -> GlResult<usize> {
    let value = value.try_into().unwrap_or(isize::MAX);
    usize::try_from(value).map_err(|_| GlError::from_negative_value(parameter, value))
}

impl Context {
    /// Sets the error flag, unless it is already set. `call` describes the command that failed.
    #[cold]
    pub fn record_error(&mut self, error: GlError, call: &dyn Display) {
        self.error.get_or_insert(error.code);
        if self.debug.is_active() {
            self.report_error(&error, call);
        }
    }

    pub fn take_error(&mut self) -> GlResult<GLenum> {
        Ok(self.error.take().map_or(GL_NO_ERROR, |code| code as GLenum))
    }
}

#[test]
fn a_result_fits_in_two_registers() {
    assert_eq!(size_of::<GlResult>(), 2 * size_of::<usize>());
}
