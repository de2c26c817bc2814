//! What a resource is called in saves, and what an item is called on the screen.

use godot::prelude::*;
use ns_backpack_core::Stack;

use super::{catalog, resource_of};

/// Stands for the item in an affix's name.
pub(super) const NAME_MARK: &str = "{name}";

/// `id`, or else the base name of the resource's own file.
pub(super) fn resolved_id(id: &StringName, resource: &Resource) -> StringName {
    let path = resource.get_path();
    if !id.is_empty() || path.contains("::") {
        return id.clone();
    }
    StringName::from(&path.get_file().get_basename())
}

/// The name that a player reads: translated, with the affixes that the game still has.
pub fn display_name(stack: &Stack) -> GString {
    let plain = resource_of(&stack.definition).map(|it| it.bind().label());
    let affixes = stack.affixes().iter();
    let affixes = affixes.filter_map(|rolled| catalog::find_affix(&rolled.id));
    affixes.fold(plain.unwrap_or_default(), |name, affix| {
        let pattern = StringName::from(&affix.bind().display_name);
        match affix.tr(&pattern) {
            pattern if pattern.is_empty() => name,
            pattern if pattern.contains(NAME_MARK) => pattern.replace(NAME_MARK, &name),
            prefix => GString::from(&format!("{prefix} {name}")),
        }
    })
}
