//! The polygon stipple (section 3.5.2), which is packed and unpacked as a bitmap.

use super::PixelArguments;
use crate::context::Context;
use crate::context::client_memory::ClientMemory;
use crate::context::enums::*;
use crate::context::error::{GlResult, gl_error};
use crate::context::snapshot::DirtyFlags;
use crate::image::convert::pack_bits;

const SIZE: [i32; 2] = [32, 32];

/// Bit `x` of a row is column `x`.
#[derive(Clone, Copy, PartialEq)]
pub struct PolygonStipple([u32; 32]);

impl Default for PolygonStipple {
    fn default() -> Self {
        Self([!0; 32])
    }
}

impl Context {
    pub fn set_polygon_stipple(&mut self, address: usize, memory: impl ClientMemory) -> GlResult {
        let stipple = self.unpack_bitmap(SIZE, address, memory).and_then(|bitmap| {
            let bits = bitmap.ok_or_else(|| gl_error!(InvalidValue, "mask is null"))?.bits;
            Ok(PolygonStipple(std::array::from_fn(|y| u32::from_le_bytes(bits.as_chunks().0[y]))))
        });
        self.compile_or_execute(move |gl| {
            stipple
                .clone()
                .map(|stipple| gl.dirty.assign_state(DirtyFlags::FRAGMENT, &mut gl.state.polygon_stipple, stipple))
        })
    }

    pub fn get_polygon_stipple(&self, address: usize, memory: impl ClientMemory) -> GlResult {
        let layout = PixelArguments::new(SIZE, GL_COLOR_INDEX, GL_BITMAP, address)
            .compute_layout(self.client.pixel_stores.pack.to_2d())?;
        let rows = self.state.polygon_stipple.0.map(u32::to_le_bytes);
        self.write_packed_image(&layout, address, memory, |bytes| pack_bits(rows.as_flattened(), &layout, bytes))
    }

    pub(crate) fn lower_polygon_stipple(&self) -> Option<Box<[u32; 32]>> {
        let stipple = &self.state.polygon_stipple;
        (self.enables.is_enabled(GL_POLYGON_STIPPLE) && *stipple != PolygonStipple::default())
            .then(|| Box::new(stipple.0))
    }
}
