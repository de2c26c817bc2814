//! Automatic placement: onto like stacks first, then into the first free place that agrees.

use super::containers::Containers;
use super::delivery::Delivery;
use crate::commit::{self, Inventory, Portion};
use crate::item::{Data, Definition, Item, ItemId, Location, Quantity, Rotation, Shape, Stack};
use crate::refusal::{Refusal, require};
use crate::tree::{Grid, Tree};

/// Where automatic placement looks.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Scope {
    /// Anywhere in the tree.
    Tree,
    /// Anywhere but in an equipment slot.
    Grids,
    /// Anywhere but in a container that is not worn.
    Outer,
    /// The numbered slots, by the rules of the slot calls.
    Slots,
    /// The grids of one parent.
    Within(ItemId),
    /// One grid of the root.
    Grid(u16),
}

impl Tree {
    /// Every location on `grid`, which is number `index` of `parent`, where the shape fits: row by
    /// row, unrotated before rotated.
    pub(crate) fn free_locations<'a>(
        &'a self,
        shape: &'a Shape,
        parent: ItemId,
        (index, grid): (usize, &'a Grid),
    ) -> impl Iterator<Item = Location> + 'a {
        let at = move |corner, rotation| Location::on_grid(parent, index as u16, corner, rotation);
        let rotations = if self.is_shaped(&at((0, 0), Rotation::NONE)) {
            shape.distinct_rotations()
        } else {
            &[Rotation::NONE]
        };
        rotations.iter().flat_map(move |&rotation| {
            let footprint = self.footprint_at(shape, &at((0, 0), rotation));
            let corners = grid.free_corners(footprint);
            corners.map(move |corner| at(corner, rotation))
        })
    }

    /// Whether the filter of one grid lets these units lie on it.
    pub(super) fn grid_takes(&self, parent: ItemId, grid: usize, stack: &Stack) -> bool {
        let corner = || Location::on_grid(parent, grid as u16, (0, 0), Rotation::NONE);
        parent.is_root()
            || self
                .filter_at(&corner())
                .is_none_or(|filter| filter.matches(stack))
    }

    /// The free locations whose corner is an empty numbered slot.
    pub(crate) fn free_slots<'a>(
        &'a self,
        shape: &'a Shape,
    ) -> impl Iterator<Item = Location> + 'a {
        let numbered = self.grids(ItemId::ROOT).iter().enumerate().take(1);
        let is_empty = |at: &Location| self.slot_index(at).is_some_and(|i| self.slot(i).is_none());
        numbered
            .flat_map(|grid| self.free_locations(shape, ItemId::ROOT, grid))
            .filter(is_empty)
    }
}

/// The search for a free place, which remembers the most telling reason for finding none.
struct Search<'a, 'b> {
    inventory: &'a Inventory,
    portion: &'a Portion<'b>,
    refusal: Refusal,
}

