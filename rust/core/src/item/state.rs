//! What one item has for itself, beside its kind, its quantity and its place.
//!
//! Every function here that takes [`Extras`] apart names each field and has no `..`. A new field
//! therefore does not compile until it says how it stacks, how it is sent, who may see it and how
//! it is saved.

use std::hash::BuildHasher;
use std::sync::Arc;

use rustc_hash::FxBuildHasher;
use serde::{Deserialize, Serialize};

use super::saved::{SavedItem, SavedRounds};
use super::{
    Data, DataDiff, Decay, Definition, Margins, Name, Outline, Quantity, Real, RolledAffix, Rounds,
    Rules, Stack, UnnamedDefinition, Weight, text,
};
use crate::limits;

/// The state that the units of one stack share.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ItemState {
    /// The game's own values.
    pub data: Data,
    /// `None` in place of the default, so that a plain item pays one word for all of them.
    extras: Option<Arc<Extras>>,
}

/// The fields that only the rules change.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Extras {
    pub rounds: Rounds,
    pub is_pinned: bool,
    pub is_folded: bool,
    /// `None` while it is as new.
    pub durability: Option<Real>,
    /// `None` until a perishable stack is in an inventory.
    pub decay: Option<Decay>,
    pub rarity: Option<Name>,
    pub affixes: Vec<RolledAffix>,
    /// Follows from its parts and from folding; `None` if they change nothing.
    pub outline: Option<Arc<Outline>>,
}

static PLAIN: Extras = Extras {
    rounds: Rounds::NONE,
    is_pinned: false,
    is_folded: false,
    durability: None,
    decay: None,
    rarity: None,
    affixes: Vec::new(),
    outline: None,
};

/// The new value of one field.
#[derive(Debug, Serialize, Deserialize)]
enum FieldChange {
    /// In place of none, where a diff would be longer.
    FirstData(Data),
    Data(DataDiff),
    Pinned(bool),
    Folded(bool),
    Durability(Option<Real>),
    Decay(Option<Decay>),
    Rarity(Option<Name>),
    Affixes(Vec<RolledAffix>),
    Outline(Margins),
}

/// A run of rounds: the number of its definition, how many, and how it differs from a plain one.
type RunDiff = (usize, Quantity, Vec<FieldChange>);

/// What turns one state into another. A loaded round holds nothing itself, so this does not nest,
/// and no peer can make it deep.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct StateDiff {
    fields: Vec<FieldChange>,
    /// How many of the old runs stay, and those that follow them.
    rounds: Option<(usize, Vec<RunDiff>)>,
}

impl StateDiff {
    pub fn is_empty(&self) -> bool {
        self.fields.is_empty() && self.rounds.is_none()
    }
}

impl ItemState {
    /// The state of a new item that has this data.
    pub fn new(data: Data) -> Self {
        Self { data, extras: None }
    }

    pub(crate) fn extras(&self) -> &Extras {
        self.extras.as_deref().unwrap_or(&PLAIN)
    }

    pub(crate) fn change<T>(&mut self, change: impl FnOnce(&mut Extras) -> T) -> T {
        let extras = Arc::make_mut(self.extras.get_or_insert_default());
        let value = change(extras);
        self.extras.take_if(|extras| **extras == PLAIN);
        value
    }

    /// Whether stacks with these states can join, if their data allows it.
    pub(crate) fn is_compatible(&self, other: &Self) -> bool {
        // A pin stays with the stack that has it, and ages are averaged.
        let Extras {
            rounds,
            is_pinned: _,
            is_folded,
            durability,
            decay: _,
            rarity,
            affixes,
            outline: _,
        } = self.extras();
        let other = other.extras();
        std::ptr::eq(self.extras(), other)
            || (rounds, is_folded, durability)
                == (&other.rounds, &other.is_folded, &other.durability)
                && (rarity, affixes) == (&other.rarity, &other.affixes)
    }

    /// The same for [compatible](Self::is_compatible) states. It tells rolled ones apart, of which an
    /// inventory may have thousands.
    pub(crate) fn digest(&self) -> u64 {
        let rolled =
            (self.extras.as_ref()).filter(|it| it.rarity.is_some() || !it.affixes.is_empty());
        rolled.map_or(0, |it| FxBuildHasher.hash_one((&it.rarity, &it.affixes)))
    }

