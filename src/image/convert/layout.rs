//! The addresses of an image's pixels in client memory (section 3.6.4).

use super::half::{narrow_floats, widen_halves};
use super::{CHUNK_SIZE, DataType, MAX_PIXEL_SIZE, PixelFormat};
use crate::image::{OutOfMemory, try_with_capacity};
use std::borrow::Cow;
use std::ops::Range;

/// The pack or the unpack parameters of `glPixelStore`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PixelStore {
    pub swap_bytes: bool,
    pub lsb_first: bool,
    pub row_length: u32,
    pub image_height: u32,
    pub skip_pixels: u32,
    pub skip_rows: u32,
    pub skip_images: u32,
    pub alignment: u32,
}

impl Default for PixelStore {
    fn default() -> Self {
        Self { alignment: 4, ..Self::TIGHT }
    }
}

impl PixelStore {
    pub const TIGHT: Self = Self {
        swap_bytes: false,
        lsb_first: false,
        row_length: 0,
        image_height: 0,
        skip_pixels: 0,
        skip_rows: 0,
        skip_images: 0,
        alignment: 1,
    };

    /// Returns a copy without the parameters that apply only to 3D images.
    pub fn to_2d(self) -> Self {
        Self { image_height: 0, skip_images: 0, ..self }
    }
}

/// Offsets are relative to [`Self::span`], so they start at the first pixel.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ClientLayout {
    pixel: PixelFormat,
    pixel_size: usize,
    size: [usize; 3],
    swap_bytes: bool,
    lsb_first: bool,
    /// Bits before the first pixel in the first byte of a bitmap's row.
    first_bit: usize,
    row_len: usize,
    row_stride: usize,
    image_stride: usize,
    span: Range<usize>,
}

impl ClientLayout {
    /// Returns `None` if the image size exceeds the address space.
    pub fn new(pixel: PixelFormat, size: [usize; 3], store: PixelStore) -> Option<Self> {
        // A product of three 32-bit values and a pixel size cannot overflow this type.
        let [width, height, depth] = size.map(|size| size as u128);
        let or_default = |setting: u32, default: u128| if setting == 0 { default } else { setting.into() };
        let bits = if pixel.data_type() == DataType::Bitmap { 1 } else { 8 * pixel.byte_size() as u128 };
        let row_stride =
            (or_default(store.row_length, width) * bits).div_ceil(8).next_multiple_of(store.alignment.into());
        let image_stride = row_stride * or_default(store.image_height, height);
        let skipped_bits = u128::from(store.skip_pixels) * bits;
        let row_len = (skipped_bits % 8 + width * bits).div_ceil(8);
        let (start, end) = if size.contains(&0) {
            (0, 0)
        } else {
            let rows = u128::from(store.skip_images) * image_stride + u128::from(store.skip_rows) * row_stride;
            let start = rows + skipped_bits / 8;
            (start, start + (depth - 1) * image_stride + (height - 1) * row_stride + row_len)
        };
        isize::try_from(end).ok()?;
        Some(Self {
            pixel,
            pixel_size: pixel.byte_size(),
            size,
            swap_bytes: store.swap_bytes && pixel.data_type().byte_size() > 1,
            lsb_first: store.lsb_first,
            first_bit: (skipped_bits % 8) as usize,
            row_len: row_len as usize,
            row_stride: row_stride as usize,
            image_stride: image_stride as usize,
            span: start as usize..end as usize,
        })
    }

    pub fn pixel(&self) -> PixelFormat {
        self.pixel
    }

    pub fn size(&self) -> [usize; 3] {
        self.size
    }

    /// The bytes of the image, relative to the client's address.
    pub fn span(&self) -> Range<usize> {
        self.span.clone()
    }

    /// The bytes of one row, within the span.
    #[inline]
    pub fn get_row_range(&self, y: usize, z: usize) -> Range<usize> {
        let start = z * self.image_stride + y * self.row_stride;
        start..start + self.row_len
    }

    /// The row stride in bytes, or `None` if rows overlap.
    pub fn disjoint_row_stride(&self) -> Option<usize> {
        (self.row_stride >= self.row_len).then_some(self.row_stride)
    }

    /// Whether the pixels are whole bytes in native order.
    pub(super) fn is_native(&self) -> bool {
        !self.swap_bytes && self.pixel.data_type() != DataType::Bitmap
    }

    pub(super) fn is_lsb_first(&self) -> bool {
        self.lsb_first
    }

