//! Direct access to the attachments of a render target, for operations that bypass the rasterizer.

use super::{RenderTarget, TargetAttachment};
use crate::image::{ImageAspect, ImageWriter};

impl RenderTarget<'_> {
    /// Calls `write` for each attachment that has a part of `aspect`.
    pub fn write_attachments(self, aspect: ImageAspect, sample_count: usize, write: impl Fn(ImageWriter)) {
        let write_attachment = |TargetAttachment { image, layer, preserved_source }, aspect| {
            preserved_source.inspect(|source| image.copy_overlap(source));
            write(image.create_writer(layer..image.layers().min(layer + sample_count)).with_aspect(aspect));
        };
        if aspect == ImageAspect::Color {
            return self.colors.into_iter().for_each(|color| write_attachment(color, aspect));
        }
        let Some(stencil) = self.stencil else {
            return self.depth_stencil.into_iter().for_each(|buffer| write_attachment(buffer, aspect));
        };
        if aspect.has_stencil() {
            write_attachment(stencil, ImageAspect::Stencil);
        }
        if let Some(depth) = self.depth_stencil.filter(|_| aspect.has_depth()) {
            write_attachment(depth, ImageAspect::Depth);
        }
    }
}
