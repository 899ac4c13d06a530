//! As in Linux's OpenGL ABI, `gl.h` declares OpenGL 1.3 and ARB_multitexture, and `glext.h` the rest.

use crate::registry::{ApiNames, Registry};
use crate::{check_header, generate_declarations, generate_pointer_type};
use cbindgen::ItemType;
use std::io::Write;
use std::process::{Command, Stdio};

const ABI_FEATURES: [&str; 5] =
    ["GL_VERSION_1_0", "GL_VERSION_1_1", "GL_VERSION_1_2", "GL_VERSION_1_3", "GL_ARB_multitexture"];

fn list_glext_features() -> Vec<&'static str> {
    let extensions =
        include_str!("../../src/context/extensions.txt").lines().filter(|name| !ABI_FEATURES.contains(name));
    ["GL_VERSION_1_4", "GL_VERSION_1_5", "GL_VERSION_2_0", "GL_VERSION_2_1"].into_iter().chain(extensions).collect()
}

/// Returns the macros, prototypes and function pointer types of `features`, whose members are `api`.
fn generate_sections(registry: &Registry, features: &[&str], api: &ApiNames) -> [String; 3] {
    let constants = registry.constants.iter().filter(|(name, _)| api.contains(name));
    let macros = features.iter().map(|name| format!("#define {name} 1\n"));
    let macros = macros.chain(constants.map(|(name, value)| format!("#define {name} {value}\n"))).collect();
    let source = concat!(env!("OUT_DIR"), "/entry_points.rs");
    let (mut prototypes, mut pointers) = (String::new(), String::new());
    for prototype in generate_declarations(source, vec![ItemType::Functions], false).lines() {
        if let Some((_, pointer)) = generate_pointer_type(prototype).filter(|(name, _)| api.contains(*name)) {
            prototypes += &format!("{prototype}\n");
            pointers += &pointer;
        }
    }
    [macros, prototypes, pointers]
}

#[test]
fn the_headers_are_current_and_agree_with_khronos() {
    let registry = Registry::parse(khronos_api::GL_XML);
    let complete = registry.collect_api_names(&[], &[&ABI_FEATURES[..], &list_glext_features()].concat());
    let abi = registry.collect_api_names(&[], &ABI_FEATURES);

    let [macros, prototypes, pointers] = generate_sections(&registry, &ABI_FEATURES, &abi);
    let extensions = "#ifndef GL_GLEXT_LEGACY\n#include <GL/glext.h>\n#endif\n";
    check_header("include/GL/gl.h", &format!("{macros}\n{extensions}"), &format!("{prototypes}\n{pointers}"));
    // Programs name their own pointers after the later functions, so those are declared only on request.
    let [macros, prototypes, pointers] = generate_sections(&registry, &list_glext_features(), &(&complete - &abi));
    check_header(
        "include/GL/glext.h",
        &macros,
        &format!("#ifdef GL_GLEXT_PROTOTYPES\n{prototypes}#endif\n\n{pointers}"),
    );

    check_c_syntax(&format!(
        "#define GL_GLEXT_PROTOTYPES\n#include <GL/gl.h>\n{}",
        generate_khronos_prototypes(&complete)
    ));
}

/// Returns C source that references each function, then redeclares it with the registry's prototype.
fn generate_khronos_prototypes(api: &ApiNames) -> String {
    let xml = String::from_utf8_lossy(khronos_api::GL_XML);
    let document = roxmltree::Document::parse(&xml).unwrap();
    let text = |node: roxmltree::Node| -> String {
        node.descendants().filter(|part| part.is_text()).filter_map(|part| part.text()).collect()
    };
    let mut source = String::new();
    for head in document.descendants().filter(|node| node.has_tag_name("proto")) {
        let name = text(head.last_element_child().unwrap());
        let parameters: Vec<_> = head.next_siblings().filter(|node| node.has_tag_name("param")).map(text).collect();
        let parameters = if parameters.is_empty() { "void".into() } else { parameters.join(", ") };
        if api.contains(&name) {
            source += &format!("char has_{name}[sizeof &{name}];\n{}({parameters});\n", text(head));
        }
    }
    source
}

fn check_c_syntax(source: &str) {
    let options = ["-fsyntax-only", "-std=c89", "-Wall", "-Wextra", "-Werror", "-Iinclude", "-xc", "-"];
    let mut compiler = Command::new("cc").args(options).stdin(Stdio::piped()).spawn().unwrap();
    compiler.stdin.take().unwrap().write_all(source.as_bytes()).unwrap();
    assert!(compiler.wait().unwrap().success());
}
