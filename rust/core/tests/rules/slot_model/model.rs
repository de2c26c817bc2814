//! The slot and grid calls as the manual words them, with no index and no code of the library.

use std::collections::BTreeSet;

use ns_backpack_core::ItemId;

/// A kind of item. `rows` draws its shape.
#[derive(Debug, PartialEq)]
pub struct Species {
    pub name: &'static str,
    pub max_stack: u64,
    pub rows: &'static [&'static str],
}

pub type Kind = &'static Species;

impl Species {
    pub fn cells(&self, turns: u8) -> Vec<(usize, usize)> {
        let mut cells = Vec::new();
        for (y, row) in self.rows.iter().enumerate() {
            cells.extend(row.match_indices('#').map(|(x, _)| (x, y)));
        }
        let (mut width, mut height) = (self.rows[0].len(), self.rows.len());
        for _ in 0..turns {
            cells = cells.iter().map(|&(x, y)| (height - 1 - y, x)).collect();
            (width, height) = (height, width);
        }
        cells
    }
}

/// What a slot holds. Data is a number, and 0 is none.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pile {
    pub kind: Kind,
    pub units: u64,
    pub data: i64,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Placed {
    /// `None` until the library has named it.
    pub id: Option<ItemId>,
    pub pile: Pile,
    pub corner: usize,
    pub turns: u8,
}

/// The game's rules.
#[derive(Clone, Copy, Debug, Default)]
pub struct Hooks {
    /// Each kind is refused by one slot in this many.
    pub refusal_period: Option<usize>,
    /// Only stacks with at least this much data can be joined.
    pub joinable_from: Option<i64>,
    /// This kind may not leave its place.
    pub pinned: Option<&'static str>,
}

impl Hooks {
    pub fn accepts(self, name: &str, slot: usize) -> bool {
        let refuses = |period| (slot + name.len()).is_multiple_of(period);
        !self.refusal_period.is_some_and(refuses)
    }

    pub fn may_leave(self, name: &str) -> bool {
        self.pinned != Some(name)
    }
}

/// A call gives `None` if it is refused, and may then have left the model half changed.
#[derive(Clone, Debug, Default)]
pub struct Model {
    pub count: usize,
    /// `None` for a list.
    pub width: Option<usize>,
    pub items: Vec<Placed>,
    pub hooks: Hooks,
}

fn ensure(condition: bool) -> Option<()> {
    condition.then_some(())
}

impl Model {
    fn row_length(&self) -> usize {
        self.width.unwrap_or(self.count.max(1))
    }

    fn usable(&self) -> usize {
        self.count - self.count % self.row_length()
    }

    /// The slots that it would cover, if all are inside.
    fn cells_at(&self, kind: Kind, corner: usize, turns: u8) -> Option<Vec<usize>> {
        let width = self.row_length();
        let shape = self.width.map_or(vec![(0, 0)], |_| kind.cells(turns));
        let slot = |(dx, dy): (usize, usize)| {
            let slot = corner + dy * width + dx;
            (corner % width + dx < width && slot < self.usable()).then_some(slot)
        };
        let mut cells = shape.into_iter().map(slot).collect::<Option<Vec<_>>>()?;
        cells.sort_unstable();
        Some(cells)
    }

    pub fn cells(&self, item: &Placed) -> Vec<usize> {
        self.cells_at(item.pile.kind, item.corner, item.turns)
            .unwrap()
    }

    /// For each cell, the item that covers it.
    pub fn owners(&self) -> Vec<Option<usize>> {
        let mut owners = vec![None; self.count];
        for (number, item) in self.items.iter().enumerate() {
            for cell in self.cells(item) {
                assert_eq!(owners[cell].replace(number), None);
            }
        }
        owners
    }

    /// For each item, the slot that it answers to: its corner, or its first cell while the corner
    /// is shared with, or claimed by, another item.
    pub fn claims(&self) -> Vec<usize> {
        let mut claims: Vec<_> = self.items.iter().map(|item| item.corner).collect();
        loop {
            let before = claims.clone();
            for (number, item) in self.items.iter().enumerate() {
                let mut others = (0..claims.len()).filter(|other| *other != number);
                if others.any(|it| [self.items[it].corner, before[it]].contains(&item.corner)) {
                    claims[number] = self.cells(item)[0];
                }
            }
            if claims == before {
                return claims;
            }
        }
    }

