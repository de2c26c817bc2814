//! Saves that have exchanged items in roundabout ways wait for each other.

use ns_backpack_core::*;

use crate::common::*;
use crate::stage::{Setup, Stage};

#[test]
fn a_body_that_lives_again_waits_for_the_chest_that_gave_to_its_corpse() {
    let mut stage = Stage::new(0, Setup::PLAIN);
    let chest = stage.server().add_chest(SaverSettings::new("chest"));
    let body = (stage.server()).add_body("body", SaverSettings::new("hero"), None);
    chest.add_coins(50);
    body.agent().set_alive(false);
    stage.settle();

    chest.add_item_without_id();
    let coins = chest.inventory.tree().slot(0).unwrap().id;
    (chest.inventory.transfer(coins, None, &body.inventory)).unwrap();
    body.agent().set_alive(true);
    stage.settle();
    let saved = |stage: &Stage| ["chest", "hero"].map(|key| stage.server().saved_coins(key));
    assert_eq!(saved(&stage), [Some(50), None]);

    let unnamed = chest.inventory.tree().slot(1).unwrap().id;
    chest.inventory.remove(unnamed).unwrap();
    stage.settle();
    assert_eq!(saved(&stage), [Some(0), Some(50)]);
}

#[test]
fn a_ground_waits_for_the_chest_that_took_its_freed_drop() {
    let mut stage = Stage::new(0, Setup::PLAIN);
    let chest = stage.server().add_chest(SaverSettings::new("chest"));
    let ground = stage.server().add_floor(SaverSettings::new("ground"));
    let floor = ground.floor.clone().unwrap();
    let fill = |drop: &Inventory| drop.add(&COIN, &Data::default(), 50).map(|_| ());
    floor.lay(pose(0.0), &fill).unwrap();
    stage.settle();

    chest.add_item_without_id();
    chest.add_coins(50);
    floor.free_drop(&floor.drops()[0]);
    stage.settle();
    let saved = |stage: &Stage| ["chest", "ground"].map(|key| stage.server().saved_coins(key));
    assert_eq!(saved(&stage), [None, Some(50)]);

    let unnamed = chest.inventory.tree().slot(0).unwrap().id;
    chest.inventory.remove(unnamed).unwrap();
    stage.settle();
    assert_eq!(saved(&stage), [Some(50), Some(0)]);
}
