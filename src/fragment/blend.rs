//! The last fragment stage: blending or a logic op, the color mask, and the write (sections 4.1.8 to 4.2.2).

use super::derived_state::DerivedFragmentState;
use super::precision::packed::{add_colors, get_alpha_factors, mix_colors, multiply_colors, scale_color, select_bits};
use super::precision::{ColorLanes, FloatLanes, Rgba8Lanes, packed};
use super::registers::{ColorSlots, SLOT_COUNT};
use super::state::{
    Blend, BlendEquation, BlendFactor, BlendFunction, BlendState, ColorConstant, FragmentState, LogicOp,
};
use crate::image::{ColorFormat, MAX_PLANE_COUNT};
use crate::simd::prelude::*;
use crate::sys::settings::has_fast_paths;
use crate::tile::{FragmentBlock, TileBuffer};

/// Writes `fragments` to a linear 8-bit color buffer of `format`.
#[simd]
pub fn blend_rgba8<S: Simd>(
    simd: S,
    colors: &ColorSlots<Rgba8Lanes>,
    fragments: &[FragmentBlock],
    derived: &DerivedFragmentState,
    format: ColorFormat,
    buffer: &mut TileBuffer,
) {
    use BlendFactor::*;
    let (state, [kept, replicated, set]) = (&*derived.state, format.base.get_store_masks());

    // Each expansion is a separate loop with no branch inside. All give the same bytes as the general one.
    macro_rules! run_loop {
        (|$source:pat_param, $destination:pat_param| $result:expr) => {
            write_blocks(
                simd,
                colors,
                fragments,
                buffer,
                #[inline(always)]
                |$source, $destination| $result,
            )
        };
    }
    let factors = match &state.blend {
        BlendState::Replace => Some((One, Zero)),
        BlendState::Blend(blend) if blend.rgb == blend.alpha && blend.rgb.equation == BlendEquation::Add => {
            Some((blend.rgb.source, blend.rgb.destination))
        }
        _ => None,
    };
    match factors.filter(|_| derived.writes_all_channels && format.base.has_rgb() && has_fast_paths()) {
        Some((One, Zero)) => run_loop!(|source, _| source | set),
        Some((One, One)) => run_loop!(|source, old| add_colors(source, old) | set),
        Some((SrcAlpha, OneMinusSrcAlpha)) => {
            run_loop!(|source, old| mix_colors(source, old, get_alpha_factors(source)) | set)
        }
        Some((SrcAlpha, One)) => {
            run_loop!(|source, old| add_colors(scale_color(source, get_alpha_factors(source)), old) | set)
        }
        Some((One, OneMinusSrcAlpha)) => {
            run_loop!(|source, old| add_colors(source, scale_color(old, get_alpha_factors(!source))) | set)
        }
        Some((DstColor, Zero) | (Zero, SrcColor)) => run_loop!(|source, old| multiply_colors(source, old) | set),
        _ => {
            let [write_mask, ..] = format.get_write_masks(state.color_mask);
            if matches!(state.blend, BlendState::Replace) && replicated == 0 && has_fast_paths() {
                return run_loop!(|source, old| select_bits(write_mask, source & kept | set, old));
            }
            run_loop!(|source, old| {
                let color = match &state.blend {
                    BlendState::Replace => source,
                    BlendState::Logic(op) => apply_logic_op(*op, source, old),
                    BlendState::Blend(blend) => {
                        let constant = Rgba8Lanes::from_constant(simd, &blend.constant);
                        BlendInputs::<S, Rgba8Lanes> { simd, source, destination: old, constant }.apply_blend(blend)
                    }
                };
                select_bits(write_mask, packed::apply_base_format(color, format.base), old)
            });
        }
    }
}

#[inline(always)]
fn write_blocks<S: Simd>(
    simd: S,
    colors: &ColorSlots<Rgba8Lanes>,
    fragments: &[FragmentBlock],
    buffer: &mut TileBuffer,
    blend: impl Fn(U32s<S>, U32s<S>) -> U32s<S>,
) {
    let are_fully_covered = FragmentBlock::are_fully_covered(fragments);
    for fragment in fragments {
        let source = colors[usize::from(fragment.slot) % SLOT_COUNT].load(simd);
        let stored = buffer.get_block_mut(fragment.block_index.into());
        let blended = blend(source, stored.load(simd));
        if are_fully_covered {
            stored.store(blended);
        } else {
            stored.store_except(!mask_from_bitmask(simd, fragment.mask), blended);
        }
    }
}

