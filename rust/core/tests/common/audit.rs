//! The rules that travel with items, worked out a second time from the manual's words. It reads the
//! definitions and the items, and asks the library for no judgement.

use std::collections::{BTreeMap, BTreeSet};

use ns_backpack_core::*;

/// A copy of one inventory.
pub struct Audit<'a> {
    layout: &'a Layout,
    items: BTreeMap<ItemId, &'a Item>,
}

/// The tests' items have one entry of data at most.
pub fn meets(filter: &Filter, stack: &Stack) -> bool {
    let rules = &stack.definition;
    let shared = |tags: &[Name]| tags.iter().filter(|it| rules.tags.contains(it)).count();
    let is_named = |link: &DefinitionLink| link.resolve().is_some_and(|it| it.id == rules.id);
    let data = match stack.data().is_empty() {
        true => &rules.abilities().default_data,
        false => stack.data(),
    };
    (filter.definitions.is_empty() || filter.definitions.iter().any(is_named))
        && (filter.any_tags.is_empty() || shared(&filter.any_tags) > 0)
        && shared(&filter.all_tags) == filter.all_tags.len()
        && shared(&filter.no_tags) == 0
        && (filter.data.is_empty() || filter.data == *data)
}

impl<'a> Audit<'a> {
    pub fn new(layout: &'a Layout, items: impl IntoIterator<Item = &'a Item>) -> Self {
        let items = items.into_iter().map(|item| (item.id, item)).collect();
        Self { layout, items }
    }

    /// Everything that must hold at the game time `now`.
    #[track_caller]
    pub fn check(&self, now: f64) {
        let mut covered = BTreeSet::new();
        for item in self.items.values() {
            let stacks = item.definition().max_stack > Quantity::ONE;
            assert_eq!(item.uid.is_none(), stacks, "the uid of {item:?}");
            self.check_cells(item, &mut covered);
            self.check_filters(item);
            self.check_neighbours(item);
            self.check_ageing(item, now);
        }
    }

