//! The items of a typical game.

use std::collections::HashMap;
use std::sync::LazyLock;

use ns_backpack_core::*;

pub fn names(names: &[&str]) -> Vec<Name> {
    names.iter().map(|&name| name.into()).collect()
}

/// A definition of one cell and no weight that does not stack, unless `edit` says otherwise.
pub fn define(id: &str, edit: impl FnOnce(&mut Draft)) -> Definition {
    let mut draft = Draft {
        id: id.into(),
        max_stack: 1,
        ..Draft::default()
    };
    edit(&mut draft);
    draft.compile().unwrap().into()
}

/// A container that takes anything, and that automatic placement may use.
pub fn container(grids: &[(i32, i32)]) -> ContainerDraft {
    ContainerDraft {
        grids: grids.to_vec(),
        auto_place: true,
        ..ContainerDraft::default()
    }
}

macro_rules! catalog {
    ($($name:ident $id:literal { $($field:ident: $value:expr),* $(,)? })+) => {
        $(pub static $name: LazyLock<Definition> = LazyLock::new(|| {
            define($id, |draft| { $(draft.$field = $value.into();)* })
        });)+

        /// Every definition of this file.
        pub fn definitions() -> Vec<Definition> {
            vec![$($name.clone()),+]
        }
    };
}

catalog! {
    COIN "coin" { max_stack: 99 }
    NAIL "nail" { max_stack: 10, weight: 1.0 }
    KEY "key" { max_stack: 1 }
    GEM "gem" { max_stack: 5, weight: 0.5 }
    BRICK "brick" { size: (2, 2), weight: 4.0 }
    POLE "pole" { size: (3, 1), weight: 1.0 }
    // ##
    // #.
    HOOK "hook" { size: (2, 2), cells: [(0, 0), (1, 0), (0, 1)], max_stack: 3 }
    // ##
    // #.
    // ##
    CLAMP "clamp" { size: (2, 3), cells: [(0, 0), (1, 0), (0, 1), (0, 2), (1, 2)] }
    HELMET "helmet" { size: (2, 2), weight: 2.0, worn_in: names(&["head"]) }
    CURSED_CROWN "cursed_crown" { worn_in: names(&["head"]), locked: true }
    BOOTS "boots" { weight: 1.0, worn_in: names(&["feet"]) }
    RIG "rig" {
        size: (2, 2), weight: 1.0, worn_in: names(&["rig"]),
        container: container(&[(1, 2), (1, 2), (2, 1)]),
    }
    PACK "pack" {
        size: (2, 2), weight: 2.0, worn_in: names(&["pack"]), mounts: names(&["weapon"]),
        container: container(&[(4, 4)]),
    }
    POUCH "pouch" {
        weight: 0.5,
        container: ContainerDraft { max_weight: 5.0, ..container(&[(2, 2)]) },
    }
    // Automatic placement leaves it alone.
    SAFE "safe" { container: ContainerDraft { auto_place: false, ..container(&[(3, 3)]) } }
    AMMO_CASE "ammo_case" {
        container: ContainerDraft { allowed_tags: names(&["ammo"]), ..container(&[(2, 1)]) },
    }
    RIFLE "rifle" {
        size: (3, 1), weight: 3.0, worn_in: names(&["weapon"]),
        firearm: Firearm { caliber: "rifle".into(), magazine_slot: "magazine".into() },
    }
    MAGAZINE "magazine" { weight: 0.25, magazine: (Name::from("rifle"), 10) }
    DRUM "drum" { size: (2, 2), weight: 1.0, magazine: (Name::from("rifle"), 50) }
    PISTOL_MAGAZINE "pistol_magazine" { magazine: (Name::from("pistol"), 7) }
    ROUND "round" {
        max_stack: 30, weight: 0.125, tags: names(&["ammo"]), ammo_caliber: Name::from("rifle"),
    }
    TRACER "tracer" {
        max_stack: 30, weight: 0.125, tags: names(&["ammo"]), ammo_caliber: Name::from("rifle"),
    }
    PISTOL_ROUND "pistol_round" {
        max_stack: 20, tags: names(&["ammo"]), ammo_caliber: Name::from("pistol"),
    }
}

/// These and the definitions of the other files by id, which is a [`Catalog`].
pub fn catalog() -> HashMap<Name, Definition> {
    let entry = |definition: Definition| (definition.id.clone(), definition);
    definitions()
        .into_iter()
        .chain(super::gear())
        .chain(super::trade_goods())
        .chain(super::handled_goods())
        .map(entry)
        .collect()
}
