//! The inventories and agents that take part in a game, by address.

use std::collections::BTreeMap;
use std::hash::Hash;

use rustc_hash::FxHashMap;

use super::protocol::{Address, Subject};
use crate::access::Agent;
use crate::commit::Inventory;

/// Things of one kind, found by address and back. It iterates in a fixed order.
pub(super) struct Registry<T> {
    things: BTreeMap<Address, T>,
    addresses: FxHashMap<T, Address>,
}

impl<T> Default for Registry<T> {
    fn default() -> Self {
        Self {
            things: BTreeMap::new(),
            addresses: FxHashMap::default(),
        }
    }
}

impl<T: Clone + Eq + Hash> Registry<T> {
    pub fn get(&self, address: Address) -> Option<&T> {
        self.things.get(&address)
    }

    pub fn address_of(&self, thing: &T) -> Option<Address> {
        self.addresses.get(thing).copied()
    }

    pub fn is_empty(&self) -> bool {
        self.things.is_empty()
    }

    pub fn iter(&self) -> impl Iterator<Item = (Address, &T)> {
        self.things.iter().map(|(address, thing)| (*address, thing))
    }

    /// Neither the address nor the thing may be in the registry.
    pub fn insert(&mut self, address: Address, thing: &T) {
        self.things.insert(address, thing.clone());
        self.addresses.insert(thing.clone(), address);
    }

    pub fn remove(&mut self, thing: &T) -> Option<Address> {
        let address = self.addresses.remove(thing)?;
        self.things.remove(&address);
        Some(address)
    }
}

#[derive(Default)]
pub(super) struct Directory {
    pub inventories: Registry<Inventory>,
    pub agents: Registry<Agent>,
}

impl Directory {
    pub fn inventory(&self, subject: Subject) -> Option<Inventory> {
        match subject {
            Subject::Inventory(address) => self.inventories.get(address).cloned(),
            Subject::Agent(_) => None,
        }
    }

    pub fn agent(&self, subject: Subject) -> Option<Agent> {
        match subject {
            Subject::Agent(address) => self.agents.get(address).cloned(),
            Subject::Inventory(_) => None,
        }
    }

    /// Everything, inventories first, so that an agent's state finds its inventories in place.
    pub fn subjects(&self) -> impl Iterator<Item = Subject> {
        let inventories = self
            .inventories
            .iter()
            .map(|(at, _)| Subject::Inventory(at));
        inventories.chain(self.agents.iter().map(|(at, _)| Subject::Agent(at)))
    }
}
