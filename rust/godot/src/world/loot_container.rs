//! A body that a player can open.

use std::cell::{Cell, RefCell};

use godot::classes::notify::{CanvasItemNotification, Node3DNotification};
use godot::classes::{IStaticBody2D, IStaticBody3D, StaticBody2D, StaticBody3D};
use godot::prelude::*;
use ns_backpack_core::{Inventory, Refusal, Request, request};

use crate::agent::NsBackpackAgent;
use crate::convert::{Arg, IntoGd, NodeRef, from_lines};
use crate::engine::in_editor;
use crate::inventory::{BackpackFinder, NsInventory, core_of_backpack, register_finder};
use crate::report::Report;
use crate::sidecar::SidecarEntry;
use crate::threads::{self, ThreadBound, ThreadPin};

const NO_BACKPACK: &str = "It has no backpack. Add an NsBackpack or NsBackpackGrid as a child.";

fn find_backpack(container: &Gd<Node>, chosen: NodeRef) -> Option<Gd<Node>> {
    let is_backpack = |child: &Gd<Node>| core_of_backpack(child).is_some();
    chosen.or_else(|| container.get_children().iter_shared().find(is_backpack))
}

macro_rules! loot_container {
    ($(#[$($meta:tt)*])* $class:ident: $base:ident, $interface:ident, $notification:ident) => {
        $(#[$($meta)*])*
        ///
        /// Give it an `NsBackpack` or `NsBackpackGrid` as a child, and a collision shape for the
        /// game's ray or area to find. Set the backpack's `visibility` to viewers, and nobody learns
        /// what is inside without opening it.
        #[derive(GodotClass)]
        #[class(tool, base = $base)]
        pub struct $class {
            /// What opens. By default it is the first backpack among its children.
            #[export]
            #[var(get = get_backpack, set = set_backpack)]
            backpack: PhantomVar<NodeRef>,
            /// What players call it. If empty, the node's name is used.
            #[export]
            #[var(get = get_display_name, set = set_display_name)]
            display_name: PhantomVar<GString>,
            /// The inventory of `backpack`, or null.
            #[var(get = get_inventory, no_set, usage_flags = [NONE])]
            inventory: PhantomVar<Option<Gd<NsInventory>>>,
            chosen_backpack: Cell<NodeRef>,
            chosen_name: RefCell<GString>,
            finder: ThreadBound<SidecarEntry<BackpackFinder>>,
            base: Base<$base>,
        }

        #[godot_api]
        impl $interface for $class {
            fn init(base: Base<$base>) -> Self {
                let find = |node: &Gd<Node>| {
                    threads::guard(node.clone().try_cast::<Self>().ok()?)?.bind().core()
                };
                let node = base.to_init_gd();
                let finder = register_finder(node.instance_id(), find);
                Self {
                    backpack: PhantomVar::default(),
                    display_name: PhantomVar::default(),
                    inventory: PhantomVar::default(),
                    chosen_backpack: Cell::default(),
                    chosen_name: RefCell::default(),
                    finder: ThreadBound::for_node(&node, &ThreadPin::default(), finder),
                    base,
                }
            }

            fn on_notification(&mut self, what: $notification) {
                if what == $notification::ENTER_TREE && !in_editor() {
                    self.finder.thread_pin().pin();
                }
            }

            fn get_configuration_warnings(&self) -> PackedStringArray {
                from_lines(self.core().is_none().then_some(NO_BACKPACK))
            }
        }

        #[godot_api]
        impl $class {
            /// Has `agent` ask to open it, and returns the request's number. The server may call it
            /// for any peer's agent; that happens at once, and returns 0.
            #[func(gd_self)]
            fn interact(this: Gd<Self>, agent: Arg<NsBackpackAgent>) -> i64 {
                NsBackpackAgent::interact(&agent, || {
                    let target = this.bind().core().ok_or(Refusal::Invalid);
                    if target.is_err() {
                        this.upcast::<Node>().warning(NO_BACKPACK);
                    }
                    target.map(|target| Request::from(request::Open { target }))
                })
            }

            /// A translated prompt, such as "Open Crate".
            #[func(gd_self)]
            fn get_interaction_text(this: Gd<Self>) -> GString {
                let Some(this) = threads::guard(this) else {
                    return GString::new();
                };
                let display_name = this.bind().get_display_name();
                let name = match display_name.is_empty() {
                    true => this.get_name(),
                    false => StringName::from(&display_name),
                };
                this.tr("Open {name}").replace("{name}", &this.tr(&name))
            }

            #[func]
            fn get_backpack(&self) -> NodeRef {
                // In the editor, the default must not be saved as a choice.
                match self.finder.get() {
                    None => NodeRef::default(),
                    Some(_) if in_editor() => self.chosen_backpack.get(),
                    Some(_) => NodeRef::new(self.backpack_node().as_ref()),
                }
            }

            #[func(gd_self)]
            fn set_backpack(this: impl IntoGd<$class>, backpack: NodeRef) {
                if let Some(mut this) = threads::guard(this) {
                    this.bind().chosen_backpack.set(backpack);
                    this.update_configuration_warnings();
                }
            }

            #[func]
            fn get_display_name(&self) -> GString {
                self.finder.get().map(|_| self.chosen_name.borrow().clone()).unwrap_or_default()
            }

            #[func(gd_self)]
            fn set_display_name(this: impl IntoGd<$class>, display_name: GString) {
                if let Some(this) = threads::guard(this) {
                    this.bind().chosen_name.replace(display_name);
                }
            }

            #[func]
            fn get_inventory(&self) -> Option<Gd<NsInventory>> {
                self.finder.get()?;
                self.core().as_ref().map(NsInventory::wrapper_of)
            }
        }

        impl $class {
            fn backpack_node(&self) -> Option<Gd<Node>> {
                find_backpack(&self.base().clone().upcast(), self.chosen_backpack.get())
            }

            fn core(&self) -> Option<Inventory> {
                core_of_backpack(&self.backpack_node()?)
            }
        }
    };
}

loot_container! {
    /// A chest, crate or locker in a 3D world.
    NsLootContainer3D: StaticBody3D, IStaticBody3D, Node3DNotification
}

loot_container! {
    /// A chest, crate or locker in a 2D world.
    NsLootContainer2D: StaticBody2D, IStaticBody2D, CanvasItemNotification
}
