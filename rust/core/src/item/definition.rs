//! A kind of item, compiled.

use std::any::Any;
use std::collections::HashMap;
use std::fmt;
use std::hash::{BuildHasher, Hash, Hasher};
use std::ops::Deref;
use std::sync::{Arc, LazyLock, Weak};

use serde::Serialize;
use xxhash_rust::xxh3::xxh3_64;

use super::Abilities;
use super::{Data, DataError};
use super::{GridSize, Name, Quantity, Rotation, Shape, Weight};

/// What makes an item a gun.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Firearm {
    /// The rounds and magazines that it takes.
    pub caliber: Name,
    /// The slot that holds its magazine.
    pub magazine_slot: Name,
}

/// What makes an item a magazine.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Magazine {
    /// The rounds that it takes.
    pub caliber: Name,
    /// How many.
    pub capacity: Quantity,
}

/// Everything that the rules know of a kind of item. [`Draft::compile`](crate::Draft::compile)
/// makes it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Rules {
    /// Its name on the wire and in saves. Without one it can only live in a local inventory.
    pub id: Name,
    /// An upper bound of the id's text in a save.
    pub(crate) id_bytes: usize,
    /// The display name in lower case.
    pub sort_name: String,
    /// The category in lower case.
    pub sort_category: String,
    /// What containers can filter by.
    pub tags: Vec<Name>,
    /// The most units in one stack.
    pub max_stack: Quantity,
    /// The weight of one unit.
    pub weight: Weight,
    /// The cells that it covers.
    pub shape: Shape,
    /// The grids inside it.
    pub grids: Vec<GridSize>,
    /// Whether automatic placement may use its grids.
    pub auto_place: bool,
    /// Its grids take only items with one of these tags; any item if there are none.
    pub allowed_tags: Vec<Name>,
    /// The most that its contents may weigh.
    pub max_weight: Option<Weight>,
    /// The named slots on it, a gun's magazine slot among them.
    pub slots: Vec<Name>,
    /// The named slots that it may sit in.
    pub worn_in: Vec<Name>,
    /// Whether it can leave a named slot.
    pub removable: bool,
    /// Present on a gun.
    pub firearm: Option<Firearm>,
    /// Present on a magazine.
    pub magazine: Option<Magazine>,
    /// Present on ammunition.
    pub ammo_caliber: Option<Name>,
    pub(crate) identity: u64,
    /// `None` for a plain item.
    pub(crate) abilities: Option<Box<Abilities>>,
}

/// The parts of the rules that peers compare, so that a message can say which one differs.
pub(crate) const ASPECTS: [&str; 5] = [
    "stack size or weight",
    "shape",
    "tags, grids or slots",
    "caliber or capacity",
    "filters, parts, wear or stats",
];

/// A short hash of each of the [`ASPECTS`].
pub(crate) type Fingerprints = [[u8; 2]; ASPECTS.len()];

fn fingerprint(aspect: &impl Serialize) -> [u8; 2] {
    (xxh3_64(&postcard::to_stdvec(aspect).unwrap_or_default()) as u16).to_le_bytes()
}

impl Rules {
    /// It has no `..`, so that a new rule must say whether peers have to agree on it.
    pub(crate) fn fingerprints(&self) -> Fingerprints {
        let Self {
            id: _,
            id_bytes: _,
            sort_name: _,
            sort_category: _,
            auto_place: _,
            tags,
            max_stack,
            weight,
            shape,
            grids,
            allowed_tags,
            max_weight,
            slots,
            worn_in,
            removable,
            firearm,
            magazine,
            ammo_caliber,
            identity: _,
            abilities,
        } = self;
        let (container, slots) = (
            (grids, allowed_tags, max_weight),
            (slots, worn_in, removable),
        );
        [
            fingerprint(&(max_stack, weight)),
            fingerprint(shape.turned(Rotation::NONE)),
            fingerprint(&(tags, container, slots)),
            fingerprint(&(firearm, magazine, ammo_caliber)),
            fingerprint(abilities),
        ]
    }

