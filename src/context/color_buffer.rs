//! The alpha test, blending and logic operations (4.1.4, 4.1.8 and 4.1.10), with the color mask and clear color.

use super::Context;
use super::enums::*;
use super::error::{GlResult, ensure_enum};
use super::snapshot::DirtyFlags;
use super::value::StateValue;
use crate::fragment::state::{
    AlphaTest, Blend, BlendEquation, BlendFactor, BlendFunction, BlendState, CompareFunc, LogicOp,
};
use crate::image::texel;
use glam::Vec4;

gl_enum!(BlendEquation, "mode", "a blend equation", {
    GL_FUNC_ADD => Add,
    GL_FUNC_SUBTRACT => Subtract,
    GL_FUNC_REVERSE_SUBTRACT => ReverseSubtract,
    GL_MIN => Min,
    GL_MAX => Max,
});

gl_enum!(BlendFactor, "factor", "a blend factor", {
    GL_ZERO => Zero,
    GL_ONE => One,
    GL_SRC_COLOR => SrcColor,
    GL_ONE_MINUS_SRC_COLOR => OneMinusSrcColor,
    GL_DST_COLOR => DstColor,
    GL_ONE_MINUS_DST_COLOR => OneMinusDstColor,
    GL_SRC_ALPHA => SrcAlpha,
    GL_ONE_MINUS_SRC_ALPHA => OneMinusSrcAlpha,
    GL_DST_ALPHA => DstAlpha,
    GL_ONE_MINUS_DST_ALPHA => OneMinusDstAlpha,
    GL_CONSTANT_COLOR => ConstantColor,
    GL_ONE_MINUS_CONSTANT_COLOR => OneMinusConstantColor,
    GL_CONSTANT_ALPHA => ConstantAlpha,
    GL_ONE_MINUS_CONSTANT_ALPHA => OneMinusConstantAlpha,
    GL_SRC_ALPHA_SATURATE => SrcAlphaSaturate,
});

gl_enum!(LogicOp, "opcode", "a logic operation", {
    GL_CLEAR => Clear,
    GL_AND => And,
    GL_AND_REVERSE => AndReverse,
    GL_COPY => Copy,
    GL_AND_INVERTED => AndInverted,
    GL_NOOP => Noop,
    GL_XOR => Xor,
    GL_OR => Or,
    GL_NOR => Nor,
    GL_EQUIV => Equiv,
    GL_INVERT => Invert,
    GL_OR_REVERSE => OrReverse,
    GL_COPY_INVERTED => CopyInverted,
    GL_OR_INVERTED => OrInverted,
    GL_NAND => Nand,
    GL_SET => Set,
});

const NO_BLENDING: BlendFunction =
    BlendFunction { equation: BlendEquation::Add, source: BlendFactor::One, destination: BlendFactor::Zero };

#[derive(Clone)]
pub struct ColorBufferState {
    alpha_test: (CompareFunc, f32),
    /// The RGB function, then the alpha function.
    blend: [BlendFunction; 2],
    blend_color: Vec4,
    logic_op: LogicOp,
    color_mask: [bool; 4],
    index_mask: u32,
    clear_color: Vec4,
    clear_index: f32,
}

impl Default for ColorBufferState {
    fn default() -> Self {
        Self {
            alpha_test: (CompareFunc::Always, 0.0),
            blend: [NO_BLENDING; 2],
            blend_color: Vec4::ZERO,
            logic_op: LogicOp::Copy,
            color_mask: [true; 4],
            index_mask: !0,
            clear_color: Vec4::ZERO,
            clear_index: 0.0,
        }
    }
}

impl Context {
    pub fn set_alpha_func(&mut self, func: GLenum, reference: f32) -> GlResult {
        let test = (CompareFunc::from_gl(func)?, reference);
        self.dirty.assign_state(DirtyFlags::FRAGMENT, &mut self.state.color_buffer.alpha_test, test);
        Ok(())
    }

    /// Takes the source and destination factors for RGB, then those for alpha.
    pub fn set_blend_func(&mut self, factors: [GLenum; 4]) -> GlResult {
        let mut blend = self.state.color_buffer.blend;
        for (function, &[source, destination]) in blend.iter_mut().zip(factors.as_chunks().0) {
            ensure_enum(destination != GL_SRC_ALPHA_SATURATE, "dfactor", destination, "a destination factor")?;
            function.source = BlendFactor::from_gl(source)?;
            function.destination = BlendFactor::from_gl(destination)?;
        }
        self.dirty.assign_state(DirtyFlags::FRAGMENT, &mut self.state.color_buffer.blend, blend);
        Ok(())
    }

    pub fn set_blend_equation(&mut self, rgb: GLenum, alpha: GLenum) -> GlResult {
        let mut blend = self.state.color_buffer.blend;
        blend[0].equation = BlendEquation::from_gl(rgb)?;
        blend[1].equation = BlendEquation::from_gl(alpha)?;
        self.dirty.assign_state(DirtyFlags::FRAGMENT, &mut self.state.color_buffer.blend, blend);
        Ok(())
    }

