//! GLoot's protosets: the JSON object of version 3, and the array of version 2, which is mostly
//! inside a `.tres` file.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json_lenient::{Deserializer, Map, Value};

use super::{ForeignData, ForeignError, RecordClass, SIZE, field};
use crate::limits;
use crate::literal::{Literal, Meaning};
use crate::spelling::excerpt;
use crate::text_resource::TextResource;

type Prototype = Map<String, Value>;

/// The items of a protoset, each with all that it inherits.
pub fn read_gloot(text: &str) -> Result<ForeignData, ForeignError> {
    let json = match text.trim_start().starts_with("[gd_resource") {
        true => parse_json(&embedded_json(text)?)?,
        false => parse_json(text)?,
    };
    let prototypes = prototypes_of(&json)?;
    let mut data = ForeignData::default();
    for id in prototypes.keys() {
        // GLoot's own default, where this addon's is 0.
        let mut properties = BTreeMap::from([("weight", Literal::word(1))]);
        data.spend(id, &Literal::null())?;
        for (name, value) in ancestry(id, &prototypes)?.into_iter().rev().flatten() {
            let value = property_value(name, value);
            data.spend(name, &value)?;
            properties.insert(name, value);
        }
        add_item(&mut data, id, properties);
    }
    data.unless_empty()
}

fn embedded_json(text: &str) -> Result<String, ForeignError> {
    let sections = TextResource::parse(text)?.sections.into_iter();
    let mut properties = sections.flat_map(|it| it.properties);
    match properties.find(|(name, _)| name == "json_data") {
        Some((_, Literal::Text(json))) => Ok(json),
        _ => Err(ForeignError::NotProtoset("it has no json_data".to_owned())),
    }
}

fn parse_json(text: &str) -> Result<Value, ForeignError> {
    let mut reader =
        Deserializer::from_slice_with_options(text.as_bytes(), false, true, true, false, false);
    reader.set_ignore_trailing_commas(true);
    let json = Value::deserialize(&mut reader)?;
    reader.end()?;
    Ok(json)
}

fn prototypes_of(json: &Value) -> Result<BTreeMap<&str, &Prototype>, ForeignError> {
    let wrong = |cause: String| Err(ForeignError::NotProtoset(cause));
    let listed: Vec<_> = match json {
        Value::Object(all) => all.iter().map(|(id, it)| (Some(&**id), it)).collect(),
        Value::Array(all) => all.iter().map(|it| (it["id"].as_str(), it)).collect(),
        _ => return wrong("it holds neither an object nor an array".to_owned()),
    };
    let mut prototypes = BTreeMap::new();
    for (number, (id, prototype)) in (1..).zip(listed) {
        let Some(id) = id else {
            return wrong(format!("entry {number} has no \"id\" that is text"));
        };
        let Value::Object(prototype) = prototype else {
            return wrong(format!("\"{}\" is not an object", excerpt(id)));
        };
        if prototypes.insert(id, prototype).is_some() {
            return wrong(format!("two entries have the id \"{}\"", excerpt(id)));
        }
    }
    Ok(prototypes)
}

/// A prototype, then its parent, and so on.
fn ancestry<'a>(
    id: &str,
    prototypes: &BTreeMap<&str, &'a Prototype>,
) -> Result<Vec<&'a Prototype>, ForeignError> {
    let (mut chain, mut child) = (vec![prototypes[id]], id);
    while let Some(parent) = chain.last().and_then(|&it| it.get("inherits")) {
        let Some((name, prototype)) = parent.as_str().and_then(|it| prototypes.get_key_value(it))
        else {
            let parent = excerpt(parent.to_string().trim_matches('"'));
            return Err(ForeignError::NoParent(excerpt(child), parent));
        };
        if chain.len() > limits::CHAIN {
            return Err(ForeignError::EndlessInheritance(excerpt(id)));
        }
        chain.push(prototype);
        child = name;
    }
    Ok(chain)
}

/// GLoot writes Godot's values as text, such as `"Vector2i(2, 2)"`.
fn property_value(name: &str, value: &Value) -> Literal {
    let is_prose = matches!(name, "name" | "description");
    let written = value.as_str().filter(|_| !is_prose);
    let parsed = written.and_then(|it| Literal::parse(it).ok());
    (parsed.filter(is_godots)).unwrap_or_else(|| literal_of(value))
}

/// Godot does not read text without quotes, so to GLoot a value such as `[rare]` is text.
fn is_godots(value: &Literal) -> bool {
    let mut is_valid = !value.is_null();
    value.for_each(&mut |it| {
        is_valid &= match it {
            Literal::Word(word) => Meaning::of(word) != Meaning::Text,
            Literal::Call(name, _) => !name.is_empty(),
            _ => true,
        };
    });
    is_valid
}

/// The JSON reader limits the depth.
fn literal_of(value: &Value) -> Literal {
    match value {
        Value::String(text) => Literal::text(text),
        Value::Array(items) => Literal::List(items.iter().map(literal_of).collect()),
        Value::Object(entries) => {
            Literal::properties(entries.iter().map(|(key, it)| (&**key, literal_of(it))))
        }
        plain => Literal::word(plain),
    }
}

fn add_item(data: &mut ForeignData, id: &str, mut properties: BTreeMap<&str, Literal>) {
    let sides = ["width", "height"].map(|side| properties.remove(side));
    if sides.iter().any(Option::is_some) {
        let sides = sides.map(|side| side.unwrap_or_else(|| Literal::word(1)));
        (properties.entry("size")).or_insert(Literal::List(sides.into()));
    }
    let mut fields = Vec::new();
    for (name, value) in properties {
        match name {
            "id" | "inherits" => {}
            "name" => fields.push(field("display_name", value)),
            "image" => fields.push(field("icon", value)),
            "max_stack_size" => fields.push(field("max_stack", value)),
            "size" => fields.push(field(SIZE, value)),
            "description" | "weight" => fields.push(field(name, value)),
            "stack_size" | "rotated" | "positive_rotation" | "grid_position" => {
                let loss = format!("\"{name}\" is left out, since each stack has its own here");
                data.note("Item", id, loss);
            }
            _ => fields.extend(data.metadata(id, name, &value)),
        }
    }
    data.add(RecordClass::Item, id, fields);
}
