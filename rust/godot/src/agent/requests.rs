//! An agent's requests.

use godot::prelude::*;
use ns_backpack_core::{Inventory, Refusal, Request, request};

use super::setup_error::SetupError;
use super::{NodeAgent, NsBackpackAgent, check_authority, is_local};
use crate::convert::{Arg, DictionaryArg, data_from_godot, from_name, to_id, to_part, to_units};
use crate::inventory::{NsInventory, NsItem, plan_sort};
use crate::report::Report;
use crate::threads;
use crate::values::NsLocation;

pub type RequestResult = Result<Request<Inventory>, Refusal>;

#[godot_api(secondary)]
impl NsBackpackAgent {
    /// Asks for `NsInventory.move()`.
    #[func(gd_self)]
    fn request_move(
        this: Gd<Self>,
        source: Arg<NsInventory>,
        id: i64,
        target: Arg<NsInventory>,
        location: Arg<NsLocation>,
    ) -> i64 {
        Self::submit(&this, || {
            move_request(&source, id, None, &target, &location)
        })
    }

    /// Asks for `NsInventory.split()`.
    #[func(gd_self)]
    fn request_split(
        this: Gd<Self>,
        source: Arg<NsInventory>,
        id: i64,
        quantity: i64,
        target: Arg<NsInventory>,
        location: Arg<NsLocation>,
    ) -> i64 {
        let units = Some(to_units(quantity));
        Self::submit(&this, || {
            move_request(&source, id, units, &target, &location)
        })
    }

    /// Asks for `NsInventory.swap()`.
    #[func(gd_self)]
    fn request_swap(
        this: Gd<Self>,
        source: Arg<NsInventory>,
        id: i64,
        target: Arg<NsInventory>,
        other_id: i64,
    ) -> i64 {
        Self::submit(&this, || swap_request(&source, id, &target, other_id))
    }

    /// Asks for `NsInventory.transfer()`. A quantity of 0 means the whole stack. The answer is `OK`
    /// if anything moved.
    #[func(gd_self)]
    fn request_transfer(
        this: Gd<Self>,
        source: Arg<NsInventory>,
        id: i64,
        target: Arg<NsInventory>,
        #[opt(default = 0)] quantity: i64,
    ) -> i64 {
        Self::submit(&this, || transfer_request(&source, id, &target, quantity))
    }

    /// Asks for `NsInventory.transfer_all()`. Each item is put to the vetoes as a `transfer`, and
    /// those that are refused stay. The answer is a refusal only if all were.
    #[func(gd_self)]
    fn request_transfer_all(
        this: Gd<Self>,
        source: Arg<NsInventory>,
        target: Arg<NsInventory>,
        #[opt(default = false)] only_matching: bool,
    ) -> i64 {
        Self::submit(&this, || {
            transfer_all_request(source.core()?, &target, only_matching)
        })
    }

    /// Asks for `NsInventory.sort()`, by the names that this peer shows. Past 1,500 different
    /// names, the rest go by their untranslated ones.
    #[func(gd_self)]
    fn request_sort(this: Gd<Self>, target: Arg<NsInventory>, parent_id: i64, mode: i64) -> i64 {
        Self::request_sort_with(this, target, parent_id, mode, false, 0, 0)
    }

    /// Asks for `NsInventory.sort_with()`, by the names that this peer shows.
    #[func(gd_self)]
    fn request_sort_with(
        this: Gd<Self>,
        target: Arg<NsInventory>,
        parent_id: i64,
        mode: i64,
        #[opt(default = true)] merge: bool,
        #[opt(default = 0)] first_slot: i64,
        #[opt(default = 0)] slot_count: i64,
    ) -> i64 {
        let slots = (first_slot, slot_count);
        Self::submit(&this, || {
            plan_sort(target.core()?, parent_id, mode, merge, slots).map(sort_request)
        })
    }

    /// Asks for `NsInventory.set_pinned()`. A player can pin only in the agent's own inventories.
    #[func(gd_self)]
    fn request_set_pinned(this: Gd<Self>, source: Arg<NsInventory>, id: i64, pinned: bool) -> i64 {
        Self::submit(&this, || Ok(pin_request(source.core()?, id, pinned)))
    }

