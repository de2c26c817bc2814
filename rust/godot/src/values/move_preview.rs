use godot::prelude::*;
use ns_backpack_core::{Inventory, ItemId, Landing, Outcome, Refusal};

/// What a move would come to, for showing while an item is dragged.
#[derive(GodotClass)]
#[class(init, tool, base = RefCounted)]
pub struct NsMovePreview {
    /// `OK`, or the `NsRefusal` constant that the move would give.
    #[var]
    result: i64,
    /// One of the `LANDING_` constants.
    #[var]
    landing: i64,
    /// The units that would move. Any rest stays.
    #[var]
    quantity: i64,
}

#[godot_api]
impl NsMovePreview {
    /// The move would be refused.
    #[constant]
    const LANDING_NONE: i64 = 0;
    /// The item is there already.
    #[constant]
    const LANDING_STAY: i64 = 1;
    /// It would take a free place.
    #[constant]
    const LANDING_PLACE: i64 = 2;
    /// It would join the stack that is there.
    #[constant]
    const LANDING_JOIN: i64 = 3;
    /// It would be loaded into the magazine or gun that is there.
    #[constant]
    const LANDING_LOAD: i64 = 4;
}

impl NsMovePreview {
    /// The preview of moving `units` of item `id`, or all of it.
    pub fn of(
        landing: Result<Landing, Refusal>,
        source: Option<&Inventory>,
        id: ItemId,
        units: Option<u64>,
    ) -> Gd<Self> {
        let whole = || Some(source?.tree().item(id)?.quantity().units());
        let (kind, quantity) = match landing {
            Err(_) => (Self::LANDING_NONE, 0),
            Ok(Landing::Stays) => (Self::LANDING_STAY, 0),
            Ok(Landing::Settles) => (Self::LANDING_PLACE, units.or_else(whole).unwrap_or(0)),
            Ok(Landing::Joins(units)) => (Self::LANDING_JOIN, units),
            Ok(Landing::Loads(units)) => (Self::LANDING_LOAD, units),
        };
        Gd::from_object(Self {
            result: Outcome::from(landing).0,
            landing: kind,
            quantity: quantity as i64,
        })
    }
}
