//! Files as a program sees them, and as much of them as is sure to survive a power cut.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::{Hash, Hasher};
use std::io::{self, ErrorKind};
use std::sync::Arc;

use rustc_hash::FxHasher;

/// Locks, and lists of who holds which key.
pub fn is_hidden(name: &str) -> bool {
    name.starts_with('.')
}

/// Names lead to contents by number, so that a write is seen under every name that it may have.
type Names = BTreeMap<String, usize>;

#[derive(Clone)]
struct NameChange {
    removed: Option<String>,
    added: Option<(String, usize)>,
}

impl NameChange {
    fn apply(&self, names: &mut Names) {
        if let Some(name) = &self.removed {
            names.remove(name);
        }
        names.extend(self.added.clone());
    }

    fn is_hidden(&self) -> bool {
        let added = self.added.as_ref().map(|(name, _)| name);
        (added.or(self.removed.as_ref())).is_some_and(|name| is_hidden(name))
    }
}

#[derive(Clone, Default, Hash)]
struct Content {
    bytes: Arc<Vec<u8>>,
    synced: Arc<Vec<u8>>,
    /// A sync has failed. As on Linux, the next one succeeds without writing anything.
    is_spoiled: bool,
}

/// What a power cut does to unsynced bytes.
#[derive(Clone, Copy)]
enum Fate {
    Lost,
    Kept,
    /// The file has its new length, and zeros in place of the last half of what was written.
    Torn,
}

const FATES: [Fate; 3] = [Fate::Lost, Fate::Kept, Fate::Torn];

impl Content {
    fn after(&self, fate: Fate) -> Arc<Vec<u8>> {
        match fate {
            _ if self.bytes == self.synced => self.bytes.clone(),
            Fate::Lost => self.synced.clone(),
            Fate::Kept => self.bytes.clone(),
            Fate::Torn => {
                let written = self.bytes.strip_prefix(&self.synced[..]);
                let lost = written.unwrap_or(&self.bytes).len().div_ceil(2);
                let mut bytes = self.bytes.to_vec();
                bytes[self.bytes.len() - lost..].fill(0);
                bytes.into()
            }
        }
    }
}

#[derive(Clone, Default)]
pub struct Files {
    contents: Vec<Content>,
    names: Names,
    synced_names: Names,
    unsynced: Vec<NameChange>,
}

impl Files {
    pub fn names(&self) -> Vec<String> {
        self.names.keys().cloned().collect()
    }

    pub fn bytes(&self, name: &str) -> Option<&[u8]> {
        Some(&self.contents[*self.names.get(name)?].bytes)
    }

    pub fn write(&mut self, name: &str, bytes: &[u8]) -> io::Result<()> {
        if !self.names.contains_key(name) {
            self.change(None, Some((name, self.contents.len())));
            self.contents.push(Content::default());
        }
        let content = self.content(name)?;
        (content.bytes, content.is_spoiled) = (bytes.to_vec().into(), false);
        Ok(())
    }

    pub fn append(&mut self, name: &str, bytes: &[u8]) -> io::Result<()> {
        Arc::make_mut(&mut self.content(name)?.bytes).extend(bytes);
        Ok(())
    }

    pub fn rename(&mut self, from: &str, to: &str) -> io::Result<()> {
        self.change(Some(from), Some((to, self.find(from)?)));
        Ok(())
    }

    pub fn remove(&mut self, name: &str) -> io::Result<()> {
        self.find(name).map(|_| self.change(Some(name), None))
    }

    pub fn sync_file(&mut self, name: &str) -> io::Result<()> {
        let content = self.content(name)?;
        if !content.is_spoiled {
            content.synced = content.bytes.clone();
        }
        Ok(())
    }

    pub fn spoil(&mut self, name: &str) {
        if let Ok(content) = self.content(name) {
            content.is_spoiled = true;
        }
    }

    pub fn has_spoiled_file(&self) -> bool {
        self.names.values().any(|at| self.contents[*at].is_spoiled)
    }

