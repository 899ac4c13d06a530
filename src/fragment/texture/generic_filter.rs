//! The nearest and linear filters for every kind of texture and every format, one slot at a time.

use super::address::{LinearTexelCoordinate, TextureAxis, get_axes};
use super::bilinear::{COLUMN_BITS, ROW_BITS, filter_bilinear, gather_bilinear, interleave_texels, pack_weights};
use super::cube_edges::{is_near_cube_edge, wrap_cube_texel};
use super::packed_filter::filter_packed_texels;
use crate::fragment::compare::Comparison;
use crate::fragment::precision::{ColorLanes, FULL_WEIGHT, WEIGHT_BITS};
use crate::fragment::registers::{ColorSlots, FloatSlots, iter_slots};
use crate::fragment::state::{ColorConstant, DepthLookup, Filter, Sampler, TextureKind};
use crate::image::{DepthType, Image, MAX_PLANE_COUNT, TexelLookup, TexelMemory};
use crate::simd::prelude::*;

/// A float lookup is at the center of a texel if its position rounds to that with this many fractional bits.
const CENTER_BITS: u32 = 10;

/// One mipmap level and its filter.
#[derive(Clone, Copy)]
pub struct GenericFilter<'a> {
    pub sampler: &'a Sampler,
    pub image: &'a Image,
    pub lookup: &'a TexelLookup<'a>,
    pub filter: Filter,
}

impl GenericFilter<'_> {
    /// Filters the `slots` of the prepared coordinates `position`.
    #[simd]
    pub fn filter_slots<S: Simd, P: ColorLanes>(
        self,
        simd: S,
        position: &[FloatSlots; 3],
        slots: u64,
        out: &mut ColorSlots<P>,
    ) {
        let (Self { sampler, image, filter, .. }, [s, t, r]) = (self, position);
        let layers = TextureAxis::new(image.layers(), sampler.has_border, sampler.wrap[2]);
        for slot in iter_slots(slots) {
            let point =
                SamplePoint { level: self, s: s[slot].load(simd), t: t[slot].load(simd), r: r[slot].load(simd) };
            out[slot].store_color(match sampler.kind {
                TextureKind::D3 => {
                    let (z, weight_shift) = match filter {
                        Filter::Nearest => (layers.address_nearest(point.r), 0),
                        Filter::Linear if P::IS_FLOAT => (layers.address_linear::<S, WEIGHT_BITS>(point.r), 0),
                        Filter::Linear => (layers.address_linear::<S, ROW_BITS>(point.r), WEIGHT_BITS - ROW_BITS),
                    };
                    let mut color = point.filter_layer::<P>(z.texel);
                    if z.fraction.simd_gt(0).any_true() {
                        let next = point.filter_layer::<P>(layers.get_next_texel(z.texel));
                        color = P::lerp_colors(color, next, z.fraction << weight_shift);
                    }
                    point.blend_border::<P>(color, z)
                }
                TextureKind::Cube => point.filter_layer::<P>(round_to_i32(point.r)),
                _ => point.filter_layer::<P>(I32s::splat(simd, 0)),
            });
        }
    }
}

/// The coordinates of one slot.
struct SamplePoint<'a, S: Simd> {
    level: GenericFilter<'a>,
    s: F32s<S>,
    t: F32s<S>,
    /// The third coordinate, the cube face, or the reference depth.
    r: F32s<S>,
}

