//! The directives of the preprocessor (section 3.3).

use super::condition::evaluate_condition;
use super::lexer::{GlslToken, TokenKind, normalize_source, parse_integer, split_line};
use super::macros::MacroTable;
use super::{CompileResult, SourceLocation};

const TEXTURE_RECTANGLE: &str = "GL_ARB_texture_rectangle";
const TEXTURE_LOD: &str = "GL_ARB_shader_texture_lod";
const EXTENSIONS: [&str; 3] = [TEXTURE_RECTANGLE, TEXTURE_LOD, "GL_ARB_draw_buffers"];

#[derive(Clone, Copy)]
pub struct LanguageOptions {
    /// The GLSL version: 110 or 120.
    pub version: u32,
    pub has_texture_rectangle: bool,
    pub has_texture_lod: bool,
    pub is_all_invariant: bool,
}

pub struct PreprocessedSource {
    /// The output tokens, terminated by [`TokenKind::EndOfInput`].
    pub tokens: Vec<GlslToken>,
    pub options: LanguageOptions,
    pub warnings: String,
}

/// An `#if` whose `#endif` has not been reached.
struct OpenConditional {
    is_active: bool,
    /// No later branch of this conditional can be active.
    is_decided: bool,
    has_else: bool,
}

struct Preprocessor {
    macros: MacroTable,
    conditionals: Vec<OpenConditional>,
    /// Tokens pending expansion, because macro arguments may continue on the next line.
    unexpanded: Vec<GlslToken>,
    location: SourceLocation,
    is_at_start: bool,
    output: PreprocessedSource,
}

pub fn preprocess(source: &[u8]) -> CompileResult<PreprocessedSource> {
    // Rectangle textures are enabled by default, as in other implementations.
    let options =
        LanguageOptions { version: 110, has_texture_rectangle: true, has_texture_lod: false, is_all_invariant: false };
    let mut preprocessor = Preprocessor {
        macros: MacroTable::default(),
        conditionals: Vec::new(),
        unexpanded: Vec::new(),
        location: SourceLocation::default(),
        is_at_start: true,
        output: PreprocessedSource { tokens: Vec::new(), options, warnings: String::new() },
    };
    preprocessor.macros.predefine_macro("__VERSION__", options.version);
    EXTENSIONS.iter().for_each(|extension| preprocessor.macros.predefine_macro(extension, 1));
    for line in normalize_source(source)?.split('\n') {
        preprocessor.process_line(line)?;
    }
    if !preprocessor.conditionals.is_empty() {
        return preprocessor.location.create_error("an `#if` has no `#endif`");
    }
    preprocessor.expand_text()?;
    preprocessor.output.tokens.push(GlslToken::new(TokenKind::EndOfInput, "end of input", preprocessor.location));
    Ok(preprocessor.output)
}

impl Preprocessor {
    fn is_active(&self) -> bool {
        self.conditionals.last().is_none_or(|conditional| conditional.is_active)
    }

    fn expand_text(&mut self) -> CompileResult<()> {
        let text = std::mem::take(&mut self.unexpanded);
        self.output.tokens.extend(self.macros.expand_macros(text, false, 0)?);
        Ok(())
    }

    fn process_line(&mut self, line: &str) -> CompileResult<()> {
        self.location.line = self.location.line.wrapping_add(1);
        let count = |token| self.macros.count_token(&token).map(|()| token);
        let mut tokens = split_line(line, &mut self.location).map(count).collect::<CompileResult<Vec<_>>>()?;
        match &tokens[..] {
            [] => return Ok(()),
            [hash] if hash.has_text("#") => {}
            [hash, name, operands @ ..] if hash.has_text("#") => self.process_directive(name, operands)?,
            _ if self.is_active() => self.unexpanded.append(&mut tokens),
            _ => {}
        }
        self.is_at_start = false;
        Ok(())
    }