    /// Asks for `NsInventory.set_folded()`.
    #[func(gd_self)]
    fn request_set_folded(this: Gd<Self>, source: Arg<NsInventory>, id: i64, folded: bool) -> i64 {
        Self::submit(&this, || Ok(fold_request(source.core()?, id, folded)))
    }

    /// Asks for `NsInventory.reload()`.
    #[func(gd_self)]
    fn request_reload(this: Gd<Self>, source: Arg<NsInventory>, gun_id: i64) -> i64 {
        let gun = to_id(gun_id);
        Self::submit(&this, || {
            source
                .core()
                .map(|source| Request::from(request::Reload { source, gun }))
        })
    }

    /// Asks for `NsInventory.unload()`.
    #[func(gd_self)]
    fn request_unload(this: Gd<Self>, source: Arg<NsInventory>, id: i64) -> i64 {
        let id = to_id(id);
        Self::submit(&this, || {
            source
                .core()
                .map(|source| Request::from(request::Unload { source, id }))
        })
    }

    /// Asks to open an inventory that is in reach, lootable, and no living agent's. The view closes
    /// when that stops being true, or when more than `max_open` are opened.
    #[func(gd_self)]
    fn request_open(this: Gd<Self>, target: Arg<NsInventory>) -> i64 {
        Self::submit(&this, || {
            target
                .core()
                .map(|target| Request::from(request::Open { target }))
        })
    }

    /// Asks to close its view of `target`, and leave the others open.
    #[func(gd_self)]
    fn request_close_one(this: Gd<Self>, target: Arg<NsInventory>) -> i64 {
        Self::submit(&this, || {
            target
                .core()
                .map(|target| Request::from(request::CloseOne { target }))
        })
    }

    /// Asks to close all its views.
    #[func(gd_self)]
    fn request_close(this: Gd<Self>) -> i64 {
        Self::submit(&this, || Ok(Request::from(request::Close)))
    }

    /// Asks to take what fits of a world item that is in reach. The answer is `OK` if anything moved.
    #[func(gd_self)]
    fn request_pick_up(this: Gd<Self>, source: Arg<NsInventory>) -> i64 {
        Self::submit(&this, || {
            source
                .core()
                .map(|source| Request::from(request::PickUp { source }))
        })
    }

    /// Asks to drop an item into the world, which needs an `NsWorldItemSpawner` in the level.
    /// Without one the answer is `NOT_ALLOWED`. A quantity of 0 means the whole stack.
    #[func(gd_self)]
    fn request_drop(
        this: Gd<Self>,
        source: Arg<NsInventory>,
        id: i64,
        #[opt(default = 0)] quantity: i64,
    ) -> i64 {
        let (id, units) = (to_id(id), to_part(quantity));
        Self::submit(&this, || {
            source
                .core()
                .map(|source| Request::from(request::Drop { source, id, units }))
        })
    }

    /// Asks the server to call `_handle_action()`, for using, firing or any rule of your own. Id 0 means
    /// no item, and `source` may then be null. `args` holds plain values, up to 16 KiB.
    #[func(gd_self)]
    fn request_action(
        this: Gd<Self>,
        action: StringName,
        #[opt(default = Arg(None))] source: Arg<NsInventory>,
        #[opt(default = 0)] id: i64,
        #[opt(default = DictionaryArg::empty())] args: DictionaryArg,
    ) -> i64 {
        Self::submit(&this, || {
            let args = this
                .clone()
                .upcast::<Node>()
                .accept(data_from_godot(&args.0));
            Ok(Request::from(request::Action {
                action: action.to_string(),
                source: source.core().ok(),
                id: to_id(id),
                args: args.ok_or(Refusal::Invalid)?,
            }))
        })
    }
}

