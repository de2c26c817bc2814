//! The getters and setters of the exports that say who reaches a backpack.

macro_rules! access_exports {
    ($class:ident, { $($accessors:tt)* }) => {
        super::hooks::signals_and_hooks!($class, {
            $($accessors)*

            #[func]
            fn get_auto_place(&self) -> bool {
                self.core.get().is_some_and(|it| it.0.takes_pick_ups())
            }

            #[func(gd_self)]
            fn set_auto_place(this: impl IntoGd<$class>, auto_place: bool) {
                Self::core_before_start(&this.into_gd()).set_takes_pick_ups(auto_place);
            }

            #[func]
            fn get_replicated(&self) -> bool {
                self.core.get().is_some_and(|it| it.0.is_replicated())
            }

            #[func(gd_self)]
            fn set_replicated(this: impl IntoGd<$class>, replicated: bool) {
                let Some(this) = threads::guard(this) else {
                    return;
                };
                let core = Self::core_before_start(&this);
                if replicated != core.is_replicated() {
                    core.set_replicated(replicated);
                    NodeHost::update_membership(&core, this.is_inside_tree());
                }
            }

            #[func]
            fn get_lootable(&self) -> bool {
                self.core.get().is_some_and(|it| it.0.is_lootable())
            }

            #[func(gd_self)]
            fn set_lootable(this: impl IntoGd<$class>, lootable: bool) {
                Self::core_before_start(&this.into_gd()).set_lootable(lootable);
            }

            #[func]
            fn get_visibility(&self) -> i64 {
                match self.core.get().map(|it| it.0.visibility()) {
                    Some(Visibility::All) | None => NsInventory::VISIBLE_TO_ALL,
                    Some(Visibility::Viewers) => NsInventory::VISIBLE_TO_VIEWERS,
                }
            }

            #[func(gd_self)]
            fn set_visibility(this: impl IntoGd<$class>, visibility: i64) {
                let Some(this) = threads::guard(this) else {
                    return;
                };
                let core = Self::core_before_start(&this);
                match visibility {
                    NsInventory::VISIBLE_TO_ALL => core.set_visibility(Visibility::All),
                    NsInventory::VISIBLE_TO_VIEWERS => core.set_visibility(Visibility::Viewers),
                    other => core.error(format!("there is no visibility {other}.")),
                }
            }

            #[func]
            fn get_search_seconds(&self) -> f64 {
                self.core.get().map_or(0.0, |it| it.0.search_seconds())
            }

            #[func(gd_self)]
            fn set_search_seconds(this: impl IntoGd<$class>, seconds: f64) {
                let core = Self::core_before_start(&this.into_gd());
                match seconds >= 0.0 {
                    true => core.set_search_seconds(seconds),
                    false => core.error(format!("search_seconds cannot be {seconds}.")),
                }
            }

            #[func]
            fn get_ignores_interest(&self) -> bool {
                self.core.get().is_some_and(|it| it.0.ignores_interest())
            }

            #[func(gd_self)]
            fn set_ignores_interest(this: impl IntoGd<$class>, ignores: bool) {
                Self::core_before_start(&this.into_gd()).set_ignores_interest(ignores);
            }

            #[func]
            fn get_inventory(&self) -> Gd<NsInventory> {
                NsInventory::of_owner(&self.core)
            }
        });
    };
}
pub(super) use access_exports;
