//! The tree calls for the state that each item has for itself.

use godot::prelude::*;
use ns_backpack_core::{Outcome, Refusal};

use super::queries::one;
use super::{NsInventory, NsItem};
use crate::convert::{Arg, ExportedArray, to_id, to_seed};
use crate::items::{NsAffix, NsRarity, affix_roll};
use crate::name_cache;
use crate::report::Report;
use crate::values::NsLocation;

#[godot_api(secondary)]
impl NsInventory {
    /// Sorting and `transfer_all()` leave a pinned item alone, and `consume_where()` takes it last.
    /// The pin comes off when the item goes to another inventory.
    #[func(gd_self)]
    fn set_pinned(this: Gd<Self>, id: i64, pinned: bool) -> i64 {
        let inventory = Self::core(&this);
        inventory.code(inventory.set_pinned(to_id(id), pinned))
    }

    /// Folds or unfolds an item that has an `NsFoldingFragment`, or else its parts that have one. If
    /// it no longer fits, it shifts or turns where it lies, or the result is `NO_ROOM`.
    #[func(gd_self)]
    fn set_folded(this: Gd<Self>, id: i64, folded: bool) -> i64 {
        let inventory = Self::core(&this);
        inventory.code(inventory.set_folded(to_id(id), folded))
    }

    /// What `set_folded()` would return.
    #[func(gd_self)]
    fn check_fold(this: Gd<Self>, id: i64, folded: bool) -> i64 {
        Outcome::from(Self::core(&this).check_fold(to_id(id), folded)).0
    }

    /// Whether the item or one of its parts folds at all.
    #[func(gd_self)]
    fn can_fold(this: Gd<Self>, id: i64) -> bool {
        !Self::core(&this).tree().foldable(to_id(id)).is_empty()
    }

    /// Takes `amount` off an item's durability. At 0 it turns into its `breaks_into`, or is gone.
    /// What was in it goes wherever there is room, or else to the overflow list. A negative amount,
    /// or an item that does not wear out, is `INVALID`.
    #[func(gd_self)]
    fn wear(this: Gd<Self>, id: i64, amount: f64) -> i64 {
        let inventory = Self::core(&this);
        inventory.code(inventory.wear(to_id(id), amount))
    }

    /// Gives an item `amount` of its durability back, up to that of a new one. By default it gets
    /// all of it back. A negative amount, or an item that does not wear out, is `INVALID`.
    #[func(gd_self)]
    fn repair(this: Gd<Self>, id: i64, #[opt(default = f64::INFINITY)] amount: f64) -> i64 {
        let inventory = Self::core(&this);
        inventory.code(inventory.repair(to_id(id), amount))
    }

    /// Replaces an item's rarity and affixes. With a rarity, its `affix_count` are picked from
    /// `affixes`, or from the catalogue if that is empty, up to `level`. With null, the item gets
    /// each of `affixes` that suits it. The same `seed` gives the same result, and a negative one
    /// is random.
    #[func(gd_self)]
    fn roll_affixes(
        this: Gd<Self>,
        id: i64,
        rarity: Arg<NsRarity>,
        #[opt(default = ExportedArray::default())] affixes: ExportedArray<Option<Gd<NsAffix>>>,
        #[opt(default = 0)] level: i64,
        #[opt(default = -1)] seed: i64,
    ) -> i64 {
        let inventory = Self::core(&this);
        let rarity_id = rarity.0.as_ref().map(NsRarity::use_id);
        if rarity_id == Some(None) {
            return Refusal::Invalid.code();
        }
        let affixes: Vec<Gd<NsAffix>> = affixes.values().collect();
        let roll = affix_roll(rarity.0.as_ref(), &affixes, level);
        inventory.code(inventory.roll_affixes(to_id(id), rarity_id.flatten(), &roll, to_seed(seed)))
    }

    /// The total of a stat over what is worn, with the worn items' own modifiers applied to it. An
    /// affix's percentage counts here too, if its item has none of that stat.
    #[func(gd_self)]
    fn get_stat(this: Gd<Self>, name: StringName) -> f64 {
        Self::core(&this)
            .tree()
            .worn_stat(&name_cache::converted(&name))
    }

    /// The item in another slot that takes up this one too, as a two-handed sword does; else null.
    #[func(gd_self)]
    fn get_blocker(this: Gd<Self>, location: Arg<NsLocation>) -> Option<Gd<NsItem>> {
        let (inventory, location) = (Self::core(&this), location.location().ok()?);
        one(&inventory, |tree| tree.blocker_of(&location))
    }
}
