//! What a review finds, in words.

use super::{NameKind, NameRole};
use crate::item::Name;
use crate::refusal::Refusal;

/// A flaw, and what has it.
#[derive(Clone, Debug, PartialEq)]
pub struct Finding {
    /// As it was given to the [`GameReview`](super::GameReview).
    pub subject: Name,
    /// What is wrong with it.
    pub flaw: Flaw,
}

/// Something that works, but hardly as its author meant. Items and recipes are named by their ids.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's text documents it")]
pub enum Flaw {
    #[error("{} \"{name}\"{}", .kind.lack(*.role), suggest(.nearest))]
    Unmatched {
        kind: NameKind,
        role: NameRole,
        name: Name,
        nearest: Option<Name>,
    },
    #[error("the same items also match the recipe \"{winner}\", which wins only by its id")]
    Tie { loser: Name, winner: Name },
    #[error("crafting {} over and over makes \"{gain}\" out of nothing", quote_all(.recipes))]
    Loop { recipes: Vec<Name>, gain: Name },
    #[error(
        "the offer \"{offer}\" costs {price}, but {} pays {bid} for the same goods",
        .buyer.as_deref().unwrap_or("this vendor")
    )]
    Underpriced {
        offer: Name,
        price: u64,
        bid: u64,
        buyer: Option<Name>,
    },
    #[error("a preset cannot be made, since \"{part}\" does not go into \"{host}\". {refusal}")]
    Misfit {
        part: Name,
        host: Name,
        refusal: Refusal,
    },
}

impl Flaw {
    /// A short name that outlasts unrelated edits, by which an author can accept it as meant.
    pub fn key(&self) -> String {
        match self {
            Self::Unmatched { kind, name, .. } => format!("{}:{name}", kind.noun()),
            Self::Tie { loser, winner } => format!("tie:{winner},{loser}"),
            Self::Loop { recipes, .. } => {
                let mut sorted = recipes.clone();
                sorted.sort();
                format!("loop:{}", sorted.join(","))
            }
            Self::Underpriced { offer, .. } => format!("price:{offer}"),
            Self::Misfit { part, host, .. } => format!("preset:{host},{part}"),
        }
    }
}

fn suggest(nearest: &Option<Name>) -> String {
    (nearest.as_ref()).map_or(String::new(), |it| format!(". Did you mean \"{it}\"?"))
}

fn quote_all(names: &[Name]) -> String {
    Vec::from_iter(names.iter().map(|it| format!("\"{it}\""))).join(" and ")
}
