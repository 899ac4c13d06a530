//! Scales a client image for GLU, with a box filter for minification and a linear filter for magnification.

use super::component::{load_components, store_components};
use super::fast::create_swizzle;
use super::{CHUNK_SIZE, ClientImage, ClientLayout, DataType};
use crate::image::row::map_row;
use crate::image::swizzle::PixelSwizzle;
use crate::image::texel::to_byte;
use crate::image::{BaseInternalFormat, OutOfMemory, try_zeroed};
use glam::Vec4;

/// Iterates over the source pixels and weights of pixel `index`, when `from` pixels are scaled to `to`.
fn iter_source_weights(index: usize, from: usize, to: usize) -> impl Iterator<Item = (usize, f32)> {
    // Linear interpolation is a box one source pixel wide. Positions are in 1 / (2 × `to`) of a source pixel.
    let (center, radius, pixel) = ((2 * index + 1) * from, from.max(to), 2 * to);
    let (start, end) = (center.saturating_sub(radius), (center + radius).min(from * pixel));
    (start / pixel..end.div_ceil(pixel)).map(move |source| {
        let covered = end.min((source + 1) * pixel) - start.max(source * pixel);
        (source, covered as f32 / (end - start) as f32)
    })
}

/// Resamples an image. The source and the destination share a format, but may differ in type.
pub fn resample_image(source: &ClientImage, layout: &ClientLayout, bytes: &mut [u8]) -> Result<(), OutOfMemory> {
    let (from, to) = (source.layout.size(), layout.size());
    if from.contains(&0) || to.contains(&0) {
        return Ok(());
    }
    let are_bytes = [&source.layout, layout].iter().all(|layout| layout.pixel().data_type() == DataType::U8);
    if are_bytes && from == [2 * to[0], 2 * to[1], 1] {
        let mut averages = try_zeroed(source.row(0, 0).len())?;
        (0..to[1]).for_each(|y| downsample_byte_row(source, y, &mut averages, &mut bytes[layout.get_row_range(y, 0)]));
        return Ok(());
    }
    let mut columns: Vec<Vec4> = try_zeroed(from[0])?;
    let mut chunk = [Vec4::ZERO; CHUNK_SIZE];
    let (mut column_taps, mut ends) = (Vec::new(), try_zeroed::<usize>(to[0] + 1)?);
    column_taps.try_reserve_exact(from[0] + 2 * to[0]).map_err(|_| OutOfMemory)?;
    for x in 0..to[0] {
        column_taps.extend(iter_source_weights(x, from[0], to[0]));
        ends[x + 1] = column_taps.len();
    }
    let format = layout.pixel().format();
    let swizzle = (are_bytes && !format.is_index()).then(|| create_swizzle(layout.pixel(), BaseInternalFormat::Rgba));
    for (y, z) in (0..to[2]).flat_map(|z| (0..to[1]).map(move |y| (y, z))) {
        columns.fill(Vec4::ZERO);
        for (source_z, z_weight) in iter_source_weights(z, from[2], to[2]) {
            for (source_y, y_weight) in iter_source_weights(y, from[1], to[1]) {
                accumulate_row(
                    source,
                    swizzle.as_ref(),
                    source.row(source_y, source_z),
                    y_weight * z_weight,
                    &mut columns,
                );
            }
        }
        for start in (0..to[0]).step_by(CHUNK_SIZE) {
            let pixels = start..to[0].min(start + CHUNK_SIZE);
            let chunk = &mut chunk[..pixels.len()];
            for (color, x) in chunk.iter_mut().zip(pixels.clone()) {
                *color = column_taps[ends[x]..ends[x + 1]].iter().map(|&(x, weight)| columns[x] * weight).sum();
            }
            layout.write_chunk(&mut bytes[layout.get_row_range(y, z)], pixels, |out| match &swizzle {
                Some(swizzle) => {
                    let mut texels = [0; CHUNK_SIZE];
                    let channels: &[f32] = bytemuck::cast_slice(chunk);
                    map_row(channels, bytemuck::cast_slice_mut(&mut texels), |channel, byte| {
                        *byte = to_byte(channel) as u8
                    });
                    swizzle.pack_row(&texels[..chunk.len()], out);
                }
                None => store_components::<false>(layout.pixel(), chunk, out),
            });
        }
    }
    Ok(())
}

/// Computes row `y` of the next mipmap level, which is the common case.
fn downsample_byte_row(source: &ClientImage, y: usize, averages: &mut [u8], out: &mut [u8]) {
    fn copy_even_pixels<const SIZE: usize>(pixels: &[u8], out: &mut [u8]) {
        let pairs = pixels.as_chunks::<SIZE>().0.as_chunks::<2>().0;
        out.as_chunks_mut().0.iter_mut().zip(pairs).for_each(|(out, pair)| *out = pair[0]);
    }
    // Averaging at every pixel, though half are not needed, is one vector loop for pixels of any size.
    let (size, lower, upper) = (source.layout.pixel().byte_size(), source.row(2 * y, 0), source.row(2 * y + 1, 0));
    let quads = lower.iter().zip(&lower[size..]).zip(upper.iter().zip(&upper[size..]));
    for (average, ((&a, &b), (&c, &d))) in averages.iter_mut().zip(quads) {
        *average = ((u16::from(a) + u16::from(b) + u16::from(c) + u16::from(d) + 2) / 4) as u8;
    }
    [copy_even_pixels::<1>, copy_even_pixels::<2>, copy_even_pixels::<3>, copy_even_pixels::<4>][size - 1](
        averages, out,
    );
}

/// With a `swizzle`, the channels of `sums` are in the order of an RGBA8 word.
fn accumulate_row(source: &ClientImage, swizzle: Option<&PixelSwizzle>, row: &[u8], weight: f32, sums: &mut [Vec4]) {
    let (mut chunk, mut texels) = ([Vec4::ZERO; CHUNK_SIZE], [0; CHUNK_SIZE]);
    for (sums, x) in sums.chunks_mut(CHUNK_SIZE).zip((0..).step_by(CHUNK_SIZE)) {
        if let Some(swizzle) = swizzle {
            swizzle.unpack_row(&row[x * swizzle.size()..], &mut texels[..sums.len()]);
            let (bytes, weight): (&[u8], _) = (bytemuck::cast_slice(&texels), weight / 255.0);
            map_row(bytes, bytemuck::cast_slice_mut(sums), move |byte, sum: &mut f32| *sum += f32::from(byte) * weight);
        } else {
            let load = |bytes: &[u8]| load_components(source.layout.pixel(), bytes, &mut chunk);
            source.layout.read_chunk(row, x..x + sums.len(), load);
            sums.iter_mut().zip(&chunk).for_each(|(sum, color)| *sum += *color * weight);
        }
    }
}
