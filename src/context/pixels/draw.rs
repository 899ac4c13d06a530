//! `glDrawPixels` and `glCopyPixels` (sections 3.6.4 and 4.3.3).
//!
//! Both first clip the image to its visible region. Colors and depths are queued as fragments. Stencil values are
//! written directly, as are most color images that no per-fragment operation affects.

use super::PixelArguments;
use crate::context::Context;
use crate::context::client_memory::ClientMemory;
use crate::context::enums::*;
use crate::context::error::{GlResult, ensure, ensure_non_negative};
use crate::fragment::state::{BlendState, ColorTarget};
use crate::fragment::{PixelKind, PixelRectangle};
use crate::geometry::WindowVertex;
use crate::image::convert::{ClientFormat, ClientImage};
use crate::image::{BlitMapping, ChannelType, ColorFormat, Image, ImageAspect, Rect, TexelFormat};
use glam::{DVec2, Vec2, Vec4Swizzles};
use std::sync::Arc;

gl_enum!(ImageAspect, "type", "GL_COLOR, GL_DEPTH, GL_STENCIL or GL_DEPTH_STENCIL", {
    GL_COLOR => Color,
    GL_DEPTH => Depth,
    GL_STENCIL => Stencil,
    GL_DEPTH_STENCIL => DepthStencil,
});

/// The minimum pixel count for which a direct write justifies a flush. `glCopyPixels` always flushes.
const MIN_COPIED_PIXELS: usize = 256 * 256;

/// An image that is written directly: the offset from a pixel to its texel, the pixels, and the write mask.
struct DirectCopy {
    offset: [i32; 2],
    region: Rect,
    mask: u32,
}

/// The visible region of an image, and the raster position of that region's lower left corner.
#[derive(Clone, Copy)]
struct VisibleRegion {
    region: Rect,
    raster: WindowVertex,
}

impl Context {
    pub fn draw_pixels(&mut self, pixels: PixelArguments, memory: impl ClientMemory) -> GlResult {
        let checked = pixels.compute_layout(self.client.pixel_stores.unpack.to_2d());
        let checked = checked.map(|layout| (layout.clone(), layout.pixel().format()));
        self.compile_or_execute_with_pixels(checked, pixels.address, memory, |gl, &format, image| {
            gl.draw_image(format, image)
        })
    }

    fn draw_image(&mut self, format: ClientFormat, source: Option<&ClientImage>) -> GlResult {
        let aspect = format.aspect();
        let is_rgba = aspect == ImageAspect::Color && format != ClientFormat::ColorIndex;
        ensure!(
            !(is_rgba && self.format.color_index),
            InvalidOperation,
            "format={} is incompatible with color-index mode",
            EnumName(format.to_gl())
        )?;
        let [width, height, _] = source.map_or([0; 3], |source| source.layout.size());
        let visible = self.compute_visible_region(aspect, GL_DRAW_PIXEL_TOKEN, Rect::of_size(width, height))?;
        let Some((visible, source)) = visible.zip(source) else { return Ok(()) };
        let Rect { x0, y0, .. } = visible.region;
        // Cloned, so that the context can be borrowed mutably.
        let (mode, maps) = (self.state.pixel_mode.clone(), self.pixel_maps.clone());
        let transfer = mode.to_transfer(&maps, self.format.color_index);
        if let Some(DirectCopy { offset: [dx, dy], region, mask }) =
            self.find_direct_copy(aspect, &visible, MIN_COPIED_PIXELS)?
        {
            let origin = [region.x0 + dx + x0, region.y0 + dy + y0].map(|coordinate| coordinate as usize);
            return self
                .write_framebuffer(aspect, mask, &|writer| source.unpack_region(origin, transfer, writer, region));
        }
        let format = self.select_pixel_format(aspect)?;
        let image = self.image_pool.create_image(format, visible.region, |writer, bounds| {
            source.unpack_region([x0 as usize, y0 as usize], transfer, writer, bounds);
        })?;
        self.draw_texels(aspect, &visible.raster, image)
    }

    pub fn copy_pixels(&mut self, [x, y, width, height]: [i32; 4], kind: GLenum) -> GlResult {
        let aspect = ImageAspect::from_gl(kind)?;
        ensure_non_negative("width", width).and(ensure_non_negative("height", height))?;
        let mut reader = self.create_reader(aspect, Rect::new(x, y, width, height))?;
        reader.set_conversions(self.enables.is_enabled(GL_FRAMEBUFFER_SRGB), false);
        // The bounds of the read buffer, relative to (x, y).
        let Rect { x1, y1, .. } = reader.format.bounds;
        let readable =
            Rect { x0: x.saturating_neg(), y0: y.saturating_neg(), x1: x1.saturating_sub(x), y1: y1.saturating_sub(y) };
        let available = readable.intersect(Rect::new(0, 0, width, height));
        let Some(visible @ VisibleRegion { region: part, raster }) =
            self.compute_visible_region(aspect, GL_COPY_PIXEL_TOKEN, available)?
        else {
            return Ok(());
        };
        let source = Rect::new(x + part.x0, y + part.y0, part.width() as i32, part.height() as i32);
        let image = self.copy_to_temporary_image(&reader, source, self.select_pixel_format(aspect)?, true)?;
        drop(reader);
        let Some(DirectCopy { offset, region, mask }) = self.find_direct_copy(aspect, &visible, 0)? else {
            return self.draw_texels(aspect, &raster, image);
        };
        self.write_framebuffer(aspect, mask, &|writer| {
            writer.copy_region(region, image.create_reader(0).with_resolve(1), offset)
        })
    }

