//! The exports, signals, hooks and life cycle of both backpack nodes.

macro_rules! backpack_node {
    (
        $(#[$($class_meta:tt)*])*
        $class:ident, slots: $slots:expr,
        exports { $($(#[$($meta:tt)*])* $field:ident: $type:ty,)* }
        accessors { $($accessors:tt)* }
    ) => {
        $(#[$($class_meta)*])*
        #[derive(GodotClass)]
        #[class(tool, base = Node)]
        pub struct $class {
            /// The number of slots, up to 65,536. Changing it works like `resize()`.
            #[export(range = (0.0, 256.0, 1.0, or_greater))]
            #[var(get = get_slot_count, set = set_slot_count)]
            slot_count: PhantomVar<i64>,
            $($(#[$($meta)*])* $field: $type,)*
            /// What the server adds when the node becomes ready, unless code has filled or reset it
            /// before. They are placed as by `NsInventory.add()`, but go into a container that is not
            /// worn only if there is no other room.
            #[export]
            #[var(get = get_start_items, set = set_start_items)]
            start_items: start::StartItems,
            /// Multiplies how fast everything in it spoils: 0.25 for a fridge, 0 for a freezer.
            #[export(range = (0.0, 4.0, 0.01, or_greater))]
            #[var(get = get_spoil_rate, set = set_spoil_rate)]
            spoil_rate: PhantomVar<f64>,
            /// If false, pick-ups and quick transfers never choose this backpack, as for a trash slot.
            #[export]
            #[var(get = get_auto_place, set = set_auto_place)]
            auto_place: PhantomVar<bool>,
            /// Named slots for worn items, such as `head` or `weapon`. Once the node is ready, assign
            /// a new array to change them.
            #[export_group(name = "Equipment")]
            #[export]
            #[var(get = get_equipment_slots, set = set_equipment_slots)]
            equipment_slots: PhantomVar<ExportedArray<StringName>>,
            /// What each equipment slot takes, beside what an item's own `slots` say. Once the node is
            /// ready, assign a new dictionary to change them.
            #[export]
            #[var(get = get_slot_filters, set = set_slot_filters)]
            slot_filters: PhantomVar<layout::FiltersBySlot>,
            /// Further grids of the root, such as pockets, numbered from 1. Once the node is ready,
            /// assign a new array to change them.
            #[export]
            #[var(get = get_extra_grids, set = set_extra_grids)]
            extra_grids: PhantomVar<ExportedArray<Vector2i>>,
            /// The most that everything may weigh. 0 is no limit.
            #[export(range = (0.0, 100.0, 0.001, or_greater))]
            #[var(get = get_max_weight, set = set_max_weight)]
            max_weight: PhantomVar<f64>,
            /// If false, `max_weight` is only shown, and refuses nothing.
            #[export]
            #[var(get = get_enforce_weight, set = set_enforce_weight)]
            enforce_weight: PhantomVar<bool>,
            /// If true, the server owns the contents and clients get a read-only copy, matched by the
            /// node's path. If false, each peer has its own.
            #[export_group(name = "Multiplayer")]
            #[export]
            #[var(get = get_replicated, set = set_replicated)]
            replicated: PhantomVar<bool>,
            /// Whether agents that do not own it may open it.
            #[export]
            #[var(get = get_lootable, set = set_lootable)]
            lootable: PhantomVar<bool>,
            /// Who receives the contents: `NsInventory.VISIBLE_TO_ALL` or `VISIBLE_TO_VIEWERS`.
            #[export(enum = (All = 0, Viewers = 1))]
            #[var(get = get_visibility, set = set_visibility)]
            visibility: PhantomVar<i64>,
            /// The same items as a tree, with containers, equipment and guns.
            #[var(get = get_inventory, no_set, usage_flags = [NONE])]
            inventory: PhantomVar<Gd<NsInventory>>,
            arrays: layout::LayoutArrays,
            has_started: bool,
            core: ThreadBound<OwnedInventory>,
            base: Base<Node>,
        }

        #[godot_api]
        impl INode for $class {
            fn init(base: Base<Node>) -> Self {
                Self {
                    core: OwnedInventory::new(base.to_init_gd(), InventoryKind::Backpack, Slots::into($slots), None),
                    slot_count: PhantomVar::default(),
                    $($field: Default::default(),)*
                    start_items: ExportedArray::default(),
                    equipment_slots: PhantomVar::default(),
                    spoil_rate: PhantomVar::default(),
                    auto_place: PhantomVar::default(),
                    slot_filters: PhantomVar::default(),
                    extra_grids: PhantomVar::default(),
                    max_weight: PhantomVar::default(),
                    enforce_weight: PhantomVar::default(),
                    replicated: PhantomVar::default(),
                    lootable: PhantomVar::default(),
                    visibility: PhantomVar::default(),
                    inventory: PhantomVar::default(),
                    arrays: layout::LayoutArrays::default(),
                    has_started: false,
                    base,
                }
            }

            // A script's `_ready()` would replace Rust's `ready()`, but not this.
            fn on_notification(&mut self, what: NodeNotification) {
                match what {
                    _ if in_editor() || !self.core.thread_pin().allows_this_thread() => {}
                    NodeNotification::ENTER_TREE | NodeNotification::PATH_RENAMED => {
                        NodeHost::update_membership(&self.core.0, self.base().is_inside_tree());
                    }
                    NodeNotification::EXIT_TREE => NodeHost::update_membership(&self.core.0, false),
                    // A script's `_ready()` comes between these two. If it looks inside, it finds
                    // the start items, and hooks find its `@onready` variables either way.
                    NodeNotification::POST_ENTER_TREE if !self.has_started => {
                        let this = self.to_gd();
                        if let Some(host) = NodeHost::of(&self.core.0) {
                            host.postpone(move || Self::start(this));
                        }
                    }
                    NodeNotification::READY => {
                        let core = self.core();
                        let _reentrant = self.base_mut();
                        NodeHost::run_postponed(core);
                    }
                    _ => {}
                }
            }

            fn get_configuration_warnings(&self) -> PackedStringArray {
                start::setup_problems(&self.core.0, &self.start_items)
            }
        }

        #[godot_api]
        impl $class {
            /// Emitted once per call that changed something; on a client once per update.
            #[signal]
            fn changed();
            /// A client has got the server's state.
            #[signal]
            fn synced();

            /// An extra veto for the numbered slots. Like every `_can_` hook it may read but not
            /// change, and is asked on every path and preview, but not when a save is restored.
            /// A veto gives its reason with `return NsRefusal.refuse(code)`.
            #[func(virtual, rename = _can_accept)]
            #[allow(dead_code, unused_variables)]
            fn can_accept_hook(&self, item: Gd<ItemDefinition>, slot_index: i64) -> bool {
                true
            }

            /// For slot calls, replaces the rule that only a stack without data can be joined.
            /// Different definitions never merge.
            #[func(virtual, rename = _can_stack)]
            #[allow(dead_code, unused_variables)]
            fn can_stack_hook(&self, slot: Gd<NsBackpackSlot>, item: Gd<ItemDefinition>) -> bool {
                true
            }

            /// A veto on an item going to any place in the tree. It is also asked about the contents
            /// of a container from another inventory, and about rounds on their way into a magazine,
            /// whose location is that magazine's slot `rounds`.
            #[func(virtual, rename = _can_enter)]
            #[allow(dead_code, unused_variables)]
            fn can_enter_hook(&self, item: Gd<NsItem>, location: Gd<NsLocation>) -> bool {
                true
            }

            /// A veto on an item, or a part of it, leaving its place or being destroyed. It is also
            /// asked about the contents of a container that leaves the inventory.
            #[func(virtual, rename = _can_leave)]
            #[allow(dead_code, unused_variables)]
            fn can_leave_hook(&self, item: Gd<NsItem>) -> bool {
                true
            }

            /// A veto on players' requests, not on game code. `action` is `move`, `split`, `swap`,
            /// `transfer`, `sort`, `reload`, `unload`, `pick_up`, `drop`, `pin`, `fold`, or a game's
            /// own. It is asked of the inventory that has the item, for each place where an item
            /// would land, and about all that would leave or arrive inside it.
            /// `item` and `location` are null where the request has none.
            #[func(virtual, rename = _can_request)]
            #[allow(dead_code, unused_variables)]
            fn can_request_hook(
                &self,
                agent: Gd<NsBackpackAgent>,
                action: StringName,
                item: Gd<NsItem>,
                location: Gd<NsLocation>,
            ) -> bool {
                true
            }

            /// Replaces `add_item()`, and no other call. Inside it, `add_item()` is the built-in one.
            #[func(virtual, rename = _add_item)]
            #[allow(dead_code, unused_variables)]
            fn add_item_hook(&self, item: Gd<ItemDefinition>, quantity: i64) -> i64 {
                quantity
            }

            /// Replaces `move_slot()`, and no other call. Inside it, `move_slot()` is the built-in one.
            #[func(virtual, rename = _move_slot)]
            #[allow(dead_code, unused_variables)]
            fn move_slot_hook(&self, from: i64, to: i64) -> bool {
                false
            }

            /// Replaces `find_empty_slot()`, and no other call. Inside it, `find_empty_slot()` is the
            /// built-in one.
            #[func(virtual, rename = _find_empty_slot)]
            #[allow(dead_code)]
            fn find_empty_slot_hook(&self) -> i64 {
                -1
            }

            /// The number of slots.
            #[func]
            fn get_slot_count(&self) -> i64 {
                self.core.get().map_or(0, |it| it.0.tree().slot_count() as i64)
            }

            #[func(gd_self)]
            fn set_slot_count(this: impl IntoGd<$class>, count: i64) {
                layout::configure(&Self::core_before_start(&this.into_gd()), "slot_count", |layout| {
                    layout.slots = layout.slots.with_count(count)?;
                    Ok(())
                });
            }

            $($accessors)*

            #[func]
            fn get_start_items(&self) -> start::StartItems {
                self.core.get().map(|_| self.start_items.clone()).unwrap_or_default()
            }

            #[func(gd_self)]
            fn set_start_items(this: impl IntoGd<$class>, start_items: start::StartItems) {
                if let Some(mut this) = threads::guard(this) {
                    start::note_in_catalog(&start_items);
                    this.bind_mut().start_items = start_items;
                    this.update_configuration_warnings();
                }
            }

            #[func]
            fn get_equipment_slots(&self) -> ExportedArray<StringName> {
                self.arrays_for_script().equipment_slots
            }

            #[func(gd_self)]
            fn set_equipment_slots(this: impl IntoGd<$class>, equipment_slots: ExportedArray<StringName>) {
                Self::set_arrays(this.into_gd(), "equipment_slots", |arrays| arrays.equipment_slots = equipment_slots);
            }

            #[func]
            fn get_slot_filters(&self) -> layout::FiltersBySlot {
                self.arrays.slot_filters.get_or_init(Default::default);
                let filters = self.arrays_for_script().slot_filters;
                filters.into_inner().unwrap_or_default()
            }

            #[func(gd_self)]
            fn set_slot_filters(this: impl IntoGd<$class>, slot_filters: layout::FiltersBySlot) {
                let Some(this) = threads::guard(this) else {
                    return;
                };
                let core = Self::core_before_start(&this);
                if !core.is_replica() || core.done(core.check_writable()) {
                    let filters = slot_filters.into();
                    Self::set_arrays(this, "slot_filters", |arrays| arrays.slot_filters = filters);
                }
            }

            #[func]
            fn get_spoil_rate(&self) -> f64 {
                self.core.get().map_or(0.0, |it| it.0.tree().layout().fittings.spoil_rate.get())
            }

            #[func(gd_self)]
            fn set_spoil_rate(this: impl IntoGd<$class>, rate: f64) {
                layout::configure(&Self::core_before_start(&this.into_gd()), "spoil_rate", |layout| {
                    layout.fittings.spoil_rate = rate.max(0.0).into();
                    Ok(())
                });
            }

            #[func]
            fn get_auto_place(&self) -> bool {
                self.core.get().is_some_and(|it| it.0.takes_pick_ups())
            }

            #[func(gd_self)]
            fn set_auto_place(this: impl IntoGd<$class>, auto_place: bool) {
                Self::core_before_start(&this.into_gd()).set_takes_pick_ups(auto_place);
            }

            #[func]
            fn get_extra_grids(&self) -> ExportedArray<Vector2i> {
                self.arrays_for_script().extra_grids
            }

            #[func(gd_self)]
            fn set_extra_grids(this: impl IntoGd<$class>, extra_grids: ExportedArray<Vector2i>) {
                Self::set_arrays(this.into_gd(), "extra_grids", |arrays| arrays.extra_grids = extra_grids);
            }

            #[func]
            fn get_max_weight(&self) -> f64 {
                let limit = self.core.get().and_then(|it| it.0.tree().layout().fittings.max_weight);
                limit.unwrap_or_default().into()
            }

            #[func(gd_self)]
            fn set_max_weight(this: impl IntoGd<$class>, limit: f64) {
                layout::configure(&Self::core_before_start(&this.into_gd()), "max_weight", |layout| {
                    layout.fittings.max_weight = Weight::limit(limit);
                    Ok(())
                });
            }

            #[func]
            fn get_enforce_weight(&self) -> bool {
                self.core.get().is_some_and(|it| it.0.tree().layout().fittings.enforce_weight)
            }

            #[func(gd_self)]
            fn set_enforce_weight(this: impl IntoGd<$class>, enforce: bool) {
                layout::configure(&Self::core_before_start(&this.into_gd()), "enforce_weight", |layout| {
                    layout.fittings.enforce_weight = enforce;
                    Ok(())
                });
            }

            #[func]
            fn get_replicated(&self) -> bool {
                self.core.get().is_some_and(|it| it.0.is_replicated())
            }

            #[func(gd_self)]
            fn set_replicated(this: impl IntoGd<$class>, replicated: bool) {
                let Some(this) = threads::guard(this) else {
                    return;
                };
                let core = Self::core_before_start(&this);
                if replicated != core.is_replicated() {
                    core.set_replicated(replicated);
                    NodeHost::update_membership(&core, this.is_inside_tree());
                }
            }

            #[func]
            fn get_lootable(&self) -> bool {
                self.core.get().is_some_and(|it| it.0.is_lootable())
            }

            #[func(gd_self)]
            fn set_lootable(this: impl IntoGd<$class>, lootable: bool) {
                Self::core_before_start(&this.into_gd()).set_lootable(lootable);
            }

            #[func]
            fn get_visibility(&self) -> i64 {
                match self.core.get().map(|it| it.0.visibility()) {
                    Some(Visibility::All) | None => NsInventory::VISIBLE_TO_ALL,
                    Some(Visibility::Viewers) => NsInventory::VISIBLE_TO_VIEWERS,
                }
            }

            #[func(gd_self)]
            fn set_visibility(this: impl IntoGd<$class>, visibility: i64) {
                let Some(this) = threads::guard(this) else {
                    return;
                };
                let core = Self::core_before_start(&this);
                match visibility {
                    NsInventory::VISIBLE_TO_ALL => core.set_visibility(Visibility::All),
                    NsInventory::VISIBLE_TO_VIEWERS => core.set_visibility(Visibility::Viewers),
                    other => core.error(format!("there is no visibility {other}.")),
                }
            }

            #[func]
            fn get_inventory(&self) -> Gd<NsInventory> {
                NsInventory::of_owner(&self.core)
            }
        }

        impl $class {
            fn core(&self) -> Inventory {
                self.core.0.clone()
            }

            /// The inventory for a script's call, with no bind held.
            fn core_for_call(this: &Gd<Self>) -> Inventory {
                NodeHost::run_postponed(Self::core_before_start(this))
            }

            /// For a call that comes before the start items, such as one that sizes the backpack.
            fn core_before_start(this: &Gd<Self>) -> Inventory {
                core_of(this)
            }

            fn start(mut this: Gd<Self>) {
                let (core, arrays, start_items) = {
                    let mut node = this.bind_mut();
                    let arrays = node.current_arrays();
                    node.has_started = true;
                    (node.core(), arrays, node.start_items.clone())
                };
                arrays.apply(&core, layout::LayoutArrays::NAMES);
                core.regardless_of_save(|| start::add_start_items(&core, &start_items));
            }

            pub(super) fn restock(this: &Gd<Self>) {
                let (core, start_items) = (this.bind().core(), this.bind().start_items.clone());
                start::restock(&core, &start_items);
            }

            /// A script that gets an array may append to it, so the next call looks at them again.
            fn arrays_for_script(&self) -> layout::LayoutArrays {
                if self.core.get().is_none() {
                    return layout::LayoutArrays::default();
                }
                let host = NodeHost::of(&self.core.0).filter(|host| !host.has_postponed());
                if let Some(host) = host.filter(|_| !self.has_started) {
                    let this = self.to_gd();
                    host.postpone(move || Self::set_arrays(this, layout::LayoutArrays::NAMES, |_| {}));
                }
                self.current_arrays()
            }

            fn current_arrays(&self) -> layout::LayoutArrays {
                self.arrays.current(&self.core.0, !self.has_started && !self.core.0.is_replica())
            }

            fn set_arrays(this: Gd<Self>, property: &str, change: impl FnOnce(&mut layout::LayoutArrays)) {
                let Some(mut this) = threads::guard(this) else {
                    return;
                };
                let mut arrays = this.bind().current_arrays();
                let old_filters = arrays.slot_filters.clone();
                change(&mut arrays);
                this.bind_mut().arrays = arrays.clone();
                // A refused change runs no handler, so the node is still there.
                if !arrays.apply(&Self::core_before_start(&this), property) {
                    this.bind_mut().arrays.slot_filters = old_filters;
                }
            }
        }
    };
}
pub(super) use backpack_node;
