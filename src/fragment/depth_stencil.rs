//! The stencil and depth tests (sections 4.1.5 and 4.1.6). They run as an early depth test (early Z), before shading,
//! unless shading can discard fragments.

use super::compare::Comparison;
use super::derived_state::DerivedFragmentState;
use super::pixel_rectangle::PixelKind;
use super::primitive::TilePrimitives;
use super::state::{CompareFunc, DepthTest, FragmentState};
use super::stencil::StencilKernel;
use crate::image::DepthType;
use crate::image::texel::STENCIL;
use crate::simd::prelude::*;
use crate::tile::{FragmentBlock, PixelCenters, TileBuffer};
use std::cell::Cell;
use std::sync::atomic::Ordering::Relaxed;

/// The tile's depth plane, and its stencil plane if that is separate.
pub type DepthStencilBuffers = [TileBuffer; 2];

/// The kinds of [`DepthStencilTest`] that have specialized loops. `ANY` handles all of them.
pub mod mode {
    pub const NONE: u8 = 0;
    pub const READ_DEPTH: u8 = 1;
    pub const WRITE_DEPTH: u8 = 2;
    pub const ANY: u8 = 3;
}

#[derive(Clone, Copy)]
pub struct DepthStencilTest<'a> {
    pub mode: u8,
    comparison: Comparison,
    depth_type: DepthType,
    depth_mask: u32,
    depth_limits: [f32; 2],
    reads_depth: bool,
    writes_depth: bool,
    has_separate_stencil: bool,
    stencil: Option<&'a [StencilKernel; 2]>,
}

impl<'a> DepthStencilTest<'a> {
    #[inline(always)]
    fn new(derived: &DerivedFragmentState, depth: Option<DepthTest>, stencil: Option<&'a [StencilKernel; 2]>) -> Self {
        let FragmentState { depth_type, has_separate_stencil, .. } = *derived.state;
        let writes_depth = depth.is_some_and(|test| test.write);
        let mode = match (stencil, depth) {
            (None, None) => mode::NONE,
            _ if stencil.is_some() || depth_type == DepthType::Unorm32 => mode::ANY,
            _ if writes_depth => mode::WRITE_DEPTH,
            _ => mode::READ_DEPTH,
        };
        Self {
            mode,
            comparison: Comparison::new(depth.map_or(CompareFunc::Always, |test| test.func)),
            depth_type,
            depth_mask: depth_type.word_mask(),
            depth_limits: derived.depth_limits,
            reads_depth: depth.is_some(),
            writes_depth,
            has_separate_stencil,
            stencil,
        }
    }

    /// The complete tests, with their writes.
    #[inline(always)]
    pub fn from_state(derived: &'a DerivedFragmentState) -> Self {
        Self::new(derived, derived.state.depth, derived.stencil.as_deref())
    }

    /// The tests that can run before shading. With a late depth test, they only reject fragments that must fail it.
    #[inline(always)]
    pub fn for_early_test(derived: &'a DerivedFragmentState) -> Self {
        if !derived.late_depth_test {
            return Self::from_state(derived);
        }
        // A failed fragment can write stencil. Only `NotEqual` can pass after a write where it failed before.
        let state = &derived.state;
        let is_depth_known = !derived.shader.as_ref().is_some_and(|shader| shader.writes_depth());
        let depth =
            state.depth.filter(|test| is_depth_known && state.stencil.is_none() && test.func != CompareFunc::NotEqual);
        Self::new(derived, depth.map(|test| DepthTest { write: false, ..test }), None)
    }

