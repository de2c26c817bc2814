//! What the name of a column stands for.

use std::rc::Rc;

use ns_backpack_tables::{CellForm, excerpt, find_name, suggest_name};

use super::classes::{METADATA, TableClass, TableClasses, TableProperty};
use super::error::FieldError;

/// The cell of a value that a table cannot hold, such as a mesh that has no file of its own.
pub const EMBEDDED: &str = "(embedded)";

#[derive(Clone)]
pub enum TableColumn {
    /// A property of the resource itself.
    Own(Rc<TableProperty>),
    OfFragment(Rc<TableClass>, Rc<TableProperty>),
    /// Whether the item has the fragment.
    Presence(Rc<TableClass>),
}

impl TableColumn {
    pub fn find(
        header: &str,
        class: &TableClass,
        classes: &TableClasses,
    ) -> Result<Self, FieldError> {
        let start = header.split_at_checked(METADATA.len());
        if let Some((_, name)) = start.filter(|(it, _)| it.eq_ignore_ascii_case(METADATA)) {
            let is_valid = name.starts_with(|it: char| it.is_ascii_alphabetic())
                && (name.chars()).all(|it| it.is_ascii_alphanumeric() || it == '_');
            let column = is_valid.then(|| Self::Own(TableProperty::of_metadata(name)));
            return column.ok_or(FieldError::BadMetadataName);
        }
        let dotted = header.split_once('.');
        if let Some(index) = find_name(header, class.names()).filter(|_| dotted.is_none()) {
            return Ok(Self::Own(class.properties[index].clone()));
        }
        let names = classes.fragment_names();
        let fragment = |name| classes.get(names[find_name(name, names.iter().copied())?]);
        let Some((name, property)) = dotted else {
            return fragment(header).map(Self::Presence).ok_or_else(|| {
                let known = class.names().chain(names.iter().copied());
                FieldError::UnknownColumn(suggest_name(header, known))
            });
        };
        let fragment = fragment(name).ok_or_else(|| {
            FieldError::UnknownFragment(excerpt(name), suggest_name(name, names.iter().copied()))
        })?;
        let property = find_property(&fragment, property)?.clone();
        Ok(Self::OfFragment(fragment, property))
    }

    pub fn name(&self) -> String {
        match self {
            Self::Own(property) => property.name.clone(),
            Self::OfFragment(class, property) => format!("{}.{}", class.name, property.name),
            Self::Presence(class) => class.name.clone(),
        }
    }

    pub fn property(&self) -> Option<&TableProperty> {
        match self {
            Self::Own(property) | Self::OfFragment(_, property) => Some(property),
            Self::Presence(_) => None,
        }
    }

    pub fn fragment(&self) -> Option<&Rc<TableClass>> {
        match self {
            Self::Own(_) => None,
            Self::OfFragment(class, _) | Self::Presence(class) => Some(class),
        }
    }

    pub fn cell_form(&self) -> CellForm {
        let property = self.property();
        property.map_or(CellForm::Other, |it| it.value_type.cell_form())
    }
}

pub fn find_property<'a>(
    class: &'a TableClass,
    name: &str,
) -> Result<&'a Rc<TableProperty>, FieldError> {
    let index = find_name(name, class.names()).ok_or_else(|| {
        let suggestion = suggest_name(name, class.names());
        FieldError::UnknownProperty(class.name.clone(), excerpt(name), suggestion)
    })?;
    Ok(&class.properties[index])
}