    fn parent(&self, item: &Item) -> Option<&'a Item> {
        self.items.get(&item.location.parent).copied()
    }

    pub fn mounted(&self, parent: ItemId) -> impl Iterator<Item = &'a Item> {
        let all = self.items.values().copied();
        all.filter(move |it| it.location.parent == parent && it.location.slot().is_some())
    }

    /// A gun or a bag that hangs on something is no part of it.
    fn parts(&self, host: &Item) -> Vec<&'a Item> {
        if host.definition().slots.is_empty() {
            return Vec::new();
        }
        let is_part =
            |it: &&Item| it.definition().firearm.is_none() && it.definition().grids.is_empty();
        let parts = self.mounted(host.id).filter(is_part);
        parts
            .flat_map(|part| [vec![part], self.parts(part)].concat())
            .collect()
    }

    /// The containers around it, the innermost first.
    fn containers(&self, item: &Item) -> Vec<&'a Item> {
        let Some(parent) = self.parent(item) else {
            return Vec::new();
        };
        let own = item.location.spot().map(|_| parent);
        own.into_iter().chain(self.containers(parent)).collect()
    }

    /// Unrotated.
    fn size(&self, item: &Item) -> (u8, u8) {
        let parts = self.parts(item);
        let growth = |side: usize| {
            let rules = parts
                .iter()
                .filter_map(|it| it.definition().abilities().attachment.as_ref());
            let (adding, others): (Vec<_>, Vec<_>) = rules.partition(|it| it.adds_up);
            let largest = others.iter().map(|it| it.grow[side]).max();
            largest.unwrap_or(0) + adding.iter().map(|it| it.grow[side]).sum::<i16>()
        };
        let folded = parts
            .iter()
            .chain([&item])
            .filter(|it| it.stack.is_folded());
        let saved: u8 = folded
            .map(|it| it.definition().abilities().fold_shrink.unwrap())
            .sum();
        let (width, height) = item.definition().shape.turned(Rotation::NONE).size();
        let width = i16::from(width) + growth(0) + growth(2) - i16::from(saved);
        (width.max(1) as u8, height + (growth(1) + growth(3)) as u8)
    }

    /// Whatever can grow in the tests is a rectangle.
    fn check_cells(&self, item: &Item, covered: &mut BTreeSet<(ItemId, u16, u32, u32)>) {
        let (size, base) = (self.size(item), &item.definition().shape);
        assert_eq!(
            item.shape().turned(Rotation::NONE).size(),
            size,
            "the size of {item:?}"
        );
        let Some(spot) = item.location.spot() else {
            return;
        };
        let is_in_list =
            item.location.numbered_spot().is_some() && self.layout.slots.width().is_none();
        let cells = if is_in_list {
            assert_eq!(
                spot.rotation,
                Rotation::NONE,
                "{item:?} is turned in a list"
            );
            vec![(0, 0)]
        } else if size == base.turned(Rotation::NONE).size() {
            base.turned(spot.rotation).cells().to_vec()
        } else {
            let (width, height) = [size, (size.1, size.0)][usize::from(spot.rotation.turns() % 2)];
            (0..width)
                .flat_map(|x| (0..height).map(move |y| (x, y)))
                .collect()
        };
        let grid = match (self.parent(item), usize::from(spot.grid)) {
            (Some(parent), index) => parent.definition().grids[index],
            (None, 0) => self.layout.slots.size(),
            (None, index) => self.layout.fittings.extra_grids[index - 1],
        };
        for (dx, dy) in cells {
            let (x, y) = (
                u32::from(spot.x) + u32::from(dx),
                u32::from(spot.y) + u32::from(dy),
            );
            assert!(x < grid.width() && y < grid.height(), "{item:?} sticks out");
            assert!(
                covered.insert((item.location.parent, spot.grid, x, y)),
                "{item:?} overlaps"
            );
        }
    }

    fn check_filters(&self, item: &Item) {
        let parent = self.parent(item).map(|it| it.definition().abilities());
        let own = match &item.location.place {
            Place::Grid(spot) => parent.and_then(|it| it.grid_filters.get(usize::from(spot.grid))),
            Place::Slot(slot) => {
                let filters =
                    parent.map_or(&self.layout.fittings.slot_filters, |it| &it.slot_filters);
                filters.iter().find(|it| it.0 == *slot).map(|it| &it.1)
            }
        };
        assert!(
            own.is_none_or(|it| meets(it, &item.stack)),
            "its place refuses {item:?}"
        );
        let containers = self.containers(item);
        for (depth, container) in containers.iter().enumerate() {
            let rules = container.definition().abilities();
            for stack in item.rounds().runs().iter().chain([&item.stack]) {
                assert!(
                    meets(&rules.contents_filter, stack),
                    "{container:?} bans {stack:?}"
                );
            }
            let is_nested = depth + 1 < containers.len();
            assert!(
                !(rules.nests_only_empty && is_nested),
                "{container:?} is not empty"
            );
        }
    }

    fn check_neighbours(&self, item: &Item) {
        let blocks = &item.definition().abilities().blocks;
        for slot in blocks.iter().filter(|_| item.location.slot().is_some()) {
            let mut beside = self.mounted(item.location.parent);
            assert!(
                beside.all(|it| it.location.slot() != Some(slot)),
                "{item:?} blocks {slot}"
            );
        }
        let parts = self.parts(item);
        for part in &parts {
            let rules = part.definition().abilities().attachment.as_ref();
            if let Some(rules) = rules.filter(|it| it.conflicts != Filter::default()) {
                let mut others = parts.iter().filter(|it| it.id != part.id);
                assert!(
                    !others.any(|it| meets(&rules.conflicts, &it.stack)),
                    "{part:?} conflicts"
                );
            }
        }
    }

    /// The freshness that it loses each second where it lies.
    pub fn ageing(&self, item: &Item) -> f64 {
        self.ageing_within(item, &item.stack)
    }

    /// The same for the item's own stack, or a run of its rounds.
    fn ageing_within(&self, item: &Item, stack: &Stack) -> f64 {
        let Some(span) = &stack.definition.abilities().perishable else {
            return 0.0;
        };
        let rates = self
            .containers(item)
            .into_iter()
            .filter_map(|it| it.definition().abilities().spoil_rate);
        let rate: f64 = rates
            .chain([self.layout.fittings.spoil_rate])
            .map(Real::get)
            .product();
        rate / span.length.get()
    }

    fn check_ageing(&self, item: &Item, now: f64) {
        for stack in item.rounds().runs().iter().chain([&item.stack]) {
            let expected = (stack.freshness(now) - self.ageing_within(item, stack)).max(0.0);
            let found = stack.freshness(now + 1.0);
            assert!(
                (found - expected).abs() < 1e-9,
                "{item:?} ages to {found}, not {expected}"
            );
        }
    }

    /// The base and flat modifiers, times one and the percentages.
    pub fn stat(&self, item: &Item, stat: &str) -> f64 {
        let parts = self.parts(item);
        let rolled = parts
            .iter()
            .chain([&item])
            .flat_map(|it| it.stack.affixes());
        let fixed = parts
            .iter()
            .flat_map(|it| &it.definition().abilities().modifiers);
        let bases = item.definition().abilities().stats.iter();
        let base = bases.filter(|it| *it.0 == *stat).map(|it| it.1.get()).sum();
        modified(base, stat, rolled.flat_map(|it| &it.modifiers).chain(fixed))
    }

    /// The sum over what is worn, with the worn items' own modifiers.
    pub fn worn_stat(&self, stat: &str) -> f64 {
        let worn = || self.mounted(ItemId::ROOT);
        let base = worn().map(|it| self.stat(it, stat)).sum();
        let lacks_it = |it: &&Item| self.stat(it, stat) == 0.0;
        let rolled = worn().filter(lacks_it).flat_map(|it| it.stack.affixes());
        let fixed = worn().flat_map(|it| &it.definition().abilities().modifiers);
        modified(base, stat, fixed.chain(rolled.flat_map(|it| &it.modifiers)))
    }
}

