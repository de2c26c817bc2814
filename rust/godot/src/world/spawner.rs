//! Makes world items on the server, and keeps the same ones on every client.

use std::cell::RefCell;
use std::rc::Rc;

use godot::classes::notify::NodeNotification;
use godot::prelude::*;
use ns_backpack_core::{Ground, Inventory, PileRules, Refusal, Slots, transaction};

use super::body::POSE_SECONDS;
use super::filling;
use super::pose_list;
use super::spawned_items::SpawnedItems;
use super::world_item::{self, NsWorldItem2D, NsWorldItem3D};
use crate::agent::{DROP_TARGETS, DropTarget, FillFn, SpawnFn};
use crate::convert::{Arg, IntoGd, NodeRef, to_id, to_part};
use crate::engine::in_editor;
use crate::inventory::{NodeHost, NsInventory, OwnedInventory, thread_pin_of};
use crate::items::{ItemArg, NsItemPreset};
use crate::pose::Pose;
use crate::report::Report;
use crate::sidecar::SidecarEntry;
use crate::threads::{self, ThreadBound};

/// Why a world item is made.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Arrival {
    New,
    /// A save comes back as it was, whatever the limit and the merge radius.
    Restored,
}

/// Puts dropped items into the level, on all peers.
///
/// Add one to each level, at the same path on every peer. An agent drops through the nearest spawner
/// of its level and physics world. The server simulates the items, and clients follow. To save them,
/// give it an `NsBackpackSave` child.
#[derive(GodotClass)]
#[class(tool, base = Node)]
pub struct NsWorldItemSpawner {
    /// The node that gets the items as children. By default it is the spawner itself.
    #[export]
    #[var(get = get_spawn_parent, set = set_spawn_parent)]
    spawn_parent: PhantomVar<NodeRef>,
    /// A scene whose root is an `NsWorldItem3D` or `NsWorldItem2D`. Without one, a plain world item is
    /// used.
    #[export]
    #[var(get = get_scene, set = set_scene)]
    scene: PhantomVar<Option<Gd<PackedScene>>>,
    /// Stacks that could join in a backpack merge when they come this near, in metres or pixels. With
    /// 0 they never do.
    #[export(range = (0.0, 100.0, 0.01, or_greater))]
    #[var(get = get_merge_radius, set = set_merge_radius)]
    merge_radius: PhantomVar<f64>,
    /// The most world items at one time, or 0 for no limit. One more is refused with `NO_ROOM`.
    #[export(range = (0.0, 10000.0, 1.0, or_greater))]
    #[var(get = get_max_items, set = set_max_items)]
    max_items: PhantomVar<i64>,
    /// At `max_items`, destroys the oldest world item instead of refusing the new one.
    #[export]
    #[var(get = get_remove_oldest, set = set_remove_oldest)]
    remove_oldest: PhantomVar<bool>,
    /// The seconds of `NsClock` after which a world item is destroyed, or 0 for never. They start
    /// again when its stack grows, and when it is loaded from a save.
    #[export(range = (0.0, 3600.0, 0.1, or_greater, suffix = "s"))]
    #[var(get = get_drop_lifetime, set = set_drop_lifetime)]
    drop_lifetime: PhantomVar<f64>,
    chosen_scene: RefCell<Option<Gd<PackedScene>>>,
    spawned: ThreadBound<Rc<SpawnedItems>>,
    pose_list: ThreadBound<OwnedInventory>,
    until_poses: f64,
    _drop_target: SidecarEntry<SpawnFn>,
    base: Base<Node>,
}

#[godot_api]
impl INode for NsWorldItemSpawner {
    fn init(base: Base<Node>) -> Self {
        let node = base.to_init_gd();
        let spawned = Rc::new(SpawnedItems::new(&node));
        let pose_list = pose_list::start(node, Slots::LONGEST, Rc::downgrade(&spawned));
        Self {
            spawn_parent: PhantomVar::default(),
            scene: PhantomVar::default(),
            merge_radius: PhantomVar::default(),
            max_items: PhantomVar::default(),
            remove_oldest: PhantomVar::default(),
            drop_lifetime: PhantomVar::default(),
            chosen_scene: RefCell::default(),
            spawned: ThreadBound::new(pose_list.thread_pin(), spawned),
            pose_list,
            until_poses: 0.0,
            _drop_target: DropTarget::register(&base.to_init_gd(), Self::take_drop),
            base,
        }
    }

