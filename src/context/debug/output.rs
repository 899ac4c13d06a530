//! Debug output: the callback, the message log and debug groups (KHR_debug, sections 5.5.1 to 5.5.7).
//!
//! The context never calls the callback, which may call GL. It queues the messages, and the entry point delivers them
//! after it has released the context and before it returns. Output is therefore always synchronous.

use super::filter::{MessageFilter, MessageKey, MessageSeverity, MessageSource, MessageType};
use super::hints::HintState;
use super::{HAS_DEBUG_OUTPUT, is_log_enabled};
use crate::context::Context;
use crate::context::client_memory::{ClientMemory, ClientRange, Unaligned};
use crate::context::enums::*;
use crate::context::error::{GlResult, ensure, ensure_enum, ensure_non_negative, gl_error};
use crate::context::value::StateValue;
use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::Ordering;

/// The maximum length of a message, including the null terminator.
pub const MAX_MESSAGE_LENGTH: usize = 4096;
const MAX_LOGGED_MESSAGES: usize = 128;
/// The maximum number of debug groups, including the default group.
const MAX_GROUP_STACK_DEPTH: usize = 64;
/// The maximum number of messages that one command, such as `glCallList`, passes to the callback.
const MAX_PENDING_MESSAGES: usize = 1 << 14;

#[derive(Clone, Copy, Default)]
pub struct DebugCallback {
    pub function: GLDEBUGPROC,
    pub user_parameter: usize,
}

pub struct DebugMessage {
    pub source: GLenum,
    pub kind: GLenum,
    pub id: GLuint,
    pub severity: GLenum,
    /// The message text, including the null terminator.
    pub text: Vec<u8>,
}

/// A pushed group: the message that its pop repeats, and the filter that its pop restores.
struct DebugGroup {
    key: MessageKey,
    text: Vec<u8>,
    parent_filter: Arc<MessageFilter>,
}

/// The client addresses of the arguments of `glGetDebugMessageLog`. Each may be null.
pub struct MessageLogArrays {
    pub sources: usize,
    pub types: usize,
    pub ids: usize,
    pub severities: usize,
    pub lengths: usize,
    pub text: usize,
}

#[derive(Default)]
pub struct DebugState {
    /// Whether `FIXGL_DEBUG` or `GL_DEBUG_OUTPUT` is enabled.
    is_active: bool,
    is_debug_context: bool,
    is_output_enabled: bool,
    is_synchronous: bool,
    callback: DebugCallback,
    /// Messages for the callback.
    pending: VecDeque<DebugMessage>,
    log: VecDeque<DebugMessage>,
    /// The filter of the active group, which shares it with its parent until it changes.
    filter: Arc<MessageFilter>,
    groups: Vec<DebugGroup>,
    pub(super) hints: HintState,
}

impl DebugState {
    pub fn new() -> Self {
        Self { is_active: is_log_enabled(), ..Self::default() }
    }

    /// Whether errors and hints are reported anywhere.
    #[inline(always)]
    pub fn is_active(&self) -> bool {
        self.is_active
    }

    /// Returns `None` if `capability` is not a debug capability.
    pub fn is_enabled(&self, capability: GLenum) -> Option<bool> {
        match capability {
            GL_DEBUG_OUTPUT => Some(self.is_output_enabled),
            GL_DEBUG_OUTPUT_SYNCHRONOUS => Some(self.is_synchronous),
            _ => None,
        }
    }

    /// `capability` is one for which [`Self::is_enabled`] returns `Some`.
    pub fn set_enabled(&mut self, capability: GLenum, enabled: bool) {
        if capability == GL_DEBUG_OUTPUT {
            HAS_DEBUG_OUTPUT.fetch_or(enabled, Ordering::Relaxed);
            (self.is_output_enabled, self.is_active) = (enabled, enabled || is_log_enabled());
        } else {
            self.is_synchronous = enabled;
        }
    }

