//! Camera matrices, and the mapping between object and window coordinates (GLU 1.3, chapter 4).

use glam::{DMat4, DVec2, DVec3, DVec4, Vec3Swizzles};

/// Returns `None` if the view volume is degenerate. `field_of_view` is vertical, in degrees.
pub fn create_perspective_matrix(field_of_view: f64, aspect: f64, near: f64, far: f64) -> Option<DMat4> {
    let (sine, cosine) = libm::sincos((field_of_view / 2.0).to_radians());
    if sine == 0.0 || aspect == 0.0 || near == far {
        return None;
    }
    let focal_length = cosine / sine;
    Some(DMat4::from_cols(
        DVec4::new(focal_length / aspect, 0.0, 0.0, 0.0),
        DVec4::new(0.0, focal_length, 0.0, 0.0),
        DVec4::new(0.0, 0.0, (far + near) / (near - far), -1.0),
        DVec4::new(0.0, 0.0, 2.0 * far * near / (near - far), 0.0),
    ))
}

/// An axis that the arguments leave undefined becomes zero, so that the matrix has no NaN.
pub fn create_look_at_matrix(eye: DVec3, center: DVec3, up: DVec3) -> DMat4 {
    let forward = (center - eye).normalize_or_zero();
    let side = forward.cross(up).normalize_or_zero();
    let [x, y, z] = [side, side.cross(forward), -forward].map(|axis| axis.extend(-axis.dot(eye)));
    DMat4::from_cols(x, y, z, DVec4::W).transpose()
}

/// Maps a window region to the whole viewport. Returns `None` if the region is empty.
pub fn create_pick_matrix(center: DVec2, size: DVec2, viewport: [i32; 4]) -> Option<DMat4> {
    let (origin, extent) = split_viewport(viewport);
    let translation = (extent - 2.0 * (center - origin)) / size;
    let matrix = DMat4::from_translation(translation.extend(0.0)) * DMat4::from_scale((extent / size).extend(1.0));
    size.cmpgt(DVec2::ZERO).all().then_some(matrix)
}

fn split_viewport(viewport: [i32; 4]) -> (DVec2, DVec2) {
    let [x, y, width, height] = viewport.map(f64::from);
    (DVec2::new(x, y), DVec2::new(width, height))
}

pub struct ViewTransform {
    pub modelview: DMat4,
    pub projection: DMat4,
    pub viewport: [i32; 4],
}

impl ViewTransform {
    pub fn project_point(&self, object: DVec3) -> Option<DVec3> {
        let normalized = divide_by_w(self.projection * (self.modelview * object.extend(1.0)))? * 0.5 + 0.5;
        let (origin, extent) = split_viewport(self.viewport);
        Some((origin + normalized.xy() * extent).extend(normalized.z))
    }

    pub fn unproject_point(&self, window: DVec3) -> Option<DVec3> {
        divide_by_w(self.unproject_homogeneous(window.extend(1.0), [0.0, 1.0])?)
    }

    /// `window.w` is the point's clip w.
    pub fn unproject_homogeneous(&self, window: DVec4, [near, far]: [f64; 2]) -> Option<DVec4> {
        let matrix = self.projection * self.modelview;
        let (origin, extent) = split_viewport(self.viewport);
        let normalized = (window.truncate() - origin.extend(near)) / extent.extend(far - near);
        (matrix.determinant() != 0.0).then(|| matrix.inverse() * (normalized * 2.0 - 1.0).extend(window.w))
    }
}

fn divide_by_w(point: DVec4) -> Option<DVec3> {
    (point.w != 0.0).then(|| point.truncate() / point.w)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn create_view() -> ViewTransform {
        let modelview = create_look_at_matrix(DVec3::new(5.0, 0.0, 0.0), DVec3::ZERO, DVec3::Z * 3.0);
        ViewTransform {
            modelview,
            projection: create_perspective_matrix(90.0, 2.0, 1.0, 9.0).unwrap(),
            viewport: [10, 20, 200, 100],
        }
    }

    #[test]
    fn frustum_corners_map_to_viewport_corners() {
        let near = create_view().project_point(DVec3::new(4.0, -2.0, -1.0)).unwrap();
        let far = create_view().project_point(DVec3::new(-4.0, 18.0, 9.0)).unwrap();
        assert!(near.abs_diff_eq(DVec3::new(10.0, 20.0, 0.0), 1e-9), "{near}");
        assert!(far.abs_diff_eq(DVec3::new(210.0, 120.0, 1.0), 1e-9), "{far}");
    }

    #[test]
    fn unproject_inverts_project() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..100 {
            let point = DVec3::new(random.f64(), random.f64(), random.f64()) * 6.0 - 3.0;
            assert!(
                create_view()
                    .unproject_point(create_view().project_point(point).unwrap())
                    .unwrap()
                    .abs_diff_eq(point, 1e-9)
            );
        }
        assert_eq!(ViewTransform { projection: DMat4::ZERO, ..create_view() }.unproject_point(DVec3::ZERO), None);
    }
}
