//! From a property's value to how a table writes it.

use std::rc::Rc;

use godot::global::type_convert;
use godot::prelude::*;
use ns_backpack_tables::{Literal, RecordClass, limits};

use super::classes::{TableClass, TableClasses};
use super::error::TableError;
use super::folder::{ItemFolder, class_name};
use super::tuples::{describe_tuple, name_of_type};
use super::value_type::ValueType;
use crate::items::ItemDefinition;

/// A resource or an array may hold itself. What is written can be read again: a level here is two
/// there at most.
const DEEPEST: usize = limits::NESTING / 2 - 1;

/// A folder's resources, and the classes that its table can name.
pub struct TableContext {
    pub folder: ItemFolder,
    pub classes: TableClasses,
}

impl TableContext {
    pub fn new(folder: String) -> Result<Self, TableError> {
        let folder = ItemFolder::read(folder)?;
        let items = folder.all(RecordClass::Item).values();
        let classes = TableClasses::new(items);
        Ok(Self { folder, classes })
    }

    pub fn class_of(&self, class: RecordClass) -> Rc<TableClass> {
        let class = self.classes.get(class_name(class));
        class.expect("the library's own classes are registered")
    }

    /// `None` if a table cannot hold it.
    pub fn describe(&self, value: &Variant, value_type: &ValueType) -> Option<Literal> {
        self.describe_at(value, value_type, 0)
    }

    fn describe_at(&self, value: &Variant, of: &ValueType, depth: usize) -> Option<Literal> {
        let inner = |value: Variant, of| {
            (depth < DEEPEST).then(|| self.describe_at(&value, of, depth + 1))?
        };
        Some(match of {
            _ if value.is_nil() => Literal::null(),
            ValueType::Any => return self.describe_any(value, depth),
            ValueType::Flag => Literal::word(value.try_to::<bool>().ok()?),
            ValueType::Whole(_) => Literal::word(value.try_to_relaxed::<i64>().ok()?),
            ValueType::Real(_) => {
                let number = Literal::real(value.try_to_relaxed().ok()?);
                Literal::word(number.as_text()?.trim_end_matches(".0"))
            }
            ValueType::Choice(options, is_flags) => {
                describe_choice(value.try_to().ok()?, options, *is_flags)
            }
            ValueType::Text(..) => Literal::text(&value.stringify().to_string()),
            ValueType::Tuple(_) => match value.try_to::<Vector2i>() {
                Ok(Vector2i { x, y }) if x.min(y) > 0 => Literal::Word(format!("{x}x{y}")),
                _ => describe_tuple(value)?,
            },
            ValueType::List(_, element) => {
                let array = type_convert(value, VariantType::ARRAY.ord().into());
                let array = array.try_to::<AnyArray>().ok()?;
                let items = array.iter_shared().map(|it| inner(it, element));
                Literal::List(items.collect::<Option<_>>()?)
            }
            ValueType::Map(keys, values) => {
                let dictionary = value.try_to::<AnyDictionary>().ok()?;
                let entries = dictionary.iter_shared();
                let entries = entries.map(|(key, it)| inner(key, keys).zip(inner(it, values)));
                Literal::Map(entries.collect::<Option<_>>()?)
            }
            ValueType::Resource(declared) => match value.try_to::<Option<Gd<Resource>>>().ok()? {
                Some(resource) => self.describe_resource(&resource, declared, depth)?,
                None => Literal::null(),
            },
            ValueType::Unsupported => return None,
        })
    }

    /// The value must show its own type.
    fn describe_any(&self, value: &Variant, depth: usize) -> Option<Literal> {
        let (kind, text) = (value.get_type(), || value.stringify().to_string());
        match (kind, ValueType::plain(kind)) {
            (VariantType::FLOAT, _) => Some(Literal::real(value.try_to().ok()?)),
            (VariantType::STRING_NAME, _) => Some(Literal::Name(text())),
            (VariantType::NODE_PATH, _) => Some(Literal::Call(
                name_of_type(kind),
                vec![Literal::Text(text())],
            )),
            (VariantType::OBJECT, _) => None,
            (_, ValueType::Tuple(_)) => describe_tuple(value),
            (_, plain) => match self.describe_at(value, &plain, depth)? {
                Literal::List(items) if kind != VariantType::ARRAY => {
                    Some(Literal::Call(name_of_type(kind), items))
                }
                other => Some(other),
            },
        }
    }

    fn describe_resource(
        &self,
        resource: &Gd<Resource>,
        declared: &str,
        depth: usize,
    ) -> Option<Literal> {
        let item = resource.clone().try_cast::<ItemDefinition>();
        let id = item.ok().map(|it| it.bind().get_resolved_id().to_string());
        if let Some(id) = id.filter(|id| self.folder.find_item(id).as_ref() == Some(resource)) {
            return Some(Literal::text(&id));
        }
        if !resource.is_built_in() {
            return Some(Literal::text(&resource.get_path().to_string()));
        }
        let class = self.classes.embedded_for(declared);
        let class = class.filter(|it| it.is_class_of(resource) && depth < DEEPEST)?;
        let mut entries = Vec::new();
        for property in &class.properties {
            let describe = |it: &Variant| self.describe_at(it, &property.value_type, depth + 1);
            let value = describe(&resource.get(&property.name))?;
            if describe(&property.default).as_ref() != Some(&value) {
                entries.push((property.name.as_str(), value));
            }
        }
        Some(Literal::properties(entries))
    }
}

/// By name, if that says it all.
fn describe_choice(number: i64, options: &[(String, i64)], is_flags: bool) -> Literal {
    if !is_flags {
        let option = options.iter().find(|(_, it)| *it == number);
        return option.map_or(Literal::word(number), |(name, _)| Literal::text(name));
    }
    let set = (options.iter()).filter(|(_, bits)| *bits != 0 && number & bits == *bits);
    match set.clone().fold(0, |all, (_, bits)| all | bits) == number {
        true => Literal::List(set.map(|(name, _)| Literal::text(name)).collect()),
        false => Literal::List(vec![Literal::word(number)]),
    }
}