    /// Takes on the wear, age, rarity and affixes of `other`.
    pub(crate) fn copy_qualities(&mut self, other: &Self) {
        let Extras {
            rounds: _,
            is_pinned: _,
            is_folded: _,
            durability,
            decay,
            rarity,
            affixes,
            outline: _,
        } = other.extras().clone();
        self.change(|it| {
            (it.durability, it.decay) = (durability, decay);
            (it.rarity, it.affixes) = (rarity, affixes);
        });
    }

    /// What it adds to the weight of its stack.
    pub(crate) fn weight(&self) -> Weight {
        self.extras
            .as_ref()
            .map_or(Weight::ZERO, |it| it.rounds.weight())
    }

    /// What a peer gets who sees the item only from outside.
    pub(crate) fn outward(&self) -> Self {
        let Extras {
            rounds: _,
            is_pinned: _,
            is_folded,
            durability: _,
            decay: _,
            rarity: _,
            affixes: _,
            outline,
        } = self.extras();
        let mut outward = Self::default();
        if *is_folded || outline.is_some() {
            outward.change(|it| (it.is_folded, it.outline) = (*is_folded, outline.clone()));
        }
        outward
    }

    /// What a peer that knows `old` must be sent. `number` gives a definition its name on the wire.
    pub(crate) fn diff<E>(
        &self,
        old: &Self,
        mut number: impl FnMut(&Definition) -> Result<usize, E>,
    ) -> Result<StateDiff, E> {
        if self == old {
            return Ok(StateDiff::default());
        }
        let run = |run: &Stack| {
            let fields = run.state.changed_fields(&Self::default());
            Ok((number(&run.definition)?, run.quantity, fields))
        };
        let (runs, old_runs) = (self.extras().rounds.runs(), old.extras().rounds.runs());
        let kept = runs
            .iter()
            .zip(old_runs)
            .take_while(|(a, b)| a == b)
            .count();
        let added = runs[kept..].iter().map(run).collect::<Result<_, E>>()?;
        Ok(StateDiff {
            fields: self.changed_fields(old),
            rounds: (runs != old_runs).then_some((kept, added)),
        })
    }

    fn changed_fields(&self, old: &Self) -> Vec<FieldChange> {
        let Extras {
            rounds: _,
            is_pinned,
            is_folded,
            durability,
            decay,
            rarity,
            affixes,
            outline,
        } = self.extras();
        let (old_data, old) = (&old.data, old.extras());
        let data = (self.data != *old_data).then(|| match old_data.is_empty() {
            true => FieldChange::FirstData(self.data.clone()),
            false => FieldChange::Data(DataDiff::between(old_data, &self.data)),
        });
        if std::ptr::eq(self.extras(), old) {
            return Vec::from_iter(data);
        }
        let changes = [
            data,
            (*is_pinned != old.is_pinned).then_some(FieldChange::Pinned(*is_pinned)),
            (*is_folded != old.is_folded).then_some(FieldChange::Folded(*is_folded)),
            (*durability != old.durability).then_some(FieldChange::Durability(*durability)),
            (*decay != old.decay).then_some(FieldChange::Decay(*decay)),
            (*rarity != old.rarity).then(|| FieldChange::Rarity(rarity.clone())),
            (*affixes != old.affixes).then(|| FieldChange::Affixes(affixes.clone())),
            (*outline != old.outline).then(|| FieldChange::Outline(Outline::margins_of(outline))),
        ];
        changes.into_iter().flatten().collect()
    }

    /// This state of an item that has `rules`, after `diff`; `None` if that makes no sense.
    pub(crate) fn patched(
        mut self,
        diff: StateDiff,
        rules: &Rules,
        definitions: &[Definition],
    ) -> Option<Self> {
        let run = |(number, quantity, fields): RunDiff| {
            let definition = definitions.get(number)?.clone();
            let state = Self::default().with_fields(fields, &definition)?;
            Some(Stack {
                definition,
                quantity,
                state,
            })
        };
        if let Some((kept, added)) = diff.rounds {
            let kept = self.extras().rounds.runs().get(..kept)?.iter().cloned();
            let runs = kept.map(Some).chain(added.into_iter().map(run));
            let rounds = runs.collect::<Option<_>>()?;
            self.change(|it| it.rounds = rounds);
        }
        self.with_fields(diff.fields, rules)
    }

