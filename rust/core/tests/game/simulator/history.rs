//! Every state that each key has had since its machine started, and which of them a restart may find.

use std::collections::BTreeMap;

use super::contents::Contents;

/// A key on the disk of one machine.
pub type Account = (usize, String);

/// One state of an account, by its place in the history.
pub type Version = (Account, usize);

struct States {
    states: Vec<Contents>,
    /// The oldest that a crash may leave.
    on_disk: usize,
    /// The oldest that a client may have after its link breaks.
    received: usize,
    /// The link has broken, so the client may lack the newest.
    is_cut_off: bool,
}

impl States {
    fn new(first: Contents) -> Self {
        Self {
            states: vec![first],
            on_disk: 0,
            received: 0,
            is_cut_off: false,
        }
    }

    fn newest(&self) -> usize {
        self.states.len() - 1
    }

    #[track_caller]
    fn find(&self, account: &Account, found: &Contents, oldest: usize, why: &str) -> usize {
        let allowed = &self.states[oldest..];
        let position = allowed.iter().position(|state| state == found);
        oldest + position.unwrap_or_else(|| panic!("{account:?} {why}: {found:?} in {allowed:?}"))
    }
}

#[derive(Default)]
pub struct History {
    accounts: BTreeMap<Account, States>,
    /// A disk that has the first, or a later state of that key, must have the second or a later one.
    needs: Vec<(Version, Version)>,
}

impl History {
    fn states(&mut self, account: &Account) -> &mut States {
        let blank = || States::new(Contents::default());
        self.accounts.entry(account.clone()).or_insert_with(blank)
    }

    pub fn accounts(&self, machine: usize) -> Vec<Account> {
        let accounts = self.accounts.keys().filter(|it| it.0 == machine);
        accounts.cloned().collect()
    }

    pub fn newest(&self, account: &Account) -> &Contents {
        self.accounts[account].states.last().unwrap()
    }

    pub fn push(&mut self, account: &Account, contents: Contents) -> Version {
        let states = self.states(account);
        states.states.push(contents);
        (account.clone(), states.newest())
    }

    /// No crash may leave `effect` without `cause`.
    pub fn require(&mut self, effect: &Version, cause: &Version) {
        self.needs.push((effect.clone(), cause.clone()));
    }

    /// No crash may leave one of these without the others.
    pub fn bind(&mut self, versions: &[Version]) {
        for pair in versions.windows(2) {
            self.require(&pair[0], &pair[1]);
            self.require(&pair[1], &pair[0]);
        }
    }

    /// A node has loaded `found`.
    pub fn check_load(&mut self, account: &Account, found: Contents) {
        let states = self.states(account);
        if !std::mem::take(&mut states.is_cut_off) {
            states.find(account, &found, states.newest(), "loaded wrongly");
            return;
        }
        states.find(account, &found, states.received, "lost what it had got");
        states.states.push(found);
        states.received = states.newest();
    }

    /// The game was told that `saved` is on the disk.
    pub fn acknowledge(&mut self, account: &Account, saved: &Contents) {
        let states = self.states(account);
        // The news may come late, when a newer state is known to be there.
        let is_late = !states.states[states.on_disk..].contains(saved);
        let oldest = if is_late { 0 } else { states.on_disk };
        let position = states.find(account, saved, oldest, "saved a wrong state");
        states.on_disk = states.on_disk.max(position);
    }

    /// All that the machine knows of the key must be on its disk.
    pub fn acknowledge_all(&mut self, account: &Account) {
        let states = self.states(account);
        if !states.is_cut_off {
            states.received = states.newest();
        }
        let (known, before) = (states.received, states.on_disk);
        states.on_disk = before.max(known);
        // A key that is back at what its disk has need not be written, and then takes no partner along.
        if known > before && states.states[known] == states.states[before] {
            self.needs.retain(|(effect, _)| effect.0 != *account);
        }
    }

    pub fn is_cut_off(&self, account: &Account) -> bool {
        self.accounts[account].is_cut_off
    }

    pub fn set_cut_off(&mut self, account: &Account, is_cut_off: bool) {
        self.states(account).is_cut_off = is_cut_off;
    }

    /// Checks what a machine finds when it starts, and begins its history anew from there. Tells
    /// whether that is older than what it had.
    pub fn audit(&mut self, found: BTreeMap<Account, Contents>) -> bool {
        let find = |account: &Account, oldest, why: &str| {
            self.accounts[account].find(account, &found[account], oldest, why)
        };
        let oldest = |it| find(it, self.accounts[it].on_disk, "lost what was saved");
        let mut positions: BTreeMap<_, _> = found.keys().map(|it| (it, oldest(it))).collect();
        // States can repeat, so it takes the oldest that fit, and later ones only where it must.
        loop {
            let has = |(account, at): &Version| positions.get(account).map(|it| it >= at);
            let is_unmet =
                |need: &&(_, _)| (has(&need.0), has(&need.1)) == (Some(true), Some(false));
            let Some((effect, (account, at))) = self.needs.iter().find(is_unmet) else {
                break;
            };
            let why = format!("was left behind by {effect:?}");
            positions.insert(account, find(account, *at, &why));
        }
        let is_older = found.iter().any(|(account, it)| it != self.newest(account));
        self.needs.retain(|(it, _)| !found.contains_key(&it.0));
        let anew = found.into_iter().map(|(key, it)| (key, States::new(it)));
        self.accounts.extend(anew);
        is_older
    }
}
