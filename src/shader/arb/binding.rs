//! The bindings of attributes, results and parameters.

use super::{AssemblyParser, AssemblyResult};
use crate::shader::interface::{attribute_slot, result_slot, varying_slot};
use crate::shader::limits::*;
use crate::shader::state::{LightingProperty, StateMatrix, StateVector};
use std::ops::RangeInclusive;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum ParameterBinding {
    /// The bits of four floats.
    Constant([u32; 4]),
    State(StateVector),
}

const COLORS: [(&str, LightingProperty); 3] = [
    ("ambient", LightingProperty::Ambient),
    ("diffuse", LightingProperty::Diffuse),
    ("specular", LightingProperty::Specular),
];

impl AssemblyParser<'_> {
    fn accept_back_face(&mut self) -> bool {
        self.scanner.accept_choice(&[("front", false), ("back", true)]) == Some(true)
    }

    /// Parses an optional color type. Returns 1 for `.secondary`, and otherwise 0.
    fn accept_color_type(&mut self) -> usize {
        self.scanner.accept_choice(&[("primary", 0), ("secondary", 1)]).unwrap_or(0)
    }

    /// Parses `vertex.*` or `fragment.*`, and returns the input slot.
    pub(super) fn parse_attribute_binding(&mut self) -> AssemblyResult<usize> {
        self.scanner.expect_token(self.stage.name())?;
        let slot = if self.is_vertex() { self.parse_vertex_attribute()? } else { self.parse_fragment_attribute()? };
        self.bound_inputs |= 1 << slot;
        if self.is_vertex() && self.bound_inputs & self.bound_inputs >> attribute_slot::GENERIC != 0 {
            return self
                .scanner
                .create_error("the program binds both a generic attribute and the conventional one that it aliases");
        }
        self.counts.attributes = self.bound_inputs.count_ones() as usize;
        Ok(slot)
    }

    fn parse_vertex_attribute(&mut self) -> AssemblyResult<usize> {
        use attribute_slot::*;
        let names = [
            ("position", POSITION),
            ("normal", NORMAL),
            ("color", COLOR),
            ("fogcoord", FOG_COORD),
            ("texcoord", TEX_COORD),
            ("attrib", GENERIC),
        ];
        Ok(match self.scanner.expect_choice(&names)? {
            COLOR => COLOR + self.accept_color_type(),
            TEX_COORD => TEX_COORD + self.scanner.accept_index(MAX_TEXTURE_COORDS)?,
            GENERIC => GENERIC + self.scanner.expect_index(MAX_VERTEX_ATTRIBS)?,
            slot => slot,
        })
    }

    fn parse_fragment_attribute(&mut self) -> AssemblyResult<usize> {
        use varying_slot::*;
        Ok(
            match self.scanner.expect_choice(&[
                ("position", POSITION),
                ("color", COLOR),
                ("fogcoord", FOG_COORD),
                ("texcoord", TEX_COORD),
            ])? {
                COLOR => COLOR + self.accept_color_type(),
                TEX_COORD => TEX_COORD + self.scanner.accept_index(MAX_TEXTURE_COORDS)?,
                slot => slot,
            },
        )
    }

    /// Parses `result.*`, and returns the output slot.
    pub(super) fn parse_result_binding(&mut self) -> AssemblyResult<usize> {
        use varying_slot::*;
        self.scanner.expect_token("result")?;
        if !self.is_vertex() {
            return Ok(
                match self.scanner.expect_choice(&[("color", result_slot::COLOR), ("depth", result_slot::DEPTH)])? {
                    result_slot::COLOR if self.options.has_draw_buffers => {
                        result_slot::DATA + self.scanner.accept_index(MAX_FRAGMENT_COLORS)?
                    }
                    slot => slot,
                },
            );
        }
        let names = [
            ("position", POSITION),
            ("color", COLOR),
            ("fogcoord", FOG_COORD),
            ("pointsize", POINT_SIZE),
            ("texcoord", TEX_COORD),
        ];
        Ok(match self.scanner.expect_choice(&names)? {
            POSITION if self.options.is_position_invariant => {
                return self.scanner.create_error("a position-invariant program cannot bind `result.position`");
            }
            COLOR => (if self.accept_back_face() { BACK_COLOR } else { COLOR }) + self.accept_color_type(),
            TEX_COORD => TEX_COORD + self.scanner.accept_index(MAX_TEXTURE_COORDS)?,
            slot => slot,
        })
    }

    /// Parses a constant, `state.*` or `program.*`. Only an item of an array, `is_multiple`, may be several vectors.
    pub(super) fn parse_parameter_binding(&mut self, is_multiple: bool) -> AssemblyResult<Vec<ParameterBinding>> {
        let vectors = if self.scanner.accept_token("program") {
            let is_local = self.scanner.expect_choice(&[("env", false), ("local", true)])?;
            let limit = if is_local { MAX_PROGRAM_LOCAL_PARAMETERS } else { MAX_PROGRAM_ENV_PARAMETERS };
            let to_vector = if is_local { StateVector::Local } else { StateVector::Environment };
            self.parse_range(limit, is_multiple)?.map(|index| to_vector(index as u16)).collect()
        } else if !self.scanner.accept_token("state") {
            return Ok(vec![ParameterBinding::Constant(self.parse_constant()?.map(f32::to_bits))]);
        } else if self.scanner.accept_member("matrix") {
            self.parse_matrix_rows(is_multiple)?
        } else {
            vec![self.parse_state_vector()?]
        };
        Ok(vectors.into_iter().map(ParameterBinding::State).collect())
    }

    fn parse_constant(&mut self) -> AssemblyResult<[f32; 4]> {
        if !self.scanner.accept_token("{") {
            return Ok([self.scanner.expect_float()?; 4]);
        }
        let mut vector = [0.0, 0.0, 0.0, 1.0];
        for (index, component) in vector.iter_mut().enumerate() {
            if index > 0 && !self.scanner.accept_token(",") {
                break;
            }
            *component = self.scanner.expect_float()?;
        }
        self.scanner.expect_token("}").map(|()| vector)
    }

    fn parse_range(&mut self, limit: usize, is_multiple: bool) -> AssemblyResult<RangeInclusive<usize>> {
        self.scanner.expect_token("[")?;
        let first = self.scanner.expect_integer_below(limit)?;
        let last = if is_multiple && self.scanner.accept_token("..") {
            self.scanner.expect_integer_below(limit)?
        } else {
            first
        };
        if last < first {
            return self.scanner.create_error(format_args!("the range {first}..{last} is reversed"));
        }
        self.scanner.expect_token("]").map(|()| first..=last)
    }

    fn parse_matrix_rows(&mut self, is_multiple: bool) -> AssemblyResult<Vec<StateVector>> {
        use StateMatrix::*;
        let names = [
            ("modelview", Modelview),
            ("projection", Projection),
            ("mvp", ModelviewProjection),
            ("texture", Texture(0)),
            ("program", Program(0)),
        ];
        let matrix = match self.scanner.expect_choice(&names)? {
            Modelview => self.scanner.accept_index(1).map(|_| Modelview)?,
            Texture(_) => Texture(self.scanner.accept_index(MAX_TEXTURE_COORDS)? as u8),
            Program(_) => Program(self.scanner.expect_index(MAX_PROGRAM_MATRICES)? as u8),
            matrix => matrix,
        };
        let modifiers = [("inverse", (true, false)), ("transpose", (false, true)), ("invtrans", (true, true))];
        let (is_inverse, is_transposed) = self.scanner.accept_choice(&modifiers).unwrap_or_default();
        let rows = match self.scanner.accept_member("row") {
            true => self.parse_range(4, is_multiple)?,
            false if is_multiple => 0..=3,
            false => return self.scanner.create_member_error(["row"]),
        };
        Ok(rows.map(|row| StateVector::MatrixRow { matrix, is_inverse, is_transposed, row: row as u8 }).collect())
    }

    fn parse_state_vector(&mut self) -> AssemblyResult<StateVector> {
        use {LightingProperty::*, StateVector::*};
        let common_names = ["material", "light", "lightmodel", "lightprod", "fog"].iter();
        let names =
            common_names.chain(if self.is_vertex() { &["texgen", "clip", "point"][..] } else { &["texenv", "depth"] });
        Ok(match self.scanner.expect_choice(&names.map(|&name| (name, name)).collect::<Vec<_>>())? {
            "material" => {
                let properties = [&COLORS[..], &[("emission", Emission), ("shininess", Shininess)]].concat();
                Material { is_back: self.accept_back_face(), property: self.scanner.expect_choice(&properties)? }
            }
            "light" => {
                let others = [
                    ("position", Position),
                    ("attenuation", Attenuation),
                    ("spot", SpotDirection),
                    ("half", HalfVector),
                ];
                let light = self.scanner.expect_index(LIGHT_COUNT)? as u8;
                let property = self.scanner.expect_choice(&[&COLORS[..], &others].concat())?;
                if property == SpotDirection {
                    self.scanner.expect_choice(&[("direction", ())])?;
                }
                Light { light, property }
            }
            "lightmodel" if self.scanner.accept_member("ambient") => LightModelAmbient,
            "lightmodel" => {
                let is_back = self.accept_back_face();
                self.scanner.expect_choice(&[("scenecolor", SceneColor { is_back })])?
            }
            "lightprod" => LightProduct {
                light: self.scanner.expect_index(LIGHT_COUNT)? as u8,
                is_back: self.accept_back_face(),
                property: self.scanner.expect_choice(&COLORS)?,
            },
            "fog" => self.scanner.expect_choice(&[("color", FogColor), ("params", FogParameters)])?,
            "texgen" => TexGenPlane {
                unit: self.scanner.accept_index(MAX_TEXTURE_COORDS)? as u8,
                is_eye: self.scanner.expect_choice(&[("eye", true), ("object", false)])?,
                coordinate: self.scanner.expect_choice(&[("s", 0), ("t", 1), ("r", 2), ("q", 3)])?,
            },
            "clip" => {
                let plane = self.scanner.expect_index(CLIP_PLANE_COUNT)? as u8;
                self.scanner.expect_choice(&[("plane", ClipPlane(plane))])?
            }
            "point" => self.scanner.expect_choice(&[("size", PointSize), ("attenuation", PointAttenuation)])?,
            "texenv" => {
                let unit = self.scanner.accept_index(FIXED_TEXTURE_UNIT_COUNT)? as u8;
                self.scanner.expect_choice(&[("color", TexEnvColor(unit))])?
            }
            _ => self.scanner.expect_choice(&[("range", DepthRange)])?,
        })
    }
}