impl NsBackpackAgent {
    /// Gives the request's number; 0 on the wrong thread, and in the editor, where there is no game
    /// to answer it.
    pub fn submit(this: &Gd<Self>, request: impl FnOnce() -> RequestResult) -> i64 {
        if !threads::require_main("A request") {
            return 0;
        }
        let agent = Self::core(this);
        // The hub holds it until the answer comes, even if it is not in the tree.
        if let Some(host) = NodeAgent::of(&agent) {
            host.membership.thread_pin.pin();
        }
        // A price, a name or a part's host may be that of a predicted item.
        let (fit, request) = agent.as_predicted(|| {
            let request = request().and_then(|it| agent.resolve(it));
            (request.as_ref().ok().and_then(aimed_host), request)
        });
        let Some(hub) = NodeAgent::hub_of(&agent) else {
            return 0;
        };
        let setup_error = (request.as_ref().ok()).and_then(|it| SetupError::in_request(&agent, it));
        if let Some((host, setup_error)) = NodeAgent::of(&agent).zip(setup_error) {
            host.warn(setup_error);
        }
        let number = hub.network.request(&agent, request).0 as i64;
        if let Some(((item, slot), host)) = fit.zip(NodeAgent::of(&agent)) {
            let arguments = [number.to_variant(), item.to_variant(), slot.to_variant()];
            host.script.emit("fit_requested", &arguments);
        }
        number
    }

    /// A request that the server may also make for another peer's agent. It is then carried out at
    /// once, and has no number.
    pub fn interact(agent: &Arg<Self>, request: impl FnOnce() -> RequestResult) -> i64 {
        if !threads::require_main("interact()") {
            return 0;
        }
        let request = request();
        let Some(this) = &agent.0 else {
            return 0;
        };
        let agent = Self::core(this);
        match request {
            Ok(request) if check_authority(&agent).is_ok() && !is_local(&agent) => {
                agent.execute(agent.peer(), &request);
                0
            }
            request => Self::submit(this, || request),
        }
    }
}

fn move_request(
    source: &Arg<NsInventory>,
    id: i64,
    units: Option<u64>,
    target: &Arg<NsInventory>,
    location: &Arg<NsLocation>,
) -> RequestResult {
    Ok(Request::from(request::Move {
        source: source.core()?,
        id: to_id(id),
        units,
        target: target.core()?,
        location: location.location()?,
    }))
}

pub(super) fn swap_request(
    source: &Arg<NsInventory>,
    id: i64,
    target: &Arg<NsInventory>,
    other: i64,
) -> RequestResult {
    Ok(Request::from(request::Swap {
        source: source.core()?,
        id: to_id(id),
        target: target.core()?,
        other: to_id(other),
        aim: None,
    }))
}

fn aimed_host(request: &Request<Inventory>) -> Option<(Gd<NsItem>, StringName)> {
    let (inventory, at) = request.aimed_mount()?;
    let host = NsItem::of(inventory, inventory.tree().item(at.parent)?);
    Some((host, from_name(at.slot()?)))
}

fn transfer_request(
    source: &Arg<NsInventory>,
    id: i64,
    target: &Arg<NsInventory>,
    quantity: i64,
) -> RequestResult {
    Ok(Request::from(request::Transfer {
        source: source.core()?,
        id: to_id(id),
        units: to_part(quantity),
        target: target.core()?,
    }))
}

fn transfer_all_request(
    source: Inventory,
    target: &Arg<NsInventory>,
    only_matching: bool,
) -> RequestResult {
    let target = target.core()?;
    Ok(Request::from(request::TransferAll {
        source,
        target,
        only_matching,
    }))
}

pub(super) fn sort_request(mut sort: request::Sort<Inventory>) -> Request<Inventory> {
    /// More ids might not fit into the packet of one request.
    const MOST_NAMES: usize = 1_500;
    sort.options.name_order.truncate(MOST_NAMES);
    sort.into()
}

pub(super) fn pin_request(source: Inventory, id: i64, is_pinned: bool) -> Request<Inventory> {
    let id = to_id(id);
    Request::from(request::Pin {
        source,
        id,
        is_pinned,
    })
}

pub(super) fn fold_request(source: Inventory, id: i64, is_folded: bool) -> Request<Inventory> {
    let id = to_id(id);
    Request::from(request::Fold {
        source,
        id,
        is_folded,
    })
}
