//! What an inventory asks of the program around it.

use std::any::Any;

use super::{Actor, Event, Inventory, Portion};
use crate::item::{Definition, IdSource, Item, ItemId, Location, Stack};

/// What the program is to the other players, as far as one inventory can tell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// Offline or the server, or the inventory was never part of a game.
    Authority,
    /// Connected or connecting to a server.
    Client,
    /// The connection has ended, and the game has not replaced it yet.
    Dropped,
}

/// The engine's side of one inventory: its hooks and its signals.
///
/// The `can_*` hooks may read any inventory. A change made from one is refused.
#[allow(unused_variables)]
pub trait Host: Any {
    /// Decides, with the inventory's own state, whether it can change.
    fn role(&self) -> Role {
        Role::Authority
    }

    /// An id for a new item, unique in the running game.
    fn next_id(&self, inventory: &Inventory) -> ItemId {
        static IDS: IdSource = IdSource::shared();
        IDS.next()
    }

    /// An item with this id came from a server, so [`next_id`](Self::next_id) must not give it.
    fn reserve_id(&self, id: ItemId) {}

    /// A veto for the numbered slots.
    fn can_accept(&self, definition: &Definition, slot: usize) -> bool {
        true
    }

    /// Replaces the slot calls' rule that only a stack without data can be joined.
    fn can_stack(&self, id: ItemId, stack: &Stack) -> Option<bool> {
        None
    }

    /// A veto for any place in the tree.
    fn can_enter(&self, portion: &Portion, location: &Location) -> bool {
        true
    }

    /// A veto on an item, or a part of it, leaving its place.
    fn can_leave(&self, inventory: &Inventory, item: &Item) -> bool {
        true
    }

    /// A veto on what a player asks for. `portion` is the item, and `location` where it would go.
    fn can_request(
        &self,
        actor: &Actor,
        action: &str,
        portion: Option<&Portion>,
        location: Option<&Location>,
    ) -> bool {
        true
    }

    /// A replica has got the server's state, and did not have it before.
    fn synced(&self) {}

    /// A replica no longer follows the server. It must not run game code.
    fn unsynced(&self) {}

    /// A save has replaced the contents, even if with nothing. It must not run game code.
    fn restored(&self) {}

    /// Tells of a committed change. It may read, change or close any inventory.
    fn announce(&self, inventory: &Inventory, event: Event<'_>) {}
}

/// A host with no hooks and no listeners.
#[derive(Clone, Copy, Debug, Default)]
pub struct Standalone;

impl Host for Standalone {}
