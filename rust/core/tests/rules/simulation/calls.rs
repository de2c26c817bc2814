//! Every call that changes an inventory, and a generator that aims them well enough to succeed.

use fastrand::Rng;
use ns_backpack_core::*;

use super::gear_calls::GearCall;
use crate::common::*;

/// A call on one inventory. A `usize` after an id is the number of the other inventory.
#[derive(Clone, Debug)]
pub enum Call {
    Add(Stack),
    AddAt(Stack, Location),
    Move(ItemId, usize, Location),
    Split(ItemId, usize, Location, u64),
    Transfer(ItemId, usize, Option<u64>),
    Swap(ItemId, usize, ItemId),
    Remove(ItemId),
    SetQuantity(ItemId, u64),
    SetData(ItemId, Data),
    Consume(Stack),
    Sort(ItemId, SortMode),
    Fire(ItemId),
    Reload(ItemId),
    Unload(ItemId),
    AddToSlots(Stack),
    RemoveFromSlots(Stack),
    RemoveFromSlot(usize, u64),
    MoveSlot(usize, usize),
    SetSlot(usize, Option<Stack>),
    Place(Stack, usize, Rotation),
    MoveItem(usize, usize, Rotation),
    Rotate(usize),
    SetLayout(Layout),
    Reset(Slots),
    Gear(GearCall),
}

impl Call {
    pub fn name(&self) -> String {
        match self {
            Self::Gear(call) => crate::seeds::variant(call),
            call => crate::seeds::variant(call),
        }
    }

    /// No veto or weight limit stops it.
    pub fn is_forced(&self) -> bool {
        matches!(self, Self::Gear(call) if call.is_forced())
    }
}

pub struct Generator<'a> {
    pub rng: &'a mut Rng,
    pub inventories: &'a [Inventory],
    /// Whether it uses the items of [`gear`] too, and their calls.
    pub has_gear: bool,
}

