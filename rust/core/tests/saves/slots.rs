//! Save slots.

use crate::disk::Fault;
use crate::round_trip::deepest_data;
use crate::support::*;

const VERSION_1: &str = include_str!("fixtures/version_1_slot.ron");

struct World {
    game: Game,
    player: Kept,
    chest: Kept,
    slot: Disk,
}

impl World {
    /// As in [`VERSION_1`].
    fn new() -> Self {
        let game = Game::new(&Disk::default());
        let (player, chest) = (game.keep("player"), game.keep("chest \"7\""));
        give(&player.inventory, &GEM, 1);
        give(&chest.inventory, &COIN, 9);
        Self {
            game,
            player,
            chest,
            slot: Disk::default(),
        }
    }

    fn slot(&self) -> SaveSlot {
        SaveSlot::new(self.slot.clone())
    }

    fn save(&self) -> Result<(), SaveError> {
        self.slot().save(&self.game.saves.savers())
    }

    fn load(&self) -> Result<(), SaveError> {
        self.slot().load(&self.game.saves.savers()).map(drop)
    }

    fn gems(&self) -> [u64; 2] {
        [&self.player, &self.chest].map(|it| total(&it.inventory, &GEM))
    }

    fn move_gem(&self) {
        pass(&GEM, &self.player.inventory, &self.chest.inventory);
    }

    fn file(&self) -> String {
        String::from_utf8(self.slot.read("slot.ron", 0..1 << 20).unwrap().unwrap()).unwrap()
    }
}

#[test]
fn a_version_1_slot_is_loaded_as_one_change_and_written_back_as_it_is() {
    let world = World::new();
    world.slot.write("slot.ron", VERSION_1.as_bytes()).unwrap();
    world.move_gem();
    let chest = world.chest.inventory.clone();
    script(&world.player.inventory).on_event(move |_, _| assert_eq!(total(&chest, &GEM), 0));

    world.load().unwrap();

    assert_eq!(world.gems(), [1, 0]);
    assert!(
        world
            .chest
            .events
            .take()
            .contains(&SaverEvent::Loaded(Some(report(0, 0))))
    );
    world.save().unwrap();
    assert_eq!(world.file(), VERSION_1);
    world.game.saves.flush().unwrap();
    assert_eq!(world.game.stored("player", &GEM), Some(1));
}

#[test]
fn a_slot_that_fails_at_any_step_is_the_old_or_the_new() {
    for fault in Fault::all(7) {
        let mut world = World::new();
        world.save().unwrap();
        world.move_gem();
        world.slot.set_fault(Some(fault));
        let saved = world.save();
        for survivor in world.slot.after_power_cut() {
            world.slot = survivor;
            world.load().unwrap();
            assert!(world.gems() == [0, 1] || (world.gems() == [1, 0] && saved.is_err()));
        }
    }
}

#[test]
fn a_missing_or_damaged_slot_changes_nothing_and_is_not_overwritten() {
    let world = World::new();
    world.move_gem();
    assert!(matches!(world.load(), Err(SaveError::NoSlot(_))));
    let damaged = VERSION_1.replace("item: \"gem\"", "itme: \"gem\"");
    world.slot.write("slot.ron", damaged.as_bytes()).unwrap();

    assert!(matches!(
        world.load(),
        Err(SaveError::Format { line: 15, .. })
    ));
    assert!(world.save().is_err());

    assert_eq!((world.gems(), world.file()), ([0, 1], damaged));
}

#[test]
fn loading_a_slot_brings_back_the_inventory_of_a_player_who_has_died_since() {
    let world = World::new();
    world.save().unwrap();
    world.player.embody().set_alive(false);
    world.move_gem();

    world.load().unwrap();

    world.game.saves.flush().unwrap();
    assert_eq!(
        (world.gems(), world.game.stored("player", &GEM)),
        ([1, 0], Some(1))
    );
}

#[test]
fn loading_a_slot_leaves_an_unreadable_file_alone() {
    let world = World::new();
    world.save().unwrap();
    world.game.saves.flush().unwrap();
    world.game.plant("player", "?");
    assert!(world.player.saver.load_now().is_err());

    world.load().unwrap();

    world.game.saves.flush().unwrap();
    assert!(world.player.inventory.is_ready());
    assert_eq!(world.game.file("player").unwrap(), "?");
}

#[test]
fn the_deepest_data_in_the_deepest_field_comes_back() {
    let world = World::new();
    let inventory = &world.player.inventory;
    put(inventory, &MAGAZINE, 1, cell(ROOT, 1, 0));
    let round = stack(&ROUND, 1).with_data(deepest_data());
    inventory.add_at(round.clone(), &cell(ROOT, 1, 0)).unwrap();

    world.save().and_then(|()| world.load()).unwrap();

    assert_eq!(first(inventory, &MAGAZINE).rounds().runs(), [round]);
}

#[test]
fn a_slot_exists_until_it_is_erased_even_if_it_is_damaged() {
    let world = World::new();
    assert_eq!(
        (world.slot().exists(), world.slot().erase()),
        (false, Ok(()))
    );
    assert_eq!(world.slot.steps(), 0);
    world.slot.write("slot.ron", b"?").unwrap();
    assert!(world.slot().exists());

    world.slot().erase().unwrap();

    assert!(!world.slot().exists());
    assert_eq!((world.save(), world.slot().exists()), (Ok(()), true));
}

#[test]
fn a_key_that_a_slot_has_twice_is_an_error() {
    let world = World::new();
    let doubled = VERSION_1.replace(r#""chest \"7\"""#, r#""player""#);
    world.slot.write("slot.ron", doubled.as_bytes()).unwrap();
    let error = world.load().unwrap_err().to_string();
    assert!(
        error.contains("line 11") && error.contains("repeated"),
        "{error}"
    );
}

#[test]
fn a_newer_slot_is_called_newer_and_is_not_overwritten() {
    let world = World::new();
    let newer = "(version: 3, worlds: [])";
    world.slot.write("slot.ron", newer.as_bytes()).unwrap();
    for result in [world.load(), world.save()] {
        assert!(result.unwrap_err().to_string().contains("newer"));
    }
    assert_eq!(world.file(), newer);
}

#[test]
fn a_slot_is_not_replaced_with_nothing() {
    let world = World::new();
    world.save().unwrap();
    world.game.saves.savers().iter().for_each(Saver::close);
    let _keyless = world.game.keep("");
    assert_eq!(world.save(), Err(SaveError::NothingToSave));
    assert_eq!(world.file(), VERSION_1);
}
