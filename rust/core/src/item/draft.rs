//! A definition as its author wrote it: what is wrong with it, and the rules that it comes to.

use super::{Abilities, Handling, Lifespan};
use super::{
    Firearm, GridSize, Magazine, Name, Quantity, Rules, Shape, ShapeTooLarge, SizeError, Weight,
};
use crate::limits;

/// The container part of a [`Draft`].
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ContainerDraft {
    /// Width and height of each grid.
    pub grids: Vec<(i32, i32)>,
    /// Whether automatic placement may use the grids.
    pub auto_place: bool,
    /// The grids take only items with one of these tags.
    pub allowed_tags: Vec<Name>,
    /// The most that the contents may weigh; 0 for no limit.
    pub max_weight: f64,
}

/// The unchecked properties of a definition and its fragments.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Draft {
    /// Its name on the wire and in saves.
    pub id: Name,
    /// What players read.
    pub display_name: String,
    /// What sorting by type goes by.
    pub category: String,
    /// What containers can filter by.
    pub tags: Vec<Name>,
    /// Under 1 counts as 1.
    pub max_stack: i64,
    /// Of one unit.
    pub weight: f64,
    /// The box of its shape; one cell if there is none.
    pub size: Option<(i32, i32)>,
    /// The covered cells of that box; all of them if there are none.
    pub cells: Vec<(i32, i32)>,
    /// Present on a container.
    pub container: Option<ContainerDraft>,
    /// The named slots on it.
    pub mounts: Vec<Name>,
    /// The named slots that it may sit in.
    pub worn_in: Vec<Name>,
    /// Whether it is stuck once it is worn or mounted.
    pub locked: bool,
    /// Present on a gun.
    pub firearm: Option<Firearm>,
    /// A magazine's caliber and capacity.
    pub magazine: Option<(Name, i64)>,
    /// The caliber of ammunition.
    pub ammo_caliber: Option<Name>,
    /// Filters, parts, wear, freshness and stats.
    pub abilities: Abilities,
    /// Any number but 0 that no other definition has, so that a filter can name one without an id.
    pub identity: u64,
}

