//! The image of a texture level, a renderbuffer or a drawable: its format, size and storage.

use super::row::{ROW_CHUNK_SIZE, RowBuffer};
use super::s3tc::{S3tcFormat, S3tcImage};
use super::texel::ALPHA;
use super::{
    CompactPlane, ExternalMemory, ImagePlane, InitialContents, MAX_PLANE_COUNT, OutOfMemory, Rect, TexelFormat,
};
use arrayvec::ArrayVec;
use std::sync::OnceLock;

pub struct Image {
    format: TexelFormat,
    /// The width, the height and the number of layers.
    size: [usize; 3],
    storage: ImageStorage,
    /// The cached result of [`Self::is_opaque`], reset by every write.
    is_opaque: OnceLock<bool>,
    lacks_initial_alpha: OnceLock<bool>,
}

#[allow(clippy::large_enum_variant, reason = "the largest variant is the common one")]
pub enum ImageStorage {
    /// A format wider than 32 bits is split into several planes. That suits SIMD kernels, and lets tiles, clears and
    /// copies handle every format alike.
    Planes(ArrayVec<ImagePlane, MAX_PLANE_COUNT>),
    Compact(CompactPlane),
    Compressed(S3tcImage),
}

impl Image {
    fn from_storage(format: TexelFormat, size: [usize; 3], storage: ImageStorage) -> Self {
        Self { format, size, storage, is_opaque: OnceLock::new(), lacks_initial_alpha: OnceLock::new() }
    }

    fn from_planes(
        format: TexelFormat,
        size: [usize; 3],
        create_plane: impl Fn(usize) -> Result<ImagePlane, OutOfMemory>,
    ) -> Result<Self, OutOfMemory> {
        let planes = (0..format.plane_count()).map(create_plane).collect::<Result<_, _>>()?;
        Ok(Self::from_storage(format, size, ImageStorage::Planes(planes)))
    }

    /// Creates a texture image with the smallest storage for its format. Any dimension may be 0.
    pub fn new_texture(
        format: TexelFormat,
        compression: Option<S3tcFormat>,
        size: [usize; 3],
        contents: InitialContents,
    ) -> Result<Self, OutOfMemory> {
        let storage = match (compression, format.as_color().and_then(CompactPlane::create_swizzle)) {
            (Some(s3tc), _) => ImageStorage::Compressed(S3tcImage::new(s3tc, size, contents)?),
            (None, Some(swizzle)) => ImageStorage::Compact(CompactPlane::new(swizzle, size, contents)?),
            (None, None) => return Self::new_planar_texture(format, size, contents),
        };
        Ok(Self::from_storage(format, size, storage))
    }

    /// Creates a texture image that has [`Self::planes`] whatever its format.
    pub fn new_planar_texture(
        format: TexelFormat,
        size: [usize; 3],
        contents: InitialContents,
    ) -> Result<Self, OutOfMemory> {
        Self::from_planes(format, size, |_| ImagePlane::new_texture(size, contents, format.get_zero_texel()))
    }

    /// Creates a zeroed image that is drawn to but never sampled. Its layers are its samples.
    pub fn new_surface(format: TexelFormat, size: [usize; 3]) -> Result<Self, OutOfMemory> {
        Self::from_planes(format, size, |_| ImagePlane::new_surface(size, format.get_zero_texel()))
    }

    /// Creates a surface of one plane in `memory`, whose rows are stored from the top down, with the stride of
    /// [`get_surface_stride`](super::get_surface_stride).
    pub fn from_external_memory(format: TexelFormat, memory: Box<dyn ExternalMemory>, size: [usize; 2]) -> Self {
        assert_eq!(format.plane_count(), 1);
        let plane = ImagePlane::from_external_memory(memory, size, format.get_zero_texel());
        Self::from_storage(format, [size[0], size[1], 1], ImageStorage::Planes(ArrayVec::from_iter([plane])))
    }

    pub fn try_clone(&self) -> Result<Self, OutOfMemory> {
        let storage = match &self.storage {
            ImageStorage::Planes(planes) => {
                return Self::from_planes(self.format, self.size, |i| planes[i].try_clone());
            }
            ImageStorage::Compact(plane) => ImageStorage::Compact(plane.try_clone()?),
            ImageStorage::Compressed(blocks) => ImageStorage::Compressed(blocks.try_clone()?),
        };
        Ok(Self::from_storage(self.format, self.size, storage))
    }