impl<'b> Search<'_, 'b> {
    /// The first of `locations`, which are places of one parent, that agrees to some of the portion.
    fn first_of(
        &mut self,
        mut locations: impl Iterator<Item = Location>,
    ) -> Option<(Portion<'b>, Location)> {
        let (inventory, definition) = (self.inventory, &self.portion.stack.definition);
        let first = locations.next()?;
        inventory.tree().check_suits(definition, &first).ok()?;
        match inventory.check_nesting(self.portion, first.parent) {
            Ok(()) => {}
            Err(Refusal::Cycle) => return None,
            Err(refusal) => {
                self.refusal = refusal;
                return None;
            }
        }
        let limited = inventory.cut_to_limits(
            first.parent,
            self.portion.clone(),
            definition.max_stack.units(),
        );
        let portion = limited
            .inspect_err(|refusal| self.refusal = *refusal)
            .ok()?;
        for location in std::iter::once(first).chain(locations) {
            // Only a veto, or a rule of a named slot, can differ from one place of a parent to the next.
            match inventory.check_abilities(&portion, &location) {
                Err(_) if location.slot().is_some() => continue,
                Err(_) => return None,
                Ok(()) => {}
            }
            match inventory.check_hooks(&portion, &location) {
                Ok(()) => return Some((portion, location)),
                Err(refusal) => self.refusal = refusal,
            }
        }
        None
    }

    fn anywhere(
        &mut self,
        tree: &Tree,
        containers: &mut Containers,
        scope: Scope,
    ) -> Option<(Portion<'b>, Location)> {
        let is_worn = |id| tree.item(id).is_some_and(|it| it.location.slot().is_some());
        let inventory = self.inventory;
        let is_in_scope =
            |id: &ItemId| (scope != Scope::Outer || is_worn(*id)) && !inventory.is_hidden(*id);
        let definition = &self.portion.stack.definition;
        let names = definition.worn_in.iter().filter(|_| scope != Scope::Grids);
        let slots = names.map(|name| Location::in_slot(ItemId::ROOT, name.clone()));
        let empty_slots =
            slots.filter(|slot| tree.check_free(self.portion.shape(), slot, &[]).is_ok());
        self.first_of(empty_slots)
            .or_else(|| {
                containers.find_map(tree, |id| self.within(tree, Some(id).filter(is_in_scope)?))
            })
            .or_else(|| self.within(tree, ItemId::ROOT))
    }

    /// The last resort for a part: the cells that its gun gives up.
    fn in_vacated_cells(&mut self, tree: &Tree, scope: Scope) -> Option<(Portion<'b>, Location)> {
        let vacated = self.inventory.grid_vacated_by(self.portion)?;
        let (parent, grid) = (vacated.parent, (vacated.index.into(), &vacated.grid));
        [Scope::Tree, Scope::Within(parent)]
            .contains(&scope)
            .then_some(())?;
        self.first_of(tree.free_locations(self.portion.shape(), parent, grid))
    }

    fn within(&mut self, tree: &Tree, parent: ItemId) -> Option<(Portion<'b>, Location)> {
        self.on_grids(tree, parent, |_| true)
    }

    fn on_grids(
        &mut self,
        tree: &Tree,
        parent: ItemId,
        is_wanted: impl Fn(usize) -> bool,
    ) -> Option<(Portion<'b>, Location)> {
        let (inventory, portion) = (self.inventory, self.portion);
        let takes = |index: usize| {
            let corner = Location::on_grid(parent, index as u16, (0, 0), Rotation::NONE);
            tree.grid_takes(parent, index, &portion.stack)
                && inventory.check_service_entry(portion, &corner).is_ok()
        };
        let grids = tree.grids(parent).iter().enumerate();
        let grids = grids.filter(|(index, _)| is_wanted(*index) && takes(*index));
        self.first_of(grids.flat_map(|grid| tree.free_locations(portion.shape(), parent, grid)))
    }
}

impl Inventory {
    /// Makes `units` new units and places them: onto like stacks anywhere, then in their empty
    /// equipment slot, in containers, and on the root's grids. Gives how many were placed, and
    /// refuses only if that is none.
    pub fn add(&self, definition: &Definition, data: &Data, units: u64) -> Result<u64, Refusal> {
        self.add_within(Scope::Tree, definition, data, units)
    }

    /// As [`add`](Self::add), but a container that is not worn is the last resort, so that what an
    /// author lists for a chest lies side by side.
    pub fn stock(&self, definition: &Definition, units: u64) -> Result<u64, Refusal> {
        self.change(|| {
            let add = |scope, units| self.add_within(scope, definition, &Data::default(), units);
            match add(Scope::Outer, units) {
                Ok(placed) => Ok(placed + add(Scope::Tree, units - placed).unwrap_or(0)),
                Err(_) => add(Scope::Tree, units),
            }
        })
    }

