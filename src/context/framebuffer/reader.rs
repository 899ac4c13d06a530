//! Selects the image that a command reads from the framebuffer.

use super::attachment::{AttachedImage, DEPTH_POINT, STENCIL_POINT};
use super::{FramebufferFormat, FramebufferRole};
use crate::context::Context;
use crate::context::drawable::Drawable;
use crate::context::error::{GlResult, ensure, gl_error};
use crate::image::convert::PixelTransfer;
use crate::image::{Image, ImageAspect, ImageReader, InitialContents, Rect, TexelFormat};
use std::sync::Arc;

/// Read access to one buffer after a flush. It does not borrow the context.
pub struct FramebufferReader {
    pub format: FramebufferFormat,
    aspect: ImageAspect,
    source: ReadSource,
    decodes_srgb: bool,
    resolves_samples: bool,
}

enum ReadSource {
    Drawable { drawable: Arc<dyn Drawable>, is_front: bool },
    Image { image: Arc<Image>, layer: usize },
}

impl FramebufferReader {
    fn new(format: FramebufferFormat, aspect: ImageAspect, source: ReadSource) -> Self {
        Self { format, aspect, source, decodes_srgb: false, resolves_samples: true }
    }

    /// Creates a reader for the buffer that the next swap of `drawable` presents.
    pub fn from_drawable(drawable: Arc<dyn Drawable>, aspect: ImageAspect) -> Self {
        let format = FramebufferFormat::from_drawable(drawable.format(), drawable.size());
        Self::new(format, aspect, ReadSource::Drawable { drawable, is_front: false })
    }

    /// Creates a reader for a temporary image of one sample.
    pub fn from_image(image: Arc<Image>) -> Self {
        let format = FramebufferFormat { bounds: image.bounds(), samples: 1, ..FramebufferFormat::default() };
        Self::new(format, image.format().aspect(), ReadSource::Image { image, layer: 0 })
    }

    pub fn aspect(&self) -> ImageAspect {
        self.aspect
    }

    /// By default, sRGB texels are read as they are stored, and samples are resolved.
    pub fn set_conversions(&mut self, decodes_srgb: bool, keeps_samples: bool) {
        (self.decodes_srgb, self.resolves_samples) = (decodes_srgb, !keeps_samples);
    }

    /// The format of the texels that are read.
    pub fn texel_format(&self) -> TexelFormat {
        let stored = match &self.source {
            ReadSource::Image { image, .. } => Some(image.format()),
            _ if self.aspect == ImageAspect::Color => self.format.first_color.map(TexelFormat::Color),
            _ => self.format.depth_image.or(self.format.stencil_image),
        };
        stored.unwrap_or(TexelFormat::RGBA8).select_aspect(self.aspect).0.with_srgb(self.decodes_srgb)
    }

    /// Returns the source layer if this reader reads the image `other`.
    pub fn find_source_layer(&self, other: &Arc<Image>) -> Option<usize> {
        match &self.source {
            ReadSource::Image { image, layer } if Arc::ptr_eq(image, other) => Some(*layer),
            _ => None,
        }
    }

    /// Returns the result of [`Drawable::query_palette`] for the source drawable.
    pub fn palette(&self) -> Option<Vec<[u8; 3]>> {
        if let ReadSource::Drawable { drawable, .. } = &self.source { drawable.query_palette() } else { None }
    }

    /// Calls `read` with the image and `argument`. A drawable is locked meanwhile, so `read` must not flush.
    pub fn with_image<T>(&self, argument: T, read: impl FnOnce(ImageReader, T)) {
        let mut call = Some((read, argument));
        let mut read_image = |image: &Image, layer, sample_count| {
            let reader = image.create_reader(layer).with_aspect(self.aspect).with_srgb(self.decodes_srgb);
            let keeps_samples = !self.resolves_samples && sample_count > 1;
            let reader = if keeps_samples { reader } else { reader.with_resolve(sample_count) };
            if let Some((read, argument)) = call.take() {
                read(reader, argument);
            }
        };
        match &self.source {
            ReadSource::Image { image, layer } => read_image(image, *layer, self.format.samples.into()),
            ReadSource::Drawable { drawable, is_front } => {
                drawable.with_buffers(*is_front && drawable.format().double_buffered, &mut |buffers| {
                    let image = if self.aspect == ImageAspect::Color {
                        buffers.back.as_ref().filter(|_| !is_front && !buffers.back_is_stale).or(Some(&buffers.front))
                    } else {
                        buffers.depth_stencil.as_ref()
                    };
                    image.inspect(|image| read_image(image, 0, image.layers()));
                });
            }
        }
    }
}

