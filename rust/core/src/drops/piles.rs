//! The drops of one spawner: how many there may be, how long they last, and which of them merge.

use std::collections::BTreeMap;
use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::buckets::{Buckets, CellBox};
use crate::commit::{Inventory, Moment};
use crate::item::{Item, ItemId};
use crate::refusal::{Refusal, require};

/// The piles that one drop tries to join. Only a game's veto can leave more like ones in reach.
const MOST_PARTNERS: usize = 16;
/// Cells in a merge radius, so that a search looks into few buckets, and those are small.
const RADIUS_CELLS: f32 = 2.0;

/// What a game has chosen for one spawner. A number that is not above 0 turns its rule off.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PileRules {
    /// Like stacks that come this near each other merge.
    pub merge_radius: f64,
    /// The most piles at one time.
    pub max_items: usize,
    /// At that limit the oldest pile goes, where otherwise the new one is refused.
    pub removes_oldest: bool,
    /// Game seconds from when a pile was made, or last grew, until it goes.
    pub lifetime: f64,
}

impl Default for PileRules {
    fn default() -> Self {
        Self {
            merge_radius: 0.0,
            max_items: 10_000,
            removes_oldest: false,
            lifetime: 0.0,
        }
    }
}

#[derive(Debug)]
struct Pile {
    inventory: Inventory,
    position: [f32; 3],
    units: u64,
    /// Its key among the ages, unless it is empty.
    turn: Option<u64>,
    /// Where it is listed, if others can join it.
    cell: Option<CellBox>,
}

/// A spawner's world items, by their entries in its roster.
#[derive(Debug, Default)]
pub struct Piles {
    rules: PileRules,
    piles: FxHashMap<ItemId, Pile>,
    /// Oldest first, each with the `elapsed` at which its life began.
    ages: BTreeMap<u64, (ItemId, f64)>,
    turns: u64,
    with_room: Buckets<ItemId>,
    /// Game time that has passed. It does not jump when another game, or an earlier save, is loaded.
    elapsed: f64,
    last_moment: Option<Moment>,
}

impl Piles {
    /// See [`PileRules`].
    pub fn rules(&self) -> PileRules {
        self.rules
    }

    /// They hold for the piles that there are, too.
    pub fn set_rules(&mut self, rules: PileRules) {
        let old = std::mem::replace(&mut self.rules, rules);
        if old.merge_radius != rules.merge_radius {
            let ids: Vec<_> = self.piles.keys().copied().collect();
            ids.into_iter().for_each(|id| self.index_for_merging(id));
        }
    }

    /// Starts the life of a pile.
    pub fn add(&mut self, id: ItemId, inventory: Inventory, position: [f32; 3]) {
        self.forget(id);
        let pile = Pile {
            inventory,
            position,
            units: 0,
            turn: None,
            cell: None,
        };
        self.piles.insert(id, pile);
        self.note_contents(id);
    }

    /// For a pile that has gone.
    pub fn forget(&mut self, id: ItemId) {
        if let Some(pile) = self.piles.remove(&id) {
            pile.turn.and_then(|turn| self.ages.remove(&turn));
            pile.cell.inspect(|cell| self.with_room.remove(id, *cell));
        }
    }

    /// For a pile that has moved.
    pub fn note_position(&mut self, id: ItemId, position: [f32; 3]) {
        if let Some(pile) = self.piles.get_mut(&id) {
            pile.position = position;
            self.index_for_merging(id);
        }
    }

    /// For a pile that has changed. One that grows is new again, so that no unit goes early.
    pub fn note_contents(&mut self, id: ItemId) {
        self.follow_clock(self.piles.get(&id).and_then(|it| it.inventory.moment()));
        let Some(pile) = self.piles.get_mut(&id) else {
            return;
        };
        let units = (pile.inventory.tree().slot(0)).map_or(0, |item| item.quantity().units());
        let has_grown = units > std::mem::replace(&mut pile.units, units);
        if has_grown || units == 0 {
            pile.turn.take().and_then(|turn| self.ages.remove(&turn));
        }
        if has_grown {
            self.turns += 1;
            pile.turn = Some(self.turns);
            self.ages.insert(self.turns, (id, self.elapsed));
        }
        self.index_for_merging(id);
    }

