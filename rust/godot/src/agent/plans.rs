//! Plans for the addon's own UI, which calls these through `ui/internal/native.gd`.
//!
//! The names start with `_` and have no doc comments, which keeps them out of the API and the help.
//! They are static because the agent may be null. A plan's request is a `Callable`: with an agent it
//! submits the request and gives its number, and with none it makes the change and gives the result.

use godot::prelude::*;
use ns_backpack_core::request::{Reload, Unload};
use ns_backpack_core::{DropKind, DropPlan, DropPlanner, Inventory, Refusal, Request};

use super::NsBackpackAgent;
use super::requests::{fold_request, pin_request, sort_request};
use crate::convert::{Arg, from_id, to_id, to_part};
use crate::inventory::{InventoryArray, NsInventory, plan_sort};
use crate::report::Report;
use crate::values::NsLocation;

#[godot_api(secondary)]
impl NsBackpackAgent {
    #[func(rename = _plan_drop_on)]
    fn plan_drop_on(
        agent: Arg<Self>,
        source: Arg<NsInventory>,
        id: i64,
        quantity: i64,
        target: Arg<NsInventory>,
        location: Arg<NsLocation>,
        pointed: Arg<NsLocation>,
    ) -> VarDictionary {
        plan(&agent, &source, id, quantity, |planner| {
            let (location, pointed) = (location.location().ok()?, pointed.location().ok()?);
            Some(planner.drop_on(&target.original().ok()?, &location, &pointed))
        })
    }

    #[func(rename = _plan_drop_to_world)]
    fn plan_drop_to_world(
        agent: Arg<Self>,
        source: Arg<NsInventory>,
        id: i64,
        quantity: i64,
    ) -> VarDictionary {
        plan(&agent, &source, id, quantity, |it| it.drop_to_world())
    }

    #[func(rename = _plan_set_aside)]
    fn plan_set_aside(
        agent: Arg<Self>,
        source: Arg<NsInventory>,
        id: i64,
        quantity: i64,
    ) -> VarDictionary {
        plan(&agent, &source, id, quantity, |it| Some(it.set_aside()))
    }

    #[func(rename = _is_welcome_in)]
    fn is_welcome_in(
        agent: Arg<Self>,
        source: Arg<NsInventory>,
        id: i64,
        quantity: i64,
        target: Arg<NsInventory>,
        slot: Arg<NsLocation>,
    ) -> bool {
        let ask = |it: &DropPlanner| {
            Some(it.is_welcome_in(&target.original().ok()?, &slot.location().ok()?))
        };
        with_planner(&agent, &source, id, quantity, ask).flatten() == Some(true)
    }

    #[func(rename = _find_welcoming)]
    fn find_welcoming(
        agent: Arg<Self>,
        source: Arg<NsInventory>,
        id: i64,
        quantity: i64,
        target: Arg<NsInventory>,
        others: PackedInt64Array,
    ) -> PackedInt64Array {
        let ask = |it: &DropPlanner| {
            let target = target.original().ok()?;
            let is_welcome = |other: &i64| it.is_welcome_on(&target, to_id(*other));
            Some(
                others
                    .as_slice()
                    .iter()
                    .copied()
                    .filter(is_welcome)
                    .collect(),
            )
        };
        let found = with_planner(&agent, &source, id, quantity, ask);
        found.flatten().unwrap_or_default()
    }

    #[func(rename = _plan_equip)]
    fn plan_equip(
        agent: Arg<Self>,
        source: Arg<NsInventory>,
        id: i64,
        wearers: InventoryArray,
    ) -> VarDictionary {
        plan(&agent, &source, id, 0, |it| it.equip(&cores(&wearers)))
    }

    #[func(rename = _plan_unequip)]
    fn plan_unequip(agent: Arg<Self>, source: Arg<NsInventory>, id: i64) -> VarDictionary {
        plan(&agent, &source, id, 0, |it| Some(it.unequip()))
    }

    #[func(rename = _plan_transfer)]
    fn plan_transfer(
        agent: Arg<Self>,
        source: Arg<NsInventory>,
        id: i64,
        targets: InventoryArray,
    ) -> VarDictionary {
        plan(&agent, &source, id, 0, |it| it.transfer(&cores(&targets)))
    }

    #[func(rename = _offers_transfer)]
    fn offers_transfer(
        agent: Arg<Self>,
        source: Arg<NsInventory>,
        id: i64,
        targets: InventoryArray,
    ) -> bool {
        with_planner(&agent, &source, id, 0, |it| {
            it.offers_transfer(&cores(&targets))
        }) == Some(true)
    }

    #[func(rename = _offers_split)]
    fn offers_split(
        agent: Arg<Self>,
        source: Arg<NsInventory>,
        id: i64,
        targets: InventoryArray,
    ) -> bool {
        with_planner(&agent, &source, id, 0, |it| {
            it.offers_split(&cores(&targets))
        }) == Some(true)
    }

    #[func(rename = _plan_sort)]
    fn plan_sort(
        agent: Arg<Self>,
        target: Arg<NsInventory>,
        parent_id: i64,
        mode: i64,
        #[opt(default = false)] merge: bool,
    ) -> Callable {
        to_callable(&agent, &target, |target| {
            let plan = || plan_sort(target, parent_id, mode, merge, (0, 0)).map(sort_request);
            match &agent.0 {
                Some(agent) => NsBackpackAgent::core(agent).as_predicted(plan),
                None => plan(),
            }
        })
    }