impl<S: Simd> SamplePoint<'_, S> {
    #[simd]
    fn filter_layer<P: ColorLanes>(&self, layer: I32s<S>) -> P::Color<S> {
        let GenericFilter { sampler, image, lookup, filter } = self.level;
        let (columns, rows) = get_axes(sampler, image, sampler.has_border);
        if filter == Filter::Nearest {
            let (x, y) = (columns.address_nearest(self.s), rows.address_nearest(self.t));
            let color = self.fetch_colors::<P>([x.texel, y.texel, layer]);
            return self.blend_border::<P>(self.blend_border::<P>(color, x), y);
        }
        if sampler.is_seamless && !sampler.has_border && is_near_cube_edge(self.s, self.t, image.width()) {
            return self.filter_across_faces::<P>(layer);
        }
        let (mut x, mut y) = if P::IS_FLOAT {
            (columns.address_linear::<S, WEIGHT_BITS>(self.s), rows.address_linear::<S, WEIGHT_BITS>(self.t))
        } else {
            (columns.address_linear::<S, COLUMN_BITS>(self.s), rows.address_linear::<S, ROW_BITS>(self.t))
        };
        // A full-screen pass samples at the centers of texels, but for rounding errors. One tap then suffices.
        let mut is_centered = Mask::splat(layer.simd, false);
        if P::IS_FLOAT && x.border_weight.is_none() && y.border_weight.is_none() {
            let (column, row) =
                (columns.address_linear::<S, CENTER_BITS>(self.s), rows.address_linear::<S, CENTER_BITS>(self.t));
            is_centered = (column.fraction | row.fraction).simd_eq(0);
            if is_centered.all_true() {
                return self.fetch_colors::<P>([column.texel, row.texel, layer]);
            }
            (x.texel, y.texel) = (is_centered.select(column.texel, x.texel), is_centered.select(row.texel, y.texel));
        }
        let color = if P::IS_FLOAT || sampler.has_border || sampler.depth.is_some() {
            let (right, top) = (columns.get_next_texel(x.texel), rows.get_next_texel(y.texel));
            let mut taps = [P::from_constant(layer.simd, &ColorConstant::ZERO); 4];
            for (tap, [x, y]) in
                taps.iter_mut().zip([[x.texel, y.texel], [right, y.texel], [x.texel, top], [right, top]])
            {
                *tap = self.fetch_colors::<P>([x, y, layer]);
            }
            let blended = blend_taps::<S, P>(taps, x.fraction, y.fraction);
            if P::IS_FLOAT { P::select_colors(is_centered, taps[0], blended) } else { blended }
        } else {
            let (indices, weights) =
                (lookup.get_indices([x.texel, y.texel, layer]), pack_weights(x.fraction, y.fraction));
            let indices = GatherIndices::new(indices, lookup.layer_stride * image.layers(), lookup.quad_extent());
            P::from_rgba8(if let TexelMemory::Planes(planes) = lookup.memory {
                let texels = planes[0].memory();
                gather_bilinear(layer.simd, &indices, [texels, &texels[lookup.stride..]], weights)
            } else {
                filter_packed_texels(lookup, &indices, false, weights)
            })
        };
        self.blend_border::<P>(self.blend_border::<P>(color, x), y)
    }

    /// The linear filter of a seamless cube map, whose taps may lie on adjacent faces.
    #[simd]
    #[inline(never)]
    fn filter_across_faces<P: ColorLanes>(&self, face: I32s<S>) -> P::Color<S> {
        let (GenericFilter { sampler, image, .. }, simd) = (self.level, face.simd);
        let (columns, rows) = get_axes(sampler, image, false);
        let (x, y) = if P::IS_FLOAT {
            (columns.address_unwrapped::<S, WEIGHT_BITS>(self.s), rows.address_unwrapped::<S, WEIGHT_BITS>(self.t))
        } else {
            (columns.address_unwrapped::<S, COLUMN_BITS>(self.s), rows.address_unwrapped::<S, ROW_BITS>(self.t))
        };
        let (mut taps, mut corners) =
            ([P::from_constant(simd, &ColorConstant::ZERO); 4], [Mask::splat(simd, false); 4]);
        for (i, (tap, is_corner)) in (0..).zip(taps.iter_mut().zip(&mut corners)) {
            let texel;
            (texel, *is_corner) = wrap_cube_texel([x.texel + i % 2, y.texel + i / 2, face], image.width());
            *tap = self.fetch_colors::<P>(texel);
        }
        // No face has the texel beyond a corner of the cube. It is the mean of the other three taps.
        for (i, is_corner) in corners.into_iter().enumerate() {
            if is_corner.any_true() {
                let two = P::lerp_colors(taps[i ^ 1], taps[i ^ 2], I32s::splat(simd, FULL_WEIGHT / 2));
                let three = P::lerp_colors(two, taps[i ^ 3], I32s::splat(simd, FULL_WEIGHT / 3 + 1));
                taps[i] = P::select_colors(is_corner, three, taps[i]);
            }
        }
        blend_taps::<S, P>(taps, x.fraction, y.fraction)
    }

    /// The colors of the texels at `[x, y, layer]`.
    #[inline(always)]
    fn fetch_colors<P: ColorLanes>(&self, texel: [I32s<S>; 3]) -> P::Color<S> {
        let GenericFilter { sampler, image, lookup, .. } = self.level;
        if let Some(depth) = sampler.depth {
            return self.convert_depths::<P>(depth, lookup.gather_depths(texel));
        }
        let indices = lookup.get_indices(texel);
        let mut words = [lookup.gather_words(0, indices); MAX_PLANE_COUNT];
        let Some(format) = image.format().as_wide_color().filter(|_| P::IS_FLOAT) else {
            return P::from_rgba8(words[0]);
        };
        for (plane, words) in words.iter_mut().enumerate().take(format.plane_count()).skip(1) {
            *words = lookup.gather_words(plane, indices);
        }
        P::from_float(format.decode_colors(self.s.simd, &words))
    }

    /// Converts depths, or their comparison results, to gray colors before filtering (section 3.8.14).
    #[inline(always)]
    fn convert_depths<P: ColorLanes>(
        &self,
        DepthLookup { depth_type, compare, .. }: DepthLookup,
        words: U32s<S>,
    ) -> P::Color<S> {
        let Some(func) = compare else { return P::from_float(Vector4([depth_type.decode_depths(words); 4])) };
        let reference = depth_type.encode_scaled_depths(clamp_f32(self.r, 0.0, 1.0) * depth_type.scale());
        let mut difference = depth_type.compare_depths(reference, words & depth_type.word_mask());
        if depth_type == DepthType::Float32 {
            // The reference of a float texture is not clamped.
            difference += self.r.simd_lt(0.0).to_vector() - self.r.simd_gt(1.0).to_vector();
        }
        P::from_rgba8(Comparison::new(func).test_difference(difference).to_vector().cast_unsigned())
    }

    /// Filtering is linear, so the border color can be blended in afterwards, one axis at a time.
    #[inline(always)]
    fn blend_border<P: ColorLanes>(&self, color: P::Color<S>, position: LinearTexelCoordinate<S>) -> P::Color<S> {
        let (sampler, simd) = (self.level.sampler, self.s.simd);
        match position.border_weight {
            Some(weight) if weight.simd_gt(0).any_true() => {
                let border = match sampler.depth {
                    Some(lookup) => {
                        let word = lookup.depth_type.encode_depth(sampler.border_color.value[0].into());
                        self.convert_depths::<P>(lookup, U32s::splat(simd, word))
                    }
                    None => P::from_constant(simd, &sampler.border_color),
                };
                P::lerp_colors(color, border, weight)
            }
            _ => color,
        }
    }
}

/// Blends the lower left, lower right, upper left and upper right tap. The fractions have the precision of `P`.
#[inline(always)]
fn blend_taps<S: Simd, P: ColorLanes>(
    [a, b, c, d]: [P::Color<S>; 4],
    x_fraction: I32s<S>,
    y_fraction: I32s<S>,
) -> P::Color<S> {
    if P::IS_FLOAT {
        return P::lerp_colors(P::lerp_colors(a, b, x_fraction), P::lerp_colors(c, d, x_fraction), y_fraction);
    }
    let (lower, upper) =
        (interleave_texels(P::to_rgba8(a), P::to_rgba8(b)), interleave_texels(P::to_rgba8(c), P::to_rgba8(d)));
    P::from_rgba8(filter_bilinear(lower, upper, pack_weights(x_fraction, y_fraction)))
}
