//! Keys that have exchanged items are written together or not at all.

use std::time::Duration;

use crate::support::*;

/// "giver" has five coins and is written only with a partner. "taker" and "bystander" autosave.
struct Trio {
    giver: Kept,
    taker: Kept,
    bystander: Kept,
    disk: Disk,
    game: Game,
}

impl Trio {
    fn new(start: fn(&Disk) -> Game) -> Self {
        let disk = Disk::default();
        for (key, text) in [("giver", coins(5)), ("taker", save_of(""))] {
            plant(&disk, key, &text);
        }
        let (game, mut patient) = (start(&disk), SaverSettings::new("giver"));
        patient.delay = Duration::MAX;
        let trio = Self {
            giver: game.keep_with(scripted(list(4)), patient),
            taker: game.keep("taker"),
            bystander: game.keep("bystander"),
            disk,
            game,
        };
        trio.game.saves.flush().unwrap();
        trio.game.autosave();
        trio
    }

    fn stored(&self) -> [u64; 2] {
        ["giver", "taker"].map(|key| self.game.stored(key, &COIN).unwrap_or(0))
    }

    fn block(&self, key: &str, is_blocked: bool) {
        self.disk.set_writable(&file_name(key), !is_blocked);
    }
}

fn hand_over(trio: &Trio) {
    pass(&COIN, &trio.giver.inventory, &trio.taker.inventory);
}

fn remove_and_add(trio: &Trio) {
    trio.giver.inventory.consume(&COIN, 5).unwrap();
    give(&trio.taker.inventory, &COIN, 5);
}

fn in_a_transaction(trio: &Trio) {
    let done = transaction(|| {
        remove_and_add(trio);
        Ok::<_, Refusal>(())
    });
    done.unwrap();
}

fn by_an_unsaved_carrier(trio: &Trio) {
    let carrier = Inventory::new(list(1));
    pass(&COIN, &trio.giver.inventory, &carrier);
    (0..3).for_each(|_| drop(trio.game.tick(Duration::ZERO)));
    pass(&COIN, &carrier, &trio.taker.inventory);
}

fn by_two_unsaved_carriers(trio: &Trio) {
    let [cursor, cart] = [(); 2].map(|()| Inventory::new(list(1)));
    pass(&COIN, &trio.giver.inventory, &cursor);
    pass(&COIN, &cursor, &cart);
    (0..3).for_each(|_| drop(trio.game.tick(Duration::ZERO)));
    pass(&COIN, &cart, &trio.taker.inventory);
}

fn from_a_corpse(trio: &Trio) {
    trio.giver.embody().set_alive(false);
    hand_over(trio);
}

const WAYS: [fn(&Trio); 6] = [
    hand_over,
    remove_and_add,
    in_a_transaction,
    by_an_unsaved_carrier,
    by_two_unsaved_carriers,
    from_a_corpse,
];

#[test]
fn an_unwritable_file_holds_back_its_partner_and_no_bystander_however_the_item_went() {
    for (index, way) in WAYS.into_iter().enumerate() {
        for (blocked, other) in [("giver", "taker"), ("taker", "giver")] {
            // An erasure counts once it is in the log, which needs no file of the key.
            if blocked == "giver" && index == WAYS.len() - 1 {
                continue;
            }
            let trio = Trio::new(Game::new);
            trio.block(blocked, true);
            way(&trio);
            give(&trio.bystander.inventory, &GEM, 1);

            trio.game.autosave();
            trio.game.autosave();

            let context = format!("way {index}, {blocked} blocked");
            assert_eq!(trio.stored(), [5, 0], "{context}");
            assert_eq!(trio.game.stored("bystander", &GEM), Some(1), "{context}");
            assert_eq!(trio.bystander.failures(), [], "{context}");
            if other == "taker" {
                let told = trio.taker.failures().pop();
                assert!(
                    matches!(told, Some(SaveError::HeldBack { partner, .. }) if partner == blocked)
                );
            }
            trio.block(blocked, false);
            trio.game.autosave();
            assert_eq!(trio.stored(), [0, 5], "{context}");
        }
    }
}

#[test]
fn a_flush_writes_the_bystanders_of_a_file_that_cannot_be_written() {
    let trio = Trio::new(Game::new);
    trio.block("taker", true);
    hand_over(&trio);
    give(&trio.bystander.inventory, &GEM, 1);

    assert_eq!(trio.bystander.saver.save_now(), Ok(()));

    assert_eq!(trio.game.stored("bystander", &GEM), Some(1));
    assert!(trio.game.saves.flush().is_err());
    assert!(matches!(
        trio.giver.saver.save_now(),
        Err(SaveError::HeldBack { .. })
    ));
}

