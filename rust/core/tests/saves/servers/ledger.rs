//! What the ledger says of each kind of change.

use ns_backpack_core::database::LedgerEvent;

use super::*;

fn take_lines(server: &Server) -> Vec<String> {
    play(&[server], 2 * SECOND);
    let line = |(key, entry): (Key, ns_backpack_core::database::LedgerEntry)| {
        let name = |key: &Key| {
            if key.is_letter() {
                "mail".into()
            } else {
                key.to_string()
            }
        };
        let other = match &entry.event {
            LedgerEvent::Moved(other) => {
                format!(" with {}", other.as_ref().map_or("?".into(), name))
            }
            _ => String::new(),
        };
        let by = entry
            .player
            .map(|it| format!(" by {it} in {}", entry.action.unwrap_or("?")));
        let (event, units, item) = (entry.event.name(), entry.units, entry.item);
        format!(
            "{} {event} {units:+} {item}{other}{}",
            name(&key),
            by.unwrap_or_default()
        )
    };
    server
        .link
        .model
        .ledger
        .take()
        .into_iter()
        .map(line)
        .collect()
}

#[test]
fn it_has_every_step_between_two_writes_and_none_that_was_undone() {
    let a = Server::start(&Rc::default());
    let [ada, bob] = ["ada", "bob"].map(|key| stocked(&a, key, 0));
    give(&ada.inventory, &COIN, 5);
    pass(&COIN, &ada.inventory, &bob.inventory);
    let _ = transaction(|| {
        bob.inventory
            .consume(&COIN, 5)
            .and(Err::<(), _>(Refusal::Invalid))
    });
    bob.inventory.consume(&COIN, 2).unwrap();
    pass(&COIN, &bob.inventory, &Inventory::new(list(1)));

    assert_eq!(
        take_lines(&a),
        [
            "ada made +5 coin",
            "ada moved -5 coin with bob",
            "bob moved +5 coin with ada",
            "bob destroyed -2 coin",
            "bob moved -3 coin with ?",
        ]
    );
}

#[test]
fn it_names_the_player_whose_request_it_was() {
    let a = Server::start(&Rc::default());
    let [ada, case] = [("ada", 5), ("case", 0)].map(|(key, coins)| stocked(&a, key, coins));
    let agent = Agent::new(Standalone);
    agent.set_own(vec![ada.inventory.clone(), case.inventory.clone()]);
    take_lines(&a);

    let (source, target, id) = (
        ada.inventory.clone(),
        case.inventory.clone(),
        first(&ada.inventory, &COIN).id,
    );
    let transfer = request::Transfer {
        source,
        id,
        units: None,
        target,
    };
    assert_eq!(
        agent.execute(PeerId::SERVER, &transfer.into()).outcome,
        Outcome::OK
    );

    assert_eq!(
        take_lines(&a),
        [
            "ada moved -5 coin with case by ada in transfer",
            "case moved +5 coin with ada by ada in transfer"
        ]
    );
}

#[test]
fn it_follows_an_item_through_the_mail_onto_the_ground_and_into_a_death() {
    let a = Server::start(&Rc::default());
    let ([ada, bob], field) = (["ada", "bob"].map(|key| stocked(&a, key, 0)), Field::new(4));
    let _ground = field.keep(&a.saves, "ground");
    give(&ada.inventory, &KEY, 1);
    let key = first(&ada.inventory, &KEY);
    a.saves.send("bob", &ada.inventory, key.id, None).unwrap();
    play(&[&a], SECOND);
    let drop_it = |drop: &Inventory| {
        bob.inventory
            .transfer(first(&bob.inventory, &KEY).id, None, drop)
            .map(|_| ())
    };
    field.lay(pose(0.0), &drop_it).unwrap();
    pass(&KEY, &field.drops()[0].1, &ada.inventory);
    ada.embody().set_alive(false);
    play(&[&a], 2 * SECOND);

    assert!(
        a.link
            .model
            .ledger
            .borrow()
            .iter()
            .all(|(_, it)| it.uid == key.uid)
    );
    assert_eq!(
        take_lines(&a),
        [
            "ada made +1 key",
            "ada moved -1 key with mail",
            "mail moved +1 key with ada",
            "mail moved -1 key with bob",
            "bob moved +1 key with mail",
            "bob moved -1 key with ground",
            "ground moved +1 key with bob",
            "ground moved -1 key with ada",
            "ada moved +1 key with ground",
            "ada destroyed -1 key",
        ]
    );
}
