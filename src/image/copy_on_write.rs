//! A texture image that queued draws may still sample while it is modified.

use super::{Image, OutOfMemory, Rect};
use std::sync::Arc;

pub struct CopyOnWriteImage {
    current: Arc<Image>,
    /// An older version of an image that was sampled while it was drawn to. The next copy on write reuses it, and
    /// copies only the region that has been modified since.
    previous: Option<Arc<Image>>,
}

impl CopyOnWriteImage {
    pub fn new(image: Image) -> Self {
        Self { current: Arc::new(image), previous: None }
    }

    pub fn get(&self) -> &Arc<Image> {
        &self.current
    }

    pub fn is_shared(&self) -> bool {
        Arc::strong_count(&self.current) > 1
    }

    /// Returns the image for writing, after copying it if it is shared.
    pub fn make_writable(&mut self) -> Result<&mut Image, OutOfMemory> {
        if self.is_shared() {
            self.current = Arc::new(self.copy_current()?);
        }
        Arc::get_mut(&mut self.current).ok_or(OutOfMemory)
    }

    /// Like [`Self::make_writable`], and also gives the image [`Image::planes`].
    pub fn make_renderable(&mut self) -> Result<&mut Image, OutOfMemory> {
        if self.current.planes().is_empty() {
            self.current = Arc::new(self.current.try_expand()?);
        } else if self.is_shared() {
            let copy = Arc::new(self.copy_current()?);
            self.previous = Some(std::mem::replace(&mut self.current, copy));
        }
        self.make_writable()
    }

    fn copy_current(&mut self) -> Result<Image, OutOfMemory> {
        let Some(mut copy) = self.previous.take().and_then(Arc::into_inner) else { return self.current.try_clone() };
        let modified = self.current.planes().iter().filter_map(|plane| plane.modified_region()).reduce(Rect::union);
        let layers = 0..copy.layers();
        copy.create_writer(layers).copy_region(modified.unwrap_or_default(), self.current.create_reader(0), [0, 0]);
        copy.planes_mut().iter_mut().for_each(|plane| plane.reset_modified_region());
        Ok(copy)
    }
}
