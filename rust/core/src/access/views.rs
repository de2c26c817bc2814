//! The inventories that an agent has open.

use std::cell::{Cell, RefCell};

use super::{Agent, AgentEvent};
use crate::commit::Inventory;
use crate::limits;
use crate::refusal::{Refusal, require};

#[derive(Default)]
pub(super) struct Views {
    /// The oldest first.
    open: RefCell<Vec<Inventory>>,
    /// How many it may have open beside the last.
    spare: Cell<usize>,
}

impl Agent {
    /// The inventory that it opened last.
    pub fn loot(&self) -> Option<Inventory> {
        self.0.views.open.borrow().last().cloned()
    }

    /// All that it has open, in the order of opening.
    pub fn open_inventories(&self) -> Vec<Inventory> {
        self.0.views.open.borrow().clone()
    }

    /// How many inventories it may have open at once. 1 at first.
    pub fn max_open(&self) -> usize {
        self.0.views.spare.get() + 1
    }

    /// Up to [`limits::OPEN_INVENTORIES`]. It counts from the next opening on.
    pub fn set_max_open(&self, count: usize) {
        self.0
            .views
            .spare
            .set(count.clamp(1, limits::OPEN_INVENTORIES) - 1);
    }

    /// Opens an inventory that it may loot, in place of the oldest if it has too many open. A vendor
    /// takes the place of any other vendor. For the server to call.
    pub fn open(&self, target: &Inventory) -> Result<(), Refusal> {
        self.check_lootable(target)?;
        require(target.is_ready(), Refusal::NotReady)?;
        let mut open = self.open_inventories();
        open.retain(|it| it != target && (it.vendor().is_none() || target.vendor().is_none()));
        open.drain(..open.len().saturating_sub(self.0.views.spare.get()));
        open.push(target.clone());
        target.admit_searcher(self);
        self.set_open(open);
        Ok(())
    }

    /// Closes all its views.
    pub fn close_loot(&self) {
        self.set_open(Vec::new());
    }

    /// Closes its view of one inventory, if it has one.
    pub fn close_one(&self, target: &Inventory) {
        let mut open = self.open_inventories();
        open.retain(|it| it != target);
        self.set_open(open);
    }

    /// Closes the views that it could not open now.
    pub fn review_loot(&self) {
        for inventory in self.open_inventories() {
            if self.check_lootable(&inventory).is_err() {
                self.close_one(&inventory);
            }
        }
    }

    pub(crate) fn is_looting(&self) -> bool {
        !self.0.views.open.borrow().is_empty()
    }

    pub(super) fn has_open(&self, inventory: &Inventory) -> bool {
        self.0.views.open.borrow().contains(inventory)
    }

    pub(crate) fn set_open(&self, new: Vec<Inventory>) {
        let old = self.0.views.open.replace(new.clone());
        if old == new {
            return;
        }
        for closed in old.iter().filter(|it| !new.contains(it)) {
            self.leave(&closed.sharing().viewers);
            closed.audience_changed();
        }
        for opened in new.iter().filter(|it| !old.contains(it)) {
            opened.sharing().viewers.borrow_mut().push(self.downgrade());
            opened.audience_changed();
        }
        self.0.prediction.invalidate();
        if new.is_empty() {
            self.set_search(None);
        }
        self.announce(AgentEvent::LootChanged);
    }
}
