//! Display lists (section 5.4). A list is a sequence of meshes and of closures for all other commands.

mod cache;
mod compiler;
mod merged_draws;
mod mesh_builder;
mod mesh_replay;

pub use cache::SharedLists;
pub use compiler::StateAssignment;

use super::Context;
use super::client_memory::{ClientMemory, ClientRange};
use super::enums::*;
use super::error::{GlError, GlResult, ensure, ensure_enum, ensure_non_negative, gl_error};
use super::value::StateValue;
use crate::geometry::Mesh;
use crate::geometry::input::{Attribute, Topology, VertexArrays, VertexSource};
use compiler::ListCompiler;
use glam::Vec4;
use std::sync::Arc;

const MAX_NESTING: usize = 64;
/// A list that calls itself twice would make 2^64 calls. Once this many calls under one call by the outermost list have
/// exceeded `MAX_NESTING`, the rest of that call is skipped with `GL_OUT_OF_MEMORY`.
const MAX_NESTING_OVERFLOWS: usize = 4096;

/// A command with its arguments.
pub trait ListCommand: Fn(&mut Context) -> GlResult + Send + Sync + 'static {}

impl<T: Fn(&mut Context) -> GlResult + Send + Sync + 'static> ListCommand for T {}

/// A command that specifies vertices.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum VertexCommand {
    Begin(Topology),
    End,
    Vertex(Vec4),
    Set(Attribute, Vec4),
}

