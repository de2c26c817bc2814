//! The files that a resource names, to find loops among them.

use godot::prelude::*;
use ns_backpack_tables::limits;

use super::classes::stored_properties;

pub fn named_files(value: &Variant) -> Vec<Gd<Resource>> {
    files_in(value, 0)
}

pub fn files_named_by(resource: &Gd<Resource>) -> Vec<Gd<Resource>> {
    files_under(resource, 0)
}

fn files_under(resource: &Gd<Resource>, depth: usize) -> Vec<Gd<Resource>> {
    let properties = stored_properties(resource).into_iter();
    let values = properties.map(|(name, _)| resource.get(&name));
    values.flat_map(|it| files_in(&it, depth + 1)).collect()
}

/// The items that a value holds, and the other files that could hold items.
fn files_in(value: &Variant, depth: usize) -> Vec<Gd<Resource>> {
    if depth > limits::NESTING {
        return Vec::new();
    }
    let inside = |it: Variant| files_in(&it, depth + 1);
    if let Ok(array) = value.try_to::<AnyArray>() {
        return array.iter_shared().flat_map(inside).collect();
    }
    if let Ok(dictionary) = value.try_to::<AnyDictionary>() {
        let entries = dictionary.iter_shared().flat_map(|(key, it)| [key, it]);
        return entries.flat_map(inside).collect();
    }
    let could_hold_items = |it: &Gd<Resource>| {
        let class = it.get_class();
        it.get_script().is_some() || class.begins_with("Ns") || class == "ItemDefinition"
    };
    match value.try_to::<Gd<Resource>>().ok().filter(could_hold_items) {
        Some(file) if !file.is_built_in() || file.is_class("ItemDefinition") => vec![file],
        Some(embedded) => files_under(&embedded, depth),
        None => Vec::new(),
    }
}
