//! The configs of a display, and their relation to its visuals (GLX 1.4, sections 3.3.3 and 3.4.1).
//!
//! The table depends only on the server's visuals. Every usable visual has one primary config.

use super::config::{GlxConfig, get_handle_base};
use super::constants::*;
use super::error::{GlxResult, glx_error};
use crate::window::attributes::{AttributeList, DONT_CARE};
use crate::window::config::{assign_formats, list_visual_groups};
use crate::window::x11::XScreen;
use parking_lot::Mutex;
use std::collections::{BTreeMap, VecDeque};
use std::ffi::c_int;

/// The number of returned `XVisualInfo` structures that are recognized by their address.
const MAX_RECORDED_ADDRESSES: usize = 64;

/// The identity of an `XVisualInfo` that the program passes.
#[derive(Clone, Copy, Default)]
pub struct VisualReference {
    pub address: usize,
    pub visual_id: u32,
    pub screen: c_int,
}

pub struct ConfigTable {
    configs: Vec<GlxConfig>,
    screen_count: usize,
    selections: Mutex<SharedVisualSelections>,
}

/// On a server with fewer visuals than formats, an ID does not identify a config. This records which secondary configs
/// the program has selected. It stays empty on other servers.
#[derive(Default)]
struct SharedVisualSelections {
    /// The selections by the address of the returned `XVisualInfo`, most recent first.
    by_address: VecDeque<(usize, GlxConfig)>,
    /// The most recent selection of each visual, for a program that copies the structure or keeps only the ID.
    by_visual_id: BTreeMap<u32, GlxConfig>,
}

impl ConfigTable {
    pub fn new(screens: &[XScreen]) -> Self {
        let mut configs = Vec::new();
        for (visuals, formats) in screens.iter().flat_map(list_visual_groups) {
            for (index, (visual, format)) in assign_formats(&visuals, &formats).enumerate() {
                let id = configs.len() as c_int + 1;
                configs.push(GlxConfig { id, format, visual, is_primary: index < visuals.len() });
            }
        }
        Self { configs, screen_count: screens.len(), selections: Mutex::default() }
    }

    pub fn list_configs(&self, screen: c_int) -> impl Iterator<Item = GlxConfig> {
        self.configs.iter().copied().filter(move |config| config.visual.screen_index as c_int == screen)
    }

    pub fn get_config(&self, handle: usize) -> GlxResult<GlxConfig> {
        let config = self.configs.get(handle.wrapping_sub(get_handle_base() + 1)).copied();
        config.ok_or_else(|| glx_error!(GLX_BAD_FB_CONFIG, handle, "config={handle:#x} is not a GLXFBConfig"))
    }

    /// Returns the matching configs, sorted from best to worst.
    pub fn choose_configs(&self, screen: c_int, mut attributes: AttributeList) -> Vec<GlxConfig> {
        if let Some(id) = attributes.get(GLX_FBCONFIG_ID).filter(|&id| id != DONT_CARE) {
            return self.list_configs(screen).filter(|config| config.id == id).collect();
        }
        if attributes.get_or(GLX_DRAWABLE_TYPE, GLX_WINDOW_BIT) & GLX_WINDOW_BIT == 0 {
            attributes.set(GLX_X_VISUAL_TYPE, DONT_CARE);
        }
        let mut configs =
            Vec::from_iter(self.list_configs(screen).filter(|config| config.matches_attributes(&attributes)));
        configs.sort_by_cached_key(|config| config.get_sort_key(&attributes));
        configs
    }

    /// Implements `glXChooseVisual`, and reads `words` up to the terminator. Prefers a primary config, which the
    /// visual's ID identifies, unless that would change the kind of visual or add multisampling.
    pub fn choose_visual(&self, screen: c_int, words: impl Iterator<Item = c_int>) -> Option<GlxConfig> {
        let configs = self.choose_configs(screen, parse_visual_attributes(words));
        let best = *configs.first()?;
        let is_substitute = |config: &GlxConfig| {
            config.is_primary
                && config.visual.is_equivalent(&best.visual)
                && config.format.samples == best.format.samples
        };
        Some(configs.into_iter().find(is_substitute).unwrap_or(best))
    }

