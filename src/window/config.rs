//! The supported framebuffer formats, and their assignment to the visuals of an X screen.

use super::x11::{DrawableGeometry, XScreen, XVisual};
use crate::context::drawable::BufferFormat;
use crate::image::ChannelType;

/// The single-sampled format with all buffers, which a screen's default visual gets.
pub const FULL_FORMAT: BufferFormat = BufferFormat {
    double_buffered: true,
    color_index: false,
    has_alpha: true,
    channel_type: ChannelType::Unorm8,
    depth_bits: 24,
    stencil_bits: 8,
    has_accum: true,
    samples: 1,
};

/// The pairs of depth and stencil bits that share one word, in descending order. Configs also offer 32 bits of depth.
pub const DEPTH_STENCIL_BITS: [(u8, u8); 4] = [(24, 8), (24, 0), (16, 0), (0, 0)];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FramebufferConfig {
    pub format: BufferFormat,
    /// The X visual, or `None` without an X server.
    pub visual: Option<XVisual>,
}

impl FramebufferConfig {
    pub fn screen_index(&self) -> Option<usize> {
        self.visual.map(|visual| visual.screen_index)
    }

    pub fn alpha_bits(&self) -> i32 {
        if self.format.has_alpha { 8 } else { 0 }
    }

    pub fn color_bits(&self) -> i32 {
        if self.format.color_index { 8 } else { 24 + self.alpha_bits() }
    }

    /// The sample count as GLX and EGL report it: 0 without multisampling.
    pub fn sample_count(&self) -> i32 {
        if self.format.samples > 1 { self.format.samples.into() } else { 0 }
    }

    /// Returns a visual that describes the pixels of `pixmap`, which has none. The pixmap must be on this config's
    /// screen, and have the depth of the config's visual or of its color buffer.
    pub fn find_pixmap_visual(&self, screens: &[XScreen], pixmap: DrawableGeometry) -> Option<XVisual> {
        let config_visual = self.visual.filter(|visual| visual.screen_index == pixmap.screen_index)?;
        let visuals = &screens[pixmap.screen_index].visuals;
        let color_buffer_visual = visuals.iter().find(|visual| i32::from(visual.depth) == self.color_bits());
        [config_visual].into_iter().chain(color_buffer_visual.copied()).find(|visual| visual.depth == pixmap.depth)
    }
}

/// Returns every RGBA format, starting with [`FULL_FORMAT`]. The most important properties vary fastest, so that the
/// primary configs of a few visuals cover them.
pub fn list_rgba_formats() -> Vec<BufferFormat> {
    let mut formats = Vec::new();
    for has_accum in [true, false] {
        for (depth_bits, stencil_bits) in DEPTH_STENCIL_BITS.into_iter().chain([(32, 8), (32, 0)]) {
            for has_alpha in [true, false] {
                for samples in [1, 4] {
                    formats.extend([true, false].map(|double_buffered| BufferFormat {
                        double_buffered,
                        has_alpha,
                        depth_bits,
                        stencil_bits,
                        has_accum,
                        samples,
                        ..FULL_FORMAT
                    }));
                }
            }
        }
    }
    formats
}

/// Returns each group of equivalent visuals of `screen`, with the formats that it supports.
pub fn list_visual_groups(screen: &XScreen) -> impl Iterator<Item = (Vec<XVisual>, Vec<BufferFormat>)> {
    screen.group_equivalent_visuals().into_iter().enumerate().map(|(group_index, visuals)| {
        let mut formats = list_rgba_formats();
        if visuals[0].is_indexed() {
            formats.retain(|format| !format.has_alpha && !format.has_accum && format.samples == 1);
            formats.iter_mut().for_each(|format| format.color_index = true);
        } else if group_index > 0 && visuals[0].layout.has_alpha() {
            // Programs choose an ARGB visual in order to pass alpha to the compositor.
            formats.retain(|format| format.has_alpha);
        }
        (visuals, formats)
    })
}

/// Pairs the `visuals` of a group with its `formats`, so that each occurs at least once. The first pair of a visual is
/// its primary config. Visuals are shared only if there are fewer of them than formats.
pub fn assign_formats<V: Copy>(visuals: &[V], formats: &[BufferFormat]) -> impl Iterator<Item = (V, BufferFormat)> {
    // Toolkits such as GTK 3 cache a visual that another libGL chose, and expect it to be double-buffered. So the extra
    // visuals repeat double-buffered formats, and the last visuals get the single-buffered formats.
    let repeated_formats = formats.iter().filter(|format| format.double_buffered && format.samples == 1).cycle();
    let config_count = visuals.len().max(formats.len());
    let mut assigned_formats = Vec::from_iter(formats.iter().chain(repeated_formats).copied().take(config_count));
    assigned_formats[..visuals.len()].sort_by_key(|format| !format.double_buffered);
    visuals.iter().copied().cycle().zip(assigned_formats)
}

/// Returns the smallest format that has the buffers of both arguments. An existing depth buffer keeps its precision.
pub fn merge_formats(existing: BufferFormat, required: BufferFormat) -> BufferFormat {
    BufferFormat {
        double_buffered: existing.double_buffered || required.double_buffered,
        color_index: existing.color_index,
        has_alpha: existing.has_alpha || required.has_alpha,
        channel_type: existing.channel_type,
        depth_bits: if existing.depth_bits > 0 { existing.depth_bits } else { required.depth_bits },
        stencil_bits: existing.stencil_bits.max(required.stencil_bits),
        has_accum: existing.has_accum || required.has_accum,
        samples: existing.samples.max(required.samples),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn formats_are_distinct_and_start_with_the_full_format() {
        let formats = list_rgba_formats();
        assert_eq!(formats[0], FULL_FORMAT);
        assert!(formats.iter().enumerate().all(|(index, format)| !formats[..index].contains(format)));
    }

    #[test]
    fn every_visual_and_every_format_has_a_config() {
        let formats = list_rgba_formats();
        for visual_count in 1..200 {
            let visuals = Vec::from_iter(0..visual_count);
            let configs = Vec::from_iter(assign_formats(&visuals, &formats));
            assert!(configs.iter().map(|config| config.0).take(visual_count).eq(0..visual_count));
            assert!(formats.iter().all(|format| configs.iter().any(|config| config.1 == *format)));
            assert_eq!(configs[0].1, FULL_FORMAT);
            assert!(visual_count < formats.len() || configs.len() == visual_count);
        }
    }
}
