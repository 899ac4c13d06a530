//! The memory of an image: allocated by FixGL, or shared by the window system.

use super::{OutOfMemory, try_zeroed};
use crate::sys::memory::track_allocation;
use memmap2::MmapMut;

pub const CACHE_LINE_TEXELS: usize = 16;

/// From this size on, memory that may never be written is mapped, because `calloc` may make all of it resident.
const MIN_MAPPED_BYTES: usize = 256 << 10;

/// Memory that the window system allocated, such as a segment shared with the X server. Its length never changes.
pub trait ExternalMemory: Send + Sync {
    fn texels(&self) -> &[u32];
    fn texels_mut(&mut self) -> &mut [u32];
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum InitialContents {
    /// All stored channels are zero. Pages become resident only when they are written.
    Zero,
    /// The caller writes every texel before any is read.
    Overwritten,
}

pub enum ImageMemory {
    /// `start` is the index of the first cache-aligned word. An aligned allocation could not use `calloc`.
    Heap {
        block: Box<[u32]>,
        start: usize,
    },
    Mapped(MmapMut),
    External(Box<dyn ExternalMemory>),
}

impl ImageMemory {
    /// Allocates as many zero words as the product of `dimensions`.
    pub fn new(dimensions: [usize; 3], contents: InitialContents) -> Result<Self, OutOfMemory> {
        // Kernels index texels with 32 bits.
        let len = dimensions.into_iter().try_fold(1, usize::checked_mul).filter(|&len| i32::try_from(len).is_ok());
        let len = len.ok_or(OutOfMemory)?;
        let byte_count = len.checked_mul(size_of::<u32>()).ok_or(OutOfMemory)?;
        if contents == InitialContents::Zero && byte_count >= MIN_MAPPED_BYTES {
            let mapping = MmapMut::map_anon(byte_count).map_err(|_| OutOfMemory)?;
            return track_allocation(byte_count).map(|()| Self::Mapped(mapping));
        }
        let block: Box<[u32]> = try_zeroed(len + CACHE_LINE_TEXELS)?.into();
        let start = block.as_ptr().align_offset(CACHE_LINE_TEXELS * size_of::<u32>());
        Ok(Self::Heap { block, start })
    }

    pub fn try_clone(&self) -> Result<Self, OutOfMemory> {
        let mut copy = Self::new([self.texels().len(), 1, 1], InitialContents::Overwritten)?;
        copy.texels_mut().copy_from_slice(self.texels());
        Ok(copy)
    }

    #[inline]
    pub fn texels(&self) -> &[u32] {
        match self {
            // The length must not depend on the address, because a lookup at NaN reads the last texel.
            Self::Heap { block, start } => &block[*start..][..block.len() - CACHE_LINE_TEXELS],
            Self::Mapped(mapping) => bytemuck::cast_slice(mapping),
            Self::External(memory) => memory.texels(),
        }
    }

    #[inline]
    pub fn texels_mut(&mut self) -> &mut [u32] {
        match self {
            Self::Heap { block, start } => {
                let len = block.len() - CACHE_LINE_TEXELS;
                &mut block[*start..][..len]
            }
            Self::Mapped(mapping) => bytemuck::cast_slice_mut(mapping),
            Self::External(memory) => memory.texels_mut(),
        }
    }
}
