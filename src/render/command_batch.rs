//! A sequence of recorded commands with their state and data: the unit of work for vertex processing and binning.

use super::RenderError;
use super::derived_state::derive_raster_state;
use crate::fragment::state::FragmentState;
use crate::fragment::{DerivedFragmentState, InterpolationState, PixelRectangle, VertexLayout};
use crate::geometry::input::{AttributeSet, VertexState};
use crate::geometry::state::GeometryState;
use crate::geometry::{
    BatchStore, ConstantAttributes, DerivedVertexState, DrawParameters, Mesh, PrimitiveBatch, VertexPipeline,
    WindowVertex,
};
use crate::raster::{
    Bins, Bitmap, ClearCommand, Command, CommandType, RasterState, UnsortedCommands, get_image_bounds,
};
use glam::{Mat4, Vec4};
use std::ops::Range;
use std::sync::Arc;

/// The fixed cost of a command, in the units of [`PrimitiveBatch::estimate_cost`].
const COMMAND_COST: usize = 24;
/// The approximate size of a state in bytes, including its lights and texture units.
const STATE_SIZE: usize = 2 * (size_of::<GeometryState>() + size_of::<FragmentState>());

pub enum DrawSource {
    Primitives(PrimitiveBatch),
    Mesh(Arc<Mesh>, Range<usize>),
}

pub enum PixelPrimitive {
    Bitmap(Arc<Bitmap>),
    Pixels(PixelRectangle),
}

enum RecordedCommand {
    /// The state for the following draws.
    State(Arc<GeometryState>, Arc<FragmentState>),
    /// The columns of the modelview matrix, and then the `constants`, are in `values` from `first_value` on.
    Draw {
        source: DrawSource,
        first_value: usize,
        constants: AttributeSet,
    },
    Clear(ClearCommand),
    /// The fields of the raster position are in `values` from `first_value` on.
    PixelPrimitive {
        primitive: PixelPrimitive,
        fragment: Arc<FragmentState>,
        first_value: usize,
    },
}

/// The scratch memory of one thread.
#[derive(Default)]
pub struct GeometryScratch {
    pipeline: VertexPipeline,
    unsorted: UnsortedCommands,
}

#[derive(Default)]
pub struct CommandBatch {
    pub store: BatchStore,
    commands: Vec<RecordedCommand>,
    values: Vec<Vec4>,
    /// The index of the last [`RecordedCommand::State`], and the attributes that it uses.
    state: Option<(usize, AttributeSet)>,
    /// The number of commands that reference a state.
    state_count: usize,
    cost: usize,
    pub bins: Bins,
    pub error: Option<RenderError>,
}

impl CommandBatch {
    pub fn is_empty(&self) -> bool {
        self.commands.is_empty()
    }

    /// An estimate of the vertex processing time, and of the memory for its results.
    pub fn cost(&self) -> usize {
        self.cost
    }

    /// The bytes of recorded input, including the states that it references.
    pub fn used_bytes(&self) -> usize {
        self.store.used_bytes()
            + size_of_val(&self.commands[..])
            + size_of_val(&self.values[..])
            + self.state_count * STATE_SIZE
    }

    /// Releases the references to the program's objects, and keeps the allocations.
    pub fn reset(&mut self) {
        self.reset_input();
        self.bins.reset();
        self.error = None;
    }

    /// Fails if vertex processing lost any primitives.
    pub fn check_errors(&self) -> Result<(), RenderError> {
        self.error.or(self.bins.is_incomplete.then_some(RenderError::OutOfMemory)).map_or(Ok(()), Err)
    }

    /// Retains only the data for rasterizing depth and stencil. A texture reference would force a copy on write.
    pub fn reduce_to_depth(&mut self) {
        self.reset_input();
        self.bins.draw_states.iter_mut().for_each(|raster_state| raster_state.fragment.reduce_to_depth());
    }

    fn reset_input(&mut self) {
        self.store.reset();
        self.commands.clear();
        self.values.clear();
        (self.state, self.state_count, self.cost) = (None, 0, 0);
    }

    #[inline]
    fn push(&mut self, recorded: RecordedCommand, cost: usize) {
        self.commands.push(recorded);
        self.cost += COMMAND_COST + cost;
    }

    /// The attributes that `state` and `fragment` use, if the previous draw had the same state.
    #[inline]
    pub fn get_cached_attributes(&self, state: VertexState, fragment: &Arc<FragmentState>) -> Option<AttributeSet> {
        let (index, used) = self.state?;
        matches!(&self.commands[index], RecordedCommand::State(a, b) if Arc::ptr_eq(a, state.geometry) && Arc::ptr_eq(b, fragment))
            .then_some(used)
    }

