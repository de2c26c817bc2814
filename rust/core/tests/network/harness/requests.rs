//! Requests in one line. A [`Peer`] looks up its own inventories by name.

use ns_backpack_core::*;

use super::Peer;

type Wish = Request<Inventory>;

impl Peer {
    pub fn moving(&self, source: &str, id: ItemId, target: &str, location: Location) -> Wish {
        self.splitting(source, id, None, target, location)
    }

    pub fn splitting(
        &self,
        source: &str,
        id: ItemId,
        units: Option<u64>,
        target: &str,
        location: Location,
    ) -> Wish {
        Request::from(request::Move {
            source: self.inventory(source),
            id,
            units,
            target: self.inventory(target),
            location,
        })
    }

    pub fn swapping(&self, source: &str, id: ItemId, target: &str, other: ItemId) -> Wish {
        Request::from(request::Swap {
            source: self.inventory(source),
            id,
            target: self.inventory(target),
            other,
            aim: None,
        })
    }

    pub fn transferring(&self, source: &str, id: ItemId, target: &str) -> Wish {
        Request::from(request::Transfer {
            source: self.inventory(source),
            id,
            units: None,
            target: self.inventory(target),
        })
    }

    pub fn sorting(&self, target: &str, parent: ItemId) -> Wish {
        Request::from(request::Sort {
            options: SortOptions::default(),
            target: self.inventory(target),
            parent,
            mode: SortMode::Size,
        })
    }

    pub fn transferring_all(&self, source: &str, target: &str, only_matching: bool) -> Wish {
        Request::from(request::TransferAll {
            source: self.inventory(source),
            target: self.inventory(target),
            only_matching,
        })
    }

    pub fn pinning(&self, source: &str, id: ItemId, is_pinned: bool) -> Wish {
        let source = self.inventory(source);
        Request::from(request::Pin {
            source,
            id,
            is_pinned,
        })
    }

    pub fn folding(&self, source: &str, id: ItemId, is_folded: bool) -> Wish {
        let source = self.inventory(source);
        Request::from(request::Fold {
            source,
            id,
            is_folded,
        })
    }

    pub fn reloading(&self, source: &str, gun: ItemId) -> Wish {
        let source = self.inventory(source);
        Request::from(request::Reload { source, gun })
    }

    pub fn unloading(&self, source: &str, id: ItemId) -> Wish {
        let source = self.inventory(source);
        Request::from(request::Unload { source, id })
    }

    pub fn opening(&self, target: &str) -> Wish {
        let target = self.inventory(target);
        Request::from(request::Open { target })
    }

    pub fn closing(&self, target: &str) -> Wish {
        let target = self.inventory(target);
        Request::from(request::CloseOne { target })
    }

    pub fn calling_off(&self, request: Option<RequestNumber>) -> Wish {
        Request::from(request::Cancel { request })
    }

    pub fn picking_up(&self, source: &str) -> Wish {
        let source = self.inventory(source);
        Request::from(request::PickUp { source })
    }

    pub fn dropping(&self, source: &str, id: ItemId, units: Option<u64>) -> Wish {
        let source = self.inventory(source);
        Request::from(request::Drop { source, id, units })
    }

    pub fn acting(&self, action: &str, source: &str, id: ItemId, args: Data) -> Wish {
        Request::from(request::Action {
            action: action.into(),
            source: Some(self.inventory(source)),
            id,
            args,
        })
    }

    /// Every kind of request that names an item of `source`.
    pub fn all_requests_for(&self, source: &str, id: ItemId, target: &str) -> Vec<Wish> {
        let corner = || crate::common::cell(ItemId::ROOT, 0, 0);
        vec![
            self.moving(source, id, target, corner()),
            self.splitting(source, id, Some(1), target, corner()),
            self.swapping(source, id, source, id),
            self.transferring(source, id, target),
            self.sorting(source, id),
            self.reloading(source, id),
            self.unloading(source, id),
            self.pinning(source, id, false),
            self.folding(source, id, true),
            self.dropping(source, id, None),
            self.acting("use", source, id, Data::default()),
        ]
    }
}
