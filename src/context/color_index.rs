//! Color-index mode.
//!
//! An index is stored in the red channel of an RGBA color, so interpolation, masks, logic operations and clears share
//! the RGBA code. This module disables the stages that exist only in RGBA mode.

use super::Context;
use super::enums::*;
use super::value::StateValue;
use crate::fragment::state::{BlendState, Fog, FragmentState};
use crate::geometry::input::Attribute;
use crate::image::texel;
use crate::sys::FloatMode;
use glam::Vec4;

impl Context {
    /// Converts fragment state that was derived for RGBA mode to color-index mode.
    pub(super) fn lower_color_index_state(&self, state: FragmentState) -> FragmentState {
        FragmentState {
            color_index: true,
            textures: Vec::new(),
            color_sum: false,
            fog: state.fog.map(|fog| Fog { index: Some(self.state.fog.index), ..fog }),
            alpha_test: None,
            blend: self.lower_logic_op(GL_INDEX_LOGIC_OP).unwrap_or(BlendState::Replace),
            ..state
        }
    }

    /// Returns the color of a vertex when lighting is disabled.
    pub(super) fn get_current_color(&self) -> Vec4 {
        if self.format.color_index {
            texel::index_to_color(self.get_current_value(Attribute::INDEX).x)
        } else {
            self.clamp_vertex_color(self.get_current_value(Attribute::COLOR))
        }
    }

    pub(super) fn query_color_index_state(&self, name: GLenum) -> Option<StateValue> {
        let is_indexed = self.format.color_index;
        Some(match name {
            GL_RGBA_MODE => (!is_indexed).into(),
            GL_INDEX_MODE => is_indexed.into(),
            GL_INDEX_BITS => (8 * u8::from(is_indexed)).into(),

            GL_CURRENT_INDEX => self.get_current_value(Attribute::INDEX).x.into(),
            // Only the raster color or the raster index is updated, depending on the color mode.
            GL_CURRENT_RASTER_COLOR => {
                StateValue::from_normalized(if is_indexed { Vec4::ONE } else { self.state.raster.color() })
            }
            GL_CURRENT_RASTER_INDEX if is_indexed => {
                let _mode = FloatMode::standard();
                texel::color_to_index(self.state.raster.color()).into()
            }
            GL_CURRENT_RASTER_INDEX => 1.into(),
            _ => return None,
        })
    }
}
