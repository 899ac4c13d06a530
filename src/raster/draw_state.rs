//! The state of a draw, bound to a tile.

use super::state::RasterState;
use crate::fragment::depth_stencil::DepthStencilTest;
use crate::fragment::sample_mask::has_sample_masks;
use crate::fragment::{InterpolationMode, Opacity, PrimitiveHeader, VertexLayout};
use crate::sys::settings::has_fast_paths;
use glam::Vec4;

/// A [`RasterState`] with its vertex data and its early depth test.
pub struct TileDrawState<'a> {
    pub raster: &'a RasterState,
    pub vertex_data: &'a [Vec4],
    pub test: DepthStencilTest<'a>,
    /// [`DepthStencilTest::get_plane_accesses`] of `test`.
    pub plane_accesses: [Option<u32>; 2],
    /// The depth and stencil tests can run in the coverage loop.
    pub is_fused: bool,
}

impl<'a> TileDrawState<'a> {
    #[inline(always)]
    pub fn new(raster: &'a RasterState, vertex_data: &'a [Vec4]) -> Self {
        let (fragment, test) = (&raster.fragment, DepthStencilTest::for_early_test(&raster.fragment));
        let is_fused = has_fast_paths() && fragment.pixels.is_none() && !has_sample_masks(&fragment.state);
        Self { raster, vertex_data, test, plane_accesses: test.get_plane_accesses(), is_fused }
    }

    #[inline(always)]
    pub fn get_position(&self, vertex: u32) -> Vec4 {
        self.vertex_data[vertex as usize + VertexLayout::POSITION]
    }

    #[inline(always)]
    pub fn depth_scale(&self) -> f32 {
        self.raster.fragment.state.depth_type.scale()
    }

    /// The bitmask of the `primitives` that are opaque wherever they cover a pixel.
    #[inline(always)]
    pub fn get_occluder_mask(&self, mode: InterpolationMode, primitives: &[PrimitiveHeader]) -> u16 {
        let has_full_alpha = |&vertex: &u32| self.vertex_data[vertex as usize + VertexLayout::COLOR].w == 1.0;
        match self.raster.fragment.opacity {
            Opacity::Always => !0,
            Opacity::WithFullAlpha if mode == InterpolationMode::Polygon => primitives
                .iter()
                .rfold(0, |lanes, header| lanes << 1 | u16::from(header.vertices.iter().all(has_full_alpha))),
            _ => 0,
        }
    }
}
