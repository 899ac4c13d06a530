//! Pixel transfer operations: scale, bias, index arithmetic and lookup tables (section 3.6.5).

use super::component::{Component, load_values, quantize, saturate, store_values, with_element};
use super::{ClientImage, DataType};
use crate::image::ImageAspect;
use crate::image::row::map_row_in_place;
use crate::image::texel::{self, INDEX_SHIFT, to_byte};
use glam::Vec4;
use std::sync::Arc;

/// The parameters of `glPixelTransfer`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TransferModes {
    pub scale: Vec4,
    pub bias: Vec4,
    pub depth_scale: f32,
    pub depth_bias: f32,
    pub index_shift: i32,
    pub index_offset: i32,
    pub map_color: bool,
    pub map_stencil: bool,
}

impl TransferModes {
    pub const IDENTITY: Self = Self {
        scale: Vec4::ONE,
        bias: Vec4::ZERO,
        depth_scale: 1.0,
        depth_bias: 0.0,
        index_shift: 0,
        index_offset: 0,
        map_color: false,
        map_stencil: false,
    };
}

/// The tables of `glPixelMap` (table 3.3).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PixelMap {
    IndexToIndex,
    StencilToStencil,
    IndexToRed,
    IndexToGreen,
    IndexToBlue,
    IndexToAlpha,
    RedToRed,
    GreenToGreen,
    BlueToBlue,
    AlphaToAlpha,
}

impl PixelMap {
    /// Whether the table is indexed by a color or stencil index, so that its size must be a power of two.
    pub fn has_index_input(self) -> bool {
        (self as usize) < Self::RedToRed as usize
    }

    fn has_index_output(self) -> bool {
        matches!(self, Self::IndexToIndex | Self::StencilToStencil)
    }
}

/// Creates a table from client `values`, which are an image of one row.
pub fn load_map(map: PixelMap, values: &ClientImage) -> Vec<f64> {
    let mut table = vec![0.0; values.layout.size()[0]];
    let data_type = values.layout.pixel().data_type();
    with_element!(data_type, E => load_values(&values.bytes, &mut table, |value: E| match data_type {
        _ if !map.has_index_output() => saturate(value.to_normalized()),
        DataType::F32 => value.to_normalized(),
        _ => value.to_index().into(),
    }));
    table
}

pub fn store_map(map: PixelMap, table: &[f64], data_type: DataType, bytes: &mut [u8]) {
    match data_type {
        DataType::F32 => store_values(table, bytes, |&value| value as f32),
        _ if map.has_index_output() => {
            with_element!(data_type, E => store_values(table, bytes, |&index| E::from_index(round_to_index(index))))
        }
        _ => with_element!(data_type, E => store_values(table, bytes, |&value| E::from_normalized(value))),
    }
}

fn round_to_index(index: f64) -> u32 {
    libm::round(index) as i64 as u32
}

/// No table is empty. One that has not been set is a single zero.
#[derive(Clone, Debug, Default)]
pub struct PixelMaps([Option<Arc<Vec<f64>>>; 10]);

static INITIAL_MAPS: PixelMaps = PixelMaps([const { None }; 10]);

impl PixelMaps {
    pub fn get(&self, map: PixelMap) -> &[f64] {
        self.get_table(map as usize)
    }

    pub fn set(&mut self, map: PixelMap, values: Vec<f64>) {
        assert!(!values.is_empty());
        self.0[map as usize] = Some(values.into());
    }

    fn get_table(&self, table: usize) -> &[f64] {
        self.0[table].as_deref().map_or(&[0.0], Vec::as_slice)
    }

    fn get_table_entry(&self, table: usize, index: u32) -> f64 {
        let table = self.get_table(table);
        table[index as usize & (table.len() - 1)]
    }
}

#[derive(Clone, Copy)]
pub struct PixelTransfer<'a> {
    pub modes: &'a TransferModes,
    pub maps: &'a PixelMaps,
    /// Whether the framebuffer holds color indices.
    pub color_index: bool,
}

