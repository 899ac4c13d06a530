//! The common path of all texture updates: from client pixels, the framebuffer or compressed blocks.

use super::object::create_missing_image_error;
use super::{ImageDescriptor, TextureObject, TextureSubresource};
use crate::context::Context;
use crate::context::error::{GlResult, ensure};
use crate::image::s3tc::S3TC_BLOCK_SIZE;
use crate::image::{ImageStorage, ImageWriter, InitialContents, Rect};
use std::ops::Range;
use std::sync::Arc;

/// If queued draws sample a larger image, flushing them is cheaper than a copy on write.
const MAX_COPIED_TEXELS: usize = 258 * 258;
/// Like [`MAX_COPIED_TEXELS`], for an update that replaces a whole image, and so needs new memory but no copy.
const MAX_REPLACED_TEXELS: usize = 2 << 20;

/// A box of texels to write in one texture image.
#[derive(Clone)]
pub struct TextureUpdate {
    pub subresource: TextureSubresource,
    pub descriptor: ImageDescriptor,
    pub region: Rect,
    pub layers: Range<usize>,
    /// Whether the update specifies a new image.
    pub is_new_image: bool,
    /// Whether every texel of the box is written.
    pub is_fully_written: bool,
}

impl TextureUpdate {
    pub fn new_image(subresource: TextureSubresource, descriptor: ImageDescriptor, is_fully_written: bool) -> Self {
        let [width, height, depth] = descriptor.size;
        let (region, layers) = (Rect::of_size(width, height), subresource.face..subresource.face + depth);
        Self { subresource, descriptor, region, layers, is_new_image: true, is_fully_written }
    }

    /// Fails if the image is compressed and the region contains a partial block.
    pub fn check_block_alignment(&self) -> GlResult {
        let Rect { x0, y0, x1, y1 } = self.region;
        let is_aligned = [x0, y0].iter().all(|&start| (start as usize).is_multiple_of(S3TC_BLOCK_SIZE))
            && self.round_region_to_blocks() == self.region;
        ensure!(
            is_aligned || self.descriptor.format.s3tc.is_none(),
            InvalidOperation,
            "the region from ({x0}, {y0}) to ({x1}, {y1}) is not aligned to {S3TC_BLOCK_SIZE}x{S3TC_BLOCK_SIZE} blocks"
        )
    }

    /// Extends the right and top of the region to block boundaries, within the image.
    fn round_region_to_blocks(&self) -> Rect {
        let round_end = |end: i32, size: usize| (end as usize).next_multiple_of(S3TC_BLOCK_SIZE).min(size) as i32;
        let [width, height, _] = self.descriptor.size;
        Rect { x1: round_end(self.region.x1, width), y1: round_end(self.region.y1, height), ..self.region }
    }

    /// Whether none of the old texels are preserved.
    pub fn requires_reallocation(&self) -> bool {
        let size = [self.region.width(), self.region.height(), self.layers.len()];
        self.is_new_image || self.is_fully_written && size == self.descriptor.size
    }
}

/// The data of an update.
pub enum TexelSource<'a> {
    Texels(&'a dyn Fn(&Context, ImageWriter)),
    Blocks(&'a [u8]),
    Undefined,
}

impl Context {
    /// Validates a box within the existing image of `subresource`. `offset` is relative to the inside of the border.
    pub(super) fn check_sub_image(
        &self,
        subresource: TextureSubresource,
        offset: [i32; 3],
        size: [i32; 3],
    ) -> GlResult<TextureUpdate> {
        let descriptor =
            self.get_bound_texture(subresource.kind).lock().get_descriptor(subresource.level, subresource.face);
        let descriptor = descriptor.ok_or_else(|| create_missing_image_error(subresource.level))?;
        let mut start = [0; 3];
        for axis in 0..3 {
            start[axis] = offset[axis].saturating_add(descriptor.border[axis] as i32);
            let is_in_bounds =
                start[axis] >= 0 && (0..=descriptor.size[axis] as i32 - start[axis]).contains(&size[axis]);
            let (offset_name, size_name) =
                (["xoffset", "yoffset", "zoffset"][axis], ["width", "height", "depth"][axis]);
            let (low, high) = (-(descriptor.border[axis] as i32), descriptor.size[axis] - descriptor.border[axis]);
            ensure!(
                is_in_bounds,
                InvalidValue,
                "{offset_name}={} with {size_name}={} is outside [{low}, {high}]",
                offset[axis],
                size[axis]
            )?;
        }

        let (region, layer) = (Rect::new(start[0], start[1], size[0], size[1]), subresource.face + start[2] as usize);
        let update = TextureUpdate {
            subresource,
            descriptor,
            region,
            layers: layer..layer + size[2] as usize,
            is_new_image: false,
            is_fully_written: true,
        };
        // EXT_texture_compression_s3tc allows uncompressed data of any size at the origin.
        if start != [0; 3] {
            update.check_block_alignment()?;
        }
        Ok(update)
    }

    /// Releases the context's references to the images of `texture`, before they are modified.
    pub(super) fn release_texture_references(&mut self, texture: &Arc<TextureObject>) {
        self.flush_if_attached(texture);
        self.release_fragment_state();
        self.flush_if_over_budget();
    }

    pub(super) fn update_texture(&mut self, update: &TextureUpdate, texel_source: TexelSource) -> GlResult {
        let TextureUpdate { subresource, descriptor, region, .. } = *update;
        let texture = self.get_bound_texture(subresource.kind).clone();
        self.release_fragment_state();
        let shared_size = {
            let mut data = texture.lock();
            data.sampler_cache = None;
            let image = data.get_image(subresource.level, subresource.face);
            image
                .filter(|&image| Arc::strong_count(image) > 1 && descriptor.is_stored_in(image))
                .map(|image| image.size())
        };
        let reallocates = update.requires_reallocation();
        let replaces_image = reallocates && shared_size == Some(descriptor.size);
        let max_texels = if replaces_image { MAX_REPLACED_TEXELS } else { MAX_COPIED_TEXELS };
        if shared_size.is_some_and(|size| size.iter().product::<usize>() > max_texels) {
            self.flush_rendering();
        }
        self.release_texture_references(&texture);

        let mut data = texture.lock();
        // Another thread may have respecified the image since the update was validated.
        if !update.is_new_image && data.get_descriptor(subresource.level, subresource.face) != Some(descriptor) {
            return Err(create_missing_image_error(subresource.level));
        }
        if reallocates {
            let contents = if update.is_fully_written { InitialContents::Overwritten } else { InitialContents::Zero };
            data.allocate_image(subresource, descriptor, contents)?;
        }
        let image = data.get_image_mut(subresource.level, subresource.face)?;
        match (texel_source, image.storage_mut()) {
            (TexelSource::Texels(write), _) => write(self, image.create_writer(update.layers.clone())),
            (TexelSource::Blocks(source), ImageStorage::Compressed(image)) => {
                image.replace_blocks(region, subresource.face, source);
            }
            _ => {}
        }
        if data.parameters.generate_mipmap && subresource.level == data.parameters.base_level {
            data.generate_mipmap(subresource.kind, subresource.face)?;
        }
        Ok(())
    }
}
