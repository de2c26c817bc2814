//! The mistakes of everything in the catalogue, and those between its entries.

use std::collections::BTreeMap;

use godot::classes::ResourceLoader;
use godot::prelude::*;
use ns_backpack_core::find_misfit;

use super::batch::ScanProblem;
use super::registry::describe;
use super::{all, scan};
use crate::items::filter::filter_problems;
use crate::items::{
    ItemDefinition, NsAffix, NsItemFilter, NsItemPreset, NsLootTable, NsRarity, NsRecipe,
};

/// Each line starts with the file that it is about.
pub(super) fn problems() -> Vec<String> {
    let findings = scan::findings();
    let mut lines = Vec::from_iter(findings.problems().into_iter().map(|it| it.text));
    let mut add = |resource: Gd<Resource>, clashes: Vec<String>| {
        let (name, problems) = (
            describe(&resource),
            [problems_of(resource), clashes].concat(),
        );
        lines.extend(problems.iter().map(|problem| format!("{name}: {problem}")));
    };
    for (item, clashes) in former_id_clashes() {
        add(item.upcast(), clashes);
    }
    let affixes = all::<NsAffix>().into_iter().map(Gd::upcast);
    let rarities = all::<NsRarity>().into_iter().map(Gd::upcast);
    let recipes = all::<NsRecipe>().into_iter().map(Gd::upcast);
    let load = |path: &String| ResourceLoader::singleton().load(path);
    let unlisted = findings.unlisted.iter().filter_map(load);
    for resource in affixes.chain(rarities).chain(recipes).chain(unlisted) {
        add(resource, Vec::new());
    }
    lines
}

/// The ids that clash, and the files that cannot be read.
pub fn scan_problems() -> Vec<ScanProblem> {
    scan::findings().problems()
}

/// Every item, with those of its former ids that lead to another.
pub fn former_id_clashes() -> Vec<(Gd<ItemDefinition>, Vec<String>)> {
    let items = all::<ItemDefinition>();
    let id_of = |item: &Gd<ItemDefinition>| item.bind().get_resolved_id().to_string();
    let mut owners = items.iter().map(|it| (id_of(it), it.clone())).collect();
    let with_clashes = |item| {
        let clashes = claim_former_ids(&item, &mut owners);
        (item, clashes)
    };
    items.into_iter().map(with_clashes).collect()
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

/// The mistakes that one resource has by itself.
pub fn problems_of(resource: Gd<Resource>) -> Vec<String> {
    match_class! { resource,
        item @ ItemDefinition => ItemDefinition::problems(&item),
        affix @ NsAffix => affix.bind().problems(),
        rarity @ NsRarity => rarity.bind().problems(),
        recipe @ NsRecipe => NsRecipe::problems(&recipe),
        table @ NsLootTable => NsLootTable::problems(&table),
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

/// As [`problems_of`], and a preset is also tried out.
pub(super) fn problems_in_inspector(resource: Gd<Resource>) -> Vec<String> {
    let preset = resource.clone().try_cast().ok();
    let misfit = preset.and_then(|it| find_misfit(&NsItemPreset::to_core(&it).ok()?));
    let mut problems = problems_of(resource);
    problems.extend(misfit.map(|it| it.to_string()));
    problems
}
