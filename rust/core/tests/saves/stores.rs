//! What every [`Store`] must do. A new store joins with one line at the end.

use crate::support::*;

fn text_of(store: &dyn Store, key: &str) -> Option<String> {
    let text = hold(store, key).unwrap().text.unwrap();
    text.map(|it| it.to_string())
}

fn names(store: &dyn Store) -> Vec<String> {
    let mut names: Vec<_> = store.keys().unwrap().iter().map(Key::to_string).collect();
    names.sort();
    names
}

fn a_new_key_has_no_save(store: &dyn Store) {
    assert_eq!(text_of(store, "a"), None);
    assert_eq!(store.keys(), Ok(Vec::new()));
}

fn texts_come_back_exactly(store: &dyn Store) {
    let texts = [("a", Some("")), ("b", Some("1 2\nerase\r\n🎒"))];
    commit(store, &batch(&texts)).unwrap();
    for (key, text) in texts {
        assert_eq!(text_of(store, key).as_deref(), text);
    }
}

fn each_commit_makes_the_next_revision(store: &dyn Store) {
    let mut revision = hold(store, "a").unwrap().revision;
    for text in [Some("1"), None, Some("2")] {
        commit(store, &batch(&[("a", text)])).unwrap();
        revision = revision.next();
        assert_eq!(hold(store, "a").unwrap().revision, revision);
    }
}

fn a_stale_write_fails_its_whole_commit_and_is_named(store: &dyn Store) {
    let stale = writes_for(store, &batch(&[("a", Some("1")), ("b", Some("1"))])).unwrap();
    commit(store, &batch(&[("b", Some("2"))])).unwrap();

    let failed = commit_writes(store, stale).unwrap_err();

    assert_eq!(failed.error, SaveError::Conflict("b".into()));
    assert_eq!(failed.key, Some(Key::new("b")));
    assert_eq!(text_of(store, "a"), None);
    assert_eq!(text_of(store, "b").unwrap(), "2");
    commit(store, &batch(&[("a", Some("3")), ("b", Some("3"))])).unwrap();
}

fn a_released_key_keeps_its_save_and_takes_no_write(store: &dyn Store) {
    commit(store, &batch(&[("a", Some("1"))])).unwrap();
    let late = writes_for(store, &batch(&[("a", Some("2"))])).unwrap();

    store.release(&Key::new("a"));

    assert!(commit_writes(store, late).is_err());
    assert_eq!(text_of(store, "a").unwrap(), "1");
    commit(store, &batch(&[("a", Some("3"))])).unwrap();
}

fn the_keys_are_those_that_have_a_save(store: &dyn Store) {
    let stated = r#"(version: 2, key: "Chest 1", items: [])"#;
    let all = [
        ("a", Some("1")),
        ("b", Some("1")),
        ("Chest 1", Some(stated)),
    ];
    commit(store, &batch(&all)).unwrap();
    commit(store, &batch(&[("b", None)])).unwrap();
    store.release(&Key::new("Chest 1"));
    assert_eq!(names(store), ["Chest 1", "a"]);
    store.finish();
    assert_eq!(names(store), ["Chest 1", "a"]);
}

fn each_commit_is_reported_once(store: &dyn Store) {
    for (id, key) in [(1, "a"), (2, "b"), (3, "c")] {
        let writes = writes_for(store, &batch(&[(key, Some(key))])).unwrap();
        store.commit(CommitId(id), writes);
    }
    store.commit(CommitId(4), Vec::new());
    store.finish();

    let mut done = store.poll();

    done.sort_by_key(|(id, _)| *id);
    assert_eq!(done, [1, 2, 3, 4].map(|id| (CommitId(id), Ok(()))));
    store.wait();
    assert_eq!(store.poll(), []);
}

macro_rules! conforms {
    ($name:ident, $store:expr) => {
        conforms!($name, $store;
            a_new_key_has_no_save,
            texts_come_back_exactly,
            each_commit_makes_the_next_revision,
            a_stale_write_fails_its_whole_commit_and_is_named,
            a_released_key_keeps_its_save_and_takes_no_write,
            the_keys_are_those_that_have_a_save,
            each_commit_is_reported_once
        );
    };
    ($name:ident, $store:expr; $($test:ident),+) => {
        mod $name {
            use super::*;

            $(#[test]
            fn $test() {
                let scratch = Scratch::new(concat!(stringify!($name), "-", stringify!($test)));
                super::$test(&$store(&scratch));
            })+
        }
    };
}

conforms!(memory, |_| MemoryStore::default());
conforms!(folder, |it: &Scratch| FolderStore::new(Folder::new(&it.0)));
conforms!(threadless, |_| store_on(&Disk::default()));
