//! A private Xvfb, protected by a cookie that only the program receives.

use crate::error::LaunchError;
use crate::signals;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, Write};
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};
use tempfile::NamedTempFile;

pub struct Xvfb {
    process: Child,
    display_number: String,
    authority: NamedTempFile,
}

impl Xvfb {
    pub fn start() -> Result<Self, LaunchError> {
        let convert_error = |error| LaunchError::new(format!("cannot start Xvfb: {error}"));
        let (authority, mut log) =
            (create_authority_file().map_err(convert_error)?, tempfile::tempfile().map_err(convert_error)?);
        let mut command = Command::new("Xvfb");
        // The server's GLX stays enabled: FixGL does not use it, but Qt checks for it.
        command.args("-displayfd 1 -screen 0 1920x1080x24 -nolisten tcp -noreset -auth".split(' '));
        command.arg(authority.path()).stdin(Stdio::null()).stdout(Stdio::piped());
        // In its own process group, the server is unaffected by Ctrl-C, which the program may handle.
        command.stderr(log.try_clone().map_err(convert_error)?).process_group(0);
        signals::reset_signals(&mut command);
        signals::set_parent_death_signal(&mut command, libc::SIGTERM);
        let process = command.spawn().map_err(|error| match error.kind() {
            io::ErrorKind::NotFound => LaunchError::new("--headless needs Xvfb (Debian package xvfb)".into()),
            _ => convert_error(error),
        })?;

        let mut server = Self { process, display_number: String::new(), authority };
        if let Some(output) = server.process.stdout.take() {
            BufReader::new(output).read_line(&mut server.display_number).map_err(convert_error)?;
        }
        if server.display_number.is_empty() {
            let log_text = log.rewind().and_then(|()| io::read_to_string(log)).unwrap_or_default();
            return Err(LaunchError::new(format!("Xvfb failed to start:\n{}", log_text.trim_end())));
        }
        Ok(server)
    }

    /// Makes this the only display in the environment of `command`.
    pub fn set_display_variables(&self, command: &mut Command) {
        command.env("DISPLAY", format!(":{}", self.display_number.trim())).env("XAUTHORITY", self.authority.path());
        command.env_remove("WAYLAND_DISPLAY").env("XDG_SESSION_TYPE", "x11");
    }
}

impl Drop for Xvfb {
    fn drop(&mut self) {
        // Unlike SIGKILL, this lets the server remove its socket.
        signals::send_signal(self.process.id(), libc::SIGTERM);
        let _ = self.process.wait();
    }
}

/// Creates an Xauthority file with a random cookie, valid for any display number.
fn create_authority_file() -> io::Result<NamedTempFile> {
    const FAMILY_WILD: u16 = 0xFFFF;
    let mut cookie = [0; 16];
    File::open("/dev/urandom")?.read_exact(&mut cookie)?;
    let mut entry = FAMILY_WILD.to_be_bytes().to_vec();
    let (address, number): (&[u8], &[u8]) = (b"", b"");
    for field in [address, number, b"MIT-MAGIC-COOKIE-1", &cookie] {
        entry.extend((field.len() as u16).to_be_bytes());
        entry.extend(field);
    }
    let mut file = NamedTempFile::with_prefix("fixgl-")?;
    file.write_all(&entry)?;
    Ok(file)
}
