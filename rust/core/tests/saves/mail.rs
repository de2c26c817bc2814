//! Mail and copying, which work with any store.

use std::rc::Rc;

use crate::support::*;

fn mail(
    game: &Game,
    from: &Kept,
    definition: &Definition,
    units: Option<u64>,
) -> Result<(), SaveError> {
    game.saves.send(
        "bob",
        &from.inventory,
        first(&from.inventory, definition).id,
        units,
    )
}

fn sender(disk: &Disk, definition: &Definition, units: u64) -> (Game, Kept) {
    let game = Game::open(disk);
    let ada = game.keep("ada");
    give(&ada.inventory, definition, units);
    game.autosave();
    (game, ada)
}

/// What each has in a new run, once the mail has been delivered.
fn coins_after_restart(disk: &Disk) -> [u64; 2] {
    let game = Game::open(disk);
    let both = ["ada", "bob"].map(|key| game.keep(key));
    game.autosave();
    both.map(|it| total(&it.inventory, &COIN))
}

#[test]
fn mail_waits_for_its_key_across_runs_and_arrives_once() {
    let disk = Disk::default();
    let (game, ada) = sender(&disk, &COIN, 5);
    mail(&game, &ada, &COIN, Some(2)).unwrap();
    assert_eq!(game.saves.keys(""), Ok(vec!["ada".into()]));
    game.saves.close().unwrap();

    assert_eq!(coins_after_restart(&disk), [3, 2]);
    assert_eq!(coins_after_restart(&disk), [3, 2]);
    assert_eq!(store_on(&disk).letters(), Ok(vec![]));
}

#[test]
fn a_container_arrives_with_its_contents_and_its_uid() {
    let (game, ada) = sender(&Disk::default(), &POUCH, 1);
    let (pouch, bob) = (first(&ada.inventory, &POUCH), game.keep("bob"));
    put(&ada.inventory, &GEM, 3, cell(pouch.id, 1, 1));

    mail(&game, &ada, &POUCH, None).unwrap();
    game.autosave();

    assert_eq!(
        (
            first(&bob.inventory, &POUCH).uid,
            total(&bob.inventory, &GEM)
        ),
        (pouch.uid, 3)
    );
    assert!(
        bob.events
            .take()
            .contains(&SaverEvent::MailReceived(pouch.stack))
    );
    assert!(ada.inventory.tree().is_empty());
}

#[test]
fn what_does_not_fit_stays_in_the_mail_until_there_is_room() {
    let (game, ada) = sender(&Disk::default(), &GEM, 4);
    let bob = game.keep("bob");
    give(&bob.inventory, &GEM, 19);
    mail(&game, &ada, &GEM, None).unwrap();
    (0..3).for_each(|_| game.autosave());
    assert_eq!(total(&bob.inventory, &GEM), 20);

    bob.inventory.consume(&GEM, 10).unwrap();
    (0..2).for_each(|_| game.autosave());

    assert_eq!(game.stored("bob", &GEM), Some(13));
}

#[test]
fn mail_that_is_refused_or_undone_leaves_no_letter() {
    let disk = Disk::default();
    let (game, ada) = sender(&disk, &COIN, 5);
    let id = first(&ada.inventory, &COIN).id;

    let undone = transaction(|| mail(&game, &ada, &COIN, None).and(Err::<(), _>(SaveError::NoKey)));
    assert_eq!(undone, Err(SaveError::NoKey));
    assert!(mail(&game, &ada, &COIN, Some(6)).is_err());
    assert_eq!(
        game.saves.send("", &ada.inventory, id, None),
        Err(Refusal::Invalid.into())
    );
    script(&ada.inventory).on_leave(|_| false);
    assert_eq!(
        mail(&game, &ada, &COIN, None),
        Err(Refusal::NotAllowed.into())
    );
    game.saves.close().unwrap();

    assert_eq!(store_on(&disk).letters(), Ok(vec![]));
    assert_eq!(coins_after_restart(&disk), [5, 0]);
}

#[test]
fn an_item_that_no_save_can_name_is_not_sent() {
    let (game, unsaved) = (Game::open(&Disk::default()), Inventory::new(list(1)));
    let nameless = define("", |_| {});
    give(&unsaved, &nameless, 1);

    let sent = game
        .saves
        .send("bob", &unsaved, first(&unsaved, &nameless).id, None);

    assert_eq!(
        (sent, total(&unsaved, &nameless)),
        (Err(SaveError::UnnamedDefinition), 1)
    );
}

#[test]
fn a_slot_has_the_mail_that_was_under_way() {
    let (game, ada) = sender(&Disk::default(), &COIN, 5);
    let slot = SaveSlot::new(Disk::default());
    mail(&game, &ada, &COIN, Some(2)).unwrap();
    game.saves.save_slot(&slot).unwrap();
    let bob = game.keep("bob");
    game.autosave();
    bob.saver.close();
    mail(&game, &ada, &COIN, None).unwrap();

    game.saves.load_slot(&slot).unwrap();
    let bob = game.keep("bob");
    game.autosave();

    assert_eq!([&ada, &bob].map(|it| total(&it.inventory, &COIN)), [3, 2]);
}

#[test]
fn a_copy_has_the_saves_the_mail_and_the_games_values_and_overwrites_nothing() {
    let [disk, copy, other] = [(); 3].map(|()| Disk::default());
    let (game, ada) = sender(&disk, &COIN, 5);
    game.saves.set_data(data("day", 3)).unwrap();
    mail(&game, &ada, &COIN, Some(2)).unwrap();
    let copy_to = |target: &Disk| copy_saves(&store_on(&disk), &store_on(target));
    assert!(matches!(copy_to(&copy), Err(SaveError::KeyInUse(_))));
    game.saves.close().unwrap();
    plant(&other, "ada", &coins(1));

    assert_eq!([copy_to(&copy), copy_to(&copy)], [Ok(3), Ok(0)]);
    assert_eq!(
        copy_to(&other),
        Err(SaveError::WouldOverwrite("ada".into()))
    );

    assert_eq!(store_on(&other).keys().unwrap().len(), 1);
    assert_eq!(coins_after_restart(&copy), [3, 2]);
    assert_eq!(
        Saves::open(store_on(&copy), Rc::new(catalog())).data(),
        Ok(data("day", 3))
    );
}