    pub fn sync_names(&mut self) -> io::Result<()> {
        for change in self.unsynced.drain(..) {
            change.apply(&mut self.synced_names);
        }
        Ok(())
    }

    /// Leaves out the hidden files, which mean nothing once their program has gone.
    pub fn fingerprint(&self) -> u64 {
        let mut hasher = FxHasher::default();
        let file = |(name, at): (&String, &usize)| (name.clone(), &self.contents[*at]);
        for names in [&self.names, &self.synced_names] {
            let visible = names.iter().filter(|(name, _)| !is_hidden(name));
            Vec::from_iter(visible.map(file)).hash(&mut hasher);
        }
        for change in self.unsynced.iter().filter(|it| !it.is_hidden()) {
            let added = change.added.as_ref().map(|(name, at)| file((name, at)));
            (&change.removed, added).hash(&mut hasher);
        }
        hasher.finish()
    }

    pub fn every_survivor(&self) -> Vec<Self> {
        let has_hidden = self.unsynced.iter().any(NameChange::is_hidden);
        let visible = self.unsynced.iter().filter(|it| !it.is_hidden()).count();
        assert!(visible <= 16, "too many to list: use a seeded power cut");
        let mut namings = BTreeSet::new();
        for kept in 0..1_u32 << (visible + usize::from(has_hidden)) {
            let mut bits = (0..visible).map(|bit| kept >> bit & 1 == 1);
            namings.insert(self.names_with(|change| match change.is_hidden() {
                true => kept >> visible == 1,
                false => bits.next() == Some(true),
            }));
        }
        let survivors = namings.iter().flat_map(|it| self.every_survivor_named(it));
        survivors.collect()
    }

    fn every_survivor_named(&self, names: &Names) -> Vec<Self> {
        let is_unsynced = |at: usize| self.contents[at].bytes != self.contents[at].synced;
        let unsynced = (names.iter()).filter(|(name, at)| !is_hidden(name) && is_unsynced(**at));
        let unsynced: Vec<_> = unsynced.map(|(name, _)| name).collect();
        let survivor = |number: usize| {
            // Each file's fate is one digit of the number.
            self.survivor(names, |name| {
                let digit = unsynced.iter().position(|it| *it == name).unwrap_or(0);
                FATES[number / FATES.len().pow(digit as u32) % FATES.len()]
            })
        };
        let count = FATES.len().pow(unsynced.len() as u32);
        (0..count).map(survivor).collect()
    }

    pub fn random_survivor(&self, seed: u64) -> Self {
        let mut random = fastrand::Rng::with_seed(seed);
        let names = self.names_with(|_| random.bool());
        self.survivor(&names, |_| FATES[random.usize(..FATES.len())])
    }

    fn names_with(&self, mut is_kept: impl FnMut(&NameChange) -> bool) -> Names {
        let mut names = self.synced_names.clone();
        for change in self.unsynced.iter().filter(|change| is_kept(change)) {
            change.apply(&mut names);
        }
        names
    }

    fn survivor(&self, names: &Names, mut fate: impl FnMut(&str) -> Fate) -> Self {
        let mut files = Self::default();
        for (name, at) in names {
            let bytes = self.contents[*at].after(fate(name));
            files.names.insert(name.clone(), files.contents.len());
            files.contents.push(Content {
                synced: bytes.clone(),
                bytes,
                is_spoiled: false,
            });
        }
        files.synced_names = files.names.clone();
        files
    }

    fn change(&mut self, removed: Option<&str>, added: Option<(&str, usize)>) {
        let change = NameChange {
            removed: removed.map(String::from),
            added: added.map(|(name, number)| (name.into(), number)),
        };
        change.apply(&mut self.names);
        self.unsynced.push(change);
    }

    fn find(&self, name: &str) -> io::Result<usize> {
        Ok(*self.names.get(name).ok_or(ErrorKind::NotFound)?)
    }

    fn content(&mut self, name: &str) -> io::Result<&mut Content> {
        let at = self.find(name)?;
        Ok(&mut self.contents[at])
    }
}
