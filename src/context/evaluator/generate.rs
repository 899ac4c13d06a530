//! Generates vertices from the enabled evaluator maps (section 5.1), through the immediate-mode path.

use super::bezier::BezierPatch;
use crate::context::Context;
use crate::context::enums::*;
use crate::context::error::{GlResult, ensure, ensure_enum};
use crate::geometry::input::Attribute;
use crate::geometry::state::PolygonMode;
use crate::sys::FloatMode;
use glam::Vec4;

/// The maximum number of grid points in one `glEvalMesh`.
const MAX_MESH_POINTS: u64 = 1 << 26;

/// Indexes the maps.
#[derive(Clone, Copy, PartialEq)]
enum MapDimension {
    Curve,
    Surface,
}

/// Returns the unit surface normal, given a homogeneous point and its partial derivatives.
fn compute_surface_normal(point: Vec4, derivatives: [Vec4; 2]) -> Vec4 {
    // The quotient rule, without its positive denominator.
    let [u_tangent, v_tangent] = derivatives.map(|derivative| (derivative * point.w - point * derivative.w).truncate());
    u_tangent.cross(v_tangent).normalize_or_zero().extend(1.0)
}

fn check_mesh_size(ranges: &[[GLint; 2]]) -> GlResult {
    let point_counts = ranges.iter().map(|&[first, last]| (i64::from(last) - i64::from(first) + 1).max(1) as u64);
    let point_count = point_counts.fold(1, u64::saturating_mul);
    ensure!(
        point_count <= MAX_MESH_POINTS,
        OutOfMemory,
        "the mesh has {point_count} points, over the limit of {MAX_MESH_POINTS}"
    )
}

impl Context {
    /// Returns the enabled map of `dimension` with the highest target in `first..=last`, given as `GL_MAP1_*` targets.
    #[inline(always)]
    fn find_enabled_map(&self, dimension: MapDimension, first: GLenum, last: GLenum) -> Option<&BezierPatch> {
        let enabled = self.enables.get_evaluator_map_mask(dimension == MapDimension::Surface)
            & ((2 << (last - GL_MAP1_COLOR_4)) - 1);
        let kind = enabled.checked_ilog2().filter(|&kind| kind >= first - GL_MAP1_COLOR_4)?;
        Some(&self.evaluator_maps.0[dimension as usize][kind as usize])
    }

    /// Emits one vertex. The current values are not changed.
    fn evaluate_vertex(&mut self, dimension: MapDimension, coordinates: [f32; 2]) -> GlResult {
        let Some(positions) = self.find_enabled_map(dimension, GL_MAP1_VERTEX_3, GL_MAP1_VERTEX_4) else {
            return Ok(());
        };
        let _mode = FloatMode::standard();
        let (position, derivatives) = positions.evaluate_point(coordinates);
        let evaluate_map =
            |first, last| self.find_enabled_map(dimension, first, last).map(|map| map.evaluate_point(coordinates).0);
        let normal = if dimension == MapDimension::Surface && self.enables.is_enabled(GL_AUTO_NORMAL) {
            Some(compute_surface_normal(position, derivatives))
        } else {
            evaluate_map(GL_MAP1_NORMAL, GL_MAP1_NORMAL)
        };
        let mut values = [
            normal,
            evaluate_map(GL_MAP1_COLOR_4, GL_MAP1_COLOR_4),
            evaluate_map(GL_MAP1_INDEX, GL_MAP1_INDEX),
            evaluate_map(GL_MAP1_TEXTURE_COORD_1, GL_MAP1_TEXTURE_COORD_4),
        ];
        self.swap_generated_attributes(&mut values);
        let result = self.emit_vertex(position);
        self.swap_generated_attributes(&mut values);
        result
    }

