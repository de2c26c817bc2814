//! When nothing else happens, a row of requests ends exactly as its player predicted.

use super::{SEATS, Wisher, World};
use crate::common::snapshot;
use crate::harness::node;
use crate::stage::arrangement;

const BURST: usize = 30;

impl World<'_> {
    /// All must be quiet.
    pub(super) fn check_foresight(&mut self) {
        // No prediction knows what is going to spoil meanwhile.
        let was_paused = self.server.clock().is_paused();
        self.server.clock().set_paused(true);
        self.run_until_quiet();
        (0..SEATS).for_each(|seat| self.play_burst(seat));
        self.server.clock().set_paused(was_paused);
    }

    fn play_burst(&mut self, seat: usize) {
        let Some(player) = &mut self.seats[seat] else {
            return;
        };
        // A find changes what a request can do, and so does a world item that the game clears away.
        let owner = self.server.agent(&player.name);
        for inventory in owner.open_inventories() {
            if inventory.needs_search() || inventory.is_world_item() {
                owner.close_one(&inventory);
            }
        }
        self.run_until_quiet();
        let player = self.seats[seat].as_mut().unwrap();
        let (peer, name, started) = (
            player.peer.clone(),
            player.name.clone(),
            self.starts.clone(),
        );
        let agent = peer.agent(&name);
        let mut inventories = agent.open_inventories();
        inventories.push(peer.inventory(&name));
        let shown = Vec::from_iter(inventories.iter().map(|it| agent.predicted(it)));
        // What has spoiled and waits for room turns as soon as a request makes some.
        let now = self.server.clock().time();
        let mut items = inventories.iter().flat_map(|it| snapshot(it).1);
        let is_any_overdue = items.any(|it| it.stack.freshness(now) == 0.0);
        for _ in 0..BURST {
            let mut wisher = Wisher {
                rng: &mut self.rng,
                peer: &peer,
                server: &self.server,
                name: &name,
                is_honest: true,
                predicts: true,
            };
            if let Some(wish) = wisher.wish().filter(|it| it.is_predictable()) {
                player.ask(wish);
            }
        }
        let foreseen = Vec::from_iter(shown.iter().map(|it| snapshot(it).1));
        self.run_until_quiet();
        if self.starts != started || is_any_overdue {
            return;
        }
        for (inventory, foreseen) in inventories.iter().zip(foreseen) {
            let truth = snapshot(&self.server.inventory(&node(inventory).name)).1;
            let [foreseen, truth] = [foreseen, truth].map(|it| arrangement(&agent, &it));
            assert_eq!(foreseen, truth, "{name}'s prediction was wrong");
        }
        self.tally.count("burst foreseen");
    }
}