fn modified<'a>(base: f64, stat: &str, modifiers: impl Iterator<Item = &'a Modifier>) -> f64 {
    let (mut flat, mut factor) = (base, 1.0);
    for modifier in modifiers.filter(|it| *it.stat == *stat) {
        flat += modifier.flat.get();
        factor += modifier.percent.get();
    }
    flat * factor
}

#[track_caller]
pub fn assert_near(found: f64, expected: f64) {
    assert!((found - expected).abs() < 1e-9, "{found} is not {expected}");
}

/// The id and the units of each stack in an overflow list, loaded rounds included.
pub fn waiting_units(overflow: &Overflow) -> impl Iterator<Item = (&Name, i64)> {
    let stacks = overflow
        .iter()
        .flat_map(|(item, rounds)| rounds.into_iter().chain([item]));
    stacks.map(|it| (it.definition, it.quantity.get().into()))
}

/// Each definition in a preset, with the units of it that the preset makes.
pub fn made_by(preset: &Preset) -> Vec<(&Definition, i64)> {
    let count = preset.quantity as i64;
    let inner = preset.contents.iter().flat_map(made_by);
    let inner = inner.map(|(definition, units)| (definition, units * count));
    inner.chain([(&preset.definition, count)]).collect()
}

/// A save states freshness as of its own time, so only what that comes to is the same.
#[track_caller]
pub fn assert_same_stack(loaded: &Stack, saved: &Stack, now: f64) {
    if saved.definition.abilities().perishable.is_none() && !saved.definition.can_hold() {
        return assert_eq!(loaded, saved);
    }
    let rest = |it: &Stack| {
        let flags = (it.is_pinned(), it.is_folded(), it.durability());
        let rolled = (it.rarity().cloned(), it.affixes().to_vec());
        (
            it.definition.clone(),
            it.quantity,
            it.data().clone(),
            it.shape().clone(),
            flags,
            rolled,
        )
    };
    assert_eq!(rest(loaded), rest(saved));
    for time in [now, now + 1.0] {
        assert_near(loaded.freshness(time), saved.freshness(time));
    }
}
