//! Players deal with a vendor, and can get nothing out of it in any other way.

use ns_backpack_core::*;

use crate::common::*;
use crate::harness::*;
use crate::stage::Stage;

/// Both players have 200 pennies, and the shop open. Gives it, and the hammer on its shelf.
fn open_shop(stage: &Stage) -> (Vendor, ItemId) {
    let shelf = stage.server.add_private("shop", list(4));
    let vendor = Vendor::new(&shelf, shop(), Standalone).unwrap();
    for name in ["ann", "bob"] {
        stage.put(name, &PENNY, 200, cell(ROOT, 0, 0));
    }
    let hammer = give(&shelf, &HAMMER, 1);
    stage.game.sync();
    stage.assert_refused(vec![stage.ann.buying("shop", "ore", 1)], Refusal::NoAccess);
    stage.both_open("shop");
    (vendor, hammer)
}

#[test]
fn no_other_request_or_drop_plan_takes_from_a_vendor_or_puts_anything_in() {
    for stage in Stage::both() {
        let ((vendor, hammer), ann) = (open_shop(&stage), &stage.ann);
        give(vendor.inventory(), &OAK, 2);
        let key = stage.put("ann", &KEY, 1, cell(ROOT, 1, 0));
        vendor.inventory().set_world_item(true);
        stage.game.settle();
        let mut requests = ann.all_requests_for("shop", hammer, "ann");
        requests.extend([
            ann.transferring_all("shop", "ann", false),
            ann.transferring_all("ann", "shop", false),
            ann.transferring("ann", key, "shop"),
            ann.swapping("ann", key, "shop", hammer),
            ann.sorting("shop", ROOT),
            ann.picking_up("shop"),
            ann.crafting("plank", 1, &["shop"]),
            ann.crafting_on("shop", "plank", 1),
        ]);
        // A player pins only their own items, which is asked first.
        requests.retain(|it| !matches!(it, Request::Pin(_)));
        stage.assert_refused(requests, Refusal::NotAllowed);
        stage.assert_refused(
            vec![ann.selling("shop", "shop", hammer, None)],
            Refusal::NoAccess,
        );

        let (agent, shelf, own) = (
            ann.agent("ann"),
            ann.inventory("shop"),
            ann.inventory("ann"),
        );
        let planner = DropPlanner::new(Some(&agent), &shelf, hammer, None).unwrap();
        let mut plans =
            Vec::from([1, 2].map(|x| planner.drop_on(&own, &cell(ROOT, x, 0), &cell(ROOT, x, 0))));
        plans.extend(planner.drop_to_world());
        assert!(!planner.offers_transfer(&[own]));
        assert!(plans.iter().all(|it| it.refusal().is_some()), "{plans:?}");
    }
}

#[test]
fn of_two_buyers_of_the_last_one_only_the_first_pays() {
    let stage = Stage::new();
    let (_, hammer) = open_shop(&stage);
    assert_eq!(
        stage.race(|peer, _| peer.buying("shop", "dagger", 1)),
        [Ok(()), Err(Refusal::SoldOut)]
    );
    assert_eq!(
        stage.race(|peer, _| peer.buying_item("shop", hammer, None)),
        [Ok(()), Err(Refusal::NotFound)]
    );
    let bodies = ["ann", "bob"].map(|name| tell(&stage.server.inventory(name)));
    assert_eq!(bodies, ["dagger 1, hammer 1, penny 60", "penny 200"]);
}

#[test]
fn a_price_that_rises_while_the_request_travels_is_not_charged() {
    let stage = Stage::new();
    let (vendor, _) = open_shop(&stage);
    let request = stage.ann.buying("shop", "ore", 1);
    vendor.set_price("ore", Some(70)).unwrap();
    stage.assert_refused(vec![request], Refusal::DealChanged);
    assert_eq!(stage.ann_asks(stage.ann.buying("shop", "ore", 1)), Ok(()));
    assert_eq!(stage.total("ann", &PENNY), 130);
}

#[test]
fn a_player_sells_only_their_own_items_and_no_senseless_number_of_them() {
    let stage = Stage::new();
    let ((_, hammer), ann) = (open_shop(&stage), &stage.ann);
    let [own, others] = ["ann", "bob"].map(|name| stage.put(name, &INGOT, 2, cell(ROOT, 1, 0)));
    let thefts = vec![
        ann.selling("shop", "bob", others, None),
        ann.selling("shop", "ann", others, None),
        ann.selling("shop", "chest", stage.gems, None),
    ];
    stage.assert_refused(thefts, Refusal::NoAccess);
    let senseless = [0, 1 << 32, u64::MAX].into_iter().flat_map(|it| {
        [
            ann.selling("shop", "ann", own, Some(it)),
            ann.buying_item("shop", hammer, Some(it)),
            ann.buying("shop", "ore", it),
        ]
    });
    stage.assert_refused(senseless.collect(), Refusal::Invalid);
}

#[test]
fn a_player_is_told_their_own_limit_and_not_a_byte_of_anothers_purchases() {
    let stage = Stage::new();
    let (vendor, _) = open_shop(&stage);
    stage.forget();
    assert_eq!(stage.ann_asks(stage.ann.buying("shop", "coal", 1)), Ok(()));
    assert_eq!(stage.bob.traffic(), []);
    let coal = vendor.offer("coal").unwrap();
    let left = |peer: &Peer, name| {
        peer.inventory("shop")
            .vendor()
            .unwrap()
            .stock_left(&coal, &peer.agent(name).customer())
    };
    assert_eq!(
        [left(&stage.ann, "ann"), left(&stage.bob, "bob")],
        [Some(1), Some(2)]
    );

    // A patch, and then a snapshot.
    vendor.set_price_scale(2.0).unwrap();
    vendor.inventory().set_visibility(Visibility::All);
    let (late, id) = (stage.game.join(), stage.server.agent("ann").player_id());
    assert!(vendor.inventory().serialize().unwrap().contains(&*id));
    for peer in [&late, &stage.bob] {
        let traffic = peer.traffic();
        assert_eq!(peer.inventory("shop").vendor().unwrap().price_scale(), 2.0);
        assert!(!wire::contains(&traffic, id.as_bytes()) && !wire::contains(&traffic, b"coal"));
    }
}

#[test]
fn a_clients_previews_of_deals_foretell_the_answer_and_change_nothing() {
    let stage = Stage::new();
    let ((_, hammer), ann) = (open_shop(&stage), &stage.ann);
    stage.assert_foretold(ann.buying("shop", "ore", 29), Err(Refusal::CannotAfford));
    stage.assert_foretold(ann.buying("shop", "coal", 2), Ok(()));
    stage.assert_foretold(ann.buying("shop", "coal", 1), Err(Refusal::SoldOut));
    stage.assert_foretold(ann.buying_item("shop", hammer, None), Ok(()));
    stage.assert_foretold(ann.selling("shop", "ann", hammer, None), Ok(()));
    assert_eq!(
        ann.inventory("ann").add(&KEY, &Data::default(), 1),
        Err(Refusal::NotAuthority)
    );
}
