//! Presentation on an X server, with core, MIT-SHM and RENDER requests.
//!
//! Requests go through XCB on the program's own connection, so they are ordered with the program's. All are checked,
//! which keeps their errors from the program's handler. No reply is outstanding when a call returns to the program. The
//! X libraries are loaded on first use.

mod borrowed;
mod connection;
mod font;
mod mapping;
mod monitor;
mod presenter;
mod readback;
mod regions;
mod screen;
mod traffic;
mod uploader;
pub mod xlib;

pub use connection::{DrawableGeometry, XConnection};
pub use font::{Glyph, rasterize_glyphs};
pub use presenter::XPresenter;
pub use screen::{XScreen, XVisual, XVisualClass};
