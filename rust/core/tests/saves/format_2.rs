//! What version 2 of the format adds: a save's key and own values, and the slot of a game.

use crate::games::{coins_of, in_memory};
use crate::support::*;

const SAVE: &str = r#"(
    version: 2,
    key: "Zoë/Chest",
    slots: 4,
    data: {String("x"): Int(7)},
    items: [
        (item: "coin", quantity: 5, at: (0, 0)),
    ],
)
"#;
const NAME: &str = "Zoë/Chest";

#[test]
fn a_games_save_states_its_key_and_values_and_is_not_written_again_on_loading() {
    let disk = Disk::default();
    let game = Game::open(&disk);
    let chest = game.keep(NAME);
    give(&chest.inventory, &COIN, 5);
    chest.inventory.set_own_data(data("x", 7)).unwrap();
    drop(chest);
    game.autosave();
    assert_eq!(game.file(NAME).unwrap(), SAVE);

    let (writes, chest) = (disk.writes(), game.keep(NAME));
    game.autosave();

    assert_eq!(*chest.inventory.tree().own_data(), data("x", 7));
    assert_eq!(disk.writes(), writes);
}

#[test]
fn a_copy_under_another_key_loads_and_then_states_that_one() {
    let game = Game::open(&Disk::default());
    game.plant("The copy", SAVE);
    assert_eq!(game.saves.keys(""), Ok(Vec::new()));
    assert_eq!(coins_of(&game, "The copy"), 5);
    game.autosave();
    assert_eq!(game.saves.keys("").unwrap(), ["The copy"]);
}

#[test]
fn the_key_of_an_edited_file_is_found() {
    let key = format!("key: \"{NAME}\"");
    let items = r#"items: [(item: "coin", data: {String("key: \"no\""): Null})]"#;
    for file in [
        format!("\u{feff}{}", SAVE.replace('\n', "\r\n")),
        format!("// key: \"no\"\n{SAVE}"),
        format!("(version: 2, /* key: 1 */ {key}, {items})"),
        format!("(version: 2, {items}, {key})"),
        format!("(version : 2, key /* */ : Some(r\"{NAME}\"), {items})"),
        format!("Save({key}, version: 2, {items})"),
        SAVE[..SAVE.len() - 20].to_owned(),
    ] {
        let game = Game::open(&Disk::default());
        game.plant(NAME, &file);
        assert_eq!(game.saves.keys("").unwrap(), [NAME], "{file}");
    }
}

#[test]
fn a_mistake_in_a_new_field_is_told_with_its_line() {
    for (old, new, line) in [
        ("key:", "kye:", 3),
        ("\"Zoë/Chest\"", "7", 3),
        ("Int(7)", "7", 5),
    ] {
        let loaded = Inventory::new(list(1)).deserialize(&SAVE.replace(old, new), &catalog());
        assert!(
            matches!(loaded, Err(SaveError::Format { line: at, .. }) if at == line),
            "{loaded:?}"
        );
    }
}

#[test]
fn a_games_slot_is_written_back_as_it_is() {
    let (game, disk) = (Game::open(&Disk::default()), Disk::default());
    game.plant(NAME, SAVE);
    game.plant("Old Chest", &coins(2));
    game.saves.set_data(data("day", 3)).unwrap();
    let (slot, other) = (SaveSlot::new(disk.clone()), in_memory());
    let file = || String::from_utf8(disk.read("slot.ron", 0..usize::MAX).unwrap().unwrap());
    game.saves.save_slot(&slot).unwrap();
    let first = file().unwrap();
    assert!(first.starts_with("(\nversion: 2,\ngame: ("), "{first}");

    other.saves.load_slot(&slot).unwrap();
    other.saves.save_slot(&slot).unwrap();

    assert_eq!(file().unwrap(), first);
}

#[test]
fn a_slot_whose_id_is_no_keys_or_names_one_twice_is_an_error() {
    for id in ["../a", Key::new("a").id()] {
        let (save, disk) = (coins(1), Disk::default());
        let slot =
            format!(r#"(version: 2, inventories: {{"a": {save}}}, unnamed: {{"{id}": {save}}})"#);
        disk.write("slot.ron", slot.as_bytes()).unwrap();
        let loaded = in_memory().saves.load_slot(&SaveSlot::new(disk));
        assert_eq!(loaded, Err(SaveError::BadKeyId(id.into())));
    }
}
