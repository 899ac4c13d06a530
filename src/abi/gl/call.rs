//! The prologue and epilogue of every GL entry point: find the context, record errors and stop panics.

#![allow(unsafe_code, reason = "dereferences the current context")]

use super::debug_callback::deliver_debug_messages;
use crate::abi::catch_panic;
use crate::context::enums::{EnumName, GL_ONE, GL_ZERO, GLenum, find_enum_name};
use crate::context::error::{GlError, GlResult, gl_error};
use crate::context::{Context, debug};
use crate::sys::FloatMode;
use crate::sys::log::log_message;
use crate::window::current;
use std::fmt;
use std::sync::Once;

/// An argument of a call, for error messages.
pub enum CallArgument {
    Enum(GLenum),
    Bits(u32),
    /// A primitive mode. Modes and blend factors have values below 0x100, which [`EnumName`] cannot name.
    Topology(GLenum),
    Factor(GLenum),
    /// A number that may be a constant.
    Parameter(i32),
    Integer(i64),
    Float(f32),
    Double(f64),
    Pointer(usize),
}

/// Runs `command` on the current context, records its error and delivers its debug messages. Returns zero if there is no
/// context or the command fails.
///
/// # Safety
/// As for [`current::with_context`].
#[inline(always)]
pub unsafe fn run_command<R: Default, const N: usize>(
    name: &'static str,
    arguments: impl FnOnce() -> [CallArgument; N],
    command: impl FnOnce(&mut Context) -> GlResult<R>,
) -> R {
    // SAFETY: the caller's precondition is the same.
    unsafe { dispatch_command(name, arguments, command, Context::has_pending_debug_messages) }
}

/// Like [`run_command`], but checks for debug messages only after an error. Others wait for the next command.
///
/// # Safety
/// As for [`current::with_context`].
#[inline(always)]
pub unsafe fn run_vertex_command<R: Default, const N: usize>(
    name: &'static str,
    arguments: impl FnOnce() -> [CallArgument; N],
    command: impl FnOnce(&mut Context) -> GlResult<R>,
) -> R {
    // SAFETY: the caller's precondition is the same.
    unsafe { dispatch_command(name, arguments, command, |_| false) }
}

#[inline(always)]
unsafe fn dispatch_command<R: Default, const N: usize>(
    name: &'static str,
    arguments: impl FnOnce() -> [CallArgument; N],
    command: impl FnOnce(&mut Context) -> GlResult<R>,
    has_messages: impl FnOnce(&Context) -> bool,
) -> R {
    let run = |gl: &mut Context| match command(gl) {
        Ok(result) => (result, has_messages(gl)),
        Err(error) => {
            record_call_error(gl, error, name, &arguments());
            (R::default(), true)
        }
    };
    let run_without_context = || {
        report_missing_context(name);
        (R::default(), false)
    };
    // SAFETY: the caller's precondition is the same.
    let outcome = catch_panic(name, || unsafe { current::with_context(run) }.unwrap_or_else(run_without_context));
    let (result, may_have_messages) = outcome.unwrap_or_else(|| {
        // SAFETY: the panic has ended the reference to the context.
        unsafe { record_panic(name) };
        (R::default(), true)
    });
    if may_have_messages {
        // SAFETY: `command` has returned, which ended its reference to the context.
        unsafe { deliver_debug_messages() };
    }
    result
}

#[cold]
#[inline(never)]
fn record_call_error(gl: &mut Context, error: GlError, name: &str, arguments: &[CallArgument]) {
    gl.record_error(error, &fmt::from_fn(|f| f.write_str(&format_call(name, arguments))));
}

/// `GL_OUT_OF_MEMORY` is the only error after which the specification leaves the GL state undefined.
#[cold]
#[inline(never)]
unsafe fn record_panic(name: &'static str) {
    let record =
        |gl: &mut Context| gl.record_error(gl_error!(OutOfMemory, "an internal error aborted the call"), &name);
    // SAFETY: the caller holds no reference to the context, and `record` calls no entry point.
    catch_panic(name, || unsafe { current::with_context(record) });
}

/// A compiled command fails only when its list is executed, so its name is stored. For `FIXGL_DEBUG`, so are its
/// arguments.
#[inline(always)]
pub fn label_compiled_command<const N: usize>(
    gl: &mut Context,
    name: &'static str,
    arguments: impl FnOnce() -> [CallArgument; N],
) {
    gl.set_compiled_command_name(name);
    if gl.is_compiling() && debug::is_log_enabled() {
        gl.label_next_command(format_call(name, &arguments()));
    }
}

#[cold]
#[inline(never)]
fn format_call(name: &str, arguments: &[CallArgument]) -> String {
    let _mode = FloatMode::standard();
    format!("{name}({})", arguments.iter().map(CallArgument::to_string).collect::<Vec<_>>().join(", "))
}

/// Toolkits query and clean up without a context, so only drawing commands are reported.
#[cold]
#[inline(never)]
fn report_missing_context(name: &str) {
    static REPORTED: Once = Once::new();
    if matches!(name, "glBegin" | "glClear" | "glCallList" | "glDrawArrays" | "glDrawElements" | "glDrawPixels") {
        REPORTED.call_once(|| {
            log_message(format_args!(
                "{name} draws nothing, as no FixGL context is current on its thread. If the program got its context \
                 from another GL library, start it with the fixgl launcher."
            ));
        });
    }
}

impl fmt::Display for CallArgument {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        const TOPOLOGIES: &str =
            "POINTS LINES LINE_LOOP LINE_STRIP TRIANGLES TRIANGLE_STRIP TRIANGLE_FAN QUADS QUAD_STRIP POLYGON";
        match *self {
            Self::Topology(mode) if let Some(name) = TOPOLOGIES.split(' ').nth(mode as usize) => write!(f, "GL_{name}"),
            Self::Factor(GL_ZERO) => f.write_str("GL_ZERO"),
            Self::Factor(GL_ONE) => f.write_str("GL_ONE"),
            Self::Enum(value) | Self::Topology(value) | Self::Factor(value) => EnumName(value).fmt(f),
            Self::Parameter(value) if let Some(name) = find_enum_name(value as GLenum) => f.write_str(name),
            Self::Parameter(value) => value.fmt(f),
            Self::Bits(bits) => write!(f, "{bits:#x}"),
            Self::Integer(value) => value.fmt(f),
            Self::Float(value) => value.fmt(f),
            Self::Double(value) => value.fmt(f),
            Self::Pointer(address) => write!(f, "{address:#x}"),
        }
    }
}

/// Converts the result of a command to a [`GlResult`], so that an infallible command can return `()`.
pub trait IntoResult {
    type Output;

    fn into_result(self) -> GlResult<Self::Output>;
}

impl IntoResult for () {
    type Output = ();

    #[inline(always)]
    fn into_result(self) -> GlResult {
        Ok(())
    }
}

impl<T> IntoResult for GlResult<T> {
    type Output = T;

    #[inline(always)]
    fn into_result(self) -> Self {
        self
    }
}
