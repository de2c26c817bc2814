//! Items that take a player time, and items that no player should hear of.

use std::sync::LazyLock;

use ns_backpack_core::*;

use super::{container, define, names};

pub const EQUIP_SECONDS: f64 = 0.5;
/// For each round, in or out.
pub const ROUND_SECONDS: f64 = 0.05;
/// The ids of the secret kinds begin with this.
pub const SECRET_KIND: &str = "contraband";

pub static GREAVES: LazyLock<Definition> = LazyLock::new(|| {
    define("greaves", |it| {
        it.worn_in = names(&["feet"]);
        it.abilities.handling.equip = EQUIP_SECONDS.into();
    })
});

pub static STIFF_MAGAZINE: LazyLock<Definition> = LazyLock::new(|| {
    define("stiff_magazine", |it| {
        it.magazine = Some(("rifle".into(), 10));
        it.abilities.handling.load = ROUND_SECONDS.into();
        it.abilities.handling.unload = ROUND_SECONDS.into();
    })
});

pub static CONTRABAND: LazyLock<Definition> = LazyLock::new(|| {
    define(SECRET_KIND, |it| {
        (it.max_stack, it.tags) = (9, names(&["wood", "food"]));
    })
});

pub static CONTRABAND_BOX: LazyLock<Definition> = LazyLock::new(|| {
    define(&format!("{SECRET_KIND}_box"), |it| {
        (it.size, it.container) = (Some((2, 1)), Some(container(&[(3, 3)])));
    })
});

/// Every definition of this file.
pub fn handled_goods() -> Vec<Definition> {
    [&GREAVES, &STIFF_MAGAZINE, &CONTRABAND, &CONTRABAND_BOX]
        .map(|it| Definition::clone(it))
        .into()
}
