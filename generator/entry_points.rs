//! Generates an exported function for each supported command.

use super::definitions::{CommandClass, CommandDefinition};
use super::registry::{ApiNames, Registry, RegistryCommand, RegistryParameter};
use std::collections::{BTreeMap, BTreeSet};

/// Returns the source, and the names that it exports.
pub fn generate_entry_points(
    registry: &Registry,
    api: &ApiNames,
    definitions: &BTreeMap<String, CommandDefinition>,
) -> (String, BTreeSet<String>) {
    if let Some(unknown_name) = definitions.keys().find(|name| !registry.commands.contains_key(*name)) {
        panic!("{unknown_name} is not in the registry");
    }
    let mut source = String::new();
    let mut names = BTreeSet::new();
    // A definition may have the core name of an extension's command, which programs call without checking the version.
    let is_exported =
        |command: &&RegistryCommand| api.contains(&command.name) || definitions.contains_key(&command.name);
    for command in registry.commands.values().filter(is_exported) {
        let body = if let Some(definition) = definitions.get(&command.name) {
            generate_body(command, definition)
        } else if let Some(original) = find_core_name(command, registry).filter(|name| definitions.contains_key(*name))
        {
            format!(
                "{original}({})",
                join_with_commas(&command.parameters, |parameter| format!("{} as _", parameter.name))
            )
        } else {
            panic!("{} has no definition in src/abi/gl/commands", command.name);
        };
        // A debug callback may throw a C++ exception through the entry point.
        source +=
            &format!("#[unsafe(no_mangle)]\npub unsafe extern \"C-unwind\" fn {} {{\n", format_signature(command));
        source += &format!("    unsafe {{ {body} }}\n}}\n\n");
        names.insert(command.name.clone());
    }
    (source, names)
}

/// Returns the name of the core command that an extension command is an alias of.
fn find_core_name<'a>(command: &'a RegistryCommand, registry: &Registry) -> Option<&'a str> {
    let name = command.alias_of.as_deref().or(command.name.strip_suffix("EXT"))?;
    (registry.commands.get(name)?.parameters.len() == command.parameters.len()).then_some(name)
}

fn format_signature(command: &RegistryCommand) -> String {
    let parameters =
        join_with_commas(&command.parameters, |parameter| format!("{}: {}", parameter.name, parameter.rust_type));
    let returns = command.returns.as_ref().map(|returned| format!(" -> {returned}")).unwrap_or_default();
    format!("{}({parameters}){returns}", command.name)
}

