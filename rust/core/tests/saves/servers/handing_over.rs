//! Keys that go from one running server to another.

use super::*;

fn two_servers() -> (Rc<Model>, Server, Server) {
    let model = Rc::<Model>::default();
    let (first, second) = (Server::start(&model), Server::start(&model));
    (model, first, second)
}

#[test]
fn a_key_arrives_with_its_last_change_and_leaves_nothing_behind() {
    let (_, a, b) = two_servers();
    let here = stocked(&a, "ada", 5);
    give(&here.inventory, &COIN, 2);

    let there = b.keep("ada");
    play(&[&b], FRAME);
    assert!(is_frozen(&there));
    play(&[&a, &b], 4 * FRAME);

    assert_eq!([coins_in(&here), coins_in(&there)], [0, 7]);
    assert_eq!(here.events.take(), [SaverEvent::HandedOver]);
    assert!(is_frozen(&here) && there.inventory.is_ready());
    assert_eq!(
        [a.unheard.take(), b.unheard.take(), there.failures()].concat(),
        []
    );
}

#[test]
fn a_key_goes_only_with_the_commit_of_its_partners() {
    let (model, a, b) = two_servers();
    let [ada, chest] = [("ada", 0), ("chest", 9)].map(|(key, coins)| stocked(&a, key, coins));
    pass(&COIN, &chest.inventory, &ada.inventory);

    let there = b.keep("ada");
    play(&[&a, &b], 6 * FRAME);

    assert_eq!([coins_in(&there), model.coins("chest")], [9, 0]);
}

#[test]
fn a_key_that_is_not_autosaved_or_no_longer_loaded_is_handed_over_too() {
    let (_, a, b) = two_servers();
    let [kept, gone] =
        ["kept", "gone"].map(|key| Kept::start(&a.saves, scripted(list(8)), manual(key)));
    play(&[&a], 2 * FRAME);
    [&kept, &gone]
        .iter()
        .for_each(|it| give(&it.inventory, &COIN, 3));
    gone.saver.close();

    let there = ["kept", "gone"].map(|key| b.keep(key));
    play(&[&a, &b], 6 * FRAME);

    assert_eq!(there.each_ref().map(coins_in), [3, 3]);
}

#[test]
fn without_notifications_it_only_takes_longer() {
    let (model, a, b) = two_servers();
    let _here = stocked(&a, "ada", 5);
    model.is_mute.set(true);

    let there = b.keep("ada");
    play(&[&a, &b], LEASE / 2);

    assert_eq!(coins_in(&there), 5);
}

#[test]
fn what_is_left_behind_stays_shut_until_it_is_loaded_again() {
    let (model, a, b) = two_servers();
    let here = stocked(&a, "ada", 5);
    let agent = here.embody();
    let there = b.keep("ada");
    play(&[&a, &b], SECOND);

    agent.set_alive(false);
    agent.set_alive(true);
    assert_eq!(
        [here.saver.save_now(), here.saver.erase()],
        [const { Err(SaveError::NotSaving) }; 2]
    );
    play(&[&a, &b], LEASE);
    assert!(is_frozen(&here));
    assert_eq!(model.coins("ada"), 5);

    assert_eq!(here.saver.load_now(), Err(SaveError::Loading("ada".into())));
    play(&[&a, &b], SECOND);
    assert_eq!([coins_in(&here), coins_in(&there)], [5, 0]);
}

#[test]
fn a_load_that_is_given_up_keeps_no_key() {
    let (model, a, _b) = two_servers();
    let waiting = a.keep("ada");
    a.tick();
    waiting.saver.close();
    play(&[&a], 3 * FRAME);

    assert!(!model.rows.borrow().contains_key(&Key::new("ada")));
}

