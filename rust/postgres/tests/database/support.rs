//! A database for each test, and a store's calls as ones that wait.

use std::hash::{BuildHasher, RandomState};
use std::process::Command;
use std::task::Poll;
use std::time::{Duration, Instant};
use std::{env, thread};

pub use ns_backpack_core::*;

pub fn variable(name: &str) -> String {
    env::var(name)
        .unwrap_or_else(|_| panic!("{name} is not set: run `cargo xtask test --only database`"))
}

/// The address of a database that was empty.
pub struct TestDatabase(pub String);

impl TestDatabase {
    pub fn new() -> Self {
        Self::with("")
    }

    pub fn with(options: &str) -> Self {
        let cluster = Self(variable("NS_BACKPACK_TEST_DATABASE"));
        let name = format!("test_{:x}", RandomState::new().hash_one(()));
        cluster.sql(&format!("CREATE DATABASE {name} {options}"));
        Self(format!("{}{name}", cluster.0.trim_end_matches("postgres")))
    }

    #[track_caller]
    pub fn sql(&self, statement: &str) -> String {
        let mut psql = Command::new(variable("NS_BACKPACK_TEST_PSQL"));
        psql.args([
            "--no-psqlrc",
            "--no-align",
            "--tuples-only",
            "--dbname",
            &self.0,
            "--command",
            statement,
        ]);
        let output = psql.output().unwrap();
        assert!(
            output.status.success(),
            "{}",
            String::from_utf8_lossy(&output.stderr)
        );
        String::from_utf8(output.stdout)
            .unwrap()
            .trim()
            .replace('\r', "")
    }

    #[track_caller]
    pub fn open(&self, options: &str) -> SharedStore {
        ns_backpack_postgres::open(&format!("{}?{options}", self.0)).unwrap()
    }
}

#[track_caller]
pub fn until<T>(mut attempt: impl FnMut() -> Option<T>) -> T {
    let end = Instant::now() + Duration::from_secs(60);
    loop {
        if let Some(value) = attempt() {
            return value;
        }
        assert!(Instant::now() < end, "it never happened");
        thread::sleep(Duration::from_millis(2));
    }
}

pub fn hold(store: &dyn Store, key: &str) -> Result<Record, SaveError> {
    until(|| {
        store.advance(true);
        store.poll();
        match store.load(&Key::new(key)) {
            Poll::Ready(record) => Some(record),
            Poll::Pending => None,
        }
    })
}

pub fn begin_write(store: &dyn Store, texts: &[(&str, &str)]) {
    let write = |(key, text): &(&str, &str)| {
        let Poll::Ready(Ok(record)) = store.load(&Key::new(key)) else {
            panic!("{key} is not held");
        };
        KeyWrite::new(Key::new(key), record.revision, Some((*text).into()))
    };
    store.commit(CommitId(1), texts.iter().map(write).collect());
}

/// It sends nothing else, so no renewal comes before the commit.
pub fn write(store: &dyn Store, texts: &[(&str, &str)]) -> Result<(), SaveError> {
    begin_write(store, texts);
    until(|| store.poll().pop())
        .1
        .map_err(|failed| failed.error)
}

pub fn coins(units: u64) -> String {
    format!("(version: 1, items: [(item: \"coin\", quantity: {units}, at: (0, 0))])")
}
