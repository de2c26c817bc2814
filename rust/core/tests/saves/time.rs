//! Time passes for what is not loaded, and not while the game is shut.

use std::rc::Rc;

use crate::support::*;

struct Timed(Rc<Clock>);

impl Host for Timed {
    fn clock(&self) -> Option<Rc<Clock>> {
        Some(self.0.clone())
    }
}

/// One run of a program.
pub struct Run {
    pub game: Game,
    pub clock: Rc<Clock>,
}

impl Run {
    pub fn loose(disk: &Disk) -> Self {
        Self {
            game: Game::new(disk),
            clock: Rc::default(),
        }
    }

    pub fn open(disk: &(impl Storage + Clone + 'static)) -> Self {
        let (game, clock) = (Game::open(disk), Rc::<Clock>::default());
        game.saves.set_clock(clock.clone());
        game.saves.take_over(&[]).unwrap();
        Self { game, clock }
    }

    /// One that follows its clock.
    pub fn inventory(&self, layout: Layout) -> Inventory {
        Inventory::with_host(layout, Timed(self.clock.clone()))
    }

    pub fn keep(&self, key: &str, layout: Layout) -> Kept {
        (self.game).keep_with(self.inventory(layout), SaverSettings::new(key))
    }

    fn chest(&self) -> Kept {
        self.keep("chest", list(4))
    }

    fn with_milk(self) -> Self {
        give(&self.chest().inventory, &MILK, 2);
        self
    }

    fn freshness(&self) -> f64 {
        first(&self.chest().inventory, &MILK)
            .stack
            .freshness(self.clock.time())
    }
}

#[test]
fn food_ages_and_spoils_in_a_level_that_is_not_loaded() {
    for start in [Run::open, Run::loose] {
        let run = start(&Disk::default()).with_milk();
        run.clock.advance(25.0);
        assert_eq!(run.freshness(), 0.75);
        run.clock.advance(80.0);
        assert_eq!(census(&run.chest().inventory), [("coin".into(), 2)].into());
    }
}

#[test]
fn a_game_goes_on_at_the_time_at_which_it_was_closed() {
    let disk = Disk::default();
    let first = Run::open(&disk).with_milk();
    first.clock.tick(25.0);
    first.game.saves.close().unwrap();
    let second = Run::open(&disk);
    assert_eq!((second.clock.time(), second.freshness()), (25.0, 0.75));
    assert_eq!(Run::open(&Disk::default()).clock.time(), 0.0);
}

#[test]
fn the_time_is_written_after_a_sleep_and_now_and_then_but_not_in_every_frame() {
    let disk = Disk::default();
    let run = Run::open(&disk);
    let saved_time = || Run::open(&disk.fork()).clock.time();
    let play = |seconds| {
        (0..seconds).for_each(|_| {
            run.clock.tick(1.0);
            run.game.tick(SECOND);
        })
    };
    play(20);
    assert_eq!(disk.writes(), 0);
    play(20);
    assert!(saved_time() > 30.0);
    run.clock.advance(1000.0);
    run.game.autosave();
    assert_eq!(saved_time(), 1040.0);
}

#[test]
fn a_save_from_later_than_a_crashed_games_time_is_as_fresh_as_it_was() {
    let disk = Disk::default();
    let run = Run::open(&disk);
    run.game.tick(SECOND);
    run.clock.tick(500.0);
    let run = run.with_milk();
    run.game.autosave();
    let after_crash = Run::open(&disk.fork());
    assert_eq!(after_crash.freshness(), 1.0);
}

#[test]
fn without_a_game_food_is_as_old_as_it_was_when_its_node_left() {
    let disk = Disk::default();
    let first = Run::loose(&disk).with_milk();
    let chest = first.chest();
    first.clock.tick(25.0);
    drop((chest, first));
    let second = Run::loose(&disk);
    second.clock.advance(1000.0);
    assert_eq!(second.freshness(), 0.75);
}

#[test]
fn a_slot_takes_the_time_back() {
    let (run, slot) = (
        Run::open(&Disk::default()).with_milk(),
        SaveSlot::new(Disk::default()),
    );
    run.clock.tick(25.0);
    run.game.saves.save_slot(&slot).unwrap();
    for is_loaded in [false, true] {
        let chest = is_loaded.then(|| run.chest());
        run.clock.advance(500.0);
        run.game.saves.load_slot(&slot).unwrap();
        drop(chest);
        assert_eq!((run.clock.time(), run.freshness()), (25.0, 0.75));
    }
}

#[test]
fn a_slot_outside_a_game_gives_food_the_age_that_it_had() {
    let (run, slot) = (
        Run::loose(&Disk::default()).with_milk(),
        SaveSlot::new(Disk::default()),
    );
    let chest = run.chest();
    run.clock.tick(25.0);
    slot.save(&run.game.saves.savers()).unwrap();
    run.clock.advance(500.0);
    slot.load(&run.game.saves.savers()).unwrap();
    drop(chest);
    assert_eq!(run.freshness(), 0.75);
}
