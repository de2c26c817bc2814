//! A spawner's world items, as a save sees them.

use godot::prelude::*;
use ns_backpack_core::{Ground, GroundPose, Inventory, Item, Refusal};

use super::NsWorldItemSpawner;
use super::spawned_items::SpawnedItems;
use super::spawner::Arrival;
use crate::pose::Pose;

impl Ground for SpawnedItems {
    fn find_drop(&self, entry: &Item) -> Option<(GroundPose, Inventory)> {
        let (node, inventory) = self.find(entry.id)?;
        if self.removals.has(entry.id, node.as_ref()) {
            return None;
        }
        let pose = node.as_ref().and_then(Pose::of).filter(|it| it.is_finite());
        // The entry's own pose is rounded.
        let pose = pose.or_else(|| self.last_pose(entry.id))?;
        Some((to_saved(pose), inventory))
    }

    fn take_removals(&self) -> bool {
        self.removals.take_news()
    }

    fn lay(
        &self,
        pose: GroundPose,
        fill: &dyn Fn(&Inventory) -> Result<(), Refusal>,
    ) -> Result<(), Refusal> {
        let spawner = self.spawner.get().and_then(|it| it.try_cast().ok());
        let (spawner, pose) = spawner.zip(from_saved(pose)).ok_or(Refusal::Invalid)?;
        self.is_surplus_due.set(false);
        NsWorldItemSpawner::spawn(&spawner, pose, fill, Arrival::Restored).map(drop)
    }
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
        GroundPose::Transform2D(x, y, origin) => Pose::from_axes_2d([x, y, origin]),
        GroundPose::Transform3D(x, y, z, origin) => Pose::from_axes_3d([x, y, z, origin]),
        _ => return None,
    };
    Some(pose).filter(|pose| pose.is_finite())
}
