//! Rasterization state of points, lines and polygons (sections 3.3 to 3.5).

use super::Context;
use super::enums::*;
use super::error::{GlError, GlResult, ensure, ensure_enum};
use super::parameter_values::ParameterValues;
use super::snapshot::DirtyFlags;
use super::value::StateValue;
use crate::geometry::input::Side;
use crate::geometry::state::{LineState, LineStipple, MAX_WIDTH, PointState, PolygonMode, PolygonOffset, PolygonState};
use crate::tile::SUBPIXELS;

/// The granularity of antialiased point sizes and line widths.
const WIDTH_GRANULARITY: f32 = 0.125;

#[derive(Clone, Copy, PartialEq)]
pub enum FaceSelection {
    Front,
    Back,
    Both,
}

gl_enum!(FaceSelection, "face", "GL_FRONT, GL_BACK or GL_FRONT_AND_BACK", { GL_FRONT => Front, GL_BACK => Back, GL_FRONT_AND_BACK => Both });
gl_enum!(PolygonMode, "mode", "a polygon mode", { GL_POINT => Point, GL_LINE => Line, GL_FILL => Fill });

impl FaceSelection {
    #[inline(always)]
    pub fn to_sides(self) -> &'static [Side] {
        match self {
            Self::Front => &[Side::Front],
            Self::Back => &[Side::Back],
            Self::Both => &[Side::Front, Side::Back],
        }
    }
}

/// The `smooth` and `sprite` fields are unused here: lowering takes them from the capabilities.
#[derive(Clone)]
pub struct PointAttributes(PointState);

#[derive(Clone)]
pub struct LineAttributes {
    width: f32,
    stipple: LineStipple,
}

#[derive(Clone)]
pub struct PolygonAttributes {
    cull_face: FaceSelection,
    front_is_clockwise: bool,
    modes: [PolygonMode; 2],
    /// The `factor` and `units` of `glPolygonOffset`.
    offset: [f32; 2],
}

impl Default for PointAttributes {
    fn default() -> Self {
        Self(PointState {
            size: 1.0,
            min_size: 0.0,
            max_size: MAX_WIDTH,
            fade_threshold: 1.0,
            attenuation: [1.0, 0.0, 0.0],
            smooth: false,
            sprite: false,
            is_origin_lower_left: false,
        })
    }
}

impl Default for LineAttributes {
    fn default() -> Self {
        Self { width: 1.0, stipple: LineStipple { pattern: !0, factor: 1 } }
    }
}

impl Default for PolygonAttributes {
    fn default() -> Self {
        Self {
            cull_face: FaceSelection::Back,
            front_is_clockwise: false,
            modes: [PolygonMode::Fill; 2],
            offset: [0.0; 2],
        }
    }
}

/// Returns the number of values of the point parameter `name`.
pub fn get_value_count(name: GLenum) -> usize {
    if name == GL_POINT_DISTANCE_ATTENUATION { 3 } else { 1 }
}

impl Context {
    pub fn set_point_size(&mut self, size: f32) -> GlResult {
        ensure!(size > 0.0, InvalidValue, "size={size} is not positive")?;
        self.dirty.assign_state(DirtyFlags::GEOMETRY, &mut self.state.points.0.size, size);
        Ok(())
    }

    pub fn set_point_parameter(&mut self, name: GLenum, params: ParameterValues) -> GlResult {
        let mut points = self.state.points.0;
        let size = params.to_float();
        let check_size = || ensure!(size >= 0.0, InvalidValue, "{}={size} is negative", EnumName(name)).map(|()| size);
        match name {
            GL_POINT_SIZE_MIN => points.min_size = check_size()?,
            GL_POINT_SIZE_MAX => points.max_size = check_size()?,
            GL_POINT_FADE_THRESHOLD_SIZE => points.fade_threshold = check_size()?,
            GL_POINT_DISTANCE_ATTENUATION => points.attenuation = params.to_vector().truncate().into(),
            GL_POINT_SPRITE_COORD_ORIGIN => {
                let origin = params.to_constant();
                ensure!(
                    matches!(origin, GL_LOWER_LEFT | GL_UPPER_LEFT),
                    InvalidValue,
                    "param={} is not an origin",
                    EnumName(origin)
                )?;
                points.is_origin_lower_left = origin == GL_LOWER_LEFT;
            }
            _ => return Err(GlError::invalid_enum("pname", name, "a point parameter")),
        }
        self.dirty.assign_state(DirtyFlags::GEOMETRY, &mut self.state.points.0, points);
        Ok(())
    }

    pub fn set_line_width(&mut self, width: f32) -> GlResult {
        ensure!(width > 0.0, InvalidValue, "width={width} is not positive")?;
        self.dirty.assign_state(DirtyFlags::GEOMETRY, &mut self.state.lines.width, width);
        Ok(())
    }

    pub fn set_line_stipple(&mut self, factor: i32, pattern: u16) {
        let stipple = LineStipple { pattern, factor: factor.clamp(1, 256) as u16 };
        self.dirty.assign_state(DirtyFlags::GEOMETRY, &mut self.state.lines.stipple, stipple);
    }

