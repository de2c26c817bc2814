//! What players ask for, going by what their own peer shows them.

use fastrand::Rng;
use ns_backpack_core::*;

use super::Tally;
use crate::common::*;
use crate::harness::*;

pub const KINDS: [&str; 18] = [
    "move",
    "split",
    "swap",
    "transfer",
    "sort",
    "reload",
    "unload",
    "open",
    "close",
    "pick_up",
    "drop",
    "eat",
    "pin",
    "fold",
    "transfer_all",
    "tidy",
    "close_one",
    "cancel",
];

#[derive(Debug)]
pub struct Wish {
    pub agent: Name,
    pub request: Request<Inventory>,
    kind: &'static str,
    is_about_corpse: bool,
    is_race: bool,
    is_provisional: bool,
}

impl Wish {
    /// Takes an item that others go for in the same moment.
    pub fn grab(peer: &Peer, agent: &Name, ground: &str) -> Self {
        Self {
            agent: agent.clone(),
            request: peer.picking_up(ground),
            kind: "pick_up",
            is_about_corpse: false,
            is_race: true,
            is_provisional: false,
        }
    }

    pub fn is_predictable(&self) -> bool {
        let others = ["open", "close", "close_one", "pick_up", "eat", "cancel"];
        !others.contains(&self.kind)
    }

    pub fn count(&self, outcome: Outcome, tally: &mut Tally) {
        if outcome == Outcome::OK && self.is_about_corpse {
            tally.count("corpse looted");
        }
        if outcome == Outcome::OK && self.is_provisional {
            tally.count("request on a provisional id");
        }
        tally.count(match Refusal::from_code(outcome.0) {
            None => self.kind,
            Some(Refusal::Disconnected) => "request cut off",
            Some(Refusal::Cancelled) => "request cancelled",
            Some(Refusal::NoAccess) if self.is_race => "race lost",
            Some(_) => "request refused",
        });
    }
}

/// Makes up one request. An honest one is likely to succeed, and any other is likely nonsense.
pub struct Wisher<'a> {
    pub rng: &'a mut Rng,
    pub peer: &'a Peer,
    pub server: &'a Peer,
    pub name: &'a Name,
    pub is_honest: bool,
    /// Whether they go by the predicted inventories.
    pub predicts: bool,
}

