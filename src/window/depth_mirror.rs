//! A linear copy of a depth buffer that the program reads and writes through a pointer (`OSMesaGetDepthBuffer`).

use crate::image::{Image, OutOfMemory, texel, try_zeroed};

/// Rows run from the bottom up. A value is a `u16` in a 16-bit buffer, and otherwise the low 24 bits of a `u32`.
pub struct DepthMirror {
    words: Vec<u32>,
    is_16_bit: bool,
    /// True from an export until the next import. The program may change the values during that time.
    is_exported: bool,
}

impl DepthMirror {
    pub fn new(image: &Image, depth_bits: u8) -> Result<Self, OutOfMemory> {
        let words = try_zeroed(image.width() * image.height())?;
        Ok(Self { words, is_16_bit: depth_bits == 16, is_exported: false })
    }

    pub fn bytes_per_value(&self) -> usize {
        if self.is_16_bit { 2 } else { 4 }
    }

    pub fn is_exported(&self) -> bool {
        self.is_exported
    }

    /// Returns an address that is valid until the mirror is dropped.
    pub fn expose_address(&mut self) -> usize {
        self.words.as_mut_ptr().expose_provenance()
    }

    pub fn export_depth(&mut self, image: &Image) {
        let mut texels = vec![0; image.width()];
        for y in 0..image.height() {
            image.planes()[0].read_row(0, y, 0, &mut texels);
            let start = y * image.width();
            if self.is_16_bit {
                let values: &mut [u16] = &mut bytemuck::cast_slice_mut(&mut self.words)[start..];
                values.iter_mut().zip(&texels).for_each(|(value, &texel)| *value = texel as u16);
            } else {
                self.words[start..].iter_mut().zip(&texels).for_each(|(value, texel)| *value = texel & texel::DEPTH);
            }
        }
        self.is_exported = true;
    }

    /// Copies the mirrored depth values into `image`, and preserves its stencil bits.
    pub fn import_depth(&mut self, image: &mut Image) {
        let width = image.width();
        let set_depth = |(texel, depth): (&mut u32, u32)| *texel = *texel & texel::STENCIL | depth & texel::DEPTH;
        for y in 0..image.height() {
            image.planes_mut()[0].update_row(0, y, 0, width, |texels| {
                if self.is_16_bit {
                    let values: &[u16] = &bytemuck::cast_slice(&self.words)[y * width..];
                    texels.iter_mut().zip(values.iter().map(|&value| value.into())).for_each(set_depth);
                } else {
                    texels.iter_mut().zip(self.words[y * width..].iter().copied()).for_each(set_depth);
                }
            });
        }
        self.is_exported = false;
    }
}
