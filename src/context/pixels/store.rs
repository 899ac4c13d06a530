//! `glPixelStore` (section 3.6.1), and the names of formats and types.

use crate::context::Context;
use crate::context::enums::*;
use crate::context::error::{ErrorCode, GlError, GlResult, ensure, ensure_non_negative};
use crate::context::parameter_values::ParameterValues;
use crate::context::value::StateValue;
use crate::image::convert::{ClientFormat, DataType, PackedType, PixelFormat, PixelStore};

gl_enum!(ClientFormat, "format", "a pixel format", {
    GL_RED => Red,
    GL_GREEN => Green,
    GL_BLUE => Blue,
    GL_ALPHA => Alpha,
    GL_RG => Rg,
    GL_RGB => Rgb,
    GL_BGR => Bgr,
    GL_RGBA => Rgba,
    GL_BGRA => Bgra,
    GL_ABGR_EXT => Abgr,
    GL_LUMINANCE => Luminance,
    GL_LUMINANCE_ALPHA => LuminanceAlpha,
    GL_COLOR_INDEX => ColorIndex,
    GL_STENCIL_INDEX => Stencil,
    GL_DEPTH_COMPONENT => Depth,
    GL_DEPTH_STENCIL => DepthStencil,
});

fn parse_data_type(constant: GLenum) -> GlResult<DataType> {
    let packed = |widths, reversed| DataType::Packed(PackedType { widths, reversed });
    Ok(match constant {
        GL_BITMAP => DataType::Bitmap,
        GL_UNSIGNED_BYTE => DataType::U8,
        GL_BYTE => DataType::I8,
        GL_UNSIGNED_SHORT => DataType::U16,
        GL_SHORT => DataType::I16,
        GL_UNSIGNED_INT => DataType::U32,
        GL_INT => DataType::I32,
        GL_HALF_FLOAT => DataType::F16,
        GL_FLOAT_32_UNSIGNED_INT_24_8_REV => DataType::F32AndStencil,
        GL_FLOAT => DataType::F32,
        GL_UNSIGNED_BYTE_3_3_2 => packed([3, 3, 2, 0], false),
        GL_UNSIGNED_BYTE_2_3_3_REV => packed([3, 3, 2, 0], true),
        GL_UNSIGNED_SHORT_5_6_5 => packed([5, 6, 5, 0], false),
        GL_UNSIGNED_SHORT_5_6_5_REV => packed([5, 6, 5, 0], true),
        GL_UNSIGNED_SHORT_4_4_4_4 => packed([4, 4, 4, 4], false),
        GL_UNSIGNED_SHORT_4_4_4_4_REV => packed([4, 4, 4, 4], true),
        GL_UNSIGNED_SHORT_5_5_5_1 => packed([5, 5, 5, 1], false),
        GL_UNSIGNED_SHORT_1_5_5_5_REV => packed([5, 5, 5, 1], true),
        GL_UNSIGNED_INT_8_8_8_8 => packed([8, 8, 8, 8], false),
        GL_UNSIGNED_INT_8_8_8_8_REV => packed([8, 8, 8, 8], true),
        GL_UNSIGNED_INT_10_10_10_2 => packed([10, 10, 10, 2], false),
        GL_UNSIGNED_INT_2_10_10_10_REV => packed([10, 10, 10, 2], true),
        GL_UNSIGNED_INT_24_8 => DataType::Packed(PackedType::DEPTH_STENCIL),
        _ => return Err(GlError::invalid_enum("type", constant, "a pixel type")),
    })
}

pub fn parse_pixel_format(format: GLenum, type_constant: GLenum) -> GlResult<PixelFormat> {
    let (format, data_type) = (ClientFormat::from_gl(format)?, parse_data_type(type_constant)?);
    PixelFormat::new(format, data_type).ok_or_else(|| {
        let code = match data_type {
            DataType::Packed(_) | DataType::F32AndStencil if format != ClientFormat::DepthStencil => {
                ErrorCode::InvalidOperation
            }
            _ => ErrorCode::InvalidEnum,
        };
        let [type_name, format_name] = [type_constant, format.to_gl()].map(EnumName);
        GlError::new(code, &|f| write!(f, "type={type_name} is incompatible with format={format_name}"))
    })
}

#[derive(Clone, Default)]
pub struct PixelStores {
    pub pack: PixelStore,
    pub unpack: PixelStore,
}

enum StoreParameter<'a> {
    Flag(&'a mut bool),
    Count(&'a mut u32),
    Alignment(&'a mut u32),
}

impl PixelStores {
    fn find_parameter(&mut self, name: GLenum) -> Option<StoreParameter<'_>> {
        let is_pack =
            matches!(name, GL_PACK_SWAP_BYTES..=GL_PACK_ALIGNMENT | GL_PACK_SKIP_IMAGES | GL_PACK_IMAGE_HEIGHT);
        let store = if is_pack { &mut self.pack } else { &mut self.unpack };
        Some(match name {
            GL_PACK_SWAP_BYTES | GL_UNPACK_SWAP_BYTES => StoreParameter::Flag(&mut store.swap_bytes),
            GL_PACK_LSB_FIRST | GL_UNPACK_LSB_FIRST => StoreParameter::Flag(&mut store.lsb_first),
            GL_PACK_ROW_LENGTH | GL_UNPACK_ROW_LENGTH => StoreParameter::Count(&mut store.row_length),
            GL_PACK_IMAGE_HEIGHT | GL_UNPACK_IMAGE_HEIGHT => StoreParameter::Count(&mut store.image_height),
            GL_PACK_SKIP_PIXELS | GL_UNPACK_SKIP_PIXELS => StoreParameter::Count(&mut store.skip_pixels),
            GL_PACK_SKIP_ROWS | GL_UNPACK_SKIP_ROWS => StoreParameter::Count(&mut store.skip_rows),
            GL_PACK_SKIP_IMAGES | GL_UNPACK_SKIP_IMAGES => StoreParameter::Count(&mut store.skip_images),
            GL_PACK_ALIGNMENT | GL_UNPACK_ALIGNMENT => StoreParameter::Alignment(&mut store.alignment),
            _ => return None,
        })
    }
}

impl Context {
    pub fn pixel_stores(&self) -> &PixelStores {
        &self.client.pixel_stores
    }

    pub fn set_pixel_store(&mut self, name: GLenum, value: ParameterValues) -> GlResult {
        let count = || ensure_non_negative("param", value.to_integer()).map(|count| count as u32);
        match self
            .client
            .pixel_stores
            .find_parameter(name)
            .ok_or_else(|| GlError::invalid_enum("pname", name, "a pixel storage parameter"))?
        {
            StoreParameter::Flag(flag) => *flag = value.to_boolean(),
            StoreParameter::Count(slot) => *slot = count()?,
            StoreParameter::Alignment(slot) => {
                ensure!(
                    matches!(count()?, 1 | 2 | 4 | 8),
                    InvalidValue,
                    "{}={} is not 1, 2, 4 or 8",
                    EnumName(name),
                    value.to_integer()
                )?;
                *slot = count()?;
            }
        }
        Ok(())
    }

    pub(crate) fn query_pixel_store_state(&self, name: GLenum) -> Option<StateValue> {
        Some(match self.client.pixel_stores.clone().find_parameter(name)? {
            StoreParameter::Flag(flag) => (*flag).into(),
            StoreParameter::Count(count) | StoreParameter::Alignment(count) => (*count).into(),
        })
    }
}
