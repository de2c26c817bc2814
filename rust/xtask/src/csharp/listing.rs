//! Reads the classes in the API listing, which `tests/support/api_listing.gd` writes.

use crate::error::{Result, TaskError};

/// Kinds of line that are no member of a class.
const OTHER_KINDS: [&str; 5] = ["action", "command", "flag", "setting", "theme"];

pub struct ListedClass<'a> {
    pub name: &'a str,
    pub base: &'a str,
    /// Its file in the addon, unless it is a class of the library.
    pub script: Option<&'a str>,
    pub has_new: bool,
    pub members: Vec<ListedMember<'a>>,
}

pub struct ListedMember<'a> {
    /// That of an enum's entry is `Enum.ENTRY`.
    pub name: &'a str,
    pub kind: MemberKind<'a>,
}

pub enum MemberKind<'a> {
    Constant(&'a str),
    Property { of: &'a str, is_read_only: bool },
    Method(Signature<'a>),
    Hook(Signature<'a>),
    Signal(Signature<'a>),
}

pub struct Signature<'a> {
    pub parameters: Vec<Parameter<'a>>,
    pub result: &'a str,
    pub is_static: bool,
}

pub struct Parameter<'a> {
    pub name: &'a str,
    pub of: &'a str,
    pub default: Option<&'a str>,
}

pub fn parse(listing: &str) -> Result<Vec<ListedClass<'_>>> {
    let mut classes = Vec::new();
    for line in listing.lines() {
        let unreadable = || TaskError::NoWrapper(format!("the line {line:?}"));
        add_line(&mut classes, line).ok_or_else(unreadable)?;
    }
    Ok(classes)
}

fn add_line<'a>(classes: &mut Vec<ListedClass<'a>>, line: &'a str) -> Option<()> {
    match line.split_once(' ')? {
        ("class", rest) => classes.push(class(rest)?),
        (kind, _) if OTHER_KINDS.contains(&kind) => {}
        (kind, rest) => {
            let owner = classes.last_mut()?;
            let rest = rest.strip_prefix(owner.name)?.strip_prefix('.')?;
            owner.members.push(member(kind, rest)?);
        }
    }
    Some(())
}

fn class(text: &str) -> Option<ListedClass<'_>> {
    let (name, rest) = text.split_once(" extends ")?;
    let (base, note) = rest.split_once(" (").unwrap_or((rest, ""));
    Some(ListedClass {
        name,
        base,
        script: note.split_once(", uid:").map(|(file, _)| file),
        has_new: note != "no new)",
        members: Vec::new(),
    })
}

fn member<'a>(kind: &str, text: &'a str) -> Option<ListedMember<'a>> {
    let (name, rest) = text.split_at(text.find([' ', ':', '('])?);
    let kind = match kind {
        "const" => MemberKind::Constant(rest.strip_prefix(" = ")?),
        "var" => MemberKind::Property {
            of: (rest.strip_prefix(": ")?.split(" = ").next()?.split(" (")).next()?,
            is_read_only: rest.ends_with("(read-only)"),
        },
        "func" => MemberKind::Method(signature(rest)?),
        "hook" => MemberKind::Hook(signature(rest)?),
        "signal" => MemberKind::Signal(signature(rest)?),
        _ => return None,
    };
    Some(ListedMember { name, kind })
}

fn signature(text: &str) -> Option<Signature<'_>> {
    let call = text.trim_end_matches(" (static)");
    let (list, result) = call.rsplit_once(" -> ").unwrap_or((call, "void"));
    let list = list.strip_prefix('(')?.strip_suffix(')')?;
    let parameters: Option<_> = split_list(list).map(parameter).collect();
    Some(Signature {
        parameters: parameters?,
        result,
        is_static: call != text,
    })
}

fn parameter(text: &str) -> Option<Parameter<'_>> {
    let (name, rest) = text.split_once(": ")?;
    let mut parts = rest.splitn(2, " = ");
    Some(Parameter {
        name,
        of: parts.next()?,
        default: parts.next(),
    })
}

/// Splits at the commas that are outside brackets.
fn split_list(list: &str) -> impl Iterator<Item = &str> {
    let mut depth = 0;
    let parts = list.split(move |letter| {
        depth += i32::from("[(".contains(letter)) - i32::from("])".contains(letter));
        letter == ',' && depth == 0
    });
    parts.map(str::trim).filter(|part| !part.is_empty())
}
