//! The write-ahead log: what makes many files change in one step, for a fixed number of syncs.
//!
//! A commit counts once all of its texts are in the log. The files follow, and when they are on the
//! disk too, the log is removed. Whoever finds a log after a crash does the rest.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;
use std::io::{self, ErrorKind};

use xxhash_rust::xxh3::xxh3_64;

use super::storage::{Storage, staged_name};
use crate::limits;
use crate::save::SaveError;
use crate::save::store::{Key, SaveText};

const HEADER: &str = "ns_backpack log 2\n";
/// What a log may grow by before what is finished is left out of it.
const SLACK_BYTES: usize = 16 << 20;

/// Texts by key.
pub(super) type Texts = BTreeMap<Key, SaveText>;

pub(super) struct Log {
    name: String,
    file: LogFile,
    /// The keys that its file may name.
    keys: BTreeSet<Key>,
}

#[derive(Clone, Copy, PartialEq)]
enum LogFile {
    Absent,
    /// It is on the disk and ends with a whole commit.
    Sound {
        room: usize,
    },
    /// A crash or a failed write has left it in any state, so it must be replaced.
    Unknown,
}

pub(super) fn log_name(seat: usize) -> String {
    match seat {
        0 => "batch.pending".to_owned(),
        _ => format!("batch.{seat}.pending"),
    }
}

/// The seats that have a log. The hidden files cannot tell, since a copy of a folder may lack them.
pub(super) fn seats_with_log(storage: &dyn Storage) -> Result<Vec<usize>, SaveError> {
    let seat_of = |name: &String| {
        let seat = name.strip_suffix(".pending")?.rsplit('.').next()?;
        Some(seat.parse().unwrap_or(0)).filter(|seat| log_name(*seat) == *name)
    };
    let names = storage.check("read", "", storage.list())?;
    Ok(names.iter().filter_map(seat_of).collect())
}

/// What all the logs of a folder say. No two name the same key.
pub(super) fn read_all(storage: &dyn Storage) -> Result<Texts, SaveError> {
    let mut texts = Texts::new();
    for seat in seats_with_log(storage)? {
        texts.extend(Log::open(storage, seat)?.1);
    }
    Ok(texts)
}

impl Log {
    /// The log of the program that has this seat, and the last text that it gives each key.
    pub fn open(storage: &dyn Storage, seat: usize) -> Result<(Self, Texts), SaveError> {
        let name = log_name(seat);
        let bytes = storage.read_bytes(&name, 0..usize::MAX)?;
        let texts = match bytes.as_deref() {
            None => Texts::new(),
            Some(bytes) => match bytes.strip_prefix(HEADER.as_bytes()) {
                Some(commits) => decode(commits),
                None => read_format_1(storage, &name, bytes)?,
            },
        };
        let file = bytes.map_or(LogFile::Absent, |_| LogFile::Unknown);
        let keys = texts.keys().cloned().collect();
        Ok((Self { name, file, keys }, texts))
    }

    pub fn is_absent(&self) -> bool {
        self.file == LogFile::Absent
    }

    /// Makes sure that what it says survives a power cut. This comes before any file is touched,
    /// since a log of format 1 depends on the staged files.
    pub fn repair(&mut self, storage: &dyn Storage, unfinished: &Texts) -> Result<(), SaveError> {
        match self.file {
            LogFile::Unknown => self.add(storage, &Texts::new(), unfinished),
            LogFile::Absent | LogFile::Sound { .. } => Ok(()),
        }
    }

    /// Leaves out what is finished, so that those keys can go to another program.
    pub fn shorten(&mut self, storage: &dyn Storage, unfinished: &Texts) -> Result<(), SaveError> {
        if self.keys.len() > unfinished.len() {
            self.file = LogFile::Unknown;
        }
        self.repair(storage, unfinished)
    }

    /// Whether the folder takes these bytes under another name than the one that has refused them.
    pub fn has_room_for(&self, storage: &dyn Storage, bytes: &[u8]) -> bool {
        let staged = storage.stage(&self.name, bytes);
        storage.unstage(&self.name);
        staged.is_ok()
    }

    /// A key must stay with this program for as long as its log could overwrite that key's file.
    pub fn names(&self, key: &Key) -> bool {
        self.keys.contains(key)
    }

    pub fn keys(&self) -> impl Iterator<Item = &Key> {
        self.keys.iter()
    }

