//! What a loot table gives, and which tables are refused.

use std::collections::HashMap;
use std::ops::RangeInclusive;

use ns_backpack_core::*;

use crate::common::*;

fn items(definition: &Definition, weight: f64, quantity: RangeInclusive<i64>) -> LootEntry {
    LootEntry {
        prize: Prize::Items(Box::new(Preset::new(definition, 1))),
        weight,
        quantity,
        ..LootEntry::default()
    }
}

fn inner(table: usize, quantity: RangeInclusive<i64>) -> LootEntry {
    LootEntry {
        prize: Prize::Table(table),
        quantity,
        ..LootEntry::default()
    }
}

fn table(
    name: &str,
    mode: LootMode,
    rolls: RangeInclusive<i64>,
    entries: Vec<LootEntry>,
) -> LootTable {
    LootTable {
        name: name.into(),
        entries,
        mode,
        rolls,
    }
}

fn one_of(name: &str, entries: Vec<LootEntry>) -> LootTable {
    table(name, LootMode::PickOne, 1..=1, entries)
}

fn problem(tables: Vec<LootTable>) -> LootProblem {
    LootTables::new(tables).unwrap_err()
}

/// A sure key, coins by chance, and one to three draws of which luck and level alter the weights.
fn boss() -> LootTables {
    let lucky = Condition {
        weight_per: vec![("luck".into(), 2.0)],
        ..Condition::default()
    };
    let late = Condition {
        at_least: vec![("level".into(), 10.0)],
        ..Condition::default()
    };
    let rarity = |id: &str, affixes, weight| LootRarity {
        rarity: id.into(),
        affixes,
        weight,
    };
    let sword = LootEntry {
        prize: Prize::Items(Box::new(Preset {
            affixes: affixes(None, 5),
            ..Preset::new(&GREATSWORD, 1)
        })),
        rarities: vec![rarity("common", 0, 3.0), rarity("rare", 2, 1.0)],
        wear: 0.25..=0.5,
        ..LootEntry::default()
    };
    let purse = Prize::Items(Box::new(holding(&POUCH, vec![Preset::new(&COIN, 4)])));
    let drops = vec![
        items(&KEY, 1.0, 1..=1),
        LootEntry {
            chance: 0.25,
            ..items(&COIN, 1.0, 2..=10)
        },
        inner(1, 1..=1),
    ];
    let draws = vec![
        items(&NAIL, 3.0, 0..=4),
        LootEntry {
            condition: lucky,
            ..items(&GEM, 0.0, 1..=1)
        },
        LootEntry {
            condition: late,
            ..items(&HELMET, 90.0, 1..=1)
        },
        LootEntry {
            prize: purse,
            ..LootEntry::default()
        },
        sword,
        LootEntry::default(),
    ];
    let tables = vec![
        table("boss", LootMode::Each, 1..=1, drops),
        table("draws", LootMode::PickOne, 1..=3, draws),
    ];
    LootTables::new(tables).unwrap()
}

fn count(preset: &Preset, times: u64, units: &mut HashMap<Name, f64>) {
    *units.entry(preset.definition.id.clone()).or_default() += (preset.quantity * times) as f64;
    for inner in &preset.contents {
        count(inner, preset.quantity * times, units);
    }
}

#[test]
fn the_expectation_is_exact_and_leaves_out_what_fails_its_condition() {
    let expected = boss().expected(&data("luck", 1));
    let means: Vec<_> = expected
        .iter()
        .map(|(kind, mean)| (&*kind.id, *mean))
        .collect();
    // Two draws on average, from weights that add up to 8.
    let by_hand = [
        ("key", 1.0),
        ("coin", 1.5 + 1.0),
        ("nail", 1.5),
        ("gem", 0.5),
        ("pouch", 0.25),
        ("greatsword", 0.25),
    ];
    assert_eq!(means, by_hand);
}

