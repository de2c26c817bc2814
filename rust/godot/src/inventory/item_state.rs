//! What an `NsItem` tells of its wear, freshness, stats and shape, and what a filter makes of it.

use godot::prelude::*;
use ns_backpack_core::{Footprint, Modifier, Rotation, Stack};

use super::{NsItem, core_of};
use crate::convert::{Arg, from_name, from_pair};
use crate::items::{NsAffix, NsItemFilter, NsRarity, NsStatModifier, catalog, display_name};
use crate::name_cache;
use crate::sidecar::{Sidecar, SidecarEntry};

/// What the stats of an item follow from. A game may ask on every shot, so that binds nothing.
pub(super) struct StatSources {
    stack: Stack,
    of_parts: Vec<Modifier>,
}

static STATS: Sidecar<StatSources> = Sidecar::new();

impl StatSources {
    /// `None` for an item without any stat.
    pub fn of(stack: &Stack, of_parts: Vec<Modifier>) -> Option<Self> {
        let has_none = stack.definition.abilities().stats.is_empty()
            && stack.affixes().is_empty()
            && of_parts.is_empty();
        (!has_none).then(|| Self {
            stack: stack.clone(),
            of_parts,
        })
    }

    pub fn attach_to(self, item: &Gd<NsItem>) -> SidecarEntry<Self> {
        STATS.attach(item.instance_id_unchecked(), self)
    }
}

#[godot_api(secondary)]
impl NsItem {
    /// Whether it stands for an item that the player has not found yet. It then has only a place and
    /// a shape.
    #[func]
    fn is_unknown(&self) -> bool {
        self.stack()
            .is_some_and(|it| it.definition.is_placeholder())
    }

    /// What is left of its durability. 0 if it does not wear out.
    #[func]
    fn get_durability(&self) -> f64 {
        self.stack().and_then(Stack::durability).unwrap_or(0.0)
    }

    /// Its durability when new. 0 if it does not wear out.
    #[func]
    fn get_max_durability(&self) -> f64 {
        let lifespan = self
            .stack()
            .and_then(|it| it.definition.abilities().durability.as_ref());
        lifespan.map_or(0.0, |it| it.length.get())
    }

    /// Falls from 1 to 0 with `NsClock`, and goes on falling after the copy was made. It stays 1 for
    /// an item that does not spoil.
    #[func]
    pub fn get_freshness(&self) -> f64 {
        let perishable = |it: &&Stack| it.definition.abilities().perishable.is_some();
        let now = || self.inventory.as_ref().map_or(0.0, |it| core_of(it).now());
        self.stack()
            .filter(perishable)
            .map_or(1.0, |it| it.freshness(now()))
    }

    /// (base + flat modifiers) × (1 + percentages), from its affixes and mounted parts. 0 for a stat
    /// that it lacks.
    #[func(gd_self)]
    fn get_stat(this: Gd<Self>, name: StringName) -> f64 {
        let name = name_cache::converted(&name);
        STATS
            .with(&this, |it| it.stack.stat_with(&name, &it.of_parts))
            .unwrap_or(0.0)
    }

    /// Its own stats, and then those that only its affixes or parts name.
    #[func(gd_self)]
    fn get_stat_names(this: Gd<Self>) -> Array<StringName> {
        let names = STATS.with(&this, |it| it.stack.stat_names(&it.of_parts));
        names.iter().flatten().map(|name| from_name(name)).collect()
    }

    /// The modifiers of its definition, and then those that its affixes have rolled.
    #[func]
    fn get_modifiers(&self) -> Array<Gd<NsStatModifier>> {
        let modifiers = self.stack().into_iter().flat_map(Stack::modifiers);
        modifiers.map(NsStatModifier::from_core).collect()
    }

    // What its affixes add to a stat, without their percentages.
    #[func]
    fn _get_rolled_flat(&self, name: StringName) -> f64 {
        let name = name_cache::converted(&name);
        self.stack().map_or(0.0, |it| it.rolled_flat(&name))
    }

    // What wearing it does to the wearer's total of each stat.
    #[func(gd_self)]
    fn _get_wearer_modifiers(this: Gd<Self>) -> Array<Gd<NsStatModifier>> {
        let of_parts = STATS.with(&this, |it| it.of_parts.clone());
        let of_parts = of_parts.unwrap_or_default();
        let modifiers = this.bind().stack().map(|it| it.wearer_modifiers(&of_parts));
        let modifiers = modifiers.iter().flatten();
        modifiers.map(NsStatModifier::from_core).collect()
    }

    /// Its translated name with its affixes, such as "Keen Sword of the Bear".
    #[func]
    fn get_display_name(&self) -> GString {
        self.stack().map(display_name).unwrap_or_default()
    }

    /// Null if it has none, or one that the catalogue does not know.
    #[func]
    fn get_rarity(&self) -> Option<Gd<NsRarity>> {
        catalog::find_rarity(self.stack()?.rarity()?)
    }

    /// Those of its affixes that the catalogue knows, in the order in which they were rolled.
    #[func]
    fn get_affixes(&self) -> Array<Gd<NsAffix>> {
        let rolled = self.stack().into_iter().flat_map(Stack::affixes);
        rolled
            .filter_map(|it| catalog::find_affix(&it.id))
            .collect()
    }

    /// The cells of its shape as it lies, with its parts and as it is folded, row by row.
    #[func]
    fn get_cells(&self) -> Array<Vector2i> {
        self.get_cells_at(self.rotation.turns().into())
    }

    /// `get_cells()` as it would be after `rotation` clockwise quarter turns from upright.
    #[func]
    fn get_cells_at(&self, rotation: i64) -> Array<Vector2i> {
        let cells = self
            .footprint(rotation)
            .into_iter()
            .flat_map(Footprint::cells);
        cells.copied().map(from_pair).collect()
    }

    /// `size` as it would be after `rotation` clockwise quarter turns from upright.
    #[func]
    fn get_size_at(&self, rotation: i64) -> Vector2i {
        self.footprint(rotation)
            .map_or(Vector2i::ZERO, |it| from_pair(it.size()))
    }

    /// Where its definition's own shape lies within its upright box: the cells that parts have added
    /// to the left and to the top.
    #[func]
    fn get_base_offset(&self) -> Vector2i {
        from_pair(self.stack().map(Stack::base_offset).unwrap_or_default())
    }
}

impl NsItem {
    fn footprint(&self, turns: i64) -> Option<&Footprint> {
        Some(self.stack()?.shape().turned(Rotation::new(turns)))
    }
}

#[godot_api(secondary)]
impl NsItemFilter {
    /// Whether the item meets every part of this filter that is not empty. False for null.
    #[func(gd_self)]
    fn matches(this: Gd<Self>, item: Arg<NsItem>) -> bool {
        let stack = item.0.and_then(|it| it.bind().as_written());
        let filter = Arg(Some(this)).filter();
        filter.is_ok_and(|filter| stack.is_some_and(|it| filter.matches(&it)))
    }
}
