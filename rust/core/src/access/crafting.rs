//! What a player may craft, and from what.

use super::Agent;
use super::request::Timing;
use crate::commit::{self, Inventory};
use crate::economy::{Pantry, Recipe};
use crate::item::Definition;
use crate::limits;
use crate::refusal::{Refusal, require};

impl Agent {
    /// The numbers of the recipes in its host's book whose ingredients it has, with those in `chests`.
    /// They are the ones for that kind of `station`, or by hand if that is empty.
    pub fn craftable(&self, station: &str, chests: &[Inventory]) -> Vec<usize> {
        let book = self.host().recipes();
        let is_wanted = |recipe: &Recipe| {
            *recipe.station == *station && !(station.is_empty() && recipe.is_free())
        };
        let mut found = self.act(Some("craft"), || {
            book.craftable(&self.pantry(chests, |_| true), is_wanted)
        });
        found.retain(|number| self.check_knows(&book.recipes()[*number], 1).is_ok());
        found
    }

    /// How many times it has the ingredients of a recipe, with those in `chests`.
    pub fn count_possible(&self, recipe: &Recipe, chests: &[Inventory]) -> u64 {
        self.act(Some("craft"), || {
            recipe.count_in(&self.pantry(chests, |kind| recipe.wants(kind)))
        })
    }

    /// Whether it may craft from an inventory that is not its own, as far as this peer knows.
    pub fn check_chest(&self, chest: &Inventory) -> Result<(), Refusal> {
        self.check_lootable(chest)?;
        require(chest.vendor().is_none(), Refusal::NotAllowed)?;
        require(chest.is_ready(), Refusal::NotReady)
    }

    pub(super) fn check_chests(&self, chests: &[Inventory]) -> Result<(), Refusal> {
        require(chests.len() <= limits::CRAFTING_CHESTS, Refusal::Invalid)?;
        let own = self.own();
        chests
            .iter()
            .filter(|it| !own.contains(it))
            .try_for_each(|it| self.check_chest(it))
    }

    /// Of what is alike, its own is spent first.
    pub(super) fn pantry(
        &self,
        chests: &[Inventory],
        is_wanted: impl Fn(&Definition) -> bool,
    ) -> Pantry {
        let mut sources = self.ready_own();
        sources.extend(
            chests
                .iter()
                .filter(|it| self.check_chest(it).is_ok())
                .cloned(),
        );
        let mut pantry = Pantry::of_kinds(&sources, is_wanted);
        if !chests.is_empty() {
            pantry.retain(|source, item| self.check_within_reach(source, item.id).is_ok());
        }
        pantry
    }

    pub(super) fn known_recipe(&self, id: &str, times: u64) -> Result<Recipe, Refusal> {
        let book = self.host().recipes();
        let recipe = book.find(id).ok_or(Refusal::NotFound)?;
        self.check_knows(recipe, times).and(Ok(recipe.clone()))
    }

    pub(super) fn crafting_time(&self, recipe: &str, times: u64) -> Timing<'static> {
        match self.host().recipes().find(recipe) {
            Some(recipe) if recipe.duration > 0.0 => {
                Timing::Known("craft", None, recipe.duration * times as f64)
            }
            _ => Timing::Instant,
        }
    }

    /// One that needs a station can be made at once only if that is at hand, and would take no time.
    pub(super) fn recipe_by_hand(
        &self,
        id: &str,
        times: u64,
        grid: Option<&Inventory>,
    ) -> Result<Recipe, Refusal> {
        let recipe = self.known_recipe(id, times)?;
        let is_its_station = |inventory: &Inventory| {
            let is_kind = inventory
                .station()
                .is_some_and(|it| it.settings().kind == recipe.station);
            is_kind && self.check_access(inventory).is_ok()
        };
        let is_at_station = || match grid {
            Some(grid) => is_its_station(grid),
            None => self
                .own()
                .iter()
                .chain(&self.open_inventories())
                .any(is_its_station),
        };
        let is_allowed = recipe.station.is_empty() || (recipe.duration == 0.0 && is_at_station());
        // A recipe whose author has not got to its ingredients yet must not be a gift to cheats.
        require(is_allowed && !recipe.is_free(), Refusal::NotAllowed).and(Ok(recipe))
    }

    fn check_knows(&self, recipe: &Recipe, times: u64) -> Result<(), Refusal> {
        commit::ask(|| self.host().can_craft(recipe, times))
    }

    /// A preview is about to be undone.
    pub(super) fn announce_craft(&self, recipe: &Recipe, times: u64) {
        if !commit::is_changing() {
            commit::act_as(None, || self.host().crafted(recipe, times));
        }
    }
}
