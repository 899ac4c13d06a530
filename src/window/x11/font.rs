//! The glyphs of a core X font as bitmaps. The server draws each glyph into a pixmap, which is then read back.

use super::XConnection;
use std::ops::Range;
use x11rb::connection::Connection;
use x11rb::errors::ReplyOrIdError;
use x11rb::protocol::xproto::{
    ChangeGCAux, Charinfo, ConnectionExt, CreateGCAux, ImageFormat, ImageOrder, QueryFontReply, Rectangle, Setup,
};
use x11rb::xcb_ffi::XCBConnection;

/// The arguments of `glBitmap`.
pub struct Glyph {
    pub width: u16,
    pub height: u16,
    pub origin: [i16; 2],
    pub advance: i16,
    /// Rows from the bottom up, each padded to a byte, with the leftmost pixel in the lowest bit.
    pub bits: Vec<u8>,
}

/// Returns an entry for each of `codes`, which is `None` for an undefined glyph. Fails if `font` is not a font.
pub fn rasterize_glyphs(connection: &XConnection, font: u32, codes: Range<u32>) -> Option<Vec<Option<Glyph>>> {
    connection.send_requests(|xcb| {
        let font_info = xcb.query_font(font)?.reply()?;
        let width =
            font_info.max_bounds.right_side_bearing.saturating_sub(font_info.min_bounds.left_side_bearing).max(1)
                as u16;
        let height = font_info.max_bounds.ascent.saturating_add(font_info.max_bounds.descent).max(1) as u16;
        let (pixmap, gc) = (xcb.generate_id()?, xcb.generate_id()?);
        xcb.create_pixmap(1, pixmap, xcb.setup().roots[0].root, width, height)?.ignore_error();
        // QueryFont also accepts a graphics context, so only this request verifies that `font` is a font.
        let gc_result = xcb.create_gc(gc, pixmap, &CreateGCAux::new().font(font).graphics_exposures(0))?.check();
        let characters = codes.map(|code| (code, get_glyph_metrics(&font_info, code)));
        let glyphs = gc_result.map_err(Into::into).and_then(|()| draw_glyphs(xcb, pixmap, gc, characters));
        xcb.free_gc(gc)?.ignore_error();
        xcb.free_pixmap(pixmap)?.ignore_error();
        glyphs
    })
}

fn get_glyph_metrics(font: &QueryFontReply, code: u32) -> Option<Charinfo> {
    let (rows, columns) = (font.min_byte1..=font.max_byte1, font.min_char_or_byte2..=font.max_char_or_byte2);
    let code = u16::try_from(code).ok()?;
    let (row, column) = if font.max_byte1 == 0 { (0, code) } else { ((code >> 8) as u8, code & 0xFF) };
    if !rows.contains(&row) || !columns.contains(&column) {
        return None;
    }
    let index = usize::from(row - rows.start()) * columns.len() + usize::from(column - columns.start());
    let metrics = if font.char_infos.is_empty() { font.max_bounds } else { *font.char_infos.get(index)? };
    let Charinfo { left_side_bearing, right_side_bearing, character_width, ascent, descent, .. } = metrics;
    ([left_side_bearing, right_side_bearing, character_width, ascent, descent] != [0; 5]).then_some(metrics)
}

/// Sends all requests before it reads any reply, so that a whole font takes one round trip.
fn draw_glyphs(
    xcb: &XCBConnection,
    pixmap: u32,
    gc: u32,
    characters: impl Iterator<Item = (u32, Option<Charinfo>)>,
) -> Result<Vec<Option<Glyph>>, ReplyOrIdError> {
    let mut glyphs = Vec::new();
    let mut image_cookies = Vec::new();
    for (code, metrics) in characters {
        let glyph = metrics.map(|metrics| Glyph {
            width: metrics.right_side_bearing.saturating_sub(metrics.left_side_bearing).max(0) as u16,
            height: metrics.ascent.saturating_add(metrics.descent).max(0) as u16,
            origin: [metrics.left_side_bearing.saturating_neg(), metrics.descent],
            advance: metrics.character_width,
            bits: Vec::new(),
        });
        if let Some(Glyph { width: width @ 1.., height: height @ 1.., origin: [left, descent], .. }) = glyph {
            xcb.change_gc(gc, &ChangeGCAux::new().foreground(0))?.ignore_error();
            xcb.poly_fill_rectangle(pixmap, gc, &[Rectangle { x: 0, y: 0, width, height }])?.ignore_error();
            xcb.change_gc(gc, &ChangeGCAux::new().foreground(1))?.ignore_error();
            let text_item = [1, 0, (code >> 8) as u8, code as u8];
            xcb.poly_text16(pixmap, gc, left, (height as i16).saturating_sub(descent), &text_item)?.ignore_error();
            image_cookies.push((glyphs.len(), xcb.get_image(ImageFormat::XY_PIXMAP, pixmap, 0, 0, width, height, 1)?));
        }
        glyphs.push(glyph);
    }
    for (index, cookie) in image_cookies {
        if let Some(glyph) = &mut glyphs[index] {
            glyph.bits = repack_bitmap(xcb.setup(), &cookie.reply()?.data, glyph.width.into(), glyph.height.into());
        }
    }
    Ok(glyphs)
}

/// Converts a bitmap from the server's bit and byte order to that of [`Glyph::bits`].
fn repack_bitmap(setup: &Setup, data: &[u8], width: usize, height: usize) -> Vec<u8> {
    let stride = width.next_multiple_of(setup.bitmap_format_scanline_pad.into()) / 8;
    let orders_differ = setup.bitmap_format_bit_order != setup.image_byte_order;
    let byte_swap_mask = if orders_differ { usize::from(setup.bitmap_format_scanline_unit / 8) - 1 } else { 0 };
    let is_lsb_first = setup.bitmap_format_bit_order == ImageOrder::LSB_FIRST;
    let rows = data.chunks_exact(stride).take(height).rev();
    let bytes = rows.flat_map(|row| (0..width.div_ceil(8)).map(move |column| row[column ^ byte_swap_mask]));
    let mut bits: Vec<u8> = bytes.map(|byte| if is_lsb_first { byte } else { byte.reverse_bits() }).collect();
    bits.resize(width.div_ceil(8) * height, 0);
    // The server's padding bits are undefined.
    let last_byte_mask = 0xFF >> (width.next_multiple_of(8) - width);
    bits.iter_mut().rev().step_by(width.div_ceil(8)).for_each(|byte| *byte &= last_byte_mask);
    bits
}
