//! The mistakes between a game's items, recipes and vendors.

use NameKind::{Caliber, Slot, Stat, Station, Tag};
use NameRole::{Has, Wants};
use ns_backpack_core::*;

use crate::common::*;

fn lines(review: &GameReview) -> Vec<String> {
    let line = |it: Finding| format!("{}: {}", it.subject, it.flaw);
    review.findings().into_iter().map(line).collect()
}

/// Each use is by a subject of its own, which is named by its position.
fn of_names(kind: NameKind, uses: &[(NameRole, &str)]) -> Vec<String> {
    let mut review = GameReview::default();
    for (number, (role, name)) in uses.iter().enumerate() {
        (review.names).add(&number.to_string().into(), kind, *role, (*name).into());
    }
    lines(&review)
}

fn with_recipes(recipes: impl IntoIterator<Item = Recipe>) -> GameReview {
    let mut review = GameReview::default();
    trade_goods().into_iter().for_each(|it| review.add_item(it));
    (recipes.into_iter()).for_each(|it| review.add_recipe(it.id.clone(), it));
    review
}

fn keys(review: &GameReview) -> Vec<String> {
    review.findings().iter().map(|it| it.flaw.key()).collect()
}

#[test]
fn a_misspelt_name_is_flagged_with_the_one_that_was_meant() {
    assert_eq!(
        of_names(Caliber, &[(Wants, "5.45"), (Has, "5.45"), (Has, "5,45")]),
        [r#"2: no gun or magazine takes the caliber "5,45". Did you mean "5.45"?"#]
    );
    assert_eq!(
        of_names(Slot, &[(Has, "muzzle"), (Wants, "muzle")]),
        [r#"1: no backpack or item has the slot "muzle". Did you mean "muzzle"?"#]
    );
    for (kind, role, meant, slip) in [
        (Slot, Has, "muzzle", "muzle"),
        (Slot, Wants, "off_hand", "Off Hand"),
        (Tag, Has, "weapon", "waepon"),
        (Stat, Wants, "armor", "armour"),
        (Station, Wants, "furnace", "furnace "),
    ] {
        let found = of_names(kind, &[(role, meant), (role, meant), (role, slip)]);
        assert!(
            matches!(&found[..], [it] if it.starts_with('2') && it.contains(meant)),
            "{found:?}"
        );
    }
}

#[test]
fn a_slip_that_was_copied_is_flagged_in_each_place() {
    let uses = [
        (Has, "muzzle"),
        (Wants, "muzzle"),
        (Wants, "muzle"),
        (Wants, "muzle"),
    ];
    assert_eq!(of_names(Slot, &uses).len(), 2);
}

#[test]
fn a_name_that_matches_nothing_is_flagged_even_if_none_is_near() {
    assert_eq!(
        of_names(Tag, &[(Has, "wood"), (Wants, "metal")]),
        [r#"1: no item has the tag "metal""#]
    );
    assert_eq!(
        of_names(Caliber, &[(Has, "5.45"), (Wants, "5.45"), (Wants, "5.54")]),
        [r#"2: no ammunition has the caliber "5.54". Did you mean "5.45"?"#]
    );
}

#[test]
fn names_that_only_look_alike_or_that_scripts_may_use_are_left_alone() {
    for (kind, uses) in [
        (Tag, &[(Has, "food"), (Has, "food"), (Has, "wood")][..]),
        (Tag, &[(Has, "tier_1"), (Has, "tier_1"), (Has, "tier_2")]),
        (Stat, &[(Has, "damage"), (Wants, "luck")]),
        (Slot, &[(Wants, "head"), (Wants, "feet")]),
        (Slot, &[(Has, "sight"), (Wants, "head"), (Wants, "head")]),
        (
            Slot,
            &[
                (Has, "ring_l"),
                (Wants, "ring_l"),
                (Has, "ring_r"),
                (Wants, "ring_r"),
            ],
        ),
    ] {
        assert_eq!(of_names(kind, uses), [""; 0]);
    }
}

#[test]
fn patterns_tie_if_one_layout_matches_both_even_mirrored() {
    let shaped = |id, rows: &[&str], wood| {
        let parts = [marked('w', wood), marked('i', some(&INGOT, 1))];
        in_pattern(rows, draft(id, &parts, &[(&DAGGER, 1)]))
    };
    let review = with_recipes([
        shaped("b", &["iw"], some(&OAK, 1)),
        shaped("a", &["wi"], any_of("wood", 1)),
        shaped("upright", &["w", "i"], any_of("wood", 1)),
        shaped("dearer", &["wi"], any_of("wood", 2)),
        shaped("other", &["wi"], some(&COAL, 1)),
    ]);
    assert_eq!(
        lines(&review),
        [r#"b: the same items also match the recipe "a", which wins only by its id"#]
    );
}

#[test]
fn recipes_without_a_pattern_tie_only_where_no_player_chooses() {
    let kiln = |id, parts: &[Ingredient]| in_station("kiln", 1.0, draft(id, parts, &[(&ASH, 1)]));
    let mut review = with_recipes([
        kiln("a", &[any_of("wood", 2)]),
        kiln("b", &[some(&OAK, 1), some(&PINE, 1)]),
        kiln("c", &[some(&OAK, 1), some(&COAL, 1)]),
    ]);
    assert_eq!(keys(&review), [""; 0]);
    review.add_automatic_station("kiln".into());
    assert_eq!(keys(&review), ["tie:a,b"]);
}

#[test]
fn a_loop_is_flagged_only_if_it_gives_back_all_that_it_takes_and_more() {
    let forge = recipe(
        "forge",
        &[some(&INGOT, 2), any_of("wood", 1)],
        &[(&DAGGER, 1)],
    );
    let with_scrap = |results: &[(&Definition, u64)]| {
        let scrap = recipe("scrap", &[some(&DAGGER, 1)], results);
        let bucket = recipe("bucket", &[some(&INGOT, 3)], &[(&BUCKET, 1)]);
        lines(&with_recipes([forge.clone(), scrap, bucket]))
    };
    assert_eq!(
        with_scrap(&[(&INGOT, 3), (&PINE, 1)]),
        [r#"forge: crafting "forge" and "scrap" over and over makes "ingot" out of nothing"#]
    );
    assert_eq!(with_scrap(&[(&INGOT, 2), (&PINE, 1)]), [""; 0], "even");
    assert_eq!(
        with_scrap(&[(&INGOT, 1), (&PINE, 5)]),
        [""; 0],
        "ingots are lost"
    );
    assert_eq!(with_scrap(&[(&INGOT, 9)]), [""; 0], "wood is lost");
}

#[test]
fn leftovers_count_in_a_loop_and_what_lives_off_one_is_no_part_of_it() {
    let leftover = Usage::Consumed(Some(Box::new(Preset::new(&BUCKET, 1))));
    let review = with_recipes([
        recipe("ash", &[some(&OAK, 1)], &[(&ASH, 1)]),
        recipe("grow", &[some(&OAK, 1)], &[(&OAK, 2)]),
        recipe("fill", &[some(&BUCKET, 1)], &[(&MILK, 1)]),
        recipe("cook", &[used_as(leftover, some(&MILK, 1))], &[(&STEAK, 1)]),
    ]);
    assert_eq!(keys(&review), ["loop:cook,fill", "loop:grow"]);
}

#[test]
fn a_ring_of_recipes_is_a_loop_just_if_its_rates_multiply_to_over_one() {
    let (goods, mut random) = (trade_goods(), fastrand::Rng::with_seed(1));
    for _ in 0..300 {
        let length = random.usize(2..=12);
        let rates = Vec::from_iter((0..length).map(|_| (random.u64(1..4), random.u64(1..4))));
        let ring = rates.iter().enumerate().map(|(at, (taken, made))| {
            let results = [(&goods[(at + 1) % length], *made)];
            recipe(&at.to_string(), &[some(&goods[at], *taken)], &results)
        });
        let (taken, made): (Vec<u64>, Vec<u64>) = rates.iter().copied().unzip();
        let gains = made.iter().product::<u64>() > taken.iter().product();
        assert_eq!(
            keys(&with_recipes(ring)).len(),
            usize::from(gains),
            "{rates:?}"
        );
    }
}

#[test]
fn a_fixed_price_under_a_vendors_bid_is_flagged() {
    let selling = |units, price| VendorSettings {
        offers: vec![Offer::new(
            recipe("ore", &[], &[(&ORE, units)]),
            Some(price),
        )],
        ..shop()
    };
    let of = |vendors: Vec<VendorSettings>| {
        let mut review = GameReview::default();
        for (name, settings) in ["smith", "fence"].into_iter().zip(vendors) {
            review.add_vendor(name.into(), settings);
        }
        lines(&review)
    };
    assert_eq!(of(vec![shop(), selling(10, 30)]), [""; 0]);
    assert_eq!(
        of(vec![selling(10, 29)]),
        [r#"smith: the offer "ore" costs 29, but this vendor pays 30 for the same goods"#]
    );
    let only_sells = VendorSettings {
        buys: None,
        ..selling(1, 2)
    };
    assert_eq!(of(vec![only_sells.clone()]), [""; 0]);
    assert_eq!(
        of(vec![only_sells, shop()]),
        [r#"smith: the offer "ore" costs 2, but fence pays 3 for the same goods"#]
    );
}

#[test]
fn a_preset_that_cannot_be_put_together_names_the_part() {
    assert_eq!(find_misfit(&scoped_carbine()), None);
    let with = |extra| {
        let mut preset = scoped_carbine();
        preset.contents.insert(0, extra);
        find_misfit(&preset).map(|it| it.key())
    };
    assert_eq!(with(part(&SCOPE, vec![])).unwrap(), "preset:carbine,scope");
    assert_eq!(
        with(Preset::new(&ROUND, 1)).unwrap(),
        "preset:carbine,round"
    );
    let barrel = part(&BARREL, vec![part(&STOCK, vec![])]);
    assert_eq!(with(barrel).unwrap(), "preset:barrel,stock");
}