    fn with_fields(mut self, changes: Vec<FieldChange>, rules: &Rules) -> Option<Self> {
        for change in changes {
            match change {
                FieldChange::FirstData(data) => self.data = data,
                FieldChange::Data(diff) => self.data = diff.apply_to(&self.data)?,
                FieldChange::Pinned(new) => self.change(|it| it.is_pinned = new),
                FieldChange::Folded(new) => self.change(|it| it.is_folded = new),
                FieldChange::Durability(new) => self.change(|it| it.durability = new),
                FieldChange::Decay(new) => self.change(|it| it.decay = new),
                FieldChange::Rarity(new) => self.change(|it| it.rarity = new),
                FieldChange::Affixes(new) => self.change(|it| it.affixes = new),
                FieldChange::Outline(margins) => {
                    let new = Outline::new(&rules.shape, margins).ok()?;
                    self.change(|it| it.outline = new);
                }
            }
        }
        Some(self)
    }

    /// Writes it into an entry of a save.
    pub(crate) fn save(&self, entry: &mut SavedItem) -> Result<(), UnnamedDefinition> {
        entry.data = self.data.clone();
        let Some(extras) = self.extras.as_deref() else {
            return Ok(());
        };
        let Extras {
            rounds,
            is_pinned,
            is_folded,
            durability,
            decay,
            rarity,
            affixes,
            outline: _,
        } = extras;
        entry.rounds = rounds
            .runs()
            .iter()
            .map(SavedRounds::of)
            .collect::<Result<_, _>>()?;
        (entry.pinned, entry.folded, entry.durability) = (*is_pinned, *is_folded, *durability);
        entry.freshness = decay.map(|decay| (decay.freshness, decay.since));
        entry.spoil_rate = decay.and_then(|decay| decay.rate);
        (entry.rarity, entry.affixes) = (rarity.clone(), affixes.clone());
        Ok(())
    }

    /// The state that an entry of a save gives a new item, whose rules may have changed since. Its
    /// rounds are loaded afterwards, as are the parts that its outline follows from.
    pub(crate) fn restore(entry: &SavedItem, rules: &Rules) -> Self {
        if !entry.has_extras() {
            return Self::new(entry.data.clone());
        }
        let abilities = rules.abilities();
        let most = abilities.durability.as_ref().map(|it| it.length);
        let freshness = entry.freshness.filter(|_| abilities.perishable.is_some());
        let extras = Extras {
            rounds: Rounds::NONE,
            is_pinned: entry.pinned,
            is_folded: entry.folded && abilities.fold_shrink.is_some(),
            durability: (entry.durability.filter(|it| Some(*it) < most))
                .map(|it| it.get().max(0.0).into()),
            decay: freshness.map(|(freshness, since)| {
                Decay::new(
                    freshness.get(),
                    since.get(),
                    entry.spoil_rate.map(Real::get),
                )
            }),
            rarity: entry.rarity.clone(),
            affixes: entry
                .affixes
                .iter()
                .take(limits::AFFIXES)
                .cloned()
                .collect(),
            outline: None,
        };
        Self {
            data: entry.data.clone(),
            extras: (extras != PLAIN).then(|| Arc::new(extras)),
        }
    }

    /// An upper bound of its text in a save.
    #[inline]
    pub(crate) fn save_bytes(&self) -> usize {
        match &self.extras {
            None => self.data.save_bytes(),
            Some(extras) => self.data.save_bytes() + extras.save_bytes(),
        }
    }
}

impl Extras {
    /// Kept out of line, so that a plain item does not pay for setting it up.
    #[inline(never)]
    fn save_bytes(&self) -> usize {
        const NUMBERS_AND_FLAGS: usize = 200;
        let Self {
            rounds,
            is_pinned,
            is_folded,
            durability,
            decay,
            rarity,
            affixes,
            outline: _,
        } = self;
        let has_numbers = *is_pinned || *is_folded || durability.is_some() || decay.is_some();
        let has_names = rarity.is_some() || !affixes.is_empty();
        let names = has_names.then(|| text::text_bytes(&(rarity, affixes)).unwrap_or(0));
        usize::from(has_numbers || has_names) * NUMBERS_AND_FLAGS
            + names.unwrap_or(0)
            + rounds.runs().iter().map(Stack::save_bytes).sum::<usize>()
    }
}
