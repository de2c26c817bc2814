//! A simulator's run is a row of episodes, each with a new world and the next seed. `NS_SIM_SEED`
//! sets the first seed, and `NS_SIM_STEPS` the length of the run.

use std::collections::BTreeMap;
use std::{env, thread};

/// How often each thing happened.
#[derive(Debug, Default, PartialEq)]
pub struct Tally(BTreeMap<&'static str, u64>);

impl Tally {
    pub fn count(&mut self, what: &'static str) {
        *self.0.entry(what).or_default() += 1;
    }

    pub fn of(&self, what: &str) -> u64 {
        self.0.get(what).copied().unwrap_or(0)
    }
}

/// Says how to replay a failure, whichever check or product code panics.
pub struct Episode {
    pub seed: u64,
    step: u64,
    length: u64,
}

impl Episode {
    /// Its steps, from 1.
    pub fn steps(&mut self) -> impl Iterator<Item = u64> {
        (1..=self.length).inspect(|step| self.step = *step)
    }
}

impl Drop for Episode {
    fn drop(&mut self) {
        if thread::panicking() {
            let Self { seed, step, .. } = self;
            println!("Failed at step {step}. Replay: NS_SIM_SEED={seed} NS_SIM_STEPS={step}");
        }
    }
}

pub struct Simulator {
    pub episode_steps: u64,
    /// The length of the run that the ordinary tests make.
    pub short_run: u64,
    pub play: fn(&mut Episode, &mut Tally),
}

impl Simulator {
    pub fn run(&self, first_seed: u64, steps: u64) -> Tally {
        let mut tally = Tally::default();
        for number in 0..steps.div_ceil(self.episode_steps) {
            let mut episode = Episode {
                seed: first_seed.wrapping_add(number),
                step: 1,
                length: self.episode_steps.min(steps - number * self.episode_steps),
            };
            (self.play)(&mut episode, &mut tally);
        }
        tally
    }

    /// Makes the run that the environment asks for. A game in which everything is refused would pass
    /// every check, so each of the `expected` things must happen that often, unless it is a replay.
    pub fn run_and_expect(&self, expected: impl IntoIterator<Item = (&'static str, u64)>) {
        let setting =
            |name, default| env::var(name).map_or(default, |text| text.parse().expect(name));
        let steps = setting("NS_SIM_STEPS", self.short_run);
        let tally = self.run(setting("NS_SIM_SEED", 1), steps);
        println!("{steps} steps: {tally:#?}");
        for (what, least) in expected.into_iter().filter(|_| steps >= self.short_run) {
            assert!(tally.of(what) >= least, "under {least} times: {what}");
        }
    }
}
