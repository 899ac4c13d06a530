//! `glInterleavedArrays` (table 2.5).

use super::{COLOR_INDICES, COLORS, EDGE_FLAGS, FOG_COORDS, NORMALS, POSITIONS, SECONDARY_COLORS, TEX_COORDS};
use crate::context::Context;
use crate::context::enums::*;
use crate::context::error::{GlError, GlResult, ensure_non_negative};

/// Returns the size and type of the texture coordinates, color, normal and position, in memory order.
fn get_interleaved_layout(format: GLenum) -> GlResult<[(GLint, GLenum); 4]> {
    let (sizes, color_type) = match format {
        GL_V2F => ([0, 0, 0, 2], GL_FLOAT),
        GL_V3F => ([0, 0, 0, 3], GL_FLOAT),
        GL_C4UB_V2F => ([0, 4, 0, 2], GL_UNSIGNED_BYTE),
        GL_C4UB_V3F => ([0, 4, 0, 3], GL_UNSIGNED_BYTE),
        GL_C3F_V3F => ([0, 3, 0, 3], GL_FLOAT),
        GL_N3F_V3F => ([0, 0, 3, 3], GL_FLOAT),
        GL_C4F_N3F_V3F => ([0, 4, 3, 3], GL_FLOAT),
        GL_T2F_V3F => ([2, 0, 0, 3], GL_FLOAT),
        GL_T4F_V4F => ([4, 0, 0, 4], GL_FLOAT),
        GL_T2F_C4UB_V3F => ([2, 4, 0, 3], GL_UNSIGNED_BYTE),
        GL_T2F_C3F_V3F => ([2, 3, 0, 3], GL_FLOAT),
        GL_T2F_N3F_V3F => ([2, 0, 3, 3], GL_FLOAT),
        GL_T2F_C4F_N3F_V3F => ([2, 4, 3, 3], GL_FLOAT),
        GL_T4F_C4F_N3F_V4F => ([4, 4, 3, 4], GL_FLOAT),
        _ => return Err(GlError::invalid_enum("format", format, "an interleaved array format")),
    };
    Ok([(sizes[0], GL_FLOAT), (sizes[1], color_type), (sizes[2], GL_FLOAT), (sizes[3], GL_FLOAT)])
}

fn get_element_size((size, scalar): (GLint, GLenum)) -> GLint {
    if scalar == GL_FLOAT { 4 * size } else { size }
}

impl Context {
    pub fn set_interleaved_arrays(&mut self, format: GLenum, stride: GLsizei, mut address: usize) -> GlResult {
        ensure_non_negative("stride", stride)?;
        let layout = get_interleaved_layout(format)?;
        let stride = if stride == 0 { layout.map(get_element_size).iter().sum() } else { stride };
        for kind in [EDGE_FLAGS, COLOR_INDICES, SECONDARY_COLORS, FOG_COORDS] {
            self.client.arrays.set_enabled(kind, false);
        }
        for (kind, element @ (size, scalar)) in [TEX_COORDS, COLORS, NORMALS, POSITIONS].into_iter().zip(layout) {
            self.client.arrays.set_enabled(kind, size != 0);
            if size != 0 {
                self.set_array_pointer(kind, size, scalar, stride, 0, address)?;
                address = address.wrapping_add(get_element_size(element) as usize);
            }
        }
        Ok(())
    }
}
