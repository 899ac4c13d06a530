//! `glReadPixels` (section 4.3.2).

use super::PixelArguments;
use crate::context::Context;
use crate::context::client_memory::ClientMemory;
use crate::context::error::{GlResult, ensure};
use crate::image::Rect;
use crate::image::convert::{ClientFormat, Packer};

impl Context {
    /// Destination pixels whose source is outside the framebuffer are not written.
    pub fn read_pixels(&mut self, [x, y]: [i32; 2], pixels: PixelArguments, memory: impl ClientMemory) -> GlResult {
        let layout = pixels.compute_layout(self.client.pixel_stores.pack.to_2d())?;
        let format = layout.pixel().format();
        let color_index = self.format.color_index;
        ensure!(
            color_index || format != ClientFormat::ColorIndex,
            InvalidOperation,
            "format=GL_COLOR_INDEX is incompatible with RGBA mode",
        )?;
        let reader = self.create_reader(format.aspect(), Rect::new(x, y, pixels.size[0], pixels.size[1]))?;
        let transfer = self.state.pixel_mode.to_transfer(&self.pixel_maps, color_index);
        let clamps = self.clamps_read_color(reader.texel_format());
        self.write_packed_image(&layout, pixels.address, memory, |bytes| {
            reader.with_image(bytes, |source, bytes| {
                Packer::for_framebuffer(source, &layout, transfer, clamps).pack_image([x, y], bytes);
            });
        })
    }
}
