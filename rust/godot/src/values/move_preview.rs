use godot::prelude::*;
use ns_backpack_core::{Landing, Preview, Refusal};

use super::NsLocation;
use crate::convert::from_id;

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
    /// The place to move it to. Null if the move would be refused.
    #[var]
    location: Option<Gd<NsLocation>>,
    /// The stack that it would join, or the magazine or gun that it would be loaded into; else 0.
    #[var]
    receiver_id: i64,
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
    pub fn of(preview: Result<Preview, Refusal>) -> Gd<Self> {
        let result = preview
            .as_ref()
            .map_or_else(|refusal| refusal.code(), |_| 0);
        let preview = preview.as_ref().ok();
        Gd::from_object(Self {
            result,
            landing: match preview.map(|it| it.landing) {
                None => Self::LANDING_NONE,
                Some(Landing::Stays) => Self::LANDING_STAY,
                Some(Landing::Settles) => Self::LANDING_PLACE,
                Some(Landing::Joins(_)) => Self::LANDING_JOIN,
                Some(Landing::Loads(_)) => Self::LANDING_LOAD,
            },
            quantity: preview.map_or(0, |it| it.units as i64),
            location: preview.map(|it| NsLocation::of(&it.location)),
            receiver_id: preview.and_then(|it| it.receiver).map_or(0, from_id),
        })
    }
}
