//! Configs, drawables, context lifetimes and presentation. [`glx`], [`egl`] and [`osmesa`] are front ends of this one
//! model.
//!
//! A [`Surface`] owns the buffers that a context draws into. Its [`Output`] presents each finished frame to an X
//! drawable, a Wayland surface or the program's memory, or discards it.

pub mod attributes;
pub mod binding;
mod config;
pub mod current;
mod depth_mirror;
pub mod egl;
pub mod glx;
mod handles;
mod offscreen;
pub mod osmesa;
mod output;
mod pacing;
mod pixel_layout;
pub mod process_hooks;
mod render_context;
mod shared_memory;
mod surface;
mod surface_state;
mod version;
pub mod wayland;
pub mod x11;

pub use output::Output;
pub use render_context::ContextApi;
pub use surface::Surface;

/// A width and a height in pixels.
pub type Size = (usize, usize);

/// The maximum width or height of a surface. A larger window is drawn only up to this size.
pub const MAX_SURFACE_SIZE: usize = crate::image::MAX_IMAGE_SIZE;
