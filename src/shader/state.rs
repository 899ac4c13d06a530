//! The GL state that shaders can read, as 4-vectors. Both front ends bind uniform storage to these, and the context
//! supplies their values.

/// Named as in tables X.3 of ARB_vertex_program. `is_back` selects the back face's material.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum StateVector {
    MatrixRow {
        matrix: StateMatrix,
        is_inverse: bool,
        is_transposed: bool,
        row: u8,
    },
    /// A column of the inverse transpose of the modelview matrix's upper left 3×3.
    NormalMatrixColumn(u8),
    /// The factor of `GL_RESCALE_NORMAL`, in x.
    NormalScale,
    Material {
        is_back: bool,
        property: LightingProperty,
    },
    Light {
        light: u8,
        property: LightingProperty,
    },
    LightProduct {
        light: u8,
        is_back: bool,
        property: LightingProperty,
    },
    LightModelAmbient,
    SceneColor {
        is_back: bool,
    },
    TexGenPlane {
        unit: u8,
        is_eye: bool,
        coordinate: u8,
    },
    TexEnvColor(u8),
    FogColor,
    /// Fog density, start, end and 1 / (end - start).
    FogParameters,
    ClipPlane(u8),
    /// Size, minimum, maximum and fade threshold.
    PointSize,
    PointAttenuation,
    /// Near, far, far - near and 1.
    DepthRange,
    Environment(u16),
    Local(u16),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum StateMatrix {
    Modelview,
    Projection,
    ModelviewProjection,
    Texture(u8),
    Program(u8),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum LightingProperty {
    Ambient,
    Diffuse,
    Specular,
    Emission,
    Shininess,
    Position,
    /// The three factors, then the spot exponent.
    Attenuation,
    /// The direction, then the cosine of the cutoff.
    SpotDirection,
    /// The spot cutoff angle in degrees, in x.
    SpotCutoff,
    HalfVector,
}

/// Consecutive words of uniform storage that mirror components of a state vector.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct StateBinding {
    pub word: usize,
    pub vector: StateVector,
    pub components: std::ops::Range<usize>,
}

impl StateBinding {
    pub fn depends_on_material(&self) -> bool {
        matches!(
            self.vector,
            StateVector::Material { .. } | StateVector::LightProduct { .. } | StateVector::SceneColor { .. }
        )
    }
}
