//! The getters and setters of the exports that say what a new backpack holds.

macro_rules! start_exports {
    ($class:ident, { $($accessors:tt)* }) => {
        super::access_exports::access_exports!($class, {
            $($accessors)*

            #[func]
            fn get_start_items(&self) -> start::StartItems {
                let items = self.core.get().map(|_| self.contents.with(|it| it.items.clone()));
                items.unwrap_or_default()
            }

            #[func(gd_self)]
            fn set_start_items(this: impl IntoGd<$class>, start_items: start::StartItems) {
                Self::set_contents(this.into_gd(), |contents| contents.items = start_items);
            }

            #[func]
            fn get_loot_table(&self) -> Option<Gd<NsLootTable>> {
                self.core.get().and_then(|_| self.contents.get().loot.table)
            }

            #[func(gd_self)]
            fn set_loot_table(this: impl IntoGd<$class>, loot_table: Option<Gd<NsLootTable>>) {
                Self::set_contents(this.into_gd(), |contents| contents.loot.table = loot_table);
            }

            #[func]
            fn get_loot_seed(&self) -> i64 {
                self.core.get().map_or(start_loot::RANDOM_SEED, |_| self.contents.get().loot.seed)
            }

            #[func(gd_self)]
            fn set_loot_seed(this: impl IntoGd<$class>, loot_seed: i64) {
                Self::set_contents(this.into_gd(), |contents| contents.loot.seed = loot_seed);
            }

            #[func]
            fn get_loot_context(&self) -> start_loot::ContextExport {
                let context = |it: &start::StartContents| it.loot.context.get_or_init(Default::default).clone();
                self.core.get().map(|_| self.contents.with(context)).unwrap_or_default()
            }

            #[func(gd_self)]
            fn set_loot_context(
                this: impl IntoGd<$class>,
                loot_context: start_loot::ContextExport,
            ) {
                Self::set_contents(this.into_gd(), |contents| {
                    contents.loot.context = loot_context.into()
                });
            }
        });

        impl $class {
            fn set_contents(this: Gd<Self>, change: impl FnOnce(&mut start::StartContents)) {
                let Some(mut this) = threads::guard(this) else {
                    return;
                };
                let mut contents = this.bind().contents.get();
                change(&mut contents);
                contents.note_in_catalog();
                if let Some(host) = NodeHost::of(&Self::core_before_start(&this)) {
                    host.has_loot_table.set(contents.loot.table.is_some());
                }
                this.bind().contents.set(contents);
                this.update_configuration_warnings();
            }
        }
    };
}
pub(super) use start_exports;
