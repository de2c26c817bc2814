//! The class that a station's and a vendor's node share, since a Rust class cannot extend another.

/// Declares a node whose exports are the fields of its `ServiceSetup`.
macro_rules! service_node {
    (
        $(#[$($class_meta:tt)*])*
        $class:ident($setup:ty) {
            $($(#[$($meta:tt)*])* $field:ident: $type:ty => $read:ident, $getter:ident, $setter:ident,)*
        }
        fields { $($fields:tt)* }
        members { $($members:tt)* }
    ) => {
        $(#[$($class_meta)*])*
        #[derive(GodotClass)]
        #[class(init, tool, base = Node)]
        pub struct $class {
            /// Its `NsBackpack` or `NsBackpackGrid`. By default it is the parent. A backpack can
            /// have one station or one vendor.
            #[export]
            #[var(get = get_backpack, set = set_backpack)]
            backpack: PhantomVar<NodeRef>,
            $($(#[$($meta)*])* #[var(get = $getter, set = $setter)] $field: PhantomVar<$type>,)*
            /// The inventory of its backpack, or null.
            #[var(get = get_inventory, no_set, usage_flags = [NONE])]
            inventory: PhantomVar<Option<Gd<NsInventory>>>,
            $($fields)*
            #[init(val = {
                let node: Gd<Node> = base.to_init_gd();
                let service = NodeService::new(node.clone());
                ThreadBound::for_node(&node, &service.thread_pin.clone(), service)
            })]
            service: ThreadBound<Rc<NodeService<$setup>>>,
            base: Base<Node>,
        }

        #[godot_api]
        impl INode for $class {
            fn on_notification(&mut self, what: NodeNotification) {
                if self.service.thread_pin().allows_this_thread() {
                    let service = Rc::clone(&self.service);
                    match what {
                        // The node can no longer lend itself out, and no script runs.
                        NodeNotification::PREDELETE => service.on_notification(what),
                        NodeNotification::PARENTED
                        | NodeNotification::UNPARENTED
                        | NodeNotification::ENTER_TREE
                        | NodeNotification::READY => {
                            let _reentrant = self.base_mut();
                            service.on_notification(what);
                        }
                        _ => {}
                    }
                }
            }

            fn get_configuration_warnings(&self) -> PackedStringArray {
                self.service.warnings()
            }
        }

        #[godot_api]
        impl $class {
            $($members)*

            // For the inspector. A doc comment would put it in the help.
            #[func(gd_self, rename = _get_setup_problems)]
            fn get_setup_problems(this: Gd<Self>) -> PackedStringArray {
                Self::service(&this).map(|it| it.warnings()).unwrap_or_default()
            }

            // A method, since a closure that is deferred as the game ends would outlive the library.
            #[func(gd_self, rename = _review_setup)]
            fn review_setup(this: Gd<Self>) {
                Self::service(&this).inspect(|it| it.review());
            }

            #[func]
            fn get_backpack(&self) -> NodeRef {
                self.service.get().map(|it| it.chosen_backpack()).unwrap_or_default()
            }

            #[func(gd_self)]
            fn set_backpack(this: impl IntoGd<$class>, backpack: NodeRef) {
                Self::edit(this.into_gd(), |service| service.choose_backpack(backpack));
            }

            #[func]
            fn get_inventory(&self) -> Option<Gd<NsInventory>> {
                self.service.get()?.inventory().as_ref().map(NsInventory::wrapper_of)
            }

            $(
                #[func]
                fn $getter(&self) -> $type {
                    self.service.get().map(|it| Clone::clone(&it.$read().$field)).unwrap_or_default()
                }

                #[func(gd_self)]
                fn $setter(this: impl IntoGd<$class>, $field: $type) {
                    Self::edit(this.into_gd(), |it| it.change_setup(|setup| setup.$field = $field));
                }
            )*
        }

        impl $class {
            /// The state for a script's call, with no bind held. `None` on the wrong thread.
            pub(super) fn service(this: &Gd<Self>) -> Option<Rc<NodeService<$setup>>> {
                Some(Rc::clone(&threads::guard(this.clone())?.bind().service))
            }

            fn node_of(inventory: &Arg<NsInventory>) -> Option<Gd<Self>> {
                let service = NodeService::<$setup>::of(&inventory.core().ok()?)?;
                service.script.node()?.try_cast().ok()
            }

            fn edit(mut this: Gd<Self>, change: impl FnOnce(&Rc<NodeService<$setup>>)) {
                if let Some(service) = Self::service(&this) {
                    this.update_configuration_warnings();
                    change(&service);
                }
            }
        }
    };
}
pub(super) use service_node;
