//! Merges the native rendering on an X drawable into a color buffer.

use super::uploader::ImageUploader;
use crate::image::Image;
use crate::image::row::TexelRow;
use x11rb::protocol::xproto::{ConnectionExt as _, ImageFormat};

/// Bounds the size of a GetImage reply, whose allocation cannot fail gracefully.
const MAX_REPLY_BYTES: usize = 2 << 20;

/// Copies each pixel of `pixmap` that differs from what `image` would present. The other pixels keep their individual
/// samples, and the precision that the visual lacks.
pub fn merge_changed_pixels(uploader: &ImageUploader, pixmap: u32, image: &mut Image) -> Option<()> {
    let (width, height, layout) = (image.width(), image.height(), uploader.visual.layout);
    let rows_per_reply = (MAX_REPLY_BYTES / uploader.get_row_bytes(width)).max(1);
    let (mut old_texels, mut new_texels) = (vec![0; width], vec![0; width]);
    for top in (0..height).step_by(rows_per_reply) {
        let row_count = rows_per_reply.min(height - top);
        let reply = uploader.connection.send_requests(|xcb| {
            let format = ImageFormat::Z_PIXMAP;
            Ok(xcb.get_image(format, pixmap, 0, top as i16, width as u16, row_count as u16, !0)?.reply()?)
        })?;
        let rows = reply.data.chunks((reply.data.len() / row_count).max(1));
        for (y, pixels) in (0..height - top).rev().zip(rows) {
            image
                .create_reader(0)
                .with_resolve(image.layers())
                .read_row([0, y, 0], &mut TexelRow::from_words(&mut old_texels));
            new_texels.copy_from_slice(&old_texels);
            layout.unpack_row(pixels, &mut new_texels);
            if new_texels == old_texels {
                continue;
            }
            for layer in 0..image.layers() {
                image.planes_mut()[0].update_row(0, y, layer, width, |samples| {
                    for ((sample, &old), &new) in samples.iter_mut().zip(&old_texels).zip(&new_texels) {
                        if layout.pack_texel(old) != layout.pack_texel(new) {
                            *sample = new;
                        }
                    }
                });
            }
        }
    }
    Some(())
}
