//! The symbols that programs resolve through `glXGetProcAddress` or the dynamic linker.

use super::registry::Registry;
use std::collections::BTreeSet;

/// Returns the names of the `extern "C"` functions at the top level of the Rust file `source`.
pub fn find_exported_functions(source: &str) -> Vec<String> {
    // rustc reports a syntax error better than a build script can.
    let items = syn::parse_file(source).map(|file| file.items).unwrap_or_default();
    let get_exported_name = |item| match item {
        syn::Item::Fn(function) if function.sig.abi.is_some() => Some(function.sig.ident.to_string()),
        _ => None,
    };
    items.into_iter().filter_map(get_exported_name).collect()
}

/// Generates the table of `implemented` functions, sorted by name.
pub fn generate_proc_address_table(implemented: &BTreeSet<String>) -> String {
    let declarations: String = implemented.iter().map(|name| format!("fn {name}();\n")).collect();
    let rows: String = implemented.iter().map(|name| format!("(b{name:?}, {name}),\n")).collect();
    format!("{{\nunsafe extern \"C\" {{\n{declarations}}}\n&[\n{rows}]\n}}")
}

/// Generates a stub for each other function that a program may import from a libGL.
pub fn generate_unsupported_stubs(registries: &[&Registry], implemented: &BTreeSet<String>) -> String {
    let registered = registries.iter().flat_map(|registry| registry.commands.keys().map(String::as_str));
    let unregistered = include_str!("unregistered.txt").lines().filter(|line| !line.starts_with('#'));
    let generate_stub = |name| {
        format!("#[unsafe(no_mangle)] extern \"C\" fn {name}() -> usize {{ report_unsupported_call(&{name:?}) }}\n")
    };
    registered.chain(unregistered).filter(|name| !implemented.contains(*name)).map(generate_stub).collect()
}