    /// The byte of a bitmap's row that holds pixel `x`, and the bit within it.
    pub(super) fn locate_bit(&self, x: usize) -> (usize, u8) {
        let index = self.first_bit + x;
        (index / 8, if self.lsb_first { 1 << (index % 8) } else { 0x80 >> (index % 8) })
    }

    #[inline]
    pub(super) fn get_byte_range(&self, pixels: Range<usize>) -> Range<usize> {
        pixels.start * self.pixel_size..pixels.end * self.pixel_size
    }

    /// Calls `read` with at most [`CHUNK_SIZE`] pixels of a row: in native byte order, with bits widened to bytes and
    /// half floats to floats.
    #[inline(always)]
    pub(super) fn read_chunk(&self, row: &[u8], pixels: Range<usize>, read: impl FnOnce(&[u8])) {
        let (mut staging, mut floats);
        let mut native = if self.is_native() {
            &row[self.get_byte_range(pixels)]
        } else {
            staging = [0; CHUNK_SIZE * MAX_PIXEL_SIZE];
            let native = &mut staging[..pixels.len() * self.pixel_size];
            if self.swap_bytes {
                native.copy_from_slice(&row[self.get_byte_range(pixels)]);
                self.swap_byte_order(native);
            } else {
                for (value, (byte, bit)) in native.iter_mut().zip(pixels.map(|x| self.locate_bit(x))) {
                    *value = u8::from(row[byte] & bit != 0);
                }
            }
            native
        };
        if self.pixel.data_type() == DataType::F16 {
            floats = [0; CHUNK_SIZE * MAX_PIXEL_SIZE];
            widen_halves(native, &mut floats);
            native = &floats[..2 * native.len()];
        }
        read(native);
    }

    /// The inverse of [`Self::read_chunk`].
    #[inline(always)]
    pub(super) fn write_chunk(&self, row: &mut [u8], pixels: Range<usize>, write: impl FnOnce(&mut [u8])) {
        let (data_type, byte_range) = (self.pixel.data_type(), self.get_byte_range(pixels.clone()));
        let mut staging =
            matches!(data_type, DataType::Bitmap | DataType::F16).then(|| [0; CHUNK_SIZE * MAX_PIXEL_SIZE]);
        write(match &mut staging {
            Some(staging) => &mut staging[..pixels.len() * self.pixel.widen_half_floats().byte_size()],
            None => &mut row[byte_range.clone()],
        });
        match &staging {
            Some(floats) if data_type == DataType::F16 => narrow_floats(floats, &mut row[byte_range.clone()]),
            Some(values) => {
                for (value, (byte, bit)) in values.iter().zip(pixels.map(|x| self.locate_bit(x))) {
                    row[byte] = row[byte] & !bit | ((value & 1) * bit);
                }
            }
            None => {}
        }
        if self.swap_bytes {
            self.swap_byte_order(&mut row[byte_range]);
        }
    }

    fn swap_byte_order(&self, bytes: &mut [u8]) {
        bytes.chunks_exact_mut(self.pixel.data_type().byte_size()).for_each(<[u8]>::reverse);
    }
}

/// An image in a client format, borrowed from client memory or copied from it.
#[derive(Clone, Debug)]
pub struct ClientImage<'a> {
    pub layout: ClientLayout,
    pub bytes: Cow<'a, [u8]>,
}

impl ClientImage<'_> {
    #[inline]
    pub(super) fn row(&self, y: usize, z: usize) -> &[u8] {
        &self.bytes[self.layout.get_row_range(y, z)]
    }

    /// The bytes from the start of each row of slice `z` on, from row `y` upwards.
    #[inline(always)]
    pub(super) fn rows(&self, y: usize, z: usize) -> impl Iterator<Item = &[u8]> {
        let (bytes, stride) = (&self.bytes[self.layout.get_row_range(y, z).start..], self.layout.row_stride);
        (0..self.layout.size[1] - y).map(move |row| &bytes[row * stride..])
    }

    /// Returns a copy without row padding.
    pub fn try_to_owned(&self) -> Result<ClientImage<'static>, OutOfMemory> {
        let ClientLayout { size: [_, height, depth], row_len, .. } = self.layout;
        let rows = if self.layout.span.is_empty() { 0 } else { height * depth };
        let len = row_len.checked_mul(rows).ok_or(OutOfMemory)?;
        let mut bytes = try_with_capacity(len)?;
        (0..rows).for_each(|row| bytes.extend_from_slice(self.row(row % height, row / height)));
        let layout = ClientLayout { row_stride: row_len, image_stride: row_len * height, span: 0..len, ..self.layout };
        Ok(ClientImage { layout, bytes: bytes.into() })
    }
}