    pub fn set_blend_color(&mut self, color: Vec4) {
        self.dirty.assign_state(DirtyFlags::FRAGMENT, &mut self.state.color_buffer.blend_color, color);
    }

    pub fn set_logic_op(&mut self, operation: GLenum) -> GlResult {
        self.dirty.assign_state(
            DirtyFlags::FRAGMENT,
            &mut self.state.color_buffer.logic_op,
            LogicOp::from_gl(operation)?,
        );
        Ok(())
    }

    pub fn set_color_mask(&mut self, mask: [bool; 4]) {
        self.dirty.assign_state(DirtyFlags::FRAGMENT, &mut self.state.color_buffer.color_mask, mask);
    }

    pub fn set_index_mask(&mut self, mask: u32) {
        self.dirty.assign_state(DirtyFlags::FRAGMENT, &mut self.state.color_buffer.index_mask, mask);
    }

    pub fn set_clear_color(&mut self, color: Vec4) {
        self.state.color_buffer.clear_color = color;
    }

    pub fn set_clear_index(&mut self, index: f32) {
        self.state.color_buffer.clear_index = index;
    }

    /// Returns the texel bits that `glColorMask` or `glIndexMask` enables for writing.
    pub(crate) fn get_color_write_mask(&self) -> u32 {
        let ColorBufferState { color_mask: mask, index_mask, .. } = self.state.color_buffer;
        if self.format.color_index {
            // The other channels are unused, and a full mask selects the faster unmasked write.
            return if index_mask as u8 == u8::MAX { !0 } else { index_mask << texel::INDEX_SHIFT & texel::RED };
        }
        let channels = [texel::RED, texel::GREEN, texel::BLUE, texel::ALPHA];
        channels.into_iter().zip(mask).filter_map(|(bits, is_written)| is_written.then_some(bits)).sum()
    }

    pub(super) fn get_clear_color(&self) -> Vec4 {
        let ColorBufferState { clear_color: clear, clear_index, .. } = self.state.color_buffer;
        if self.format.color_index { texel::index_to_color(clear_index) } else { clear }
    }

    pub(super) fn lower_alpha_test(&self) -> Option<AlphaTest> {
        let (func, reference) = self.state.color_buffer.alpha_test;
        let has_effect = self.enables.is_enabled(GL_ALPHA_TEST) && func != CompareFunc::Always;
        has_effect.then(|| AlphaTest { func, reference: self.clamp_fragment_color(Vec4::splat(reference)).into() })
    }

    /// Returns `None` unless `capability` is enabled.
    pub(super) fn lower_logic_op(&self, capability: GLenum) -> Option<BlendState> {
        let operation = self.state.color_buffer.logic_op;
        let blend_state = if operation == LogicOp::Copy { BlendState::Replace } else { BlendState::Logic(operation) };
        self.enables.is_enabled(capability).then_some(blend_state)
    }

    pub(super) fn lower_blend_state(&self) -> BlendState {
        let ColorBufferState { blend: [rgb, alpha], blend_color, .. } = self.state.color_buffer;
        if let Some(logic) = self.lower_logic_op(GL_COLOR_LOGIC_OP) {
            logic
        } else if self.enables.is_enabled(GL_BLEND) && [rgb, alpha] != [NO_BLENDING; 2] {
            let constant = if self.has_float_draw_buffer() { blend_color } else { texel::saturate_color(blend_color) };
            BlendState::Blend(Blend { rgb, alpha, constant: constant.into() })
        } else {
            BlendState::Replace
        }
    }

    pub(super) fn query_color_buffer_state(&self, name: GLenum) -> Option<StateValue> {
        let state = &self.state.color_buffer;
        let [rgb, alpha] = &state.blend;
        Some(match name {
            GL_ALPHA_TEST_FUNC => state.alpha_test.0.into(),
            GL_ALPHA_TEST_REF => {
                StateValue::from_normalized(self.clamp_fragment_color(Vec4::splat(state.alpha_test.1)).x)
            }
            GL_BLEND_SRC | GL_BLEND_SRC_RGB => rgb.source.into(),
            GL_BLEND_DST | GL_BLEND_DST_RGB => rgb.destination.into(),
            GL_BLEND_EQUATION => rgb.equation.into(),
            GL_BLEND_SRC_ALPHA => alpha.source.into(),
            GL_BLEND_DST_ALPHA => alpha.destination.into(),
            GL_BLEND_EQUATION_ALPHA_EXT => alpha.equation.into(),
            GL_BLEND_COLOR => StateValue::from_normalized(self.clamp_fragment_color(state.blend_color)),
            GL_LOGIC_OP_MODE => state.logic_op.into(),
            GL_COLOR_WRITEMASK => state.color_mask.into(),
            GL_INDEX_WRITEMASK => StateValue::from_mask(state.index_mask),
            GL_COLOR_CLEAR_VALUE => StateValue::from_normalized(self.clamp_fragment_color(state.clear_color)),
            GL_INDEX_CLEAR_VALUE => state.clear_index.into(),
            _ => return None,
        })
    }
}
