//! Follows the true inventories, and turns what they do into the [`History`] of their keys.

use std::collections::BTreeMap;
use std::rc::Rc;

use ns_backpack_core::*;

use super::contents::{Contents, Lot};
use super::history::{Account, History, Version};
use crate::stage::{Floor, Node, SERVER};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Standing {
    Waiting,
    /// It died while it waited, and has nothing to do with its key.
    Stillborn,
    Playing,
    Corpse,
}

struct Holder {
    account: Account,
    inventory: Inventory,
    floor: Option<Rc<Floor>>,
    standing: Standing,
    contents: Contents,
    /// While the server does not save it: the saves that have given up what it holds.
    causes: BTreeMap<Account, usize>,
}

impl Holder {
    fn look(&self) -> Contents {
        match &self.floor {
            Some(floor) => Contents::of(&floor.drops()),
            None if self.standing == Standing::Corpse => {
                Contents::placed_in(std::slice::from_ref(&self.inventory))
            }
            None => Contents::of(std::slice::from_ref(&self.inventory)),
        }
    }
}

/// One holder's part in a change, with its new version if the server keeps that.
type Party = (usize, Option<Version>);

#[derive(Default)]
pub struct Ledger {
    pub history: History,
    holders: Vec<Holder>,
    /// What game code has made or destroyed since the last check.
    declared: BTreeMap<Lot, i64>,
    /// The inventories that each craft since then has changed.
    together: Vec<Vec<Inventory>>,
    /// How often an inventory has changed.
    pub changes: u64,
}

impl Ledger {
    pub fn follow(&mut self, account: Account, node: &Node) {
        self.holders.push(Holder {
            account,
            inventory: node.inventory.clone(),
            floor: node.floor.clone(),
            standing: Standing::Waiting,
            contents: Contents::default(),
            causes: BTreeMap::new(),
        });
        self.notice_load(self.holders.len() - 1);
    }

    /// Call it before the node is freed.
    pub fn forget(&mut self, node: &Node) {
        self.holders.retain(|it| it.inventory != node.inventory);
    }

    /// Its units are still counted, as requests that are on their way may move them.
    pub fn stop_saving(&mut self, inventory: &Inventory) {
        let mut holders = self.holders.iter_mut();
        let holder = holders.find(|it| it.inventory == *inventory).unwrap();
        holder.standing = Standing::Corpse;
        holder.contents = holder.look();
    }

    pub fn standing(&self, node: &Node) -> Option<Standing> {
        let mut holders = self.holders.iter();
        Some(holders.find(|it| it.inventory == node.inventory)?.standing)
    }

    /// The keys that are in play.
    pub fn playing(&self) -> Vec<Account> {
        let holders = self.holders.iter();
        let playing = holders.filter(|it| it.standing == Standing::Playing);
        playing.map(|it| it.account.clone()).collect()
    }

    pub fn declare(&mut self, lot: Lot, units: i64) {
        *self.declared.entry(lot).or_default() += units;
    }

    /// No crash may leave one of these changed without the others.
    pub fn declare_together(&mut self, inventories: Vec<Inventory>) {
        self.together.push(inventories);
    }

    /// A death leaves the key only what is `kept`, and a second life gives it what the body holds.
    pub fn note_life(&mut self, node: &Node, is_alive: bool, kept: Contents) {
        let mut holders = self.holders.iter_mut();
        let holder = holders.find(|it| it.inventory == node.inventory).unwrap();
        holder.standing = match (holder.standing, is_alive) {
            (Standing::Waiting, false) => Standing::Stillborn,
            (Standing::Stillborn, true) => Standing::Waiting,
            (Standing::Playing, false) => {
                holder.contents.shift(&kept, -1);
                let erased = self.history.push(&holder.account, kept);
                holder
                    .causes
                    .extend((erased.0.0 == SERVER).then_some(erased));
                Standing::Corpse
            }
            (Standing::Corpse, true) => {
                holder.contents.shift(&kept, 1);
                let version = self.history.push(&holder.account, holder.contents.clone());
                if holder.account.0 == SERVER {
                    for cause in std::mem::take(&mut holder.causes) {
                        self.history.require(&version, &cause);
                    }
                }
                Standing::Playing
            }
            (standing, _) => panic!("{standing:?} cannot become {is_alive}"),
        };
    }

