//! One thing that a recipe needs.

use godot::prelude::*;
use godot::register::info::PropertyInfo;
use ns_backpack_core::{Ingredient, Usage};

use crate::convert::to_units;
use crate::items::filter::{FilterError, filter_problems};
use crate::items::preset::PresetError;
use crate::items::{ItemDefinition, NsItemFilter, NsItemPreset, resource};

/// The text continues "ingredient 2 …".
#[derive(Debug, thiserror::Error)]
pub enum IngredientError {
    #[error("is empty")]
    Empty,
    #[error("has no filter")]
    NoFilter,
    #[error("cannot be used: {0}")]
    Filter(#[from] FilterError),
    #[error("has a leftover that cannot be used: {0}")]
    Leftover(#[from] PresetError),
    #[error("has a leftover that is neither an ItemDefinition nor an NsItemPreset")]
    LeftoverClass,
    #[error("has the symbol \"{0}\", which is more than one character")]
    Symbol(String),
}

resource! {
    /// One thing that an `NsRecipe` needs: items to use up, a tool, or an item to repair.
    NsIngredient {
        /// Which items will do. It needs one, and an empty one takes anything.
        #[export]
        filter: Option<Gd<NsItemFilter>> => get_filter, set_filter,
        /// How many for one craft. In a pattern, how many on each of its cells.
        #[export(range = (1.0, 999.0, 1.0, or_greater))]
        #[init(val = 1)]
        quantity: i64 => get_quantity, set_quantity,
        /// If false it is a tool, which must be there and stays.
        #[export]
        #[init(val = true)]
        consumed: bool => get_consumed, set_consumed,
        /// The durability that a tool loses with each craft. The last use may break it.
        #[export(range = (0.0, 100.0, 0.01, or_greater))]
        wear: f64 => get_wear, set_wear,
        /// The durability that the item regains with each craft. If this is above 0, the item must be
        /// damaged, and it is not consumed.
        #[export(range = (0.0, 100.0, 0.01, or_greater))]
        repair: f64 => get_repair, set_repair,
        /// An `ItemDefinition` or an `NsItemPreset` that each consumed unit leaves behind, as milk
        /// does its bucket. It goes where the results go.
        #[export]
        leftover: Option<Gd<Resource>> => get_leftover, set_leftover,
        /// The character that stands for it in the recipe's `pattern`.
        #[export]
        symbol: GString => get_symbol, set_symbol,
    }
}

#[godot_api]
impl IResource for NsIngredient {
    fn on_validate_property(&self, property: &mut PropertyInfo) {
        if property.property_name == "leftover" {
            property.hint_info.hint_string = "ItemDefinition,NsItemPreset".into();
        }
    }
}

impl NsIngredient {
    pub(super) fn to_core(this: &Gd<Self>) -> Result<Ingredient, IngredientError> {
        // Reading it may run a fragment's script, so the ingredient is not bound yet.
        let leftover = this.bind().leftover.clone();
        let leftover = leftover.map(|leftover| {
            match_class! { leftover,
                preset @ NsItemPreset => Ok(NsItemPreset::to_core(&preset)?),
                item @ ItemDefinition => Ok(NsItemPreset::one_of(&item)?),
                _ => Err(IngredientError::LeftoverClass),
            }
        });
        let leftover = leftover.transpose()?.map(Box::new);

        let this = this.bind();
        let filter = this.filter.as_ref().ok_or(IngredientError::NoFilter)?;
        Ok(Ingredient {
            filter: filter.bind().to_core()?,
            quantity: to_units(this.quantity),
            usage: match (this.repair != 0.0, this.consumed) {
                (true, _) => Usage::Repaired(this.repair),
                (false, true) => Usage::Consumed(leftover),
                (false, false) => Usage::Tool(this.wear),
            },
            symbol: match this.symbol.chars() {
                [] => None,
                [symbol] => Some(*symbol),
                _ => return Err(IngredientError::Symbol(this.symbol.to_string())),
            },
        })
    }

    /// What is probably not meant in one that can be used.
    pub(super) fn warnings(&self) -> Vec<String> {
        let filter = self.filter.as_ref().and_then(|it| it.bind().to_core().ok());
        let mut warnings = filter.as_ref().map(filter_problems).unwrap_or_default();
        let is_repaired = self.repair != 0.0;
        if self.wear != 0.0 && (self.consumed || is_repaired) {
            warnings.push("its wear has no effect, because it is not a tool".to_owned());
        }
        if self.leftover.is_some() && (!self.consumed || is_repaired) {
            warnings.push("its leftover is never made, because it is not consumed".to_owned());
        }
        warnings
    }
}
