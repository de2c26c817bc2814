//! The fields `station` and `vendor`: saved, carried between games, and edited by hand.

use std::sync::Arc;
use std::time::Duration;

use proptest::prelude::*;

use crate::round_trip::config;
use crate::support::*;
use crate::time::Run;

/// An input, an output and a grid for fuel.
pub fn furnace_layout() -> Layout {
    let mut layout = list(4);
    layout.fittings.extra_grids = vec![GridSize::new(4, 1).unwrap(); 2];
    layout
}

fn recipe(id: &str, from: Option<&Definition>, to: Option<&Definition>, seconds: f64) -> Recipe {
    let draft = RecipeDraft {
        id: id.into(),
        ingredients: Vec::from_iter(from.map(|it| Ingredient::new(only(it), 1))),
        results: Vec::from_iter(to.map(|it| Preset::new(it, 1))),
        duration: seconds,
        station: "furnace".into(),
        ..RecipeDraft::default()
    };
    draft.compile().unwrap()
}

fn smelting() -> Recipe {
    recipe("smelt", Some(&SCRAP), Some(&NAIL), 10.0)
}

/// It makes a nail of scrap in 10 seconds, and burns compost for 25.
pub fn furnace(inventory: &Inventory) -> Station {
    let settings = StationSettings {
        kind: "furnace".into(),
        fuel_grid: Some(2),
        fuels: vec![recipe("burn", Some(&COMPOST), None, 25.0)],
        ..StationSettings::default()
    };
    let book = Arc::new(RecipeBook::new(vec![smelting()]));
    Station::new(inventory, settings, book).unwrap()
}

/// It has 5 gems, 3 for each player, every 100 seconds. Its purse of 50 is refilled after 200.
pub fn shop(inventory: &Inventory) -> Vendor {
    let settings = VendorSettings {
        offers: vec![Offer {
            stock: Some(5),
            limit_per_player: Some(3),
            restock_time: Some(100.0),
            ..Offer::new(recipe("gems", None, Some(&GEM), 0.0), Some(2))
        }],
        currency: Currency::new(&[gold()], "value".into()).unwrap(),
        purse: Some(50),
        purse_refill_time: Some(200.0),
        ..VendorSettings::default()
    };
    Vendor::new(inventory, settings, Standalone).unwrap()
}

fn gold() -> Definition {
    thread_local!(static GOLD: Definition = define("gold", |it| {
        (it.max_stack, it.abilities.stats) = (999, vec![("value".into(), Real::ONE)]);
    }));
    GOLD.with(Clone::clone)
}

fn customer(id: &str) -> Customer {
    let purse = Inventory::new(list(4));
    give(&purse, &gold(), 100);
    Customer::new(id.into(), vec![purse])
}

fn buy(shop: &Vendor, id: &str, times: u64) -> Result<u64, Refusal> {
    let customer = customer(id);
    let quote = shop.quote(&shop.offer("gems")?, &customer)?;
    shop.buy("gems", times, quote, &customer)
}

/// What Zoë and a stranger could still buy, the price, and the purse.
pub fn terms(shop: &Vendor) -> [u64; 4] {
    let offer = shop.offer("gems").unwrap();
    let [zoe, stranger] = ["Zoë", "?"].map(|id| shop.stock_left(&offer, &customer(id)).unwrap());
    let price = shop.quote(&offer, &customer("?")).unwrap().price;
    [zoe, stranger, price, shop.money().unwrap()]
}

/// The nails that it has made, those still ordered, and how far the next is.
pub fn work(station: &Station) -> (u64, u64, f64) {
    let ordered = station.orders().iter().map(|it| it.times).sum();
    let percent = (station.progress() * 100.0).round();
    (total(station.inventory(), &NAIL), ordered, percent)
}

