//! Two players trade: all that they saw changes hands at once, or nothing does.

use ns_backpack_core::*;

use crate::common::*;
use crate::harness::*;
use crate::stage::Stage;

/// Ann has a dagger, and Bob 50 pennies.
struct Table {
    stage: Stage,
    dagger: ItemId,
    pennies: ItemId,
}

const UNTRADED: [&str; 2] = ["dagger 1", "penny 50"];
const TRADED: [&str; 2] = ["penny 30", "dagger 1, penny 20"];
/// Two invitations, two offers and two acceptances.
const STEPS: usize = 6;

impl Table {
    fn after(steps: usize) -> Self {
        Self::on(Stage::new(), steps)
    }

    fn on(stage: Stage, steps: usize) -> Self {
        let dagger = stage.put("ann", &DAGGER, 1, cell(ROOT, 0, 0));
        let pennies = stage.put("bob", &PENNY, 50, cell(ROOT, 0, 0));
        for name in ["ann", "bob"] {
            stage.server.add_trader(name);
        }
        for (peer, name) in stage
            .players()
            .into_iter()
            .filter(|(peer, _)| peer.id != PeerId::SERVER)
        {
            peer.add_trader(name);
        }
        stage.forget();
        let table = Self {
            stage,
            dagger,
            pennies,
        };
        (0..steps).for_each(|step| assert_eq!(table.take_step(step), Ok(())));
        table
    }

    /// Bob takes the even ones, so he is the first to accept.
    fn take_step(&self, step: usize) -> Verdict {
        let (peer, name) = self.stage.players()[1 - step % 2];
        let request = match step {
            0 => peer.inviting("ann"),
            1 => peer.inviting("bob"),
            2 => peer.offering("bob", self.pennies, Some(30)),
            3 => peer.offering("ann", self.dagger, None),
            _ => peer.accepting(name),
        };
        self.stage.game.ask(peer, name, request)
    }

    fn bodies(&self) -> [String; 2] {
        ["ann", "bob"].map(|name| tell(&self.stage.server.inventory(name)))
    }

    fn bobs_status(&self) -> TradeStatus {
        self.stage.bob.trader("bob").view().trade.unwrap()
    }
}

fn endings(peer: &Peer, name: &str) -> Vec<Outcome> {
    let ending = |event| match event {
        TradeEvent::Ended(outcome) => Some(outcome),
        _ => None,
    };
    hand(&peer.agent(name))
        .trade_events
        .take()
        .into_iter()
        .filter_map(ending)
        .collect()
}

#[test]
fn offered_items_stay_where_they_are_until_both_have_accepted() {
    for stage in Stage::both() {
        let table = Table::on(stage, STEPS - 1);
        assert_eq!(table.bodies(), UNTRADED);
        assert_eq!(
            table
                .stage
                .ann
                .trader("ann")
                .displays()
                .each_ref()
                .map(tell),
            ["dagger 1", "penny 30"]
        );
        assert_eq!(table.bobs_status().accepted, [true, false]);

        let last = table.stage.ann.accepting("ann");
        assert_eq!(table.stage.ann_asks(last.clone()), Ok(()));
        assert_eq!(table.bodies(), TRADED);
        table.stage.assert_refused(vec![last], Refusal::NotFound);
        for (peer, name) in table.stage.players() {
            assert_eq!(endings(peer, name), [Outcome::OK]);
            assert_eq!(peer.trader(name).view(), TradeView::default());
            assert_eq!(peer.trader(name).displays().each_ref().map(tell), ["", ""]);
        }
    }
}

#[test]
fn an_offer_that_is_altered_after_the_other_accepted_is_not_exchanged() {
    type Trick = fn(&Table, &Inventory) -> Result<(), Refusal>;
    let tricks: [(&str, Trick); 7] = [
        ("withdrawn", |it, _| {
            it.stage
                .ann_asks(request::WithdrawItem { id: it.dagger }.into())
        }),
        ("added to", |it, body| {
            it.stage
                .ann_asks(it.stage.ann.offering("ann", give(body, &ASH, 1), None))
        }),
        ("destroyed", |it, body| body.remove(it.dagger)),
        ("worn down", |it, body| body.wear(it.dagger, 0.5)),
        ("written on", |it, body| {
            body.set_data(it.dagger, data("fake", 1))
        }),
        ("put away", |it, body| {
            body.transfer(it.dagger, None, &it.stage.chest).map(drop)
        }),
        ("swapped for its like", |it, body| {
            body.swap(
                it.dagger,
                &it.stage.chest,
                give(&it.stage.chest, &DAGGER, 1),
            )
        }),
    ];
    // The last acceptance may come before the server's next review, or name the new offer.
    for ((what, trick), is_at_once) in tricks.iter().flat_map(|it| [(it, true), (it, false)]) {
        let table = Table::after(STEPS - 1);
        let (ann, stale) = (&table.stage.ann, table.stage.ann.accepting("ann"));
        trick(&table, &table.stage.server.inventory("ann")).unwrap();
        if is_at_once {
            assert_eq!(
                table.stage.execute("ann", stale),
                Refusal::DealChanged.into(),
                "{what}"
            );
        }
        table.stage.game.settle();
        assert_eq!(table.stage.ann_asks(ann.accepting("ann")), Ok(()));
        assert_eq!(table.bodies()[1], UNTRADED[1], "{what}");
        assert_eq!(table.bobs_status().accepted, [false, true], "{what}");
    }
}

