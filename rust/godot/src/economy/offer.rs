//! `NsOffer`.

use godot::prelude::*;
use ns_backpack_core::{Name, Offer, Preset, Quantity, Stack, limits};

use super::to_optional;
use crate::convert::{ExportedArray, to_name};
use crate::items::{self, NsIngredient, NsItemPreset, RecipeError};

/// The text continues "Offer 2 cannot be used: …".
#[derive(Debug, thiserror::Error)]
pub enum OfferError {
    #[error(transparent)]
    Recipe(#[from] RecipeError),
    #[error("its price is over {}", limits::MONEY)]
    TooDear,
    #[error("its restock_time is under 0, too large, or not a number")]
    RestockTime,
    #[error("it has a price, but the vendor has no currency")]
    NoCurrency,
    #[error(
        "its results have no stat \"{0}\" to price them by. Give it a price, which is 0 for a gift"
    )]
    NoValue(Name),
}

items::resource! {
    /// Something that an `NsVendor` always has for sale, for money, for other items or for both.
    NsOffer {
        /// Names it in requests and saves. By default it is the id of the first result's definition.
        #[export]
        id: StringName => get_id, set_id,
        /// What the player gets.
        #[export]
        results: ExportedArray<Option<Gd<NsItemPreset>>> => get_results, set_results,
        /// What it costs beside money, as in a recipe. One with `repair` makes it a repair service.
        #[export]
        ingredients: ExportedArray<Option<Gd<NsIngredient>>> => get_ingredients, set_ingredients,
        /// What it costs in money. With -1 that is the value of the results, times the vendor's
        /// `sell_rate`. For pure barter, set it to 0 or give the vendor no currency.
        #[export(range = (-1.0, 1000.0, 1.0, or_greater))]
        #[init(val = -1)]
        price: i64 => get_price, set_price,
        /// How many times it can be bought until it is restocked. With -1 there is no end.
        #[export(range = (-1.0, 100.0, 1.0, or_greater))]
        #[init(val = -1)]
        stock: i64 => get_stock, set_stock,
        /// The same for each player, by `NsBackpackAgent.player_id`.
        #[export(range = (-1.0, 100.0, 1.0, or_greater))]
        #[init(val = -1)]
        limit_per_player: i64 => get_limit_per_player, set_limit_per_player,
        /// The game seconds from the first purchase until stock and limits are as new. 0 is never.
        #[export(range = (0.0, 3600.0, 0.1, or_greater, suffix = "s"))]
        restock_time: f64 => get_restock_time, set_restock_time,
    }
}

impl NsOffer {
    /// The id that it has if its author gave it none.
    pub(super) fn default_id(&self) -> Name {
        let first = self.results.values::<Gd<NsItemPreset>>().next();
        let definition = first.and_then(|it| it.bind().definition.clone());
        let id = definition.map(|it| to_name(&it.bind().get_resolved_id()));
        id.filter(|it| !it.is_empty())
            .unwrap_or_else(|| "offer".into())
    }

    /// Watches every resource that it reads, and has the catalogue know what it makes.
    pub(super) fn watch(this: &Gd<Self>) -> Vec<InstanceId> {
        let (ingredients, results) = (this.bind().ingredients.clone(), this.bind().results.clone());
        items::note_products(&ingredients, &results);
        let mut parts = items::watch_parts(&ingredients, &results);
        parts.push(items::edits::watch(this));
        parts
    }

    /// `stat` gives items their value.
    pub(super) fn to_core(
        this: &Gd<Self>,
        id: Name,
        has_coins: bool,
        stat: &Name,
    ) -> Result<Offer, OfferError> {
        let (ingredients, results) = (this.bind().ingredients.clone(), this.bind().results.clone());
        // This may run a fragment's script, so the offer is not bound yet.
        let recipe = items::recipe_of(&id, &ingredients, &results)?;
        let this = this.bind();
        let is_barter = !recipe.ingredients.is_empty();
        let price = match to_optional(this.price) {
            Some(price) if price > limits::MONEY => return Err(OfferError::TooDear),
            None if is_barter && !has_coins => Some(0),
            Some(1..) | None if !has_coins => return Err(OfferError::NoCurrency),
            None if !is_barter && !recipe.results.iter().any(|it| has_value(it, stat)) => {
                return Err(OfferError::NoValue(stat.clone()));
            }
            price => price,
        };
        if !(0.0..=f64::MAX).contains(&this.restock_time) {
            return Err(OfferError::RestockTime);
        }
        Ok(Offer {
            stock: to_optional(this.stock),
            limit_per_player: to_optional(this.limit_per_player),
            restock_time: Some(this.restock_time).filter(|it| *it > 0.0),
            ..Offer::new(recipe, price)
        })
    }
}

fn has_value(preset: &Preset, stat: &str) -> bool {
    Stack::new(&preset.definition, Quantity::ONE).stat(stat) > 0.0
        || preset.contents.iter().any(|it| has_value(it, stat))
}
