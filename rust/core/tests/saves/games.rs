//! A saved game: keys that outlive their inventories, and values of its own.

use std::rc::Rc;
use std::slice;
use std::time::Duration;

use crate::support::*;

pub fn in_memory() -> Game {
    let saves = Saves::open(MemoryStore::default(), Rc::new(catalog()));
    Game::of(saves, &Disk::default())
}

pub fn coins_of(game: &Game, key: &str) -> u64 {
    total(&game.keep(key).inventory, &COIN)
}

#[test]
fn a_key_outlives_its_saver_with_autosave_on_or_off_in_any_store() {
    for settings in [SaverSettings::new("a"), manual("a")] {
        for game in [in_memory(), Game::open(&Disk::default())] {
            for visit in 0..4 {
                let kept = game.keep_with(scripted(list(4)), settings.clone());
                assert_eq!(total(&kept.inventory, &COIN), visit);
                give(&kept.inventory, &COIN, 1);
                drop(kept);
                (0..visit).for_each(|_| drop(game.tick(SECOND)));
            }
        }
    }
}

#[test]
fn without_autosave_nothing_reaches_the_folder() {
    let disk = Disk::default();
    let game = Game::open(&disk);
    give(
        &game.keep_with(scripted(list(4)), manual("a")).inventory,
        &COIN,
        1,
    );
    game.autosave();
    assert_eq!(game.saves.keys(""), Ok(vec!["a".into()]));
    game.saves.close().unwrap();
    assert_eq!(disk.names(), [""; 0]);
}

#[test]
fn closing_writes_everything_frees_the_folder_and_saves_nothing_more() {
    let disk = Disk::default();
    let game = Game::open(&disk);
    let kept = game.keep("a");
    game.tick(Duration::ZERO);
    give(&kept.inventory, &COIN, 1);
    game.saves.set_data(data("day", 3)).unwrap();

    game.saves.close().unwrap();

    give(&kept.inventory, &COIN, 50);
    game.autosave();
    assert_eq!(game.saves.data(), Err(SaveError::NoGame));
    assert_eq!(game.saves.close(), Err(SaveError::NoGame));
    let next = Game::open(&disk);
    assert_eq!(
        (coins_of(&next, "a"), next.saves.data()),
        (1, Ok(data("day", 3)))
    );
    assert!(!game.saves.is_finished());
    drop(kept);
    assert!(game.saves.is_finished());
}

#[test]
fn a_game_that_is_closed_on_a_full_disk_tries_on() {
    let disk = Disk::default();
    let game = Game::open(&disk);
    give(&game.keep("a").inventory, &COIN, 1);
    disk.fill_up();
    assert!(game.saves.close().is_err());
    game.autosave();
    assert!(!game.saves.is_finished());

    disk.set_fault(None);
    game.autosave();

    assert!(game.saves.is_finished());
    assert_eq!(coins_of(&Game::open(&disk), "a"), 1);
}

#[test]
fn no_item_crosses_from_one_game_into_the_next() {
    let (first_disk, second_disk) = (Disk::default(), Disk::default());
    plant(&second_disk, "known", &coins(9));
    let first = Game::open(&first_disk);
    let both = ["known", "new"].map(|key| first.keep(key));
    first.tick(Duration::ZERO);
    both.iter().for_each(|it| give(&it.inventory, &COIN, 1));
    let held = || both.each_ref().map(|it| total(&it.inventory, &COIN));

    first.saves.close().unwrap();
    let second = Game::open(&second_disk);
    second
        .saves
        .take_over(slice::from_ref(&first.saves))
        .unwrap();
    assert_eq!(held(), [9, 0]);

    second.saves.close().unwrap();
    let again = Game::open(&first_disk);
    again
        .saves
        .take_over(slice::from_ref(&second.saves))
        .unwrap();
    assert_eq!(held(), [1, 1]);
    assert!(first.saves.is_finished() && second.saves.is_finished());
}

