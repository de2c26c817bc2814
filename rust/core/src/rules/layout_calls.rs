//! Resetting and resizing.

use crate::commit::{self, Inventory};
use crate::item::ItemId;
use crate::refusal::Refusal;
use crate::tree::{Edit, Layout, Slots};

impl Inventory {
    /// Destroys what is in the numbered slots, and lays out new ones. No hook is asked.
    pub fn reset_slots(&self, slots: Slots) -> Result<(), Refusal> {
        self.change(|| {
            let tree = self.tree();
            let mut edit = Edit::default();
            for item in tree.children(ItemId::ROOT) {
                if item.location.numbered_spot().is_some() {
                    edit.remove_whole(&tree, item.id);
                }
            }
            let fittings = tree.layout().fittings.clone();
            edit.layout = Some(Box::new(Layout { slots, fittings }));
            drop(tree);
            commit::write(self, edit)
        })
    }

    /// Changes the layout if every item can stay where it is.
    pub fn set_layout(&self, layout: Layout) -> Result<(), Refusal> {
        self.change(|| self.write_layout(layout))
    }

    /// As [`set_layout`](Self::set_layout), and also on a client until the server's state arrives:
    /// a scene sets its exports on every peer.
    pub fn configure(&self, layout: Layout) -> Result<(), Refusal> {
        if self.is_replica() {
            return self.set_layout(layout);
        }
        // A save replaces the numbered slots, and nothing else of the layout.
        let write = || commit::atomically(|| self.write_layout(layout.clone()));
        let is_same_size = layout.slots == self.tree().layout().slots;
        match is_same_size {
            true => self.set_up(write),
            false => write(),
        }
    }

    fn write_layout(&self, layout: Layout) -> Result<(), Refusal> {
        let edit = Edit {
            layout: Some(Box::new(layout)),
            ..Edit::default()
        };
        // Whether a slot has gone or a grid has shrunk, an item is left without its place.
        commit::write_checked(self, edit).map_err(|refusal| match refusal {
            Refusal::Invalid | Refusal::NotAllowed => Refusal::NoRoom,
            other => other,
        })
    }
}