impl Wisher<'_> {
    /// `None` if the peer has not loaded what that takes.
    pub fn wish(&mut self) -> Option<Wish> {
        let peer = self.peer;
        peer.find(self.name)?;
        let (source, target) = (self.inventory(), self.inventory());
        let names = [&source, &target].map(|it| node(&it.original()).name.clone());
        let [from, to] = names.each_ref().map(|it| &**it);
        let frequent = [
            "move", "move", "transfer", "transfer", "open", "open", "load",
        ];
        let kind = self.rng.choice([&KINDS[..], &frequent].concat())?;
        let id = self.id(&source, |definition| match kind {
            "split" => definition.max_stack > Quantity::ONE,
            "sort" => !definition.grids.is_empty(),
            "fold" => matches!(&*definition.id, "carbine" | "stock"),
            "load" => definition.ammo_caliber.is_some(),
            "reload" => definition.firearm.is_some(),
            "unload" => definition.firearm.is_some() || definition.magazine.is_some(),
            _ => true,
        });
        let request = match kind {
            "move" => peer.moving(from, id, to, self.location(&source, id, &target)),
            "split" => peer.splitting(
                from,
                id,
                self.units(),
                to,
                self.location(&source, id, &target),
            ),
            "swap" => {
                let other = self.id(&target, |_| true);
                let mut wish = peer.swapping(from, id, to, other);
                if let (Request::Swap(swap), true) = (&mut wish, self.rng.bool()) {
                    swap.aim = target.tree().item(other).map(|it| it.location.clone());
                }
                wish
            }
            "load" => {
                let magazine = self.id(&target, |it| it.magazine.is_some());
                let place = target.tree().item(magazine)?.location.clone();
                peer.splitting(from, id, self.units(), to, place)
            }
            "transfer" => peer.transferring(from, id, to),
            "sort" => peer.sorting(from, if self.rng.bool() { id } else { ROOT }),
            "tidy" => self.tidying(&source),
            "transfer_all" => peer.transferring_all(from, to, self.rng.bool()),
            "pin" => peer.pinning(from, id, self.rng.bool()),
            "fold" => peer.folding(from, id, self.rng.bool()),
            "reload" => peer.reloading(from, id),
            "unload" => peer.unloading(from, id),
            "open" => peer.opening(&self.nearby(|_| true)?),
            "close" => Request::from(request::Close),
            "close_one" => peer.closing(from),
            "cancel" => peer.calling_off(self.rng.choice(peer.agent(self.name).timed_requests())),
            "pick_up" => peer.picking_up(&self.nearby(Inventory::is_world_item)?),
            "drop" => peer.dropping(from, id, self.units().filter(|_| self.rng.bool())),
            _ => peer.acting(kind, from, id, Data::default()),
        };
        let agent = if self.cheats() {
            self.rng.choice(peer.agents.borrow().keys())?.clone()
        } else {
            self.name.clone()
        };
        let is_anothers = *from != **self.name && peer.agents.borrow().contains_key(from);
        Some(Wish {
            agent,
            request,
            kind,
            is_about_corpse: is_anothers && kind == "transfer",
            is_race: false,
            is_provisional: id.is_provisional(),
        })
    }

    /// A sort with options.
    fn tidying(&mut self, target: &Inventory) -> Request<Inventory> {
        let most = if self.cheats() { u32::MAX } else { 20 };
        let options = SortOptions {
            merges: self.rng.bool(),
            slots: Some(self.rng.u32(..most / 4)..self.rng.u32(..most)).filter(|_| self.rng.bool()),
            name_order: (0..3).map(|_| self.id(target, |_| true)).collect(),
        };
        Request::from(request::Sort {
            target: target.clone(),
            parent: ROOT,
            mode: SortMode::Name,
            options,
        })
    }

    fn cheats(&mut self) -> bool {
        !self.is_honest && self.rng.u8(..3) == 0
    }

    fn inventory(&mut self) -> Inventory {
        let agent = self.peer.agent(self.name);
        let loot = self.rng.choice(agent.open_inventories());
        let chosen = if self.cheats() {
            self.rng
                .choice(self.peer.inventories.borrow().values())
                .cloned()
        } else {
            loot.filter(|loot| !loot.is_closed() && self.rng.bool())
        };
        let chosen = chosen.unwrap_or_else(|| self.peer.inventory(self.name));
        match self.predicts {
            true => agent.predicted(&chosen),
            false => chosen,
        }
    }

    fn nearby(&mut self, suits: fn(&Inventory) -> bool) -> Option<Name> {
        let here = hand(&self.server.agent(self.name)).position.get();
        let is_near = |it: &Inventory| suits(it) && (node(it).position.get() - here).abs() <= 4.0;
        let mut names = self.peer.names();
        if !self.cheats() {
            names.retain(|name| self.server.find(name).as_ref().is_some_and(is_near));
        }
        self.rng.choice(names)
    }

    fn id(&mut self, inventory: &Inventory, suits: impl Fn(&Rules) -> bool) -> ItemId {
        // A cheat knows ids that it was never shown.
        let truth =
            (self.server.find(&node(&inventory.original()).name)).filter(|_| !self.is_honest);
        let tree = truth.as_ref().unwrap_or(inventory).tree();
        let mut items = tree.items();
        items.retain(|item| suits(item.definition()));
        match self.rng.choice(items) {
            Some(item) if !self.cheats() => item.id,
            _ => ItemId::new(self.rng.u64(..) >> self.rng.u32(..64)),
        }
    }

    fn units(&mut self) -> Option<u64> {
        let bits = if self.cheats() {
            self.rng.u32(..64)
        } else {
            62
        };
        Some((self.rng.u64(..) >> bits).max(self.is_honest.into()))
    }

    /// A free place, that of another item, a named slot, or any cell.
    fn location(&mut self, source: &Inventory, id: ItemId, target: &Inventory) -> Location {
        let definition = source.tree().item(id).map(|it| it.definition().clone());
        let slot = definition.as_ref().and_then(|it| it.worn_in.first());
        if let Some(slot) = slot.filter(|_| self.rng.u8(..3) == 0) {
            let is_worn = target.tree().slot_names(ROOT).any(|it| it == slot);
            let host = self.id(target, |it| it.slots.contains(slot));
            return Location::in_slot(if is_worn { ROOT } else { host }, slot.clone());
        }
        let parent = self.id(target, Rules::can_hold);
        let parent = if self.rng.bool() { parent } else { ROOT };
        let tree = target.tree();
        let found = match self.rng.u8(..5) {
            0 | 1 => definition.and_then(|it| target.find_free_location(&it)),
            2 => (self.rng.choice(tree.items())).map(|item| item.location.clone()),
            3 => (self.rng.choice(Vec::from_iter(tree.slot_names(parent))))
                .map(|slot| Location::in_slot(parent, slot.clone())),
            _ => None,
        };
        let side = if self.cheats() { u16::MAX } else { 3 };
        let (grid, x, y) = (
            self.rng.u16(..=side / 2),
            self.rng.u16(..=side),
            self.rng.u16(..=side),
        );
        found.unwrap_or(Location::on_grid(
            parent,
            grid,
            (x, y),
            Rotation::new(self.rng.i64(..)),
        ))
    }
}
