//! A disk that fails at a chosen step, and that forgets what was not synced when its power goes.

use std::any::Any;
use std::collections::BTreeMap;
use std::io::{self, ErrorKind};
use std::sync::{Arc, Mutex, MutexGuard};

use ns_backpack_core::Storage;

/// What goes wrong at one step.
#[derive(Clone, Copy, Debug)]
pub struct Fault {
    /// Counted from 0, from when the fault is set.
    pub step: usize,
    /// The step happens although it reports a failure. A write gets half way.
    pub has_effect: bool,
    /// No later step happens either, as when the process has died or the disk stays full.
    pub is_lasting: bool,
}

impl Fault {
    pub fn all(steps: usize) -> impl Iterator<Item = Self> {
        (0..4 * steps).map(|number| Self {
            step: number / 4,
            has_effect: number & 1 != 0,
            is_lasting: number & 2 != 0,
        })
    }
}

/// Names lead to contents by number, so that a write is seen under every name that it may have.
type Names = BTreeMap<String, usize>;

#[derive(Clone)]
struct NameChange {
    removed: Option<String>,
    added: Option<(String, usize)>,
}

impl NameChange {
    fn apply(&self, names: &mut Names) {
        if let Some(name) = &self.removed {
            names.remove(name);
        }
        names.extend(self.added.clone());
    }
}

#[derive(Clone, Default)]
struct State {
    contents: Vec<Vec<u8>>,
    names: Names,
    synced_names: Names,
    unsynced: Vec<NameChange>,
    fault: Option<Fault>,
    steps: usize,
    writes: usize,
}

impl State {
    fn change(&mut self, removed: Option<&str>, added: Option<(&str, usize)>) {
        let change = NameChange {
            removed: removed.map(String::from),
            added: added.map(|(name, number)| (name.into(), number)),
        };
        change.apply(&mut self.names);
        self.unsynced.push(change);
    }

    fn find(&self, name: &str) -> io::Result<usize> {
        Ok(*self.names.get(name).ok_or(ErrorKind::NotFound)?)
    }
}

#[derive(Clone, Default)]
pub struct Disk(Arc<Mutex<State>>);

impl Disk {
    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap()
    }

    /// Another disk in the same state.
    pub fn fork(&self) -> Self {
        Self(Arc::new(Mutex::new(self.state().clone())))
    }

    pub fn set_fault(&self, fault: Option<Fault>) {
        let mut state = self.state();
        (state.fault, state.steps) = (fault, 0);
    }

    pub fn fill_up(&self) {
        self.set_fault(Some(Fault {
            step: 0,
            has_effect: false,
            is_lasting: true,
        }));
    }

    /// The steps since the last [`set_fault`](Self::set_fault).
    pub fn steps(&self) -> usize {
        self.state().steps
    }

    pub fn writes(&self) -> usize {
        self.state().writes
    }

    pub fn names(&self) -> Vec<String> {
        self.state().names.keys().cloned().collect()
    }

    /// All that a power cut can leave: each unsynced change of a name is kept or lost on its own.
    pub fn after_power_cut(&self) -> Vec<Self> {
        let state = self.state();
        let survivor = |kept: u32| {
            let mut names = state.synced_names.clone();
            let changes = state.unsynced.iter().enumerate();
            for (_, change) in changes.filter(|(index, _)| kept >> index & 1 == 1) {
                change.apply(&mut names);
            }
            Self(Arc::new(Mutex::new(State {
                contents: state.contents.clone(),
                synced_names: names.clone(),
                names,
                ..State::default()
            })))
        };
        (0..1 << state.unsynced.len()).map(survivor).collect()
    }

    /// `effect` is told whether the step is going to fail.
    fn step(&self, effect: impl FnOnce(&mut State, bool) -> io::Result<()>) -> io::Result<()> {
        let mut state = self.state();
        let step = state.steps;
        state.steps += 1;
        let strikes = |it: &Fault| it.step == step || (it.is_lasting && it.step < step);
        let Some(fault) = state.fault.filter(strikes) else {
            return effect(&mut state, false);
        };
        if fault.has_effect && fault.step == step {
            let _ = effect(&mut state, true);
        }
        Err(io::Error::new(ErrorKind::StorageFull, "the disk is full"))
    }
}

impl Storage for Disk {
    fn read(&self, name: &str, most_bytes: usize) -> io::Result<Option<Vec<u8>>> {
        let state = self.state();
        let bytes = state.names.get(name).map(|at| &state.contents[*at]);
        Ok(bytes.map(|bytes| bytes[..bytes.len().min(most_bytes + 1)].to_vec()))
    }

    fn write(&self, name: &str, bytes: &[u8]) -> io::Result<()> {
        self.step(|state, is_torn| {
            let number = state.find(name).unwrap_or(state.contents.len());
            if number == state.contents.len() {
                state.contents.push(Vec::new());
                state.change(None, Some((name, number)));
            }
            state.contents[number] = bytes[..bytes.len() >> u8::from(is_torn)].to_vec();
            state.writes += 1;
            Ok(())
        })
    }

    fn rename(&self, from: &str, to: &str) -> io::Result<()> {
        self.step(|state, _| {
            let number = state.find(from)?;
            state.change(Some(from), Some((to, number)));
            Ok(())
        })
    }

    fn remove(&self, name: &str) -> io::Result<()> {
        self.step(|state, _| state.find(name).map(|_| state.change(Some(name), None)))
    }

    fn sync(&self) -> io::Result<()> {
        self.step(|state, _| {
            state.synced_names = state.names.clone();
            state.unsynced.clear();
            Ok(())
        })
    }

    fn lock(&self) -> io::Result<Box<dyn Any>> {
        self.step(|_, _| Ok(()))?;
        Ok(Box::new(()))
    }

    fn describe(&self, name: &str) -> String {
        format!("disk/{name}")
    }
}
