//! Selection: the name stack and hit records (section 5.2).

use super::{RenderModeKind, ResultBuffer};
use crate::context::Context;
use crate::context::client_memory::ClientMemory;
use crate::context::enums::*;
use crate::context::error::{GlResult, ensure};

pub const MAX_NAME_STACK_DEPTH: usize = 128;

#[derive(Default)]
pub struct SelectionState {
    pub(super) buffer: ResultBuffer,
    pub names: Vec<GLuint>,
    /// The minimum and maximum depth of the hits since the name stack last changed.
    hit_depth_range: Option<[f32; 2]>,
    record_count: usize,
}

impl SelectionState {
    pub fn record_hit(&mut self, [near, far]: [f32; 2]) {
        let [nearest, farthest] = self.hit_depth_range.unwrap_or([near, far]);
        self.hit_depth_range = Some([nearest.min(near), farthest.max(far)]);
    }

    fn write_record(&mut self) {
        if let Some(depth_range) = self.hit_depth_range.take() {
            let [near, far] = depth_range.map(|depth| (f64::from(depth) * f64::from(u32::MAX) + 0.5) as u32);
            self.buffer.write_words(&[self.names.len() as u32, near, far]);
            self.buffer.write_words(&self.names);
            self.record_count += 1;
        }
    }

    pub fn finish_selection(&mut self, memory: impl ClientMemory) -> GlResult<GLint> {
        self.write_record();
        self.names.clear();
        self.buffer.copy_to_client(std::mem::take(&mut self.record_count), memory)
    }
}

impl Context {
    pub fn set_selection_buffer(&mut self, size: GLsizei, address: usize) -> GlResult {
        ensure!(self.render_mode.mode != RenderModeKind::Select, InvalidOperation, "GL_RENDER_MODE is GL_SELECT")?;
        self.render_mode.selection.buffer = ResultBuffer::new(address, size)?;
        Ok(())
    }

    /// If `check` accepts the stack depth, writes the pending hit record and calls `modify`. Does nothing outside
    /// selection mode.
    fn modify_name_stack(
        &mut self,
        check: impl FnOnce(usize) -> GlResult,
        modify: impl FnOnce(&mut Vec<GLuint>),
    ) -> GlResult {
        if self.render_mode.mode == RenderModeKind::Select {
            let selection = &mut self.render_mode.selection;
            check(selection.names.len())?;
            selection.write_record();
            modify(&mut selection.names);
        }
        Ok(())
    }

    pub fn init_names(&mut self) -> GlResult {
        self.modify_name_stack(|_| Ok(()), Vec::clear)
    }

    pub fn push_name(&mut self, name: GLuint) -> GlResult {
        self.modify_name_stack(
            |depth| {
                ensure!(
                    depth < MAX_NAME_STACK_DEPTH,
                    StackOverflow,
                    "GL_NAME_STACK_DEPTH is at its limit of {MAX_NAME_STACK_DEPTH}"
                )
            },
            |names| names.push(name),
        )
    }

    pub fn pop_name(&mut self) -> GlResult {
        self.modify_name_stack(
            |depth| ensure!(depth > 0, StackUnderflow, "GL_NAME_STACK_DEPTH is 0"),
            |names| names.truncate(names.len() - 1),
        )
    }

    pub fn load_name(&mut self, name: GLuint) -> GlResult {
        let replace_top = |names: &mut Vec<GLuint>| names.last_mut().into_iter().for_each(|top| *top = name);
        self.modify_name_stack(|depth| ensure!(depth > 0, InvalidOperation, "GL_NAME_STACK_DEPTH is 0"), replace_top)
    }
}
