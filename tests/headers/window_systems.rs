//! The headers of GLX, EGL and OSMesa.

use crate::registry::Registry;
use crate::{check_header, generate_declarations, generate_pointer_type};
use cbindgen::ItemType;
use fixgl::window::egl::display::{CLIENT_EXTENSIONS, DEVICE_EXTENSIONS, DISPLAY_EXTENSIONS};
use fixgl::window::glx;
use std::collections::BTreeSet;
use std::ffi::CStr;

/// Generates a macro for each version up to 1.`last_minor` and each extension, followed by their constants.
fn generate_constants(prefix: &str, xml: &[u8], last_minor: u32, extension_strings: &[&CStr]) -> String {
    let extensions: BTreeSet<_> =
        extension_strings.iter().flat_map(|string| string.to_str().unwrap().split_whitespace()).collect();
    let registry = Registry::parse(xml);
    let api =
        registry.collect_api_names(&[&format!("{prefix}_VERSION_1_")], &Vec::from_iter(extensions.iter().copied()));
    let versions = (0..=last_minor).map(|minor| format!("{prefix}_VERSION_1_{minor}"));
    let features = versions.chain(extensions.into_iter().map(String::from)).map(|name| (name, "1".to_string()));
    let constants = registry.constants.iter().filter(|(name, _)| api.contains(name)).cloned();
    features.chain(constants).map(|(name, value)| format!("#define {name} {value}\n")).collect()
}

/// Generates the prototypes and the function pointer types. Programs name their own pointers after an extension's
/// functions, so those prototypes are declared only if `guard_macro` is defined.
fn generate_functions(source_path: &str, guard_macro: &str) -> String {
    let (mut core_prototypes, mut extension_prototypes, mut pointer_types) = <(String, String, String)>::default();
    for prototype in generate_declarations(source_path, vec![ItemType::Functions], false).lines() {
        let Some((name, pointer_typedef)) = generate_pointer_type(prototype) else { continue };
        let has_vendor_suffix = ["ARB", "EXT", "MESA", "SGI", "SGIX"].iter().any(|vendor| name.ends_with(vendor));
        let is_extension = has_vendor_suffix && name != "glXGetProcAddressARB";
        *(if is_extension { &mut extension_prototypes } else { &mut core_prototypes }) += &format!("{prototype}\n");
        pointer_types += &pointer_typedef;
    }
    format!("{core_prototypes}\n#ifdef {guard_macro}\n{extension_prototypes}#endif\n\n{pointer_types}")
}

#[test]
fn glx_header_is_current() {
    let constants = generate_constants("GLX", khronos_api::GLX_XML, 4, &[glx::EXTENSIONS]);
    check_header("include/GL/glx.h", &constants, &generate_functions("src/abi/glx/mod.rs", "GLX_GLXEXT_PROTOTYPES"));
}

#[test]
fn egl_header_is_current() {
    let extension_strings = [CLIENT_EXTENSIONS, DISPLAY_EXTENSIONS, DEVICE_EXTENSIONS];
    let constants = generate_constants("EGL", khronos_api::EGL_XML, 5, &extension_strings);
    check_header("include/EGL/egl.h", &constants, &generate_functions("src/abi/egl/mod.rs", "EGL_EGLEXT_PROTOTYPES"));
}

#[test]
fn osmesa_header_is_current() {
    let constants = generate_declarations("src/window/osmesa/constants.rs", vec![ItemType::Constants], false);
    let functions = generate_declarations("src/abi/osmesa/mod.rs", vec![ItemType::Functions], true);
    check_header("include/GL/osmesa.h", &constants.replace("\n\n", "\n"), &functions);
}