    /// Swaps the generated normal, color, index and texture coordinates with the current values.
    #[inline(always)]
    fn swap_generated_attributes(&mut self, values: &mut [Option<Vec4>; 4]) {
        for (attribute, value) in
            [Attribute::NORMAL, Attribute::COLOR, Attribute::INDEX, Attribute::tex_coord(0)].into_iter().zip(values)
        {
            if let Some(value) = value {
                let new = std::mem::replace(value, self.get_current_value(attribute));
                self.recorder.set_attribute(attribute, new);
            }
        }
    }

    fn evaluate_on_curve_grid(&mut self, i: GLint) -> GlResult {
        self.evaluate_vertex(MapDimension::Curve, [self.state.grids.curve.get_coordinate(i), 0.0])
    }

    fn evaluate_on_surface_grid(&mut self, [i, j]: [GLint; 2]) -> GlResult {
        let [u, v] = self.state.grids.surface;
        self.evaluate_vertex(MapDimension::Surface, [u.get_coordinate(i), v.get_coordinate(j)])
    }

    pub fn eval_coord_1(&mut self, coordinates: Vec4) -> GlResult {
        self.compile_or_execute_per_vertex(move |gl| gl.evaluate_vertex(MapDimension::Curve, [coordinates.x, 0.0]))
    }

    pub fn eval_coord_2(&mut self, coordinates: Vec4) -> GlResult {
        self.compile_or_execute_per_vertex(move |gl| {
            gl.evaluate_vertex(MapDimension::Surface, [coordinates.x, coordinates.y])
        })
    }

    pub fn eval_point_1(&mut self, i: GLint) -> GlResult {
        self.compile_or_execute_per_vertex(move |gl| gl.evaluate_on_curve_grid(i))
    }

    pub fn eval_point_2(&mut self, point: [GLint; 2]) -> GlResult {
        self.compile_or_execute_per_vertex(move |gl| gl.evaluate_on_surface_grid(point))
    }

    /// Emits one Begin/End block with a vertex for each of `points`.
    fn evaluate_block<P>(
        &mut self,
        topology: GLenum,
        mut points: impl Iterator<Item = P>,
        evaluate: fn(&mut Self, P) -> GlResult,
    ) -> GlResult {
        self.begin_primitive(topology)?;
        let result = points.try_for_each(|point| evaluate(self, point));
        self.end_primitive().and(result)
    }

    pub fn eval_mesh_1(&mut self, mode: GLenum, range @ [first, last]: [GLint; 2]) -> GlResult {
        ensure_enum(matches!(mode, GL_POINT | GL_LINE), "mode", mode, "GL_POINT or GL_LINE")?;
        check_mesh_size(&[range])?;
        let topology = if mode == GL_POINT { GL_POINTS } else { GL_LINE_STRIP };
        self.evaluate_block(topology, first..=last, Self::evaluate_on_curve_grid)
    }

    pub fn eval_mesh_2(&mut self, mode: GLenum, [i1, i2, j1, j2]: [GLint; 4]) -> GlResult {
        let mode = PolygonMode::from_gl(mode)?;
        check_mesh_size(&[[i1, i2], [j1, j2]])?;
        let evaluate = Self::evaluate_on_surface_grid;
        let row = |j| (i1..=i2).map(move |i| [i, j]);
        let column = |i| (j1..=j2).map(move |j| [i, j]);
        match mode {
            PolygonMode::Point => self.evaluate_block(GL_POINTS, (j1..=j2).flat_map(row), evaluate),
            PolygonMode::Line => {
                (j1..=j2).try_for_each(|j| self.evaluate_block(GL_LINE_STRIP, row(j), evaluate))?;
                (i1..=i2).try_for_each(|i| self.evaluate_block(GL_LINE_STRIP, column(i), evaluate))
            }
            PolygonMode::Fill => (j1..j2).try_for_each(|j| {
                self.evaluate_block(GL_QUAD_STRIP, row(j).flat_map(|[i, j]| [[i, j], [i, j + 1]]), evaluate)
            }),
        }
    }
}
