//! The body of the fuzz target for a game's folder: its log, its own values, a key's file and a slot.

use xxhash_rust::xxh3::xxh3_64;

use crate::support::*;

const KEY_NAME: &str = "furnace";
const LOG_HEADER: &str = "ns_backpack log 2\n";
const SLOT: &str = include_str!("fixtures/version_2_slot.ron");

// The first byte of an input says which file the rest is.
const LOG: u8 = 0;
/// It gets the checksum that a fuzzer would never find.
const COMMIT: u8 = 1;
const GAME: u8 = 2;
const KEY_FILE: u8 = 3;
const SLOT_FILE: u8 = 4;

/// Whatever opens, and can be saved in a slot, loads from that slot again.
pub fn run(input: &[u8]) {
    let Some((kind, bytes)) = input.split_first() else {
        return;
    };
    let (folder, slots) = (Disk::default(), Disk::default());
    slots.write("slot.ron", SLOT.as_bytes()).unwrap();
    let heading = format!("{LOG_HEADER}{} {}\n", bytes.len(), xxh3_64(bytes));
    match kind % 5 {
        LOG => folder.write("batch.pending", bytes),
        COMMIT => folder.write("batch.pending", &[heading.as_bytes(), bytes].concat()),
        GAME => folder.write("game.ron", bytes),
        KEY_FILE => folder.write(&file_name(KEY_NAME), bytes),
        _ => slots.write("slot.ron", bytes),
    }
    .unwrap();

    let game = Game::open(&folder);
    let _ = (game.saves.keys(""), game.saves.data());
    let (inventory, settings) = (Inventory::new(list(4)), SaverSettings::new(KEY_NAME));
    let _saver = Saver::start(&game.saves, &inventory, settings, Standalone);
    game.autosave();
    let copy = SaveSlot::new(Disk::default());
    if game.saves.save_slot(&copy).is_ok() {
        game.saves.load_slot(&copy).unwrap();
    }
    let before = snapshot(&inventory);
    if game.saves.load_slot(&SaveSlot::new(slots)).is_err() {
        assert_eq!(snapshot(&inventory), before);
    }
    inventory.tree().check_invariants().unwrap();
    let _ = game.saves.close();
}

pub fn seeds() -> Vec<Vec<u8>> {
    let log = include_str!("fixtures/version_2_folder/batch.pending");
    let (_, commit) = log[LOG_HEADER.len()..].split_once('\n').unwrap();
    let commit = &commit[..log[LOG_HEADER.len()..]
        .split(' ')
        .next()
        .unwrap()
        .parse()
        .unwrap()];
    let files = [
        (LOG, log),
        (LOG, include_str!("fixtures/version_1_folder/batch.pending")),
        (COMMIT, commit),
        (GAME, include_str!("fixtures/version_2_folder/game.ron")),
        (KEY_FILE, include_str!("fixtures/version_2.ron")),
        (SLOT_FILE, SLOT),
        (SLOT_FILE, include_str!("fixtures/version_1_slot.ron")),
    ];
    let seed = |(kind, text): (u8, &str)| [&[kind], text.as_bytes()].concat();
    files.map(seed).into()
}

#[test]
fn mutated_folders_do_no_harm() {
    crate::common::corpus::exercise("folders", &seeds(), run);
}
