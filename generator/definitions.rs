//! Reads the command tables, whose syntax `docs/extending.md` describes.

use std::collections::BTreeMap;

/// How a command treats `glBegin`, the pending vertex batch and display lists.
#[derive(Clone, Copy, PartialEq)]
pub enum CommandClass {
    Anywhere,
    Listed,
    Setter,
    Direct,
    Query,
}

#[derive(Clone)]
pub struct CommandDefinition {
    pub class: CommandClass,
    /// False if the line has the flag `nofp`: the command does no floating-point arithmetic.
    pub sets_float_mode: bool,
    /// A method of the context or, if it has a path, a function of `abi::gl` that takes the context.
    pub callee: String,
    /// The callee's arguments, as Rust expressions.
    pub arguments: Vec<String>,
    /// The pointer that receives the result.
    pub output: Option<String>,
}

/// Returns the definitions, keyed by command name.
pub fn parse_tables(tables: &str) -> BTreeMap<String, CommandDefinition> {
    let mut definitions = BTreeMap::new();
    let joined = tables.replace("\\\n", " ");
    for line in joined.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('#')) {
        let (names, definition) = parse_line(line).unwrap_or_else(|| panic!("not a command definition: {line}"));
        for name in names {
            assert!(definitions.insert(name.clone(), definition.clone()).is_none(), "{name} is defined twice");
        }
    }
    definitions
}

fn parse_line(line: &str) -> Option<(Vec<String>, CommandDefinition)> {
    let (head, body) = line.split_once(" = ")?;
    let mut words = head.split_whitespace().peekable();
    let class = match words.next()? {
        "anywhere" => CommandClass::Anywhere,
        "listed" => CommandClass::Listed,
        "setter" => CommandClass::Setter,
        "direct" => CommandClass::Direct,
        "query" => CommandClass::Query,
        _ => return None,
    };
    let sets_float_mode = words.next_if_eq(&"nofp").is_none();
    let (call, output) = body.split_once(" -> ").map_or((body, None), |(call, output)| (call, Some(output.into())));
    let (callee, arguments) = call.trim().strip_suffix(')')?.split_once('(')?;
    let definition = CommandDefinition {
        class,
        sets_float_mode,
        callee: callee.into(),
        arguments: split_arguments(arguments),
        output,
    };
    Some((words.flat_map(expand_braces).collect(), definition))
}

/// Expands `glRect{f,d}{,v}` as a shell would.
fn expand_braces(pattern: &str) -> Vec<String> {
    let Some((start, rest)) = pattern.split_once('{') else { return vec![pattern.into()] };
    let (choices, end) = rest.split_once('}').unwrap_or_else(|| panic!("unclosed brace in {pattern}"));
    choices.split(',').flat_map(|choice| expand_braces(&format!("{start}{choice}{end}"))).collect()
}

fn split_arguments(list: &str) -> Vec<String> {
    let mut depth = 0;
    let is_separator = |character| {
        match character {
            '(' | '[' | '{' => depth += 1,
            ')' | ']' | '}' => depth -= 1,
            _ => {}
        }
        character == ',' && depth == 0
    };
    list.split(is_separator).map(str::trim).filter(|argument| !argument.is_empty()).map(String::from).collect()
}
