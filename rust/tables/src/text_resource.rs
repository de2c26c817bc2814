//! Godot's `.tres` and `.tscn` files, read as text. The engine's loader would run their scripts, and
//! needs every class that they name.

use std::collections::HashMap;

use crate::literal::{Literal, LiteralParser, SyntaxError};

/// A heading such as `[sub_resource type="Recipe" id="1"]`, and the properties under it.
#[derive(Debug)]
pub(crate) struct ResourceSection {
    pub tag: String,
    pub attributes: HashMap<String, Literal>,
    pub properties: Vec<(String, Literal)>,
}

/// The sections of one file.
#[derive(Debug)]
pub struct TextResource {
    pub(crate) sections: Vec<ResourceSection>,
}

impl ResourceSection {
    pub fn attribute(&self, name: &str) -> Option<&str> {
        self.attributes.get(name)?.as_text()
    }

    pub fn property(&self, name: &str) -> Option<&Literal> {
        let found = self.properties.iter().rfind(|(it, _)| it == name);
        found.map(|(_, value)| value)
    }

    fn heading(parser: &mut LiteralParser) -> Result<Self, SyntaxError> {
        if !parser.take("[") {
            return Err(parser.unexpected());
        }
        let (tag, mut attributes) = (name_before(parser, ' ')?, HashMap::new());
        loop {
            parser.rest = parser.rest.trim_start();
            if parser.take("]") {
                return Ok(Self {
                    tag,
                    attributes,
                    properties: Vec::new(),
                });
            }
            let (name, value) = assignment(parser, &[' '])?;
            attributes.insert(name, value);
        }
    }
}

impl TextResource {
    /// An error comes with its line.
    pub fn parse(text: &str) -> Result<Self, (usize, SyntaxError)> {
        let (mut parser, mut sections) = (LiteralParser::new(text), Vec::<ResourceSection>::new());
        loop {
            parser.rest = parser.rest.trim_start();
            let read = &text[..text.len() - parser.rest.len()];
            let locate = |error| (read.matches('\n').count() + 1, error);
            match (parser.rest.chars().next(), sections.last_mut()) {
                (None, _) => return Ok(Self { sections }),
                (Some(';'), _) => parser.rest = parser.rest.trim_start_matches(|it| it != '\n'),
                (Some('['), _) | (_, None) => {
                    sections.push(ResourceSection::heading(&mut parser).map_err(locate)?);
                }
                (_, Some(section)) => {
                    (section.properties).push(assignment(&mut parser, &[]).map_err(locate)?);
                }
            }
        }
    }

    /// Whether loading it only fills in the engine's own classes: it has no script, and `may_load`
    /// accepts each path and UID that it names.
    pub fn is_plain_data(&self, may_load: impl Fn(&str) -> bool) -> bool {
        let is_plain_value = |value: &Literal| {
            let mut is_plain = true;
            value.for_each(&mut |it| {
                is_plain &= match it {
                    Literal::Call(name, _) => name != "Resource",
                    // The engine would read more than one value in these.
                    Literal::Word(word) => !word.contains(['=', '#', ' ', '\t']),
                    _ => true,
                };
            });
            is_plain
        };
        self.sections.iter().all(|section| {
            let mut properties = section.properties.iter();
            // The engine follows a UID, and only then the path beside it.
            let mut links = ["uid", "path"]
                .into_iter()
                .filter_map(|it| section.attribute(it));
            let is_script = |name: &str| name == "script" || name.starts_with("script/");
            !section.attribute("type").unwrap_or("").contains("Script")
                && (section.tag.starts_with("gd_") || links.all(&may_load))
                && section.attributes.values().all(is_plain_value)
                && properties.all(|(name, value)| !is_script(name) && is_plain_value(value))
        })
    }
}

fn name_before(parser: &mut LiteralParser, end: char) -> Result<String, SyntaxError> {
    let name = parser.value_before(&[end])?;
    Ok(name.as_text().ok_or(SyntaxError::NoValue)?.to_owned())
}

fn assignment(parser: &mut LiteralParser, ends: &[char]) -> Result<(String, Literal), SyntaxError> {
    let name = name_before(parser, '=')?;
    parser.rest = parser.rest.trim_start();
    match parser.take("=") {
        true => Ok((name, parser.value_before(ends)?)),
        false => Err(parser.unexpected()),
    }
}

fn heading_of(line: &str) -> Option<ResourceSection> {
    ResourceSection::heading(&mut LiteralParser::new(line)).ok()
}

/// The engine's class of a file's main resource, from the file's first line.
pub fn class_of_text_resource(first_line: &str) -> Option<String> {
    let heading = heading_of(first_line.trim_start())?;
    match heading.tag.as_str() {
        "gd_scene" => Some("PackedScene".to_owned()),
        _ => heading.attribute("type").map(str::to_owned),
    }
}

/// The text of a file that was saved again, with the UIDs that it had. Outside the editor, Godot
/// leaves them out, and other files would then lose track of this one.
pub fn keep_uids(old: &str, new: &str) -> String {
    // The headings that can have a UID come before any property.
    let linked = |line: &str| {
        let heading = heading_of(line).filter(|it| it.tag.ends_with("_resource"))?;
        let path = heading.attribute("path").unwrap_or_default().to_owned();
        let uid = heading.attribute("uid").map(|it| Literal::Text(it.into()));
        (heading.tag != "sub_resource").then_some((path, uid))
    };
    let headings = old.lines().filter(|it| !it.is_empty()).map_while(linked);
    let uids: HashMap<_, _> = headings.filter_map(|(at, uid)| Some((at, uid?))).collect();
    let mut is_in_headings = true;
    let restore = |line: &str| {
        let link = linked(line).filter(|_| is_in_headings);
        is_in_headings &= link.is_some() || line.trim().is_empty();
        let lost = link.filter(|(_, uid)| uid.is_none());
        let uid = lost.and_then(|(path, _)| uids.get(&path));
        match uid.zip(line.find(" path=").or(line.rfind(']'))) {
            Some((uid, at)) => format!("{} uid={uid}{}", &line[..at], &line[at..]),
            None => line.to_owned(),
        }
    };
    new.split_inclusive('\n').map(restore).collect()
}
