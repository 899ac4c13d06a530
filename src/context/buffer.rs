//! Buffer objects (section 2.9, ARB_map_buffer_range). Queued draws share the data store, which is copied on write.
//!
//! After a partial update has forced such a copy, the buffer counts as streamed: draws then copy the vertices that they
//! use, as they do for client arrays.

use super::Context;
use super::client_memory::{ClientMemory, ClientRange, Unaligned};
use super::enums::*;
use super::error::{GlError, GlResult, ensure, ensure_enum, ensure_non_negative, gl_error};
use super::value::StateValue;
use crate::geometry::input::SharedBytes;
use crate::image::{try_with_capacity, try_zeroed};
use parking_lot::{Mutex, MutexGuard};
use std::ops::Range;
use std::sync::Arc;

pub struct BufferObject {
    pub name: GLuint,
    store: Mutex<DataStore>,
}

struct DataStore {
    bytes: SharedBytes,
    usage: GLenum,
    access: GLenum,
    mapping: Option<BufferMapping>,
    is_streamed: bool,
}

#[derive(Clone, Copy, Default)]
struct BufferMapping {
    address: usize,
    offset: usize,
    length: usize,
    flags: GLbitfield,
}

const ACCESS_MODES: [(GLenum, GLbitfield); 3] = [
    (GL_READ_ONLY, GL_MAP_READ_BIT),
    (GL_WRITE_ONLY, GL_MAP_WRITE_BIT),
    (GL_READ_WRITE, GL_MAP_READ_BIT | GL_MAP_WRITE_BIT),
];

fn check_map_flags(flags: GLbitfield) -> GlResult {
    const WRITE_ONLY_BITS: GLbitfield =
        GL_MAP_INVALIDATE_RANGE_BIT | GL_MAP_INVALIDATE_BUFFER_BIT | GL_MAP_UNSYNCHRONIZED_BIT;
    const VALID_BITS: GLbitfield = WRITE_ONLY_BITS | GL_MAP_READ_BIT | GL_MAP_WRITE_BIT | GL_MAP_FLUSH_EXPLICIT_BIT;
    ensure!(flags & !VALID_BITS == 0, InvalidValue, "access={flags:#x} has bits outside {VALID_BITS:#x}")?;
    let conflict = match (flags & GL_MAP_READ_BIT != 0, flags & GL_MAP_WRITE_BIT != 0) {
        (false, false) => "has neither GL_MAP_READ_BIT nor GL_MAP_WRITE_BIT",
        (true, _) if flags & WRITE_ONLY_BITS != 0 => "has GL_MAP_READ_BIT with an invalidate or unsynchronized bit",
        (_, false) if flags & GL_MAP_FLUSH_EXPLICIT_BIT != 0 => {
            "has GL_MAP_FLUSH_EXPLICIT_BIT without GL_MAP_WRITE_BIT"
        }
        _ => return Ok(()),
    };
    Err(gl_error!(InvalidOperation, "access={flags:#x} {conflict}"))
}

pub type BufferBinding = Option<Arc<BufferObject>>;

#[derive(Clone, Default)]
pub struct VertexBindings {
    pub array: BufferBinding,
    pub elements: BufferBinding,
}

#[derive(Clone, Default)]
pub struct PixelBindings {
    pub pack: BufferBinding,
    pub unpack: BufferBinding,
}

pub fn get_bound_name(binding: &BufferBinding) -> GLuint {
    binding.as_ref().map_or(0, |buffer| buffer.name)
}

fn try_copy_bytes(bytes: &[u8]) -> GlResult<SharedBytes> {
    let mut copy = try_with_capacity(bytes.len())?;
    copy.extend_from_slice(bytes);
    Ok(Arc::new(copy))
}

impl DataStore {
    fn new(bytes: SharedBytes, usage: GLenum) -> Self {
        Self { bytes, usage, access: GL_READ_WRITE, mapping: None, is_streamed: false }
    }

