//! Who hears that a part was fitted.

use ns_backpack_core::*;

use crate::common::*;
use crate::harness::*;
use crate::stage::Stage;

/// Ann has a rifle at `place` and a loose magazine with rounds.
fn arm_ann(stage: &Stage, place: Location) -> (ItemId, ItemId) {
    let rifle = stage.put("ann", &RIFLE, 1, place);
    let magazine = stage.put("ann", &MAGAZINE, 1, cell(ROOT, 1, 0));
    stage.put("ann", &ROUND, 5, cell(ROOT, 1, 0));
    stage.forget();
    (rifle, magazine)
}

fn fits(peer: &Peer) -> Vec<Heard> {
    let mut heard = peer.heard.borrow().clone();
    heard.retain(|it| matches!(it, Heard::Fitted { .. }));
    heard
}

fn fit((host, part): (ItemId, ItemId), agent: Option<&str>) -> [Heard; 1] {
    let agent = agent.map(Name::from);
    [Heard::Fitted { host, part, agent }]
}

#[test]
fn every_peer_that_sees_the_gun_hears_once_with_the_agent() {
    for stage in Stage::both() {
        let parts = arm_ann(&stage, worn("weapon"));
        assert_eq!(stage.ann_asks(stage.ann.reloading("ann", parts.0)), Ok(()));
        for peer in [&stage.server, &stage.ann, &stage.bob] {
            assert_eq!(fits(peer), fit(parts, Some("ann")));
        }
    }
}

#[test]
fn a_fit_by_game_code_has_no_agent() {
    let stage = Stage::new();
    let parts = arm_ann(&stage, worn("weapon"));
    stage.server.inventory("ann").reload(parts.0).unwrap();
    stage.game.settle();
    assert_eq!(fits(&stage.bob), fit(parts, None));
}

#[test]
fn a_fit_to_a_hidden_gun_reaches_only_its_viewers() {
    let stage = Stage::new();
    let (rifle, magazine) = arm_ann(&stage, cell(ROOT, 0, 0));
    let well = Location::in_slot(rifle, "magazine");
    let request = stage.ann.moving("ann", magazine, "ann", well);
    assert_eq!(stage.ann_asks(request), Ok(()));
    assert_eq!(fits(&stage.ann), fit((rifle, magazine), Some("ann")));
    assert_eq!(stage.bob.traffic(), []);
}

#[test]
fn a_first_sync_is_no_fit_even_in_the_tick_of_one() {
    let stage = Stage::new();
    let (rifle, magazine) = arm_ann(&stage, worn("weapon"));
    let late = stage.game.join();
    late.free("ann");
    stage.game.settle();

    late.mirror(&stage.server);
    stage.server.inventory("ann").reload(rifle).unwrap();
    stage.game.settle();
    assert!(late.inventory("ann").tree().item(magazine).is_some());
    assert_eq!(fits(&late), []);
}

#[test]
fn a_fit_is_heard_when_its_tick_travels_as_a_snapshot() {
    let stage = Stage::new();
    let parts = arm_ann(&stage, worn("weapon"));
    let body = stage.server.inventory("ann");
    body.reload(parts.0).unwrap();
    body.reset_slots(Slots::list(9).unwrap()).unwrap();
    stage.game.settle();
    assert_eq!(fits(&stage.bob), fit(parts, None));
}
