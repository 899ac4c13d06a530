//! `glGetString` (section 6.1.11).

use super::Context;
use super::enums::*;
use super::error::{GlError, GlResult};
use super::value::StateValue;
use crate::simd;
use crate::sys::log::log_message;
use crate::sys::settings;
use std::ffi::{CStr, CString};
use std::sync::LazyLock;

const EXTENSIONS: &str = include_str!("extensions.txt");
/// The entries of [`EXTENSIONS`] that are omitted for version 1.5.
const SHADER_EXTENSIONS: &str = "arb_vertex_program arb_fragment_program* ext_gpu_program_parameters \
    arb_shader_* arb_vertex_shader arb_fragment_shader arb_shading_language_100";

/// The major and minor OpenGL version that contexts report.
pub fn get_gl_version() -> [i32; 2] {
    static VERSION: LazyLock<[i32; 2]> = LazyLock::new(|| {
        let parse = |typed: &str| [("1.5", [1, 5]), ("2.1", [2, 1])].into_iter().find(|(name, _)| *name == typed);
        settings::read_value("FIXGL_GL_VERSION", "1.5 or 2.1", parse).map_or([2, 1], |(_, version)| version)
    });
    *VERSION
}

/// `pattern` is in lower case, with or without `gl_`, and may end in `*`.
fn matches_pattern(pattern: &str, extension: &str) -> bool {
    let (pattern, extension) =
        (pattern.trim_start_matches("gl_"), extension.trim_start_matches("GL_").to_ascii_lowercase());
    pattern.strip_suffix('*').map_or(extension == pattern, |prefix| extension.starts_with(prefix))
}

fn split_patterns(list: &str) -> impl Iterator<Item = &str> {
    list.split(|character: char| character == ',' || character.is_whitespace()).filter(|pattern| !pattern.is_empty())
}

fn build_extension_string(hidden: &str) -> String {
    let advertised = EXTENSIONS
        .lines()
        .filter(|extension| !split_patterns(hidden).any(|pattern| matches_pattern(pattern, extension)));
    // Some applications search for the name plus a space, so the last name has one too.
    advertised.flat_map(|extension| [extension, " "]).collect()
}

fn get_advertised_extensions() -> String {
    let hidden = settings::read_value("FIXGL_HIDE_EXTENSIONS", "", |list| Some(list.to_owned())).unwrap_or_default();
    for unknown in split_patterns(&hidden)
        .filter(|pattern| !EXTENSIONS.lines().any(|extension| matches_pattern(pattern, extension)))
    {
        log_message(format_args!(
            "ignoring {unknown:?} in FIXGL_HIDE_EXTENSIONS: no GL extension that FixGL offers has that name"
        ));
    }
    build_extension_string(&if get_gl_version() < [2, 0] { format!("{hidden} {SHADER_EXTENSIONS}") } else { hidden })
}

impl Context {
    pub fn get_string(&self, name: GLenum) -> GlResult<*const u8> {
        static RENDERER: LazyLock<CString> =
            LazyLock::new(|| to_c_string(format!("FixGL ({})", simd::get_level_name())));
        static VERSION: LazyLock<CString> = LazyLock::new(|| {
            let [major, minor] = get_gl_version();
            to_c_string(format!("{major}.{minor} FixGL {}", env!("CARGO_PKG_VERSION")))
        });
        static ADVERTISED_EXTENSIONS: LazyLock<CString> = LazyLock::new(|| to_c_string(get_advertised_extensions()));
        let string: &CStr = match name {
            GL_VENDOR => c"FixGL",
            GL_RENDERER => &RENDERER,
            GL_VERSION => &VERSION,
            GL_SHADING_LANGUAGE_VERSION if get_gl_version() >= [2, 0] => c"1.20",
            GL_PROGRAM_ERROR_STRING_ARB => self.get_program_error_string(),
            GL_EXTENSIONS => &ADVERTISED_EXTENSIONS,
            _ => return Err(GlError::invalid_enum("name", name, "a string name")),
        };
        Ok(string.as_ptr().cast())
    }

    /// These variables are from OpenGL 3.0, but SDL queries them on every context and leaves the error set.
    pub(super) fn query_version(&self, name: GLenum) -> Option<StateValue> {
        match name {
            GL_MAJOR_VERSION => Some(get_gl_version()[0].into()),
            GL_MINOR_VERSION => Some(get_gl_version()[1].into()),
            _ => None,
        }
    }
}

fn to_c_string(text: String) -> CString {
    CString::new(text).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn extension_string_fits_legacy_buffers() {
        assert!(build_extension_string("").len() < 4096);
        assert!(build_extension_string(SHADER_EXTENSIONS).len() < 2048);
    }

    #[test]
    fn extensions_are_hidden_by_name_or_by_prefix() {
        let advertised = build_extension_string("gl_ext_texture, arb_multitexture\n\tsgis_*");
        for hidden in ["GL_EXT_texture ", "GL_ARB_multitexture ", "GL_SGIS_"] {
            assert!(build_extension_string("").contains(hidden) && !advertised.contains(hidden));
        }
        assert!(advertised.contains("GL_EXT_texture3D "));
        assert_eq!(build_extension_string("*"), "");
    }
}
