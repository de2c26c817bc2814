//! One step of every add and move: a portion settles in a free place, joins a stack, or is loaded.

use crate::commit::{self, Inventory, Plan, Portion};
use crate::item::{Decay, Item, ItemId, Location, Quantity, Stack};
use crate::refusal::{Refusal, require};
use crate::tree::FutureGrid;

/// A checked step.
pub(crate) struct Delivery<'a> {
    pub plan: Plan<'a>,
    /// What arrives. Any rest stays where it was.
    pub quantity: Quantity,
    /// The item that the portion becomes a part of.
    pub receiver: ItemId,
}

impl<'a> Delivery<'a> {
    /// Writes the step into the open change, and gives the id of the receiver.
    pub fn carry_out(self) -> Result<ItemId, Refusal> {
        Ok(self.plan.carry_out()?.unwrap_or(self.receiver))
    }

    /// Decides what dropping `portion` on `location` means.
    pub fn dropping(
        portion: Portion<'a>,
        target: &'a Inventory,
        location: &Location,
    ) -> Result<Self, Refusal> {
        let tree = target.tree();
        let location = tree.normalize(location);
        let definition = &portion.stack.definition;
        let vacating = portion.id_in(target).filter(|_| portion.whole().is_some());
        target.check_nesting(&portion, location.parent)?;
        match tree.check_free(portion.shape(), &location, vacating.as_slice()) {
            Ok(()) => return Self::settling(portion, target, location),
            Err(Refusal::NoRoom) if target.is_vacated_for(&portion, &location) => {
                return Self::settling(portion, target, location);
            }
            Err(Refusal::NoRoom) => {}
            Err(refusal) => return Err(refusal),
        }
        match target
            .beneath(&portion, &location)
            .and_then(|id| tree.item(id))
        {
            Some(stack) if stack.stack.may_join(&portion.stack) => {
                Self::joining(portion, target, stack)
            }
            Some(gun) if definition.ammo_caliber.is_some() => Self::loading(portion, target, gun),
            _ => tree
                .check_suits(definition, &location)
                .and(Err(Refusal::NoRoom)),
        }
    }

    /// All of `portion` goes to a free place.
    pub fn settling(
        portion: Portion<'a>,
        target: &'a Inventory,
        location: Location,
    ) -> Result<Self, Refusal> {
        let is_one_stack = portion.stack.quantity <= portion.stack.definition.max_stack;
        require(is_one_stack || portion.whole().is_some(), Refusal::NoRoom)?;
        target.check_admission(&portion, &location, None)?;
        Self::admitted(portion, target, location)
    }

    /// [`settling`](Self::settling) in a place that has agreed already.
    pub fn admitted(
        portion: Portion<'a>,
        target: &'a Inventory,
        location: Location,
    ) -> Result<Self, Refusal> {
        let mut plan = Plan::default();
        let receiver = match portion.whole() {
            Some((source, item)) => {
                plan.relocate(source, item, target, location)?;
                item.id
            }
            None => {
                plan.withdraw(&portion);
                if portion.origin.is_some() {
                    plan.note_arrival(target, ItemId::UNBORN, &location);
                }
                plan.edit(target).put(Item {
                    id: ItemId::UNBORN,
                    uid: portion.uid,
                    stack: match portion.origin {
                        Some(_) => portion.stack.unpinned(),
                        None => portion.stack.clone(),
                    },
                    location,
                });
                ItemId::UNBORN
            }
        };
        Ok(Self {
            plan,
            quantity: portion.stack.quantity,
            receiver,
        })
    }

    /// As many units of `portion` as it has room for join `stack`.
    pub fn joining(
        portion: Portion<'a>,
        target: &'a Inventory,
        stack: &Item,
    ) -> Result<Self, Refusal> {
        let portion = target.trim(portion, stack.stack.room(), &stack.location)?;
        let total = stack.quantity().plus(portion.stack.quantity);
        let mut grown = stack.with_quantity(total.ok_or(Refusal::NoRoom)?);
        require(
            stack.stack.state.is_compatible(&portion.stack.state),
            Refusal::NoRoom,
        )?;
        if stack.definition().abilities.is_some() {
            target.merge_states(stack, &portion, &mut grown.stack)?;
        }
        Ok(Self::absorbed(&portion, target, grown))
    }

    /// The portion ends as a part of `receiver`, which is given as it will be.
    pub(super) fn absorbed(portion: &Portion<'a>, target: &'a Inventory, receiver: Item) -> Self {
        let mut delivery = Self {
            plan: Plan::default(),
            quantity: portion.stack.quantity,
            receiver: receiver.id,
        };
        delivery.plan.withdraw(portion);
        delivery.plan.edit(target).put(receiver);
        delivery
    }
}

impl Inventory {
    /// If `portion` is a part that comes off a gun of this inventory, the grid on which that shrinks.
    #[inline]
    pub(super) fn grid_vacated_by(&self, portion: &Portion) -> Option<FutureGrid> {
        let is_own_part =
            |(source, item): &(&Self, &Item)| *source == self && item.location.is_mount();
        let (_, part) = portion.whole().filter(is_own_part)?;
        self.tree().grid_without_part(part)
    }

    fn is_vacated_for(&self, portion: &Portion, location: &Location) -> bool {
        let vacated = self.grid_vacated_by(portion).zip(location.spot());
        vacated.is_some_and(|(it, spot)| {
            let footprint = self.tree().footprint_at(portion.shape(), location);
            location.is_on_grid(it.parent, it.index)
                && it.grid.fits(footprint, (spot.x, spot.y), &[])
        })
    }

