//! Keeps drops from pushing each other, at a cost that does not grow with a heap.
//!
//! A drop is on the same collision layer as the floor, since that is where a game's rays and areas
//! look. So two drops that come near are *linked*: the engine is told to let them through each other.
//! It still tests each linked pair, so only a few drops in one place stay on their layer. Those beneath
//! are on none, and need no links among themselves.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::buckets::{Buckets, CellBox};
use super::holds::Holds;

/// The drops in one cell that stay on their layer.
const MOST_ON_TOP: usize = 32;
/// The engine lets touching bodies sleep only all at once, which a heap that grows never does.
const STEPS_TO_REST: u8 = 15;
/// Half as long again as the engine takes to let a still body sleep.
const STEPS_TO_HOLD: u8 = 45;
/// With more links than this, a body is in a heap and not merely passing others.
const FEW_LINKS: usize = 8;
/// In cells. It bounds the work for a huge or fast body.
const LARGEST_RADIUS: f32 = 8.0;

/// The engine's names for one body.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct HeapKey {
    /// Its node.
    pub node: u64,
    /// In the physics engine, which still knows it when the node is half freed.
    pub body: u64,
}

/// What a body takes part in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HeapDepth {
    /// Everything, as its game has set it up.
    OnTop,
    /// It lands on floors, but is on no layer.
    Covered,
    /// Nothing: it is covered, and sleeps.
    Resting,
}

/// How a body moves in one physics step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HeapMotion {
    /// It falls, slides or rolls.
    Moving,
    /// It is simulated, but hardly moves.
    Still,
    /// It is not simulated, so this may be the last word of it.
    Asleep,
}

/// A world item's body, measured in cells that are a little larger than a usual item.
#[derive(Clone, Copy, Debug)]
pub struct HeapBody {
    /// Its physics world.
    pub world: u64,
    /// In 2D, the last is 0.
    pub centre: [f32; 3],
    /// How far from there it can reach before it is next heard of.
    pub radius: f32,
    /// See [`HeapMotion`].
    pub motion: HeapMotion,
    /// A level's author has put it there, perhaps on another such item, which must then bear it.
    pub is_placed: bool,
}

/// What the engine must do, in the order given.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HeapChange {
    /// Let two bodies through each other. The greater key comes first.
    Link(HeapKey, HeapKey),
    /// Undo that.
    Unlink(HeapKey, HeapKey),
    /// Give a body another depth. Each starts on top.
    Depth(HeapKey, HeapDepth),
    /// Make a body static, since it lies still and others keep it awake.
    Hold(HeapKey),
    /// Undo that.
    Release {
        /// The body.
        key: HeapKey,
        /// Nothing has happened to it meanwhile.
        is_asleep: bool,
    },
}

#[derive(Debug)]
struct HeapMember {
    /// The cell of its centre. A placed item counts in none.
    home: Option<CellBox>,
    /// It is linked with whatever it could hit in here.
    range: CellBox,
    depth: HeapDepth,
    still_steps: u8,
    links: BTreeSet<HeapKey>,
}

/// The drops of one cell.
#[derive(Debug, Default)]
struct Heap {
    on_top: usize,
    covered: usize,
    resting: BTreeSet<HeapKey>,
}

/// The bodies of all world items that this peer simulates.
#[derive(Debug, Default)]
pub struct Heaps {
    members: FxHashMap<HeapKey, HeapMember>,
    heaps: FxHashMap<CellBox, Heap>,
    on_top: Buckets<HeapKey>,
    covered: Buckets<HeapKey>,
    holds: Holds,
}

impl Heaps {
    /// For a body that has come, and for each step in which it is awake.
    pub fn update(&mut self, key: HeapKey, body: HeapBody) -> Vec<HeapChange> {
        let mut changes = Vec::from_iter(self.holds.release(key));
        changes.extend(self.place(key, body));
        let is_awake = |_: &&HeapMember| body.motion != HeapMotion::Asleep;
        if let Some(member) = self.members.get(&key).filter(is_awake) {
            self.holds.note_awake(&member.links);
            let is_still_on_top =
                member.depth == HeapDepth::OnTop && member.still_steps >= STEPS_TO_HOLD;
            if is_still_on_top && !body.is_placed && !member.links.is_empty() {
                self.holds.note_kept_awake(key);
            }
        }
        changes
    }

