//! Spheres, cylinders and disks (GLU 1.3, chapter 6).
//!
//! Each is a surface of revolution about the z axis, so one grid of rings and slices tessellates them all. Angles start
//! at +y and increase towards +x.

use super::quadric_style::*;
use super::{GluError, GluResult};
use crate::context::enums::{GL_LINE_STRIP, GL_POINTS, GL_QUAD_STRIP, GLenum};
use glam::{DVec2, DVec3};
use std::f64::consts::{PI, TAU};

/// The maximum of slices times rings. A larger quadric is refused with `GLU_OUT_OF_MEMORY`.
const MAX_FACE_COUNT: i64 = 1 << 24;

#[derive(Clone, Copy, Debug)]
pub enum QuadricShape {
    Sphere {
        radius: f64,
    },
    Cylinder {
        base: f64,
        top: f64,
        height: f64,
    },
    /// A disk or partial disk. Angles are in degrees.
    Disk {
        inner: f64,
        outer: f64,
        start: f64,
        sweep: f64,
    },
}

#[derive(Clone, Copy, Debug)]
pub struct QuadricVertex {
    pub position: DVec3,
    pub normal: Option<DVec3>,
    pub tex_coord: Option<DVec2>,
}

/// Emits one Begin/End block, given its primitive type and its vertices.
pub type BlockEmitter<'a> = dyn FnMut(GLenum, &mut dyn Iterator<Item = QuadricVertex>) + 'a;

impl QuadricShape {
    fn is_valid(self) -> bool {
        match self {
            Self::Sphere { radius } => radius >= 0.0,
            Self::Cylinder { base, top, height } => {
                base >= 0.0 && top >= 0.0 && height >= 0.0 && (height > 0.0 || base != top)
            }
            Self::Disk { inner, outer, .. } => outer > 0.0 && (0.0..=outer).contains(&inner),
        }
    }

    /// Returns the point and the outward normal of the profile at `fraction` in [0, 1], each as (radius, z).
    fn evaluate_profile(self, fraction: f64) -> (DVec2, DVec2) {
        match self {
            Self::Sphere { radius } => {
                // Measuring from the nearer pole makes both poles exact.
                let normal = DVec2::new(libm::sin(PI * fraction.min(1.0 - fraction)), -libm::cos(PI * fraction));
                (normal * radius, normal)
            }
            Self::Cylinder { base, top, height } => {
                let point = DVec2::new(base * (1.0 - fraction) + top * fraction, height * fraction);
                (point, DVec2::new(height, base - top).normalize_or_zero())
            }
            Self::Disk { inner, outer, .. } => (DVec2::new(outer * (1.0 - fraction) + inner * fraction, 0.0), DVec2::Y),
        }
    }

    /// Returns the start angle and the non-negative sweep, in radians.
    fn get_arc(self) -> (f64, f64) {
        match self {
            Self::Disk { start, sweep, .. } if sweep.abs() < 360.0 => {
                ((start + sweep.min(0.0)).to_radians(), sweep.abs().to_radians())
            }
            Self::Disk { start, .. } => (start.to_radians(), TAU),
            _ => (0.0, TAU),
        }
    }
}

struct QuadricGrid {
    style: QuadricStyle,
    shape: QuadricShape,
    slice_count: u32,
    ring_count: u32,
}

impl QuadricGrid {
    fn is_closed(&self) -> bool {
        self.shape.get_arc().1 == TAU
    }

    fn compute_direction(&self, slice: f64) -> DVec2 {
        let (start, sweep) = self.shape.get_arc();
        // The seam has one position, so that no crack opens along it.
        let slice = if self.is_closed() && slice == f64::from(self.slice_count) { 0.0 } else { slice };
        libm::sincos(start + sweep * slice / f64::from(self.slice_count)).into()
    }

    /// A flat normal is that of the face before `slice`, between `ring` and `face_ring`.
    fn compute_vertex(&self, slice: u32, ring: u32, face_ring: u32) -> QuadricVertex {
        let (slice, fraction) = (f64::from(slice), f64::from(ring) / f64::from(self.ring_count));
        let revolve = |point: DVec2, direction: DVec2| (direction * point.x).extend(point.y);
        let (direction, (point, normal)) = (self.compute_direction(slice), self.shape.evaluate_profile(fraction));
        let position = revolve(point, direction);
        let outward = match self.style.normals {
            GLU_SMOOTH => Some(revolve(normal, direction)),
            GLU_FLAT => {
                let middle = (fraction + f64::from(face_ring) / f64::from(self.ring_count)) / 2.0;
                Some(revolve(self.shape.evaluate_profile(middle).1, self.compute_direction(slice - 0.5)))
            }
            _ => None,
        };
        let tex_coord = (self.style.generates_tex_coords != 0).then(|| match self.shape {
            QuadricShape::Disk { outer, .. } => position.truncate() / (2.0 * outer) + 0.5,
            // The GLU specification reverses s, which mirrors the texture. Programs expect the behavior of libGLU.
            _ => DVec2::new(1.0 - slice / f64::from(self.slice_count), fraction),
        });
        let sign = if self.style.orientation == GLU_INSIDE { -1.0 } else { 1.0 };
        QuadricVertex { position, normal: outward.map(|normal| normal * sign), tex_coord }
    }

