//! The C entry points. They find the thread's context, convert pointers to values and slices, and catch panics.

mod describe;
mod egl;
pub mod gl;
mod glu;
mod glvnd;
mod glx;
mod guard;
mod osmesa;
mod pointers;
mod proc_address;
mod unsupported;
mod window_call;

pub use guard::catch_panic;
pub use proc_address::{ProcAddress, get_proc_address};
