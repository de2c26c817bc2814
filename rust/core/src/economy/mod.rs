//! Where items come from and what they turn into. A filter says which items, a preset says what to
//! make, and a recipe turns the one into the other. Stations and vendors are built from recipes.

mod loot;
mod recipe;
mod station;
mod vendor;

pub use loot::{
    Condition, Loot, LootEntry, LootMode, LootProblem, LootRarity, LootTable, LootTables, Prize,
};
pub use recipe::{Ingredient, Pantry, Recipe, RecipeBook, RecipeDraft, RecipeProblem, Usage};
pub use station::{Station, StationHost, StationProblem, StationSettings};
pub use vendor::{
    Currency, CurrencyProblem, Customer, Offer, Quote, Receipt, Vendor, VendorHost, VendorSettings,
};
