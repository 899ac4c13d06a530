//! Copies a color or depth buffer, and writes the copy as a PNG file.

use crate::context::FramebufferReader;
use crate::image::ImageAspect;
use crate::image::row::TexelRow;
use crate::image::texel::DEPTH;
use crate::image::{DepthType, TexelFormat};
use png::ColorType;
use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::Path;

/// The gray level of the farthest fragment. It leaves a visible step to the white of the far plane.
const FARTHEST_GRAY: u64 = 224;

pub struct BufferCopy {
    width: usize,
    /// The texels, top row first.
    texels: Vec<u32>,
    encoding: TexelEncoding,
}

enum TexelEncoding {
    Color { palette: Option<Vec<[u8; 3]>> },
    Depth,
}

impl BufferCopy {
    /// `reader` is `None` if the frame has no depth buffer.
    pub fn new(reader: Option<&FramebufferReader>, aspect: ImageAspect) -> io::Result<Self> {
        let reader = reader.ok_or(io::Error::other("the frame has no depth buffer"))?;
        let (encoding, format) = match aspect {
            ImageAspect::Depth => (
                TexelEncoding::Depth,
                TexelFormat::DepthStencil { depth: Some(DepthType::Unorm24), has_stencil: false },
            ),
            _ => (TexelEncoding::Color { palette: reader.palette() }, TexelFormat::RGBA8),
        };
        let (mut width, mut texels) = (0, Vec::new());
        let mut result = Err(io::Error::other("the frame has no pixels"));
        reader.with_image((), |rows, ()| {
            width = rows.bounds().width();
            let texel_count = width * rows.bounds().height();
            if texel_count > 0 {
                result = texels.try_reserve_exact(texel_count).map_err(io::Error::from).map(|()| {
                    texels.resize(texel_count, 0);
                    texels
                        .chunks_exact_mut(width)
                        .rev()
                        .zip(0..)
                        .for_each(|(row, y)| rows.read_row_as(format, [0, y, 0], &mut TexelRow::from_words(row)));
                });
            }
        });
        result.map(|()| Self { width, texels, encoding })
    }

    pub fn write_png(&self, path: &Path) -> io::Result<()> {
        match &self.encoding {
            // Alpha is omitted: windows do not show it, and programs leave arbitrary values in it.
            TexelEncoding::Color { palette } => self.encode_pixels(ColorType::Rgb, path, |texel| {
                let [_, red, green, blue] = texel.to_be_bytes();
                palette.as_ref().and_then(|it| it.get(usize::from(red)).copied()).unwrap_or([red, green, blue])
            }),
            TexelEncoding::Depth => self.write_depth_png(path),
        }
    }

    /// Perspective depths cluster near 1, so the gray levels are normalized to the range that was drawn.
    fn write_depth_png(&self, path: &Path) -> io::Result<()> {
        let depths = self.texels.iter().map(|texel| texel & DEPTH).filter(|&depth| depth < DEPTH);
        let (nearest, farthest) = depths.fold((DEPTH, 0), |(min, max), depth| (min.min(depth), max.max(depth)));
        let range = u64::from(farthest.saturating_sub(nearest).max(1));
        self.encode_pixels(ColorType::Grayscale, path, |texel| match texel & DEPTH {
            depth if depth >= DEPTH => [u8::MAX],
            depth => [(u64::from(depth - nearest) * FARTHEST_GRAY / range) as u8],
        })
    }

    fn encode_pixels<const BYTES: usize>(
        &self,
        color_type: ColorType,
        path: &Path,
        convert_texel: impl Fn(u32) -> [u8; BYTES],
    ) -> io::Result<()> {
        let rows = self.texels.chunks_exact(self.width);
        let mut encoder = png::Encoder::new(BufWriter::new(File::create(path)?), self.width as u32, rows.len() as u32);
        encoder.set_color(color_type);
        let mut writer = encoder.write_header()?;
        let mut stream = writer.stream_writer()?;
        for row in rows {
            stream.write_all(&Vec::from_iter(row.iter().flat_map(|&texel| convert_texel(texel))))?;
        }
        stream.finish()?;
        Ok(writer.finish()?)
    }
}