fn generate_body(command: &RegistryCommand, definition: &CommandDefinition) -> String {
    let CommandDefinition { class, sets_float_mode, callee, arguments, output } = definition;
    let RegistryCommand { name, parameters, returns, .. } = command;
    let mut statements = String::new();
    let only_moves_values = only_moves_values(command, *class);
    if !only_moves_values && *sets_float_mode {
        statements += "let _mode = FloatMode::standard();\n";
    }
    let logged_arguments = join_with_commas(parameters, |parameter| format_argument(name, parameter));
    // Per-vertex commands omit the overhead of argument labels and debug message checks.
    let is_per_vertex = matches!(
        callee.as_str(),
        "emit_vertex" | "set_attribute" | "set_multi_tex_coord" | "set_generic_attribute" | "set_material_parameter"
    );
    if is_per_vertex {
        statements += &format!("gl.set_compiled_command_name({name:?});\n");
    } else if !matches!(class, CommandClass::Direct | CommandClass::Query) {
        statements += &format!("label_compiled_command(gl, {name:?}, move || [{logged_arguments}]);\n");
    }
    // The arguments are evaluated first, so that a display list keeps their values and never a pointer.
    for (index, argument) in arguments.iter().enumerate() {
        statements += &format!("let argument{index} = {};\n", substitute_parameters(argument, parameters));
    }
    let values = join_with_commas(0..arguments.len(), |index| format!("argument{index}"));
    let call = if callee.contains("::") { format!("{callee}(gl, {values})") } else { format!("gl.{callee}({values})") };
    let command = format!("move |gl: &mut Context| {call}.into_result()");
    statements += &match class {
        CommandClass::Anywhere => format!("{call}.into_result()"),
        CommandClass::Listed => format!("gl.compile_or_execute({command})"),
        CommandClass::Direct => format!("gl.execute_after_flush({command})"),
        CommandClass::Query => format!("gl.execute_immediately({command})"),
        CommandClass::Setter => {
            assert!(
                !parameters.iter().any(RegistryParameter::is_pointer),
                "{name} takes a pointer, so it cannot be a setter"
            );
            let numbers = join_with_commas(parameters, |parameter| format!("{}.into()", parameter.name));
            format!(
                "gl.compile_or_execute_setter(move || StateAssignment::new({callee:?}, {name:?}, &[{numbers}]), {command})"
            )
        }
    };
    statements += &match output {
        Some(output) => format!(".and_then(|result| result.write_to({}))", substitute_parameters(output, parameters)),
        None if returns.is_some() => ".map(|result| result as _)".into(),
        None => String::new(),
    };
    let runner = if is_per_vertex { "run_vertex_command" } else { "run_command" };
    let ends_frame = matches!(name.as_str(), "glFlush" | "glFinish");
    let epilogue = if ends_frame { "; crate::abi::window_call::handle_termination_requests()" } else { "" };
    format!("{runner}({name:?}, move || [{logged_arguments}], move |gl| {{\n{statements}\n}}){epilogue}")
}

/// Returns the `CallArgument` expression that displays `parameter` in debug messages.
fn format_argument(command: &str, parameter: &RegistryParameter) -> String {
    let name = &parameter.name;
    let is_draw = command == "glBegin" || command.contains("Arrays") || command.contains("Elements");
    let variant = match (parameter.rust_type.as_str(), name.as_str()) {
        _ if parameter.is_pointer() => return format!("CallArgument::Pointer({name}.addr())"),
        ("GLDEBUGPROC" | "GLDEBUGPROCARB", _) => {
            return format!("CallArgument::Pointer({name}.map_or(0, |function| function as usize))");
        }
        ("GLenum", "mode") if is_draw => "Topology",
        ("GLenum", _) if name.contains("factor") => "Factor",
        ("GLenum", _) => "Enum",
        ("GLint", "param" | "internalformat") => "Parameter",
        ("GLbitfield", _) => "Bits",
        ("GLfloat" | "GLclampf", _) => "Float",
        ("GLdouble" | "GLclampd", _) => "Double",
        _ => "Integer",
    };
    format!("CallArgument::{variant}({name} as _)")
}

/// Whether the command only copies floats and converts bytes by table, which no floating-point mode affects.
fn only_moves_values(command: &RegistryCommand, class: CommandClass) -> bool {
    let needs_no_conversion = |parameter: &RegistryParameter| {
        ["GLfloat", "GLubyte", "GLboolean", "GLenum"].iter().any(|suffix| parameter.rust_type.ends_with(suffix))
    };
    class == CommandClass::Anywhere && command.parameters.iter().all(needs_no_conversion)
}

/// Replaces `$2` by the third parameter, and `$2..` by an array of the values from there on.
fn substitute_parameters(expression: &str, parameters: &[RegistryParameter]) -> String {
    parameters.iter().enumerate().rev().fold(expression.into(), |expression, (index, parameter)| {
        let values = match parameter.length {
            Some(length) => format!("read_array::<_, {length}>({})?", parameter.name),
            None => format!("[{}]", join_with_commas(&parameters[index..], |parameter| parameter.name.clone())),
        };
        expression.replace(&format!("${index}.."), &values).replace(&format!("${index}"), &parameter.name)
    })
}

fn join_with_commas<T>(items: impl IntoIterator<Item = T>, write: impl Fn(T) -> String) -> String {
    items.into_iter().map(write).collect::<Vec<_>>().join(", ")
}
