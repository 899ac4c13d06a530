//! Creating contexts and making them current (GLX 1.4, section 3.3.7, and GLX_ARB_create_context).

use super::constants::*;
use super::drawable_table::{GlxDrawableType, SweepTrigger};
use super::error::{GlxResult, glx_error};
use super::{GlxConfig, GlxDisplay, Xid};
use crate::context::Context;
use crate::context::drawable::Drawable;
use crate::window::attributes::AttributeList;
use crate::window::binding::{self, BoundSurface, ThreadBinding};
use crate::window::offscreen::create_offscreen_surface;
use crate::window::render_context::RenderContext;
use crate::window::version::{VersionError, check_version};
use crate::window::{ContextApi, current};
use parking_lot::Mutex;
use std::cell::Cell;
use std::collections::BTreeMap;
use std::ffi::c_int;
use std::sync::Arc;

/// The contexts of all displays, because programs use a context with other displays than its own. Dropping a context
/// can send requests, so the mutex must not be held at that time.
static CONTEXTS: Mutex<BTreeMap<usize, GlxContext>> = Mutex::new(BTreeMap::new());

thread_local! {
    /// The config of this thread's current context, which stays usable if it is destroyed.
    static CURRENT_CONFIG: Cell<Option<GlxConfig>> = const { Cell::new(None) };
}

#[derive(Clone)]
struct GlxContext {
    render_context: Arc<RenderContext>,
    config: GlxConfig,
    display_address: usize,
}

fn get_context(handle: usize) -> GlxResult<GlxContext> {
    let find_current_context = || {
        let binding = binding::get_binding(ContextApi::Glx).filter(|binding| binding.context.handle == handle)?;
        let config = CURRENT_CONFIG.get()?;
        Some(GlxContext { render_context: binding.context, config, display_address: binding.display })
    };
    let context = CONTEXTS.lock().get(&handle).cloned();
    let context = context.or_else(find_current_context);
    context.ok_or_else(|| glx_error!(GLX_BAD_CONTEXT, handle, "context={handle:#x} is not a GLXContext"))
}

fn check_same_screen(first: GlxConfig, second: GlxConfig) -> GlxResult {
    match [first, second].map(|config| config.visual.screen_index) {
        [first, second] if first != second => Err(glx_error!(BAD_MATCH, 0, "screen {first} differs from {second}")),
        _ => Ok(()),
    }
}

fn validate_context_attributes(attributes: &AttributeList) -> GlxResult {
    const SUPPORTED_NAMES: [c_int; 5] = [
        GLX_CONTEXT_MAJOR_VERSION_ARB,
        GLX_CONTEXT_MINOR_VERSION_ARB,
        GLX_CONTEXT_FLAGS_ARB,
        GLX_CONTEXT_PROFILE_MASK_ARB,
        GLX_RENDER_TYPE,
    ];
    if let Some(name) = attributes.find_unsupported_name(&SUPPORTED_NAMES) {
        return Err(glx_error!(BAD_VALUE, name, "attribute {name:#x} is not a supported context attribute"));
    }
    let flags = attributes.get_or(GLX_CONTEXT_FLAGS_ARB, 0);
    if flags & !(GLX_CONTEXT_DEBUG_BIT_ARB | GLX_CONTEXT_FORWARD_COMPATIBLE_BIT_ARB) != 0 {
        return Err(glx_error!(BAD_VALUE, flags, "GLX_CONTEXT_FLAGS_ARB={flags:#x} has unsupported bits"));
    }
    let profile = attributes.get_or(GLX_CONTEXT_PROFILE_MASK_ARB, GLX_CONTEXT_CORE_PROFILE_BIT_ARB);
    if !matches!(profile, GLX_CONTEXT_CORE_PROFILE_BIT_ARB | GLX_CONTEXT_COMPATIBILITY_PROFILE_BIT_ARB) {
        return Err(glx_error!(GLX_BAD_PROFILE, profile, "GLX_CONTEXT_PROFILE_MASK_ARB={profile:#x} is not 1 or 2"));
    }
    let major = attributes.get_or(GLX_CONTEXT_MAJOR_VERSION_ARB, 1);
    let minor = attributes.get_or(GLX_CONTEXT_MINOR_VERSION_ARB, 0);
    if major >= 3 && attributes.get(GLX_RENDER_TYPE) == Some(GLX_COLOR_INDEX_TYPE) {
        return Err(glx_error!(BAD_MATCH, 0, "OpenGL {major}.{minor} does not support GLX_COLOR_INDEX_TYPE"));
    }
    check_version(major, minor, flags & GLX_CONTEXT_FORWARD_COMPATIBLE_BIT_ARB != 0).map_err(|error| match error {
        VersionError::Undefined => {
            glx_error!(BAD_MATCH, 0, "OpenGL {major}.{minor} with flags={flags:#x} is undefined")
        }
        VersionError::Unsupported => glx_error!(GLX_BAD_FB_CONFIG, 0, "OpenGL {major}.{minor} is not supported"),
    })
}

