//! One item lying in the world.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use godot::classes::node::{InternalMode, ProcessMode};
use godot::classes::notify::{CanvasItemNotification, Node3DNotification};
use godot::classes::{IRigidBody2D, IRigidBody3D, RigidBody2D, RigidBody3D};
use godot::prelude::*;
use ns_backpack_core::{Event, Host, Inventory, Refusal, Request, Role, Slots};

use super::looks::{self, Looks};
use crate::agent::NsBackpackAgent;
use crate::convert::{Arg, NodeRef};
use crate::inventory::{Follower, NodeHost, NsInventory, OwnedInventory};
use crate::items::{ItemArg, ItemDefinition, catalog, resource_of};
use crate::report::Report;
use crate::values::NsItem;

/// What the 2D and the 3D node share.
struct Ground {
    node: NodeRef,
    make_looks: fn(&ItemDefinition) -> Looks,
    /// The item that is shown, and the nodes that were made for it.
    shown: RefCell<Option<(Gd<ItemDefinition>, Vec<NodeRef>)>>,
    /// The body's own values of [`Ground::PUT_AWAY`], while it is put away.
    put_away: RefCell<Option<[Variant; 3]>>,
    /// It was stocked, here or by a server. Until then, being empty does not mean being picked up.
    is_known: Cell<bool>,
}

impl Follower for Rc<Ground> {
    fn heard(&self, event: Event<'_>) {
        if matches!(event, Event::Changed) {
            self.is_known.set(true);
            self.refresh_soon();
        }
    }

    fn sync_changed(&self) {
        self.refresh_soon();
    }
}

impl Ground {
    /// A body that waits for its item has no shape yet, and would fall through the floor.
    const PUT_AWAY: [&str; 3] = ["visible", "collision_layer", "process_mode"];

    fn start(
        node: Gd<Node>,
        make_looks: fn(&ItemDefinition) -> Looks,
    ) -> (Rc<Self>, OwnedInventory) {
        let ground = Rc::new(Self {
            node: NodeRef::new(Some(&node)),
            make_looks,
            shown: RefCell::default(),
            put_away: RefCell::default(),
            is_known: Cell::new(false),
        });
        let core = OwnedInventory::new(node, Slots::SINGLE.into(), Some(Box::new(ground.clone())));
        core.0.set_world_item(true);
        (ground, core)
    }

    /// A change may come from a physics callback, where shapes cannot change.
    fn refresh_soon(self: &Rc<Self>) {
        let ground = Rc::downgrade(self);
        let refresh = move |_: &[&Variant]| ground.upgrade().iter().for_each(|it| it.refresh());
        Callable::from_fn("refresh_world_item", refresh).call_deferred(&[]);
    }

    fn refresh(&self) {
        let node = self.node.get().filter(|node| node.is_inside_tree());
        let Some((inventory, mut node)) = node.as_ref().and_then(core_of).zip(node) else {
            return;
        };
        let item = inventory
            .tree()
            .slot(0)
            .and_then(|it| resource_of(it.definition()));
        if item.is_none() && self.is_known.get() {
            node.queue_free();
        }
        // A late joiner's level has items that the server has long since lost.
        let is_client = NodeHost::of(&inventory).is_some_and(|it| it.role() == Role::Client);
        let item = item.filter(|_| !is_client || inventory.is_synced());
        self.set_put_away(&mut node, item.is_none());
        if self.shown.borrow().as_ref().map(|(shown, _)| shown) == item.as_ref() {
            return;
        }
        for made in self.shown.take().into_iter().flat_map(|(_, made)| made) {
            made.get().into_iter().for_each(Gd::free);
        }
        let shown = item.map(|item| (item.clone(), self.dress(&mut node, &item)));
        self.shown.replace(shown);
    }

    fn set_put_away(&self, node: &mut Gd<Node>, is_put_away: bool) {
        let values = match (is_put_away, self.put_away.take()) {
            (true, kept) => {
                let own = kept.unwrap_or_else(|| Self::PUT_AWAY.map(|it| node.get(it)));
                self.put_away.replace(Some(own));
                [
                    false.to_variant(),
                    0.to_variant(),
                    ProcessMode::DISABLED.to_variant(),
                ]
            }
            (false, Some(own)) => own,
            (false, None) => return,
        };
        for (property, value) in Self::PUT_AWAY.into_iter().zip(values) {
            node.set(property, &value);
        }
    }

    fn dress(&self, node: &mut Gd<Node>, item: &Gd<ItemDefinition>) -> Vec<NodeRef> {
        let Looks { visual, shape } = (self.make_looks)(&item.bind());
        let children = node.get_children();
        let is_shape = |child: Gd<Node>| child.get_class().begins_with("Collision");
        let wanted = [
            (visual, node.get("show_item").booleanize()),
            (shape, !children.iter_shared().any(is_shape)),
        ];
        let mut made = Vec::new();
        for (part, is_wanted) in wanted {
            if is_wanted {
                node.add_child_ex(&part).internal(InternalMode::BACK).done();
                made.push(NodeRef::new(Some(&part)));
            } else {
                part.free();
            }
        }
        made
    }
}

