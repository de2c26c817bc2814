//! Reads values in one pass, to a bounded depth.

use super::Literal;
use crate::limits;
use crate::spelling::excerpt;

const SEPARATORS: [char; 4] = [',', ';', '|', '\n'];
const KEY_ENDS: [char; 2] = [':', '='];

/// Why a text is no value.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "each variant's text documents it")]
pub enum SyntaxError {
    #[error("a closing {0} is missing")]
    Unclosed(char),
    #[error("`{0}` is out of place (text with commas or brackets needs quotes)")]
    Unexpected(String),
    #[error("a value is missing")]
    NoValue,
    #[error("`{0}` has no value (write `name: value`)")]
    KeyAlone(String),
    #[error("a \\u is not followed by the number of a character")]
    BadEscape,
    #[error("it is more than {} levels deep", limits::NESTING)]
    TooDeep,
    #[error("it has more than {} values", limits::VALUES)]
    TooMany,
}

type Parsed<T> = Result<T, SyntaxError>;

pub(super) fn is_punctuation(character: char) -> bool {
    SEPARATORS.contains(&character) || "\"()[]{}".contains(character)
}

pub struct LiteralParser<'a> {
    pub rest: &'a str,
    /// Outside all brackets, `2,5` is then one number.
    pub has_decimal_commas: bool,
    depth: usize,
    values: usize,
}

impl<'a> LiteralParser<'a> {
    pub fn new(text: &'a str) -> Self {
        Self {
            rest: text,
            has_decimal_commas: false,
            depth: 0,
            values: 0,
        }
    }

    /// What `read` gives, if it leaves nothing over.
    pub fn whole<T>(mut self, read: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        let value = read(&mut self)?;
        match self.rest.trim().is_empty() {
            true => Ok(value),
            false => Err(self.unexpected()),
        }
    }

    pub fn value(&mut self) -> Parsed<Literal> {
        self.value_before(&[])
    }

    /// A word also ends at any of `ends`.
    pub fn value_before(&mut self, ends: &[char]) -> Parsed<Literal> {
        self.values += 1;
        if self.values > limits::VALUES {
            return Err(SyntaxError::TooMany);
        }
        self.rest = self.rest.trim_start();
        if self.take("\"") {
            self.quoted().map(Literal::Text)
        } else if self.take("&\"") {
            self.quoted().map(Literal::Name)
        } else if self.take("[") {
            self.nested(']', Self::items).map(Literal::List)
        } else if self.take("{") {
            self.nested('}', Self::entries).map(Literal::Map)
        } else {
            self.word_or_call(ends)
        }
    }

    /// Up to a closing bracket, or to the end.
    pub fn items(&mut self) -> Parsed<Vec<Literal>> {
        self.separated(Self::value)
    }

    /// Up to a closing bracket, or to the end.
    pub fn entries(&mut self) -> Parsed<Vec<(Literal, Literal)>> {
        self.separated(|this| {
            let key = this.value_before(&KEY_ENDS)?;
            let rest = this.rest.trim_start().strip_prefix(KEY_ENDS);
            this.rest = rest.ok_or_else(|| SyntaxError::KeyAlone(excerpt(&key.to_string())))?;
            Ok((key, this.value()?))
        })
    }

    pub fn take(&mut self, start: &str) -> bool {
        let rest = self.rest.strip_prefix(start);
        rest.inspect(|rest| self.rest = rest).is_some()
    }

    pub fn unexpected(&self) -> SyntaxError {
        match self.rest.trim_start() {
            "" => SyntaxError::NoValue,
            rest => SyntaxError::Unexpected(excerpt(rest)),
        }
    }

