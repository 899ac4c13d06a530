//! Memory that a display server can map too.
#![allow(unsafe_code, reason = "maps a memfd")]

use crate::image::ExternalMemory;
use memmap2::MmapMut;
use nix::errno::Errno;
use nix::sys::memfd::{MFdFlags, memfd_create};
use nix::sys::resource::{Resource, getrlimit};
use std::fs::File;
use std::io;
use std::os::fd::OwnedFd;

/// Maps `byte_count` zeroed bytes, and returns them with the descriptor to send to the server.
pub fn create_shared_memory(byte_count: usize) -> io::Result<(MmapMut, OwnedFd)> {
    // Growing a file past this limit would terminate the host with SIGXFSZ.
    let (max_file_size, _) = getrlimit(Resource::RLIMIT_FSIZE)?;
    if byte_count as libc::rlim_t > max_file_size {
        return Err(Errno::EFBIG.into());
    }
    let file = File::from(memfd_create(c"fixgl", MFdFlags::MFD_CLOEXEC)?);
    file.set_len(byte_count as u64)?;
    // SAFETY: the file has no name, and its only other user, the server, only reads it.
    Ok((unsafe { MmapMut::map_mut(&file) }?, file.into()))
}

impl ExternalMemory for MmapMut {
    fn texels(&self) -> &[u32] {
        bytemuck::cast_slice(self)
    }

    fn texels_mut(&mut self) -> &mut [u32] {
        bytemuck::cast_slice_mut(self)
    }
}
