//! Keys and real folders.

use std::collections::HashSet;
use std::sync::mpsc;
use std::{fs, thread};

use crate::support::*;

#[test]
fn every_key_gets_its_own_file_inside_the_folder() {
    let long = "k".repeat(5_000);
    let longer = format!("{long}k");
    #[rustfmt::skip]
    let keys = [
        "../x", "..", ".", "/x", "C:\\x", "a/b", "a_b", "CON", "con", "nul.txt", "COM1", "🎒", "🎁",
        "Bob", "bob", "bob ", "bob.", "é", "e\u{301}", "a\nb", "a\0b", "slot", "batch.pending",
        &long, &longer,
    ];
    let scratch = Scratch::new("keys");
    let folder = scratch.0.join("saves");
    let store = FolderStore::new(Folder::new(folder.clone()));

    commit(&store, &batch(&keys.map(|it| (it, Some(it))))).unwrap();

    for key in keys {
        assert_eq!(read(&store, key).as_deref(), Some(key));
        let name = file_name(key);
        assert!(folder.join(&name).is_file() && name.len() < 100);
        // What no file system folds, trims or reserves.
        let stem = name.strip_suffix(".ron").unwrap();
        assert!(stem.len() > "COM1".len());
        assert!(
            stem.chars()
                .all(|c| matches!(c, 'a'..='z' | '0'..='9' | '_' | '-'))
        );
    }
    assert_eq!(HashSet::from(keys.map(file_name)).len(), keys.len());
    assert_eq!(fs::read_dir(&scratch.0).unwrap().count(), 1);
}

#[test]
fn the_file_name_of_a_key_never_changes() {
    // From `printf 'Player 1' | sha256sum`.
    assert_eq!(
        file_name("Player 1"),
        "player_1-27a99f01e114bf92a249aa3e2a3eb787.ron"
    );
}

#[test]
fn looking_for_a_save_makes_no_folder() {
    let scratch = Scratch::new("looking");
    assert_eq!(
        FolderStore::new(Folder::new(&scratch.0)).read(&Key::new("a")),
        Ok(None)
    );
    assert!(!scratch.0.exists());
}

#[test]
fn a_file_that_cannot_be_written_is_named_and_keeps_its_old_save() {
    let scratch = Scratch::new("unwritable");
    let store = FolderStore::new(Folder::new(scratch.0.clone()));
    let both = |text| batch(&[("a", Some(text)), ("b", Some(text))]);
    commit(&store, &both("old")).unwrap();
    // Unlike a permission, this stops an administrator too.
    let obstacle = scratch.0.join(file_name("b") + ".new");
    fs::create_dir(&obstacle).unwrap();

    let error = commit(&store, &both("new")).unwrap_err().error.to_string();

    assert!(error.contains(&store.describe(&Key::new("b"))), "{error}");
    assert_eq!(read(&store, "a").unwrap(), "old");
    fs::remove_dir(obstacle).unwrap();
    commit(&store, &both("new")).unwrap();
    assert_eq!(read(&store, "a").unwrap(), "new");
}

#[test]
fn a_huge_file_is_refused_without_being_read_whole() {
    let scratch = Scratch::new("huge");
    fs::create_dir_all(&scratch.0).unwrap();
    let file = fs::File::create(scratch.0.join(file_name("a"))).unwrap();
    file.set_len(2 * limits::SAVE_BYTES as u64).unwrap();

    let error = FolderStore::new(Folder::new(scratch.0.clone()))
        .read(&Key::new("a"))
        .unwrap_err();

    assert!(error.to_string().contains("64 MiB"), "{error}");
}

#[test]
fn a_folder_may_be_past_the_260_characters_of_windows_and_have_any_script() {
    let scratch = Scratch::new("long");
    // As Godot gives it: with forward slashes on every system.
    let folder = format!("{}{}", scratch.0.display(), "/Zoë 游戏 saves".repeat(25));
    let store = FolderStore::new(Folder::new(folder));
    for text in ["old", "new"] {
        let both = batch(&[("a", Some(text)), ("b", Some(text))]);
        commit(&store, &both).unwrap();
        assert_eq!(read(&store, "b").unwrap(), text);
    }
}

