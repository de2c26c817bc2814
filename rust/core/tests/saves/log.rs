//! A folder's commits are whole, wherever the disk fails or the power goes.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};

use crate::crashes::faults_of;
use crate::support::*;

const LOG: &str = "batch.pending";

/// What a game that starts on a copy of `disk` loads.
fn load_all(disk: &Disk) -> Batch {
    let disk = disk.fork();
    disk.set_fault(None);
    let store = FolderStore::new(disk.clone()).without_thread(0);
    let text = |key| hold(&store, key).unwrap().text.unwrap();
    let entry = |key: &'static str| (key.to_owned(), text(key).map(|it| it.to_string()));
    let all = ["a", "b", "c", "d"].map(entry).into();
    disk.crash();
    all
}

fn with(old: &Batch, batch: &Batch) -> Batch {
    old.clone().into_iter().chain(batch.clone()).collect()
}

/// What may be found after a commit, given all that might have been found before it.
fn allowed_after(old: &[Batch], batch: &Batch, is_safe: bool) -> Vec<Batch> {
    let new = old.iter().map(|old| with(old, batch));
    new.chain(old.iter().filter(|_| !is_safe).cloned())
        .collect()
}

/// All that a game may load after a power cut. It is remembered, since many faults leave the same.
fn outcomes(disk: &Disk) -> BTreeSet<Batch> {
    thread_local!(static KNOWN: RefCell<BTreeMap<u64, BTreeSet<Batch>>> = RefCell::default());
    let fingerprint = disk.fingerprint();
    KNOWN
        .with_borrow(|known| known.get(&fingerprint).cloned())
        .unwrap_or_else(|| {
            let found: BTreeSet<_> = match &disk.after_power_cut()[..] {
                [only] => [load_all(only)].into(),
                survivors => survivors.iter().flat_map(outcomes).collect(),
            };
            KNOWN.with_borrow_mut(|known| known.insert(fingerprint, found.clone()));
            found
        })
}

#[track_caller]
fn assert_survives(disk: &Disk, allowed: &[Batch], context: impl std::fmt::Debug) {
    for found in outcomes(disk) {
        assert!(allowed.contains(&found), "{context:?} left {found:?}");
    }
}

/// Has a new program commit `batch` and stop at each step, and gives `then` the disk and every state
/// that it may be in.
fn commit_under_faults(disk: &Disk, old: &[Batch], batch: &Batch, then: &dyn Fn(&Disk, &[Batch])) {
    let run = |disk: &Disk, fault| {
        let store = store_on(disk);
        let writes = writes_for(&store, batch).unwrap();
        disk.set_fault(fault);
        commit_writes(&store, writes)
    };
    for fault in faults_of(disk, |disk| run(disk, None).unwrap()).filter(|it| it.is_lasting) {
        let disk = disk.fork();
        let allowed = allowed_after(old, batch, run(&disk, Some(fault)).is_ok());
        disk.set_fault(None);
        assert_survives(&disk, &allowed, fault);
        then(&disk, &allowed);
    }
}

fn old_disk() -> Disk {
    let disk = Disk::default();
    let old = batch(&[("a", Some("a0")), ("b", Some("b0")), ("c", Some("c0"))]);
    commit(&store_on(&disk), &old).unwrap();
    disk.sync_names().unwrap();
    disk
}

pub fn batches(version: &str) -> [Batch; 4] {
    let text = Some(version);
    [
        batch(&[("a", text)]),
        batch(&[("a", None)]),
        batch(&[("a", text), ("b", text)]),
        batch(&[("b", text), ("c", None), ("d", text)]),
    ]
}

pub fn many(count: usize, text: &str) -> Batch {
    let entry = |number| (format!("chest{number}"), Some(text.to_owned()));
    (0..count).map(entry).collect()
}

/// Runs `work` once for each different disk, since many faults leave the same.
fn once_for_each(work: impl Fn(&Disk, &[Batch])) -> impl Fn(&Disk, &[Batch]) {
    let seen = RefCell::new(BTreeSet::new());
    move |disk, allowed| {
        if seen
            .borrow_mut()
            .insert((disk.fingerprint(), allowed.to_vec()))
        {
            work(disk, allowed);
        }
    }
}