    pub fn get_pointer(&self, name: GLenum) -> Option<usize> {
        match name {
            GL_DEBUG_CALLBACK_FUNCTION => Some(self.callback.function.map_or(0, |function| function as usize)),
            GL_DEBUG_CALLBACK_USER_PARAM => Some(self.callback.user_parameter),
            _ => None,
        }
    }

    /// Queues a message for the callback or the log. Returns false, and does not format it, if it is disabled.
    pub(super) fn emit_message(&mut self, key: MessageKey, format_text: impl FnOnce() -> Vec<u8>) -> bool {
        let (queue, capacity) = match self.callback.function {
            Some(_) => (&mut self.pending, MAX_PENDING_MESSAGES),
            None => (&mut self.log, MAX_LOGGED_MESSAGES),
        };
        let is_enabled = self.is_output_enabled && self.filter.is_enabled(key);
        if is_enabled && queue.len() < capacity {
            let mut text = format_text();
            text.truncate(MAX_MESSAGE_LENGTH - 1);
            text.push(0);
            let (source, kind, severity) = (key.source.to_gl(), key.kind.to_gl(), key.severity.to_gl());
            queue.push_back(DebugMessage { source, kind, id: key.id, severity, text });
        }
        is_enabled
    }
}

fn parse_optional<T: GlEnum>(constant: GLenum) -> GlResult<Option<T>> {
    (constant != GL_DONT_CARE).then(|| T::from_gl(constant)).transpose()
}

fn parse_external_source(source: GLenum) -> GlResult<MessageSource> {
    let is_external = matches!(source, GL_DEBUG_SOURCE_APPLICATION | GL_DEBUG_SOURCE_THIRD_PARTY);
    ensure_enum(is_external, "source", source, "GL_DEBUG_SOURCE_APPLICATION or GL_DEBUG_SOURCE_THIRD_PARTY")?;
    MessageSource::from_gl(source)
}

fn require_text(text: Option<&[u8]>) -> GlResult<&[u8]> {
    text.ok_or_else(|| gl_error!(InvalidValue, "the message is null"))
}

impl Context {
    /// Makes this a debug context, as the window system's debug flag requests.
    pub fn enable_debug_context(&mut self) {
        self.debug.is_debug_context = true;
        self.debug.set_enabled(GL_DEBUG_OUTPUT, true);
    }

    #[inline(always)]
    pub fn has_pending_debug_messages(&self) -> bool {
        !self.debug.pending.is_empty()
    }

    /// Removes the oldest message that is waiting for the callback.
    pub fn take_pending_debug_message(&mut self) -> Option<(DebugCallback, DebugMessage)> {
        self.debug.pending.pop_front().map(|message| (self.debug.callback, message))
    }

    pub fn set_debug_callback(&mut self, function: GLDEBUGPROC, user_parameter: usize) {
        self.debug.callback = DebugCallback { function, user_parameter };
    }

    pub fn control_debug_messages(
        &mut self,
        [source, kind, severity]: [GLenum; 3],
        ids: &[Unaligned<GLuint>],
        enabled: bool,
    ) -> GlResult {
        let filter = Arc::make_mut(&mut self.debug.filter);
        match (parse_optional(source)?, parse_optional(kind)?, parse_optional(severity)?) {
            (source, kind, severity) if ids.is_empty() => filter.set_by_category(source, kind, severity, enabled),
            (Some(source), Some(kind), None) => filter.set_by_id(source, kind, ids.iter().map(|id| id.0), enabled)?,
            _ => {
                let count = ids.len();
                return Err(gl_error!(
                    InvalidOperation,
                    "count={count} needs a source, a type and severity=GL_DONT_CARE"
                ));
            }
        }
        Ok(())
    }

    pub fn insert_debug_message(
        &mut self,
        [source, kind, severity]: [GLenum; 3],
        id: GLuint,
        text: Option<&[u8]>,
    ) -> GlResult {
        let (source, kind) = (parse_external_source(source)?, MessageType::from_gl(kind)?);
        let (severity, text) = (MessageSeverity::from_gl(severity)?, require_text(text)?);
        self.debug.emit_message(MessageKey { source, kind, id, severity }, || text.to_vec());
        Ok(())
    }

