//! Godot loads the files that a file names first, by recursion. So it cannot load a loop of them.

use std::collections::{HashMap, HashSet};
use std::hash::Hash;

use crate::limits;

/// The text continues "Row 2: …".
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "each variant's text documents it")]
pub enum ReferenceError {
    #[error("it leads to items that name each other in a loop, and Godot cannot load such files")]
    Loop,
    #[error(
        "it starts a chain of over {} items that each name the next",
        limits::CHAIN
    )]
    TooLong,
}

/// The `starts` that could not be loaded, where `named_by` gives what each file names.
pub fn check_references<T: Clone + Eq + Hash>(
    starts: &[T],
    named_by: impl Fn(&T) -> Vec<T>,
) -> impl Iterator<Item = (usize, ReferenceError)> {
    let mut walk = ReferenceWalk {
        named_by,
        named: HashMap::new(),
        lengths: HashMap::new(),
        path: HashSet::new(),
    };
    starts.iter().enumerate().filter_map(move |(index, start)| {
        walk.path.clear();
        walk.longest_chain(start).err().map(|error| (index, error))
    })
}

struct ReferenceWalk<T, F> {
    named_by: F,
    /// A walk that fails leaves no length, so each later start comes by the same files.
    named: HashMap<T, Vec<T>>,
    lengths: HashMap<T, usize>,
    path: HashSet<T>,
}

impl<T: Clone + Eq + Hash, F: Fn(&T) -> Vec<T>> ReferenceWalk<T, F> {
    fn longest_chain(&mut self, file: &T) -> Result<usize, ReferenceError> {
        let known = self.lengths.get(file).copied();
        if self.path.len() + known.unwrap_or(1) > limits::CHAIN {
            return Err(ReferenceError::TooLong);
        }
        if let Some(length) = known {
            return Ok(length);
        }
        if !self.path.insert(file.clone()) {
            return Err(ReferenceError::Loop);
        }
        let mut length = 1;
        let named = self.named.entry(file.clone());
        for next in named.or_insert_with_key(&self.named_by).clone() {
            length = length.max(self.longest_chain(&next)? + 1);
        }
        self.path.remove(file);
        self.lengths.insert(file.clone(), length);
        Ok(length)
    }
}
