//! `glBitmap` (section 3.7).

use super::PixelArguments;
use crate::context::Context;
use crate::context::client_memory::ClientMemory;
use crate::context::enums::*;
use crate::context::error::GlResult;
use crate::image::convert::unpack_bits;
use crate::raster::Bitmap;
use glam::{Vec2, Vec4Swizzles};
use std::sync::Arc;

/// Compensates for rounding that leaves an integer raster position slightly too low after transformation.
const RASTER_EPSILON: f32 = 1.0 / 8192.0;

impl Context {
    /// Unpacks a client bitmap. Returns `None` for a null pointer.
    pub(super) fn unpack_bitmap(
        &self,
        size: [i32; 2],
        address: usize,
        memory: impl ClientMemory,
    ) -> GlResult<Option<Bitmap>> {
        let pixels = PixelArguments::new(size, GL_COLOR_INDEX, GL_BITMAP, address);
        let layout = pixels.compute_layout(self.client.pixel_stores.unpack.to_2d())?;
        let [width, height, _] = layout.size();
        let source = self.get_unpack_source(memory)?;
        let bits = source.get_image(layout, address)?.as_ref().map(unpack_bits).transpose()?;
        Ok(bits.map(|bits| Bitmap { width, height, bits }))
    }

    pub fn submit_bitmap(
        &mut self,
        size: [i32; 2],
        origin: [f32; 2],
        advance: [f32; 2],
        address: usize,
        memory: impl ClientMemory,
    ) -> GlResult {
        let has_set_bits = |bitmap: &Bitmap| bitmap.bits.iter().any(|&bits| bits != 0);
        let bitmap = self.unpack_bitmap(size, address, memory).map(|bitmap| bitmap.filter(has_set_bits).map(Arc::new));
        self.compile_or_execute(move |gl| {
            gl.draw_bitmap(bitmap.as_ref().map_err(Clone::clone)?, origin.into(), advance.into())
        })
    }

    /// Like `glBitmap`, for an already unpacked glyph of a window-system font.
    pub fn submit_glyph(&mut self, bitmap: Bitmap, origin: Vec2, advance: Vec2) -> GlResult {
        let bitmap = (!bitmap.bits.is_empty()).then(|| Arc::new(bitmap));
        self.compile_or_execute(move |gl| gl.draw_bitmap(&bitmap, origin, advance))
    }

    fn draw_bitmap(&mut self, bitmap: &Option<Arc<Bitmap>>, origin: Vec2, advance: Vec2) -> GlResult {
        let fragment = self.get_fragment_state()?;
        if let (Some(raster), Some(bitmap)) = (self.resolve_raster_position(GL_BITMAP_TOKEN), bitmap) {
            let position = (raster.position.xy() - origin + RASTER_EPSILON).floor().as_ivec2();
            self.renderer.queue_bitmap(&fragment, &raster, position.into(), bitmap);
        }
        drop(fragment);
        self.move_raster_position(advance);
        self.flush_if_over_budget();
        Ok(())
    }
}
