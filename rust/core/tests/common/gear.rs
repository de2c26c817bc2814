//! Items that have rules and state of their own.

use std::sync::LazyLock;

use ns_backpack_core::*;

use super::{HELMET, MAGAZINE, POUCH, body, container, data, define, names};

/// What the berries' merge hook answers for marks that are too far apart.
pub const TOO_DIFFERENT: Refusal = Refusal::Custom(1001);
/// What the shrine's entry hook answers for a coin.
pub const NO_COINS: Refusal = Refusal::Custom(1002);

pub fn tagged(tags: &[&str]) -> Filter {
    Filter {
        any_tags: names(tags),
        ..Filter::default()
    }
}

pub fn only(definition: &Definition) -> Filter {
    Filter {
        definitions: vec![definition.into()],
        ..Filter::default()
    }
}

pub fn lasting(length: f64, becomes: Option<&Definition>) -> Option<Lifespan> {
    Some(Lifespan {
        length: length.into(),
        becomes: becomes.map(Into::into),
    })
}

pub fn modifier(stat: &str, flat: f64, percent: f64) -> Modifier {
    Modifier {
        stat: stat.into(),
        flat: flat.into(),
        percent: percent.into(),
    }
}

/// Makes it a part for the slot of this name.
pub fn attach(draft: &mut Draft, slot: &str, grow: Margins, adds_up: bool) {
    draft.worn_in = names(&[slot]);
    draft.abilities.attachment = Some(Attachment {
        grow,
        adds_up,
        ..Attachment::default()
    });
}

macro_rules! gear {
    ($($name:ident $id:literal |$draft:ident| $body:block)+) => {
        $(pub static $name: LazyLock<Definition> = LazyLock::new(|| define($id, |$draft| $body));)+

        /// Every definition of this file.
        pub fn gear() -> Vec<Definition> {
            vec![$($name.clone()),+]
        }
    };
}

