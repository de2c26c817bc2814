//! What an inventory does beside holding items, as a station or a vendor does.

use std::any::Any;
use std::rc::Rc;

use super::{Inventory, Portion};
use crate::item::Location;
use crate::refusal::{Refusal, require};
use crate::tree::{Edit, OwnFields, OwnState};

/// Its state is the inventory's [`OwnState`], and so is undone, sent and saved with the items.
#[allow(unused_variables)]
pub(crate) trait Service: Any {
    /// Whether `portion` may be put on one of the root's grids.
    fn check_entry(
        &self,
        inventory: &Inventory,
        portion: &Portion,
        grid: u16,
    ) -> Result<(), Refusal> {
        Ok(())
    }

    /// Whether each grid of the root has a purpose, so that a sort moves nothing to another.
    fn keeps_grids_apart(&self) -> bool {
        false
    }

    /// The game time at which it has something to do.
    fn due(&self, state: &OwnState) -> Option<f64>;

    /// Does what is due by `now`, and lets spoil what has spoiled meanwhile.
    fn wake(&self, inventory: &Inventory, now: f64) -> Result<(), Refusal>;

    /// The state, with anything that only the service knows yet.
    fn state_to_save(&self, state: OwnState) -> OwnState {
        state
    }
}

impl Inventory {
    pub(crate) fn service_as<T: Service>(&self) -> Option<Rc<T>> {
        let service: Rc<dyn Any> = self.service()?;
        service.downcast().ok()
    }

    pub(crate) fn start_service(&self, service: Rc<dyn Service>) -> Result<(), Refusal> {
        require(!self.has_service(), Refusal::Conflict)?;
        self.set_service(Some(service));
        self.join_clock();
        Ok(())
    }

    pub(crate) fn end_service(&self, service: &dyn Service) {
        if self
            .service()
            .is_some_and(|it| std::ptr::addr_eq(&*it, service))
        {
            self.set_service(None);
            self.join_clock();
        }
    }

    #[inline(always)]
    pub(crate) fn check_service_entry(
        &self,
        portion: &Portion,
        location: &Location,
    ) -> Result<(), Refusal> {
        match self.has_service() {
            true => self.ask_service(portion, location),
            false => Ok(()),
        }
    }

    #[inline(never)]
    fn ask_service(&self, portion: &Portion, location: &Location) -> Result<(), Refusal> {
        match (self.service(), location.spot()) {
            (Some(service), Some(spot)) if location.parent.is_root() && !portion.is_forced => {
                service.check_entry(self, portion, spot.grid)
            }
            _ => Ok(()),
        }
    }

    /// The grid that a sort must leave an item on, if there is one.
    #[inline]
    pub(crate) fn binding_grid(&self, location: &Location) -> Option<u16> {
        let is_bound = self.service()?.keeps_grids_apart() && location.parent.is_root();
        Some(location.spot().filter(|_| is_bound)?.grid)
    }

    pub(crate) fn own_state_to_save(&self) -> OwnState {
        let state = self.tree().own_state().clone();
        match self.service() {
            Some(service) => service.state_to_save(state),
            None => state,
        }
    }

    pub(crate) fn change_own_state(
        &self,
        change: impl FnOnce(&mut OwnFields),
    ) -> Result<(), Refusal> {
        self.change(|| {
            let mut state = self.tree().own_state().clone();
            state.change(change);
            super::write(
                self,
                Edit {
                    own_state: Some(state),
                    ..Edit::default()
                },
            )
        })
    }
}
