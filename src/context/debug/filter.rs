//! The attributes of debug messages, and the state that `glDebugMessageControl` sets (KHR_debug, section 5.5.4).

use crate::context::enums::*;
use crate::context::error::GlResult;
use std::collections::HashMap;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum MessageSource {
    Api,
    WindowSystem,
    ShaderCompiler,
    ThirdParty,
    Application,
    Other,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum MessageType {
    Error,
    DeprecatedBehavior,
    UndefinedBehavior,
    Portability,
    Performance,
    Marker,
    PushGroup,
    PopGroup,
    Other,
}

#[derive(Clone, Copy)]
pub enum MessageSeverity {
    High,
    Medium,
    Low,
    Notification,
}

gl_enum!(MessageSource, "source", "a debug message source", {
    GL_DEBUG_SOURCE_API => Api,
    GL_DEBUG_SOURCE_WINDOW_SYSTEM => WindowSystem,
    GL_DEBUG_SOURCE_SHADER_COMPILER => ShaderCompiler,
    GL_DEBUG_SOURCE_THIRD_PARTY => ThirdParty,
    GL_DEBUG_SOURCE_APPLICATION => Application,
    GL_DEBUG_SOURCE_OTHER => Other,
});

gl_enum!(MessageType, "type", "a debug message type", {
    GL_DEBUG_TYPE_ERROR => Error,
    GL_DEBUG_TYPE_DEPRECATED_BEHAVIOR => DeprecatedBehavior,
    GL_DEBUG_TYPE_UNDEFINED_BEHAVIOR => UndefinedBehavior,
    GL_DEBUG_TYPE_PORTABILITY => Portability,
    GL_DEBUG_TYPE_PERFORMANCE => Performance,
    GL_DEBUG_TYPE_MARKER => Marker,
    GL_DEBUG_TYPE_PUSH_GROUP => PushGroup,
    GL_DEBUG_TYPE_POP_GROUP => PopGroup,
    GL_DEBUG_TYPE_OTHER => Other,
});

gl_enum!(MessageSeverity, "severity", "a debug message severity", {
    GL_DEBUG_SEVERITY_HIGH => High,
    GL_DEBUG_SEVERITY_MEDIUM => Medium,
    GL_DEBUG_SEVERITY_LOW => Low,
    GL_DEBUG_SEVERITY_NOTIFICATION => Notification,
});

const SOURCE_COUNT: usize = MessageSource::Other as usize + 1;
const TYPE_COUNT: usize = MessageType::Other as usize + 1;

/// One bit for each [`MessageSeverity`].
type SeverityMask = u8;

/// The attributes by which a message is filtered.
#[derive(Clone, Copy)]
pub struct MessageKey {
    pub source: MessageSource,
    pub kind: MessageType,
    pub id: GLuint,
    pub severity: MessageSeverity,
}

/// The enabled severities of every message.
#[derive(Clone)]
pub struct MessageFilter {
    /// The severity masks for the IDs that are not in `masks_by_id`.
    default_masks: [[SeverityMask; TYPE_COUNT]; SOURCE_COUNT],
    masks_by_id: HashMap<(MessageSource, MessageType, GLuint), SeverityMask, foldhash::fast::FixedState>,
}

impl Default for MessageFilter {
    fn default() -> Self {
        Self { default_masks: [[!(1 << MessageSeverity::Low as u8); _]; _], masks_by_id: HashMap::default() }
    }
}

impl MessageFilter {
    pub fn is_enabled(&self, MessageKey { source, kind, id, severity }: MessageKey) -> bool {
        let mask = self.masks_by_id.get(&(source, kind, id));
        mask.unwrap_or(&self.default_masks[source as usize][kind as usize]) & 1 << severity as u8 != 0
    }

    /// Enables or disables the messages with `ids`, at every severity.
    pub fn set_by_id(
        &mut self,
        source: MessageSource,
        kind: MessageType,
        ids: impl ExactSizeIterator<Item = GLuint>,
        enabled: bool,
    ) -> GlResult {
        self.masks_by_id.try_reserve(ids.len())?;
        self.masks_by_id.extend(ids.map(|id| ((source, kind, id), if enabled { !0 } else { 0 })));
        Ok(())
    }

    /// Enables or disables all matching messages. `None` is `GL_DONT_CARE`.
    pub fn set_by_category(
        &mut self,
        source: Option<MessageSource>,
        kind: Option<MessageType>,
        severity: Option<MessageSeverity>,
        enabled: bool,
    ) {
        let bits = severity.map_or(!0, |severity| 1 << severity as u8);
        let update_mask = |source_index, type_index, mask: &mut SeverityMask| {
            if source.is_none_or(|source| source as usize == source_index)
                && kind.is_none_or(|kind| kind as usize == type_index)
            {
                *mask = if enabled { *mask | bits } else { *mask & !bits };
            }
        };
        for (source_index, masks) in self.default_masks.iter_mut().enumerate() {
            masks.iter_mut().enumerate().for_each(|(type_index, mask)| update_mask(source_index, type_index, mask));
        }
        for (&(source, kind, _), mask) in &mut self.masks_by_id {
            update_mask(source as usize, kind as usize, mask);
        }
    }
}