#[test]
fn a_body_that_lives_again_is_saved_again() {
    let (model, a, _b) = two_servers();
    let ada = stocked(&a, "ada", 5);
    let agent = ada.embody();
    agent.set_alive(false);
    play(&[&a], SECOND);
    assert_eq!(model.coins("ada"), 0);

    agent.set_alive(true);
    play(&[&a], 2 * SECOND);

    assert_eq!((model.coins("ada"), ada.failures()), (5, vec![]));
}

#[test]
fn a_ground_is_handed_over_with_its_drops() {
    let (_, a, b) = two_servers();
    let [here, there] = [(); 2].map(|()| Field::new(4));
    let _saver = here.keep(&a.saves, "ground");
    play(&[&a], 2 * FRAME);
    here.lay(pose(1.0), &|it| {
        it.add(&COIN, &Data::default(), 3).map(drop)
    })
    .unwrap();

    let _other = there.keep(&b.saves, "ground");
    play(&[&a, &b], SECOND);

    assert_eq!([here.drops().len(), there.drops().len()], [0, 1]);
}

#[test]
fn one_server_keeps_the_games_values_and_the_next_takes_them_when_it_ends() {
    let model = Rc::<Model>::default();
    let a = Server::start(&model);
    a.saves.set_data(data("season", 1)).unwrap();
    play(&[&a], 2 * SECOND);

    let b = Server::start(&model);
    play(&[&a, &b], LEASE);
    assert_eq!(b.saves.data(), Ok(data("season", 1)));
    assert_eq!(
        b.saves.set_data(data("season", 2)),
        Err(SaveError::KeyInUse("game".into()))
    );
    assert_eq!((b.clock.moment().timeline, b.clock.time()), (7, 2.0));

    drop(a);
    play(&[&b], LEASE);
    assert_eq!(b.saves.set_data(data("season", 2)), Ok(()));
    assert_eq!(b.unheard.take(), []);
}

#[test]
fn erasing_and_slots_take_no_key_from_a_running_server() {
    let model = Rc::<Model>::default();
    let a = Server::start(&model);
    let (ada, slot) = (stocked(&a, "ada", 5), SaveSlot::new(Disk::default()));
    stocked(&a, "old", 1).saver.close();
    let b = Server::start(&model);
    play(&[&a, &b], SECOND);

    assert!(matches!(
        b.saves.save_slot(&slot),
        Err(SaveError::KeyInUse(_))
    ));
    ["ada", "old"]
        .iter()
        .for_each(|key| b.saves.erase_key(key).unwrap());
    play(&[&a, &b], SECOND);

    assert_eq!(b.unheard.take(), [SaveError::KeyInUse("ada".into())]);
    assert_eq!(
        [coins_in(&ada), model.coins("ada"), model.coins("old")],
        [5, 5, 0]
    );
}

#[test]
fn a_server_that_is_alone_can_use_slots() {
    let model = Rc::<Model>::default();
    let (a, slot) = (Server::start(&model), SaveSlot::new(Disk::default()));
    let ada = stocked(&a, "ada", 5);
    stocked(&a, "far", 2).saver.close();
    a.saves.save_slot(&slot).unwrap();
    give(&ada.inventory, &COIN, 1);
    a.saves.erase_key("far").unwrap();
    play(&[&a], 2 * SECOND);

    a.saves.load_slot(&slot).unwrap();

    assert_eq!(
        [coins_in(&ada), model.coins("ada"), model.coins("far")],
        [5, 5, 2]
    );
}

#[test]
fn mail_reaches_a_key_on_another_server_within_frames() {
    let (model, a, b) = two_servers();
    let (ada, bob) = (stocked(&a, "ada", 5), stocked(&b, "bob", 0));

    a.saves
        .send(
            "bob",
            &ada.inventory,
            first(&ada.inventory, &COIN).id,
            Some(2),
        )
        .unwrap();
    play(&[&a, &b], 10 * FRAME);

    assert_eq!(
        [coins_in(&bob), model.coins("ada"), model.coins("bob")],
        [2, 3, 2]
    );
    assert!(!model.rows.borrow().keys().any(Key::is_letter));
}
