//! `glBegin`, `glEnd` and the current values (sections 2.6 and 2.7).
//!
//! Consecutive Begin/End blocks share one vertex batch. It is submitted when it is full, or before a command that
//! depends on it. Setters do not submit it: the batch uses the state snapshot, which is updated only by the next draw.
//!
//! The per-vertex commands run in the host's floating-point mode, so they must do no arithmetic.

mod recorder;

pub use recorder::{BATCH_VERTEX_COUNT, VertexRecorder, get_vertices_per_primitive};

use super::Context;
use super::enums::*;
use super::error::{GlError, GlResult, gl_error};
use super::list::VertexCommand;
use super::material;
use super::value::StateValue;
use crate::fragment::state::MAX_TEXTURE_UNITS;
use crate::geometry::DrawProgress;
use crate::geometry::input::{Attribute, AttributeSet, CurrentValues, Topology, VertexSource};
use crate::sys::FloatMode;
use glam::Vec4;
use std::ops::ControlFlow;

gl_enum!(Topology, "mode", "a primitive type", {
    GL_POINTS => Points,
    GL_LINES => Lines,
    GL_LINE_LOOP => LineLoop,
    GL_LINE_STRIP => LineStrip,
    GL_TRIANGLES => Triangles,
    GL_TRIANGLE_STRIP => TriangleStrip,
    GL_TRIANGLE_FAN => TriangleFan,
    GL_QUADS => Quads,
    GL_QUAD_STRIP => QuadStrip,
    GL_POLYGON => Polygon,
});

pub fn create_initial_values() -> CurrentValues {
    let mut values = [Vec4::W; Attribute::COUNT];
    values[Attribute::NORMAL.index()] = Vec4::new(0.0, 0.0, 1.0, 1.0);
    values[Attribute::COLOR.index()] = Vec4::ONE;
    values[Attribute::EDGE_FLAG.index()] = Vec4::new(1.0, 0.0, 0.0, 1.0);
    values[Attribute::INDEX.index()] = Vec4::new(1.0, 0.0, 0.0, 1.0);
    material::set_initial_values(&mut values);
    values
}

/// Returns `i` for the constant `GL_TEXTUREi`.
#[inline(always)]
pub fn get_texture_unit_index(texture: GLenum) -> GlResult<usize> {
    get_enum_index(texture, GL_TEXTURE0, MAX_TEXTURE_UNITS).ok_or_else(|| create_texture_unit_error(texture))
}

#[cold]
fn create_texture_unit_error(texture: GLenum) -> GlError {
    gl_error!(
        InvalidEnum,
        "texture={} is outside [GL_TEXTURE0, GL_TEXTURE{}]",
        EnumName(texture),
        MAX_TEXTURE_UNITS - 1
    )
}

impl Context {
    #[inline]
    pub fn begin_primitive(&mut self, mode: GLenum) -> GlResult {
        match Topology::from_gl(mode) {
            Err(error) => self.raise_or_compile_error(error),
            Ok(topology) if self.is_compiling() => self.compile_vertex_command(VertexCommand::Begin(topology)),
            Ok(topology) => self.begin_block(topology),
        }
    }

    #[inline]
    pub fn end_primitive(&mut self) -> GlResult {
        if self.is_compiling() { self.compile_vertex_command(VertexCommand::End) } else { self.end_block() }
    }

    #[inline(always)]
    pub fn emit_vertex(&mut self, position: Vec4) -> GlResult {
        if self.is_compiling() {
            self.compile_vertex_command(VertexCommand::Vertex(position))
        } else {
            self.add_vertex(position)
        }
    }

    #[inline(always)]
    pub fn set_attribute(&mut self, attribute: Attribute, value: Vec4) -> GlResult {
        if self.is_compiling() {
            return self.compile_vertex_command(VertexCommand::Set(attribute, value));
        }
        self.recorder.set_attribute(attribute, value);
        Ok(())
    }

    #[inline(always)]
    pub fn set_multi_tex_coord(&mut self, texture: GLenum, value: Vec4) -> GlResult {
        match get_texture_unit_index(texture) {
            Ok(unit) => self.set_attribute(Attribute::tex_coord(unit), value),
            Err(error) => self.raise_or_compile_error(error),
        }
    }

    /// `glRect`, from two opposite corners.
    pub fn draw_rect(&mut self, from: Vec4, to: Vec4) -> GlResult {
        self.begin_primitive(GL_QUADS)?;
        let corners = [from, from.with_x(to.x), to, from.with_y(to.y)];
        let added = corners.into_iter().try_for_each(|corner| self.emit_vertex(corner));
        self.end_primitive().and(added)
    }

