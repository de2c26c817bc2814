//! An inventory's own values reach those who may look inside it.

use ns_backpack_core::*;

use crate::common::*;
use crate::stage::Stage;

fn own_data(inventory: &Inventory) -> Data {
    inventory.tree().own_data().clone()
}

#[test]
fn its_owner_gets_each_change_and_others_get_no_byte() {
    let stage = Stage::new();
    for values in [data("label", 7), Data::default(), data("label", 8)] {
        let body = stage.server.inventory("ann");
        body.set_own_data(values.clone()).unwrap();
        stage.game.settle();

        assert_eq!(own_data(&stage.ann.inventory("ann")), values);
        assert_eq!(stage.bob.traffic(), []);
    }
    assert!(own_data(&stage.game.join().inventory("ann")).is_empty());
}

#[test]
fn it_comes_with_opening_and_goes_with_closing() {
    let stage = Stage::new();
    stage.chest.set_own_data(data("label", 7)).unwrap();
    stage.ann_opens("chest");
    assert_eq!(own_data(&stage.ann.inventory("chest")), data("label", 7));

    stage.server.agent("ann").close_loot();
    stage.game.settle();

    assert!(own_data(&stage.ann.inventory("chest")).is_empty());
}

#[test]
fn a_client_cannot_set_it() {
    let stage = Stage::new();
    let replica = stage.ann.inventory("ann");
    assert!(replica.set_own_data(data("label", 7)).is_err());
    assert!(own_data(&replica).is_empty());
}
