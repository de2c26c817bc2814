//! Saves in a browser's storage, which its tabs share.

use std::collections::BTreeMap;
use std::io;
use std::sync::{Arc, Mutex, MutexGuard};

use crate::support::*;

struct Site {
    entries: BTreeMap<String, String>,
    quota: usize,
    /// The changes that it takes before its tab crashes.
    changes_left: usize,
    is_blocked: bool,
    has_cleared_dead_locks: bool,
}

#[derive(Clone)]
struct Tab(Arc<Mutex<Site>>, &'static str);

impl Tab {
    fn first() -> Self {
        let site = Site {
            entries: BTreeMap::new(),
            quota: usize::MAX,
            changes_left: usize::MAX,
            is_blocked: false,
            has_cleared_dead_locks: true,
        };
        Self(Arc::new(Mutex::new(site)), "first")
    }

    fn second(&self) -> Self {
        Self(self.0.clone(), "second")
    }

    fn site(&self) -> MutexGuard<'_, Site> {
        self.0.lock().unwrap()
    }

    fn folder(&self) -> BrowserFolder<Self> {
        BrowserFolder::new(self.clone(), "/saves")
    }

    fn change(&self, change: impl FnOnce(&mut BTreeMap<String, String>)) -> io::Result<()> {
        let mut site = self.site();
        let mut entries = site.entries.clone();
        change(&mut entries);
        if size_of(&entries) > site.quota.max(size_of(&site.entries)) {
            return Err(io::ErrorKind::StorageFull.into());
        }
        if site.changes_left > 0 {
            (site.entries, site.changes_left) = (entries, site.changes_left - 1);
        }
        Ok(())
    }

    /// Ends it, and leaves its locks behind.
    fn crash(&self, program: impl Sized) {
        self.site().changes_left = 0;
        drop(program);
        let mut site = self.site();
        (site.changes_left, site.has_cleared_dead_locks) = (usize::MAX, false);
    }

    fn clear_locks(&self) {
        let mut site = self.site();
        (site.entries).retain(|name, _| !name.starts_with(Self::LOCK_PREFIX));
        site.has_cleared_dead_locks = true;
    }
}

fn size_of(entries: &BTreeMap<String, String>) -> usize {
    entries.iter().map(|it| it.0.len() + it.1.len()).sum()
}

impl BrowserTab for Tab {
    fn id(&self) -> io::Result<String> {
        match self.site().is_blocked {
            true => Err(io::ErrorKind::PermissionDenied.into()),
            false => Ok(self.1.into()),
        }
    }

    fn has_cleared_dead_locks(&self) -> bool {
        self.site().has_cleared_dead_locks
    }

    fn get(&self, name: &str) -> Option<String> {
        self.site().entries.get(name).cloned()
    }

    fn set(&self, name: &str, text: &str) -> io::Result<()> {
        self.change(|entries| drop(entries.insert(name.into(), text.into())))
    }

    fn remove(&self, name: &str) {
        self.change(|entries| drop(entries.remove(name))).unwrap();
    }

    fn names_after(&self, prefix: &str) -> Vec<String> {
        let rest = |name: &String| Some(name.strip_prefix(prefix)?.to_owned());
        self.site().entries.keys().filter_map(rest).collect()
    }

    fn pack(&self, bytes: &[u8]) -> Option<String> {
        Some(bytes.iter().copied().map(char::from).collect())
    }

    fn unpack(&self, text: &str) -> Option<Vec<u8>> {
        text.chars().map(|it| it.try_into().ok()).collect()
    }
}

fn commit_pair(store: &FolderStore, text: &str) -> bool {
    commit(store, &batch(&[("a", Some(text)), ("b", Some(text))])).is_ok()
}

/// What a page that is opened now finds under the keys of [`commit_pair`], which must agree.
fn pair_after_restart(tab: &Tab) -> String {
    tab.clear_locks();
    let store = store_on(&tab.second().folder());
    let [a, b] = ["a", "b"].map(|key| hold(&store, key).unwrap().text.unwrap().unwrap());
    assert_eq!(a, b);
    a.to_string()
}

#[test]
fn a_browsers_folder_conforms() {
    let store = store_on(&Tab::first().folder());
    assert_eq!(crate::stores::check(store), Ok(()));
}

