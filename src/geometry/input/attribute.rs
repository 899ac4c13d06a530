//! Vertex attributes, and sets of them.

use glam::Vec4;

/// A vertex attribute. Material properties are attributes too, so changing one costs no more than changing the color.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Attribute(u8);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Front,
    Back,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MaterialProperty {
    Ambient,
    Diffuse,
    Specular,
    Emission,
    Shininess,
    /// The ambient, diffuse and specular index.
    ColorIndexes,
}

impl Attribute {
    pub const POSITION: Self = Self(0);
    pub const NORMAL: Self = Self(1);
    pub const COLOR: Self = Self(2);
    pub const SECONDARY_COLOR: Self = Self(3);
    pub const FOG_COORD: Self = Self(4);
    /// The edge flag, in x: nonzero for a boundary edge.
    pub const EDGE_FLAG: Self = Self(5);
    /// The color index, in x.
    pub const INDEX: Self = Self(6);
    pub const COUNT: usize = 43;

    #[inline]
    pub const fn tex_coord(unit: usize) -> Self {
        Self(7 + unit as u8)
    }

    /// Returns the generic attribute `index`. Generic attribute 0 aliases the position, so it identifies only an array.
    #[inline]
    pub const fn generic(index: usize) -> Self {
        Self(15 + index as u8)
    }

    #[inline]
    pub const fn material(side: Side, property: MaterialProperty) -> Self {
        Self(31 + side as u8 * 6 + property as u8)
    }

    #[inline]
    pub const fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct AttributeSet(u64);

impl AttributeSet {
    pub const EMPTY: Self = Self(0);
    pub const ALL: Self = Self((1 << Attribute::COUNT) - 1);

    #[inline]
    pub const fn with_attribute(self, attribute: Attribute) -> Self {
        Self(self.0 | 1 << attribute.0)
    }

    #[inline]
    pub const fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    #[inline]
    pub const fn difference(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    #[inline]
    pub const fn contains(self, attribute: Attribute) -> bool {
        self.0 >> attribute.0 & 1 != 0
    }

    /// The number of members that precede `attribute`.
    #[inline]
    pub const fn get_rank(self, attribute: Attribute) -> usize {
        (self.0 & ((1 << attribute.0) - 1)).count_ones() as usize
    }
}

impl Iterator for AttributeSet {
    type Item = Attribute;

    #[inline]
    fn next(&mut self) -> Option<Attribute> {
        let lowest = (self.0 != 0).then(|| Attribute(self.0.trailing_zeros() as u8));
        self.0 &= self.0.wrapping_sub(1);
        lowest
    }
}

/// The value of each attribute that has no array, indexed by [`Attribute::index`].
pub type CurrentValues = [Vec4; Attribute::COUNT];
