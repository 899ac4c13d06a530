//! Image scaling and mipmap building (GLU 1.3, chapter 3).

use super::{GluError, GluResult};
use crate::context::Context;
use crate::context::client_memory::{ClientMemory, ClientRange};
use crate::context::pixels::{PixelArguments, PixelStores};
use crate::context::texture::TexImageArguments;
use crate::image::convert::{ClientFormat, ClientImage, ClientLayout, PixelStore, resample_image};
use crate::image::try_zeroed;

fn borrow_image<'a>(
    pixels: PixelArguments,
    store: PixelStore,
    memory: &'a impl ClientMemory,
) -> GluResult<ClientImage<'a>> {
    let layout = compute_checked_layout(pixels, store)?;
    let bytes = memory.read(ClientRange::from_image(pixels.address, &layout)?)?;
    Ok(ClientImage { layout, bytes: bytes.into() })
}

fn compute_checked_layout(pixels: PixelArguments, store: PixelStore) -> GluResult<ClientLayout> {
    let layout = pixels.compute_layout(store)?;
    match layout.pixel().format() {
        ClientFormat::DepthStencil => Err(GluError::InvalidEnum),
        _ if pixels.address == 0 && !layout.span().is_empty() => Err(GluError::InvalidValue),
        _ => Ok(layout),
    }
}

pub fn scale_image(
    stores: &PixelStores,
    from: PixelArguments,
    to: PixelArguments,
    mut memory: impl ClientMemory,
) -> GluResult {
    let layout = compute_checked_layout(to, stores.pack.to_2d())?;
    // The source is copied, because applications scale images in place.
    let source = borrow_image(from, stores.unpack.to_2d(), &memory)?.try_to_owned()?;
    let bytes = memory.write(ClientRange::from_image(to.address, &layout)?)?;
    Ok(resample_image(&source, &layout, bytes)?)
}

fn resize_image(image: &ClientImage, size: [i32; 3]) -> GluResult<ClientImage<'static>> {
    let layout = ClientLayout::new(image.layout.pixel(), size.map(|side| side as usize), PixelStore::TIGHT);
    let layout = layout.ok_or(GluError::OutOfMemory)?;
    let mut bytes = try_zeroed(layout.span().len())?;
    resample_image(image, &layout, &mut bytes)?;
    Ok(ClientImage { layout, bytes: bytes.into() })
}

/// Rounds to the nearest power of two. A tie rounds up.
fn round_to_power_of_two(side: i32) -> i32 {
    1 << (i64::from(side) * 4 / 3).ilog2().min(30)
}

fn halve_size(size: [i32; 3]) -> [i32; 3] {
    size.map(|side| (side / 2).max(1))
}

/// `pixels` is the image of `arguments.level`. `levels` is the first and last level to load, or `None` for all.
pub fn build_mipmaps(
    gl: &mut Context,
    arguments: TexImageArguments,
    pixels: PixelArguments,
    levels: Option<[i32; 2]>,
    memory: impl ClientMemory,
) -> GluResult {
    let store = gl.pixel_stores().unpack;
    let mut image = borrow_image(pixels, if arguments.dimension_count == 3 { store } else { store.to_2d() }, &memory)?;
    if image.layout.pixel().format() == ClientFormat::Stencil {
        return Err(GluError::InvalidEnum);
    }
    if pixels.size.contains(&0) {
        return Err(GluError::InvalidValue);
    }
    let mut size = pixels.size.map(round_to_power_of_two);
    while levels.is_none() && arguments.is_too_large(size) {
        size = halve_size(size);
    }
    let last_mipmap_level = arguments.level.saturating_add(size[0].max(size[1]).max(size[2]).ilog2() as i32);
    let [first, last] = levels.unwrap_or([0, last_mipmap_level]);
    if ![0, first, last, last_mipmap_level].is_sorted() || first < arguments.level {
        return Err(GluError::InvalidValue);
    }
    for level in arguments.level..=last {
        if image.layout.size() != size.map(|side| side as usize) {
            image = resize_image(&image, size)?;
        }
        let borrowed = ClientImage { layout: image.layout.clone(), bytes: image.bytes.as_ref().into() };
        if level >= first
            && let Err(error) = gl.set_tex_image_from_glu(TexImageArguments { level, ..arguments }, borrowed)
        {
            gl.record_error(error, &"gluBuildMipmaps");
        }
        size = halve_size(size);
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    #[test]
    fn dimensions_round_to_nearest_power_of_two() {
        assert_eq!([1, 2, 3, 5, 6, 383, 384, 640].map(super::round_to_power_of_two), [1, 2, 4, 4, 8, 256, 512, 512]);
    }
}