    fn bytes_mut(&mut self) -> GlResult<&mut [u8]> {
        if Arc::get_mut(&mut self.bytes).is_none() {
            self.bytes = try_copy_bytes(&self.bytes)?;
            self.is_streamed = true;
        }
        Ok(Arc::make_mut(&mut self.bytes).as_mut_slice())
    }

    /// Returns the address of `range`, which GL does not access until the buffer is unmapped.
    fn map_range(&mut self, range: Range<usize>, flags: GLbitfield) -> GlResult<usize> {
        let discards = flags & GL_MAP_INVALIDATE_BUFFER_BIT != 0
            || flags & GL_MAP_INVALIDATE_RANGE_BIT != 0 && range.len() == self.bytes.len();
        if discards && Arc::strong_count(&self.bytes) > 1 {
            // A buffer that is invalidated for each small range must not be reallocated each time.
            self.is_streamed |= range.len() < self.bytes.len();
            self.bytes = Arc::new(try_zeroed(self.bytes.len())?);
        }
        let start = match flags & GL_MAP_WRITE_BIT {
            0 => self.bytes.as_ptr().expose_provenance(),
            _ => self.bytes_mut()?.as_mut_ptr().expose_provenance(),
        };
        let mode = ACCESS_MODES.into_iter().rfind(|&(_, bits)| flags & bits == bits);
        self.access = mode.map_or(GL_READ_WRITE, |(access, _)| access);
        let mapping = BufferMapping { address: start + range.start, offset: range.start, length: range.len(), flags };
        Ok(self.mapping.insert(mapping).address)
    }

    fn check_range(&self, offset: isize, size: isize) -> GlResult<Range<usize>> {
        let (offset, size) = (ensure_non_negative("offset", offset)?, ensure_non_negative("size", size)?);
        let limit = self.bytes.len();
        ensure!(offset + size <= limit, InvalidValue, "offset={offset} + size={size} exceeds GL_BUFFER_SIZE={limit}")?;
        Ok(offset..offset + size)
    }
}

impl BufferObject {
    fn lock_unmapped(&self) -> GlResult<MutexGuard<'_, DataStore>> {
        let store = self.store.lock();
        ensure!(store.mapping.is_none(), InvalidOperation, "buffer {} is mapped", self.name)?;
        Ok(store)
    }

    /// Returns a reference to the current contents. Fails while the buffer is mapped.
    #[inline]
    pub fn share_contents(&self) -> GlResult<SharedBytes> {
        Ok(self.lock_unmapped()?.bytes.clone())
    }

    /// Returns the contents, and whether the buffer is streamed, in which case the draw must not retain them.
    #[inline]
    pub fn share_contents_for_draw(&self) -> GlResult<(SharedBytes, bool)> {
        self.lock_unmapped().map(|store| (store.bytes.clone(), store.is_streamed))
    }

    /// Calls `read` with the contents. Fails while the buffer is mapped.
    pub fn read_contents<R>(&self, read: impl FnOnce(&[u8]) -> R) -> GlResult<R> {
        self.lock_unmapped().map(|store| read(&store.bytes))
    }

    /// Calls `write` with the contents, after copying them if they are shared. Fails while the buffer is mapped.
    pub fn modify_contents<R>(&self, write: impl FnOnce(&mut [u8]) -> GlResult<R>) -> GlResult<R> {
        write(self.lock_unmapped()?.bytes_mut()?)
    }
}

impl Context {
    fn get_buffer_binding(&mut self, target: GLenum) -> GlResult<&mut BufferBinding> {
        match target {
            GL_ARRAY_BUFFER => Ok(&mut self.client.vertex_buffers.array),
            GL_ELEMENT_ARRAY_BUFFER => Ok(&mut self.client.vertex_buffers.elements),
            GL_PIXEL_PACK_BUFFER => Ok(&mut self.client.pixel_buffers.pack),
            GL_PIXEL_UNPACK_BUFFER => Ok(&mut self.client.pixel_buffers.unpack),
            _ => Err(GlError::invalid_enum("target", target, "a buffer target")),
        }
    }

