//! Calls the hooks that a game's own fragments may define.

use std::cell::RefCell;

use godot::meta::shape::GodotShape;
use godot::prelude::*;
use ns_backpack_core::{Data, Definition, Inventory, Item, Location, Portion, Refusal};

use super::NsItem;
use crate::convert::{data_from_godot, data_to_godot};
use crate::hooks::{self, HookAnswer, HookError, Verdict};
use crate::items::{fragments_with, resource_of};
use crate::script_errors;
use crate::values::NsLocation;

const CAN_ENTER: &str = "_can_enter";
const MERGE_DATA: &str = "_merge_data";

thread_local! {
    /// The hooks that are running, with their fragments.
    static RUNNING: RefCell<Vec<(InstanceId, StringName)>> = const { RefCell::new(Vec::new()) };
}

/// Ends the innermost hook, even after a panic.
struct RunningGuard;

impl Drop for RunningGuard {
    fn drop(&mut self) {
        RUNNING.with_borrow_mut(Vec::pop);
    }
}

/// What `_merge_data()` returns.
enum MergeAnswer {
    Merged(AnyDictionary),
    Apart(Option<Refusal>),
}

impl GodotConvert for MergeAnswer {
    type Via = Variant;

    fn godot_shape() -> GodotShape {
        Variant::godot_shape()
    }
}

impl FromGodot for MergeAnswer {
    fn try_from_godot(answer: Variant) -> Result<Self, ConvertError> {
        match answer.get_type() {
            VariantType::NIL => Ok(Self::Apart(None)),
            VariantType::DICTIONARY => answer.try_to().map(Self::Merged),
            _ => match answer.try_to()? {
                Verdict::Yes => Err(ConvertError::default()),
                Verdict::No => Ok(Self::Apart(None)),
                Verdict::Because(refusal) => Ok(Self::Apart(Some(refusal))),
            },
        }
    }
}

impl HookAnswer for MergeAnswer {
    const EXPECTED: &str = "a Dictionary, null, false or a refusal code";
}

/// Every fragment of `container` that has the veto must agree.
pub fn can_enter(
    inventory: &Inventory,
    container: &Item,
    portion: &Portion,
    location: &Location,
) -> Result<(), Refusal> {
    let definition = container.definition();
    for (fragment, name) in fragments_with(definition, CAN_ENTER) {
        let arguments = || {
            vec![
                NsItem::of(inventory, container).to_variant(),
                NsItem::of_portion(portion).to_variant(),
                NsLocation::of(location).to_variant(),
            ]
        };
        let (verdict, reason) = hooks::with_reason(|| call(fragment.upcast(), &name, arguments));
        let verdict = verdict.unwrap_or(Ok(Verdict::Yes));
        let verdict = verdict.inspect_err(|error| complain(definition, &name, error));
        verdict
            .unwrap_or(Verdict::No)
            .into_result(reason.unwrap_or(Refusal::NotAllowed))?;
    }
    Ok(())
}

/// Each fragment that has the hook sees the stack with the data that the one before it gave.
pub fn merge_data(inventory: &Inventory, stack: &Item, portion: &Portion) -> Result<Data, Refusal> {
    let (definition, mut merged) = (stack.definition(), None);
    for (fragment, name) in fragments_with(definition, MERGE_DATA) {
        let arguments = || {
            let mut stack = NsItem::of(inventory, stack);
            if let Some(data) = &merged {
                stack.bind_mut().data = data_to_godot(data);
            }
            vec![stack.to_variant(), NsItem::of_portion(portion).to_variant()]
        };
        let (answer, reason) = hooks::with_reason(|| call(fragment.upcast(), &name, arguments));
        let data = match answer.ok_or(Refusal::NoRoom)? {
            Ok(MergeAnswer::Merged(data)) => data_from_godot(&data).map_err(HookError::BadData),
            Ok(MergeAnswer::Apart(code)) => return Err(code.or(reason).unwrap_or(Refusal::NoRoom)),
            Err(error) => Err(error),
        };
        let data = data.inspect_err(|error| complain(definition, &name, error));
        merged = Some(data.or(Err(Refusal::NoRoom))?);
    }
    merged.ok_or(Refusal::NoRoom)
}

/// `None` inside that very hook, so that a preview made from it cannot recurse.
fn call<T: HookAnswer>(
    fragment: Gd<Object>,
    hook: &StringName,
    arguments: impl FnOnce() -> Vec<Variant>,
) -> Option<Result<T, HookError>> {
    let entry = (fragment.instance_id(), hook.clone());
    if RUNNING.with_borrow(|running| running.contains(&entry)) {
        return None;
    }
    RUNNING.with_borrow_mut(|running| running.push(entry));
    let _guard = RunningGuard;
    // One that is typed `-> Dictionary` and dies gives an empty one, which would wipe the data.
    let (answer, has_died) = script_errors::watch(|| hooks::ask(fragment, hook, &arguments()));
    Some(if has_died {
        Err(HookError::Died)
    } else {
        answer
    })
}

fn complain(definition: &Definition, hook: &StringName, error: &HookError) {
    let item = resource_of(definition).map(|it| it.bind().describe());
    let item = item.unwrap_or_default();
    godot_error!("A fragment of {item}: {hook}() {error}, which counts as a refusal.");
}
