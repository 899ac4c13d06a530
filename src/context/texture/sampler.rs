//! Texture completeness (section 3.8.10), and lowering of the texture units to fragment state.

use super::environment::MAX_LOD_BIAS;
use super::subresource::{TEXTURE_KINDS, get_face_count};
use super::{ImageDescriptor, TextureData};
use crate::context::Context;
use crate::context::enums::*;
use crate::fragment::state::{Combiner, DepthLookup, MAX_TEXTURE_UNITS, Sampler, TextureKind, TextureUnit, Wrap};
use crate::image::BaseInternalFormat;
use crate::image::Image;
use crate::image::texel::saturate_color;
use crate::shader::interface::{SamplerTarget, SamplerType};
use crate::sys::settings;
use std::sync::{Arc, LazyLock};

/// Whether `GL_CLAMP` acts as `GL_CLAMP_TO_EDGE`, as in some old drivers. Games that rely on this otherwise show dark
/// seams.
static CLAMPS_TO_EDGE: LazyLock<bool> = LazyLock::new(|| settings::read_flag("FIXGL_CLAMP_TO_EDGE").unwrap_or(false));

/// The derived state of a complete texture. The texture object caches it, so that binding is cheap.
#[derive(Clone)]
pub struct CompleteTexture {
    sampler: Arc<Sampler>,
    /// The base internal format, which selects the texture environment functions.
    channels: BaseInternalFormat,
    lod_bias: f32,
}

impl TextureData {
    /// Returns the descriptor of the base level, if that is not empty and all faces match.
    pub(super) fn get_base_descriptor(&self, kind: TextureKind) -> Option<ImageDescriptor> {
        let level = self.parameters.base_level;
        let descriptor = self.get_descriptor(level, 0).filter(|descriptor| !descriptor.inner_size().contains(&0))?;
        self.find_matching_image(kind, level, descriptor).map(|_| descriptor)
    }

    fn find_matching_image(&self, kind: TextureKind, level: usize, descriptor: ImageDescriptor) -> Option<&Arc<Image>> {
        self.get_image(level, 0)
            .filter(|_| (0..get_face_count(kind)).all(|face| self.get_descriptor(level, face) == Some(descriptor)))
    }

    fn lower_sampler(&self, kind: TextureKind, is_seamless: bool) -> Option<CompleteTexture> {
        let parameters = &self.parameters;
        let (min_filter, mip_filter) = parameters.min_filter;
        let base = self.get_base_descriptor(kind)?;
        let last_level = if mip_filter.is_some() { parameters.max_level } else { parameters.base_level };
        let chain = (parameters.base_level..=last_level).zip(base.iter_mipmap_chain());
        let levels = chain.map(|(level, descriptor)| self.find_matching_image(kind, level, descriptor).cloned());
        let levels = levels.collect::<Option<Vec<_>>>().filter(|levels| !levels.is_empty())?;

        let depth = base.format.texel.depth_type().map(|depth_type| DepthLookup {
            depth_type,
            // A cube map uses r as a direction component, so there is no reference value to compare.
            compare: (parameters.compare_enabled && kind != TextureKind::Cube).then_some(parameters.compare_func),
        });
        let color = base.format.texel.as_color().unwrap_or_default();
        let border_color = color.base.expand_color(parameters.border_color);
        let border_color =
            if color.channel_type.is_float() { border_color } else { saturate_color(border_color) }.into();
        let lower_wrap =
            |wrap| if is_seamless || wrap == Wrap::Clamp && *CLAMPS_TO_EDGE { Wrap::ClampToEdge } else { wrap };
        let depth_mode = depth.map(|_| parameters.depth_mode);
        let lacks_alpha = levels.iter().any(|level| level.lacks_initial_alpha());
        let sampler = Arc::new(Sampler {
            kind,
            levels,
            has_border: base.border[0] != 0,
            wrap: parameters.wrap.map(lower_wrap),
            mag_filter: parameters.mag_filter,
            min_filter,
            mip_filter,
            min_lod: parameters.min_lod,
            max_lod: parameters.max_lod,
            max_anisotropy: parameters.max_anisotropy,
            border_color,
            is_seamless,
            depth,
            expanded_base_format: depth_mode.or(lacks_alpha.then_some(BaseInternalFormat::Rgb)),
        });
        let channels = depth_mode.unwrap_or(color.base);
        Some(CompleteTexture { sampler, channels, lod_bias: parameters.lod_bias })
    }
}

impl Context {
    /// Returns the enabled target of `unit` that has the highest priority.
    fn get_enabled_kind(&self, unit: usize) -> Option<TextureKind> {
        let enabled = Some(self.textures.enabled[unit]).filter(|&bits| bits != 0)?;
        TEXTURE_KINDS.iter().copied().rfind(|&kind| enabled & 1 << kind as u8 != 0)
    }

