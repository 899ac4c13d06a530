//! An immutable description of the geometry pipeline, as a draw captures it.
//!
//! State that changes between most draws is not here: the modelview matrix is recorded with each draw, and materials
//! are vertex attributes. Positions, directions and planes are in eye coordinates.

use crate::image::Rect;
pub use crate::raster::{LineState, LineStipple, PolygonOffset};
use glam::{Mat4, Vec3, Vec4};

pub const MAX_LIGHTS: usize = 8;
pub const MAX_CLIP_PLANES: usize = 8;
pub const MAX_VIEWPORT_SIZE: usize = crate::image::MAX_IMAGE_SIZE;
/// The range of point sizes and line widths.
pub const MIN_WIDTH: f32 = 1.0;
pub const MAX_WIDTH: f32 = 255.0;

#[derive(Clone, Debug, PartialEq)]
pub struct GeometryState {
    pub projection: Mat4,
    pub viewport: Rect,
    pub depth_range: [f32; 2],
    pub depth_clamp: bool,
    pub clip_control: ClipControl,
    /// `GL_CLAMP_VERTEX_COLOR` is in effect.
    pub clamps_color: bool,
    pub clip_planes: Vec<Vec4>,
    /// The vertex shader. If present, it replaces `lighting` and `tex_coords`.
    pub shader: Option<super::VertexShaderState>,
    pub normal_scaling: NormalScaling,
    pub lighting: Option<Lighting>,
    pub flat_shading: bool,
    /// Color-index mode: vertices have indices instead of colors.
    pub color_index: bool,
    /// Only the units that generate coordinates, or whose matrix is not the identity.
    pub tex_coords: Vec<TexCoordTransform>,
    /// Fog uses the fog coordinate instead of the distance from the eye.
    pub fog_from_coordinate: bool,
    pub point: PointState,
    pub line: LineState,
    pub polygon: PolygonState,
}

/// `ARB_clip_control`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ClipControl {
    /// `GL_UPPER_LEFT`: y is negated after the perspective division.
    pub is_y_flipped: bool,
    /// `GL_ZERO_TO_ONE`: the near plane is at z = 0 instead of z = -w.
    pub is_depth_zero_to_one: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NormalScaling {
    None,
    Rescale,
    Normalize,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Lighting {
    pub lights: Vec<Light>,
    pub scene_ambient: Vec4,
    pub local_viewer: bool,
    pub two_sided: bool,
    pub separate_specular: bool,
    /// The material attributes that track the current color.
    pub color_material: super::input::AttributeSet,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Light {
    pub ambient: Vec4,
    pub diffuse: Vec4,
    pub specular: Vec4,
    pub position: Vec4,
    pub spot_direction: Vec3,
    pub spot_exponent: f32,
    /// The spot cutoff angle in degrees. 180 disables the spotlight.
    pub spot_cutoff: f32,
    /// The constant, linear and quadratic attenuation factors.
    pub attenuation: [f32; 3],
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TexCoordTransform {
    pub unit: usize,
    /// The generation modes for s, t, r and q.
    pub generate: [Option<TexGen>; 4],
    pub matrix: Option<Mat4>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TexGen {
    ObjectLinear(Vec4),
    EyeLinear(Vec4),
    SphereMap,
    ReflectionMap,
    NormalMap,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PointState {
    pub size: f32,
    pub min_size: f32,
    pub max_size: f32,
    pub fade_threshold: f32,
    /// The constant, linear and quadratic attenuation factors.
    pub attenuation: [f32; 3],
    pub smooth: bool,
    pub sprite: bool,
    /// `GL_POINT_SPRITE_COORD_ORIGIN` is `GL_LOWER_LEFT`.
    pub is_origin_lower_left: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PolygonState {
    pub front_is_clockwise: bool,
    /// The modes of front and back faces, or `None` for a culled face.
    pub modes: [Option<PolygonMode>; 2],
    pub smooth: bool,
    pub offset: PolygonOffset,
    /// Indexed by [`PolygonMode`].
    pub offset_enabled: [bool; 3],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PolygonMode {
    Point,
    Line,
    Fill,
}
