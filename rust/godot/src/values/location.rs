use godot::prelude::*;
use ns_backpack_core::{Location, Place, Refusal, Rotation};

use crate::convert::{Arg, from_id, from_name, from_pair, to_id, to_name};

/// A place in an inventory: a named slot, or a position on a grid.
///
/// The root's grid 0 is the node's numbered slots, where a plain backpack's slot is at
/// `(index, 0)`. Its `extra_grids` follow.
#[derive(GodotClass)]
#[class(init, tool, base = RefCounted)]
pub struct NsLocation {
    /// The item that has this place, or 0 for the inventory itself.
    #[var]
    parent_id: i64,
    /// The name of an equipment slot or mount. Empty for a place on a grid.
    #[var]
    slot: StringName,
    /// Which of the parent's grids.
    #[var]
    grid: i64,
    /// The top left corner of the item's box.
    #[var]
    position: Vector2i,
    /// Clockwise quarter turns, taken modulo 4.
    #[var]
    rotation: i64,
}

#[godot_api]
impl NsLocation {
    /// A position on one of a parent's grids.
    #[func]
    fn on_grid(
        parent_id: i64,
        grid: i64,
        position: Vector2i,
        #[opt(default = 0)] rotation: i64,
    ) -> Gd<Self> {
        Gd::from_object(Self {
            parent_id,
            slot: StringName::default(),
            grid,
            position,
            rotation: Rotation::new(rotation).turns().into(),
        })
    }

    /// An equipment slot if `parent_id` is 0, and else a mount of that item.
    #[func]
    fn in_slot(parent_id: i64, slot: StringName) -> Gd<Self> {
        // A blank name must not mean the first cell of grid 0.
        let grid = if slot.is_empty() { -1 } else { 0 };
        Gd::from_object(Self {
            parent_id,
            slot,
            grid,
            position: Vector2i::ZERO,
            rotation: 0,
        })
    }

    /// Whether both name the same place and rotation.
    #[func]
    fn equals(&self, other: Arg<Self>) -> bool {
        let spot = |it: &Self| (it.grid, it.position, Rotation::new(it.rotation));
        other.0.as_ref().map(Gd::bind).is_some_and(|other| {
            (self.parent_id, &self.slot) == (other.parent_id, &other.slot)
                && (!self.slot.is_empty() || spot(self) == spot(&other))
        })
    }
}

#[godot_api]
impl IRefCounted for NsLocation {
    fn to_string(&self) -> GString {
        let place = match self.slot.is_empty() {
            true => format!(
                "grid {} at {}, rotation {}",
                self.grid, self.position, self.rotation
            ),
            false => format!("slot {}", self.slot),
        };
        GString::from(&format!("NsLocation(parent {}, {place})", self.parent_id))
    }
}

impl NsLocation {
    pub fn of(location: &Location) -> Gd<Self> {
        let parent = from_id(location.parent);
        match &location.place {
            Place::Slot(name) => Self::in_slot(parent, from_name(name)),
            Place::Grid(spot) => {
                let (corner, turns) = (from_pair((spot.x, spot.y)), spot.rotation.turns());
                Self::on_grid(parent, spot.grid.into(), corner, turns.into())
            }
        }
    }
}

impl Arg<NsLocation> {
    pub fn location(&self) -> Result<Location, Refusal> {
        let given = self.0.as_ref().ok_or(Refusal::Invalid)?.bind();
        let parent = to_id(given.parent_id);
        if !given.slot.is_empty() {
            return Ok(Location::in_slot(parent, to_name(&given.slot)));
        }
        let grid = given.grid.try_into().or(Err(Refusal::Invalid))?;
        let inside = |at: i32| at.try_into().or(Err(Refusal::NoRoom));
        let corner = (inside(given.position.x)?, inside(given.position.y)?);
        Ok(Location::on_grid(
            parent,
            grid,
            corner,
            Rotation::new(given.rotation),
        ))
    }
}