/// A game at 1,014 seconds, whose furnace and shop were first used at 1,000 and are not loaded.
fn busy_game(disk: &Disk) -> Run {
    let run = Run::open(disk);
    run.clock.advance(1_000.0);
    let (stove, stall) = (
        run.keep("furnace", furnace_layout()),
        run.keep("shop", list(1)),
    );
    let (station, vendor) = (furnace(&stove.inventory), shop(&stall.inventory));
    give(&stove.inventory, &SCRAP, 4);
    let fuel = Location::on_grid(ROOT, 2, (0, 0), Rotation::NONE);
    put(&stove.inventory, &COMPOST, 2, fuel);
    station.order(&smelting(), 4, &[]).unwrap();
    vendor.set_price("gems", Some(3)).unwrap();
    vendor.set_price_scale(2.0).unwrap();
    assert_eq!(buy(&vendor, "Zoë", 2), Ok(12));
    run.clock.advance(14.0);
    assert_eq!(work(&station), (1, 3, 40.0));
    drop((stove, stall));
    run.game.saves.flush().unwrap();
    run
}

fn visit(run: &Run) -> ((u64, u64, f64), [u64; 4]) {
    let (stove, stall) = (
        run.keep("furnace", furnace_layout()),
        run.keep("shop", list(1)),
    );
    let (station, vendor) = (furnace(&stove.inventory), shop(&stall.inventory));
    run.clock.tick(0.0);
    (work(&station), terms(&vendor))
}

#[test]
fn both_come_back_as_they_were_and_give_the_same_text() {
    let disk = Disk::default();
    busy_game(&disk).game.saves.close().unwrap();
    let run = Run::open(&disk);
    for (key, layout) in [("furnace", furnace_layout()), ("shop", list(1))] {
        let file = run.game.file(key).unwrap();
        let stated = format!("    key: \"{key}\",\n");
        assert_eq!(
            text(&run.keep(key, layout).inventory),
            file.replace(&stated, "")
        );
    }
    assert_eq!(visit(&run), ((1, 3, 40.0), [1, 3, 6, 62]));
}

#[test]
fn in_their_own_game_time_has_passed_for_them() {
    let run = busy_game(&Disk::default());
    run.clock.advance(21.0);
    assert_eq!(visit(&run), ((3, 1, 50.0), [1, 3, 6, 62]));
    run.clock.advance(70.0);
    assert_eq!(visit(&run), ((4, 0, 0.0), [3, 3, 6, 62]));
    run.clock.advance(100.0);
    assert_eq!(visit(&run).1, [3, 3, 6, 50]);
}

#[test]
fn in_another_game_they_go_on_from_where_they_were() {
    let first = busy_game(&Disk::default());
    for time in [0.0, 50_000.0] {
        let run = Run::open(&Disk::default());
        run.clock.advance(time);
        for key in ["furnace", "shop"] {
            run.game.plant(key, &first.game.file(key).unwrap());
        }
        let (stove, stall) = (
            run.keep("furnace", furnace_layout()),
            run.keep("shop", list(1)),
        );
        let (station, vendor) = (furnace(&stove.inventory), shop(&stall.inventory));
        run.clock.advance(1.0);
        assert_eq!(work(&station), (1, 3, 50.0));
        assert_eq!(vendor.restocks_at("gems"), Some(time + 86.0));
        run.clock.advance(184.0);
        assert_eq!(vendor.money(), Some(62));
        run.clock.advance(1.0);
        assert_eq!(vendor.money(), Some(50));
    }
}

#[test]
fn a_slot_takes_them_back() {
    let (run, slot) = (busy_game(&Disk::default()), SaveSlot::new(Disk::default()));
    let before = visit(&run);
    run.game.saves.save_slot(&slot).unwrap();
    run.clock.advance(500.0);
    assert_ne!(visit(&run), before);
    run.game.saves.load_slot(&slot).unwrap();
    assert_eq!(visit(&run), before);
}

fn load(run: &Run, fields: &str) -> Result<Inventory, SaveError> {
    let items = r#"(item: "scrap", quantity: 5), (item: "compost", grid: 2, at: (0, 0))"#;
    let inventory = run.inventory(furnace_layout());
    let save = format!("(version: 2,\n{fields},\nitems: [{items}])");
    inventory.deserialize(&save, &catalog()).map(|_| inventory)
}

#[test]
fn an_order_that_is_added_by_hand_is_made_and_gets_an_id_of_its_own() {
    let run = Run::loose(&Disk::default());
    let orders = r#"[(id: 1, recipe: "gone", times: 1), (id: 1, recipe: "smelt", times: 2)]"#;
    let station = furnace(&load(&run, &format!("station: (orders: {orders})")).unwrap());
    run.clock.advance(15.0);
    assert_eq!(work(&station), (1, 1, 50.0));
    assert_eq!(station.orders()[0].id, 2);
    assert_eq!(station.order(&smelting(), 1, &[]), Ok(3));
}

