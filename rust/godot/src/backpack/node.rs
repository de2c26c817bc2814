//! The exports and life cycle of both backpack nodes.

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
            start_items: PhantomVar<start::StartItems>,
            /// Multiplies how fast everything in it spoils: 0.25 for a fridge, 0 for a freezer.
            #[export(range = (0.0, 4.0, 0.01, or_greater))]
            #[var(get = get_spoil_rate, set = set_spoil_rate)]
            spoil_rate: PhantomVar<f64>,
            /// If false, pick-ups and quick transfers never choose this backpack, as for a trash slot.
            #[export]
            #[var(get = get_auto_place, set = set_auto_place)]
            auto_place: PhantomVar<bool>,
            /// What the server rolls once, after the start items, when the node becomes ready. Set
            /// it before that, or call `NsInventory.add_loot()`. A backpack that has a save, even
            /// an empty one, is never filled again.
            #[export_group(name = "Loot")]
            #[export]
            #[var(get = get_loot_table, set = set_loot_table)]
            loot_table: PhantomVar<Option<Gd<NsLootTable>>>,
            /// The same seed gives the same loot, and a negative one is random.
            #[export(range = (-1.0, 1000.0, 1.0, or_greater))]
            #[var(get = get_loot_seed, set = set_loot_seed)]
            loot_seed: PhantomVar<i64>,
            /// What the table's conditions go by, such as `{"level": 5}`.
            #[export]
            #[var(get = get_loot_context, set = set_loot_context)]
            loot_context: PhantomVar<start_loot::ContextExport>,
            /// Named slots for worn items, such as `head` or `weapon`. Once the node is ready, assign
            /// a new array to change them.
            #[export_group(name = "Equipment")]
            #[export]
            #[var(get = get_equipment_slots, set = set_equipment_slots)]
            equipment_slots: PhantomVar<ExportedArray<StringName>>,
            /// What each equipment slot takes, beside what an item's own `slots` say. Once the node
            /// is ready, assign a new dictionary to change them. A change that would shut out a
            /// worn item is refused.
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
            /// The real seconds that a player needs to find each item, once they have it open. Until then
            /// they get only its footprint. 0 hides nothing. Its owner never has to search it.
            #[export(range = (0.0, 10.0, 0.01, or_greater))]
            #[var(get = get_search_seconds, set = set_search_seconds)]
            search_seconds: PhantomVar<f64>,
            /// If true, peers receive it however far away they are. See the project setting
            /// `ns_backpack/interest`.
            #[export]
            #[var(get = get_ignores_interest, set = set_ignores_interest)]
            ignores_interest: PhantomVar<bool>,
            /// The same items as a tree, with containers, equipment and guns.
            #[var(get = get_inventory, no_set, usage_flags = [NONE])]
            inventory: PhantomVar<Gd<NsInventory>>,
            // Most backpacks have neither of these two, and even an empty array takes memory.
            arrays: LazyBox<layout::LayoutArrays>,
            contents: LazyBox<start::StartContents>,
            has_started: Cell<bool>,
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
                    start_items: PhantomVar::default(),
                    loot_table: PhantomVar::default(),
                    loot_seed: PhantomVar::default(),
                    loot_context: PhantomVar::default(),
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
                    search_seconds: PhantomVar::default(),
                    ignores_interest: PhantomVar::default(),
                    inventory: PhantomVar::default(),
                    arrays: LazyBox::default(),
                    contents: LazyBox::default(),
                    has_started: Cell::new(false),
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
                    NodeNotification::POST_ENTER_TREE if !self.has_started.get() => {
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
                self.contents.get().setup_problems(&self.core.0)
            }
        }

        // gdext wants all getters and setters in the block that has the signals. So each macro adds
        // its own and hands them on: to `start_exports`, `access_exports` and `signals_and_hooks`.
        super::layout_exports::layout_exports!($class, { $($accessors)* });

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

            fn start(this: Gd<Self>) {
                let (core, arrays, contents) = {
                    let node = this.bind();
                    let arrays = node.current_arrays();
                    node.has_started.set(true);
                    (node.core(), arrays, node.contents.get())
                };
                arrays.apply(&core, layout::LayoutArrays::NAMES);
                core.set_up(|| contents.start(&core));
            }

            pub(super) fn restock(this: &Gd<Self>) {
                let (core, contents) = (this.bind().core(), this.bind().contents.get());
                contents.restock(&core);
            }
        }
    };
}
pub(super) use backpack_node;
