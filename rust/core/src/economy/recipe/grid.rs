//! Crafts from what a player has laid out on a grid. Every stack there takes part.

use super::craft::most_times;
use super::pattern::{PatternCell, normalized};
use super::{Need, Pantry, Pick, Recipe};
use crate::commit::Inventory;
use crate::item::{Item, ItemId};
use crate::refusal::{Refusal, require};
use crate::rules::Destination;

/// An item that covers several cells counts as lying on its corner.
pub(super) fn by_cell<T>(
    things: impl Iterator<Item = T>,
    item: fn(&T) -> &Item,
) -> Vec<(PatternCell, T)> {
    let cell = |thing: T| {
        let spot = item(&thing).location.spot()?;
        Some(((spot.y, spot.x), thing))
    };
    normalized(things.filter_map(cell).collect())
}

impl Recipe {
    /// Makes it `times` over from the first grid of `parent`, where it must lie: its pattern at any
    /// offset or mirrored, or its ingredients in any order if it has none.
    pub fn craft_on_grid(
        &self,
        source: &Inventory,
        parent: ItemId,
        target: &Inventory,
        times: u64,
    ) -> Result<(), Refusal> {
        target.check_writable()?;
        self.craft_from_grid(source, parent, &Destination::all_of([target]), times)
    }

    /// How many times it lies there; 0 if it does not.
    pub fn count_on_grid(&self, source: &Inventory, parent: ItemId) -> u64 {
        let grid = Pantry::unsorted_grid(source, parent);
        most_times(|times| self.lies_on(&grid, times))
    }

    pub(crate) fn craft_from_grid(
        &self,
        source: &Inventory,
        parent: ItemId,
        destination: &Destination,
        times: u64,
    ) -> Result<(), Refusal> {
        let (grid, needs) = (Pantry::on_grid(source, parent, 0), self.needs(times)?);
        source.change(|| {
            self.carry_out(
                &needs,
                &self.choose_on(&grid, &needs, times)?,
                destination,
                times,
            )
        })
    }

    pub(super) fn lies_on(&self, grid: &Pantry, times: u64) -> bool {
        (self.needs(times)).is_ok_and(|needs| self.choose_on(grid, &needs, times).is_ok())
    }

    fn choose_on<'a>(
        &self,
        grid: &'a Pantry,
        needs: &[Need],
        times: u64,
    ) -> Result<Vec<Pick<'a>>, Refusal> {
        require(!grid.supplies.is_empty(), Refusal::MissingItems)?;
        let Some(pattern) = &self.0.pattern else {
            return grid.choose(needs, times);
        };
        let lying = by_cell(grid.supplies.iter(), |supply| &supply.item);
        let choose = |cells: &[(PatternCell, usize)]| {
            let places = lying.iter().map(|(cell, _)| cell);
            require(
                places.eq(cells.iter().map(|(cell, _)| cell)),
                Refusal::MissingItems,
            )?;
            let picks = lying.iter().zip(cells).map(|(&(_, supply), &(_, need))| {
                let (ingredient, stack) = (&self.ingredients[need], &supply.item.stack);
                let units = ingredient.quantity * if ingredient.is_consumed() { times } else { 1 };
                let is_enough = ingredient.filter.matches(stack)
                    && stack.quantity.units() >= units
                    && ingredient.uses_of(stack).is_none_or(|uses| uses >= times);
                require(
                    is_enough && supply.can_serve(ingredient)?,
                    Refusal::MissingItems,
                )?;
                Ok(Pick {
                    supply,
                    need,
                    units,
                })
            });
            picks.collect::<Result<Vec<_>, _>>()
        };
        let [written, mirrored] = &pattern.0;
        choose(written).or_else(|refusal| choose(mirrored).or(Err(refusal)))
    }
}
