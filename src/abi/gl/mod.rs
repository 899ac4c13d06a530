//! The `gl*` entry points. `build.rs` generates them from the tables in `commands/`.

pub mod arguments;
mod call;
mod debug_callback;

pub use call::{CallArgument, run_command};

#[allow(unsafe_code, unused, non_snake_case, clippy::all, clippy::undocumented_unsafe_blocks, reason = "generated")]
pub(super) mod entry_points {
    use super::arguments::*;
    use super::call::{IntoResult, label_compiled_command, run_vertex_command};
    use super::*;
    use crate::context::debug::{MAX_LABEL_LENGTH, MAX_MESSAGE_LENGTH, MessageLogArrays};
    use crate::context::enums::*;
    use crate::context::list::StateAssignment;
    use crate::context::pixels::PixelArguments;
    use crate::context::texture::{TexImageArguments, get_environment_value_count, get_parameter_value_count};
    use crate::context::{self, Context, arrays};
    use crate::diagnostics::frame;
    use crate::geometry::input::Attribute;
    use crate::sys::FloatMode;
    use std::ffi::c_void;

    include!(concat!(env!("OUT_DIR"), "/entry_points.rs"));
}
