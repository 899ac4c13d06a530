//! The enumerants, as Rust constants.

use super::registry::{ApiNames, Registry};
use std::collections::BTreeMap;

/// Iterates over the constants that are 32-bit integers, which excludes handles such as `EGL_NO_CONTEXT`.
fn iter_numeric_constants(registry: &Registry) -> impl Iterator<Item = (&str, u32)> {
    registry.constants.iter().filter_map(|(name, value)| {
        let value = value.trim_start_matches("EGL_CAST(EGLint,").trim_end_matches(')');
        let number = match value.strip_prefix("0x") {
            Some(digits) => u32::from_str_radix(digits, 16).ok()?,
            None => value.parse::<i32>().ok()? as u32,
        };
        Some((name.as_str(), number))
    })
}

fn format_declarations(registry: &Registry, declare: impl Fn(&str, u32) -> String) -> String {
    let by_name: BTreeMap<_, _> = iter_numeric_constants(registry).collect();
    by_name.into_iter().map(|(name, value)| declare(name, value)).collect()
}

pub fn generate_gl_constants(registry: &Registry) -> String {
    format_declarations(registry, |name, value| format!("pub const {name}: GLenum = {value:#06X};\n"))
}

/// GLX and EGL pass their constants in lists of `int`.
pub fn generate_window_system_constants(registry: &Registry) -> String {
    format_declarations(registry, |name, value| format!("pub const {name}: i32 = {};\n", value as i32))
}

/// Generates the table of constant names for messages, sorted by value. Values below 0x100 are ambiguous and omitted.
/// Constants of later GL versions are included, because they are a common cause of errors.
pub fn generate_gl_name_table(registry: &Registry, api: &ApiNames) -> String {
    let (mut names, every_version) = (BTreeMap::new(), registry.collect_api_names(&["GL_VERSION_"], &[]));
    let collect_constants =
        |api: &ApiNames| Vec::from_iter(iter_numeric_constants(registry).filter(|(name, _)| api.contains(*name)));
    for (name, value) in [collect_constants(api), collect_constants(&every_version)].concat() {
        if value >= 0x100 && !name.split('_').any(|word| word == "BIT") {
            names.entry(value).or_insert(name);
        }
    }
    format!("&{:?}", Vec::from_iter(names))
}
