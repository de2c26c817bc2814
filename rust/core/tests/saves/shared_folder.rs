//! Several programs in one folder.

use crate::support::*;

fn in_use(key: &str) -> Result<Record, SaveError> {
    Err(SaveError::KeyInUse(key.into()))
}

fn text_in(store: &dyn Store, key: &str) -> String {
    hold(store, key).unwrap().text.unwrap().unwrap().to_string()
}

fn write(store: &dyn Store, key: &str, text: &str) -> Result<(), SaveError> {
    commit(store, &batch(&[(key, Some(text))])).map_err(|failed| failed.error)
}

#[test]
fn a_key_goes_back_and_forth_between_two_stores_on_a_real_folder() {
    let scratch = Scratch::new("shared");
    let stores = [(); 2].map(|()| FolderStore::new(Folder::new(&scratch.0)));
    for turn in 0..4 {
        let (holder, other) = (&stores[turn % 2], &stores[1 - turn % 2]);
        write(holder, "a", &turn.to_string()).unwrap();
        assert_eq!(hold(other, "a"), in_use("a"));

        holder.release(&Key::new("a"));
        holder.finish();

        assert_eq!(text_in(other, "a"), turn.to_string());
    }
}

#[test]
fn a_second_game_says_that_the_key_is_in_use_and_loads_when_the_first_has_let_go() {
    let disk = Disk::default();
    let (first, second) = (Game::new(&disk), Game::new(&disk));
    let (holder, waiter) = (first.keep("a"), second.keep("a"));
    give(&holder.inventory, &COIN, 5);
    let in_use = SaveError::KeyInUse("a".into());
    assert_eq!(second.hear(&waiter), [SaverEvent::Failed(in_use)]);
    assert!(!waiter.inventory.is_ready());

    drop(holder);
    first.saves.flush().unwrap();
    second.tick(SECOND);

    assert_eq!(total(&waiter.inventory, &COIN), 5);
}

#[test]
fn the_keys_of_a_program_that_has_crashed_are_free() {
    let disk = Disk::default();
    let doomed = disk.for_another_program();
    let (holder, other) = (store_on(&doomed), store_on(&disk));
    write(&holder, "a", "1").unwrap();
    assert_eq!(hold(&other, "a"), in_use("a"));

    doomed.crash();

    assert_eq!(text_in(&other, "a"), "1");
    assert_eq!(hold(&store_on(&disk), "a"), in_use("a"));
}

#[test]
fn a_released_key_is_kept_while_the_log_could_still_overwrite_it() {
    let disk = Disk::default();
    let doomed = disk.for_another_program();
    let holder = FolderStore::new(doomed.clone()).without_thread(0);
    let crowd = (0..20).map(|number| (number.to_string(), Some("old".to_owned())));
    commit(&holder, &crowd.collect()).unwrap();
    holder.release(&Key::new("7"));
    let other = store_on(&disk);
    assert_eq!(hold(&other, "7"), in_use("7"));

    doomed.crash();
    write(&other, "7", "new").unwrap();

    assert_eq!(text_in(&store_on(&disk.fork()), "7"), "new");
}

#[test]
fn a_list_of_keys_stays_short_and_right_however_many_come_and_go() {
    let disk = Disk::default();
    let (busy, other) = (store_on(&disk), store_on(&disk));
    hold(&busy, "kept").unwrap();
    for number in 0..1_500 {
        let key = number.to_string();
        hold(&busy, &key).unwrap();
        assert_eq!(hold(&other, &key), in_use(&key));
        busy.release(&Key::new(&key));
        busy.poll();
    }
    assert_eq!(hold(&other, "kept"), in_use("kept"));
    assert!(hold(&other, "0").is_ok() && hold(&other, "1499").is_ok());
    let list = disk.read(".seat0.keys", 0..usize::MAX).unwrap().unwrap();
    assert!(list.len() < 50_000, "{}", list.len());
}

#[test]
fn a_read_only_folder_is_read_and_is_written_once_it_can_be() {
    let disk = Disk::default();
    plant(&disk, "a", "1");
    disk.set_writable("", false);
    let store = store_on(&disk);
    assert_eq!(text_in(&store, "a"), "1");
    assert_eq!(store.keys(), Ok(vec![Key::new("a")]));
    let writes = writes_for(&store, &batch(&[("a", Some("2"))])).unwrap();
    assert!(commit_writes(&store, writes.clone()).is_err());

    disk.set_writable("", true);

    assert_eq!(commit_writes(&store, writes), Ok(()));
    assert_eq!(hold(&store_on(&disk), "a"), in_use("a"));
}

#[test]
fn a_folder_that_becomes_read_only_is_still_read() {
    let disk = Disk::default();
    plant(&disk, "b", "1");
    let store = store_on(&disk);
    write(&store, "a", "1").unwrap();

    disk.set_writable("", false);

    assert_eq!(text_in(&store, "b"), "1");
    assert_eq!(store.keys().unwrap().len(), 2);
}

#[test]
fn a_key_that_could_not_be_claimed_never_overwrites_what_another_has_written_since() {
    for has_seat in [false, true] {
        let disk = Disk::default();
        let store = store_on(&disk);
        if has_seat {
            hold(&store, "other").unwrap();
        }
        disk.fill_up();
        let writes = writes_for(&store, &batch(&[("a", Some("stale"))])).unwrap();
        disk.set_fault(None);
        let other = store_on(&disk);
        write(&other, "a", "new").unwrap();
        let refused = commit_writes(&store, writes.clone()).unwrap_err();
        assert_eq!(refused.error, SaveError::KeyInUse("a".into()));
        assert_eq!(refused.key, Some(Key::new("a")));
        drop(other);

        let refused = commit_writes(&store, writes).unwrap_err();

        assert_eq!(refused.error, SaveError::Conflict("a".into()));
        assert_eq!(text_in(&store, "a"), "new");
        write(&store, "a", "after loading again").unwrap();
    }
}

#[test]
fn a_key_that_was_released_on_a_full_disk_is_free_after_the_next_write() {
    let disk = Disk::default();
    let store = store_on(&disk);
    write(&store, "a", "1").unwrap();
    write(&store, "b", "1").unwrap();
    disk.fill_up();
    store.release(&Key::new("a"));
    store.finish();
    disk.set_fault(None);

    write(&store, "b", "2").unwrap();

    assert_eq!(text_in(&store_on(&disk), "a"), "1");
}
