//! What listeners hear of a commit, and in which order.

use smallvec::SmallVec;

use super::record::{Change, ItemChange, ItemSnapshot};
use super::{Actor, Inventory};
use crate::item::Location;

/// One thing that a commit did to an inventory.
#[derive(Clone, Copy, Debug)]
pub enum Event<'a> {
    /// It left the inventory or was destroyed. The state is its last one here.
    Removed(&'a ItemSnapshot),
    /// It has a new place in the same inventory.
    Moved {
        /// As it is now.
        item: &'a ItemSnapshot,
        /// Its old place.
        from: &'a Location,
    },
    /// It arrived or was made.
    Added(&'a ItemSnapshot),
    /// Its quantity or state changed.
    Altered(&'a ItemSnapshot),
    /// A move ended in a slot of an item.
    Fitted {
        /// The item that has the slot.
        host: &'a ItemSnapshot,
        /// The item that is in it now.
        part: &'a ItemSnapshot,
        /// Who asked for the move.
        actor: Option<&'a Actor>,
    },
    /// Ends the events of a commit, once for each inventory that it changed.
    Changed,
}

impl Event<'_> {
    /// Departures come before arrivals, so that a listener that tracks worn armour hears the old
    /// boots leave first. Contents leave before their container, and arrive after it.
    fn order(&self) -> (u8, isize) {
        match self {
            Self::Removed(state) => (0, -(state.level as isize)),
            Self::Moved { from, .. } if from.slot().is_some() => (1, 0),
            Self::Moved { .. } => (2, 0),
            Self::Added(state) => (3, state.level as isize),
            Self::Altered(_) => (4, 0),
            Self::Fitted { .. } => (5, 0),
            Self::Changed => (6, 0),
        }
    }
}

pub(super) fn announce(changes: &[Change]) {
    let mut events = SmallVec::<[(&Inventory, Event<'_>); 4]>::new();
    for change in changes {
        list_events(change, |event| events.push((&change.inventory, event)));
    }
    events.sort_by_key(|(_, event)| event.order());
    for &(inventory, event) in &events {
        // An earlier handler may have freed it.
        if !inventory.is_closed() {
            inventory.host().announce(inventory, event);
        }
    }
}

fn list_events<'a>(change: &'a Change, mut note: impl FnMut(Event<'a>)) {
    for item in &change.items {
        list_item_events(item, &mut note);
    }
    for (fit, [host, part]) in change.fits.iter().zip(&change.fitted) {
        let actor = fit.actor.as_ref();
        note(Event::Fitted { host, part, actor });
    }
    if change.alters_state() {
        note(Event::Changed);
    }
}

fn list_item_events<'a>(change: &'a ItemChange, note: &mut impl FnMut(Event<'a>)) {
    match (&change.before, &change.after) {
        (Some(before), Some(after)) if before.item.definition() == after.item.definition() => {
            let (old, new) = (&before.item, &after.item);
            if old.location != new.location {
                let from = &old.location;
                note(Event::Moved { item: after, from });
            }
            if old.stack != new.stack {
                note(Event::Altered(after));
            }
        }
        // A client's own items and the server's may share an id until the first sync.
        (before, after) => {
            before.iter().map(Event::Removed).for_each(&mut *note);
            after.iter().map(Event::Added).for_each(note);
        }
    }
}
