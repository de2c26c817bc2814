//! What became of an agent's last requests, for those that build on them.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::{Agent, Answer, RequestNumber};
use crate::item::{Item, ItemId};
use crate::limits;

/// The items of one request that later ones can name before its answer.
const NAMED_ITEMS: usize = 64;

/// The real ids of the items that one request made, each with the tag of its provisional id.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct NewItems(Vec<(u32, ItemId)>);

impl NewItems {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

/// Names the items that a request makes. A prediction and the server count them alike, and so agree on
/// their provisional ids.
#[derive(Clone)]
pub(super) struct Births {
    /// Present in a prediction.
    provisional_for: Option<RequestNumber>,
    count: u32,
    pub named: NewItems,
}

impl Births {
    pub fn new(provisional_for: Option<RequestNumber>) -> Self {
        Self {
            provisional_for,
            count: 0,
            named: NewItems::default(),
        }
    }

    pub fn name(&mut self, item: &Item, real: &dyn Fn() -> ItemId) -> ItemId {
        // With the kind in it, a prediction that went astray does not name another kind of item.
        let kind = xxh3_64(item.definition().id.as_bytes()) as u8;
        let tag = self.count << u8::BITS | u32::from(kind);
        self.count += 1;
        if let Some(number) = self.provisional_for {
            return ItemId::provisional(number.0, tag);
        }
        let id = real();
        self.named
            .0
            .extend((self.named.0.len() < NAMED_ITEMS).then_some((tag, id)));
        id
    }
}

/// The oldest first.
#[derive(Default)]
pub(super) struct History(VecDeque<(RequestNumber, Answer, NewItems)>);

impl Agent {
    /// The answer to one of its last [`limits::REMEMBERED_ANSWERS`] requests.
    pub fn answer_to(&self, number: RequestNumber) -> Option<Answer> {
        let history = self.0.history.borrow();
        history.0.iter().rfind(|it| it.0 == number).map(|it| it.1)
    }

    /// The real id for a provisional one whose request has been answered. Any other id is itself.
    pub fn resolve_id(&self, id: ItemId) -> ItemId {
        if !id.is_provisional() {
            return id;
        }
        let history = self.0.history.borrow();
        let mut pairs = history.0.iter().rev().flat_map(|(number, _, items)| {
            items
                .0
                .iter()
                .map(|(tag, real)| (ItemId::provisional(number.0, *tag), *real))
        });
        pairs
            .find(|(provisional, _)| *provisional == id)
            .map_or(id, |(_, real)| real)
    }

    pub(super) fn resolve_ids<'a>(&self, ids: impl IntoIterator<Item = &'a mut ItemId>) {
        ids.into_iter().for_each(|id| *id = self.resolve_id(*id));
    }

    pub(crate) fn remember(&self, number: RequestNumber, answer: Answer, items: NewItems) {
        let answers = &mut self.0.history.borrow_mut().0;
        if answers.len() == limits::REMEMBERED_ANSWERS {
            answers.pop_front();
        }
        answers.push_back((number, answer, items));
    }
}
