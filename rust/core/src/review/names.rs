//! The names by which things find each other, and those among them that nothing matches.

use std::collections::{BTreeMap, BTreeSet};

use super::{Finding, Flaw};
use crate::item::Name;

/// Names of different kinds have nothing to do with each other.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum NameKind {
    /// Items have it, and filters ask for it.
    Tag,
    /// Backpacks and mounts have it, and equipment asks for it.
    Slot,
    /// Rounds have it, and guns and magazines ask for it.
    Caliber,
    /// Items have it, and modifiers and vendors ask for it.
    Stat,
    /// Stations have it, and recipes ask for it.
    Station,
    /// Items have it, and nothing asks for it.
    Category,
}

/// The two ends of a match.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NameRole {
    /// As an item has a tag.
    Has,
    /// As a filter asks for one.
    Wants,
}

impl NameKind {
    /// Each of them.
    pub const ALL: [Self; 6] = [
        Self::Tag,
        Self::Slot,
        Self::Caliber,
        Self::Stat,
        Self::Station,
        Self::Category,
    ];

    /// What the manual calls it.
    pub fn noun(self) -> &'static str {
        match self {
            Self::Tag => "tag",
            Self::Slot => "slot",
            Self::Caliber => "caliber",
            Self::Stat => "stat",
            Self::Station => "station",
            Self::Category => "category",
        }
    }

    /// What is missing when a name has only this role.
    pub(super) fn lack(self, role: NameRole) -> &'static str {
        match (self, role) {
            (Self::Tag, NameRole::Wants) => "no item has the tag",
            (Self::Tag, NameRole::Has) => "nothing else uses the tag",
            (Self::Slot, NameRole::Wants) => "no backpack or item has the slot",
            (Self::Slot, NameRole::Has) => "no item goes into the slot",
            (Self::Caliber, NameRole::Wants) => "no ammunition has the caliber",
            (Self::Caliber, NameRole::Has) => "no gun or magazine takes the caliber",
            (Self::Stat, NameRole::Wants) => "no item has the stat",
            (Self::Stat, NameRole::Has) => "nothing else uses the stat",
            (Self::Station, NameRole::Wants) => "no station is of the kind",
            (Self::Station, NameRole::Has) => "no recipe needs the station",
            (Self::Category, _) => "no other item has the category",
        }
    }

    /// Whether a name in this role is of no use alone. A game's scripts read tags and stats, and a
    /// stat may exist only as the modifiers of what is worn.
    fn needs_match(self, role: NameRole) -> bool {
        match self {
            Self::Caliber => true,
            Self::Tag | Self::Slot | Self::Station => role == NameRole::Wants,
            Self::Stat | Self::Category => false,
        }
    }
}

/// The subjects that use one name.
#[derive(Debug, Default)]
struct NameUsers {
    having: BTreeSet<Name>,
    wanting: BTreeSet<Name>,
}

impl NameUsers {
    fn count(&self) -> usize {
        self.having.len() + self.wanting.len()
    }

    fn in_role(&self, role: NameRole) -> &BTreeSet<Name> {
        match role {
            NameRole::Has => &self.having,
            NameRole::Wants => &self.wanting,
        }
    }

    /// `None` if it has both roles.
    fn only_role(&self) -> Option<NameRole> {
        match (self.having.is_empty(), self.wanting.is_empty()) {
            (false, false) => None,
            (false, true) => Some(NameRole::Has),
            (true, _) => Some(NameRole::Wants),
        }
    }

    /// Of two similar names, the one that ranks lower is the slip.
    fn rank(&self) -> (bool, usize, bool) {
        let is_matched = self.only_role().is_none();
        (is_matched, self.count(), !self.having.is_empty())
    }
}

/// A name without what a hand easily gets wrong: case, spaces and punctuation.
struct Spelling {
    letters: String,
    length: usize,
    digits: String,
}

impl Spelling {
    fn of(name: &str) -> Self {
        let mut letters = name.to_lowercase();
        letters.retain(char::is_alphanumeric);
        Self {
            length: letters.chars().count(),
            digits: letters.matches(char::is_numeric).collect(),
            letters,
        }
    }

