//! Locks the buffers of the draw framebuffer for writing: for the renderer, or for an operation on a pixel rectangle.

use super::attachment::{AttachedImage, AttachmentState, DEPTH_POINT, STENCIL_POINT};
use super::{FramebufferFormat, FramebufferRole};
use crate::context::Context;
use crate::context::drawable::DrawableBuffers;
use crate::context::enums::*;
use crate::context::error::GlResult;
use crate::image::{CopyOnWriteImage, Image, ImageAspect, ImageWriter};
use crate::render::{RenderTarget, Renderer, TargetAttachment};
use std::sync::Arc;

impl Context {
    /// Renders all queued draws into the framebuffer.
    pub fn flush_rendering(&mut self) {
        self.invalidate_draw_format();
        self.flush_renderer();
    }

    /// Flushes but keeps the state snapshot, so that an interrupted draw can resume.
    pub(crate) fn flush_renderer(&mut self) {
        let mut flush_result = Ok(());
        let mut lock_result = Ok(());
        if !self.renderer.is_empty() {
            lock_result =
                self.with_render_target(None, &mut |renderer, target| flush_result = renderer.flush_queue(target));
        }
        // Discards draws that had no render target.
        self.renderer.discard_queue();
        if let Err(error) = lock_result.and(flush_result.map_err(Into::into)) {
            self.record_error(error, &"drawing");
        }
    }

    /// Must be called after every command that queues work.
    #[inline]
    pub(crate) fn flush_if_over_budget(&mut self) {
        if self.renderer.is_full() {
            self.flush_rendering();
        }
    }

    /// Calls `write` for all samples of each draw buffer of `aspect`. `mask` is as for [`Context::get_write_mask`].
    pub(crate) fn write_framebuffer(
        &mut self,
        aspect: ImageAspect,
        mask: u32,
        write: &dyn Fn(ImageWriter),
    ) -> GlResult {
        self.release_fragment_state();
        self.flush_renderer();
        let sample_count = usize::from(self.get_draw_format()?.samples);
        let encodes_srgb = self.enables.is_enabled(GL_FRAMEBUFFER_SRGB);
        self.with_render_target(Some(aspect), &mut |_, target| {
            target.write_attachments(aspect, sample_count, |writer| {
                write(writer.with_write_mask(mask).with_srgb(encodes_srgb))
            });
        })
    }

    /// Calls `callback` if there is a render target. With an `aspect`, the other buffers may be left out.
    fn with_render_target(
        &mut self,
        aspect: Option<ImageAspect>,
        callback: &mut dyn FnMut(&mut Renderer, RenderTarget),
    ) -> GlResult {
        let has_colors = aspect.is_none_or(|aspect| aspect == ImageAspect::Color);
        self.framebuffers.has_new_frame |= has_colors;
        let binding = &self.framebuffers.bindings[FramebufferRole::Draw as usize];
        if let Some(object) = &binding.object {
            let (attachments, format) = (object.clone_attachments(), self.framebuffers.queued_format.get());
            return with_attachments(&attachments, &format, &mut |target| callback(&mut self.renderer, target));
        }
        let Some(drawable) = &binding.drawable else { return Ok(()) };
        let [front, back] =
            self.get_drawable_selection(FramebufferRole::Draw).map(|index| has_colors && index.is_some());
        drawable.with_buffers(front, &mut |buffers| {
            callback(&mut self.renderer, create_drawable_target(buffers, front, back))
        });
        self.framebuffers.front_has_changed |= front;
        Ok(())
    }
}

fn to_attachment(image: &mut Image) -> TargetAttachment<'_> {
    TargetAttachment { image, layer: 0, preserved_source: None }
}

fn create_drawable_target(buffers: &mut DrawableBuffers, has_front: bool, has_back: bool) -> RenderTarget<'_> {
    let DrawableBuffers { front, back, back_is_stale, depth_stencil, .. } = buffers;
    let is_back_stale = (has_front || has_back) && std::mem::take(back_is_stale);
    let colors = match back.as_mut() {
        Some(back) if has_front => {
            // The front buffer is about to change, so the deferred copy to the back buffer must happen now.
            if is_back_stale {
                back.copy_overlap(front);
            }
            [Some(front), has_back.then_some(back)].into_iter().flatten().map(to_attachment).collect()
        }
        Some(back) if has_back => {
            vec![TargetAttachment { preserved_source: is_back_stale.then_some(front), ..to_attachment(back) }]
        }
        _ => Vec::from_iter(has_front.then(|| to_attachment(front))),
    };
    let depth_stencil = depth_stencil.as_mut().map(to_attachment);
    RenderTarget { colors, depth_stencil, stencil: None }
}

