//! One program in a game: its network, its nodes, and what it has heard.

use std::cell::{Cell, OnceCell, RefCell};
use std::collections::{BTreeMap, HashMap, VecDeque};
use std::rc::{Rc, Weak};
use std::time::Duration;

use ns_backpack_core::*;

use super::{Hand, Node};
use crate::common::{catalog, list};

pub type Verdict = Result<(), Refusal>;
type Listener = dyn Fn(&Peer, &Heard);

/// A signal, with the name of its inventory or agent.
#[derive(Clone, Debug, PartialEq)]
pub enum Heard {
    Changed(Name),
    Synced(Name),
    /// A predicted copy has changed.
    Predicted(Name),
    Fitted {
        host: ItemId,
        part: ItemId,
        agent: Option<Name>,
    },
    Agent(Name, AgentEvent),
}

/// A client's connection to the server.
#[derive(Default)]
pub struct Link {
    pub up: RefCell<VecDeque<Vec<u8>>>,
    pub down: RefCell<VecDeque<Frame>>,
    /// The frames that have arrived.
    pub arrived: RefCell<Vec<Frame>>,
    /// The sequence number of the last of them.
    pub sequence: Cell<u8>,
    /// The server's transport takes no frame for it.
    pub is_blocked: Cell<bool>,
    /// The client's process hangs.
    pub is_frozen: Cell<bool>,
}

/// A catalogue that can change.
pub struct Definitions(pub RefCell<HashMap<Name, Definition>>);

impl Catalog for Definitions {
    fn find(&self, id: &str) -> Option<Definition> {
        self.0.borrow().find(id)
    }
}

pub struct Peer {
    pub id: PeerId,
    pub network: Network,
    pub link: Link,
    /// What its end of the transport takes.
    pub capacity: Cell<Capacity>,
    pub definitions: Rc<Definitions>,
    pub inventories: RefCell<BTreeMap<Name, Inventory>>,
    pub agents: RefCell<BTreeMap<Name, Agent>>,
    pub heard: RefCell<Vec<Heard>>,
    pub problems: RefCell<Vec<NetProblem>>,
    /// Present in a game [with clocks](super::Game::with_clocks).
    pub(super) clock: OnceCell<Rc<Clock>>,
    pub(super) last_tick: Cell<Duration>,
    pub(super) role: Cell<Role>,
    pub(super) ids: IdSource,
    drops: Cell<u32>,
    listener: RefCell<Option<Rc<Listener>>>,
    this: Weak<Self>,
}

impl Peer {
    pub(super) fn new(id: PeerId) -> Rc<Self> {
        let definitions = Rc::new(Definitions(catalog().into()));
        Rc::new_cyclic(|this| Self {
            id,
            network: Network::new(definitions.clone()),
            link: Link::default(),
            capacity: Cell::default(),
            definitions,
            inventories: RefCell::default(),
            agents: RefCell::default(),
            heard: RefCell::default(),
            problems: RefCell::default(),
            clock: OnceCell::new(),
            last_tick: Cell::default(),
            role: Cell::new(Role::Authority),
            ids: IdSource::shared(),
            drops: Cell::new(0),
            listener: RefCell::default(),
            this: this.clone(),
        })
    }

    pub fn start_clock(&self, now: Duration) {
        self.last_tick.set(now);
        self.network
            .set_clock(Some(self.clock.get_or_init(Rc::default).clone()));
    }

    #[track_caller]
    pub fn clock(&self) -> &Clock {
        self.clock.get().expect("the game has no clocks")
    }

    pub fn restart(&self, role: Role) {
        self.role.set(role);
        self.network.restart(role);
    }

    pub fn skip_ids_to(&self, id: u64) {
        self.ids.skip(ItemId::new(id));
    }

    pub fn add_inventory(&self, name: &str, layout: Layout) -> Inventory {
        let inventory = Inventory::with_host(layout, Node::new(self.this.clone(), name));
        self.network.add_inventory(Address::of(name), &inventory);
        (self.inventories.borrow_mut()).insert(name.into(), inventory.clone());
        inventory
    }

    /// An inventory whose contents only its viewers receive.
    pub fn add_private(&self, name: &str, layout: Layout) -> Inventory {
        let inventory = self.add_inventory(name, layout);
        inventory.set_visibility(Visibility::Viewers);
        inventory
    }

    /// An empty world item, named "ground1", "ground2" and so on.
    pub fn add_ground(&self) -> Inventory {
        self.drops.set(self.drops.get() + 1);
        let ground = self.add_private(&format!("ground{}", self.drops.get()), list(1));
        ground.set_world_item(true);
        ground
    }

    /// It owns the inventory of its name, if there is one.
    pub fn add_agent(&self, name: &str) -> Agent {
        let agent = Agent::new(Hand::new(self.this.clone(), name));
        agent.set_own(Vec::from_iter(self.find(name)));
        self.network.add_agent(Address::of(name), &agent);
        self.agents.borrow_mut().insert(name.into(), agent.clone());
        agent
    }

