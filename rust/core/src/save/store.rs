//! Writes several saves so that a crash at any moment leaves all of the old or all of the new.
//!
//! Each new text goes to a file of its own first. Then one rename publishes a list of them, and from
//! that moment they count: a reader looks there first, and the next writer finishes the job.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::io::{self, ErrorKind};
use std::sync::Arc;

use sha2::{Digest, Sha256};

use super::{SaveError, Storage, text};
use crate::limits;

const LIST: &str = "batch.pending";
const READABLE_CHARS: usize = 40;
const DIGEST_BYTES: usize = 16;

/// Texts by key. `None` erases a save.
pub type Batch = BTreeMap<String, Option<String>>;

/// One line of the list.
#[derive(Clone, Copy, PartialEq)]
enum FileStep {
    Replace,
    Erase,
}

/// The saves of one folder, by key.
#[derive(Clone)]
pub struct Store(Arc<dyn Storage>);

impl Store {
    /// Touches nothing yet.
    pub fn new(storage: impl Storage + 'static) -> Self {
        Self(Arc::new(storage))
    }

    /// The file of a key. A key is any text, so it is only hinted at, and a digest keeps keys apart
    /// that a file system would confuse or a player could make collide.
    pub fn file_name(key: &str) -> String {
        let hint = |c: char| match c.to_ascii_lowercase() {
            plain @ ('a'..='z' | '0'..='9') => plain,
            _ => '_',
        };
        let mut name: String = key.chars().take(READABLE_CHARS).map(hint).collect();
        name.push('-');
        for byte in &Sha256::digest(key)[..DIGEST_BYTES] {
            let _ = write!(name, "{byte:02x}");
        }
        name + ".ron"
    }

    /// The full name of a key's file.
    pub fn describe(&self, key: &str) -> String {
        self.0.describe(&Self::file_name(key))
    }

    /// The last whole save of a key.
    pub fn read(&self, key: &str) -> Result<Option<String>, SaveError> {
        self.read_file(&Self::file_name(key), limits::SAVE_BYTES)
    }

    /// Writes and erases all of `batch`, or none of it. After an error it may be either.
    pub fn commit(&self, batch: &Batch) -> Result<(), SaveError> {
        let files = batch.iter();
        let files = files.map(|(key, text)| (Self::file_name(key), text.as_deref()));
        self.commit_files(&files.collect::<Vec<_>>())
    }

    pub(super) fn storage(&self) -> &dyn Storage {
        &*self.0
    }

    pub(super) fn read_file(&self, name: &str, most: usize) -> Result<Option<String>, SaveError> {
        let pending = || {
            let mut steps = self.read_list()?.into_iter();
            Ok::<_, SaveError>(steps.find_map(|(step, it)| (it == name).then_some(step)))
        };
        // Only a staged file can be half written, so only its reader waits for a running write. A
        // folder that cannot be locked cannot be written either, and may still be read.
        let lock = pending()?.map(|_| self.0.lock());
        let read = |name: &str| self.check("read", name, self.0.read(name, most));
        let staged = match lock.as_ref().map_or(Ok(None), |_| pending())? {
            Some(FileStep::Erase) => return Ok(None),
            Some(FileStep::Replace) => read(&staged_name(name))?,
            None => None,
        };
        match staged.map_or_else(|| read(name), |bytes| Ok(Some(bytes)))? {
            Some(bytes) if bytes.len() > most => Err(SaveError::TooLarge(most)),
            bytes => bytes.map(text::decode).transpose(),
        }
    }