    fn process_directive(&mut self, directive: &GlslToken, operands: &[GlslToken]) -> CompileResult<()> {
        let (name, location) = (&*directive.text, directive.location);
        let texts: Vec<_> = operands.iter().map(|token| &*token.text).collect();
        match name {
            "if" | "ifdef" | "ifndef" => {
                let is_active = self.is_active() && self.test_condition(directive, operands)?;
                let is_decided = is_active || !self.is_active();
                self.conditionals.push(OpenConditional { is_active, is_decided, has_else: false });
            }
            "elif" | "else" | "endif" => {
                let Some(open) = self.conditionals.pop().filter(|open| name == "endif" || !open.has_else) else {
                    return location.create_error(format_args!("`#{name}` has no `#if`, or follows `#else`"));
                };
                if name != "endif" {
                    let has_else = name == "else";
                    let is_active = !open.is_decided && (has_else || self.test_condition(directive, operands)?);
                    self.conditionals.push(OpenConditional {
                        is_active,
                        is_decided: open.is_decided || is_active,
                        has_else,
                    });
                }
            }
            _ if !self.is_active() => {}
            "define" | "undef" => {
                self.expand_text()?;
                let macro_name = get_macro_name(directive, operands)?;
                if matches!(texts[0], "defined" | "__LINE__" | "__FILE__" | "__VERSION__")
                    || name == "define" && texts[0].starts_with("GL_")
                {
                    return location.create_error(format_args!("the macro name `{}` is reserved", texts[0]));
                }
                if name == "define" {
                    return self.macros.define_macro(macro_name, &operands[1..]);
                }
                self.macros.undefine_macro(texts[0]);
            }
            "error" => return location.create_error(format_args!("#error {}", texts.join(" "))),
            // These directives have no effect, but the parser checks that they are outside functions.
            "pragma" if matches!(texts[..], ["debug" | "optimize", "(", "on" | "off", ")"]) => {
                self.unexpanded.push(GlslToken::new(TokenKind::Punctuator, "#pragma", location));
            }
            "pragma" => {
                let is_invariant = texts == ["STDGL", "invariant", "(", "all", ")"];
                self.output.options.is_all_invariant |= is_invariant && self.output.options.version >= 120;
            }
            "version" => {
                self.output.options.version = match texts[..] {
                    _ if !self.is_at_start => {
                        return location.create_error("`#version` must come before everything else");
                    }
                    ["110"] => 110,
                    ["120"] => 120,
                    _ => {
                        let version = texts.join(" ");
                        return location
                            .create_error(format_args!("GLSL version `{version}` is not supported: 110 and 120 are"));
                    }
                };
                self.macros.predefine_macro("__VERSION__", self.output.options.version);
            }
            "extension" => self.set_extension_behavior(&texts, location)?,
            "line" => {
                let operands = self.macros.expand_macros(operands.to_vec(), false, 0)?;
                let numbers = operands.iter().filter(|token| !token.has_text("(") && !token.has_text(")"));
                let numbers: Option<Vec<_>> =
                    numbers.map(|token| parse_integer(&token.text)?.try_into().ok()).collect();
                self.location = match numbers.as_deref() {
                    Some(&[line]) => SourceLocation { line, ..self.location },
                    Some(&[line, source]) => SourceLocation { line, source },
                    _ => {
                        return location
                            .create_error("`#line` needs a line number, and may have a source string number");
                    }
                };
            }
            _ => return location.create_error(format_args!("unknown directive `#{name}`")),
        }
        Ok(())
    }

    fn test_condition(&mut self, directive: &GlslToken, operands: &[GlslToken]) -> CompileResult<bool> {
        if directive.has_text("ifdef") || directive.has_text("ifndef") {
            return Ok(
                self.macros.is_defined(&get_macro_name(directive, operands)?.text) == directive.has_text("ifdef")
            );
        }
        evaluate_condition(&self.macros.expand_macros(operands.to_vec(), true, 0)?, directive.location)
    }

    fn set_extension_behavior(&mut self, operands: &[&str], location: SourceLocation) -> CompileResult<()> {
        let &[name, ":", behavior @ ("require" | "enable" | "warn" | "disable")] = operands else {
            return location.create_error("expected `#extension NAME : require`, `enable`, `warn` or `disable`");
        };
        if name == "all" && matches!(behavior, "require" | "enable") {
            return location.create_error(format_args!("`#extension all` cannot have the behavior `{behavior}`"));
        }
        if name != "all" && !EXTENSIONS.contains(&name) {
            if behavior == "require" {
                return location.create_error(format_args!("extension `{name}` is not supported"));
            }
            let SourceLocation { source, line } = location;
            self.output.warnings += &format!("{source}:{line}: warning: extension `{name}` is not supported\n");
        }
        let options = &mut self.output.options;
        let flags =
            [(TEXTURE_RECTANGLE, &mut options.has_texture_rectangle), (TEXTURE_LOD, &mut options.has_texture_lod)];
        for (_, is_enabled) in flags.into_iter().filter(|(extension, _)| name == *extension || name == "all") {
            *is_enabled = behavior != "disable";
        }
        Ok(())
    }
}

fn get_macro_name<'a>(directive: &GlslToken, operands: &'a [GlslToken]) -> CompileResult<&'a GlslToken> {
    match operands.first() {
        Some(name) if name.kind == TokenKind::Identifier => Ok(name),
        _ => directive.location.create_error(format_args!("`#{}` needs a macro name", directive.text)),
    }
}
