//! Creating contexts and making them current (EGL 1.5, section 3.7).

use super::constants::*;
use super::display::validate_display_handle;
use super::surface::EglSurfaceState;
use super::thread_state::get_bound_api;
use super::{EglDisplayState, EglResult, EglSurfaceType, check_condition};
use crate::window::attributes::AttributeList;
use crate::window::binding::{self, ThreadBinding};
use crate::window::config::FULL_FORMAT;
use crate::window::render_context::RenderContext;
use crate::window::{ContextApi, version};
use std::ffi::c_int;
use std::sync::Arc;
use std::sync::atomic::{AtomicI32, Ordering};

pub struct EglContextState {
    render_context: Arc<RenderContext>,
    /// The handle of the context's config, or 0 for `EGL_NO_CONFIG_KHR`.
    config_handle: usize,
    reset_strategy: c_int,
    /// `EGL_RENDER_BUFFER` of the surface that the context was last bound to.
    render_buffer: AtomicI32,
}

fn validate_context_attributes(attributes: &AttributeList) -> EglResult {
    const DEFINED_FLAGS: c_int = EGL_CONTEXT_OPENGL_DEBUG_BIT_KHR
        | EGL_CONTEXT_OPENGL_FORWARD_COMPATIBLE_BIT_KHR
        | EGL_CONTEXT_OPENGL_ROBUST_ACCESS_BIT_KHR;
    let is_valid = |(name, value)| match name {
        EGL_CONTEXT_MAJOR_VERSION | EGL_CONTEXT_MINOR_VERSION | EGL_CONTEXT_OPENGL_PROFILE_MASK => true,
        EGL_CONTEXT_OPENGL_DEBUG | EGL_CONTEXT_OPENGL_FORWARD_COMPATIBLE => matches!(value, 0 | 1),
        EGL_CONTEXT_OPENGL_ROBUST_ACCESS => matches!(value, 0 | 1),
        EGL_CONTEXT_OPENGL_RESET_NOTIFICATION_STRATEGY => {
            matches!(value, EGL_NO_RESET_NOTIFICATION | EGL_LOSE_CONTEXT_ON_RESET)
        }
        EGL_CONTEXT_FLAGS_KHR => value & !DEFINED_FLAGS == 0,
        _ => false,
    };
    check_condition(attributes.iter().all(is_valid), EGL_BAD_ATTRIBUTE)?;
    // Robust access needs GL_ARB_robustness.
    let is_robust = has_flag(attributes, EGL_CONTEXT_OPENGL_ROBUST_ACCESS, EGL_CONTEXT_OPENGL_ROBUST_ACCESS_BIT_KHR);
    check_condition(!is_robust, EGL_BAD_MATCH)?;
    let major = attributes.get_or(EGL_CONTEXT_MAJOR_VERSION, 1);
    let minor = attributes.get_or(EGL_CONTEXT_MINOR_VERSION, 0);
    let is_forward_compatible =
        has_flag(attributes, EGL_CONTEXT_OPENGL_FORWARD_COMPATIBLE, EGL_CONTEXT_OPENGL_FORWARD_COMPATIBLE_BIT_KHR);
    version::check_version(major, minor, is_forward_compatible).or(Err(EGL_BAD_MATCH))
}

/// A context flag is either the boolean attribute `name` of EGL 1.5, or a `bit` of `EGL_CONTEXT_FLAGS_KHR`.
fn has_flag(attributes: &AttributeList, name: c_int, bit: c_int) -> bool {
    attributes.is_positive(name) || attributes.get_or(EGL_CONTEXT_FLAGS_KHR, 0) & bit != 0
}

impl EglDisplayState {
    fn get_context(&self, handle: usize) -> EglResult<Arc<EglContextState>> {
        self.contexts.lock().get(&handle).cloned().ok_or(EGL_BAD_CONTEXT)
    }

    fn get_share_context(&self, handle: usize) -> EglResult<Arc<EglContextState>> {
        let is_on_any_display =
            || Self::list_initialized_displays().iter().any(|other| other.get_context(handle).is_ok());
        self.get_context(handle).map_err(|error| if is_on_any_display() { EGL_BAD_MATCH } else { error })
    }

