//! Works a station from the time that its state tells of, up to the present.

use super::{Recheck, Station};
use crate::commit;
use crate::economy::recipe::Need;
use crate::economy::{Pantry, Recipe, RecipeBook};
use crate::item::ItemId;
use crate::refusal::Refusal;
use crate::rules::Destination;
use crate::tree::{Order, Work};

/// A station that is further behind goes on in the next tick, so that no frame is long.
const STEPS_AT_ONCE: usize = 2_000;
/// Items that spoil into each other would be followed for ever, so after this many the rest is skipped.
const WAITS_AT_ONCE: usize = 1_000;

/// What a station has come to after one step.
enum Progress {
    Started,
    Made(Recipe),
    Waiting,
}

impl Station {
    pub(super) fn catch_up(&self, now: f64) -> Result<(), Refusal> {
        let (book, recheck) = (self.service.host.recipes(), self.service.recheck.get());
        let made = commit::atomically(|| {
            self.inventory.check_writable()?;
            let (old, mut made) = (self.work(), Vec::new());
            let mut work = self.rechecked(old.clone(), recheck, &book, now);
            let is_behind = self.work_until(now, &mut work, &book, &mut made)?;
            if !is_behind {
                self.inventory.spoil(now)?;
            }
            // A station that only waits on has nothing to send or save.
            if work.is_running
                || !made.is_empty()
                || work
                    != (Work {
                        since: work.since,
                        ..old
                    })
            {
                self.write(work)?;
            }
            // Before the commit is told, since its listeners may make another recheck due.
            self.service.recheck.set(Some(Recheck::CaughtUp));
            Ok(made)
        })?;
        // A change that came to nothing is not told.
        (self.service.recheck).update(|it| it.filter(|recheck| *recheck != Recheck::CaughtUp));
        made.iter()
            .for_each(|recipe| self.service.host.crafted(recipe));
        Ok(())
    }

    /// A recipe whose ingredients were taken away starts again from nothing.
    pub(super) fn rechecked(
        &self,
        mut work: Work,
        recheck: Option<Recheck>,
        book: &RecipeBook,
        now: f64,
    ) -> Work {
        if let Some(Recheck::Changed(time)) = recheck {
            let recipe = work.recipe.as_ref().and_then(|id| book.find(id));
            if !recipe.is_some_and(|it| it.is_covered_by(&self.input(), 1)) {
                work.stop_at(time, self.needs_fuel());
                work.abandon();
            }
            work.wait_until(time);
        }
        work.since = work.since.get().min(now).into();
        work
    }

    /// Tells whether it is still behind.
    fn work_until(
        &self,
        now: f64,
        work: &mut Work,
        book: &RecipeBook,
        made: &mut Vec<Recipe>,
    ) -> Result<bool, Refusal> {
        if !self.settings().problems(&self.inventory.tree()).is_empty() {
            work.stop_at(now, self.needs_fuel());
            return Ok(false);
        }
        let (mut steps, mut waits) = (0, 0);
        loop {
            // Whatever spoils may end a craft, be an ingredient, or make room.
            let spoils_at = self.inventory.tree().next_spoil_time();
            if let Some(stop) = work.next_stop(self.needs_fuel()) {
                let stop = spoils_at.map_or(stop, |it| it.min(stop));
                if stop > now {
                    return Ok(false);
                }
                if steps >= STEPS_AT_ONCE {
                    return Ok(true);
                }
                work.stop_at(stop, self.needs_fuel());
            }
            self.inventory.spoil(work.since.get())?;
            match self.step(work, book) {
                Progress::Started => steps += 1,
                Progress::Made(recipe) => made.push(recipe),
                Progress::Waiting => {
                    let spoils_at = self.inventory.tree().next_spoil_time();
                    let Some(time) = spoils_at.filter(|it| *it <= now) else {
                        return Ok(false);
                    };
                    waits += 1;
                    work.wait_until(if waits < WAITS_AT_ONCE { time } else { now });
                    if waits > WAITS_AT_ONCE {
                        return Ok(false);
                    }
                }
            }
        }
    }