    fn get_bound_buffer(&mut self, target: GLenum) -> GlResult<&BufferObject> {
        self.get_buffer_binding(target)?
            .as_deref()
            .ok_or_else(|| gl_error!(InvalidOperation, "no buffer is bound to target={}", EnumName(target)))
    }

    pub fn gen_buffers(&mut self, names: &mut [Unaligned<GLuint>]) -> GlResult {
        self.shared.buffers.lock().generate_names(names)
    }

    pub fn is_buffer(&self, name: GLuint) -> GlResult<bool> {
        Ok(self.shared.buffers.lock().get(name).is_some())
    }

    pub fn bind_buffer(&mut self, target: GLenum, name: GLuint) -> GlResult {
        self.get_buffer_binding(target)?;
        let create =
            || Arc::new(BufferObject { name, store: Mutex::new(DataStore::new(Arc::default(), GL_STATIC_DRAW)) });
        let buffer = (name != 0).then(|| self.shared.buffers.lock().get_or_create(name, create).cloned());
        *self.get_buffer_binding(target)? = buffer.transpose()?;
        Ok(())
    }

    pub fn delete_buffers(&mut self, names: &[Unaligned<GLuint>]) {
        for &Unaligned(name) in names {
            let Some(deleted) = self.shared.buffers.lock().remove(name) else { continue };
            deleted.store.lock().mapping = None;
            self.client.arrays.detach_buffer(&deleted);
            let VertexBindings { array, elements } = &mut self.client.vertex_buffers;
            let PixelBindings { pack, unpack } = &mut self.client.pixel_buffers;
            for binding in [array, elements, pack, unpack] {
                binding.take_if(|bound| Arc::ptr_eq(bound, &deleted));
            }
        }
    }

    pub fn set_buffer_data(
        &mut self,
        target: GLenum,
        size: isize,
        address: usize,
        usage: GLenum,
        memory: impl ClientMemory,
    ) -> GlResult {
        let buffer = self.get_bound_buffer(target)?;
        let size = ensure_non_negative("size", size)?;
        let is_usage = matches!(
            usage,
            GL_STREAM_DRAW..=GL_STREAM_COPY | GL_STATIC_DRAW..=GL_STATIC_COPY | GL_DYNAMIC_DRAW..=GL_DYNAMIC_COPY
        );
        ensure_enum(is_usage, "usage", usage, "a buffer usage")?;
        let source = (address != 0).then(|| memory.read(ClientRange::from_array(address, 1, size)?)).transpose()?;
        let mut store = buffer.store.lock();
        let bytes = match (source, Arc::get_mut(&mut store.bytes)) {
            (Some(source), Some(old)) if old.len() == size && !old.as_ptr_range().contains(&source.as_ptr()) => {
                old.copy_from_slice(source);
                store.bytes.clone()
            }
            (Some(source), _) => try_copy_bytes(source)?,
            (None, _) => Arc::new(try_zeroed(size)?),
        };
        *store = DataStore::new(bytes, usage);
        Ok(())
    }

    pub fn set_buffer_sub_data(
        &mut self,
        target: GLenum,
        offset: isize,
        size: isize,
        address: usize,
        memory: impl ClientMemory,
    ) -> GlResult {
        let mut store = self.get_bound_buffer(target)?.lock_unmapped()?;
        let range = store.check_range(offset, size)?;
        let source = memory.read(ClientRange::from_array(address, 1, range.len())?)?;
        if range.len() == store.bytes.len() && Arc::strong_count(&store.bytes) > 1 {
            store.bytes = try_copy_bytes(source)?;
        } else {
            store.bytes_mut()?[range].copy_from_slice(source);
        }
        Ok(())
    }

    pub fn get_buffer_sub_data(
        &mut self,
        target: GLenum,
        offset: isize,
        size: isize,
        address: usize,
        mut memory: impl ClientMemory,
    ) -> GlResult {
        let store = self.get_bound_buffer(target)?.lock_unmapped()?;
        let range = store.check_range(offset, size)?;
        memory.write(ClientRange::from_array(address, 1, range.len())?)?.copy_from_slice(&store.bytes[range]);
        Ok(())
    }

