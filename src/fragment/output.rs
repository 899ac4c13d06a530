//! The per-fragment operations after shading (section 4.1): alpha test, late depth test, and blending into each target.

use super::alpha_test::apply_alpha_operations;
use super::blend::{blend_float, blend_rgba8};
use super::depth_stencil::{DepthStencilBuffers, DepthStencilTest, count_samples};
use super::derived_state::DerivedFragmentState;
use super::precision::{ColorLanes, FloatLanes, Rgba8Lanes};
use super::primitive::TilePrimitives;
use super::registers::ColorSlots;
use crate::image::encode_rgba8;
use crate::simd::prelude::*;
use crate::tile::{FragmentBlock, TileBuffer};
use std::cell::Cell;

/// The buffers of the tile that is being drawn.
pub struct TileBuffers<'a> {
    /// The planes of all color attachments, in order.
    pub color: &'a mut [TileBuffer],
    /// Loaded only for a late depth test.
    pub depth_stencil: &'a mut DepthStencilBuffers,
    pub is_multisampled: bool,
    /// The window coordinates of the tile's first pixel.
    pub origin: glam::IVec2,
}

pub struct OutputStage<'a, 'b> {
    pub derived: &'a DerivedFragmentState,
    pub primitives: &'a TilePrimitives,
    pub buffers: &'a mut TileBuffers<'b>,
    /// By slot, the window z that a fragment shader has computed.
    pub shader_depths: Option<&'a [Cell<Lanes<f32>>]>,
}

impl OutputStage<'_, '_> {
    /// Tests `fragments`, and writes `colors` to every color target. All targets must be linear 8-bit.
    #[inline(always)]
    pub fn write_rgba8_colors<S: Simd>(
        &mut self,
        simd: S,
        colors: &mut ColorSlots<Rgba8Lanes>,
        fragments: &mut [FragmentBlock],
    ) {
        let fragments = self.test_fragments(simd, colors, fragments);
        for (target, buffer) in self.derived.state.color_targets.iter().zip(&mut *self.buffers.color) {
            if self.derived.written_outputs >> target.output_index & 1 != 0 {
                blend_rgba8(simd, colors, fragments, self.derived, target.format, buffer);
            }
        }
    }

    /// Tests `fragments` by the alpha of `outputs[0]`, and writes each color target with the output that it selects, or
    /// with the only one. `scratch` receives the first `slot_count` colors if they are blended as RGBA8.
    #[simd]
    pub fn write_float_colors<S: Simd>(
        &mut self,
        simd: S,
        outputs: &mut [ColorSlots<FloatLanes>],
        scratch: &mut ColorSlots<Rgba8Lanes>,
        slot_count: usize,
        fragments: &mut [FragmentBlock],
    ) {
        if let ([colors], false) = (&*outputs, self.derived.has_float_output) {
            for (words, color) in scratch.iter_mut().zip(colors).take(slot_count) {
                words.store(encode_rgba8(color.load_color(simd)));
            }
            return self.write_rgba8_colors(simd, scratch, fragments);
        }
        let (fragments, state) = (self.test_fragments(simd, &mut outputs[0], fragments), &*self.derived.state);
        let mut planes = &mut *self.buffers.color;
        for target in &state.color_targets {
            let Some(buffers) = planes.split_off_mut(..target.format.plane_count()) else { return };
            if self.derived.written_outputs >> target.output_index & 1 != 0 {
                let colors = &outputs[if outputs.len() == 1 { 0 } else { target.output_index.into() }];
                blend_float(simd, colors, fragments, state, target.format, buffers);
            }
        }
    }

    /// Runs the alpha operations and the late depth test. Returns the fragments to blend.
    #[inline(always)]
    fn test_fragments<'a, S: Simd, P: ColorLanes>(
        &mut self,
        simd: S,
        colors: &mut ColorSlots<P>,
        fragments: &'a mut [FragmentBlock],
    ) -> &'a [FragmentBlock] {
        let (derived, mut kept_count) = (self.derived, fragments.len());
        apply_alpha_operations(simd, &derived.state, colors, fragments);
        if derived.late_depth_test {
            let test = DepthStencilTest::from_state(derived);
            kept_count = test.test_blocks(
                simd,
                derived,
                fragments,
                self.primitives,
                self.shader_depths,
                self.buffers.depth_stencil,
            );
            count_samples(&derived.state, &fragments[..kept_count]);
        }
        &fragments[..if derived.writes_color { kept_count } else { 0 }]
    }
}
