//! Finds tools that last for all crafts, when several ingredients compete for them.
//!
//! That is a packing problem, so it is a search. It tries the tools that last longest first, and gives
//! up after a number of steps that only a contrived recipe reaches.

use std::cmp::Reverse;

use super::allocation::Allocation;
use super::choice::{offer_all, picks, quantities};
use super::pantry::Supply;
use super::{Need, Pick};

const MOST_STEPS: usize = 1_000;

/// A need whose tools wear out, or are repaired.
struct ToolNeed {
    position: usize,
    /// Over all its units and all crafts.
    uses: u64,
    /// The position of each supply that fits, with the uses of one unit. The most uses come first.
    tools: Vec<(usize, u64)>,
}

struct ToolSearch<'a, 'b> {
    supplies: &'b [Supply],
    fits: &'b [Vec<usize>],
    needs: &'b [Need<'a>],
    /// Of each supply.
    left: Vec<u64>,
    steps: usize,
}

/// Units that meet all needs. `fits` has the needs that each supply can meet.
pub(super) fn search_tools<'b>(
    supplies: &'b [Supply],
    fits: &[Vec<usize>],
    needs: &[Need],
) -> Option<Vec<Pick<'b>>> {
    let tool_need = |(position, need): (usize, &Need)| {
        let fitting = (0..supplies.len()).filter(|at| fits[*at].contains(&position));
        let mut tools: Vec<_> = fitting
            .map(|at| (at, need.uses_of(&supplies[at])))
            .collect();
        tools.sort_by_key(|(_, uses)| Reverse(*uses));
        let uses = need.units.saturating_mul(need.times);
        ToolNeed {
            position,
            uses,
            tools,
        }
    };
    let wearing = needs
        .iter()
        .enumerate()
        .filter(|(_, it)| it.ingredient.alters_durability());
    let tool_needs: Vec<_> = wearing.map(tool_need).collect();
    let left = quantities(supplies);
    let mut search = ToolSearch {
        supplies,
        fits,
        needs,
        left,
        steps: 0,
    };
    let is_hopeless = |need: &ToolNeed| search.uses_left(&need.tools) < need.uses;
    if tool_needs.iter().any(is_hopeless) {
        return None;
    }
    let found = search.meet(&tool_needs, 0, 0)?;
    Some(picks(supplies, found))
}

/// The position of a need and of a supply, with its units.
type Share = (usize, usize, u64);

impl ToolSearch<'_, '_> {
    fn uses_left(&self, tools: &[(usize, u64)]) -> u64 {
        let uses = tools
            .iter()
            .map(|(at, uses)| self.left[*at].saturating_mul(*uses));
        uses.fold(0, u64::saturating_add)
    }

    /// The first of the `tool_needs` has `found` uses already, and goes on from its tool at `start`.
    fn meet(&mut self, tool_needs: &[ToolNeed], start: usize, found: u64) -> Option<Vec<Share>> {
        let Some((need, later)) = tool_needs.split_first() else {
            return self.meet_the_rest();
        };
        if found >= need.uses {
            return self.meet(later, 0, 0);
        }
        if self.uses_left(&need.tools[start..]) < need.uses - found {
            return None;
        }
        let mut tried = None;
        for (index, &(supply, uses)) in need.tools.iter().enumerate().skip(start) {
            let likeness = Some((
                &self.fits[supply],
                self.supplies[supply].item.stack.durability(),
                self.supplies[supply].item.stack.damage(),
            ));
            if self.left[supply] == 0 || tried == likeness || self.steps == MOST_STEPS {
                continue;
            }
            (tried, self.steps) = (likeness, self.steps + 1);
            self.left[supply] -= 1;
            let shares = self.meet(tool_needs, index, found.saturating_add(uses));
            self.left[supply] += 1;
            if let Some(mut shares) = shares {
                shares.push((need.position, supply, 1));
                return Some(shares);
            }
        }
        None
    }

    fn meet_the_rest(&self) -> Option<Vec<Share>> {
        let mut allocation = Allocation::new(self.fits, self.needs.len());
        for (position, need) in self.needs.iter().enumerate() {
            if !need.ingredient.alters_durability() {
                allocation.ask(position, need.units_at_once());
            }
        }
        offer_all(
            &mut allocation,
            &mut self.left.clone(),
            Allocation::rearrange_for,
        );
        allocation.is_met().then(|| allocation.shares().collect())
    }
}