    /// Returns a copy of a texture image that has [`Self::planes`], which the rasterizer needs.
    pub(super) fn try_expand(&self) -> Result<Self, OutOfMemory> {
        let mut expanded = Self::new_planar_texture(self.format, self.size, InitialContents::Overwritten)?;
        expanded.create_writer(0..self.layers()).copy_region(self.bounds(), self.create_reader(0), [0, 0]);
        Ok(expanded)
    }

    /// Returns a copy of one layer of a texture, or of all samples of a surface.
    pub fn try_clone_layer(&self, layer: usize) -> Result<Self, OutOfMemory> {
        if self.planes().iter().any(|plane| !plane.is_texture()) {
            return self.try_clone();
        }
        let size = [self.width(), self.height(), 1];
        let mut copy = Self::new_planar_texture(self.format, size, InitialContents::Overwritten)?;
        copy.create_writer(0..1).copy_region(self.bounds(), self.create_reader(layer), [0, 0]);
        Ok(copy)
    }

    /// Prepares a texture image for respecification. Returns false if a new image would be cheaper.
    pub fn try_reset(&mut self, contents: InitialContents) -> bool {
        let zero_texel = self.format.get_zero_texel();
        match (self.storage_mut(), contents) {
            (ImageStorage::Planes(planes), InitialContents::Zero) => {
                return planes.iter_mut().all(|plane| plane.try_clear_texture(zero_texel));
            }
            (_, InitialContents::Zero) => return false,
            (ImageStorage::Planes(planes), _) => planes.iter_mut().for_each(ImagePlane::discard_contents),
            (ImageStorage::Compact(_), _) => {}
            (ImageStorage::Compressed(blocks), _) => blocks.discard_cache(),
        }
        true
    }

    #[inline]
    pub fn format(&self) -> TexelFormat {
        self.format
    }

    pub fn compression(&self) -> Option<S3tcFormat> {
        if let ImageStorage::Compressed(blocks) = &self.storage { Some(blocks.format()) } else { None }
    }

    #[inline]
    pub fn size(&self) -> [usize; 3] {
        self.size
    }

    #[inline]
    pub fn width(&self) -> usize {
        self.size[0]
    }

    #[inline]
    pub fn height(&self) -> usize {
        self.size[1]
    }

    #[inline]
    pub fn layers(&self) -> usize {
        self.size[2]
    }

    #[inline]
    pub fn bounds(&self) -> Rect {
        Rect::of_size(self.width(), self.height())
    }

    #[inline]
    pub fn storage(&self) -> &ImageStorage {
        &self.storage
    }

    pub fn storage_mut(&mut self) -> &mut ImageStorage {
        (self.is_opaque, self.lacks_initial_alpha) = Default::default();
        &mut self.storage
    }

    /// Returns the planes, which are empty for a compact or compressed texture image.
    #[inline]
    pub fn planes(&self) -> &[ImagePlane] {
        if let ImageStorage::Planes(planes) = &self.storage { planes } else { &[] }
    }

    pub fn planes_mut(&mut self) -> &mut [ImagePlane] {
        if let ImageStorage::Planes(planes) = self.storage_mut() { planes } else { &mut [] }
    }

    /// Whether this is a texture without alpha whose unwritten texels are 0 in memory. A lookup must then set alpha to 1.
    #[inline]
    pub fn lacks_initial_alpha(&self) -> bool {
        *self.lacks_initial_alpha.get_or_init(|| self.planes().iter().any(ImagePlane::has_pending_clears))
    }

    /// Whether every texel is known to have an alpha of 1.
    pub fn is_opaque(&self) -> bool {
        let has_opaque_texels = || {
            let (reader, mut buffer) = (self.create_reader(0), RowBuffer::new());
            (0..self.layers() * self.height()).all(|row| {
                (0..self.width()).step_by(ROW_CHUNK_SIZE).all(|x| {
                    let position = [x, row % self.height(), row / self.height()];
                    let words = reader.get_words(position, ROW_CHUNK_SIZE.min(self.width() - x), &mut buffer);
                    words.iter().fold(ALPHA, |all, word| all & word) == ALPHA
                })
            })
        };
        self.format.as_color().is_some_and(|format| {
            !format.base.has_alpha() || format.is_8_bit() && *self.is_opaque.get_or_init(has_opaque_texels)
        })
    }
}
