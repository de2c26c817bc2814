//! When a saver loads and writes.

use std::time::Duration;

use crate::support::*;

const NOW: Duration = Duration::ZERO;

pub fn game_with_coins(key: &str, units: u64) -> (Disk, Game) {
    let disk = Disk::default();
    let game = Game::new(&disk);
    give(&game.keep(key).inventory, &COIN, units);
    game.saves.flush().unwrap();
    (disk, game)
}

#[test]
fn a_save_replaces_the_start_items_and_is_not_written_again() {
    let (disk, game) = game_with_coins("a", 5);
    let (inventory, writes) = (Inventory::new(list(1)), disk.writes());
    give(&inventory, &KEY, 1);

    let kept = game.keep_with(inventory, SaverSettings::new("a"));

    assert_eq!(census(&kept.inventory), [("coin".into(), 5)].into());
    assert_eq!(game.hear(&kept), [SaverEvent::Loaded(Some(report(0, 0)))]);
    game.saves.flush().unwrap();
    assert_eq!(disk.writes(), writes);
}

#[test]
fn with_no_save_the_start_items_stay_and_are_saved() {
    let (game, inventory) = (Game::new(&Disk::default()), Inventory::new(list(1)));
    give(&inventory, &KEY, 1);
    let kept = game.keep_with(inventory, SaverSettings::new("a"));
    assert_eq!(game.hear(&kept), [SaverEvent::Loaded(None)]);
    game.saves.flush().unwrap();
    assert_eq!(game.stored("a", &KEY), Some(1));
}

#[test]
fn what_a_listener_changes_during_the_load_is_saved() {
    let (_, game) = game_with_coins("a", 5);
    let inventory = scripted(list(1));
    script(&inventory).on_event(|inventory, _| {
        if total(inventory, &COIN) == 5 {
            give(inventory, &COIN, 1);
        }
    });
    let _kept = game.keep_with(inventory, SaverSettings::new("a"));
    game.saves.flush().unwrap();
    assert_eq!(game.stored("a", &COIN), Some(6));
}

#[test]
fn the_delay_runs_from_the_first_change_and_a_burst_is_one_write() {
    let disk = Disk::default();
    let game = Game::new(&disk);
    let kept = game.keep("a");
    game.hear(&kept);
    // However long ago the last tick was.
    for passed in [60 * SECOND, SECOND / 4, SECOND / 4, SECOND / 4, SECOND / 4] {
        give(&kept.inventory, &COIN, 1);
        game.tick(passed);
    }

    assert_eq!(game.hear(&kept), [SaverEvent::Saved]);
    assert_eq!((disk.writes(), game.stored("a", &COIN)), (1, Some(5)));
}

#[test]
fn a_save_that_is_due_takes_along_those_that_are_not() {
    let (_, game) = game_with_coins("player", 5);
    let mut slow = SaverSettings::new("chest");
    slow.delay = Duration::MAX;
    let (player, chest) = (game.keep("player"), game.keep_with(scripted(list(1)), slow));
    pass(&COIN, &player.inventory, &chest.inventory);

    player.saver.save_now().unwrap();

    assert_eq!(
        ["player", "chest"].map(|it| game.stored(it, &COIN)),
        [Some(0), Some(5)]
    );
}

#[test]
fn nothing_of_an_open_change_is_written() {
    let (_, game) = game_with_coins("a", 5);
    let kept = game.keep("a");
    give(&kept.inventory, &COIN, 1);
    let undone = transaction(|| {
        give(&kept.inventory, &COIN, 50);
        let busy = kept.saver.save_now();
        kept.saver.close();
        game.tick(60 * SECOND);
        busy
    });
    assert_eq!(undone, Err(Refusal::Busy.into()));
    game.saves.flush().unwrap();
    assert_eq!(game.stored("a", &COIN), Some(6));
}

#[test]
fn without_a_key_requests_are_not_ready_and_nothing_is_written() {
    let disk = Disk::default();
    let game = Game::new(&disk);
    let kept = game.keep("");
    give(&kept.inventory, &COIN, 1);
    let sort = Request::from(request::Sort {
        options: SortOptions::default(),
        target: kept.inventory.clone(),
        parent: ROOT,
        mode: SortMode::Name,
    });
    let agent = kept.embody();

    assert_eq!(
        agent.execute(PeerId::SERVER, &sort).outcome,
        Refusal::NotReady.into()
    );
    assert_eq!(kept.saver.save_now(), Err(SaveError::NoKey));
    game.saves.flush().unwrap();
    assert_eq!(disk.writes(), 0);

    kept.saver.configure(SaverSettings::new("a"));
    assert_eq!(agent.execute(PeerId::SERVER, &sort).outcome, Outcome::OK);
}