#[test]
fn an_offer_shrinks_when_its_stack_is_spent_and_follows_what_is_in_a_bag() {
    let table = Table::after(STEPS - 1);
    let (stage, bob) = (&table.stage, table.stage.server.inventory("bob"));
    for (left, accepted) in [(30, [true, false]), (29, [false, false])] {
        bob.set_quantity(table.pennies, left).unwrap();
        stage.game.settle();
        assert_eq!(table.bobs_status().accepted, accepted);
    }

    let satchel = stage.put("ann", &SATCHEL, 1, cell(ROOT, 1, 0));
    let ingot = stage.put("ann", &INGOT, 1, cell(satchel, 0, 0));
    assert_eq!(
        stage.ann_asks(stage.ann.offering("ann", satchel, None)),
        Ok(())
    );
    let shown = || tell(&stage.bob.trader("bob").displays()[1]);
    assert_eq!(
        (&*shown(), table.take_step(4)),
        ("dagger 1, ingot 1, satchel 1", Ok(()))
    );
    assert_eq!(
        stage.ann_asks(stage.ann.moving("ann", ingot, "ann", cell(ROOT, 2, 0))),
        Ok(())
    );
    assert_eq!(
        (&*shown(), table.bobs_status().accepted),
        ("dagger 1, satchel 1", [false, false])
    );
}

#[test]
fn a_trade_that_has_no_room_moves_nothing_and_can_be_tried_again() {
    let table = Table::after(STEPS - 1);
    let bob = table.stage.server.inventory("bob");
    let keys = bob.add(&KEY, &Data::default(), 99).unwrap();
    table
        .stage
        .assert_refused(vec![table.stage.ann.accepting("ann")], Refusal::NoRoom);
    assert_eq!(
        (table.bobs_status().obstacle, table.bobs_status().accepted),
        (Refusal::NoRoom.into(), [false; 2])
    );

    bob.consume(&KEY, keys).unwrap();
    assert_eq!([4, 5].map(|step| table.take_step(step)), [Ok(()); 2]);
    assert_eq!(table.bodies(), TRADED);
}

#[test]
fn whatever_befalls_a_player_at_any_step_leaves_every_item_in_its_place() {
    type Mishap = fn(&Stage);
    let mishaps: [(Mishap, Refusal); 6] = [
        (|it| it.game.disconnect(&it.bob), Refusal::Disconnected),
        (
            |it| it.server.agent("bob").set_alive(false),
            Refusal::NoAccess,
        ),
        (
            |it| it.server.agent("bob").set_peer(it.ann.id),
            Refusal::Disconnected,
        ),
        (|it| it.server.agent("bob").close(), Refusal::Disconnected),
        (
            |it| hand(&it.server.agent("bob")).position.set(9.0),
            Refusal::NoAccess,
        ),
        (
            |it| assert_eq!(it.execute("bob", request::CancelTrade.into()), Answer::OK),
            Refusal::Cancelled,
        ),
    ];
    for (steps, (number, (mishap, reason))) in
        (1..STEPS).flat_map(|steps| mishaps.iter().enumerate().map(move |it| (steps, it)))
    {
        let table = Table::after(steps);
        let (stage, accept) = (&table.stage, table.stage.ann.accepting("ann"));
        mishap(stage);
        assert_ne!(
            stage.execute("ann", accept),
            Answer::OK,
            "mishap {number} after {steps}"
        );
        stage.game.settle();
        assert_eq!(table.bodies(), UNTRADED);
        assert_eq!(
            stage.ann.trader("ann").view(),
            TradeView::default(),
            "mishap {number} after {steps}"
        );
        assert_eq!(
            endings(&stage.ann, "ann"),
            Vec::from_iter((steps > 1).then_some(Outcome::from(*reason)))
        );
    }
}