gear! {
    SCRAP "scrap" |it| {
        it.max_stack = 5;
    }
    CARBINE "carbine" |it| {
        (it.size, it.weight, it.worn_in) = (Some((2, 1)), 2.0, names(&["weapon"]));
        it.mounts = names(&["muzzle", "stock", "rail"]);
        it.firearm = Some(Firearm { caliber: "rifle".into(), magazine_slot: "magazine".into() });
        it.abilities.slot_filters = vec![("magazine".into(), Filter {
            definitions: vec![(&*MAGAZINE).into(), (&*LONG_MAGAZINE).into()],
            ..Filter::default()
        })];
        it.abilities.durability = lasting(100.0, Some(&SCRAP));
        it.abilities.stats = vec![("damage".into(), 10.0.into())];
    }
    BARREL "barrel" |it| {
        attach(it, "muzzle", [0, 0, 1, 0], true);
        it.mounts = names(&["muzzle"]);
        it.abilities.modifiers = vec![modifier("damage", 2.0, 0.0)];
    }
    SUPPRESSOR "suppressor" |it| {
        attach(it, "muzzle", [0, 0, 1, 0], true);
        it.abilities.modifiers = vec![modifier("damage", 0.0, -0.25)];
        it.abilities.durability = lasting(10.0, None);
    }
    STOCK "stock" |it| {
        attach(it, "stock", [1, 0, 0, 0], false);
        (it.size, it.abilities.fold_shrink) = (Some((2, 1)), Some(1));
    }
    RAIL "rail" |it| {
        attach(it, "rail", [0, 1, 0, 0], false);
        it.mounts = names(&["optic", "light"]);
    }
    SCOPE "scope" |it| {
        attach(it, "optic", [0, 1, 0, 0], false);
        it.tags = names(&["optic"]);
        it.abilities.attachment.as_mut().unwrap().conflicts = tagged(&["bulky"]);
    }
    LAMP "lamp" |it| {
        (it.worn_in, it.tags) = (names(&["light"]), names(&["bulky"]));
    }
    GREATSWORD "greatsword" |it| {
        (it.size, it.worn_in, it.tags) = (Some((1, 3)), names(&["weapon"]), names(&["blade"]));
        it.abilities.blocks = names(&["shield"]);
        it.abilities.durability = lasting(20.0, Some(&SCRAP));
        it.abilities.stats = vec![("damage".into(), 20.0.into())];
    }
    SHIELD "shield" |it| {
        it.worn_in = names(&["shield"]);
        it.abilities.modifiers = vec![modifier("damage", 0.0, 0.5)];
    }
    SECURE_CASE "secure_case" |it| {
        (it.worn_in, it.container) = (names(&["case"]), Some(container(&[(3, 2)])));
        it.abilities.contents_filter.no_tags = names(&["optic", "ammo"]);
        it.abilities.is_kept_on_death = true;
    }
    DUFFEL "duffel" |it| {
        (it.worn_in, it.container) = (names(&["pack"]), Some(container(&[(3, 3)])));
        it.abilities.nests_only_empty = true;
    }
    BELT "belt" |it| {
        (it.worn_in, it.container) = (names(&["rig"]), Some(container(&[(2, 1), (2, 1)])));
        let marked = Filter { data: data("mark", 1), ..Filter::default() };
        it.abilities.grid_filters = vec![tagged(&["food"]), marked];
    }
    ICE_BOX "ice_box" |it| {
        it.container = Some(container(&[(2, 2)]));
        it.abilities.spoil_rate = Some(0.25.into());
    }
    COMPOST "compost" |it| {
        it.max_stack = 3;
    }
    ROT "rot" |it| {
        (it.max_stack, it.abilities.perishable) = (10, lasting(400.0, Some(&COMPOST)));
    }
    FISH "fish" |it| {
        (it.max_stack, it.weight, it.tags) = (10, 0.25, names(&["food"]));
        it.abilities.perishable = lasting(100.0, Some(&ROT));
    }
    LOAF "loaf" |it| {
        (it.size, it.max_stack) = (Some((2, 1)), 2);
    }
    DOUGH "dough" |it| {
        (it.max_stack, it.tags) = (4, names(&["food"]));
        it.abilities.perishable = lasting(50.0, Some(&LOAF));
    }
    TWIGS "twigs" |it| {
        it.weight = 0.25;
    }
    BASKET "basket" |it| {
        it.container = Some(container(&[(3, 2)]));
        it.abilities.perishable = lasting(150.0, Some(&TWIGS));
        it.abilities.durability = lasting(5.0, Some(&POUCH));
    }
    WET_BOX "wet_box" |it| {
        it.container = Some(container(&[(2, 1)]));
    }
    FREEZER "freezer" |it| {
        (it.container, it.abilities.spoil_rate) = (Some(container(&[(2, 1)])), Some(0.0.into()));
        it.abilities.perishable = lasting(200.0, Some(&WET_BOX));
    }
    DUD "dud" |it| {
        (it.max_stack, it.ammo_caliber) = (10, Some("rifle".into()));
    }
    DART "dart" |it| {
        (it.max_stack, it.ammo_caliber) = (10, Some("rifle".into()));
        it.abilities.perishable = lasting(100.0, Some(&DUD));
    }
    LONG_MAGAZINE "long_magazine" |it| {
        attach(it, "magazine", [0, 0, 0, 1], false);
        (it.worn_in, it.magazine) = (vec![], Some(("rifle".into(), 20)));
    }
    SHRINE "shrine" |it| {
        (it.container, it.abilities.has_entry_hook) = (Some(container(&[(2, 2)])), true);
    }
    BERRY "berry" |it| {
        (it.max_stack, it.tags) = (10, names(&["food"]));
        (it.abilities.default_data, it.abilities.has_merge_hook) = (data("mark", 0), true);
    }
}

/// A [`body`] that also has the slots shield and case, and wears only a helmet on its head.
pub fn geared_body() -> Layout {
    let mut layout = body();
    layout
        .fittings
        .equipment_slots
        .extend(names(&["shield", "case"]));
    layout.fittings.slot_filters = vec![("head".into(), only(&HELMET))];
    layout
}

