//! Writes a folder's items as a table.

use std::collections::BTreeSet;

use godot::classes::FileAccess;
use godot::prelude::*;
use ns_backpack_tables::{RecordClass, check_file_size, write_sheet};

use super::classes::{TableClass, TableProperty, fragments_of};
use super::columns::{EMBEDDED, TableColumn};
use super::describing::TableContext;
use super::error::TableError;
use super::files;

/// Godot takes any `.csv` file of a project for translations, unless it is told to keep it as it is.
const KEEP_AS_IT_IS: &str = "[remap]\n\nimporter=\"keep\"\n";

pub fn export(path: &GString, folder: &GString) -> Result<(), TableError> {
    let (path, context) = (
        files::locate(path)?,
        TableContext::new(files::locate(folder)?)?,
    );
    if !context.folder.exists() {
        return Err(TableError::NoFolder(context.folder.path));
    }
    let items = context.folder.all(RecordClass::Item);
    let columns = list_columns(&context);
    let row = |(id, item): (&String, _)| {
        let others = columns[1..].iter().map(|it| cell(&context, item, it));
        [Some(id.clone())].into_iter().chain(others).collect()
    };
    let headers: Vec<_> = columns.iter().map(TableColumn::name).collect();
    let bytes = write_sheet(&headers, items.iter().map(row))?;
    files::write(&path, &bytes)?;
    if let Err(error) = check_file_size(bytes.len() as u64) {
        godot_warn!("{path} cannot be imported again, so export its folders one by one. {error}");
    }
    let settings = format!("{path}.import");
    let is_imported = files::is_in_project(&path) && path.to_lowercase().ends_with(".csv");
    match is_imported && !FileAccess::file_exists(&settings) {
        true => files::write(&settings, KEEP_AS_IT_IS.as_bytes()),
        false => Ok(()),
    }
}

/// The id is the first.
fn list_columns(context: &TableContext) -> Vec<TableColumn> {
    let items = || context.folder.all(RecordClass::Item).values();
    let mut own = context.class_of(RecordClass::Item).properties.clone();
    own.sort_by_key(|it| it.name != "id");
    let mut columns: Vec<_> = own.into_iter().map(TableColumn::Own).collect();
    for class in context.classes.fragments_in_use() {
        let column = |it: &_| TableColumn::OfFragment(class.clone(), Clone::clone(it));
        let values: Vec<_> = class.properties.iter().map(column).collect();
        // Its cells alone would say that the item does not have it.
        let has_blank = items().any(|item| {
            find_fragment(item, &class).is_some()
                && values.iter().all(|it| cell(context, item, it).is_none())
        });
        columns.extend(has_blank.then(|| TableColumn::Presence(class.clone())));
        columns.extend(values);
    }
    let names = |item: &Gd<Resource>| Vec::from_iter(item.get_meta_list().iter_shared());
    let names: BTreeSet<_> = items().flat_map(names).map(|it| it.to_string()).collect();
    let public = names.iter().filter(|it| !it.starts_with('_'));
    columns.extend(public.map(|it| TableColumn::Own(TableProperty::of_metadata(it))));
    columns
}

fn find_fragment(item: &Gd<Resource>, class: &TableClass) -> Option<Gd<Resource>> {
    let mut fragments = fragments_of(item).into_iter().flatten();
    fragments.find(|it| class.is_class_of(it))
}

fn cell(context: &TableContext, item: &Gd<Resource>, column: &TableColumn) -> Option<String> {
    let owner = (column.fragment()).map_or(Some(item.clone()), |it| find_fragment(item, it))?;
    let Some(property) = column.property() else {
        return Some(true.to_string());
    };
    let describe = |it: &Variant| context.describe(it, &property.value_type);
    let Some(value) = describe(&owner.get(&property.name)) else {
        return Some(EMBEDDED.to_owned());
    };
    let is_blank = value.is_empty() && describe(&property.default).as_ref() == Some(&value);
    (!is_blank).then(|| column.cell_form().write(&value))
}