    /// A slot has put these keys back, all in one step.
    pub fn rewind(&mut self, states: BTreeMap<Account, Contents>) {
        for holder in &mut self.holders {
            holder.causes.clear();
            let is_playing = holder.standing == Standing::Playing;
            if let Some(state) = states.get(&holder.account).filter(|_| is_playing) {
                assert_eq!(&holder.look(), state, "{:?} from a slot", holder.account);
                holder.contents = state.clone();
            }
        }
        // One that looks the same may not have been written.
        let mut changed = states;
        changed.retain(|account, state| state != self.history.newest(account));
        let push = |(account, state)| self.history.push(&account, state);
        let versions: Vec<_> = changed.into_iter().map(push).collect();
        self.history.bind(&versions);
    }

    /// Notes what has changed. No unit may have come or gone unless that was declared.
    pub fn check(&mut self) {
        let mut flows = BTreeMap::<Lot, [Vec<Party>; 2]>::new();
        let (declared, mut versions) = (self.declared.clone(), Vec::new());
        for index in 0..self.holders.len() {
            self.notice_load(index);
            let holder = &mut self.holders[index];
            if !matches!(holder.standing, Standing::Playing | Standing::Corpse) {
                continue;
            }
            let contents = holder.look();
            if contents == holder.contents {
                continue;
            }
            let version = (holder.standing == Standing::Playing)
                .then(|| self.history.push(&holder.account, contents.clone()))
                .filter(|_| holder.account.0 == SERVER);
            for (lot, units) in contents.gains(&holder.contents) {
                *self.declared.entry(lot).or_default() -= units;
                flows.entry(lot).or_default()[usize::from(units > 0)]
                    .push((index, version.clone()));
            }
            versions.extend(version.map(|it| (holder.inventory.clone(), it)));
            holder.contents = contents;
            self.changes += 1;
        }
        self.declared.retain(|_, units| *units != 0);
        assert!(self.declared.is_empty(), "lost: {:?}", self.declared);
        for inventories in std::mem::take(&mut self.together) {
            let parties = versions.iter().filter(|(it, _)| inventories.contains(it));
            self.history
                .bind(&Vec::from_iter(parties.map(|(_, it)| it.clone())));
        }
        // With several on both sides, or with units that came or went, nothing tells who gave to whom.
        flows.retain(|lot, _| !declared.contains_key(lot));
        let is_plain = |flow: &&[Vec<Party>; 2]| flow.iter().any(|side| side.len() == 1);
        for [givers, takers] in flows.values().filter(is_plain) {
            for giver in givers {
                (takers.iter()).for_each(|taker| self.note_exchange(giver, taker));
            }
        }
    }

    fn notice_load(&mut self, index: usize) {
        let holder = &self.holders[index];
        if holder.standing != Standing::Waiting || !holder.inventory.is_ready() {
            return;
        }
        let (account, contents) = (&holder.account, holder.look());
        let is_rival = |it: &Holder| it.standing == Standing::Playing && it.account == *account;
        let has_rival = self.holders.iter().any(is_rival);
        assert!(!has_rival, "{account:?} is in play twice");
        self.history.check_load(account, contents.clone());
        let holder = &mut self.holders[index];
        (holder.standing, holder.contents) = (Standing::Playing, contents);
    }

    fn note_exchange(&mut self, giver: &Party, taker: &Party) {
        match (&giver.1, &taker.1) {
            (Some(given), Some(taken)) => self.history.bind(&[given.clone(), taken.clone()]),
            (Some(given), None) => self.holders[taker.0].causes.extend([given.clone()]),
            (None, Some(taken)) => {
                for cause in self.holders[giver.0].causes.clone() {
                    self.history.require(taken, &cause);
                }
            }
            (None, None) => {}
        }
    }
}
