//! All recipes of a game, with the indexes that make thousands of them cheap.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::filter_index::FilterIndex;
use super::grid::by_cell;
use super::pattern::PatternCell;
use super::{Pantry, Recipe};
use crate::commit::Inventory;
use crate::item::{ItemId, Name, Stack};

/// Patterns that begin alike share their first steps, so a grid is matched in one walk.
#[derive(Debug, Default)]
struct PatternTrie {
    /// From a node, by a cell and the number of its filter, to the next node. The first node is 0.
    steps: FxHashMap<(usize, PatternCell, usize), usize>,
    /// The recipes that end at a node.
    ends: FxHashMap<usize, Vec<usize>>,
}

/// Recipes, found by id, by what is at hand, or by what lies on a grid.
#[derive(Debug, Default)]
pub struct RecipeBook {
    pub(super) recipes: Vec<Recipe>,
    by_id: FxHashMap<Name, usize>,
    pub(super) filters: FilterIndex,
    /// For each recipe, the number of each ingredient's filter, with its units.
    pub(super) demands: Vec<SmallVec<[(usize, u64); 4]>>,
    /// For each filter, the recipes that need it and no filter that fewer recipes need.
    anchored: Vec<Vec<usize>>,
    patterns: PatternTrie,
}

impl RecipeBook {
    /// Of recipes that have the same id, the last is the one that is found by it.
    pub fn new(recipes: Vec<Recipe>) -> Self {
        let mut book = Self::default();
        for (number, recipe) in recipes.iter().enumerate() {
            book.by_id.insert(recipe.id.clone(), number);
            let filters = recipe
                .ingredients
                .iter()
                .map(|it| book.filters.insert(&it.filter));
            let demands: SmallVec<[(usize, u64); 4]> =
                filters.zip(recipe.units().iter().copied()).collect();
            for cells in recipe.0.pattern.iter().flat_map(|it| &it.0) {
                let steps = cells.iter().map(|(cell, at)| (*cell, demands[*at].0));
                book.patterns.insert(steps, number);
            }
            book.demands.push(demands);
        }
        let mut users = vec![0_usize; book.filters.len()];
        book.demands
            .iter()
            .flatten()
            .for_each(|(filter, _)| users[*filter] += 1);
        book.anchored = vec![Vec::new(); book.filters.len()];
        for (number, demands) in book.demands.iter().enumerate() {
            let rarest = demands.iter().min_by_key(|(filter, _)| users[*filter]);
            if let Some((filter, _)) = rarest.filter(|_| recipes[number].0.pattern.is_none()) {
                book.anchored[*filter].push(number);
            }
        }
        Self { recipes, ..book }
    }

    /// All of them, in the order given. A recipe's number is its position here.
    pub fn recipes(&self) -> &[Recipe] {
        &self.recipes
    }

    /// The recipe that has this id.
    pub fn find(&self, id: &str) -> Option<&Recipe> {
        self.by_id
            .get(id)
            .filter(|_| !id.is_empty())
            .map(|number| &self.recipes[*number])
    }

    /// The number of the recipe that lies on the first grid of `parent`. Of several, it is one that
    /// can be made in this inventory, then one with a pattern, then the one that takes most.
    pub fn match_grid(&self, inventory: &Inventory, parent: ItemId) -> Option<usize> {
        let tree = inventory.tree();
        let lying = by_cell(tree.on_one_grid(parent, 0), |item| item);
        let filters: Vec<_> = lying
            .iter()
            .map(|(_, it)| self.filters.matching(&it.stack))
            .collect();
        let mut found = self
            .patterns
            .walk(lying.iter().map(|(cell, _)| *cell).zip(&filters));

        let mut present: Vec<_> = filters.iter().flatten().copied().collect();
        present.sort_unstable();
        present.dedup();
        let is_possible = |number: &&usize| {
            let demands = &self.demands[**number];
            demands
                .iter()
                .all(|(filter, _)| present.binary_search(filter).is_ok())
                && (filters.iter())
                    .all(|of_stack| demands.iter().any(|(it, _)| of_stack.contains(it)))
        };
        found.extend(
            present
                .iter()
                .flat_map(|it| &self.anchored[*it])
                .filter(is_possible),
        );
        found.first()?;

        let station = inventory.station().map(|it| it.settings().kind.clone());
        found.sort_by_cached_key(|&number| {
            let recipe = &self.recipes[number];
            let is_here = recipe.station.is_empty() || Some(&recipe.station) == station.as_ref();
            (
                !is_here,
                recipe.0.pattern.is_none(),
                Reverse(recipe.total_units()),
                number,
            )
        });
        found.dedup();
        let grid = Pantry::unsorted_grid(inventory, parent);
        found
            .into_iter()
            .find(|number| self.recipes[*number].lies_on(&grid, 1))
    }

    /// Whether a recipe for this kind of station could use these units.
    pub(in crate::economy) fn is_ingredient(&self, station: &str, stack: &Stack) -> bool {
        let filters = self.filters.matching(stack);
        let mut recipes = self.recipes.iter().zip(&self.demands);
        recipes.any(|(recipe, demands)| {
            *recipe.station == *station && demands.iter().any(|(it, _)| filters.contains(it))
        })
    }
}

impl PatternTrie {
    fn insert(&mut self, steps: impl Iterator<Item = (PatternCell, usize)>, recipe: usize) {
        let end = steps.fold(0, |node, (cell, filter)| {
            let new = self.steps.len() + 1;
            *self.steps.entry((node, cell, filter)).or_insert(new)
        });
        self.ends.entry(end).or_default().push(recipe);
    }

    /// The recipes that have these cells, each with one of its filters.
    fn walk<'a>(
        &self,
        cells: impl Iterator<Item = (PatternCell, &'a SmallVec<[usize; 8]>)>,
    ) -> Vec<usize> {
        let mut nodes = SmallVec::<[usize; 8]>::from_slice(&[0]);
        for (cell, filters) in cells {
            let next = |node| {
                filters
                    .iter()
                    .filter_map(move |it| self.steps.get(&(node, cell, *it)))
            };
            nodes = nodes.into_iter().flat_map(next).copied().collect();
        }
        nodes
            .iter()
            .filter_map(|node| self.ends.get(node))
            .flatten()
            .copied()
            .collect()
    }
}
