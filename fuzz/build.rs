//! Turns the headers that FixGL ships into tables of functions and constants, so that a new function gets fuzzed.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

const HEADERS: [&str; 6] = ["GL/gl.h", "GL/glext.h", "GL/glu.h", "GL/glx.h", "GL/osmesa.h", "EGL/egl.h"];
/// `glu.h` declares these for the system's libGLU to define.
const SYSTEM_GLU_TYPES: [&str; 2] = ["GLUtesselator", "GLUnurbs"];

fn main() {
    println!("cargo::rerun-if-changed=../include");
    println!("cargo::rustc-link-lib=dylib:+verbatim=libX11.so.6");
    let text = HEADERS.map(|name| fs::read_to_string(Path::new("../include").join(name)).expect(name)).concat();
    let text = text + include_str!("xlib.h");
    let functions: BTreeMap<_, _> = text.lines().filter_map(generate_function).collect();
    let constants: BTreeMap<_, _> = text.lines().filter_map(parse_constant).collect();
    let functions: String = functions.into_values().collect();
    let constants: Vec<_> = constants.into_iter().collect();
    let source = format!(
        "pub static FUNCTIONS: &[Function] = &[{functions}];\npub static CONSTANTS: &[(&str, i64)] = &{constants:?};"
    );
    let output_directory = std::env::var_os("OUT_DIR").expect("cargo sets OUT_DIR");
    fs::write(Path::new(&output_directory).join("api.rs"), source).expect("OUT_DIR is writable");
}

fn parse_constant(line: &str) -> Option<(&str, i64)> {
    let (name, value) = line.strip_prefix("#define ")?.split_once(' ')?;
    let value = value.trim().strip_prefix("0x").map_or(value.trim().parse(), |hex| i64::from_str_radix(hex, 16));
    Some((name.strip_prefix("GL_").unwrap_or(name), value.ok()?))
}

/// Splits `const GLfloat *v` into its type and its name.
fn parse_declaration(text: &str) -> Option<(&str, &str)> {
    let (c_type, name) = text.split_at(text.rfind([' ', '*'])? + 1);
    Some((c_type.trim(), name.trim_start_matches('_')))
}

fn generate_function(line: &str) -> Option<(&str, String)> {
    let (head, list) = line.strip_suffix(");")?.split_once('(')?;
    let (return_type, name) = parse_declaration(head)?;
    if line.starts_with([' ', '#'])
        || line.starts_with("typedef")
        || SYSTEM_GLU_TYPES.iter().any(|it| line.contains(it))
    {
        return None;
    }
    let (mut parameters, mut types, mut arguments) = (String::new(), String::new(), String::new());
    for (index, (c_type, name)) in list.split(", ").filter_map(parse_declaration).enumerate() {
        let base = c_type.replace("const", "").replacen('*', "", 1);
        let (base, is_pointer, is_const) = (base.trim(), c_type.contains('*'), c_type.contains("const"));
        parameters += &format!(
            "Parameter {{ name: {name:?}, c_type: {base:?}, size: {}, is_float: {}, is_pointer: {is_pointer}, \
             is_const: {is_const} }},",
            format_args!("size_of::<{}>()", get_rust_type(base)),
            get_rust_type(base).starts_with('f'),
        );
        types += &format!("_: {},", get_rust_type(c_type));
        arguments += &match get_rust_type(c_type) {
            "f32" => format!("f32::from_bits(words[{index}] as u32),"),
            "f64" => format!("f64::from_bits(words[{index}] as u64),"),
            _ => format!("words[{index}] as _,"),
        };
    }
    let call = format!("{name}({arguments})");
    let (result, call) = match return_type {
        "void" => ("()", format!("{call}; 0")),
        _ => (get_rust_type(return_type), format!("{call} as i64")),
    };
    let invoke = format!("|words| unsafe {{ unsafe extern \"C\" {{ fn {name}({types}) -> {result}; }} {call} }}");
    let fields = format!("name: {name:?}, return_type: {return_type:?}, parameters: &[{parameters}], invoke: {invoke}");
    Some((name, format!("Function {{ {fields} }},\n")))
}

/// Pointers and handles map to `isize`.
fn get_rust_type(c_type: &str) -> &'static str {
    match c_type {
        "GLfloat" | "GLclampf" => "f32",
        "GLdouble" | "GLclampd" => "f64",
        "GLbyte" => "i8",
        "GLubyte" | "GLboolean" | "GLchar" | "GLcharARB" | "char" | "void" => "u8",
        "GLshort" => "i16",
        "GLushort" => "u16",
        "GLint" | "GLsizei" | "EGLint" | "int" | "Bool" => "i32",
        "GLuint" | "GLhandleARB" | "GLenum" | "GLbitfield" | "EGLenum" | "EGLBoolean" | "unsigned int" => "u32",
        _ => "isize",
    }
}
