//! Looks over all of a game's items, recipes and vendors at once, for the mistakes that none of them
//! has by itself. It is for an author's tools, and a running game never needs it.

mod assembly;
mod flaw;
mod item_index;
mod loops;
mod names;
mod prices;
mod ties;

use rustc_hash::FxHashSet;

pub use self::assembly::find_misfit;
pub use self::flaw::{Finding, Flaw};
use self::item_index::KindIndex;
pub use self::names::{NameKind, NameRole, Vocabulary};
use crate::economy::{Recipe, VendorSettings};
use crate::item::{Definition, Name};

/// What a game has. Each thing comes with a subject, such as its file, to which its findings go.
#[derive(Debug, Default)]
pub struct GameReview {
    /// The tags, slots, calibers, stats and stations in use.
    pub names: Vocabulary,
    items: KindIndex,
    recipes: Vec<(Name, Recipe)>,
    vendors: Vec<(Name, VendorSettings)>,
    automatic_stations: FxHashSet<Name>,
}

impl GameReview {
    /// A kind of item that an ingredient might be.
    pub fn add_item(&mut self, definition: Definition) {
        self.items.insert(definition);
    }

    /// A recipe of the catalogue.
    pub fn add_recipe(&mut self, subject: Name, recipe: Recipe) {
        self.recipes.push((subject, recipe));
    }

    /// A vendor whose set-up is sound.
    pub fn add_vendor(&mut self, subject: Name, settings: VendorSettings) {
        self.vendors.push((subject, settings));
    }

    /// A kind of station that chooses its recipes by itself.
    pub fn add_automatic_station(&mut self, kind: Name) {
        self.automatic_stations.insert(kind);
    }

    /// Misspelt names, ties, loops and prices. The order in which things were added does not matter.
    pub fn findings(&self) -> Vec<Finding> {
        // As in the catalogue, where the first id wins a tie.
        let mut recipes = Vec::from_iter(&self.recipes);
        recipes.sort_by_key(|(_, recipe)| &recipe.id);
        let mut findings = self.names.findings();
        findings.extend(ties::find(&recipes, &self.items, &self.automatic_stations));
        findings.extend(loops::find(&recipes, &self.items));
        findings.extend(prices::find(&self.vendors));
        findings.sort_by(|first, second| first.subject.cmp(&second.subject));
        findings
    }
}
