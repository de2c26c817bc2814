//! The tree calls that change something, and their previews.

use godot::prelude::*;
use ns_backpack_core::{Aim, Data, Inventory, Landing, Outcome, Refusal};

use super::NsInventory;
use crate::convert::{Arg, data_from_godot, data_to_godot, from_id, to_id, to_part, to_units};
use crate::items::ItemArg;
use crate::report::Report;
use crate::values::{NsLocation, NsMovePreview};

#[godot_api(secondary)]
impl NsInventory {
    /// Makes items, and places them: on like stacks anywhere, then in their empty equipment slot, in
    /// `auto_place` containers, and on the root's grids. Returns what did not fit.
    #[func(gd_self)]
    fn add(this: Gd<Self>, definition: ItemArg, #[opt(default = 1)] quantity: i64) -> i64 {
        add(
            &Self::core(&this),
            &definition,
            quantity,
            Some(Data::default()),
        )
    }

    /// As `add()`, with `data` on each stack. Stacks join only if their data is equal.
    #[func(gd_self)]
    fn add_with_data(
        this: Gd<Self>,
        definition: ItemArg,
        quantity: i64,
        data: AnyDictionary,
    ) -> i64 {
        let inventory = Self::core(&this);
        add(
            &inventory,
            &definition,
            quantity,
            inventory.accept(data_from_godot(&data)),
        )
    }

    /// Makes items at one place, all or none. Returns the id of the stack that it made or joined, or
    /// of the magazine that it loaded; 0 if it was refused.
    #[func(gd_self)]
    fn add_at(
        this: Gd<Self>,
        definition: ItemArg,
        quantity: i64,
        location: Arg<NsLocation>,
    ) -> i64 {
        let inventory = Self::core(&this);
        let add = || inventory.add_at(definition.stack(quantity)?, &location.location()?);
        inventory.note(add()).map_or(0, from_id)
    }

    /// `OK` if `add_at()` would succeed, and else the reason.
    #[func(gd_self)]
    fn check_add(
        this: Gd<Self>,
        definition: ItemArg,
        quantity: i64,
        location: Arg<NsLocation>,
    ) -> i64 {
        let inventory = Self::core(&this);
        let check = || inventory.check_add(definition.stack(quantity)?, &location.location()?);
        Outcome::from(check()).0
    }

    /// Moves an item with its contents. Onto a like stack it joins, and ammunition onto a magazine or
    /// gun is loaded; what does not fit there stays. Onto any other item it is refused.
    #[func(gd_self, rename = move)]
    fn move_item(this: Gd<Self>, id: i64, target: Arg<Self>, location: Arg<NsLocation>) -> i64 {
        move_part(&Self::core(&this), id, None, &target, &location)
    }

    /// What `move()` would return.
    #[func(gd_self)]
    fn check_move(this: Gd<Self>, id: i64, target: Arg<Self>, location: Arg<NsLocation>) -> i64 {
        Outcome::from(check_part(&Self::core(&this), id, None, &target, &location)).0
    }

    /// What `move()` would do, or `split()` if `quantity` is not 0.
    #[func(gd_self)]
    fn preview_move(
        this: Gd<Self>,
        id: i64,
        target: Arg<Self>,
        location: Arg<NsLocation>,
        #[opt(default = 0)] quantity: i64,
    ) -> Gd<NsMovePreview> {
        let aim = location.location().map(Aim::At);
        preview(&Self::core(&this), id, quantity, &target, aim)
    }

    /// Finds a place on the grids of `parent_id` in `target`, and previews a move there: a like
    /// stack that takes it all, else the first free place. A quantity of 0 means the whole stack.
    #[func(gd_self)]
    fn preview_stow(
        this: Gd<Self>,
        id: i64,
        target: Arg<Self>,
        parent_id: i64,
        #[opt(default = 0)] quantity: i64,
    ) -> Gd<NsMovePreview> {
        let aim = Ok(Aim::Within(to_id(parent_id)));
        preview(&Self::core(&this), id, quantity, &target, aim)
    }

    /// Moves a part of a stack as `move()` would. A new stack gets a copy of the data.
    #[func(gd_self)]
    fn split(
        this: Gd<Self>,
        id: i64,
        quantity: i64,
        target: Arg<Self>,
        location: Arg<NsLocation>,
    ) -> i64 {
        move_part(
            &Self::core(&this),
            id,
            Some(to_units(quantity)),
            &target,
            &location,
        )
    }

    /// What `split()` would return.
    #[func(gd_self)]
    fn check_split(
        this: Gd<Self>,
        id: i64,
        quantity: i64,
        target: Arg<Self>,
        location: Arg<NsLocation>,
    ) -> i64 {
        let units = Some(to_units(quantity));
        Outcome::from(check_part(
            &Self::core(&this),
            id,
            units,
            &target,
            &location,
        ))
        .0
    }

    /// Moves an item to where `add()` would put it. Of a stack, what fits moves. Returns what did not
    /// move, or -1 for an unknown id.
    #[func(gd_self)]
    fn transfer(this: Gd<Self>, id: i64, target: Arg<Self>) -> i64 {
        transfer(&Self::core(&this), id, None, &target)
    }