#[test]
fn a_new_key_saves_under_the_old_one_and_then_loads() {
    let (_, game) = game_with_coins("b", 9);
    let kept = game.keep("a");
    give(&kept.inventory, &COIN, 1);
    kept.saver.configure(SaverSettings::new("b"));
    game.saves.flush().unwrap();
    assert_eq!(
        (game.stored("a", &COIN), total(&kept.inventory, &COIN)),
        (Some(1), 9)
    );
}

#[test]
fn a_second_holder_of_a_key_fails_once_and_takes_over_when_the_first_has_gone() {
    let game = Game::new(&Disk::default());
    let (holder, second) = (game.keep("a"), game.keep("a"));
    give(&holder.inventory, &COIN, 2);
    let taken = SaveError::KeyTaken("a".into());

    assert_eq!(game.hear(&second), [SaverEvent::Failed(taken.clone())]);
    game.tick(NOW);
    assert!(second.events.take().is_empty() && !second.inventory.is_ready());
    assert_eq!(second.saver.erase(), Err(taken));

    holder.saver.close();
    game.tick(NOW);
    assert_eq!(total(&second.inventory, &COIN), 2);
    assert!(holder.saver.load_now().is_err(), "closing is for good");
    assert_eq!(game.saves.savers().len(), 1);
}

#[test]
fn an_inventory_has_one_saver() {
    let game = Game::new(&Disk::default());
    let kept = game.keep("a");
    let second = Saver::start(
        &game.saves,
        &kept.inventory,
        SaverSettings::new("b"),
        Standalone,
    );
    assert_eq!(second.err(), Some(SaveError::InventoryTaken));
}

#[test]
fn a_file_that_cannot_be_read_is_never_overwritten_until_it_is_erased() {
    let game = Game::new(&Disk::default());
    game.plant("a", "(version: 3)");
    let (kept, dying) = (game.keep("a"), game.keep("a"));
    assert!(matches!(
        game.hear(&kept)[..],
        [SaverEvent::Failed(SaveError::Unreadable { .. })]
    ));
    assert!(!kept.inventory.is_ready());

    let added = kept.inventory.add(&COIN, &Data::default(), 1);
    assert_eq!(added, Err(Refusal::NotReady));
    assert_eq!(kept.saver.save_now(), Err(SaveError::NotSaving));
    drop(kept);
    game.tick(NOW);
    dying.embody().set_alive(false);
    game.saves.flush().unwrap();
    assert_eq!(game.file("a").unwrap(), "(version: 3)");

    let kept = game.keep("a");
    kept.saver.erase().unwrap();
    give(&kept.inventory, &COIN, 1);
    game.saves.flush().unwrap();
    assert_eq!(game.stored("a", &COIN), Some(1));
}

#[test]
fn a_death_between_unsaved_moves_neither_doubles_nor_loses_what_was_handed_over() {
    let (disk, game) = game_with_coins("player", 5);
    let (player, chest) = (game.keep("player"), game.keep("chest"));
    give(&player.inventory, &GEM, 1);
    player.saver.save_now().unwrap();

    pass(&GEM, &player.inventory, &chest.inventory);
    player.embody().set_alive(false);
    pass(&COIN, &player.inventory, &chest.inventory);

    assert_eq!(
        [&GEM, &COIN].map(|it| game.stored("player", it)),
        [Some(1), Some(5)]
    );
    game.saves.flush().unwrap();
    assert_eq!(disk.names(), [file_name("chest")]);
    assert_eq!(
        [&GEM, &COIN].map(|it| game.stored("chest", it)),
        [Some(1), Some(5)]
    );
}

#[test]
fn a_corpse_leaves_its_key_to_the_next_body() {
    let (_, game) = game_with_coins("a", 5);
    let corpse = game.keep("a");
    let agent = corpse.embody();
    agent.set_alive(false);
    corpse.saver.erase().unwrap();

    let next = game.keep("a");
    give(&next.inventory, &COIN, 1);
    agent.set_alive(true);
    give(&corpse.inventory, &COIN, 50);
    drop(corpse);

    game.saves.flush().unwrap();
    assert_eq!(game.stored("a", &COIN), Some(1));
}

#[test]
fn death_erases_nothing_if_it_is_told_not_to() {
    let (_, game) = game_with_coins("a", 5);
    let mut lasting = SaverSettings::new("a");
    lasting.erase_on_death = false;
    let kept = game.keep_with(scripted(list(1)), lasting);
    kept.embody().set_alive(false);
    give(&kept.inventory, &COIN, 1);
    game.saves.flush().unwrap();
    assert_eq!(game.stored("a", &COIN), Some(6));
}

#[test]
fn what_is_unsaved_is_written_when_the_saves_are_dropped() {
    let disk = Disk::default();
    give(&Game::new(&disk).keep("a").inventory, &COIN, 2);
    assert_eq!(Game::new(&disk).stored("a", &COIN), Some(2));
}
