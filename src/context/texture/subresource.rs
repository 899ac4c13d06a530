//! Identifies one image of a texture, and validates its size and format.

use super::InternalFormat;
use crate::context::enums::*;
use crate::context::error::{GlError, GlResult, ensure};
use crate::fragment::state::TextureKind;
use crate::image::{Image, MAX_IMAGE_SIZE, Rect};

/// The texture kinds, in ascending order of enable priority.
pub const TEXTURE_KINDS: [TextureKind; 5] =
    [TextureKind::D1, TextureKind::D2, TextureKind::Rectangle, TextureKind::D3, TextureKind::Cube];

gl_enum!(TextureKind, "target", "a texture target", {
    GL_TEXTURE_1D => D1,
    GL_TEXTURE_2D => D2,
    GL_TEXTURE_3D => D3,
    GL_TEXTURE_CUBE_MAP => Cube,
    GL_TEXTURE_RECTANGLE => Rectangle,
});

/// Returns the maximum width, height and depth of level 0, without the border.
pub const fn get_max_size(kind: TextureKind) -> usize {
    if matches!(kind, TextureKind::D3) { 2048 } else { MAX_IMAGE_SIZE }
}

pub fn get_max_level(kind: TextureKind) -> usize {
    if kind == TextureKind::Rectangle { 0 } else { get_max_size(kind).ilog2() as usize }
}

pub fn get_dimension_count(kind: TextureKind) -> usize {
    match kind {
        TextureKind::D1 => 1,
        TextureKind::D3 => 3,
        _ => 2,
    }
}

pub fn get_face_count(kind: TextureKind) -> usize {
    if kind == TextureKind::Cube { 6 } else { 1 }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct TextureSubresource {
    pub kind: TextureKind,
    pub level: usize,
    pub face: usize,
}

impl TextureSubresource {
    pub fn new(target: GLenum, level: i32) -> GlResult<Self> {
        match target {
            GL_TEXTURE_CUBE_MAP_POSITIVE_X..=GL_TEXTURE_CUBE_MAP_NEGATIVE_Z => {
                Self::from_kind(TextureKind::Cube, level, (target - GL_TEXTURE_CUBE_MAP_POSITIVE_X) as usize)
            }
            GL_TEXTURE_CUBE_MAP => Err(GlError::invalid_enum("target", target, "a cube map face")),
            _ => Self::from_kind(TextureKind::from_gl(target)?, level, 0),
        }
    }

    /// Parses a proxy target. Returns `None` for any other target.
    pub fn from_proxy(target: GLenum, level: i32) -> Option<GlResult<Self>> {
        let kind = match target {
            GL_PROXY_TEXTURE_1D => TextureKind::D1,
            GL_PROXY_TEXTURE_2D => TextureKind::D2,
            GL_PROXY_TEXTURE_3D => TextureKind::D3,
            GL_PROXY_TEXTURE_CUBE_MAP => TextureKind::Cube,
            GL_PROXY_TEXTURE_RECTANGLE => TextureKind::Rectangle,
            _ => return None,
        };
        Some(Self::from_kind(kind, level, 0))
    }

    fn from_kind(kind: TextureKind, level: i32, face: usize) -> GlResult<Self> {
        let (limit, target) = (get_max_level(kind), EnumName(kind.to_gl()));
        ensure!(level as usize <= limit, InvalidValue, "level={level} is outside [0, {limit}] for {target}")?;
        Ok(Self { kind, level: level as usize, face })
    }

    /// Checks that the target has `count` dimensions, as the name of the command requires.
    pub fn check_dimensions(self, count: usize) -> GlResult<Self> {
        ensure!(
            get_dimension_count(self.kind) == count,
            InvalidEnum,
            "target={} is not a {count}D target",
            EnumName(self.kind.to_gl())
        )?;
        Ok(self)
    }
}

/// The format and dimensions of a texture image.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ImageDescriptor {
    pub format: InternalFormat,
    /// The size in texels, including the border.
    pub size: [usize; 3],
    /// Texels of border at each end of each axis.
    pub border: [usize; 3],
    /// 1, unless this is a multisampled renderbuffer.
    pub samples: u8,
}

