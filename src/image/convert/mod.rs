//! Converts between client images and texels (sections 3.6 and 4.3), and between texel formats.
//!
//! A [`PixelFormat`] describes a client pixel, and a [`ClientLayout`] its address. [`Unpacker`], [`Packer`] and
//! [`TexelConverter`] each apply a [`PixelTransfer`]. Their general paths convert chunks of a row through floating
//! point. The common formats have fast paths that give the same bytes.

mod bits;
mod component;
mod fast;
mod format;
mod half;
mod layout;
mod pack;
mod resample;
mod texels;
mod transfer;
mod unpack;

#[cfg(test)]
mod tests;

pub use bits::{pack_bits, unpack_bits};
pub use component::{quantize, saturate};
pub use format::{ClientFormat, DataType, PackedType, PixelFormat};
pub use layout::{ClientImage, ClientLayout, PixelStore};
pub use pack::Packer;
pub use resample::resample_image;
pub use texels::TexelConverter;
pub use transfer::{PixelMap, PixelMaps, PixelTransfer, TransferModes, load_map, store_map};
pub use unpack::Unpacker;

/// The number of pixels that a general path converts at a time, on the stack.
const CHUNK_SIZE: usize = 64;

/// The size of the largest client pixel: four floats.
const MAX_PIXEL_SIZE: usize = 16;