    pub fn at(&self, slot: usize) -> Option<usize> {
        self.claims().iter().position(|claim| *claim == slot)
    }

    /// The items of one kind, lowest slot first.
    pub fn stacks(&self, kind: Kind) -> Vec<usize> {
        let (claims, all) = (self.claims(), 0..self.items.len());
        let mut stacks: Vec<_> = all.filter(|it| self.items[*it].pile.kind == kind).collect();
        stacks.sort_by_key(|it| claims[*it]);
        stacks
    }

    pub fn turns_at(&self, slot: usize) -> u8 {
        self.at(slot).map_or(0, |it| self.items[it].turns)
    }

    /// Whether the game agrees, and every cell is inside and free or covered by one of `ignored`.
    pub fn takes(&self, kind: Kind, corner: usize, turns: u8, ignored: &[Option<usize>]) -> bool {
        self.takes_among(&self.owners(), kind, (corner, turns), ignored)
    }

    fn takes_among(
        &self,
        owners: &[Option<usize>],
        kind: Kind,
        (corner, turns): (usize, u8),
        ignored: &[Option<usize>],
    ) -> bool {
        let is_free = |cell: usize| owners[cell].is_none() || ignored.contains(&owners[cell]);
        let cells = self.cells_at(kind, corner, turns);
        self.hooks.accepts(kind.name, corner) && cells.is_some_and(|it| it.into_iter().all(is_free))
    }

    pub fn find_placement(&self, kind: Kind) -> Option<(usize, u8)> {
        let (claims, owners) = (self.claims(), self.owners());
        let mut all = (0..4).flat_map(|turns| (0..self.count).map(move |slot| (slot, turns)));
        all.find(|at| !claims.contains(&at.0) && self.takes_among(&owners, kind, *at, &[]))
    }

    pub fn find_empty_slot(&self) -> Option<usize> {
        let (claims, owners) = (self.claims(), self.owners());
        (0..self.usable()).find(|slot| owners[*slot].is_none() && !claims.contains(slot))
    }

    pub fn room(&self, number: usize, kind: Kind) -> u64 {
        let Pile { units, data, .. } = self.items[number].pile;
        let joinable = self.hooks.joinable_from.map_or(data == 0, |it| data >= it);
        let can_stack = joinable && self.items[number].pile.kind == kind;
        kind.max_stack.saturating_sub(units) * u64::from(can_stack)
    }

    fn top_up(&mut self, number: usize, kind: Kind, units: u64) -> u64 {
        let accepts = self.hooks.accepts(kind.name, self.items[number].corner);
        let taken = self.room(number, kind).min(units) * u64::from(accepts);
        self.items[number].pile.units += taken;
        taken
    }

    fn leave(&self, number: usize) -> Option<()> {
        ensure(self.hooks.may_leave(self.items[number].pile.kind.name))
    }

    fn stored(&self, turns: u8) -> u8 {
        self.width.map_or(0, |_| turns)
    }

    /// Takes any free cells, as the tree calls do.
    pub fn insert(&mut self, pile: Pile, corner: usize, turns: u8) -> Option<()> {
        ensure(self.takes(pile.kind, corner, turns, &[]))?;
        self.items.push(Placed {
            id: None,
            pile,
            corner,
            turns: self.stored(turns),
        });
        Some(())
    }

    fn take(&mut self, number: usize, units: u64) -> Option<()> {
        self.leave(number)?;
        let pile = &mut self.items[number].pile;
        pile.units = pile.units.checked_sub(units)?;
        Some(())
    }

    /// Ends a call.
    pub fn drop_empty_stacks(&mut self) {
        self.items.retain(|item| item.pile.units > 0);
    }

    pub fn add(&mut self, kind: Kind, units: u64) -> Option<()> {
        let mut left = units;
        for number in self.stacks(kind) {
            left -= self.top_up(number, kind, left);
        }
        while let Some((slot, turns)) = self.find_placement(kind).filter(|_| left > 0) {
            let (units, data) = (left.min(kind.max_stack), 0);
            self.insert(Pile { kind, units, data }, slot, turns)?;
            left -= units;
        }
        ensure(left < units)
    }