    fn on_notification(&mut self, what: NodeNotification) {
        // It is told of physics frames on another thread if it is in a process thread group.
        if !self.pose_list.thread_pin().allows_this_thread() {
            if what == NodeNotification::INTERNAL_PHYSICS_PROCESS {
                threads::refuse_pinned(Self::class_id());
                self.base_mut().set_physics_process_internal(false);
            }
            return;
        }
        let (pose_list, spawned) = (self.pose_list.0.clone(), self.spawned.clone());
        match what {
            _ if in_editor() => {}
            NodeNotification::ENTER_TREE | NodeNotification::PATH_RENAMED => {
                NodeHost::update_membership(&pose_list, self.base().is_inside_tree());
                self.base_mut().add_to_group(DROP_TARGETS);
                self.base_mut().set_physics_process_internal(true);
            }
            NodeNotification::EXIT_TREE => NodeHost::update_membership(&pose_list, false),
            NodeNotification::INTERNAL_PHYSICS_PROCESS => {
                self.until_poses -= self.base().get_physics_process_delta_time();
                let is_pose_due = self.until_poses <= 0.0;
                if is_pose_due {
                    self.until_poses = POSE_SECONDS;
                }
                spawned.tick(is_pose_due);
            }
            NodeNotification::PREDELETE => spawned.end(),
            _ => {}
        }
    }
}

#[godot_api]
impl NsWorldItemSpawner {
    /// A world item has entered the level, on any peer. A client learns what it is a moment later,
    /// with the item's own `changed`.
    #[signal]
    fn spawned(world_item: Gd<Node>);
    /// On the server, `drop_lifetime` or `remove_oldest` is about to destroy a world item. It still has
    /// its item, which a handler can move elsewhere.
    #[signal]
    fn despawning(world_item: Gd<Node>);

    /// On the server, makes one stack and lays it at `position`: a global `Vector3`, `Vector2` or
    /// transform. Returns the world item, or the one that it has merged into. Returns null for more than
    /// the item's `max_stack`, and at `max_items`.
    #[func(gd_self)]
    fn spawn_item(
        this: Gd<Self>,
        definition: ItemArg,
        quantity: i64,
        position: Variant,
    ) -> Option<Gd<Node>> {
        let this = threads::guard(this)?;
        let maker = this.clone().upcast::<Node>();
        Self::spawn_at(&this, &position, &|ground| {
            filling::put(ground, &definition, quantity, &maker)
        })
    }

    /// As `spawn_item()`, for a preset of one stack. The same `seed` rolls the same affixes, and a
    /// negative one is random.
    #[func(gd_self)]
    fn spawn_preset(
        this: Gd<Self>,
        preset: Arg<NsItemPreset>,
        position: Variant,
        #[opt(default = -1)] seed: i64,
    ) -> Option<Gd<Node>> {
        let this = threads::guard(this)?;
        let maker = this.clone().upcast::<Node>();
        Self::spawn_at(&this, &position, &|ground| {
            filling::put_preset(ground, &preset, seed, &maker)
        })
    }

    /// On the server, moves an item with its contents out of `source` and lays it at `position`. A
    /// quantity of 0 means the whole stack. Returns the world item, or null.
    #[func(gd_self)]
    fn drop_item(
        this: Gd<Self>,
        source: Arg<NsInventory>,
        id: i64,
        quantity: i64,
        position: Variant,
    ) -> Option<Gd<Node>> {
        let this = threads::guard(this)?;
        let fill = |ground: &_| {
            source
                .core()?
                .drop_into(to_id(id), to_part(quantity), ground)
        };
        Self::spawn_at(&this, &position, &fill)
    }

    /// The world items that it has put into the level, oldest first.
    #[func]
    fn get_world_items(&self) -> Array<Gd<Node>> {
        let nodes = self.spawned.get().map(|it| it.nodes());
        (nodes.into_iter().flatten())
            .filter(|it| it.is_inside_tree() && !it.is_queued_for_deletion())
            .collect()
    }

    #[func]
    fn get_scene(&self) -> Option<Gd<PackedScene>> {
        self.spawned.get()?;
        self.chosen_scene.borrow().clone()
    }

    #[func(gd_self)]
    fn set_scene(this: impl IntoGd<NsWorldItemSpawner>, scene: Option<Gd<PackedScene>>) {
        if let Some(this) = threads::guard(this) {
            this.bind().chosen_scene.replace(scene);
        }
    }

    #[func]
    fn get_spawn_parent(&self) -> NodeRef {
        self.spawned
            .get()
            .map(|it| it.parent.get())
            .unwrap_or_default()
    }

    #[func(gd_self)]
    fn set_spawn_parent(this: impl IntoGd<NsWorldItemSpawner>, parent: NodeRef) {
        if let Some(this) = threads::guard(this) {
            this.bind().spawned.parent.set(parent);
        }
    }

    #[func]
    fn get_merge_radius(&self) -> f64 {
        self.rules().map_or(0.0, |it| it.merge_radius)
    }

    #[func(gd_self)]
    fn set_merge_radius(this: impl IntoGd<NsWorldItemSpawner>, merge_radius: f64) {
        Self::change_rules(this, |rules| rules.merge_radius = merge_radius.max(0.0));
    }

    #[func]
    fn get_max_items(&self) -> i64 {
        self.rules().map_or(0, |it| it.max_items as i64)
    }

    #[func(gd_self)]
    fn set_max_items(this: impl IntoGd<NsWorldItemSpawner>, max_items: i64) {
        let max_items = usize::try_from(max_items).unwrap_or(0);
        Self::change_rules(this, |rules| rules.max_items = max_items);
    }

