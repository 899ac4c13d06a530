//! Vertex processing whose results are returned to the program: feedback, selection and the raster position.

use super::assemble::PrimitiveAssembler;
use super::derived_state::DerivedVertexState;
use super::fetch::ConstantAttributes;
use super::input::{
    ArrayBytes, Attribute, AttributeSet, DrawRange, ElementFormat, Topology, VertexArray, VertexArrays, VertexSource,
    VertexState,
};
use super::pipeline::{DrawParameters, VertexPipeline};
use super::primitive_batch::BatchStore;
use super::vertex_shader::VaryingRequest;
use crate::fragment::VertexLayout;
use crate::fragment::state::MAX_TEXTURE_UNITS;
use crate::image::Rect;
use crate::raster::{Bins, Command, CommandType};
use crate::sys::FloatMode;
use crate::threading::{ScratchSlot, with_scratch};
use glam::Vec4;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct WindowVertex {
    /// Window x, y and z (from 0 to 1), and clip w.
    pub position: Vec4,
    pub color: Vec4,
    pub secondary_color: Vec4,
    /// The fog coordinate, or the distance from the eye.
    pub fog: f32,
    pub tex_coords: [Vec4; MAX_TEXTURE_UNITS],
}

/// A primitive after clipping, culling and polygon mode.
pub enum CapturedPrimitive<'a> {
    Point(&'a WindowVertex),
    Line { ends: &'a [WindowVertex], resets_stipple: bool },
    Polygon(&'a [WindowVertex]),
}

impl WindowVertex {
    fn set_fields(&mut self, fields: &[Vec4], layout: VertexLayout, units: usize) {
        let [position, color, secondary_color, scalars] = [fields[0], fields[1], fields[2], fields[3]];
        self.position = position.with_w(position.w.recip());
        (self.color, self.secondary_color, self.fog) = (color, secondary_color, scalars.x);
        (0..units).for_each(|unit| self.tex_coords[unit] = fields[usize::from(layout.tex_coords) + unit]);
    }

    /// Appends the fields that `layout` has, with the coordinates of the texture `units`. Generic varyings are undefined.
    pub fn append_fields(&self, layout: VertexLayout, units: impl Iterator<Item = usize>, out: &mut Vec<Vec4>) {
        out.extend([self.position.with_w(1.0), self.color]);
        out.extend(layout.secondary_color.map(|_| self.secondary_color));
        out.extend(layout.scalars.map(|_| Vec4::splat(self.fog)));
        out.extend(units.map(|unit| self.tex_coords.get(unit).copied().unwrap_or(Vec4::W)));
    }
}

impl Command {
    fn used_vertices(&self) -> &[u32] {
        &self.vertices[..match self.kind {
            CommandType::Point => 1,
            CommandType::Line => 2,
            _ => 3,
        }]
    }
}

#[derive(Default)]
struct CaptureScratch {
    pipeline: VertexPipeline,
    store: BatchStore,
    bins: Bins,
}

/// Runs the vertex pipeline on the calling thread, and passes each command and the vertex data to `receive`.
fn process_vertices(
    state: VertexState,
    derived: &DerivedVertexState,
    attributes: AttributeSet,
    vertices: VertexSource,
    mut receive: impl FnMut(&Command, &[Vec4]),
) {
    thread_local!(static SCRATCH: ScratchSlot<CaptureScratch> = const { ScratchSlot::new(None) });

    let constants = ConstantAttributes { attributes: AttributeSet::ALL, values: state.current };
    let parameters = DrawParameters { derived, modelview: state.modelview, constants };
    let mut drain_commands = |bins: &mut Bins| {
        bins.unsorted.commands.iter().for_each(|command| receive(command, &bins.vertex_data));
        let stipple_counter = bins.stipple_counter;
        bins.reset();
        bins.stipple_counter = stipple_counter;
    };
    with_scratch(&SCRATCH, Box::default, |CaptureScratch { pipeline, store, bins }| match vertices {
        VertexSource::Arrays(arrays) => {
            let mut assembler = PrimitiveAssembler::new(&arrays);
            while let Ok(Some(batch)) = store.add_next_batch(&mut assembler, attributes) {
                pipeline.process_batch(parameters, store, &batch, bins);
                store.reset();
                drain_commands(bins);
            }
        }
        VertexSource::Mesh(mesh) => {
            for batch in 0..mesh.batches.len() {
                pipeline.process_mesh(parameters, mesh, batch..batch + 1, bins);
                drain_commands(bins);
            }
        }
    });
}

/// Passes each primitive to `receive`, in order, with the coordinates of the first `units` texture units. Quads and
/// polygons are triangulated.
pub fn capture_primitives(
    state: VertexState,
    units: usize,
    vertices: VertexSource,
    receive: &mut dyn FnMut(CapturedPrimitive),
) {
    let _mode = FloatMode::standard();
    let layout = VertexLayout::new(true, true, units);
    let derived = DerivedVertexState::new(
        state.geometry,
        VaryingRequest { layout, needs_primary_color: true, modulation: None },
        0..units,
    );
    let mut buffer = [WindowVertex::default(); 3];
    process_vertices(state, &derived, AttributeSet::ALL, vertices, |command, data| {
        let corners = &mut buffer[..command.used_vertices().len()];
        for (corner, &vertex) in corners.iter_mut().zip(command.used_vertices()) {
            corner.set_fields(&data[vertex as usize..], layout, units);
        }
        if let (true, [others @ .., last]) = (state.geometry.flat_shading, &mut *corners) {
            for corner in others {
                (corner.color, corner.secondary_color) = (last.color, last.secondary_color);
            }
        }
        receive(match command.kind {
            CommandType::Point => CapturedPrimitive::Point(&corners[0]),
            CommandType::Line => {
                CapturedPrimitive::Line { ends: corners, resets_stipple: command.flags & Command::RESETS_STIPPLE != 0 }
            }
            _ => CapturedPrimitive::Polygon(corners),
        });
    });
}

/// The minimum and maximum window z of the primitives that survive clipping and culling.
pub fn compute_depth_range(state: VertexState, vertices: VertexSource) -> Option<[f32; 2]> {
    let _mode = FloatMode::standard();
    let request =
        VaryingRequest { layout: VertexLayout::new(false, false, 0), needs_primary_color: false, modulation: None };
    let derived = DerivedVertexState::new(state.geometry, request, 0..0).without_lighting();
    let attributes = state.geometry.shader.as_ref().map_or(AttributeSet::EMPTY, |shader| shader.get_used_attributes());
    let attributes = attributes.with_attribute(Attribute::POSITION).with_attribute(Attribute::EDGE_FLAG);
    let (mut min, mut max) = (Vec4::INFINITY, Vec4::NEG_INFINITY);
    process_vertices(state, &derived, attributes, vertices, |command, data| {
        for position in command.used_vertices().iter().map(|&vertex| data[vertex as usize]) {
            (min, max) = (min.min(position), max.max(position));
        }
    });
    (min.z <= max.z).then(|| [min.z, max.z].map(|depth| depth.clamp(0.0, 1.0)))
}

/// Processes `position` as a point. Returns `None` if it is clipped.
pub fn compute_raster_position(state: VertexState, position: Vec4) -> Option<WindowVertex> {
    let bytes = ArrayBytes::Borrowed(bytemuck::bytes_of(&position));
    let arrays = &[VertexArray {
        attribute: Attribute::POSITION,
        format: ElementFormat::VEC4,
        bytes,
        stride: size_of::<Vec4>(),
    }];
    let ranges = &[DrawRange { topology: Topology::Points, first: 0, count: 1 }];
    let mut result = None;
    capture_primitives(
        state,
        MAX_TEXTURE_UNITS,
        VertexSource::Arrays(VertexArrays { arrays, first_vertex: 0, vertex_count: 1, indices: None, ranges }),
        &mut |captured| {
            if let CapturedPrimitive::Point(vertex) = captured {
                let [near, far] = state.geometry.depth_range;
                // A position on the boundary can round to just outside, which would shift a bitmap by a pixel.
                let Rect { x0, y0, x1, y1 } = state.geometry.viewport;
                let min = Vec4::new(x0 as f32, y0 as f32, near.min(far), f32::MIN);
                let max = Vec4::new(x1 as f32, y1 as f32, near.max(far), f32::MAX);
                result = Some(WindowVertex { position: vertex.position.max(min).min(max), ..*vertex });
            }
        },
    );
    result
}