/// The id of what a kind of item spoils into in the end. Spoiling keeps the total of such a family.
pub fn family(id: &str) -> Name {
    match id {
        "fish" | "rot" => "compost",
        "dough" => "loaf",
        "basket" => "twigs",
        "freezer" => "wet_box",
        "dart" => "dud",
        other => other,
    }
    .into()
}

/// The entry hook of a shrine.
pub fn shrine_admits(portion: &Portion) -> Result<(), Refusal> {
    match &*portion.stack.definition.id {
        "coin" => Err(NO_COINS),
        _ => Ok(()),
    }
}

/// The merge hook of berries: marks that are at most 1 apart join at the lower one.
pub fn merge_berries(stack: &Item, portion: &Portion) -> Result<Data, Refusal> {
    let mark = |it: &Stack| (0..3_i64).find(|mark| it.full_data() == data("mark", *mark));
    match (mark(&stack.stack), mark(&portion.stack)) {
        (Some(ours), Some(theirs)) if ours.abs_diff(theirs) <= 1 => {
            Ok(data("mark", ours.min(theirs)))
        }
        _ => Err(TOO_DIFFERENT),
    }
}

/// "keen" and "dull" share a group and are for blades. "bear" is for anything from level 5 on.
pub fn affixes(count: Option<usize>, level: i64) -> AffixRoll {
    let damage = |(flat, percent)| modifier("damage", flat, percent);
    let affix = |id: &str, range: [(f64, f64); 2]| Affix {
        id: id.into(),
        weight: 1.0,
        ranges: vec![range.map(damage)],
        ..Affix::default()
    };
    let edge = |affix| Affix {
        group: "edge".into(),
        filter: tagged(&["blade"]),
        ..affix
    };
    let pool = vec![
        edge(affix("keen", [(2.0, 0.0), (6.0, 0.0)])),
        edge(affix("dull", [(-3.0, 0.0), (-1.0, 0.0)])),
        Affix {
            level: 5,
            ..affix("bear", [(0.0, 0.1), (0.0, 0.3)])
        },
    ];
    AffixRoll { pool, count, level }
}

pub fn holding(definition: &Definition, contents: Vec<Preset>) -> Preset {
    Preset {
        contents,
        ..Preset::new(definition, 1)
    }
}

/// A part in the first slot that it may sit in.
pub fn part(definition: &Definition, contents: Vec<Preset>) -> Preset {
    Preset {
        slot: definition.worn_in.first().cloned(),
        ..holding(definition, contents)
    }
}

/// A scoped carbine of 3×2 cells, with a stock and eleven rounds.
pub fn scoped_carbine() -> Preset {
    let contents = vec![
        Preset::new(&super::ROUND, 11),
        part(&RAIL, vec![part(&SCOPE, vec![])]),
        part(&STOCK, vec![]),
        Preset::new(&MAGAZINE, 1),
    ];
    holding(&CARBINE, contents)
}

/// Presets that bring together what chance alone would not.
pub fn kits() -> Vec<Preset> {
    let some = Preset::new;
    let long_barrel = part(&BARREL, vec![part(&SUPPRESSOR, vec![])]);
    let sword = Preset {
        rarity: Some("rare".into()),
        affixes: affixes(Some(2), 5),
        wear: 0.5,
        ..some(&GREATSWORD, 1)
    };
    vec![
        scoped_carbine(),
        holding(&CARBINE, vec![long_barrel, part(&STOCK, vec![])]),
        holding(&RAIL, vec![part(&LAMP, vec![])]),
        holding(
            &BASKET,
            vec![some(&super::BRICK, 1), some(&FISH, 3), some(&DOUGH, 4)],
        ),
        holding(&ICE_BOX, vec![some(&FISH, 12)]),
        holding(
            &FREEZER,
            vec![
                some(&FISH, 3),
                holding(&LONG_MAGAZINE, vec![some(&DART, 4)]),
            ],
        ),
        holding(&CARBINE, vec![some(&LONG_MAGAZINE, 1), some(&DART, 3)]),
        holding(&DUFFEL, vec![holding(&POUCH, vec![some(&super::COIN, 5)])]),
        holding(&SECURE_CASE, vec![some(&super::KEY, 2), some(&MAGAZINE, 1)]),
        sword,
    ]
}
