//! Determines which primitives are opaque, for hidden surface removal.

use super::state::{
    BlendEquation, BlendFactor, BlendState, CombineOp, CombineOperand, CombineSource, FragmentState, Sampler, Wrap,
};
use crate::image::texel::ALPHA;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Opacity {
    Always,
    /// Opaque if all its vertices have an alpha of one. Many programs leave blending enabled for everything.
    WithFullAlpha,
    Never,
}

impl Opacity {
    /// `state` must write all channels, and discard no fragments after shading.
    pub fn from_state(state: &FragmentState, has_float_shading: bool) -> Self {
        match state.blend {
            BlendState::Replace => Self::Always,
            BlendState::Blend(blend) if !has_float_shading => {
                let is_over_operator = [blend.rgb, blend.alpha].iter().all(|function| {
                    function.equation == BlendEquation::Add
                        && matches!(function.source, BlendFactor::SrcAlpha | BlendFactor::One)
                        && function.destination == BlendFactor::OneMinusSrcAlpha
                });
                if is_over_operator && preserves_full_alpha(state) { Self::WithFullAlpha } else { Self::Never }
            }
            _ => Self::Never,
        }
    }
}

/// Whether texturing is guaranteed to preserve an alpha of one.
fn preserves_full_alpha(state: &FragmentState) -> bool {
    state.textures.iter().all(|unit| {
        let (rgb, alpha) = (&unit.combiner.rgb, &unit.combiner.alpha);
        let mut arguments = alpha.arguments[..alpha.op.argument_count()].iter();
        rgb.op != CombineOp::Dot3Rgba
            && matches!(alpha.op, CombineOp::Replace | CombineOp::Modulate)
            && arguments.all(|argument| {
                argument.operand == CombineOperand::Alpha
                    && match argument.source {
                        CombineSource::Primary | CombineSource::Previous => true,
                        CombineSource::Constant => unit.combiner.constant.rgba8 & ALPHA == ALPHA,
                        CombineSource::Texture(index) => state.textures[usize::from(index)].sampler.is_opaque(),
                    }
            })
    })
}

impl Sampler {
    fn is_opaque(&self) -> bool {
        let reaches_border = self.wrap.iter().any(|wrap| matches!(wrap, Wrap::Clamp | Wrap::ClampToBorder));
        self.depth.is_none()
            && (!reaches_border || self.border_color.rgba8 & ALPHA == ALPHA)
            && self.levels.iter().all(|level| level.is_opaque())
    }
}