/// Puts the item that a level's author chose into a world item that is still empty.
fn stock(inventory: &Inventory, item: Option<Gd<ItemDefinition>>, quantity: i64) {
    item.iter().for_each(catalog::note_start_item);
    let item = ItemArg::of(item.as_ref());
    let is_wanted = item.0.is_some() && NodeHost::claim_stocking(inventory);
    if is_wanted && let Err(refusal) = put(inventory, &item, quantity) {
        inventory.warning(format!(
            "it cannot hold {quantity} of its item, which is one stack at most. {refusal}"
        ));
    }
}

/// Makes one stack in an empty world item.
pub fn put(inventory: &Inventory, item: &ItemArg, quantity: i64) -> Result<(), Refusal> {
    inventory.place(item.stack(quantity)?, 0, Default::default())
}

fn interaction_text(node: &Gd<Node>, inventory: &Inventory) -> GString {
    let tree = inventory.tree();
    let Some((item, definition)) = tree
        .slot(0)
        .and_then(|it| Some((it, resource_of(it.definition())?)))
    else {
        return GString::new();
    };
    let quantity = item.quantity().get();
    let text = node.tr(if quantity == 1 {
        "Pick up {item}"
    } else {
        "Pick up {item} ({quantity})"
    });
    let text = text.replace("{quantity}", &quantity.to_string());
    text.replace("{item}", &definition.bind().label())
}

pub fn core_of(node: &Gd<Node>) -> Option<Inventory> {
    match node.clone().try_cast::<NsWorldItem3D>() {
        Ok(item) => Some(item.bind().core.0.clone()),
        Err(node) => Some(node.try_cast::<NsWorldItem2D>().ok()?.bind().core.0.clone()),
    }
}

macro_rules! world_item {
    ($(#[$($meta:tt)*])* $class:ident: $base:ident, $interface:ident, $notification:ident, $looks:path) => {
        $(#[$($meta)*])*
        ///
        /// It has an inventory of one item, whose contents and rounds come along. Picking it up takes
        /// what fits and leaves the rest, and an empty one frees itself. Place it in a level and set
        /// `definition`, or have an `NsWorldItemSpawner` make it. Without a collision shape it gets a box.
        #[derive(GodotClass)]
        #[class(tool, base = $base)]
        pub struct $class {
            /// What the server puts in it when it becomes ready, if it is still empty.
            #[export]
            definition: Option<Gd<ItemDefinition>>,
            /// How many of `definition`, up to one stack.
            #[export(range = (1.0, 999.0, 1.0, or_greater))]
            quantity: i64,
            /// Whether it shows its item's `world_scene`, `world_mesh` or `icon`. Turn it off to draw
            /// the item yourself.
            #[export]
            show_item: bool,
            /// Holds the item.
            #[var(get = get_inventory, no_set, usage_flags = [NONE])]
            inventory: PhantomVar<Gd<NsInventory>>,
            ground: Rc<Ground>,
            core: OwnedInventory,
            base: Base<$base>,
        }

        #[godot_api]
        impl $interface for $class {
            fn init(base: Base<$base>) -> Self {
                let (ground, core) = Ground::start(base.to_init_gd().upcast(), $looks);
                let inventory = PhantomVar::default();
                Self { definition: None, quantity: 1, show_item: true, inventory, ground, core, base }
            }

            fn on_notification(&mut self, what: $notification) {
                let core = self.core.0.clone();
                match what {
                    _ if crate::in_editor() => {}
                    $notification::ENTER_TREE | $notification::PATH_RENAMED => {
                        NodeHost::update_membership(&core, self.base().is_inside_tree());
                        self.base_mut().add_to_group(super::ITEMS);
                    }
                    $notification::EXIT_TREE => NodeHost::update_membership(&core, false),
                    $notification::POST_ENTER_TREE => {
                        let (item, quantity) = (self.definition.clone(), self.quantity);
                        self.ground.is_known.update(|it| it || core.check_writable().is_ok());
                        self.ground.refresh_soon();
                        let _reentrant = self.base_mut();
                        stock(&core, item, quantity);
                    }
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
                self.core.0.tree().slot(0).map(|item| NsItem::of(&self.core.0, item))
            }

            /// Has `agent` ask to pick it up, and returns the request's number. The server may call
            /// it for any peer's agent; that happens at once, and returns 0.
            #[func(gd_self)]
            fn interact(this: Gd<Self>, agent: Arg<NsBackpackAgent>) -> i64 {
                let source = this.bind().core.0.clone();
                NsBackpackAgent::interact(&agent, Ok(Request::PickUp { source }))
            }

            /// A translated prompt, such as "Pick up Bandage (3)". Empty while it has no item.
            #[func]
            fn get_interaction_text(&self) -> GString {
                interaction_text(&self.to_gd().upcast(), &self.core.0)
            }

            #[func]
            fn get_inventory(&self) -> Gd<NsInventory> {
                NsInventory::face_of(&self.core.0)
            }
        }
    };
}

world_item! {
    /// An item lying in a 3D world.
    NsWorldItem3D: RigidBody3D, IRigidBody3D, Node3DNotification, looks::in_3d
}

world_item! {
    /// An item lying in a 2D world.
    NsWorldItem2D: RigidBody2D, IRigidBody2D, CanvasItemNotification, looks::in_2d
}
