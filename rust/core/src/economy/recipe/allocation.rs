//! Shares supplies out among needs that compete for them: a maximum flow.
//!
//! A supply that has been taken may be handed on to another need, but is never given back. So the
//! supplies that are offered first are the ones that are spent, and none is refused while any way of
//! sharing could use it.

use std::collections::VecDeque;

/// A need can pass the supply at this position of its list on to another need.
#[derive(Clone, Copy)]
struct Handover {
    from: usize,
    position: usize,
}

pub(super) struct Allocation<'a> {
    /// For each supply, the needs that it can meet.
    fits: &'a [Vec<usize>],
    /// For each need, the units that it still lacks.
    lacking: Vec<u64>,
    /// For each need, its supplies with their units.
    held: Vec<Vec<(usize, u64)>>,
    /// The needs that cannot make room for anything, so that no search visits them twice.
    is_stuck: Vec<bool>,
}

impl<'a> Allocation<'a> {
    /// At first nothing is asked for.
    pub fn new(fits: &'a [Vec<usize>], needs: usize) -> Self {
        Self {
            fits,
            lacking: vec![0; needs],
            held: vec![Vec::new(); needs],
            is_stuck: vec![false; needs],
        }
    }

    pub fn ask(&mut self, need: usize, units: u64) {
        self.lacking[need] += units;
        self.is_stuck.fill(false);
    }

    pub fn is_met(&self) -> bool {
        self.lacking.iter().all(|units| *units == 0)
    }

    /// A need's supplies with their units. A supply may be listed more than once.
    pub fn held_by(&self, need: usize) -> impl Iterator<Item = (usize, u64)> {
        self.held[need]
            .iter()
            .copied()
            .filter(|(_, units)| *units > 0)
    }

    /// Each need with each of its supplies and their units.
    pub fn shares(&self) -> impl Iterator<Item = (usize, usize, u64)> {
        let of_need = move |need| {
            self.held_by(need)
                .map(move |(supply, units)| (need, supply, units))
        };
        (0..self.held.len()).flat_map(of_need)
    }

    /// Gives up to `units` of a supply to the needs that lack them. Tells how many were taken.
    pub fn give(&mut self, supply: usize, units: u64) -> u64 {
        let mut left = units;
        for &need in &self.fits[supply] {
            let taken = left.min(self.lacking[need]);
            if taken > 0 {
                self.lacking[need] -= taken;
                self.held[need].push((supply, taken));
                left -= taken;
            }
        }
        units - left
    }

    /// Like [`give`](Self::give), but also to needs that can pass on what they have.
    pub fn rearrange_for(&mut self, supply: usize, units: u64) -> u64 {
        let mut left = units - self.give(supply, units);
        while left > 0
            && let Some((last, reached_by)) = self.find_chain(supply)
        {
            let chain = || std::iter::successors(reached_by[last], |step| reached_by[step.from]);
            let passable = chain().map(|step| self.held[step.from][step.position].1);
            let moved = passable.fold(left.min(self.lacking[last]), u64::min);
            let mut receiver = last;
            for Handover { from, position } in chain() {
                self.held[from][position].1 -= moved;
                let passed = self.held[from][position].0;
                self.held[receiver].push((passed, moved));
                receiver = from;
            }
            self.held[receiver].push((supply, moved));
            self.lacking[last] -= moved;
            left -= moved;
        }
        units - left
    }

    /// A need that lacks units, and how each need on the shortest way to it was reached.
    fn find_chain(&mut self, supply: usize) -> Option<(usize, Vec<Option<Handover>>)> {
        let starts = self.fits[supply].iter().copied();
        let mut queue: VecDeque<_> = starts.filter(|need| !self.is_stuck[*need]).collect();
        queue.front()?;
        let (mut is_seen, mut reached_by) = (self.is_stuck.clone(), vec![None; self.held.len()]);
        queue.iter().for_each(|need| is_seen[*need] = true);
        while let Some(from) = queue.pop_front() {
            // The newest first, which is the one that was least wanted.
            let held = self.held[from].iter().enumerate().rev();
            for (position, (passed, _)) in held.filter(|(_, (_, units))| *units > 0) {
                for &need in &self.fits[*passed] {
                    if std::mem::replace(&mut is_seen[need], true) {
                        continue;
                    }
                    reached_by[need] = Some(Handover { from, position });
                    if self.lacking[need] > 0 {
                        return Some((need, reached_by));
                    }
                    queue.push_back(need);
                }
            }
        }
        self.is_stuck = is_seen;
        None
    }
}