    /// Executes a vertex command of a display list.
    #[inline]
    pub(super) fn execute_vertex_command(&mut self, command: VertexCommand) -> GlResult {
        match command {
            VertexCommand::Begin(topology) => self.begin_block(topology),
            VertexCommand::End => self.end_block(),
            VertexCommand::Vertex(position) => self.add_vertex(position),
            VertexCommand::Set(attribute, value) => {
                self.recorder.set_attribute(attribute, value);
                Ok(())
            }
        }
    }

    fn begin_block(&mut self, topology: Topology) -> GlResult {
        self.ensure_outside_begin_end()?;
        if self.recorder.should_split_for_material() {
            self.submit_batch();
        }
        self.prepare_to_draw()?;
        self.recorder.begin_block(topology);
        Ok(())
    }

    fn end_block(&mut self) -> GlResult {
        self.recorder.end_block()?;
        if self.recorder.vertex_count() >= BATCH_VERTEX_COUNT {
            self.submit_batch();
        }
        Ok(())
    }

    #[inline(always)]
    fn add_vertex(&mut self, position: Vec4) -> GlResult {
        if self.recorder.try_push_vertex(position) { Ok(()) } else { self.add_vertex_slow_path(position) }
    }

    /// Splits a long Begin/End block, so that vertex processing overlaps with the application's calls.
    #[cold]
    #[inline(never)]
    fn add_vertex_slow_path(&mut self, position: Vec4) -> GlResult {
        if let Some(topology) = self.recorder.find_split_topology() {
            self.end_block()?;
            self.begin_block(topology)?;
        }
        self.recorder.push_vertex(position)
    }

    /// Submits the pending vertex batch to the renderer.
    #[inline(always)]
    pub(super) fn submit_batch(&mut self) {
        if self.recorder.vertex_count() != 0 && !self.recorder.is_inside_block() {
            self.draw_batch();
        }
    }

    #[inline(never)]
    fn draw_batch(&mut self) {
        let _mode = FloatMode::standard();
        if self.debug.is_active() {
            self.check_normal_scaling();
        }
        let mut progress = DrawProgress::default();
        while let Some(Some(ControlFlow::Break(()))) =
            self.recorder.with_batch(self.snapshot.inputs(), |arrays, current| {
                let (state, fragment) = self.snapshot.get_draw_state(self.matrices.modelview(), current)?;
                Some(self.render_mode.draw_vertices(
                    &mut self.renderer,
                    state,
                    fragment,
                    VertexSource::Arrays(arrays),
                    &mut progress,
                ))
            })
        {
            self.flush_renderer();
        }
        self.recorder.start_batch();
        self.flush_if_over_budget();
    }

    pub(super) fn get_current_value(&self, attribute: Attribute) -> Vec4 {
        self.recorder.current()[attribute.index()]
    }

    /// Restores from `saved` the current values and materials of the attribute groups in `mask`.
    pub(super) fn restore_current_values(&mut self, saved: &CurrentValues, mask: GLbitfield) {
        for attribute in AttributeSet::ALL {
            if mask & if material::MATERIALS.contains(attribute) { GL_LIGHTING_BIT } else { GL_CURRENT_BIT } != 0 {
                self.recorder.set_attribute(attribute, saved[attribute.index()]);
            }
        }
    }

    pub(super) fn query_current_values(&self, name: GLenum) -> Option<StateValue> {
        Some(match name {
            GL_CURRENT_COLOR => StateValue::from_normalized(self.get_current_value(Attribute::COLOR)),
            GL_CURRENT_SECONDARY_COLOR => {
                StateValue::from_normalized(self.get_current_value(Attribute::SECONDARY_COLOR))
            }
            GL_CURRENT_NORMAL => StateValue::from_normalized(self.get_current_value(Attribute::NORMAL).truncate()),
            GL_CURRENT_TEXTURE_COORDS if self.state.texture.active < MAX_TEXTURE_UNITS => {
                self.get_current_value(Attribute::tex_coord(self.state.texture.active)).into()
            }
            GL_CURRENT_FOG_COORD => self.get_current_value(Attribute::FOG_COORD).x.into(),
            GL_EDGE_FLAG => (self.get_current_value(Attribute::EDGE_FLAG).x.to_bits() != 0).into(),
            _ => return None,
        })
    }
}
