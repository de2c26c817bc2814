//! No request, repeated at the allowed rate, costs the server more and more. Costs are counted in bytes
//! of heap, both held and taken.

use ns_backpack_core::*;

use crate::common::*;
use crate::memory::{held, taken};
use crate::stage::{Stage, id_at};

/// Enough to fill all that is bounded, such as the answers that an agent remembers.
const ROUNDS: usize = 300;

/// Plays `round` for three periods, of which the last may cost no more than the one before.
#[track_caller]
fn assert_steady(stage: &Stage, round: impl Fn()) {
    let [_, early, late] = [(); 3].map(|()| {
        let before = taken();
        for _ in 0..ROUNDS {
            round();
            stage.game.play(0.1);
            for peer in [&stage.server, &stage.ann, &stage.bob] {
                drop((peer.heard.take(), peer.traffic()));
            }
        }
        (held(), taken() - before)
    });
    assert!(late.0 - early.0 < 2048, "held: {early:?}, {late:?}");
    assert!(
        late.1 < early.1 + early.1 / 20,
        "taken: {early:?}, {late:?}"
    );
}

#[track_caller]
fn succeed(stage: &Stage, request: Request<Inventory>) {
    assert_eq!(stage.ann_asks(request), Ok(()));
}

/// Splits a new item off the gems, takes it through `places`, and joins it to them again.
fn send_a_gem_around(stage: &Stage, places: &[(&str, Location)]) {
    let ann = &stage.ann;
    let (mut from, mut id, mut units) = ("chest", stage.gems, Some(1));
    for (to, place) in places.iter().chain(&[("chest", cell(ROOT, 0, 0))]) {
        succeed(
            stage,
            ann.splitting(from, id, units.take(), to, place.clone()),
        );
        (from, id) = (to, id_at(&stage.shown(to), place.clone()));
    }
}

#[test]
fn splitting_and_joining() {
    let stage = Stage::new();
    stage.both_open("chest");
    assert_steady(&stage, || {
        send_a_gem_around(&stage, &[("ann", cell(ROOT, 0, 0))])
    });
}

#[test]
fn opening_closing_and_watching_anew() {
    let stage = Stage::new();
    stage.chest.set_search_seconds(0.05);
    assert_steady(&stage, || {
        stage.ann.free("chest");
        stage.game.sync();
        stage.chest.reset_search();
        stage.ann_opens("chest");
        stage.game.play(0.1);
        assert_eq!(tell(&stage.shown("chest")), "gem 5");
        succeed(&stage, stage.ann.closing("chest"));
    });
}

#[test]
fn beginning_and_calling_off() {
    let stage = Stage::new();
    let greaves = stage.put("ann", &GREAVES, 1, cell(ROOT, 0, 0));
    assert_steady(&stage, || {
        stage.ann_sends(stage.ann.moving("ann", greaves, "ann", worn("feet")));
        succeed(&stage, stage.ann.calling_off(None));
    });
}

#[test]
fn being_refused() {
    let stage = Stage::new();
    assert_steady(&stage, || {
        let requests = stage.ann.all_requests_for("chest", stage.gems, "ann");
        stage.assert_refused(requests, Refusal::NoAccess);
    });
}

#[test]
fn buying_selling_and_ordering() {
    let stage = Stage::new();
    let (server, ann) = (&stage.server, &stage.ann);
    let oven = server.add_private("furnace", furnace_layout(2));
    Station::new(&oven, furnace(false), book()).unwrap();
    Vendor::new(&server.add_private("shop", list(4)), shop(), Standalone).unwrap();
    server.agent("ann").set_max_open(2);
    stage.game.sync();
    stage.ann_opens("shop");
    stage.ann_opens("furnace");
    let (body, orders) = (server.inventory("ann"), std::cell::Cell::new(0));
    assert_steady(&stage, || {
        give(&body, &PENNY, 14);
        succeed(&stage, ann.buying("shop", "ore", 2));
        succeed(&stage, ann.ordering("furnace", "ingot", 1));
        orders.update(|it| it + 1);
        succeed(&stage, ann.cancelling("furnace", orders.get()));
        let ore = body.tree().stacks(&ORE).next().unwrap().id;
        succeed(&stage, ann.selling("shop", "ann", ore, None));
        for inventory in [&body, &server.inventory("shop")] {
            let items = snapshot(inventory).1;
            items.iter().for_each(|it| inventory.remove(it.id).unwrap());
        }
    });
}

#[test]
fn showing_new_items_to_a_client_that_never_listens() {
    let stage = Stage::new();
    let Stage { server, chest, .. } = &stage;
    chest.set_search_seconds(0.01);
    stage.both_open("chest");
    stage.bob.link.is_frozen.set(true);
    let filler = crate::stage::bulky_data(16_000, 0);
    server.inventory("bob").add(&KEY, &filler, 8).unwrap();
    stage.game.play(0.5);
    let body = server.inventory("ann");
    assert_steady(&stage, || {
        // Bob may see each for a while, and it is out of his sight before it leaves.
        let boots = put(&body, &BOOTS, 1, worn("feet"));
        let pouch = put(chest, &POUCH, 1, cell(ROOT, 1, 0));
        put(chest, &KEY, 1, cell(pouch, 0, 0));
        stage.game.play(0.05);
        succeed(
            &stage,
            stage.ann.moving("ann", boots, "ann", cell(ROOT, 0, 0)),
        );
        body.remove(boots).unwrap();
        chest.remove(pouch).unwrap();
    });
}