#[test]
fn a_client_that_loses_its_server_forgets_the_trade() {
    let Table { stage, .. } = Table::after(STEPS - 1);
    stage.game.disconnect(&stage.bob);
    assert_eq!(endings(&stage.bob, "bob"), [Refusal::Disconnected.into()]);
    assert_eq!(
        stage.bob.trader("bob").displays().each_ref().map(tell),
        ["", ""]
    );
}

#[test]
fn nothing_is_offered_that_is_anothers_or_locked_or_a_senseless_number() {
    let Table {
        stage,
        dagger,
        pennies,
    } = Table::after(2);
    let (ann, crown) = (&stage.ann, stage.put("ann", &CURSED_CROWN, 1, worn("head")));
    stage.ann_opens("chest");
    let thefts = vec![
        ann.offering("bob", pennies, None),
        ann.offering("ann", pennies, None),
        ann.offering("chest", stage.gems, None),
        ann.inviting("ann"),
        ann.inviting("chest"),
    ];
    stage.assert_refused(thefts, Refusal::NoAccess);
    stage.assert_refused(vec![ann.offering("ann", crown, None)], Refusal::Locked);
    stage.assert_refused(
        [0, 2, u64::MAX]
            .map(|it| ann.offering("ann", dagger, Some(it)))
            .into(),
        Refusal::Invalid,
    );
    stage.assert_refused(
        [0, u64::MAX]
            .map(|revision| request::AcceptTrade { revision }.into())
            .into(),
        Refusal::DealChanged,
    );
}

#[test]
fn an_offer_that_would_flood_the_partners_link_is_refused() {
    let Table { stage, .. } = Table::after(2);
    let trunk = define("trunk", |it| it.container = Some(container(&[(8, 8)])));
    for peer in [&stage.server, &stage.ann] {
        peer.definitions
            .0
            .borrow_mut()
            .insert(trunk.id.clone(), trunk.clone());
    }
    let id = stage.put("ann", &trunk, 1, cell(ROOT, 1, 0));
    for number in 0..40 {
        let page = stack(&KEY, 1).with_data(crate::stage::bulky_data(16_000, number.into()));
        stage
            .server
            .inventory("ann")
            .add_at(page, &cell(id, number % 8, number / 8))
            .unwrap();
    }
    assert_eq!(
        stage.ann_asks(stage.ann.offering("ann", id, None)),
        Err(Refusal::NoRoom)
    );
}

#[test]
fn a_display_takes_no_change_and_gives_up_no_copy() {
    let Table { stage, dagger, .. } = Table::after(4);
    let (display, body) = (
        stage.server.trader("bob").displays()[1].clone(),
        stage.server.inventory("bob"),
    );
    assert_eq!(
        display.transfer(dagger, None, &body),
        Err(Refusal::NotAllowed)
    );
    assert_eq!(
        stage.server.agent("bob").open(&display),
        Err(Refusal::NoAccess)
    );
    assert_eq!(tell(&body), UNTRADED[1]);
}

#[test]
fn a_partner_is_sent_the_offer_and_no_byte_of_anything_else_and_a_bystander_nothing() {
    let table = Table::after(0);
    let (stage, body) = (&table.stage, table.stage.server.inventory("ann"));
    // Long enough not to turn up by chance.
    stage.server.skip_ids_to(0x12_3456_789a);
    let satchel = stage.put("ann", &SATCHEL, 1, cell(ROOT, 1, 0));
    let beside = stage.put("ann", &INGOT, 1, cell(satchel, 1, 1));
    body.move_to(table.dagger, None, &body, &cell(satchel, 0, 0))
        .unwrap();
    for (id, word) in [
        (satchel, "password"),
        (beside, "password"),
        (table.dagger, "engraving"),
    ] {
        body.set_data(id, data(word, 1)).unwrap();
    }
    let bystander = stage.game.join();
    bystander.traffic();

    (0..STEPS - 1).for_each(|step| assert_eq!(table.take_step(step), Ok(())));
    let traffic = stage.bob.traffic();
    assert!(wire::contains(&traffic, b"engraving"));
    for secret in [
        b"password".to_vec(),
        b"satchel".to_vec(),
        b"ingot".to_vec(),
        wire::encode(&satchel),
        wire::encode(&beside),
    ] {
        assert!(!wire::contains(&traffic, &secret), "{secret:?}");
    }
    assert_eq!(table.take_step(STEPS - 1), Ok(()));
    assert_eq!(bystander.traffic(), []);
}