impl ImageDescriptor {
    /// Validates everything except the size limits, which are not an error for a proxy.
    pub fn new(kind: TextureKind, format: InternalFormat, size: [i32; 3], border: i32) -> GlResult<Self> {
        let (target, format_name) = (EnumName(kind.to_gl()), EnumName(format.constant));
        let max_border = i32::from(kind != TextureKind::Rectangle);
        ensure!(
            (0..=max_border).contains(&border),
            InvalidValue,
            "border={border} is outside [0, {max_border}] for {target}"
        )?;
        let borders: [i32; 3] = std::array::from_fn(|axis| if axis < get_dimension_count(kind) { border } else { 0 });
        for (axis, parameter) in ["width", "height", "depth"].into_iter().enumerate() {
            let (side, min_side) = (size[axis], 2 * borders[axis]);
            ensure!(side >= min_side, InvalidValue, "{parameter}={side} is less than {min_side} for border={border}")?;
        }
        ensure!(
            kind != TextureKind::Cube || size[0] == size[1],
            InvalidValue,
            "width={} differs from height={} for {target}",
            size[0],
            size[1]
        )?;
        if format.s3tc.is_some() {
            let is_2d = matches!(kind, TextureKind::D2 | TextureKind::Cube);
            ensure!(is_2d, InvalidEnum, "internalformat={format_name} is incompatible with {target}")?;
            ensure!(border == 0, InvalidOperation, "border={border} is not 0 for internalformat={format_name}")?;
        }
        // Depth cube maps are from OpenGL 3.0, but applications create them without checking the version.
        let supports_depth = kind != TextureKind::D3;
        ensure!(
            supports_depth || !format.aspect().has_depth(),
            InvalidOperation,
            "internalformat={format_name} is incompatible with {target}"
        )?;
        Ok(Self {
            format,
            size: size.map(|side| side as usize),
            border: borders.map(|border| border as usize),
            samples: 1,
        })
    }

    pub fn check_limits(self, subresource: TextureSubresource) -> GlResult<Self> {
        /// The texel count of the largest 2D image. Only a 3D image can exceed it.
        const MAX_TEXELS: usize = (get_max_size(TextureKind::D2) + 2).pow(2);
        let (limit, level, target) = (
            get_max_size(subresource.kind) >> subresource.level,
            subresource.level,
            EnumName(subresource.kind.to_gl()),
        );
        for (parameter, side) in ["width", "height", "depth"].into_iter().zip(self.inner_size()) {
            ensure!(side <= limit, InvalidValue, "{parameter}={side} exceeds {limit} for level={level} of {target}")?;
        }
        ensure!(
            self.texel_count() <= MAX_TEXELS,
            OutOfMemory,
            "an image of size {:?} exceeds {MAX_TEXELS} texels",
            self.size
        )?;
        let plane_count = self.format.texel.plane_count();
        let word_count = self.texel_count().saturating_mul(plane_count * get_face_count(subresource.kind));
        ensure!(
            plane_count == 1 || word_count <= 2 * MAX_TEXELS,
            OutOfMemory,
            "a level of size {:?} and internalformat={} exceeds 2 GiB",
            self.size,
            EnumName(self.format.constant)
        )?;
        Ok(self)
    }

    pub fn bounds(self) -> Rect {
        Rect::of_size(self.size[0], self.size[1])
    }

    /// Whether `image` has the format, width and height of this descriptor.
    pub fn is_stored_in(self, image: &Image) -> bool {
        (image.bounds(), image.format(), image.compression()) == (self.bounds(), self.format.texel, self.format.s3tc)
    }

    pub fn inner_size(self) -> [usize; 3] {
        std::array::from_fn(|axis| self.size[axis] - 2 * self.border[axis])
    }

    pub fn texel_count(self) -> usize {
        self.size.into_iter().fold(1, usize::saturating_mul)
    }

    /// Returns the size in bytes of the compressed blocks, or `None` for an uncompressed format.
    pub fn compressed_size(self) -> Option<usize> {
        self.format.s3tc.map(|s3tc| s3tc.get_byte_size(self.size[0], self.size[1]))
    }
}
