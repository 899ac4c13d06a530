//! Parameter values of either integer or floating-point type.

use super::client_memory::Unaligned;
use super::enums::{GLenum, GlEnum};
use super::error::GlResult;
use super::number::GlNumber;
use glam::Vec4;

/// The one to four values of a command such as `glFogi` or `glLightfv`, padded with zeros.
#[derive(Clone, Copy, Debug)]
pub struct ParameterValues {
    /// The unconverted bits, so that per-vertex commands can forward floats without arithmetic.
    bits: [u32; 4],
    are_integers: bool,
}

impl ParameterValues {
    #[inline(always)]
    pub fn new<T: GlNumber>(values: &[Unaligned<T>]) -> Self {
        let mut bits = [0; 4];
        for (bits, &Unaligned(value)) in bits.iter_mut().zip(values) {
            *bits = if T::IS_INTEGER { value.into() as i32 as u32 } else { value.to_f32().to_bits() };
        }
        Self { bits, are_integers: T::IS_INTEGER }
    }

    #[inline(always)]
    fn convert_to_floats(self, convert: fn(i32) -> f32) -> Vec4 {
        let [a, b, c, d] = self.bits;
        let float = |bits| if self.are_integers { convert(bits as i32) } else { f32::from_bits(bits) };
        Vec4::new(float(a), float(b), float(c), float(d))
    }

    #[inline(always)]
    pub fn to_float(self) -> f32 {
        self.convert_to_floats(i32::to_f32).x
    }

    /// The first value, with integers mapped to [-1, 1].
    pub fn to_normalized(self) -> f32 {
        self.convert_to_floats(i32::to_normalized).x
    }

    pub fn to_integer(self) -> i32 {
        if self.are_integers { self.bits[0] as i32 } else { libm::roundf(self.to_float()) as i32 }
    }

    pub fn to_boolean(self) -> bool {
        self.to_float() != 0.0
    }

    pub fn to_constant(self) -> GLenum {
        self.to_integer() as GLenum
    }

    pub fn parse_enum<T: GlEnum>(self) -> GlResult<T> {
        T::from_gl(self.to_constant())
    }

    #[inline(always)]
    pub fn to_vector(self) -> Vec4 {
        self.convert_to_floats(i32::to_f32)
    }

    /// Maps integers to [-1, 1]. Does not clamp floats.
    #[inline(always)]
    pub fn to_color(self) -> Vec4 {
        self.convert_to_floats(i32::to_normalized)
    }
}