    /// Moves `units` of an item, or all of it, to where [`add`](Self::add) would put them. Gives
    /// how many moved, and refuses only if that is none.
    pub fn transfer(&self, id: ItemId, units: Option<u64>, target: &Self) -> Result<u64, Refusal> {
        target.check_writable()?;
        self.change(|| {
            let portion = Portion::take(self, id, units)?;
            portion.check_departure(target)?;
            let units = portion.stack.quantity.units();
            target.distribute(Scope::Tree, units, |left| {
                Portion::take(self, id, Some(left.units()))
            })
        })
    }

    /// Whether [`transfer`](Self::transfer) would find a place for at least one unit.
    pub(crate) fn check_transfer(
        &self,
        id: ItemId,
        units: Option<u64>,
        target: &Self,
    ) -> Result<(), Refusal> {
        let portion = Portion::take(self, id, units)?;
        portion.check_departure(target)?;
        let mut stacks = target.stacks_to_top_up(Scope::Tree, &portion).into_iter();
        if stacks.any(|id| matches!(target.top_up(Scope::Tree, &portion, id), Some(Ok(_)))) {
            return Ok(());
        }
        target.find_free(Scope::Tree, &portion).map(drop)
    }

    /// Where [`add`](Self::add) would start a new stack.
    pub fn find_free_location(&self, definition: &Definition) -> Option<Location> {
        let portion = Portion::new(Stack::new(definition, Quantity::ONE));
        let found = self.find_free(Scope::Tree, &portion);
        found.ok().map(|(_, location)| location)
    }

    pub(super) fn add_within(
        &self,
        scope: Scope,
        definition: &Definition,
        data: &Data,
        units: u64,
    ) -> Result<u64, Refusal> {
        self.add_like(
            scope,
            Stack::new(definition, Quantity::ONE).with_data(data.clone()),
            units,
        )
    }

    /// Makes `units` units that are like `model`.
    pub(crate) fn add_like(
        &self,
        scope: Scope,
        mut model: Stack,
        units: u64,
    ) -> Result<u64, Refusal> {
        self.change(|| {
            model.drop_default_data()?;
            self.distribute(scope, units, |quantity| {
                Ok(Portion::new(model.with_quantity(quantity)))
            })
        })
    }

    /// Whether the rules that items bring along let `portion` settle in a free place.
    fn check_abilities(&self, portion: &Portion, location: &Location) -> Result<(), Refusal> {
        // A bag that must be empty to lie in another may be the first item here with such a rule.
        let brings_rules = |(source, _): (&Self, _)| source.tree().has_abilities();
        if !self.tree().has_abilities() && !portion.container().is_some_and(brings_rules) {
            return Ok(());
        }
        match Delivery::admitted(portion.clone(), self, location.clone())?
            .plan
            .check()
        {
            // A limit is for the caller to find, since no other place would do better.
            Err(refusal) if refusal.is_limit() => Ok(()),
            checked => checked,
        }
    }

