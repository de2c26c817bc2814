//! Carries out a request, or previews it.

use super::checks::lying_item;
use crate::commit::{self, Actor};
use crate::refusal::require;
use crate::{
    Agent, Goods, Inventory, ItemId, Landing, Location, Outcome, PeerId, Refusal, Request, Rotation,
};

impl Agent {
    /// Carries out what `sender` asks of this agent, if every rule agrees. For the server to call.
    pub fn execute(&self, sender: PeerId, request: &Request<Inventory>) -> Outcome {
        // A view can always be closed: death has closed it already.
        let may_ask = self.can_act() || *request == Request::Close;
        if sender != self.peer() || !may_ask {
            return Refusal::NoAccess.into();
        }
        let done = self.act(request, || {
            self.check_request(request)?;
            self.carry_out(request)
        });
        done.unwrap_or_else(Outcome::from)
    }

    /// What a move, a swap or a transfer would come to, as far as this peer knows. Other requests
    /// are checked only for access and for the game's veto.
    pub fn preview(&self, request: &Request<Inventory>) -> Result<Landing, Refusal> {
        require(self.can_act(), Refusal::NoAccess)?;
        self.act(request, || {
            self.check_request(request)?;
            match request {
                Request::Move {
                    source,
                    id,
                    units,
                    target,
                    location,
                } => source.check_move(*id, *units, target, location),
                Request::Swap {
                    source,
                    id,
                    target,
                    other,
                } => source
                    .check_swap(*id, target, *other)
                    .and(Ok(Landing::Settles)),
                Request::Transfer {
                    source,
                    id,
                    units,
                    target,
                } => source
                    .check_transfer(*id, *units, target)
                    .and(Ok(Landing::Settles)),
                _ => Ok(Landing::Settles),
            }
        })
    }

    pub(super) fn act<T>(&self, request: &Request<Inventory>, body: impl FnOnce() -> T) -> T {
        let actor = Actor {
            agent: self.clone(),
            action: request.built_in_name(),
        };
        commit::acting(Some(actor), body)
    }

    fn carry_out(&self, request: &Request<Inventory>) -> Result<Outcome, Refusal> {
        match request {
            Request::Move {
                source,
                id,
                units,
                target,
                location,
            } => source.move_to(*id, *units, target, location)?,
            Request::Swap {
                source,
                id,
                target,
                other,
            } => source.swap(*id, target, *other)?,
            Request::Transfer {
                source,
                id,
                units,
                target,
            } => drop(source.transfer(*id, *units, target)?),
            Request::Sort {
                target,
                parent,
                mode,
            } => target.sort(*parent, *mode)?,
            Request::Reload { source, gun } => source.reload(*gun)?,
            Request::Unload { source, id } => source.unload(*id)?,
            Request::Open { target } => self.open(target)?,
            Request::Close => self.close_loot(),
            Request::PickUp { source } => self.pick_up(source)?,
            Request::Drop { source, id, units } => commit::atomically(|| {
                let fill = |ground: &Inventory| source.drop_into(*id, *units, ground);
                self.host().spawn_drop(&fill)
            })?,
            Request::Action {
                action,
                source,
                id,
                args,
            } => {
                let source = source.as_ref().filter(|_| !id.is_root());
                let goods = source.map(|source| Goods::take(source, *id, None));
                let goods = goods.transpose()?;
                return Ok(self.host().handle_action(action, goods.as_ref(), args));
            }
            Request::Upload {
                target,
                part,
                is_last,
            } => {
                let keeper = target.keeper().ok_or(Refusal::NotAllowed)?;
                return keeper.receive_upload(part, *is_last);
            }
        }
        Ok(Outcome::OK)
    }

    /// Takes what fits into its own inventories, in their order, and leaves the rest.
    fn pick_up(&self, source: &Inventory) -> Result<(), Refusal> {
        commit::atomically(|| {
            let id = lying_item(source)?;
            let mut result = None;
            for own in self.own() {
                if source.tree().item(id).is_some() {
                    let taken = self.check_access(&own);
                    let taken = taken.and_then(|()| source.transfer(id, None, &own).map(drop));
                    result = Some(taken.or(result.unwrap_or(taken)));
                }
            }
            result.unwrap_or(Err(Refusal::NoRoom))
        })
    }
}

impl Inventory {
    /// Moves `units` of an item, or all of it with its contents, into an empty world item.
    pub fn drop_into(&self, id: ItemId, units: Option<u64>, ground: &Self) -> Result<(), Refusal> {
        let only_slot = Location::on_grid(ItemId::ROOT, 0, (0, 0), Rotation::NONE);
        self.move_to(id, units, ground, &only_slot)
    }
}
