//! Converts the components of client pixels to and from normalized values (tables 2.9 and 4.7) or indices (table 4.6).

use super::{DataType, PixelFormat};
use bytemuck::Pod;
use glam::Vec4;

pub(super) trait Component: Pod {
    fn to_normalized(self) -> f64;
    /// Converts `fraction`, clamped to [0, 1], to a component.
    fn from_normalized(fraction: f64) -> Self;
    /// Like [`Self::from_normalized`], but clamps only to the range of the type.
    #[inline(always)]
    fn from_unclamped(fraction: f64) -> Self {
        Self::from_normalized(fraction)
    }
    fn to_index(self) -> u32;
    fn from_index(index: u32) -> Self;
}

/// Clamps to [0, 1], with 0 for NaN, in a form that vectorizes.
#[inline(always)]
pub fn saturate(value: f64) -> f64 {
    let value = if value > 0.0 { value } else { 0.0 };
    if value < 1.0 { value } else { 1.0 }
}

/// Adding 1.5 × 2^52 leaves the nearest integer in the low bits, which vectorizes where `as` does not.
#[inline(always)]
fn round_to_u32(value: f64) -> u32 {
    (value + 6_755_399_441_055_744.0).to_bits() as u32
}

/// Returns the fixed-point number nearest to `fraction`, where `max` represents 1.
#[inline(always)]
pub fn quantize(fraction: f64, max: u32) -> u32 {
    round_to_u32(saturate(fraction) * f64::from(max))
}

macro_rules! integer_elements {
    ($($unsigned:ty, $signed:ty;)*) => {$(
        impl Component for $unsigned {
            #[inline(always)]
            fn to_normalized(self) -> f64 {
                f64::from(self) * (1.0 / f64::from(Self::MAX))
            }
            #[inline(always)]
            fn from_normalized(fraction: f64) -> Self {
                quantize(fraction, Self::MAX.into()) as Self
            }
            #[inline(always)]
            fn to_index(self) -> u32 {
                self.into()
            }
            #[inline(always)]
            fn from_index(index: u32) -> Self {
                index as Self
            }
        }

        impl Component for $signed {
            #[inline(always)]
            fn to_normalized(self) -> f64 {
                (2.0 * f64::from(self) + 1.0) * (1.0 / f64::from(<$unsigned>::MAX))
            }
            #[inline(always)]
            fn from_normalized(fraction: f64) -> Self {
                round_to_u32((saturate(fraction) * f64::from(<$unsigned>::MAX) - 1.0) / 2.0) as Self
            }
            #[inline(always)]
            fn from_unclamped(fraction: f64) -> Self {
                round_to_u32((fraction.clamp(-1.0, 1.0) * f64::from(<$unsigned>::MAX) - 1.0) / 2.0) as Self
            }
            #[inline(always)]
            fn to_index(self) -> u32 {
                self as u32
            }
            #[inline(always)]
            fn from_index(index: u32) -> Self {
                index as Self & Self::MAX
            }
        }
    )*};
}

integer_elements! { u8, i8; u16, i16; u32, i32; }

impl Component for f32 {
    #[inline(always)]
    fn to_normalized(self) -> f64 {
        self.into()
    }
    #[inline(always)]
    fn from_normalized(fraction: f64) -> Self {
        saturate(fraction) as Self
    }
    #[inline(always)]
    fn from_unclamped(fraction: f64) -> Self {
        fraction as Self
    }
    #[inline(always)]
    fn to_index(self) -> u32 {
        self as i64 as u32
    }
    #[inline(always)]
    fn from_index(index: u32) -> Self {
        index as i32 as Self
    }
}

/// Evaluates `$body` with `$element` naming the Rust type of a [`DataType`] in a chunk.
macro_rules! with_element {
    ($data_type:expr, $element:ident => $body:expr) => {
        with_element!($data_type, $element, $body;
            (DataType::I8, _) => i8, (DataType::I16, _) => i16, (DataType::I32, _) => i32, (DataType::F16 | DataType::F32, _) => f32,
            (_, 1) => u8, (_, 2) => u16, _ => u32)
    };
    ($data_type:expr, $element:ident, $body:expr; $($pattern:pat => $rust:ty),*) => {
        match ($data_type, $data_type.byte_size()) {
            $($pattern => {
                type $element = $rust;
                $body
            })*
        }
    };
}
pub(super) use with_element;

#[inline(always)]
pub(super) fn load_values<E: Pod, T>(bytes: &[u8], out: &mut [T], convert: impl Fn(E) -> T) {
    for (out, bytes) in out.iter_mut().zip(bytes.chunks_exact(size_of::<E>())) {
        *out = convert(bytemuck::pod_read_unaligned(bytes));
    }
}

#[inline(always)]
pub(super) fn store_values<E: Pod, T>(values: impl IntoIterator<Item = T>, bytes: &mut [u8], convert: impl Fn(T) -> E) {
    for (value, bytes) in values.into_iter().zip(bytes.chunks_exact_mut(size_of::<E>())) {
        bytes.copy_from_slice(bytemuck::bytes_of(&convert(value)));
    }
}

/// Loads each pixel's components into their channels of an RGBA color, and preserves the other channels.
pub(super) fn load_components(pixel: PixelFormat, bytes: &[u8], out: &mut [Vec4]) {
    let (pixel, channel_indices) = (pixel.widen_half_floats(), pixel.format().channel_indices());
    let pixels = out.iter_mut().zip(bytes.chunks_exact(pixel.byte_size()));
    with_element!(pixel.data_type(), E => if let DataType::Packed(packed) = pixel.data_type() {
        let fields = packed.get_fields();
        for (color, bytes) in pixels {
            let word = bytemuck::pod_read_unaligned::<E>(bytes).to_index();
            for (&channel, (shift, max)) in channel_indices.iter().zip(fields) {
                color[channel] = (word >> shift & max) as f32 / max as f32;
            }
        }
    } else {
        let is_index = pixel.format().is_index();
        for (color, bytes) in pixels {
            for (&channel, bytes) in channel_indices.iter().zip(bytes.chunks_exact(size_of::<E>())) {
                let element: E = bytemuck::pod_read_unaligned(bytes);
                color[channel] = if is_index { element.to_index() as i32 as f32 } else { element.to_normalized() as f32 };
            }
        }
    })
}

/// The reverse of [`load_components`]. Unless `CLAMPS`, signed and floating-point types keep values outside [0, 1].
pub(super) fn store_components<const CLAMPS: bool>(pixel: PixelFormat, colors: &[Vec4], bytes: &mut [u8]) {
    let (pixel, channel_indices) = (pixel.widen_half_floats(), pixel.format().channel_indices());
    with_element!(pixel.data_type(), E => if let DataType::Packed(packed) = pixel.data_type() {
        let fields = packed.get_fields();
        store_values(colors, bytes, |color| {
            let parts = channel_indices.iter().zip(fields);
            E::from_index(parts.map(|(&channel, (shift, max))| quantize(color[channel].into(), max) << shift).sum())
        });
    } else {
        let is_index = pixel.format().is_index();
        for (color, bytes) in colors.iter().zip(bytes.chunks_exact_mut(pixel.byte_size())) {
            store_values(channel_indices, bytes, |&channel| {
                let value = color[channel].into();
                if is_index { E::from_index(round_to_u32(value)) } else if CLAMPS { E::from_normalized(value) } else { E::from_unclamped(value) }
            });
        }
    })
}
