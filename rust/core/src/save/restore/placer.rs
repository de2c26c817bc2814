//! Puts saved items into an inventory by the same rules as any other change.
//!
//! Every item that can have its saved place gets it before any other item looks for a new one.

use std::collections::{HashMap, HashSet, VecDeque};

use super::definitions::KnownDefinitions;
use super::parents::{self, Parent};
use crate::commit::{self, Inventory, Portion};
use crate::item::{
    Catalog, Definition, Growth, ItemId, Location, Outline, Quantity, SavedItem, SavedRounds,
    Stack, Uid,
};
use crate::limits;
use crate::refusal::Refusal;
use crate::rules::{Delivery, Scope};

/// A search for a new place looks at every container, and then at every stack that has room. Past
/// this many looks the rest waits in the overflow list, so that a crafted save cannot stall the game.
const SEARCH_BUDGET: usize = 1_000_000;

struct Entry {
    /// Its quantity is what has not been placed yet.
    saved: SavedItem,
    parent: Parent,
    children: Vec<usize>,
    /// The item that it became, or the first of them.
    placed: Option<ItemId>,
    is_done: bool,
    /// It has found no room with its parts, so it is placed without them.
    is_bare: bool,
}

pub(super) struct Placer<'a> {
    inventory: &'a Inventory,
    definitions: KnownDefinitions<'a>,
    entries: Vec<Entry>,
    homeless: VecDeque<usize>,
    budget: usize,
    /// The uids that are taken. A copied line must not make two items with one.
    uids: HashSet<Uid>,
    /// Items that were placed with the outline that their parts are going to give them.
    provisional: Vec<ItemId>,
    /// The number of entries that went somewhere else than their saved place.
    pub moved: usize,
    /// What could not be placed, numbered from 1.
    pub leftovers: Vec<SavedItem>,
}

impl<'a> Placer<'a> {
    pub fn new(inventory: &'a Inventory, catalog: &'a dyn Catalog) -> Self {
        Self {
            inventory,
            definitions: KnownDefinitions::new(catalog),
            entries: Vec::new(),
            homeless: VecDeque::new(),
            budget: SEARCH_BUDGET,
            uids: inventory
                .tree()
                .unordered_items()
                .filter_map(|it| it.uid)
                .collect(),
            provisional: Vec::new(),
            moved: 0,
            leftovers: Vec::new(),
        }
    }

    /// Places one list, as a part of the open change.
    pub fn place_all(&mut self, items: Vec<SavedItem>) {
        self.entries = link(items);
        let with_parent = |parent| {
            let all = 0..self.entries.len();
            all.filter(|at| self.entries[*at].parent == parent)
                .collect()
        };
        let (outermost, lost): (Vec<_>, Vec<_>) =
            (with_parent(Parent::Root), with_parent(Parent::Lost));
        self.return_to_places(outermost);
        self.homeless.extend(lost);
        while let Some(index) = self.homeless.pop_front() {
            self.rehouse(index);
        }
        self.settle_outlines();
        self.gather_leftovers();
    }

    /// A part that was foreseen may have been refused after all.
    fn settle_outlines(&mut self) {
        for id in std::mem::take(&mut self.provisional) {
            let Some(mut item) = self.inventory.tree().item(id).cloned() else {
                continue;
            };
            let outline = Outline::new(
                &item.definition().shape,
                Outline::margins_of(&item.stack.state.extras().outline),
            );
            item.stack
                .state
                .change(|it| it.outline = outline.unwrap_or_default());
            // With no room to grow it stays as small as it was saved, until the next load.
            let _ = self.inventory.put(item);
        }
    }

    /// Adds what the parts of an entry do to its size, and tells whether any of them can change it.
    fn foresee_parts(
        &mut self,
        index: usize,
        host: &Definition,
        level: usize,
        growth: &mut Growth,
    ) -> bool {
        let mut can_change = false;
        for child in self.entries[index].children.clone() {
            let saved = &self.entries[child].saved;
            let is_mounted = level < limits::NESTING
                && saved
                    .slot
                    .as_ref()
                    .is_some_and(|slot| host.slots.contains(slot));
            let part = is_mounted
                .then(|| self.definitions.stack_of(saved))
                .flatten();
            if let Some(part) = part.filter(|it| it.definition.is_part()) {
                growth.add_part(&part.definition, part.is_folded());
                can_change |= part.is_folded() || part.definition.abilities().attachment.is_some();
                can_change |= self.foresee_parts(child, &part.definition, level + 1, growth);
            }
        }
        can_change
    }

