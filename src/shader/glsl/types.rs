//! The types of GLSL (section 4.1). A value is a sequence of scalars: columns, fields and elements in order.

use crate::shader::interface::{SamplerTarget, SamplerType};
use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BaseType {
    Bool,
    Int,
    Float,
}

/// A scalar, a vector of `rows`, or a matrix.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct NumericType {
    pub scalar: BaseType,
    pub rows: usize,
    pub columns: usize,
}

impl NumericType {
    pub fn scalar_count(self) -> usize {
        self.rows * self.columns
    }

    pub fn is_matrix(self) -> bool {
        self.columns > 1
    }
}

#[derive(Debug, PartialEq, Eq, Hash)]
pub struct StructType {
    pub name: String,
    /// The name, type and scalar offset of each field.
    pub fields: Vec<(String, GlslType, usize)>,
    field_indices: BTreeMap<String, usize>,
    size: usize,
    /// The nesting depth: 1 if no field is a structure.
    pub depth: usize,
    has_sampler: bool,
    has_array: bool,
}

impl StructType {
    pub fn new(name: &str, members: impl IntoIterator<Item = (String, GlslType)>) -> Self {
        let (mut fields, mut size) = (Vec::new(), 0usize);
        for (name, field_type) in members {
            let offset = size;
            size = size.saturating_add(field_type.scalar_count());
            fields.push((name, field_type, offset));
        }
        let types = || fields.iter().map(|(_, field_type, _)| field_type);
        let get_depth = |field_type: &GlslType| match field_type.strip_array() {
            GlslType::Struct(inner) => inner.depth,
            _ => 0,
        };
        Self {
            name: name.into(),
            field_indices: fields.iter().enumerate().map(|(index, (name, ..))| (name.clone(), index)).collect(),
            size,
            depth: 1 + types().map(get_depth).max().unwrap_or(0),
            has_sampler: types().any(GlslType::has_sampler),
            has_array: types().any(GlslType::has_array),
            fields,
        }
    }

    pub fn find_field(&self, name: &str) -> Option<(&GlslType, usize)> {
        let (_, field_type, offset) = &self.fields[*self.field_indices.get(name)?];
        Some((field_type, *offset))
    }