/// Does nothing if another context has respecified the images, so that they no longer have `expected_format`.
fn with_attachments(
    attachments: &AttachmentState,
    expected_format: &FramebufferFormat,
    callback: &mut dyn FnMut(RenderTarget),
) -> GlResult {
    let checked = attachments.check_completeness(FramebufferRole::Draw).ok();
    let Some((format, descriptors)) = checked.filter(|(format, _)| format == expected_format) else { return Ok(()) };
    let color_points = attachments.iter_selected_points(FramebufferRole::Draw).map(|(point, _)| point);
    let first_depth_stencil = [DEPTH_POINT, STENCIL_POINT].into_iter().find(|&point| descriptors[point].is_some());
    let points = color_points.chain(first_depth_stencil).chain(format.has_stencil_image.then_some(STENCIL_POINT));
    let (points, attached): (Vec<_>, Vec<&AttachedImage>) =
        points.filter_map(|point| Some((point, attachments.points[point].as_ref()?))).unzip();

    // Locks in address order to avoid deadlock.
    let mut textures = Vec::from_iter(attached.iter().map(|attached| &attached.texture));
    textures.sort_by_key(|&texture| Arc::as_ptr(texture));
    textures.dedup_by_key(|&mut texture| Arc::as_ptr(texture));
    let mut guards = Vec::from_iter(textures.iter().map(|texture| texture.lock()));
    let mut images = Vec::new();
    let mut image_indices = vec![0; attached.len()];
    for (texture, data) in textures.iter().zip(&mut guards) {
        let is_in_texture = |index: &usize| Arc::ptr_eq(&attached[*index].texture, texture);
        let iter_users = || (0..attached.len()).filter(is_in_texture);
        if iter_users()
            .any(|index| data.get_descriptor(attached[index].level, attached[index].face) != descriptors[points[index]])
        {
            return Ok(());
        }
        for (level, image) in data.iter_images_mut() {
            let uses_image = |index: &usize| {
                attached[*index].level == level
                    && descriptors[points[*index]].is_some_and(|it| it.is_stored_in(image.get()))
            };
            if iter_users().filter(uses_image).map(|index| image_indices[index] = images.len()).count() > 0 {
                images.push(image);
            }
        }
    }
    let layers = image_indices.into_iter().zip(attached.iter().map(|attached| attached.layer()));
    with_distinct_images(images, &Vec::from_iter(layers), &mut |mut colors| {
        let stencil = colors.pop_if(|_| format.has_stencil_image);
        let depth_stencil = colors.pop_if(|_| first_depth_stencil.is_some());
        callback(RenderTarget { colors, depth_stencil, stencil });
    })
}

/// Calls `callback` with an attachment for each of `layers`: an index into `images`, and a layer of that image. The
/// renderer borrows each image exclusively, so further layers of an image are drawn to temporary copies.
fn with_distinct_images(
    images: Vec<&mut CopyOnWriteImage>,
    layers: &[(usize, usize)],
    callback: &mut dyn FnMut(Vec<TargetAttachment>),
) -> GlResult {
    let mut images = images.into_iter().map(CopyOnWriteImage::make_renderable).collect::<Result<Vec<_>, _>>()?;
    let mut copies = Vec::with_capacity(layers.len());
    for (position, &(index, layer)) in layers.iter().enumerate() {
        let is_repeated = layers[..position].iter().any(|&(other, _)| other == index);
        copies.push(is_repeated.then(|| images[index].try_clone_layer(layer)).transpose()?);
    }
    let mut unused = Vec::from_iter(images.iter_mut().map(|image| Some(&mut **image)));
    let attachments = layers.iter().zip(&mut copies).filter_map(|(&(index, layer), copy)| match copy {
        Some(copy) => Some(to_attachment(copy)),
        None => Some(TargetAttachment { layer, ..to_attachment(unused[index].take()?) }),
    });
    callback(attachments.collect());
    for (&(index, layer), copy) in layers.iter().zip(&copies) {
        let Some(copy) = copy else { continue };
        images[index].create_writer(layer..layer + copy.layers()).copy_region(
            copy.bounds(),
            copy.create_reader(0),
            [0, 0],
        );
    }
    Ok(())
}
