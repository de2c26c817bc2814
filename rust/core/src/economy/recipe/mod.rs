//! Recipes: what they take and make, and the author's mistakes.

mod allocation;
mod book;
mod choice;
mod craft;
mod filter_index;
mod grid;
mod likeness;
mod listing;
mod pantry;
mod pattern;
mod tool_search;

use std::sync::Arc;

pub use self::book::RecipeBook;
pub(super) use self::choice::{Need, Pick};
pub(super) use self::craft::most_times;
pub use self::pantry::Pantry;
use self::pattern::Pattern;
use crate::item::{Filter, Name, Real, Stack};
use crate::limits;
use crate::rules::Preset;

/// What a craft does to an ingredient.
#[derive(Clone, Debug, PartialEq)]
pub enum Usage {
    /// It is destroyed. Each unit leaves this behind, as milk does its bucket.
    Consumed(Option<Box<Preset>>),
    /// It stays, and loses this much durability. The last use may break it.
    Tool(f64),
    /// It must be damaged. It stays, and regains this much durability.
    Repaired(f64),
}

/// One thing that a recipe needs.
#[derive(Clone, Debug, PartialEq)]
pub struct Ingredient {
    /// Which items will do.
    pub filter: Filter,
    /// How many for one craft; in a pattern, for each of its cells.
    pub quantity: u64,
    /// What becomes of them.
    pub usage: Usage,
    /// Stands for it in a pattern.
    pub symbol: Option<char>,
}

impl Ingredient {
    /// One that is consumed, and leaves nothing.
    pub fn new(filter: Filter, quantity: u64) -> Self {
        Self {
            filter,
            quantity,
            usage: Usage::Consumed(None),
            symbol: None,
        }
    }

    /// Whether it is destroyed.
    pub fn is_consumed(&self) -> bool {
        matches!(self.usage, Usage::Consumed(_))
    }

    fn alters_durability(&self) -> bool {
        !matches!(self.usage, Usage::Consumed(_) | Usage::Tool(0.0))
    }

    /// The crafts that one unit lasts for, or `None` if crafting does not alter its durability.
    fn uses_of(&self, stack: &Stack) -> Option<u64> {
        /// Ten uses of 0.1 are all that a durability of 1 has.
        const ROUNDING: f64 = 1e-9;
        let steps = |span: f64, step: f64| {
            let whole = (span / step - ROUNDING).ceil() as u64;
            whole.max(u64::from(span > ROUNDING))
        };
        match self.usage {
            Usage::Tool(wear) if wear > 0.0 => Some(steps(stack.durability()?, wear)),
            Usage::Repaired(amount) => Some(steps(stack.damage(), amount)),
            Usage::Tool(_) | Usage::Consumed(_) => None,
        }
    }
}

/// A recipe as its author wrote it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct RecipeDraft {
    /// Its name in requests and saves.
    pub id: Name,
    /// What it needs. No unit serves as two of them.
    pub ingredients: Vec<Ingredient>,
    /// What it makes.
    pub results: Vec<Preset>,
    /// The game seconds that a station works on it.
    pub duration: f64,
    /// The kind of station that players need for it. If it is empty, they need none.
    pub station: Name,
    /// Rows of symbols, for a crafting grid. A space is an empty cell.
    pub pattern: Vec<String>,
}

/// Why a recipe cannot be used. Ingredients are named by their position.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's text documents it")]
pub enum RecipeProblem {
    #[error("it has more than {} ingredients or results", limits::INGREDIENTS)]
    TooMany,
    #[error("the quantity of ingredient {0} must be from 1 to 2,147,483,647")]
    Quantity(usize),
    #[error("the wear or repair of ingredient {0} is under 0, too large, or not a number")]
    Wear(usize),
    #[error("its duration is under 0, too large, or not a number")]
    Duration,
    #[error("its pattern is more than {0} cells wide or high")]
    PatternTooLarge(usize),
    #[error("its pattern has the symbol {0:?}, which no ingredient has")]
    UnknownSymbol(char),
    #[error("two of its ingredients have the symbol {0:?}")]
    RepeatedSymbol(char),
    #[error("ingredient {0} is not in its pattern")]
    NotInPattern(usize),
}

#[derive(Debug, PartialEq)]
struct CheckedRecipe {
    draft: RecipeDraft,
    /// Of each ingredient for one craft, over all of its cells.
    units: Vec<u64>,
    pattern: Option<Pattern>,
}

/// A shared, checked recipe. It reads as its draft.
#[derive(Clone, Debug, PartialEq)]
pub struct Recipe(Arc<CheckedRecipe>);

impl RecipeDraft {
    /// The recipe, or the first mistake in it.
    pub fn compile(self) -> Result<Recipe, RecipeProblem> {
        if self.ingredients.len().max(self.results.len()) > limits::INGREDIENTS {
            return Err(RecipeProblem::TooMany);
        }
        let is_amount = |number: f64| number >= 0.0 && Real::from(number).get() == number;
        if !is_amount(self.duration) {
            return Err(RecipeProblem::Duration);
        }
        for (index, ingredient) in self.ingredients.iter().enumerate() {
            if !(1..=limits::STACK.into()).contains(&ingredient.quantity) {
                return Err(RecipeProblem::Quantity(index));
            }
            match ingredient.usage {
                Usage::Tool(wear) if !is_amount(wear) => return Err(RecipeProblem::Wear(index)),
                Usage::Repaired(amount) if !is_amount(amount) || amount == 0.0 => {
                    return Err(RecipeProblem::Wear(index));
                }
                _ => {}
            }
        }
        let pattern = Pattern::read(&self.pattern, &self.ingredients)?;
        let cells = |index| pattern.as_ref().map_or(1, |it| it.cells_of(index));
        let ingredients = self.ingredients.iter().enumerate();
        let units = ingredients.map(|(index, it)| it.quantity * cells(index));
        Ok(Recipe(Arc::new(CheckedRecipe {
            units: units.collect(),
            draft: self,
            pattern,
        })))
    }
}

impl std::ops::Deref for Recipe {
    type Target = RecipeDraft;

    fn deref(&self) -> &RecipeDraft {
        &self.0.draft
    }
}

impl Recipe {
    /// Of each ingredient for one craft, over all of its cells.
    pub fn units(&self) -> &[u64] {
        &self.0.units
    }

    /// Of two recipes that could both be meant, the one that takes more is.
    pub(crate) fn total_units(&self) -> u64 {
        self.units().iter().sum()
    }

    /// Whether it could be made for ever, since it uses nothing up.
    pub fn is_free(&self) -> bool {
        self.ingredients
            .iter()
            .all(|it| it.usage == Usage::Tool(0.0))
    }
}
