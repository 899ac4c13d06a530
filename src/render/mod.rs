//! The command queue of a context, and its execution as a sort-middle pipeline.
//!
//! GL calls fill a [`CommandBatch`]. A full batch goes to the [`GeometryQueue`], where workers run vertex processing
//! and binning while the program continues. A flush finishes that, and then all threads rasterize the tiles of the
//! [`RenderTarget`]. The batches of one flush are a *scene*.

mod batch_pool;
mod command_batch;
mod deferred_scene;
mod derived_state;
mod geometry_queue;
mod pixel_writes;
mod scene;
mod target;

pub use target::{RenderTarget, TargetAttachment};

use crate::fragment::PixelRectangle;
use crate::fragment::state::FragmentState;
use crate::geometry::input::{AttributeSet, VertexArrays, VertexSource, VertexState};
use crate::geometry::{DrawProgress, Mesh, PrimitiveAssembler, WindowVertex, get_used_attributes};
use crate::raster::{Bitmap, ClearCommand};
use crate::sys::FloatMode;
use crate::sys::counters::{DRAWS, TRIANGLES};
use crate::sys::log::log_message;
use crate::sys::memory::{check_headroom, get_total_allocated};
use crate::sys::settings::has_fast_paths;
use crate::threading::PoolHandle;
use batch_pool::BatchPool;
use command_batch::{CommandBatch, DrawSource, PixelPrimitive};
use geometry_queue::{GeometryQueue, MAX_QUEUED_BYTES};
use scene::execute_scene;
use std::ops::ControlFlow::{self, Break, Continue};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

/// The memory in bytes at which the queue is flushed.
const QUEUE_BUDGET: usize = 96 << 20;

/// Queues commands for one render target. No method keeps a reference to the caller's memory.
#[derive(Default)]
pub struct Renderer {
    current_batch: CommandBatch,
    geometry_queue: GeometryQueue,
    batch_pool: BatchPool,
    /// The size of the program's data in the submitted batches.
    queued_bytes: usize,
    /// [`get_total_allocated`] at the last flush. The queue may hold the only references to the textures, buffers and
    /// lists that any context has allocated since, so they count against its budget.
    allocated_before: usize,
    is_low_on_memory: bool,
    _pool: PoolHandle,
}

/// The reason why a flush dropped some queued commands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RenderError {
    OutOfMemory,
    /// A panic, on any thread.
    Internal,
}

/// Catches a panic in `work`, so that the rest of the queue is still drawn.
fn catch_render_panic(stage: &str, work: impl FnOnce()) -> Result<(), RenderError> {
    catch_unwind(AssertUnwindSafe(work)).map_err(|_| {
        log_message(format_args!("internal error in {stage}; part of the frame was not drawn"));
        RenderError::Internal
    })
}

impl Renderer {
    /// Resumes at `progress`. Returns `Break` if the queue is full: the caller must flush it and call again.
    pub fn queue_draw(
        &mut self,
        state: VertexState,
        fragment: &Arc<FragmentState>,
        vertices: VertexSource,
        progress: &mut DrawProgress,
    ) -> ControlFlow<()> {
        let used = self
            .current_batch
            .get_cached_attributes(state, fragment)
            .unwrap_or_else(|| get_used_attributes(state.geometry, fragment));
        DRAWS.add(|| usize::from(*progress == DrawProgress::default()));
        match vertices {
            VertexSource::Arrays(arrays) => self.queue_arrays(state, fragment, used, &arrays, progress)?,
            VertexSource::Mesh(mesh) => self.queue_mesh(state, fragment, used, mesh, progress)?,
        }
        self.submit_if_full();
        Continue(())
    }

    fn queue_arrays(
        &mut self,
        state: VertexState,
        fragment: &Arc<FragmentState>,
        used: AttributeSet,
        arrays: &VertexArrays,
        progress: &mut DrawProgress,
    ) -> ControlFlow<()> {
        let mut assembler = PrimitiveAssembler::from_progress(arrays, *progress);
        loop {
            let Ok(primitives) = self.current_batch.store.add_next_batch(&mut assembler, used) else {
                (self.current_batch.bins.is_incomplete, self.is_low_on_memory) = (true, true);
                return Continue(());
            };
            let Some(primitives) = primitives else { return Continue(()) };
            TRIANGLES.add(|| primitives.triangle_count());
            let (present, cost) = (primitives.attributes(), primitives.estimate_cost());
            self.current_batch.record_draw(state, fragment, used, DrawSource::Primitives(primitives), present, cost);
            if assembler.is_done() {
                return Continue(());
            }
            *progress = assembler.get_progress();
            self.split_draw(state)?;
        }
    }

