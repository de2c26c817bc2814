//! The mistakes of everything in the catalogue, and those between its entries.

use std::collections::BTreeMap;

use godot::classes::ResourceLoader;
use godot::prelude::*;
use ns_backpack_core::limits;

use super::registry::describe;
use super::{all, scan};
use crate::items::filter::filter_problems;
use crate::items::{ItemDefinition, NsAffix, NsItemFilter, NsItemPreset, NsRarity};

/// Each line starts with the file that it is about.
pub(super) fn problems() -> Vec<String> {
    let findings = scan::findings();
    let mut lines = findings.problems;
    let mut add = |resource: Gd<Resource>, problems: Vec<String>| {
        let name = describe(&resource);
        lines.extend(problems.iter().map(|problem| format!("{name}: {problem}")));
    };
    let items = all::<ItemDefinition>();
    let id_of = |item: &Gd<ItemDefinition>| item.bind().get_resolved_id().to_string();
    let mut owners = items.iter().map(|it| (id_of(it), it.clone())).collect();
    for item in items {
        let mut problems = ItemDefinition::problems(&item);
        problems.extend(claim_former_ids(&item, &mut owners));
        add(item.upcast(), problems);
    }
    for affix in all::<NsAffix>() {
        let problems = affix.bind().problems();
        add(affix.upcast(), problems);
    }
    for rarity in all::<NsRarity>() {
        let (count, most) = (rarity.bind().affix_count, limits::AFFIXES as i64);
        if !(0..=most).contains(&count) {
            let problem = format!("affix_count is {count}, but must be 0 to {most}");
            add(rarity.upcast(), vec![problem]);
        }
    }
    let load = |path: &String| ResourceLoader::singleton().load(path);
    for resource in findings.unlisted.iter().filter_map(load) {
        add(resource.clone(), unlisted_problems(resource));
    }
    lines
}

fn claim_former_ids(
    item: &Gd<ItemDefinition>,
    owners: &mut BTreeMap<String, Gd<ItemDefinition>>,
) -> Vec<String> {
    let former_ids = item.bind().list_former_ids();
    let clash = |id: String| {
        let owner = owners.entry(id.clone()).or_insert_with(|| item.clone());
        let name = (owner != item).then(|| owner.bind().describe())?;
        Some(format!("its former id \"{id}\" leads to {name} instead"))
    };
    former_ids.into_iter().filter_map(clash).collect()
}

fn unlisted_problems(resource: Gd<Resource>) -> Vec<String> {
    match_class! { resource,
        preset @ NsItemPreset => {
            Vec::from_iter(NsItemPreset::to_core(&preset).err().map(|it| it.to_string()))
        },
        filter @ NsItemFilter => match filter.bind().to_core() {
            Ok(filter) => filter_problems(&filter),
            Err(error) => vec![error.to_string()],
        },
        _ => Vec::new(),
    }
}
