//! The stencil and depth tests (sections 4.1.5 and 4.1.6), with their buffers' masks and clear values.

use super::Context;
use super::enums::*;
use super::error::{GlError, GlResult};
use super::snapshot::DirtyFlags;
use super::value::StateValue;
use crate::fragment::state::{CompareFunc, DepthTest, StencilOp, StencilTest};
use crate::geometry::input::Side;
use crate::image::convert::saturate;

gl_enum!(CompareFunc, "func", "a comparison function", {
    GL_NEVER => Never,
    GL_LESS => Less,
    GL_EQUAL => Equal,
    GL_LEQUAL => LessOrEqual,
    GL_GREATER => Greater,
    GL_NOTEQUAL => NotEqual,
    GL_GEQUAL => GreaterOrEqual,
    GL_ALWAYS => Always,
});

gl_enum!(StencilOp, "op", "a stencil operation", {
    GL_KEEP => Keep,
    GL_ZERO => Zero,
    GL_REPLACE => Replace,
    GL_INCR => Increment,
    GL_DECR => Decrement,
    GL_INVERT => Invert,
    GL_INCR_WRAP => IncrementWrap,
    GL_DECR_WRAP => DecrementWrap,
});

gl_enum!(Side, "face", "GL_FRONT or GL_BACK", { GL_FRONT => Front, GL_BACK => Back });

#[derive(Clone)]
pub struct DepthState {
    func: CompareFunc,
    pub write_enabled: bool,
    pub clear_value: f64,
}

impl Default for DepthState {
    fn default() -> Self {
        Self { func: CompareFunc::Less, write_enabled: true, clear_value: 1.0 }
    }
}

const FRONT_FACE: usize = 0;
const BACK_FACE: usize = 1;
/// EXT_stencil_two_side has its own state for back faces, which applies while it is enabled.
const TWO_SIDE_BACK_FACE: usize = 2;

#[derive(Clone)]
pub struct StencilState {
    /// Indexed by [`FRONT_FACE`], [`BACK_FACE`] and [`TWO_SIDE_BACK_FACE`].
    faces: [StencilFace; 3],
    active_face: Side,
    pub clear_value: i32,
}

#[derive(Clone, Copy, PartialEq)]
pub struct StencilFace {
    func: CompareFunc,
    reference: i32,
    value_mask: u32,
    write_mask: u32,
    fail: StencilOp,
    depth_fail: StencilOp,
    pass: StencilOp,
}

impl Default for StencilState {
    fn default() -> Self {
        let face = StencilFace {
            func: CompareFunc::Always,
            reference: 0,
            value_mask: !0,
            write_mask: !0,
            fail: StencilOp::Keep,
            depth_fail: StencilOp::Keep,
            pass: StencilOp::Keep,
        };
        Self { faces: [face; 3], active_face: Side::Front, clear_value: 0 }
    }
}

impl StencilState {
    pub fn front_write_mask(&self) -> u32 {
        self.faces[FRONT_FACE].write_mask
    }

    /// Returns the indices of the faces that a command sets. Without a `face`, the active face decides.
    fn select_faces(&self, face: Option<GLenum>) -> GlResult<&'static [usize]> {
        match face {
            None if self.active_face == Side::Back => Ok(&[TWO_SIDE_BACK_FACE]),
            None | Some(GL_FRONT_AND_BACK) => Ok(&[FRONT_FACE, BACK_FACE]),
            Some(GL_FRONT) => Ok(&[FRONT_FACE]),
            Some(GL_BACK) => Ok(&[BACK_FACE]),
            Some(face) => Err(GlError::invalid_enum("face", face, "GL_FRONT, GL_BACK or GL_FRONT_AND_BACK")),
        }
    }
}

impl StencilFace {
    fn to_stencil_test(self) -> StencilTest {
        let Self { func, fail, depth_fail, pass, .. } = self;
        let (value_mask, write_mask) = (self.value_mask as u8, self.write_mask as u8);
        StencilTest {
            func,
            reference: self.reference.clamp(0, 255) as u8,
            value_mask,
            write_mask,
            fail,
            depth_fail,
            pass,
        }
    }
}

impl Context {
    pub fn set_depth_func(&mut self, func: GLenum) -> GlResult {
        self.dirty.assign_state(DirtyFlags::FRAGMENT, &mut self.state.depth.func, CompareFunc::from_gl(func)?);
        Ok(())
    }

    pub fn set_depth_mask(&mut self, write: bool) {
        self.dirty.assign_state(DirtyFlags::FRAGMENT, &mut self.state.depth.write_enabled, write);
    }

    pub fn set_clear_depth(&mut self, depth: f64) {
        self.state.depth.clear_value = saturate(depth);
    }

