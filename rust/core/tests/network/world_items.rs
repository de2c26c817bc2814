//! Dropping and picking up.

use ns_backpack_core::Refusal::*;

use crate::common::*;
use crate::stage::Stage;

#[test]
fn a_dropped_pack_is_picked_up_with_its_contents_and_ids() {
    for stage in Stage::both() {
        let Stage { game, bob, .. } = &stage;
        let pack = stage.put("ann", &PACK, 1, worn("pack"));
        stage.put("ann", &COIN, 7, cell(pack, 1, 1));
        let carried = snapshot(&stage.server.inventory("ann"));

        let request = stage.ann.dropping("ann", pack, None);
        assert_eq!(stage.ann_asks(request), Ok(()));
        game.sync();
        assert_eq!(game.ask(bob, "bob", bob.picking_up("ground1")), Ok(()));

        assert_eq!(snapshot(&bob.inventory("bob")), carried);
        assert!(stage.ann.inventory("ann").tree().is_empty());
    }
}

#[test]
fn a_refused_drop_leaves_no_world_item() {
    let stage = Stage::new();
    let crown = stage.put("ann", &CURSED_CROWN, 1, worn("head"));
    stage.assert_refused(vec![stage.ann.dropping("ann", crown, None)], Locked);
    assert_eq!(stage.server.find("ground1"), None);
}

#[test]
fn picking_up_takes_what_fits_in_the_agents_order_and_leaves_the_rest() {
    for stage in Stage::both() {
        let belt = stage.server.add_inventory("belt", limited(list(2), 2.0));
        let sack = stage.server.add_inventory("sack", limited(list(2), 3.0));
        stage.server.agent("ann").set_own(vec![belt, sack]);
        stage.lay_down(&NAIL, 10);

        assert_eq!(stage.ann_asks(stage.ann.picking_up("ground1")), Ok(()));
        let nails = ["belt", "sack", "ground1"].map(|name| stage.total(name, &NAIL));
        assert_eq!(nails, [2, 3, 5]);
        stage.assert_refused(vec![stage.ann.picking_up("ground1")], TooHeavy);
    }
}

#[test]
fn only_a_world_item_in_reach_can_be_picked_up() {
    for stage in Stage::both() {
        stage.lay_down(&KEY, 1);
        stage.ann_opens("chest");
        stage.assert_refused(vec![stage.ann.picking_up("chest")], NoAccess);
        stage.move_ann_to(4.0);
        stage.assert_refused(vec![stage.ann.picking_up("ground1")], NoAccess);
    }
}
