//! What names each item, and to what end.

use std::collections::BTreeMap;

use godot::prelude::*;
use ns_backpack_core::{Filter, Name};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::items::{ItemDefinition, compiled};

/// What a file or a node does with an item. Its sources come first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Relation {
    Crafted,
    Leftover,
    Loot,
    Sold,
    Broken,
    Spoilt,
    StartItem,
    Placed,
    Ingredient,
    Payment,
    Bought,
    Named,
}

impl Relation {
    fn words(self) -> &'static str {
        match self {
            Self::Crafted => "Crafted by",
            Self::Leftover => "Left over from",
            Self::Loot => "Loot of",
            Self::Sold => "Sold by",
            Self::Broken => "Breaks from",
            Self::Spoilt => "Spoils from",
            Self::StartItem => "Starts in",
            Self::Placed => "Placed as",
            Self::Ingredient => "Ingredient of",
            Self::Payment => "Payment at",
            Self::Bought => "Bought by",
            Self::Named => "Named by",
        }
    }

    /// Whether a filter that merely matches an item is a use of it.
    pub fn goes_by_filter(self) -> bool {
        matches!(self, Self::Ingredient | Self::Payment | Self::Bought)
    }
}

/// From a file or a node to a resource outside it.
#[derive(Clone)]
pub(super) struct ItemLink {
    pub subject: Name,
    pub relation: Relation,
    /// Set if the subject is a preset, filter or loot table, whose users are the item's too.
    pub carrier: Option<InstanceId>,
}

pub(super) struct ItemUse {
    subject: Name,
    relation: Relation,
    /// The subject names the item itself, and would miss it.
    is_direct: bool,
}

impl ItemUse {
    pub fn to_dictionary(&self) -> VarDictionary {
        vdict! {
            "subject" => &*self.subject,
            "relation" => self.relation.words(),
            "is_source" => self.relation < Relation::Ingredient,
            "is_direct" => self.is_direct,
        }
    }
}

#[derive(Default)]
pub(super) struct Links {
    by_target: FxHashMap<InstanceId, Vec<ItemLink>>,
    filters: Vec<(Filter, ItemLink)>,
}

impl Links {
    pub fn add(&mut self, target: InstanceId, link: ItemLink) {
        self.by_target.entry(target).or_default().push(link);
    }

    pub fn add_filter(&mut self, filter: Filter, link: ItemLink) {
        self.filters.push((filter, link));
    }

    pub fn to(&self, target: InstanceId) -> &[ItemLink] {
        self.by_target.get(&target).map_or(&[], Vec::as_slice)
    }

    /// By relation, and then by subject.
    pub fn uses_of(&self, item: &Gd<ItemDefinition>) -> Vec<ItemUse> {
        let rules = compiled(item);
        let takes_it = |filter: &Filter| rules.as_ref().is_some_and(|it| filter.matches_kind(it));
        let matching = self.filters.iter().filter(|(filter, _)| takes_it(filter));
        let mut waiting = Vec::from_iter(matching.map(|(_, link)| (link, false)));
        waiting.extend(self.to(item.instance_id()).iter().map(|link| (link, true)));

        let (mut found, mut followed) = (BTreeMap::new(), FxHashSet::default());
        while let Some((link, is_direct)) = waiting.pop() {
            *found.entry((link.relation, &link.subject)).or_default() |= is_direct;
            if let Some(carrier) = link.carrier.filter(|it| followed.insert(*it)) {
                waiting.extend(self.to(carrier).iter().map(|link| (link, false)));
            }
        }
        let to_use = |((relation, subject), is_direct): ((_, &Name), _)| ItemUse {
            subject: subject.clone(),
            relation,
            is_direct,
        };
        found.into_iter().map(to_use).collect()
    }
}
