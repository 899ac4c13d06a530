//! Creating, querying and destroying OSMesa contexts.

use super::client_buffer::ClientBufferDescriptor;
use super::constants::*;
use crate::context::drawable::BufferFormat;
use crate::context::enums::{GL_FLOAT, GL_UNSIGNED_BYTE, GL_UNSIGNED_SHORT, GL_UNSIGNED_SHORT_5_6_5, GLenum};
use crate::diagnostics::record_refused_context;
use crate::image::ChannelType;
use crate::window::attributes::AttributeList;
use crate::window::config::DEPTH_STENCIL_BITS;
use crate::window::offscreen::{OffscreenOutput, create_offscreen_surface};
use crate::window::pixel_layout::PixelLayout;
use crate::window::render_context::RenderContext;
use crate::window::version::check_version;
use crate::window::{ContextApi, MAX_SURFACE_SIZE, Size, Surface, binding};
use parking_lot::Mutex;
use std::collections::BTreeMap;
use std::ffi::c_int;
use std::sync::Arc;

static CONTEXTS: Mutex<BTreeMap<usize, Arc<OsMesaContextState>>> = Mutex::new(BTreeMap::new());

pub struct OsMesaContextState {
    pub(super) render_context: Arc<RenderContext>,
    pub(super) surface: Arc<Surface>,
    /// `OSMESA_RGBA` or another format.
    format: c_int,
    pub(super) layout: PixelLayout,
    /// The bound buffer and its data type.
    pub(super) buffer: Mutex<Option<(ClientBufferDescriptor, GLenum)>>,
}

/// A result of `OSMesaGetColorBuffer` or `OSMesaGetDepthBuffer`: the size, the format or bytes per value, and the address.
pub type BufferDescription = (Size, c_int, usize);

impl OsMesaContextState {
    pub fn from_handle(handle: usize) -> Option<Arc<Self>> {
        CONTEXTS.lock().get(&handle).cloned()
    }

    pub(super) fn get_current() -> Option<Arc<Self>> {
        Self::from_handle(binding::get_context_handle(ContextApi::OsMesa))
    }

    /// Returns `None` if the context's format does not support `data_type`.
    pub(super) fn get_channel_type(&self, data_type: GLenum) -> Option<ChannelType> {
        match (self.format, data_type) {
            (OSMESA_RGB_565, _) => (data_type == GL_UNSIGNED_SHORT_5_6_5).then_some(ChannelType::Unorm8),
            (_, GL_UNSIGNED_BYTE) => Some(ChannelType::Unorm8),
            (OSMESA_COLOR_INDEX, _) => None,
            (_, GL_UNSIGNED_SHORT) => Some(ChannelType::Unorm16),
            (_, GL_FLOAT) => Some(ChannelType::Float32),
            _ => None,
        }
    }

    pub(super) fn get_descriptor(&self) -> Option<ClientBufferDescriptor> {
        self.buffer.lock().map(|(descriptor, _)| descriptor)
    }

    fn flush_if_current(&self) {
        if binding::is_context_current(&self.render_context) {
            binding::flush_context(ContextApi::OsMesa);
        }
    }

    pub fn get_color_buffer(&self) -> Option<BufferDescription> {
        self.flush_if_current();
        self.get_descriptor().map(|descriptor| (descriptor.size, self.format, descriptor.address))
    }

    pub fn get_depth_buffer(&self) -> Option<BufferDescription> {
        self.flush_if_current();
        let size = self.get_descriptor()?.size;
        self.surface.map_depth_buffer().map(|(bytes_per_value, address)| (size, bytes_per_value as c_int, address))
    }
}

