//! The interface between a shader and the pipeline: input and output numbering, and texture lookups.
//!
//! Inputs and outputs are scalars, numbered `4 * slot + component`.

use super::limits::{MAX_FRAGMENT_COLORS, MAX_TEXTURE_COORDS, MAX_VARYING_FLOATS, MAX_VERTEX_ATTRIBS};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ShaderStage {
    Vertex,
    Fragment,
}

impl ShaderStage {
    pub const ALL: [Self; 2] = [Self::Vertex, Self::Fragment];

    pub fn name(self) -> &'static str {
        ["vertex", "fragment"][self as usize]
    }
}

/// The slots of a vertex shader's inputs. The conventional attributes have the numbers of the generic attributes that
/// ARB_vertex_program lets them alias.
pub mod attribute_slot {
    pub const POSITION: usize = 0;
    pub const WEIGHT: usize = 1;
    pub const NORMAL: usize = 2;
    pub const COLOR: usize = 3;
    pub const SECONDARY_COLOR: usize = 4;
    pub const FOG_COORD: usize = 5;
    pub const TEX_COORD: usize = 8;
    pub const GENERIC: usize = 16;
    pub const COUNT: usize = GENERIC + super::MAX_VERTEX_ATTRIBS;
}

/// The slots of a vertex shader's outputs and of a fragment shader's inputs.
pub mod varying_slot {
    /// The clip coordinates of a vertex, or the window coordinates and 1/w of a fragment.
    pub const POSITION: usize = 0;
    pub const COLOR: usize = 1;
    pub const SECONDARY_COLOR: usize = 2;
    pub const BACK_COLOR: usize = 3;
    pub const BACK_SECONDARY_COLOR: usize = 4;
    pub const FOG_COORD: usize = 5;
    pub const POINT_SIZE: usize = 6;
    pub const CLIP_VERTEX: usize = 7;
    /// The lane mask of front-facing fragments.
    pub const FRONT_FACING: usize = 8;
    pub const POINT_COORD: usize = 9;
    /// A mask of the lanes whose results matter. Loops do not wait for the others.
    pub const LIVE: usize = 10;
    pub const TEX_COORD: usize = 11;
    pub const GENERIC: usize = TEX_COORD + super::MAX_TEXTURE_COORDS;
    pub const COUNT: usize = GENERIC + super::MAX_VARYING_FLOATS / 4;
}

/// The slots of a fragment shader's outputs.
pub mod result_slot {
    pub const DEPTH: usize = 0;
    /// The lane mask of discarded fragments.
    pub const DISCARD: usize = 1;
    /// The color for every draw buffer.
    pub const COLOR: usize = 2;
    /// The color for the first draw buffer.
    pub const DATA: usize = 3;
    pub const COUNT: usize = DATA + super::MAX_FRAGMENT_COLORS;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum SamplerTarget {
    D1,
    D2,
    D3,
    Cube,
    Rectangle,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SamplerType {
    pub target: SamplerTarget,
    pub is_shadow: bool,
}

impl SamplerType {
    /// The number of coordinates, without the reference depth.
    pub fn dimension_count(self) -> usize {
        match self.target {
            SamplerTarget::D1 => 1,
            SamplerTarget::D2 | SamplerTarget::Rectangle => 2,
            SamplerTarget::D3 | SamplerTarget::Cube => 3,
        }
    }
}

/// A sampler of a shader.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SamplerBinding {
    /// The word of uniform storage that holds the index of its texture image unit.
    pub word: u32,
    pub sampler_type: SamplerType,
}

/// The source of a lookup's level of detail.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum LodSource {
    /// The differences of the coordinates within each quad.
    Implicit,
    /// Like `Implicit`, plus a bias operand after the coordinates.
    Bias,
    /// The operand after the coordinates.
    Explicit,
    /// The operands after the coordinates: the three derivatives in x, then the three in y.
    Gradients,
}

/// A texture lookup, whose operands are values of the IR or registers of the executor.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ShaderLookup<T> {
    /// An index into the shader's samplers.
    pub sampler: usize,
    pub lod_source: LodSource,
    /// s, t and r after any projection, then the operands of `lod_source`. The reference depth is r. A coordinate that
    /// the sampler's type lacks repeats s.
    pub operands: arrayvec::ArrayVec<T, 9>,
}
