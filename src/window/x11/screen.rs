//! The supported visuals of a screen.

use crate::window::pixel_layout::PixelLayout;
use x11rb::protocol::xproto::{ImageOrder, Setup, VisualClass, Visualtype};

/// The supported visual classes, in order of preference.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum XVisualClass {
    TrueColor,
    /// Pixels are as for TrueColor, but each channel indexes the window's colormap.
    DirectColor,
    /// A pixel is an index into the colormap.
    PseudoColor,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct XVisual {
    pub id: u32,
    pub screen_index: usize,
    pub depth: u8,
    pub class: XVisualClass,
    pub layout: PixelLayout,
}

impl XVisual {
    fn new(setup: &Setup, screen_index: usize, depth: u8, visual: &Visualtype) -> Option<Self> {
        let Visualtype { red_mask, green_mask, blue_mask, .. } = *visual;
        let alpha_mask = if depth == 32 { !(red_mask | green_mask | blue_mask) } else { 0 };
        let rgba_masks = [red_mask, green_mask, blue_mask, alpha_mask];
        let (class, masks) = match visual.class {
            VisualClass::TRUE_COLOR => (XVisualClass::TrueColor, rgba_masks),
            VisualClass::DIRECT_COLOR => (XVisualClass::DirectColor, rgba_masks),
            VisualClass::PSEUDO_COLOR if depth == 8 => (XVisualClass::PseudoColor, [0xFF, 0, 0, 0]),
            _ => return None,
        };
        let bits_per_pixel = setup.pixmap_formats.iter().find(|format| format.depth == depth)?.bits_per_pixel;
        let layout = PixelLayout::new(bits_per_pixel, setup.image_byte_order == ImageOrder::MSB_FIRST, masks)?;
        Some(Self { id: visual.visual_id, screen_index, depth, class, layout })
    }

    pub fn is_indexed(&self) -> bool {
        self.class == XVisualClass::PseudoColor
    }

    /// Returns true if the visuals differ only in their IDs.
    pub fn is_equivalent(&self, other: &Self) -> bool {
        Self { id: other.id, ..*self } == *other
    }
}

pub struct XScreen {
    /// In order of preference: by class, then the root visual, the root depth, opaque visuals and greater depths.
    pub visuals: Vec<XVisual>,
}

impl XScreen {
    pub(super) fn new(setup: &Setup, screen_index: usize) -> Self {
        let screen = &setup.roots[screen_index];
        let mut visuals = Vec::new();
        for depth in &screen.allowed_depths {
            let create_visual = |visual| XVisual::new(setup, screen_index, depth.depth, visual);
            visuals.extend(depth.visuals.iter().filter_map(create_visual));
        }
        visuals.sort_by_key(|visual| {
            let differs_from_root = (visual.id != screen.root_visual, visual.depth != screen.root_depth);
            (visual.class, differs_from_root, visual.layout.has_alpha(), std::cmp::Reverse(visual.depth))
        });
        Self { visuals }
    }

    /// The groups, and the visuals in each, are in order of preference.
    pub fn group_equivalent_visuals(&self) -> Vec<Vec<XVisual>> {
        let mut groups: Vec<Vec<XVisual>> = Vec::new();
        for &visual in &self.visuals {
            match groups.iter_mut().find(|group| group[0].is_equivalent(&visual)) {
                Some(group) => group.push(visual),
                None => groups.push(vec![visual]),
            }
        }
        groups
    }
}