    fn get_complete_texture(&self, unit: usize) -> Option<CompleteTexture> {
        self.get_complete_texture_of_kind(unit, self.get_enabled_kind(unit)?)
    }

    fn get_complete_texture_of_kind(&self, unit: usize, kind: TextureKind) -> Option<CompleteTexture> {
        let mut data = self.get_unit_texture(unit, kind).lock();
        let is_seamless = kind == TextureKind::Cube && self.enables.is_enabled(GL_TEXTURE_CUBE_MAP_SEAMLESS);
        let is_stale = |complete: &CompleteTexture| complete.sampler.is_seamless != is_seamless;
        if data.sampler_cache.as_ref().is_none_or(|cached| cached.as_ref().is_some_and(is_stale)) {
            data.sampler_cache = Some(data.lower_sampler(kind, is_seamless));
        }
        data.sampler_cache.clone().flatten()
    }

    /// Returns the name of an enabled, incomplete texture and the cause. Ignores an empty texture 0, which applications
    /// bind to disable texturing.
    pub(crate) fn find_incomplete_texture(&self) -> Option<(GLuint, &'static str)> {
        (0..MAX_TEXTURE_UNITS).filter(|&unit| self.get_complete_texture(unit).is_none()).find_map(|unit| {
            let texture = self.get_unit_texture(unit, self.get_enabled_kind(unit)?);
            let data = texture.lock();
            let cause =
                match (data.get_descriptor(data.parameters.base_level, 0), data.get_base_descriptor(texture.kind)) {
                    (None, _) if texture.name == 0 => return None,
                    (_, Some(_)) => "its GL_TEXTURE_MIN_FILTER needs all mipmaps; specify them, or set it to GL_LINEAR",
                    (Some(_), None) if texture.kind == TextureKind::Cube => "its six faces differ in size or format",
                    _ => "its base level has no image",
                };
            Some((texture.name, cause))
        })
    }

    /// Returns the texture that a sampler of `sampler_type` reads from image unit `unit`, if it is complete.
    pub(crate) fn lower_shader_texture(&self, unit: usize, sampler_type: SamplerType) -> Option<TextureUnit> {
        let kind = match sampler_type.target {
            SamplerTarget::D1 => TextureKind::D1,
            SamplerTarget::D2 => TextureKind::D2,
            SamplerTarget::D3 => TextureKind::D3,
            SamplerTarget::Cube => TextureKind::Cube,
            SamplerTarget::Rectangle => TextureKind::Rectangle,
        };
        let CompleteTexture { mut sampler, lod_bias, .. } = self.get_complete_texture_of_kind(unit, kind)?;
        // Only a shadow sampler supplies a reference depth.
        if !sampler_type.is_shadow && sampler.depth.is_some_and(|depth| depth.compare.is_some()) {
            Arc::make_mut(&mut sampler).depth.iter_mut().for_each(|depth| depth.compare = None);
        }
        let unit_bias = self.state.texture.units.get(unit).map_or(0.0, |unit| unit.environment.lod_bias);
        let lod_bias = (lod_bias + unit_bias).clamp(-MAX_LOD_BIAS, MAX_LOD_BIAS);
        Some(TextureUnit { unit, sampler, lod_bias, sprite_coordinates: false, combiner: Combiner::REPLACE })
    }

    /// A bit for each set of texture coordinates that point sprites replace.
    pub(crate) fn get_sprite_coordinate_sets(&self) -> u8 {
        self.textures.coord_replace.iter().rfold(0, |sets, &is_replaced| sets << 1 | u8::from(is_replaced))
    }

    /// Returns the units that have an enabled, complete texture.
    pub(crate) fn lower_textures(&self) -> Vec<TextureUnit> {
        if self.textures.enabled == [0; MAX_TEXTURE_UNITS] {
            return Vec::new();
        }
        let complete: [_; MAX_TEXTURE_UNITS] = std::array::from_fn(|unit| self.get_complete_texture(unit));
        let mut count = 0;
        let unit_indices = complete.each_ref().map(|complete| {
            count += u8::from(complete.is_some());
            complete.as_ref().map(|_| count - 1)
        });
        let mut units = Vec::with_capacity(count.into());
        for (unit, complete) in complete.into_iter().enumerate() {
            let Some(CompleteTexture { sampler, channels, lod_bias }) = complete else { continue };
            let environment = &self.state.texture.units[unit].environment;
            units.push(TextureUnit {
                unit,
                sampler,
                lod_bias: (lod_bias + environment.lod_bias).clamp(-MAX_LOD_BIAS, MAX_LOD_BIAS),
                sprite_coordinates: self.textures.coord_replace[unit] && self.enables.is_enabled(GL_POINT_SPRITE),
                combiner: environment.create_combiner(
                    channels,
                    unit,
                    &unit_indices,
                    self.clamp_fragment_color(environment.color),
                ),
            });
        }
        units
    }
}