    #[func]
    fn get_remove_oldest(&self) -> bool {
        self.rules().is_some_and(|it| it.removes_oldest)
    }

    #[func(gd_self)]
    fn set_remove_oldest(this: impl IntoGd<NsWorldItemSpawner>, remove_oldest: bool) {
        Self::change_rules(this, |rules| rules.removes_oldest = remove_oldest);
    }

    #[func]
    fn get_drop_lifetime(&self) -> f64 {
        self.rules().map_or(0.0, |it| it.lifetime)
    }

    #[func(gd_self)]
    fn set_drop_lifetime(this: impl IntoGd<NsWorldItemSpawner>, lifetime: f64) {
        Self::change_rules(this, |rules| rules.lifetime = lifetime.max(0.0));
    }
}

impl NsWorldItemSpawner {
    fn rules(&self) -> Option<PileRules> {
        Some(self.spawned.get()?.piles.borrow().rules())
    }

    fn change_rules(this: impl IntoGd<Self>, change: impl FnOnce(&mut PileRules)) {
        if let Some(this) = threads::guard(this) {
            let spawned = this.bind().spawned.clone();
            let mut rules = spawned.piles.borrow().rules();
            change(&mut rules);
            spawned.piles.borrow_mut().set_rules(rules);
        }
    }

    fn take_drop(node: Gd<Node>, pose: Pose, fill: FillFn) -> Result<(), Refusal> {
        let this = node.try_cast::<Self>().or(Err(Refusal::NotAllowed))?;
        // The save that the ground waits for would replace the drop.
        let is_ready = this.bind().pose_list.0.is_ready();
        is_ready.then_some(()).ok_or(Refusal::NotReady)?;
        Self::spawn(&this, pose, fill, Arrival::New).map(drop)
    }

    /// Its pose list, and the world items that the entries stand for.
    pub fn ground(&self) -> (Inventory, Rc<dyn Ground>) {
        (self.pose_list.0.clone(), self.spawned.clone())
    }

    /// Has its items simulated here if they are this peer's own, and else follow the server.
    pub(super) fn update_role(this: Gd<Self>) {
        let is_own = this.bind().pose_list.0.check_writable().is_ok();
        let spawned = this.bind().spawned.clone();
        spawned.simulate(is_own);
    }

    fn spawn_at(this: &Gd<Self>, position: &Variant, fill: FillFn) -> Option<Gd<Node>> {
        let node = this.clone().upcast::<Node>();
        let wanted = "a position must be a finite Vector2, Vector3, Transform2D or Transform3D.";
        let pose = node.accept(Pose::from_variant(position).ok_or(wanted))?;
        let pose_list = this.bind().pose_list.0.clone();
        let made = Self::spawn(this, pose, fill, Arrival::New);
        pose_list.note(made).ok()?.get()
    }

    pub fn spawn(
        this: &Gd<Self>,
        pose: Pose,
        fill: FillFn,
        arrival: Arrival,
    ) -> Result<NodeRef, Refusal> {
        let (pose_list, spawned) = (this.bind().pose_list.0.clone(), this.bind().spawned.clone());
        pose_list.check_writable()?;
        let node = Self::instantiate(this, pose).ok_or(Refusal::NotAllowed)?;
        let made = NodeRef::new(Some(&node));
        let result = transaction(|| {
            let inventory = world_item::core_of(&node).ok_or(Refusal::Invalid)?;
            thread_pin_of(&pose_list).link(&thread_pin_of(&inventory));
            fill(&inventory)?;
            if arrival == Arrival::New {
                if let Some(pile) = spawned.merge(&inventory, pose) {
                    return Ok(pile);
                }
                spawned.make_room(&pose_list)?;
            }
            let id = pose_list::add_entry(&pose_list, pose)?;
            spawned.note(id, &made.get().ok_or(Refusal::NotFound)?, pose);
            Ok(made)
        });
        if result != Ok(made) {
            made.get().into_iter().for_each(Gd::free);
        }
        result
    }

    pub(super) fn instantiate(this: &Gd<Self>, pose: Pose) -> Option<Gd<Node>> {
        let scene = this.bind().get_scene();
        let (node, class) = match (scene.and_then(|scene| scene.instantiate()), pose) {
            (Some(node), Pose::In2D(_)) => (node, NsWorldItem2D::class_id()),
            (Some(node), Pose::In3D(_)) => (node, NsWorldItem3D::class_id()),
            (None, Pose::In3D(_)) => return Some(NsWorldItem3D::new_alloc().upcast()),
            (None, Pose::In2D(_)) => return Some(NsWorldItem2D::new_alloc().upcast()),
        };
        if node.is_dynamic_class(class) {
            return Some(node);
        }
        node.free();
        let spawner = this.clone().upcast::<Node>();
        spawner.error(format!("the root of its scene must be an {class}."));
        None
    }
}
