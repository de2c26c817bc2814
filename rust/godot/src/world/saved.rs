//! A spawner's world items, as a save sees them.

use std::iter::successors;

use godot::prelude::*;
use ns_backpack_core::{Ground, GroundPose, Inventory, Item, Refusal};

use super::spawned_items::SpawnedItems;
use super::{NsWorldItemSpawner, pose_list};
use crate::pose::Pose;

impl Ground for SpawnedItems {
    fn find_drop(&self, entry: &Item) -> Option<(GroundPose, Inventory)> {
        let (node, inventory) = self.find(entry.id)?;
        let node = node.filter(|it| !it.is_queued_for_deletion());
        // Items that go because their level does are still to be saved.
        if node.is_none() && self.spawner.get().is_some_and(is_in_play) {
            return None;
        }
        let pose = node.as_ref().and_then(Pose::of).filter(|it| it.is_finite());
        Some((
            to_saved(pose.or_else(|| pose_list::pose_of(entry))?),
            inventory,
        ))
    }

    fn lay(
        &self,
        pose: GroundPose,
        fill: &dyn Fn(&Inventory) -> Result<(), Refusal>,
    ) -> Result<(), Refusal> {
        let spawner = self.spawner.get().and_then(|it| it.try_cast().ok());
        let (spawner, pose) = spawner.zip(from_saved(pose)).ok_or(Refusal::Invalid)?;
        NsWorldItemSpawner::spawn(&spawner, pose, fill).map(drop)
    }
}

fn is_in_play(spawner: Gd<Node>) -> bool {
    spawner.is_inside_tree()
        && successors(Some(spawner), |it| it.get_parent()).all(|it| !it.is_queued_for_deletion())
}

fn to_saved(pose: Pose) -> GroundPose {
    match pose {
        Pose::In2D(Transform2D { a, b, origin }) => {
            GroundPose::Transform2D(a.to_array(), b.to_array(), origin.to_array())
        }
        Pose::In3D(Transform3D { basis, origin }) => {
            let [x, y, z] = basis.to_cols().map(|axis| axis.to_array());
            GroundPose::Transform3D(x, y, z, origin.to_array())
        }
    }
}

fn from_saved(pose: GroundPose) -> Option<Pose> {
    let pose = match pose {
        GroundPose::Transform2D(x, y, origin) => {
            let [x, y, origin] = [x, y, origin].map(Vector2::from_array);
            Pose::In2D(Transform2D::from_cols(x, y, origin))
        }
        GroundPose::Transform3D(x, y, z, origin) => {
            let [x, y, z, origin] = [x, y, z, origin].map(Vector3::from_array);
            Pose::In3D(Transform3D::from_cols(x, y, z, origin))
        }
        _ => return None,
    };
    Some(pose).filter(|pose| pose.is_finite())
}
