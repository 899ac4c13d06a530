//! Texel formats, the storage of textures and framebuffers, and all operations on pixel rectangles.
//!
//! An operation connects a source of rows, such as an [`ImageReader`] or a client image, to an [`ImageWriter`] or to
//! client memory.

mod accumulation;
mod blit;
mod codec;
mod compact;
pub mod convert;
mod copy_on_write;
mod deferred;
mod fast_clear;
mod filter;
mod format;
mod lookup;
mod memory;
mod mipmap;
mod plane;
mod pool;
mod reader;
mod rect;
pub mod row;
pub mod s3tc;
mod storage;
pub mod swizzle;
pub mod texel;
mod tile_view;
mod writer;

#[cfg(test)]
mod tests;

pub use crate::sys::memory::{OutOfMemory, try_with_capacity, try_zeroed};
pub use accumulation::AccumulationBuffer;
pub use blit::{BlitMapping, RectCorners};
pub use codec::{TexelWords, decode_half, decode_rgba8, encode_half, encode_rgba8};
pub use compact::CompactPlane;
pub use copy_on_write::CopyOnWriteImage;
pub use deferred::DeferredContents;
pub use fast_clear::FastClearState;
pub use format::{BaseInternalFormat, ChannelType, ColorFormat, DepthType, ImageAspect, MAX_PLANE_COUNT, TexelFormat};
pub use lookup::{TexelLookup, TexelMemory};
pub use memory::{ExternalMemory, InitialContents};
pub use mipmap::MipmapGenerator;
pub use plane::{ImagePlane, ImageTile, TILE_SIZE, get_surface_stride};
pub use pool::ImagePool;
pub use reader::ImageReader;
pub use rect::Rect;
pub use storage::{Image, ImageStorage};
pub use tile_view::TileView;
pub use writer::{ImageWriter, run_parallel_if_large};

/// The maximum width and height of an image, and so of a texture, a drawable and the viewport.
pub const MAX_IMAGE_SIZE: usize = 16384;