    /// Whether [`end_step`](Self::end_step) has nothing to do.
    pub fn is_idle(&self) -> bool {
        self.holds.is_idle()
    }

    /// Once for each physics step. The changes may be in any world.
    pub fn end_step(&mut self) -> Vec<HeapChange> {
        self.holds.end_step()
    }

    fn place(&mut self, key: HeapKey, body: HeapBody) -> Vec<HeapChange> {
        let radius = body.radius.abs().min(LARGEST_RADIUS);
        let range = CellBox::around(body.world, body.centre, radius);
        let home = (!body.is_placed).then(|| CellBox::around(body.world, body.centre, 0.0));
        let old = self.members.get(&key);
        let still_steps = match body.motion {
            HeapMotion::Moving => 0,
            HeapMotion::Still => old.map_or(0, |it| it.still_steps).saturating_add(1),
            HeapMotion::Asleep => u8::MAX,
        };
        // One that is woken must first find out whether there is still a floor.
        let is_woken = body.motion != HeapMotion::Asleep
            && old.is_some_and(|it| it.depth == HeapDepth::Resting);
        let still_steps = if is_woken { 0 } else { still_steps };
        let depth = self.choose_depth(old, home, still_steps >= STEPS_TO_REST);
        if let Some(member) = self.members.get_mut(&key)
            && (member.home, member.depth) == (home, depth)
            && member.range.contains(&range)
        {
            member.still_steps = still_steps;
            return Vec::new();
        }
        let (mut changes, old) = (Vec::new(), self.take_out(key));
        let old_home = old.as_ref().and_then(|it| it.home);
        let (old_depth, links) = old.map_or((HeapDepth::OnTop, BTreeSet::new()), |it| {
            (it.depth, it.links)
        });
        let member = HeapMember {
            home,
            range,
            depth,
            still_steps,
            links,
        };
        self.put_in(key, member, old_depth, &mut changes);
        self.uncover_one(old_home, &mut changes);
        changes
    }

    /// For a body that has gone, or is no longer simulated here. It is left as it came.
    pub fn remove(&mut self, key: HeapKey) -> Vec<HeapChange> {
        let mut changes = Vec::from_iter(self.holds.release(key));
        if let Some(member) = self.take_out(key) {
            self.relink(key, &member.links, &BTreeSet::new(), &mut changes);
            if member.depth != HeapDepth::OnTop {
                changes.push(HeapChange::Depth(key, HeapDepth::OnTop));
            }
            self.uncover_one(member.home, &mut changes);
        }
        changes
    }

    /// Whether a body may go unheard for some steps: it is not covered, and few others are near.
    pub fn is_in_the_open(&self, key: HeapKey) -> bool {
        (self.members.get(&key))
            .is_none_or(|it| it.depth == HeapDepth::OnTop && it.links.len() <= FEW_LINKS)
    }

    fn choose_depth(
        &self,
        old: Option<&HeapMember>,
        home: Option<CellBox>,
        is_at_rest: bool,
    ) -> HeapDepth {
        let heap_at = |home: Option<CellBox>| self.heaps.get(&home?);
        let has_room = heap_at(home).is_none_or(|heap| heap.on_top < MOST_ON_TOP);
        let is_on_top = match old {
            Some(old) if old.depth == HeapDepth::OnTop => old.home == home || has_room,
            // In a crowd that falls together, each one that came up would need links with all the rest.
            Some(old) if !is_at_rest => {
                has_room && heap_at(old.home).is_none_or(|heap| heap.covered <= MOST_ON_TOP)
            }
            _ => has_room,
        };
        match (is_on_top, is_at_rest) {
            (true, _) => HeapDepth::OnTop,
            (false, false) => HeapDepth::Covered,
            (false, true) => HeapDepth::Resting,
        }
    }

