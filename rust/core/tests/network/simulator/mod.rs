//! Eight players in a seeded game of delays, drops, deaths and races, checked after every step.

mod ledger;
mod player;
mod secrets;
mod sight;
mod wishes;
mod world;

use self::world::World;
use crate::common::{Episode, Simulator, Tally};

const SIMULATOR: Simulator = Simulator {
    episode_steps: 10_000,
    short_run: 40_000,
    play,
};
/// After this many steps, the game is left to go quiet and is audited from scratch.
const ROUND_STEPS: u64 = 2_000;

fn play(episode: &mut Episode, tally: &mut Tally) {
    let mut world = World::new(episode.seed, tally);
    for step in episode.steps() {
        world.step();
        if step % ROUND_STEPS == 0 {
            world.go_quiet();
        }
    }
}

#[test]
fn eight_players_on_bad_links_never_break_a_rule() {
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
        "burst foreseen",
        "request on a provisional id",
        "request cancelled",
        "slow equipping",
        "slow loading",
        "item found",
        "vault in view",
        "several views",
        "far inventory left out",
    ];
    SIMULATOR.run_and_expect(wishes::KINDS.iter().chain(&events).map(|what| (*what, 1)));
}

#[test]
fn a_seed_replays_the_same_game() {
    let [first, again, other] = [7, 7, 8].map(|seed| SIMULATOR.run(seed, ROUND_STEPS));
    assert_eq!(first, again);
    assert_ne!(first, other);
}