    /// As `transfer()`, for a part of a stack. Returns -1 if the stack does not have that many.
    #[func(gd_self)]
    fn transfer_quantity(this: Gd<Self>, id: i64, quantity: i64, target: Arg<Self>) -> i64 {
        transfer(&Self::core(&this), id, Some(to_units(quantity)), &target)
    }

    /// Each item takes the other's place, in its own rotation or else in the other's.
    #[func(gd_self)]
    fn swap(this: Gd<Self>, id: i64, target: Arg<Self>, other_id: i64) -> i64 {
        let source = Self::core(&this);
        let swap = |target| source.swap(to_id(id), &target, to_id(other_id));
        source.code(target.core().and_then(swap))
    }

    /// What `swap()` would return.
    #[func(gd_self)]
    fn check_swap(this: Gd<Self>, id: i64, target: Arg<Self>, other_id: i64) -> i64 {
        let check = |target| Self::core(&this).check_swap(to_id(id), &target, to_id(other_id));
        Outcome::from(target.core().and_then(check)).0
    }

    /// Destroys an item with its contents.
    #[func(gd_self)]
    fn remove(this: Gd<Self>, id: i64) -> i64 {
        let inventory = Self::core(&this);
        inventory.code(inventory.remove(to_id(id)))
    }

    /// Destroys that many of one stack, such as the apple that a player eats, or none if it has too
    /// few. The stack goes with its last unit.
    #[func(gd_self)]
    fn remove_quantity(this: Gd<Self>, id: i64, quantity: i64) -> i64 {
        let inventory = Self::core(&this);
        inventory.code(inventory.remove_quantity(to_id(id), to_units(quantity)))
    }

    /// Sets the size of a stack, from 1 to its `max_stack`.
    #[func(gd_self)]
    fn set_quantity(this: Gd<Self>, id: i64, quantity: i64) -> i64 {
        let inventory = Self::core(&this);
        inventory.code(inventory.set_quantity(to_id(id), to_units(quantity)))
    }

    /// Replaces an item's data: plain values, no Objects, up to 16 KiB and 16 levels.
    #[func(gd_self)]
    fn set_data(this: Gd<Self>, id: i64, data: AnyDictionary) -> i64 {
        let inventory = Self::core(&this);
        let data = inventory
            .accept(data_from_godot(&data))
            .ok_or(Refusal::Invalid);
        inventory.code(data.and_then(|data| inventory.set_data(to_id(id), data)))
    }

    /// A copy of the inventory's own values, such as a chest's position or label. A client has them
    /// if it may see the contents.
    #[func(gd_self)]
    fn get_own_data(this: Gd<Self>) -> VarDictionary {
        data_to_godot(Self::core(&this).tree().own_data())
    }

    /// Replaces the inventory's own values, within the limits of `set_data()`. They are replicated and
    /// saved with its items.
    #[func(gd_self)]
    fn set_own_data(this: Gd<Self>, data: AnyDictionary) -> i64 {
        let inventory = Self::core(&this);
        let data = inventory
            .accept(data_from_godot(&data))
            .ok_or(Refusal::Invalid);
        inventory.code(data.and_then(|data| inventory.set_own_data(data)))
    }

    /// Destroys that many of what `count()` counts, the outermost first, or none if there are too
    /// few. It is false for a quantity of 0. `consume_where()` spends plain ones first.
    #[func(gd_self)]
    fn consume(this: Gd<Self>, definition: ItemArg, quantity: i64) -> bool {
        let inventory = Self::core(&this);
        let consume = |it| inventory.done(inventory.consume(it, to_units(quantity)));
        definition.compiled().is_some_and(consume)
    }
}

fn add(target: &Inventory, item: &ItemArg, quantity: i64, data: Option<Data>) -> i64 {
    let portion = item.compiled().zip(data).ok_or(Refusal::Invalid);
    let add = |(definition, data)| target.add(definition, &data, to_units(quantity));
    target.rest(quantity, portion.and_then(add))
}

fn move_part(
    source: &Inventory,
    id: i64,
    units: Option<u64>,
    target: &Arg<NsInventory>,
    location: &Arg<NsLocation>,
) -> i64 {
    let run = || source.move_to(to_id(id), units, &target.core()?, &location.location()?);
    source.code(run())
}

fn check_part(
    source: &Inventory,
    id: i64,
    units: Option<u64>,
    target: &Arg<NsInventory>,
    location: &Arg<NsLocation>,
) -> Result<Landing, Refusal> {
    source.check_move(to_id(id), units, &target.core()?, &location.location()?)
}

fn preview(
    source: &Inventory,
    id: i64,
    quantity: i64,
    target: &Arg<NsInventory>,
    aim: Result<Aim, Refusal>,
) -> Gd<NsMovePreview> {
    let run = || source.preview_drag(to_id(id), to_part(quantity), &target.core()?, &aim?);
    NsMovePreview::of(run())
}

fn transfer(source: &Inventory, id: i64, units: Option<u64>, target: &Arg<NsInventory>) -> i64 {
    let held = source
        .tree()
        .item(to_id(id))
        .map(|it| it.quantity().units());
    let asked =
        held.and_then(|held| Some(units.unwrap_or(held)).filter(|it| (1..=held).contains(it)));
    let transfer = |target| source.transfer(to_id(id), units, &target);
    asked.map_or(-1, |asked| {
        source.rest(asked as i64, target.core().and_then(transfer))
    })
}
