//! Who holds a key, and commits on a connection that breaks.

use crate::relay::Relay;
use crate::support::*;

const RUN_OUT: &str = "UPDATE ns_backpack.servers SET expires_at = now() WHERE name = 'sleeper'";

#[test]
fn a_key_is_held_by_one_server_until_it_lets_go_or_leaves() {
    let database = TestDatabase::new();
    let [first, second] = [(); 2].map(|()| database.open("lease=600"));
    for key in ["a", "b"] {
        hold(&first, key).unwrap();
        write(&first, &[(key, key)]).unwrap();
        assert_eq!(hold(&second, key), Err(SaveError::KeyInUse(key.into())));
    }

    first.release(&Key::new("a"));
    first.advance(true);
    assert_eq!(hold(&second, "a").unwrap().text, Ok(Some("a".into())));
    drop(first);
    assert_eq!(hold(&second, "b").unwrap().text, Ok(Some("b".into())));
}

#[test]
fn a_server_whose_key_was_taken_writes_nothing_even_if_the_key_is_free_and_unchanged() {
    let database = TestDatabase::new();
    let (sleeper, other) = (
        database.open("lease=600&application_name=sleeper"),
        database.open(""),
    );
    ["a", "b"].iter().for_each(|key| drop(hold(&sleeper, key)));
    write(&sleeper, &[("a", "old"), ("b", "old")]).unwrap();
    database.sql(RUN_OUT);
    hold(&other, "b").unwrap();
    drop(other);

    assert_eq!(
        write(&sleeper, &[("a", "new"), ("b", "new")]),
        Err(SaveError::Lost("b".into()))
    );

    assert_eq!(
        database.sql("SELECT DISTINCT text FROM ns_backpack.saves"),
        "old"
    );
    assert_eq!(
        write(&sleeper, &[("a", "new")]),
        Ok(()),
        "nobody has taken this one"
    );
}

#[test]
fn a_database_that_was_put_back_to_a_backup_takes_no_write_that_builds_on_later_ones() {
    let database = TestDatabase::new();
    let store = database.open("");
    hold(&store, "a").unwrap();
    ["1", "2"]
        .iter()
        .for_each(|text| write(&store, &[("a", text)]).unwrap());
    database.sql("UPDATE ns_backpack.saves SET text = '1', revision = 1");

    assert_eq!(
        write(&store, &[("a", "3")]),
        Err(SaveError::Lost("a".into()))
    );
}

#[test]
fn a_commit_that_arrives_twice_counts_once_even_after_later_ones() {
    let database = TestDatabase::new();
    let relay = Relay::start(&database, "quantity: 7");
    let store = relay.database.open("sslmode=disable&ledger=on");
    hold(&store, "a").unwrap();

    assert_eq!(write(&store, &[("a", &coins(7))]), Ok(()));
    write(&store, &[("a", &coins(9))]).unwrap();
    relay.deliver(&database);

    assert_eq!(
        database.sql("SELECT revision, text FROM ns_backpack.saves"),
        format!("2|{}", coins(9))
    );
    assert_eq!(
        database.sql("SELECT units FROM ns_backpack.ledger ORDER BY number"),
        "7\n2"
    );
}

#[test]
fn a_commit_whose_answer_was_lost_succeeds_when_it_is_repeated() {
    let database = TestDatabase::new();
    let relay = Relay::start(&database, "quantity: 7");
    let store = relay.database.open("sslmode=disable&ledger=on");
    hold(&store, "a").unwrap();
    let name = database.0.rsplit('/').next().unwrap();
    let cluster = TestDatabase(variable("NS_BACKPACK_TEST_DATABASE"));
    let allow = |connections| {
        cluster.sql(&format!(
            "ALTER DATABASE {name} ALLOW_CONNECTIONS {connections}"
        ))
    };

    allow(false);
    begin_write(&store, &[("a", &coins(7))]);
    relay.deliver(&cluster);
    allow(true);

    assert_eq!(until(|| store.poll().pop()).1, Ok(()));
    assert_eq!(database.sql("SELECT revision FROM ns_backpack.saves"), "1");
    assert_eq!(database.sql("SELECT units FROM ns_backpack.ledger"), "7");
    assert_eq!(write(&store, &[("a", &coins(8))]), Ok(()));
}
