//! A scratch inventory, for items that are being put together or taken apart within one change.

use crate::commit::{Host, Inventory, Moment, Portion};
use crate::item::{Data, Item, ItemId, Location};
use crate::refusal::Refusal;
use crate::tree::Slots;

/// Gives the ids, time and item hooks of the inventory that it works for, and has no other hooks.
struct WorkbenchHost(Inventory);

impl Host for WorkbenchHost {
    fn next_id(&self, _: &Inventory) -> ItemId {
        self.0.unused_id()
    }

    fn moment(&self) -> Option<Moment> {
        self.0.moment()
    }

    fn is_workbench(&self) -> bool {
        true
    }

    fn can_enter_item(
        &self,
        inventory: &Inventory,
        container: &Item,
        portion: &Portion,
        location: &Location,
    ) -> Result<(), Refusal> {
        self.0
            .host()
            .can_enter_item(inventory, container, portion, location)
    }

    fn merge_data(
        &self,
        inventory: &Inventory,
        stack: &Item,
        portion: &Portion,
    ) -> Result<Data, Refusal> {
        self.0.host().merge_data(inventory, stack, portion)
    }
}

/// A list of slots, in which any item fits. It closes when dropped, so nobody hears of it.
pub(crate) struct Workbench(pub Inventory);

impl Workbench {
    pub fn new(owner: &Inventory, slots: usize) -> Result<Self, Refusal> {
        let slots = Slots::list(slots as i64).or(Err(Refusal::TooManyItems))?;
        Ok(Self(Inventory::with_host(
            slots,
            WorkbenchHost(owner.clone()),
        )))
    }
}

impl Drop for Workbench {
    fn drop(&mut self) {
        self.0.close();
    }
}
