//! The slots of a saved game, which hold every key whether or not it is loaded.

use std::collections::BTreeSet;
use std::time::Duration;

use crate::crashes::faults_of;
use crate::games::{coins_of, in_memory};
use crate::support::*;

fn slot_on(disk: &Disk) -> SaveSlot {
    SaveSlot::new(disk.clone())
}

/// Gives a slot in which "Cave" has 5 coins, the player 1, and the day is 1. Since then the cave's
/// coins have gone to a new chest, and it is day 2.
fn play(game: &Game, settings: fn(&str) -> SaverSettings) -> (SaveSlot, Kept) {
    let keep = |key| game.keep_with(scripted(list(4)), settings(key));
    let (slot, player) = (slot_on(&Disk::default()), keep("player"));
    game.tick(Duration::ZERO);
    give(&keep("Cave").inventory, &COIN, 5);
    give(&player.inventory, &COIN, 1);
    game.saves.set_data(data("day", 1)).unwrap();
    game.saves.save_slot(&slot).unwrap();
    pass(&COIN, &keep("Cave").inventory, &keep("Chest").inventory);
    give(&player.inventory, &COIN, 1);
    game.saves.set_data(data("day", 2)).unwrap();
    (slot, player)
}

fn autosaved(key: &str) -> SaverSettings {
    SaverSettings::new(key)
}

/// The coins of the player, the cave and the chest, and the day, in a game that starts on `disk`.
fn restart(disk: &Disk) -> [u64; 4] {
    let game = Game::open(&disk.fork());
    let day = (1..=2).find(|day| game.saves.data() == Ok(data("day", *day as i64)));
    let [player, cave, chest] = ["player", "Cave", "Chest"].map(|key| coins_of(&game, key));
    [player, cave, chest, day.unwrap_or(0)]
}

#[test]
fn a_slot_puts_back_keys_that_are_not_loaded_and_makes_later_ones_new_again() {
    for settings in [autosaved, manual] {
        for game in [in_memory(), Game::open(&Disk::default())] {
            let (slot, player) = play(&game, settings);

            game.saves.load_slot(&slot).unwrap();

            assert_eq!(total(&player.inventory, &COIN), 1);
            assert_eq!(game.saves.data(), Ok(data("day", 1)));
            assert_eq!(game.saves.keys("").unwrap(), ["Cave", "player"]);
            assert_eq!(["Cave", "Chest"].map(|key| coins_of(&game, key)), [5, 0]);
        }
    }
}

#[test]
fn a_slot_loads_into_a_game_that_has_nothing_yet() {
    let (slot, _) = play(&in_memory(), manual);
    let disk = Disk::default();
    Game::open(&disk).saves.load_slot(&slot).unwrap();
    assert_eq!(restart(&disk), [1, 5, 0, 1]);
}

struct Stocker(Inventory);

impl SaverHost for Stocker {
    fn restock(&self) {
        give(&self.0, &KEY, 1);
    }
}

#[test]
fn a_loaded_key_that_the_slot_lacks_has_its_start_items_and_first_size_again() {
    let game = in_memory();
    let (slot, _player) = play(&game, autosaved);
    let late = Inventory::new(list(2));
    let _saver =
        Saver::start(&game.saves, &late, autosaved("late"), Stocker(late.clone())).unwrap();
    game.tick(Duration::ZERO);
    late.reset_slots(Slots::list(9).unwrap()).unwrap();
    give(&late, &COIN, 3);
    late.set_own_data(data("label", 1)).unwrap();

    game.saves.load_slot(&slot).unwrap();

    assert_eq!(census(&late), [("key".into(), 1)].into());
    assert!(late.tree().own_data().is_empty() && *late.tree().layout() == list(2));
}

#[test]
fn a_crash_at_any_step_of_loading_a_slot_leaves_the_whole_old_game_or_the_whole_new() {
    let run = |disk: &Disk, fault| {
        let game = Game::open(disk);
        let (slot, _player) = play(&game, autosaved);
        game.saves.flush().unwrap();
        disk.set_fault(fault);
        game.saves.load_slot(&slot).unwrap();
        let survivors = (0..8).map(|seed| disk.after_seeded_power_cut(seed));
        survivors.chain([disk.fork()]).collect::<Vec<_>>()
    };
    let mut outcomes = BTreeSet::new();
    for fault in faults_of(&Disk::default(), |disk| drop(run(disk, None))) {
        for survivor in run(&Disk::default(), Some(fault)) {
            survivor.set_fault(None);
            outcomes.insert(restart(&survivor));
        }
    }
    assert_eq!(outcomes, [[1, 5, 0, 1], [2, 0, 5, 2]].into());
}

