//! Affixes, and which of them an item may roll.

use godot::prelude::*;
use ns_backpack_core::{Affix, AffixRoll, limits};

use super::filter::{FilterError, filter_problems};
use super::naming::{NAME_MARK, resolved_id};
use super::stats::NsStatRange;
use super::{NsItemFilter, NsRarity, catalog};
use crate::convert::{ExportedArray, to_name};

super::resource! {
    /// Something that one item can roll, such as "Keen" or "of the Bear". Save it in an item folder.
    ///
    /// An item keeps the values that it rolled, even if the affix is later changed or removed.
    NsAffix {
        /// Its name on the network and in saves, so keep it stable. If empty, the base name of its
        /// file counts.
        #[export]
        id: StringName => get_id, set_id,
        /// What it makes of the item's name: "Keen {name}", or "{name} of the Bear". It is translated
        /// first. Without `{name}` it is put in front, and if it is empty the name stays.
        #[export]
        display_name: GString => get_display_name, set_display_name,
        /// An item has at most one affix of a group. An empty name is no group.
        #[export]
        group: StringName => get_group, set_group,
        /// Its chance beside the other affixes. At 0 a rarity never picks it.
        #[export(range = (0.0, 100.0, 0.001, or_greater))]
        #[init(val = 1.0)]
        weight: f64 => get_weight, set_weight,
        /// The items that can have it. Without a filter, all can.
        #[export]
        filter: Option<Gd<NsItemFilter>> => get_filter, set_filter,
        /// The lowest level of a roll at which a rarity picks it.
        #[export(range = (0.0, 100.0, 1.0, or_greater))]
        level: i64 => get_level, set_level,
        /// What it does to the item's stats.
        #[export]
        modifiers: ExportedArray<Option<Gd<NsStatRange>>> => get_modifiers, set_modifiers,
    }
}

#[godot_api(secondary)]
impl NsAffix {
    /// `id`, or else the base name of its file. Empty if it has neither.
    #[func]
    pub fn get_resolved_id(&self) -> StringName {
        resolved_id(&self.id, &self.base())
    }
}

impl NsAffix {
    fn to_core(&self) -> Result<Affix, FilterError> {
        let filter = self.filter.as_ref().map(|it| it.bind().to_core());
        let ranges = self.modifiers.values::<Gd<NsStatRange>>();
        Ok(Affix {
            id: to_name(&self.get_resolved_id()),
            group: to_name(&self.group),
            weight: self.weight,
            filter: filter.transpose()?.unwrap_or_default(),
            level: self.level,
            ranges: ranges.map(|range| range.bind().to_core()).collect(),
        })
    }

    pub(super) fn problems(&self) -> Vec<String> {
        let affix = match self.to_core() {
            Ok(affix) => affix,
            Err(error) => return vec![error.to_string()],
        };
        let mut problems = filter_problems(&affix.filter);
        if self.display_name.contains("{") && !self.display_name.contains(NAME_MARK) {
            problems.push(format!("its name has no {NAME_MARK}, so it is a prefix"));
        }
        if !(self.weight.is_finite() && self.weight >= 0.0) {
            problems.push(format!("weight is {}, but must be 0 or more", self.weight));
        }
        let ranges = self.modifiers.values::<Gd<NsStatRange>>();
        problems.extend(ranges.filter_map(|it| it.bind().size_problem()));
        for [least, most] in &affix.ranges {
            let stat = &least.stat;
            if stat.is_empty() {
                problems.push("a modifier names no stat".to_owned());
            } else if least.flat > most.flat || least.percent > most.percent {
                problems.push(format!("the minimum of \"{stat}\" is above its maximum"));
            }
        }
        problems
    }
}

/// A rarity picks its number from `affixes`, or from all known ones if there are none. Without a
/// rarity, each is taken. An affix that cannot be used is reported and left out.
pub fn affix_roll(rarity: Option<&Gd<NsRarity>>, affixes: &[Gd<NsAffix>], level: i64) -> AffixRoll {
    let count = rarity.map(|it| usize::try_from(it.bind().affix_count).unwrap_or(0));
    let pool = match count {
        Some(0) => Vec::new(),
        Some(_) if affixes.is_empty() => catalog::all(),
        _ => (affixes.iter().filter(|it| catalog::note_used(it)).cloned()).collect(),
    };
    let convert = |affix: &Gd<NsAffix>| {
        let affix = affix.bind();
        let report = |error: &_| {
            let id = affix.get_resolved_id();
            godot_error!("The affix \"{id}\" is left out, because {error}.");
        };
        affix.to_core().inspect_err(report).ok()
    };
    let pool: Vec<_> = pool.iter().filter_map(convert).collect();
    let (wanted, most) = (pool.len().min(count.unwrap_or(usize::MAX)), limits::AFFIXES);
    if wanted > most {
        godot_warn!("An item is to get {wanted} affixes, but has {most} at most.");
    }
    AffixRoll { pool, count, level }
}
