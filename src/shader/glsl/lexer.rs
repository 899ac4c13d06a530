//! Splits source text into lines of preprocessing tokens (sections 3.1 to 3.5).

use super::{CompileResult, SourceLocation};
use std::rc::Rc;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenKind {
    Identifier,
    /// A token with a numeric prefix. The parser validates its syntax.
    Number,
    /// An operator, or any other character.
    Punctuator,
    EndOfInput,
}

#[derive(Clone, Debug)]
pub struct GlslToken {
    pub kind: TokenKind,
    pub text: Rc<str>,
    pub location: SourceLocation,
    pub follows_space: bool,
    /// The token names a macro but came from that macro's own expansion.
    pub is_unexpandable: bool,
}

impl GlslToken {
    pub fn new(kind: TokenKind, text: &str, location: SourceLocation) -> Self {
        Self { kind, text: text.into(), location, follows_space: true, is_unexpandable: false }
    }

    pub fn has_text(&self, text: &str) -> bool {
        *self.text == *text
    }
}

/// In normalized source, a line break that counts for line numbers but does not end a directive.
const SOFT_BREAK: char = '\r';

const OPERATORS: [&str; 22] = [
    "<<=", ">>=", "++", "--", "<<", ">>", "<=", ">=", "==", "!=", "&&", "||", "^^", "+=", "-=", "*=", "/=", "%=", "&=",
    "|=", "^=", "##",
];

/// Makes all line breaks `\n`, joins lines that end in a backslash, and replaces comments with spaces.
pub fn normalize_source(source: &[u8]) -> CompileResult<String> {
    let source = String::from_utf8_lossy(source);
    let source = source.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
    // A joined line's break moves to the next white space, so that it cannot split a token.
    let (mut joined, mut pending_breaks) = (String::with_capacity(source.len()), 0);
    let mut characters = source.chars().peekable();
    while let Some(character) = characters.next() {
        if character == '\\' && characters.next_if_eq(&'\n').is_some() {
            pending_breaks += 1;
            continue;
        }
        if character.is_ascii_whitespace() {
            joined.extend(std::iter::repeat_n(SOFT_BREAK, std::mem::take(&mut pending_breaks)));
        }
        joined.push(character);
    }
    let (mut cleaned, mut rest) = (String::with_capacity(joined.len()), &*joined);
    while let Some(slash) = rest.find('/') {
        cleaned.push_str(&rest[..slash]);
        rest = &rest[slash..];
        let length = if rest.starts_with("//") {
            rest.find('\n').unwrap_or(rest.len())
        } else if let Some(comment) = rest.strip_prefix("/*") {
            let Some(end) = comment.find("*/") else {
                let line = cleaned.matches(['\n', SOFT_BREAK]).count() as u32 + 1;
                return SourceLocation { source: 0, line }.create_error("the comment has no closing `*/`");
            };
            end + 4
        } else {
            cleaned.push('/');
            rest = &rest[1..];
            continue;
        };
        cleaned.push(' ');
        cleaned.extend(rest[..length].matches(['\n', SOFT_BREAK]).map(|_| SOFT_BREAK));
        rest = &rest[length..];
    }
    Ok(cleaned + rest)
}

/// The kind and the length of the token at the start of `text`, which is not empty.
pub fn scan_token(text: &str) -> (TokenKind, usize) {
    let bytes = text.as_bytes();
    let is_word_byte = |byte: u8| byte.is_ascii_alphanumeric() || byte == b'_';
    match bytes {
        [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => {
            let is_hexadecimal = matches!(bytes, [b'0', b'x' | b'X', ..]);
            let continues = |pair: &&[u8]| match **pair {
                [b'e' | b'E', b'+' | b'-'] => !is_hexadecimal,
                _ => is_word_byte(pair[1]) || pair[1] == b'.',
            };
            (TokenKind::Number, 1 + bytes.windows(2).take_while(continues).count())
        }
        [first, ..] if is_word_byte(*first) => {
            (TokenKind::Identifier, bytes.iter().take_while(|&&byte| is_word_byte(byte)).count())
        }
        _ => {
            let operator = OPERATORS.iter().find(|operator| text.starts_with(**operator));
            (TokenKind::Punctuator, operator.map_or(text.ceil_char_boundary(1), |operator| operator.len()))
        }
    }
}

/// Tokenizes one normalized line. Advances `location` past its soft breaks.
pub fn split_line(mut line: &str, location: &mut SourceLocation) -> impl Iterator<Item = GlslToken> {
    std::iter::from_fn(move || {
        let trimmed = line.trim_start_matches([' ', '\t', '\x0b', '\x0c', '\0', SOFT_BREAK]);
        let space = &line[..line.len() - trimmed.len()];
        location.line = location.line.wrapping_add(space.matches(SOFT_BREAK).count() as u32);
        line = trimmed;
        let (kind, length) = (!trimmed.is_empty()).then(|| scan_token(trimmed))?;
        line = &trimmed[length..];
        Some(GlslToken { follows_space: !space.is_empty(), ..GlslToken::new(kind, &trimmed[..length], *location) })
    })
}

/// The value of a decimal, octal or hexadecimal literal.
pub fn parse_integer(text: &str) -> Option<u64> {
    let (digits, radix) = match text.as_bytes() {
        [b'0', b'x' | b'X', ..] => (&text[2..], 16),
        [b'0', _, ..] => (&text[1..], 8),
        _ => (text, 10),
    };
    u64::from_str_radix(digits, radix).ok()
}
