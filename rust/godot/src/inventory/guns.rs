//! The tree calls for magazines and guns.

use godot::prelude::*;

use super::queries::one;
use super::{NsInventory, NsItem};
use crate::convert::to_id;
use crate::items::{ItemDefinition, resource_of};
use crate::report::Report;

/// A power cell may hold billions of rounds, and an array cannot.
const LISTED_ROUNDS: usize = 65_536;

#[godot_api(secondary)]
impl NsInventory {
    /// Fires once: feeds the chamber if it is empty, spends that round, and feeds again. Returns the
    /// round, or null if there is none.
    #[func(gd_self)]
    fn consume_round(this: Gd<Self>, gun_id: i64) -> Option<Gd<ItemDefinition>> {
        let inventory = Self::core(&this);
        let round = inventory.note(inventory.consume_round(to_id(gun_id)));
        resource_of(&round.ok()?.definition)
    }

    /// Fits the fullest magazine that is in no gun and that the gun's `NsFirearmFragment` allows,
    /// and chambers a round. Without one that has rounds the result is `NO_AMMO`, and for an item
    /// that is no gun `INVALID`. The old magazine takes the new one's place, or else any free one.
    #[func(gd_self)]
    fn reload(this: Gd<Self>, gun_id: i64) -> i64 {
        let inventory = Self::core(&this);
        inventory.code(inventory.reload(to_id(gun_id)))
    }

    /// Takes all rounds out of a magazine, or out of a gun and its magazine, and places them as
    /// `add()` does. If some find no room, none come out. With nothing to unload the result is
    /// `NO_AMMO`, and for any other item `INVALID`.
    #[func(gd_self)]
    fn unload(this: Gd<Self>, id: i64) -> i64 {
        let inventory = Self::core(&this);
        inventory.code(inventory.unload(to_id(id)))
    }

    /// The rounds in a magazine, or in a gun's chamber and magazine together.
    #[func(gd_self)]
    fn get_round_count(this: Gd<Self>, id: i64) -> i64 {
        Self::core(&this).tree().round_count(to_id(id)) as i64
    }

    /// The capacity of a magazine, or of a gun's magazine. It is 1 for a gun without one, and 0 for
    /// any other item.
    #[func(gd_self)]
    fn get_round_capacity(this: Gd<Self>, id: i64) -> i64 {
        Self::core(&this).tree().round_capacity(to_id(id)) as i64
    }

    /// Each round of a magazine or gun, the next to be fired first; 65,536 at most.
    #[func(gd_self)]
    fn get_rounds(this: Gd<Self>, id: i64) -> Array<Gd<ItemDefinition>> {
        let inventory = Self::core(&this);
        let tree = inventory.tree();
        let rounds = tree.rounds(to_id(id)).flat_map(|run| {
            std::iter::repeat_n(resource_of(&run.definition), run.quantity.get() as usize)
        });
        rounds.take(LISTED_ROUNDS).flatten().collect()
    }

    /// The round in a gun's chamber, or null.
    #[func(gd_self)]
    fn get_chambered(this: Gd<Self>, gun_id: i64) -> Option<Gd<ItemDefinition>> {
        resource_of(
            &Self::core(&this)
                .tree()
                .chambered(to_id(gun_id))?
                .definition,
        )
    }

    /// The magazine that is fitted to a gun, or null.
    #[func(gd_self)]
    fn get_magazine(this: Gd<Self>, gun_id: i64) -> Option<Gd<NsItem>> {
        one(&Self::core(&this), |tree| {
            tree.magazine_of(tree.item(to_id(gun_id))?)
        })
    }
}