#[test]
fn a_file_that_states_no_key_goes_through_a_slot() {
    let (game, slot) = (Game::open(&Disk::default()), slot_on(&Disk::default()));
    game.plant("Old Chest", &coins(5));
    game.saves.save_slot(&slot).unwrap();
    let chest = game.keep("Old Chest");
    give(&chest.inventory, &COIN, 1);

    game.saves.load_slot(&slot).unwrap();

    assert_eq!(total(&chest.inventory, &COIN), 5);
    assert_eq!(game.saves.keys("").unwrap(), ["Old Chest"]);
    let other = in_memory();
    other.saves.load_slot(&slot).unwrap();
    assert_eq!(coins_of(&other, "Old Chest"), 5);
}

#[test]
fn a_slot_of_format_1_is_a_whole_game() {
    let (game, disk) = (in_memory(), Disk::default());
    disk.write("slot.ron", include_bytes!("fixtures/version_1_slot.ron"))
        .unwrap();
    game.saves.load_slot(&slot_on(&disk)).unwrap();
    assert_eq!(coins_of(&game, "chest \"7\""), 9);
}

#[test]
fn a_damaged_save_fails_a_new_slot_by_name_and_an_old_slot_replaces_it() {
    let game = Game::open(&Disk::default());
    let (slot, _player) = play(&game, autosaved);
    game.saves.flush().unwrap();
    game.plant("Cave", "?");
    let cave = game.keep("Cave");

    let error = game.saves.save_slot(&slot).unwrap_err();
    assert!(error.to_string().contains(&file_name("Cave")), "{error}");

    game.saves.load_slot(&slot).unwrap();
    give(&cave.inventory, &COIN, 1);
    game.autosave();
    assert_eq!(game.stored("Cave", &COIN), Some(6));
}

#[test]
fn a_slot_that_is_damaged_or_has_a_key_of_another_program_changes_nothing() {
    let (disk, damaged) = (Disk::default(), Disk::default());
    let game = Game::open(&disk);
    let (slot, player) = play(&game, autosaved);
    game.saves.flush().unwrap();
    damaged
        .write("slot.ron", b"(version: 2, inventories: {")
        .unwrap();
    assert!(game.saves.load_slot(&slot_on(&damaged)).is_err());
    let other = store_on(&disk);
    hold(&other, "Chest").unwrap();

    assert_eq!(
        game.saves.load_slot(&slot),
        Err(SaveError::KeyInUse("Chest".into()))
    );

    game.autosave();
    assert_eq!(
        (total(&player.inventory, &COIN), restart(&disk)),
        (2, [2, 0, 5, 2])
    );
    assert!(hold(&other, "Cave").is_ok());
}

#[test]
fn what_a_listener_changes_while_a_slot_loads_is_saved_on_top() {
    let game = Game::open(&Disk::default());
    let (slot, player) = play(&game, autosaved);
    script(&player.inventory).on_event(|inventory, _| {
        if total(inventory, &GEM) == 0 {
            give(inventory, &GEM, 1);
        }
    });
    game.saves.load_slot(&slot).unwrap();
    assert_eq!(
        [&COIN, &GEM].map(|it| game.stored("player", it)),
        [Some(1); 2]
    );
}

#[test]
fn an_erased_key_is_in_no_slot_unless_its_inventory_has_changed_since() {
    for settings in [autosaved, manual] {
        let (game, slot) = (in_memory(), slot_on(&Disk::default()));
        let chests = ["erased", "reused"].map(|key| {
            let chest = game.keep_with(scripted(list(4)), settings(key));
            give(&chest.inventory, &COIN, 5);
            game.saves.erase_key(key).unwrap();
            chest
        });
        give(&chests[1].inventory, &COIN, 1);

        game.saves.save_slot(&slot).unwrap();

        drop(chests);
        game.saves.load_slot(&slot).unwrap();
        assert_eq!(game.saves.keys("").unwrap(), ["reused"]);
        assert_eq!(["erased", "reused"].map(|key| coins_of(&game, key)), [0, 6]);
    }
}

#[test]
fn an_erased_key_that_a_slot_has_put_back_is_in_the_next_slot() {
    let (game, slot) = (in_memory(), slot_on(&Disk::default()));
    let chest = game.keep("chest");
    give(&chest.inventory, &COIN, 5);
    game.saves.save_slot(&slot).unwrap();
    game.saves.erase_key("chest").unwrap();
    for _ in 0..2 {
        game.saves.load_slot(&slot).unwrap();
        assert_eq!(total(&chest.inventory, &COIN), 5);
        game.saves.save_slot(&slot).unwrap();
    }
}
