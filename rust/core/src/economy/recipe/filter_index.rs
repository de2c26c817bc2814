//! Finds the filters that an item matches, without trying the others.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::item::{Filter, Name, Stack};

/// Distinct filters, by number.
#[derive(Debug, Default)]
pub(super) struct FilterIndex {
    filters: Vec<Filter>,
    by_id: FxHashMap<Name, Vec<usize>>,
    by_tag: FxHashMap<Name, Vec<usize>>,
    /// Those that name neither a definition nor a tag.
    others: Vec<usize>,
}

impl FilterIndex {
    pub fn len(&self) -> usize {
        self.filters.len()
    }

    /// Gives its number, which an equal filter may have already.
    pub fn insert(&mut self, filter: &Filter) -> usize {
        let (lists, names): (_, Vec<_>) = match (&filter.definitions[..], &filter.any_tags[..]) {
            ([], []) => (&mut self.by_tag, filter.all_tags.iter().take(1).collect()),
            ([], tags) => (&mut self.by_tag, tags.iter().collect()),
            (links, _) => (&mut self.by_id, links.iter().map(|it| it.id()).collect()),
        };
        let similar = names
            .first()
            .map_or(Some(&self.others), |name| lists.get(*name));
        if let Some(known) = similar
            .into_iter()
            .flatten()
            .find(|it| self.filters[**it] == *filter)
        {
            return *known;
        }
        let number = self.filters.len();
        self.others.extend(names.is_empty().then_some(number));
        for name in names {
            lists.entry(name.clone()).or_default().push(number);
        }
        self.filters.push(filter.clone());
        number
    }

    /// Their numbers, in rising order.
    pub fn matching(&self, stack: &Stack) -> SmallVec<[usize; 8]> {
        let definition = &stack.definition;
        let by_tag = definition
            .tags
            .iter()
            .filter_map(|tag| self.by_tag.get(tag));
        // A link without an id goes by identity, whatever id the definition has got since.
        let by_id = [&*definition.id, ""]
            .into_iter()
            .filter_map(|id| self.by_id.get(id));
        let candidates = by_tag.chain(by_id).chain([&self.others]).flatten();
        let mut found: SmallVec<_> = (candidates.copied())
            .filter(|number| self.filters[*number].matches(stack))
            .collect();
        found.sort_unstable();
        found.dedup();
        found
    }
}
