//! State derived for vertex processing, computed once for all the draws that share a [`GeometryState`].

use super::input::{Attribute, AttributeSet};
use super::lighting::DerivedLighting;
use super::state::{GeometryState, MAX_WIDTH, PolygonMode, TexCoordTransform, TexGen};
use super::vertex_shader::{DerivedVertexShader, VaryingRequest};
use crate::fragment::VertexLayout;
use crate::fragment::state::{FragmentState, MAX_TEXTURE_UNITS};
use crate::image::{DepthType, Rect};
use crate::raster::{GUARD_BAND, RasterState};
use crate::sys::settings::has_fast_paths;
use arrayvec::ArrayVec;
use glam::{Vec2, Vec3};

pub struct DerivedVertexState<'a> {
    pub(super) state: &'a GeometryState,
    pub(super) layout: VertexLayout,
    /// The texture units whose coordinates are in `layout`, with their transforms.
    pub(super) units: ArrayVec<(usize, Option<&'a TexCoordTransform>), MAX_TEXTURE_UNITS>,
    pub(super) lights: Option<DerivedLighting>,
    pub(super) shader: Option<DerivedVertexShader<'a>>,
    pub(super) needs_normal: bool,
    pub(super) needs_eye: bool,
    pub(super) point_size_varies: bool,
    /// Fragments are not shaded, so the fields other than the position are left undefined.
    pub(super) is_position_only: bool,
    /// The viewport transform, from normalized device coordinates to window coordinates.
    pub(super) scale: Vec3,
    pub(super) offset: Vec3,
    /// Triangles are clipped only beyond this extent, in normalized device coordinates.
    pub(super) guard_band: Vec2,
    /// `None` for feedback and selection, which report all primitives and clip them to the view volume.
    pub(super) raster: Option<RasterParameters>,
}

#[derive(Clone, Copy)]
pub(super) struct RasterParameters {
    /// An index into [`Bins::draw_states`].
    pub state_index: u16,
    pub bounds: Rect,
    pub polygon_bounds: Rect,
    /// Polygons can cover pixels whose centers are up to half a pixel outside: with antialiasing or multisampling.
    pub has_half_pixel_margin: bool,
    pub is_multisampled: bool,
    pub depth_type: DepthType,
}

impl<'a> DerivedVertexState<'a> {
    /// Derives the state for commands that will be drawn with `raster`, whose index in their bins is `state_index`.
    pub fn for_drawing(state: &'a GeometryState, raster: &RasterState, state_index: u16) -> Self {
        let fragment = &*raster.fragment.state;
        let mut derived = Self::new(
            state,
            VaryingRequest {
                layout: raster.fragment.layout,
                needs_primary_color: fragment.needs_primary_color(),
                modulation: raster.fragment.get_modulation(),
            },
            fragment.iter_coordinate_sets(),
        );
        derived.guard_band = GUARD_BAND / derived.scale.truncate().abs().max(Vec2::ONE);
        derived.point_size_varies = raster.point.size.is_none();
        derived.raster = Some(RasterParameters {
            state_index,
            bounds: fragment.bounds,
            polygon_bounds: raster.polygon_bounds,
            has_half_pixel_margin: state.polygon.smooth || raster.is_multisampled(),
            is_multisampled: raster.is_multisampled(),
            depth_type: fragment.depth_type,
        });
        let is_shaded = raster.fragment.writes_color || raster.fragment.late_depth_test;
        derived.is_position_only = !is_shaded && !derived.point_size_varies && has_fast_paths();
        if derived.is_position_only { derived.without_lighting() } else { derived }
    }

    pub(super) fn new(
        state: &'a GeometryState,
        request: VaryingRequest,
        mut coordinate_sets: impl Iterator<Item = usize>,
    ) -> Self {
        let shader =
            state.shader.as_ref().map(|shader| DerivedVertexShader::new(state, shader, request, &mut coordinate_sets));
        let layout = request.layout;
        let units: ArrayVec<_, _> = coordinate_sets.map(|unit| (unit, state.get_tex_coord_transform(unit))).collect();
        let generators =
            || units.iter().flat_map(|(_, transform)| *transform).flat_map(|transform| transform.generate).flatten();
        let lights = state.lighting.as_ref().map(|lighting| DerivedLighting::new(lighting, state.color_index));
        let (viewport, [near, far]) = (state.viewport, state.depth_range);
        let scale = Vec3::new(viewport.width() as f32, viewport.height() as f32, far - near) / 2.0;
        let (mut scale, mut offset) = (scale, Vec3::new(viewport.x0 as f32, viewport.y0 as f32, near) + scale);
        if state.clip_control.is_y_flipped {
            scale.y = -scale.y;
        }
        if state.clip_control.is_depth_zero_to_one {
            (scale.z, offset.z) = (far - near, near);
        }
        Self {
            state,
            layout,
            needs_normal: lights.is_some() || generators().any(TexGen::uses_normal),
            needs_eye: layout.scalars.is_some()
                || lights.as_ref().is_some_and(DerivedLighting::needs_position)
                || generators().any(TexGen::uses_eye),
            point_size_varies: false,
            is_position_only: false,
            units,
            lights,
            shader,
            scale,
            offset,
            guard_band: Vec2::ONE,
            raster: None,
        }
    }

