//! Takes a recipe's ingredients and makes its results, as one change.

use fastrand::Rng;

use super::{Need, Pantry, Pick, Recipe, Usage};
use crate::commit::{self, Inventory, Portion};
use crate::item::{Definition, ItemId};
use crate::limits;
use crate::refusal::{Refusal, require};
use crate::rules::{Destination, Preset};

impl Recipe {
    /// Makes it `times` over from the `sources`, and puts all results in `target`, or changes
    /// nothing. It succeeds if any choice of items would, and spends plain and older ones first. If
    /// it lies on a source's numbered slots, each of those gives its share.
    pub fn craft(
        &self,
        sources: &[Inventory],
        target: &Inventory,
        times: u64,
    ) -> Result<(), Refusal> {
        sources.iter().try_for_each(Inventory::check_writable)?;
        target.change(|| {
            let lies_on = |source: &&Inventory| {
                self.0.pattern.is_some() && self.count_on_grid(source, ItemId::ROOT) >= times
            };
            match sources.iter().find(lies_on) {
                Some(grid) => self.craft_on_grid(grid, ItemId::ROOT, target, times),
                None => {
                    self.craft_from(&self.pantry(sources), &Destination::all_of([target]), times)
                }
            }
        })
    }

    /// What [`craft`](Self::craft) would answer where these inventories can change.
    pub fn check(
        &self,
        sources: &[Inventory],
        target: &Inventory,
        times: u64,
    ) -> Result<(), Refusal> {
        commit::rehearse(|| self.craft(sources, target, times))
    }

    /// How many times the `sources` have its ingredients, up to [`limits::CRAFTS`].
    pub fn count_possible(&self, sources: &[Inventory]) -> u64 {
        self.count_in(&self.pantry(sources))
    }

    /// Whether one of its ingredients may be of this kind.
    pub(crate) fn wants(&self, definition: &Definition) -> bool {
        self.ingredients
            .iter()
            .any(|it| it.filter.matches_kind(definition))
    }

    pub(in crate::economy) fn pantry(&self, sources: &[Inventory]) -> Pantry {
        Pantry::of_kinds(sources, |kind| self.wants(kind))
    }

    pub(crate) fn count_in(&self, pantry: &Pantry) -> u64 {
        most_times(|times| self.is_covered_by(pantry, times))
    }

    pub(in crate::economy) fn is_covered_by(&self, pantry: &Pantry, times: u64) -> bool {
        self.needs(times)
            .is_ok_and(|needs| pantry.choose(&needs, 0).is_ok())
    }

    pub(in crate::economy) fn needs(&self, times: u64) -> Result<Vec<Need<'_>>, Refusal> {
        require((1..=limits::CRAFTS).contains(&times), Refusal::Invalid)?;
        let ingredients = self.ingredients.iter().zip(self.units());
        Ok(ingredients
            .map(|(ingredient, &units)| Need {
                ingredient,
                units,
                times,
            })
            .collect())
    }

    /// Like [`craft`](Self::craft), with any source and destination.
    pub(crate) fn craft_from(
        &self,
        pantry: &Pantry,
        destination: &Destination,
        times: u64,
    ) -> Result<(), Refusal> {
        let needs = self.needs(times)?;
        self.carry_out(&needs, &pantry.choose(&needs, 0)?, destination, times)
    }

    /// Spends the `picks` of `needs`, and makes the results and leftovers. Other picks are ignored.
    pub(in crate::economy) fn carry_out(
        &self,
        needs: &[Need],
        picks: &[Pick],
        destination: &Destination,
        times: u64,
    ) -> Result<(), Refusal> {
        commit::atomically(|| {
            let picks_of = |at| picks.iter().filter(move |pick: &&Pick| pick.need == at);
            // A tool that breaks spills its contents, which may have been picked too.
            for is_consumed in [true, false] {
                for (at, need) in needs.iter().enumerate() {
                    if need.ingredient.is_consumed() == is_consumed {
                        need.spend(picks_of(at))?;
                    }
                }
            }
            let leftovers = needs
                .iter()
                .filter_map(|need| match &need.ingredient.usage {
                    Usage::Consumed(leftover) => Some((leftover.as_deref()?, need.units)),
                    Usage::Tool(_) | Usage::Repaired(_) => None,
                });
            let mut random = Rng::new();
            for (preset, each) in self.results.iter().map(|it| (it, 1)).chain(leftovers) {
                let units = preset
                    .quantity
                    .checked_mul(each)
                    .and_then(|it| it.checked_mul(times));
                let all = preset.with_quantity(units.ok_or(Refusal::NoRoom)?);
                destination.make(&Preset { slot: None, ..all }, &mut random)?;
            }
            Ok(())
        })
    }
}

impl Need<'_> {
    fn spend<'a>(&self, picks: impl Iterator<Item = &'a Pick<'a>>) -> Result<(), Refusal> {
        let mut uses_left = self.units.saturating_mul(self.times);
        for Pick { supply, units, .. } in picks {
            let (inventory, id) = (&supply.inventory, supply.item.id);
            let lasts = self.ingredient.uses_of(&supply.item.stack);
            let uses = lasts.map_or(self.times.saturating_mul(*units), |it| it.min(self.times));
            let uses = uses.min(uses_left);
            uses_left -= uses;
            match self.ingredient.usage {
                Usage::Consumed(_) => {
                    inventory.check_writable()?;
                    inventory.destroy(&Portion::take(inventory, id, Some(*units))?)?;
                }
                _ if lasts.is_none() => {}
                Usage::Tool(wear) => inventory.wear(id, wear * uses as f64)?,
                Usage::Repaired(amount) => inventory.repair(id, amount * uses as f64)?,
            }
        }
        Ok(())
    }
}

/// The largest number of crafts that is possible, given that any smaller one is too.
pub(in crate::economy) fn most_times(is_possible: impl Fn(u64) -> bool) -> u64 {
    let (mut possible, mut impossible) = (0, 1);
    while impossible <= limits::CRAFTS && is_possible(impossible) {
        (possible, impossible) = (impossible, (2 * impossible).min(limits::CRAFTS + 1));
    }
    while possible + 1 < impossible {
        let middle = possible.midpoint(impossible);
        match is_possible(middle) {
            true => possible = middle,
            false => impossible = middle,
        }
    }
    possible
}
