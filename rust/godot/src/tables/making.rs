//! From what a file says to a value of a property's type.

use std::cell::Cell;

use godot::global::type_convert;
use godot::prelude::*;
use ns_backpack_tables::{Literal, Meaning, excerpt, find_name, limits};

use super::classes::{TableClass, TableProperty};
use super::columns::find_property;
use super::describing::TableContext;
use super::error::FieldError;
use super::named_file;
use super::tuples::{count_parts, has_whole_parts, make_tuple, name_of_type};
use super::value_type::{NumberRange, ValueType};
use crate::convert::from_text;

/// A resource takes the memory of many plain values.
const VALUES_PER_RESOURCE: usize = 8;

type Made = Result<Variant, FieldError>;

pub struct ValueMaker<'a> {
    pub context: &'a TableContext,
    /// How many the whole import has made.
    pub count: &'a Cell<usize>,
}

fn convert(value: impl ToGodot, kind: VariantType) -> Variant {
    type_convert(&value.to_variant(), kind.ord().into())
}

fn quote(literal: &Literal) -> String {
    let text = literal.as_text().map(excerpt);
    text.unwrap_or_else(|| excerpt(&literal.to_string()))
}

/// A copy that shares no array or dictionary with `value`, and has the same element types.
pub fn copy_of(value: &Variant) -> Variant {
    match value.get_type() {
        VariantType::ARRAY | VariantType::DICTIONARY => value.call("duplicate", &[]),
        _ => value.clone(),
    }
}

pub fn to_flag(literal: &Literal) -> Result<bool, FieldError> {
    (literal.to_flag()).ok_or_else(|| FieldError::WrongType(quote(literal), "true or false".into()))
}

