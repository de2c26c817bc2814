//! Which of the programs that share a folder holds which key.
//!
//! Each program locks the first numbered seat that is free, and lists its keys in a file beside the
//! lock. The system ends a lock when its program does, so the list of an unlocked seat means
//! nothing. A lock for each key would need more open files than a system allows.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::sync::Arc;

use super::log::{self, log_name};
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
    /// It has crashed, and this is why the saves of `ids` are still in its log.
    failure: Option<SaveError>,
}

impl Neighbor {
    /// Finishes what a crash has left in a vacant seat's log.
    fn recover(storage: &Arc<dyn Storage>, seat: usize) -> Result<Self, SaveError> {
        let in_log = |cause| SaveError::Unreadable {
            file: storage.describe(&log_name(seat)),
            cause: Box::new(cause),
        };
        let mut writer = FolderWriter::open(storage, seat).map_err(in_log)?;
        let failure = writer.finish().err().map(in_log);
        let ids = writer.log.keys().map(|key| key.id().to_owned()).collect();
        Ok(Self {
            ids,
            failure,
            ..Self::default()
        })
    }

    fn read_on(&mut self, storage: &dyn Storage, seat: usize) -> Result<(), SaveError> {
        let edition = edition(storage, seat)?.unwrap_or(0);
        if self.edition != edition || self.failure.is_some() {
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
                Some(("+", id)) => self.ids.insert(id.to_owned()),
                Some(("-", id)) => self.ids.remove(id),
                _ => false,
            };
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
    neighbors: BTreeMap<usize, Neighbor>,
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
        let mut seat = Self {
            storage: storage.clone(),
            number,
            lock: Some(lock),
            keys: BTreeSet::new(),
            lines: None,
            neighbors: BTreeMap::new(),
        };
        // First, since on a full disk every load comes here, and must not read the whole log.
        seat.write_list()?;
        let others = log::seats_with_log(&**storage)?
            .into_iter()
            .chain(0..number);
        let others = others.filter(|other| *other != number);
        seat.neighbors = others.map(|other| (other, Neighbor::default())).collect();
        let writer = FolderWriter::open(storage, number)?;
        seat.hold(&Vec::from_iter(writer.log.keys().cloned()))?;
        Ok((seat, writer))
    }

    pub fn vacate(&mut self) {
        self.lock = None;
    }

    pub fn keys(&self) -> &BTreeSet<Key> {
        &self.keys
    }

    /// [`SaveError::Io`] means that no other program is known to hold the key.
    pub fn claim(&mut self, key: &Key) -> Result<(), SaveError> {
        if self.keys.contains(key) {
            return Ok(());
        }
        let _folder = lock_folder(&*self.storage)?;
        self.read_neighbors()?;
        let in_use = || SaveError::KeyInUse(key.to_string());
        match self.neighbors.values().find(|it| it.ids.contains(key.id())) {
            Some(holder) => Err(holder.failure.clone().unwrap_or_else(in_use)),
            None => self.hold(std::slice::from_ref(key)),
        }
    }

    /// If the list cannot be written, a later call does that.
    pub fn release(&mut self, keys: &[Key]) {
        if keys.is_empty() && self.lines.is_some() {
            return;
        }
        for key in keys {
            self.keys.remove(key);
        }
        let noted = lock_folder(&*self.storage).and_then(|_folder| self.note('-', keys));
        self.lines = self.lines.filter(|_| noted.is_ok());
    }

    /// Finishes the commits of programs that have crashed.
    pub fn recover_neighbors(&mut self) -> Result<(), SaveError> {
        let _folder = lock_folder(&*self.storage)?;
        self.read_neighbors()?;
        let failure = self.neighbors.values().find_map(|it| it.failure.clone());
        failure.map_or(Ok(()), Err)
    }

    fn hold(&mut self, keys: &[Key]) -> Result<(), SaveError> {
        self.keys.extend(keys.iter().cloned());
        self.note('+', keys).inspect_err(|_| {
            for key in keys {
                self.keys.remove(key);
            }
        })
    }

    fn read_neighbors(&mut self) -> Result<(), SaveError> {
        let storage = &*self.storage;
        // Seats are taken in order, so a newcomer has the first one that is unknown.
        for seat in (0..).filter(|seat| *seat != self.number) {
            if !self.neighbors.contains_key(&seat) && edition(storage, seat)?.is_none() {
                break;
            }
            self.neighbors.entry(seat).or_default();
        }
        for (&seat, neighbor) in &mut self.neighbors {
            match storage.check("write to", "", storage.try_lock(&lock_name(seat)))? {
                None => neighbor.read_on(storage, seat)?,
                Some(_vacant) => *neighbor = Neighbor::recover(&self.storage, seat)?,
            }
        }
        Ok(())
    }

    fn note(&mut self, sign: char, keys: &[Key]) -> Result<(), SaveError> {
        let lines = self.lines.take().map(|lines| lines + keys.len());
        if lines.is_none_or(|lines| lines > 2 * self.keys.len() + SLACK_LINES) {
            return self.write_list();
        }
        let (name, text) = (list_name(self.number), list_text(sign, keys));
        // Someone may have removed the list.
        match self.storage.append(&name, text.as_bytes()) {
            Ok(()) => self.lines = lines,
            Err(_) => self.write_list()?,
        }
        Ok(())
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
