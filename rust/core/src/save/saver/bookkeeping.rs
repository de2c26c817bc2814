//! Works out what a commit means for the ledger.

use std::collections::BTreeMap;

use super::SaverState;
use crate::access::Agent;
use crate::commit::{Change, acting};
use crate::item::{Item, Name};
use crate::save::store::Key;
use crate::save::store::ledger::{LedgerEntry, LedgerEvent, Tally, count_saved};

/// What each key has gained of one thing. `None` stands for all inventories that are not saved.
type Gains = BTreeMap<Option<Key>, i64>;

impl SaverState {
    /// The last saver of a commit does this for all, when each new drop is on its ground.
    pub(super) fn note_for_ledger(&self, commit: &[Change], index: usize) {
        let saves = &self.saves.borrow().0;
        let is_saved = |change: &Change| change.inventory.recorded_key().is_some();
        if !saves.keeps_ledger || commit[index + 1..].iter().any(is_saved) {
            return;
        }
        let mut things = BTreeMap::<_, Gains>::new();
        for change in commit.iter().filter(|it| !it.inventory.is_saved_roster()) {
            let key = change.inventory.recorded_key();
            for (thing, units) in tally(change) {
                *things
                    .entry(thing)
                    .or_default()
                    .entry(key.clone())
                    .or_default() += units;
            }
        }
        let (player, action) = (acting_player(), acting().and_then(|it| it.action));
        let mut autosave = saves.autosave.borrow_mut();
        for ((item, uid), gains) in things {
            for (key, event, units) in events(gains) {
                saves.ledger_order.update(|order| order + 1);
                let (order, item, player) =
                    (saves.ledger_order.get(), item.clone(), player.clone());
                autosave.note_for_ledger(
                    &key,
                    LedgerEntry {
                        order,
                        event,
                        item,
                        uid,
                        units,
                        player,
                        action,
                    },
                );
            }
        }
    }
}

fn acting_player() -> Option<Name> {
    Some(Agent::of(&acting()?.actor)?.save_key_or_peer())
}

fn tally(change: &Change) -> Tally {
    let mut tally = Tally::new();
    for item in &change.items {
        item.before
            .iter()
            .for_each(|it| count(&mut tally, &it.item, -1));
        item.after
            .iter()
            .for_each(|it| count(&mut tally, &it.item, 1));
    }
    if let Some(old) = &change.old_overflow {
        count_saved(&mut tally, old.entries(), -1);
        count_saved(&mut tally, change.inventory.tree().overflow().entries(), 1);
    }
    tally
}

fn count(tally: &mut Tally, item: &Item, sign: i64) {
    let rounds = item.rounds().runs().iter().map(|run| (run, None));
    for (stack, uid) in rounds.chain([(&item.stack, item.uid)]) {
        *tally.entry((stack.definition.id.clone(), uid)).or_default() +=
            sign * stack.quantity.units() as i64;
    }
}

/// What one has lost and another has gained has moved. The rest was made or destroyed.
fn events(gains: Gains) -> Vec<(Key, LedgerEvent, i64)> {
    let changed = gains.into_iter().filter(|(_, units)| *units != 0);
    let (mut takers, mut givers): (Vec<_>, Vec<_>) = changed.partition(|(_, units)| *units > 0);
    let mut events = Vec::new();
    while let (Some((giver, lost)), Some((taker, gained))) = (givers.last_mut(), takers.last_mut())
    {
        let units = (*gained).min(-*lost);
        events.push((giver.clone(), LedgerEvent::Moved(taker.clone()), -units));
        events.push((taker.clone(), LedgerEvent::Moved(giver.clone()), units));
        (*lost, *gained) = (*lost + units, *gained - units);
        givers.pop_if(|(_, units)| *units == 0);
        takers.pop_if(|(_, units)| *units == 0);
    }
    let unmatched = givers.into_iter().chain(takers);
    events.extend(unmatched.map(|(key, units)| (key, LedgerEvent::of_unmatched(units), units)));
    (events.into_iter())
        .filter_map(|(key, event, units)| Some((key?, event, units)))
        .collect()
}