    fn queue_mesh(
        &mut self,
        state: VertexState,
        fragment: &Arc<FragmentState>,
        used: AttributeSet,
        mesh: &Arc<Mesh>,
        progress: &mut DrawProgress,
    ) -> ControlFlow<()> {
        let (mut cost, count) = (0, mesh.batches().len());
        for (end, primitives) in (1..).zip(mesh.batches()).skip(progress.range_count) {
            TRIANGLES.add(|| primitives.triangle_count());
            cost += primitives.estimate_cost();
            if end == count || self.current_batch.cost() + cost >= self.geometry_queue.get_batch_cost_threshold() {
                let source = DrawSource::Mesh(mesh.clone(), progress.range_count..end);
                self.current_batch.record_draw(state, fragment, used, source, primitives.attributes(), cost);
                (progress.range_count, cost) = (end, 0);
                if end < count {
                    self.split_draw(state)?;
                }
            }
        }
        Continue(())
    }

    /// Continues a long draw in a new batch, which inherits the line stipple counter.
    fn split_draw(&mut self, state: VertexState) -> ControlFlow<()> {
        if self.current_batch.cost() < self.geometry_queue.get_batch_cost_threshold() {
            return Continue(());
        }
        self.submit_batch(state.geometry.line.stipple.is_some());
        if self.is_full() { Break(()) } else { Continue(()) }
    }

    pub fn queue_clear(&mut self, clear: ClearCommand) {
        self.current_batch.record_clear(clear);
        self.submit_if_full();
    }

    /// Draws `bitmap` with its lower left pixel at `origin`, and the attributes of the raster position `raster`.
    pub fn queue_bitmap(
        &mut self,
        fragment: &Arc<FragmentState>,
        raster: &WindowVertex,
        origin: [i32; 2],
        bitmap: &Arc<Bitmap>,
    ) {
        let _mode = FloatMode::standard();
        let position = raster.position.with_x(origin[0] as f32).with_y(origin[1] as f32);
        self.current_batch.record_pixels(
            fragment,
            &WindowVertex { position, ..*raster },
            PixelPrimitive::Bitmap(bitmap.clone()),
        );
        self.submit_if_full();
    }

    /// Draws `pixels` from the position of `raster`.
    pub fn queue_pixels(&mut self, fragment: &Arc<FragmentState>, raster: &WindowVertex, pixels: PixelRectangle) {
        self.current_batch.record_pixels(fragment, raster, PixelPrimitive::Pixels(pixels));
        self.submit_if_full();
    }

    #[inline]
    fn submit_if_full(&mut self) {
        if self.current_batch.cost() >= self.geometry_queue.get_batch_cost_threshold() {
            self.submit_batch(false);
        }
    }

    /// Submits the current batch, and starts another. If memory is low, the batch is processed immediately.
    fn submit_batch(&mut self, carries_stipple: bool) {
        self.queued_bytes += self.current_batch.used_bytes();
        // Queued batches allocate their bins later, after the headroom has been checked.
        let can_defer = !self.batch_pool.is_empty() || check_headroom(MAX_QUEUED_BYTES).is_ok();
        self.is_low_on_memory |= !can_defer && check_headroom(0).is_err();
        let full = std::mem::replace(&mut self.current_batch, self.batch_pool.take_batch());
        if can_defer && !carries_stipple {
            self.geometry_queue.submit_batch(full);
        } else {
            self.current_batch.bins.stipple_counter = self.geometry_queue.process_batch_now(full);
        }
    }

    pub fn is_empty(&self) -> bool {
        self.current_batch.is_empty() && self.geometry_queue.is_empty() && !self.is_low_on_memory
    }

    /// Whether the queue has reached its memory budget, and must be flushed before more is added.
    #[inline]
    pub fn is_full(&self) -> bool {
        let kept_alive = get_total_allocated().wrapping_sub(self.allocated_before);
        self.queued_bytes + self.geometry_queue.produced_bytes() + kept_alive >= QUEUE_BUDGET || self.is_low_on_memory
    }

    /// Executes the queued commands on `target`, and waits for them. Fails if any were lost.
    pub fn flush_queue(&mut self, target: RenderTarget) -> Result<(), RenderError> {
        let _mode = FloatMode::standard();
        let next = self.batch_pool.take_batch();
        let last = std::mem::replace(&mut self.current_batch, next);
        let batches = self.geometry_queue.finish_batches(last);
        self.current_batch.bins.stipple_counter = batches.last().map_or(0, |last| last.bins.stipple_counter);
        let geometry_result = batches.iter().try_for_each(CommandBatch::check_errors);
        let may_defer = has_fast_paths() && !self.is_low_on_memory && geometry_result.is_ok();
        let raster_result =
            catch_render_panic("rasterization", || execute_scene(target, batches, &mut self.batch_pool, may_defer));
        self.batch_pool.shrink_to(if self.is_low_on_memory { 0 } else { QUEUE_BUDGET });
        (self.queued_bytes, self.allocated_before, self.is_low_on_memory) = (0, get_total_allocated(), false);
        geometry_result.and(raster_result)
    }

    /// Drops the queued commands.
    pub fn discard_queue(&mut self) {
        if !self.is_empty() {
            let _ = self.flush_queue(RenderTarget::default());
        }
        self.allocated_before = get_total_allocated();
    }
}

#[test]
fn panic_in_any_thread_becomes_render_error() {
    let result =
        catch_render_panic("a test", || crate::threading::for_each_parallel(0..100, |item| assert_ne!(item, 50)));
    assert_eq!(result, Err(RenderError::Internal));
}