impl GlxDisplay {
    /// Returns the handle of a new context. `share_handle` is 0 for a context that shares no objects.
    pub fn create_context(
        &self,
        config: GlxConfig,
        share_handle: usize,
        attributes: &AttributeList,
    ) -> GlxResult<usize> {
        validate_context_attributes(attributes)?;
        match attributes.get_or(GLX_RENDER_TYPE, GLX_RGBA_TYPE) {
            render_type if render_type == config.render_type() => {}
            render_type @ (GLX_RGBA_TYPE | GLX_COLOR_INDEX_TYPE) => {
                return Err(glx_error!(BAD_MATCH, 0, "config {} lacks render_type={render_type:#x}", config.id));
            }
            value => return Err(glx_error!(BAD_VALUE, value, "render_type={value:#x} is not a render type")),
        }
        let share_context = (share_handle != 0).then(|| get_context(share_handle)).transpose()?;
        share_context.iter().try_for_each(|other| check_same_screen(other.config, config))?;
        let share_context = share_context.as_ref().map(|other| &*other.render_context);
        let is_debug = attributes.get_or(GLX_CONTEXT_FLAGS_ARB, 0) & GLX_CONTEXT_DEBUG_BIT_ARB != 0;
        let render_context = RenderContext::new(ContextApi::Glx, config.format, share_context, is_debug)?;
        let handle = render_context.handle;
        CONTEXTS.lock().insert(handle, GlxContext { render_context, config, display_address: self.address() });
        Ok(handle)
    }

    pub fn destroy_context(&self, handle: usize) -> GlxResult {
        let context = get_context(handle)?;
        CONTEXTS.lock().remove(&handle);
        drop(context);
        self.drawables.sweep_destroyed_windows(self.connection(), SweepTrigger::ContextChange);
        Ok(())
    }

    pub fn make_current(&self, [draw_id, read_id]: [Xid; 2], handle: usize) -> GlxResult {
        if handle == 0 || draw_id == 0 || read_id == 0 {
            let arguments = format!("context={handle:#x}, draw={draw_id:#x} and read={read_id:#x}");
            return Err(glx_error!(BAD_MATCH, 0, "{arguments} must all be None or all be valid"));
        }
        let GlxContext { render_context: context, config, .. } = get_context(handle)?;
        if binding::has_binding(ContextApi::Egl) {
            return Err(glx_error!(BAD_ACCESS, 0, "an EGL context is current to this thread"));
        }
        let (draw, is_draw_pixmap) = self.prepare_surface(draw_id, config)?;
        let (read, is_read_pixmap) =
            if read_id == draw_id { (draw.clone(), false) } else { self.prepare_surface(read_id, config)? };
        let is_same_drawable = binding::is_surface_current(ContextApi::Glx, &draw.surface);
        let surfaces = Some([draw.clone(), read.clone()]);
        binding::make_current(ThreadBinding { context, display: self.address(), surfaces })?;
        CURRENT_CONFIG.set(Some(config));
        for (bound, _) in [(draw, is_draw_pixmap), (read, is_read_pixmap)].iter().filter(|(_, is_pixmap)| *is_pixmap) {
            bound.surface.invalidate_front_buffer();
        }
        if !is_same_drawable {
            self.drawables.sweep_destroyed_windows(self.connection(), SweepTrigger::ContextChange);
        }
        Ok(())
    }

