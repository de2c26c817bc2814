//! Numbers that an item has, and the affixes that change them.

use serde::{Deserialize, Serialize};

use super::{Filter, Name, Real, Stack};

/// A change to one stat.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Modifier {
    /// Which stat.
    pub stat: Name,
    /// Added to it.
    #[serde(default)]
    pub flat: Real,
    /// A share of the sum that is added on top: 0.1 is 10 percent.
    #[serde(default)]
    pub percent: Real,
}

/// The modifiers of one stat, added up.
#[derive(Clone, Copy, Default)]
pub(crate) struct StatSum {
    pub flat: f64,
    pub percent: f64,
}

impl StatSum {
    pub fn add<'a>(&mut self, stat: &str, modifiers: impl IntoIterator<Item = &'a Modifier>) {
        for modifier in modifiers.into_iter().filter(|it| *it.stat == *stat) {
            self.flat += modifier.flat.get();
            self.percent += modifier.percent.get();
        }
    }

    pub fn value(self) -> f64 {
        self.flat * (1.0 + self.percent)
    }
}

/// An affix as one item has it. The values are the item's own, so they stay as the player knows
/// them when the affix is changed or removed from the game.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RolledAffix {
    /// The id of its [`Affix`].
    pub id: Name,
    /// What was rolled.
    pub modifiers: Vec<Modifier>,
}

/// Something that an item can roll, such as "Keen" or "of the Bear".
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Affix {
    /// Its name in saves and on the wire.
    pub id: Name,
    /// An item has one affix of a group at most. An empty one is no group.
    pub group: Name,
    /// Its chance beside the others. Without a weight above 0 it is never picked.
    pub weight: f64,
    /// The items that can have it.
    pub filter: Filter,
    /// The least level at which it is picked.
    pub level: i64,
    /// The least and the most of each modifier. A flat one between whole numbers is whole.
    pub ranges: Vec<[Modifier; 2]>,
}

/// Which affixes a new item gets.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct AffixRoll {
    /// What it picks from.
    pub pool: Vec<Affix>,
    /// How many it picks by weight. With `None` it takes each that it can have, in order.
    pub count: Option<usize>,
    /// Affixes of a higher level are not picked.
    pub level: i64,
}

impl AffixRoll {
    /// The same generator gives the same result on every platform.
    pub(crate) fn roll(&self, stack: &Stack, random: &mut fastrand::Rng) -> Vec<RolledAffix> {
        let can_be_picked =
            |it: &Affix| self.count.is_none() || (it.weight > 0.0 && it.level <= self.level);
        let mut left: Vec<_> = self
            .pool
            .iter()
            .filter(|it| can_be_picked(it) && it.filter.matches(stack))
            .collect();
        let mut rolled = Vec::new();
        while !left.is_empty()
            && rolled.len() < self.count.unwrap_or(usize::MAX).min(crate::limits::AFFIXES)
        {
            let picked = self
                .count
                .and_then(|_| pick_by_weight(&left, |it| it.weight, random));
            let affix = *picked.unwrap_or(&left[0]);
            left.retain(|other| {
                other.id != affix.id && (affix.group.is_empty() || other.group != affix.group)
            });
            let modifiers = affix.ranges.iter().map(|[least, most]| Modifier {
                stat: least.stat.clone(),
                flat: between(least.flat, most.flat, true, random),
                percent: between(least.percent, most.percent, false, random),
            });
            let (id, modifiers) = (affix.id.clone(), modifiers.collect());
            rolled.push(RolledAffix { id, modifiers });
        }
        rolled
    }
}

/// `None` if no weight is above 0.
pub(crate) fn pick_by_weight<'a, T>(
    choices: &'a [T],
    weight: impl Fn(&T) -> f64,
    random: &mut fastrand::Rng,
) -> Option<&'a T> {
    let weight = |choice: &T| Real::from(weight(choice)).get();
    let last = choices.iter().rfind(|it| weight(it) > 0.0)?;
    let mut left = random.f64() * choices.iter().map(weight).sum::<f64>();
    let is_reached = |choice: &&T| {
        left -= weight(choice);
        left < 0.0
    };
    Some(choices.iter().find(is_reached).unwrap_or(last))
}

fn between(first: Real, second: Real, keeps_whole: bool, random: &mut fastrand::Rng) -> Real {
    let (least, most) = (first.get().min(second.get()), first.get().max(second.get()));
    match keeps_whole && least.fract() == 0.0 && most.fract() == 0.0 {
        true => random.i64(least as i64..=most as i64) as f64,
        false => least + (most - least) * random.f64(),
    }
    .into()
}