    pub fn map_buffer(&mut self, target: GLenum, access: GLenum) -> GlResult<usize> {
        let mode = ACCESS_MODES.into_iter().find(|&(mode, _)| mode == access);
        let (_, flags) = mode.ok_or_else(|| GlError::invalid_enum("access", access, "an access mode"))?;
        let mut store = self.get_bound_buffer(target)?.lock_unmapped()?;
        let size = store.bytes.len();
        store.map_range(0..size, flags)
    }

    pub fn map_buffer_range(
        &mut self,
        target: GLenum,
        offset: isize,
        length: isize,
        flags: GLbitfield,
    ) -> GlResult<usize> {
        let mut store = self.get_bound_buffer(target)?.lock_unmapped()?;
        let range = store.check_range(offset, length)?;
        check_map_flags(flags)?;
        ensure!(length > 0, InvalidOperation, "length=0 is not positive")?;
        store.map_range(range, flags)
    }

    /// The mapping is the data store itself, so this only validates.
    pub fn flush_mapped_buffer_range(&mut self, target: GLenum, offset: isize, length: isize) -> GlResult {
        let mapping = self.get_bound_buffer(target)?.store.lock().mapping.unwrap_or_default();
        let end = ensure_non_negative("offset", offset)? + ensure_non_negative("length", length)?;
        let is_explicit = mapping.flags & GL_MAP_FLUSH_EXPLICIT_BIT != 0;
        ensure!(is_explicit, InvalidOperation, "the buffer is not mapped with GL_MAP_FLUSH_EXPLICIT_BIT")?;
        let limit = mapping.length;
        ensure!(end <= limit, InvalidValue, "offset={offset} + length={length} exceeds GL_BUFFER_MAP_LENGTH={limit}")
    }

    pub fn unmap_buffer(&mut self, target: GLenum) -> GlResult<bool> {
        let mapping = self.get_bound_buffer(target)?.store.lock().mapping.take();
        mapping
            .map(|_| true)
            .ok_or_else(|| gl_error!(InvalidOperation, "the buffer of target={} is not mapped", EnumName(target)))
    }

    pub fn get_buffer_parameter(&mut self, target: GLenum, name: GLenum) -> GlResult<StateValue> {
        let store = self.get_bound_buffer(target)?.store.lock();
        Ok(match name {
            GL_BUFFER_SIZE => store.bytes.len().into(),
            GL_BUFFER_USAGE => store.usage.into(),
            GL_BUFFER_ACCESS => store.access.into(),
            GL_BUFFER_MAPPED => store.mapping.is_some().into(),
            GL_BUFFER_ACCESS_FLAGS => store.mapping.unwrap_or_default().flags.into(),
            GL_BUFFER_MAP_OFFSET => store.mapping.unwrap_or_default().offset.into(),
            GL_BUFFER_MAP_LENGTH => store.mapping.unwrap_or_default().length.into(),
            _ => return Err(GlError::invalid_enum("pname", name, "a buffer parameter")),
        })
    }

    pub fn get_buffer_pointer(&mut self, target: GLenum, name: GLenum) -> GlResult<usize> {
        ensure_enum(name == GL_BUFFER_MAP_POINTER, "pname", name, "GL_BUFFER_MAP_POINTER")?;
        Ok(self.get_bound_buffer(target)?.store.lock().mapping.unwrap_or_default().address)
    }

    pub(super) fn query_buffer_state(&self, name: GLenum) -> Option<StateValue> {
        let binding = match name {
            GL_ARRAY_BUFFER_BINDING => &self.client.vertex_buffers.array,
            GL_ELEMENT_ARRAY_BUFFER_BINDING => &self.client.vertex_buffers.elements,
            GL_PIXEL_PACK_BUFFER_BINDING => &self.client.pixel_buffers.pack,
            GL_PIXEL_UNPACK_BUFFER_BINDING => &self.client.pixel_buffers.unpack,
            _ => return None,
        };
        Some(get_bound_name(binding).into())
    }
}
