//! A client is sent what is near its player, and nothing of what is far away.

use ns_backpack_core::*;

use crate::common::*;
use crate::harness::*;
use crate::stage::Stage;

const NEARBY: Interest = Interest::Within(100.0);

impl Stage {
    fn limit_to(&self, interest: Interest) {
        self.server.network.configure(Settings {
            interest,
            ..Settings::default()
        });
        self.look_around();
    }

    /// Long enough for the server to have looked at everything anew.
    fn look_around(&self) {
        self.game.play(1.2);
    }

    fn ann_follows(&self, name: &str) -> bool {
        self.look_around();
        self.ann.inventory(name).is_synced()
    }
}

#[test]
fn an_inventory_comes_at_the_radius_and_goes_a_quarter_further_out() {
    let stage = Stage::new();
    stage.chest.set_visibility(Visibility::All);
    stage.limit_to(NEARBY);
    let walk = [(124.0, true), (126.0, false), (101.0, false), (99.0, true)];
    for (meters, is_followed) in walk {
        stage.move_ann_to(meters);
        give(&stage.chest, &KEY, 1);
        assert_eq!(stage.ann_follows("chest"), is_followed, "{meters}");
    }
    stage.game.assert_mirrored(&stage.ann, "chest");
}

#[test]
fn another_level_is_left_out_however_near_it_is() {
    for interest in [Interest::Level, NEARBY] {
        let stage = Stage::new();
        let agent = stage.server.agent("ann");
        hand(&agent).level.set(Some(1));
        node(&stage.chest).level.set(Some(2));
        stage.limit_to(interest);
        assert!(!stage.ann_follows("chest"));
        hand(&agent).level.set(Some(2));
        assert!(stage.ann_follows("chest"));
    }
}

#[test]
fn a_player_gets_from_afar_what_they_own_have_open_or_what_ignores_interest() {
    let ties: [fn(&Stage, &Agent); 4] = [
        |stage, agent| agent.set_own(vec![stage.chest.clone()]),
        |stage, _| stage.chest.set_ignores_interest(true),
        |stage, _| stage.limit_to(Interest::Everything),
        |stage, agent| {
            agent.set_reach(Reach::Unlimited);
            agent.open(&stage.chest).unwrap();
        },
    ];
    for tie in ties {
        let stage = Stage::new();
        stage.chest.set_visibility(Visibility::All);
        node(&stage.chest).position.set(500.0);
        stage.limit_to(NEARBY);
        give(&stage.chest, &KEY, 1);
        assert!(!stage.ann_follows("chest"));
        tie(&stage, &stage.server.agent("ann"));
        stage.look_around();
        stage.game.assert_mirrored(&stage.ann, "chest");
    }
}

#[test]
fn a_client_has_the_entries_of_a_roster_that_are_near() {
    let stage = Stage::new();
    let (roster, ids) = stage.add_roster(3);
    roster.set_quantity(ids[2], 1000).unwrap();
    let entries = || {
        stage.look_around();
        let items = snapshot(&stage.ann.inventory(ROSTER)).1;
        Vec::from_iter(items.iter().map(|it| it.id))
    };
    assert_eq!(entries(), ids);
    stage.limit_to(NEARBY);
    assert_eq!(entries(), ids[..2]);
    roster.set_quantity(ids[1], 950).unwrap();
    assert_eq!(entries(), ids[..1]);
    stage.move_ann_to(990.0);
    assert_eq!(entries(), ids[1..]);

    roster.remove(ids[1]).unwrap();
    let new = put(&roster, &ORE, 980, cell(ROOT, 1, 0));
    stage.game.settle();
    assert_eq!(tell(&stage.ann.inventory(ROSTER)), "ore 1980", "at once");
    stage.limit_to(Interest::Everything);
    assert_eq!(entries(), [ids[0], new, ids[2]]);
}

#[test]
fn a_clients_traffic_does_not_grow_with_what_is_far_away() {
    let received = |far: u16| {
        let stage = Stage::new();
        stage.limit_to(NEARBY);
        let roster = stage.server.add_inventory(ROSTER, list(500));
        roster.set_roster(true);
        let add = |index| {
            let chest = (stage.server).add_inventory(&format!("z{index}"), list(9));
            node(&chest).position.set(1000.0);
            (chest, put(&roster, &ORE, 1000, cell(ROOT, index, 0)))
        };
        let things = Vec::from_iter((0..far).map(add));
        stage.game.sync();
        for meters in 1001..1005 {
            for (chest, entry) in &things {
                give(chest, &KEY, 1);
                roster.set_quantity(*entry, meters).unwrap();
            }
            stage.game.play(0.3);
        }
        assert!(stage.ann.inventory(ROSTER).is_synced());
        stage.ann.traffic().len()
    };
    assert_eq!(received(500), received(0));
}