    /// The item that `portion` would be dropped onto.
    pub(crate) fn beneath(&self, portion: &Portion, location: &Location) -> Option<ItemId> {
        let tree = self.tree();
        let under_first_cell = || {
            let mut spot = location.spot()?;
            let (dx, dy) = tree.footprint_at(portion.shape(), location).first_cell();
            spot.x = spot.x.checked_add(dx.into())?;
            spot.y = spot.y.checked_add(dy.into())?;
            tree.item_at(&Location::at(location.parent, spot))
        };
        let id = under_first_cell().or_else(|| tree.item_at(location))?.id;
        (Some(id) != portion.id_in(self) && !self.is_hidden(id)).then_some(id)
    }

    /// Stacks of different ages join at the mean weighted by quantity.
    fn merge_states(
        &self,
        stack: &Item,
        portion: &Portion,
        joined: &mut Stack,
    ) -> Result<(), Refusal> {
        let abilities = stack.definition().abilities();
        if abilities.has_merge_hook {
            joined.state.data = commit::ask(|| self.host().merge_data(self, stack, portion))?;
        }
        if let Some(decay) = stack.stack.state.extras().decay {
            // What a station made while it was behind joins as of then, when neither had spoiled.
            let is_backdated = |own: &Decay| portion.is_forced && own.rate.is_none();
            let made = portion.stack.state.extras().decay.filter(is_backdated);
            let latest = made.map(|own| own.since.get().max(decay.since.get()));
            let now = latest.map_or(self.now(), |it| it.min(self.now()));
            let freshness = |it: &Stack| {
                // A stack from a save has aged as if it had lain here.
                let own = it.state.extras().decay.zip(abilities.lifetime());
                own.map_or(1.0, |(own, lifetime)| {
                    own.at_rate(decay.rate(), now, lifetime)
                        .freshness_at(now, lifetime)
                })
            };
            let both = [&stack.stack, &portion.stack];
            let [ours, theirs] = both.map(|it| freshness(it) * f64::from(it.quantity.get()));
            // What has spoiled and waits to be replaced must not become food again.
            require((ours > 0.0) == (theirs > 0.0), Refusal::NoRoom)?;
            let mean = Decay::new(
                (ours + theirs) / f64::from(joined.quantity.get()),
                now,
                Some(decay.rate()),
            );
            joined.state.change(|it| it.decay = Some(mean));
        }
        Ok(())
    }

    /// Cuts `portion` down to what `room` and the weight limits allow at `location`, then asks the
    /// game about that many.
    pub(super) fn trim<'a>(
        &self,
        portion: Portion<'a>,
        room: u64,
        location: &Location,
    ) -> Result<Portion<'a>, Refusal> {
        self.trim_under(location.parent, portion, room, location)
    }

    /// [`trim`](Self::trim) for a portion that will weigh on `bearer`.
    pub(super) fn trim_under<'a>(
        &self,
        bearer: ItemId,
        portion: Portion<'a>,
        room: u64,
        location: &Location,
    ) -> Result<Portion<'a>, Refusal> {
        let portion = self.cut_to_limits(bearer, portion, room)?;
        self.check_hooks(&portion, location)?;
        Ok(portion)
    }

    pub(super) fn cut_to_limits<'a>(
        &self,
        bearer: ItemId,
        mut portion: Portion<'a>,
        room: u64,
    ) -> Result<Portion<'a>, Refusal> {
        let fitting = portion
            .stack
            .quantity
            .at_most(room)
            .ok_or(Refusal::NoRoom)?;
        let bearable = self.weight_room(&portion, bearer, None);
        portion.stack.quantity = fitting.at_most(bearable).ok_or(Refusal::TooHeavy)?;
        Ok(portion)
    }
}

impl<'a> Plan<'a> {
    /// Moves an item with its contents. Every id is kept.
    pub(super) fn relocate(
        &mut self,
        source: &'a Inventory,
        item: &Item,
        target: &'a Inventory,
        location: Location,
    ) -> Result<(), Refusal> {
        self.note_arrival(target, item.id, &location);
        let moved = item.moved_to(location);
        if source == target {
            self.edit(target).put(moved);
            return Ok(());
        }
        // A pin is about its place among one player's things.
        let keeps_pins = source.host().is_workbench() || target.host().is_workbench();
        let arriving = |mut item: Item| {
            if item.stack.is_pinned() && !keeps_pins {
                item.stack = item.stack.unpinned();
            }
            item
        };
        self.edit(target).put(arriving(moved));
        let tree = source.tree();
        let contents = tree.contents(item.id);
        for travelling in contents.iter().copied().chain([item]) {
            // Only a host that hands out an id twice can cause this, but it would overwrite an item.
            let is_taken = target.tree().item(travelling.id).is_some();
            require(!is_taken, Refusal::Invalid)?;
            self.edit(source).remove(travelling.id);
        }
        for inner in contents {
            self.edit(target).put(arriving(inner.clone()));
        }
        Ok(())
    }

    /// Takes the units of `portion` off the item that it comes from.
    pub(super) fn withdraw(&mut self, portion: &Portion<'a>) {
        let Some((source, item)) = &portion.origin else {
            return;
        };
        match item.quantity().less(portion.stack.quantity) {
            Some(rest) => self.edit(source).put(item.with_quantity(rest)),
            None => self.edit(source).remove_whole(&source.tree(), item.id),
        }
    }
}
