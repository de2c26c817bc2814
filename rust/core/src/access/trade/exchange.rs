//! Both offers change hands in one step.

use std::cmp::Reverse;

use super::Trader;
use super::offer::Offered;
use crate::access::{Agent, Outcome};
use crate::commit::{self, Inventory};
use crate::item::{Item, ItemId, Location, Rotation};
use crate::refusal::Refusal;
use crate::rules::{Destination, Workbench};

/// The name that vetoes see.
const ACTION: Option<&str> = Some("trade");

impl Trader {
    /// If it cannot be done the trade goes on, and both players can see why.
    pub(super) fn exchange_with(&self, partner: &Self) -> Result<(), Refusal> {
        let agents = self.agent().zip(partner.agent());
        let ((first, second), (ours, theirs)) = agents
            .zip(self.side().zip(partner.side()))
            .ok_or(Refusal::NotFound)?;
        let exchanged = commit::atomically(|| {
            // Each may need the room that their own offer takes.
            let from_first = first.set_aside(&ours.offer.stacks)?;
            let from_second = second.set_aside(&theirs.offer.stacks)?;
            from_first
                .iter()
                .try_for_each(|bench| second.take_all_of(&bench.0))?;
            from_second
                .iter()
                .try_for_each(|bench| first.take_all_of(&bench.0))?;
            // Before the inventories' listeners run, which may do anything.
            self.end_negotiation(Outcome::OK);
            Ok(())
        });
        exchanged.inspect_err(|obstacle| self.revise(Some(*obstacle)))
    }
}

impl Agent {
    fn set_aside(&self, stacks: &[Offered]) -> Result<Option<Workbench>, Refusal> {
        let Some(first) = stacks.first() else {
            return Ok(None);
        };
        let bench = Workbench::new(&first.source, stacks.len())?;
        for (
            index,
            Offered {
                source,
                id,
                quantity,
            },
        ) in stacks.iter().enumerate()
        {
            let units = Some(quantity.units());
            self.act(ACTION, || {
                self.check_own_item(source, ACTION, *id, units)?;
                source.move_to(*id, units, &bench.0, &Location::in_list(index))
            })?;
        }
        let pinned: Vec<_> = bench
            .0
            .tree()
            .unordered_items()
            .filter(|it| it.stack.is_pinned())
            .map(|it| it.id)
            .collect();
        pinned
            .into_iter()
            .try_for_each(|id| bench.0.set_pinned(id, false))?;
        Ok(Some(bench))
    }

    /// The largest first, while there is most room.
    fn take_all_of(&self, bench: &Inventory) -> Result<(), Refusal> {
        let size = |item: &Item| Reverse(item.shape().turned(Rotation::NONE).cells().len());
        let mut items: Vec<_> = bench
            .tree()
            .children(ItemId::ROOT)
            .into_iter()
            .cloned()
            .collect();
        items.sort_by_key(size);
        let targets = self.targets();
        let destination = Destination::all_of(&targets);
        self.act(ACTION, || {
            items
                .iter()
                .try_for_each(|item| destination.take(bench, item.id, None))
        })
    }
}
