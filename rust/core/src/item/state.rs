//! What one item has for itself, beside its kind, its quantity and its place.
//!
//! Every function here names each field and has no `..`. A new field therefore does not compile
//! until it says how it stacks, how it is sent, who may see it and how it is saved.

use serde::{Deserialize, Serialize};

use super::saved::{SavedItem, SavedRounds};
use super::{Data, Definition, Quantity, Rounds, Stack, UnnamedDefinition, Weight};

/// The state that the units of one stack share.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ItemState {
    /// The game's own values.
    pub data: Data,
    /// Only the rules load and unload them.
    pub(crate) rounds: Rounds,
}

/// The new value of one field.
#[derive(Debug, Serialize, Deserialize)]
enum FieldChange {
    Data(Data),
}

/// A run of rounds: the number of its definition, how many, and how it differs from a plain one.
type RunDiff = (usize, Quantity, Vec<FieldChange>);

/// What turns one state into another. A loaded round holds nothing itself, so this does not nest,
/// and no peer can make it deep.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct StateDiff {
    fields: Vec<FieldChange>,
    rounds: Option<Vec<RunDiff>>,
}

impl ItemState {
    /// The state of a new item that has this data.
    pub fn new(data: Data) -> Self {
        let rounds = Rounds::default();
        Self { data, rounds }
    }

    /// Whether stacks with these states can join.
    pub(crate) fn is_like(&self, other: &Self) -> bool {
        let Self { data, rounds } = self;
        data.is_like(&other.data) && *rounds == other.rounds
    }

    /// The same for states that are [alike](Self::is_like), and seldom for others.
    pub(crate) fn digest(&self) -> u64 {
        // What holds rounds never stacks.
        let Self { data, rounds: _ } = self;
        data.likeness() as u64
    }

    /// What it adds to the weight of its stack.
    pub(crate) fn weight(&self) -> Weight {
        let Self { data: _, rounds } = self;
        rounds.weight()
    }

    /// What a peer gets who sees the item only from outside.
    pub(crate) fn outward(&self) -> Self {
        Self {
            data: Data::default(),
            rounds: Rounds::default(),
        }
    }

    /// What a peer that knows `old` must be sent. `number` gives a definition its name on the wire.
    pub(crate) fn diff<E>(
        &self,
        old: &Self,
        mut number: impl FnMut(&Definition) -> Result<usize, E>,
    ) -> Result<StateDiff, E> {
        let run = |run: &Stack| {
            let fields = run.state.changed_fields(&Self::default());
            Ok((number(&run.definition)?, run.quantity, fields))
        };
        let runs = self.rounds.runs().iter().map(run);
        let rounds = (self.rounds != old.rounds).then(|| runs.collect::<Result<_, E>>());
        Ok(StateDiff {
            fields: self.changed_fields(old),
            rounds: rounds.transpose()?,
        })
    }

    fn changed_fields(&self, old: &Self) -> Vec<FieldChange> {
        let Self { data, rounds: _ } = self;
        let changes = [(*data != old.data).then(|| FieldChange::Data(data.clone()))];
        changes.into_iter().flatten().collect()
    }

    /// This state after `diff`; `None` if that has a number which `definitions` lacks.
    pub(crate) fn patched(mut self, diff: StateDiff, definitions: &[Definition]) -> Option<Self> {
        let run = |(number, quantity, fields): RunDiff| {
            Some(Stack {
                definition: definitions.get(number)?.clone(),
                quantity,
                state: Self::default().with_fields(fields),
            })
        };
        if let Some(runs) = diff.rounds {
            self.rounds = runs.into_iter().map(run).collect::<Option<_>>()?;
        }
        Some(self.with_fields(diff.fields))
    }

    fn with_fields(mut self, changes: Vec<FieldChange>) -> Self {
        for change in changes {
            match change {
                FieldChange::Data(data) => self.data = data,
            }
        }
        self
    }

    /// Writes it into an entry of a save.
    pub(crate) fn save(&self, entry: &mut SavedItem) -> Result<(), UnnamedDefinition> {
        let Self { data, rounds } = self;
        let runs = rounds.runs().iter().map(SavedRounds::of);
        entry.data = data.clone();
        entry.rounds = runs.collect::<Result<_, _>>()?;
        Ok(())
    }

    /// The state that an entry of a save gives a new item. Its rounds are loaded afterwards, by the
    /// rules, since the game may have changed.
    pub(crate) fn restore(entry: &SavedItem) -> Self {
        Self {
            data: entry.data.clone(),
            rounds: Rounds::default(),
        }
    }

    /// An upper bound of its text in a save.
    pub(crate) fn save_bytes(&self) -> usize {
        let Self { data, rounds } = self;
        data.save_bytes() + rounds.runs().iter().map(Stack::save_bytes).sum::<usize>()
    }
}
