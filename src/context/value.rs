//! The results of state queries.

use super::client_memory::Unaligned;
use super::enums::GlEnum;
use super::number::GlNumber;
use crate::sys::FloatMode;
use glam::{Mat4, Vec3, Vec4};

/// A query result before conversion to the requested type. Constructing one involves no arithmetic, so `glGet` changes
/// the floating-point mode only for a conversion.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum StateValue {
    Integers { components: [i64; 4], count: usize },
    Floats { components: [f32; 4], count: usize, is_normalized: bool },
    Doubles { components: [f64; 4], count: usize, is_normalized: bool },
    Matrix(Mat4),
}

impl StateValue {
    /// Creates a color, normal or depth value, for which integer queries map [-1, 1] to their full range.
    #[inline]
    pub fn from_normalized(value: impl Into<Self>) -> Self {
        let mut value = value.into();
        if let Self::Floats { is_normalized, .. } | Self::Doubles { is_normalized, .. } = &mut value {
            *is_normalized = true;
        }
        value
    }

    /// Creates a bit mask value, for which integer queries preserve all bits.
    pub fn from_mask(bits: u32) -> Self {
        (bits as i32).into()
    }

    #[inline]
    pub fn component_count(&self) -> usize {
        match *self {
            Self::Integers { count, .. } | Self::Floats { count, .. } | Self::Doubles { count, .. } => count,
            Self::Matrix(_) => 16,
        }
    }

    /// `results` must have [`Self::component_count`] elements.
    #[inline(always)]
    pub fn convert_into<T: GlNumber>(&self, results: &mut [Unaligned<T>]) {
        let is_f32 = !T::IS_INTEGER && size_of::<T>() == size_of::<f32>();
        match self {
            Self::Integers { components, .. } if T::IS_INTEGER => {
                convert_components(components, results, T::from_integer)
            }
            Self::Floats { components, .. } if is_f32 => convert_components(components, results, bytemuck::cast),
            Self::Matrix(matrix) if is_f32 => convert_components(matrix.as_ref(), results, bytemuck::cast),
            _ => self.convert_type(results),
        }
    }

    #[inline(never)]
    fn convert_type<T: GlNumber>(&self, results: &mut [Unaligned<T>]) {
        match self {
            Self::Integers { components, .. } => {
                let _mode = FloatMode::standard();
                convert_components(components, results, T::from_integer);
            }
            Self::Floats { components, is_normalized, .. } => convert_floats(components, *is_normalized, results),
            Self::Doubles { components, is_normalized, .. } => convert_floats(components, *is_normalized, results),
            Self::Matrix(matrix) => convert_floats(matrix.as_ref(), false, results),
        }
    }
}

#[inline(always)]
fn convert_components<A: Copy, B: Copy, const N: usize>(
    components: &[A; N],
    results: &mut [Unaligned<B>],
    convert: impl Fn(A) -> B,
) {
    // A short value may have been stored component by component, and a vector load would stall on store forwarding.
    match results.first_chunk_mut().filter(|_| N > 4) {
        Some(results) => *results = components.map(|component| Unaligned(convert(component))),
        None => results.iter_mut().zip(components).for_each(|(result, &component)| result.0 = convert(component)),
    }
}

#[inline(always)]
fn convert_floats<A: GlNumber, B: GlNumber, const N: usize>(
    components: &[A; N],
    is_normalized: bool,
    results: &mut [Unaligned<B>],
) {
    let _mode = FloatMode::standard();
    convert_components(components, results, |component| B::from_state(component.into(), is_normalized));
}

/// A query result with too many components for a [`StateValue`].
pub struct FloatArray(pub Vec<f32>);

macro_rules! values_from {
    ($($type:ty => $variant:ident $($flag:ident)?;)+) => {$(
        impl<const N: usize> From<[$type; N]> for StateValue {
            #[inline]
            fn from(values: [$type; N]) -> Self {
                const { assert!(N <= 4) };
                let components = std::array::from_fn(|index| values.get(index).copied().unwrap_or_default() as _);
                Self::$variant { components, count: N, $($flag: false)? }
            }
        }

        impl From<$type> for StateValue {
            #[inline]
            fn from(value: $type) -> Self {
                [value].into()
            }
        }
    )+};
}

values_from! {
    bool => Integers;
    u8 => Integers;
    u16 => Integers;
    i32 => Integers;
    u32 => Integers;
    u64 => Integers;
    usize => Integers;
    f32 => Floats is_normalized;
    f64 => Doubles is_normalized;
}

impl From<Vec3> for StateValue {
    #[inline]
    fn from(vector: Vec3) -> Self {
        vector.to_array().into()
    }
}

impl From<Vec4> for StateValue {
    #[inline]
    fn from(vector: Vec4) -> Self {
        vector.to_array().into()
    }
}

impl From<Mat4> for StateValue {
    #[inline]
    fn from(matrix: Mat4) -> Self {
        Self::Matrix(matrix)
    }
}

impl<T: GlEnum> From<T> for StateValue {
    fn from(value: T) -> Self {
        value.to_gl().into()
    }
}