/// A mistake in a definition. The text continues "Item x: …".
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's text documents it")]
pub enum Problem {
    #[error(transparent)]
    ShapeTooLarge(#[from] ShapeTooLarge),
    #[error("its container: {0}")]
    Grids(#[from] SizeError),
    #[error("its shape's size is {0}×{1}; a side under 1 counts as 1")]
    ShapeTooSmall(i32, i32),
    #[error("cell ({0}, {1}) is outside its shape's size, and is dropped")]
    CellOutside(i32, i32),
    #[error("its container has no grids")]
    NoGrids,
    #[error("its container has a grid of {0}×{1}, which holds nothing")]
    EmptyGrid(i32, i32),
    #[error("{0} is {1}, but must be 0 or more")]
    BadWeight(&'static str, f64),
    #[error("{0} is {1}, but a stack holds 1 to 2,147,483,647")]
    BadCount(&'static str, i64),
    #[error("max_stack is {0}, but an item that can hold others never stacks")]
    StackingHolder(i64),
    #[error("a slot has no name")]
    UnnamedSlot,
    #[error("two of its mounts are named \"{0}\"")]
    RepeatedSlot(Name),
    #[error("its {0} has no caliber")]
    NoCaliber(&'static str),
    #[error("it is a firearm, so its magazine fragment is ignored: give that to the magazine")]
    FirearmAndMagazine,
    #[error("it can hold others, so its ammo fragment is ignored")]
    HoldingAmmo,
    #[error("{0} is {1}, but must be above 0, so it lasts for ever")]
    NoLifespan(&'static str, f64),
    #[error("an item that wears out never stacks, and is no ammunition")]
    StackingWear,
    #[error("a part cannot grow its item by less than 0 cells; a folding fragment shrinks one")]
    NegativeGrowth,
    #[error("its container has more grid filters than grids")]
    SpareGridFilter,
    #[error("it has a filter for the slot \"{0}\", but no such slot")]
    FilterWithoutSlot(Name),
    #[error("{0} is {1}, but must be 0 or more, so it takes no time")]
    NegativeTime(&'static str, f64),
}

impl Draft {
    /// The cells that it covers.
    pub fn shape(&self) -> Result<Shape, ShapeTooLarge> {
        Shape::new(self.size.unwrap_or((1, 1)), &self.cells)
    }

    /// Fails only past a limit; for the other [`problems`](Self::problems) the nearest sound value
    /// counts.
    pub fn compile(&self) -> Result<Rules, Problem> {
        let container = self.container.clone().unwrap_or_default();
        let magazine_slot = self.firearm.iter().map(|gun| &gun.magazine_slot);
        let name = match self.display_name.as_str() {
            "" => &*self.id,
            name => name,
        };
        let magazine = self.magazine.clone().filter(|_| self.firearm.is_none());
        let mut rules = Rules {
            id: self.id.clone(),
            id_bytes: super::quoted_bytes(&self.id),
            sort_name: name.to_lowercase(),
            sort_category: self.category.to_lowercase(),
            tags: self.tags.clone(),
            max_stack: Quantity::clamped(self.max_stack),
            weight: self.weight.into(),
            shape: self.shape()?,
            grids: GridSize::list(&container.grids)?,
            auto_place: container.auto_place,
            allowed_tags: container.allowed_tags,
            max_weight: Weight::limit(container.max_weight),
            slots: distinct_names(self.mounts.iter().chain(magazine_slot)),
            worn_in: distinct_names(&self.worn_in),
            removable: !self.locked,
            firearm: self.firearm.clone(),
            magazine: magazine.map(|(caliber, capacity)| Magazine {
                caliber,
                capacity: Quantity::clamped(capacity),
            }),
            ammo_caliber: self.ammo_caliber.clone(),
            identity: self.identity,
            abilities: Some(Box::new(self.sound_abilities()))
                .filter(|it| **it != Abilities::default()),
        };
        if rules.can_hold() || rules.abilities().durability.is_some() {
            (rules.max_stack, rules.ammo_caliber) = (Quantity::ONE, None);
        }
        Ok(rules)
    }

    /// Everything that the author should hear about.
    pub fn problems(&self) -> Vec<Problem> {
        let mut problems = Vec::new();
        match self.compile() {
            Err(problem) => problems.push(problem),
            Ok(rules) if rules.can_hold() => {
                problems.extend(
                    (self.max_stack > 1).then_some(Problem::StackingHolder(self.max_stack)),
                );
                problems.extend(self.ammo_caliber.as_ref().map(|_| Problem::HoldingAmmo));
            }
            Ok(_) => {}
        }
        problems.extend(check_count("max_stack", self.max_stack));
        problems.extend(check_weight("weight", self.weight));
        self.check_shape(&mut problems);
        self.check_container(&mut problems);
        self.check_slots(&mut problems);
        self.check_gun_parts(&mut problems);
        self.check_abilities(&mut problems);
        problems
    }

    fn sound_abilities(&self) -> Abilities {
        let mut abilities = self.abilities.clone();
        let is_endless = |it: &mut Lifespan| it.length.get() <= 0.0;
        abilities.durability.take_if(is_endless);
        abilities.perishable.take_if(is_endless);
        abilities.spoil_rate = abilities
            .spoil_rate
            .map(|it| it.get().max(0.0).into())
            .filter(|it| *it != super::Real::ONE);
        let Handling {
            load,
            unload,
            equip,
        } = &mut abilities.handling;
        for seconds in [load, unload, equip] {
            *seconds = seconds.get().max(0.0).into();
        }
        for part in abilities.attachment.iter_mut() {
            part.grow = part
                .grow
                .map(|cells| cells.clamp(0, limits::SHAPE_SIDE.into()));
        }
        abilities
    }

    fn check_abilities(&self, problems: &mut Vec<Problem>) {
        let abilities = &self.abilities;
        for (property, span) in [
            ("max_durability", &abilities.durability),
            ("lifetime", &abilities.perishable),
        ] {
            let length = span
                .as_ref()
                .map(|it| it.length.get())
                .filter(|it| *it <= 0.0);
            problems.extend(length.map(|length| Problem::NoLifespan(property, length)));
        }
        let Handling {
            load,
            unload,
            equip,
        } = abilities.handling;
        let times = [
            ("load_seconds", load),
            ("unload_seconds", unload),
            ("equip_seconds", equip),
        ];
        let negative = times.into_iter().filter(|(_, it)| it.get() < 0.0);
        problems.extend(negative.map(|(property, it)| Problem::NegativeTime(property, it.get())));
        if abilities.durability.is_some() && (self.max_stack > 1 || self.ammo_caliber.is_some()) {
            problems.push(Problem::StackingWear);
        }
        if abilities
            .attachment
            .as_ref()
            .is_some_and(|part| part.grow.iter().any(|cells| *cells < 0))
        {
            problems.push(Problem::NegativeGrowth);
        }
        let grids = self.container.as_ref().map_or(0, |it| it.grids.len());
        if abilities.grid_filters.len() > grids {
            problems.push(Problem::SpareGridFilter);
        }
        let has_slot = |name: &Name| {
            self.mounts.contains(name)
                || self
                    .firearm
                    .as_ref()
                    .is_some_and(|gun| gun.magazine_slot == *name)
        };
        let unknown = abilities
            .slot_filters
            .iter()
            .filter(|(name, _)| !has_slot(name));
        problems.extend(unknown.map(|(name, _)| Problem::FilterWithoutSlot(name.clone())));
    }

    fn check_shape(&self, problems: &mut Vec<Problem>) {
        let (width, height) = self.size.unwrap_or((1, 1));
        if width.min(height) < 1 {
            problems.push(Problem::ShapeTooSmall(width, height));
        }
        let is_inside = |x, y| (0..width.max(1)).contains(&x) && (0..height.max(1)).contains(&y);
        let outside = self.cells.iter().filter(|&&(x, y)| !is_inside(x, y));
        problems.extend(outside.map(|&(x, y)| Problem::CellOutside(x, y)));
    }

    fn check_container(&self, problems: &mut Vec<Problem>) {
        let Some(container) = &self.container else {
            return;
        };
        problems.extend(container.grids.is_empty().then_some(Problem::NoGrids));
        let empty = container.grids.iter().filter(|&&(w, h)| w.min(h) < 1);
        problems.extend(empty.map(|&(w, h)| Problem::EmptyGrid(w, h)));
        problems.extend(check_weight("max_weight", container.max_weight));
    }

    fn check_slots(&self, problems: &mut Vec<Problem>) {
        let magazine_slot = self.firearm.iter().map(|gun| &gun.magazine_slot);
        let mut names = self.mounts.iter().chain(&self.worn_in).chain(magazine_slot);
        if names.any(|name| name.is_empty()) {
            problems.push(Problem::UnnamedSlot);
        }
        for (index, name) in self.mounts.iter().enumerate() {
            if !name.is_empty() && self.mounts[..index].contains(name) {
                problems.push(Problem::RepeatedSlot(name.clone()));
            }
        }
    }

    fn check_gun_parts(&self, problems: &mut Vec<Problem>) {
        let calibers = [
            ("firearm", self.firearm.as_ref().map(|gun| &gun.caliber)),
            ("magazine", self.magazine.as_ref().map(|(name, _)| name)),
            ("ammo", self.ammo_caliber.as_ref()),
        ];
        for (part, caliber) in calibers {
            if caliber.is_some_and(|caliber| caliber.is_empty()) {
                problems.push(Problem::NoCaliber(part));
            }
        }
        if let Some((_, capacity)) = self.magazine {
            problems.extend(check_count("capacity", capacity));
            problems.extend(self.firearm.as_ref().map(|_| Problem::FirearmAndMagazine));
        }
    }
}

fn check_count(property: &'static str, count: i64) -> Option<Problem> {
    let is_sound = (1..=limits::STACK.into()).contains(&count);
    (!is_sound).then_some(Problem::BadCount(property, count))
}

fn check_weight(property: &'static str, weight: f64) -> Option<Problem> {
    let is_sound = weight.is_finite() && weight >= 0.0;
    (!is_sound).then_some(Problem::BadWeight(property, weight))
}

/// The names in their order, without blanks and repeats.
pub(crate) fn distinct_names<'a>(names: impl IntoIterator<Item = &'a Name>) -> Vec<Name> {
    let mut seen = std::collections::HashSet::new();
    let names = names.into_iter();
    names
        .filter(|name| !name.is_empty() && seen.insert(*name))
        .cloned()
        .collect()
}
