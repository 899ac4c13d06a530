//! Hints about legal API usage that causes black or flickering output. Each hint is reported once.
//!
//! A correct application must get no hint, so state is checked when a draw uses it, and deliberate-looking uses are
//! ignored.

use super::filter::{MessageKey, MessageSeverity, MessageSource, MessageType};
use super::is_log_enabled;
use crate::context::Context;
use crate::context::enums::*;
use crate::context::framebuffer::FramebufferFormat;
use crate::context::lighting::INITIAL_AMBIENT;
use crate::geometry::state::{GeometryState, NormalScaling};
use crate::sys::log::log_message;
use glam::{DVec3, Mat3, Mat4};
use std::fmt::Display;
use std::sync::atomic::{AtomicU32, Ordering};

/// The maximum depth buffer resolution at the far plane, as a fraction of the distance.
const MAX_DEPTH_STEP: f64 = 0.1;
/// The minimum near plane distance if the far plane is at infinity.
const MIN_NEAR_DISTANCE: f64 = 1e-3;
/// Modelview scales in this range have no visible effect on lighting.
const ACCEPTED_SCALES: std::ops::Range<f32> = 0.8..1.25;

/// The value is the ID of the debug message, which `docs/troubleshooting.md` lists.
#[derive(Clone, Copy)]
enum UsageHint {
    NoDepthBuffer = 1,
    MaskedDepthClear,
    NearPlaneNotPositive,
    NearPlaneTooClose,
    DegenerateLookAt,
    IncompleteTexture,
    NoLight,
    ScaledNormals,
}

#[derive(Default)]
pub struct HintState {
    /// One bit for each [`UsageHint`] that the debug output has received.
    emitted_mask: u32,
    /// A masked depth clear is harmless until depth has been written.
    has_written_depth: bool,
}

impl Context {
    /// Reports the info log of a failed compilation or link, which many programs never query.
    pub(in crate::context) fn report_compiler_error(&mut self, text: impl Display) {
        if is_log_enabled() {
            log_message(format_args!("{text}"));
        }
        let (source, kind, severity) = (MessageSource::ShaderCompiler, MessageType::Error, MessageSeverity::High);
        self.debug.emit_message(MessageKey { source, kind, id: 0, severity }, || text.to_string().into_bytes());
    }

    /// Reports `hint` once per process on stderr, and once per context as a debug message.
    fn report_hint(&mut self, hint: UsageHint, text: impl Display) {
        static LOGGED_MASK: AtomicU32 = AtomicU32::new(0);
        let bit = 1 << hint as u32;
        if is_log_enabled() && LOGGED_MASK.fetch_or(bit, Ordering::Relaxed) & bit == 0 {
            log_message(format_args!("hint: {text}"));
        }
        let (source, kind, severity) = (MessageSource::Api, MessageType::Other, MessageSeverity::Medium);
        let key = MessageKey { source, kind, id: hint as u32, severity };
        if self.debug.hints.emitted_mask & bit == 0 && self.debug.emit_message(key, || text.to_string().into_bytes()) {
            self.debug.hints.emitted_mask |= bit;
        }
    }

    /// Checks the state of the next draw.
    #[cold]
    pub(crate) fn check_draw_state(&mut self, geometry: &GeometryState) {
        let Ok(depth_bits) = self.get_draw_format().map(|format| format.depth_bits()) else { return };
        let tests_depth = self.enables.is_enabled(GL_DEPTH_TEST);
        self.debug.hints.has_written_depth |= tests_depth && self.state.depth.write_enabled;
        if tests_depth && depth_bits == 0 && !self.is_drawing_to_object() {
            let text = "GL_DEPTH_TEST is enabled, but there is no depth buffer: request one in the visual or config";
            self.report_hint(UsageHint::NoDepthBuffer, text);
        }
        if let Some([near, far]) = extract_perspective_planes(geometry.projection) {
            let step = far / near / (1u64 << depth_bits) as f64;
            let is_coarse = if far.is_finite() { step > MAX_DEPTH_STEP } else { near < MIN_NEAR_DISTANCE };
            if near <= 0.0 {
                let text = "the near plane is at or below zero: a perspective projection needs zNear > 0";
                self.report_hint(UsageHint::NearPlaneNotPositive, text);
            } else if tests_depth && depth_bits > 0 && is_coarse {
                let near = near as f32;
                let text =
                    format_args!("the near plane ({near}) is too close for {depth_bits} bits of depth: increase it");
                self.report_hint(UsageHint::NearPlaneTooClose, text);
            }
        }
        if let Some(lighting) = &geometry.lighting
            && lighting.lights.is_empty()
            && lighting.scene_ambient == INITIAL_AMBIENT
        {
            self.report_hint(UsageHint::NoLight, "GL_LIGHTING is enabled, but no light is: call glEnable(GL_LIGHT0)");
        }
        if let Some((name, cause)) = self.find_incomplete_texture() {
            let text = format_args!("texture {name} is incomplete, so it is not applied: {cause}");
            self.report_hint(UsageHint::IncompleteTexture, text);
        }
    }

