//! Fragments, and what a list of them comes to.

use std::cell::RefCell;

use godot::prelude::*;
use ns_backpack_core::{DataError, Definition, Draft};
use rustc_hash::FxHashSet;

use super::built_in::{BUILT_IN, FragmentReader, Properties, SHAPE, successor_property};
use super::filter::FilterError;
use super::{ItemDefinition, resource_of};
use crate::convert::data_from_godot;
use crate::engine::{in_editor, scripts_of};
use crate::script_methods::MethodName;

const DEFAULT_DATA: &str = "_get_default_data";

/// One aspect of an item, listed in `ItemDefinition.fragments`.
///
/// The addon has fragments for shapes, containers, equipment, guns, parts, wear, freshness and stats.
/// Extend this class for a game's own, and look it up with `ItemDefinition.find_fragment()`. Its
/// script may define any of these methods:
///
/// `_can_enter(container: NsItem, item: NsItem, location: NsLocation)` returns whether `item` may go
/// into an item that has this fragment, or an `NsRefusal` code that says why not.
///
/// `_merge_data(stack: NsItem, incoming: NsItem)` returns the data of the two stacks joined. Null,
/// false or a refusal code keeps them apart.
///
/// `_get_default_data() -> Dictionary` declares the values that each item has. A default fixes the
/// type of its key.
#[derive(GodotClass)]
#[class(init, tool, base = Resource)]
pub struct ItemFragment {}

