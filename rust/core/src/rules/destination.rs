//! Where things go that must all find a place: the results of a recipe, a purchase, a trade.

use fastrand::Rng;

use super::{Preset, Scope};
use crate::commit::{self, Inventory, Portion};
use crate::item::{Decay, ItemId, Quantity, Stack};
use crate::refusal::{Refusal, require};

/// Places that are filled in turn.
pub(crate) struct Destination<'a> {
    places: Vec<(&'a Inventory, Scope)>,
    /// No veto or weight limit is asked, as for a station's own results.
    is_forced: bool,
    /// The game time from which new items have aged, if that is not now.
    made_at: Option<f64>,
}

impl<'a> Destination<'a> {
    pub(super) fn new(places: impl IntoIterator<Item = (&'a Inventory, Scope)>) -> Self {
        Self {
            places: places.into_iter().collect(),
            is_forced: false,
            made_at: None,
        }
    }

    /// Anywhere in these inventories.
    pub fn all_of(inventories: impl IntoIterator<Item = &'a Inventory>) -> Self {
        Self::new(inventories.into_iter().map(|it| (it, Scope::Tree)))
    }

    /// The grids of the root.
    pub fn in_root(inventory: &'a Inventory) -> Self {
        Self::new([(inventory, Scope::Within(ItemId::ROOT))])
    }

    /// One grid of the root.
    pub fn on_grid(inventory: &'a Inventory, grid: u16) -> Self {
        Self::new([(inventory, Scope::Grid(grid))])
    }

    /// For what an inventory has made by itself at this game time, which nothing can veto.
    pub fn made_at(self, time: f64) -> Self {
        Self {
            is_forced: true,
            made_at: Some(time),
            ..self
        }
    }

    /// Makes all of `preset`, as a part of the open change.
    pub fn make(&self, preset: &Preset, random: &mut Rng) -> Result<(), Refusal> {
        let (first, _) = self.places.first().ok_or(Refusal::NoRoom)?;
        first.make(preset, ItemId::ROOT, self, random, 1)
    }

    /// Moves `units` of an item here, or all of it, or else nothing.
    pub fn take(&self, source: &Inventory, id: ItemId, units: Option<u64>) -> Result<(), Refusal> {
        source.check_writable()?;
        commit::atomically(|| {
            let portion = Portion::take(source, id, units)?;
            portion.check_departure(self.places.first().ok_or(Refusal::NoRoom)?.0)?;
            self.fill(portion.stack.quantity.units(), &|left| {
                Portion::take(source, id, Some(left.units()))
            })
        })
    }

    pub(super) fn dated(&self, mut stack: Stack) -> Stack {
        if let Some(time) = self
            .made_at
            .filter(|_| stack.definition.abilities().perishable.is_some())
        {
            stack
                .state
                .change(|it| it.decay = Some(Decay::new(1.0, time, None)));
        }
        stack
    }

    /// Places all `units`. `next` gives the portion for what is left.
    pub(super) fn fill<'b>(
        &self,
        units: u64,
        next: &dyn Fn(Quantity) -> Result<Portion<'b>, Refusal>,
    ) -> Result<(), Refusal>
    where
        'a: 'b,
    {
        let next = |left| {
            let mut portion = next(left)?;
            portion.is_forced = self.is_forced;
            Ok(portion)
        };
        let (mut left, mut refusal) = (units, Refusal::NoRoom);
        for (inventory, scope) in &self.places {
            // A second pass places nothing, and so gives the reason.
            while left > 0 {
                match inventory.change(|| inventory.distribute(*scope, left, next)) {
                    Ok(placed) => left -= placed,
                    Err(reason) => {
                        refusal = reason;
                        break;
                    }
                }
            }
        }
        require(left == 0, refusal)
    }
}
