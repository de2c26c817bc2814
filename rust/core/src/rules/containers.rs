//! The order in which automatic placement tries containers.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::item::{Item, ItemId};
use crate::tree::{SearchOrder, Tree};

type Turn = Reverse<(bool, SearchOrder, ItemId)>;

/// The containers that one call has yet to try. One that has declined the portion is not asked again,
/// so that placing many stacks among many containers takes linear time.
#[derive(Default)]
pub(super) struct Containers {
    /// Listed at the first need: most calls only top up a stack.
    queue: Option<BinaryHeap<Turn>>,
}

impl Containers {
    /// The first place that `search` finds in a container.
    pub fn find_map<T>(
        &mut self,
        tree: &Tree,
        mut search: impl FnMut(ItemId) -> Option<T>,
    ) -> Option<T> {
        let list = || tree.auto_containers().map(|it| turn(tree, it)).collect();
        let queue = self.queue.get_or_insert_with(list);
        while let Some(&Reverse((.., first))) = queue.peek() {
            match search(first) {
                None => queue.pop(),
                found => return found,
            };
        }
        None
    }

    /// A container that the call has just placed can take what follows.
    pub fn note_arrival(&mut self, tree: &Tree, id: ItemId) {
        if let Some(queue) = &mut self.queue {
            let container = tree
                .item(id)
                .filter(|it| it.definition().is_auto_container());
            queue.extend(container.map(|it| turn(tree, it)));
        }
    }
}

/// A container that is made for certain items, such as an ammo case, comes before those that take
/// anything.
fn turn(tree: &Tree, container: &Item) -> Turn {
    let rules = container.definition();
    let takes_anything =
        rules.allowed_tags.is_empty() && rules.abilities().contents_filter.only_bans();
    Reverse((takes_anything, tree.search_order(container), container.id))
}