    /// Tries these entries at their saved places, and then their contents at theirs.
    fn return_to_places(&mut self, entries: Vec<usize>) {
        let mut queue = VecDeque::from(entries);
        while let Some(index) = queue.pop_front() {
            if self.return_to_place(index).is_some() {
                queue.extend(std::mem::take(&mut self.entries[index].children));
            }
            if !self.entries[index].is_done {
                self.homeless.push_back(index);
            }
        }
    }

    fn return_to_place(&mut self, index: usize) -> Option<()> {
        let mut stack = self.stack_of(index)?;
        let saved = &self.entries[index].saved;
        let location = saved.location(self.parent_of(index)?)?;
        let may_overfill = saved.overfilled && !stack.definition.can_hold();
        if !may_overfill {
            stack.quantity = stack.quantity.min(stack.definition.max_stack);
        }
        let (inventory, portion) = (self.inventory, Portion::new(stack));
        let location = inventory.tree().normalize(&location);
        let free = (inventory.tree()).check_free(portion.shape(), &location, &[]);
        free.and_then(|()| inventory.check_admission(&portion, &location, None))
            .and_then(|()| self.put(index, portion, location))
            .ok()
    }

    /// Finds new places for an entry. If there are none, its contents look for their own.
    fn rehouse(&mut self, index: usize) {
        let before = self.entries[index].saved.quantity;
        while !self.entries[index].is_done && self.rehouse_one_stack(index).is_some() {}
        let entry = &self.entries[index];
        let is_mounted = |child: &usize| self.entries[*child].saved.slot.is_some();
        if entry.placed.is_none() && !entry.is_done && entry.children.iter().any(is_mounted) {
            self.entries[index].is_bare = true;
            let _ = (self.return_to_place(index)).or_else(|| self.rehouse_one_stack(index));
        }
        let entry = &mut self.entries[index];
        self.moved += usize::from(entry.is_done || entry.saved.quantity != before);
        let children = std::mem::take(&mut entry.children);
        self.return_to_places(children);
    }

    fn rehouse_one_stack(&mut self, index: usize) -> Option<()> {
        let (inventory, portion) = (self.inventory, Portion::new(self.stack_of(index)?));
        self.spend(1 + inventory.tree().auto_container_count())?;
        let own_parent = self.parent_of(index).map(Scope::Within);
        let mut scopes = own_parent.into_iter().chain([Scope::Tree]);
        if let Some((portion, location)) =
            scopes.find_map(|it| inventory.find_free(it, &portion).ok())
        {
            return self.put(index, portion, location).ok();
        }
        let has_rounds = !self.entries[index].saved.rounds.is_empty();
        let stack = Some(portion.stack).filter(|_| !has_rounds)?;
        let tree = inventory.tree();
        let open_stacks = tree.stacks_with_room(&stack.definition).take(self.budget);
        let open_stacks = open_stacks.count();
        drop(tree);
        self.spend(open_stacks).filter(|()| open_stacks > 0)?;
        let joined = inventory.add_like(Scope::Tree, stack.clone(), stack.quantity.units());
        self.deduct(index, Quantity::new(joined.ok()?)?);
        Some(())
    }

    fn spend(&mut self, looks: usize) -> Option<()> {
        self.budget = self.budget.saturating_sub(looks);
        (self.budget > 0).then_some(())
    }

    fn put(
        &mut self,
        index: usize,
        mut portion: Portion<'a>,
        location: Location,
    ) -> Result<(), Refusal> {
        let quantity = portion.stack.quantity;
        let is_provisional = portion.stack.state.extras().outline.is_some();
        let uid = self.entries[index].saved.uid.filter(|uid| {
            portion.stack.definition.max_stack == Quantity::ONE && !self.uids.contains(uid)
        });
        portion.uid = uid;
        let id = Delivery::admitted(portion, self.inventory, location)?.carry_out()?;
        self.uids.extend(uid);
        self.provisional.extend(is_provisional.then_some(id));
        self.entries[index].placed.get_or_insert(id);
        self.deduct(index, quantity);
        let runs = std::mem::take(&mut self.entries[index].saved.rounds);
        if runs.is_empty() {
            return Ok(());
        }
        for loose in commit::atomically(|| self.load(id, &runs)).unwrap_or(runs) {
            self.homeless.push_back(self.entries.len());
            let entry = Entry::new(loose.into_item(), Parent::Lost);
            self.entries.push(entry);
        }
        Ok(())
    }

