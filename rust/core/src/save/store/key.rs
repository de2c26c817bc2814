//! The name of a save.

use std::cmp::Ordering;
use std::collections::BTreeSet;
use std::fmt::{self, Write};
use std::hash::{BuildHasher, Hash, Hasher, RandomState};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, LazyLock};
use std::time::SystemTime;

use sha2::{Digest, Sha256};

const READABLE_CHARS: usize = 40;
const DIGEST_BYTES: usize = 16;
const GAME_ID: &str = "game";
const LETTER_PREFIX: &str = "mail-";
const SERIAL_DIGITS: usize = 28;

/// Names one save. Keys are equal if their [`id`](Self::id)s are.
#[derive(Clone, Debug)]
pub struct Key {
    id: Arc<str>,
    name: Option<Arc<str>>,
}

impl Key {
    /// The key that a game calls `name`, which may be any text.
    pub fn new(name: &str) -> Self {
        let hint = |c: char| match c.to_ascii_lowercase() {
            plain @ ('a'..='z' | '0'..='9') => plain,
            _ => '_',
        };
        let mut id: String = name.chars().take(READABLE_CHARS).map(hint).collect();
        id.push('-');
        for byte in &Sha256::digest(name)[..DIGEST_BYTES] {
            let _ = write!(id, "{byte:02x}");
        }
        Self {
            id: id.into(),
            name: Some(name.into()),
        }
    }

    /// The key of the game's own values, which no name leads to.
    pub(in crate::save) fn of_game() -> Self {
        Self {
            id: GAME_ID.into(),
            name: None,
        }
    }

    pub(in crate::save) fn is_games(&self) -> bool {
        self.id() == GAME_ID
    }

    /// A key that nothing has had before, for a letter to this one. Letters sort by when they were sent.
    pub(in crate::save) fn new_letter(&self) -> Self {
        static COUNT: LazyLock<AtomicU64> =
            LazyLock::new(|| (RandomState::new().hash_one(()) / 2).into());
        let sent = SystemTime::UNIX_EPOCH
            .elapsed()
            .unwrap_or_default()
            .as_millis()
            % (1 << 48);
        let id = format!(
            "{LETTER_PREFIX}{}-{sent:012x}{:016x}",
            self.id,
            COUNT.fetch_add(1, Relaxed)
        );
        Self {
            id: id.into(),
            name: None,
        }
    }

    /// Whether it is the key of an item in the mail.
    pub fn is_letter(&self) -> bool {
        self.name.is_none() && self.recipient_id().is_some()
    }

    /// For a letter, the id of the key that it goes to.
    pub fn recipient_id(&self) -> Option<&str> {
        let (recipient, serial) = self.id.strip_prefix(LETTER_PREFIX)?.rsplit_once('-')?;
        let is_serial = serial.len() == SERIAL_DIGITS && serial.bytes().all(is_plain);
        (is_serial && hint_of(recipient).is_some()).then_some(recipient)
    }

    /// The key that has this id, if any can. Its name is known only if the id spells it out.
    pub fn from_id(id: &str) -> Option<Self> {
        let key = Self {
            id: id.into(),
            name: None,
        };
        match hint_of(id) {
            Some(hint) => Some(key.named(hint)),
            None => (key.is_games() || key.is_letter()).then_some(key),
        }
    }

    /// This key with `name` as its name, if that is the one which leads to it.
    pub fn named(self, name: &str) -> Self {
        Some(Self::new(name))
            .filter(|named| *named == self)
            .unwrap_or(self)
    }

    /// Safe as a file's name anywhere. The name is only hinted at, and a digest keeps keys apart
    /// that a file system would confuse or a player could make collide.
    pub fn id(&self) -> &str {
        &self.id
    }

    /// What the game calls it. A file of format 1 does not say.
    pub fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    /// Keeps whichever copy has the name.
    pub(in crate::save) fn add_to(&self, keys: &mut BTreeSet<Self>) {
        if self.name.is_some() || !keys.contains(self) {
            keys.replace(self.clone());
        }
    }

    /// The name of its file in a folder.
    pub fn file_name(&self) -> String {
        format!("{}.ron", self.id)
    }

    pub(super) fn from_file_name(name: &str) -> Option<Self> {
        Self::from_id(name.strip_suffix(".ron")?)
    }
}

fn is_plain(byte: u8) -> bool {
    matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'_')
}

/// The readable part of an id that a name can lead to.
fn hint_of(id: &str) -> Option<&str> {
    let (hint, digest) = id.split_once('-')?;
    let is_id = hint.len() <= READABLE_CHARS
        && digest.len() == 2 * DIGEST_BYTES
        && hint.bytes().chain(digest.bytes()).all(is_plain);
    is_id.then_some(hint)
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name().unwrap_or(&self.id))
    }
}

impl PartialEq for Key {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

impl Eq for Key {}

impl PartialOrd for Key {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for Key {
    fn cmp(&self, other: &Self) -> Ordering {
        self.id.cmp(&other.id)
    }
}

impl Hash for Key {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.id.hash(state);
    }
}
