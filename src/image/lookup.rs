//! The view of a texture image that the sampler gathers texels from, by their index in a layout with wrap padding.

use super::plane::get_texture_stride;
use super::s3tc::S3tcImage;
use super::{CompactPlane, Image, ImagePlane, ImageStorage};
use crate::simd::prelude::*;

#[derive(Clone, Copy)]
pub struct TexelLookup<'a> {
    pub memory: TexelMemory<'a>,
    /// The distances between rows and between layers, in texels.
    pub stride: usize,
    pub layer_stride: usize,
}

#[derive(Clone, Copy)]
pub enum TexelMemory<'a> {
    Planes(&'a [ImagePlane]),
    Compact(&'a CompactPlane),
    /// Compressed blocks, indexed like the decoded copy so that both give the same result for any index.
    Blocks(&'a S3tcImage),
}

impl Image {
    /// Prepares for about `lookup_count` filtered lookups.
    #[inline(always)]
    pub fn create_lookup(&self, lookup_count: usize) -> TexelLookup<'_> {
        let (memory, stride) = match self.storage() {
            ImageStorage::Planes(planes) => (TexelMemory::Planes(planes), planes[0].stride()),
            ImageStorage::Compact(plane) => (TexelMemory::Compact(plane), plane.stride()),
            ImageStorage::Compressed(blocks) => match blocks.get_decoded_plane(lookup_count) {
                Some(plane) => (TexelMemory::Planes(std::slice::from_ref(plane)), plane.stride()),
                None => (TexelMemory::Blocks(blocks), get_texture_stride(self.width())),
            },
        };
        TexelLookup { memory, stride, layer_stride: stride * (self.height() + 1) }
    }
}

impl TexelLookup<'_> {
    #[inline(always)]
    pub fn get_indices<S: Simd>(&self, [x, y, layer]: [I32s<S>; 3]) -> U32s<S> {
        (layer * self.layer_stride as i32 + y * self.stride as i32 + x).cast_unsigned()
    }

    /// Returns the words of a depth image at `texel`. Only their depth bits are defined.
    #[inline(always)]
    pub fn gather_depths<S: Simd>(&self, texel @ [x, y, _]: [I32s<S>; 3]) -> U32s<S> {
        if let TexelMemory::Planes([plane, ..]) = self.memory
            && let Some(contents) = plane.get_deferred_contents()
        {
            let (x, y) = (x.max(0).min(plane.width() as i32 - 1), y.max(0).min(plane.height() as i32 - 1));
            return contents.fetch_depths(plane, &x.into(), &y.into()).load(x.simd);
        }
        self.gather_words(0, self.get_indices(texel))
    }

    /// The number of texels, from an index on, that a bilinear lookup may load.
    #[inline(always)]
    pub fn quad_extent(&self) -> usize {
        self.stride + if let TexelMemory::Compact(_) = self.memory { 4 } else { 2 }
    }

    /// Returns the words of `plane` at `indices`. An index past the end is clamped.
    #[inline(always)]
    pub fn gather_words<S: Simd>(&self, plane: usize, indices: U32s<S>) -> U32s<S> {
        match self.memory {
            TexelMemory::Planes(planes) => gather(planes[plane].memory(), indices),
            TexelMemory::Compact(plane) => plane.gather_words(indices.simd, indices),
            TexelMemory::Blocks(blocks) => blocks.gather_words(indices.simd, indices),
        }
    }
}
