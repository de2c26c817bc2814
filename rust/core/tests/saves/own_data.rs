//! The values that an inventory has for itself.

use crate::round_trip::deepest_data;
use crate::support::*;

fn own_data(inventory: &Inventory) -> Data {
    inventory.tree().own_data().clone()
}

#[test]
fn a_change_is_announced_once_and_one_that_is_undone_or_changes_nothing_is_not() {
    let chest = scripted(list(1));
    for _ in 0..2 {
        chest.set_own_data(data("x", 1)).unwrap();
    }
    let undone = transaction(|| {
        chest
            .set_own_data(data("x", 2))
            .and(Err::<(), _>(Refusal::Invalid))
    });
    assert_eq!(
        (undone, own_data(&chest)),
        (Err(Refusal::Invalid), data("x", 1))
    );
    assert_eq!(script(&chest).heard(), ["changed"]);
}

#[test]
fn it_is_autosaved_without_any_item_and_the_deepest_comes_back_from_a_slot() {
    let (game, slot) = (Game::new(&Disk::default()), SaveSlot::new(Disk::default()));
    game.keep("a")
        .inventory
        .set_own_data(deepest_data())
        .unwrap();
    game.autosave();
    let chest = game.keep("a");
    slot.save(&game.saves.savers()).unwrap();
    chest.inventory.set_own_data(Data::default()).unwrap();

    slot.load(&game.saves.savers()).unwrap();

    assert_eq!(own_data(&chest.inventory), deepest_data());
}

#[test]
fn a_save_without_any_replaces_it() {
    let chest = Inventory::new(list(1));
    chest.set_own_data(data("x", 1)).unwrap();
    chest.deserialize(&coins(1), &catalog()).unwrap();
    assert!(own_data(&chest).is_empty());
}

#[test]
fn a_save_with_more_than_an_item_may_have_is_refused() {
    let large = "x".repeat(limits::DATA_BYTES);
    let save = format!(r#"(version: 2, data: {{Null: String("{large}")}}, items: [])"#);
    let loaded = Inventory::new(list(1)).deserialize(&save, &catalog());
    assert!(
        matches!(loaded, Err(SaveError::Format { .. })),
        "{loaded:?}"
    );
}
