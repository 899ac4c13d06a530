//! Finds the tiles of one bin that a large primitive can touch, so that a diagonal costs its length and not the area of
//! its bounding box.

use super::command::{Command, CommandType};
use super::state::RasterState;
use crate::fragment::VertexLayout;
use crate::image::TILE_SIZE;
use glam::{Vec2, Vec4, Vec4Swizzles};
use std::ops::Range;

/// Covers snapping, sample offsets, antialiasing and the ends of a line, in pixels.
const MARGIN: f32 = 2.0;

/// A triangle or a line in window coordinates, and how far its fragments can lie from it along either axis.
pub struct PrimitiveHull {
    vertices: [Vec2; 3],
    margin: f32,
}

impl PrimitiveHull {
    /// `None` for a command that fills its bounding box, and for an antialiased polygon, whose sharp corners have no
    /// such margin.
    pub fn from_command(command: &Command, states: &[RasterState], vertex_data: &[Vec4]) -> Option<Self> {
        let ([a, b, c], state) = (command.vertices, states.get(usize::from(command.state_index))?);
        let (vertices, width) = match command.kind {
            CommandType::Triangle if !state.smooth_polygons => ([a, b, c], 0.0),
            CommandType::Line => ([a, b, b], state.line.width),
            _ => return None,
        };
        let vertices = vertices.map(|vertex| vertex_data[vertex as usize + VertexLayout::POSITION].xy());
        Some(Self { vertices, margin: MARGIN + width / 2.0 })
    }

    /// The first and last column of tiles that the primitive can touch in `rows`. The first is greater if it has none.
    pub fn compute_columns(&self, rows: Range<usize>) -> [u8; 2] {
        let (bottom, top) =
            ((rows.start * TILE_SIZE) as f32 - self.margin, (rows.end * TILE_SIZE) as f32 + self.margin);
        let (mut left, mut right) = (f32::INFINITY, f32::NEG_INFINITY);
        for (i, from) in self.vertices.into_iter().enumerate() {
            let to = self.vertices[(i + 1) % 3];
            if from.y.min(to.y) < top && from.y.max(to.y) > bottom {
                // A horizontal edge gives infinities, which select both of its ends.
                for y in [bottom, top] {
                    let x = from.x + (to.x - from.x) * ((y - from.y) / (to.y - from.y)).clamp(0.0, 1.0);
                    (left, right) = (left.min(x), right.max(x));
                }
            }
        }
        [left - self.margin, right + self.margin].map(|x| (x / TILE_SIZE as f32) as u8)
    }
}

#[test]
fn columns_contain_every_point_near_the_triangle() {
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..20_000 {
        let vertices = [(); 3].map(|()| Vec2::new(random.i32(-9..30) as f32, random.i32(-9..30) as f32) * 47.5);
        let weights = [(); 3].map(|()| random.u32(1..3000).pow(2) as f32);
        let point = (0..3).map(|i| vertices[i] * weights[i]).sum::<Vec2>() / weights.iter().sum::<f32>();
        let tile = ((point + Vec2::new(random.f32(), random.f32()) * 2.0 - 1.0) / TILE_SIZE as f32).floor();
        if tile.min_element() >= 0.0 {
            let row = tile.y as usize;
            let [first, last] = PrimitiveHull { vertices, margin: MARGIN }.compute_columns(row..row + 1);
            assert!((first..=last).contains(&(tile.x as u8)), "{vertices:?} at {point}");
        }
    }
}

#[test]
fn diagonal_touches_few_columns() {
    let diagonal = PrimitiveHull { vertices: [Vec2::ZERO, Vec2::splat(4000.0), Vec2::splat(4000.0)], margin: MARGIN };
    assert_eq!(diagonal.compute_columns(30..31), [29, 31]);
}
