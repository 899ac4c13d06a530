//! Bézier curves and patches. A curve is a patch of order 1 along v.

use glam::Vec4;

pub const MAX_ORDER: usize = 30;

#[derive(Clone)]
pub struct BezierPatch {
    /// The polynomial order along u and along v.
    pub orders: [usize; 2],
    pub domains: [[f32; 2]; 2],
    /// The control points, with v varying fastest.
    pub points: Vec<Vec4>,
}

/// Returns the point and derivative of a curve at `t`, by de Casteljau's algorithm. Overwrites `points`.
#[inline(always)]
fn evaluate_curve(points: &mut [Vec4], t: f32) -> (Vec4, Vec4) {
    // This form gives the end points exactly, so that neighboring patches meet.
    let lerp = |a: Vec4, b: Vec4| a * (1.0 - t) + b * t;
    for count in (2..points.len()).rev() {
        for index in 0..count {
            points[index] = lerp(points[index], points[index + 1]);
        }
    }
    match *points {
        [a, b, ..] => (lerp(a, b), (b - a) * (points.len() - 1) as f32),
        _ => (points[0], Vec4::ZERO),
    }
}

impl BezierPatch {
    pub fn from_constant(value: Vec4) -> Self {
        Self { orders: [1; 2], domains: [[0.0, 1.0]; 2], points: vec![value] }
    }

    /// Returns the value and the partial derivatives at `coordinates` (u, v).
    pub fn evaluate_point(&self, coordinates: [f32; 2]) -> (Vec4, [Vec4; 2]) {
        match self.orders {
            [4, 1] => self.evaluate_with_capacity::<4>([4, 1], coordinates),
            [4, 4] => self.evaluate_with_capacity::<4>([4, 4], coordinates),
            orders @ [..=6, ..=6] => self.evaluate_with_capacity::<6>(orders, coordinates),
            orders => self.evaluate_with_capacity::<MAX_ORDER>(orders, coordinates),
        }
    }

    /// Inlined, so that the loops unroll for cubics. `CAPACITY` is at least either order.
    #[inline(always)]
    fn evaluate_with_capacity<const CAPACITY: usize>(
        &self,
        [u_order, v_order]: [usize; 2],
        coordinates: [f32; 2],
    ) -> (Vec4, [Vec4; 2]) {
        let [u_span, v_span] = self.domains.map(|[start, end]| end - start);
        let (s, t) = ((coordinates[0] - self.domains[0][0]) / u_span, (coordinates[1] - self.domains[1][0]) / v_span);
        let [mut row, mut values, mut v_derivatives] = [[Vec4::ZERO; CAPACITY]; 3];
        for (index, points) in self.points[..u_order * v_order].chunks_exact(v_order).enumerate() {
            row[..v_order].copy_from_slice(points);
            (values[index], v_derivatives[index]) = evaluate_curve(&mut row[..v_order], t);
        }
        let (value, u_derivative) = evaluate_curve(&mut values[..u_order], s);
        (value, [u_derivative / u_span, evaluate_curve(&mut v_derivatives[..u_order], s).0 / v_span])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The control points of (s, t, s²t), over a domain twice as long in u.
    #[test]
    fn patch_evaluates_polynomial_and_derivatives() {
        let point = |i: u8, j: u8| Vec4::new(f32::from(i) / 2.0, j.into(), f32::from(i / 2 * j), 0.0);
        let points = (0..3).flat_map(|i| [point(i, 0), point(i, 1)]).collect();
        let patch = BezierPatch { orders: [3, 2], domains: [[1.0, 3.0], [0.0, 1.0]], points };
        let derivatives = [Vec4::new(0.5, 0.0, 0.125, 0.0), Vec4::new(0.0, 1.0, 0.25, 0.0)];
        assert_eq!(patch.evaluate_point([2.0, 0.25]), (Vec4::new(0.5, 0.25, 0.0625, 0.0), derivatives));
    }
}
