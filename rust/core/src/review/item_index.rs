//! Finds the kinds of item that a filter takes, without trying the others.

use rustc_hash::FxHashMap;

use crate::item::{Definition, Filter, Name};

/// Definitions by number. Of two that share an id, the first counts.
#[derive(Debug, Default)]
pub(super) struct KindIndex {
    kinds: Vec<Definition>,
    by_id: FxHashMap<Name, usize>,
    by_tag: FxHashMap<Name, Vec<usize>>,
}

impl KindIndex {
    pub fn insert(&mut self, definition: Definition) {
        let number = self.kinds.len();
        if *self.by_id.entry(definition.id.clone()).or_insert(number) == number {
            for tag in &definition.tags {
                self.by_tag.entry(tag.clone()).or_default().push(number);
            }
            self.kinds.push(definition);
        }
    }

    pub fn len(&self) -> usize {
        self.kinds.len()
    }

    pub fn id(&self, number: usize) -> &Name {
        &self.kinds[number].id
    }

    pub fn number_of(&self, id: &str) -> Option<usize> {
        self.by_id.get(id).copied()
    }

    /// In rising order. The filter's `data` is not looked at.
    pub fn matching(&self, filter: &Filter) -> Vec<usize> {
        let tags = match filter.any_tags.is_empty() {
            true => &filter.all_tags,
            false => &filter.any_tags,
        };
        let mut found: Vec<_> = match (&filter.definitions[..], &tags[..]) {
            ([], []) => (0..self.len()).collect(),
            ([], tags) => {
                let lists = tags.iter().filter_map(|tag| self.by_tag.get(tag));
                lists.flatten().copied().collect()
            }
            (links, _) => (links.iter().filter_map(|it| self.number_of(it.id()))).collect(),
        };
        found.retain(|number| filter.matches_kind(&self.kinds[*number]));
        found.sort_unstable();
        found.dedup();
        found
    }
}
