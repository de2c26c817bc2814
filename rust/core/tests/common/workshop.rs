//! Goods, money and recipes, with a furnace and a shop.

use std::sync::{Arc, LazyLock};

use ns_backpack_core::*;

use super::{FISH, ROT, container, define, lasting, list, names, only, tagged};

macro_rules! goods {
    ($($name:ident $id:literal $value:literal $stack:literal $(|$draft:ident| $body:expr)?;)+) => {
        $(pub static $name: LazyLock<Definition> = LazyLock::new(|| define($id, |draft| {
            draft.max_stack = $stack;
            draft.abilities.stats = vec![("value".into(), $value.into())];
            $(let $draft = draft; $body;)?
        }));)+

        /// Every definition of this file.
        pub fn trade_goods() -> Vec<Definition> {
            vec![$($name.clone()),+]
        }
    };
}

// Each has its value, and then the size of its stacks.
goods! {
    PENNY "penny" 1.0 999;
    CROWN "crown" 5.0 999;
    OAK "oak" 3.0 99 |it| it.tags = names(&["wood"]);
    PINE "pine" 2.0 99 |it| it.tags = names(&["wood"]);
    PLANK "plank" 4.0 99;
    ORE "ore" 6.0 9999;
    INGOT "ingot" 15.0 9999 |it| it.tags = names(&["metal"]);
    COAL "coal" 1.0 9999;
    ASH "ash" 0.0 9999;
    MILK "milk" 2.0 9;
    BUCKET "bucket" 1.0 1;
    STEAK "steak" 9.0 5 |it| it.abilities.perishable = lasting(60.0, Some(&ROT));
    SATCHEL "satchel" 20.0 1 |it| it.container = Some(container(&[(2, 2)]));
    HAMMER "hammer" 40.0 1 |it| {
        (it.tags, it.abilities.durability) = (names(&["metal", "tool"]), lasting(10.0, None))
    };
    DAGGER "dagger" 100.0 1 |it| {
        (it.tags, it.abilities.durability) = (names(&["metal", "tool"]), lasting(10.0, None))
    };
}

pub fn some(definition: &Definition, quantity: u64) -> Ingredient {
    Ingredient::new(only(definition), quantity)
}

pub fn any_of(tag: &str, quantity: u64) -> Ingredient {
    Ingredient::new(tagged(&[tag]), quantity)
}

pub fn used_as(usage: Usage, ingredient: Ingredient) -> Ingredient {
    Ingredient {
        usage,
        ..ingredient
    }
}

pub fn marked(symbol: char, ingredient: Ingredient) -> Ingredient {
    Ingredient {
        symbol: Some(symbol),
        ..ingredient
    }
}

pub fn draft(id: &str, ingredients: &[Ingredient], results: &[(&Definition, u64)]) -> RecipeDraft {
    let preset = |(definition, units): &(&Definition, u64)| Preset::new(definition, *units);
    RecipeDraft {
        id: id.into(),
        ingredients: ingredients.to_vec(),
        results: results.iter().map(preset).collect(),
        ..RecipeDraft::default()
    }
}

pub fn recipe(id: &str, ingredients: &[Ingredient], results: &[(&Definition, u64)]) -> Recipe {
    draft(id, ingredients, results).compile().unwrap()
}

pub fn in_station(kind: &str, duration: f64, draft: RecipeDraft) -> Recipe {
    RecipeDraft {
        station: kind.into(),
        duration,
        ..draft
    }
    .compile()
    .unwrap()
}

pub fn in_pattern(rows: &[&str], draft: RecipeDraft) -> Recipe {
    let pattern = rows.iter().map(|row| row.to_string()).collect();
    RecipeDraft { pattern, ..draft }.compile().unwrap()
}

pub fn book() -> Arc<RecipeBook> {
    static BOOK: LazyLock<Arc<RecipeBook>> = LazyLock::new(|| {
        let hammer = || used_as(Usage::Tool(1.0), some(&HAMMER, 1));
        let saw = || used_as(Usage::Tool(0.0), some(&DAGGER, 1));
        Arc::new(RecipeBook::new(vec![
            recipe("plank", &[any_of("wood", 2)], &[(&PLANK, 1)]),
            recipe("gift", &[], &[(&CROWN, 1)]),
            in_pattern(
                &["pp"],
                draft("bucket", &[marked('p', some(&PLANK, 1))], &[(&BUCKET, 1)]),
            ),
            in_station(
                "furnace",
                10.0,
                draft("ingot", &[some(&ORE, 2)], &[(&INGOT, 1)]),
            ),
            in_station(
                "furnace",
                7.0,
                draft("steak", &[some(&FISH, 1)], &[(&STEAK, 1)]),
            ),
            in_station("furnace", 3.0, draft("ash", &[some(&ROT, 1)], &[(&ASH, 1)])),
            in_station(
                "furnace",
                5.0,
                draft("dagger", &[some(&INGOT, 1), hammer()], &[(&DAGGER, 1)]),
            ),
            in_station(
                "furnace",
                5.0,
                draft("beam", &[some(&OAK, 1), saw()], &[(&PLANK, 1)]),
            ),
        ]))
    });
    BOOK.clone()
}

