//! One item lying in the world.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use godot::classes::notify::{CanvasItemNotification, Node3DNotification};
use godot::classes::{IRigidBody2D, IRigidBody3D, RigidBody2D, RigidBody3D};
use godot::prelude::*;
use ns_backpack_core::{Inventory, Request, request};

use super::filling::PlacedItem;
use super::item_view::{ItemNews, WorldItemView};
use super::visuals;
use crate::agent::{NsBackpackAgent, pass_through};
use crate::convert::{Arg, IntoGd};
use crate::engine::in_editor;
use crate::inventory::{NodeHost, NsInventory, NsItem, OwnedInventory};
use crate::items::{ItemDefinition, NsItemPreset, display_name};
use crate::threads::{self, ThreadBound};

/// If `node` is a world item, which a new game has emptied, gives it its author's item again.
pub fn restock(node: &Gd<Node>) {
    let start = match node.clone().try_cast::<NsWorldItem3D>() {
        Ok(item) => Some(item.bind().start_item()),
        Err(node) => (node.try_cast::<NsWorldItem2D>().ok()).map(|it| it.bind().start_item()),
    };
    if let Some((inventory, start)) = core_of(node).zip(start) {
        start.add_again(&inventory);
    }
}

fn interaction_text(node: &Gd<Node>, inventory: &Inventory) -> GString {
    // A translation may be a script, so the tree is not held meanwhile.
    let Some(item) = inventory.tree().slot(0).cloned() else {
        return GString::new();
    };
    let quantity = item.quantity().get();
    let text = node.tr(if quantity == 1 {
        "Pick up {item}"
    } else {
        "Pick up {item} ({quantity})"
    });
    let text = text.replace("{quantity}", &quantity.to_string());
    text.replace("{item}", &display_name(&item.stack))
}

fn parts_of(node: &Gd<Node>) -> Option<(Rc<WorldItemView>, Inventory)> {
    match node.clone().try_cast::<NsWorldItem3D>() {
        Ok(item) => Some(item.bind().parts()),
        Err(node) => Some(node.try_cast::<NsWorldItem2D>().ok()?.bind().parts()),
    }
}

pub fn view_of(node: &Gd<Node>) -> Option<Rc<WorldItemView>> {
    parts_of(node).map(|(view, _)| view)
}

pub fn core_of(node: &Gd<Node>) -> Option<Inventory> {
    parts_of(node).map(|(_, core)| core)
}

/// Most 2D games with drops are seen from above, where nothing falls.
fn set_top_down_defaults(mut body: Gd<RigidBody2D>) {
    body.set_gravity_scale(0.0);
    body.set_linear_damp(8.0);
    body.set_lock_rotation_enabled(true);
}

pub fn mark_as_spawned(node: &Gd<Node>, tell_spawner: impl Fn(ItemNews) + 'static) {
    if let Some(view) = view_of(node) {
        view.tell_spawner.get_or_init(|| Box::new(tell_spawner));
    }
}

/// The values of its exported properties.
struct ItemExports {
    definition: RefCell<Option<Gd<ItemDefinition>>>,
    quantity: Cell<i64>,
    preset: RefCell<Option<Gd<NsItemPreset>>>,
    show_item: Cell<bool>,
}

impl Default for ItemExports {
    fn default() -> Self {
        Self {
            definition: RefCell::default(),
            quantity: Cell::new(1),
            preset: RefCell::default(),
            show_item: Cell::new(true),
        }
    }
}

