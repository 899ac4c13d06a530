//! A pool of temporary images for pixel commands. A newly allocated image costs a page fault for every 4 KB.

use super::{Image, ImageWriter, InitialContents, OutOfMemory, Rect, TexelFormat};
use std::ops::Range;
use std::sync::Arc;

#[derive(Default)]
pub struct ImagePool(Vec<Arc<Image>>);

impl ImagePool {
    const MAX_IMAGE_COUNT: usize = 3;
    /// The sizes to pool: from the allocator's `mmap` threshold up to a 4K screen.
    const POOLED_WORD_COUNTS: Range<usize> = 1 << 14..9 << 20;

    /// Returns a planar texture image of the size of `region`. `write` must initialize all of the bounds that it gets.
    pub fn create_image(
        &mut self,
        format: TexelFormat,
        region: Rect,
        write: impl FnOnce(ImageWriter, Rect),
    ) -> Result<Arc<Image>, OutOfMemory> {
        let size = [region.width(), region.height(), 1];
        let is_reusable =
            |image: &Arc<Image>| (image.format(), image.size()) == (format, size) && Arc::strong_count(image) == 1;
        let pooled = self.0.iter().position(is_reusable).and_then(|index| Arc::into_inner(self.0.remove(index)));
        let mut image =
            pooled.map_or_else(|| Image::new_planar_texture(format, size, InitialContents::Overwritten), Ok)?;
        image.try_reset(InitialContents::Overwritten);
        write(image.create_writer(0..1), Rect::of_size(size[0], size[1]));
        let image = Arc::new(image);
        if Self::POOLED_WORD_COUNTS.contains(&(region.area() * format.plane_count())) {
            self.0.truncate(Self::MAX_IMAGE_COUNT - 1);
            self.0.insert(0, image.clone());
        }
        Ok(image)
    }
}