    /// Returns the surface of the drawable `id` for a context of `config`, and whether it is a pixmap.
    fn prepare_surface(&self, id: Xid, config: GlxConfig) -> GlxResult<(BoundSurface, bool)> {
        let bind_surface = |surface| BoundSurface { handle: id as usize, surface, thread_token: None };
        let drawable = match self.resolve_drawable(id, Some(config.format)) {
            // Programs bind a window that they have destroyed in order to delete their GL objects.
            Err(_) if self.drawables.was_window_destroyed(id) => {
                return Ok((bind_surface(create_offscreen_surface(config.format, (0, 0), false)?), false));
            }
            result => result?,
        };
        check_same_screen(drawable.config, config)?;
        let (format, is_x_window) = (drawable.surface.format(), drawable.drawable_type == GlxDrawableType::XWindow);
        let depth_bits = [format.depth_bits, config.format.depth_bits];
        let has_compatible_depth = is_x_window || depth_bits[0] == depth_bits[1] || depth_bits.contains(&0);
        if format.color_index != config.format.color_index || !has_compatible_depth {
            let config_id = config.id;
            return Err(glx_error!(
                BAD_MATCH,
                id,
                "drawable={id:#x} lacks the color mode or depth of config {config_id}"
            ));
        }
        drawable.surface.update_size();
        if is_x_window {
            // Programs draw on windows whose visual they did not choose, so the context's config decides the buffers.
            drawable.surface.add_buffers(config.format)?;
        }
        Ok((bind_surface(Arc::clone(&drawable.surface)), drawable.drawable_type == GlxDrawableType::Pixmap))
    }
}

/// Releases the current context. Takes no display, because programs may have closed it already.
pub fn release_context() {
    let display = GlxDisplay::find_by_address(binding::get_display_handle(ContextApi::Glx));
    binding::release_context(ContextApi::Glx);
    if let Some(display) = display {
        display.drawables.sweep_destroyed_windows(display.connection(), SweepTrigger::ContextChange);
    }
}

pub(super) fn destroy_display_contexts(address: usize) {
    let _contexts = Vec::from_iter(CONTEXTS.lock().extract_if(.., |_, context| context.display_address == address));
}

/// Copies the attribute groups of `mask`, and flushes the source if it is current to this thread.
pub fn copy_context(source_handle: usize, destination_handle: usize, mask: u32) -> GlxResult {
    let (source, destination) = (get_context(source_handle)?, get_context(destination_handle)?);
    check_same_screen(source.config, destination.config)?;
    let is_source_current = binding::is_context_current(&source.render_context);
    let save_attributes = |gl: &mut Context| gl.save_attributes(mask);
    let attributes = match is_source_current.then(|| current::with_checked_context(save_attributes)).flatten() {
        Some(attributes) => attributes,
        None => source.render_context.cell.with_idle_context(save_attributes)?,
    };
    destination.render_context.cell.with_idle_context(|gl| gl.restore_attributes(attributes))?;
    if is_source_current {
        binding::flush_context(ContextApi::Glx);
    }
    Ok(())
}

/// Returns `None` for an unknown attribute.
pub fn query_context(handle: usize, name: c_int) -> GlxResult<Option<c_int>> {
    let config = get_context(handle)?.config;
    Ok(match name {
        GLX_RENDER_TYPE => Some(config.render_type()),
        GLX_FBCONFIG_ID | GLX_SCREEN | GLX_VISUAL_ID => config.get_attribute(name),
        _ => None,
    })
}

/// Implements `glXIsDirect`. Every valid context is direct.
pub fn is_context_direct(handle: usize) -> GlxResult<bool> {
    get_context(handle).map(|_| true)
}
