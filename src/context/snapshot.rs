//! The immutable derived state that draws reference. Each part is rebuilt only after its GL state has changed.

use super::Context;
use super::enums::*;
use super::error::GlResult;
use crate::fragment::state::FragmentState;
use crate::geometry::DrawProgress;
use crate::geometry::get_used_attributes;
use crate::geometry::input::{Attribute, AttributeSet, CurrentValues, VertexSource, VertexState};
use crate::geometry::state::GeometryState;
use crate::image::ImageAspect;
use crate::sys::FloatMode;
use glam::Mat4;
use std::sync::Arc;

bitflags::bitflags! {
    /// The parts of the snapshot that are out of date.
    #[derive(Clone, Copy, PartialEq, Eq)]
    pub struct DirtyFlags: u8 {
        const NONE = 0;
        const GEOMETRY = 1;
        const FRAGMENT = 2;
        const BOTH = 3;
        const INPUTS = 4;
        /// Stays set while a shader is active.
        const SHADERS = 8;
    }
}

impl DirtyFlags {
    /// Stores `value` in `slot`, and sets the `affected` flags if it differs from the old value.
    #[inline]
    pub fn assign_state<T: PartialEq>(&mut self, affected: Self, slot: &mut T, value: T) {
        if *slot != value {
            *slot = value;
            *self |= affected;
        }
    }
}

/// The derived state of the pending vertex batch. It does not change until that batch is submitted.
#[derive(Default)]
pub struct StateSnapshot {
    geometry: Option<Arc<GeometryState>>,
    fragment: Option<Arc<FragmentState>>,
    inputs: AttributeSet,
}

impl StateSnapshot {
    /// The vertex attributes that affect rendering.
    #[inline]
    pub fn inputs(&self) -> AttributeSet {
        self.inputs
    }

    /// Returns `Some` after [`Context::prepare_to_draw`].
    #[inline]
    pub fn get_draw_state<'a>(
        &'a self,
        modelview: &'a Mat4,
        current: &'a CurrentValues,
    ) -> Option<(VertexState<'a>, &'a Arc<FragmentState>)> {
        Some((VertexState { geometry: self.geometry.as_ref()?, modelview, current }, self.fragment.as_ref()?))
    }
}

fn compute_vertex_inputs(geometry: &GeometryState, fragment: &FragmentState) -> AttributeSet {
    // With fog disabled, the fog coordinate array may be dangling and must not be read.
    let unused = if !fragment.needs_fog_distance() && geometry.shader.is_none() {
        AttributeSet::EMPTY.with_attribute(Attribute::FOG_COORD)
    } else {
        AttributeSet::EMPTY
    };
    get_used_attributes(geometry, fragment).difference(unused)
}

impl Context {
    /// Updates the snapshot if it is dirty. Fails if the framebuffer is incomplete.
    #[inline]
    pub(super) fn prepare_to_draw(&mut self) -> GlResult {
        if self.dirty.is_empty() { Ok(()) } else { self.update_snapshot() }
    }

    #[inline(never)]
    fn update_snapshot(&mut self) -> GlResult {
        let _mode = FloatMode::standard();
        self.refresh_shaders()?;
        if self.dirty == DirtyFlags::SHADERS {
            return Ok(());
        }
        self.submit_batch();
        let (geometry, fragment) = (self.update_geometry_state(), self.update_fragment_state()?);
        self.snapshot.inputs =
            if self.is_rendering() { compute_vertex_inputs(&geometry, &fragment) } else { AttributeSet::ALL };
        self.dirty &= DirtyFlags::SHADERS;
        if self.debug.is_active() && self.is_rendering() {
            self.check_draw_state(&geometry);
        }
        Ok(())
    }

    /// Draws with the snapshot and the current values.
    #[inline]
    pub(super) fn draw_vertices(&mut self, vertices: VertexSource) {
        if self.debug.is_active() {
            self.check_normal_scaling();
        }
        let mut progress = DrawProgress::default();
        while let Some((state, fragment)) =
            self.snapshot.get_draw_state(self.matrices.modelview(), self.recorder.current())
            && self.render_mode.draw_vertices(&mut self.renderer, state, fragment, vertices, &mut progress).is_break()
        {
            self.flush_renderer();
        }
        self.flush_if_over_budget();
    }