    /// Returns an intermediate format for pixels of `aspect` that preserves the draw framebuffer's precision.
    fn select_pixel_format(&self, aspect: ImageAspect) -> GlResult<TexelFormat> {
        let format = self.get_draw_format()?;
        if aspect != ImageAspect::Color {
            let depth = format.depth_type().filter(|_| aspect.has_depth());
            return Ok(TexelFormat::DepthStencil { depth, has_stencil: aspect.has_stencil() });
        }
        let is_rgba8 = self.iter_color_targets(&format).all(|target| target.format.channel_type == ChannelType::Unorm8);
        let channel_type =
            if is_rgba8 && self.clamps_fragment_color() { ChannelType::Unorm8 } else { ChannelType::Float32 };
        Ok(TexelFormat::Color(ColorFormat { channel_type, ..ColorFormat::RGBA8 }))
    }

    /// Returns `Some` if no per-fragment operation affects the image, and it has at least `min_pixel_count` pixels.
    fn find_direct_copy(
        &mut self,
        aspect: ImageAspect,
        visible: &VisibleRegion,
        min_pixel_count: usize,
    ) -> GlResult<Option<DirectCopy>> {
        let (width, height) = (visible.region.width(), visible.region.height());
        if aspect != ImageAspect::Color || self.state.pixel_mode.zoom != Vec2::ONE || width * height < min_pixel_count {
            return Ok(None);
        }
        let fragment = self.get_fragment_state()?;
        let is_tested = fragment.alpha_test.is_some() || fragment.stencil.is_some() || fragment.depth.is_some();
        let is_shaded =
            fragment.color_index || !fragment.textures.is_empty() || fragment.color_sum || fragment.fog.is_some();
        let is_per_sample = fragment.multisample.is_some() || fragment.samples_passed.is_some();
        let is_direct_copy =
            !(is_tested || is_shaded || is_per_sample) && matches!(fragment.blend, BlendState::Replace);
        let needs_conversion = |ColorTarget { format, .. }: &ColorTarget| {
            format.channel_type == ChannelType::Srgb8 || format.channel_type.is_float() && fragment.clamps_color
        };
        let corner = (visible.raster.position.xy() - 0.5).ceil().as_ivec2();
        let region = Rect::new(corner.x, corner.y, width as i32, height as i32).intersect(fragment.bounds);
        let copy = DirectCopy { offset: corner.to_array().map(i32::saturating_neg), region, mask: fragment.color_mask };
        Ok((is_direct_copy && !region.is_empty() && !fragment.color_targets.iter().any(needs_conversion))
            .then_some(copy))
    }

    /// Clips `available` to the pixels that can reach the framebuffer. In feedback mode, writes `token` instead.
    fn compute_visible_region(
        &mut self,
        aspect: ImageAspect,
        token: GLenum,
        available: Rect,
    ) -> GlResult<Option<VisibleRegion>> {
        let format = self.get_draw_format()?;
        if aspect != ImageAspect::Color {
            format.ensure_buffer(aspect)?;
        }
        let Some(mut raster) = self.resolve_raster_position(token) else { return Ok(None) };
        let (origin, zoom) = (raster.position.xy().as_dvec2(), self.state.pixel_mode.zoom.as_dvec2());
        let Rect { x0, y0, x1, y1 } = self.apply_scissor(format.bounds);
        let [a, b] = [[x0, y0], [x1, y1]].map(|corner| (DVec2::from(corner.map(f64::from)) - origin) / zoom);
        let (min, max) = (a.min(b).floor().as_ivec2(), a.max(b).ceil().as_ivec2());
        let part = Rect { x0: min.x, y0: min.y, x1: max.x, y1: max.y }.intersect(available);
        let corner = (origin + zoom * DVec2::new(part.x0.into(), part.y0.into())).as_vec2();
        raster.position = raster.position.with_xy(corner);
        Ok((!part.is_empty() && a.is_finite() && corner.is_finite()).then_some(VisibleRegion { region: part, raster }))
    }

    /// Returns the raster position if it is valid and the mode is `GL_RENDER`. In feedback mode, writes `token`
    /// instead.
    pub(super) fn resolve_raster_position(&mut self, token: GLenum) -> Option<WindowVertex> {
        if self.is_rendering() {
            return self.get_raster_vertex();
        }
        self.write_pixel_feedback(token);
        None
    }

    fn draw_texels(&mut self, aspect: ImageAspect, raster: &WindowVertex, image: Arc<Image>) -> GlResult {
        let zoom = self.state.pixel_mode.zoom;
        if aspect.has_stencil() {
            let (origin, size) =
                (raster.position.xy().as_dvec2(), DVec2::new(image.width() as f64, image.height() as f64));
            let (corners, clip) =
                ([origin, origin + size * zoom.as_dvec2()], self.apply_scissor(self.get_draw_format()?.bounds));
            let mapping = BlitMapping::new([DVec2::ZERO, size], image.bounds(), corners, clip, false);
            return self.write_framebuffer(aspect, self.get_write_mask(aspect), &|writer| {
                mapping.blit(image.create_reader(0).with_aspect(writer.aspect()).with_resolve(1), writer, [0, 0]);
            });
        }
        let kind = if aspect == ImageAspect::Color { PixelKind::Color } else { PixelKind::Depth };
        let fragment = self.get_fragment_state()?;
        self.renderer.queue_pixels(&fragment, raster, PixelRectangle { image, kind, zoom });
        drop(fragment);
        self.flush_if_over_budget();
        Ok(())
    }
}
