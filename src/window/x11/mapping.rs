//! Memory for an image: shared with the server where possible, and private otherwise.

use super::XConnection;
use crate::image::{ExternalMemory, OutOfMemory};
use crate::sys::memory::track_allocation;
use crate::window::shared_memory::create_shared_memory;
use memmap2::MmapMut;
use std::sync::Arc;
use x11rb::protocol::shm::{ConnectionExt, Seg};

pub struct ImageMapping {
    memory: MmapMut,
    attachment: Option<(Arc<XConnection>, Seg)>,
}

impl ImageMapping {
    /// Maps `texel_count` zeroed texels.
    pub fn new(connection: &Arc<XConnection>, texel_count: usize) -> Result<Self, OutOfMemory> {
        let byte_count = texel_count.checked_mul(size_of::<u32>()).ok_or(OutOfMemory)?;
        let map_private = || Some(Self { memory: MmapMut::map_anon(byte_count).ok()?, attachment: None });
        let mapping = Self::map_shared(connection, byte_count).or_else(map_private).ok_or(OutOfMemory)?;
        track_allocation(byte_count).map(|()| mapping)
    }

    fn map_shared(connection: &Arc<XConnection>, byte_count: usize) -> Option<Self> {
        let (memory, file) = connection.supports_shared_memory().then(|| create_shared_memory(byte_count))?.ok()?;
        Some(Self { memory, attachment: Some((Arc::clone(connection), connection.attach_segment(file)?)) })
    }

    /// The server's ID for this memory.
    pub fn segment(&self) -> Option<Seg> {
        self.attachment.as_ref().map(|&(_, segment)| segment)
    }
}

impl ExternalMemory for ImageMapping {
    fn texels(&self) -> &[u32] {
        self.memory.texels()
    }

    fn texels_mut(&mut self) -> &mut [u32] {
        self.memory.texels_mut()
    }
}

impl Drop for ImageMapping {
    fn drop(&mut self) {
        // The server has its own mapping, which lasts until it has executed the requests before this one.
        if let Some((connection, segment)) = &self.attachment {
            connection.send_requests(|xcb| {
                xcb.shm_detach(*segment)?.ignore_error();
                Ok(())
            });
        }
    }
}
