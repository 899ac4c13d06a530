//! The scissor test and the multisample fragment operations (sections 4.1.2 and 4.1.3).

use super::Context;
use super::enums::*;
use super::error::{GlResult, ensure_non_negative};
use super::number::clamp_to_unit;
use super::snapshot::DirtyFlags;
use super::value::StateValue;
use crate::fragment::state::Multisample;
use crate::image::Rect;

/// The box's x, y, width and height.
#[derive(Clone, Default)]
pub struct ScissorState([i32; 4]);

#[derive(Clone, PartialEq)]
pub struct MultisampleState {
    coverage: f32,
    invert: bool,
}

impl Default for MultisampleState {
    fn default() -> Self {
        Self { coverage: 1.0, invert: false }
    }
}

impl Context {
    pub(super) fn initialize_viewport_and_scissor(&mut self, (width, height): (usize, usize)) {
        self.state.scissor.0 = [0, 0, width as i32, height as i32];
        self.state.viewport.rectangle = Rect::of_size(width, height);
        self.dirty = DirtyFlags::all();
    }

    pub fn set_scissor(&mut self, rectangle @ [_, _, width, height]: [i32; 4]) -> GlResult {
        ensure_non_negative("width", width)?;
        ensure_non_negative("height", height)?;
        self.dirty.assign_state(DirtyFlags::FRAGMENT, &mut self.state.scissor.0, rectangle);
        Ok(())
    }

    pub fn set_sample_coverage(&mut self, coverage: f32, invert: bool) {
        let state = MultisampleState { coverage: clamp_to_unit(coverage), invert };
        self.dirty.assign_state(DirtyFlags::FRAGMENT, &mut self.state.multisample, state);
    }

    /// Returns the part of `bounds` that passes the scissor test.
    pub(super) fn apply_scissor(&self, bounds: Rect) -> Rect {
        let [x, y, width, height] = self.state.scissor.0;
        if self.enables.is_enabled(GL_SCISSOR_TEST) { bounds.intersect(Rect::new(x, y, width, height)) } else { bounds }
    }

    pub(super) fn lower_multisample(&self) -> Option<Multisample> {
        let MultisampleState { coverage, invert } = self.state.multisample;
        self.enables.is_enabled(GL_MULTISAMPLE).then(|| Multisample {
            alpha_to_coverage: self.enables.is_enabled(GL_SAMPLE_ALPHA_TO_COVERAGE),
            alpha_to_one: self.enables.is_enabled(GL_SAMPLE_ALPHA_TO_ONE),
            coverage: self.enables.is_enabled(GL_SAMPLE_COVERAGE).then_some((coverage, invert)),
        })
    }

    pub(super) fn query_sample_state(&self, name: GLenum) -> Option<StateValue> {
        Some(match name {
            GL_SCISSOR_BOX => self.state.scissor.0.into(),
            GL_SAMPLE_COVERAGE_VALUE => self.state.multisample.coverage.into(),
            GL_SAMPLE_COVERAGE_INVERT => self.state.multisample.invert.into(),
            _ => return None,
        })
    }
}