    pub fn remove(&mut self, kind: Kind, units: u64) -> Option<()> {
        let mut left = units;
        for number in self.stacks(kind) {
            let taken = self.items[number].pile.units.min(left);
            self.take(number, taken)?;
            left -= taken;
        }
        ensure(units > 0 && left == 0)
    }

    pub fn remove_from_slot(&mut self, slot: usize, units: u64) -> Option<()> {
        ensure(units > 0)?;
        self.take(self.at(slot)?, units)
    }

    pub fn place(&mut self, pile: Pile, slot: usize, turns: u8) -> Option<()> {
        ensure(self.at(slot).is_none() && pile.units <= pile.kind.max_stack)?;
        self.insert(pile, slot, turns)
    }

    pub fn move_item(&mut self, from: usize, to: usize, turns: u8) -> Option<()> {
        let (number, turns) = (self.at(from)?, self.stored(turns));
        ensure(from == to || self.at(to).is_none())?;
        let item = &self.items[number];
        let corner = if from == to { item.corner } else { to };
        if (corner, turns) != (item.corner, item.turns) {
            self.leave(number)?;
            ensure(self.takes(item.pile.kind, corner, turns, &[Some(number)]))?;
        }
        (self.items[number].corner, self.items[number].turns) = (corner, turns);
        Some(())
    }

    pub fn move_slot(&mut self, from: usize, to: usize) -> Option<()> {
        let source = self.at(from).filter(|_| from != to)?;
        let beneath = self.owners().get(to).copied().flatten();
        let Some(target) = beneath.filter(|it| *it != source) else {
            return self.move_item(from, to, self.turns_at(from));
        };
        let Pile { kind, units, data } = self.items[source].pile;
        if data == 0 && self.room(target, kind) > 0 {
            let joined = self.top_up(target, kind, units);
            return ensure(joined > 0).and(self.take(source, joined));
        }
        ensure(self.width.is_none())?;
        for (number, slot) in [(source, to), (target, from)] {
            self.leave(number)?;
            ensure(self.hooks.accepts(self.items[number].pile.kind.name, slot))?;
            self.items[number].corner = slot;
        }
        Some(())
    }

    pub fn set_slot(&mut self, slot: usize, pile: Option<Pile>, turns: Option<u8>) -> Option<()> {
        ensure(slot < self.count)?;
        let (old, turns) = (self.at(slot), turns.unwrap_or(self.turns_at(slot)));
        if let Some((number, pile)) = old.zip(pile)
            && self.items[number].pile.kind == pile.kind
        {
            self.move_item(slot, slot, turns)?;
            ensure(
                self.hooks
                    .accepts(pile.kind.name, self.items[number].corner),
            )?;
            if pile.units < self.items[number].pile.units {
                self.leave(number)?;
            }
            self.items[number].pile = pile;
            return Some(());
        }
        if let Some(number) = old {
            self.leave(number)?;
            self.items.remove(number);
        }
        pile.map_or(Some(()), |pile| self.insert(pile, slot, turns))
    }

    /// Every item keeps its column and row.
    pub fn resize(&mut self, count: usize, width: Option<usize>) -> Option<()> {
        let old_width = self.row_length();
        (self.count, self.width) = (count, width);
        let new_width = self.row_length();
        for item in &mut self.items {
            let (x, y) = (item.corner % old_width, item.corner / old_width);
            ensure(x < new_width)?;
            item.corner = y * new_width + x;
        }
        let is_inside = |it: &Placed| self.cells_at(it.pile.kind, it.corner, it.turns).is_some();
        ensure(self.items.iter().all(is_inside))
    }

    /// Gives each new item the id that `find` knows for its slot, which must never have been used.
    pub fn adopt_ids(&mut self, used: &mut BTreeSet<ItemId>, find: impl Fn(usize) -> ItemId) {
        for (slot, item) in self.claims().into_iter().zip(&mut self.items) {
            if item.id.is_none() {
                item.id = Some(find(slot));
                assert!(used.insert(find(slot)), "an id came back");
            }
        }
    }
}
