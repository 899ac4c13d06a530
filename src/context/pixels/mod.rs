//! Pixel rectangles and bitmaps (sections 3.6, 3.7 and 4.3): packing, unpacking and pixel transfer.

mod bitmap;
mod client;
mod draw;
mod read;
mod stipple;
mod store;
mod transfer;

pub use client::{PixelArguments, compute_packed_layout};
pub use stipple::PolygonStipple;
pub use store::{PixelStores, parse_pixel_format};
pub use transfer::PixelMode;
