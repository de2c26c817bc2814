//! The calls of both backpack nodes. They see only the numbered slots.

macro_rules! slot_calls {
    ($class:ident) => {
        #[godot_api(secondary)]
        impl $class {
            /// Destroys what is in the slots, and makes `count` empty ones.
            #[func(gd_self)]
            fn reset_slots(this: Gd<Self>, count: i64) {
                let core = Self::core_before_start(&this);
                layout::reset(&core, layout::slots(&core).with_count(count));
            }

            /// Changes the number of slots. Returns false if an item would lose its place.
            #[func(gd_self)]
            fn resize(this: Gd<Self>, count: i64) -> bool {
                let core = Self::core_before_start(&this);
                layout::resize(&core, layout::slots(&core).with_count(count))
            }

            /// Tops up stacks in slot order, then fills accepting empty slots one stack at a time.
            /// Returns what did not fit.
            #[func(gd_self)]
            fn add_item(this: Gd<Self>, item: ItemArg, #[opt(default = 1)] quantity: i64) -> i64 {
                overrides::add_item(&Self::core_for_call(&this), &item, quantity)
            }

            /// Destroys that many, lowest slots first, or none if there are too few. An item that
            /// has contents is skipped.
            #[func(gd_self)]
            fn remove_item(
                this: Gd<Self>,
                item: ItemArg,
                #[opt(default = 1)] quantity: i64,
            ) -> bool {
                let core = Self::core_for_call(&this);
                let remove = |item| core.done(core.remove_from_slots(item, to_units(quantity)));
                item.compiled().is_some_and(remove)
            }

            /// Destroys that many of one slot, or none if it has too few.
            #[func(gd_self)]
            fn remove_from_slot(
                this: Gd<Self>,
                index: i64,
                #[opt(default = 1)] quantity: i64,
            ) -> bool {
                let core = Self::core_for_call(&this);
                core.done(core.remove_from_slot(to_index(index), to_units(quantity)))
            }

            /// Joins the target's stack if it has room and the source has no data; the rest stays.
            /// Otherwise the item moves if it fits. A plain backpack swaps two items, and a grid
            /// never does.
            #[func(gd_self)]
            fn move_slot(this: Gd<Self>, from: i64, to: i64) -> bool {
                overrides::move_slot(&Self::core_for_call(&this), from, to)
            }

            /// Writes a slot if it accepts the item; null or an empty value clears it. The quantity
            /// may pass `max_stack`. Writing the definition that is there keeps the item's id and
            /// contents, and any other write destroys them.
            #[func(gd_self)]
            fn set_slot(this: Gd<Self>, index: i64, slot: Arg<NsBackpackSlot>) -> bool {
                slot.write_to(&Self::core_for_call(&this), index, None)
            }

            /// A copy of a slot. Out of range, it is empty.
            #[func(gd_self)]
            fn get_slot(this: Gd<Self>, index: i64) -> Gd<NsBackpackSlot> {
                NsBackpackSlot::of(Self::core_for_call(&this).tree().slot(to_index(index)))
            }

            /// A copy of every slot.
            #[func(gd_self)]
            fn get_slots(this: Gd<Self>) -> Array<Gd<NsBackpackSlot>> {
                let core = Self::core_for_call(&this);
                let tree = core.tree();
                (0..tree.slot_count())
                    .map(|index| NsBackpackSlot::of(tree.slot(index)))
                    .collect()
            }

            /// Whether the item fits that slot, in place of what is there, and the hooks agree.
            #[func(gd_self)]
            fn can_accept(this: Gd<Self>, item: ItemArg, index: i64) -> bool {
                let core = Self::core_for_call(&this);
                item.compiled()
                    .is_some_and(|item| core.can_accept(item, to_index(index)))
            }

            /// Whether the item may join that slot's stack: the same definition, and no data unless
            /// `_can_stack()` says otherwise.
            #[func(gd_self)]
            fn can_stack(this: Gd<Self>, slot: Arg<NsBackpackSlot>, item: ItemArg) -> bool {
                let Some(this) = threads::guard(this) else {
                    return false;
                };
                let core = Self::core_for_call(&this);
                let both = core.accept(slot.stack()).flatten().zip(item.compiled());
                both.is_some_and(|(stack, item)| core.can_stack(slot.id(), &stack, item))
            }

            /// How many more of the item the stack in a slot takes. 0 for an empty slot.
            #[func(gd_self)]
            fn get_room(this: Gd<Self>, index: i64, item: ItemArg) -> i64 {
                let core = Self::core_for_call(&this);
                item.compiled()
                    .map_or(0, |item| core.room(to_index(index), item) as i64)
            }

            /// The units of the item in all slots.
            #[func(gd_self)]
            fn count_item(this: Gd<Self>, item: ItemArg) -> i64 {
                let core = Self::core_for_call(&this);
                item.compiled()
                    .map_or(0, |item| core.tree().count_in_slots(item) as i64)
            }

            /// The first slot that holds the item, or -1.
            #[func(gd_self)]
            fn find_item(this: Gd<Self>, item: ItemArg) -> i64 {
                let core = Self::core_for_call(&this);
                from_index(item.compiled().and_then(|item| core.tree().find_slot(item)))
            }

            /// The first slot that is empty and uncovered, or -1.
            #[func(gd_self)]
            fn find_empty_slot(this: Gd<Self>) -> i64 {
                overrides::find_empty_slot(&Self::core_for_call(&this))
            }

            /// Whether this peer may change it: the server may, and so may any peer if it is offline,
            /// was never in the tree, or is not `replicated`. A client asks through an
            /// `NsBackpackAgent`.
            #[func(gd_self)]
            fn can_change(this: Gd<Self>) -> bool {
                Self::core_for_call(&this).check_writable().is_ok()
            }

            /// Whether a client has the server's state. True wherever it can change.
            #[func(gd_self)]
            fn is_synced(this: Gd<Self>) -> bool {
                Self::core_for_call(&this).is_synced()
            }

            // For the inspector, like the next. A doc comment would put it in the help.
            #[func(gd_self, rename = _preview_start_items)]
            fn preview_start_items(this: Gd<Self>) -> Option<Gd<NsInventory>> {
                let this = threads::guard(this)?;
                let (preview, _) =
                    start::preview(&core_of(&this), &this.bind().contents.get().items);
                Some(NsInventory::wrapper_of(&preview))
            }

            #[func(gd_self, rename = _get_setup_problems)]
            fn get_setup_problems(this: Gd<Self>) -> PackedStringArray {
                let problems =
                    |it: Gd<Self>| it.bind().contents.get().setup_problems(&core_of(&it));
                threads::guard(this).map(problems).unwrap_or_default()
            }
        }
    };
}
pub(super) use slot_calls;