    /// Fills a place on top that may have become free.
    fn uncover_one(&mut self, home: Option<CellBox>, changes: &mut Vec<HeapChange>) {
        let heap = home.and_then(|home| self.heaps.get(&home));
        let next = (heap.filter(|it| it.on_top < MOST_ON_TOP)).and_then(|it| it.resting.last());
        if let Some(key) = next.copied()
            && let Some(mut member) = self.take_out(key)
        {
            member.depth = HeapDepth::OnTop;
            self.put_in(key, member, HeapDepth::Resting, changes);
        }
    }

    /// Takes it out of the indexes. Its links stay.
    fn take_out(&mut self, key: HeapKey) -> Option<HeapMember> {
        let member = self.members.remove(&key)?;
        if let Some(buckets) = self.buckets_at(member.depth) {
            buckets.remove(key, member.range);
        }
        if let Some(home) = member.home
            && let Some(heap) = self.heaps.get_mut(&home)
        {
            match member.depth {
                HeapDepth::OnTop => heap.on_top -= 1,
                HeapDepth::Covered => heap.covered -= 1,
                HeapDepth::Resting => drop(heap.resting.remove(&key)),
            }
            if heap.on_top + heap.covered + heap.resting.len() == 0 {
                self.heaps.remove(&home);
            }
        }
        Some(member)
    }

    fn put_in(
        &mut self,
        key: HeapKey,
        mut member: HeapMember,
        old_depth: HeapDepth,
        changes: &mut Vec<HeapChange>,
    ) {
        let links = self.within_reach(&member);
        self.relink(key, &member.links, &links, changes);
        member.links = links;
        // Last, since a change of links wakes a body.
        if member.depth != old_depth {
            changes.push(HeapChange::Depth(key, member.depth));
        }
        if let Some(buckets) = self.buckets_at(member.depth) {
            buckets.insert(key, member.range);
        }
        if let Some(home) = member.home {
            let heap = self.heaps.entry(home).or_default();
            match member.depth {
                HeapDepth::OnTop => heap.on_top += 1,
                HeapDepth::Covered => heap.covered += 1,
                HeapDepth::Resting => drop(heap.resting.insert(key)),
            }
        }
        self.members.insert(key, member);
    }

    /// The bodies that it could push, or be pushed by.
    fn within_reach(&self, member: &HeapMember) -> BTreeSet<HeapKey> {
        let indexes: &[_] = match member.depth {
            HeapDepth::OnTop => &[&self.on_top, &self.covered],
            HeapDepth::Covered => &[&self.on_top],
            HeapDepth::Resting => &[],
        };
        let needs_link = |other: &HeapMember| {
            other.range.meets(&member.range) && (other.home.is_some() || member.home.is_some())
        };
        let near = indexes.iter().flat_map(|it| it.near(member.range));
        near.filter(|key| self.members.get(key).is_some_and(needs_link))
            .collect()
    }

    fn relink(
        &mut self,
        key: HeapKey,
        old: &BTreeSet<HeapKey>,
        new: &BTreeSet<HeapKey>,
        changes: &mut Vec<HeapChange>,
    ) {
        for &other in old.symmetric_difference(new) {
            let Some(HeapMember { links, .. }) = self.members.get_mut(&other) else {
                continue;
            };
            let (greater, lesser) = (key.max(other), key.min(other));
            if links.remove(&key) {
                changes.push(HeapChange::Unlink(greater, lesser));
            } else {
                links.insert(key);
                changes.push(HeapChange::Link(greater, lesser));
            }
        }
    }

    fn buckets_at(&mut self, depth: HeapDepth) -> Option<&mut Buckets<HeapKey>> {
        match depth {
            HeapDepth::OnTop => Some(&mut self.on_top),
            HeapDepth::Covered => Some(&mut self.covered),
            HeapDepth::Resting => None,
        }
    }
}
