//! The rules that travel with a kind of item, and the state that its items have.

use serde::Serialize;

use super::{Data, DefinitionLink, Filter, Modifier, Name, Real};

/// Cells to the left, top, right and bottom of an unrotated shape.
pub type Margins = [i16; 4];

/// What a part does to the item that it is mounted on.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Attachment {
    /// The cells that it adds. On each side the largest counts.
    pub grow: Margins,
    /// Its cells are added to that largest one instead.
    pub adds_up: bool,
    /// The parts that cannot be on the same item. An empty filter names none.
    pub conflicts: Filter,
}

/// How long an item lasts, and what is left of it then.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Lifespan {
    /// Its durability when new, or the seconds that it stays fresh.
    pub length: Real,
    /// `None` if nothing is left.
    pub becomes: Option<DefinitionLink>,
}

/// The real seconds that a player needs to handle an item.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Handling {
    /// For each round that goes in.
    pub load: Real,
    /// For each round that comes out.
    pub unload: Real,
    /// For putting it on, or fitting it to another item.
    pub equip: Real,
}

/// Everything beyond shape, grids and slots. A plain item has none of it, and pays for none of it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Abilities {
    /// For everything on its grids, at any depth, and for the rounds in that.
    pub contents_filter: Filter,
    /// For what lies directly on each grid.
    pub grid_filters: Vec<Filter>,
    /// For what sits in its named slots, a gun's magazine among them.
    pub slot_filters: Vec<(Name, Filter)>,
    /// It can lie in another container only while its own grids are empty.
    pub nests_only_empty: bool,
    /// Nobody can loot it from a dead owner, and it goes to the next body.
    pub is_kept_on_death: bool,
    /// Multiplies how fast its contents spoil; `None` for 1.
    pub spoil_rate: Option<Real>,
    /// The slots beside its own that it takes up too.
    pub blocks: Vec<Name>,
    /// The containers that a reload may take a magazine from.
    pub reload_from: Filter,
    /// A reload takes no magazine that is outside every container.
    pub reloads_only_from_containers: bool,
    /// Present on a part.
    pub attachment: Option<Attachment>,
    /// The cells of width that folding it saves; `None` if it does not fold.
    pub fold_shrink: Option<u8>,
    /// Present if it wears out. Such an item never stacks.
    pub durability: Option<Lifespan>,
    /// Present if it spoils.
    pub perishable: Option<Lifespan>,
    /// How long a request takes that loads, unloads or equips it.
    pub handling: Handling,
    /// Its own stats.
    pub stats: Vec<(Name, Real)>,
    /// What it does to the stats of the item that it is mounted on, or of its wearer.
    pub modifiers: Vec<Modifier>,
    /// Values that its data has unless it says otherwise. Each fixes the type of its key.
    pub default_data: Data,
    /// The game wants to be asked about what enters it.
    pub has_entry_hook: bool,
    /// The game decides whether two of its stacks join, and with what data.
    pub has_merge_hook: bool,
}

impl Abilities {
    /// The seconds that it stays fresh.
    pub(crate) fn lifetime(&self) -> Option<f64> {
        Some(self.perishable.as_ref()?.length.get())
    }

    /// The filter of a named slot.
    pub(crate) fn filter_of<'a>(filters: &'a [(Name, Filter)], slot: &str) -> Option<&'a Filter> {
        filters
            .iter()
            .find(|(name, _)| **name == *slot)
            .map(|(_, filter)| filter)
    }
}