#[test]
fn two_failing_batches_in_a_row_never_mix() {
    let disk = old_disk();
    let second = once_for_each(|disk, allowed| {
        // The smallest and the largest: one needs no log, and the other has every kind of write.
        let [single, .., mixed] = batches("second");
        for second in [single, mixed] {
            commit_under_faults(disk, allowed, &second, &|_, _| {});
        }
    });
    for first in batches("first") {
        commit_under_faults(&disk, &[load_all(&disk)], &first, &second);
    }
}

#[test]
fn a_program_that_goes_on_after_a_failure_never_mixes_its_batches() {
    let start = old_disk();
    let old = load_all(&start);
    let pairs = batches("first").map(|first| batches("second").map(|it| (first.clone(), it)));
    for (first, second) in pairs.into_iter().flatten() {
        let play = |disk: &Disk, fault| {
            let store = store_on(disk);
            for key in ["a", "b", "c", "d"] {
                hold(&store, key).unwrap();
            }
            disk.set_fault(fault);
            let mut allowed = vec![old.clone()];
            for batch in [&first, &second] {
                allowed = allowed_after(&allowed, batch, commit(&store, batch).is_ok());
                assert_survives(disk, &allowed, fault);
            }
        };
        for fault in faults_of(&start, |disk| play(disk, None)) {
            play(&start.fork(), Some(fault));
        }
    }
}

#[test]
fn the_write_after_a_power_cut_keeps_what_was_read_after_it() {
    let disk = old_disk();
    let [.., first] = batches("first");
    let [single, ..] = batches("second");
    let recover = once_for_each(|disk, old| commit_under_faults(disk, old, &single, &|_, _| {}));
    commit_under_faults(&disk, &[load_all(&disk)], &first, &|disk, _| {
        for survivor in disk.after_power_cut() {
            recover(&survivor, &[load_all(&survivor)]);
        }
    });
}

/// Leaves `store` with a log whose files it has yet to sync.
fn commit_a_crowd(store: &FolderStore, disk: &Disk, batch: &Batch) {
    commit(store, &with(&many(10, "crowd"), batch)).unwrap();
    assert!(disk.names().iter().any(|it| it.ends_with(".pending")));
}

#[test]
fn a_commit_that_is_added_to_the_log_is_whole_and_spares_the_one_before() {
    let start = old_disk();
    let [.., first] = batches("first");
    let old = [with(&load_all(&start), &first)];
    for second in batches("second") {
        let play = |disk: &Disk, fault| {
            let store = FolderStore::new(disk.clone()).without_thread(0);
            commit_a_crowd(&store, disk, &first);
            disk.set_fault(fault);
            let is_safe = commit(&store, &second).is_ok();
            store.finish();
            allowed_after(&old, &second, is_safe)
        };
        for fault in faults_of(&start, |disk| drop(play(disk, None))) {
            let disk = start.fork();
            let allowed = play(&disk, Some(fault));
            for seed in 0..4 {
                let survivor = disk.after_seeded_power_cut(fault.step as u64 * 4 + seed);
                let found = load_all(&survivor);
                assert!(allowed.contains(&found), "{fault:?} left {found:?}");
                let store = store_on(&survivor);
                let has_text = |key: &String| read(&store, key).as_deref() == Some("crowd");
                assert!(many(10, "").keys().all(has_text), "{fault:?}");
            }
        }
    }
}

#[test]
fn a_log_that_is_never_idle_is_written_anew_before_it_grows_large() {
    let disk = Disk::default();
    let store = FolderStore::new(disk.clone()).without_thread(0);
    commit_a_crowd(&store, &disk, &Batch::new());
    let large = "x".repeat(1 << 20);
    for round in 0..20 {
        let last = with(&many(9, "again"), &batch(&[("a", Some(&large))]));
        commit(&store, &last).unwrap();
        let past_limit = disk.read(LOG, 17 << 20..(17 << 20) + 1).unwrap();
        assert_eq!(past_limit, Some(Vec::new()), "{round}");
    }
    let survivor = store_on(&disk.after_seeded_power_cut(1));
    assert_eq!(read(&survivor, "chest9").unwrap(), "crowd");
    assert!(read(&survivor, "a") == Some(large));
}