    /// A private inventory, and an agent of the same name that `peer` plays.
    pub fn add_player(&self, name: &str, layout: Layout, peer: PeerId) -> Inventory {
        let inventory = self.add_private(name, layout);
        self.add_agent(name).set_peer(peer);
        inventory
    }

    /// Frees the inventory and the agent that have this name.
    pub fn free(&self, name: &str) {
        let agent = self.agents.borrow_mut().remove(name);
        if let Some(agent) = agent {
            agent.close();
            self.network.remove_agent(&agent);
        }
        let inventory = self.inventories.borrow_mut().remove(name);
        if let Some(inventory) = inventory {
            self.network.remove_inventory(&inventory);
            inventory.close();
        }
    }

    /// Loads and frees nodes until it has those of `server`. What is in them has yet to arrive.
    pub fn mirror(&self, server: &Self) {
        let (ours, theirs) = (self.names(), server.names());
        for name in ours.iter().filter(|name| !theirs.contains(name)) {
            self.free(name);
        }
        for name in theirs.iter().filter(|name| !ours.contains(name)) {
            let replica = self.add_inventory(name, list(0));
            replica.set_world_item(server.inventory(name).is_world_item());
            super::mirror_service(&server.inventory(name), &replica);
            if server.agents.borrow().contains_key(name) {
                self.add_agent(name);
            }
        }
    }

    pub fn names(&self) -> Vec<Name> {
        self.inventories.borrow().keys().cloned().collect()
    }

    pub fn find(&self, name: &str) -> Option<Inventory> {
        self.inventories.borrow().get(name).cloned()
    }

    #[track_caller]
    pub fn inventory(&self, name: &str) -> Inventory {
        self.find(name).expect("this peer has no such inventory")
    }

    pub fn agent(&self, name: &str) -> Agent {
        self.agents.borrow()[name].clone()
    }

    pub fn request(&self, agent: &str, request: Request<Inventory>) -> RequestNumber {
        self.network.request(&self.agent(agent), Ok(request))
    }

    /// An inventory as one of its agents predicts it.
    pub fn predicted(&self, agent: &str, name: &str) -> Inventory {
        self.agent(agent).predicted(&self.inventory(name))
    }

    /// Every answer that it has heard, in order.
    pub fn answers(&self) -> Vec<(RequestNumber, Outcome)> {
        let answer = |heard: &Heard| match heard {
            Heard::Agent(_, AgentEvent::Finished(number, answer)) => {
                Some((*number, answer.outcome))
            }
            _ => None,
        };
        self.heard.borrow().iter().filter_map(answer).collect()
    }

    /// The answer to a request, which must have come exactly once.
    #[track_caller]
    pub fn answer(&self, request: RequestNumber) -> Verdict {
        let mut answers = self.answers();
        answers.retain(|(number, _)| *number == request);
        assert_eq!(answers.len(), 1, "the answers to {request:?}");
        match answers[0].1 {
            Outcome::OK => Ok(()),
            Outcome(code) => Err(Refusal::from_code(code).expect("not a refusal")),
        }
    }

    /// The errors since the last call.
    pub fn errors(&self) -> Vec<NetError> {
        let problems = self.problems.take().into_iter();
        problems.map(|problem| problem.error).collect()
    }

    /// Takes up to `most` frames off its link.
    pub fn carry_frames(&self, most: usize) {
        let next = || self.link.down.borrow_mut().pop_front();
        for frame in std::iter::from_fn(next).take(most) {
            let sequence = frame.patch.first().copied();
            self.link.sequence.set(sequence.unwrap_or_default());
            self.link.arrived.borrow_mut().push(frame.clone());
            self.network.receive_frame(frame);
        }
    }

    /// The bytes of the frames that have arrived since the last call.
    pub fn traffic(&self) -> Vec<u8> {
        let frames = self.link.arrived.take().into_iter();
        let lanes = frames.flat_map(|frame| [frame.bulk, frame.patch]);
        lanes.collect::<Vec<_>>().concat()
    }

    /// The same for each lane apart, and without sequence numbers, so that no text is cut in two.
    pub fn lanes(&self) -> [Vec<u8>; 2] {
        let mut lanes = [Vec::new(), Vec::new()];
        for frame in self.link.arrived.take() {
            lanes[0].extend(frame.patch.iter().skip(1));
            lanes[1].extend(frame.bulk);
        }
        lanes
    }

    /// Connects a handler to all of its signals.
    pub fn listen(&self, listener: impl Fn(&Self, &Heard) + 'static) {
        self.listener.replace(Some(Rc::new(listener)));
    }

    pub(super) fn hear(&self, heard: Heard) {
        self.heard.borrow_mut().push(heard.clone());
        let listener = self.listener.borrow().clone();
        if let Some(listener) = listener {
            listener(self, &heard);
        }
    }
}