#[test]
fn a_crash_at_any_step_leaves_all_of_a_batch_or_none() {
    let outcomes = (0..20).map(|changes| {
        let tab = Tab::first();
        let store = store_on(&tab.folder());
        assert!(commit_pair(&store, "old"));
        tab.site().changes_left = changes;
        commit_pair(&store, "new");
        tab.crash(store);
        pair_after_restart(&tab)
    });
    let mut outcomes: Vec<_> = outcomes.collect();
    outcomes.dedup();
    assert_eq!(outcomes, ["old", "new"]);
}

#[test]
fn whatever_room_is_left_a_batch_is_kept_exactly_if_it_was_reported() {
    let new = "n".repeat(600);
    let outcomes = (0..4000).step_by(50).map(|room| {
        let tab = Tab::first();
        let store = store_on(&tab.folder());
        assert!(commit_pair(&store, "old"));
        let used = size_of(&tab.site().entries);
        tab.site().quota = used + room;
        let is_saved = commit_pair(&store, &new);
        tab.crash(store);
        assert_eq!(pair_after_restart(&tab) == new, is_saved, "room {room}");
        is_saved
    });
    let mut outcomes: Vec<_> = outcomes.collect();
    outcomes.dedup();
    assert_eq!(outcomes, [false, true]);
}

#[test]
fn a_page_that_may_store_nothing_plays_and_says_that_it_cannot_save() {
    let tab = Tab::first();
    tab.site().is_blocked = true;
    assert!(store_on(&tab.folder()).check_writable().is_err());
    let game = Game::new(&tab.folder());
    let kept = game.keep("a");
    give(&kept.inventory, &COIN, 5);
    game.autosave();

    let events = game.hear(&kept);
    assert!(matches!(
        events.last(),
        Some(SaverEvent::Failed(SaveError::Io { .. }))
    ));
    assert!(!events.contains(&SaverEvent::Saved));
}

#[test]
fn a_new_page_loads_no_key_until_it_knows_whether_the_holder_lives() {
    let tab = Tab::first();
    let holder = store_on(&tab.folder());
    commit(&holder, &batch(&[("a", Some(&coins(5)))])).unwrap();
    tab.site().has_cleared_dead_locks = false;
    let game = Game::new(&tab.second().folder());
    let waiter = game.keep("a");
    game.tick(SECOND);
    assert!(!waiter.inventory.is_ready() && waiter.failures().is_empty());

    tab.site().has_cleared_dead_locks = true;
    game.tick(SECOND);
    assert_eq!(waiter.failures(), [SaveError::KeyInUse("a".into())]);

    drop(holder);
    game.tick(SECOND);
    assert_eq!(total(&waiter.inventory, &COIN), 5);
}

#[test]
fn after_a_crash_the_games_data_is_there_in_the_first_frame_and_is_saved_later() {
    let level = |number| data("level", number);
    let tab = Tab::first();
    let crashed = Game::open(&tab.folder());
    crashed.saves.set_data(level(1)).unwrap();
    crashed.saves.flush().unwrap();
    tab.crash(crashed);

    let game = Game::open(&tab.second().folder());
    assert_eq!(game.saves.data(), Ok(level(1)));
    game.saves.set_data(level(2)).unwrap();
    tab.clear_locks();
    game.saves.close().unwrap();
    assert_eq!(Game::open(&tab.folder()).saves.data(), Ok(level(2)));
}

#[test]
fn of_two_tabs_that_took_one_lock_only_the_later_writes() {
    let tab = Tab::first();
    let earlier = store_on(&tab.folder());
    assert!(commit_pair(&earlier, "old"));
    tab.clear_locks();
    let later = store_on(&tab.second().folder());
    assert!(commit_pair(&later, "later"));

    assert!(!commit_pair(&earlier, "earlier"));
    drop(earlier);
    assert!(commit_pair(&later, "later again"));
}

#[test]
fn a_damaged_entry_is_an_error_and_a_folder_lists_only_its_own_files() {
    let tab = Tab::first();
    let (outer, inner) = (tab.folder(), BrowserFolder::new(tab.clone(), "/saves/in/"));
    inner.write("b", b"").unwrap();
    outer.write("a", b"\0\xff").unwrap();
    outer.append("a", b"xy").unwrap();
    assert_eq!(outer.read("a", 1..3).unwrap().unwrap(), b"\xffx");
    assert_eq!(outer.list().unwrap(), ["a"]);

    for damaged in ["", "é", "*€"] {
        tab.set("ns_backpack.file:/saves/a", damaged).unwrap();
        assert!(outer.read("a", 0..9).is_err());
    }
}
