//! Locates image data in client memory or in the bound pixel buffer object.

use super::parse_pixel_format;
use crate::context::Context;
use crate::context::client_memory::{ClientMemory, ClientRange};
use crate::context::enums::*;
use crate::context::error::{GlResult, ensure, ensure_non_negative, gl_error};
use crate::geometry::input::SharedBytes;
use crate::image::convert::{ClientImage, ClientLayout, PixelStore};
use std::ops::Range;

/// The arguments that describe a client image. Dimensions that a command lacks are 1.
#[derive(Clone, Copy)]
pub struct PixelArguments {
    pub size: [i32; 3],
    pub format: GLenum,
    pub data_type: GLenum,
    pub address: usize,
}

impl PixelArguments {
    pub fn new<const N: usize>(size: [i32; N], format: GLenum, data_type: GLenum, address: usize) -> Self {
        Self { size: std::array::from_fn(|axis| size.get(axis).copied().unwrap_or(1)), format, data_type, address }
    }

    pub fn compute_layout(self, store: PixelStore) -> GlResult<ClientLayout> {
        for (parameter, side) in ["width", "height", "depth"].into_iter().zip(self.size) {
            ensure_non_negative(parameter, side)?;
        }
        let layout = ClientLayout::new(
            parse_pixel_format(self.format, self.data_type)?,
            self.size.map(|side| side as usize),
            store,
        );
        layout.ok_or_else(|| gl_error!(InvalidOperation, "an image of size {:?} exceeds the address space", self.size))
    }
}

/// Returns the layout of `count` values of `data_type`, for data that the pixel storage modes do not affect.
pub fn compute_packed_layout(count: i32, data_type: GLenum) -> GlResult<ClientLayout> {
    PixelArguments::new([count], GL_LUMINANCE, data_type, 0).compute_layout(PixelStore::TIGHT)
}

fn check_buffer_range(offset: usize, layout: &ClientLayout, buffer_size: usize) -> GlResult<Range<usize>> {
    let type_size = layout.pixel().data_type().byte_size();
    ensure!(
        offset.is_multiple_of(type_size),
        InvalidOperation,
        "the pixel buffer offset={offset} is not a multiple of the type size {type_size}"
    )?;
    let Range { start, end } = layout.span();
    match offset.checked_add(end) {
        _ if start == end => Ok(0..0),
        Some(end) if end <= buffer_size => Ok(offset + start..end),
        _ => {
            Err(gl_error!(InvalidOperation, "offset={offset} + image size={end} exceeds GL_BUFFER_SIZE={buffer_size}"))
        }
    }
}

/// Keeps the source of an unpack operation alive.
pub struct UnpackSource<M> {
    buffer: Option<SharedBytes>,
    memory: M,
}

impl<M: ClientMemory> UnpackSource<M> {
    /// Returns the source image, or `None` for a null pointer.
    pub fn get_image(&self, layout: ClientLayout, address: usize) -> GlResult<Option<ClientImage<'_>>> {
        let bytes = match &self.buffer {
            Some(buffer) => &buffer[check_buffer_range(address, &layout, buffer.len())?],
            None if address == 0 => return Ok(None),
            None => self.memory.read(ClientRange::from_image(address, &layout)?)?,
        };
        Ok(Some(ClientImage { layout, bytes: bytes.into() }))
    }
}

impl Context {
    pub(crate) fn get_unpack_source<M>(&self, memory: M) -> GlResult<UnpackSource<M>> {
        let buffer = self.client.pixel_buffers.unpack.as_ref().map(|buffer| buffer.share_contents()).transpose()?;
        Ok(UnpackSource { buffer, memory })
    }

    /// Executes or compiles a command that takes an image. `checked` holds the image's layout and the other arguments.
    /// A display list stores a copy of the image, or the error.
    pub(crate) fn compile_or_execute_with_pixels<T: Send + Sync + 'static>(
        &mut self,
        checked: GlResult<(ClientLayout, T)>,
        address: usize,
        memory: impl ClientMemory,
        command: fn(&mut Self, &T, Option<&ClientImage>) -> GlResult,
    ) -> GlResult {
        let source = self.get_unpack_source(memory);
        let resolved = checked.and_then(|(layout, arguments)| {
            Ok((source.as_ref().map_err(Clone::clone)?.get_image(layout, address)?, arguments))
        });
        self.compile_or_execute_with_image(resolved, command)
    }

    pub(crate) fn compile_or_execute_with_image<T: Send + Sync + 'static>(
        &mut self,
        resolved: GlResult<(Option<ClientImage>, T)>,
        command: fn(&mut Self, &T, Option<&ClientImage>) -> GlResult,
    ) -> GlResult {
        match resolved {
            Err(error) => self.compile_or_execute(move |_| Err(error.clone())),
            Ok((image, arguments)) if self.is_compiling() => {
                let copy = image.as_ref().map(ClientImage::try_to_owned).transpose()?;
                self.compile_or_execute(move |gl| command(gl, &arguments, copy.as_ref()))
            }
            Ok((image, arguments)) => self.execute_after_flush(|gl| command(gl, &arguments, image.as_ref())),
        }
    }

    /// Calls `write` with the destination bytes of a pack operation. Does nothing for a null pointer.
    pub(crate) fn write_packed_image(
        &self,
        layout: &ClientLayout,
        address: usize,
        mut memory: impl ClientMemory,
        write: impl FnOnce(&mut [u8]),
    ) -> GlResult {
        match &self.client.pixel_buffers.pack {
            Some(buffer) => buffer.modify_contents(|bytes| {
                check_buffer_range(address, layout, bytes.len()).map(|range| write(&mut bytes[range]))
            }),
            None if address == 0 => Ok(()),
            None => memory.write(ClientRange::from_image(address, layout)?).map(write),
        }
    }
}
