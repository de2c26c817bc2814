//! A file that a client keeps follows its body, whatever becomes of the nodes on either peer.

use ns_backpack_core::*;

use crate::common::*;
use crate::stage::{Node, SERVER, Setup, Stage};

const CLIENT: usize = 1;
const KEY: &str = "hero";

struct Visit {
    stage: Stage,
    settings: SaverSettings,
}

impl Visit {
    fn new(erase_on_death: bool) -> Self {
        let mut settings = SaverSettings::new(KEY);
        (settings.file_owner, settings.erase_on_death) = (FileOwner::Player, erase_on_death);
        let stage = Stage::new(2, Setup::PLAIN);
        Self { stage, settings }
    }

    /// The client plays a body with 50 coins. Gives the server's copy too, and first.
    fn begin(erase_on_death: bool) -> (Self, Node, Node) {
        let mut visit = Self::new(erase_on_death);
        let (body, copy) = visit.spawn("first");
        body.add_coins(50);
        assert_eq!(visit.file(), Some(50));
        (visit, body, copy)
    }

    fn add_body(&self, name: &str) -> Node {
        let (mut settings, peer) = (self.settings.clone(), self.stage.machines[CLIENT].id());
        settings.key.clear();
        self.stage.server().add_body(name, settings, Some(peer))
    }

    fn add_copy(&self, name: &str) -> Node {
        self.stage.machines[CLIENT].add_body(name, self.settings.clone(), None)
    }

    fn spawn(&mut self, name: &str) -> (Node, Node) {
        let nodes = (self.add_body(name), self.add_copy(name));
        self.stage.settle();
        nodes
    }

    /// The coins in the client's file, once all has settled. Nothing may have failed.
    #[track_caller]
    fn file(&mut self) -> Option<u64> {
        self.stage.settle();
        let mut events = self.stage.machines[CLIENT].take_events();
        events.retain(|(_, it)| matches!(it, SaverEvent::Failed(error) if !matches!(error, SaveError::KeyTaken(_))));
        assert_eq!(events, []);
        self.stage.machines[CLIENT].saved_coins(KEY)
    }

    /// Runs until the client has sent a part of its file, which the server has yet to read.
    fn run_until_sent(&mut self) {
        self.stage.tick_network(CLIENT, usize::MAX);
        self.stage.tick_network(SERVER, usize::MAX);
        self.stage.tick_network(CLIENT, usize::MAX);
        self.stage.machines[CLIENT].saves.tick(self.stage.now);
        self.stage.tick_network(CLIENT, usize::MAX);
        assert!(!self.stage.machines[CLIENT].peer.link.up.borrow().is_empty());
    }
}

#[test]
fn a_change_in_the_frame_of_freeing_reaches_the_next_body() {
    let (mut visit, body, copy) = Visit::begin(true);
    body.add_coins(30);
    drop((body, copy));
    assert_eq!(visit.spawn("second").0.coins(), 80);
    assert_eq!(visit.file(), Some(80));
}

#[test]
fn a_death_in_the_frame_of_freeing_erases_the_file() {
    let (mut visit, body, copy) = Visit::begin(true);
    body.agent().set_alive(false);
    drop((body, copy));
    assert_eq!(visit.file(), None);
    let (next, _copy) = visit.spawn("second");
    assert_eq!((next.inventory.is_ready(), next.coins()), (true, 0));
}

#[test]
fn the_file_follows_a_body_that_is_reparented_or_out_of_the_tree() {
    let (mut visit, body, copy) = Visit::begin(true);
    let mut coins = 50;
    for parent in [Some(1), None, Some(0)] {
        for node in [&body, &copy] {
            node.set_parent(parent);
            body.add_coins(5);
            coins += 5;
            assert_eq!(visit.file(), Some(coins));
        }
    }
    assert_eq!(copy.coins(), coins);
}

#[test]
fn the_file_follows_a_body_that_the_client_frees_first_and_loads_again() {
    let (mut visit, body, copy) = Visit::begin(true);
    drop(copy);
    body.add_coins(5);
    assert_eq!(visit.file(), Some(55));
    let copy = visit.add_copy("first");
    visit.stage.settle();
    body.add_coins(5);
    assert_eq!((visit.file(), copy.has_loaded()), (Some(60), true));
}

#[test]
fn the_file_follows_a_body_that_cannot_be_replicated() {
    let (mut visit, body, _copy) = Visit::begin(true);
    body.add_item_without_id();
    body.add_coins(5);
    assert_eq!(visit.file(), Some(55));
}