#[test]
fn a_full_disk_is_told_to_every_key_after_one_attempt() {
    let disk = Disk::default();
    let game = Game::new(&disk);
    let all: Vec<_> = (0..100).map(|key| game.keep(&key.to_string())).collect();
    all.iter().for_each(|it| give(&it.inventory, &COIN, 1));
    disk.fill_up();

    assert!(game.saves.flush().is_err());

    assert!(disk.steps() < 2 * all.len(), "{}", disk.steps());
    game.tick(Duration::ZERO);
    assert!(
        all.iter()
            .all(|it| matches!(it.failures()[..], [SaveError::Io { .. }]))
    );
}

#[test]
fn an_item_without_an_id_holds_back_its_partner_once_and_no_bystander() {
    let (trio, nameless) = (Trio::new(Game::new), define("", |_| {}));
    give(&trio.giver.inventory, &nameless, 1);
    hand_over(&trio);
    give(&trio.bystander.inventory, &GEM, 1);

    (0..3).for_each(|_| trio.game.autosave());

    assert_eq!(
        (trio.stored(), trio.game.stored("bystander", &GEM)),
        ([5, 0], Some(1))
    );
    assert_eq!(trio.giver.failures(), [SaveError::UnnamedDefinition]);
    assert!(matches!(
        trio.taker.failures()[..],
        [SaveError::HeldBack { .. }]
    ));
    trio.giver.inventory.consume(&nameless, 1).unwrap();
    trio.game.autosave();
    assert_eq!(trio.stored(), [0, 5]);
}

#[test]
fn a_partner_that_has_gone_is_still_written_with_the_other() {
    let trio = Trio::new(Game::new);
    trio.block("taker", true);
    hand_over(&trio);
    trio.giver.saver.close();
    trio.game.autosave();
    assert_eq!(trio.stored(), [5, 0]);

    trio.block("taker", false);
    trio.game.autosave();

    assert_eq!(trio.stored(), [0, 5]);
}

#[test]
fn the_looter_of_a_corpse_is_not_saved_while_the_corpses_save_is_there() {
    let trio = Trio::new(Game::new);
    trio.block("giver", true);
    trio.giver.embody().set_alive(false);
    trio.game.autosave();
    hand_over(&trio);
    trio.game.autosave();
    assert!(matches!(trio.stored(), [5, 0] | [0, 5]));
}

#[test]
fn the_games_values_are_written_with_the_items_of_their_frame() {
    let trio = Trio::new(Game::open);
    trio.block("taker", true);
    trio.game.saves.set_data(data("quest", 1)).unwrap();
    give(&trio.taker.inventory, &GEM, 1);
    let stored = || Game::open(&trio.disk.fork()).saves.data().unwrap();

    trio.game.autosave();
    assert!(stored().is_empty());

    trio.block("taker", false);
    trio.game.autosave();
    assert_eq!(
        (stored(), trio.game.stored("taker", &GEM)),
        (data("quest", 1), Some(1))
    );
}

#[test]
fn partners_that_were_saved_within_their_frame_are_free_for_another_program() {
    let trio = Trio::new(Game::new);
    remove_and_add(&trio);
    trio.taker.saver.save_now().unwrap();
    trio.game.tick(Duration::ZERO);
    trio.giver.saver.close();
    trio.game.saves.flush().unwrap();

    assert!(hold(&store_on(&trio.disk), "giver").is_ok());
}

#[test]
fn partners_that_never_save_are_free_for_another_program_once_they_have_gone() {
    let disk = Disk::default();
    plant(&disk, "a", &coins(5));
    let game = Game::new(&disk);
    let both = ["a", "b"].map(|key| game.keep_with(scripted(list(1)), manual(key)));
    for kept in &both {
        kept.saver.load_now().unwrap();
    }
    pass(&COIN, &both[0].inventory, &both[1].inventory);
    drop(both);
    game.saves.flush().unwrap();

    let other = store_on(&disk);

    assert_eq!(hold(&other, "a").unwrap().text, Ok(Some(coins(5).into())));
    assert_eq!(hold(&other, "b").unwrap().text, Ok(None));
}
