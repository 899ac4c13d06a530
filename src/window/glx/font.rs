//! Display lists for the glyphs of an X font (GLX 1.4, section 3.3.11).

use super::error::{GlxResult, glx_error};
use super::{GlxDisplay, Xid};
use crate::context::Context;
use crate::context::enums::GL_COMPILE;
use crate::context::error::GlResult;
use crate::raster::Bitmap;
use crate::window::x11::{Glyph, rasterize_glyphs};
use crate::window::{ContextApi, binding, current};
use std::ffi::c_int;

/// The number of 16-bit character codes.
const MAX_GLYPH_COUNT: c_int = 1 << 16;

impl GlxDisplay {
    pub fn compile_font_lists(&self, font: Xid, first: c_int, count: c_int, list_base: u32) -> GlxResult {
        if current::with_checked_context(|gl| gl.is_compiling() || gl.execute_after_flush(|_| Ok(())).is_err())
            != Some(false)
        {
            return Err(glx_error!(GLX_BAD_CONTEXT_STATE, 0, "called between glNewList and glEndList, or in glBegin"));
        }
        if !(0..=MAX_GLYPH_COUNT).contains(&first) || !(0..=MAX_GLYPH_COUNT).contains(&count) {
            return Err(glx_error!(BAD_VALUE, 0, "first={first} or count={count} is outside [0, {MAX_GLYPH_COUNT}]"));
        }
        let glyphs = rasterize_glyphs(self.connection(), font as u32, first as u32..(first + count) as u32)
            .ok_or_else(|| glx_error!(BAD_FONT, font, "font={font:#x} is not a font"))?;
        current::with_checked_context(|gl| {
            for (glyph, offset) in glyphs.into_iter().zip(0..) {
                compile_glyph_list(gl, list_base.wrapping_add(offset), glyph)
                    .unwrap_or_else(|error| gl.record_error(error, &"glXUseXFont"));
            }
        });
        binding::flush_context(ContextApi::Glx);
        Ok(())
    }
}

/// Compiles the display list of a glyph. An undefined glyph gets an empty list.
fn compile_glyph_list(gl: &mut Context, list: u32, glyph: Option<Glyph>) -> GlResult {
    gl.begin_list(list, GL_COMPILE)?;
    let result = glyph.map_or(Ok(()), |Glyph { width, height, origin, advance, bits }| {
        let bitmap = Bitmap { width: width.into(), height: height.into(), bits };
        gl.submit_glyph(bitmap, origin.map(f32::from).into(), [advance.into(), 0.0].into())
    });
    gl.end_list().and(result)
}