#[test]
fn a_value_that_neither_could_have_is_an_error_with_its_line() {
    let order = |id| format!("(id: {id}, recipe: \"smelt\", times: 1),");
    let too_many: String = (0..=limits::ORDERS).map(order).collect();
    for (fields, words) in [
        (&*format!("station: (orders: [{too_many}])"), "32 orders"),
        ("station: (orders: [(id: 1, recipe: \"smelt\")])", "times"),
        ("station: (left: -1.0)", "under 0"),
        ("station: (feul: 1.0)", "feul"),
        ("vendor: (price_scale: -0.1)", "under 0"),
        ("vendor: (prices: {\"gems\": 1000000000000001})", "at most"),
        ("vendor: (prices: {\"gems\": -1})", "out of bounds"),
        ("vendor: (offers: {\"gems\": (slod: 1)})", "slod"),
    ] {
        let error = load(&Run::loose(&Disk::default()), fields).err();
        assert!(
            matches!(&error, Some(SaveError::Format { line: 2, cause, .. }) if cause.contains(words)),
            "{fields}: {error:?}"
        );
    }
}

#[test]
fn a_backpack_that_is_neither_keeps_the_fields_and_lets_its_food_spoil() {
    let run = Run::loose(&Disk::default());
    let milk = r#"(item: "milk", freshness: (0.0, 0.0))"#;
    let save = format!("(version: 2, station: (fuel: 7.0), vendor: (balance: 3), items: [{milk}])");
    run.game.plant("chest", &save);
    let chest = run.keep("chest", list(1));
    run.clock.tick(0.0);
    run.game.tick(Duration::ZERO);
    let written = text(&chest.inventory);
    assert!(
        written.contains(" fuel: 7.0") && written.contains("balance: 3"),
        "{written}"
    );
    assert_eq!(total(&chest.inventory, &COIN), 1);
}

fn any_of(values: &'static [&'static str]) -> impl Strategy<Value = [&'static str; 5]> {
    prop::array::uniform5(prop::sample::select(values))
}

proptest! {
    #![proptest_config(config(200))]

    #[test]
    fn no_number_in_them_makes_or_destroys_an_item_or_spoils_the_next_save(
        [duration, left, full, fuel, scale] in any_of(&["0", "1e-300", "3.5", "1e300", "inf", "NaN"]),
        [since, restock, refill, clock, _] in any_of(&["-inf", "-5.0", "0", "12.0", "inf", "NaN"]),
        [id, times, last, sold, bought] in any_of(&["0", "1", "2147483648", "18446744073709551615"]),
        balance in prop::sample::select(&[i64::MIN, -60, 0, i64::MAX][..]),
        running: bool,
    ) {
        let run = Run::loose(&Disk::default());
        let fields = format!(
            r#"clock: (timeline: 1, time: {clock}),
            station: (since: {since}, running: {running}, recipe: "smelt", duration: {duration},
                left: {left}, full_fuel: {full}, fuel: {fuel}, last_order: {last},
                orders: [(id: {id}, recipe: "smelt", times: {times})]),
            vendor: (offers: {{"gems": (sold: {sold}, restocks_at: {restock}, buyers: {{"Zoë": {bought}}})}},
                price_scale: {scale}, balance: {balance}, refills_at: {refill})"#
        );
        let station = furnace(&load(&run, &fields).unwrap());
        let vendor = shop(&load(&run, &fields).unwrap());

        for seconds in [0.0, 7.0, 1_000.0] {
            run.clock.advance(seconds);
            let _ = (buy(&vendor, "Zoë", 1), station.order(&smelting(), 1, &[]));
            prop_assert!((0.0..=1.0).contains(&station.progress()));
            prop_assert_eq!(total(station.inventory(), &SCRAP) + total(station.inventory(), &NAIL), 5);
            for inventory in [station.inventory(), vendor.inventory()] {
                let reloaded = run.inventory(furnace_layout()).deserialize(&text(inventory), &catalog());
                prop_assert_eq!(reloaded, Ok(report(0, 0)));
            }
        }
    }
}
