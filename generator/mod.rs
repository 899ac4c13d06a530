//! Turns the Khronos registry and the command tables in `src/abi/gl/commands` into Rust source in `OUT_DIR`.

mod constants;
mod definitions;
mod entry_points;
mod linkage;
mod registry;

use registry::Registry;
use std::fs;
use std::path::{Path, PathBuf};

pub fn generate_sources() {
    let [gl, glx, egl] = [khronos_api::GL_XML, khronos_api::GLX_XML, khronos_api::EGL_XML].map(Registry::parse);
    let extensions = read_source("src/context/extensions.txt");
    let api = gl.collect_api_names(&["GL_VERSION_1_", "GL_VERSION_2_"], &extensions.lines().collect::<Vec<_>>());
    let definitions = definitions::parse_tables(&read_directory("src/abi/gl/commands").concat());
    let (entry_points, mut implemented) = entry_points::generate_entry_points(&gl, &api, &definitions);
    for directory in ["src/abi/glx", "src/abi/egl", "src/abi/osmesa"] {
        implemented
            .extend(read_directory(directory).iter().flat_map(|source| linkage::find_exported_functions(source)));
    }

    write_generated("gl_constants.rs", constants::generate_gl_constants(&gl));
    write_generated("gl_constant_names.rs", constants::generate_gl_name_table(&gl, &api));
    write_generated("glx_constants.rs", constants::generate_window_system_constants(&glx));
    write_generated("egl_constants.rs", constants::generate_window_system_constants(&egl));
    write_generated("entry_points.rs", entry_points);
    write_generated("proc_addresses.rs", linkage::generate_proc_address_table(&implemented));
    write_generated("unsupported.rs", linkage::generate_unsupported_stubs(&[&gl, &glx], &implemented));
}

fn read_source(path: impl AsRef<Path>) -> String {
    let path = path.as_ref();
    println!("cargo::rerun-if-changed={}", path.display());
    fs::read_to_string(path).unwrap_or_else(|error| panic!("{}: {error}", path.display()))
}

/// Returns the text of each file in `directory`.
fn read_directory(directory: &str) -> Vec<String> {
    println!("cargo::rerun-if-changed={directory}");
    let entries = fs::read_dir(directory).and_then(|files| files.map(|file| Ok(file?.path())).collect());
    let mut paths: Vec<PathBuf> = entries.unwrap_or_else(|error| panic!("{directory}: {error}"));
    paths.sort();
    paths.iter().filter(|path| path.is_file()).map(read_source).collect()
}

fn write_generated(name: &str, source: String) {
    let directory = PathBuf::from(std::env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    fs::write(directory.join(name), source).expect("OUT_DIR is writable");
}