    #[func(rename = _plan_set_pinned)]
    fn plan_set_pinned(
        agent: Arg<Self>,
        source: Arg<NsInventory>,
        id: i64,
        pinned: bool,
    ) -> Callable {
        to_callable(&agent, &source, |source| {
            Ok(pin_request(source, id, pinned))
        })
    }

    #[func(rename = _plan_set_folded)]
    fn plan_set_folded(
        agent: Arg<Self>,
        source: Arg<NsInventory>,
        id: i64,
        folded: bool,
    ) -> Callable {
        to_callable(&agent, &source, |source| {
            Ok(fold_request(source, id, folded))
        })
    }

    #[func(rename = _plan_reload)]
    fn plan_reload(agent: Arg<Self>, source: Arg<NsInventory>, gun_id: i64) -> Callable {
        let gun = to_id(gun_id);
        to_callable(&agent, &source, |source| Ok(Reload { source, gun }.into()))
    }

    #[func(rename = _plan_unload)]
    fn plan_unload(agent: Arg<Self>, source: Arg<NsInventory>, id: i64) -> Callable {
        let id = to_id(id);
        to_callable(&agent, &source, |source| Ok(Unload { source, id }.into()))
    }
}

/// `None` if the item is gone.
fn with_planner<T>(
    agent: &Arg<NsBackpackAgent>,
    source: &Arg<NsInventory>,
    id: i64,
    quantity: i64,
    ask: impl FnOnce(&DropPlanner) -> T,
) -> Option<T> {
    let (agent, source) = (
        agent.0.as_ref().map(NsBackpackAgent::core),
        source.original().ok()?,
    );
    let id = agent
        .as_ref()
        .map_or(to_id(id), |it| it.resolve_id(to_id(id)));
    let run = || {
        Some(ask(&DropPlanner::new(
            agent.as_ref(),
            &source,
            id,
            to_part(quantity),
        )
        .ok()?))
    };
    match &agent {
        Some(agent) => agent.as_predicted(run),
        None => run(),
    }
}

/// The fields of the plan that `choose` makes; empty if it makes none.
fn plan(
    agent: &Arg<NsBackpackAgent>,
    source: &Arg<NsInventory>,
    id: i64,
    quantity: i64,
    choose: impl FnOnce(&DropPlanner) -> Option<DropPlan>,
) -> VarDictionary {
    let Some(plan) = with_planner(agent, source, id, quantity, choose).flatten() else {
        return VarDictionary::new();
    };
    let result = plan.refusal().map_or(0, Refusal::code);
    let request = match plan.request {
        Ok(Some(request)) => to_callable(agent, source, |_| Ok(request)),
        Ok(None) | Err(_) => Callable::invalid(),
    };
    let target = plan.target.as_ref().map(NsInventory::wrapper_of);
    let location = plan.location.as_ref().map(NsLocation::of);
    vdict! {
        "kind" => kind_name(plan.kind),
        "result" => result,
        "request" => &request.to_variant(),
        "target" => &target.to_variant(),
        "location" => &location.to_variant(),
        "receiver_id" => plan.receiver.map_or(0, from_id),
        "units" => plan.units as i64,
    }
}

/// The entry of `NsKind` in `plan.gd`.
fn kind_name(kind: DropKind) -> &'static str {
    match kind {
        DropKind::Stay => "STAY",
        DropKind::Place => "PLACE",
        DropKind::Join => "JOIN",
        DropKind::Load => "LOAD",
        DropKind::Swap => "SWAP",
        DropKind::Attach => "ATTACH",
        DropKind::Stow => "STOW",
        DropKind::Transfer => "TRANSFER",
        DropKind::Drop => "DROP",
    }
}

/// What carries out the request that `make` makes about `inventory`.
fn to_callable(
    agent: &Arg<NsBackpackAgent>,
    inventory: &Arg<NsInventory>,
    make: impl FnOnce(Inventory) -> Result<Request<Inventory>, Refusal>,
) -> Callable {
    let (agent, inventory) = (agent.0.clone(), inventory.original());
    let request = inventory.clone().and_then(make);
    Callable::from_fn("request", move |_| match (&agent, &inventory, &request) {
        (Some(agent), ..) if !agent.is_instance_valid() => Refusal::NoAccess.code(),
        (Some(agent), ..) => NsBackpackAgent::submit(agent, || request.clone()),
        (None, Ok(inventory), Ok(request)) => apply(inventory, request),
        (None, Err(refusal), _) | (None, _, Err(refusal)) => refusal.code(),
    })
}

fn apply(inventory: &Inventory, request: &Request<Inventory>) -> i64 {
    // A view of a replica may be there only to be looked at, so this is not logged as a mistake.
    if inventory.check_writable().is_err() {
        return Refusal::NotAuthority.code();
    }
    let refusal = Refusal::from_code(request.apply().outcome.0);
    inventory.code(refusal.map_or(Ok(()), Err))
}

fn cores(inventories: &InventoryArray) -> Vec<Inventory> {
    let core = |inventory| Arg::<NsInventory>(Some(inventory)).original().ok();
    inventories.values().filter_map(core).collect()
}
