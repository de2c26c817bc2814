//! The web page that the game runs in: its storage, and the moment at which it is hidden.

use std::cell::{OnceCell, RefCell};
use std::io::{self, ErrorKind};

use godot::classes::file_access::CompressionMode;
use godot::classes::{Engine, Json, Marshalls};
use godot::prelude::*;
use ns_backpack_core::BrowserTab;

pub const IS_WEB: bool = cfg!(target_family = "wasm");

const SCRIPT: &str = include_str!("browser.js");
/// The global in which the script's object waits to be fetched.
const GLOBAL: &str = "nsBackpackTab";
/// An entry that claims to hold more is damaged, and must not use up the page's memory.
const MOST_UNPACKED_BYTES: usize = 256 << 20;
const BLOCKED: &str = "the browser does not let this page store anything";

thread_local! {
    static TAB: RefCell<OnceCell<Option<Gd<Object>>>> = RefCell::default();
    /// The engine forgets a callback that nothing refers to. Even a nil would be dropped too late.
    static ON_HIDDEN: RefCell<Option<Variant>> = RefCell::default();
}

fn bridge() -> Option<Gd<Object>> {
    Engine::singleton().get_singleton("JavaScriptBridge")
}

fn run_script() -> Option<Gd<Object>> {
    let mut bridge = bridge()?;
    let code = format!("window.{GLOBAL} = ({SCRIPT})('{}')", ThisTab::LOCK_PREFIX);
    let in_global_context = true.to_variant();
    (bridge.try_call("eval", &[code.to_variant(), in_global_context])).ok()?;
    let tab = bridge.try_call("get_interface", &[GLOBAL.to_variant()]);
    tab.ok()?.try_to().ok()
}

/// Calls a function of the script. It gives nil if the page forbids scripts to be evaluated.
fn call_script(function: &str, arguments: &[Variant]) -> Variant {
    let tab = TAB.with_borrow(|tab| tab.get_or_init(run_script).clone());
    let result = tab.and_then(|mut tab| tab.try_call(function, arguments).ok());
    result.unwrap_or_default()
}

fn text_from(function: &str, arguments: &[&str]) -> Option<String> {
    let arguments: Vec<_> = arguments.iter().map(|it| it.to_variant()).collect();
    call_script(function, &arguments).try_to().ok()
}

/// A hidden page gets no frames, and may be closed without another word.
pub fn call_when_hidden(handler: fn()) {
    let callable = Callable::from_fn("on_ns_backpack_page_hidden", move |_| handler());
    let create = |mut it: Gd<Object>| {
        it.try_call("create_callback", &[callable.to_variant()])
            .ok()
    };
    let callback = bridge().and_then(create).unwrap_or_default();
    call_script("callWhenHidden", std::slice::from_ref(&callback));
    ON_HIDDEN.set(Some(callback));
}

/// The page outlives a game that quits, and must not call into it.
pub fn leave_page() {
    if let Some(mut tab) = TAB.take().into_inner().flatten() {
        let _ = tab.try_call("leave", &[]);
    }
    drop(ON_HIDDEN.take());
}

/// For the main thread only, so a store on it must start no other.
#[derive(Clone)]
pub struct ThisTab;

impl BrowserTab for ThisTab {
    fn id(&self) -> io::Result<String> {
        text_from("id", &[]).ok_or_else(|| io::Error::new(ErrorKind::PermissionDenied, BLOCKED))
    }

    fn has_cleared_dead_locks(&self) -> bool {
        let has_cleared = call_script("hasClearedDeadLocks", &[]);
        has_cleared.try_to().unwrap_or(true)
    }

    fn get(&self, name: &str) -> Option<String> {
        text_from("get", &[name])
    }

    fn set(&self, name: &str, text: &str) -> io::Result<()> {
        match text_from("set", &[name, text]).as_deref() {
            Some("stored") => Ok(()),
            Some("QuotaExceededError") => Err(io::Error::new(
                ErrorKind::StorageFull,
                "the browser's storage for this site is full",
            )),
            error => Err(io::Error::other(error.unwrap_or(BLOCKED))),
        }
    }

    fn remove(&self, name: &str) {
        call_script("remove", &[name.to_variant()]);
    }

    fn names_after(&self, prefix: &str) -> Vec<String> {
        let names = text_from("namesAfter", &[prefix]).map(|json| Json::parse_string(&json));
        let names: Option<VarArray> = names.and_then(|it| it.try_to().ok());
        (names.unwrap_or_default().iter_shared())
            .map(|name| name.to_string())
            .collect()
    }

    fn pack(&self, bytes: &[u8]) -> Option<String> {
        let packed = PackedByteArray::from(bytes).compress(CompressionMode::DEFLATE);
        let text = Marshalls::singleton().raw_to_base64(&packed.ok()?);
        (!text.is_empty()).then(|| text.to_string())
    }

    fn unpack(&self, text: &str) -> Option<Vec<u8>> {
        let packed = Marshalls::singleton().base64_to_raw(text);
        let bytes = packed.decompress_dynamic(Some(MOST_UNPACKED_BYTES), CompressionMode::DEFLATE);
        Some(bytes.ok()?.to_vec())
    }
}