#[test]
fn rolls_match_the_expectation_for_consecutive_and_for_scattered_seeds() {
    const ROLLS: u64 = 10_000;
    let (tables, context) = (boss(), data("luck", 1));
    let seedings: [fn(u64) -> u64; 3] = [
        |it| it,
        |it| it << 32,
        |it| it.wrapping_mul(0x9e37_79b9_7f4a_7c15),
    ];
    for seed_of in seedings {
        let roll = |number| {
            let mut units = HashMap::new();
            for loot in tables.roll(seed_of(number), &context) {
                count(&loot.preset, 1, &mut units);
            }
            units
        };
        let rolls: Vec<_> = (0..ROLLS).map(roll).collect();
        assert!(rolls.iter().all(|it| !it.contains_key("helmet")));
        for (kind, mean) in tables.expected(&context) {
            let off: Vec<_> = rolls
                .iter()
                .map(|it| it.get(&kind.id).unwrap_or(&0.0) - mean)
                .collect();
            let squares: f64 = off.iter().map(|it| it * it).sum();
            let bias: f64 = off.iter().sum();
            let likeness_of_neighbors: f64 = off.windows(2).map(|it| it[0] * it[1]).sum();
            // Four standard deviations of each sum.
            assert!(
                bias.abs() <= 4.0 * squares.sqrt(),
                "{} is off by {bias}",
                kind.id
            );
            assert!(
                likeness_of_neighbors.abs() <= 4.0 * squares / (ROLLS as f64).sqrt(),
                "{}",
                kind.id
            );
        }
    }
}

#[test]
fn rarities_follow_their_weights_and_wear_stays_in_its_range() {
    let tables = boss();
    let loot = (0..4_000).flat_map(|seed| tables.roll(seed, &Data::default()));
    let swords: Vec<_> = loot
        .map(|it| it.preset)
        .filter(|it| it.definition == *GREATSWORD)
        .collect();
    let rare = swords
        .iter()
        .filter(|it| it.rarity.as_deref() == Some("rare"));
    assert!(rare.clone().all(|it| it.affixes.count == Some(2)));
    let share = rare.count() as f64 / swords.len() as f64;
    assert!((share - 0.25).abs() < 0.05, "{share}");
    assert!(
        swords
            .iter()
            .all(|it| (0.25..=0.5).contains(&it.wear) && it.seed.is_some())
    );
}

/// Games keep seeds, so a new version of the random number generator must not alter this.
#[test]
fn a_seed_gives_the_loot_that_it_has_always_given() {
    let describe = |Loot { preset, .. }: Loot| {
        let state = preset.rarity.zip(preset.seed);
        let state = state.map(|(rarity, seed)| format!(" {rarity} {} {seed}", preset.wear));
        format!(
            "{} {}{}",
            preset.definition.id,
            preset.quantity,
            state.unwrap_or_default()
        )
    };
    let roll = |seed| {
        Vec::from_iter(
            boss()
                .roll(seed, &data("luck", 1))
                .into_iter()
                .map(describe),
        )
        .join(", ")
    };
    let golden = [
        "key 1, pouch 1, nail 4",
        "key 1, coin 4",
        "key 1, coin 5, pouch 1",
        "key 1, gem 1",
    ];
    assert_eq!([0, 1, 2, u64::MAX].map(roll), golden);
    assert_eq!(
        (0..).map(roll).find(|it| it.contains("rare")).unwrap(),
        "key 1, greatsword 1 rare 0.3039874545233456 6105815962146969042, nail 1, nail 2"
    );
}

#[test]
fn a_table_that_includes_itself_is_named() {
    let direct = vec![one_of("a", vec![inner(0, 1..=1)])];
    assert_eq!(problem(direct).to_string(), "a includes itself");
    let by_way_of_another = ["a", "b", "c"]
        .iter()
        .zip([1, 2, 1])
        .map(|(name, next)| one_of(name, vec![inner(next, 0..=0)]));
    assert_eq!(
        problem(by_way_of_another.collect()),
        LootProblem::IncludesItself("b".into())
    );
    assert_eq!(
        problem(vec![one_of("a", vec![inner(7, 1..=1)])]),
        LootProblem::NoTable
    );
}

#[test]
fn a_table_without_weight_is_refused_unless_the_context_could_give_it_some() {
    for entries in [vec![], vec![items(&KEY, 0.0, 1..=1)]] {
        assert_eq!(
            problem(vec![one_of("a", entries)]),
            LootProblem::NoWeight("a".into())
        );
    }
    let condition = Condition {
        weight_per: vec![("luck".into(), 1.0)],
        ..Condition::default()
    };
    let tables = LootTables::new(vec![one_of(
        "a",
        vec![LootEntry {
            condition,
            ..items(&KEY, 0.0, 1..=1)
        }],
    )])
    .unwrap();
    for (luck, keys) in [(-5, 0), (0, 0), (1, 1), (i64::MAX, 1)] {
        assert_eq!(tables.roll(1, &data("luck", luck)).len(), keys);
        assert_eq!(tables.expected(&data("luck", luck)).len(), keys);
    }
}

