//! A seeded game of levels, deaths, slots, bad links, failing disks and crashes, in which a
//! [ledger] accounts for every unit after every step.
//!
//! A run is a row of episodes, each with a new world and the next seed. `NS_SIM_SEED` sets the
//! first seed, and `NS_SIM_STEPS` the length of the run. `NS_SIM_TRACE` prints what happens. To add
//! an event, list it in the `EVENTS` of a file in [events].

mod contents;
mod events;
mod history;
mod ledger;
mod world;

use std::collections::BTreeMap;
use std::{env, thread};

use self::world::World;

const EPISODE_STEPS: u64 = 2_000;
const SHORT_RUN: u64 = 30 * EPISODE_STEPS;

/// How often each thing happened.
type Tally = BTreeMap<&'static str, u64>;

/// Says how to replay a failure, whichever check or product code panics.
struct Replay {
    seed: u64,
    step: u64,
}

impl Drop for Replay {
    fn drop(&mut self) {
        if thread::panicking() {
            let Self { seed, step } = self;
            println!("Failed at step {step}. Replay: NS_SIM_SEED={seed} NS_SIM_STEPS={step}");
        }
    }
}

fn simulate(first_seed: u64, steps: u64) -> Tally {
    let mut tally = Tally::new();
    for episode in 0..steps.div_ceil(EPISODE_STEPS) {
        let seed = first_seed.wrapping_add(episode);
        let mut world = World::new(seed, tally);
        let mix = events::mix(&mut world);
        let mut replay = Replay { seed, step: 1 };
        for step in 1..=EPISODE_STEPS.min(steps - episode * EPISODE_STEPS) {
            replay.step = step;
            events::step(&mut world, &mix);
        }
        events::quit_everywhere(&mut world);
        tally = world.tally;
    }
    tally
}

fn setting(name: &str, default: u64) -> u64 {
    env::var(name).map_or(default, |text| text.parse().expect(name))
}

#[test]
fn every_unit_is_accounted_for_whatever_levels_players_and_disks_do() {
    let steps = setting("NS_SIM_STEPS", SHORT_RUN);
    let tally = simulate(setting("NS_SIM_SEED", 1), steps);
    println!("{steps} steps: {tally:#?}");

    // A game in which everything is refused would pass every check.
    for what in events::names().chain(world::OUTCOMES) {
        let is_replay = steps < SHORT_RUN;
        assert!(is_replay || tally.contains_key(what), "never: {what}");
    }
}

#[test]
fn a_seed_replays_the_same_game() {
    let [first, again, other] = [1, 1, 2].map(|seed| simulate(seed, EPISODE_STEPS));
    assert_eq!(first, again);
    assert_ne!(first, other);
}
