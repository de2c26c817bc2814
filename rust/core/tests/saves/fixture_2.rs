//! Version 2 files that use every field. Every later release must pass this with the same files.

use std::fs;
use std::path::Path;

use crate::fixture::layout;
use crate::services::{furnace, furnace_layout, shop, terms, work};
use crate::support::*;
use crate::time::Run;

const VERSION_2: &str = include_str!("fixtures/version_2.ron");
const SLOT: &str = include_str!("fixtures/version_2_slot.ron");
const LETTER: &str = include_str!("fixtures/version_2_letter.ron");
const LETTER_FILE: &str =
    "mail-bob-81b637d8fcd2c6da6359e6963113a117-01a2b3c4d5e60123456789abcdef.ron";
const FOLDER: &str = concat!(
    env!("CARGO_MANIFEST_DIR"),
    "/tests/saves/fixtures/version_2_folder"
);
const BODY: &str = "Zoë/Body";

fn moment() -> Moment {
    let (timeline, time) = (7, 1014.0.into());
    Moment { timeline, time }
}

#[track_caller]
fn assert_is_the_body(body: &Inventory) {
    let stated = format!("    key: \"{BODY}\",\n");
    assert_eq!(text(body), VERSION_2.replace(&stated, ""));
}

/// The slot and the folder are the same game.
#[track_caller]
fn assert_is_the_game(run: &Run) {
    assert_eq!(run.clock.moment(), moment());
    assert_eq!(run.game.saves.data(), Ok(data("day", 3)));
    let keys = run.game.saves.keys("").unwrap();
    assert_eq!(keys, [BODY, "furnace", "ground", "shop"]);
    assert_is_the_body(&run.keep(BODY, layout()).inventory);
    assert_eq!(total(&run.keep("Old Chest", list(1)).inventory, &COIN), 2);

    let field = Field::new(4);
    let _saver = field.keep(&run.game.saves, "ground");
    let [(at, drop)] = &field.drops()[..] else {
        panic!("one thing lies on the ground");
    };
    assert_eq!((*at, total(drop, &GEM)), (pose(8.0), 4));

    let (stove, stall) = (
        run.keep("furnace", furnace_layout()),
        run.keep("shop", list(1)),
    );
    let (station, vendor) = (furnace(&stove.inventory), shop(&stall.inventory));
    run.clock.advance(1.0);
    assert_eq!(
        (work(&station), station.fuel()),
        ((1, 3, 50.0), (10.0, 25.0))
    );
    assert_eq!(terms(&vendor), [1, 3, 6, 62]);
    assert_eq!(vendor.restocks_at("gems"), Some(1100.0));
}

#[test]
fn version_2_is_restored_with_the_state_of_its_items() {
    let (inventory, loaded) = restore(layout(), VERSION_2);
    let carbine = first(&inventory, &CARBINE);

    assert_eq!((loaded, inventory.tree().len()), (report(0, 1), 8));
    assert_eq!(carbine.uid, Uid::new(502));
    assert_eq!(carbine.stack.durability(), Some(62.5));
    assert_eq!(carbine.stack.stat("damage"), (10.0 + 3.0) * 1.5);
    assert!(first(&inventory, &PACK).stack.is_pinned());
    assert!(first(&inventory, &STOCK).stack.is_folded());
    assert_eq!(
        first(&inventory, &FISH).stack.freshness(inventory.now()),
        0.75
    );
    assert_eq!(census(&inventory)["retired_egg"], 2);
}

#[test]
fn version_2_is_written_back_as_it_is() {
    let run = Run::loose(&Disk::default());
    run.clock.jump_to(moment());
    run.game.plant(BODY, VERSION_2);
    assert_is_the_body(&run.keep(BODY, layout()).inventory);
}

#[test]
fn a_version_2_slot_is_a_whole_game_and_is_written_back_as_it_is() {
    let (run, disk) = (Run::open(&Disk::default()), Disk::default());
    disk.write("slot.ron", SLOT.as_bytes()).unwrap();
    let slot = SaveSlot::new(disk.clone());

    run.game.saves.load_slot(&slot).unwrap();

    run.game.saves.save_slot(&slot).unwrap();
    let written = disk.read("slot.ron", 0..usize::MAX).unwrap().unwrap();
    assert_eq!(String::from_utf8(written).unwrap(), SLOT);
    assert_is_the_game(&run);
}

/// A crash has left a log, which has the only true texts of the furnace and the shop, and erases a
/// corpse.
#[test]
fn a_version_2_folder_is_a_whole_game_and_its_log_is_finished() {
    let scratch = Scratch::new("version_2");
    fs::create_dir_all(&scratch.0).unwrap();
    for file in fs::read_dir(FOLDER).unwrap().map(Result::unwrap) {
        fs::copy(file.path(), scratch.0.join(file.file_name())).unwrap();
    }
    let run = Run::open(&Folder::new(&scratch.0));

    assert_is_the_game(&run);

    run.game.saves.close().unwrap();
    let is_there = |name: &str| scratch.0.join(name).exists();
    assert!(!is_there("batch.pending") && !is_there(&file_name("corpse")));
}

#[test]
fn a_letter_of_version_2_arrives_and_is_what_a_sender_writes() {
    let disk = Disk::default();
    disk.write(LETTER_FILE, LETTER.as_bytes()).unwrap();
    let game = Game::open(&disk);
    let kept = game.keep("bob");
    game.autosave();
    let coins = first(&kept.inventory, &COIN);

    game.saves
        .send("ada", &kept.inventory, coins.id, None)
        .unwrap();
    game.saves.close().unwrap();

    let store = store_on(&disk);
    let [letter] = &store.letters().unwrap()[..] else {
        panic!("one letter has arrived, and one has left");
    };
    assert_eq!(store.read(letter).unwrap().as_deref(), Some(LETTER));
}

#[test]
fn the_files_have_not_been_edited_or_had_their_line_endings_converted() {
    let size = |file: &Path| fs::metadata(file).unwrap().len();
    let files = fs::read_dir(FOLDER).unwrap();
    let folder: u64 = files.map(|file| size(&file.unwrap().path())).sum();
    let sizes = (VERSION_2.len(), SLOT.len(), LETTER.len(), folder);
    assert_eq!(sizes, (1575, 2744, 104, 3824));
}
