//! Programs that gain privileges at `execve`, for which the dynamic linker ignores `LD_PRELOAD` and `LD_LIBRARY_PATH`.
//!
//! `PR_SET_NO_NEW_PRIVS` disables set-user-ID and set-group-ID bits for a process and all its descendants. It also
//! breaks helpers such as `sudo` and `fusermount`, so it is set only if the command leads to a privileged graphical
//! program: directly, through an argument (`env game`), or through a word of a script.

use crate::error::{LaunchError, print_message};
use crate::program::read_prefix;
use std::collections::BTreeSet;
use std::ffi::{CString, OsStr};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::MetadataExt;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Command;

const MAX_SCRIPT_COUNT: usize = 16;
const MAX_SCRIPT_BYTES: u64 = 32 << 10;
/// The dynamic string table is near the start of an executable.
const MAX_EXECUTABLE_BYTES: u64 = 16 << 20;
const GRAPHICS_LIBRARY_PREFIXES: [&str; 14] = [
    "libGL",
    "libEGL",
    "libOpenGL",
    "libOSMesa",
    "libX11",
    "libSDL",
    "libglut",
    "libglfw",
    "libepoxy",
    "libQt",
    "libgtk",
    "libfltk",
    "libsfml",
    "liballeg",
];

#[derive(Clone, Copy)]
enum Privilege {
    SetUserId,
    SetGroupId,
    FileCapabilities,
}

/// Makes `command` run without privileges if it would otherwise bypass FixGL, and prints a notice.
pub fn drop_privileges_if_needed(command: &mut Command) -> Result<(), LaunchError> {
    let program = Path::new(command.get_program());
    let found = get_privilege(program).map(|privilege| (program.to_owned(), privilege));
    let Some((path, privilege)) = found.or_else(|| find_indirect_program(command)) else { return Ok(()) };
    let path = path.display();
    let bit_name = match privilege {
        Privilege::SetUserId => "set-user-ID",
        Privilege::SetGroupId => "set-group-ID",
        // The kernel sets AT_SECURE for effective file capabilities even under PR_SET_NO_NEW_PRIVS.
        Privilege::FileCapabilities => {
            let message = format!("{path} has file capabilities, so it cannot load FixGL; run a copy made with cp");
            return Err(LaunchError { status: LaunchError::CANNOT_EXECUTE, message });
        }
    };
    print_message(format_args!("{path} is {bit_name}; running it without that privilege, so that it can load FixGL"));
    let (enable, unused): (libc::c_ulong, libc::c_ulong) = (1, 0);
    // SAFETY: `prctl` is a plain system call, which may be made between fork and exec.
    unsafe {
        command.pre_exec(move || match libc::prctl(libc::PR_SET_NO_NEW_PRIVS, enable, unused, unused, unused) {
            0 => Ok(()),
            _ => Err(std::io::Error::last_os_error()),
        })
    };
    Ok(())
}

/// Returns the privilege that this user would gain by executing `path`.
fn get_privilege(path: &Path) -> Option<Privilege> {
    let metadata = path.metadata().ok().filter(|metadata| metadata.is_file())?;
    let c_path = CString::new(path.as_os_str().as_bytes()).ok()?;
    // SAFETY: both strings are null-terminated, and with a size of 0 `getxattr` writes nothing.
    let (user_id, group_id, capabilities_size) = unsafe {
        let size = libc::getxattr(c_path.as_ptr(), c"security.capability".as_ptr(), std::ptr::null_mut(), 0);
        (libc::getuid(), libc::getgid(), size)
    };
    let has_mode = |bits| metadata.mode() & bits == bits;
    let privilege = if capabilities_size > 0 && user_id != 0 {
        Privilege::FileCapabilities
    } else if has_mode(libc::S_ISUID) && metadata.uid() != user_id {
        Privilege::SetUserId
    } else if has_mode(libc::S_ISGID | libc::S_IXGRP) && metadata.gid() != group_id {
        Privilege::SetGroupId
    } else {
        return None;
    };
    // The kernel ignores the privileges of scripts.
    read_script(path).is_none().then_some(privilege)
}