    /// The vertex batch must have been submitted. Fails if an enabled program is not valid.
    pub(super) fn get_geometry_state(&mut self) -> GlResult<Arc<GeometryState>> {
        self.refresh_shaders().map(|()| self.update_geometry_state())
    }

    /// Returns the previous `Arc` if the new state equals the old.
    fn update_geometry_state(&mut self) -> Arc<GeometryState> {
        let geometry = match self.snapshot.geometry.take() {
            Some(old) if !self.dirty.contains(DirtyFlags::GEOMETRY) => old,
            old => {
                let mut new = self.lower_geometry_state();
                self.apply_vertex_shader(&mut new);
                self.dirty = (self.dirty - DirtyFlags::GEOMETRY) | DirtyFlags::INPUTS;
                old.filter(|old| **old == new).unwrap_or_else(|| Arc::new(new))
            }
        };
        self.snapshot.geometry.insert(geometry).clone()
    }

    /// The vertex batch must have been submitted. Fails if the framebuffer is incomplete.
    pub(super) fn get_fragment_state(&mut self) -> GlResult<Arc<FragmentState>> {
        self.refresh_shaders().and_then(|()| self.update_fragment_state())
    }

    fn update_fragment_state(&mut self) -> GlResult<Arc<FragmentState>> {
        if let Some(fragment) = self.snapshot.fragment.as_ref().filter(|_| !self.dirty.contains(DirtyFlags::FRAGMENT)) {
            return Ok(fragment.clone());
        }
        let fragment = Arc::new(self.lower_fragment_state()?);
        self.dirty = (self.dirty - DirtyFlags::FRAGMENT) | DirtyFlags::INPUTS;
        Ok(self.snapshot.fragment.insert(fragment).clone())
    }

    /// Submits the vertex batch and releases the snapshot's texture references, to avoid needless copies on write.
    pub fn release_fragment_state(&mut self) {
        self.submit_batch();
        self.snapshot.fragment = None;
        self.dirty |= DirtyFlags::FRAGMENT;
    }

    fn lower_geometry_state(&self) -> GeometryState {
        GeometryState {
            projection: self.matrices.projection(),
            viewport: self.state.viewport.rectangle,
            depth_range: self.state.viewport.depth_range.map(|depth| depth as f32),
            depth_clamp: self.enables.is_enabled(GL_DEPTH_CLAMP),
            clip_control: self.state.transform.clip_control,
            clamps_color: self.clamps_vertex_color(),
            clip_planes: self.lower_clip_planes(),
            shader: None,
            normal_scaling: self.lower_normal_scaling(),
            lighting: self.lower_lighting(),
            flat_shading: self.state.lighting.flat_shading,
            color_index: self.format.color_index,
            tex_coords: self.lower_tex_coords(),
            fog_from_coordinate: self.state.fog.from_coordinate,
            point: self.lower_points(),
            line: self.lower_lines(),
            polygon: self.lower_polygons(),
        }
    }

    fn lower_fragment_state(&mut self) -> GlResult<FragmentState> {
        let format = self.get_draw_format()?;
        let mut state = FragmentState {
            bounds: self.apply_scissor(format.bounds),
            polygon_stipple: self.lower_polygon_stipple(),
            textures: self.lower_textures(),
            shader: None,
            color_sum: self.lower_color_sum(),
            color_index: false,
            fog: self.lower_fog(),
            multisample: self.lower_multisample().filter(|_| format.samples > 1),
            alpha_test: self.lower_alpha_test(),
            stencil: self.lower_stencil_test().filter(|_| format.has_buffer(ImageAspect::Stencil)),
            depth: self.lower_depth_test().filter(|_| format.has_buffer(ImageAspect::Depth)),
            depth_type: format.depth_type().unwrap_or_default(),
            has_separate_stencil: format.has_stencil_plane(),
            samples_passed: self.queries.active_counter(),
            blend: self.lower_blend_state(),
            color_mask: self.get_color_write_mask(),
            color_targets: self.iter_color_targets(&format).collect(),
            clamps_color: self.clamps_fragment_color(),
        };
        if self.format.color_index {
            return Ok(self.lower_color_index_state(state));
        }
        self.apply_fragment_shader(&mut state);
        Ok(state)
    }
}