    #[cold]
    pub(crate) fn check_clear(&mut self, mask: GLbitfield, format: FramebufferFormat) {
        let clears_depth = mask & GL_DEPTH_BUFFER_BIT != 0 && format.depth_bits() > 0;
        if clears_depth && !self.state.depth.write_enabled && self.debug.hints.has_written_depth {
            let text = "glClear does not clear the depth buffer while glDepthMask is false";
            self.report_hint(UsageHint::MaskedDepthClear, text);
        }
    }

    /// Checks the modelview matrix of the next draw, which is not part of the state snapshot.
    #[cold]
    pub(crate) fn check_normal_scaling(&mut self) {
        let modelview = self.matrices.modelview();
        let Some((state, _)) = self.snapshot.get_draw_state(modelview, self.recorder.current()) else { return };
        let is_lit = state.geometry.lighting.as_ref().is_some_and(|lighting| !lighting.lights.is_empty());
        let is_scaled = |axis| !ACCEPTED_SCALES.contains(&modelview.col(axis).truncate().length());
        if is_lit
            && self.is_rendering()
            && state.geometry.normal_scaling == NormalScaling::None
            && (0..3).any(is_scaled)
            // A singular matrix, such as a planar shadow projection, does not transform normals.
            && Mat3::from_mat4(*modelview).determinant().is_normal()
        {
            let text =
                "the modelview matrix scales the normals, which changes the lighting: call glEnable(GL_NORMALIZE)";
            self.report_hint(UsageHint::ScaledNormals, text);
        }
    }

    /// Checks the arguments of `gluLookAt`. `view` is the center minus the eye.
    pub fn check_look_at(&mut self, view: DVec3, up: DVec3) {
        if view == DVec3::ZERO {
            let text = "gluLookAt's eye is at the point that it looks at, so nothing is visible";
            self.report_hint(UsageHint::DegenerateLookAt, text);
        } else if view.cross(up).length() <= 1e-9 * view.length() * up.length() {
            let text = "gluLookAt's up vector is parallel to the view direction, so nothing is visible";
            self.report_hint(UsageHint::DegenerateLookAt, text);
        }
    }
}

/// Returns the near and far plane distances if `projection` is a frustum, possibly multiplied by a view matrix.
fn extract_perspective_planes(projection: Mat4) -> Option<[f64; 2]> {
    // For a frustum, clip z is `slope * w + offset`, and w is the distance.
    let [z, w] = [2, 3].map(|row| projection.row(row).as_dvec4());
    let slope = z.truncate().dot(w.truncate()) / w.truncate().length_squared();
    let residual = z - w * slope;
    let is_frustum = slope > 0.0 && residual.truncate().length() < 1e-5 * w.truncate().length();
    is_frustum.then(|| [-residual.w / (slope + 1.0), (residual.w / (slope - 1.0)).abs()])
}

#[cfg(test)]
mod tests {
    use super::*;
    use glam::{Vec3, Vec4};

    #[test]
    fn planes_are_extracted_from_a_view_projection_matrix() {
        // glFrustum(-2, 2, -2, 2, 2, 6)
        let frustum = Mat4::from_cols(Vec4::X, Vec4::Y, Vec4::new(0.0, 0.0, -2.0, -1.0), Vec4::Z * -6.0);
        let camera = Mat4::from_rotation_y(1.0) * Mat4::from_translation(Vec3::new(3.0, 4.0, 5.0));
        let [near, far] = extract_perspective_planes(frustum * camera).unwrap();
        assert!((near - 2.0).abs() < 1e-4 && (far - 6.0).abs() < 1e-4);
        assert_eq!(extract_perspective_planes(camera), None);
    }
}
