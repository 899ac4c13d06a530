//! The OpenGL state machine, with a module for each topic of the specification. It has no `unsafe` code, but
//! [`client_memory`] is trusted to compute client addresses.
//!
//! Each module declares its state, adds its commands to [`Context`], answers its queries, and lowers its state to the
//! renderer's descriptions. See `docs/extending.md`.

#[macro_use]
pub mod enums;

pub mod arrays;
mod attribute_stack;
pub mod buffer;
pub mod client_memory;
mod color_buffer;
mod color_clamp;
mod color_index;
mod command;
pub mod debug;
mod depth_stencil;
pub mod drawable;
mod enable;
pub mod error;
mod evaluator;
pub mod fog;
mod framebuffer;
mod hint;
pub mod lighting;
pub mod list;
pub mod material;
mod matrix;
pub mod names;
pub mod number;
mod occlusion;
pub mod parameter_values;
pub mod pixels;
pub mod primitive;
mod query;
mod raster_position;
mod render_mode;
mod scissor_multisample;
mod shader;
mod snapshot;
mod state;
mod strings;
pub mod tex_gen;
pub mod texture;
mod transform;
pub mod value;
mod vertex;

pub use framebuffer::{FramebufferFormat, FramebufferReader};
pub use strings::get_gl_version;

use crate::image::ImagePool;
use crate::image::convert::PixelMaps;
use crate::render::Renderer;
use drawable::BufferFormat;
use parking_lot::Mutex;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

/// The objects that contexts may share.
#[derive(Default)]
pub struct SharedObjects {
    buffers: Mutex<names::NameTable<Arc<buffer::BufferObject>>>,
    lists: list::SharedLists,
    textures: Mutex<names::NameTable<Arc<texture::TextureObject>>>,
    renderbuffers: Mutex<names::NameTable<Arc<texture::TextureObject>>>,
    /// The names of all framebuffer objects, and the objects that are shared.
    framebuffers: Mutex<names::NameTable<Option<Arc<framebuffer::FramebufferObject>>>>,
    glsl_objects: Mutex<names::NameTable<shader::GlslObject>>,
    assembly_programs: Mutex<names::NameTable<Arc<shader::AssemblyObject>>>,
    /// Whether a second context shares the objects, and so may modify them at any time.
    is_shared: AtomicBool,
    /// Whether any shader so far has read the material as a uniform.
    has_material_shader: AtomicBool,
}

/// Creating a context copies it several times on a stack that may have only 64 KB, so large, rarely used fields are boxed.
pub struct Context {
    format: BufferFormat,
    shared: Arc<SharedObjects>,
    error: Option<error::ErrorCode>,
    debug: debug::DebugState,
    query_handlers: query::HandlerCache,
    state: state::ServerState,
    enables: enable::EnabledCapabilities,
    client: state::ClientState,
    attribute_stacks: attribute_stack::AttributeStacks,
    dirty: snapshot::DirtyFlags,
    snapshot: snapshot::StateSnapshot,
    recorder: vertex::VertexRecorder,
    matrices: matrix::MatrixStacks,
    evaluator_maps: Box<evaluator::EvaluatorMaps>,
    render_mode: render_mode::RenderModeState,
    lists: list::ListState,
    vertex_arrays: arrays::VertexArrayObjects,
    queries: occlusion::OcclusionQueries,
    framebuffers: framebuffer::FramebufferState,
    textures: texture::TextureObjects,
    shaders: shader::ShaderState,
    pixel_maps: PixelMaps,
    image_pool: ImagePool,
    renderer: Renderer,
}

impl Context {
    /// Creates a context for drawables of `format`. `share` is the [`Context::shared_objects`] of another context.
    pub fn new(format: BufferFormat, share: Option<&Arc<SharedObjects>>) -> Self {
        let mut gl = Self {
            format,
            shared: share
                .inspect(|shared| shared.is_shared.store(true, Ordering::Relaxed))
                .cloned()
                .unwrap_or_default(),
            error: None,
            debug: debug::DebugState::new(),
            query_handlers: Default::default(),
            state: Default::default(),
            enables: Default::default(),
            client: Default::default(),
            attribute_stacks: Default::default(),
            dirty: snapshot::DirtyFlags::all(),
            snapshot: Default::default(),
            recorder: vertex::VertexRecorder::new(vertex::create_initial_values(), vertex::BATCH_VERTEX_COUNT),
            matrices: Default::default(),
            evaluator_maps: Default::default(),
            render_mode: Default::default(),
            lists: Default::default(),
            vertex_arrays: Default::default(),
            queries: Default::default(),
            framebuffers: Default::default(),
            textures: Default::default(),
            shaders: Default::default(),
            pixel_maps: Default::default(),
            image_pool: Default::default(),
            renderer: Renderer::default(),
        };
        gl.state.raster = raster_position::RasterPosition::from_color(gl.get_current_color());
        gl
    }

    pub fn format(&self) -> BufferFormat {
        self.format
    }

    pub fn shared_objects(&self) -> &Arc<SharedObjects> {
        &self.shared
    }
}