#[test]
fn a_game_in_the_folder_that_was_in_use_gets_its_unsaved_changes() {
    let disk = Disk::default();
    let loose = Game::new(&disk);
    let kept = loose.keep("a");
    loose.tick(Duration::ZERO);
    give(&kept.inventory, &COIN, 1);

    let game = Game::open(&disk);
    game.saves.take_over(slice::from_ref(&loose.saves)).unwrap();

    give(&kept.inventory, &COIN, 1);
    game.autosave();
    assert_eq!(
        (game.stored("a", &COIN), kept.failures()),
        (Some(2), Vec::new())
    );
}

#[test]
fn keys_are_listed_by_their_names_whether_or_not_they_are_loaded_or_written() {
    let disk = Disk::default();
    let names = ["Chest/\"1\"", "Chest/Zoë", "Player"];
    let game = Game::open(&disk);
    game.saves.set_data(data("day", 3)).unwrap();
    give(&game.keep(names[0]).inventory, &COIN, 1);
    game.autosave();
    give(&game.keep(names[1]).inventory, &COIN, 1);
    let loaded = game.keep(names[2]);
    give(&loaded.inventory, &COIN, 1);
    assert_eq!(game.saves.keys("").unwrap(), names);

    game.saves.close().unwrap();

    assert_eq!(Game::open(&disk).saves.keys("Chest/").unwrap(), names[..2]);
}

#[test]
fn a_file_of_format_1_is_listed_once_its_name_is_known() {
    let game = Game::open(&Disk::default());
    ["plain_1", "Not plain"]
        .iter()
        .for_each(|key| game.plant(key, &coins(5)));
    assert_eq!(game.saves.keys("").unwrap(), ["plain_1"]);

    assert_eq!(coins_of(&game, "Not plain"), 5);

    game.autosave();
    assert_eq!(game.saves.keys("").unwrap(), ["Not plain", "plain_1"]);
}

#[test]
fn an_erased_key_is_new_again_even_if_it_was_damaged() {
    let game = Game::open(&Disk::default());
    game.plant("a", &coins(5));
    game.plant("b", "?");
    for key in ["a", "b", "never"] {
        game.saves.erase_key(key).unwrap();
    }
    assert_eq!(
        (game.saves.keys(""), coins_of(&game, "a")),
        (Ok(Vec::new()), 0)
    );
    game.autosave();
    assert_eq!(["a", "b"].map(|key| game.file(key)), [None, None]);
}

#[test]
fn a_chest_that_is_emptied_and_erased_goes_only_with_the_save_of_whoever_took_its_items() {
    let disk = Disk::default();
    let game = Game::open(&disk);
    game.plant("chest", &coins(5));
    let (chest, player) = (game.keep("chest"), game.keep("player"));
    disk.set_writable(&file_name("player"), false);
    pass(&COIN, &chest.inventory, &player.inventory);
    drop(chest);
    game.saves.erase_key("chest").unwrap();
    game.autosave();
    assert_eq!(game.stored("chest", &COIN), Some(5));
}

#[test]
fn a_transaction_undoes_the_games_values_even_on_their_first_use() {
    let disk = Disk::default();
    let first = Game::open(&disk);
    first.saves.set_data(data("day", 1)).unwrap();
    first.saves.close().unwrap();
    let game = Game::open(&disk);

    let undone = transaction(|| {
        game.saves.set_data(data("day", 2))?;
        assert_eq!(game.saves.data(), Ok(data("day", 2)));
        Err::<(), _>(SaveError::Rejected)
    });

    assert_eq!(
        (undone, game.saves.data()),
        (Err(SaveError::Rejected), Ok(data("day", 1)))
    );
    game.saves.close().unwrap();
    assert_eq!(Game::open(&disk).saves.data(), Ok(data("day", 1)));
}

#[test]
fn damaged_values_are_an_error_and_are_left_alone() {
    let disk = Disk::default();
    disk.write("game.ron", b"?").unwrap();
    let game = Game::open(&disk);
    for _ in 0..2 {
        let error = game.saves.set_data(data("day", 1)).unwrap_err();
        assert!(error.to_string().contains("game.ron"), "{error}");
    }
    game.saves.close().unwrap();
    assert_eq!(disk.read("game.ron", 0..9).unwrap().unwrap(), b"?");
}