pub fn known(id: &str) -> Recipe {
    book().find(id).unwrap().clone()
}

/// The grids of a [`furnace_layout`].
pub const INPUT: u16 = 0;
pub const OUTPUT: u16 = 1;
pub const FUEL: u16 = 2;

/// Its output and its fuel have two cells each.
pub fn furnace_layout(input_slots: i64) -> Layout {
    let mut layout = list(input_slots);
    layout.fittings.extra_grids = vec![GridSize::new(2, 1).unwrap(); 2];
    layout
}

pub fn on_grid(grid: u16, x: u16) -> Location {
    Location::on_grid(ItemId::ROOT, grid, (x, 0), Rotation::NONE)
}

/// A coal burns for 25 seconds and leaves ash, and oak for 4.
pub fn furnace(is_automatic: bool) -> StationSettings {
    let burning = |seconds, draft| in_station("", seconds, draft);
    StationSettings {
        kind: "furnace".into(),
        fuel_grid: Some(FUEL),
        is_automatic,
        fuels: vec![
            burning(25.0, draft("", &[some(&COAL, 1)], &[(&ASH, 1)])),
            burning(4.0, draft("", &[some(&OAK, 1)], &[])),
        ],
        ..StationSettings::default()
    }
}

/// It sells ore at 7, one dagger at 100, two coal to each player at 2, and an ingot for three planks.
/// It buys anything at half its value, and sells that again.
pub fn shop() -> VendorSettings {
    let offer = |id, costs: &[Ingredient], goods: &Definition, price| {
        Offer::new(recipe(id, costs, &[(goods, 1)]), Some(price))
    };
    VendorSettings {
        offers: vec![
            offer("ore", &[], &ORE, 7),
            Offer {
                stock: Some(1),
                restock_time: Some(60.0),
                ..offer("dagger", &[], &DAGGER, 100)
            },
            Offer {
                limit_per_player: Some(2),
                ..offer("coal", &[], &COAL, 2)
            },
            offer("ingot", &[some(&PLANK, 3)], &INGOT, 0),
        ],
        currency: Currency::new(&[PENNY.clone(), CROWN.clone()], "value".into()).unwrap(),
        buys: Some(Filter::default()),
        resells: true,
        ..VendorSettings::default()
    }
}

/// Adds units that must all fit, and gives the id of a stack of their kind.
#[track_caller]
pub fn give(inventory: &Inventory, definition: &Definition, units: u64) -> ItemId {
    assert_eq!(
        inventory.add(definition, &Data::default(), units),
        Ok(units)
    );
    inventory
        .tree()
        .stacks(definition)
        .map(|it| it.id)
        .max()
        .unwrap()
}

pub fn bag_of(slots: i64, contents: &[(&Definition, u64)]) -> Inventory {
    let bag = Inventory::new(list(slots));
    for (definition, units) in contents {
        give(&bag, definition, *units);
    }
    bag
}

/// Its units by the id of their kind, such as "oak 2, plank 1".
pub fn tell(inventory: &Inventory) -> String {
    tell_where(inventory, |_| true)
}

pub fn tell_where(inventory: &Inventory, is_wanted: impl Fn(&Item) -> bool) -> String {
    let (tree, mut units) = (
        inventory.tree(),
        std::collections::BTreeMap::<_, u64>::new(),
    );
    tree.check_invariants().unwrap();
    for item in tree.items().into_iter().filter(|it| is_wanted(it)) {
        *units.entry(&item.definition().id).or_default() += item.quantity().units();
    }
    let lines: Vec<_> = units
        .iter()
        .map(|(id, units)| format!("{id} {units}"))
        .collect();
    lines.join(", ")
}

/// What is on a station's input, output and fuel grids.
pub fn tell_grids(station: &Inventory) -> [String; 3] {
    [INPUT, OUTPUT, FUEL].map(|grid| {
        tell_where(station, |it| {
            it.location.spot().is_some_and(|spot| spot.grid == grid)
        })
    })
}