    pub(super) fn commit_files(&self, files: &[(String, Option<&str>)]) -> Result<(), SaveError> {
        if files.is_empty() {
            return Ok(());
        }
        let _lock = self.check("write to", "", self.0.lock())?;
        self.finish_list(&self.read_list()?)?;
        let step = |(name, text): &(String, Option<&str>)| {
            (
                text.map_or(FileStep::Erase, |_| FileStep::Replace),
                name.clone(),
            )
        };
        let steps: Vec<_> = files.iter().map(step).collect();
        self.stage(files).inspect_err(|_| {
            // On a full disk, these would keep it full.
            for (name, _) in files {
                let _ = self.0.remove(&staged_name(name));
            }
        })?;
        // One rename needs no list.
        if let [(step, name)] = steps.as_slice() {
            self.take_step(*step, name, *step == FileStep::Erase)?;
            return self.sync();
        }
        self.publish_list(&steps)?;
        self.finish_list(&steps)
    }

    fn stage(&self, files: &[(String, Option<&str>)]) -> Result<(), SaveError> {
        for (name, text) in files {
            if let Some(text) = text {
                self.check(
                    "write",
                    name,
                    self.0.write(&staged_name(name), text.as_bytes()),
                )?;
            }
        }
        Ok(())
    }

    fn publish_list(&self, steps: &[(FileStep, String)]) -> Result<(), SaveError> {
        let line = |(step, name): &(FileStep, String)| match step {
            FileStep::Replace => format!("replace {name}\n"),
            FileStep::Erase => format!("erase {name}\n"),
        };
        let (staged, list) = (
            staged_name(LIST),
            steps.iter().map(line).collect::<String>(),
        );
        self.check("write", LIST, self.0.write(&staged, list.as_bytes()))?;
        self.sync()?;
        self.check("write", LIST, self.0.rename(&staged, LIST))
    }

    /// Can be repeated any number of times.
    fn finish_list(&self, steps: &[(FileStep, String)]) -> Result<(), SaveError> {
        // Even with no list in sight, its publication or its removal may not be on the disk yet.
        self.sync()?;
        if steps.is_empty() {
            return Ok(());
        }
        for (step, name) in steps {
            self.take_step(*step, name, true)?;
        }
        self.sync()?;
        self.check("remove", LIST, self.0.remove(LIST))?;
        // A list that came back after a crash would publish the half-written files of the next batch.
        self.sync()
    }

    fn take_step(&self, step: FileStep, name: &str, may_be_done: bool) -> Result<(), SaveError> {
        let (action, done) = match step {
            FileStep::Replace => ("replace", self.0.rename(&staged_name(name), name)),
            FileStep::Erase => ("remove", self.0.remove(name)),
        };
        match done {
            Err(error) if may_be_done && error.kind() == ErrorKind::NotFound => Ok(()),
            done => self.check(action, name, done),
        }
    }

    /// The list is a file like any other, so a name in it must be one that this store makes.
    fn read_list(&self) -> Result<Vec<(FileStep, String)>, SaveError> {
        let bytes = self.check("read", LIST, self.0.read(LIST, limits::SAVE_BYTES))?;
        let step = |line: &str| {
            let (step, name) = match line.split_once(' ')? {
                ("replace", name) => (FileStep::Replace, name),
                ("erase", name) => (FileStep::Erase, name),
                _ => return None,
            };
            let is_plain = |c: char| c.is_ascii_alphanumeric() || c == '_' || c == '-';
            let is_ours = name.strip_suffix(".ron")?.chars().all(is_plain);
            is_ours.then(|| (step, name.to_owned()))
        };
        let text = String::from_utf8_lossy(bytes.as_deref().unwrap_or_default());
        let steps = text.lines().map(step).collect::<Option<_>>();
        let damaged = || io::Error::new(ErrorKind::InvalidData, "it is not a list of saves");
        self.check("read", LIST, steps.ok_or_else(damaged))
    }

    fn sync(&self) -> Result<(), SaveError> {
        self.check("write to", "", self.0.sync())
    }

    fn check<T>(
        &self,
        action: &'static str,
        name: &str,
        io: io::Result<T>,
    ) -> Result<T, SaveError> {
        io.map_err(|error| SaveError::Io {
            action,
            file: self.0.describe(name),
            cause: error.to_string(),
        })
    }
}

fn staged_name(name: &str) -> String {
    format!("{name}.new")
}
