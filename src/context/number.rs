//! Numeric type conversions (sections 2.3.1 and 6.1.2).

use std::convert::identity;

/// A numeric type of GL command arguments and query results.
pub trait GlNumber: bytemuck::Pod + Into<f64> {
    const IS_INTEGER: bool;

    fn to_f32(self) -> f32;

    /// Converts a color or normal component (table 2.9).
    fn to_normalized(self) -> f32;

    /// Converts integer state to a query result. Uses no floating-point operation if `Self` is an integer.
    fn from_integer(value: i64) -> Self;

    /// Converts floating-point state to a query result.
    fn from_state(value: f64, is_normalized: bool) -> Self;
}

macro_rules! numbers {
    ($($type:ty: $is_integer:literal, $to_normalized:expr, $from_integer:expr, $from_state:expr;)+) => {$(
        impl GlNumber for $type {
            const IS_INTEGER: bool = $is_integer;

            #[inline(always)]
            fn to_f32(self) -> f32 {
                self as f32
            }

            #[inline(always)]
            fn to_normalized(self) -> f32 {
                $to_normalized(self)
            }

            #[inline(always)]
            fn from_integer(value: i64) -> Self {
                $from_integer(value) as Self
            }

            #[inline(always)]
            fn from_state(value: f64, is_normalized: bool) -> Self {
                $from_state(value, is_normalized) as Self
            }
        }
    )+};
}

numbers! {
    i8: true, |value| normalize_signed(value, u8::MAX), identity, prepare_rounding;
    i16: true, |value| normalize_signed(value, u16::MAX), identity, prepare_rounding;
    i32: true, |value| normalize_signed(value, u32::MAX), |value: i64| value.min(i32::MAX.into()), prepare_rounding;
    // No query returns `GLubyte`, so `u8` represents `GLboolean` in query results.
    u8: true, |value| NORMALIZED_BYTES[usize::from(value)], |value| value != 0, |value, _| value != 0.0;
    u16: true, |value| normalize_unsigned(value, u16::MAX), identity, prepare_rounding;
    u32: true, |value| normalize_unsigned(value, u32::MAX), |value: i64| value.min(u32::MAX.into()), prepare_rounding;
    f32: false, identity, identity, |value, _| value;
    f64: false, |value| value as f32, identity, |value, _| value;
}

/// A table, so that `glColor3ub` does no arithmetic.
static NORMALIZED_BYTES: [f32; 256] = {
    let mut table = [0.0; 256];
    let mut byte = 0;
    while byte < 256 {
        table[byte] = byte as f32 / 255.0;
        byte += 1;
    }
    table
};

#[inline]
fn normalize_unsigned(value: impl Into<f64>, max: impl Into<f64>) -> f32 {
    (value.into() / max.into()) as f32
}

#[inline]
fn normalize_signed(value: impl Into<f64>, max: impl Into<f64>) -> f32 {
    normalize_unsigned(2.0 * value.into() + 1.0, max)
}

/// Returns the value whose truncation is the integer query result.
#[inline]
fn prepare_rounding(value: f64, is_normalized: bool) -> f64 {
    if is_normalized { (value * f64::from(u32::MAX) - 1.0) / 2.0 } else { value + 0.5f64.next_down().copysign(value) }
}

/// Clamps to [0, 1], as GL does with its `clampf` arguments. NaN becomes 0.
pub fn clamp_to_unit(value: f32) -> f32 {
    if value > 0.0 { value.min(1.0) } else { 0.0 }
}
