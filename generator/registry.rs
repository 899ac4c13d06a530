//! Parses the Khronos XML registries of GL, GLX and EGL.

use roxmltree::{Document, Node};
use std::collections::{BTreeMap, BTreeSet};

pub struct Registry {
    /// Names and values, in the registry's order.
    pub constants: Vec<(String, String)>,
    pub commands: BTreeMap<String, RegistryCommand>,
    /// The command and constant names that each version and extension adds to desktop GL.
    features: Vec<(String, Vec<String>)>,
}

pub struct RegistryCommand {
    pub name: String,
    /// The return type. Like the parameter types, it is in Rust syntax.
    pub returns: Option<String>,
    pub parameters: Vec<RegistryParameter>,
    pub alias_of: Option<String>,
}

pub struct RegistryParameter {
    pub name: String,
    pub rust_type: String,
    /// The number of elements that a pointer refers to, if that is constant.
    pub length: Option<usize>,
}

/// The command and constant names of a set of versions and extensions.
pub type ApiNames = BTreeSet<String>;

impl Registry {
    pub fn parse(xml: &[u8]) -> Self {
        let text = String::from_utf8_lossy(xml);
        let document = Document::parse(&text).expect("the registry is XML");
        let root = document.root_element();
        let attribute = |node: Node, name| node.attribute(name).map(String::from);
        let constants = find_children(root, "enums").flat_map(|group| find_children(group, "enum"));
        let commands = find_children(root, "commands").flat_map(|group| find_children(group, "command"));
        let extensions = find_children(root, "extensions").flat_map(|group| find_children(group, "extension"));
        let features = find_children(root, "feature").chain(extensions).filter_map(|feature| {
            let is_desktop = |list: &Node| list.attribute("api").is_none_or(|api| !api.starts_with("gles"));
            let members = find_children(feature, "require").filter(is_desktop).flat_map(|list| list.children());
            Some((attribute(feature, "name")?, members.filter_map(|member| attribute(member, "name")).collect()))
        });
        Self {
            constants: constants.filter_map(|node| attribute(node, "name").zip(attribute(node, "value"))).collect(),
            commands: commands.map(RegistryCommand::parse).map(|command| (command.name.clone(), command)).collect(),
            features: features.collect(),
        }
    }

    pub fn collect_api_names(&self, version_prefixes: &[&str], extensions: &[&str]) -> ApiNames {
        let is_selected =
            |name: &str| version_prefixes.iter().any(|prefix| name.starts_with(prefix)) || extensions.contains(&name);
        self.features.iter().filter(|(name, _)| is_selected(name)).flat_map(|(_, members)| members.clone()).collect()
    }
}

impl RegistryCommand {
    fn parse(node: Node) -> Self {
        let prototype =
            RegistryParameter::parse(find_children(node, "proto").next().expect("a command has a prototype"));
        Self {
            name: prototype.name,
            returns: Some(prototype.rust_type).filter(|returned| returned != "c_void"),
            parameters: find_children(node, "param").map(RegistryParameter::parse).collect(),
            alias_of: find_children(node, "alias").find_map(|alias| alias.attribute("name")).map(String::from),
        }
    }
}

impl RegistryParameter {
    fn parse(node: Node) -> Self {
        let name = find_children(node, "name").find_map(|name| name.text()).expect("a declaration has a name");
        let before_name = node.children().take_while(|part| !part.has_tag_name("name"));
        Self {
            name: if matches!(name, "type" | "ref") { format!("r#{name}") } else { name.into() },
            rust_type: to_rust_type(&before_name.filter_map(|part| part.text()).collect::<String>()),
            length: node.attribute("len").and_then(|length| length.parse().ok()),
        }
    }

    pub fn is_pointer(&self) -> bool {
        self.rust_type.starts_with('*')
    }
}

fn to_rust_type(c_type: &str) -> String {
    match c_type.rsplit_once('*') {
        Some((pointee, _)) => {
            let is_const = pointee.rsplit('*').next().is_some_and(|qualifiers| qualifiers.contains("const"));
            format!("*{} {}", if is_const { "const" } else { "mut" }, to_rust_type(pointee))
        }
        None => c_type.replace("const", "").trim().replace("void", "c_void"),
    }
}

fn find_children<'a, 'text>(node: Node<'a, 'text>, tag: &'static str) -> impl Iterator<Item = Node<'a, 'text>> {
    node.children().filter(move |child| child.has_tag_name(tag))
}
