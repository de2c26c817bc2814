//! Eight players in a seeded game of delays, drops, deaths and races, checked after every step.
//!
//! A run is a row of episodes, each with a new world and the next seed. `NS_SIM_SEED` sets the
//! first seed, and `NS_SIM_STEPS` the length of the run.

mod ledger;
mod player;
mod sight;
mod wishes;
mod world;

use std::collections::BTreeMap;
use std::{env, thread};

use self::world::World;

const EPISODE_STEPS: u64 = 10_000;
/// After this many steps, the game is left to go quiet and is audited from scratch.
const ROUND_STEPS: u64 = 2_000;

/// How often each thing happened.
#[derive(Debug, Default, PartialEq)]
struct Tally(BTreeMap<&'static str, u64>);

impl Tally {
    fn count(&mut self, what: &'static str) {
        *self.0.entry(what).or_default() += 1;
    }
}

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
    let mut tally = Tally::default();
    for episode in 0..steps.div_ceil(EPISODE_STEPS) {
        let seed = first_seed.wrapping_add(episode);
        let mut replay = Replay { seed, step: 1 };
        let mut world = World::new(seed, &mut tally);
        for step in 1..=EPISODE_STEPS.min(steps - episode * EPISODE_STEPS) {
            replay.step = step;
            world.step();
            if step % ROUND_STEPS == 0 {
                world.go_quiet();
            }
        }
    }
    tally
}

fn setting(name: &str, default: u64) -> u64 {
    env::var(name).map_or(default, |text| text.parse().expect(name))
}

#[test]
fn eight_players_on_bad_links_never_break_a_rule() {
    const SHORT_RUN: u64 = 4 * EPISODE_STEPS;
    let steps = setting("NS_SIM_STEPS", SHORT_RUN);
    let tally = simulate(setting("NS_SIM_SEED", 1), steps);
    println!("{steps} steps: {tally:#?}");

    // A game in which everything is refused would pass every check.
    let events = [
        "corpse looted",
        "death",
        "disconnect",
        "fit heard",
        "join",
        "race lost",
        "reload of a node",
        "request cut off",
        "request refused",
        "item broken",
        "item spoiled",
        "case kept from a looter",
        "case carried on",
        "change of the clock",
    ];
    for what in wishes::KINDS.iter().chain(&events) {
        let is_replay = steps < SHORT_RUN;
        assert!(is_replay || tally.0.contains_key(what), "never: {what}");
    }
}

#[test]
fn a_seed_replays_the_same_game() {
    let [first, again, other] = [7, 7, 8].map(|seed| simulate(seed, ROUND_STEPS));
    assert_eq!(first, again);
    assert_ne!(first, other);
}
