//! Buying and selling: prices, change, stock and the purse.

use std::rc::Rc;

use fastrand::Rng;
use ns_backpack_core::*;

use super::assert_refused;
use crate::common::*;

struct Market {
    clock: Rc<Clock>,
    vendor: Vendor,
    shelf: Inventory,
}

impl Market {
    fn new(settings: VendorSettings) -> Self {
        Self::with_host(settings, Standalone)
    }

    fn with_host(settings: VendorSettings, host: impl VendorHost) -> Self {
        let clock = Rc::<Clock>::default();
        let shelf = timed(list(20), &clock);
        let vendor = Vendor::new(&shelf, settings, host).unwrap();
        Self {
            clock,
            vendor,
            shelf,
        }
    }

    fn quote(&self, id: &str, bag: &Inventory) -> Result<Quote, Refusal> {
        self.vendor.quote(&self.vendor.offer(id)?, &customer(bag))
    }

    fn buy(&self, id: &str, times: u64, bag: &Inventory) -> Result<u64, Refusal> {
        self.vendor
            .buy(id, times, self.quote(id, bag)?, &customer(bag))
    }

    fn sell(&self, bag: &Inventory, id: ItemId) -> Result<u64, Refusal> {
        self.vendor.sell(bag, id, None, 0, &customer(bag))
    }

    #[track_caller]
    fn refuses(
        &self,
        bag: &Inventory,
        refusal: Refusal,
        deal: impl FnOnce() -> Result<u64, Refusal>,
    ) {
        assert_refused(&[&self.shelf, bag], refusal, deal);
    }
}

/// Each bag is another player.
fn customer(bag: &Inventory) -> Customer {
    Customer::new(format!("{bag:?}").into(), vec![bag.clone()])
}

fn money(bag: &Inventory) -> u64 {
    total(bag, &PENNY) + 5 * total(bag, &CROWN)
}

#[test]
fn any_coins_that_add_up_to_the_price_pay_it_and_the_change_is_exact() {
    let market = Market::new(shop());
    for (pennies, crowns, times) in
        (0..9).flat_map(|p| (0..5).flat_map(move |c| (1..4).map(move |t| (p, c, t))))
    {
        let bag = Inventory::new(list(3));
        let _ = [(&*PENNY, pennies), (&CROWN, crowns)]
            .map(|(coin, units)| bag.add(coin, &Data::default(), units));
        match (pennies + 5 * crowns).checked_sub(7 * times) {
            None => market.refuses(&bag, Refusal::CannotAfford, || {
                market.buy("ore", times, &bag)
            }),
            Some(left) => {
                assert_eq!(market.buy("ore", times, &bag), Ok(7 * times));
                assert_eq!((money(&bag), total(&bag, &ORE)), (left, times));
            }
        }
    }
}

#[test]
fn nobody_pays_for_goods_or_change_that_have_no_room() {
    let market = Market::new(VendorSettings {
        purse: Some(0),
        ..shop()
    });
    let no_room_for_goods = bag_of(1, &[(&CROWN, 21)]);
    market.refuses(&no_room_for_goods, Refusal::NoRoom, || {
        market.buy("dagger", 1, &no_room_for_goods)
    });
    let no_room_for_change = bag_of(2, &[(&CROWN, 21)]);
    market.refuses(&no_room_for_change, Refusal::NoRoom, || {
        market.buy("ore", 1, &no_room_for_change)
    });

    let room_once_paid = bag_of(1, &[(&CROWN, 20)]);
    assert_eq!(market.buy("dagger", 1, &room_once_paid), Ok(100));
    assert_eq!(
        (&*tell(&room_once_paid), market.vendor.money()),
        ("dagger 1", Some(100))
    );
}

#[test]
fn a_barter_takes_its_items() {
    let (market, bag) = (Market::new(shop()), bag_of(2, &[(&PLANK, 7)]));
    market.refuses(&bag, Refusal::MissingItems, || market.buy("ingot", 3, &bag));
    assert_eq!(market.buy("ingot", 2, &bag), Ok(0));
    assert_eq!(tell(&bag), "ingot 2, plank 1");
}

