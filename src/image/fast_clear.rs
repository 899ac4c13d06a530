//! Fast clears: a clear records its value for each tile, and writes no pixel.

/// The bits that are known to be equal in every texel of a tile.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct FastClearState {
    pub mask: u32,
    /// The value of the `mask` bits. All other bits are zero.
    pub value: u32,
    /// Whether the `mask` bits in memory are out of date.
    pub is_pending: bool,
    /// All samples of each pixel are equal, and only the first is stored.
    pub is_compressed: bool,
}

impl FastClearState {
    /// Sets the `mask` bits to those of `value` throughout the tile.
    #[inline]
    pub fn record_clear(&mut self, mask: u32, value: u32) {
        self.is_pending |= self.mask & mask != mask || (self.value ^ value) & mask != 0;
        self.mask |= mask;
        self.value = self.value & !mask | value & mask;
    }

    /// Declares that the `mask` bits may vary from now on.
    #[inline]
    pub fn invalidate_bits(&mut self, mask: u32) {
        self.mask &= !mask;
        self.value &= !mask;
    }

    /// The layer of memory that holds `sample`.
    #[inline]
    pub fn get_stored_layer(self, sample: usize) -> usize {
        if self.is_compressed { 0 } else { sample }
    }

    #[inline]
    pub fn has_equal_samples(self) -> bool {
        self.is_compressed || self.is_uniform()
    }

    #[inline]
    pub fn is_uniform(self) -> bool {
        self.mask == !0
    }

    #[inline]
    pub fn apply_clear(self, texels: &mut [u32]) {
        if self.is_uniform() {
            texels.fill(self.value);
        } else {
            texels.iter_mut().for_each(|texel| *texel = *texel & !self.mask | self.value);
        }
    }
}
