//! The statistics overlay in the top left corner of a window. It is in the front buffer only during presentation, so
//! the program never reads it back.

use super::capture::FrameCapture;
use crate::image::Image;
use crate::sys::FloatMode;
use font8x8::legacy::BASIC_LEGACY;

const GLYPH_SIZE: usize = 8;
const LINE_HEIGHT: usize = 11;
const MARGIN: usize = 4;
const WIDTH: usize = 18 * GLYPH_SIZE + 2 * MARGIN;
const HEIGHT: usize = 3 * LINE_HEIGHT + GLYPH_SIZE + 2 * MARGIN;
const BACKGROUND_COLOR: u32 = 0xFF00_0000;
const TEXT_COLOR: u32 = 0xFFFF_FFFF;

pub fn is_enabled() -> bool {
    FrameCapture::get().is_some_and(|capture| capture.options.shows_hud)
}

/// Draws the HUD on `image`, calls `present`, and restores the pixels.
pub fn with_overlay(image: &mut Image, present: impl FnOnce(&mut Image)) {
    let _mode = FloatMode::standard();
    let lines = FrameCapture::get().map(|it| it.statistics.lock().format_hud_lines()).unwrap_or_default();
    with_saved_hud_pixels(image, |image| {
        for_each_hud_row(image, |y, row| {
            for (x, texel) in row.iter_mut().enumerate() {
                *texel = if get_glyph_bit(&lines, x, y) == Some(true) { TEXT_COLOR } else { BACKGROUND_COLOR };
            }
        });
        present(image);
    });
}

/// Calls `modify`, then restores the pixels of the HUD's rectangle.
pub fn with_saved_hud_pixels(image: &mut Image, modify: impl FnOnce(&mut Image)) {
    let mut saved = Vec::new();
    for_each_hud_row(image, |_, row| saved.extend_from_slice(row));
    modify(image);
    let mut saved = saved.into_iter();
    for_each_hud_row(image, |_, row| row.iter_mut().zip(&mut saved).for_each(|(texel, old)| *texel = old));
}

/// Calls `visit` for each row of the HUD's rectangle in each sample layer. Row 0 is the top one.
fn for_each_hud_row(image: &mut Image, mut visit: impl FnMut(usize, &mut [u32])) {
    for layer in 0..image.layers() {
        for (from_top, y) in (0..image.height()).rev().take(HEIGHT).enumerate() {
            let width = WIDTH.min(image.width());
            image.planes_mut()[0].update_row(0, y, layer, width, |row| visit(from_top, row));
        }
    }
}

/// Returns whether pixel (`x`, `y`) is set in its glyph, or `None` if it is outside all glyphs.
fn get_glyph_bit(lines: &[String], x: usize, y: usize) -> Option<bool> {
    let (x, y) = (x.checked_sub(MARGIN)?, y.checked_sub(MARGIN)?);
    let character = *lines.get(y / LINE_HEIGHT)?.as_bytes().get(x / GLYPH_SIZE)?;
    Some(BASIC_LEGACY.get(usize::from(character))?.get(y % LINE_HEIGHT)? >> (x % GLYPH_SIZE) & 1 != 0)
}