#[test]
fn a_table_that_could_make_too_much_is_refused_without_being_rolled() {
    let most = limits::LOOT_DRAWS as i64;
    let keys = |rolls, quantity| {
        vec![table(
            "a",
            LootMode::Each,
            0..=rolls,
            vec![items(&KEY, 1.0, 0..=quantity)],
        )]
    };
    assert!(LootTables::new(keys(most, 1)).is_ok() && LootTables::new(keys(1, most)).is_ok());
    let crammed = Prize::Items(Box::new(holding(&POUCH, vec![Preset::new(&KEY, u64::MAX)])));
    let crammed = vec![one_of(
        "a",
        vec![LootEntry {
            prize: crammed,
            ..LootEntry::default()
        }],
    )];
    for tables in [
        keys(most + 1, 1),
        keys(i64::MAX, 1),
        keys(1, most + 1),
        keys(1_000, 1_000),
        crammed,
    ] {
        assert_eq!(problem(tables), LootProblem::TooMuch("a".into()));
    }

    let chain = |length, mode| {
        let twice = |next| table("a", mode, 1..=1, vec![inner(next, 1..=1); 2]);
        (1..length)
            .map(twice)
            .chain([one_of("end", vec![items(&KEY, 1.0, 1..=1)])])
            .collect()
    };
    assert_eq!(
        problem(chain(30, LootMode::Each)),
        LootProblem::TooMuch("a".into())
    );
    assert_eq!(
        problem(chain(10_000, LootMode::PickOne)),
        LootProblem::TooDeep("a".into())
    );
    let two_billion_paths = LootTables::new(chain(32, LootMode::PickOne)).unwrap();
    assert_eq!(
        two_billion_paths.expected(&Data::default()),
        [(KEY.clone(), 1.0)]
    );
}

#[test]
fn an_entry_with_a_senseless_number_is_named() {
    let key = || items(&KEY, 1.0, 1..=1);
    let cases: [(_, fn(_, _) -> _); 7] = [
        (items(&KEY, f64::NAN, 1..=1), LootProblem::Weight),
        (items(&KEY, -1.0, 1..=1), LootProblem::Weight),
        (items(&KEY, 1.0, -1..=1), LootProblem::Quantity),
        (
            items(&KEY, 1.0, RangeInclusive::new(2, 1)),
            LootProblem::Quantity,
        ),
        (items(&KEY, 1.0, 1..=i64::MAX), LootProblem::Quantity),
        (
            LootEntry {
                chance: f64::NAN,
                ..key()
            },
            LootProblem::Chance,
        ),
        (
            LootEntry {
                wear: 0.0..=1.0,
                ..key()
            },
            LootProblem::Wear,
        ),
    ];
    for (entry, expected) in cases {
        assert_eq!(
            problem(vec![one_of("a", vec![key(), entry])]),
            expected("a".into(), 1)
        );
    }
}

#[test]
fn the_odds_of_getting_an_item_at_all_agree_with_many_rolls() {
    const ROLLS: u64 = 20_000;
    let rare = LootEntry {
        chance: 0.3,
        ..items(&GEM, 1.0, 0..=2)
    };
    let tables = LootTables::new(vec![
        table("top", LootMode::Each, 1..=2, vec![rare, inner(1, 0..=2)]),
        one_of(
            "inner",
            vec![items(&GEM, 1.0, 1..=1), items(&COIN, 4.0, 5..=9)],
        ),
    ]);
    let (tables, context) = (tables.unwrap(), Data::default());
    let odds = Vec::from_iter(tables.odds(&context));
    assert_eq!(odds.len(), 2);
    for (definition, chance) in odds {
        let is_it = |loot: &Loot| loot.preset.definition == definition;
        let hits = (0..ROLLS).filter(|seed| tables.roll(*seed, &context).iter().any(is_it));
        let share = hits.count() as f64 / ROLLS as f64;
        assert!((share - chance).abs() < 0.01, "{share} against {chance}");
    }
}