    fn step(&self, work: &mut Work, book: &RecipeBook) -> Progress {
        let input = self.input();
        let present = work.recipe.as_ref().and_then(|id| book.find(id));
        if let Some(recipe) = present.filter(|it| it.is_covered_by(&input, 1)) {
            if work.left.get() > 0.0 {
                return self.start(work);
            }
            if self.make(recipe, work, &input, book).is_err() {
                return Progress::Waiting;
            }
            work.finish();
            return Progress::Made(recipe.clone());
        }
        work.abandon();
        let Some(recipe) = self.next_recipe(work, &input, book) else {
            return Progress::Waiting;
        };
        work.begin(recipe.id.clone(), recipe.duration);
        self.start(work)
    }

    /// An order whose ingredients were taken, or whose recipe has left the game, is dropped.
    fn next_recipe<'a>(
        &self,
        work: &mut Work,
        input: &Pantry,
        book: &'a RecipeBook,
    ) -> Option<&'a Recipe> {
        let settings = self.settings();
        let is_for_it = |recipe: &Recipe| recipe.station == settings.kind;
        let possible = |(position, order): (usize, &Order)| {
            let recipe = book.find(&order.recipe)?;
            let is_possible =
                is_for_it(recipe) && order.times > 0 && recipe.is_covered_by(input, 1);
            is_possible.then_some((position, recipe))
        };
        if let Some((position, recipe)) = work.orders.iter().enumerate().find_map(possible) {
            work.orders.drain(..position);
            return Some(recipe);
        }
        work.orders.clear();
        let is_wanted = |it: &Recipe| is_for_it(it) && book.find(&it.id) == Some(it);
        let possible = settings
            .is_automatic
            .then(|| book.craftable(input, is_wanted))?;
        let recipes = possible
            .into_iter()
            .rev()
            .map(|number| &book.recipes()[number]);
        recipes.max_by_key(|recipe| recipe.total_units())
    }

    fn start(&self, work: &mut Work) -> Progress {
        let settings = self.settings();
        let is_cold = work.left.get() > 0.0 && work.fuel.get() <= 0.0;
        if let Some(grid) = settings.fuel_grid.filter(|_| is_cold) {
            let (pantry, output) = (
                Pantry::on_grid(&self.inventory, ItemId::ROOT, grid),
                self.output(work),
            );
            let burn = |fuel: &&Recipe| fuel.craft_from(&pantry, &output, 1).is_ok();
            let Some(fuel) = settings.fuels.iter().find(burn) else {
                return Progress::Waiting;
            };
            (work.fuel, work.full_fuel) = (fuel.duration.into(), fuel.duration.into());
        }
        work.is_running = true;
        Progress::Started
    }

    /// If it can, it leaves what the other orders need.
    fn make(
        &self,
        recipe: &Recipe,
        work: &Work,
        input: &Pantry,
        book: &RecipeBook,
    ) -> Result<(), Refusal> {
        let (needs, mut rest) = (recipe.needs(1)?, work.clone());
        rest.finish();
        let all: Vec<Need> = needs
            .iter()
            .copied()
            .chain(Self::consumed_by(&rest.orders, book))
            .collect();
        let picks = input.choose(&all, 0).or_else(|_| input.choose(&needs, 0))?;
        recipe.carry_out(&needs, &picks, &self.output(work), 1)
    }

    fn output(&self, work: &Work) -> Destination<'_> {
        Destination::on_grid(&self.inventory, self.settings().output_grid).made_at(work.since.get())
    }

    pub(super) fn needs_fuel(&self) -> bool {
        self.settings().fuel_grid.is_some()
    }

    pub(super) fn write(&self, work: Work) -> Result<(), Refusal> {
        self.inventory
            .change_own_state(|state| state.work = Some(work))
    }
}
