//! How far a player's hand goes.

/// From a body to an inventory.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Distance {
    /// One of them has no position, as with a stash in a menu.
    Irrelevant,
    /// In a 2D world.
    Pixels(f64),
    /// In a 3D world.
    Meters(f64),
    /// One of them has left the world.
    Gone,
}

/// The longest [`Distance`] at which an agent may loot.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Reach {
    /// An arm's length and a step, in either kind of world.
    #[default]
    Automatic,
    /// Any distance.
    Unlimited,
    /// In the body's units.
    Within(f64),
}

impl Reach {
    const AUTOMATIC_METERS: f64 = 3.0;
    const AUTOMATIC_PIXELS: f64 = 150.0;

    /// Zero is unlimited. Anything below, or NaN, is automatic.
    pub fn new(reach: f64) -> Self {
        if reach > 0.0 {
            Self::Within(reach)
        } else if reach == 0.0 {
            Self::Unlimited
        } else {
            Self::Automatic
        }
    }

    /// A distance of NaN, which a client's position can cause, is out of any limited reach.
    pub fn covers(self, distance: Distance) -> bool {
        match (self, distance) {
            (_, Distance::Gone) => false,
            (Self::Unlimited, _) | (_, Distance::Irrelevant) => true,
            (Self::Within(reach), Distance::Pixels(far) | Distance::Meters(far)) => far <= reach,
            (Self::Automatic, Distance::Pixels(far)) => far <= Self::AUTOMATIC_PIXELS,
            (Self::Automatic, Distance::Meters(far)) => far <= Self::AUTOMATIC_METERS,
        }
    }
}
