//! The level that most tests begin in.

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
        Self::with_ann(Game::connect)
    }

    /// Once with Ann as a client, and once as the host: the rules are the same.
    pub fn both() -> [Self; 2] {
        [Self::new(), Self::with_ann(|game| game.server.clone())]
    }

    fn with_ann(ann: impl FnOnce(&Game) -> Rc<Peer>) -> Self {
        let game = Game::new();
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

    /// In one of the server's inventories.
    pub fn total(&self, name: &str, definition: &Definition) -> u64 {
        total(&self.server.inventory(name), definition)
    }
}

/// Item data of about this many bytes, which differs for each `number`.
pub fn bulky_data(bytes: usize, number: i64) -> Data {
    data(&"x".repeat(bytes), number)
}
