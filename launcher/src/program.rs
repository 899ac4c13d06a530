//! Finds the program, and checks that the library can be loaded into it.

use crate::error::LaunchError;
use std::ffi::OsStr;
use std::fs::File;
use std::io::{self, Read};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

/// The ELF magic number, then ELFCLASS32.
const ELF32_IDENTIFICATION: &[u8] = b"\x7FELF\x01";

pub fn find_program(name: &OsStr) -> Result<PathBuf, LaunchError> {
    let path = if name.as_bytes().contains(&b'/') {
        Some(PathBuf::from(name)).filter(|path| path.try_exists().unwrap_or(true)).ok_or("no such file")
    } else {
        let search_path = std::env::var_os("PATH").unwrap_or_else(|| "/usr/bin:/bin".into());
        which::which_in(name, Some(search_path), ".").or(Err(if Path::new(name).is_file() {
            "not found in PATH; put ./ before the name to run the file in this directory"
        } else {
            "not found in PATH"
        }))
    };
    let path = path.map_err(|cause| LaunchError {
        status: LaunchError::NOT_FOUND,
        message: format!("{}: {cause}", name.display()),
    })?;
    if read_prefix(&path, ELF32_IDENTIFICATION.len() as u64).as_deref() == Some(ELF32_IDENTIFICATION) {
        let message = format!("{} is a 32-bit program, and cannot load this 64-bit library", path.display());
        return Err(LaunchError { status: LaunchError::CANNOT_EXECUTE, message });
    }
    Ok(path)
}

pub fn convert_exec_error(path: &Path, error: &io::Error) -> LaunchError {
    // `find_program` has seen the file, so ENOENT refers to its interpreter.
    let cause =
        if error.kind() == io::ErrorKind::NotFound { "its interpreter is missing".into() } else { error.to_string() };
    LaunchError { status: LaunchError::CANNOT_EXECUTE, message: format!("cannot run {}: {cause}", path.display()) }
}

/// Reads the start of an ordinary file. An argument may name a pipe or a file of /proc, which a read would consume.
pub fn read_prefix(path: &Path, max_bytes: u64) -> Option<Vec<u8>> {
    path.metadata().ok().filter(|metadata| metadata.is_file() && metadata.len() > 0)?;
    let mut bytes = Vec::new();
    File::open(path).ok()?.take(max_bytes).read_to_end(&mut bytes).ok()?;
    Some(bytes)
}