/// Writes `fragments` to a color buffer of any `format`, whose planes are `buffers`.
#[simd]
pub fn blend_float<S: Simd>(
    simd: S,
    colors: &ColorSlots<FloatLanes>,
    fragments: &[FragmentBlock],
    state: &FragmentState,
    format: ColorFormat,
    buffers: &mut [TileBuffer],
) {
    let (write_masks, is_float) = (format.get_write_masks(state.color_mask), format.channel_type.is_float());
    for fragment in fragments {
        let block_index = usize::from(fragment.block_index);
        let mut old_words = [U32s::splat(simd, 0); MAX_PLANE_COUNT];
        for (words, buffer) in old_words.iter_mut().zip(&mut *buffers) {
            *words = buffer.get_block_mut(block_index).load(simd);
        }
        let mut source = colors[usize::from(fragment.slot) % SLOT_COUNT].load_color(simd);
        if let BlendState::Blend(blend) = &state.blend {
            let mut constant = FloatLanes::from_constant(simd, &blend.constant);
            if !is_float {
                (source, constant) = (source.saturate(), constant.saturate());
            }
            let destination = format.decode_colors(simd, &old_words);
            source = BlendInputs::<S, FloatLanes> { simd, source, destination, constant }.apply_blend(blend);
        }
        let (new_words, uncovered) = (format.encode_colors(simd, source), !mask_from_bitmask(simd, fragment.mask));
        for (plane, buffer) in buffers.iter_mut().enumerate().take(MAX_PLANE_COUNT) {
            let (mut words, old) = (new_words[plane], old_words[plane]);
            // Logic ops have no effect on floating-point buffers.
            if let (BlendState::Logic(op), false) = (&state.blend, is_float) {
                words = apply_logic_op(*op, words, old);
                if format.channel_type.bit_count() == 8 {
                    words = packed::apply_base_format(words, format.base);
                }
            }
            buffer.get_block_mut(block_index).store_except(uncovered, select_bits(write_masks[plane], words, old));
        }
    }
}

#[inline(always)]
fn apply_logic_op<S: Simd>(op: LogicOp, source: U32s<S>, destination: U32s<S>) -> U32s<S> {
    let row = |row: u32| (op as u32 >> row & 1).wrapping_neg();
    source & (destination & row(0) | !destination & row(1)) | !source & (destination & row(2) | !destination & row(3))
}

struct BlendInputs<S: Simd, P: ColorLanes> {
    simd: S,
    source: P::Color<S>,
    destination: P::Color<S>,
    constant: P::Color<S>,
}

impl<S: Simd, P: ColorLanes> BlendInputs<S, P> {
    #[inline(always)]
    fn apply_blend(&self, blend: &Blend) -> P::Color<S> {
        let rgb = self.apply_function(blend.rgb);
        if blend.alpha == blend.rgb { rgb } else { P::replace_alpha(rgb, self.apply_function(blend.alpha)) }
    }

    #[inline(always)]
    fn apply_function(&self, function: BlendFunction) -> P::Color<S> {
        let source = [self.source, self.get_factor(function.source)];
        P::blend_colors(function.equation, source, [self.destination, self.get_factor(function.destination)])
    }

    /// Returns a blend factor of table 4.2.
    #[inline(always)]
    fn get_factor(&self, factor: BlendFactor) -> P::Color<S> {
        let Self { simd, source, destination, constant } = *self;
        match factor {
            BlendFactor::Zero => P::from_constant(simd, &ColorConstant::ZERO),
            BlendFactor::One => P::from_constant(simd, &ColorConstant::ONE),
            BlendFactor::SrcColor => source,
            BlendFactor::OneMinusSrcColor => P::invert_color(source),
            BlendFactor::DstColor => destination,
            BlendFactor::OneMinusDstColor => P::invert_color(destination),
            BlendFactor::SrcAlpha => P::broadcast_alpha(source),
            BlendFactor::OneMinusSrcAlpha => P::broadcast_alpha(P::invert_color(source)),
            BlendFactor::DstAlpha => P::broadcast_alpha(destination),
            BlendFactor::OneMinusDstAlpha => P::broadcast_alpha(P::invert_color(destination)),
            BlendFactor::ConstantColor => constant,
            BlendFactor::OneMinusConstantColor => P::invert_color(constant),
            BlendFactor::ConstantAlpha => P::broadcast_alpha(constant),
            BlendFactor::OneMinusConstantAlpha => P::broadcast_alpha(P::invert_color(constant)),
            BlendFactor::SrcAlphaSaturate => P::replace_alpha(
                P::broadcast_alpha(P::min_colors(source, P::invert_color(destination))),
                P::from_constant(simd, &ColorConstant::ONE),
            ),
        }
    }
}
