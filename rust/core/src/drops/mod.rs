//! Items that lie in a level: which of them merge, which must go, and which pass through each other.

mod buckets;
mod heaps;
mod holds;
mod piles;

pub use heaps::{HeapBody, HeapChange, HeapDepth, HeapKey, HeapMotion, Heaps};
pub use piles::{PileRules, Piles};
