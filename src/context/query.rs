//! `glGet` (section 6.1.1). Each module handles its own state variables, and no variable belongs to two modules.

use super::Context;
use super::enums::*;
use super::error::{GlError, GlResult};
use super::value::StateValue;
use std::cell::Cell;

const HANDLERS: &[fn(&Context, GLenum) -> Option<StateValue>] = &[
    Context::query_matrix_state,
    Context::query_transform_state,
    Context::query_array_state,
    Context::query_attribute_stack_state,
    Context::query_buffer_state,
    Context::query_color_buffer_state,
    Context::query_color_clamp_state,
    Context::query_color_index_state,
    Context::query_color_material_state,
    Context::query_debug_state,
    Context::query_depth_stencil_state,
    Context::query_evaluator_state,
    Context::query_fog_state,
    Context::query_framebuffer_state,
    Context::query_hint_state,
    Context::query_lighting_state,
    Context::query_list_state,
    Context::query_pixel_mode_state,
    Context::query_pixel_store_state,
    Context::query_primitive_state,
    Context::query_raster_position_state,
    Context::query_render_mode_state,
    Context::query_sample_state,
    Context::query_shader_state,
    Context::query_texture_state,
    Context::query_current_values,
    Context::query_version,
    |gl, name| gl.find_capability_state(name).map(StateValue::from),
];

/// The index of the handler that last matched, direct-mapped by the low bits of the name. Each name has only one
/// handler, so the cache cannot affect the result.
pub struct HandlerCache(Box<[Cell<u8>; 1024]>);

impl Default for HandlerCache {
    fn default() -> Self {
        Self(Box::new([const { Cell::new(0) }; _]))
    }
}

impl Context {
    /// Passes the value to `write_result` by reference, because moving it would stall on store forwarding.
    #[inline(always)]
    pub fn get_state<R>(&self, name: GLenum, write_result: impl FnOnce(&StateValue) -> GlResult<R>) -> GlResult<R> {
        let cached_index = &self.query_handlers.0[name as usize % self.query_handlers.0.len()];
        match &HANDLERS[usize::from(cached_index.get())](self, name) {
            Some(value) => write_result(value),
            None => write_result(&self.search_handlers(name, cached_index)?),
        }
    }

    #[cold]
    fn search_handlers(&self, name: GLenum, cached_index: &Cell<u8>) -> GlResult<StateValue> {
        // No handler answers these for a texture unit that has only an image.
        if matches!(
            name,
            GL_TEXTURE_MATRIX
                | GL_TRANSPOSE_TEXTURE_MATRIX
                | GL_TEXTURE_STACK_DEPTH
                | GL_CURRENT_TEXTURE_COORDS
                | GL_CURRENT_RASTER_TEXTURE_COORDS
        ) {
            self.state.texture.get_active_coordinate_set()?;
        }
        let mut handlers = HANDLERS.iter().zip(0..);
        let value = handlers.find_map(|(handler, index)| handler(self, name).inspect(|_| cached_index.set(index)));
        value.ok_or_else(|| GlError::invalid_enum("pname", name, "a state variable"))
    }

    pub fn get_pointer(&self, name: GLenum) -> GlResult<usize> {
        let address = self.client.arrays.get_pointer(name).or_else(|| self.render_mode.get_pointer(name));
        let address = address.or_else(|| self.debug.get_pointer(name));
        address.ok_or_else(|| GlError::invalid_enum("pname", name, "a pointer state variable"))
    }
}

#[test]
fn no_state_variable_has_two_handlers() {
    for color_index in [false, true] {
        let format = super::drawable::BufferFormat {
            double_buffered: true,
            color_index,
            has_alpha: !color_index,
            channel_type: Default::default(),
            depth_bits: 24,
            stencil_bits: 8,
            has_accum: false,
            samples: 1,
        };
        let gl = Context::new(format, None);
        for name in 0..=0xFFFF {
            assert!(HANDLERS.iter().filter(|handler| handler(&gl, name).is_some()).count() <= 1, "pname={name:#x}");
        }
    }
}