    pub(super) fn find_primary_config(&self, visual_id: u32) -> Option<GlxConfig> {
        self.configs.iter().copied().find(|config| config.visual.id == visual_id)
    }

    /// Records that the `XVisualInfo` at `address` was returned for `config`.
    pub fn record_selection(&self, address: usize, config: GlxConfig) {
        let SharedVisualSelections { by_address, by_visual_id } = &mut *self.selections.lock();
        by_address.retain(|entry| entry.0 != address);
        by_visual_id.remove(&config.visual.id);
        if self.configs.iter().any(|other| !other.is_primary && other.visual.id == config.visual.id) {
            by_address.truncate(MAX_RECORDED_ADDRESSES - 1);
            by_address.push_front((address, config));
            by_visual_id.insert(config.visual.id, config);
        }
    }

    fn find_selection_by_address(&self, visual: VisualReference) -> Option<GlxConfig> {
        let selections = self.selections.lock();
        let entry = selections.by_address.iter().find(|entry| entry.0 == visual.address)?;
        (entry.1.visual.id == visual.visual_id).then_some(entry.1)
    }

    /// Returns the config that describes `visual`: the primary config unless FixGL returned this `XVisualInfo`.
    pub fn find_visual_config(&self, visual: VisualReference) -> Option<GlxConfig> {
        self.find_selection_by_address(visual).or_else(|| self.find_primary_config(visual.visual_id))
    }

    /// Returns the config for a context or pixmap that is created from `visual`.
    pub fn get_creation_config(&self, visual: VisualReference) -> GlxResult<GlxConfig> {
        let id = visual.visual_id;
        self.find_selection_by_address(visual)
            .or_else(|| self.selections.lock().by_visual_id.get(&id).copied())
            .or_else(|| self.find_primary_config(id))
            .ok_or_else(|| glx_error!(BAD_VALUE, id, "visual {id:#x} does not support OpenGL"))
    }

    /// Implements `glXGetConfig`. The error is its status code.
    pub fn get_visual_attribute(&self, visual: VisualReference, name: c_int) -> Result<c_int, c_int> {
        if visual.screen as usize >= self.screen_count {
            return Err(GLX_BAD_SCREEN);
        }
        if name == GLX_DOUBLEBUFFER && self.find_selection_by_address(visual).is_none() {
            // The program now relies on the primary config, so its contexts must get that one.
            self.selections.lock().by_visual_id.remove(&visual.visual_id);
        }
        match self.find_visual_config(visual) {
            Some(config) => config.get_attribute(name).ok_or(GLX_BAD_ATTRIBUTE),
            None if name == GLX_USE_GL => Ok(0),
            None => Err(GLX_BAD_VISUAL),
        }
    }
}

/// Parses the attribute list of `glXChooseVisual`, in which booleans have no value and default to false (table 3.8).
fn parse_visual_attributes(mut words: impl Iterator<Item = c_int>) -> AttributeList {
    let mut attributes = AttributeList::from_iter([(GLX_RENDER_TYPE, GLX_COLOR_INDEX_BIT), (GLX_DOUBLEBUFFER, 0)]);
    while let Some(name) = words.next().filter(|&name| name != 0) {
        match name {
            GLX_USE_GL => {}
            GLX_RGBA => attributes.set(GLX_RENDER_TYPE, GLX_RGBA_BIT),
            GLX_DOUBLEBUFFER | GLX_STEREO => attributes.set(name, 1),
            _ => attributes.set(name, words.next().unwrap_or(0)),
        }
    }
    attributes.set(GLX_FBCONFIG_ID, DONT_CARE);
    attributes
}
