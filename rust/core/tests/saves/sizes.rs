//! Whether the save or the scene decides the number of slots.

use crate::support::*;

/// The slots and the waiting items of a bag of 4 that loads a save of `saved` slots, all filled.
fn load(saved: usize, keep_size: bool, file_owner: FileOwner) -> (usize, usize) {
    let (game, old) = (
        Game::new(&Disk::default()),
        Inventory::new(list(saved as i64)),
    );
    give(&old, &KEY, saved as u64);
    game.plant("a", &text(&old));
    let mut settings = SaverSettings::new("a");
    (settings.keep_size, settings.file_owner) = (keep_size, file_owner);
    let kept = game.keep_with(scripted(list(4)), settings);
    game.autosave();
    assert_eq!(census(&kept.inventory)["key"], saved as u64);
    let tree = kept.inventory.tree();
    (tree.layout().slots.count(), tree.overflow().len())
}

#[test]
fn the_saved_size_wins_unless_the_scenes_is_kept() {
    assert_eq!(
        [2, 6].map(|saved| load(saved, false, FileOwner::Server)),
        [(2, 0), (6, 0)]
    );
    assert_eq!(
        [2, 6].map(|saved| load(saved, true, FileOwner::Server)),
        [(4, 0), (4, 2)]
    );
}

#[test]
fn an_offline_player_keeps_a_bag_that_has_grown() {
    assert_eq!(
        [2, 6].map(|saved| load(saved, false, FileOwner::Player)),
        [(4, 0), (6, 0)]
    );
    assert_eq!(load(6, true, FileOwner::Player), (4, 2));
}
