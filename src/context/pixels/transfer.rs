//! `glPixelTransfer`, `glPixelMap` and `glPixelZoom` (sections 3.6.3 and 3.6.4).

use super::compute_packed_layout;
use crate::context::Context;
use crate::context::client_memory::ClientMemory;
use crate::context::enums::*;
use crate::context::error::{GlError, GlResult, ensure, gl_error};
use crate::context::parameter_values::ParameterValues;
use crate::context::value::StateValue;
use crate::image::convert::{PixelMap, PixelMaps, PixelTransfer, TransferModes, load_map, store_map};
use glam::Vec2;

const MAX_MAP_SIZE: i32 = 1 << 16;

gl_enum!(PixelMap, "map", "a pixel map", {
    GL_PIXEL_MAP_I_TO_I => IndexToIndex,
    GL_PIXEL_MAP_S_TO_S => StencilToStencil,
    GL_PIXEL_MAP_I_TO_R => IndexToRed,
    GL_PIXEL_MAP_I_TO_G => IndexToGreen,
    GL_PIXEL_MAP_I_TO_B => IndexToBlue,
    GL_PIXEL_MAP_I_TO_A => IndexToAlpha,
    GL_PIXEL_MAP_R_TO_R => RedToRed,
    GL_PIXEL_MAP_G_TO_G => GreenToGreen,
    GL_PIXEL_MAP_B_TO_B => BlueToBlue,
    GL_PIXEL_MAP_A_TO_A => AlphaToAlpha,
});

#[derive(Clone)]
pub struct PixelMode {
    modes: TransferModes,
    pub(super) zoom: Vec2,
}

impl Default for PixelMode {
    fn default() -> Self {
        Self { modes: TransferModes::IDENTITY, zoom: Vec2::ONE }
    }
}

enum TransferParameter<'a> {
    Flag(&'a mut bool),
    Integer(&'a mut i32),
    Float(&'a mut f32),
}

impl PixelMode {
    /// `color_index` selects the transfer operations for indices instead of colors.
    pub fn to_transfer<'a>(&'a self, maps: &'a PixelMaps, color_index: bool) -> PixelTransfer<'a> {
        PixelTransfer { modes: &self.modes, maps, color_index }
    }

    fn find_parameter(&mut self, name: GLenum) -> Option<TransferParameter<'_>> {
        let modes = &mut self.modes;
        Some(match name {
            GL_MAP_COLOR => TransferParameter::Flag(&mut modes.map_color),
            GL_MAP_STENCIL => TransferParameter::Flag(&mut modes.map_stencil),
            GL_INDEX_SHIFT => TransferParameter::Integer(&mut modes.index_shift),
            GL_INDEX_OFFSET => TransferParameter::Integer(&mut modes.index_offset),
            GL_RED_SCALE => TransferParameter::Float(&mut modes.scale.x),
            GL_GREEN_SCALE => TransferParameter::Float(&mut modes.scale.y),
            GL_BLUE_SCALE => TransferParameter::Float(&mut modes.scale.z),
            GL_ALPHA_SCALE => TransferParameter::Float(&mut modes.scale.w),
            GL_DEPTH_SCALE => TransferParameter::Float(&mut modes.depth_scale),
            GL_RED_BIAS => TransferParameter::Float(&mut modes.bias.x),
            GL_GREEN_BIAS => TransferParameter::Float(&mut modes.bias.y),
            GL_BLUE_BIAS => TransferParameter::Float(&mut modes.bias.z),
            GL_ALPHA_BIAS => TransferParameter::Float(&mut modes.bias.w),
            GL_DEPTH_BIAS => TransferParameter::Float(&mut modes.depth_bias),
            _ => return None,
        })
    }
}

impl Context {
    /// Returns the pixel transfer for textures, which hold colors even in color-index mode.
    pub(crate) fn get_texture_transfer(&self) -> PixelTransfer<'_> {
        self.state.pixel_mode.to_transfer(&self.pixel_maps, false)
    }

    pub fn set_pixel_transfer(&mut self, name: GLenum, value: ParameterValues) -> GlResult {
        match self
            .state
            .pixel_mode
            .find_parameter(name)
            .ok_or_else(|| GlError::invalid_enum("pname", name, "a pixel transfer parameter"))?
        {
            TransferParameter::Flag(flag) => *flag = value.to_boolean(),
            TransferParameter::Integer(integer) => *integer = value.to_integer(),
            TransferParameter::Float(float) => *float = value.to_float(),
        }
        Ok(())
    }

    pub fn set_pixel_zoom(&mut self, x: f32, y: f32) {
        self.state.pixel_mode.zoom = Vec2::new(x, y);
    }

    pub fn set_pixel_map(
        &mut self,
        map: GLenum,
        size: i32,
        data_type: GLenum,
        address: usize,
        memory: impl ClientMemory,
    ) -> GlResult {
        let checked = PixelMap::from_gl(map).and_then(|map| {
            ensure!((1..=MAX_MAP_SIZE).contains(&size), InvalidValue, "mapsize={size} is outside [1, {MAX_MAP_SIZE}]")?;
            ensure!(
                !map.has_index_input() || size.count_ones() == 1,
                InvalidValue,
                "mapsize={size} is not a power of two"
            )?;
            Ok((compute_packed_layout(size, data_type)?, map))
        });
        self.compile_or_execute_with_pixels(checked, address, memory, |gl, &map, values| {
            gl.pixel_maps.set(map, load_map(map, values.ok_or_else(|| gl_error!(InvalidValue, "values is null"))?));
            Ok(())
        })
    }

    pub fn get_pixel_map(&self, map: GLenum, data_type: GLenum, address: usize, memory: impl ClientMemory) -> GlResult {
        let map = PixelMap::from_gl(map)?;
        let values = self.pixel_maps.get(map);
        let layout = compute_packed_layout(values.len() as i32, data_type)?;
        self.write_packed_image(&layout, address, memory, |bytes| {
            store_map(map, values, layout.pixel().data_type(), bytes)
        })
    }

    pub(crate) fn query_pixel_mode_state(&self, name: GLenum) -> Option<StateValue> {
        Some(match name {
            GL_ZOOM_X => self.state.pixel_mode.zoom.x.into(),
            GL_ZOOM_Y => self.state.pixel_mode.zoom.y.into(),
            GL_MAX_PIXEL_MAP_TABLE => MAX_MAP_SIZE.into(),
            GL_PIXEL_MAP_I_TO_I_SIZE..=GL_PIXEL_MAP_A_TO_A_SIZE => {
                let map = PixelMap::try_from_gl(name - GL_PIXEL_MAP_I_TO_I_SIZE + GL_PIXEL_MAP_I_TO_I)?;
                self.pixel_maps.get(map).len().into()
            }
            _ => match self.state.pixel_mode.clone().find_parameter(name)? {
                TransferParameter::Flag(flag) => (*flag).into(),
                TransferParameter::Integer(integer) => (*integer).into(),
                TransferParameter::Float(float) => (*float).into(),
            },
        })
    }
}