#[test]
fn a_client_that_returns_to_its_body_gets_what_it_has_missed() {
    let (mut visit, body, _copy) = Visit::begin(true);
    visit.stage.disconnect(CLIENT);
    body.add_coins(5);
    assert_eq!(visit.file(), Some(50));
    visit.stage.connect(CLIENT);
    body.agent().set_peer(visit.stage.machines[CLIENT].id());
    assert_eq!((visit.file(), body.coins()), (Some(55), 55));
}

#[test]
fn a_body_that_lives_again_is_saved_again() {
    let (mut visit, body, _copy) = Visit::begin(true);
    body.agent().set_alive(false);
    assert_eq!(visit.file(), None);
    body.agent().set_alive(true);
    assert_eq!(visit.file(), Some(50));
    body.add_coins(5);
    assert_eq!(visit.file(), Some(55));
}

#[test]
fn what_is_secured_between_two_deaths_in_one_frame_reaches_the_file() {
    let (mut visit, body, _copy) = Visit::begin(true);
    let inventory = &body.inventory;
    inventory.add(&SECURE_CASE, &Data::default(), 1).unwrap();
    body.agent().set_alive(false);
    assert_eq!(visit.file(), Some(0));

    body.agent().set_alive(true);
    let first = |kind: &Definition| inventory.tree().stacks(kind).next().unwrap().id;
    let (coins, inside) = (first(&COIN), cell(first(&SECURE_CASE), 0, 0));
    (inventory.move_to(coins, Some(5), inventory, &inside)).unwrap();
    body.agent().set_alive(false);
    assert_eq!(visit.file(), Some(5));
}

#[test]
fn a_corpse_that_lives_again_leaves_the_next_bodys_file_alone() {
    let (mut visit, corpse, _copy) = Visit::begin(true);
    corpse.agent().set_alive(false);
    let (next, _next_copy) = visit.spawn("second");
    next.add_coins(7);
    corpse.agent().set_alive(true);
    assert_eq!(visit.file(), Some(7));
}

#[test]
fn a_body_that_is_handed_over_stays_in_play_and_out_of_the_file() {
    for heir in [SERVER, 2] {
        let (mut visit, body, _copy) = Visit::begin(true);
        body.add_coins(5);
        body.agent().set_peer(visit.stage.machines[heir].id());
        assert_eq!(visit.file(), Some(55));
        body.add_coins(5);
        assert_eq!((visit.file(), body.coins()), (Some(55), 60));
    }
}

#[test]
fn a_loadout_that_meets_a_corpse_is_sent_again_when_that_lives() {
    let (mut visit, body, copy) = Visit::begin(true);
    drop((body, copy));
    visit.stage.settle();
    let (body, _copy) = (visit.add_body("second"), visit.add_copy("second"));
    visit.run_until_sent();
    body.agent().set_alive(false);
    assert_eq!((visit.file(), body.coins()), (Some(50), 0));
    body.agent().set_alive(true);
    assert_eq!((visit.file(), body.coins()), (Some(50), 50));
}

#[test]
fn a_second_login_waits_without_keeping_the_first_body_from_its_file() {
    let (mut visit, body, copy) = Visit::begin(true);
    drop(copy);
    let (second, _second_copy) = visit.spawn("second");
    let copy = visit.add_copy("first");
    visit.stage.settle();
    body.add_coins(5);
    assert_eq!(
        (visit.file(), second.inventory.is_ready()),
        (Some(55), false)
    );
    drop((body, copy));
    assert_eq!((visit.file(), second.coins()), (Some(55), 55));
}

#[test]
fn the_file_follows_a_corpse_that_keeps_its_save_and_is_loaded_again() {
    let (mut visit, body, copy) = Visit::begin(false);
    body.agent().set_alive(false);
    drop(copy);
    let _copy = visit.add_copy("first");
    visit.stage.settle();
    body.inventory.consume(&COIN, 20).unwrap();
    assert_eq!(visit.file(), Some(30));
}

#[test]
fn a_death_that_overtakes_a_reloaded_copy_still_erases_the_file() {
    let (mut visit, body, copy) = Visit::begin(true);
    drop(copy);
    let _copy = visit.add_copy("first");
    visit.run_until_sent();
    body.agent().set_alive(false);
    visit.stage.tick_network(SERVER, 0);
    assert_eq!(visit.file(), None);
}

#[test]
fn the_file_follows_a_body_that_returns_to_the_tree_as_it_left() {
    let (mut visit, body, _copy) = Visit::begin(true);
    body.set_parent(None);
    body.add_coins(5);
    assert_eq!(visit.file(), Some(55));
    body.inventory.consume(&COIN, 5).unwrap();
    body.set_parent(Some(0));
    assert_eq!(visit.file(), Some(50));
}
