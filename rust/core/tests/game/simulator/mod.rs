//! A seeded game of levels, deaths, slots, bad links, failing disks and crashes, in which a
//! [ledger] accounts for every unit after every step.
//!
//! `NS_SIM_TRACE` prints what happens. To add an event, list it in the `EVENTS` of a file in [events].

mod contents;
mod events;
mod history;
mod ledger;
mod market;
mod world;

use self::world::World;
use crate::common::{Episode, Simulator, Tally};

const EPISODE_STEPS: u64 = 2_000;
const SIMULATOR: Simulator = Simulator {
    episode_steps: EPISODE_STEPS,
    short_run: 30 * EPISODE_STEPS,
    play,
};

fn play(episode: &mut Episode, tally: &mut Tally) {
    let mut world = World::new(episode.seed, std::mem::take(tally));
    let mix = events::mix(&mut world);
    for _ in episode.steps() {
        events::step(&mut world, &mix);
    }
    events::quit_everywhere(&mut world);
    *tally = world.tally;
}

#[test]
fn every_unit_is_accounted_for_whatever_levels_players_and_disks_do() {
    let once = events::names().chain(world::OUTCOMES).map(|what| (what, 1));
    SIMULATOR.run_and_expect(once.chain(market::OUTCOMES));
}

#[test]
fn a_seed_replays_the_same_game() {
    let [first, again, other] = [1, 1, 2].map(|seed| SIMULATOR.run(seed, EPISODE_STEPS));
    assert_eq!(first, again);
    assert_ne!(first, other);
}
