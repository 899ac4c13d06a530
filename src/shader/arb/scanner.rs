//! The tokens of an assembly program.

use super::{AssemblyError, AssemblyResult};
use crate::shader::limits::MAX_SOURCE_LENGTH;
use std::fmt::Display;

#[derive(Clone, Copy)]
pub struct AssemblyScanner<'a> {
    source: &'a [u8],
    /// The next token (empty at the end of input) and its byte offset.
    next: &'a str,
    next_position: usize,
    previous_position: usize,
}

pub fn is_identifier(text: &str) -> bool {
    text.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_' || first == '$')
}

fn get_token_length(bytes: &[u8]) -> usize {
    let skip =
        |start: usize, accepts: fn(&u8) -> bool| start + bytes[start..].iter().take_while(|byte| accepts(byte)).count();
    match bytes {
        [] => 0,
        [b'.', b'.', ..] | [b'1'..=b'3', b'D', ..] => 2,
        [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => {
            let mut length = skip(0, u8::is_ascii_digit);
            if bytes[length..].starts_with(b".") && !bytes[length..].starts_with(b"..") {
                length = skip(length + 1, u8::is_ascii_digit);
            }
            match bytes[length..] {
                [b'e' | b'E', b'0'..=b'9', ..] | [b'e' | b'E', b'+' | b'-', b'0'..=b'9', ..] => {
                    skip(length + 2, u8::is_ascii_digit)
                }
                _ => length,
            }
        }
        _ => skip(0, |byte| byte.is_ascii_alphanumeric() || b"_$".contains(byte)).max(1),
    }
}

impl<'a> AssemblyScanner<'a> {
    /// Starts after `header`, which `source` must begin with.
    pub fn new(source: &'a [u8], header: &'a str) -> AssemblyResult<Self> {
        let mut scanner = Self { source, next: header, next_position: 0, previous_position: 0 };
        if source.len() > MAX_SOURCE_LENGTH {
            return scanner.create_error(format_args!(
                "the program has {} bytes, and the limit is {MAX_SOURCE_LENGTH}",
                source.len()
            ));
        }
        if !source.starts_with(header.as_bytes()) {
            return scanner.create_error(format_args!("the program must begin with `{header}`"));
        }
        scanner.take_token();
        Ok(scanner)
    }

    pub fn peek_token(&self) -> &'a str {
        self.next
    }

    pub fn take_token(&mut self) -> &'a str {
        let mut rest = self.source[self.next_position + self.next.len()..].trim_ascii_start();
        while rest.starts_with(b"#") {
            rest = rest[rest.iter().take_while(|byte| !b"\n\r".contains(byte)).count()..].trim_ascii_start();
        }
        (self.previous_position, self.next_position) = (self.next_position, self.source.len() - rest.len());
        std::mem::replace(&mut self.next, str::from_utf8(&rest[..get_token_length(rest)]).unwrap_or("?"))
    }

    pub fn accept_token(&mut self, text: &str) -> bool {
        let is_next = self.next == text;
        if is_next {
            self.take_token();
        }
        is_next
    }

    /// Consumes `.name` if it is the next input.
    pub fn accept_member(&mut self, name: &str) -> bool {
        let mut ahead = *self;
        let is_next = ahead.accept_token(".") && ahead.accept_token(name);
        if is_next {
            *self = ahead;
        }
        is_next
    }

    /// Consumes `.name` for a name in `choices`, and returns the associated value.
    pub fn accept_choice<T: Copy>(&mut self, choices: &[(&str, T)]) -> Option<T> {
        choices.iter().find(|(name, _)| self.accept_member(name)).map(|&(_, meaning)| meaning)
    }

    pub fn expect_choice<T: Copy>(&mut self, choices: &[(&str, T)]) -> AssemblyResult<T> {
        self.accept_choice(choices).map_or_else(|| self.create_member_error(choices.iter().map(|(name, _)| *name)), Ok)
    }

    pub fn create_member_error<'b, T>(&mut self, names: impl IntoIterator<Item = &'b str>) -> AssemblyResult<T> {
        self.expect_token(".")?;
        self.create_syntax_error(format_args!("one of `{}`", names.into_iter().collect::<Vec<_>>().join("`, `")))
    }

    pub fn expect_token(&mut self, text: &str) -> AssemblyResult<()> {
        if self.accept_token(text) { Ok(()) } else { self.create_syntax_error(format_args!("`{text}`")) }
    }

    pub fn expect_integer_below(&mut self, limit: usize) -> AssemblyResult<usize> {
        match self.next.parse() {
            Ok(value) if value < limit => {
                self.take_token();
                Ok(value)
            }
            _ => self.create_syntax_error(format_args!("an integer below {limit}")),
        }
    }

    /// Parses `[index]`.
    pub fn expect_index(&mut self, limit: usize) -> AssemblyResult<usize> {
        self.expect_token("[")?;
        let index = self.expect_integer_below(limit)?;
        self.expect_token("]").map(|()| index)
    }

    /// Parses an optional `[index]`. The default index is 0.
    pub fn accept_index(&mut self, limit: usize) -> AssemblyResult<usize> {
        if self.next == "[" { self.expect_index(limit) } else { Ok(0) }
    }

    /// Consumes an optional sign, and returns true for a minus.
    pub fn accept_sign(&mut self) -> bool {
        !self.accept_token("+") && self.accept_token("-")
    }

    pub fn expect_float(&mut self) -> AssemblyResult<f32> {
        let sign = if self.accept_sign() { -1.0 } else { 1.0 };
        match self.next.parse::<f32>() {
            Ok(value) if !is_identifier(self.next) => {
                self.take_token();
                Ok(sign * value)
            }
            _ => self.create_syntax_error("a number"),
        }
    }

    /// Returns an error at the position of the last consumed token.
    pub fn create_error<T>(&self, message: impl Display) -> AssemblyResult<T> {
        let position = self.previous_position;
        let line = 1 + self.source[..position].iter().filter(|&&byte| byte == b'\n').count();
        Err(AssemblyError { position, message: format!("line {line}: {message}") })
    }

    /// Returns a syntax error at the position of the next token.
    pub fn create_syntax_error<T>(&self, expected: impl Display) -> AssemblyResult<T> {
        let found =
            if self.next.is_empty() { "the end of the text".into() } else { format!("`{}`", self.next.escape_debug()) };
        Self { previous_position: self.next_position, ..*self }
            .create_error(format_args!("expected {expected}, found {found}"))
    }
}