impl PixelTransfer<'_> {
    pub const NONE: PixelTransfer<'static> =
        PixelTransfer { modes: &TransferModes::IDENTITY, maps: &INITIAL_MAPS, color_index: false };

    fn changes_color(self) -> bool {
        self.color_index || self.modes.map_color || self.modes.scale != Vec4::ONE || self.modes.bias != Vec4::ZERO
    }

    /// Whether the operations can change a value of `aspect`.
    pub fn changes_aspect(self, aspect: ImageAspect) -> bool {
        let TransferModes { depth_scale, depth_bias, index_shift, index_offset, map_stencil, .. } = *self.modes;
        (aspect == ImageAspect::Color && self.changes_color())
            || (aspect.has_depth() && (depth_scale != 1.0 || depth_bias != 0.0))
            || (aspect.has_stencil() && (index_shift != 0 || index_offset != 0 || map_stencil))
    }

    pub(super) fn transfer_rgba8(self, texels: &mut [u32]) {
        if self.color_index {
            return texels.iter_mut().for_each(|texel| *texel = self.index_to_texel(texel::get_color_index(*texel)));
        }
        if self.modes.map_color {
            return texels
                .iter_mut()
                .for_each(|texel| *texel = texel::pack_color(self.transfer_color(texel::unpack_color(*texel))));
        }
        let (scale, bias) = (self.modes.scale.to_array(), self.modes.bias.to_array());
        map_row_in_place(
            texels,
            #[inline(always)]
            move |texel| {
                let channel = |i: usize, shift: u32| {
                    to_byte((texel >> shift & 0xFF) as f32 / 255.0 * scale[i] + bias[i]) << shift
                };
                channel(0, 16) | channel(1, 8) | channel(2, 0) | channel(3, 24)
            },
        );
    }

    #[inline]
    pub(super) fn transfer_color(self, color: Vec4) -> Vec4 {
        // Adding a bias of 0 would turn -0 into 0.
        let color = color * self.modes.scale - (Vec4::ZERO - self.modes.bias);
        if !self.modes.map_color {
            return color;
        }
        Vec4::from_array(std::array::from_fn(|channel| {
            let table = self.maps.get_table(PixelMap::RedToRed as usize + channel);
            table[quantize(color[channel].into(), table.len() as u32 - 1) as usize] as f32
        }))
    }

    #[inline(always)]
    pub(super) fn transfer_depth(self, depth: f64) -> f64 {
        depth * f64::from(self.modes.depth_scale) + f64::from(self.modes.depth_bias)
    }

    #[inline]
    fn shift_and_offset_index(self, index: u32) -> u32 {
        let TransferModes { index_shift, index_offset, .. } = *self.modes;
        let distance = index_shift.unsigned_abs();
        let shifted = if index_shift < 0 { index.unbounded_shr(distance) } else { index.unbounded_shl(distance) };
        shifted.wrapping_add_signed(index_offset)
    }

    fn index_to_color(self, index: u32) -> Vec4 {
        let index = self.shift_and_offset_index(index);
        let component = |channel| self.maps.get_table_entry(PixelMap::IndexToRed as usize + channel, index) as f32;
        Vec4::from_array(std::array::from_fn(component))
    }

    #[inline]
    fn transfer_index(self, index: u32, is_mapped: bool, map: PixelMap) -> u32 {
        let index = self.shift_and_offset_index(index);
        if is_mapped { round_to_index(self.maps.get_table_entry(map as usize, index)) } else { index }
    }

    #[inline]
    pub(super) fn transfer_stencil(self, index: u32) -> u32 {
        self.transfer_index(index, self.modes.map_stencil, PixelMap::StencilToStencil)
    }

    pub(super) fn index_to_index(self, index: u32) -> u32 {
        self.transfer_index(index, self.modes.map_color, PixelMap::IndexToIndex)
    }

    /// Converts an index to a framebuffer texel in color-index mode.
    fn index_to_texel(self, index: u32) -> u32 {
        self.index_to_index(index) << INDEX_SHIFT | texel::ALPHA
    }

    /// Converts a client index to the color that represents it in a texture or the framebuffer.
    pub(super) fn index_to_buffer_color(self, index: u32) -> Vec4 {
        if self.color_index { texel::unpack_color(self.index_to_texel(index)) } else { self.index_to_color(index) }
    }

    /// Transfers a color of the framebuffer, which may represent an index, to an RGBA color.
    #[inline]
    pub(super) fn transfer_buffer_color(self, color: Vec4) -> Vec4 {
        if self.color_index { self.index_to_color(to_byte(color.x)) } else { self.transfer_color(color) }
    }
}
