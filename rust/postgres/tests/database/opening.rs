//! Connecting, the tables, and what every store must do.

use std::pin::pin;
use std::task::{Context, Poll, Waker};
use std::thread;

use crate::support::*;

fn error_of(address: &str) -> String {
    ns_backpack_postgres::open(address)
        .err()
        .expect("it is refused")
        .to_string()
}

#[test]
fn it_conforms_like_the_folder() {
    let database = TestDatabase::new();
    let store = database.open("ledger=on");
    let mut check = pin!(check_store(&store));

    let checked = until(
        || match check.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
            Poll::Ready(checked) => Some(checked),
            Poll::Pending => None,
        },
    );

    assert_eq!(checked, Ok(()));
    assert_eq!(database.sql("SELECT count(*) FROM ns_backpack.saves"), "0");
}

#[test]
fn servers_that_start_together_make_the_tables_once() {
    let database = TestDatabase::new();

    thread::scope(|scope| (0..4).for_each(|_| drop(scope.spawn(|| drop(database.open(""))))));

    assert_eq!(database.sql("SELECT version FROM ns_backpack.game"), "1");
    assert_eq!(
        database.sql("SELECT count(*) FROM ns_backpack.servers WHERE expires_at < now()"),
        "4"
    );
}

#[test]
fn newer_tables_and_another_encoding_are_refused() {
    let database = TestDatabase::new();
    drop(database.open(""));
    database.sql("UPDATE ns_backpack.game SET version = 99");
    let latin = TestDatabase::with("TEMPLATE template0 ENCODING 'LATIN1' LOCALE 'C'");

    assert!(error_of(&database.0).contains("version 99, which is newer"));
    assert!(error_of(&latin.0).contains("LATIN1, and must be UTF8"));
    assert_eq!(
        database.sql("SELECT count(*) FROM ns_backpack.servers"),
        "1"
    );
}

#[test]
fn a_wrong_password_is_named_and_not_repeated() {
    let error = error_of(&TestDatabase::new().0.replace('@', ":hunter2@"));

    assert!(
        error.contains("password authentication failed") && !error.contains("hunter2"),
        "{error}"
    );
}

#[test]
fn tls_is_used_and_a_certificate_must_fit_when_it_is_verified() {
    let database = TestDatabase::new();
    let trusted = format!(
        "sslrootcert={}",
        variable("NS_BACKPACK_TEST_ROOT_CERTIFICATE")
    );
    let options = ["", "sslmode=require", &trusted, "sslmode=disable"];
    let _stores: Vec<_> = (0..)
        .zip(options)
        .map(|(name, it)| database.open(&format!("{it}&application_name=t{name}")))
        .collect();

    let encrypted = "SELECT string_agg(ssl::text, ' ' ORDER BY application_name) FROM pg_stat_ssl
        JOIN pg_stat_activity USING (pid) WHERE datname = current_database() AND application_name LIKE 't_'";
    assert_eq!(database.sql(encrypted), "true true true false");
    let by_number = database.0.replace("localhost", "127.0.0.1");
    assert!(error_of(&format!("{by_number}?{trusted}")).contains("not valid for name"));
    assert!(error_of(&format!("{}?sslmode=verify-full", database.0)).contains("UnknownIssuer"));
    assert!(error_of(&format!("{}?sslrootcert=missing.pem", database.0)).contains("missing.pem"));
}

#[test]
fn any_text_can_be_a_key_and_a_prefix() {
    let (database, long) = (TestDatabase::new(), "é".repeat(5000));
    let store = database.open("ledger=on");
    let names = [
        "a%",
        "ab",
        "a'); DROP TABLE ns_backpack.saves; --",
        "a\0b",
        "a\u{10ffff}\u{10ffff}\u{10ffff}",
        &long,
    ];
    for name in names {
        hold(&store, name).unwrap();
        write(&store, &[(name, &coins(1))]).unwrap();
    }

    let found = ["", "a", "a%", "a_", "a'", &long[..402], "\0"]
        .map(|prefix| store.keys_from(prefix).unwrap().len());

    assert_eq!(found, [6, 4, 1, 0, 1, 1, 0]);
}

#[test]
fn a_text_that_postgres_cannot_keep_fails_its_commit_and_no_other() {
    let database = TestDatabase::new();
    let store = database.open("");
    hold(&store, "a").unwrap();

    assert!(matches!(
        write(&store, &[("a", "\0")]),
        Err(SaveError::Store(_))
    ));
    assert_eq!(write(&store, &[("a", "fine")]), Ok(()));
}