    fn emit_faces(&self, emit_block: &mut BlockEmitter) {
        for band in 0..self.ring_count {
            // Blending depends on the order, and libGLU starts a sphere at +z.
            let band =
                if matches!(self.shape, QuadricShape::Sphere { .. }) { self.ring_count - 1 - band } else { band };
            let (first, second) =
                if self.style.orientation == GLU_INSIDE { (band + 1, band) } else { (band, band + 1) };
            let pair = |slice| [self.compute_vertex(slice, first, second), self.compute_vertex(slice, second, first)];
            emit_block(GL_QUAD_STRIP, &mut (0..=self.slice_count).flat_map(pair));
        }
    }

    fn emit_edges(&self, emit_block: &mut BlockEmitter) {
        let is_silhouette = self.style.draw_style == GLU_SILHOUETTE;
        let (is_sphere, is_disk) =
            (matches!(self.shape, QuadricShape::Sphere { .. }), matches!(self.shape, QuadricShape::Disk { .. }));
        for ring in (0..=self.ring_count).filter(|ring| !is_silhouette || is_sphere || ring % self.ring_count == 0) {
            emit_block(GL_LINE_STRIP, &mut (0..=self.slice_count).map(|slice| self.compute_vertex(slice, ring, ring)));
        }
        let is_drawn =
            |slice: &u32| !(is_silhouette && is_disk) || (!self.is_closed() && slice.is_multiple_of(self.slice_count));
        for slice in self.get_distinct_slices().filter(is_drawn) {
            emit_block(GL_LINE_STRIP, &mut (0..=self.ring_count).map(|ring| self.compute_vertex(slice, ring, ring)));
        }
    }

    fn emit_points(&self, emit_block: &mut BlockEmitter) {
        let meridian = |slice| (0..=self.ring_count).map(move |ring| self.compute_vertex(slice, ring, ring));
        emit_block(GL_POINTS, &mut self.get_distinct_slices().flat_map(meridian));
    }

    fn get_distinct_slices(&self) -> std::ops::Range<u32> {
        0..self.slice_count + u32::from(!self.is_closed())
    }
}

impl QuadricShape {
    /// `rings` is the number of stacks of a sphere or cylinder, or of loops of a disk.
    pub fn tessellate_quadric(
        self,
        style: QuadricStyle,
        slices: i32,
        rings: i32,
        emit_block: &mut BlockEmitter,
    ) -> GluResult {
        if slices < 2 || rings < 1 || !self.is_valid() {
            return Err(GluError::InvalidValue);
        }
        if i64::from(slices) * i64::from(rings) > MAX_FACE_COUNT {
            return Err(GluError::OutOfMemory);
        }
        let grid = QuadricGrid { style, shape: self, slice_count: slices as u32, ring_count: rings as u32 };
        match style.draw_style {
            GLU_FILL => grid.emit_faces(emit_block),
            GLU_POINT => grid.emit_points(emit_block),
            _ => grid.emit_edges(emit_block),
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn faces_wind_counterclockwise_about_their_normals() {
        let shapes = [
            QuadricShape::Sphere { radius: 2.0 },
            QuadricShape::Cylinder { base: 2.0, top: 0.5, height: 3.0 },
            QuadricShape::Disk { inner: 0.5, outer: 2.0, start: 30.0, sweep: -200.0 },
        ];
        for (shape, orientation) in shapes.into_iter().flat_map(|shape| [(shape, GLU_OUTSIDE), (shape, GLU_INSIDE)]) {
            let mut quad_count = 0;
            let mut check = |_, vertices: &mut dyn Iterator<Item = QuadricVertex>| {
                for quad in vertices.collect::<Vec<_>>().windows(4).step_by(2) {
                    let face = (quad[3].position - quad[0].position).cross(quad[2].position - quad[1].position);
                    assert!(quad.iter().all(|vertex| vertex.normal.unwrap().dot(face.normalize()) > 0.9), "{shape:?}");
                    quad_count += 1;
                }
            };
            shape
                .tessellate_quadric(QuadricStyle { orientation, ..QuadricStyle::default() }, 16, 8, &mut check)
                .unwrap();
            assert_eq!(quad_count, 16 * 8);
        }
    }
}
