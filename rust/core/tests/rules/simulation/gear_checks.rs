//! What must hold for items that have rules and state of their own.

use std::collections::{BTreeMap, BTreeSet};

use ns_backpack_core::*;

use super::Game;
use super::calls::Call;
use super::gear_calls::{GearCall, filters};
use super::state::{State, stacks_of};
use crate::common::*;
use crate::seeds::During;

impl State {
    fn audit(&self, owner: usize) -> Audit<'_> {
        let (layout, items, _) = self.inventory(owner);
        Audit::new(layout, items)
    }

    /// Of all units together.
    fn freshness(&self, now: f64) -> f64 {
        let stacks = self.items.values().flat_map(|(_, item)| stacks_of(item));
        stacks
            .map(|it| it.freshness(now) * f64::from(it.quantity.get()))
            .sum()
    }

    fn is_inside(&self, item: &Item, id: &str) -> bool {
        self.lineage(item.location.parent)
            .any(|it| *it.definition().id == *id)
    }

    /// The units of coins at any depth in each shrine.
    fn offerings(&self) -> BTreeMap<ItemId, u32> {
        let mut offerings = BTreeMap::new();
        for (_, coins) in self
            .items
            .values()
            .filter(|(_, it)| *it.definition() == *COIN)
        {
            for shrine in self
                .lineage(coins.id)
                .filter(|it| *it.definition() == *SHRINE)
            {
                *offerings.entry(shrine.id).or_default() += coins.quantity().get();
            }
        }
        offerings
    }
}