#[test]
fn a_save_that_another_program_is_reading_is_replaced() {
    let scratch = Scratch::new("open");
    let store = FolderStore::new(Folder::new(&scratch.0));
    commit(&store, &batch(&[("a", Some("old"))])).unwrap();
    let reader = fs::File::open(store.describe(&Key::new("a"))).unwrap();

    commit(&store, &batch(&[("a", Some("new"))])).unwrap();

    assert_eq!(read(&store, "a").unwrap(), "new");
    assert_eq!(std::io::read_to_string(reader).unwrap(), "old");
}

#[cfg(windows)]
fn open_unshared(store: &FolderStore, key: &str) -> fs::File {
    use std::os::windows::fs::OpenOptionsExt;

    let mut options = fs::File::options();
    options.read(true).share_mode(0);
    options.open(store.describe(&Key::new(key))).unwrap()
}

#[cfg(windows)]
#[test]
fn a_save_that_a_virus_scanner_holds_for_a_moment_is_read_and_replaced() {
    let scratch = Scratch::new("scanned");
    let store = FolderStore::new(Folder::new(&scratch.0));
    let scan = || {
        let file = open_unshared(&store, "a");
        thread::spawn(move || {
            thread::sleep(SECOND / 20);
            drop(file);
        })
    };
    commit(&store, &batch(&[("a", Some("old"))])).unwrap();

    let scanner = scan();
    commit(&store, &batch(&[("a", Some("new"))])).unwrap();
    scanner.join().unwrap();

    let scanner = scan();
    assert_eq!(read(&store, "a").unwrap(), "new");
    scanner.join().unwrap();
}

#[cfg(windows)]
#[test]
fn a_save_that_cannot_be_read_for_another_program_is_not_taken_for_a_missing_one() {
    let scratch = Scratch::new("held");
    let store = FolderStore::new(Folder::new(&scratch.0));
    commit(&store, &batch(&[("a", Some("old"))])).unwrap();
    let held = open_unshared(&store, "a");

    let error = hold(&store, "a").and_then(|it| it.text).unwrap_err();

    assert!(error.to_string().contains("another program"), "{error}");
    drop(held);
    assert_eq!(read(&store, "a").unwrap(), "old");
}

#[test]
fn a_writer_keeps_out_other_writers_but_holds_up_no_reader() {
    let scratch = Scratch::new("locked");
    let folder = Folder::new(&scratch.0);
    let store = FolderStore::new(folder.clone());
    commit(&store, &batch(&[("a", Some("old"))])).unwrap();
    let writer = folder.lock(".lock").unwrap();
    let rival = fs::File::open(scratch.0.join(".lock")).unwrap();

    let (sender, receiver) = mpsc::channel();
    thread::spawn(move || sender.send(read(&store, "a")));

    assert_eq!(receiver.recv_timeout(60 * SECOND), Ok(Some("old".into())));
    assert!(rival.try_lock().is_err());
    drop(writer);
    assert!(rival.try_lock().is_ok());
}

#[test]
fn a_folder_that_cannot_exist_has_no_slot_and_takes_no_save() {
    let scratch = Scratch::new("impossible");
    fs::create_dir_all(&scratch.0).unwrap();
    fs::write(scratch.0.join("file"), "").unwrap();
    for name in ["file/slot", &"long".repeat(100)] {
        let store = FolderStore::new(Folder::new(scratch.0.join(name)));
        assert!(
            !SaveSlot::new(Folder::new(scratch.0.join(name))).exists(),
            "{name}"
        );
        assert!(commit(&store, &batch(&[("a", Some("new"))])).is_err());
    }
}
