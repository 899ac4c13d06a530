//! Routes primitives to the renderer, to selection or to feedback (sections 5.2 and 5.3).

mod feedback;
mod selection;

use super::Context;
use super::client_memory::{ClientMemory, ClientRange};
use super::enums::*;
use super::error::{GlResult, ensure, ensure_non_negative};
use super::snapshot::DirtyFlags;
use super::value::StateValue;
use crate::fragment::state::FragmentState;
use crate::geometry;
use crate::geometry::DrawProgress;
use crate::geometry::input::{VertexSource, VertexState};
use crate::raster::Arena;
use crate::render::Renderer;
use std::ops::ControlFlow;
use std::sync::Arc;

#[derive(Clone, Copy, Default, PartialEq)]
enum RenderModeKind {
    #[default]
    Render,
    Select,
    Feedback,
}

gl_enum!(RenderModeKind, "mode", "a render mode", { GL_RENDER => Render, GL_SELECT => Select, GL_FEEDBACK => Feedback });

#[derive(Default)]
pub struct RenderModeState {
    mode: RenderModeKind,
    selection: selection::SelectionState,
    feedback: feedback::FeedbackState,
}

/// A client array, and the words that `glRenderMode` copies to it when the mode ends.
#[derive(Default)]
struct ResultBuffer {
    /// The client array's address, or `None` until the client specifies one.
    address: Option<usize>,
    capacity: usize,
    words: Arena<u32>,
    has_overflowed: bool,
}

impl ResultBuffer {
    fn new(address: usize, size: GLsizei) -> GlResult<Self> {
        let capacity = ensure_non_negative("size", size)?;
        ensure!(address != 0 || capacity == 0, InvalidValue, "buffer is null, but size={size}")?;
        Ok(Self { address: Some(address), capacity, ..Self::default() })
    }

    fn write_words(&mut self, words: &[u32]) {
        self.append_words(words.len(), |destination| {
            destination.copy_from_slice(words);
            words.len()
        });
    }

    /// Calls `write` with space for `max_count` words. It returns the number that it wrote.
    #[inline(always)]
    fn append_words(&mut self, max_count: usize, write: impl FnOnce(&mut [u32]) -> usize) {
        let start = self.words.len();
        if self.words.reserve(max_count) {
            let end = start + write(self.words.grow(max_count));
            self.words.truncate(end.min(self.capacity));
            self.has_overflowed |= end > self.capacity;
        } else {
            self.has_overflowed = true;
        }
    }

    /// Copies the words to the client array. Returns `count`, or -1 after an overflow.
    fn copy_to_client(&mut self, count: usize, mut memory: impl ClientMemory) -> GlResult<GLint> {
        let count = if std::mem::take(&mut self.has_overflowed) { -1 } else { count as GLint };
        let bytes = bytemuck::cast_slice(&self.words);
        let range = ClientRange::from_array(self.address.unwrap_or(0), 1, bytes.len());
        let copied = range.and_then(|range| memory.write(range)).map(|out| out.copy_from_slice(bytes));
        self.words.truncate(0);
        copied?;
        Ok(count)
    }
}

impl RenderModeState {
    #[inline]
    pub fn draw_vertices(
        &mut self,
        renderer: &mut Renderer,
        state: VertexState,
        fragment: &Arc<FragmentState>,
        vertices: VertexSource,
        progress: &mut DrawProgress,
    ) -> ControlFlow<()> {
        match self.mode {
            RenderModeKind::Render => {
                renderer.queue_draw(state, fragment, vertices, progress)?;
            }
            RenderModeKind::Select => geometry::compute_depth_range(state, vertices)
                .into_iter()
                .for_each(|depth_range| self.record_hit(depth_range)),
            RenderModeKind::Feedback => geometry::capture_primitives(state, 1, vertices, &mut |primitive| {
                self.feedback.write_primitive(primitive)
            }),
        }
        ControlFlow::Continue(())
    }

    /// Records a selection hit with the window depths `depth_range`.
    pub fn record_hit(&mut self, depth_range: [f32; 2]) {
        if self.mode == RenderModeKind::Select {
            self.selection.record_hit(depth_range);
        }
    }

    /// Returns the address of the buffer whose pointer state is `name`.
    pub fn get_pointer(&self, name: GLenum) -> Option<usize> {
        match name {
            GL_SELECTION_BUFFER_POINTER => Some(self.selection.buffer.address.unwrap_or(0)),
            GL_FEEDBACK_BUFFER_POINTER => Some(self.feedback.buffer.address.unwrap_or(0)),
            _ => None,
        }
    }
}

impl Context {
    pub fn is_rendering(&self) -> bool {
        self.render_mode.mode == RenderModeKind::Render
    }

    pub fn set_render_mode(&mut self, mode: GLenum, memory: impl ClientMemory) -> GlResult<GLint> {
        let RenderModeState { mode: current, selection, feedback } = &mut self.render_mode;
        let mode = RenderModeKind::from_gl(mode)?;
        let has_buffer = match mode {
            RenderModeKind::Render => true,
            RenderModeKind::Select => selection.buffer.address.is_some(),
            RenderModeKind::Feedback => feedback.buffer.address.is_some(),
        };
        ensure!(has_buffer, InvalidOperation, "no buffer has been specified for mode={}", EnumName(mode.to_gl()))?;
        self.dirty |= DirtyFlags::INPUTS;
        match std::mem::replace(current, mode) {
            RenderModeKind::Render => Ok(0),
            RenderModeKind::Select => selection.finish_selection(memory),
            RenderModeKind::Feedback => feedback.buffer.copy_to_client(feedback.buffer.words.len(), memory),
        }
    }

    pub(super) fn query_render_mode_state(&self, name: GLenum) -> Option<StateValue> {
        let RenderModeState { mode, selection, feedback } = &self.render_mode;
        Some(match name {
            GL_RENDER_MODE => (*mode).into(),
            GL_SELECTION_BUFFER_SIZE => selection.buffer.capacity.into(),
            GL_NAME_STACK_DEPTH => selection.names.len().into(),
            GL_MAX_NAME_STACK_DEPTH => selection::MAX_NAME_STACK_DEPTH.into(),
            GL_FEEDBACK_BUFFER_SIZE => feedback.buffer.capacity.into(),
            GL_FEEDBACK_BUFFER_TYPE => feedback.feedback_type.into(),
            _ => return None,
        })
    }
}
