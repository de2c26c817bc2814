//! Puts saved items into an inventory by the same rules as any other change.
//!
//! Every item that can have its saved place gets it before any other item looks for a new one.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use super::format::{SavedItem, SavedRounds};
use crate::rules::{Delivery, Scope};
use crate::{Catalog, Definition, Goods, Inventory, ItemId, Location, Quantity, Refusal, Stack};

/// A search for a free place looks at every container. Past this many looks, which no honest save
/// comes near, the rest waits in the overflow list, so that a crafted one cannot stall the game.
const SEARCH_BUDGET: usize = 2_000_000;

#[derive(Clone, Copy, PartialEq)]
enum Parent {
    Root,
    Entry(usize),
    /// It is missing from the list, or is its own ancestor.
    Lost,
}

struct Entry {
    /// Its quantity is what has not been placed yet.
    saved: SavedItem,
    parent: Parent,
    children: Vec<usize>,
    /// The item that it became, or the first of them.
    placed: Option<ItemId>,
    is_done: bool,
}

pub(super) struct Placer<'a> {
    inventory: &'a Inventory,
    catalog: &'a dyn Catalog,
    /// Whether a stack that says it was overfilled may stay so.
    is_trusted: bool,
    definitions: FxHashMap<crate::Name, Option<Definition>>,
    entries: Vec<Entry>,
    homeless: VecDeque<usize>,
    budget: usize,
    /// The number of entries that went somewhere else than their saved place.
    pub moved: usize,
    /// What could not be placed, numbered from 1.
    pub leftovers: Vec<SavedItem>,
}

impl<'a> Placer<'a> {
    pub fn new(inventory: &'a Inventory, catalog: &'a dyn Catalog, is_trusted: bool) -> Self {
        Self {
            inventory,
            catalog,
            is_trusted,
            definitions: FxHashMap::default(),
            entries: Vec::new(),
            homeless: VecDeque::new(),
            budget: SEARCH_BUDGET,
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
        self.gather_leftovers();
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
        let may_overfill = saved.overfilled && self.is_trusted && !stack.definition.can_hold();
        if !may_overfill {
            stack.quantity = stack.quantity.min(stack.definition.max_stack);
        }
        let (inventory, goods) = (self.inventory, Goods::new(stack));
        let location = inventory.tree().normalize(&location);
        let free = (inventory.tree()).check_free(&goods.stack.definition, &location, &[]);
        free.and_then(|()| inventory.check_admission(&goods, &location, None))
            .and_then(|()| self.put(index, goods, location))
            .ok()
    }

    /// Finds new places for an entry. If there are none, its contents look for their own.
    fn rehouse(&mut self, index: usize) {
        let before = self.entries[index].saved.quantity;
        while !self.entries[index].is_done && self.rehouse_one_stack(index).is_some() {}
        let entry = &mut self.entries[index];
        self.moved += usize::from(entry.is_done || entry.saved.quantity != before);
        let children = std::mem::take(&mut entry.children);
        self.return_to_places(children);
    }

    fn rehouse_one_stack(&mut self, index: usize) -> Option<()> {
        let (inventory, goods) = (self.inventory, Goods::new(self.stack_of(index)?));
        let containers = inventory.tree().auto_container_count();
        self.budget = self.budget.checked_sub(containers + 1)?;
        let own_parent = self.parent_of(index).map(Scope::Within);
        let mut scopes = own_parent.into_iter().chain([Scope::Tree]);
        if let Some((goods, location)) = scopes.find_map(|it| inventory.find_free(it, &goods).ok())
        {
            return self.put(index, goods, location).ok();
        }
        let has_rounds = !self.entries[index].saved.rounds.is_empty();
        let stack = Some(goods.stack).filter(|_| !has_rounds)?;
        let joined = inventory.add(&stack.definition, &stack.data, stack.quantity.units());
        self.deduct(index, Quantity::new(joined.ok()?)?);
        Some(())
    }

    fn put(&mut self, index: usize, goods: Goods<'a>, location: Location) -> Result<(), Refusal> {
        let quantity = goods.stack.quantity;
        let id = Delivery::admitted(goods, self.inventory, location)?.carry_out()?;
        self.entries[index].placed.get_or_insert(id);
        self.deduct(index, quantity);
        for run in std::mem::take(&mut self.entries[index].saved.rounds) {
            let loaded = self.load(id, &run);
            if let Some(quantity) = loaded.map_or(Some(run.quantity), |it| run.quantity.less(it)) {
                self.homeless.push_back(self.entries.len());
                let loose = SavedRounds { quantity, ..run }.into_item();
                self.entries.push(Entry::new(loose, Parent::Lost));
            }
        }
        Ok(())
    }

    /// Gives how many of `run` went in.
    fn load(&mut self, id: ItemId, run: &SavedRounds) -> Option<Quantity> {
        let goods = Goods::new(Stack {
            definition: self.definition(&run.item)?,
            quantity: run.quantity,
            data: run.data.clone(),
        });
        let receiver = self.inventory.tree().item(id)?.clone();
        let delivery = Delivery::loading(goods, self.inventory, &receiver).ok()?;
        let quantity = delivery.quantity;
        delivery.carry_out().ok().and(Some(quantity))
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
        let definition = self.definition(&self.entries[index].saved.item.clone())?;
        let saved = &self.entries[index].saved;
        Some(Stack {
            definition,
            quantity: saved.quantity,
            data: saved.data.clone(),
        })
    }

    fn definition(&mut self, id: &crate::Name) -> Option<Definition> {
        let known = self.definitions.entry(id.clone());
        known.or_insert_with(|| self.catalog.find(id)).clone()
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
        }
    }
}

/// Makes a forest of whatever a file says. Of several items with one id, the first is the parent.
fn link(items: Vec<SavedItem>) -> Vec<Entry> {
    let mut by_id = std::collections::HashMap::new();
    for (index, item) in items.iter().enumerate().filter(|(_, item)| item.id != 0) {
        by_id.entry(item.id).or_insert(index);
    }
    let entry = |item: SavedItem| {
        let parent = match item.parent {
            0 => Parent::Root,
            id => by_id.get(&id).map_or(Parent::Lost, |at| Parent::Entry(*at)),
        };
        Entry::new(item, parent)
    };
    let mut entries: Vec<_> = items.into_iter().map(entry).collect();
    break_cycles(&mut entries);
    for index in 0..entries.len() {
        if let Parent::Entry(parent) = entries[index].parent {
            entries[parent].children.push(index);
        }
    }
    entries
}

fn break_cycles(entries: &mut [Entry]) {
    let mut first_walk = vec![None; entries.len()];
    for walk in 0..entries.len() {
        let mut at = Some(walk);
        while let Some(index) = at {
            if first_walk[index] == Some(walk) {
                entries[index].parent = Parent::Lost;
            }
            let is_new = first_walk[index].is_none();
            first_walk[index].get_or_insert(walk);
            at = match entries[index].parent {
                Parent::Entry(parent) if is_new => Some(parent),
                _ => None,
            };
        }
    }
}
