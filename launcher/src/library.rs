//! Finds the library, and makes the dynamic linker prefer it.

use crate::error::LaunchError;
use std::env;
use std::ffi::{CStr, OsString, c_char};
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;
use std::process::Command;

const SONAME: &str = "libGL.so.1";

pub struct Library {
    directory: PathBuf,
}

impl Library {
    /// Locates the library relative to the launcher's executable, so that the prefix is relocatable.
    pub fn find() -> Result<Self, LaunchError> {
        let launcher =
            env::current_exe().map_err(|error| LaunchError::new(format!("cannot resolve /proc/self/exe: {error}")))?;
        let library = Self { directory: launcher.ancestors().nth(2).unwrap_or(&launcher).join("lib/fixgl") };
        if !library.path().is_file() {
            let path = library.path();
            let advice = "install with `make install`, or link to the launcher rather than copying it";
            return Err(LaunchError::new(format!("the library {} is missing: {advice}", path.display())));
        }
        Ok(library)
    }

    fn path(&self) -> PathBuf {
        self.directory.join(SONAME)
    }

    /// The preload overrides linked libraries despite `DT_RPATH`. The search path covers `dlopen` of the other names.
    pub fn set_loader_variables(&self, command: &mut Command) -> Result<(), LaunchError> {
        let directory = self.directory.as_os_str().as_bytes();
        if directory.contains(&b':') || directory.contains(&b';') {
            let directory = self.directory.display();
            return Err(LaunchError::new(format!("the dynamic linker cannot search {directory}: it contains : or ;")));
        }
        // LD_PRELOAD is split at spaces, but a bare name is resolved through LD_LIBRARY_PATH.
        let preload = if directory.contains(&b' ') { SONAME.into() } else { self.path().into() };
        // The user's preloads go first, so that a tracer intercepts each call before FixGL.
        command.env("LD_PRELOAD", join_search_path([env::var_os("LD_PRELOAD"), Some(preload)]));
        command.env(
            "LD_LIBRARY_PATH",
            join_search_path([Some(self.directory.clone().into()), env::var_os("LD_LIBRARY_PATH")]),
        );
        Ok(())
    }

    /// Returns the text of `--info`, with the configuration that the library reports.
    pub fn query_info(&self) -> Result<String, LaunchError> {
        let path = self.path();
        let convert_error = |error| LaunchError::new(format!("cannot load {}: {error:?}", path.display()));
        // SAFETY: this is our own library, whose function returns a C string that outlives the call.
        let configuration = unsafe {
            let library = libloading::Library::new(&path).map_err(convert_error)?;
            let describe = library.get::<extern "C" fn() -> *const c_char>(c"fixglDescribe").map_err(convert_error)?;
            CStr::from_ptr(describe()).to_string_lossy().into_owned()
        };
        Ok(format!("library: {}\n{configuration}", path.display()))
    }
}

/// Omits empty entries, which would mean the working directory.
fn join_search_path(entries: [Option<OsString>; 2]) -> OsString {
    let entries: Vec<OsString> = entries.into_iter().flatten().filter(|entry| !entry.is_empty()).collect();
    entries.join(":".as_ref())
}
