//! What a world item shows and collides with, where its scene does not say.

use std::any::TypeId;
use std::cell::RefCell;

use godot::classes::base_material_3d::BillboardMode;
use godot::classes::node::ProcessMode;
use godot::classes::{
    BoxMesh, BoxShape3D, CollisionShape2D, CollisionShape3D, MeshInstance3D, Polygon2D,
    RectangleShape2D, Sprite2D, Sprite3D, VisualInstance3D,
};
use godot::obj::NewGd;
use godot::prelude::*;
use rustc_hash::FxHashMap;

use crate::agent::pass_through::is_physics_body;
use crate::items::ItemDefinition;

/// The longer side of an icon, and the side of the stand-in for an item that has no looks.
const METERS: f32 = 0.3;
const PIXELS: f32 = 32.0;
/// Thinner shapes fall through floors.
const THINNEST: f32 = 0.05;

/// The node that shows an item, and a collision shape around it.
pub struct Visuals {
    pub visual: Gd<Node>,
    pub shape: Gd<Node>,
}

/// The one `T` of this size, for as long as anything uses it. Each would otherwise cost the renderer
/// or the physics server an object of its own.
fn shared<T: Inherits<Resource> + NewGd>(
    size: Vector3,
    set_size: impl FnOnce(&mut Gd<T>),
) -> Gd<T> {
    type SharedResources = FxHashMap<(TypeId, [u32; 3]), InstanceId>;
    thread_local!(static MADE: RefCell<SharedResources> = RefCell::default());

    let key = (TypeId::of::<T>(), size.to_array().map(f32::to_bits));
    let made = MADE.with_borrow(|made| Gd::try_from_instance_id(*made.get(&key)?).ok());
    made.unwrap_or_else(|| {
        let mut new = T::new_gd();
        set_size(&mut new);
        MADE.with_borrow_mut(|made| made.insert(key, new.instance_id()));
        new
    })
}

/// The definition's `world_scene`, if its root is a `T`.
fn instantiate<T: Inherits<Node>>(definition: &ItemDefinition) -> Option<Gd<T>> {
    let root = definition.world_scene.as_ref()?.instantiate()?;
    // A body inside the item's own would push it for ever.
    let inner = root.find_children_ex("*").owned(false).done();
    for mut node in inner
        .iter_shared()
        .chain([root.clone()])
        .filter(is_physics_body)
    {
        node.set_process_mode(ProcessMode::DISABLED);
    }
    root.try_cast().map_err(Gd::free).ok()
}

pub fn in_3d(definition: &ItemDefinition) -> Visuals {
    let visual = instantiate::<Node3D>(definition).unwrap_or_else(|| {
        if let Some(icon) = definition
            .icon
            .as_ref()
            .filter(|_| definition.world_mesh.is_none())
        {
            let mut sprite = Sprite3D::new_alloc();
            sprite.set_texture(icon);
            sprite.set_pixel_size(METERS / icon.get_width().max(icon.get_height()).max(1) as f32);
            sprite.set_billboard_mode(BillboardMode::ENABLED);
            return sprite.upcast();
        }
        let mut instance = MeshInstance3D::new_alloc();
        instance.set_mesh(&definition.world_mesh.clone().unwrap_or_else(|| {
            let size = Vector3::splat(METERS);
            shared::<BoxMesh>(size, |cube| cube.set_size(size)).upcast()
        }));
        instance.upcast()
    });
    let cube = Aabb::new(Vector3::splat(-METERS / 2.0), Vector3::splat(METERS));
    let bounds = bounds_of(&visual, Transform3D::IDENTITY).unwrap_or(cube);
    let size = bounds.size.coord_max(Vector3::splat(THINNEST));
    let mut shape = CollisionShape3D::new_alloc();
    shape.set_shape(&shared::<BoxShape3D>(size, |solid| solid.set_size(size)));
    shape.set_position(bounds.center());
    Visuals {
        visual: visual.upcast(),
        shape: shape.upcast(),
    }
}

/// The box around all meshes under `node`, which need not be in the tree.
fn bounds_of(node: &Gd<Node3D>, parent: Transform3D) -> Option<Aabb> {
    let transform = parent * node.get_transform();
    let own = node.clone().try_cast::<MeshInstance3D>().ok();
    let own = own.map(|mesh| transform * mesh.upcast::<VisualInstance3D>().get_aabb());
    let children = node.get_children();
    let children = children.iter_shared().filter_map(|it| it.try_cast().ok());
    let boxes = children.filter_map(|child| bounds_of(&child, transform));
    boxes
        .chain(own)
        .reduce(|all, next| all.abs().merge(next.abs()))
}

pub fn in_2d(definition: &ItemDefinition) -> Visuals {
    let visual = instantiate::<Node2D>(definition).unwrap_or_else(|| match &definition.icon {
        Some(icon) => {
            let mut sprite = Sprite2D::new_alloc();
            let side = icon.get_width().max(icon.get_height()).max(1) as f32;
            sprite.set_texture(icon);
            sprite.set_scale(Vector2::splat((PIXELS / side).min(1.0)));
            sprite.upcast()
        }
        None => {
            let mut diamond = Polygon2D::new_alloc();
            let corners = [Vector2::UP, Vector2::RIGHT, Vector2::DOWN, Vector2::LEFT];
            diamond.set_polygon(&corners.map(|it| it * PIXELS / 2.0).into());
            diamond.upcast()
        }
    });
    let (mut shape, mut solid) = (CollisionShape2D::new_alloc(), RectangleShape2D::new_gd());
    solid.set_size(Vector2::splat(PIXELS));
    shape.set_shape(&solid);
    Visuals {
        visual: visual.upcast(),
        shape: shape.upcast(),
    }
}