    /// Returns this test if it writes depth and has no stencil test.
    #[inline(always)]
    pub fn to_depth_write(self) -> Option<DepthStencilTest<'static>> {
        let Self {
            mode,
            comparison,
            depth_type,
            depth_mask,
            depth_limits,
            reads_depth,
            writes_depth,
            has_separate_stencil,
            stencil,
        } = self;
        let test = DepthStencilTest {
            mode,
            comparison,
            depth_type,
            depth_mask,
            depth_limits,
            reads_depth,
            writes_depth,
            has_separate_stencil,
            stencil: None,
        };
        (writes_depth && stencil.is_none()).then_some(test)
    }

    /// For each plane of [`DepthStencilBuffers`] that the tests read, the bits that they can write.
    #[inline(always)]
    pub fn get_plane_accesses(&self) -> [Option<u32>; 2] {
        let depth = self.reads_depth.then_some(if self.writes_depth { self.depth_mask } else { 0 });
        let Some([front, back]) = self.stencil else { return [depth, None] };
        let stencil = if front.has_writes() || back.has_writes() { STENCIL } else { 0 };
        if self.has_separate_stencil { [depth, Some(stencil)] } else { [Some(depth.unwrap_or(0) | stencil), None] }
    }

    /// Clamps and quantizes the interpolated `scaled_depth`.
    #[inline(always)]
    pub fn encode_depths<const MODE: u8, S: Simd>(&self, scaled_depth: F32s<S>) -> U32s<S> {
        let clamped = clamp_f32(scaled_depth, self.depth_limits[0], self.depth_limits[1]);
        match self.depth_type {
            DepthType::Unorm32 if MODE == mode::ANY => DepthType::Unorm32.encode_scaled_depths(clamped),
            DepthType::Float32 => DepthType::Float32.encode_scaled_depths(clamped),
            _ => DepthType::Unorm24.encode_scaled_depths(clamped),
        }
    }

    /// Returns the lanes whose encoded `depth` passes against `words`, and what to add to `words` to write it.
    #[inline(always)]
    pub fn compare_depths<const MODE: u8, S: Simd>(&self, depth: U32s<S>, words: U32s<S>) -> (Mask<S>, U32s<S>) {
        let stored_depth = words & self.depth_mask;
        let difference = depth - stored_depth;
        let order = if MODE == mode::ANY {
            self.depth_type.compare_depths(depth, stored_depth)
        } else {
            difference.cast_signed()
        };
        (self.comparison.test_difference(order), difference)
    }

    /// Tests one block with the encoded `depth`, and updates `buffers`. Returns the `covered` lanes that pass.
    #[inline(always)]
    pub fn run_test<const MODE: u8, S: Simd>(
        &self,
        depth: U32s<S>,
        covered: Mask<S>,
        is_back: bool,
        buffers: &mut DepthStencilBuffers,
        block_index: usize,
    ) -> Mask<S> {
        if MODE == mode::NONE {
            return covered;
        }
        let mut words = buffers[0].get_block_mut(block_index).load(depth.simd);
        let (depth_passes, difference) = self.compare_depths::<MODE, S>(depth, words);
        let mut passed = covered & depth_passes;
        if let Some(faces) = self.stencil.filter(|_| MODE == mode::ANY) {
            let stored = buffers[usize::from(self.has_separate_stencil)].get_block_mut(block_index);
            let mut stencil_words = stored.load(depth.simd);
            passed = faces[usize::from(is_back)].run_test(covered, depth_passes, &mut stencil_words);
            stored.store(stencil_words);
            words = if self.has_separate_stencil { words } else { stencil_words };
        }
        if MODE == mode::WRITE_DEPTH || MODE == mode::ANY && self.writes_depth {
            buffers[0].get_block_mut(block_index).store_except(!passed, words + difference);
        }
        passed
    }

    /// Tests queued `fragments`. Moves those that keep a lane to the front, and returns their number.
    #[simd]
    pub fn test_blocks<S: Simd>(
        &self,
        simd: S,
        derived: &DerivedFragmentState,
        fragments: &mut [FragmentBlock],
        primitives: &TilePrimitives,
        shader_depths: Option<&[Cell<Lanes<f32>>]>,
        buffers: &mut DepthStencilBuffers,
    ) -> usize {
        let image = derived.pixels.as_ref().filter(|pixels| pixels.kind == PixelKind::Depth);
        let mut kept_count = 0;
        for i in 0..fragments.len() {
            let mut fragment = fragments[i];
            if self.mode != mode::NONE && fragment.mask != 0 {
                let (index, centers) = (fragment.primitive_index(), PixelCenters::from_block(simd, &fragment));
                let mut scaled_depth = centers.evaluate_plane(&primitives.depths[index]);
                if derived.state.multisample.is_some() {
                    scaled_depth += primitives.depths[index].get_sample_delta(fragment.sample());
                }
                if let Some(depths) = shader_depths {
                    scaled_depth = depths[usize::from(fragment.slot)].get().load(simd) * self.depth_type.scale();
                }
                let depth = match image.filter(|_| shader_depths.is_none()) {
                    Some(image) => image.fetch_words(0, centers, &primitives.weights[index]) & self.depth_mask,
                    None => self.encode_depths::<{ mode::ANY }, S>(scaled_depth),
                };
                let (covered, is_back) = (mask_from_bitmask(simd, fragment.mask), primitives.headers[index].is_back());
                let block_index = fragment.block_index.into();
                fragment.mask = bitmask_from_mask(match self.mode {
                    mode::WRITE_DEPTH => {
                        self.run_test::<{ mode::WRITE_DEPTH }, S>(depth, covered, is_back, buffers, block_index)
                    }
                    _ => self.run_test::<{ mode::ANY }, S>(depth, covered, is_back, buffers, block_index),
                });
            }
            fragments[kept_count] = fragment;
            kept_count += usize::from(fragment.mask != 0);
        }
        kept_count
    }
}

/// Adds fragments that have passed all tests to the occlusion query, if there is one.
#[inline(always)]
pub fn count_samples(state: &FragmentState, fragments: &[FragmentBlock]) {
    if let Some(counter) = &state.samples_passed {
        counter.fetch_add(fragments.iter().map(|fragment| u64::from(fragment.mask.count_ones())).sum(), Relaxed);
    }
}
