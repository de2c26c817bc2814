//! Says which items.

use godot::prelude::*;
use ns_backpack_core::{DataError, DefinitionLink, Filter, Name};

use super::ItemDefinition;
use super::link::link_to;
use crate::convert::{ExportedArray, ExportedDictionary, data_from_godot, to_name};

#[derive(Debug, thiserror::Error)]
#[error("a filter's data cannot be used: {0}")]
pub struct FilterError(#[from] DataError);

super::resource! {
    /// Says which items: those that a container or slot takes, or those that a call looks for.
    ///
    /// An item matches if it meets every part that is not empty, so an empty filter matches
    /// everything.
    NsItemFilter {
        /// The item is one of these. An empty entry matches no item.
        #[export]
        definitions: ExportedArray<Option<Gd<ItemDefinition>>> => get_definitions, set_definitions,
        /// The item has at least one of these tags.
        #[export]
        any_tags: ExportedArray<StringName> => get_any_tags, set_any_tags,
        /// The item has each of these tags.
        #[export]
        all_tags: ExportedArray<StringName> => get_all_tags, set_all_tags,
        /// The item has none of these tags.
        #[export]
        no_tags: ExportedArray<StringName> => get_no_tags, set_no_tags,
        /// The item's data has these keys, with equal values. They must be plain values, or an item
        /// whose fragment has this filter cannot be used.
        #[export]
        data: ExportedDictionary<Variant, Variant> => get_data, set_data,
    }
}

impl NsItemFilter {
    pub fn to_core(&self) -> Result<Filter, FilterError> {
        let names = |tags: &ExportedArray<_>| tags.values().map(|tag| to_name(&tag)).collect();
        // Without its empty entries, a list of deleted items would match everything.
        let link = |entry: &Option<_>| entry.as_ref().map(link_to).unwrap_or_default();
        Ok(Filter {
            definitions: self.definitions.entries().iter().map(link).collect(),
            any_tags: names(&self.any_tags),
            all_tags: names(&self.all_tags),
            no_tags: names(&self.no_tags),
            data: data_from_godot(&self.data.0)?,
        })
    }
}

/// What is probably not meant in a filter that can be used.
pub(super) fn filter_problems(filter: &Filter) -> Vec<String> {
    let mut problems = Vec::new();
    if filter.definitions.contains(&DefinitionLink::default()) {
        problems.push("a filter's definitions have an empty entry".to_owned());
    }
    let both = (filter.all_tags.iter()).filter(|tag| filter.no_tags.contains(tag));
    problems.extend(both.map(|tag| format!("a filter both needs and bans the tag \"{tag}\"")));
    problems
}

/// The entries whose key is a name and whose value is a `T`. They are sorted, since peers compare
/// them.
pub(super) fn named_values<T: FromGodot>(dictionary: &AnyDictionary) -> Vec<(Name, T)> {
    let read = |(key, value): (Variant, Variant)| {
        let name = to_name(&key.try_to_relaxed().ok()?);
        Some((name, value.try_to_relaxed().ok()?))
    };
    let mut entries: Vec<_> = dictionary.iter_shared().filter_map(read).collect();
    entries.sort_by(|(first, _), (second, _)| first.cmp(second));
    entries
}

/// A node's filters by slot. One that cannot be used is reported, and lets nothing in.
pub fn slot_filters(filters: &AnyDictionary) -> Vec<(Name, Filter)> {
    let convert = |(slot, filter): (Name, Gd<NsItemFilter>)| {
        let filter = filter.bind().to_core().unwrap_or_else(|error| {
            godot_error!("The slot \"{slot}\" takes no item, because {error}.");
            Filter {
                definitions: vec![DefinitionLink::default()],
                ..Filter::default()
            }
        });
        (slot, filter)
    };
    named_values(filters).into_iter().map(convert).collect()
}
