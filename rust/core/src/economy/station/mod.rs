//! An inventory that crafts over time.
//!
//! Its input, fuel and output are grids of that one inventory, and ingredients stay in the input until
//! the moment at which the results appear. So whatever happens to it in mid-craft, all items are in
//! plain sight, and in one save.

mod orders;
mod working;

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::sync::Arc;

use super::{Pantry, Recipe, RecipeBook};
use crate::commit::{Change, Inventory, Observer, Portion, Service};
use crate::item::{ItemId, Name};
use crate::refusal::{Refusal, require};
use crate::tree::{Order, OwnState, Tree, Work};

/// How a station is set up. Grids are those of the inventory's root.
#[derive(Clone, Debug, PartialEq)]
pub struct StationSettings {
    /// It makes the recipes whose `station` is this.
    pub kind: Name,
    /// Where the ingredients lie.
    pub input_grid: u16,
    /// Where the fuel lies. Without one it needs no fuel.
    pub fuel_grid: Option<u16>,
    /// Where the results go. Nothing else can be put there.
    pub output_grid: u16,
    /// It makes whatever its input has the ingredients of, and takes no orders.
    pub is_automatic: bool,
    /// Each burns its ingredients for its duration, and leaves its results in the output.
    pub fuels: Vec<Recipe>,
}

impl Default for StationSettings {
    fn default() -> Self {
        Self {
            kind: Name::default(),
            input_grid: 0,
            fuel_grid: None,
            output_grid: 1,
            is_automatic: false,
            fuels: Vec::new(),
        }
    }
}

/// Why a station cannot work.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's text documents it")]
pub enum StationProblem {
    #[error("it has no kind, so no recipe is made in it")]
    NoKind,
    #[error("its backpack has no grid {0}")]
    NoGrid(u16),
    #[error("its input, fuel and output must be different grids")]
    SharedGrid,
    #[error("it has a grid for fuel, but no fuels")]
    NoFuels,
    #[error("its fuel {0} must have an ingredient to burn, and a duration above 0")]
    BadFuel(usize),
}

/// The engine's side of one station.
#[allow(unused_variables)]
pub trait StationHost: 'static {
    /// The game's recipes.
    fn recipes(&self) -> Arc<RecipeBook>;

    /// It has made a recipe once. This is told on the server, after the inventory's own events.
    fn crafted(&self, recipe: &Recipe) {}
}

impl StationHost for Arc<RecipeBook> {
    fn recipes(&self) -> Arc<RecipeBook> {
        self.clone()
    }
}

/// Why a station that waits has to look at its grids again.
#[derive(Clone, Copy, PartialEq)]
enum Recheck {
    /// Its items changed at this game time, and it can work from then on.
    Changed(f64),
    /// Its own state was replaced, and tells from when.
    Resumed,
    /// It has not: the commit that is about to be told is its own work.
    CaughtUp,
}

struct StationService {
    host: Box<dyn StationHost>,
    settings: RefCell<Rc<StationSettings>>,
    recheck: Cell<Option<Recheck>>,
}

/// An inventory as a station. The inventory's clock drives it.
#[derive(Clone)]
pub struct Station {
    inventory: Inventory,
    service: Rc<StationService>,
}

impl StationSettings {
    /// What keeps it from working in this inventory.
    pub fn problems(&self, tree: &Tree) -> Vec<StationProblem> {
        let grids = [
            Some(self.input_grid),
            self.fuel_grid,
            Some(self.output_grid),
        ];
        let is_missing = |grid: &u16| tree.grids(ItemId::ROOT).len() <= usize::from(*grid);
        let missing = grids.into_iter().flatten().filter(is_missing);
        let is_shared = (1..grids.len()).any(|at| grids[..at].contains(&grids[at]));
        let is_bad = |at: &usize| self.fuels[*at].is_free() || self.fuels[*at].duration == 0.0;
        let mut problems = Vec::from_iter(self.kind.is_empty().then_some(StationProblem::NoKind));
        problems.extend(missing.map(StationProblem::NoGrid));
        problems.extend(is_shared.then_some(StationProblem::SharedGrid));
        let lacks_fuels = self.fuel_grid.is_some() && self.fuels.is_empty();
        problems.extend(lacks_fuels.then_some(StationProblem::NoFuels));
        problems.extend(
            (0..self.fuels.len())
                .filter(is_bad)
                .map(StationProblem::BadFuel),
        );
        problems
    }
}

impl Inventory {
    /// The station that it is, if any.
    pub fn station(&self) -> Option<Station> {
        let (inventory, service) = (self.clone(), self.service_as()?);
        Some(Station { inventory, service })
    }
}

impl Station {
    /// Makes `inventory` a station. That is `Conflict` if it is a station or a vendor already.
    pub fn new(
        inventory: &Inventory,
        settings: StationSettings,
        host: impl StationHost,
    ) -> Result<Self, Refusal> {
        let has_state = inventory.tree().own_state().work.is_some();
        let service = Rc::new(StationService {
            host: Box::new(host),
            settings: RefCell::new(Rc::new(settings)),
            recheck: Cell::new(Some(match has_state {
                true => Recheck::Resumed,
                false => Recheck::Changed(inventory.now()),
            })),
        });
        inventory.start_service(service.clone())?;
        inventory.observe(Rc::<StationService>::downgrade(&service));
        let inventory = inventory.clone();
        Ok(Self { inventory, service })
    }