    /// Records a draw whose state reads the attributes `used`. Attributes that are not `present` in `source` get their
    /// current values.
    #[inline]
    pub fn record_draw(
        &mut self,
        state: VertexState,
        fragment: &Arc<FragmentState>,
        used: AttributeSet,
        source: DrawSource,
        present: AttributeSet,
        cost: usize,
    ) {
        if self.get_cached_attributes(state, fragment).is_none() {
            self.state = Some((self.commands.len(), used));
            self.state_count += 1;
            self.push(RecordedCommand::State(state.geometry.clone(), fragment.clone()), 0);
        }
        let constants = used.difference(present);
        let first_value = self.values.len();
        self.values.extend_from_slice(bytemuck::cast_ref::<Mat4, [Vec4; 4]>(state.modelview));
        self.values.extend(constants.map(|attribute| state.current[attribute.index()]));
        self.push(RecordedCommand::Draw { source, first_value, constants }, cost);
    }

    pub fn record_clear(&mut self, clear: ClearCommand) {
        self.push(RecordedCommand::Clear(clear), 0);
    }

    pub fn record_pixels(&mut self, fragment: &Arc<FragmentState>, raster: &WindowVertex, primitive: PixelPrimitive) {
        let first_value = self.values.len();
        raster.append_fields(
            fragment.create_vertex_layout(false, None),
            fragment.iter_coordinate_sets(),
            &mut self.values,
        );
        self.state_count += 1;
        self.push(RecordedCommand::PixelPrimitive { primitive, fragment: fragment.clone(), first_value }, 0);
    }

    /// Runs vertex processing, and fills the bins.
    pub fn process_vertices(&mut self, GeometryScratch { pipeline, unsorted }: &mut GeometryScratch) {
        let Self { store, commands, values, bins, .. } = self;
        unsorted.truncate(0);
        std::mem::swap(unsorted, &mut bins.unsorted);
        let mut derived = None;
        for recorded in &*commands {
            match recorded {
                RecordedCommand::State(geometry, fragment) => {
                    let raster = derive_raster_state(geometry, fragment);
                    derived = Some(DerivedVertexState::for_drawing(geometry, &raster, bins.draw_states.len() as u16));
                    bins.draw_states.push(raster);
                }
                RecordedCommand::Draw { source, first_value, constants } => {
                    let (Some(derived), Some((&modelview, values))) =
                        (&derived, values[*first_value..].split_first_chunk::<4>())
                    else {
                        continue;
                    };
                    let parameters = DrawParameters {
                        derived,
                        modelview: &bytemuck::cast(modelview),
                        constants: ConstantAttributes { attributes: *constants, values },
                    };
                    match source {
                        DrawSource::Primitives(primitives) => {
                            pipeline.process_batch(parameters, store, primitives, bins)
                        }
                        DrawSource::Mesh(mesh, range) => pipeline.process_mesh(parameters, mesh, range.clone(), bins),
                    }
                }
                RecordedCommand::Clear(clear) => bins.push_clear(clear.clone()),
                RecordedCommand::PixelPrimitive { primitive, fragment, first_value } => {
                    bin_pixel_primitive(primitive, fragment, &values[*first_value..], bins)
                }
            }
        }
        bins.sort_commands();
        std::mem::swap(unsorted, &mut bins.unsorted);
    }
}

pub fn collect_bins(batches: &[CommandBatch]) -> Vec<&Bins> {
    batches.iter().map(|batch| &batch.bins).collect()
}

fn bin_pixel_primitive(primitive: &PixelPrimitive, fragment: &Arc<FragmentState>, fields: &[Vec4], bins: &mut Bins) {
    let layout = fragment.create_vertex_layout(false, None);
    let has_clamped_colors = fields[VertexLayout::COLOR] == fields[VertexLayout::COLOR].saturate();
    let interpolation = InterpolationState {
        layout,
        flat_shading: true,
        has_clamped_colors,
        depth_range: [0.0, 1.0],
        modulation: None,
    };
    let (bitmap, pixels) = match primitive {
        PixelPrimitive::Bitmap(bitmap) => (Some(bitmap.clone()), None),
        PixelPrimitive::Pixels(pixels) => (None, Some(pixels.clone())),
    };
    let derived = DerivedFragmentState::new(fragment.clone(), interpolation, pixels);
    let raster_state = RasterState { bitmap, ..RasterState::from_fragment_state(derived) };
    let command = Command {
        vertices: [bins.vertex_data.len() as u32; 3],
        state_index: bins.draw_states.len() as u16,
        kind: CommandType::Image,
        flags: 0,
    };
    bins.push(command, get_image_bounds(&raster_state, fields[VertexLayout::POSITION].truncate().truncate()));
    bins.vertex_data.grow(layout.len.into()).copy_from_slice(&fields[..layout.len.into()]);
    bins.draw_states.push(raster_state);
}
