//! The functions and constants of the headers. Every argument is passed as a [`RawArgument`].

/// An integer, an address, or the bits of a float.
pub type RawArgument = i64;

pub struct Function {
    pub name: &'static str,
    pub return_type: &'static str,
    pub parameters: &'static [Parameter],
    pub invoke: unsafe fn(&[RawArgument]) -> RawArgument,
}

/// For a pointer, `c_type` is the pointee type.
pub struct Parameter {
    pub name: &'static str,
    pub c_type: &'static str,
    pub size: usize,
    pub is_float: bool,
    pub is_pointer: bool,
    pub is_const: bool,
}

pub use tables::{CONSTANTS, FUNCTIONS};

#[allow(unused, clippy::all, clippy::undocumented_unsafe_blocks, reason = "generated")]
mod tables {
    use super::{Function, Parameter};

    include!(concat!(env!("OUT_DIR"), "/api.rs"));
}

pub fn find_function(name: &str) -> &'static Function {
    &FUNCTIONS[FUNCTIONS.binary_search_by_key(&name, |function| function.name).expect(name)]
}

/// GL constants are named without their `GL_` prefix.
pub fn find_constant(name: &str) -> RawArgument {
    CONSTANTS[CONSTANTS.binary_search_by_key(&name, |find_constant| find_constant.0).expect(name)].1
}

impl Parameter {
    /// Converts `value` to this parameter's type as C would, and returns its bits.
    pub fn encode_value(&self, value: f64) -> RawArgument {
        match (self.is_float, self.size) {
            (true, 4) => (value as f32).to_bits().into(),
            (true, _) => value.to_bits() as RawArgument,
            (false, 8) => value as RawArgument,
            (false, _) => (value as RawArgument as i32).into(),
        }
    }

    pub fn format_argument(&self, argument: RawArgument) -> String {
        match (self.is_pointer, self.is_float, self.size) {
            (false, true, 4) => format!("{:?}", f32::from_bits(argument as u32)),
            (false, true, _) => format!("{:?}", f64::from_bits(argument as u64)),
            _ if self.is_pointer || self.c_type == "GLenum" => format!("{argument:#x}"),
            _ => argument.to_string(),
        }
    }
}