    /// Makes its inventory a plain one again, which keeps its items and its orders.
    pub fn close(&self) {
        self.inventory.end_service(&*self.service);
    }

    /// Its inventory.
    pub fn inventory(&self) -> &Inventory {
        &self.inventory
    }

    /// How it is set up.
    pub fn settings(&self) -> Rc<StationSettings> {
        self.service.settings.borrow().clone()
    }

    /// See [`settings`](Self::settings).
    pub fn configure(&self, settings: StationSettings) {
        self.service.settings.replace(Rc::new(settings));
        self.service.note_change(self.inventory.now());
        self.inventory.join_clock();
    }

    /// The orders that are not done yet, the present one first.
    pub fn orders(&self) -> Vec<Order> {
        self.work().orders
    }

    /// The id of the recipe that it has begun.
    pub fn present_recipe(&self) -> Option<Name> {
        self.work().recipe
    }

    /// Whether time brings it closer to a result. It does not while it lacks fuel or room.
    pub fn is_working(&self) -> bool {
        self.work().is_running
    }

    /// How far the present recipe is, from 0 to 1.
    pub fn progress(&self) -> f64 {
        let work = self.present_work();
        match work.duration.get() {
            0.0 => f64::from(work.recipe.is_some()),
            duration => (1.0 - work.left.get() / duration).clamp(0.0, 1.0),
        }
    }

    /// The seconds of work that the burning fuel still gives, and those that it gave at first.
    pub fn fuel(&self) -> (f64, f64) {
        let work = self.present_work();
        (work.fuel.get(), work.full_fuel.get())
    }

    fn work(&self) -> Work {
        self.inventory
            .tree()
            .own_state()
            .work
            .clone()
            .unwrap_or_default()
    }

    fn present_work(&self) -> Work {
        let mut work = self.work();
        work.stop_at(self.inventory.now(), self.needs_fuel());
        work
    }

    fn input(&self) -> Pantry {
        Pantry::on_grid(&self.inventory, ItemId::ROOT, self.settings().input_grid)
    }
}

impl StationService {
    /// A recheck that is due already may reach further back.
    fn note_change(&self, now: f64) {
        self.recheck
            .set(self.recheck.get().or(Some(Recheck::Changed(now))));
    }
}

impl Observer for StationService {
    fn committed(&self, commit: &[Change], index: usize) {
        if self.recheck.get() == Some(Recheck::CaughtUp) {
            return self.recheck.set(None);
        }
        let (change, inventory) = (&commit[index], &commit[index].inventory);
        let tree = inventory.tree();
        let work = &tree.own_state().work;
        let is_replaced = (change.old_own_state.as_ref()).is_some_and(|old| old.work != *work);
        self.recheck.set(Some(match is_replaced && work.is_some() {
            true => Recheck::Resumed,
            // Work that is overdue goes on from where it is, so this only affects one that waits.
            false => Recheck::Changed(inventory.now()),
        }));
    }
}

impl Service for StationService {
    fn check_entry(
        &self,
        inventory: &Inventory,
        portion: &Portion,
        grid: u16,
    ) -> Result<(), Refusal> {
        let settings = self.settings.borrow().clone();
        let from = portion.id_in(inventory).and(portion.location());
        let is_there = from.is_some_and(|at| at.is_on_grid(ItemId::ROOT, grid));
        let burns = || {
            let mut ingredients = settings.fuels.iter().flat_map(|fuel| &fuel.ingredients);
            settings.fuel_grid.is_some() && ingredients.any(|it| it.filter.matches(&portion.stack))
        };
        let is_welcome = match Some(grid) {
            _ if is_there => true,
            _ if grid == settings.output_grid => false,
            fuel_grid if fuel_grid == settings.fuel_grid => burns(),
            // So that a quick transfer of coal finds the fuel grid.
            _ if grid == settings.input_grid && burns() => self
                .host
                .recipes()
                .is_ingredient(&settings.kind, &portion.stack),
            _ => true,
        };
        require(is_welcome, Refusal::NotAllowed)
    }

    fn keeps_grids_apart(&self) -> bool {
        true
    }

    fn due(&self, state: &OwnState) -> Option<f64> {
        let needs_fuel = self.settings.borrow().fuel_grid.is_some();
        match self.recheck.get() {
            Some(_) => Some(f64::NEG_INFINITY),
            None => state.work.as_ref()?.next_stop(needs_fuel),
        }
    }

    fn wake(&self, inventory: &Inventory, now: f64) -> Result<(), Refusal> {
        inventory
            .station()
            .map_or(Ok(()), |station| station.catch_up(now))
    }

    fn state_to_save(&self, mut state: OwnState) -> OwnState {
        // A level may be left in the very frame in which its furnace was filled.
        if let Some(Recheck::Changed(time)) = self.recheck.get() {
            state.change(|it| it.work.get_or_insert_default().wait_until(time));
        }
        state
    }
}
