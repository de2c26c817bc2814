//! The level that most tests begin in.

use std::collections::BTreeMap;
use std::rc::Rc;

use ns_backpack_core::*;

use crate::common::*;
use crate::harness::*;

/// Two players with private bodies, "ann" and "bob", beside a private "chest" with five gems.
pub struct Stage {
    pub game: Game,
    pub server: Rc<Peer>,
    pub ann: Rc<Peer>,
    pub bob: Rc<Peer>,
    /// The server's.
    pub chest: Inventory,
    pub gems: ItemId,
}

impl Stage {
    /// Both players are clients.
    pub fn new() -> Self {
        Self::with_ann(Game::new(), Game::connect)
    }

    pub fn with_clocks() -> Self {
        Self::with_ann(Game::with_clocks(), Game::connect)
    }

    /// Once with Ann as a client, and once as the host: the rules are the same.
    pub fn both() -> [Self; 2] {
        [
            Self::new(),
            Self::with_ann(Game::new(), |game| game.server.clone()),
        ]
    }

    fn with_ann(game: Game, ann: impl FnOnce(&Game) -> Rc<Peer>) -> Self {
        let (server, ann, bob) = (game.server.clone(), ann(&game), game.connect());
        // Ann's handles: 1 her body, 2 her agent, 3 and 4 Bob's, 5 the chest.
        server.add_player("ann", body(), ann.id);
        server.add_player("bob", body(), bob.id);
        let chest = server.add_private("chest", grid(6, 6));
        let gems = put(&chest, &GEM, 5, cell(ROOT, 0, 0));
        let stage = Self {
            game,
            server,
            ann,
            bob,
            chest,
            gems,
        };
        stage.forget();
        stage
    }

    /// Syncs, and then forgets all signals and traffic so far.
    pub fn forget(&self) {
        self.game.sync();
        for peer in [&self.server, &self.ann, &self.bob] {
            peer.heard.take();
            peer.traffic();
        }
    }

    #[track_caller]
    pub fn ann_asks(&self, request: Request<Inventory>) -> Verdict {
        self.game.ask(&self.ann, "ann", request)
    }

    #[track_caller]
    pub fn ann_opens(&self, name: &str) {
        assert_eq!(self.ann_asks(self.ann.opening(name)), Ok(()));
    }

    /// Makes a request of Ann's, and lets no time pass.
    pub fn ann_sends(&self, request: Request<Inventory>) -> RequestNumber {
        self.ann.request("ann", request)
    }

    /// An inventory as Ann sees it.
    pub fn shown(&self, name: &str) -> Inventory {
        self.ann.predicted("ann", name)
    }

    /// Each with the name of their body and agent.
    pub fn players(&self) -> [(&Peer, &'static str); 2] {
        [(&self.ann, "ann"), (&self.bob, "bob")]
    }

    #[track_caller]
    pub fn both_open(&self, name: &str) {
        for (peer, agent) in self.players() {
            assert_eq!(self.game.ask(peer, agent, peer.opening(name)), Ok(()));
        }
    }

    /// Both ask in one frame, and Ann's packet arrives first.
    pub fn race(&self, request: impl Fn(&Peer, &str) -> Request<Inventory>) -> [Verdict; 2] {
        let asked = self
            .players()
            .map(|(peer, name)| (peer, peer.request(name, request(peer, name))));
        self.game.settle();
        asked.map(|(peer, number)| peer.answer(number))
    }

    /// Has the server carry out a request that names no inventory, with no tick before it.
    pub fn execute(&self, agent: &str, request: Request<Inventory>) -> Answer {
        let agent = self.server.agent(agent);
        agent.execute(agent.peer(), &request)
    }

    /// Ann's preview gives this answer and leaves no trace, and then the server gives it too.
    #[track_caller]
    pub fn assert_foretold(&self, request: Request<Inventory>, verdict: Verdict) {
        self.forget();
        let replicas = || {
            let inventories = self.ann.inventories.borrow();
            Vec::from_iter(
                inventories
                    .values()
                    .map(|it| (snapshot(it), it.serialize().unwrap())),
            )
        };
        let before = replicas();
        assert_eq!(
            request.preview(Some(&self.ann.agent("ann"))).map(drop),
            verdict
        );
        assert_eq!(replicas(), before);
        assert!(!self.game.step());
        assert_eq!(self.ann.heard.take(), []);
        assert_eq!(self.ann_asks(request), verdict);
    }

    /// Each is refused, and no inventory changes.
    #[track_caller]
    pub fn assert_refused(&self, requests: Vec<Request<Inventory>>, refusal: Refusal) {
        let before = self.everything();
        for request in requests {
            assert_eq!(self.ann_asks(request.clone()), Err(refusal), "{request:?}");
        }
        assert_eq!(self.everything(), before);
    }

    fn everything(&self) -> Vec<(Layout, Vec<Item>)> {
        let inventories = self.server.inventories.borrow();
        inventories.values().map(snapshot).collect()
    }

    pub fn move_ann_to(&self, position: f64) {
        hand(&self.server.agent("ann")).position.set(position);
    }

    /// Makes a stack in one of the server's inventories.
    #[track_caller]
    pub fn put(&self, name: &str, definition: &Definition, units: u64, at: Location) -> ItemId {
        put(&self.server.inventory(name), definition, units, at)
    }

    /// Makes "ground1", and has the clients load it.
    pub fn lay_down(&self, definition: &Definition, units: u64) -> ItemId {
        let ground = self.server.add_ground();
        let id = put(&ground, definition, units, cell(ROOT, 0, 0));
        self.game.sync();
        id
    }

    /// A roster whose entries lie 1 m away.
    pub fn add_roster(&self, entries: u16) -> (Inventory, Vec<ItemId>) {
        let roster = self.server.add_inventory(ROSTER, list(entries.into()));
        roster.set_roster(true);
        let entry = |index| put(&roster, &ORE, 1, cell(ROOT, index, 0));
        let ids = (0..entries).map(entry).collect();
        self.forget();
        (roster, ids)
    }

    /// In one of the server's inventories.
    pub fn total(&self, name: &str, definition: &Definition) -> u64 {
        total(&self.server.inventory(name), definition)
    }
}

#[track_caller]
pub fn id_at(inventory: &Inventory, location: Location) -> ItemId {
    inventory.tree().item_at(&location).unwrap().id
}

/// What an inventory holds and where, with the real ids that `agent` knows by now.
pub fn arrangement(agent: &Agent, items: &[Item]) -> BTreeMap<ItemId, String> {
    let entry = |item: &Item| {
        let place = Location {
            parent: agent.resolve_id(item.location.parent),
            ..item.location.clone()
        };
        let (stack, kind) = (&item.stack, &item.definition().id);
        let counts = (stack.quantity.get(), item.rounds().count());
        let flags = (stack.is_pinned(), stack.is_folded());
        let text = format!("{kind} {counts:?} {flags:?} {place:?}");
        (agent.resolve_id(item.id), text)
    };
    items.iter().map(entry).collect()
}

/// Item data of about this many bytes, which differs for each `number`, and wholly from the next.
pub fn bulky_data(bytes: usize, number: i64) -> Data {
    data(
        &["x", "y"][usize::from(number % 2 != 0)].repeat(bytes),
        number,
    )
}
