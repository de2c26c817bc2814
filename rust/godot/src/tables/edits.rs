//! How one row differs from its resource.

use std::collections::BTreeMap;
use std::rc::Rc;

use godot::prelude::*;
use ns_backpack_tables::Literal;

use super::classes::{TableClass, TableProperty, fragments_of, fragments_property};
use super::columns::TableColumn;
use super::error::FieldError;
use super::making::{ValueMaker, copy_of, to_flag};

pub enum CellContent {
    /// The property's default.
    Empty,
    /// The export could not write the value, so it stays as it is.
    Embedded,
    Value(Literal),
}

pub type RowCell<'a> = (&'a TableColumn, CellContent);

/// The new value of a column. That of a fragment's presence is a `bool`.
pub struct ColumnEdit {
    pub column: TableColumn,
    pub value: Variant,
}

#[derive(Default)]
pub struct RowEdits {
    pub edits: Vec<ColumnEdit>,
    /// Each with its column.
    pub errors: Vec<(String, FieldError)>,
    pub warnings: Vec<(String, String)>,
}

impl RowEdits {
    pub fn new(resource: &Gd<Resource>, cells: &[RowCell], maker: &ValueMaker) -> Self {
        let (mut row, mut by_class) = (Self::default(), BTreeMap::<_, Vec<_>>::new());
        for cell in cells {
            match cell.0.fragment() {
                Some(class) => by_class.entry(&class.name).or_default().push(cell),
                None => row.compare(Some(resource), cell, maker),
            }
        }
        let fragments = fragments_of(resource);
        for cells in by_class.values() {
            row.compare_fragment(&fragments, cells, maker);
        }
        row
    }

    fn compare_fragment(
        &mut self,
        fragments: &[Option<Gd<Resource>>],
        cells: &[&RowCell],
        maker: &ValueMaker,
    ) {
        let Some(class) = cells[0].0.fragment() else {
            return;
        };
        let presence = TableColumn::Presence(class.clone());
        let fragment = find_fragment(fragments, class).and_then(|it| fragments[it].as_ref());
        let is_wanted = match wants_fragment(class, cells) {
            Ok(is_wanted) => is_wanted,
            Err(error) => return self.errors.push((presence.name(), error)),
        };
        // Empty cells say nothing about a fragment of a subclass, which has columns of its own.
        let is_exact = fragment.is_some_and(|it| class.is_class_of(it));
        if is_wanted != Some(true) && !is_exact {
            return;
        }
        if let Some(is_wanted) = is_wanted.filter(|it| *it != fragment.is_some()) {
            let (column, value) = (presence, is_wanted.to_variant());
            self.edits.push(ColumnEdit { column, value });
        }
        if is_wanted == Some(false) {
            return;
        }
        let before = self.edits.len();
        (cells.iter()).for_each(|cell| self.compare(fragment, cell, maker));
        if let Some(shared) = fragment.filter(|it| !it.is_built_in() && self.edits.len() > before) {
            let path = shared.get_path();
            let warning = format!("the item now has its own copy of {path}, which is unchanged");
            self.warnings.push((class.name.clone(), warning));
        }
    }

    /// `owner` is `None` for a fragment that is still to be made.
    fn compare(&mut self, owner: Option<&Gd<Resource>>, cell: &RowCell, maker: &ValueMaker) {
        let (column, content) = cell;
        let Some(property) = column.property() else {
            return;
        };
        let current = owner.map_or_else(|| property.default.clone(), |it| it.get(&property.name));
        let describe = |value: &Variant| maker.context.describe(value, &property.value_type);
        let current = describe(&current);
        let value = match content {
            CellContent::Empty => Ok(copy_of(&property.default)),
            CellContent::Embedded if current.is_none() => return,
            CellContent::Embedded => {
                let warning = "the table does not hold this embedded value, so it is not set";
                return self.warnings.push((column.name(), warning.to_owned()));
            }
            // An untouched cell loads and checks nothing.
            CellContent::Value(literal) if current.as_ref() == Some(literal) => return,
            CellContent::Value(literal) => maker.make_for(property, literal),
        };
        match value {
            Ok(value) if current.is_some() && describe(&value) == current => {}
            Ok(value) => self.edits.push(ColumnEdit {
                column: (*column).clone(),
                value,
            }),
            Err(error) => self.errors.push((column.name(), error)),
        }
    }
}

