//! Version 1 files that use every feature. Every later release must pass this with the same files.

use std::fs;

use crate::support::*;

pub const VERSION_1: &str = include_str!("fixtures/version_1.ron");

/// A save whose items were given uids when it was read, as it was before.
pub fn without_uids(save: &str) -> String {
    let save = save.replacen("version: 2,", "version: 1,", 1);
    save.split(", uid: ")
        .map(|part| part.trim_start_matches(|it: char| it.is_ascii_digit()))
        .collect()
}

pub fn layout() -> Layout {
    Layout {
        slots: Slots::grid(1, 1).unwrap(),
        ..body()
    }
}

#[test]
fn version_1_is_restored_to_its_places() {
    let (inventory, loaded) = restore(layout(), VERSION_1);
    let (pack, rifle) = (first(&inventory, &PACK), first(&inventory, &RIFLE));
    let pouch = first(&inventory, &POUCH);
    let tree = inventory.tree();

    assert_eq!((loaded, tree.len()), (report(0, 2), 13));
    assert_eq!(tree.layout().slots, Slots::grid(4, 3).unwrap());
    assert_eq!(pack.location, worn("pack"));
    assert_eq!(rifle.location, Location::in_slot(pack.id, "weapon"));
    assert_eq!(pouch.location, cell(pack.id, 1, 2));
    assert_eq!(first(&inventory, &GEM).location, cell(pouch.id, 1, 1));
    assert_eq!(first(&inventory, &COIN).stack, stack(&COIN, 250));
    let turned = Location::on_grid(ROOT, 0, (3, 0), Rotation::new(1));
    assert_eq!(first(&inventory, &POLE).location, turned);
    let pocket = Location::on_grid(ROOT, 1, (1, 0), Rotation::NONE);
    assert_eq!(first(&inventory, &NAIL).location, pocket);
    let marked = stack(&TRACER, 2).with_data(data("lot", 7));
    let firing_order = [
        stack(&TRACER, 1),
        stack(&ROUND, 1),
        marked,
        stack(&ROUND, 4),
    ];
    assert!(tree.rounds(rifle.id).eq(&firing_order));
    assert_eq!(census(&inventory)["round"], 5 + 3);
}

#[test]
fn version_1_is_written_back_as_it_is_but_for_uids() {
    let written = text(&restore(layout(), VERSION_1).0);
    assert_eq!(written.matches(", uid: ").count(), 9);
    assert_eq!(without_uids(&written), VERSION_1);
}

#[test]
fn the_file_has_not_been_edited_or_had_its_line_endings_converted() {
    assert!(!VERSION_1.contains('\r'));
    assert_eq!(VERSION_1.len(), 3019);
}

/// A crash has stopped a batch after the first of its three steps. Zoë is not in it, and has the
/// torn file of an earlier write.
#[test]
fn a_version_1_folder_is_read_and_its_batch_is_finished() {
    let scratch = Scratch::new("version_1");
    fs::create_dir_all(&scratch.0).unwrap();
    let frozen = concat!(
        env!("CARGO_MANIFEST_DIR"),
        "/tests/saves/fixtures/version_1_folder"
    );
    for file in fs::read_dir(frozen).unwrap().map(Result::unwrap) {
        fs::copy(file.path(), scratch.0.join(file.file_name())).unwrap();
    }
    let game = Game::new(&Folder::new(&scratch.0));
    let coins = || ["Player 1", "chest", "corpse", "Zoë"].map(|key| game.stored(key, &COIN));
    assert_eq!(coins(), [Some(2), Some(3), None, Some(5)]);

    game.keep("newcomer").saver.save_now().unwrap();

    assert_eq!(coins(), [Some(2), Some(3), None, Some(5)]);
    assert!(!scratch.0.join("batch.pending").exists());
}
