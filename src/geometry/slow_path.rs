//! Turns slow-path primitives into commands: clipping, polygon mode and offset (sections 3.5.4 and 3.5.5), the line
//! stipple counter, and points with a per-vertex size.

use super::assemble::USES_EDGE_FLAGS;
use super::clip::{ClipVertex, MAX_CLIPPED_VERTICES, clip_segment, clip_triangle};
use super::cull::{Culler, SlowPathPrimitive};
use super::input::Attribute;
use super::project::SIDES;
use super::snap::{compute_pixel_bounds, compute_snapped_area, get_width_margin};
use super::state::PolygonMode;
use crate::fragment::VertexLayout;
use crate::image::Rect;
use crate::raster::{Bins, Command, CommandType, RasterState, count_line_fragments};
use crate::simd::prelude::*;
use crate::tile::SUBPIXELS;
use arrayvec::ArrayVec;
use glam::{Vec2, Vec3, Vec3Swizzles, Vec4, Vec4Swizzles};

#[derive(Clone, Copy)]
struct PolygonVertex {
    vertex: u32,
    starts_boundary: bool,
}

pub struct SlowPathEmitter<'a> {
    pub culler: &'a Culler<'a>,
    pub bins: &'a mut Bins,
}

impl SlowPathEmitter<'_> {
    /// Reserves memory for the output of one primitive. An unfilled polygon can add each clipped vertex twice.
    #[inline]
    pub fn reserve_primitive(&mut self) -> bool {
        self.bins.reserve(MAX_CLIPPED_VERTICES, 2 * MAX_CLIPPED_VERTICES * usize::from(self.culler.derived.layout.len))
    }

    pub fn emit_primitive(&mut self, placeholder: Command, primitive: &SlowPathPrimitive) {
        let [a, b, c, _] = primitive.indices;
        let outcodes = [a, b, c].iter().fold(0, |any, &vertex| any | self.culler.projected.outcodes[vertex as usize]);
        let [first, second, _] = placeholder.vertices;
        match placeholder.kind {
            CommandType::Point => self.emit_point(placeholder, first),
            CommandType::Line if outcodes == 0 => self.emit_line(placeholder, [first, second]),
            CommandType::Line => {
                let ends = [0, 1].map(|end| self.create_clip_vertex(primitive, end, true));
                let placeholder = Command { vertices: [first, second, second], ..placeholder };
                if let Some(ends) = clip_segment(self.culler.projection, outcodes, ends)
                    .and_then(|ends| self.add_clipped_vertices(&placeholder, &ends))
                {
                    self.emit_line(placeholder, [ends[0].vertex, ends[1].vertex]);
                }
            }
            _ => self.emit_triangle(placeholder, primitive, outcodes),
        }
    }

    fn emit_triangle(&mut self, placeholder: Command, primitive: &SlowPathPrimitive, outcodes: u32) {
        let Culler { derived, projection, fetcher, .. } = *self.culler;
        let Some(mode) = derived.state.polygon.modes[usize::from(placeholder.flags & Command::BACK != 0)] else {
            return;
        };
        let flags = primitive.indices[3];
        let uses_edge_flags = flags & USES_EDGE_FLAGS != 0 && !derived.state.is_fill_mode_aliased();
        let boundary: [bool; 3] = std::array::from_fn(|edge| {
            flags >> edge & 1 != 0
                && !(uses_edge_flags && fetcher.fetch_vertex(Attribute::EDGE_FLAG, primitive.indices[edge]).x == 0.0)
        });
        // Filled polygons are clipped to the sides by the scissor test. Lines and points are not, so clip those here.
        let (ignored, extent) = if mode == PolygonMode::Fill { (SIDES, derived.guard_band) } else { (0, Vec2::ONE) };
        let mut polygon_vertices = ArrayVec::new();
        if outcodes & !ignored == 0 {
            polygon_vertices.extend(
                (0..3).map(|i| PolygonVertex { vertex: placeholder.vertices[i], starts_boundary: boundary[i] }),
            );
        } else {
            let unclipped = [0, 1, 2]
                .map(|polygon_vertex| self.create_clip_vertex(primitive, polygon_vertex, boundary[polygon_vertex]));
            polygon_vertices = self
                .add_clipped_vertices(&placeholder, &clip_triangle(projection, outcodes, extent, unclipped))
                .unwrap_or_default();
        }
        if polygon_vertices.len() < 3 {
            return;
        }
        if mode == PolygonMode::Fill {
            return self.emit_filled_polygon(placeholder, &polygon_vertices);
        }

        let offset = self.compute_depth_offset(mode, &polygon_vertices);
        if offset != 0.0 || derived.state.flat_shading {
            for polygon_vertex in &mut polygon_vertices {
                let position = self.get_position(polygon_vertex.vertex) + Vec4::Z * offset;
                polygon_vertex.vertex =
                    self.add_vertex([polygon_vertex.vertex; 3], Vec3::X, position, placeholder.vertices[2]);
            }
        }
        // Starting with the last edge keeps the stipple continuous across the triangles of a quad or polygon.
        let last = polygon_vertices.len() - 1;
        for (from, to) in std::iter::once((last, 0)).chain((0..last).map(|from| (from, from + 1))) {
            match (polygon_vertices[from].starts_boundary, mode) {
                (false, _) => {}
                (true, PolygonMode::Line) => {
                    self.emit_line(placeholder, [polygon_vertices[from].vertex, polygon_vertices[to].vertex])
                }
                (true, _) => self.emit_point(placeholder, polygon_vertices[from].vertex),
            }
        }
    }

    fn create_clip_vertex(
        &self,
        primitive: &SlowPathPrimitive,
        polygon_vertex: usize,
        starts_boundary: bool,
    ) -> ClipVertex {
        ClipVertex::new(
            self.culler.get_clip_coordinates(primitive.indices[polygon_vertex]),
            polygon_vertex,
            starts_boundary,
        )
    }

    fn get_position(&self, vertex: u32) -> Vec4 {
        self.bins.vertex_data[vertex as usize + VertexLayout::POSITION]
    }

    /// Adds the `clipped` vertices to the vertex data. Returns `None` if one has no finite window position.
    fn add_clipped_vertices(
        &mut self,
        placeholder: &Command,
        clipped: &[ClipVertex],
    ) -> Option<ArrayVec<PolygonVertex, MAX_CLIPPED_VERTICES>> {
        let (derived, vertices) = (self.culler.derived, placeholder.vertices);
        let polygon_vertices = clipped.iter().map(|polygon_vertex| {
            let position = polygon_vertex.to_window(derived)?;
            // Reuse the window position of an original vertex bit for bit, as unclipped neighbors use it too.
            let original = polygon_vertex.original.map(|i| vertices[i]).filter(|&vertex| {
                self.get_position(vertex).abs_diff_eq(position, position.abs().max_element().max(1.0))
            });
            let vertex = match original {
                Some(vertex) if !derived.state.flat_shading => vertex,
                _ => self.add_vertex(
                    vertices,
                    polygon_vertex.weights.as_vec3(),
                    original.map_or(position, |vertex| self.get_position(vertex)),
                    vertices[2],
                ),
            };
            Some(PolygonVertex { vertex, starts_boundary: polygon_vertex.starts_boundary })
        });
        polygon_vertices.collect()
    }

    /// Adds a vertex interpolated from `vertices` with `weights`. With flat shading it has the colors of `provoking`.
    fn add_vertex(&mut self, vertices: [u32; 3], weights: Vec3, position: Vec4, provoking: u32) -> u32 {
        let (derived, data) = (self.culler.derived, &mut self.bins.vertex_data);
        let vertex = data.len() as u32;
        data.push(position);
        for field in VertexLayout::COLOR..derived.layout.len.into() {
            let is_color = field == VertexLayout::COLOR || derived.layout.secondary_color == Some(field as u8);
            let [a, b, c] = vertices.map(|vertex| data[vertex as usize + field]);
            let mixed = a + (b - a) * weights.y + (c - a) * weights.z;
            data.push(if is_color && derived.state.flat_shading { data[provoking as usize + field] } else { mixed });
        }
        vertex
    }

    /// The polygon offset, in window z, for a polygon in point or line `mode`.
    fn compute_depth_offset(&self, mode: PolygonMode, polygon_vertices: &[PolygonVertex]) -> f32 {
        let (derived, polygon) = (self.culler.derived, &self.culler.derived.state.polygon);
        let Some(raster) = derived.raster.filter(|_| polygon.offset_enabled[mode as usize]) else {
            return 0.0;
        };
        let polygon_vertex = |i: usize| self.get_position(polygon_vertices[i].vertex).xyz();
        let normal: Vec3 = (2..polygon_vertices.len())
            .map(|i| (polygon_vertex(i - 1) - polygon_vertex(0)).cross(polygon_vertex(i) - polygon_vertex(0)))
            .sum();
        let slope = if normal.z == 0.0 { Vec2::ZERO } else { normal.xy() / normal.z * raster.depth_type.scale() };
        let max_depth = (0..polygon_vertices.len()).map(|i| polygon_vertex(i).z).fold(0.0, f32::max);
        let offset = fearless_simd::dispatch!(crate::simd::level(), simd => {
            let (max_slope, max_depth) = (F32s::splat(simd, slope.abs().max_element()), F32s::splat(simd, max_depth));
            polygon.offset.compute_offset(raster.depth_type, max_slope, max_depth)[0]
        });
        offset / raster.depth_type.scale()
    }

    fn emit_filled_polygon(&mut self, placeholder: Command, polygon_vertices: &[PolygonVertex]) {
        let derived = self.culler.derived;
        let is_clockwise = (placeholder.flags & Command::BACK != 0) != derived.state.is_front_clockwise_in_window();
        for i in 2..polygon_vertices.len() {
            let [a, b, c] = [polygon_vertices[0], polygon_vertices[i - 1], polygon_vertices[i]];
            let vertices = [a.vertex, b.vertex, c.vertex];
            // Snapping can reverse the winding of a sliver, which would then overlap its neighbors.
            if derived.raster.is_some()
                && compute_snapped_area(vertices.map(|vertex| self.get_position(vertex))).signum()
                    != if is_clockwise { -1 } else { 1 }
            {
                continue;
            }
            let edges =
                [a.starts_boundary && i == 2, b.starts_boundary, c.starts_boundary && i + 1 == polygon_vertices.len()];
            let flags = placeholder.flags & Command::BACK
                | u8::from(edges[0])
                | u8::from(edges[1]) << 1
                | u8::from(edges[2]) << 2;
            self.push_command(Command { vertices, flags, ..placeholder }, 3, SUBPIXELS / 2);
        }
    }

    fn emit_line(&mut self, placeholder: Command, [start, end]: [u32; 2]) {
        let counter = self.bins.stipple_counter;
        let reset_flag = if placeholder.kind == CommandType::Line {
            placeholder.flags & Command::RESETS_STIPPLE
        } else {
            u8::from(counter == 0) * Command::RESETS_STIPPLE
        };
        let flags = placeholder.flags & Command::BACK | reset_flag;
        self.bins.stipple_counter = match (self.culler.derived.raster, self.culler.derived.state.line.stipple) {
            (Some(_), Some(stipple)) => {
                (counter + count_line_fragments(self.get_position(start).xy(), self.get_position(end).xy()))
                    % (16 * u32::from(stipple.factor))
            }
            _ => 1,
        };
        let width = self.raster_state().map_or(0.0, |state| state.line.width);
        self.push_command(placeholder.to_line([start, end], counter, flags), 2, get_width_margin(width));
    }

    fn emit_point(&mut self, placeholder: Command, vertex: u32) {
        let size =
            self.raster_state().map_or(0.0, |state| state.get_point_size(&self.bins.vertex_data[vertex as usize..]).0);
        self.push_command(
            Command { vertices: [vertex; 3], kind: CommandType::Point, ..placeholder },
            1,
            get_width_margin(size),
        );
    }

    fn raster_state(&self) -> Option<&RasterState> {
        self.culler.derived.raster.map(|raster| &self.bins.draw_states[usize::from(raster.state_index)])
    }

    /// Adds `command`, which extends `margin` subpixels beyond its first `vertex_count` vertices.
    fn push_command(&mut self, command: Command, vertex_count: usize, margin: i32) {
        let Some(raster) = self.culler.derived.raster else {
            return self.bins.push(command, Rect::of_size(1, 1));
        };
        let positions = [0, 1, 2].map(|index| self.get_position(command.vertices[index.min(vertex_count - 1)]));
        let scissor = if vertex_count == 3 { raster.polygon_bounds } else { raster.bounds };
        self.bins.push(command, compute_pixel_bounds(positions, margin, scissor));
    }
}
