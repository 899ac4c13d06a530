//! OSMesa: rendering into a buffer of the program's, without a window system.
//!
//! A context renders into a surface of its own. The program's buffer is read before the first use of the color buffer
//! after it is bound, and is written by each flush. Binding another buffer or context never accesses the previous
//! buffer, which the program may have freed.

mod client_buffer;
pub mod constants;
mod context;
mod make_current;

pub use context::{
    BufferDescription, OsMesaContextState, create_context, create_context_from_attributes, destroy_context,
    get_current_integer,
};
pub use make_current::{make_current, set_pixel_store};