    /// The rules that travel with it, and the state that its items have.
    pub fn abilities(&self) -> &Abilities {
        static NONE: LazyLock<Abilities> = LazyLock::new(Abilities::default);
        self.abilities.as_deref().unwrap_or_else(|| &NONE)
    }

    /// Whether an item of this kind can have `data`: each value that it declares is of that type.
    pub fn check_data(&self, data: &Data) -> Result<(), DataError> {
        data.without_defaults(&self.abilities().default_data)
            .map(drop)
    }

    /// Whether it becomes a part of the item that it is mounted on. A gun or a bag that only hangs
    /// there does not: it keeps its parts, size and stats to itself.
    pub(crate) fn is_part(&self) -> bool {
        self.abilities().attachment.is_some() || (self.firearm.is_none() && self.grids.is_empty())
    }

    /// Whether items or rounds can be inside it. Such an item never stacks.
    pub fn can_hold(&self) -> bool {
        self.has_places() || self.chambering().is_some()
    }

    /// Whether it can be the parent of an item.
    pub(crate) fn has_places(&self) -> bool {
        !self.grids.is_empty() || !self.slots.is_empty()
    }

    /// Whether automatic placement may put items inside it.
    pub(crate) fn is_auto_container(&self) -> bool {
        self.auto_place && !self.grids.is_empty()
    }

    /// The caliber and number of rounds that it holds itself: a magazine's, or a chamber's one.
    pub(crate) fn chambering(&self) -> Option<(&Name, Quantity)> {
        let chamber = || Some((&self.firearm.as_ref()?.caliber, Quantity::ONE));
        let magazine = self.magazine.as_ref();
        magazine
            .map(|magazine| (&magazine.caliber, magazine.capacity))
            .or_else(chamber)
    }
}

struct Compiled {
    rules: Arc<Rules>,
    source: Box<dyn Any + Send + Sync>,
}

/// A shared handle to a kind of item. Two are equal only if they are the same definition.
#[derive(Clone)]
pub struct Definition(Arc<Compiled>);

impl Definition {
    /// `source` lives as long as any item of this kind, and leads back to the engine's resource.
    pub fn with_source(rules: Arc<Rules>, source: impl Any + Send + Sync) -> Self {
        let source = Box::new(source);
        Self(Arc::new(Compiled { rules, source }))
    }

    /// What was given to [`Self::with_source`].
    pub fn source<T: Any>(&self) -> Option<&T> {
        self.0.source.downcast_ref()
    }

    /// A handle that the source can keep without keeping itself alive.
    pub fn downgrade(&self) -> WeakDefinition {
        WeakDefinition(Arc::downgrade(&self.0))
    }
}

impl From<Rules> for Definition {
    fn from(rules: Rules) -> Self {
        Self::with_source(Arc::new(rules), ())
    }
}

impl Deref for Definition {
    type Target = Rules;

    fn deref(&self) -> &Rules {
        &self.0.rules
    }
}

impl PartialEq for Definition {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Eq for Definition {}

impl Hash for Definition {
    fn hash<H: Hasher>(&self, state: &mut H) {
        Arc::as_ptr(&self.0).hash(state);
    }
}

impl fmt::Debug for Definition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Definition({:?})", self.id)
    }
}

/// A [`Definition`] that is not kept alive.
#[derive(Clone, Default)]
pub struct WeakDefinition(Weak<Compiled>);

impl WeakDefinition {
    /// The definition, while anything still uses it.
    pub fn upgrade(&self) -> Option<Definition> {
        self.0.upgrade().map(Definition)
    }
}

/// Resolves the ids in saves and updates.
pub trait Catalog {
    /// The definition that has this id.
    fn find(&self, id: &str) -> Option<Definition>;
}

impl<S: BuildHasher> Catalog for HashMap<Name, Definition, S> {
    fn find(&self, id: &str) -> Option<Definition> {
        self.get(id).cloned()
    }
}