    pub fn push_debug_group(&mut self, source: GLenum, id: GLuint, text: Option<&[u8]>) -> GlResult {
        let (source, text, debug) = (parse_external_source(source)?, require_text(text)?, &mut self.debug);
        let has_space = debug.groups.len() + 1 < MAX_GROUP_STACK_DEPTH;
        ensure!(has_space, StackOverflow, "GL_DEBUG_GROUP_STACK_DEPTH is at its limit of {MAX_GROUP_STACK_DEPTH}")?;
        let key = MessageKey { source, kind: MessageType::PushGroup, id, severity: MessageSeverity::Notification };
        debug.groups.push(DebugGroup { key, text: text.to_vec(), parent_filter: debug.filter.clone() });
        debug.emit_message(key, || text.to_vec());
        Ok(())
    }

    pub fn pop_debug_group(&mut self) -> GlResult {
        let DebugGroup { key, text, parent_filter } =
            self.debug.groups.pop().ok_or_else(|| gl_error!(StackUnderflow, "GL_DEBUG_GROUP_STACK_DEPTH is 1"))?;
        self.debug.filter = parent_filter;
        self.debug.emit_message(MessageKey { kind: MessageType::PopGroup, ..key }, || text);
        Ok(())
    }

    /// Moves up to `max_count` messages from the log to `arrays`, and returns their number. It stops at a message whose
    /// text does not fit in the rest of `buffer_size`.
    pub fn fetch_debug_messages(
        &mut self,
        max_count: GLuint,
        buffer_size: GLsizei,
        arrays: MessageLogArrays,
        mut memory: impl ClientMemory,
    ) -> GlResult<GLuint> {
        let buffer_size = if arrays.text == 0 { usize::MAX } else { ensure_non_negative("bufSize", buffer_size)? };
        let mut write_at = |address: usize, offset: usize, bytes: &[u8]| {
            if address != 0 {
                memory
                    .write(ClientRange::from_strided_array(address, 1, 1, offset, bytes.len())?)?
                    .copy_from_slice(bytes);
            }
            GlResult::Ok(())
        };
        let (mut count, mut text_offset) = (0, 0);
        while count < max_count
            && let Some(message) =
                self.debug.log.pop_front_if(|message| message.text.len() <= buffer_size - text_offset)
        {
            let DebugMessage { source, kind, id, severity, text } = message;
            let addresses = [arrays.sources, arrays.types, arrays.ids, arrays.severities, arrays.lengths];
            for (address, value) in addresses.into_iter().zip([source, kind, id, severity, text.len() as u32]) {
                write_at(address, count as usize * size_of_val(&value), &value.to_ne_bytes())?;
            }
            write_at(arrays.text, text_offset, &text)?;
            (count, text_offset) = (count + 1, text_offset + text.len());
        }
        Ok(count)
    }

    pub(in crate::context) fn query_debug_state(&self, name: GLenum) -> Option<StateValue> {
        let debug = &self.debug;
        Some(match name {
            GL_CONTEXT_FLAGS => if debug.is_debug_context { GL_CONTEXT_FLAG_DEBUG_BIT } else { 0 }.into(),
            GL_DEBUG_LOGGED_MESSAGES => debug.log.len().into(),
            GL_DEBUG_NEXT_LOGGED_MESSAGE_LENGTH => debug.log.front().map_or(0, |message| message.text.len()).into(),
            GL_DEBUG_GROUP_STACK_DEPTH => (debug.groups.len() + 1).into(),
            GL_MAX_DEBUG_MESSAGE_LENGTH => MAX_MESSAGE_LENGTH.into(),
            GL_MAX_DEBUG_LOGGED_MESSAGES => MAX_LOGGED_MESSAGES.into(),
            GL_MAX_DEBUG_GROUP_STACK_DEPTH => MAX_GROUP_STACK_DEPTH.into(),
            GL_MAX_LABEL_LENGTH => super::MAX_LABEL_LENGTH.into(),
            _ => return None,
        })
    }
}