    pub fn set_cull_face(&mut self, face: GLenum) -> GlResult {
        self.dirty.assign_state(
            DirtyFlags::GEOMETRY,
            &mut self.state.polygons.cull_face,
            FaceSelection::from_gl(face)?,
        );
        Ok(())
    }

    pub fn set_front_face(&mut self, winding: GLenum) -> GlResult {
        ensure_enum(matches!(winding, GL_CW | GL_CCW), "mode", winding, "GL_CW or GL_CCW")?;
        self.dirty.assign_state(DirtyFlags::GEOMETRY, &mut self.state.polygons.front_is_clockwise, winding == GL_CW);
        Ok(())
    }

    pub fn set_polygon_mode(&mut self, face: GLenum, mode: GLenum) -> GlResult {
        let mode = PolygonMode::from_gl(mode)?;
        for &side in FaceSelection::from_gl(face)?.to_sides() {
            self.dirty.assign_state(DirtyFlags::GEOMETRY, &mut self.state.polygons.modes[side as usize], mode);
        }
        Ok(())
    }

    pub fn set_polygon_offset(&mut self, factor: f32, units: f32) {
        self.dirty.assign_state(DirtyFlags::GEOMETRY, &mut self.state.polygons.offset, [factor, units]);
    }

    pub(super) fn lower_points(&self) -> PointState {
        let [smooth, sprite] =
            [GL_POINT_SMOOTH, GL_POINT_SPRITE_ARB].map(|capability| self.enables.is_enabled(capability));
        PointState { smooth, sprite, ..self.state.points.0 }
    }

    pub(super) fn lower_lines(&self) -> LineState {
        let LineAttributes { width, stipple } = self.state.lines;
        let stipple = self.enables.is_enabled(GL_LINE_STIPPLE).then_some(stipple);
        LineState { width: width.min(MAX_WIDTH), smooth: self.enables.is_enabled(GL_LINE_SMOOTH), stipple }
    }

    pub(super) fn lower_polygons(&self) -> PolygonState {
        let PolygonAttributes { cull_face: culled, front_is_clockwise, modes, offset: [offset_factor, offset_units] } =
            self.state.polygons;
        let is_drawn = |side| !(self.enables.is_enabled(GL_CULL_FACE) && culled.to_sides().contains(&side));
        let offsets = [GL_POLYGON_OFFSET_POINT, GL_POLYGON_OFFSET_LINE, GL_POLYGON_OFFSET_FILL];
        PolygonState {
            front_is_clockwise,
            modes: [Side::Front, Side::Back].map(|side| is_drawn(side).then_some(modes[side as usize])),
            smooth: self.enables.is_enabled(GL_POLYGON_SMOOTH),
            offset: PolygonOffset { factor: offset_factor, units: offset_units },
            offset_enabled: offsets.map(|capability| self.enables.is_enabled(capability)),
        }
    }

    pub(super) fn query_primitive_state(&self, name: GLenum) -> Option<StateValue> {
        let (points, lines, polygons) = (&self.state.points.0, &self.state.lines, &self.state.polygons);
        Some(match name {
            GL_POINT_SIZE => points.size.into(),
            GL_POINT_SPRITE_COORD_ORIGIN => {
                if points.is_origin_lower_left { GL_LOWER_LEFT } else { GL_UPPER_LEFT }.into()
            }
            GL_POINT_SIZE_MIN => points.min_size.into(),
            GL_POINT_SIZE_MAX => points.max_size.into(),
            GL_POINT_FADE_THRESHOLD_SIZE => points.fade_threshold.into(),
            GL_POINT_DISTANCE_ATTENUATION => points.attenuation.into(),
            GL_LINE_WIDTH => lines.width.into(),
            GL_LINE_STIPPLE_PATTERN => lines.stipple.pattern.into(),
            GL_LINE_STIPPLE_REPEAT => lines.stipple.factor.into(),
            GL_CULL_FACE_MODE => polygons.cull_face.into(),
            GL_FRONT_FACE => if polygons.front_is_clockwise { GL_CW } else { GL_CCW }.into(),
            GL_POLYGON_MODE => polygons.modes.map(GlEnum::to_gl).into(),
            GL_POLYGON_OFFSET_FACTOR => polygons.offset[0].into(),
            GL_POLYGON_OFFSET_UNITS => polygons.offset[1].into(),
            GL_SUBPIXEL_BITS => SUBPIXELS.ilog2().into(),
            GL_ALIASED_POINT_SIZE_RANGE | GL_ALIASED_LINE_WIDTH_RANGE => [1.0, MAX_WIDTH].into(),
            GL_SMOOTH_POINT_SIZE_RANGE | GL_SMOOTH_LINE_WIDTH_RANGE => [1.0, MAX_WIDTH].into(),
            GL_SMOOTH_POINT_SIZE_GRANULARITY | GL_SMOOTH_LINE_WIDTH_GRANULARITY => WIDTH_GRANULARITY.into(),
            _ => return None,
        })
    }
}
