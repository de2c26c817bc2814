//! An item's state travels field by field.

use ns_backpack_core::*;

use crate::common::*;
use crate::stage::Stage;
use crate::stage::bulky_data;

#[test]
fn loading_a_magazine_does_not_send_its_data_again() {
    let stage = Stage::new();
    let body = stage.server.inventory("ann");
    let place = cell(ROOT, 0, 0);
    let magazine = put(&body, &MAGAZINE, 1, place.clone());
    body.set_data(magazine, bulky_data(2_000, 0)).unwrap();
    stage.game.settle();
    assert!(stage.ann.traffic().len() > 2_000);

    body.add_at(stack(&ROUND, 3), &place).unwrap();
    stage.game.settle();

    assert!(stage.ann.traffic().len() < 100);
    stage.game.assert_mirrored(&stage.ann, "ann");
    let replica: Inventory = stage.ann.inventory("ann");
    assert_eq!(replica.tree().round_count(magazine), 3);
}