    pub fn has_duplicate_fields(&self) -> bool {
        self.field_indices.len() < self.fields.len()
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum GlslType {
    Void,
    Numeric(NumericType),
    Sampler(SamplerType),
    Struct(Arc<StructType>),
    /// An array. A length of 0 denotes an implicitly sized array.
    Array(Arc<GlslType>, usize),
}

const SAMPLER_NAMES: [(&str, SamplerTarget); 5] = [
    ("1D", SamplerTarget::D1),
    ("2D", SamplerTarget::D2),
    ("3D", SamplerTarget::D3),
    ("Cube", SamplerTarget::Cube),
    ("2DRect", SamplerTarget::Rectangle),
];

/// The target whose name, as in `sampler2DRect` or `texture2DRect`, is the longest prefix of `text`, and the rest.
pub fn split_sampler_target(text: &str) -> Option<(SamplerTarget, &str)> {
    SAMPLER_NAMES.iter().rev().find_map(|&(name, target)| Some((target, text.strip_prefix(name)?)))
}

impl GlslType {
    pub const BOOL: Self = Self::vector(BaseType::Bool, 1);
    pub const INT: Self = Self::vector(BaseType::Int, 1);
    pub const FLOAT: Self = Self::float_vector(1);

    pub const fn vector(scalar: BaseType, rows: usize) -> Self {
        Self::Numeric(NumericType { scalar, rows, columns: 1 })
    }

    pub const fn float_vector(rows: usize) -> Self {
        Self::vector(BaseType::Float, rows)
    }

    pub const fn matrix(columns: usize, rows: usize) -> Self {
        Self::Numeric(NumericType { scalar: BaseType::Float, rows, columns })
    }

    pub fn into_array(self, length: usize) -> Self {
        Self::Array(Arc::new(self), length)
    }

    /// The type that a keyword of GLSL `version` names.
    pub fn from_keyword(keyword: &str, version: u32) -> Option<Self> {
        let size = |digit: &u8| usize::from(digit - b'0');
        Some(match keyword.as_bytes() {
            b"void" => Self::Void,
            b"float" => Self::FLOAT,
            b"int" => Self::INT,
            b"bool" => Self::BOOL,
            [b'v', b'e', b'c', rows @ b'2'..=b'4'] => Self::float_vector(size(rows)),
            [b'i', b'v', b'e', b'c', rows @ b'2'..=b'4'] => Self::vector(BaseType::Int, size(rows)),
            [b'b', b'v', b'e', b'c', rows @ b'2'..=b'4'] => Self::vector(BaseType::Bool, size(rows)),
            [b'm', b'a', b't', rows @ b'2'..=b'4'] => Self::matrix(size(rows), size(rows)),
            [b'm', b'a', b't', columns @ b'2'..=b'4', b'x', rows @ b'2'..=b'4'] if version >= 120 => {
                Self::matrix(size(columns), size(rows))
            }
            _ => match split_sampler_target(keyword.strip_prefix("sampler")?)? {
                (SamplerTarget::D3 | SamplerTarget::Cube, "Shadow") => return None,
                (target, suffix @ ("" | "Shadow")) => {
                    Self::Sampler(SamplerType { target, is_shadow: !suffix.is_empty() })
                }
                _ => return None,
            },
        })
    }

    /// The number of scalars. A sampler is one.
    pub fn scalar_count(&self) -> usize {
        match self {
            Self::Void => 0,
            Self::Numeric(numeric) => numeric.scalar_count(),
            Self::Sampler(_) => 1,
            Self::Struct(structure) => structure.size,
            Self::Array(element, length) => element.scalar_count().saturating_mul(*length),
        }
    }

    pub fn as_numeric(&self) -> Option<NumericType> {
        if let Self::Numeric(numeric) = self { Some(*numeric) } else { None }
    }

    /// Returns the element type of an array, or `self` for any other type.
    pub fn strip_array(&self) -> &Self {
        if let Self::Array(element, _) = self { element } else { self }
    }

    pub fn is_array(&self) -> bool {
        matches!(self, Self::Array(..))
    }

    pub fn is_unsized(&self) -> bool {
        matches!(self, Self::Array(_, 0))
    }

    pub fn has_sampler(&self) -> bool {
        match self.strip_array() {
            Self::Struct(structure) => structure.has_sampler,
            other => matches!(other, Self::Sampler(_)),
        }
    }

    pub fn has_array(&self) -> bool {
        self.is_array() || matches!(self, Self::Struct(structure) if structure.has_array)
    }

    /// Whether this type converts implicitly to `target`. GLSL 1.20 converts integers to floats (section 4.1.10).
    pub fn is_convertible_to(&self, target: &Self, version: u32) -> bool {
        match self {
            Self::Numeric(NumericType { scalar: BaseType::Int, rows, .. }) if version >= 120 => {
                self == target || Self::float_vector(*rows) == *target
            }
            _ => self == target,
        }
    }
}

impl fmt::Display for GlslType {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Void => write!(formatter, "void"),
            Self::Numeric(NumericType { scalar, rows, columns }) => match (rows, columns) {
                (1, _) => write!(formatter, "{}", ["bool", "int", "float"][*scalar as usize]),
                (_, 1) => write!(formatter, "{}vec{rows}", ["b", "i", ""][*scalar as usize]),
                _ if rows == columns => write!(formatter, "mat{rows}"),
                _ => write!(formatter, "mat{columns}x{rows}"),
            },
            Self::Sampler(SamplerType { target, is_shadow }) => {
                write!(
                    formatter,
                    "sampler{}{}",
                    SAMPLER_NAMES[*target as usize].0,
                    if *is_shadow { "Shadow" } else { "" }
                )
            }
            Self::Struct(structure) => write!(formatter, "struct {}", structure.name),
            Self::Array(element, 0) => write!(formatter, "{element}[]"),
            Self::Array(element, length) => write!(formatter, "{element}[{length}]"),
        }
    }
}
