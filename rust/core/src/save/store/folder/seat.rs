//! Which of the programs that share a folder holds which key.
//!
//! Each program locks the first numbered seat that is free, and lists its keys in a file beside the
//! lock. The system ends a lock when its program does, so the list of an unlocked seat means
//! nothing. A lock for each key would need more open files than a system allows.

use std::collections::{BTreeSet, HashSet};
use std::sync::Arc;

use super::storage::{FOLDER_LOCK, LockGuard, Storage};
use super::writer::FolderWriter;
use crate::save::SaveError;
use crate::save::store::Key;

/// Lines that a list may have beyond twice its keys, before it is written anew.
const SLACK_LINES: usize = 1024;
/// A list begins with its edition in this many digits, which changes when it is written anew.
const EDITION_DIGITS: usize = 20;

fn lock_name(seat: usize) -> String {
    format!(".seat{seat}.lock")
}

fn list_name(seat: usize) -> String {
    format!(".seat{seat}.keys")
}

/// The edition of a seat's list; `None` if nobody has ever had the seat.
fn edition(storage: &dyn Storage, seat: usize) -> Result<Option<u64>, SaveError> {
    let digits = storage.read_bytes(&list_name(seat), 0..EDITION_DIGITS)?;
    Ok(digits.map(|digits| String::from_utf8_lossy(&digits).parse().unwrap_or(0)))
}

/// Another program's list, as far as it has been read.
#[derive(Default)]
struct Neighbor {
    edition: u64,
    read_bytes: usize,
    ids: HashSet<String>,
}

impl Neighbor {
    fn read_on(
        &mut self,
        storage: &dyn Storage,
        seat: usize,
        edition: u64,
    ) -> Result<(), SaveError> {
        if self.edition != edition {
            *self = Self {
                edition,
                ..Self::default()
            };
        }
        let bytes = storage
            .read_bytes(&list_name(seat), self.read_bytes..usize::MAX)?
            .unwrap_or_default();
        self.read_bytes += bytes.len();
        for line in String::from_utf8_lossy(&bytes).lines() {
            match line.split_at_checked(1) {
                Some(("+", id)) => self.ids.insert(id.to_owned()), Some(("-", id)) => self.ids.remove(id), _ => false };
        }
        Ok(())
    }
}

/// This program's place in a folder.
pub(super) struct Seat {
    storage: Arc<dyn Storage>,
    number: usize,
    lock: Option<LockGuard>,
    keys: BTreeSet<Key>,
    /// The lines in its list; `None` if a write has failed, so that it is out of date.
    lines: Option<usize>,
    /// By their seat.
    neighbors: Vec<Neighbor>,
}

impl Seat {
    /// Takes the first free seat. It holds the keys that a crash has left in that seat's log.
    pub fn take(storage: &Arc<dyn Storage>) -> Result<(Self, FolderWriter), SaveError> {
        let _folder = lock_folder(&**storage)?;
        let mut number = 0;
        let lock = loop {
            match storage.check("write to", "", storage.try_lock(&lock_name(number)))? {
                Some(lock) => break lock,
                None => number += 1,
            }
        };
        let writer = FolderWriter::open(storage, number)?;
        let keys = super::lock(&writer.unplaced()).keys().cloned().collect();
        let mut seat = Self {
            storage: storage.clone(),
            number,
            lock: Some(lock),
            keys,
            lines: None,
            neighbors: Vec::new(),
        };
        seat.write_list()?;
        Ok((seat, writer))
    }

    pub fn vacate(&mut self) {
        self.lock = None;
    }

    pub fn keys(&self) -> &BTreeSet<Key> {
        &self.keys
    }

    pub fn claim(&mut self, key: &Key) -> Result<(), SaveError> {
        if self.keys.contains(key) {
            return Ok(());
        }
        let _folder = lock_folder(&*self.storage)?;
        self.read_neighbors()?;
        if self.neighbors.iter().any(|it| it.ids.contains(key.id())) {
            return Err(SaveError::KeyInUse(key.to_string()));
        }
        self.keys.insert(key.clone());
        self.note('+', std::slice::from_ref(key));
        Ok(())
    }

    pub fn release(&mut self, keys: &[Key]) {
        for key in keys { self.keys.remove(key); }
        match lock_folder(&*self.storage) {
            Ok(_folder) => self.note('-', keys),
            Err(_) => self.lines = None,
        }
    }

    /// Finishes the commits of programs that have crashed.
    pub fn recover_neighbors(&mut self) -> Result<(), SaveError> {
        let _folder = lock_folder(&*self.storage)?;
        self.read_neighbors()
    }

    /// A full disk must not keep a game from loading, but nothing is written until the others can
    /// tell that the key is held.
    pub fn check_listed(&mut self) -> Result<(), SaveError> {
        if self.lines.is_some() {
            return Ok(());
        }
        let _folder = lock_folder(&*self.storage)?;
        self.read_neighbors()?;
        let is_taken = |key: &&Key| self.neighbors.iter().any(|it| it.ids.contains(key.id()));
        match self.keys.iter().find(is_taken) {
            Some(key) => Err(SaveError::KeyInUse(key.to_string())),
            None => self.write_list(),
        }
    }

    fn read_neighbors(&mut self) -> Result<(), SaveError> {
        let storage = &*self.storage;
        for seat in (0..).filter(|seat| *seat != self.number) {
            let Some(edition) = edition(storage, seat)? else {
                break;
            };
            self.neighbors
                .resize_with(self.neighbors.len().max(seat + 1), Neighbor::default);
            match storage.check("write to", "", storage.try_lock(&lock_name(seat)))? {
                None => self.neighbors[seat].read_on(storage, seat, edition)?,
                Some(_vacant) => {
                    self.neighbors[seat] = Neighbor::default();
                    FolderWriter::open(&self.storage, seat)?.finish()?;
                }
            }
        }
        Ok(())
    }

    fn note(&mut self, sign: char, keys: &[Key]) {
        let Some(lines) = self.lines.take().map(|lines| lines + keys.len()) else {
            return;
        };
        if lines > 2 * self.keys.len() + SLACK_LINES {
            return drop(self.write_list());
        }
        let text = list_text(sign, keys);
        let appended = self
            .storage
            .append(&list_name(self.number), text.as_bytes());
        self.lines = appended.ok().map(|()| lines);
    }

    fn write_list(&mut self) -> Result<(), SaveError> {
        let (storage, name) = (&*self.storage, list_name(self.number));
        let edition = edition(storage, self.number)?.unwrap_or(0).wrapping_add(1);
        let text = format!("{edition:0EDITION_DIGITS$}\n{}", list_text('+', &self.keys));
        storage.stage(&name, text.as_bytes())?;
        storage.place(&name, true)?;
        self.lines = Some(self.keys.len());
        Ok(())
    }
}

fn lock_folder(storage: &dyn Storage) -> Result<LockGuard, SaveError> {
    storage.check("write to", "", storage.lock(FOLDER_LOCK))
}

fn list_text<'a>(sign: char, keys: impl IntoIterator<Item = &'a Key>) -> String {
    keys.into_iter()
        .map(|key| format!("{sign}{}\n", key.id()))
        .collect()
}