/// Fails if another context has respecified the image since the framebuffer was validated.
fn get_attached_image(attached: Option<&AttachedImage>, format: &FramebufferFormat) -> GlResult<(Arc<Image>, usize)> {
    let found = attached.and_then(|attached| {
        let image = attached.texture.lock().get_image(attached.level, attached.face)?.clone();
        (attached.layer() + usize::from(format.samples) <= image.layers()).then_some((image, attached.layer()))
    });
    found.ok_or_else(|| gl_error!(InvalidFramebufferOperation, "another context has respecified an attached image"))
}

impl Context {
    /// Flushes, and selects the buffer from which `region` of `aspect` is to be read. Fails if there is none, or if it
    /// is a multisampled framebuffer object.
    pub(crate) fn create_reader(&mut self, aspect: ImageAspect, region: Rect) -> GlResult<FramebufferReader> {
        self.flush_rendering();
        let format = self.compute_framebuffer_format(FramebufferRole::Read)?;
        ensure!(
            format.samples == 1 || self.get_framebuffer(FramebufferRole::Read).object.is_none(),
            InvalidOperation,
            "the read framebuffer has GL_SAMPLES={}: resolve it with glBlitFramebuffer",
            format.samples
        )?;
        self.select_source(FramebufferRole::Read, format, aspect, region)
    }

    /// Flushes, and selects the first draw buffer or the depth buffer of the draw framebuffer.
    pub fn create_draw_buffer_reader(&mut self, aspect: ImageAspect) -> GlResult<FramebufferReader> {
        self.flush_rendering();
        self.select_source(FramebufferRole::Draw, self.get_draw_format()?, aspect, Rect::default())
    }

    /// `region` matters only for `DepthStencil` from two images, which are then merged.
    pub(super) fn select_source(
        &self,
        role: FramebufferRole,
        format: FramebufferFormat,
        aspect: ImageAspect,
        region: Rect,
    ) -> GlResult<FramebufferReader> {
        format.ensure_buffer(aspect)?;
        let binding = self.get_framebuffer(role);
        let Some(object) = &binding.object else {
            let drawable =
                binding.drawable.clone().ok_or_else(|| gl_error!(InvalidOperation, "there is no drawable"))?;
            let is_front = self.get_drawable_selection(role)[0].is_some();
            return Ok(FramebufferReader::new(format, aspect, ReadSource::Drawable { drawable, is_front }));
        };
        let attachments = object.clone_attachments();
        let get_image = |point: Option<usize>| {
            get_attached_image(point.and_then(|point| attachments.points[point].as_ref()), &format)
        };
        let (image, layer) = match aspect {
            ImageAspect::Color => get_image(attachments.iter_selected_points(role).next().map(|(point, _)| point))?,
            ImageAspect::Stencil => get_image(Some(STENCIL_POINT))?,
            ImageAspect::DepthStencil if format.has_stencil_image => {
                let merged_format = TexelFormat::DepthStencil { depth: format.depth_type(), has_stencil: true };
                let size = [format.bounds.width(), format.bounds.height(), 1];
                let mut merged = Image::new_planar_texture(merged_format, size, InitialContents::Zero)?;
                for (point, aspect) in [(DEPTH_POINT, ImageAspect::Depth), (STENCIL_POINT, ImageAspect::Stencil)] {
                    let (image, layer) = get_image(Some(point))?;
                    let source = image.create_reader(layer).with_aspect(aspect);
                    merged.create_writer(0..1).with_aspect(aspect).copy_region(region, source, [0, 0]);
                }
                (Arc::new(merged), 0)
            }
            _ => get_image(Some(DEPTH_POINT))?,
        };
        Ok(FramebufferReader::new(format, aspect, ReadSource::Image { image, layer }))
    }

    /// Whether writing the draw framebuffer may need the image of `reader`, or the lock of its drawable.
    pub(super) fn aliases_draw_buffer(&self, reader: &FramebufferReader) -> bool {
        let Some(object) = &self.get_framebuffer(FramebufferRole::Draw).object else {
            return matches!(reader.source, ReadSource::Drawable { .. });
        };
        object.clone_attachments().points.iter().flatten().any(|attached| {
            attached
                .texture
                .lock()
                .get_image(attached.level, attached.face)
                .is_some_and(|image| reader.find_source_layer(image).is_some())
        })
    }

    /// Copies `region`, which is within the bounds of `reader`, to a temporary image of `format`.
    pub(crate) fn copy_to_temporary_image(
        &mut self,
        reader: &FramebufferReader,
        region: Rect,
        format: TexelFormat,
        applies_transfer: bool,
    ) -> GlResult<Arc<Image>> {
        let transfer = self.state.pixel_mode.to_transfer(&self.pixel_maps, self.format.color_index);
        let transfer = if applies_transfer { transfer } else { PixelTransfer::NONE };
        Ok(self.image_pool.create_image(format, region, |writer, bounds| {
            reader.with_image(writer, |source, writer| {
                writer.transfer_region(bounds, source, [region.x0, region.y0], transfer)
            });
        })?)
    }
}