    #[inline(always)]
    pub(super) fn has_two_sides(&self) -> bool {
        self.lights.as_ref().is_some_and(|lights| lights.two_sided)
            || self.shader.as_ref().is_some_and(|shader| shader.has_two_sides)
    }

    pub(super) fn without_lighting(self) -> Self {
        Self { lights: None, needs_normal: false, needs_eye: false, ..self }
    }

    /// Whether the viewport is so far from the scissor box that even the widest line cannot touch it.
    pub(super) fn is_outside_scissor(&self) -> bool {
        let (viewport, margin) = (self.state.viewport, MAX_WIDTH as i32);
        self.raster.is_some_and(|RasterParameters { bounds, .. }| {
            let padded_bounds =
                Rect { x0: bounds.x0 - margin, y0: bounds.y0 - margin, x1: bounds.x1 + margin, y1: bounds.y1 + margin };
            bounds.is_empty()
                || viewport.x0 > padded_bounds.x1
                || viewport.x1 < padded_bounds.x0
                || viewport.y0 > padded_bounds.y1
                || viewport.y1 < padded_bounds.y0
        })
    }
}

impl GeometryState {
    /// The attribute that supplies the color when lighting is off.
    #[inline]
    pub fn color_attribute(&self) -> Attribute {
        if self.color_index { Attribute::INDEX } else { Attribute::COLOR }
    }

    fn get_tex_coord_transform(&self, unit: usize) -> Option<&TexCoordTransform> {
        self.tex_coords.iter().find(|transform| transform.unit == unit)
    }

    /// Whether front faces are clockwise in window coordinates. Flipping y does not change which face is the front.
    #[inline(always)]
    pub(super) fn is_front_clockwise_in_window(&self) -> bool {
        self.polygon.front_is_clockwise != self.clip_control.is_y_flipped
    }

    /// Whether both faces use `GL_FILL` without antialiasing, so that edge flags have no effect.
    pub(super) fn is_fill_mode_aliased(&self) -> bool {
        !self.polygon.smooth && self.polygon.modes.iter().flatten().all(|&mode| mode == PolygonMode::Fill)
    }
}

/// The attributes that drawing with this state reads.
pub fn get_used_attributes(state: &GeometryState, fragment: &FragmentState) -> AttributeSet {
    if let Some(shader) = &state.shader {
        let attributes = shader.get_used_attributes();
        return if state.is_fill_mode_aliased() { attributes } else { attributes.with_attribute(Attribute::EDGE_FLAG) };
    }
    let generates_from_normal =
        state.tex_coords.iter().flat_map(|transform| transform.generate).flatten().any(TexGen::uses_normal);
    let optional = [
        (Attribute::NORMAL, state.lighting.is_some() || generates_from_normal),
        (state.color_attribute(), state.lighting.is_none()),
        (Attribute::SECONDARY_COLOR, state.lighting.is_none() && fragment.needs_secondary_color()),
        (Attribute::FOG_COORD, state.fog_from_coordinate),
        (Attribute::EDGE_FLAG, !state.is_fill_mode_aliased()),
    ];
    let materials = state
        .lighting
        .iter()
        .flat_map(|lit| DerivedLighting::get_material_attributes(lit, state.color_index))
        .flatten();
    let tex_coords = fragment.iter_coordinate_sets().map(Attribute::tex_coord);
    let used = optional.into_iter().filter_map(|(attribute, is_used)| is_used.then_some(attribute));
    used.chain(materials)
        .chain(tex_coords)
        .fold(AttributeSet::EMPTY.with_attribute(Attribute::POSITION), AttributeSet::with_attribute)
}
