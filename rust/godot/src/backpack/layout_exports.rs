//! The getters and setters of the exports that make up a backpack's layout.

macro_rules! layout_exports {
    ($class:ident, { $($accessors:tt)* }) => {
        super::start_exports::start_exports!($class, {
            /// The number of slots.
            #[func]
            fn get_slot_count(&self) -> i64 {
                self.core.get().map_or(0, |it| it.0.tree().slot_count() as i64)
            }

            #[func(gd_self)]
            fn set_slot_count(this: impl IntoGd<$class>, count: i64) {
                layout::configure(&Self::core_before_start(&this.into_gd()), "slot_count", |layout| {
                    layout.slots = layout.slots.with_count(count)?;
                    Ok(())
                });
            }

            $($accessors)*

            #[func]
            fn get_equipment_slots(&self) -> ExportedArray<StringName> {
                self.arrays_for_script().equipment_slots
            }

            #[func(gd_self)]
            fn set_equipment_slots(this: impl IntoGd<$class>, equipment_slots: ExportedArray<StringName>) {
                Self::set_arrays(this.into_gd(), "equipment_slots", |arrays| arrays.equipment_slots = equipment_slots);
            }

            #[func]
            fn get_slot_filters(&self) -> layout::FiltersBySlot {
                if self.core.get().is_some() {
                    self.arrays.with(|arrays| {
                        arrays.slot_filters.get_or_init(Default::default);
                    });
                }
                let filters = self.arrays_for_script().slot_filters;
                filters.into_inner().unwrap_or_default()
            }

            #[func(gd_self)]
            fn set_slot_filters(this: impl IntoGd<$class>, slot_filters: layout::FiltersBySlot) {
                let Some(this) = threads::guard(this) else {
                    return;
                };
                let core = Self::core_before_start(&this);
                if !core.is_replica() || core.done(core.check_writable()) {
                    let filters = slot_filters.into();
                    Self::set_arrays(this, "slot_filters", |arrays| arrays.slot_filters = filters);
                }
            }

            #[func]
            fn get_spoil_rate(&self) -> f64 {
                self.core.get().map_or(0.0, |it| it.0.tree().layout().fittings.spoil_rate.get())
            }

            #[func(gd_self)]
            fn set_spoil_rate(this: impl IntoGd<$class>, rate: f64) {
                layout::configure(&Self::core_before_start(&this.into_gd()), "spoil_rate", |layout| {
                    layout.fittings.spoil_rate = rate.max(0.0).into();
                    Ok(())
                });
            }

            #[func]
            fn get_extra_grids(&self) -> ExportedArray<Vector2i> {
                self.arrays_for_script().extra_grids
            }

            #[func(gd_self)]
            fn set_extra_grids(this: impl IntoGd<$class>, extra_grids: ExportedArray<Vector2i>) {
                Self::set_arrays(this.into_gd(), "extra_grids", |arrays| arrays.extra_grids = extra_grids);
            }

            #[func]
            fn get_max_weight(&self) -> f64 {
                let limit = self.core.get().and_then(|it| it.0.tree().layout().fittings.max_weight);
                limit.unwrap_or_default().into()
            }

            #[func(gd_self)]
            fn set_max_weight(this: impl IntoGd<$class>, limit: f64) {
                layout::configure(&Self::core_before_start(&this.into_gd()), "max_weight", |layout| {
                    layout.fittings.max_weight = Weight::limit(limit);
                    Ok(())
                });
            }

            #[func]
            fn get_enforce_weight(&self) -> bool {
                self.core.get().is_some_and(|it| it.0.tree().layout().fittings.enforce_weight)
            }

            #[func(gd_self)]
            fn set_enforce_weight(this: impl IntoGd<$class>, enforce: bool) {
                layout::configure(&Self::core_before_start(&this.into_gd()), "enforce_weight", |layout| {
                    layout.fittings.enforce_weight = enforce;
                    Ok(())
                });
            }
        });

        impl $class {
            /// A script that gets an array may append to it, so the next call looks at them again.
            fn arrays_for_script(&self) -> layout::LayoutArrays {
                if self.core.get().is_none() {
                    return layout::LayoutArrays::default();
                }
                let host = NodeHost::of(&self.core.0).filter(|host| !host.has_postponed());
                if !self.has_started.get() {
                    // It must get the arrays that the node keeps.
                    self.arrays.with(|_| ());
                }
                if let Some(host) = host.filter(|_| !self.has_started.get()) {
                    let this = self.to_gd();
                    host.postpone(move || Self::set_arrays(this, layout::LayoutArrays::NAMES, |_| {}));
                }
                self.current_arrays()
            }

            fn current_arrays(&self) -> layout::LayoutArrays {
                let is_authoring = !self.has_started.get() && !self.core.0.is_replica();
                let arrays = self.arrays.get();
                if is_authoring { arrays } else { arrays.in_force(&self.core.0) }
            }

            fn set_arrays(this: Gd<Self>, property: &str, change: impl FnOnce(&mut layout::LayoutArrays)) {
                let Some(this) = threads::guard(this) else {
                    return;
                };
                let mut arrays = this.bind().current_arrays();
                let old_filters = arrays.slot_filters.clone();
                change(&mut arrays);
                this.bind().arrays.set(arrays.clone());
                // A refused change runs no handler, so the node is still there.
                if !arrays.apply(&Self::core_before_start(&this), property) {
                    arrays.slot_filters = old_filters;
                    this.bind().arrays.set(arrays);
                }
            }
        }
    };
}
pub(super) use layout_exports;
