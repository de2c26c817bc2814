//! Savers whose autosave is off.

use crate::keeping::game_with_coins;
use crate::support::*;

#[test]
fn it_is_ready_without_loading_and_never_writes_unasked() {
    let (disk, game) = game_with_coins("a", 5);
    let writes = disk.writes();
    let kept = game.keep_with(scripted(list(4)), manual("a"));
    assert_eq!(game.hear(&kept), [SaverEvent::Loaded(None)]);
    assert!(kept.inventory.is_ready() && kept.inventory.tree().is_empty());

    give(&kept.inventory, &COIN, 1);
    kept.saver.close();
    game.saves.flush().unwrap();

    assert_eq!(disk.writes(), writes);
}

#[test]
fn it_loads_and_writes_when_asked() {
    let (_, game) = game_with_coins("a", 5);
    let kept = game.keep_with(scripted(list(4)), manual("a"));
    kept.saver.load_now().unwrap();
    give(&kept.inventory, &COIN, 1);
    kept.saver.save_now().unwrap();
    give(&kept.inventory, &COIN, 50);
    game.saves.flush().unwrap();
    assert_eq!(game.stored("a", &COIN), Some(6));
}

#[test]
fn it_takes_part_in_slots_and_they_leave_its_file_alone() {
    let (_, game) = game_with_coins("a", 5);
    let kept = game.keep_with(scripted(list(4)), manual("a"));
    let slot = SaveSlot::new(Disk::default());
    give(&kept.inventory, &COIN, 1);
    slot.save(&game.saves.savers()).unwrap();
    give(&kept.inventory, &COIN, 50);

    slot.load(&game.saves.savers()).unwrap();

    game.saves.flush().unwrap();
    assert_eq!(total(&kept.inventory, &COIN), 1);
    assert_eq!(game.stored("a", &COIN), Some(5));
}

#[test]
fn turning_it_off_drops_the_next_write_and_turning_it_on_saves_the_contents() {
    let (_, game) = game_with_coins("a", 5);
    let kept = game.keep("a");
    give(&kept.inventory, &COIN, 1);
    for (settings, stored) in [(manual("a"), 5), (SaverSettings::new("a"), 6)] {
        kept.saver.configure(settings);
        game.saves.flush().unwrap();
        assert_eq!(game.stored("a", &COIN), Some(stored));
    }
}

#[test]
fn a_file_that_cannot_be_read_is_not_overwritten_although_it_was_never_loaded() {
    let game = Game::new(&Disk::default());
    game.plant("a", "?");
    let kept = game.keep_with(scripted(list(4)), manual("a"));
    assert!(kept.inventory.is_ready());

    assert_eq!(kept.saver.save_now(), Err(SaveError::NotSaving));
    kept.saver.configure(SaverSettings::new("a"));
    game.saves.flush().unwrap();

    assert_eq!(game.file("a").unwrap(), "?");
}

#[test]
fn a_players_own_file_is_loaded_all_the_same() {
    let (_, game) = game_with_coins("a", 5);
    let mut settings = manual("a");
    settings.file_owner = FileOwner::Player;
    let kept = game.keep_with(scripted(list(4)), settings);
    assert_eq!(game.hear(&kept), [SaverEvent::Loaded(Some(report(0, 0)))]);
}
