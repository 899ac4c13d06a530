//! `fixgl PROGRAM`: runs a program with FixGL in place of the system's OpenGL.

mod error;
mod event_log;
mod headless;
mod library;
mod privileges;
mod program;
mod settings;
mod signals;
mod supervisor;
mod timeout;

use clap::Parser;
use error::LaunchError;
use event_log::EventLog;
use headless::Xvfb;
use library::Library;
use std::ffi::{OsStr, OsString};
use std::io::Write;
use std::os::unix::process::CommandExt;
use std::process::{Command, ExitCode, ExitStatus};
use supervisor::Supervisor;

/// Runs a program on FixGL, OpenGL 2.1 drawn on the CPU.
#[derive(Parser)]
#[command(name = "fixgl", version, arg_required_else_help = true, args_override_self = true, after_help = EPILOG)]
#[command(override_usage = "fixgl [OPTIONS] PROGRAM [ARGS...]\n       fixgl --info")]
struct LauncherOptions {
    /// Run the program on a private Xvfb
    #[arg(long)]
    headless: bool,

    #[command(flatten)]
    settings: settings::Settings,

    /// Print the library's path, the SIMD level, the number of threads and the display
    #[arg(long, exclusive = true)]
    info: bool,

    /// The program and its arguments
    #[arg(value_name = "PROGRAM", required_unless_present = "info", trailing_var_arg = true)]
    command: Vec<OsString>,
}

const EPILOG: &str = "\
Environment:
  FIXGL_DEBUG=1, FIXGL_FRAMES=N, ...  The options from --debug to --clamp-to-edge
  FIXGL_THREADS=N                     The number of rendering threads
  FIXGL_SIMD=sse2|sse4.2|avx2|avx512  The instruction set
  FIXGL_FAST_PATHS=off                Disable the fast paths, for testing
  FIXGL_SHM=off                       Send frames over the X socket, not through shared memory
  vblank_mode=0                       Ignore the swap interval
  EGL_PLATFORM=surfaceless            EGL's default display

The exit status is the program's, but never 0 if a requested screenshot was not written. If the program
fails, the context versions and function names that it was refused are printed. A set-user-ID or
set-group-ID program runs without its privilege.";

fn main() -> ExitCode {
    match LauncherOptions::try_parse().map(run_launcher) {
        Ok(Ok(status)) => supervisor::propagate_status(status),
        Ok(Err(error)) => {
            error::print_message(&error.message);
            error.status.into()
        }
        Err(usage) => {
            let _ = usage.print();
            if usage.use_stderr() { LaunchError::LAUNCHER_FAILED.into() } else { ExitCode::SUCCESS }
        }
    }
}

fn run_launcher(options: LauncherOptions) -> Result<ExitStatus, LaunchError> {
    let library = Library::find()?;
    match options.command.split_first() {
        Some((name, arguments)) => run_program(name, arguments, &library, &options),
        None => match std::io::stdout().write_all(library.query_info()?.as_bytes()) {
            Ok(()) => Ok(ExitStatus::default()),
            Err(error) => Err(LaunchError::new(format!("cannot write to stdout: {error}"))),
        },
    }
}

fn run_program(
    name: &OsStr,
    arguments: &[OsString],
    library: &Library,
    options: &LauncherOptions,
) -> Result<ExitStatus, LaunchError> {
    let request = options.settings.resolve_capture_request()?;
    let path = program::find_program(name)?;
    let mut command = Command::new(&path);
    command.arg0(name).args(arguments);
    library.set_loader_variables(&mut command)?;
    options.settings.set_variables(&mut command);
    privileges::drop_privileges_if_needed(&mut command)?;
    let event_log = EventLog::create(&mut command, &request)?;
    let xvfb = options.headless.then(Xvfb::start).transpose()?;
    if let Some(xvfb) = &xvfb {
        xvfb.set_display_variables(&mut command);
    }

    let deadline = request.timeout.map(|timeout| timeout::set_deadline(&mut command, timeout));
    let mut supervisor = Supervisor::spawn(&mut command).map_err(|error| program::convert_exec_error(&path, &error))?;
    let (status, has_timed_out) = match supervisor.wait_until(deadline) {
        Some(status) => (status, false),
        None => (timeout::terminate_program(&mut supervisor, &event_log), true),
    };
    Ok(event_log.report_outcome(&request, status, has_timed_out))
}
