//! The output of OSMesa: a buffer that the program has allocated.
#![allow(unsafe_code, reason = "accesses the program's buffer")]

use crate::image::row::TexelRow;
use crate::image::{ChannelType, Image, MAX_PLANE_COUNT, Rect};
use crate::sys::FloatMode;
use crate::window::pixel_layout::PixelLayout;
use crate::window::{Output, Size};
use std::ops::Range;

/// The address, size and pixel format of the program's buffer.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct ClientBufferDescriptor {
    pub address: usize,
    pub size: Size,
    pub layout: PixelLayout,
    /// The component type that replaces each byte of `layout`. The color buffer has the same type.
    pub channel_type: ChannelType,
    /// The stride in pixels, or 0 for the width.
    pub row_length: usize,
    pub is_bottom_up: bool,
}

pub struct ClientBufferOutput(ClientBufferDescriptor);

impl ClientBufferOutput {
    /// # Safety
    /// During each [`Output::present_image`] and [`Output::read_back_image`], all rows of `descriptor` are writable,
    /// and nothing else accesses them.
    pub unsafe fn new(descriptor: ClientBufferDescriptor) -> Self {
        Self(descriptor)
    }

    fn row_length(&self) -> usize {
        if self.0.row_length == 0 { self.0.size.0 } else { self.0.row_length }
    }

    /// A row length below the width crops the image.
    fn visible_width(&self) -> usize {
        self.0.size.0.min(self.row_length())
    }

    /// Returns the rows from the bottom up.
    fn get_rows_mut(&mut self) -> Vec<&mut [u8]> {
        let ClientBufferDescriptor { address, size: (_, height), layout, channel_type, is_bottom_up, .. } = self.0;
        let pixel_bytes = layout.bytes_per_pixel() * channel_type.bit_count() / 8;
        let (stride, row_bytes) = (self.row_length() * pixel_bytes, self.visible_width() * pixel_bytes);
        let row_indices = (0..height).map(|y| if is_bottom_up { y } else { height - 1 - y });
        let row_pointers = row_indices.map(|index| std::ptr::with_exposed_provenance_mut(address + index * stride));
        // SAFETY: the caller of `new` guarantees exclusive access to these rows, and `row_bytes <= stride`.
        row_pointers.map(|pointer| unsafe { std::slice::from_raw_parts_mut(pointer, row_bytes) }).collect()
    }

    /// For each 16-bit or 32-bit component of a pixel: its bytes in the pixel, its plane, and its bytes in the word.
    fn list_wide_components(&self) -> Vec<(Range<usize>, usize, Range<usize>)> {
        let size = self.0.channel_type.bit_count() / 8;
        let get_bytes = |start: usize| start..start + size;
        let channels = self.0.layout.get_byte_channels().into_iter().enumerate();
        channels
            .map(|(index, channel)| (get_bytes(index * size), channel * size / 4, get_bytes(channel * size % 4)))
            .collect()
    }
}

impl Output for ClientBufferOutput {
    fn present_image(&mut self, image: &mut Image) {
        let _float_mode = FloatMode::standard();
        let (layout, width) = (self.0.layout, self.visible_width());
        if self.0.channel_type == ChannelType::Unorm8 {
            return layout.pack_image(image, width, &mut self.get_rows_mut());
        }
        let (components, mut planes) = (self.list_wide_components(), [(); MAX_PLANE_COUNT].map(|()| vec![0; width]));
        for (y, row) in self.get_rows_mut().into_iter().enumerate() {
            image.create_reader(0).read_row([0, y, 0], &mut TexelRow(planes.each_mut().map(Vec::as_mut_slice)));
            let pixel_size = row.len() / width;
            for (pixel_bytes, plane, word_bytes) in &components {
                for (pixel, word) in row.chunks_exact_mut(pixel_size).zip(&planes[*plane]) {
                    copy_component(&word.to_le_bytes()[word_bytes.clone()], &mut pixel[pixel_bytes.clone()]);
                }
            }
        }
    }

    fn read_back_image(&mut self, image: &mut Image) {
        let _float_mode = FloatMode::standard();
        let (ClientBufferDescriptor { layout, channel_type, .. }, width) = (self.0, self.visible_width());
        let (components, rows) = (self.list_wide_components(), self.get_rows_mut());
        image.create_writer(0..1).write_rows(Rect::of_size(width, rows.len()), &|[x, y, _], texels| {
            let pixel_size = rows[y].len() / width;
            let pixels = &rows[y][x * pixel_size..][..texels.texel_count() * pixel_size];
            if channel_type == ChannelType::Unorm8 {
                // Unpacking preserves the channels that the layout lacks.
                texels.0[0].fill(crate::image::texel::ALPHA);
                return layout.unpack_row(pixels, texels.0[0]);
            }
            for (pixel_bytes, plane, word_bytes) in &components {
                let words = bytemuck::cast_slice_mut::<_, [u8; 4]>(texels.0[*plane]);
                for (pixel, word) in pixels.chunks_exact(pixel_size).zip(words) {
                    copy_component(&pixel[pixel_bytes.clone()], &mut word[word_bytes.clone()]);
                }
            }
        });
    }

    fn size(&self) -> Size {
        self.0.size
    }
}

/// Copies 2 or 4 bytes without a call of `memcpy`.
#[inline(always)]
fn copy_component(source: &[u8], destination: &mut [u8]) {
    destination.as_chunks_mut::<2>().0.iter_mut().zip(source.as_chunks().0).for_each(|(out, half)| *out = *half);
}