/// A mistake that makes the item unusable, since a rule would otherwise be left out.
#[derive(Debug, thiserror::Error)]
pub(super) enum FragmentError {
    #[error(transparent)]
    Filter(#[from] FilterError),
    #[error("{DEFAULT_DATA}() must return a Dictionary")]
    NoDefaults,
    #[error("{DEFAULT_DATA}() uses the item that it is declaring values for")]
    DefaultsNeedItem,
    #[error("its default data cannot be used: {0}")]
    BadDefaults(#[from] DataError),
}

fn built_in(fragment: &Gd<ItemFragment>) -> Option<(&'static str, FragmentReader)> {
    scripts_of(fragment).find_map(|script| {
        let class = script.get_global_name();
        BUILT_IN.into_iter().find(|(name, _)| class == *name)
    })
}

/// Of two fragments of one class, the first counts. `None` if it has no script.
fn class_of(fragment: &Gd<ItemFragment>) -> Option<String> {
    let script = fragment.get_script()?;
    Some(match (built_in(fragment), script.get_global_name()) {
        (Some((name, _)), _) => name.to_owned(),
        (None, name) if !name.is_empty() => name.to_string(),
        (None, _) => script.to_string(),
    })
}

/// A game drops a script that does not compile. The editor keeps it, and it then extends nothing.
fn lacks_its_script(fragment: &Gd<ItemFragment>) -> bool {
    match fragment.get_script() {
        Some(_) if !in_editor() => false,
        Some(script) if script.is_tool() => !script.can_instantiate(),
        Some(script) => script.get_instance_base_type().is_empty(),
        None => !fragment.get_path().is_empty(),
    }
}

/// The fragments of an item's kind whose scripts define `method`, in their order, each with the
/// name that it has for it.
pub fn fragments_with(
    definition: &Definition,
    method: &str,
) -> Vec<(Gd<ItemFragment>, StringName)> {
    let Some(resource) = resource_of(definition) else {
        return Vec::new();
    };
    let fragments: Vec<Gd<ItemFragment>> = resource.bind().fragments.values().collect();
    let method = MethodName::new(method);
    let with_name = |(index, fragment): (usize, &Gd<ItemFragment>)| {
        let name = method.in_script_of(fragment)?;
        let mut earlier = fragments[..index].iter();
        let is_second = earlier.any(|it| class_of(it) == class_of(fragment));
        (!is_second).then(|| (fragment.clone(), name.clone()))
    };
    fragments.iter().enumerate().filter_map(with_name).collect()
}

/// What `items` break or spoil into, and what those do in turn, less `items` themselves.
pub(super) fn successors(items: &[Gd<ItemDefinition>]) -> Vec<Gd<ItemDefinition>> {
    let mut seen: FxHashSet<_> = items.iter().map(Gd::instance_id).collect();
    let (mut found, mut waiting) = (Vec::new(), items.to_vec());
    while let Some(item) = waiting.pop() {
        let fragments = item.bind().fragments.values::<Gd<ItemFragment>>();
        let next = fragments.filter_map(|fragment| {
            let property = successor_property(built_in(&fragment)?.0)?;
            fragment.get(property).try_to::<Gd<ItemDefinition>>().ok()
        });
        for successor in next.filter(|it| seen.insert(it.instance_id())) {
            found.push(successor.clone());
            waiting.push(successor);
        }
    }
    found
}

/// Reads the shape alone, which runs none of the game's methods.
pub(super) fn read_shape(fragments: impl IntoIterator<Item = Gd<ItemFragment>>) -> Option<Draft> {
    let mut draft = Draft::default();
    for fragment in fragments {
        if let Some((SHAPE, read)) = built_in(&fragment) {
            let (fragment, problems) = (&fragment, &mut Vec::new());
            read(&mut Properties { fragment, problems }, &mut draft).ok()?;
            break;
        }
    }
    Some(draft)
}

/// Reads the fragments into `draft`, and adds the lesser mistakes to `problems`.
pub(super) fn read_into(
    draft: &mut Draft,
    fragments: &[Option<Gd<ItemFragment>>],
    problems: &mut Vec<String>,
) -> Result<(), FragmentError> {
    let (mut seen, mut defaults) = (Vec::new(), VarDictionary::new());
    for (index, fragment) in fragments.iter().enumerate() {
        if fragment.as_ref().is_some_and(lacks_its_script) {
            problems.push(format!(
                "fragment {index} is empty, because its script is missing or fails to load"
            ));
            continue;
        }
        let Some((fragment, class)) = fragment.as_ref().and_then(|it| Some((it, class_of(it)?)))
        else {
            problems.push(format!("fragment {index} is empty"));
            continue;
        };
        if seen.contains(&class) {
            problems.push(format!(
                "fragment {index} is a second {class}, and is ignored"
            ));
            continue;
        }
        seen.push(class);
        if let Some((_, read)) = built_in(fragment) {
            read(&mut Properties { fragment, problems }, draft)?;
        }
        if in_editor() && !fragment.get_script().is_some_and(|script| script.is_tool()) {
            continue;
        }
        let find = |method| MethodName::new(method).in_script_of(fragment).cloned();
        draft.abilities.has_entry_hook |= find("_can_enter").is_some();
        draft.abilities.has_merge_hook |= find("_merge_data").is_some();
        if let Some(method) = find(DEFAULT_DATA) {
            for (key, value) in declared_data(fragment, &method)?.iter_shared() {
                match defaults.contains_key(&key) {
                    true => problems.push(format!("two fragments declare the value \"{key}\"")),
                    false => defaults.set(&key, &value),
                }
            }
        }
    }
    draft.abilities.default_data = data_from_godot(&defaults)?;
    Ok(())
}

fn declared_data(
    fragment: &Gd<ItemFragment>,
    method: &StringName,
) -> Result<AnyDictionary, FragmentError> {
    // A script that adds its own item to an inventory would be asked again without end.
    thread_local!(static ASKED: RefCell<Vec<InstanceId>> = const { RefCell::new(Vec::new()) });

    let id = fragment.instance_id();
    if ASKED.with_borrow(|asked| asked.contains(&id)) {
        return Err(FragmentError::DefaultsNeedItem);
    }
    ASKED.with_borrow_mut(|asked| asked.push(id));
    let answer = fragment.clone().try_call(method, &[]);
    ASKED.with_borrow_mut(Vec::pop);
    let dictionary = answer.ok().and_then(|it| it.try_to().ok());
    dictionary.ok_or(FragmentError::NoDefaults)
}