macro_rules! world_item {
    ($(#[$($meta:tt)*])* $class:ident: $base:ident, $interface:ident, $notification:ident, $visuals:path, $defaults:path) => {
        $(#[$($meta)*])*
        ///
        /// It has an inventory of one item, whose contents and rounds come along. Picking it up takes
        /// what fits and leaves the rest, and an empty one frees itself. (A placed one that an
        /// `NsBackpackSave` keeps is hidden and disabled instead.) Place it in a level and set
        /// `definition`, or have an `NsWorldItemSpawner` make it. Without a collision shape it gets a box.
        /// The server simulates it, and on a client it is frozen and follows.
        #[derive(GodotClass)]
        #[class(tool, base = $base)]
        pub struct $class {
            /// What the server puts in it when it becomes ready, if it is still empty.
            #[export]
            #[var(get = get_definition, set = set_definition)]
            definition: PhantomVar<Option<Gd<ItemDefinition>>>,
            /// How many of `definition`, up to one stack.
            #[export(range = (1.0, 999.0, 1.0, or_greater))]
            #[var(get = get_quantity, set = set_quantity)]
            quantity: PhantomVar<i64>,
            /// If set, it is used in place of `definition` and `quantity`, as for a loaded rifle.
            #[export]
            #[var(get = get_preset, set = set_preset)]
            preset: PhantomVar<Option<Gd<NsItemPreset>>>,
            /// Whether it shows its item's `world_scene`, `world_mesh` or `icon`. Turn it off to draw
            /// the item yourself.
            #[export]
            #[var(get = get_show_item, set = set_show_item)]
            show_item: PhantomVar<bool>,
            /// If false, the bodies of agents pass through it. Rays and areas find it either way.
            #[export]
            #[var(get = get_solid, set = set_solid)]
            solid: PhantomVar<bool>,
            /// Holds the item.
            #[var(get = get_inventory, no_set, usage_flags = [NONE])]
            inventory: PhantomVar<Gd<NsInventory>>,
            exports: ItemExports,
            view: ThreadBound<Rc<WorldItemView>>,
            core: ThreadBound<OwnedInventory>,
            base: Base<$base>,
        }

        #[godot_api]
        impl $interface for $class {
            fn init(base: Base<$base>) -> Self {
                let (view, core) = WorldItemView::start(base.to_init_gd().upcast(), $visuals);
                $defaults(base.to_init_gd());
                Self {
                    definition: PhantomVar::default(),
                    quantity: PhantomVar::default(),
                    preset: PhantomVar::default(),
                    show_item: PhantomVar::default(),
                    solid: PhantomVar::default(),
                    inventory: PhantomVar::default(),
                    exports: ItemExports::default(),
                    view,
                    core,
                    base,
                }
            }

            fn on_notification(&mut self, what: $notification) {
                if !self.core.thread_pin().allows_this_thread() {
                    return;
                }
                let core = self.core.0.clone();
                match what {
                    $notification::POST_ENTER_TREE if in_editor() => self.view.refresh_soon(),
                    _ if in_editor() => {}
                    $notification::ENTER_TREE | $notification::PATH_RENAMED => {
                        NodeHost::update_membership(&core, self.base().is_inside_tree());
                        self.base_mut().add_to_group(super::ITEMS);
                    }
                    $notification::EXIT_TREE => {
                        self.view.heap.leave();
                        NodeHost::update_membership(&core, false);
                    }
                    $notification::POST_ENTER_TREE => {
                        let start = self.start_item();
                        self.view.was_filled.update(|it| it || core.check_writable().is_ok());
                        self.view.refresh_soon();
                        if !self.get_solid() {
                            pass_through::let_agents_pass(&mut self.to_gd().upcast(), true);
                        }
                        let _reentrant = self.base_mut();
                        core.set_up(|| start.add_if_new(&core));
                    }
                    $notification::PREDELETE => self.view.tell(ItemNews::Freed),
                    _ => {}
                }
            }
        }

        #[godot_api]
        impl $class {
            /// Its item has changed, or a client has learnt what it is.
            #[signal]
            fn changed();

            /// The item that lies here, or null.
            #[func]
            fn get_item(&self) -> Option<Gd<NsItem>> {
                let core = &self.core.get()?.0;
                core.tree().slot(0).map(|item| NsItem::of(core, item))
            }

            /// The seconds for which this peer has shown its item. A pick-up by walking over it can
            /// pass over one that has just been dropped.
            #[func]
            fn get_age(&self) -> f64 {
                self.view.get().map_or(0.0, |view| view.age())
            }

            /// Has `agent` ask to pick it up, and returns the request's number. The server may call
            /// it for any peer's agent; that happens at once, and returns 0.
            #[func(gd_self)]
            fn interact(this: Gd<Self>, agent: Arg<NsBackpackAgent>) -> i64 {
                NsBackpackAgent::interact(&agent, || {
                    let source = this.bind().core.0.clone();
                    Ok(Request::from(request::PickUp { source }))
                })
            }

            /// A translated prompt, such as "Pick up Bandage (3)". Empty while it has no item.
            #[func(gd_self)]
            fn get_interaction_text(this: Gd<Self>) -> GString {
                let Some(this) = threads::guard(this) else {
                    return GString::new();
                };
                let core = this.bind().core.0.clone();
                interaction_text(&this.upcast(), &core)
            }

            #[func]
            fn get_definition(&self) -> Option<Gd<ItemDefinition>> {
                self.core.get().and_then(|_| self.exports.definition.borrow().clone())
            }

            #[func(gd_self)]
            fn set_definition(this: impl IntoGd<$class>, definition: Option<Gd<ItemDefinition>>) {
                if let Some(this) = threads::guard(this) {
                    this.bind().exports.definition.replace(definition);
                    this.bind().view.refresh_soon();
                }
            }

            #[func]
            fn get_quantity(&self) -> i64 {
                self.core.get().map_or(0, |_| self.exports.quantity.get())
            }

            #[func(gd_self)]
            fn set_quantity(this: impl IntoGd<$class>, quantity: i64) {
                if let Some(this) = threads::guard(this) {
                    this.bind().exports.quantity.set(quantity);
                }
            }

            #[func]
            fn get_preset(&self) -> Option<Gd<NsItemPreset>> {
                self.core.get().and_then(|_| self.exports.preset.borrow().clone())
            }

            #[func(gd_self)]
            fn set_preset(this: impl IntoGd<$class>, preset: Option<Gd<NsItemPreset>>) {
                if let Some(this) = threads::guard(this) {
                    this.bind().exports.preset.replace(preset);
                    this.bind().view.refresh_soon();
                }
            }

            #[func]
            fn get_show_item(&self) -> bool {
                self.core.get().is_some() && self.exports.show_item.get()
            }

            #[func(gd_self)]
            fn set_show_item(this: impl IntoGd<$class>, show_item: bool) {
                if let Some(this) = threads::guard(this) {
                    this.bind().exports.show_item.set(show_item);
                    this.bind().view.refresh_soon();
                }
            }

            #[func]
            fn get_solid(&self) -> bool {
                self.view.get().is_some_and(|view| view.is_solid.get())
            }

            #[func(gd_self)]
            fn set_solid(this: impl IntoGd<$class>, solid: bool) {
                let Some(this) = threads::guard(this) else {
                    return;
                };
                if this.bind().view.is_solid.replace(solid) != solid {
                    pass_through::let_agents_pass(&mut this.upcast(), !solid);
                }
            }

            #[func]
            fn get_inventory(&self) -> Gd<NsInventory> {
                NsInventory::of_owner(&self.core)
            }
        }

        impl $class {
            fn start_item(&self) -> PlacedItem {
                match self.get_preset() {
                    Some(preset) => PlacedItem::Preset(preset),
                    None => PlacedItem::Stack(self.get_definition(), self.get_quantity()),
                }
            }

            fn parts(&self) -> (Rc<WorldItemView>, Inventory) {
                (self.view.clone(), self.core.0.clone())
            }
        }
    };
}

world_item! {
    /// An item lying in a 3D world.
    NsWorldItem3D: RigidBody3D, IRigidBody3D, Node3DNotification, visuals::in_3d, drop
}

world_item! {
    /// An item lying in a 2D world.
    ///
    /// It starts out for a top-down game: no gravity, strong damping, and no rotation. For a side
    /// view, set `gravity_scale` to 1 and `linear_damp` to 0.
    NsWorldItem2D: RigidBody2D, IRigidBody2D, CanvasItemNotification, visuals::in_2d, set_top_down_defaults
}