    fn separated<T>(&mut self, read: impl Fn(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        let mut all = Vec::new();
        loop {
            let is_gap = |it: char| it.is_whitespace() || SEPARATORS.contains(&it);
            let next = self.rest.trim_start_matches(is_gap);
            let gap = &self.rest[..self.rest.len() - next.len()];
            self.rest = next;
            if next.is_empty() || next.starts_with([')', ']', '}']) {
                return Ok(all);
            }
            if !all.is_empty() && !gap.contains(SEPARATORS) {
                return Err(self.unexpected());
            }
            all.push(read(self)?);
        }
    }

    fn nested<T>(&mut self, close: char, read: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        if self.depth == limits::NESTING {
            return Err(SyntaxError::TooDeep);
        }
        self.depth += 1;
        let value = read(self)?;
        self.depth -= 1;
        self.rest = (self.rest.strip_prefix(close)).ok_or(SyntaxError::Unclosed(close))?;
        Ok(value)
    }

    fn word_or_call(&mut self, ends: &[char]) -> Parsed<Literal> {
        let word = self.word(ends);
        // The property says what the elements are, so the type in `Array[int]([1])` adds nothing.
        let is_typed = matches!(&*word, "Array" | "Dictionary") && self.take("[");
        if is_typed {
            self.nested(']', Self::items)?;
        }
        if word.chars().all(|it| it.is_ascii_alphanumeric()) && self.take("(") {
            // Only `Object(Node, "name": 1)` has keys among its arguments.
            let mut arguments = self.nested(')', |this| match word == "Object" {
                true => Err(SyntaxError::Unexpected("Object(".to_owned())),
                false => this.items(),
            })?;
            let content = arguments.pop_if(|_| is_typed);
            return Ok(content.unwrap_or(Literal::Call(word, arguments)));
        }
        match word.trim_end() {
            word if word.is_empty() || is_typed => Err(self.unexpected()),
            word => Ok(Literal::word(word)),
        }
    }

    fn word(&mut self, ends: &[char]) -> String {
        let (text, joins) = (self.rest, self.has_decimal_commas && self.depth == 0);
        let is_digit = |it: char| it.is_ascii_digit();
        let is_end = |&(at, character): &(usize, char)| match character {
            ',' if joins => {
                !(text[..at].ends_with(is_digit) && text[at + 1..].starts_with(is_digit))
            }
            _ => is_punctuation(character) || ends.contains(&character),
        };
        let end = text.char_indices().find(is_end);
        let word;
        (word, self.rest) = text.split_at(end.map_or(text.len(), |(at, _)| at));
        word.replace(',', ".")
    }

    fn quoted(&mut self) -> Parsed<String> {
        let mut text = String::new();
        loop {
            match self.next_character()? {
                '"' => return Ok(text),
                '\\' => text.push(self.escaped()?),
                character => text.push(character),
            }
        }
    }

    fn escaped(&mut self) -> Parsed<char> {
        let decoded = match self.next_character()? {
            'n' => Some('\n'),
            't' => Some('\t'),
            'r' => Some('\r'),
            'b' => Some('\u{8}'),
            'f' => Some('\u{c}'),
            'U' => char::from_u32(self.hexadecimal(6)?),
            'u' => match self.hexadecimal(4)? {
                high @ 0xd800..0xdc00 if self.take("\\u") => {
                    let pair = [high, self.hexadecimal(4)?].map(|it| it as u16);
                    char::decode_utf16(pair).next().and_then(Result::ok)
                }
                code => char::from_u32(code),
            },
            other => Some(other),
        };
        // Godot's strings end at a NUL.
        (decoded.filter(|it| *it != '\0')).ok_or(SyntaxError::BadEscape)
    }

    fn hexadecimal(&mut self, digits: usize) -> Parsed<u32> {
        (0..digits).try_fold(0, |number, _| {
            let digit = self.next_character()?.to_digit(16);
            Ok(number * 16 + digit.ok_or(SyntaxError::BadEscape)?)
        })
    }

    fn next_character(&mut self) -> Parsed<char> {
        let mut characters = self.rest.chars();
        let character = characters.next().ok_or(SyntaxError::Unclosed('"'))?;
        self.rest = characters.as_str();
        Ok(character)
    }
}