    /// Returns when `commit` is safe. `unfinished` is all that the log is still needed for.
    pub fn add(
        &mut self,
        storage: &dyn Storage,
        commit: &Texts,
        unfinished: &Texts,
    ) -> Result<(), SaveError> {
        let bytes = encode(commit);
        let before = std::mem::replace(&mut self.file, LogFile::Unknown);
        self.keys.extend(commit.keys().cloned());
        let room = match before {
            LogFile::Sound { room } if bytes.len() <= room => {
                let appended = storage.append(&self.name, bytes.as_bytes());
                let synced = appended.and_then(|()| storage.sync_file(&self.name));
                storage.check("write", &self.name, synced)?;
                room - bytes.len()
            }
            _ => {
                if before != LogFile::Absent {
                    // The files that it is about to forget must be on the disk by name too.
                    storage.sync_folder()?;
                }
                let whole = [HEADER, &encode(unfinished), &bytes].concat();
                storage.replace(&self.name, Some(whole.as_bytes()))?;
                self.keys = unfinished.keys().chain(commit.keys()).cloned().collect();
                whole.len() + SLACK_BYTES
            }
        };
        self.file = LogFile::Sound { room };
        Ok(())
    }

    /// For when the bytes of every file that it names are on the disk.
    pub fn remove(&mut self, storage: &dyn Storage) -> Result<(), SaveError> {
        self.file = LogFile::Unknown;
        storage.sync_folder()?;
        storage.replace(&self.name, None)?;
        (self.file, self.keys) = (LogFile::Absent, BTreeSet::new());
        Ok(())
    }
}

/// One commit: a line with the length and checksum of the rest, then a line and a text for each key.
fn encode(commit: &Texts) -> String {
    let mut body = String::new();
    for (key, text) in commit {
        let _ = match text {
            Some(text) => write!(body, "{} {}\n{text}", key.id(), text.len()),
            None => writeln!(body, "{} erase", key.id()),
        };
    }
    format!("{} {}\n{body}", body.len(), xxh3_64(body.as_bytes()))
}

/// Stops at the first commit that is not whole: a crash cut it short, so it never counted.
fn decode(mut bytes: &[u8]) -> Texts {
    let mut texts = Texts::new();
    while let Some(commit) = take_commit(&mut bytes) {
        texts.extend(commit);
    }
    texts
}

fn take_commit(bytes: &mut &[u8]) -> Option<Texts> {
    let (length, checksum) = take_line(bytes)?;
    let mut body = bytes.split_off(..length.parse().ok()?)?;
    checksum
        .parse()
        .ok()
        .filter(|it: &u64| *it == xxh3_64(body))?;
    let mut commit = Texts::new();
    while !body.is_empty() {
        let (id, length) = take_line(&mut body)?;
        let text = match length {
            "erase" => None,
            _ => Some(
                str::from_utf8(body.split_off(..length.parse().ok()?)?)
                    .ok()?
                    .into(),
            ),
        };
        commit.insert(Key::from_id(id)?, text);
    }
    Some(commit)
}

fn take_line<'a>(bytes: &mut &'a [u8]) -> Option<(&'a str, &'a str)> {
    let length = bytes.iter().position(|byte| *byte == b'\n')?;
    let line = str::from_utf8(bytes.split_off(..=length)?).ok()?;
    line.trim_end().split_once(' ')
}

/// Format 1 lists files that are staged already. One that is gone has been put in place.
fn read_format_1(storage: &dyn Storage, name: &str, list: &[u8]) -> Result<Texts, SaveError> {
    let mut texts = Texts::new();
    for line in String::from_utf8_lossy(list).lines() {
        // It is a file like any other, so a name in it must be one that a store makes.
        let step = line
            .split_once(' ')
            .and_then(|(verb, file)| Some((verb, Key::from_file_name(file)?)));
        match step {
            Some(("erase", key)) => drop(texts.insert(key, None)),
            Some(("replace", key)) => {
                let staged =
                    super::read_text(storage, &staged_name(&key.file_name()), limits::SAVE_BYTES)?;
                texts.extend(staged.map(|text| (key, Some(text.into()))));
            }
            _ => {
                let damaged = io::Error::new(ErrorKind::InvalidData, "it is not a list of saves");
                return storage.check("read", name, Err(damaged));
            }
        }
    }
    Ok(texts)
}