impl Game<'_> {
    /// After any change.
    pub(super) fn check_gear(&mut self, before: &State) {
        let state = &self.state;
        for (owner, inventory) in self.inventories.iter().enumerate() {
            if state.inventory(owner) == before.inventory(owner) {
                continue;
            }
            let (audit, tree, items) = (
                state.audit(owner),
                inventory.tree(),
                state.inventory(owner).1,
            );
            audit.check(self.clock.time());
            assert_near(tree.worn_stat(&"damage".into()), audit.worn_stat("damage"));
            for item in &items {
                assert_near(tree.stat(item, "damage"), audit.stat(item, "damage"));
            }
            let parents: BTreeSet<_> = items.iter().map(|it| it.location.parent).collect();
            let is_loose = |it: &&&Item| {
                it.location.spot().is_some() && it.rounds().is_empty() && !parents.contains(&it.id)
            };
            for filter in filters() {
                let found = items
                    .iter()
                    .filter(is_loose)
                    .filter(|it| meets(&filter, &it.stack));
                assert_eq!(
                    tree.count_where(&filter),
                    found.map(|it| it.quantity().units()).sum()
                );
            }
        }
        let mut uids = BTreeSet::new();
        for (id, (owner, item)) in &state.items {
            assert!(
                item.uid.is_none_or(|uid| uids.insert(uid)),
                "{item:?} shares its uid"
            );
            let Some((old_owner, old)) = before.items.get(id) else {
                continue;
            };
            assert_eq!(item.uid, old.uid);
            assert!(
                owner == old_owner || !item.stack.is_pinned(),
                "{item:?} kept its pin"
            );
            if item.shape() != old.shape() {
                self.tally.note(match item.location == old.location {
                    true => "an outline changed in place",
                    false => "an item made room for its outline",
                });
            }
        }
        if state.waiting() > before.waiting() {
            self.tally.note("something spilt into the overflow list");
        }
    }

    /// After a call that succeeded.
    pub(super) fn check_gear_call(&mut self, owner: usize, call: &Call, before: &State) {
        self.check_gear(before);
        let (state, now) = (&self.state, self.clock.time());
        let only_moves = matches!(
            call,
            Call::Move(..)
                | Call::Split(..)
                | Call::Transfer(..)
                | Call::Swap(..)
                | Call::Sort(..)
                | Call::MoveSlot(..)
                | Call::SetLayout(_)
                | Call::Gear(
                    GearCall::TransferAll(..) | GearCall::TransferKept(_) | GearCall::SortWith(..)
                )
        );
        if only_moves {
            assert_near(state.freshness(now), before.freshness(now));
        }
        if !call.is_forced() {
            let old = before.offerings();
            for (shrine, coins) in state.offerings() {
                assert!(
                    coins <= old.get(&shrine).copied().unwrap_or(0),
                    "coins passed a hook"
                );
            }
        }
        match call {
            Call::Sort(..) => self.check_sort(owner, &SortOptions::default(), before),
            Call::Gear(call) => self.check_effect(owner, call, before),
            _ => {}
        }
    }

    fn check_effect(&mut self, owner: usize, call: &GearCall, before: &State) {
        let (old_items, state) = (before.inventory(owner).1, &self.state);
        let now = |id| state.items.get(id).map(|(_, item)| item);
        let durability = |id| before.items[id].1.stack.durability().unwrap();
        match call {
            GearCall::SortWith(_, _, options) => self.check_sort(owner, options, before),
            GearCall::TransferAll(..) => {
                for pinned in old_items.into_iter().filter(|it| it.stack.is_pinned()) {
                    assert_eq!(state.items[&pinned.id], before.items[&pinned.id]);
                    self.tally.note("a pin held");
                }
            }
            GearCall::TransferKept(target) => {
                for item in old_items {
                    let is_kept =
                        *item.definition() == *SECURE_CASE || before.is_inside(item, "secure_case");
                    assert_eq!(
                        state.items[&item.id].0,
                        if is_kept { *target } else { owner }
                    );
                    if is_kept {
                        self.tally.note("an item was kept on death");
                    }
                }
            }
            GearCall::Wear(id, amount) => {
                let left = Some(durability(id) - amount).filter(|left| *left > 0.0);
                assert_eq!(now(id).and_then(|it| it.stack.durability()), left);
                if left.is_none() && old_items.iter().any(|it| it.location.parent == *id) {
                    self.tally.note("an item broke with others in it");
                }
            }
            GearCall::Repair(id, amount) => {
                let item = now(id).unwrap();
                let span = item.definition().abilities().durability.as_ref().unwrap();
                let expected = span.length.get().min(durability(id) + amount);
                assert_eq!(item.stack.durability(), Some(expected));
            }
            GearCall::Roll(id, roll, _) => {
                let item = now(id).unwrap();
                let groups =
                    usize::from(*item.definition() == *GREATSWORD) + usize::from(roll.level >= 5);
                assert_eq!(item.stack.affixes().len(), groups.min(roll.count.unwrap()));
            }
            _ => {}
        }
    }

    fn check_sort(&mut self, owner: usize, options: &SortOptions, before: &State) {
        let width = before.inventory(owner).0.slots.size().width();
        let is_in_range = |item: &Item| {
            let corner = item
                .location
                .numbered_spot()
                .map(|it| u32::from(it.y) * width + u32::from(it.x));
            // A shape may leave its corner uncovered, and is then judged by its cells.
            let has_open_corner = *item.definition() == *HOOK || *item.definition() == *CLAMP;
            options
                .slots
                .as_ref()
                .is_none_or(|slots| corner.is_some_and(|it| has_open_corner || slots.contains(&it)))
        };
        for old in before.inventory(owner).1 {
            let new = self.state.items.get(&old.id).map(|(_, item)| item);
            if old.stack.is_pinned() || !is_in_range(old) {
                assert_eq!(new, Some(old), "a sort touched it");
            } else if let Some(new) = new.filter(|it| it.stack == old.stack) {
                assert!(is_in_range(new), "{new:?} left the range");
            } else {
                assert!(options.merges, "{old:?} was merged");
                self.tally.note("a sort merged stacks");
            }
        }
    }

    /// What is due spoils, the rest ages, and no unit is made or lost.
    pub(super) fn pass_time(&mut self) {
        let (then, seconds) = (self.clock.time(), 1.0 + 40.0 * self.rng.f64());
        let _during = During(("passing", seconds));
        self.clock.advance(seconds);
        let before = std::mem::replace(&mut self.state, State::of(&self.inventories));
        assert_eq!(self.state.totals().by_family(), before.totals().by_family());
        self.check_gear(&before);
        for owner in 0..self.inventories.len() {
            let (audit, items) = (before.audit(owner), before.inventory(owner).1);
            let freshness = |it: &Item| it.stack.freshness(then) - audit.ageing(it) * seconds;
            let is_spilt = |it: &Item| {
                before
                    .lineage(it.location.parent)
                    .any(|outer| freshness(outer) <= 0.0)
            };
            let has_spills = items.iter().any(|it| is_spilt(it));
            // What spills from a basket may join a fresher stack, which then spoils sooner.
            let may_be_joined = |stack: &Item| {
                (items.iter()).any(|it| is_spilt(it) && it.definition() == stack.definition())
            };
            for old in &items {
                match self.state.items.get(&old.id) {
                    Some((_, new)) if new.quantity() == old.quantity() && !is_spilt(old) => {
                        assert_near(new.stack.freshness(then + seconds), freshness(old));
                    }
                    Some(_) => {}
                    None if freshness(old) <= 0.0 => self.tally.note("an item spoiled"),
                    None => assert!(
                        is_spilt(old) || may_be_joined(old),
                        "{old:?} went too early"
                    ),
                }
            }
            if has_spills {
                self.tally.note("a container spoiled with items in it");
            }
        }
        let mut stacks = self.state.items.values().flat_map(|(_, it)| stacks_of(it));
        assert!(
            stacks.all(|it| it.freshness(then + seconds) > 0.0),
            "something is overdue"
        );
    }

    /// A save brings back every unit, and each item as it was unless something had to move.
    pub(super) fn check_saves(&mut self) {
        for (owner, inventory) in self.inventories.iter().enumerate() {
            let (layout, items) = snapshot(inventory);
            let copy = timed(layout, &self.clock);
            let report = copy
                .deserialize(&inventory.serialize().unwrap(), &catalog())
                .unwrap();
            let (layout, loaded) = snapshot(&copy);
            Audit::new(&layout, &loaded).check(self.clock.time());
            // What waits in the overflow list spoils once it has a place.
            let totals = |it: &Inventory| State::of(std::slice::from_ref(it)).totals().by_family();
            assert_eq!(totals(&copy), totals(inventory));
            // A spill may leave a pouch over its weight limit, which a load does not.
            let tree = inventory.tree();
            let is_overloaded =
                |it: &Item| *it.definition() == *POUCH && f64::from(tree.weight(it.id)) > 5.5;
            if self.state.inventory(owner).2.is_empty() && !items.iter().any(is_overloaded) {
                assert_eq!(report, LoadReport::default());
                assert_same_items(&loaded, &items, self.clock.time());
                self.tally.note("a save came back the same");
            }
        }
    }
}

/// But for their ids, and for the time as of which their freshness is stated.
fn assert_same_items(loaded: &[Item], saved: &[Item], now: f64) {
    let places = |items: &[Item]| {
        let parent = |item: &Item| items.iter().position(|it| it.id == item.location.parent);
        let place = |it: &Item| (parent(it), it.location.place.clone(), it.uid);
        Vec::from_iter(items.iter().map(place))
    };
    assert_eq!(places(loaded), places(saved));
    for (loaded, saved) in loaded.iter().zip(saved) {
        let [loaded, saved] = [loaded, saved].map(|item| {
            let unit =
                |it: &Stack| vec![it.with_quantity(Quantity::ONE); it.quantity.get() as usize];
            let rounds = item.rounds().runs().iter().flat_map(unit);
            Vec::from_iter(rounds.chain([item.stack.clone()]))
        });
        assert_eq!(loaded.len(), saved.len());
        (loaded.iter().zip(&saved))
            .for_each(|(loaded, saved)| assert_same_stack(loaded, saved, now));
    }
}