/// A string is the name of the GL command, for error messages.
pub enum ListNode {
    Command(Box<dyn ListCommand>, &'static str),
    Mesh(Arc<Mesh>, &'static str),
    /// Attribute values, and vertices that cannot form a mesh because they depend on the caller's state.
    VertexCommands(Vec<VertexCommand>),
}

pub type DisplayList = Arc<Vec<ListNode>>;

/// The offset that `glCallLists` adds to each name.
#[derive(Clone, Default)]
pub struct ListBase(GLuint);

#[derive(Default)]
pub struct ListState {
    /// `None` while commands are executing, also for `GL_COMPILE_AND_EXECUTE`.
    compiler: Option<Box<ListCompiler>>,
    idle_compiler: Option<Box<ListCompiler>>,
    cache: cache::ListCache,
    nesting_depth: usize,
    nesting_overflow_count: usize,
    /// For `FIXGL_DEBUG`: the call that is being compiled, with its arguments.
    label: Option<String>,
}

/// Makes `command` record its errors itself, as those of the call `label` in `list`.
fn attach_label(command: Box<dyn ListCommand>, label: Option<String>, list: GLuint) -> Box<dyn ListCommand> {
    let Some(call) = label else { return command };
    Box::new(move |gl: &mut Context| {
        command(gl).unwrap_or_else(|error| gl.record_list_error(error, &call, list));
        Ok(())
    })
}

/// The element size of the `glCallLists` array, and the function that decodes an element.
type NameFormat = (usize, fn(&[u8]) -> GLuint);

fn parse_name_format(kind: GLenum) -> GlResult<NameFormat> {
    use bytemuck::pod_read_unaligned as read;
    let big_endian = |bytes: &[u8]| bytes.iter().fold(0, |name, &byte| name << 8 | GLuint::from(byte));
    Ok(match kind {
        GL_BYTE => (1, |bytes| read::<i8>(bytes) as GLuint),
        GL_UNSIGNED_BYTE => (1, big_endian),
        GL_SHORT => (2, |bytes| read::<i16>(bytes) as GLuint),
        GL_UNSIGNED_SHORT => (2, |bytes| read::<u16>(bytes).into()),
        GL_INT | GL_UNSIGNED_INT => (4, read),
        GL_FLOAT => (4, |bytes| read::<f32>(bytes) as i64 as GLuint),
        GL_2_BYTES => (2, big_endian),
        GL_3_BYTES => (3, big_endian),
        GL_4_BYTES => (4, big_endian),
        _ => return Err(GlError::invalid_enum("type", kind, "a type of list names")),
    })
}

impl Context {
    pub fn gen_lists(&mut self, count: GLsizei) -> GlResult<GLuint> {
        match ensure_non_negative("range", count)? {
            0 => Ok(0),
            count => self.shared.lists.table.lock().reserve_names(count),
        }
    }

    pub fn is_list(&self, name: GLuint) -> GlResult<bool> {
        Ok(self.shared.lists.table.lock().is_used(name))
    }

    pub fn delete_lists(&mut self, first: GLuint, count: GLsizei) -> GlResult {
        if let Some(last_offset) = (ensure_non_negative("range", count)? as GLuint).checked_sub(1) {
            self.lists.cache.modify_lists(&self.shared.lists, |lists| {
                lists.remove_range(first..=first.saturating_add(last_offset))
            });
        }
        Ok(())
    }

    pub fn begin_list(&mut self, name: GLuint, mode: GLenum) -> GlResult {
        ensure!(name != 0, InvalidValue, "list=0 is reserved")?;
        ensure_enum(
            matches!(mode, GL_COMPILE | GL_COMPILE_AND_EXECUTE),
            "mode",
            mode,
            "GL_COMPILE or GL_COMPILE_AND_EXECUTE",
        )?;
        ensure!(
            !self.is_compiling(),
            InvalidOperation,
            "list={name} cannot start before glEndList ends the current list"
        )?;
        let compiler = self.lists.compiler.insert(self.lists.idle_compiler.take().unwrap_or_default());
        (compiler.name, compiler.mode) = (name, mode);
        Ok(())
    }

    pub fn end_list(&mut self) -> GlResult {
        let compiler = self
            .lists
            .compiler
            .take()
            .ok_or_else(|| gl_error!(InvalidOperation, "glEndList has no matching glNewList"))?;
        let compiler = self.lists.idle_compiler.insert(compiler);
        let (name, nodes) = (compiler.name, compiler.finish_list()?);
        self.lists.cache.modify_lists(&self.shared.lists, |lists| lists.insert(name, Arc::new(nodes)))
    }

    #[inline(always)]
    pub fn is_compiling(&self) -> bool {
        self.lists.compiler.is_some()
    }

    #[inline(always)]
    pub fn set_compiled_command_name(&mut self, name: &'static str) {
        if let Some(compiler) = &mut self.lists.compiler {
            std::hint::cold_path();
            compiler.command_name = name;
        }
    }

    #[cold]
    pub fn label_next_command(&mut self, call: String) {
        self.lists.label = Some(call);
    }

    /// Adds `command` to the list, and executes it first if the mode is `GL_COMPILE_AND_EXECUTE`.
    fn compile_and_maybe_execute<T>(
        &mut self,
        command: T,
        execute: impl FnOnce(&mut Self, &T) -> GlResult,
        record: impl FnOnce(&mut ListCompiler, T),
    ) -> GlResult {
        let Some(mut compiler) = self.lists.compiler.take() else { return execute(self, &command) };
        let result = if compiler.mode == GL_COMPILE_AND_EXECUTE { execute(self, &command) } else { Ok(()) };
        record(&mut compiler, command);
        self.lists.label = None;
        self.lists.compiler = Some(compiler);
        result
    }

    #[cold]
    #[inline(never)]
    pub(super) fn compile_vertex_command(&mut self, command: VertexCommand) -> GlResult {
        self.compile_and_maybe_execute(
            command,
            |gl, &command| gl.execute_vertex_command(command),
            ListCompiler::add_vertex_command,
        )
    }

    #[cold]
    #[inline(never)]
    pub(super) fn compile_command(
        &mut self,
        command: Box<dyn ListCommand>,
        assignment: Option<StateAssignment>,
    ) -> GlResult {
        let label = self.lists.label.take();
        let record = |compiler: &mut ListCompiler, command| {
            compiler.add_command(attach_label(command, label, compiler.name), assignment)
        };
        self.compile_and_maybe_execute(command, |gl, command| command(gl), record)
    }

    pub(super) fn compile_draw(&mut self, arrays: VertexArrays) -> GlResult {
        let execute = |gl: &mut Self, &arrays: &VertexArrays| gl.draw_list_vertices(VertexSource::Arrays(arrays));
        self.compile_and_maybe_execute(arrays, execute, |compiler, arrays| compiler.add_draw(&arrays))
    }

    pub fn set_list_base(&mut self, base: GLuint) {
        self.state.list_base.0 = base;
    }

    pub fn call_list(&mut self, name: GLuint) -> GlResult {
        self.compile_or_execute_per_vertex(move |gl| {
            gl.execute_list(name);
            Ok(())
        })
    }

    pub fn call_lists(&mut self, count: GLsizei, kind: GLenum, address: usize, memory: impl ClientMemory) -> GlResult {
        let offsets = parse_name_format(kind).and_then(|(size, read)| {
            let range = ClientRange::from_array(address, size, ensure_non_negative("n", count)?)?;
            Ok(memory.read(range)?.chunks_exact(size).map(read))
        });
        match offsets {
            Err(error) => self.raise_or_compile_error(error),
            Ok(offsets) if self.is_compiling() => {
                let mut copy = crate::image::try_with_capacity(offsets.len())?;
                copy.extend(offsets);
                self.compile_or_execute_per_vertex(move |gl| gl.execute_lists(copy.iter().copied()))
            }
            Ok(offsets) => self.execute_lists(offsets),
        }
    }

    fn execute_lists(&mut self, offsets: impl Iterator<Item = GLuint>) -> GlResult {
        let base = self.state.list_base.0;
        offsets.for_each(|offset| self.execute_list(base.wrapping_add(offset)));
        Ok(())
    }

    fn execute_list(&mut self, name: GLuint) {
        match self.lists.nesting_depth {
            0 => self.lists.cache.invalidate_if_stale(&self.shared.lists),
            1 => self.lists.nesting_overflow_count = 0,
            _ if self.lists.nesting_overflow_count >= MAX_NESTING_OVERFLOWS => return,
            MAX_NESTING => return self.count_nesting_overflow(name),
            _ => {}
        }
        let Some(list) = self.lists.cache.take_list(&self.shared.lists, name) else { return };
        self.lists.nesting_depth += 1;
        for node in list.iter() {
            match node {
                ListNode::Command(command, call) => {
                    command(self).unwrap_or_else(|error| self.record_list_error(error, call, name))
                }
                ListNode::Mesh(mesh, call) if self.needs_replay(mesh) => {
                    self.replay_mesh(mesh).unwrap_or_else(|error| self.record_list_error(error, call, name))
                }
                ListNode::Mesh(mesh, call) => self
                    .draw_list_vertices(VertexSource::Mesh(mesh))
                    .unwrap_or_else(|error| self.record_list_error(error, call, name)),
                ListNode::VertexCommands(commands) => self.execute_vertex_commands(commands, name),
            }
        }
        self.lists.nesting_depth -= 1;
        self.lists.cache.store_list(name, list);
    }

    #[cold]
    fn count_nesting_overflow(&mut self, name: GLuint) {
        self.lists.nesting_overflow_count += 1;
        if self.lists.nesting_overflow_count == MAX_NESTING_OVERFLOWS {
            let error = gl_error!(OutOfMemory, "recursion exceeded GL_MAX_LIST_NESTING {MAX_NESTING_OVERFLOWS} times");
            self.record_error(error, &format_args!("glCallList({name})"));
        }
    }

    #[cold]
    #[inline(never)]
    fn record_list_error(&mut self, error: GlError, call: &str, list: GLuint) {
        self.record_error(error, &format_args!("{call} in display list {list}"));
    }

    #[inline(never)]
    fn execute_vertex_commands(&mut self, commands: &[VertexCommand], list: GLuint) {
        for &command in commands {
            if let Err(error) = self.execute_vertex_command(command) {
                let call = match command {
                    VertexCommand::Begin(_) => "glBegin",
                    VertexCommand::End => "glEnd",
                    _ => "glVertex",
                };
                self.record_list_error(error, call, list);
            }
        }
    }

    #[inline(never)]
    fn draw_list_vertices(&mut self, vertices: VertexSource) -> GlResult {
        self.execute_after_flush(Self::prepare_to_draw)?;
        self.draw_vertices(vertices);
        Ok(())
    }

    pub(super) fn query_list_state(&self, name: GLenum) -> Option<StateValue> {
        let compiler = self.lists.compiler.as_ref();
        Some(match name {
            GL_LIST_BASE => self.state.list_base.0.into(),
            GL_LIST_INDEX => compiler.map_or(0, |compiler| compiler.name).into(),
            GL_LIST_MODE => compiler.map_or(0, |compiler| compiler.mode).into(),
            GL_MAX_LIST_NESTING => MAX_NESTING.into(),
            _ => return None,
        })
    }
}
