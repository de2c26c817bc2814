//! The rounds in a magazine or a chamber.

use std::sync::Arc;

use super::{Quantity, Stack, Weight};

/// Runs of like rounds, in the order of loading. The last one in is the first one out.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Rounds(Option<Arc<Vec<Stack>>>);

impl Rounds {
    pub(super) const NONE: Self = Self(None);

    /// The runs, the first loaded first.
    pub fn runs(&self) -> &[Stack] {
        self.0.as_deref().map_or(&[], Vec::as_slice)
    }

    /// Whether nothing is loaded.
    pub fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    /// The number of rounds.
    pub fn count(&self) -> u64 {
        self.runs().iter().map(|run| run.quantity.units()).sum()
    }

    /// The weight of all rounds.
    pub fn weight(&self) -> Weight {
        self.runs().iter().map(Stack::weight).sum()
    }

    /// Loads `rounds` on top.
    pub(crate) fn push(&mut self, rounds: Stack) {
        let runs = Arc::make_mut(self.0.get_or_insert_default());
        if let Some(top) = runs.last_mut()
            && top.is_like(&rounds)
            && top.state.extras().decay == rounds.state.extras().decay
            && let Some(joined) = top.quantity.plus(rounds.quantity)
        {
            top.quantity = joined;
        } else {
            runs.push(rounds);
        }
    }

    /// Takes the top round.
    pub(crate) fn pop(&mut self) -> Option<Stack> {
        let runs = Arc::make_mut(self.0.as_mut()?);
        let top = runs.pop()?;
        if let Some(rest) = top.quantity.less(Quantity::ONE) {
            runs.push(top.with_quantity(rest));
        }
        if runs.is_empty() {
            self.0 = None;
        }
        Some(top.with_quantity(Quantity::ONE))
    }
}

impl FromIterator<Stack> for Rounds {
    fn from_iter<I: IntoIterator<Item = Stack>>(runs: I) -> Self {
        let mut rounds = Self::default();
        runs.into_iter().for_each(|run| rounds.push(run));
        rounds
    }
}