    /// Returns the handle of a new context.
    pub fn create_context(
        &self,
        config_handle: usize,
        share_handle: usize,
        attributes: &AttributeList,
    ) -> EglResult<usize> {
        check_condition(get_bound_api() == EGL_OPENGL_API, EGL_BAD_MATCH)?;
        let format = if config_handle == 0 { FULL_FORMAT } else { self.get_config(config_handle)?.format };
        let share_context = (share_handle != 0).then(|| self.get_share_context(share_handle)).transpose()?;
        validate_context_attributes(attributes)?;
        let reset_strategy =
            attributes.get_or(EGL_CONTEXT_OPENGL_RESET_NOTIFICATION_STRATEGY, EGL_NO_RESET_NOTIFICATION);
        check_condition(share_context.iter().all(|other| other.reset_strategy == reset_strategy), EGL_BAD_MATCH)?;
        let share_context = share_context.as_ref().map(|other| &*other.render_context);
        let is_debug = has_flag(attributes, EGL_CONTEXT_OPENGL_DEBUG, EGL_CONTEXT_OPENGL_DEBUG_BIT_KHR);
        let render_context =
            RenderContext::new(ContextApi::Egl, format, share_context, is_debug).or(Err(EGL_BAD_ALLOC))?;
        let handle = render_context.handle;
        let context = EglContextState { render_context, config_handle, reset_strategy, render_buffer: EGL_NONE.into() };
        self.contexts.lock().insert(handle, Arc::new(context));
        Ok(handle)
    }

    pub fn destroy_context(&self, handle: usize) -> EglResult {
        let context = self.contexts.lock().remove(&handle);
        context.map(drop).ok_or(EGL_BAD_CONTEXT)
    }

    pub fn query_context(&self, handle: usize, name: c_int) -> EglResult<c_int> {
        let context = self.get_context(handle)?;
        match name {
            EGL_CONFIG_ID => Ok(context.config_handle as c_int),
            EGL_CONTEXT_CLIENT_TYPE => Ok(EGL_OPENGL_API),
            EGL_CONTEXT_CLIENT_VERSION => Ok(1),
            EGL_RENDER_BUFFER if !context.render_context.cell.has_owner() => Ok(EGL_NONE),
            EGL_RENDER_BUFFER => Ok(context.render_buffer.load(Ordering::Relaxed)),
            _ => Err(EGL_BAD_ATTRIBUTE),
        }
    }

    /// A context and a surface are compatible if all their buffers have the same sizes (section 2.2).
    fn get_compatible_surface(&self, handle: usize, context: &EglContextState) -> EglResult<Arc<EglSurfaceState>> {
        let surface = self.get_surface(handle)?;
        let is_compatible = context.config_handle == 0
            || self.get_config(context.config_handle)?.format == self.get_config(surface.config_handle)?.format;
        check_condition(is_compatible, EGL_BAD_MATCH).and(Ok(surface))
    }
}

pub fn make_current(display_handle: usize, [draw_handle, read_handle]: [usize; 2], context_handle: usize) -> EglResult {
    if (context_handle, draw_handle, read_handle) == (0, 0, 0) {
        return validate_display_handle(display_handle).map(|()| binding::release_context(ContextApi::Egl));
    }
    let display = EglDisplayState::from_handle(display_handle)?;
    check_condition(context_handle != 0 && (draw_handle == 0) == (read_handle == 0), EGL_BAD_MATCH)?;
    let context = display.get_context(context_handle)?;
    check_condition(!binding::has_binding(ContextApi::Glx), EGL_BAD_ACCESS)?;
    let get_surface = |handle| display.get_compatible_surface(handle, &context);
    let states = if draw_handle == 0 { None } else { Some([get_surface(draw_handle)?, get_surface(read_handle)?]) };
    let surfaces = match &states {
        None => None,
        Some([draw, read]) => {
            let bound_draw = draw.acquire_for_thread()?;
            let bound_read = if read_handle == draw_handle { bound_draw.clone() } else { read.acquire_for_thread()? };
            Some([bound_draw, bound_read])
        }
    };
    let render_context = Arc::clone(&context.render_context);
    binding::make_current(ThreadBinding { context: render_context, display: display_handle, surfaces })
        .or(Err(EGL_BAD_ACCESS))?;
    context.render_buffer.store(states.as_ref().map_or(EGL_NONE, |[draw, _]| draw.render_buffer()), Ordering::Relaxed);
    for pixmap in states.iter().flatten().filter(|state| matches!(state.surface_type, EglSurfaceType::Pixmap(_))) {
        pixmap.surface.invalidate_front_buffer();
    }
    Ok(())
}

/// Returns the current surface for `which`: `EGL_DRAW` or `EGL_READ`.
pub fn get_current_surface(which: c_int) -> EglResult<usize> {
    match which {
        EGL_DRAW => Ok(binding::get_surface_handle(ContextApi::Egl, ThreadBinding::draw_surface)),
        EGL_READ => Ok(binding::get_surface_handle(ContextApi::Egl, ThreadBinding::read_surface)),
        _ => Err(EGL_BAD_PARAMETER),
    }
}
