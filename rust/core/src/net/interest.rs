//! Which part of the world a client is sent.

use crate::commit::{Position, Whereabouts};

/// What a player has open, what they own and what has no place is sent in any case.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Interest {
    /// All of it.
    #[default]
    Everything,
    /// The level and physics world that the player is in.
    Level,
    /// What is that near to the player there, in the world's units. Up to 0 it is 50 m or 1,500 pixels.
    Within(f64),
}

impl Interest {
    const AUTOMATIC_METERS: f32 = 50.0;
    const AUTOMATIC_PIXELS: f32 = 1500.0;
    /// What has come near stays for this much longer, so that nothing flickers at the edge.
    const MARGIN: f32 = 1.25;

    /// Whether something at `place` concerns a peer whose players are at `eyes`. `was_near` is asked
    /// only at the edge.
    pub(super) fn covers(
        self,
        eyes: &[Whereabouts],
        place: &Whereabouts,
        was_near: impl Fn() -> bool,
    ) -> bool {
        let sees = |eye: &Whereabouts| {
            let far = self.radii_between(eye.position, place.position);
            eye.shares_level(place) && (far <= 1.0 || far <= Self::MARGIN && was_near())
        };
        self == Self::Everything || *place == Whereabouts::default() || eyes.iter().any(sees)
    }

    fn radii_between(self, eye: Option<Position>, place: Option<Position>) -> f32 {
        let Self::Within(radius) = self else {
            return 0.0;
        };
        let between = |a: &[f32], b: &[f32], automatic| {
            let squares = a.iter().zip(b).map(|(a, b)| (a - b) * (a - b));
            squares.sum::<f32>().sqrt()
                / if radius > 0.0 {
                    radius as f32
                } else {
                    automatic
                }
        };
        match eye.zip(place) {
            Some((Position::Pixels(a), Position::Pixels(b))) => {
                between(&a, &b, Self::AUTOMATIC_PIXELS)
            }
            Some((Position::Meters(a), Position::Meters(b))) => {
                between(&a, &b, Self::AUTOMATIC_METERS)
            }
            _ => 0.0,
        }
    }
}
