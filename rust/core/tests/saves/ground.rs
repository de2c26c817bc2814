//! Items that lie in a level.

use std::collections::{BTreeSet, HashMap};
use std::rc::Rc;

use crate::crashes::faults_of;
use crate::support::*;

const POSE: &str = "pose: Transform2D((1, 0), (0, 1), (7, 0))";

struct Level {
    field: Rc<Field>,
    saver: Saver,
    player: Kept,
    game: Game,
}

impl Level {
    fn open(disk: &Disk) -> Self {
        let (game, field) = (Game::new(disk), Field::new(100));
        Self {
            saver: field.keep(&game.saves, "ground"),
            player: game.keep("player"),
            field,
            game,
        }
    }

    /// Lays `units` of the player's down, and gives the drop.
    fn drop(&self, definition: &Definition, units: u64, x: f32) -> Inventory {
        let bag = &self.player.inventory;
        let id = first(bag, definition).id;
        let fill = |lying: &Inventory| bag.drop_into(id, Some(units), lying);
        self.field.lay(pose(x), &fill).unwrap();
        self.field.drops().pop().unwrap().1
    }

    /// The coins of the player, and those on the ground.
    fn coins(&self) -> [u64; 2] {
        let lying = self.lying().get("coin").copied().unwrap_or(0);
        [total(&self.player.inventory, &COIN), lying]
    }

    /// What lies or waits, less the roster's own entries.
    fn lying(&self) -> HashMap<Name, u64> {
        let mut sum = HashMap::new();
        for inventory in self.field.inventories() {
            inventory.tree().check_invariants().unwrap();
            for (id, units) in census(&inventory) {
                *sum.entry(id).or_default() += units;
            }
        }
        sum.remove(&KEY.id);
        sum
    }

    fn state(&self) -> Vec<(Layout, Vec<Item>)> {
        let ground = self.field.inventories();
        let all = ground.iter().chain([&self.player.inventory]);
        all.map(snapshot).collect()
    }
}

fn disk_with(player: &str, ground: &str) -> Disk {
    let (disk, player, ground) = (Disk::default(), save_of(player), save_of(ground));
    let files = batch(&[("player", Some(&player)), ("ground", Some(&ground))]);
    commit(&store_on(&disk), &files).unwrap();
    disk
}

