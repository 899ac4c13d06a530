//! The rasterization state that the commands of a draw share.

use super::bitmap::Bitmap;
use crate::fragment::DerivedFragmentState;
use crate::image::{DepthType, Rect};
use crate::simd::prelude::*;
use std::sync::Arc;

/// The derived rasterization and fragment state of a draw.
pub struct RasterState {
    pub fragment: DerivedFragmentState,
    /// The intersection of the scissor box and the viewport. It replaces clipping polygons to the side planes.
    pub polygon_bounds: Rect,
    pub polygon_offset: Option<PolygonOffset>,
    pub smooth_polygons: bool,
    pub line: LineState,
    pub point: PointRasterState,
    pub bitmap: Option<Arc<Bitmap>>,
}

impl RasterState {
    /// Creates the state for a bitmap or pixel rectangle, which uses no geometry state.
    pub fn from_fragment_state(fragment: DerivedFragmentState) -> Self {
        Self {
            polygon_bounds: fragment.state.bounds,
            fragment,
            polygon_offset: None,
            smooth_polygons: false,
            line: LineState::default(),
            point: PointRasterState::default(),
            bitmap: None,
        }
    }

    #[inline(always)]
    pub fn is_multisampled(&self) -> bool {
        self.fragment.state.multisample.is_some()
    }

    /// The size and the fade factor of the point whose vertex has `fields`.
    #[inline(always)]
    pub fn get_point_size(&self, fields: &[glam::Vec4]) -> (f32, f32) {
        match (self.point.size, self.fragment.layout.scalars) {
            (None, Some(scalars)) => (fields[usize::from(scalars)].y, fields[usize::from(scalars)].z),
            (size, _) => (size.unwrap_or(1.0), 1.0),
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct LineState {
    pub width: f32,
    pub smooth: bool,
    pub stipple: Option<LineStipple>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LineStipple {
    pub pattern: u16,
    /// The stipple repeat count, from 1 to 256.
    pub factor: u16,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct PointRasterState {
    /// The point size, or `None` if each vertex has its own.
    pub size: Option<f32>,
    pub smooth: bool,
    pub sprite: bool,
    /// `GL_POINT_SPRITE_COORD_ORIGIN` is `GL_LOWER_LEFT`.
    pub is_origin_lower_left: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct PolygonOffset {
    pub factor: f32,
    pub units: f32,
}

impl PolygonOffset {
    /// The offset of section 3.5.5 in scaled depth, for a polygon whose greatest window z is `max_depth`.
    #[inline(always)]
    pub fn compute_offset<S: Simd>(self, depth_type: DepthType, max_slope: F32s<S>, max_depth: F32s<S>) -> F32s<S> {
        const EXPONENT_BITS: u32 = 0x7F80_0000;
        let resolvable_difference = match depth_type {
            // Rounding can cancel a difference of one step.
            DepthType::Unorm16 | DepthType::Unorm24 => F32s::splat(max_slope.simd, 2.0),
            // Interpolation has only 24 bits.
            DepthType::Unorm32 => F32s::splat(max_slope.simd, 512.0),
            DepthType::Float32 => (max_depth.to_bits() & EXPONENT_BITS).bitcast::<F32s<S>>() * f32::EPSILON,
        };
        max_slope * self.factor + resolvable_difference * self.units
    }
}