#[test]
fn a_deal_that_is_worse_than_the_player_saw_is_refused_and_a_better_one_is_made() {
    let (market, bag) = (Market::new(shop()), bag_of(6, &[(&PENNY, 500)]));
    let (vendor, buyer, seen) = (
        &market.vendor,
        customer(&bag),
        market.quote("ore", &bag).unwrap(),
    );
    vendor.set_price("ore", Some(8)).unwrap();
    market.refuses(&bag, Refusal::DealChanged, || {
        vendor.buy("ore", 1, seen, &buyer)
    });
    vendor.set_price("ore", Some(6)).unwrap();
    assert_eq!(vendor.buy("ore", 1, seen, &buyer), Ok(6));

    let offers = vec![Offer::new(recipe("ore", &[], &[(&ASH, 1)]), Some(1))];
    vendor.configure(VendorSettings { offers, ..shop() });
    market.refuses(&bag, Refusal::DealChanged, || {
        vendor.buy("ore", 1, seen, &buyer)
    });

    let (own, shelved) = (give(&bag, &DAGGER, 1), give(&market.shelf, &HAMMER, 1));
    bag.wear(own, 5.0).unwrap();
    market.refuses(&bag, Refusal::DealChanged, || {
        vendor.sell(&bag, own, None, 50, &buyer)
    });
    vendor.set_price_scale(2.0).unwrap();
    market.refuses(&bag, Refusal::DealChanged, || {
        vendor.buy_item(shelved, None, 40, &buyer)
    });
    assert_eq!(vendor.sell(&bag, own, None, 25, &buyer), Ok(50));
}

#[test]
fn a_full_bag_a_pinned_item_money_and_junk_are_not_bought() {
    let (market, bag) = (Market::new(shop()), Inventory::new(list(6)));
    let [pinned, coin, ash, satchel] =
        [&DAGGER, &CROWN, &ASH, &SATCHEL].map(|it| give(&bag, it, 1));
    let inside = put(&bag, &INGOT, 1, cell(satchel, 0, 0));
    bag.set_pinned(pinned, true).unwrap();
    let cases = [
        (satchel, Refusal::HasContents),
        (pinned, Refusal::Pinned),
        (coin, Refusal::NotAllowed),
        (ash, Refusal::NotAllowed),
    ];
    for (id, refusal) in cases {
        market.refuses(&bag, refusal, || market.sell(&bag, id));
    }
    bag.remove(inside).unwrap();
    assert_eq!(market.sell(&bag, satchel), Ok(10));
}

#[test]
fn stock_and_limits_run_out_and_come_back_in_time() {
    let market = Market::new(shop());
    let [ann, bob] = [(); 2].map(|()| bag_of(6, &[(&PENNY, 500)]));
    assert_eq!(market.buy("dagger", 1, &ann), Ok(100));
    market.refuses(&bob, Refusal::SoldOut, || market.buy("dagger", 1, &bob));
    assert_eq!(market.buy("coal", 1, &ann), Ok(2));
    market.refuses(&ann, Refusal::SoldOut, || market.buy("coal", 2, &ann));
    assert_eq!(market.buy("coal", 2, &bob), Ok(4));

    market.clock.tick(59.0);
    let reloaded = Market::new(shop());
    reloaded
        .shelf
        .deserialize(&market.shelf.serialize().unwrap(), &catalog())
        .unwrap();
    for market in [market, reloaded] {
        assert_eq!(market.buy("dagger", 1, &bob), Err(Refusal::SoldOut));
        market.clock.tick(1.0);
        assert_eq!(market.buy("dagger", 1, &bob), Ok(100));
        assert_eq!(market.buy("coal", 1, &bob), Err(Refusal::SoldOut));
    }
}

#[test]
fn sums_that_overflow_are_refused() {
    let (market, bag) = (Market::new(shop()), bag_of(4, &[(&CROWN, 999)]));
    // Its product with 2³⁰ is 0 in 64 bits.
    market.vendor.set_price("ore", Some(1 << 34)).unwrap();
    for (times, refusal) in [
        (1 << 30, Refusal::CannotAfford),
        (0, Refusal::Invalid),
        (u64::MAX, Refusal::Invalid),
    ] {
        market.refuses(&bag, refusal, || market.buy("ore", times, &bag));
    }
    assert_eq!(
        market.vendor.set_price("ore", Some(u64::MAX)),
        Err(Refusal::Invalid)
    );
    assert_eq!(
        market.vendor.set_price_scale(f64::NAN),
        Err(Refusal::Invalid)
    );

    let dagger = give(&bag, &DAGGER, 1);
    for (scale, refusal) in [(f64::INFINITY, Refusal::Invalid), (1e12, Refusal::NoRoom)] {
        market.vendor.set_price_scale(scale).unwrap();
        market.refuses(&bag, refusal, || market.sell(&bag, dagger));
    }
}

