//! `NsSaveStore`.

use std::task::{Context, Poll, Waker};
use std::time::Duration;

use godot::prelude::*;
use ns_backpack_core::{
    Backend, CustomStore, Key, KeyWrite, Promise, SaveError, SaveText, check_store,
};

use super::task::NsSaveTask;
use crate::convert::{from_text, to_long_text, type_name};
use crate::engine;
use crate::script_methods::MethodName;
use crate::threads;

const CHECK_TIMEOUT: Duration = Duration::from_secs(120);

/// Keeps a game's saves where you like, such as in a cloud service or a console's storage.
///
/// Extend it, and give it to `NsSaveGame.open_store()`. A save is a text, under an id that is safe as
/// a file's name. Each hook may `await`, and ends its task with `finish()` or `fail()`. What fails is
/// tried again.
#[derive(GodotClass)]
#[class(init, tool, base = RefCounted)]
pub struct NsSaveStore {
    base: Base<RefCounted>,
}

#[godot_api]
impl NsSaveStore {
    /// Sets the task's `result` to the text under `id`, or leaves it null if there is none.
    #[func(virtual, rename = _load)]
    #[allow(dead_code, unused_variables)]
    fn load_hook(&self, id: GString, task: Gd<NsSaveTask>) {}

    /// Writes all of `saves` or none, and finishes when they would survive a crash. Each has an `id`,
    /// the `key` that the game calls it, which may be empty, and a `text`, which is null to erase it.
    #[func(virtual, rename = _commit)]
    #[allow(dead_code, unused_variables)]
    fn commit_hook(&self, saves: Array<VarDictionary>, task: Gd<NsSaveTask>) {}

    /// Sets the task's `result` to a dictionary with the `key` of every id that has a text.
    #[func(virtual, rename = _list)]
    #[allow(dead_code, unused_variables)]
    fn list_hook(&self, task: Gd<NsSaveTask>) {}

    /// Optional. The game no longer uses `id`, so a lock that `_load()` has taken can go.
    #[func(virtual, rename = _release)]
    #[allow(dead_code, unused_variables)]
    fn release_hook(&self, id: GString) {}

    /// Runs the test that the folder and the database pass, on keys of its own, which it erases
    /// again. The task's `error` says where this store falls short.
    #[func(gd_self)]
    fn check(this: Gd<Self>) -> Gd<NsSaveTask> {
        if !threads::require_main("NsSaveStore") {
            return NsSaveTask::refused();
        }
        let mut check = Box::pin(async move { check_store(&Self::store(this)).await });
        let end = engine::now() + CHECK_TIMEOUT;
        NsSaveTask::following(Box::new(move || {
            match check.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
                Poll::Ready(checked) => Some(
                    checked
                        .map(|()| Variant::nil())
                        .map_err(|it| it.to_string()),
                ),
                Poll::Pending => {
                    (engine::now() > end).then(|| Err(SaveError::NoAnswer.to_string()))
                }
            }
        }))
    }
}

impl NsSaveStore {
    pub fn store(this: Gd<Self>) -> CustomStore {
        CustomStore::new(ScriptBackend(this.upcast()))
    }
}

struct ScriptBackend(Gd<RefCounted>);

impl ScriptBackend {
    fn find(&self, hook: &str) -> Option<StringName> {
        MethodName::new(hook).in_script_of(&self.0).cloned()
    }

    fn ask<T: Send + 'static>(
        &self,
        hook: &str,
        argument: Option<Variant>,
        read: fn(Variant) -> Result<T, String>,
    ) -> Promise<T> {
        let (task, promise) = NsSaveTask::for_script(read);
        let arguments: Vec<_> = argument.into_iter().chain([task.to_variant()]).collect();
        let hook = self.find(hook).unwrap_or_else(|| hook.into());
        if let Err(error) = self.0.clone().try_call(&hook, &arguments) {
            let message = format!(
                "the store's {hook}() could not be called ({})",
                error.message(false)
            );
            promise.keep(Err(SaveError::Store(message)));
        }
        promise
    }
}

impl Backend for ScriptBackend {
    fn load(&self, key: &Key) -> Promise<SaveText> {
        self.ask(
            "_load",
            Some(key.id().to_variant()),
            |result| match result.try_to::<GString>() {
                Ok(text) => Ok(Some(to_long_text(&text).into())),
                Err(_) if result.is_nil() => Ok(None),
                Err(_) => Err(format!(
                    "the store's _load() must give a String or null, but gave {}",
                    type_name(&result)
                )),
            },
        )
    }

    fn commit(&self, writes: &[KeyWrite]) -> Promise<()> {
        let describe = |write: &KeyWrite| {
            let mut save = VarDictionary::new();
            save.set("id", write.key.id());
            save.set("key", &from_text(write.key.name().unwrap_or_default()));
            save.set(
                "text",
                &write
                    .text
                    .as_deref()
                    .map_or(Variant::nil(), |it| from_text(it).to_variant()),
            );
            save
        };
        let saves: Array<_> = writes.iter().map(describe).collect();
        self.ask("_commit", Some(saves.to_variant()), |_| Ok(()))
    }

    fn release(&self, key: &Key) {
        if let Some(hook) = self.find("_release") {
            let _ = self.0.clone().try_call(&hook, &[key.id().to_variant()]);
        }
    }

    fn list(&self) -> Promise<Vec<Key>> {
        self.ask("_list", None, |result| {
            let wrong = |_| {
                format!(
                    "the store's _list() must give a Dictionary, but gave {}",
                    type_name(&result)
                )
            };
            let names: AnyDictionary = result.try_to().map_err(wrong)?;
            // A store may hold other things beside saves.
            let key = |(id, name): (Variant, Variant)| {
                Some(Key::from_id(&id.to_string())?.named(&name.to_string()))
            };
            Ok(names.iter_shared().filter_map(key).collect())
        })
    }
}
