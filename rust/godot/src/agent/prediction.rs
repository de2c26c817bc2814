//! What an agent's requests are going to come to, and what they came to.

use godot::prelude::*;
use ns_backpack_core::{Details, RequestNumber};

use super::NsBackpackAgent;
use crate::convert::{Arg, from_count, from_id, to_id};
use crate::engine::in_editor;
use crate::inventory::NsInventory;
use crate::threads;

#[godot_api(secondary)]
impl NsBackpackAgent {
    /// A read-only copy of `inventory` in which this agent's pending requests have happened already,
    /// and in which what it has not found is unknown. It has `changed` and the `item_` signals, and stays the
    /// same object while a script holds it or listens to it. Any request takes it in place of `inventory`.
    #[func(gd_self)]
    fn get_predicted(this: Gd<Self>, inventory: Arg<NsInventory>) -> Option<Gd<NsInventory>> {
        let original = threads::require_main("NsBackpackAgent.get_predicted()")
            .then(|| inventory.original().ok())??;
        Some(NsInventory::wrapper_of(
            &Self::core(&this).predicted(&original),
        ))
    }

    /// An item that a pending request makes, as by a split, has a provisional id in a predicted
    /// inventory. Once the request is answered, this gives its real id. It gives any other id back.
    #[func(gd_self)]
    fn resolve_id(this: Gd<Self>, id: i64) -> i64 {
        match id > 0 {
            true => from_id(Self::core(&this).resolve_id(to_id(id))),
            false => id,
        }
    }

    /// What the answer to one of its last 256 requests has to tell: `moved`, the units that a move,
    /// transfer or pick-up has moved; `price`, what was paid; or `order_id`. It is empty until
    /// `request_finished`, and for a refusal.
    #[func(gd_self)]
    fn get_request_details(this: Gd<Self>, request: i64) -> VarDictionary {
        let answer = Self::core(&this).answer_to(RequestNumber(request as u64));
        let (key, value) = match answer.and_then(|it| it.details) {
            Some(Details::Moved(units)) => ("moved", units),
            Some(Details::Price(price)) => ("price", price),
            Some(Details::Ordered(id)) => ("order_id", id),
            _ => return VarDictionary::new(),
        };
        vdict! { key => from_count(value) }
    }

    // What a view draws. Where answers come within the frame and nothing is hidden, it needs no copy.
    #[func(rename = _get_shown)]
    fn get_shown(agent: Arg<Self>, inventory: Arg<NsInventory>) -> Option<Gd<NsInventory>> {
        let original = inventory.original().ok()?;
        let needs_copy =
            original.needs_search() || original.is_replica() && original.check_writable().is_err();
        match agent.0.filter(|_| needs_copy && !in_editor()) {
            Some(agent) => Self::get_predicted(agent, inventory),
            None => inventory.0,
        }
    }
}
