//! State derived from a [`FragmentState`] once for each draw: which stages run, and in which precision.

use super::opacity::Opacity;
use super::pixel_rectangle::PixelRectangle;
use super::shader::DerivedFragmentShader;
use super::state::{BlendState, CombineFunction, CombineOp, CombineOperand, CombineSource, FragmentState, TextureUnit};
use super::stencil::StencilKernel;
use super::vertex_layout::VertexLayout;
use crate::image::ChannelType;
use crate::shader::modulation::Modulation;
use crate::sys::settings::has_fast_paths;
use std::sync::Arc;

/// The vertex properties of a draw that affect the fragment stages.
#[derive(Clone, Copy)]
pub struct InterpolationState {
    pub layout: VertexLayout,
    /// Colors come from the provoking vertex.
    pub flat_shading: bool,
    /// Vertex colors are in [0, 1].
    pub has_clamped_colors: bool,
    /// Fragment depths are clamped to this range of window z.
    pub depth_range: [f32; 2],
    /// The fields hold the factors and the coordinates of the fragment shader's modulation.
    pub modulation: Option<Modulation>,
}

pub struct DerivedFragmentState {
    pub state: Arc<FragmentState>,
    pub layout: VertexLayout,
    pub flat_shading: bool,
    /// The minimum and maximum scaled depth.
    pub depth_limits: [f32; 2],
    pub pixels: Option<PixelRectangle>,
    pub shader: Option<Box<DerivedFragmentShader>>,
    /// The stencil kernels for front and back faces.
    pub(super) stencil: Option<Box<[StencilKernel; 2]>>,
    /// Shading can discard fragments, and the depth and stencil tests have side effects, so early Z is impossible.
    pub late_depth_test: bool,
    pub opacity: Opacity,
    /// Whether any bit of a color buffer is written.
    pub writes_color: bool,
    /// A bit for each fragment color output that is written. The targets of the others keep their colors.
    pub(super) written_outputs: u8,
    /// The color mask enables every channel that the color buffers have.
    pub(super) writes_all_channels: bool,
    /// Colors are computed in float precision.
    pub(super) has_float_shading: bool,
    /// The alpha test and blending run in float precision too.
    pub(super) has_float_output: bool,
    /// A white primary color need not be interpolated.
    pub(super) skips_white_color: bool,
    /// Interpolated colors can be stored directly in the only color buffer.
    pub(super) is_interpolation_only: bool,
}

impl DerivedFragmentState {
    pub fn new(state: Arc<FragmentState>, interpolation: InterpolationState, pixels: Option<PixelRectangle>) -> Self {
        let InterpolationState { layout, flat_shading, has_clamped_colors, depth_range, .. } = interpolation;
        let shader = DerivedFragmentShader::new(&state, interpolation);
        let writes_depth = state.depth.is_some() && shader.as_ref().is_some_and(|shader| shader.writes_depth());
        let discards = shader.as_ref().is_some_and(|shader| shader.can_discard())
            || state.alpha_test.is_some()
            || state.multisample.is_some_and(|samples| samples.alpha_to_coverage);
        let stencil = state.stencil.map(|faces| Box::new(faces.each_ref().map(StencilKernel::new)));
        let writes_stencil = stencil.as_ref().is_some_and(|faces| faces.iter().any(StencilKernel::has_writes));
        let has_side_effects =
            writes_stencil || state.depth.is_some_and(|test| test.write) || state.samples_passed.is_some();
        let [near, far] = depth_range.map(|depth| depth * state.depth_type.scale());

        let written_outputs = shader.as_ref().map_or(!0, |shader| shader.written_outputs);
        let formats = || state.color_targets.iter().map(|target| target.format);
        let writes_all_channels = state.color_mask == !0
            || formats().all(|format| format.get_write_masks(state.color_mask) == format.get_write_masks(!0));
        let has_float_output =
            !state.clamps_color || formats().any(|format| format.channel_type != ChannelType::Unorm8);
        let has_float_shading = has_float_output
            || !has_clamped_colors
            || state.textures.iter().any(|unit| unit.sampler.wide_format().is_some())
            || pixels.as_ref().is_some_and(|pixels| pixels.image.format().as_wide_color().is_some());
        let has_color_stages = pixels.is_some() || !state.textures.is_empty() || state.color_sum || state.fog.is_some();
        let stores_colors = matches!(state.blend, BlendState::Replace)
            && writes_all_channels
            && matches!(state.color_targets[..], [target] if target.format.base.has_rgb());
        Self {
            late_depth_test: discards && has_side_effects || writes_depth,
            opacity: match &shader {
                _ if discards || writes_depth || !writes_all_channels => Opacity::Never,
                Some(shader) => shader.get_opacity(&state, has_float_output),
                None => Opacity::from_state(&state, has_float_shading),
            },
            depth_limits: [near.min(far), near.max(far)],
            writes_color: state.color_mask != 0 && written_outputs != 0 && !state.color_targets.is_empty(),
            written_outputs,
            writes_all_channels,
            has_float_shading,
            has_float_output,
            skips_white_color: has_fast_paths() && can_skip_white_color(&state.textures),
            is_interpolation_only: has_fast_paths()
                && stores_colors
                && !(has_color_stages || has_float_shading || state.alpha_test.is_some()),
            pixels,
            shader,
            stencil,
            state,
            layout,
            flat_shading,
        }
    }

    /// Whether anything after coverage reads the depth planes of the primitives.
    #[inline(always)]
    pub fn needs_depth_planes(&self) -> bool {
        self.late_depth_test || self.shader.as_ref().is_some_and(|shader| shader.reads_position())
    }

    /// The textures of fixed function and of the fragment shader.
    pub fn iter_textures(&self) -> impl Iterator<Item = &TextureUnit> {
        let of_shader = self.state.shader.iter().flat_map(|shader| &shader.binding.textures).flatten();
        self.state.textures.iter().chain(of_shader)
    }

    pub fn get_modulation(&self) -> Option<Modulation> {
        self.shader.as_ref()?.modulation
    }

    /// Drops the color writes, the occlusion query, and the textures and shader unless they affect which fragments are discarded.
    pub fn reduce_to_depth(&mut self) {
        let state = &*self.state;
        self.writes_color = false;
        self.shader.take_if(|_| !self.late_depth_test);
        self.shader.iter_mut().flat_map(|shader| &mut shader.fixed_function).for_each(Self::reduce_to_depth);
        if !state.textures.is_empty() || state.shader.is_some() || state.samples_passed.is_some() {
            let textures = if self.late_depth_test { state.textures.clone() } else { Vec::new() };
            self.state = Arc::new(FragmentState { textures, shader: None, samples_passed: None, ..state.clone() });
        }
    }
}

/// Whether a white primary color is never read: the first unit replaces it or modulates it by a texture, and the other
/// units do not use it.
fn can_skip_white_color(units: &[TextureUnit]) -> bool {
    let [first, others @ ..] = units else { return false };
    let CombineFunction { op, arguments: [texture, color, _], shift } = first.combiner.rgb;
    let is_texture = matches!(texture.source, CombineSource::Texture(_));
    let is_primary = matches!(color.source, CombineSource::Primary | CombineSource::Previous)
        && color.operand == CombineOperand::Color;
    let mut later_arguments =
        others.iter().flat_map(|unit| [unit.combiner.rgb, unit.combiner.alpha]).flat_map(|function| function.arguments);
    is_texture
        && first.combiner.has_same_alpha_function()
        && (op == CombineOp::Replace || op == CombineOp::Modulate && shift == 0 && is_primary)
        && later_arguments.all(|argument| argument.source != CombineSource::Primary)
}