    /// Other digits make another name, as with `tier_1` and `tier_2`. So does another first letter,
    /// as with `food` and `wood`.
    fn is_slip_of(&self, other: &Self) -> bool {
        let allowed = match self.length.max(other.length) {
            0..4 => 0,
            4..12 => 1,
            _ => 2,
        };
        self.digits == other.digits
            && self.letters.chars().next() == other.letters.chars().next()
            && self.length.abs_diff(other.length) <= allowed
            && strsim::osa_distance(&self.letters, &other.letters) <= allowed
    }
}

/// Every name in use, with what uses it.
#[derive(Debug, Default)]
pub struct Vocabulary(BTreeMap<NameKind, BTreeMap<Name, NameUsers>>);

impl Vocabulary {
    /// An empty name is no name.
    pub fn add(&mut self, subject: &Name, kind: NameKind, role: NameRole, name: Name) {
        if !name.is_empty() {
            let users = self.0.entry(kind).or_default().entry(name).or_default();
            match role {
                NameRole::Has => users.having.insert(subject.clone()),
                NameRole::Wants => users.wanting.insert(subject.clone()),
            };
        }
    }

    /// The names of one kind in their order, each with its number of uses.
    pub fn list(&self, kind: NameKind) -> impl Iterator<Item = (&Name, usize)> {
        let names = self.0.get(&kind).into_iter().flatten();
        names.map(|(name, users)| (name, users.count()))
    }

    pub(super) fn findings(&self) -> Vec<Finding> {
        let mut findings = Vec::new();
        for (kind, names) in &self.0 {
            let entries = Vec::from_iter(names.iter().map(|(name, users)| NameEntry {
                name,
                users,
                spelling: Spelling::of(name),
            }));
            for entry in &entries {
                let flaw = entry.judge(*kind, &entries);
                for subject in entry.users.having.iter().chain(&entry.users.wanting) {
                    let subject = subject.clone();
                    findings.extend(flaw.clone().map(|flaw| Finding { subject, flaw }));
                }
            }
        }
        findings
    }
}

struct NameEntry<'a> {
    name: &'a Name,
    users: &'a NameUsers,
    spelling: Spelling,
}

impl NameEntry<'_> {
    fn judge(&self, kind: NameKind, all: &[Self]) -> Option<Flaw> {
        /// A name that shares less with this one is no help.
        const LEAST_LIKENESS: f64 = 0.5;
        let role = self.users.only_role()?;
        let (needs_match, is_alone) = (kind.needs_match(role), self.users.count() == 1);
        let flaw = |nearest: Option<&Self>| Flaw::Unmatched {
            kind,
            role,
            name: self.name.clone(),
            nearest: nearest.map(|it| it.name.clone()),
        };

        let is_meant = |other: &&Self| {
            let is_plain = other.spelling.letters == self.spelling.letters;
            (needs_match || is_alone || is_plain)
                && other.users.rank() > self.users.rank()
                && self.spelling.is_slip_of(&other.spelling)
        };
        if let Some(meant) = all.iter().filter(is_meant).max_by_key(|it| it.users.rank()) {
            return Some(flaw(Some(meant)));
        }

        // A game may make its slots and stations in code. That is likely if several things agree on
        // the name, or if no name of its kind has the other role.
        let other_role = match role {
            NameRole::Has => NameRole::Wants,
            NameRole::Wants => NameRole::Has,
        };
        let could_match = |it: &&Self| !it.users.in_role(other_role).is_empty();
        let is_misspelt_elsewhere =
            |it: &Self| it.users.only_role().is_some() && self.spelling.is_slip_of(&it.spelling);
        let partners = || all.iter().filter(could_match);
        let is_suspect = needs_match && (is_alone || kind == NameKind::Tag);
        if !is_suspect || partners().any(is_misspelt_elsewhere) {
            return None;
        }
        let likeness = |it: &Self| {
            strsim::normalized_damerau_levenshtein(&self.spelling.letters, &it.spelling.letters)
        };
        let scored = partners().map(|it| (likeness(it), it));
        let (score, nearest) = scored.max_by(|first, second| first.0.total_cmp(&second.0))?;
        Some(flaw((score >= LEAST_LIKENESS).then_some(nearest)))
    }
}
