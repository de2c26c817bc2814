//! `NsSaveTask`, and the tasks that wait for a result from the core.

use std::cell::RefCell;

use godot::prelude::*;
use ns_backpack_core::{Promise, SaveError};

use crate::convert::from_text;

/// Hears a task's result, or the message of its failure, on any thread.
type AnswerListener = Box<dyn FnOnce(Result<Variant, String>) + Send>;

/// Gives a task's result, once it has one.
pub type TaskProgress = Box<dyn FnMut() -> Option<Result<Variant, String>>>;

thread_local!(static UNFINISHED: RefCell<Vec<(Gd<NsSaveTask>, TaskProgress)>> = RefCell::default());

/// Work with a store of saves that takes time.
///
/// A task that a call gives you finishes in a later frame, so `await task.finished` straight away.
/// An `NsSaveStore` is given tasks, and ends each with `finish()` or `fail()`.
#[derive(GodotClass)]
#[class(no_init, tool, base = RefCounted)]
pub struct NsSaveTask {
    /// Whether it has ended, well or not.
    #[var(no_set)]
    is_finished: bool,
    /// Whether it has ended well.
    #[var(no_set)]
    ok: bool,
    /// Why it has failed.
    #[var(no_set)]
    error: GString,
    /// What was asked for, if anything was.
    #[var]
    result: Variant,
    listener: Option<AnswerListener>,
    base: Base<RefCounted>,
}

#[godot_api]
impl NsSaveTask {
    /// It has ended.
    #[signal]
    fn finished(ok: bool);

    /// For a store: ends it well. Set `result` first, if one was asked for.
    #[func(gd_self)]
    fn finish(this: Gd<Self>) {
        let result = this.bind().result.clone();
        Self::answer(this, Ok(result));
    }

    /// For a store: ends it with an error, which the game is told.
    #[func(gd_self)]
    fn fail(this: Gd<Self>, message: GString) {
        Self::answer(this, Err(message.to_string()));
    }
}

impl NsSaveTask {
    fn new(listener: Option<AnswerListener>) -> Gd<Self> {
        Gd::from_init_fn(|base| Self {
            is_finished: false,
            ok: false,
            error: GString::new(),
            result: Variant::nil(),
            listener,
            base,
        })
    }

    /// One for a script to finish. `read` says what is wrong with a result that it cannot use.
    pub fn for_script<T: Send + 'static>(
        read: fn(Variant) -> Result<T, String>,
    ) -> (Gd<Self>, Promise<T>) {
        let promise = Promise::default();
        let kept = promise.clone();
        let listener =
            move |answer: Result<_, _>| kept.keep(answer.and_then(read).map_err(SaveError::Store));
        (Self::new(Some(Box::new(listener))), promise)
    }

    /// One that finishes in the frame in which `progress` has a result.
    pub fn following(progress: TaskProgress) -> Gd<Self> {
        let task = Self::new(None);
        UNFINISHED.with_borrow_mut(|all| all.push((task.clone(), progress)));
        super::start_driver();
        task
    }

    pub fn of<T: 'static>(promise: Promise<T>, convert: fn(T) -> Variant) -> Gd<Self> {
        Self::following(Box::new(move || {
            Some(promise.take()?.map(convert).map_err(|it| it.to_string()))
        }))
    }

    /// For a call from another thread, where no frame would finish it.
    pub fn refused() -> Gd<Self> {
        let task = Self::new(None);
        Self::end(task.clone(), Err("it needs the main thread".into()));
        task
    }

    fn answer(mut this: Gd<Self>, answer: Result<Variant, String>) {
        let Some(listener) = this.bind_mut().listener.take() else {
            return godot_error!("NsSaveTask: only a store can end a task, and only once.");
        };
        listener(answer.clone());
        Self::end(this, answer);
    }

    fn end(mut this: Gd<Self>, answer: Result<Variant, String>) {
        let ok = answer.is_ok();
        {
            let mut task = this.bind_mut();
            (task.is_finished, task.ok) = (true, ok);
            match answer {
                Ok(result) => task.result = result,
                Err(error) => task.error = from_text(&error),
            }
        }
        this.emit_signal("finished", &[ok.to_variant()]);
    }
}

/// What a listener starts is looked at in the next frame, once its saves have had a tick.
pub fn finish_tasks() {
    for (task, mut progress) in UNFINISHED.take() {
        match progress() {
            Some(answer) => NsSaveTask::end(task, answer),
            None => UNFINISHED.with_borrow_mut(|all| all.push((task, progress))),
        }
    }
}

pub fn forget_tasks() {
    drop(UNFINISHED.take());
}
