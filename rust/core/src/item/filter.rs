//! Says which items.

use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Data, Definition, Name, Rules, Stack};

type Resolver = Arc<dyn Fn() -> Option<Definition> + Send + Sync>;

/// Names one definition from within another. It is followed only when needed, so two definitions
/// may name each other. Only the id travels to other peers.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct DefinitionLink {
    id: Name,
    #[serde(skip)]
    identity: u64,
    #[serde(skip)]
    resolver: Option<Resolver>,
}

impl DefinitionLink {
    /// `identity` is that of the definition's [`Draft`](crate::Draft).
    pub fn new(
        id: Name,
        identity: u64,
        resolver: impl Fn() -> Option<Definition> + Send + Sync + 'static,
    ) -> Self {
        let resolver: Option<Resolver> = Some(Arc::new(resolver));
        Self {
            id,
            identity,
            resolver,
        }
    }

    /// The definition, if it still exists.
    pub fn resolve(&self) -> Option<Definition> {
        self.resolver.as_ref()?()
    }

    pub(crate) fn id(&self) -> &Name {
        &self.id
    }

    fn leads_to(&self, rules: &Rules) -> bool {
        match self.id.is_empty() {
            true => self.identity != 0 && self.identity == rules.identity,
            false => self.id == rules.id,
        }
    }
}

impl From<&Definition> for DefinitionLink {
    fn from(definition: &Definition) -> Self {
        let kept = definition.clone();
        Self::new(definition.id.clone(), definition.identity, move || {
            Some(kept.clone())
        })
    }
}

impl PartialEq for DefinitionLink {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id && (!self.id.is_empty() || self.identity == other.identity)
    }
}

impl Eq for DefinitionLink {}

impl fmt::Debug for DefinitionLink {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "DefinitionLink({:?})", self.id)
    }
}

/// An item matches if it meets every part that is not empty.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Filter {
    /// It is one of these.
    pub definitions: Vec<DefinitionLink>,
    /// It has one of these tags.
    pub any_tags: Vec<Name>,
    /// It has each of these tags.
    pub all_tags: Vec<Name>,
    /// It has none of these tags.
    pub no_tags: Vec<Name>,
    /// Its data, with its definition's defaults, has these values.
    pub data: Data,
}

impl Filter {
    /// Whether it says nothing, and so matches everything.
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// Whether it asks for nothing, and at most rules some items out.
    pub(crate) fn only_bans(&self) -> bool {
        self.definitions.is_empty()
            && self.any_tags.is_empty()
            && self.all_tags.is_empty()
            && self.data.is_empty()
    }

    /// Whether items of this kind match, as far as that does not depend on their data.
    pub fn matches_kind(&self, rules: &Rules) -> bool {
        let has = |tag| rules.tags.contains(tag);
        (self.definitions.is_empty() || self.definitions.iter().any(|link| link.leads_to(rules)))
            && (self.any_tags.is_empty() || self.any_tags.iter().any(has))
            && self.all_tags.iter().all(has)
            && !self.no_tags.iter().any(has)
    }

    /// Whether these units match.
    pub fn matches(&self, stack: &Stack) -> bool {
        self.matches_kind(&stack.definition)
            && (self.data.is_empty() || stack.full_data().includes(&self.data))
    }
}
