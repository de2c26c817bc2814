use serde::{Deserialize, Serialize};

use super::Handler;
use crate::access::{Agent, Answer};
use crate::commit::Inventory;
use crate::item::ItemId;
use crate::refusal::{Refusal, require};
use crate::rules::{Landing, SortMode, SortOptions};

/// Asks for [`Inventory::sort_with`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sort<I> {
    /// The inventory.
    pub target: I,
    /// The container whose grids are sorted, or the root.
    pub parent: ItemId,
    /// The order.
    pub mode: SortMode,
    /// What it does beside ordering.
    pub options: SortOptions,
}

impl<I> Sort<I> {
    pub(super) fn rename<J>(self, name: impl Fn(I) -> Option<J>) -> Option<Sort<J>> {
        Some(Sort {
            target: name(self.target)?,
            parent: self.parent,
            mode: self.mode,
            options: self.options,
        })
    }
}

impl Handler for Sort<Inventory> {
    fn name(&self) -> Option<&'static str> {
        Some("sort")
    }

    fn rearranges(&self) -> Option<[&Inventory; 2]> {
        Some([&self.target, &self.target])
    }

    fn ids(&mut self) -> Vec<&mut ItemId> {
        self.options
            .name_order
            .iter_mut()
            .chain([&mut self.parent])
            .collect()
    }

    fn check(&self, agent: &Agent) -> Result<(), Refusal> {
        agent.check_item_or_root(&self.target, self.name(), self.parent)?;
        // The order would tell what the items are.
        let tree = self.target.tree();
        let hides_any = || {
            tree.unordered_children(self.parent)
                .any(|it| self.target.hides_from(agent, it.id))
        };
        require(
            !((self.target.needs_search() || self.target.is_replica()) && hides_any()),
            Refusal::NotSearched,
        )
    }

    fn check_rules(&self, _: Option<&Agent>) -> Result<Landing, Refusal> {
        Ok(Landing::Settles)
    }

    fn carry_out(&self, _: Option<&Agent>) -> Result<Answer, Refusal> {
        self.target
            .sort_with(self.parent, self.mode, &self.options)?;
        Ok(Answer::OK)
    }
}