    /// Loads what it can of `runs`, and gives the rest. Each step copies all that is loaded, so the
    /// rules are asked once for each kind of round, and the saved order is written afterwards.
    fn load(&mut self, id: ItemId, runs: &[SavedRounds]) -> Result<Vec<SavedRounds>, Refusal> {
        let mut totals = HashMap::<_, i64>::new();
        for run in runs {
            *totals.entry(&run.item).or_default() += i64::from(run.quantity.get());
        }
        let mut admitted = HashMap::new();
        let (mut loaded, mut loose) = (Vec::new(), Vec::new());
        for run in runs {
            let Some(stack) = self.definitions.stack_of(&run.clone().into_item()) else {
                loose.push(run.clone());
                continue;
            };
            let all = || stack.with_quantity(Quantity::clamped(totals[&run.item]));
            let room = admitted.entry(&run.item);
            let room = room.or_insert_with(|| self.admit_rounds(id, all()).unwrap_or(0));
            let fitting = run.quantity.at_most(*room);
            *room -= fitting.map_or(0, Quantity::units);
            loaded.extend(fitting.map(|quantity| stack.with_quantity(quantity)));
            if let Some(quantity) = fitting.map_or(Some(run.quantity), |it| run.quantity.less(it)) {
                loose.push(SavedRounds {
                    quantity,
                    ..run.clone()
                });
            }
        }
        let mut item = self.inventory.tree().find(id)?.clone();
        item.change_rounds(|rounds| *rounds = loaded.into_iter().collect());
        self.inventory.put(item).and(Ok(loose))
    }

    /// Gives how many of `rounds` went in.
    fn admit_rounds(&self, id: ItemId, rounds: Stack) -> Result<u64, Refusal> {
        let receiver = self.inventory.tree().find(id)?.clone();
        let delivery = Delivery::loading(Portion::new(rounds), self.inventory, &receiver)?;
        let units = delivery.quantity.units();
        delivery.carry_out().and(Ok(units))
    }

    fn deduct(&mut self, index: usize, placed: Quantity) {
        let entry = &mut self.entries[index];
        match entry.saved.quantity.less(placed) {
            Some(rest) => entry.saved.quantity = rest,
            None => entry.is_done = true,
        }
    }

    fn parent_of(&self, index: usize) -> Option<ItemId> {
        match self.entries[index].parent {
            Parent::Root => Some(ItemId::ROOT),
            Parent::Entry(parent) => self.entries[parent].placed,
            Parent::Lost => None,
        }
    }

    fn stack_of(&mut self, index: usize) -> Option<Stack> {
        let mut stack = self.definitions.stack_of(&self.entries[index].saved)?;
        if stack.is_folded() || !stack.definition.slots.is_empty() {
            // Its saved place is that of the whole gun, which the bare one may not fit.
            let mut growth = Growth::default();
            growth.add_fold(&stack.definition, stack.is_folded());
            // An entry may become many items, and only the first gets its parts.
            let entry = &self.entries[index];
            let has_parts = entry.placed.is_none()
                && !entry.is_bare
                && self.foresee_parts(index, &stack.definition, 1, &mut growth);
            let (shape, margins) = (&stack.definition.shape, growth.margins());
            let outline = match has_parts {
                true => Outline::provisional(shape, margins),
                false => Outline::new(shape, margins).unwrap_or_default(),
            };
            stack.state.change(|it| it.outline = outline);
        }
        Some(stack)
    }

    /// What waits stays inside a parent that waits too, and keeps a place that it had at the root.
    fn gather_leftovers(&mut self) {
        let mut next = self.leftovers.len() as u64;
        let number = |entry: &Entry| {
            next += u64::from(!entry.is_done);
            Some(next).filter(|_| !entry.is_done)
        };
        let numbers: Vec<_> = self.entries.iter().map(number).collect();
        for (entry, number) in self.entries.drain(..).zip(&numbers) {
            let Some(id) = *number else {
                continue;
            };
            let mut saved = SavedItem { id, ..entry.saved };
            match entry.parent {
                Parent::Root if entry.placed.is_none() => {}
                Parent::Entry(parent) if numbers[parent].is_some() => {
                    saved.parent = numbers[parent].unwrap_or_default();
                }
                _ => saved.forget_place(),
            }
            self.leftovers.push(saved);
        }
    }
}

impl Entry {
    fn new(saved: SavedItem, parent: Parent) -> Self {
        Self {
            saved,
            parent,
            children: Vec::new(),
            placed: None,
            is_done: false,
            is_bare: false,
        }
    }
}

fn link(items: Vec<SavedItem>) -> Vec<Entry> {
    let parents = parents::parents(&items);
    let entry = |(item, parent): (_, &Parent)| Entry::new(item, *parent);
    let mut entries: Vec<_> = items.into_iter().zip(&parents).map(entry).collect();
    for (index, parent) in parents.into_iter().enumerate() {
        if let Parent::Entry(parent) = parent {
            entries[parent].children.push(index);
        }
    }
    entries
}