impl Generator<'_> {
    pub fn one_in(&mut self, times: u8) -> bool {
        self.rng.u8(..times) == 0
    }

    pub fn pick(&mut self, owner: usize, is_wanted: impl Fn(&Item) -> bool) -> Option<Item> {
        let tree = self.inventories[owner].tree();
        let mut items = tree.items();
        items.retain(|item| is_wanted(item));
        self.rng.choice(items).cloned()
    }

    /// Mostly the id of a wanted item, but sometimes of any item or of none.
    pub fn id(&mut self, owner: usize, is_wanted: impl Fn(&Rules) -> bool) -> ItemId {
        let is_careless = self.one_in(10);
        let item = self.pick(owner, |item| is_careless || is_wanted(item.definition()));
        let item = item.filter(|_| !self.one_in(15));
        item.map_or(ItemId::new(1 << 60), |item| item.id)
    }

    fn data(&mut self) -> Data {
        match self.rng.i64(0..8) {
            mark @ 0..2 => data("mark", mark),
            2 if self.has_gear => data("mark", 2),
            _ => Data::default(),
        }
    }

    fn stack(&mut self) -> Stack {
        let mut pool = definitions();
        let favourites = [&RIFLE, &MAGAZINE, &ROUND, &POUCH, &NAIL, &CURSED_CROWN];
        pool.extend(favourites.map(|it| Definition::clone(it)));
        if self.has_gear {
            pool.extend(gear());
            pool.extend(
                [&FISH, &BERRY, &COIN]
                    .repeat(4)
                    .into_iter()
                    .map(|it| Definition::clone(it)),
            );
        }
        let definition = self.rng.choice(&pool).unwrap();
        let most = definition.max_stack.units() + u64::from(self.one_in(8));
        Stack {
            state: ItemState::new(self.data()),
            ..stack(definition, self.rng.u64(1..=most))
        }
    }

    /// A few units of something that is there.
    fn stock(&mut self, owner: usize) -> Stack {
        let item = self.pick(owner, |_| true);
        let definition = item.map_or(COIN.clone(), |item| item.stack.definition);
        stack(&definition, self.rng.u64(1..4))
    }

    fn rotation(&mut self) -> Rotation {
        self.rng.u8(..4).into()
    }

    /// Half of the time something that `portion` could join, load or be fitted to.
    fn location(&mut self, owner: usize, portion: Option<&Stack>) -> Location {
        if let Some(portion) = portion.filter(|_| self.rng.bool()) {
            let rules = &portion.definition;
            let partner = self.pick(owner, |item| {
                let other = item.definition();
                let takes_rounds = other.magazine.is_some() || other.firearm.is_some();
                let is_like = item.stack.is_like(portion) || (*other == *BERRY && *rules == *BERRY);
                (is_like && item.stack.room() > 0)
                    || (rules.ammo_caliber.is_some() && takes_rounds)
                    || (rules.magazine.is_some() && other.firearm.is_some())
            });
            match (partner, rules.worn_in.first()) {
                (Some(gun), _) if rules.magazine.is_some() => {
                    return Location::in_slot(gun.id, "magazine");
                }
                (Some(partner), _) => return partner.location,
                (None, Some(slot)) => return worn(slot),
                (None, None) => {}
            }
        }
        let parent = self.parent(owner);
        let tree = self.inventories[owner].tree();
        let slots: Vec<_> = tree.slot_names(parent).collect();
        if let Some(slot) = self.rng.choice(slots).filter(|_| self.one_in(4)) {
            return Location::in_slot(parent, slot.clone());
        }
        let sizes = tree.grid_sizes(parent);
        let grid = self.rng.usize(..sizes.len().max(1)) + usize::from(self.one_in(30));
        let size = sizes
            .get(grid)
            .map_or((1, 1), |it| (it.width(), it.height()));
        let [x, y] = [size.0, size.1].map(|side| self.rng.u32(..side.max(1)) as u16);
        Location::on_grid(parent, grid as u16, (x, y), self.rotation())
    }

    pub fn parent(&mut self, owner: usize) -> ItemId {
        if self.rng.bool() {
            return ROOT;
        }
        self.id(owner, |rules| !rules.grids.is_empty())
    }

    fn destination(&mut self, owner: usize, id: ItemId, target: usize) -> Location {
        let stack = self.inventories[owner]
            .tree()
            .item(id)
            .map(|it| it.stack.clone());
        self.location(target, stack.as_ref())
    }

    fn slot(&mut self, owner: usize) -> usize {
        let tree = self.inventories[owner].tree();
        let item = self.pick(owner, |item| tree.slot_of(item).is_some());
        let taken = item.and_then(|item| tree.slot_of(&item));
        let any = self.rng.usize(..=tree.slot_count());
        taken.filter(|_| self.rng.bool()).unwrap_or(any)
    }

    /// Another number of slots, or a weight limit that may be under the load.
    fn layout(&mut self, owner: usize) -> Layout {
        let mut layout = self.inventories[owner].tree().layout().clone();
        if self.has_gear && self.one_in(3) {
            layout.fittings.spoil_rate = self.rng.choice([0.0, 0.5, 1.0, 2.0]).unwrap().into();
            return layout;
        }
        if self.rng.bool() {
            return limited(layout, self.rng.u8(5..80).into());
        }
        let row = layout.slots.width().unwrap_or(1);
        layout.slots = layout
            .slots
            .with_count((row * self.rng.u32(3..8)).into())
            .unwrap();
        layout
    }

    pub fn call(&mut self, owner: usize) -> Call {
        if self.has_gear && self.rng.u8(..5) < 2 {
            return self.gear_call(owner);
        }
        let target = [owner, self.rng.usize(..self.inventories.len())][self.rng.usize(..2)];
        let is_gun = |rules: &Rules| rules.firearm.is_some();
        let (id, units) = (self.id(owner, |_| true), self.rng.u64(..5));
        match self.rng.u8(..130) {
            0..12 => Call::Add(self.stack()),
            12..26 => {
                let stack = self.stack();
                let location = self.location(owner, Some(&stack));
                Call::AddAt(stack, location)
            }
            26..46 => Call::Move(id, target, self.destination(owner, id, target)),
            46..52 => {
                let id = self.id(owner, |it| it.ammo_caliber.is_some() || it.can_hold());
                Call::Move(id, target, self.destination(owner, id, target))
            }
            52..60 => {
                let id = self.id(owner, |rules| rules.max_stack > Quantity::ONE);
                Call::Split(id, target, self.destination(owner, id, target), units)
            }
            60..68 => Call::Transfer(id, target, self.one_in(3).then_some(units)),
            68..78 => Call::Swap(id, target, self.id(target, |_| true)),
            78..83 => Call::Remove(id),
            83..86 => Call::SetQuantity(id, units),
            86..89 => Call::SetData(id, self.data()),
            89..91 => Call::Consume(self.stock(owner)),
            91..95 => {
                let mode = [SortMode::Name, SortMode::Type, SortMode::Size][self.rng.usize(..3)];
                Call::Sort(self.parent(owner), mode)
            }
            95..99 => Call::Fire(self.id(owner, is_gun)),
            99..105 => Call::Reload(self.id(owner, is_gun)),
            105..108 => Call::Unload(self.id(owner, |it| is_gun(it) || it.magazine.is_some())),
            _ => self.slot_call(owner),
        }
    }

    fn slot_call(&mut self, owner: usize) -> Call {
        let (slot, other) = (self.slot(owner), self.slot(owner));
        let empty = self.inventories[owner].tree().find_empty_slot();
        let goal = empty.filter(|_| self.rng.bool()).unwrap_or(other);
        match self.rng.u8(..40) {
            0..5 => Call::AddToSlots(self.stack()),
            5..9 => Call::RemoveFromSlots(self.stock(owner)),
            9..13 => Call::RemoveFromSlot(slot, self.rng.u64(..3)),
            13..19 => Call::MoveSlot(slot, other),
            19..22 => Call::SetSlot(slot, self.rng.bool().then(|| self.stack())),
            22..24 => Call::SetSlot(slot, Some(self.stock(owner))),
            24..28 => Call::Place(self.stack(), goal, self.rotation()),
            28..32 => Call::MoveItem(slot, goal, self.rotation()),
            32..35 => Call::Rotate(slot),
            35..39 => Call::SetLayout(self.layout(owner)),
            _ => Call::Reset(self.layout(owner).slots),
        }
    }
}
