//! The lines of a ledger: which key has gained or lost which units, and why.

use std::collections::BTreeMap;

use super::{Key, KeyWrite, SaveText};
use crate::item::{Name, SavedItem, Uid};
use crate::limits;
use crate::save::format::text;

/// Units, by the id of their definition and the uid of an item that has one.
pub(in crate::save) type Tally = BTreeMap<(Name, Option<Uid>), i64>;

/// What has happened to some units.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum LedgerEvent {
    /// They did not exist before.
    Made,
    /// They do not exist any more.
    Destroyed,
    /// They came from this key or went to it. It is `None` for an inventory that is not saved.
    Moved(Option<Key>),
}

impl LedgerEvent {
    /// Its word in a ledger.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Made => "made",
            Self::Destroyed => "destroyed",
            Self::Moved(_) => "moved",
        }
    }

    /// For units that came from nowhere, or went nowhere.
    pub(in crate::save) fn of_unmatched(units: i64) -> Self {
        if units > 0 {
            Self::Made
        } else {
            Self::Destroyed
        }
    }
}

/// One key's side of an event, on its way to the ledger.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LedgerEntry {
    /// Rises with each entry of a game, so that those of several keys can be put in order.
    pub order: u64,
    /// What has happened.
    pub event: LedgerEvent,
    /// The id of the definition.
    pub item: Name,
    /// Of an item that does not stack.
    pub uid: Option<Uid>,
    /// What the key has gained. A loss is under 0.
    pub units: i64,
    /// The key of the player whose request it was.
    pub player: Option<Name>,
    /// The name of that request.
    pub action: Option<&'static str>,
}

/// An entry as a ledger gives it back. A text is empty where the entry had none.
#[derive(Clone, Debug, Default, PartialEq)]
#[allow(missing_docs, reason = "they are those of an entry")]
pub struct LedgerLine {
    /// When it was committed, in seconds since 1970.
    pub time: f64,
    /// The name of the server that committed it.
    pub server: String,
    pub key: String,
    pub event: String,
    pub item: String,
    pub units: i64,
    pub other_key: String,
    pub player: String,
    pub action: String,
}

/// The entries of a commit, in order. What the texts have gained or lost beyond them is added, such
/// as start items or what a death has erased, so a ledger always adds up to its saves.
pub(super) fn complete<'a>(
    writes: impl Iterator<Item = (&'a KeyWrite, &'a SaveText)>,
) -> Vec<(&'a Key, LedgerEntry)> {
    let mut entries = Vec::new();
    for (write, replaced) in writes {
        let mut unexplained = Tally::new();
        count_text(&mut unexplained, &write.text, 1);
        count_text(&mut unexplained, replaced, -1);
        for entry in &write.ledger {
            *unexplained
                .entry((entry.item.clone(), entry.uid))
                .or_default() -= entry.units;
        }
        let implied = unexplained.into_iter().filter(|(_, units)| *units != 0);
        let implied = implied.map(|((item, uid), units)| LedgerEntry {
            // An item must exist before anything happens to it.
            order: if units > 0 { 0 } else { u64::MAX },
            event: LedgerEvent::of_unmatched(units),
            item,
            uid,
            units,
            player: None,
            action: None,
        });
        let all = write.ledger.iter().cloned().chain(implied);
        entries.extend(all.map(|entry| (&write.key, entry)));
    }
    entries.sort_by_key(|(_, entry)| entry.order);
    entries
}

fn count_text(tally: &mut Tally, save: &SaveText, sign: i64) {
    if let Some(Ok(save)) = (save.as_ref()).map(|it| text::read_save(it, limits::SAVE_BYTES)) {
        count_saved(tally, save.items.iter().chain(&save.overflow), sign);
    }
}

pub(in crate::save) fn count_saved<'a>(
    tally: &mut Tally,
    items: impl IntoIterator<Item = &'a SavedItem>,
    sign: i64,
) {
    for saved in items {
        let rounds = saved
            .rounds
            .iter()
            .map(|run| (&run.item, None, run.quantity));
        for (item, uid, quantity) in rounds.chain([(&saved.item, saved.uid, saved.quantity)]) {
            *tally.entry((item.clone(), uid)).or_default() += sign * quantity.units() as i64;
        }
    }
}
