//! Carries the saves that players keep: up as a loadout, and down when replication cannot.

use super::queue::{Listener, Task};
use super::{Network, Side};
use crate::access::{
    Agent, LoadoutListener, LoadoutPart, LoanId, PeerId, SaveChannel, SaveListener, SaveUpdate,
};
use crate::commit::Inventory;

impl SaveChannel for Network {
    fn send_loadout(
        &self,
        agent: &Agent,
        target: &Inventory,
        part: LoadoutPart,
        listener: LoadoutListener,
    ) {
        let task = Task::Loadout(target.clone(), part);
        self.enqueue(agent, Ok(task), Listener::Loadout(listener));
    }

    fn listen(&self, loan: LoanId, listener: Option<SaveListener>) {
        let mut listeners = self.save_listeners.borrow_mut();
        match listener {
            Some(listener) => listeners.insert(loan, listener),
            None => listeners.remove(&loan),
        };
    }

    fn is_watched(&self, inventory: &Inventory, peer: PeerId) -> bool {
        let address = self.directory.borrow().inventories.address_of(inventory);
        match (&*self.side.borrow(), address) {
            (Side::Server(server), Some(address)) => server.sends_in_full(address, peer),
            _ => false,
        }
    }

    fn send_update(&self, peer: PeerId, update: SaveUpdate) {
        if let Side::Server(server) = &mut *self.side.borrow_mut() {
            server.send_save(peer, update);
        }
    }
}

impl Network {
    pub(super) fn deliver_save(&self, update: SaveUpdate) {
        let listener = self.save_listeners.borrow().get(&update.loan).cloned();
        listener
            .into_iter()
            .for_each(|listener| listener(Some(update.clone())));
    }

    pub(super) fn end_loans(&self) {
        (self.save_listeners.take().into_values()).for_each(|listener| listener(None));
    }
}