    pub fn set_active_stencil_face(&mut self, face: GLenum) -> GlResult {
        self.state.stencil.active_face = Side::from_gl(face)?;
        Ok(())
    }

    fn update_stencil_faces(&mut self, face: Option<GLenum>, update: impl Fn(StencilFace) -> StencilFace) -> GlResult {
        for &index in self.state.stencil.select_faces(face)? {
            let face = &mut self.state.stencil.faces[index];
            self.dirty.assign_state(DirtyFlags::FRAGMENT, face, update(*face));
        }
        Ok(())
    }

    pub fn set_stencil_func(
        &mut self,
        face: Option<GLenum>,
        func: GLenum,
        reference: i32,
        value_mask: u32,
    ) -> GlResult {
        let func = CompareFunc::from_gl(func)?;
        self.update_stencil_faces(face, |face| StencilFace { func, reference, value_mask, ..face })
    }

    /// Implements `glStencilFuncSeparateATI`, whose faces share the reference value and the mask.
    pub fn set_stencil_func_pair(&mut self, [front, back]: [GLenum; 2], reference: i32, value_mask: u32) -> GlResult {
        CompareFunc::from_gl(back)?;
        self.set_stencil_func(Some(GL_FRONT), front, reference, value_mask)?;
        self.set_stencil_func(Some(GL_BACK), back, reference, value_mask)
    }

    pub fn set_stencil_op(&mut self, face: Option<GLenum>, [fail, depth_fail, pass]: [GLenum; 3]) -> GlResult {
        let [fail, depth_fail, pass] = [GlEnum::from_gl(fail)?, GlEnum::from_gl(depth_fail)?, GlEnum::from_gl(pass)?];
        self.update_stencil_faces(face, |face| StencilFace { fail, depth_fail, pass, ..face })
    }

    pub fn set_stencil_mask(&mut self, face: Option<GLenum>, write_mask: u32) -> GlResult {
        self.update_stencil_faces(face, |face| StencilFace { write_mask, ..face })
    }

    pub fn set_clear_stencil(&mut self, value: i32) {
        self.state.stencil.clear_value = value;
    }

    pub(super) fn lower_depth_test(&self) -> Option<DepthTest> {
        let DepthState { func, write_enabled: write, .. } = self.state.depth;
        self.enables.is_enabled(GL_DEPTH_TEST).then_some(DepthTest { func, write })
    }

    pub(super) fn lower_stencil_test(&self) -> Option<[StencilTest; 2]> {
        let [front, back, two_side_back] = &self.state.stencil.faces;
        let back = if self.enables.is_enabled(GL_STENCIL_TEST_TWO_SIDE_EXT) { two_side_back } else { back };
        self.enables.is_enabled(GL_STENCIL_TEST).then(|| [front.to_stencil_test(), back.to_stencil_test()])
    }

    pub(super) fn query_depth_stencil_state(&self, name: GLenum) -> Option<StateValue> {
        let (depth, stencil) = (&self.state.depth, &self.state.stencil);
        let face = &stencil.faces[if stencil.active_face == Side::Front { FRONT_FACE } else { TWO_SIDE_BACK_FACE }];
        let back = &stencil.faces[BACK_FACE];
        Some(match name {
            GL_DEPTH_FUNC => depth.func.into(),
            GL_DEPTH_WRITEMASK => depth.write_enabled.into(),
            GL_DEPTH_CLEAR_VALUE => StateValue::from_normalized(depth.clear_value),
            GL_ACTIVE_STENCIL_FACE_EXT => stencil.active_face.into(),
            GL_STENCIL_CLEAR_VALUE => stencil.clear_value.into(),
            GL_STENCIL_FUNC => face.func.into(),
            GL_STENCIL_REF => face.to_stencil_test().reference.into(),
            GL_STENCIL_VALUE_MASK => StateValue::from_mask(face.value_mask),
            GL_STENCIL_WRITEMASK => StateValue::from_mask(face.write_mask),
            GL_STENCIL_FAIL => face.fail.into(),
            GL_STENCIL_PASS_DEPTH_FAIL => face.depth_fail.into(),
            GL_STENCIL_PASS_DEPTH_PASS => face.pass.into(),
            GL_STENCIL_BACK_FUNC => back.func.into(),
            GL_STENCIL_BACK_REF => back.to_stencil_test().reference.into(),
            GL_STENCIL_BACK_VALUE_MASK => StateValue::from_mask(back.value_mask),
            GL_STENCIL_BACK_WRITEMASK => StateValue::from_mask(back.write_mask),
            GL_STENCIL_BACK_FAIL => back.fail.into(),
            GL_STENCIL_BACK_PASS_DEPTH_FAIL => back.depth_fail.into(),
            GL_STENCIL_BACK_PASS_DEPTH_PASS => back.pass.into(),
            _ => return None,
        })
    }
}
