//! The rules that items bring along: filters, blocked slots, and parts that exclude each other.
//!
//! They are checked on what a change would leave, so no way of making the change can pass them.

use super::overlay::Overlay;
use super::{Edit, Tree};
use crate::item::{Abilities, Filter, Item, ItemId, Location, Name, Place, Stack};
use crate::refusal::{Refusal, require};

impl Tree {
    /// The filter of one grid or named slot.
    pub(crate) fn filter_at<'a>(&'a self, location: &Location) -> Option<&'a Filter> {
        filter_at(
            self.item(location.parent),
            &self.layout.fittings.slot_filters,
            location,
        )
    }

    /// The first item that breaks a rule.
    pub(super) fn find_breach(&self, items: &[&Item]) -> Option<(ItemId, Refusal)> {
        let mut nothing = Edit::default();
        let overlay = Overlay::new(self, &mut nothing);
        items
            .iter()
            .find_map(|item| Some((item.id, overlay.check_item(item).err()?)))
    }
}

fn filter_at<'a>(
    parent: Option<&'a Item>,
    of_root: &'a [(Name, Filter)],
    location: &Location,
) -> Option<&'a Filter> {
    let abilities = parent.map(|parent| parent.definition().abilities());
    match &location.place {
        Place::Slot(name) => {
            Abilities::filter_of(abilities.map_or(of_root, |it| &it.slot_filters), name)
        }
        Place::Grid(spot) => abilities?.grid_filters.get(usize::from(spot.grid)),
    }
}

/// Only the server can judge the item behind a placeholder.
fn passes(filter: &Filter, item: &Item, stack: &Stack) -> bool {
    filter.matches(stack) || item.id.is_placeholder()
}

impl Overlay<'_> {
    pub fn check_constraints(&self) -> Result<(), Refusal> {
        if self.edit.layout.is_some() {
            self.mounted(ItemId::ROOT)
                .try_for_each(|worn| self.check_item(worn))?;
        }
        for item in self.edited() {
            self.check_item(item)?;
            // Its contents come along without being edited.
            if item.definition().has_places()
                && self.has_new_parent(item)
                && self.containers(item).next().is_some()
            {
                (self.contents(item.id).into_iter())
                    .try_for_each(|inner| self.check_containers(inner))?;
            }
        }
        Ok(())
    }

    fn check_item(&self, item: &Item) -> Result<(), Refusal> {
        let (location, of_root) = (&item.location, &self.layout().fittings.slot_filters);
        let filter = filter_at(self.item(location.parent), of_root, location);
        require(
            filter.is_none_or(|it| passes(it, item, &item.stack)),
            Refusal::NotAllowed,
        )?;
        self.check_containers(item)?;
        if location.slot().is_some() {
            self.check_blocked_slots(item)?;
        }
        if location.is_mount() || !item.definition().slots.is_empty() {
            self.check_conflicts(item)?;
        }
        Ok(())
    }

    fn check_containers(&self, item: &Item) -> Result<(), Refusal> {
        for container in self.containers(item) {
            let Some(abilities) = container.definition().abilities.as_deref() else {
                continue;
            };
            let mut stacks = item.rounds().runs().iter().chain([&item.stack]);
            require(
                stacks.all(|it| passes(&abilities.contents_filter, item, it)),
                Refusal::NotAllowed,
            )?;
            let is_nested = || self.containers(container).next().is_some();
            require(
                !(abilities.nests_only_empty && is_nested()),
                Refusal::NotEmpty,
            )?;
        }
        Ok(())
    }

    fn check_blocked_slots(&self, item: &Item) -> Result<(), Refusal> {
        let blocks = |first: &Item, second: &Item| {
            (second.location.slot())
                .is_some_and(|slot| first.definition().abilities().blocks.contains(slot))
        };
        let mut others = self
            .mounted(item.location.parent)
            .filter(|other| other.id != item.id);
        require(
            !others.any(|other| blocks(item, other) || blocks(other, item)),
            Refusal::Conflict,
        )
    }

    fn check_conflicts(&self, item: &Item) -> Result<(), Refusal> {
        let whole = self.hosts(item).last().unwrap_or(item);
        let mut members = self.parts(whole.id);
        members.push(whole);
        let excludes = |part: &Item, other: &Stack| {
            let conflicts = part
                .definition()
                .abilities()
                .attachment
                .as_ref()
                .map(|it| &it.conflicts);
            conflicts.is_some_and(|filter| !filter.is_empty() && filter.matches(other))
        };
        let is_excluded = |part: &&Item| {
            members
                .iter()
                .any(|other| other.id != part.id && excludes(part, &other.stack))
        };
        require(!members.iter().any(is_excluded), Refusal::Conflict)
    }
}