/// Searches breadth first through the files named on the command line, and the files named in scripts among them.
fn find_indirect_program(command: &Command) -> Option<(PathBuf, Privilege)> {
    let arguments = Vec::from_iter(command.get_args()).join(OsStr::new("\n"));
    let mut files = vec![PathBuf::from(command.get_program())];
    files.extend(command.get_args().map(PathBuf::from));
    files.extend(resolve_words(arguments.as_bytes(), Path::new(".")));
    let mut visited_scripts = BTreeSet::new();
    while !files.is_empty() {
        for path in std::mem::take(&mut files) {
            if let Some(privilege) = get_privilege(&path).filter(|_| is_graphical(&path)) {
                return Some((path, privilege));
            }
            if visited_scripts.len() < MAX_SCRIPT_COUNT
                && let Some(text) = read_script(&path)
                && let Ok(path) = path.canonicalize()
                && visited_scripts.insert(path.clone())
            {
                files.extend(resolve_words(&text, path.parent()?));
            }
        }
    }
    None
}

/// Returns the files that the words of `text` can name, outside comment lines. Variables are not evaluated, so each
/// word is tried in `PATH`, the working directory, `script_directory` and every directory that `text` names.
fn resolve_words(text: &[u8], script_directory: &Path) -> Vec<PathBuf> {
    let text = &text[..text.len().min(MAX_SCRIPT_BYTES as usize)];
    let is_comment = |line: &[u8]| line.trim_ascii_start().starts_with(b"#") && !line.starts_with(b"#!");
    let words: BTreeSet<&Path> = (text.split(|&byte| byte == b'\n').filter(|line| !is_comment(line)))
        .flat_map(|line| {
            let quoted_strings = line.split(|byte| b"\"'".contains(byte));
            quoted_strings.chain(line.split(|byte| b" \t\r\"'`=:;,&|!(){}[]<>".contains(byte)))
        })
        .filter(|word| !word.is_empty())
        .map(|word| Path::new(OsStr::from_bytes(word)))
        .collect();

    let mut directories = BTreeSet::from([PathBuf::from("."), script_directory.to_owned()]);
    directories.extend(std::env::var_os("PATH").iter().flat_map(std::env::split_paths));
    let named_directories = words.iter().flat_map(|&word| [word, strip_variable(word)]);
    directories.extend(named_directories.map(|word| script_directory.join(word)).filter(|path| path.is_dir()).take(32));
    let relative_paths = words.iter().flat_map(|word| directories.iter().map(|it| it.join(strip_variable(word))));
    words.iter().map(PathBuf::from).chain(relative_paths).filter(|path| path.is_file()).collect()
}

/// Turns `$ROOT/bin/game` into `bin/game`, as well as `/bin/game`, which is the last word of `${ROOT}/bin/game`.
fn strip_variable(word: &Path) -> &Path {
    let mut components = word.components();
    if word.has_root() || word.as_os_str().as_bytes().starts_with(b"$") {
        components.next();
    }
    components.as_path()
}

fn read_script(path: &Path) -> Option<Vec<u8>> {
    let is_script = path.extension().is_some_and(|it| it == "sh") || read_prefix(path, 2)? == b"#!";
    is_script.then(|| read_prefix(path, MAX_SCRIPT_BYTES))?
}

fn is_graphical(path: &Path) -> bool {
    let bytes = read_prefix(path, MAX_EXECUTABLE_BYTES).unwrap_or_default();
    let mut strings = bytes.split(|&byte| byte == 0);
    strings.any(|string| GRAPHICS_LIBRARY_PREFIXES.iter().any(|prefix| string.starts_with(prefix.as_bytes())))
}
