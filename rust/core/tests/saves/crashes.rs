//! The storage fails, or the power goes, at every step.

use crate::disk::Fault;
use crate::support::*;

/// Every fault that can strike `work` on a copy of `disk`, and one that comes too late to.
pub fn faults_of(disk: &Disk, work: impl FnOnce(&Disk)) -> impl Iterator<Item = Fault> {
    let copy = disk.fork();
    copy.set_fault(None);
    work(&copy);
    assert!(copy.steps() >= 2, "the work touches the disk");
    Fault::all(copy.steps() + 1)
}

/// Starts a game, moves the gem from the player to the chest, and saves.
fn move_gem(disk: &Disk, fault: Option<Fault>) -> (Game, [Kept; 2], Result<(), SaveError>) {
    let game = Game::new(disk);
    let (player, chest) = (game.keep("player"), game.keep("chest"));
    pass(&GEM, &player.inventory, &chest.inventory);
    disk.set_fault(fault);
    let saved = game.saves.flush();
    (game, [player, chest], saved)
}

fn gems(disk: &Disk) -> [u64; 2] {
    let game = Game::new(disk);
    ["player", "chest"].map(|key| total(&game.keep(key).inventory, &GEM))
}

#[test]
fn a_gem_on_its_way_to_a_chest_exists_once_wherever_the_save_stops() {
    let start = Disk::default();
    let gem = save_of(r#"(item: "gem", at: (0, 0))"#);
    let old = batch(&[("player", Some(&gem))]);
    commit(&store_on(&start), &old).unwrap();
    let mut outcomes = std::collections::BTreeSet::new();

    for fault in faults_of(&start, |disk| move_gem(disk, None).2.unwrap()) {
        let disk = start.fork();
        let (game, [player, chest], saved) = move_gem(&disk, Some(fault));
        for found in disk.after_power_cut().iter().map(gems) {
            assert!(found == [0, 1] || (found == [1, 0] && saved.is_err()));
            outcomes.insert(found);
        }

        // The game goes on: the gem comes back, and the disk recovers.
        pass(&GEM, &chest.inventory, &player.inventory);
        disk.set_fault(None);
        game.saves.flush().unwrap();
        assert!(disk.after_power_cut().iter().all(|it| gems(it) == [1, 0]));
    }
    assert_eq!(outcomes.len(), 2, "both the old and the new state were met");
}

#[test]
fn a_full_disk_is_told_keeps_the_old_save_and_is_tried_again() {
    let disk = Disk::default();
    let game = Game::new(&disk);
    let chest = game.keep("chest");
    give(&chest.inventory, &COIN, 1);
    chest.saver.save_now().unwrap();
    chest.events.take();

    disk.fill_up();
    give(&chest.inventory, &COIN, 1);
    chest.saver.hurry();
    let events = game.hear(&chest);
    assert!(matches!(&events[..], [SaverEvent::Failed(it)] if it.to_string().contains("full")));
    assert_eq!(game.stored("chest", &COIN), Some(1));

    disk.set_fault(None);
    game.tick(SECOND);
    assert_eq!(game.hear(&chest), [SaverEvent::Saved]);
    assert_eq!(game.stored("chest", &COIN), Some(2));
}

#[test]
fn a_failure_after_its_saver_has_gone_is_still_told_and_its_text_is_not_lost() {
    let disk = Disk::default();
    let game = Game::new(&disk);
    give(&game.keep("chest").inventory, &COIN, 3);
    disk.fill_up();

    assert!(game.saves.flush().is_err());

    assert!(matches!(game.tick(SECOND / 2)[..], [SaveError::Io { .. }]));
    assert_eq!(total(&game.keep("chest").inventory, &COIN), 3);
}
