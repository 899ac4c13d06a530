//! Reads the current context through the Rust API, which sets no GL error and works inside `glBegin`.

use crate::api::{CONSTANTS, RawArgument, find_constant};
use fixgl::context::Context;
use fixgl::context::client_memory::Unaligned;
use fixgl::context::enums::*;
use fixgl::context::error::GlResult;
use fixgl::context::value::StateValue;
use fixgl::window::current;
use std::collections::BTreeSet;
use std::sync::OnceLock;

type StateGetter = fn(&mut Context, GLenum, GLenum) -> GlResult<StateValue>;

/// Each state getter, with the targets to query.
const GETTERS: [(&str, StateGetter, &[GLenum]); 9] = [
    ("glGet", |gl, _, name| gl.get_state(name, |&value| Ok(value)), &[0]),
    ("glGetLight", |gl, light, name| gl.get_light_parameter(light, name), &[GL_LIGHT0, GL_LIGHT1]),
    ("glGetMaterial", |gl, face, name| gl.get_material_parameter(face, name), &[GL_FRONT, GL_BACK]),
    ("glGetTexGen", |gl, coord, name| gl.get_tex_gen_parameter(coord, name), &[GL_S, GL_T, GL_R, GL_Q]),
    ("glGetTexEnv", |gl, target, name| gl.get_tex_env(target, name), &[GL_TEXTURE_ENV, GL_TEXTURE_FILTER_CONTROL]),
    ("glGetTexParameter", |gl, target, name| gl.get_tex_parameter(target, name), TEXTURES),
    ("glGetTexLevelParameter", |gl, target, name| gl.get_tex_level_parameter(target, 0, name), TEXTURES),
    ("glGetBufferParameter", |gl, target, name| gl.get_buffer_parameter(target, name), &[GL_ARRAY_BUFFER]),
    ("glGetClipPlane", |gl, _, plane| gl.get_state(plane, |_| gl.get_clip_plane(plane)).map(StateValue::from), &[0]),
];
const TEXTURES: &[GLenum] = &[GL_TEXTURE_1D, GL_TEXTURE_2D, GL_TEXTURE_3D, GL_TEXTURE_RECTANGLE_ARB];

fn with_context<R>(work: impl FnOnce(&mut Context) -> R) -> Option<R> {
    // SAFETY: the closures of this module call no entry point.
    unsafe { current::with_context(work) }
}

fn convert_to_doubles(value: GlResult<StateValue>) -> [f64; 16] {
    let mut numbers = [Unaligned(0.0); 16];
    if let Ok(value) = value {
        value.convert_into(&mut numbers[..value.component_count()]);
    }
    numbers.map(|number| number.0)
}

pub fn get_integer(name: &str) -> RawArgument {
    with_context(|gl| {
        convert_to_doubles(gl.get_state(find_constant(name) as GLenum, |&value| Ok(value)))[0] as RawArgument
    })
    .unwrap_or(0)
}

pub fn get_level_size(target: RawArgument, level: RawArgument) -> [RawArgument; 3] {
    let dimension = |gl: &mut Context, dimension| {
        convert_to_doubles(gl.get_tex_level_parameter(target as GLenum, level as GLint, dimension))[0]
    };
    [GL_TEXTURE_WIDTH, GL_TEXTURE_HEIGHT, GL_TEXTURE_DEPTH]
        .map(|it| with_context(|gl| dimension(gl, it)).unwrap_or(0.0) as RawArgument)
}

pub fn has_context() -> bool {
    with_context(|_| ()).is_some()
}

pub fn take_error() -> GLenum {
    with_context(|gl| gl.take_error().ok()).flatten().unwrap_or(GL_NO_ERROR)
}

/// The values of all the state that can be queried.
pub struct StateSnapshot(Vec<[u64; 16]>);

/// The queries that a context accepts: an index into `GETTERS`, an object and a name.
static VALID_QUERIES: OnceLock<Vec<(usize, GLenum, GLenum)>> = OnceLock::new();

fn list_valid_queries(gl: &mut Context) -> Vec<(usize, GLenum, GLenum)> {
    let names: BTreeSet<_> = CONSTANTS.iter().map(|(_, value)| *value as GLenum).collect();
    let objects = GETTERS.iter().enumerate().flat_map(|(row, getter)| getter.2.iter().map(move |&it| (row, it)));
    let all = objects.flat_map(|(row, object)| names.iter().map(move |&name| (row, object, name)));
    let is_known = |&(row, object, name): &(usize, _, _)| {
        !GETTERS[row].1(gl, object, name).is_err_and(|error| error.code as GLenum == GL_INVALID_ENUM)
    };
    // An error adds a message to the debug log.
    let is_log_state = |name| matches!(name, GL_DEBUG_LOGGED_MESSAGES | GL_DEBUG_NEXT_LOGGED_MESSAGE_LENGTH);
    all.filter(|&(_, _, name)| !is_log_state(name)).filter(is_known).collect()
}

impl StateSnapshot {
    pub fn take() -> Option<Self> {
        with_context(|gl| {
            let queries = VALID_QUERIES.get_or_init(|| list_valid_queries(gl)).iter();
            Self(
                queries
                    .map(|&(row, it, name)| convert_to_doubles(GETTERS[row].1(gl, it, name)).map(f64::to_bits))
                    .collect(),
            )
        })
    }

    /// Returns the first query whose result has changed since the snapshot.
    pub fn find_change(&self) -> Option<String> {
        let index = self.0.iter().zip(&Self::take()?.0).position(|(before, now)| before != now)?;
        let (row, object, name) = VALID_QUERIES.get()?[index];
        Some(format!("{}({object:#x}, {name:#x})", GETTERS[row].0))
    }
}
