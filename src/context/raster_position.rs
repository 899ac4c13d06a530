//! The current raster position (section 2.13).

use super::Context;
use super::enums::*;
use super::error::GlResult;
use super::number::clamp_to_unit;
use super::value::StateValue;
use crate::fragment::state::MAX_TEXTURE_UNITS;
use crate::geometry::input::{Attribute, VertexState};
use crate::geometry::{self, WindowVertex};
use glam::{Vec2, Vec4};

#[derive(Clone)]
pub struct RasterPosition {
    vertex: WindowVertex,
    is_valid: bool,
}

impl Default for RasterPosition {
    fn default() -> Self {
        Self::from_color(Vec4::ONE)
    }
}

impl RasterPosition {
    pub fn from_color(color: Vec4) -> Self {
        let tex_coords = [Vec4::W; MAX_TEXTURE_UNITS];
        let vertex = WindowVertex { position: Vec4::W, color, secondary_color: Vec4::W, fog: 0.0, tex_coords };
        Self { vertex, is_valid: true }
    }

    pub fn color(&self) -> Vec4 {
        self.vertex.color
    }
}

impl Context {
    pub fn set_raster_position(&mut self, position: Vec4) -> GlResult {
        let geometry = self.get_geometry_state()?;
        let state =
            VertexState { geometry: &geometry, modelview: self.matrices.modelview(), current: self.recorder.current() };
        match geometry::compute_raster_position(state, position) {
            Some(vertex) => self.set_raster_vertex(vertex),
            None => self.state.raster.is_valid = false,
        }
        Ok(())
    }

    pub fn set_window_position(&mut self, position: Vec4) {
        let [near, far] = self.state.viewport.depth_range;
        self.set_raster_vertex(WindowVertex {
            position: position.with_z((near + f64::from(clamp_to_unit(position.z)) * (far - near)) as f32),
            color: self.get_current_color(),
            secondary_color: self.clamp_vertex_color(self.get_current_value(Attribute::SECONDARY_COLOR)),
            fog: if self.state.fog.from_coordinate { self.get_current_value(Attribute::FOG_COORD).x } else { 0.0 },
            tex_coords: std::array::from_fn(|unit| self.get_current_value(Attribute::tex_coord(unit))),
        });
    }

    fn set_raster_vertex(&mut self, vertex: WindowVertex) {
        self.state.raster = RasterPosition { vertex, is_valid: true };
        self.render_mode.record_hit([vertex.position.z; 2]);
    }

    /// Returns the raster position with its associated data, or `None` if it is invalid.
    pub(super) fn get_raster_vertex(&self) -> Option<WindowVertex> {
        self.state.raster.is_valid.then_some(self.state.raster.vertex)
    }

    pub(super) fn move_raster_position(&mut self, offset: Vec2) {
        if self.state.raster.is_valid {
            self.state.raster.vertex.position += offset.extend(0.0).extend(0.0);
        }
    }

    pub(super) fn query_raster_position_state(&self, name: GLenum) -> Option<StateValue> {
        let RasterPosition { vertex, is_valid } = &self.state.raster;
        Some(match name {
            GL_CURRENT_RASTER_POSITION => vertex.position.into(),
            GL_CURRENT_RASTER_POSITION_VALID => (*is_valid).into(),
            GL_CURRENT_RASTER_DISTANCE => vertex.fog.into(),

            GL_CURRENT_RASTER_SECONDARY_COLOR => StateValue::from_normalized(vertex.secondary_color),
            GL_CURRENT_RASTER_TEXTURE_COORDS => (*vertex.tex_coords.get(self.state.texture.active)?).into(),
            _ => return None,
        })
    }
}
