//! Changes to a stat.

use std::fmt::Display;

use godot::prelude::*;
use ns_backpack_core::{Modifier, limits};

use crate::convert::{from_name, to_name};

/// Authors write percentages, and the core holds shares.
const PERCENT: f64 = 100.0;

super::resource! {
    /// A change to one stat, as a part, a worn item or an affix makes it.
    ///
    /// A stat is (its base + every `flat`) × (1 + every `percent` / 100).
    NsStatModifier {
        /// The name of the stat, such as `damage`.
        #[export]
        stat: StringName => get_stat, set_stat,
        /// Added to the stat.
        #[export]
        flat: f64 => get_flat, set_flat,
        /// 10 raises the stat by a tenth, and -10 lowers it by a tenth.
        #[export(range = (-100.0, 100.0, 0.001, or_greater, or_less, suffix = "%"))]
        percent: f64 => get_percent, set_percent,
    }
}

super::resource! {
    /// A change to one stat that an `NsAffix` rolls for each item. Both ends of a range count.
    NsStatRange {
        /// The name of the stat, such as `damage`.
        #[export]
        stat: StringName => get_stat, set_stat,
        /// The least that is added. If both ends are whole numbers, so is the roll.
        #[export]
        min_flat: f64 => get_min_flat, set_min_flat,
        /// The most that is added.
        #[export]
        max_flat: f64 => get_max_flat, set_max_flat,
        /// The least percentage: 10 raises the stat by a tenth.
        #[export(range = (-100.0, 100.0, 0.001, or_greater, or_less, suffix = "%"))]
        min_percent: f64 => get_min_percent, set_min_percent,
        /// The greatest percentage.
        #[export(range = (-100.0, 100.0, 0.001, or_greater, or_less, suffix = "%"))]
        max_percent: f64 => get_max_percent, set_max_percent,
    }
}

impl NsStatModifier {
    pub fn from_core(modifier: &Modifier) -> Gd<Self> {
        Gd::from_init_fn(|base| Self {
            stat: from_name(&modifier.stat),
            flat: modifier.flat.get(),
            percent: modifier.percent.get() * PERCENT,
            base,
        })
    }

    pub(super) fn to_core(&self) -> Modifier {
        modifier(&self.stat, self.flat, self.percent)
    }

    pub(super) fn size_problem(&self) -> Option<String> {
        size_problem(&self.stat, &[self.flat, self.percent / PERCENT])
    }
}

impl NsStatRange {
    pub(super) fn to_core(&self) -> [Modifier; 2] {
        [
            modifier(&self.stat, self.min_flat, self.min_percent),
            modifier(&self.stat, self.max_flat, self.max_percent),
        ]
    }

    pub(super) fn size_problem(&self) -> Option<String> {
        let [least, most] = [self.min_percent, self.max_percent].map(|it| it / PERCENT);
        size_problem(&self.stat, &[self.min_flat, self.max_flat, least, most])
    }
}

/// The core cuts such numbers down without a word.
pub(super) fn size_problem(stat: &impl Display, numbers: &[f64]) -> Option<String> {
    let most = limits::NUMBER;
    let is_cut = numbers.iter().any(|it| it.abs() > most);
    is_cut.then(|| format!("a number of the stat \"{stat}\" is too large, and counts as {most:e}"))
}

fn modifier(stat: &StringName, flat: f64, percent: f64) -> Modifier {
    Modifier {
        stat: to_name(stat),
        flat: flat.into(),
        percent: (percent / PERCENT).into(),
    }
}