    /// The first free place for one stack of `portion`, with as many units as it bears.
    pub(crate) fn find_free<'a>(
        &self,
        scope: Scope,
        portion: &Portion<'a>,
    ) -> Result<(Portion<'a>, Location), Refusal> {
        self.find_next_free(scope, portion, &mut Containers::default())
    }

    fn find_next_free<'a>(
        &self,
        scope: Scope,
        portion: &Portion<'a>,
        containers: &mut Containers,
    ) -> Result<(Portion<'a>, Location), Refusal> {
        let tree = self.tree();
        let mut search = Search {
            inventory: self,
            portion,
            refusal: Refusal::NoRoom,
        };
        let found = match scope {
            Scope::Tree | Scope::Grids | Scope::Outer => search.anywhere(&tree, containers, scope),
            Scope::Within(parent) => search.within(&tree, parent),
            Scope::Grid(grid) => search.on_grids(&tree, ItemId::ROOT, |it| it == grid.into()),
            Scope::Slots => search.first_of(tree.free_slots(portion.shape())),
        };
        let found = found.or_else(|| search.in_vacated_cells(&tree, scope));
        found.ok_or(search.refusal)
    }

    /// Places up to `units`, step by step. `next` gives the portion for what is left.
    pub(crate) fn distribute<'a>(
        &'a self,
        scope: Scope,
        units: u64,
        next: impl Fn(Quantity) -> Result<Portion<'a>, Refusal>,
    ) -> Result<u64, Refusal> {
        let next = |left: u64| next(Quantity::clamped(left.try_into().unwrap_or(i64::MAX)));
        require(units > 0, Refusal::Invalid)?;
        let first = next(units)?;
        let mut stacks = self.stacks_to_top_up(scope, &first).into_iter();
        let mut containers = Containers::default();
        let (mut left, mut first) = (units, Some(first));
        while left > 0 {
            let portion = first.take().map_or_else(|| next(left), Ok)?;
            // A stack that had room but declined tells more than the lack of a free place.
            let mut reason = Refusal::NoRoom;
            let top_up = |id| match self.top_up(scope, &portion, id)? {
                Ok(delivery) => Some(delivery),
                Err(refusal) => {
                    reason = refusal;
                    None
                }
            };
            let step = match stacks.find_map(top_up) {
                Some(delivery) => Ok(delivery),
                None => self
                    .find_next_free(scope, &portion, &mut containers)
                    .and_then(|(portion, location)| Delivery::admitted(portion, self, location)),
            };
            let carry_out =
                |it: Delivery| Ok((it.quantity, commit::atomically(|| it.carry_out())?));
            match step.and_then(carry_out) {
                Ok((quantity, receiver)) => {
                    left -= quantity.units();
                    containers.note_arrival(&self.tree(), receiver);
                }
                // A hook may have freed its node, and with it what has been placed so far.
                Err(refusal) if self.is_closed() => return Err(refusal),
                Err(Refusal::NoRoom) if left == units => return Err(reason),
                Err(refusal) if left == units => return Err(refusal),
                Err(_) => break,
            }
        }
        Ok(units - left)
    }

    pub(crate) fn stacks_to_top_up(&self, scope: Scope, portion: &Portion) -> Vec<ItemId> {
        if portion.stack.definition.max_stack == Quantity::ONE {
            return Vec::new();
        }
        let tree = self.tree();
        if !tree.has_stack_with_room(&portion.stack.definition) {
            return Vec::new();
        }
        if scope == Scope::Slots {
            return tree.in_slot_order(tree.stacks_with_room(&portion.stack.definition));
        }
        let own_id = portion.id_in(self);
        let like = tree.like_stacks_with_room(&portion.stack);
        let is_in_scope = |item: &Item| match scope {
            Scope::Within(parent) => item.location.parent == parent,
            Scope::Grid(grid) => item.location.is_on_grid(ItemId::ROOT, grid),
            Scope::Tree | Scope::Grids | Scope::Outer | Scope::Slots => true,
        };
        let mut stacks: Vec<_> = like
            .filter(|item| Some(item.id) != own_id && is_in_scope(item) && !self.is_hidden(item.id))
            .collect();
        stacks.sort_by_cached_key(|stack| tree.search_order(stack));
        stacks.into_iter().map(|stack| stack.id).collect()
    }

    fn top_up<'a>(
        &'a self,
        scope: Scope,
        portion: &Portion<'a>,
        id: ItemId,
    ) -> Option<Result<Delivery<'a>, Refusal>> {
        let tree = self.tree();
        let stack = tree.item(id)?;
        if scope == Scope::Slots && !self.can_stack(id, &stack.stack, &portion.stack.definition) {
            return None;
        }
        let delivery = Delivery::joining(portion.clone(), self, stack);
        let check = |it: Delivery<'a>| it.plan.check().and(Ok(it));
        Some(if tree.has_abilities() {
            delivery.and_then(check)
        } else {
            delivery
        })
    }
}
