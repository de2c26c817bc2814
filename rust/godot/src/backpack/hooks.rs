//! The signals and hooks of both backpack nodes.

macro_rules! signals_and_hooks {
    ($class:ident, { $($accessors:tt)* }) => {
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
            /// asked about the contents and loaded rounds of an item that leaves the inventory.
            #[func(virtual, rename = _can_leave)]
            #[allow(dead_code, unused_variables)]
            fn can_leave_hook(&self, item: Gd<NsItem>) -> bool {
                true
            }

            /// A veto on players' requests, not on game code. `action` is `move`, `split`, `swap`,
            /// `transfer`, `sort`, `reload`, `unload`, `pick_up`, `drop`, `pin`, `fold`, `craft`,
            /// `cancel_order`, `buy`, `sell`, `trade`, or a game's own. It is asked of the inventory
            /// that has the item, for each place where an item would land, and about all that would
            /// leave or arrive inside it.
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

            $($accessors)*
        }
    };
}
pub(super) use signals_and_hooks;