    /// Lets the time up to `now` pass.
    pub fn follow_clock(&mut self, now: Option<Moment>) {
        if let Some(now) = now
            && let Some(last) = self.last_moment.replace(now)
            && last.timeline == now.timeline
        {
            self.elapsed += (now.time.get() - last.time.get()).max(0.0);
        }
    }

    /// Whether there may be one more pile.
    pub fn check_room(&self) -> Result<(), Refusal> {
        let has_room = self.rules.removes_oldest || self.ages.len() < self.limit();
        require(has_room, Refusal::NoRoom)
    }

    /// The oldest pile, if its lifetime is over.
    pub fn next_expired(&self) -> Option<ItemId> {
        let (id, since) = self.ages.values().next()?;
        let lifetime = self.rules.lifetime;
        (lifetime > 0.0 && self.elapsed - since >= lifetime).then_some(*id)
    }

    /// The oldest pile, if there are too many and the game wants it gone.
    pub fn next_surplus(&self) -> Option<ItemId> {
        let (id, _) = self.ages.values().next()?;
        (self.rules.removes_oldest && self.ages.len() > self.limit()).then_some(*id)
    }

    /// The piles that the stack in `drop` might join from `position`, nearest first.
    pub fn partners(&self, drop: &Inventory, position: [f32; 3]) -> Vec<(ItemId, Inventory)> {
        let Some(cells) = self.cells_around(drop, position, RADIUS_CELLS) else {
            return Vec::new();
        };
        let measure = |id: ItemId| {
            let pile = self.piles.get(&id).filter(|it| it.inventory != *drop)?;
            let [x, y, z] = [0, 1, 2].map(|axis| pile.position[axis] - position[axis]);
            let gap = x.hypot(y).hypot(z);
            (gap <= self.rules.merge_radius as f32).then(|| (gap, id, pile.inventory.clone()))
        };
        let near = self.with_room.near(cells).filter_map(measure);
        let mut near: Vec<_> = near.take(MOST_PARTNERS).collect();
        near.sort_by(|a, b| a.0.total_cmp(&b.0));
        near.into_iter().map(|(_, id, pile)| (id, pile)).collect()
    }

    fn limit(&self) -> usize {
        match self.rules.max_items {
            0 => usize::MAX,
            most => most,
        }
    }

    /// `None` if it merges with nothing. Each kind of stack has a group of its own.
    fn cells_around(&self, pile: &Inventory, position: [f32; 3], radius: f32) -> Option<CellBox> {
        let cell = Some(self.rules.merge_radius as f32 / RADIUS_CELLS).filter(|it| *it > 0.0)?;
        let stack = pile.stack_to_merge()?.stack;
        let kind = FxBuildHasher.hash_one((&*stack.definition.id, stack.digest()));
        Some(CellBox::around(kind, position.map(|it| it / cell), radius))
    }

    fn index_for_merging(&mut self, id: ItemId) {
        let pile = self.piles.get(&id);
        let new = pile.and_then(|it| self.cells_around(&it.inventory, it.position, 0.0));
        if let Some(pile) = self.piles.get_mut(&id).filter(|it| it.cell != new) {
            let old = std::mem::replace(&mut pile.cell, new);
            old.inspect(|cell| self.with_room.remove(id, *cell));
            new.inspect(|cell| self.with_room.insert(id, *cell));
        }
    }
}

impl Inventory {
    /// Moves what fits of this world item's stack onto that of `pile`, if the two may join.
    pub fn merge_into(&self, pile: &Self) -> Result<(), Refusal> {
        let stacks = self.stack_to_merge().zip(pile.stack_to_merge());
        let (ours, theirs) = stacks.ok_or(Refusal::NoRoom)?;
        // A move would also load rounds into a gun.
        require(theirs.stack.may_join(&ours.stack), Refusal::NoRoom)?;
        self.move_to(ours.id, None, pile, &theirs.location)
    }

    /// Its stack, unless that is full, or the game has set this world item apart from others.
    fn stack_to_merge(&self) -> Option<Item> {
        let tree = self.tree();
        let item = tree.slot(0).filter(|it| it.stack.room() > 0)?;
        tree.own_data().is_empty().then(|| item.clone())
    }
}
