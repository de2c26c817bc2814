//! One inventory as one player sees it.

use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};

use rustc_hash::FxHashSet;

use super::Prediction;
use super::effects::Effects;
use crate::access::Agent;
use crate::commit::{self, Change, Inventory, Observer};
use crate::item::ItemId;
use crate::tree::Edit;

pub(super) struct Mirror {
    pub original: Inventory,
    pub copy: Inventory,
    prediction: Weak<Prediction>,
    /// The items that the original has changed since they were copied.
    changed: RefCell<FxHashSet<ItemId>>,
    is_stale: Cell<bool>,
    needs_everything: Cell<bool>,
    /// It was last copied from an inventory that hides items.
    is_searched: Cell<bool>,
}

impl Mirror {
    pub fn new(agent: &Agent, original: &Inventory) -> Rc<Self> {
        let copy = agent.host().make_mirror(original);
        copy.set_replicated(false);
        copy.set_lootable(false);
        copy.make_read_only();
        copy.sharing().original.get_or_init(|| original.clone());
        let mirror = Rc::new(Self {
            original: original.clone(),
            copy,
            prediction: Rc::downgrade(&agent.0.prediction),
            changed: RefCell::default(),
            is_stale: Cell::new(true),
            needs_everything: Cell::new(true),
            is_searched: Cell::new(false),
        });
        original.observe(Rc::<Self>::downgrade(&mirror));
        mirror
    }

    /// Gives a new one the original's present state, where it cannot catch up before it is read.
    pub fn fill(&self, agent: &Agent) {
        let layout = self.original.tree().layout().clone();
        let items = self.original.items_found_by(std::slice::from_ref(agent));
        let mut edit = Edit::replacing(&self.copy.tree(), layout, items);
        edit.own_state = Some(self.original.tree().own_state().clone());
        let _ = self.copy.apply(&mut edit);
    }

    pub fn is_stale(&self) -> bool {
        self.is_stale.get()
    }

    /// Within the rehearsal, the edit that makes the copy like the original. `effects` are those that
    /// it shows, and those that it is going to.
    pub fn catch_up(&self, agent: &Agent, effects: [&Effects; 2]) -> Option<Edit> {
        let mut effects = effects
            .into_iter()
            .filter_map(|it| it.on(&self.original))
            .peekable();
        if !self.is_stale.take() && effects.peek().is_none() {
            return None;
        }
        let (tree, mut ids) = (self.original.tree(), self.changed.take());
        let is_searched = self.original.needs_search();
        let mut edit = Edit::default();
        if self.needs_everything.take() | self.is_searched.replace(is_searched) | is_searched {
            let items = self.original.items_found_by(std::slice::from_ref(agent));
            edit = Edit::replacing(&self.copy.tree(), tree.layout().clone(), items);
            edit.overflow = Some(if is_searched {
                Default::default()
            } else {
                tree.overflow().clone()
            });
        } else {
            ids.extend(effects.flat_map(|it| &it.items).map(|(id, _)| *id));
            let (copy, mut ids) = (self.copy.tree(), Vec::from_iter(ids));
            ids.retain(|id| copy.item(*id) != tree.item(*id));
            ids.sort_unstable();
            edit.items
                .extend(ids.into_iter().map(|id| (id, tree.item(id).cloned())));
        }
        edit.own_state = Some(tree.own_state().clone());
        Some(edit)
    }

    pub fn show(&self, edit: Option<Edit>) {
        let write = |edit| {
            self.copy
                .regardless_of_save(|| commit::write(&self.copy, edit))
        };
        // Game code may be reading the copy.
        if edit.is_some_and(|edit| write(edit).is_err()) {
            self.is_stale.set(true);
            self.needs_everything.set(true);
        }
    }
}

impl Drop for Mirror {
    fn drop(&mut self) {
        self.copy.close();
        self.copy.host().discarded();
    }
}

impl Observer for Mirror {
    fn committed(&self, commit: &[Change], index: usize) {
        let change = &commit[index];
        if change.old_layout.is_some() || change.old_overflow.is_some() {
            self.needs_everything.set(true);
        }
        self.changed
            .borrow_mut()
            .extend(change.items.iter().map(|it| it.id));
        self.is_stale.set(true);
        if let Some(prediction) = self.prediction.upgrade() {
            prediction.invalidate();
            prediction.update_soon();
        }
    }

    fn audience_changed(&self) {
        if self.is_searched.get() || self.original.needs_search() {
            self.is_stale.set(true);
            self.prediction.upgrade().inspect(|it| it.invalidate());
        }
    }
}

impl Inventory {
    /// The inventory that a [predicted](Agent::predicted) one shows. Any other is its own original.
    pub fn original(&self) -> Self {
        self.sharing().original.get().unwrap_or(self).clone()
    }
}
