//! Where something is, as far as reach and interest care.

/// A point of a 2D or 3D world.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Position {
    /// In a 2D world.
    Pixels([f32; 2]),
    /// In a 3D world.
    Meters([f32; 3]),
}

/// The default is nowhere in particular, as for a stash in a menu.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Whereabouts {
    /// Any number that is the same for all things of one level.
    pub level: Option<u64>,
    /// The same for its physics world.
    pub world: Option<u64>,
    /// Where it is in that world.
    pub position: Option<Position>,
}

impl Whereabouts {
    /// False if the two are known to be in different levels or physics worlds.
    pub fn shares_level(&self, other: &Self) -> bool {
        let agree = |ours: Option<u64>, theirs| ours.zip(theirs).is_none_or(|(a, b)| a == b);
        agree(self.level, other.level) && agree(self.world, other.world)
    }
}
