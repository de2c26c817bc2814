//! What became of an agent's last requests, for those that build on them.

use std::collections::{BTreeMap, VecDeque};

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

    fn by_provisional_id(&self, number: RequestNumber) -> impl Iterator<Item = (ItemId, ItemId)> {
        (self.0.iter()).map(move |(tag, real)| (ItemId::provisional(number.0, *tag), *real))
    }
}

/// Names the items that a request makes. A prediction and the server count them alike, and so agree on
/// their provisional ids.
#[derive(Clone)]
pub(super) struct ItemNamer {
    /// Present in a prediction.
    provisional_for: Option<RequestNumber>,
    count: u32,
    pub named: NewItems,
}

impl ItemNamer {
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

#[derive(Default)]
pub(super) struct History {
    /// The oldest first.
    answers: VecDeque<(RequestNumber, Answer, NewItems)>,
    /// By provisional id. One request can name thousands, so they are not searched for.
    real_ids: BTreeMap<ItemId, ItemId>,
}

impl Agent {
    /// The answer to one of its last [`limits::REMEMBERED_ANSWERS`] requests.
    pub fn answer_to(&self, number: RequestNumber) -> Option<Answer> {
        let answers = &self.0.history.borrow().answers;
        answers.iter().rfind(|it| it.0 == number).map(|it| it.1)
    }

    /// The real id for a provisional one whose request has been answered. Any other id is itself.
    pub fn resolve_id(&self, id: ItemId) -> ItemId {
        *self.0.history.borrow().real_ids.get(&id).unwrap_or(&id)
    }

    pub(super) fn resolve_ids<'a>(&self, ids: impl IntoIterator<Item = &'a mut ItemId>) {
        ids.into_iter().for_each(|id| *id = self.resolve_id(*id));
    }

    pub(crate) fn remember(&self, number: RequestNumber, answer: Answer, items: NewItems) {
        let History { answers, real_ids } = &mut *self.0.history.borrow_mut();
        if answers.len() == limits::REMEMBERED_ANSWERS
            && let Some((oldest, _, items)) = answers.pop_front()
        {
            for (provisional, _) in items.by_provisional_id(oldest) {
                real_ids.remove(&provisional);
            }
        }
        real_ids.extend(items.by_provisional_id(number));
        answers.push_back((number, answer, items));
    }

    /// Its peer numbers its requests anew, so nothing of the old ones may be left to be mistaken for them.
    pub(crate) fn forget_requests(&self) {
        self.0.history.take();
        self.unschedule(None);
    }
}
