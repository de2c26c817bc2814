//! What an agent's requests would be answered with, as far as this peer knows.

use godot::prelude::*;
use ns_backpack_core::{Aim, Data, Outcome, Refusal, Request, request};

use super::requests::{RequestResult, swap_request};
use super::{NodeAgent, NsBackpackAgent};
use crate::convert::{Arg, to_id, to_part};
use crate::inventory::NsInventory;
use crate::values::{NsLocation, NsMovePreview};

#[godot_api(secondary)]
impl NsBackpackAgent {
    /// Whether it could open or pick up `target` now, as far as this peer knows.
    #[func(gd_self)]
    fn can_open(this: Gd<Self>, target: Arg<NsInventory>) -> bool {
        let check = |target| Self::core(&this).check_lootable(&target);
        target.original().and_then(check).is_ok()
    }

    /// Whether it has a 2D or 3D body, and an `NsWorldItemSpawner` to drop through.
    #[func(gd_self)]
    fn can_drop(this: Gd<Self>) -> bool {
        NodeAgent::of(&Self::core(&this)).is_some_and(|host| host.drop_target().is_some())
    }

    /// `OK` if it has access to an item of `source`, or with id 0 to `source` itself, and
    /// `_can_request()` of `source` agrees to `action`, as far as this peer knows. It tells which
    /// menu entries to offer, and does not look for room.
    #[func(gd_self)]
    fn check_request(
        this: Gd<Self>,
        action: StringName,
        source: Arg<NsInventory>,
        #[opt(default = 0)] id: i64,
    ) -> i64 {
        let request = Request::from(request::Action {
            action: action.to_string(),
            source: source.core().ok(),
            id: to_id(id),
            args: Data::default(),
        });
        Self::predict(&this, || Ok(request))
    }

    /// What `request_move()` would do, or `request_split()` if `quantity` is not 0, as far as this
    /// peer knows.
    #[func(gd_self)]
    fn preview_move(
        this: Gd<Self>,
        source: Arg<NsInventory>,
        id: i64,
        target: Arg<NsInventory>,
        location: Arg<NsLocation>,
        #[opt(default = 0)] quantity: i64,
    ) -> Gd<NsMovePreview> {
        let aim = location.location().map(Aim::At);
        Self::preview(&this, &source, id, quantity, &target, aim)
    }

    /// `NsInventory.preview_stow()` for a request of this agent, as far as this peer knows.
    #[func(gd_self)]
    fn preview_stow(
        this: Gd<Self>,
        source: Arg<NsInventory>,
        id: i64,
        target: Arg<NsInventory>,
        parent_id: i64,
        #[opt(default = 0)] quantity: i64,
    ) -> Gd<NsMovePreview> {
        let aim = Ok(Aim::Within(to_id(parent_id)));
        Self::preview(&this, &source, id, quantity, &target, aim)
    }

    /// What `request_swap()` would be answered with, as far as this peer knows.
    #[func(gd_self)]
    fn check_swap(
        this: Gd<Self>,
        source: Arg<NsInventory>,
        id: i64,
        target: Arg<NsInventory>,
        other_id: i64,
    ) -> i64 {
        Self::predict(&this, || swap_request(&source, id, &target, other_id))
    }
}

impl NsBackpackAgent {
    /// `OK`, or the refusal that the request would get.
    pub fn predict(this: &Gd<Self>, request: impl FnOnce() -> RequestResult) -> i64 {
        let agent = Self::core(this);
        Outcome::from(agent.as_predicted(|| agent.resolve(request()?)?.preview(Some(&agent)))).0
    }

    fn preview(
        this: &Gd<Self>,
        source: &Arg<NsInventory>,
        id: i64,
        quantity: i64,
        target: &Arg<NsInventory>,
        aim: Result<Aim, Refusal>,
    ) -> Gd<NsMovePreview> {
        let (agent, id, units) = (Self::core(this), to_id(id), to_part(quantity));
        let run = || {
            agent.preview_drag(
                &source.original()?,
                agent.resolve_id(id),
                units,
                &target.original()?,
                &aim?,
            )
        };
        NsMovePreview::of(agent.as_predicted(run))
    }
}
