//! Two copies that see nothing but change records: one as signals, and one over the network.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;
use std::time::Duration;

use ns_backpack_core::*;

use crate::common::*;

/// What a listener believes that one inventory holds.
#[derive(Clone, Default)]
pub struct Listener(Rc<RefCell<BTreeMap<ItemId, Item>>>);

impl Listener {
    pub fn of(inventory: &Inventory) -> Self {
        let listener = Self::default();
        let hearing = listener.clone();
        script(inventory).on_event(move |_, event| hearing.hear(event));
        listener
    }

    pub fn items(&self) -> Vec<Item> {
        self.0.borrow().values().cloned().collect()
    }

    /// Takes from each event only what that event is about.
    fn hear(&self, event: Event<'_>) {
        let mut items = self.0.borrow_mut();
        match event {
            Event::Added(ItemSnapshot { item, .. }) => {
                assert_eq!(items.insert(item.id, item.clone()), None);
            }
            Event::Removed(ItemSnapshot { item, .. }) => {
                assert_eq!(items.remove(&item.id).as_ref(), Some(item));
            }
            Event::Moved { item: moved, from } => {
                let known = &mut items.get_mut(&moved.item.id).unwrap().location;
                assert_eq!(known, from);
                *known = moved.item.location.clone();
            }
            Event::Altered(ItemSnapshot { item, .. }) => {
                let known = items.get_mut(&item.id).unwrap();
                known.stack = item.stack.clone();
            }
            Event::Fitted { host, part, .. } => {
                assert_eq!(items[&part.item.id].location.parent, host.item.id);
            }
            Event::Changed => {}
        }
    }
}

/// Hands whatever is sent straight to the other end.
struct Wire<'a> {
    to: &'a Network,
    has_sent: bool,
}

impl Transport for Wire<'_> {
    fn is_ready(&self, _: PeerId) -> bool {
        true
    }

    fn send_frame(&mut self, _: PeerId, frame: Frame) {
        self.to.receive_frame(frame);
        self.has_sent = true;
    }

    fn send_packet(&mut self, packet: Vec<u8>) {
        self.to.receive_packet(PeerId(2), &packet, Duration::ZERO);
        self.has_sent = true;
    }

    fn report(&mut self, problem: NetProblem) {
        panic!("{problem:?}");
    }
}

/// A client that has watched every inventory from the start.
pub struct Client {
    server: Network,
    client: Network,
    pub replicas: Vec<Inventory>,
}

impl Client {
    pub fn of(inventories: &[Inventory]) -> Self {
        let [server, client] = [(); 2].map(|()| Network::new(Rc::new(catalog())));
        client.restart(Role::Client);
        let replicate = |(number, original): (usize, &Inventory)| {
            let (address, replica) = (Address::of(&number.to_string()), scripted(list(0)));
            script(&replica).set_role(Role::Client);
            server.add_inventory(address, original);
            client.add_inventory(address, &replica);
            replica
        };
        let replicas = inventories.iter().enumerate().map(replicate).collect();
        let client = Self {
            server,
            client,
            replicas,
        };
        client.catch_up();
        client
    }

    pub fn catch_up(&self) {
        let tick = |from: &Network, to| {
            let has_sent = false;
            let mut wire = Wire { to, has_sent };
            from.tick(Duration::ZERO, &mut wire);
            wire.has_sent
        };
        while tick(&self.server, &self.client) | tick(&self.client, &self.server) {}
    }
}