/// Returns the handle of a new context. The bit counts are hints, not minimums: programs request 32 bits of depth, and
/// work with fewer.
pub fn create_context(format: c_int, [depth, stencil, accum]: [c_int; 3], share_handle: usize) -> Option<usize> {
    let layout = match format {
        OSMESA_RGBA => PixelLayout::RGBA,
        OSMESA_BGRA => PixelLayout::BGRA,
        OSMESA_ARGB => PixelLayout::ARGB,
        OSMESA_RGB => PixelLayout::RGB,
        OSMESA_BGR => PixelLayout::BGR,
        OSMESA_RGB_565 => PixelLayout::RGB_565,
        OSMESA_COLOR_INDEX => PixelLayout::INDEX,
        _ => return None,
    };
    let is_sufficient = |bits: &(u8, u8)| depth <= bits.0.into() && stencil <= bits.1.into();
    let (depth_bits, stencil_bits) =
        DEPTH_STENCIL_BITS.into_iter().rfind(is_sufficient).unwrap_or(DEPTH_STENCIL_BITS[0]);
    let color_index = format == OSMESA_COLOR_INDEX;
    let buffer_format = BufferFormat {
        double_buffered: false,
        color_index,
        has_alpha: layout.has_alpha(),
        channel_type: ChannelType::Unorm8,
        depth_bits,
        stencil_bits,
        has_accum: accum > 0 && !color_index,
        samples: 1,
    };
    let share_context = if share_handle == 0 { None } else { Some(OsMesaContextState::from_handle(share_handle)?) };
    let share_context = share_context.as_ref().map(|other| &*other.render_context);
    let surface = create_offscreen_surface(buffer_format, (0, 0), false).ok()?;
    let render_context = RenderContext::new(ContextApi::OsMesa, buffer_format, share_context, false).ok()?;
    let handle = render_context.handle;
    let context = OsMesaContextState { render_context, surface, format, layout, buffer: Mutex::default() };
    CONTEXTS.lock().insert(handle, Arc::new(context));
    Some(handle)
}

pub fn create_context_from_attributes(attributes: &AttributeList, share_handle: usize) -> Option<usize> {
    const SIZE_NAMES: [c_int; 3] = [OSMESA_DEPTH_BITS, OSMESA_STENCIL_BITS, OSMESA_ACCUM_BITS];
    const OTHER_NAMES: [c_int; 4] =
        [OSMESA_FORMAT, OSMESA_PROFILE, OSMESA_CONTEXT_MAJOR_VERSION, OSMESA_CONTEXT_MINOR_VERSION];
    let bit_counts = SIZE_NAMES.map(|name| attributes.get_or(name, 0));
    let major = attributes.get_or(OSMESA_CONTEXT_MAJOR_VERSION, 1);
    let minor = attributes.get_or(OSMESA_CONTEXT_MINOR_VERSION, 0);
    let profile = attributes.get_or(OSMESA_PROFILE, OSMESA_COMPAT_PROFILE);
    let is_supported = attributes.find_unsupported_name(&[&SIZE_NAMES[..], &OTHER_NAMES].concat()).is_none()
        && check_version(major, minor, false).is_ok()
        && profile == OSMESA_COMPAT_PROFILE
        && bit_counts.iter().all(|&bit_count| bit_count >= 0);
    if profile == OSMESA_CORE_PROFILE && major < 2 {
        record_refused_context(format_args!("the core profile"), "this library has only the compatibility profile");
    }
    is_supported.then(|| create_context(attributes.get_or(OSMESA_FORMAT, OSMESA_RGBA), bit_counts, share_handle))?
}

pub fn destroy_context(handle: usize) {
    let Some(context) = CONTEXTS.lock().remove(&handle) else { return };
    // Another thread may still have the context current, and must not reach the program's buffer through it.
    let _ = context.surface.replace_output(Box::new(OffscreenOutput((0, 0))));
    if binding::is_context_current(&context.render_context) {
        binding::release_context(ContextApi::OsMesa);
    }
}

/// Implements `OSMesaGetIntegerv`.
pub fn get_current_integer(name: c_int) -> Option<c_int> {
    if matches!(name, OSMESA_MAX_WIDTH | OSMESA_MAX_HEIGHT) {
        return Some(MAX_SURFACE_SIZE as c_int);
    }
    let context = OsMesaContextState::get_current()?;
    let (descriptor, data_type) = (*context.buffer.lock())?;
    Some(match name {
        OSMESA_WIDTH => descriptor.size.0 as c_int,
        OSMESA_HEIGHT => descriptor.size.1 as c_int,
        OSMESA_TYPE => data_type as c_int,
        OSMESA_FORMAT => context.format,
        OSMESA_ROW_LENGTH => descriptor.row_length as c_int,
        OSMESA_Y_UP => descriptor.is_bottom_up.into(),
        _ => return None,
    })
}
