//! A database that is away, and a server that is.

use super::*;

#[test]
fn play_goes_on_while_the_lease_holds_and_nothing_is_lost_if_nobody_took_a_key() {
    let model = Rc::<Model>::default();
    let a = Server::start(&model);
    let ada = stocked(&a, "ada", 5);
    a.link.is_cut.set(true);
    play(&[&a], LEASE / 2);
    give(&ada.inventory, &COIN, 1);
    let durable = ada.saver.save_soon();
    assert_eq!(ada.saver.save_now(), Err(SaveError::NoAnswer));

    play(&[&a], LEASE / 2);
    assert!(is_frozen(&ada) && !a.saves.has_lease());
    assert_eq!(
        (a.unheard.take(), durable.take()),
        (vec![SaveError::LeaseRanOut], None)
    );

    a.link.is_cut.set(false);
    play(&[&a], 4 * FRAME);
    assert!(ada.inventory.is_ready() && a.saves.has_lease());
    assert_eq!((model.coins("ada"), durable.take()), (6, Some(Ok(()))));
}

#[test]
fn a_dead_servers_key_is_free_once_its_lease_has_run_out() {
    let model = Rc::<Model>::default();
    let (a, b) = (Server::start(&model), Server::start(&model));
    let _here = stocked(&a, "ada", 5);
    a.crash();

    let there = b.keep("ada");
    play(&[&b], LEASE / 2);
    assert!(is_frozen(&there));
    play(&[&b], LEASE / 2 + SECOND);

    assert_eq!((coins_in(&there), there.failures()), (5, vec![]));
}

/// `a` sleeps through its lease, while `b` takes the key of `ada`.
fn take_from_sleeper(a: &Server, b: &Server) -> Kept {
    let there = b.keep("ada");
    play(&[b], LEASE + SECOND);
    play(&[a, b], 2 * SECOND);
    there
}

#[test]
fn a_server_that_wakes_writes_nothing_that_depended_on_a_lost_key() {
    let model = Rc::<Model>::default();
    let (a, b) = (Server::start(&model), Server::start(&model));
    let [ada, bob, cy, apart] = [("ada", 5), ("bob", 0), ("cy", 1), ("apart", 0)]
        .map(|(key, coins)| stocked(&a, key, coins));
    pass(&COIN, &ada.inventory, &bob.inventory);
    pass(&COIN, &bob.inventory, &cy.inventory);
    give(&apart.inventory, &GEM, 1);
    let durable = [&cy, &apart].map(|it| it.saver.save_soon());

    let there = take_from_sleeper(&a, &b);

    assert_eq!([&there, &ada, &bob, &cy].map(coins_in), [5, 0, 0, 1]);
    assert_eq!(["ada", "bob", "cy"].map(|key| model.coins(key)), [5, 0, 1]);
    let lost = SaveError::Lost("ada".into());
    assert_eq!(
        ada.events.take(),
        [SaverEvent::Failed(lost.clone()), SaverEvent::HandedOver]
    );
    assert_eq!(
        cy.failures(),
        [SaveError::RolledBack {
            key: "cy".into(),
            lost: "ada".into()
        }]
    );
    assert_eq!(durable.map(|it| it.take()), [Some(Err(lost)), Some(Ok(()))]);
    assert!(is_frozen(&ada) && cy.inventory.is_ready());
    assert_eq!(total(&apart.inventory, &GEM), 1);
}

#[test]
fn what_a_lost_key_gave_to_an_unsaved_inventory_or_the_mail_is_gone_too() {
    let model = Rc::<Model>::default();
    let (a, b) = (Server::start(&model), Server::start(&model));
    let (ada, crate_) = (stocked(&a, "ada", 5), Inventory::new(list(2)));
    a.saves
        .send(
            "bob",
            &ada.inventory,
            first(&ada.inventory, &COIN).id,
            Some(2),
        )
        .unwrap();
    pass(&COIN, &ada.inventory, &crate_);

    let there = take_from_sleeper(&a, &b);
    let bob = stocked(&a, "bob", 0);

    assert_eq!(
        [coins_in(&there), total(&crate_, &COIN), coins_in(&bob)],
        [5, 0, 0]
    );
}

#[test]
fn a_death_that_was_not_written_leaves_no_corpse_to_loot() {
    let model = Rc::<Model>::default();
    let (a, b) = (Server::start(&model), Server::start(&model));
    let ada = stocked(&a, "ada", 5);
    let agent = ada.embody();
    agent.set_alive(false);

    let there = take_from_sleeper(&a, &b);

    assert_eq!([coins_in(&there), coins_in(&ada)], [5, 0]);
}

#[test]
fn a_commit_that_got_through_before_the_key_was_lost_stays() {
    let model = Rc::<Model>::default();
    let (a, b) = (Server::start(&model), Server::start(&model));
    let [ada, bob] = [("ada", 5), ("bob", 0)].map(|(key, coins)| stocked(&a, key, coins));
    pass(&COIN, &ada.inventory, &bob.inventory);
    ada.saver.hurry();
    play(&[&a], FRAME);

    let there = take_from_sleeper(&a, &b);

    assert_eq!([&there, &ada, &bob].map(coins_in), [0, 0, 5]);
    assert_eq!(bob.failures(), []);
}
