//! A host whose hooks and listener are closures.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use ns_backpack_core::*;

type Listener = dyn Fn(&Inventory, Event<'_>);
type EntryHook = dyn Fn(&Portion, &Location) -> bool;
type SlotHook = dyn Fn(&Definition, usize) -> bool;
type Hook<T> = RefCell<Option<Rc<T>>>;

/// Stands for a game's script. Reach it with [`script`].
#[derive(Default)]
pub struct Script {
    role: Cell<Option<Role>>,
    clock: Option<Rc<Clock>>,
    accept: Hook<SlotHook>,
    stack: Hook<dyn Fn(&Stack) -> bool>,
    enter: Hook<EntryHook>,
    leave: Hook<dyn Fn(&Item) -> bool>,
    listener: Hook<Listener>,
    heard: RefCell<Vec<String>>,
}

/// An inventory whose host is a [`Script`].
pub fn scripted(layout: Layout) -> Inventory {
    Inventory::with_host(layout, Script::default())
}

/// A [`scripted`] inventory whose items age by `clock`.
pub fn timed(layout: Layout, clock: &Rc<Clock>) -> Inventory {
    let clock = Some(clock.clone());
    Inventory::with_host(
        layout,
        Script {
            clock,
            ..Script::default()
        },
    )
}

pub fn script(inventory: &Inventory) -> &Script {
    inventory.host_as().unwrap()
}

/// An event in a few words, such as "added coin".
pub fn describe(event: Event<'_>) -> String {
    let (verb, state) = match event {
        Event::Removed(state) => ("removed", state),
        Event::Moved { item, .. } => ("moved", item),
        Event::Added(state) => ("added", state),
        Event::Altered(state) => ("altered", state),
        Event::Fitted { part, .. } => ("fitted", part),
        Event::Changed => return "changed".into(),
    };
    format!("{verb} {}", state.item.definition().id)
}

impl Script {
    pub fn set_role(&self, role: Role) {
        self.role.set(Some(role));
    }

    pub fn on_accept(&self, hook: impl Fn(&Definition, usize) -> bool + 'static) {
        self.accept.replace(Some(Rc::new(hook)));
    }

    pub fn on_stack(&self, hook: impl Fn(&Stack) -> bool + 'static) {
        self.stack.replace(Some(Rc::new(hook)));
    }

    pub fn on_enter(&self, hook: impl Fn(&Portion, &Location) -> bool + 'static) {
        self.enter.replace(Some(Rc::new(hook)));
    }

    pub fn on_leave(&self, hook: impl Fn(&Item) -> bool + 'static) {
        self.leave.replace(Some(Rc::new(hook)));
    }

    pub fn on_event(&self, listener: impl Fn(&Inventory, Event<'_>) + 'static) {
        self.listener.replace(Some(Rc::new(listener)));
    }

    /// The events since the last call, as [`describe`] puts them.
    pub fn heard(&self) -> Vec<String> {
        self.heard.take()
    }
}

/// What a hook's `true` or `false` means.
pub fn verdict(allows: bool) -> Result<(), Refusal> {
    allows.then_some(()).ok_or(Refusal::NotAllowed)
}

/// A copy, so that a hook may replace itself.
fn current<T: ?Sized>(hook: &Hook<T>) -> Option<Rc<T>> {
    hook.borrow().clone()
}

impl Host for Script {
    fn role(&self) -> Role {
        self.role.get().unwrap_or(Role::Authority)
    }

    fn can_accept(&self, definition: &Definition, slot: usize) -> Result<(), Refusal> {
        verdict(current(&self.accept).is_none_or(|hook| hook(definition, slot)))
    }

    fn can_stack(&self, _: ItemId, stack: &Stack) -> Option<bool> {
        current(&self.stack).map(|hook| hook(stack))
    }

    fn can_enter(&self, portion: &Portion, location: &Location) -> Result<(), Refusal> {
        verdict(current(&self.enter).is_none_or(|hook| hook(portion, location)))
    }

    fn has_entry_veto(&self) -> bool {
        current(&self.enter).is_some()
    }

    fn can_enter_item(
        &self,
        _: &Inventory,
        _: &Item,
        portion: &Portion,
        _: &Location,
    ) -> Result<(), Refusal> {
        super::shrine_admits(portion)
    }

    fn merge_data(&self, _: &Inventory, stack: &Item, portion: &Portion) -> Result<Data, Refusal> {
        super::merge_berries(stack, portion)
    }

    fn clock(&self) -> Option<Rc<Clock>> {
        self.clock.clone()
    }

    fn can_leave(&self, _: &Inventory, item: &Item) -> Result<(), Refusal> {
        verdict(current(&self.leave).is_none_or(|hook| hook(item)))
    }

    fn announce(&self, inventory: &Inventory, event: Event<'_>) {
        self.heard.borrow_mut().push(describe(event));
        if let Some(listener) = current(&self.listener) {
            listener(inventory, event);
        }
    }
}