/// `None` if the row does not say: its cells are empty, but the fragment has values beyond them.
fn wants_fragment(class: &TableClass, cells: &[&RowCell]) -> Result<Option<bool>, FieldError> {
    let values = cells
        .iter()
        .filter(|(column, _)| column.property().is_some());
    let is_filled = (values.clone()).any(|(_, it)| !matches!(it, CellContent::Empty));
    match cells.iter().find(|(column, _)| column.property().is_none()) {
        Some((_, CellContent::Value(answer))) => match to_flag(answer)? {
            false if is_filled => Err(FieldError::FilledButAbsent),
            answer => Ok(Some(answer)),
        },
        _ if is_filled => Ok(Some(true)),
        _ => Ok((values.count() == class.properties.len()).then_some(false)),
    }
}

/// The first of exactly this class, or else of a subclass.
fn find_fragment(fragments: &[Option<Gd<Resource>>], class: &TableClass) -> Option<usize> {
    let find = |is_it: fn(&TableClass, &Gd<Resource>) -> bool| {
        (fragments.iter()).position(|it| it.as_ref().is_some_and(|it| is_it(class, it)))
    };
    find(TableClass::is_class_of).or_else(|| find(TableClass::is_script_of))
}

/// A shallow copy.
pub fn duplicate(resource: &Gd<Resource>) -> Gd<Resource> {
    resource.duplicate_resource()
}

/// The properties of `resource` after the edits. It is not touched, and neither are its fragments,
/// which other items may share.
pub fn new_values<'a>(
    resource: &Gd<Resource>,
    edits: impl Iterator<Item = &'a ColumnEdit>,
) -> Vec<(String, Variant)> {
    let (mut values, old) = (Vec::new(), fragments_of(resource));
    let mut fragments = old.clone();
    for ColumnEdit { column, value } in edits {
        let index = column
            .fragment()
            .and_then(|it| find_fragment(&fragments, it));
        match (column, index) {
            (TableColumn::Own(property), _) => values.push((property.name.clone(), value.clone())),
            (TableColumn::Presence(class), _) if value.booleanize() => {
                fragments.push(new_fragment(class));
            }
            (TableColumn::Presence(_), Some(index)) => drop(fragments.remove(index)),
            (TableColumn::OfFragment(_, property), Some(index)) => {
                let is_original = old.contains(&fragments[index]);
                if let Some(fragment) = &mut fragments[index] {
                    set_on_fragment(fragment, is_original, property, value);
                }
            }
            (_, None) => {}
        }
    }
    values.extend((fragments != old).then(|| fragments_property(&fragments)));
    values
}

fn new_fragment(class: &Rc<TableClass>) -> Option<Gd<Resource>> {
    let mut fragment = class.instantiate()?;
    if fragment.get_name().is_empty() {
        // The inspector shows it in the list of fragments.
        let name = class.name.trim_end_matches("Fragment");
        fragment.set_name(&GString::from(name).capitalize());
    }
    Some(fragment)
}

fn set_on_fragment(
    fragment: &mut Gd<Resource>,
    is_original: bool,
    property: &TableProperty,
    value: &Variant,
) {
    if is_original {
        let id = fragment.get_scene_unique_id();
        *fragment = duplicate(fragment);
        // With the same id, only the lines that changed differ in the file.
        if !id.is_empty() {
            fragment.set_scene_unique_id(&id);
        }
    }
    fragment.set(&property.name, value);
}