/// The player has 10 coins, and 5 lie on the ground.
fn disk_with_coins() -> Disk {
    disk_with(
        r#"(item: "coin", quantity: 10, at: (0, 0))"#,
        &format!(r#"(item: "coin", quantity: 5, at: (0, 0), {POSE})"#),
    )
}

fn units(counts: &[(&str, u64)]) -> HashMap<Name, u64> {
    counts.iter().map(|&(id, n)| (id.into(), n)).collect()
}

#[test]
fn containers_come_back_each_with_its_own_contents_and_place() {
    let disk = Disk::default();
    let level = Level::open(&disk);
    for x in [1, 2] {
        give(&level.player.inventory, &SAFE, 1);
        let lying = level.drop(&SAFE, 1, x as f32);
        put(&lying, &GEM, x, cell(first(&lying, &SAFE).id, 1, 2));
    }
    let described = |level: &Level| -> Vec<_> {
        let drops = level.field.drops().into_iter();
        drops.map(|(pose, it)| (pose, text(&it))).collect()
    };
    level.game.saves.flush().unwrap();

    assert_eq!(described(&Level::open(&disk.fork())), described(&level));
}

#[test]
fn a_drop_and_a_pick_up_happen_whole_or_not_at_all_wherever_the_save_stops() {
    let drop_three: fn(&Level) = |level| drop(level.drop(&COIN, 3, 1.0));
    let pick_up_two: fn(&Level) = |level| {
        let lying = &level.field.drops()[0].1;
        let moved = lying.transfer(first(lying, &COIN).id, Some(2), &level.player.inventory);
        moved.unwrap();
    };
    let both = [drop_three, pick_up_two];
    for (steps, after) in [(&both[..1], [7, 8]), (&both[1..], [12, 3]), (&both, [9, 6])] {
        let play = |disk: &Disk, fault| {
            let level = Level::open(disk);
            level.game.saves.flush().unwrap();
            steps.iter().for_each(|step| step(&level));
            disk.set_fault(fault);
            let saved = level.game.saves.flush();
            (disk.after_power_cut(), saved)
        };
        let start = disk_with_coins();
        let mut outcomes = BTreeSet::new();
        for fault in faults_of(&start, |disk| play(disk, None).1.unwrap()) {
            let (survivors, saved) = play(&start.fork(), Some(fault));
            for found in survivors.iter().map(|it| Level::open(it).coins()) {
                let is_old = found == [10, 5] && saved.is_err();
                assert!(found == after || is_old, "{fault:?} left {found:?}");
                outcomes.insert(found);
            }
        }
        assert_eq!(outcomes.len(), 2, "both the old and the new state were met");
    }
}

#[test]
fn a_drop_that_is_undone_is_not_saved() {
    let disk = disk_with_coins();
    let level = Level::open(&disk);
    let undone = transaction(|| {
        level.drop(&COIN, 3, 1.0);
        Err::<(), _>(Refusal::Invalid)
    });
    assert!(undone.is_err());

    level.saver.save_now().unwrap();

    assert_eq!(Level::open(&disk.fork()).coins(), [10, 5]);
}

#[test]
fn a_slot_takes_back_a_drop_unless_the_load_is_undone() {
    let level = Level::open(&disk_with_coins());
    let slot = SaveSlot::new(Disk::default());
    slot.save(&level.game.saves.savers()).unwrap();
    let lying = level.drop(&COIN, 3, 1.0);
    let before = level.state();
    let load = || slot.load(&level.game.saves.savers());

    let undone = transaction(|| load().and(Err::<(), _>(SaveError::Rejected)));
    assert_eq!(undone, Err(SaveError::Rejected));
    assert_eq!(level.state(), before);

    load().unwrap();
    assert_eq!(level.coins(), [10, 5]);
    assert!(lying.tree().is_empty());
}

#[test]
fn an_edited_file_loses_nothing_however_often_it_is_loaded_and_saved() {
    let most = i32::MAX as u64;
    let entries = [
        format!(r#"(item: "gem", quantity: {most}, {POSE})"#),
        r#"(item: "coin", pose: Transform2D((NaN, 0), (0, inf), (1e300, -0.0)))"#.to_owned(),
        r#"(item: "nail", quantity: 3)"#.to_owned(),
        format!(r#"(id: 1, item: "pouch", parent: 2, {POSE})"#),
        r#"(id: 2, item: "pouch", parent: 1)"#.to_owned(),
        format!(r#"(id: 2, item: "lost", {POSE})"#),
        format!(r#"(item: "magazine", rounds: [(item: "round", quantity: {most})], {POSE})"#),
    ];
    let disk = disk_with("", &entries.join(","));
    let expected = units(&[
        ("gem", most),
        ("coin", 1),
        ("nail", 3),
        ("pouch", 2),
        ("lost", 1),
        ("magazine", 1),
        ("round", most),
    ]);
    for _ in 0..3 {
        let level = Level::open(&disk);
        assert_eq!(level.field.drops().len(), 100, "the roster fills up");
        assert_eq!(level.lying(), expected);
        level.saver.save_now().unwrap();
    }
}

#[test]
fn a_file_that_cannot_be_read_changes_nothing_and_is_left_alone() {
    let level = Level::open(&disk_with_coins());
    level.game.saves.flush().unwrap();
    let before = level.state();
    let bad_entries = [
        format!(r#"(item: "coin", quantity: 4294967296, {POSE})"#),
        r#"(item: "coin", pose: Transform3D((1, 0), (0, 1), (0, 0)))"#.to_owned(),
        r#"(item: "coin", pose: Transform4D(1))"#.to_owned(),
    ];
    for file in bad_entries.map(|entry| save_of(&entry)) {
        level.game.plant("ground", &file);

        assert!(level.saver.load_now().is_err());

        assert_eq!(level.state(), before);
        assert_eq!(level.saver.save_now(), Err(SaveError::NotSaving));
        assert_eq!(level.game.file("ground"), Some(file));
    }
}

#[test]
fn nothing_is_picked_up_from_a_ground_that_waits_for_its_save() {
    let level = Level::open(&disk_with_coins());
    let agent = level.player.embody();
    let source = level.field.drops().remove(0).1;
    let pick_up = Request::from(request::PickUp { source });
    // Its coins are in the file of the old key, and a pick-up would not take them out of that.
    level.saver.configure(SaverSettings::new(""));

    let outcome = agent.execute(PeerId::SERVER, &pick_up).outcome;
    assert_eq!(outcome, Refusal::NotReady.into());

    level.saver.configure(SaverSettings::new("another"));
    agent.execute(PeerId::SERVER, &pick_up);
    assert_eq!(level.coins(), [15, 0]);
}

#[test]
fn a_ground_with_more_stacks_than_a_save_can_hold_says_so_and_keeps_its_file() {
    let level = Level::open(&disk_with_coins());
    level.game.saves.flush().unwrap();
    let file = level.game.file("ground");
    let belt = define("belt_of_rounds", |it| {
        it.magazine = Some(("rifle".into(), 100_000))
    });
    let runs = r#"(item: "round"), (item: "tracer"),"#.repeat(50_000);
    let save = save_of(&format!(r#"(item: "{}", rounds: [{runs}])"#, belt.id));
    let known = catalog_with(&belt);
    let fill = |lying: &Inventory| {
        lying
            .deserialize(&save, &known)
            .map(drop)
            .or(Err(Refusal::Invalid))
    };
    (0..2).for_each(|_| level.field.lay(pose(0.0), &fill).unwrap());

    assert_eq!(
        level.saver.save_now(),
        Err(SaveError::CrowdedGround(200_000))
    );
    assert_eq!(level.game.file("ground"), file);
}
