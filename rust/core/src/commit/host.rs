//! What an inventory asks of the program around it.

use std::any::Any;
use std::rc::Rc;

use super::{Actor, Event, Inventory, Portion};
use super::{Clock, Moment, Whereabouts};
use crate::item::Data;
use crate::item::{Definition, IdSource, Item, ItemId, Location, Stack};
use crate::refusal::Refusal;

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
    fn can_accept(&self, definition: &Definition, slot: usize) -> Result<(), Refusal> {
        Ok(())
    }

    /// Replaces the slot calls' rule that only a stack without data can be joined.
    fn can_stack(&self, id: ItemId, stack: &Stack) -> Option<bool> {
        None
    }

    /// A veto for any place in the tree.
    fn can_enter(&self, portion: &Portion, location: &Location) -> Result<(), Refusal> {
        Ok(())
    }

    /// Whether [`can_enter`](Self::can_enter) can refuse at all. If so, it is asked about the contents
    /// of a container that moves into another one of the same inventory, too.
    fn has_entry_veto(&self) -> bool {
        false
    }

    /// The veto of `container`'s definition, which has an entry hook, on what would be in or on it.
    fn can_enter_item(
        &self,
        inventory: &Inventory,
        container: &Item,
        portion: &Portion,
        location: &Location,
    ) -> Result<(), Refusal> {
        Ok(())
    }

    /// The data of the stack that `portion` and `stack` become, whose definition has a merge hook.
    fn merge_data(
        &self,
        inventory: &Inventory,
        stack: &Item,
        portion: &Portion,
    ) -> Result<Data, Refusal> {
        Err(Refusal::NoRoom)
    }

    /// Whether it only exists within one change, for putting items together or taking them apart.
    #[doc(hidden)]
    fn is_workbench(&self) -> bool {
        false
    }

    /// What its perishable items age by. Without one, they stay fresh.
    fn clock(&self) -> Option<Rc<Clock>> {
        None
    }

    /// The time, which it may know even where it cannot reach its clock.
    fn moment(&self) -> Option<Moment> {
        self.clock().map(|clock| clock.moment())
    }

    /// Its clock is about to hold on to it, and will change it when an item spoils.
    fn awaits_clock(&self, inventory: &Inventory) {}

    /// A veto on an item, or a part of it, leaving its place.
    fn can_leave(&self, inventory: &Inventory, item: &Item) -> Result<(), Refusal> {
        Ok(())
    }

    /// A veto on what a player asks for. `portion` is the item, and `location` where it would go.
    fn can_request(
        &self,
        actor: &Actor,
        action: &str,
        portion: Option<&Portion>,
        location: Option<&Location>,
    ) -> Result<(), Refusal> {
        Ok(())
    }

    /// Where it is, or one entry of a [roster](Inventory::set_roster). It must not run game code.
    fn whereabouts(&self, entry: Option<&Item>) -> Whereabouts {
        Whereabouts::default()
    }

    /// A replica has got the server's state, and did not have it before.
    fn synced(&self) {}

    /// A replica no longer follows the server. It must not run game code.
    fn unsynced(&self) {}

    /// It is a [predicted](crate::Agent::predicted) copy, and has ended. It must not run game code.
    fn discarded(&self) {}

    /// A save has replaced the contents, even if with nothing. It must not run game code.
    fn restored(&self) {}

    /// Whether what it holds when new is rolled, and so must be saved even if nobody touches it.
    fn starts_by_chance(&self) -> bool {
        false
    }

    /// Tells of a committed change. It may read, change or close any inventory.
    fn announce(&self, inventory: &Inventory, event: Event<'_>) {}
}

/// A host with no hooks and no listeners.
#[derive(Clone, Copy, Debug, Default)]
pub struct Standalone;

impl Host for Standalone {}
