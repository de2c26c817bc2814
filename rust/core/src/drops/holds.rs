//! Keeps a trail of drops from staying awake as a whole.
//!
//! The engine lets touching bodies sleep only all at once, linked or not. So a player who walks and
//! drops would keep the whole trail simulated. A static body does not pass that on, and rays and areas
//! still find it. So when many are kept awake they are *held* static, until all around them is calm.

use std::collections::BTreeSet;

use super::heaps::{HeapChange, HeapKey};

/// Fewer cost little, and stay free to be pushed.
const MOST_KEPT_AWAKE: usize = 128;
/// So long that waking a trail again and again costs little on average.
const CALM_STEPS: u32 = 300;

#[derive(Debug, Default)]
pub(super) struct Holds {
    held: BTreeSet<HeapKey>,
    /// Those that by themselves would be asleep in this step.
    kept_awake: BTreeSet<HeapKey>,
    calm_steps: u32,
}

impl Holds {
    pub fn is_idle(&self) -> bool {
        self.held.is_empty() && self.kept_awake.is_empty()
    }

    pub fn note_kept_awake(&mut self, key: HeapKey) {
        self.kept_awake.insert(key);
    }

    /// For a body that is simulated, with those that it is near.
    pub fn note_awake(&mut self, near: &BTreeSet<HeapKey>) {
        if self.calm_steps > 0 && !self.held.is_disjoint(near) {
            self.calm_steps = 0;
        }
    }

    /// For a body that has gone, or that the game has moved or changed.
    pub fn release(&mut self, key: HeapKey) -> Option<HeapChange> {
        self.kept_awake.remove(&key);
        let is_asleep = false;
        (self.held.remove(&key)).then_some(HeapChange::Release { key, is_asleep })
    }

    pub fn end_step(&mut self) -> Vec<HeapChange> {
        let kept_awake = std::mem::take(&mut self.kept_awake);
        if kept_awake.len() > MOST_KEPT_AWAKE {
            self.calm_steps = 0;
            self.held.extend(&kept_awake);
            return kept_awake.into_iter().map(HeapChange::Hold).collect();
        }
        self.calm_steps = self.calm_steps.saturating_add(1);
        if self.calm_steps < CALM_STEPS {
            return Vec::new();
        }
        let is_asleep = true;
        let release = |key| HeapChange::Release { key, is_asleep };
        (std::mem::take(&mut self.held).into_iter().map(release)).collect()
    }
}
