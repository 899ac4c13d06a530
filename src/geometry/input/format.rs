//! How arrays store their elements (table 2.4).

use glam::Vec4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ScalarType {
    I8,
    U8,
    I16,
    U16,
    I32,
    U32,
    F32,
    F64,
}

impl ScalarType {
    #[inline]
    pub const fn byte_size(self) -> usize {
        match self {
            Self::I8 | Self::U8 => 1,
            Self::I16 | Self::U16 => 2,
            Self::I32 | Self::U32 | Self::F32 => 4,
            Self::F64 => 8,
        }
    }
}

/// The format of one array element. Missing components default to (0, 0, 0, 1).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ElementFormat {
    pub scalar: ScalarType,
    pub components: u8,
    /// Integers map to [0, 1] or [-1, 1] by table 2.9.
    pub normalized: bool,
}

impl ElementFormat {
    pub const VEC4: Self = Self { scalar: ScalarType::F32, components: 4, normalized: false };

    #[inline]
    pub const fn byte_size(self) -> usize {
        self.scalar.byte_size() * self.components as usize
    }

    /// Converts the element at the start of `bytes`. Components past their end keep their defaults.
    #[inline(always)]
    pub fn decode_element(self, bytes: &[u8]) -> Vec4 {
        let float = |bytes: &[u8; 4]| f32::from_ne_bytes(*bytes);
        match (self.scalar, self.components, bytes.as_chunks().0) {
            (ScalarType::F32, 2, [x, y, ..]) => Vec4::new(float(x), float(y), 0.0, 1.0),
            (ScalarType::F32, 3, [x, y, z, ..]) => Vec4::new(float(x), float(y), float(z), 1.0),
            (ScalarType::F32, 4, [x, y, z, w, ..]) => Vec4::new(float(x), float(y), float(z), float(w)),
            _ => self.decode_generic(bytes),
        }
    }

    fn decode_generic(self, bytes: &[u8]) -> Vec4 {
        let mut element = [0.0, 0.0, 0.0, 1.0];
        let stored = bytes.chunks_exact(self.scalar.byte_size()).take(self.components.into());
        for (component, bytes) in element.iter_mut().zip(stored) {
            *component = self.decode_component(bytes);
        }
        Vec4::from_array(element)
    }

    #[inline]
    fn decode_component(self, bytes: &[u8]) -> f32 {
        use bytemuck::pod_read_unaligned as read;
        let unsigned = |value: f64, max: u32| if self.normalized { value / f64::from(max) } else { value } as f32;
        let signed = |value: f64, max: u32| unsigned(if self.normalized { 2.0 * value + 1.0 } else { value }, max);
        match self.scalar {
            ScalarType::I8 => signed(read::<i8>(bytes).into(), u8::MAX.into()),
            ScalarType::U8 => unsigned(read::<u8>(bytes).into(), u8::MAX.into()),
            ScalarType::I16 => signed(read::<i16>(bytes).into(), u16::MAX.into()),
            ScalarType::U16 => unsigned(read::<u16>(bytes).into(), u16::MAX.into()),
            ScalarType::I32 => signed(read::<i32>(bytes).into(), u32::MAX),
            ScalarType::U32 => unsigned(read::<u32>(bytes).into(), u32::MAX),
            ScalarType::F32 => read(bytes),
            ScalarType::F64 => read::<f64>(bytes) as f32,
        }
    }
}
