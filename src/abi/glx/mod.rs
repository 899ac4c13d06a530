//! The GLX entry points. `window::glx` implements them.
//!
//! Unchecked preconditions: a `Display` is open, and any other pointer is null or valid as the specification requires.

mod call;
mod config;
mod context;
mod drawable;
mod query;
mod sgix;
mod swap;

use crate::window::glx::Xid;
use crate::window::x11::xlib::{Display, XVisualInfo};
use call::{read_visual_reference, run_call, run_query, run_request, write_attribute};
use std::ffi::c_int;

type Bool = c_int;
type Font = Xid;
type Pixmap = Xid;
type Window = Xid;
type GLXDrawable = Xid;
type GLXPbuffer = Xid;
type GLXPixmap = Xid;
type GLXWindow = Xid;
type GLXContext = usize;
type GLXFBConfig = usize;
type GLXProcedure = Option<super::ProcAddress>;
