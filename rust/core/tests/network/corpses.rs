//! What a looter may do with a dead player's secure case and pins.

use ns_backpack_core::*;

use crate::common::*;
use crate::stage::Stage;

fn loot_bob(stage: &Stage) {
    stage.server.agent("bob").set_alive(false);
    stage.game.settle();
    stage.ann_opens("bob");
}

#[test]
fn nothing_can_be_taken_from_a_secure_case_nor_with_the_pack_around_it() {
    for stage in Stage::both() {
        let pack = stage.put("bob", &PACK, 1, worn("pack"));
        let case = stage.put("bob", &SECURE_CASE, 1, cell(pack, 0, 0));
        let gems = stage.put("bob", &GEM, 2, cell(case, 0, 0));
        stage.put("bob", &COIN, 7, cell(pack, 1, 0));
        loot_bob(&stage);

        for id in [pack, case, gems] {
            stage.assert_refused(
                stage.ann.all_requests_for("bob", id, "ann"),
                Refusal::NoAccess,
            );
        }
        assert_eq!(
            stage.ann_asks(stage.ann.transferring_all("bob", "ann", false)),
            Ok(())
        );

        assert_eq!(
            [&COIN, &GEM, &PACK].map(|it| stage.total("ann", it)),
            [7, 0, 0]
        );
    }
}

#[test]
fn a_looters_reload_takes_no_magazine_from_a_secure_case() {
    let lockbox = define("lockbox", |it| {
        (it.container, it.abilities.is_kept_on_death) = (Some(container(&[(1, 1)])), true);
    });
    for stage in Stage::both() {
        for peer in [&stage.ann, &stage.bob] {
            peer.definitions
                .0
                .borrow_mut()
                .insert(lockbox.id.clone(), lockbox.clone());
        }
        let gun = stage.put("bob", &RIFLE, 1, worn("weapon"));
        let case = stage.put("bob", &lockbox, 1, cell(ROOT, 0, 0));
        stage.put("bob", &MAGAZINE, 1, cell(case, 0, 0));
        stage.put("bob", &ROUND, 5, cell(case, 0, 0));
        loot_bob(&stage);

        stage.assert_refused(vec![stage.ann.reloading("bob", gun)], Refusal::NoAmmo);

        stage.server.agent("bob").set_alive(true);
        assert_eq!(
            stage
                .game
                .ask(&stage.bob, "bob", stage.bob.reloading("bob", gun)),
            Ok(())
        );
    }
}

#[test]
fn a_dead_players_pins_do_not_hold_against_take_all() {
    for stage in Stage::both() {
        let coins = stage.put("bob", &COIN, 7, cell(ROOT, 0, 0));
        assert_eq!(
            stage
                .game
                .ask(&stage.bob, "bob", stage.bob.pinning("bob", coins, true)),
            Ok(())
        );
        loot_bob(&stage);

        assert_eq!(
            stage.ann_asks(stage.ann.transferring_all("bob", "ann", false)),
            Ok(())
        );

        assert_eq!(stage.total("ann", &COIN), 7);
    }
}

#[test]
fn a_player_pins_only_their_own_items() {
    for stage in Stage::both() {
        stage.ann_opens("chest");
        stage.assert_refused(
            vec![stage.ann.pinning("chest", stage.gems, true)],
            Refusal::NoAccess,
        );
    }
}
