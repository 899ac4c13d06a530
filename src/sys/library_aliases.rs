//! Makes `LD_PRELOAD` alone sufficient for programs that call `dlopen` with another OpenGL library name.
//!
//! PyOpenGL and GLFW open `libOpenGL.so` or `libGLX.so.0`. If those resolved to the system's libraries, the context and
//! the drawing would be in different implementations. When a name resolves to a file that is already loaded, the
//! dynamic linker records the name as an alias of it. So a constructor opens each name through this library's
//! `DT_RUNPATH` of `$ORIGIN`, where they are symlinks to it.

#![allow(unsafe_code, reason = "a constructor that calls the dynamic linker")]

use std::ffi::CStr;

/// The symlinks that `packaging/stage-prefix` creates.
const ALIASES: [&CStr; 10] = [
    c"libGL.so",
    c"libGLX.so",
    c"libGLX.so.0",
    c"libOpenGL.so",
    c"libOpenGL.so.0",
    c"libEGL.so",
    c"libEGL.so.1",
    c"libOSMesa.so",
    c"libOSMesa.so.6",
    c"libOSMesa.so.8",
];

#[used]
#[cfg_attr(not(miri), unsafe(link_section = ".init_array"))]
static CONSTRUCTOR: extern "C" fn() = register_aliases;

extern "C" fn register_aliases() {
    if is_directory_in_search_path() == Some(true) {
        return;
    }
    // SAFETY: with RTLD_NOLOAD no library is loaded, so no code runs. `dlerror` clears the error of a missing name.
    unsafe {
        for name in ALIASES {
            libc::dlopen(name.as_ptr(), libc::RTLD_LAZY | libc::RTLD_NOLOAD);
        }
        libc::dlerror();
    }
}

/// Whether `LD_LIBRARY_PATH` lists this library's directory, as it does under the launcher. Does not allocate.
fn is_directory_in_search_path() -> Option<bool> {
    // SAFETY: `dladdr` fills in `info` if it succeeds. Both pointers are C strings that outlive this function.
    let (library_path, search_path) = unsafe {
        let mut info: libc::Dl_info = std::mem::zeroed();
        let search_path = libc::getenv(c"LD_LIBRARY_PATH".as_ptr());
        if search_path.is_null() || libc::dladdr((&raw const CONSTRUCTOR).cast(), &mut info) == 0 {
            return None;
        }
        (CStr::from_ptr(info.dli_fname).to_bytes(), CStr::from_ptr(search_path).to_bytes())
    };
    let directory = &library_path[..library_path.iter().rposition(|&byte| byte == b'/')?];
    Some(search_path.split(|&byte| byte == b':').any(|entry| entry == directory))
}
