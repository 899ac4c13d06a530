//! The image of `glDrawPixels` or `glCopyPixels` as a source of fragment colors or depths (section 3.6.4).

use super::precision::ColorLanes;
use crate::image::{Image, MAX_PLANE_COUNT};
use crate::simd::prelude::*;
use crate::tile::{PixelCenters, PlaneEquation};
use glam::Vec2;
use std::sync::Arc;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PixelKind {
    /// The texels replace the raster color.
    Color,
    /// The texels, which have the depth buffer's [`DepthType`], replace the raster depth.
    Depth,
}

#[derive(Clone)]
pub struct PixelRectangle {
    /// A texture image, after pixel transfer.
    pub image: Arc<Image>,
    pub kind: PixelKind,
    pub zoom: Vec2,
}

impl PixelRectangle {
    /// The words of `plane` under a block, for a primitive whose `weights` are image coordinates.
    #[inline(always)]
    pub(super) fn fetch_words<S: Simd>(
        &self,
        plane: usize,
        centers: PixelCenters<S>,
        weights: &[PlaneEquation; 2],
    ) -> U32s<S> {
        let (x, y) = (centers.evaluate_plane(&weights[0]), centers.evaluate_plane(&weights[1]));
        let plane = &self.image.planes()[plane];
        let column: I32s<S> = clamp_f32(x, 0.0, plane.width() as f32 - 1.0).to_int();
        let row: I32s<S> = clamp_f32(y, 0.0, plane.height() as f32 - 1.0).to_int();
        gather(plane.memory(), (row * plane.stride() as i32 + column).cast_unsigned())
    }

    #[inline(always)]
    pub(super) fn fetch_colors<S: Simd, P: ColorLanes>(
        &self,
        centers: PixelCenters<S>,
        weights: &[PlaneEquation; 2],
    ) -> P::Color<S> {
        let mut words = [self.fetch_words(0, centers, weights); MAX_PLANE_COUNT];
        let Some(format) = self.image.format().as_wide_color().filter(|_| P::IS_FLOAT) else {
            return P::from_rgba8(words[0]);
        };
        for (plane, words) in words.iter_mut().enumerate().take(format.plane_count()).skip(1) {
            *words = self.fetch_words(plane, centers, weights);
        }
        P::from_float(format.decode_colors(centers.x.simd, &words))
    }
}