#[test]
fn a_purse_runs_out_grows_with_purchases_and_is_refilled() {
    let market = Market::new(VendorSettings {
        purse: Some(95),
        purse_refill_time: Some(30.0),
        ..shop()
    });
    let bag = Inventory::new(list(8));
    let daggers = [(); 3].map(|()| give(&bag, &DAGGER, 1));
    assert_eq!(market.sell(&bag, daggers[0]), Ok(50));
    market.refuses(&bag, Refusal::VendorCannotAfford, || {
        market.sell(&bag, daggers[1])
    });
    assert_eq!(
        [market.buy("ore", 1, &bag), market.sell(&bag, daggers[1])],
        [Ok(7), Ok(50)]
    );
    assert_eq!(market.vendor.money(), Some(2));
    market.clock.tick(30.0);
    assert_eq!(market.sell(&bag, daggers[2]), Ok(50));
}

#[test]
fn goods_without_a_value_are_given_away_only_at_a_price_of_0() {
    let offer = |id, price| Offer::new(recipe(id, &[], &[(&ASH, 1)]), price);
    let market = Market::new(VendorSettings {
        offers: vec![offer("forgotten", None), offer("gift", Some(0))],
        ..shop()
    });
    let bag = Inventory::new(list(1));
    assert_eq!(
        ["forgotten", "gift"].map(|id| market.buy(id, 1, &bag)),
        [Err(Refusal::NotAllowed), Ok(0)]
    );
}

/// What its customers pay, and what they are paid.
struct Factors([f64; 2]);

impl VendorHost for Factors {
    fn price_factor(&self, _: &Customer, is_sale: bool) -> f64 {
        self.0[usize::from(is_sale)]
    }
}

#[test]
fn no_row_of_purchases_and_sales_gains_money() {
    let mut deals = 0;
    for seed in 0..150 {
        let mut rng = Rng::with_seed(seed);
        let [buy_rate, sell_rate, asked, paid, scale] =
            [(); 5].map(|()| [0.1, 0.35, 0.7, 1.0, 1.0, 1.5][rng.usize(..6)]);
        let goods = [
            Preset::new(&OAK, 3),
            Preset::new(&COAL, 1),
            Preset {
                wear: 0.3,
                ..Preset::new(&HAMMER, 1)
            },
            holding(&SATCHEL, vec![Preset::new(&INGOT, 2)]),
        ];
        let offer = |goods: &Preset| {
            let draft = RecipeDraft {
                results: vec![goods.clone()],
                ..draft(&goods.definition.id, &[], &[])
            };
            Offer::new(draft.compile().unwrap(), None)
        };
        let settings = VendorSettings {
            offers: goods.iter().map(offer).collect(),
            buy_rate,
            sell_rate,
            ..shop()
        };
        let (market, bag) = (
            Market::with_host(settings, Factors([asked, paid])),
            bag_of(30, &[(&CROWN, 400)]),
        );
        market.vendor.set_price_scale(scale).unwrap();
        let pick = |inventory: &Inventory, rng: &mut Rng| {
            let item = rng.choice(snapshot(inventory).1).ok_or(Refusal::NotFound)?;
            Ok((item.id, Some(rng.u64(1..=item.quantity().units()))))
        };
        for _ in 0..20 {
            let deal = match rng.usize(..4) {
                0 => market.buy(&goods[rng.usize(..4)].definition.id, rng.u64(1..3), &bag),
                1 => pick(&market.shelf, &mut rng).and_then(|(id, units)| {
                    market.vendor.buy_item(id, units, u64::MAX, &customer(&bag))
                }),
                _ => pick(&bag, &mut rng).and_then(|(id, units)| {
                    market.vendor.sell(&bag, id, units, 0, &customer(&bag))
                }),
            };
            deals += usize::from(deal.is_ok());
        }
        // From the inside out, so that the satchels are empty in their turn.
        for item in snapshot(&bag).1.iter().rev() {
            let _ = market.sell(&bag, item.id);
        }
        assert!(money(&bag) <= 2_000, "seed {seed}");
    }
    assert!(deals > 1_200, "{deals}");
}