#[test]
fn a_neighbors_log_is_finished_by_whoever_comes_next_wherever_that_stops() {
    let disk = old_disk();
    let first_seat = store_on(&disk);
    hold(&first_seat, "other").unwrap();
    let [.., first] = batches("first");
    let new = with(&load_all(&disk), &first);
    let neighbor = FolderStore::new(disk.clone()).without_thread(0);
    commit_a_crowd(&neighbor, &disk, &first);
    let start = disk.after_seeded_power_cut(3);

    let recover = |disk: &Disk| drop(hold(&store_on(disk), "a"));
    for fault in faults_of(&start, recover) {
        let disk = start.fork();
        disk.set_fault(Some(fault));
        recover(&disk);
        let survivor = disk.after_seeded_power_cut(fault.step as u64);
        assert_eq!(load_all(&survivor), new, "{fault:?}");
    }
}

#[test]
fn a_neighbors_log_counts_in_a_copy_without_the_hidden_files_and_in_one_that_is_read_only() {
    let disk = old_disk();
    let first_seat = store_on(&disk);
    hold(&first_seat, "other").unwrap();
    let [.., first] = batches("first");
    let new = with(&load_all(&disk), &first);
    let neighbor = FolderStore::new(disk.clone()).without_thread(0);
    commit_a_crowd(&neighbor, &disk, &first);

    let copy = disk.after_seeded_power_cut(3);
    for name in copy.list().unwrap().iter().filter(|it| it.starts_with('.')) {
        copy.remove(name).unwrap();
    }

    assert_eq!(load_all(&copy), new);
    copy.set_writable("", false);
    assert_eq!(load_all(&copy), new);
}

#[test]
fn a_batch_of_format_1_is_finished_wherever_that_stops() {
    let start = old_disk();
    let new = with(&load_all(&start), &batches("first")[3]);
    let [b, c, d] = ["b", "c", "d"].map(file_name);
    let list = format!("replace {b}\nerase {c}\nreplace {d}\n");
    for (name, text) in [(&*b, "first"), (&format!("{d}.new"), "first"), (LOG, &list)] {
        start.write(name, text.as_bytes()).unwrap();
        start.sync_file(name).unwrap();
    }
    start.sync_names().unwrap();
    assert_eq!(load_all(&start), new);

    for second in batches("second") {
        commit_under_faults(&start, std::slice::from_ref(&new), &second, &|_, _| {});
    }
}

#[test]
fn a_finished_batch_leaves_only_its_saves() {
    assert_eq!(old_disk().names(), ["a", "b", "c"].map(file_name));
}

#[test]
fn a_damaged_list_names_no_file_outside_the_folder() {
    let disk = old_disk();
    disk.write(LOG, b"erase ../a.ron\n").unwrap();

    let failed = commit(&store_on(&disk), &batch(&[("a", None)])).unwrap_err();

    assert!(failed.error.to_string().contains(LOG), "{failed:?}");
}

#[test]
fn a_file_that_cannot_be_replaced_keeps_no_other_key_from_being_saved_or_handed_over() {
    let disk = old_disk();
    let (store, blocked) = (
        FolderStore::new(disk.clone()).without_thread(0),
        file_name("chest5"),
    );
    commit_a_crowd(&store, &disk, &batches("first")[2]);
    disk.set_writable(&blocked, false);
    store.finish();

    commit(&store, &batch(&[("b", Some("second"))])).unwrap();
    store.release(&Key::new("b"));
    store.finish();

    let other = store_on(&disk);
    assert_eq!(hold(&other, "b").unwrap().text, Ok(Some("second".into())));
    commit(&other, &batch(&[("b", Some("third"))])).unwrap();
    let survivor = store_on(&disk.after_seeded_power_cut(1));
    let texts = ["chest5", "b"].map(|key| read(&survivor, key).unwrap());
    assert_eq!(texts, ["crowd", "third"]);
}
