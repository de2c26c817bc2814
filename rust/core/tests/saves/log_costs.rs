//! What a folder's commits cost, and in which order they end.

use crate::log::{batches, many};
use crate::support::*;

#[test]
fn a_batch_of_any_size_is_safe_after_two_syncs() {
    for count in [2, 2_000] {
        let disk = Disk::default();
        let store = FolderStore::new(disk.clone()).without_thread(1);
        store.commit(CommitId(1), writes_for(&store, &many(count, "x")).unwrap());
        while disk.syncs() < 2 {
            store.poll();
        }
        assert_eq!(disk.syncs(), 2);

        let survivor = store_on(&disk.after_seeded_power_cut(7));

        let has_text = |key: &String| read(&survivor, key).as_deref() == Some("x");
        assert!(many(count, "").keys().all(has_text));
    }
}

#[test]
fn a_large_batch_is_reported_before_its_files_are_synced() {
    let disk = Disk::default();
    let store = FolderStore::new(disk.clone()).without_thread(0);
    commit(&store, &many(2_000, "x")).unwrap();
    assert!(disk.syncs() <= 3, "{}", disk.syncs());
}

#[test]
fn starting_after_a_crash_reads_in_proportion_to_the_batch() {
    let cost = |count| {
        let (disk, batch) = (Disk::default(), many(count, "x"));
        let crashed = FolderStore::new(disk.clone()).without_thread(0);
        commit(&crashed, &batch).unwrap();
        let disk = disk.after_seeded_power_cut(1);
        let store = FolderStore::new(disk.clone()).without_thread(1);
        for key in batch.keys() {
            assert_eq!(hold(&store, key).unwrap().text, Ok(Some("x".into())));
            store.poll();
        }
        store.finish();
        [disk.reads(), disk.bytes_read(), disk.steps()]
    };
    for (small, large) in cost(200).into_iter().zip(cost(800)) {
        assert!(large <= 5 * small, "{small} for 200, {large} for 800");
    }
}

#[test]
fn a_small_commit_overtakes_a_large_one_at_any_stage() {
    for head_start in [0, 50, 150] {
        let store = FolderStore::new(Disk::default()).without_thread(1);
        store.commit(CommitId(1), writes_for(&store, &many(100, "x")).unwrap());
        (0..head_start).for_each(|_| assert_eq!(store.poll(), []));
        store.commit(CommitId(2), writes_for(&store, &batches("y")[2]).unwrap());

        let done: Vec<_> = (0..16).flat_map(|_| store.poll()).collect();

        assert_eq!(done, [(CommitId(2), Ok(()))]);
    }
}

#[test]
fn a_stream_of_small_commits_does_not_starve_a_large_one() {
    let store = FolderStore::new(Disk::default()).without_thread(1);
    let small = || writes_for(&store, &batches("y")[2]).unwrap();
    store.commit(CommitId(0), writes_for(&store, &many(50, "x")).unwrap());
    let other = || writes_for(&store, &batch(&[("c", Some("y")), ("d", None)])).unwrap();
    store.commit(CommitId(1), small());
    store.commit(CommitId(2), other());
    for (id, result) in (0..2_000).flat_map(|_| store.poll()) {
        assert_eq!(result, Ok(()));
        match id.0 {
            0 => return,
            1 => store.commit(id, small()),
            _ => store.commit(id, other()),
        }
    }
    panic!("the large commit never ended");
}