impl ValueMaker<'_> {
    pub fn make_for(&self, property: &TableProperty, literal: &Literal) -> Made {
        let value = self.make(literal, &property.value_type)?;
        let kind = value.get_type();
        let is_collection = [VariantType::ARRAY, VariantType::DICTIONARY].contains(&kind);
        let is_any = matches!(property.value_type, ValueType::Any);
        if !is_collection || is_any || property.default.get_type() != kind {
            return Ok(value);
        }
        // A script's typed array refuses an untyped one.
        let typed = copy_of(&property.default);
        typed.call("assign", &[value]);
        Ok(typed)
    }

    fn spend(&self, values: usize) -> Result<(), FieldError> {
        self.count.update(|count| count + values);
        let is_within = self.count.get() <= limits::VALUES;
        is_within.then_some(()).ok_or(FieldError::TooManyValues)
    }

    fn make(&self, literal: &Literal, value_type: &ValueType) -> Made {
        self.spend(1)?;
        let wrong = |wanted: &str| FieldError::WrongType(quote(literal), wanted.to_owned());
        Ok(match value_type {
            ValueType::Any => self.make_any(literal)?,
            ValueType::Flag => to_flag(literal)?.to_variant(),
            ValueType::Whole(range) => {
                let number = literal.to_whole().ok_or_else(|| wrong("a whole number"))?;
                check_range(literal, number as f64, range)?;
                number.to_variant()
            }
            ValueType::Real(range) => {
                let number = literal.to_real().filter(|it| !it.is_nan());
                let number = number.ok_or_else(|| wrong("a number"))?;
                check_range(literal, number, range)?;
                number.to_variant()
            }
            ValueType::Choice(options, false) => choose(literal, options)?.to_variant(),
            ValueType::Choice(options, true) => {
                let mut flags = literal
                    .as_list()
                    .unwrap_or(std::slice::from_ref(literal))
                    .iter();
                let bits = |it: &Literal| it.to_whole().map_or_else(|| choose(it, options), Ok);
                let all = flags.try_fold(0, |all, it| bits(it).map(|bits| all | bits));
                all?.to_variant()
            }
            ValueType::Text(kind, options) => {
                let text = literal.as_text().ok_or_else(|| wrong("text"))?;
                let names = options.iter().map(String::as_str);
                let text = match options.is_empty() || text.is_empty() {
                    true => text,
                    false => &options[find_choice(literal, names)?],
                };
                convert(from_text(text), *kind)
            }
            ValueType::Tuple(kind) => make_tuple(*kind, literal).ok_or_else(|| {
                let whole = if has_whole_parts(*kind) { "whole " } else { "" };
                let (name, parts) = (name_of_type(*kind), count_parts(*kind).unwrap_or_default());
                wrong(&format!("a {name}, which is {parts} {whole}numbers"))
            })?,
            ValueType::List(kind, element) => {
                let items = literal.as_list().ok_or_else(|| wrong("a list"))?;
                if items.len() > limits::LIST_ENTRIES {
                    return Err(FieldError::LongList);
                }
                let items = items.iter().map(|it| self.make(it, element));
                convert(items.collect::<Result<VarArray, _>>()?, *kind)
            }
            ValueType::Map(keys, values) => match literal {
                Literal::Map(entries) => self.make_map(entries, keys, values)?,
                _ => return Err(wrong("a dictionary")),
            },
            ValueType::Resource(_) if literal.is_empty() && !matches!(literal, Literal::Map(_)) => {
                Variant::nil()
            }
            ValueType::Resource(class) => match (literal, literal.as_text()) {
                (_, Some(name)) => named_file::load(name, class, self.context)?.to_variant(),
                (Literal::Map(entries), _) => match self.context.classes.embedded_for(class) {
                    Some(class) => self.make_resource(entries, &class)?,
                    None => return Err(wrong("a file's path")),
                },
                _ => return Err(wrong(&format!("a {class} or its path"))),
            },
            ValueType::Unsupported => return Err(wrong("a value that a table can hold")),
        })
    }

    fn make_any(&self, literal: &Literal) -> Made {
        let plain = |kind| self.make(literal, &ValueType::plain(kind));
        match literal {
            Literal::Word(word) => Ok(match Meaning::of(word) {
                Meaning::Null => Variant::nil(),
                Meaning::Flag(flag) => flag.to_variant(),
                Meaning::Whole(number) => number.to_variant(),
                Meaning::Real(number) => number.to_variant(),
                Meaning::Text => from_text(word).to_variant(),
            }),
            Literal::Text(_) => plain(VariantType::STRING),
            Literal::Name(_) => plain(VariantType::STRING_NAME),
            Literal::List(_) => plain(VariantType::ARRAY),
            Literal::Map(_) => plain(VariantType::DICTIONARY),
            Literal::Call(name, arguments) => match (ValueType::named(name), &arguments[..]) {
                (Some(text @ ValueType::Text(..)), [argument]) => self.make(argument, &text),
                (Some(of @ (ValueType::Tuple(_) | ValueType::List(..))), _) => {
                    self.make(literal, &of)
                }
                _ => Err(FieldError::WrongType(
                    quote(literal),
                    "a plain value (put it in quotes if it is text)".to_owned(),
                )),
            },
        }
    }

    fn make_map(
        &self,
        entries: &[(Literal, Literal)],
        keys: &ValueType,
        values: &ValueType,
    ) -> Made {
        let mut dictionary = VarDictionary::new();
        for (written, value) in entries {
            let (key, value) = (self.make(written, keys)?, self.make(value, values)?);
            if dictionary.insert(&key, &value).is_some() {
                return Err(FieldError::RepeatedKey(quote(written)));
            }
        }
        Ok(dictionary.to_variant())
    }

    fn make_resource(&self, entries: &[(Literal, Literal)], class: &TableClass) -> Made {
        self.spend(VALUES_PER_RESOURCE)?;
        let mut resource = class.instantiate();
        for (name, value) in entries {
            let property = find_property(class, name.as_text().unwrap_or_default())?;
            let value = self.make_for(property, value)?;
            (resource.iter_mut()).for_each(|it| it.set(&property.name, &value));
        }
        Ok(resource.to_variant())
    }
}

fn check_range(literal: &Literal, number: f64, range: &NumberRange) -> Result<(), FieldError> {
    let below = range.least.filter(|it| number < *it);
    let above = range.most.filter(|it| number > *it);
    let cause = (below.map(|it| format!("under {it}, which is the least")))
        .or(above.map(|it| format!("over {it}, which is the most")));
    cause.map_or(Ok(()), |it| Err(FieldError::OutOfRange(quote(literal), it)))
}

fn find_choice<'a>(
    literal: &Literal,
    names: impl Iterator<Item = &'a str> + Clone,
) -> Result<usize, FieldError> {
    let index = (literal.as_text()).and_then(|it| find_name(it, names.clone()));
    let listed = || names.collect::<Vec<_>>().join(", ");
    index.ok_or_else(|| FieldError::NoSuchChoice(quote(literal), listed()))
}

/// By its name, or else by its number.
fn choose(literal: &Literal, options: &[(String, i64)]) -> Result<i64, FieldError> {
    let named = find_choice(literal, options.iter().map(|(name, _)| name.as_str()));
    named.map(|index| options[index].1).or_else(|error| {
        let is_listed = |number: &i64| options.iter().any(|(_, it)| it == number);
        literal.to_whole().filter(is_listed).ok_or(error)
    })
}
