//! The progress of an agent's timed requests and of its search.

use godot::prelude::*;
use ns_backpack_core::{Request, RequestNumber, request};

use super::NsBackpackAgent;
use crate::convert::from_id;
use crate::engine::now;

#[godot_api(secondary)]
impl NsBackpackAgent {
    /// Asks to call off a request that takes time, or with 0 all of them. That one then finishes with
    /// `CANCELLED`, and has changed nothing. The answer to this one is `NOT_FOUND` if it came too late.
    #[func(gd_self)]
    fn request_cancel(this: Gd<Self>, #[opt(default = 0)] request: i64) -> i64 {
        let request = (request != 0).then_some(RequestNumber(request as u64));
        Self::submit(&this, || Ok(Request::from(request::Cancel { request })))
    }

    /// Its requests that take time: the one that is running, and then those that wait for it.
    #[func(gd_self)]
    fn get_timed_requests(this: Gd<Self>) -> PackedInt64Array {
        Self::core(&this)
            .timed_requests()
            .into_iter()
            .map(|it| it.0 as i64)
            .collect()
    }

    /// From 0 to 1 while that timed request is running, and otherwise -1.
    #[func(gd_self)]
    fn get_request_progress(this: Gd<Self>, request: i64) -> f64 {
        Self::core(&this)
            .request_progress(RequestNumber(request as u64), now())
            .unwrap_or(-1.0)
    }

    /// The unknown item that it is searching, as `get_predicted()` shows it, or 0.
    #[func(gd_self)]
    fn get_searched_id(this: Gd<Self>) -> i64 {
        Self::core(&this)
            .search_progress(now())
            .map_or(0, |(id, _)| from_id(id))
    }

    /// How far it has got with that item, from 0 to 1.
    #[func(gd_self)]
    fn get_search_progress(this: Gd<Self>) -> f64 {
        Self::core(&this)
            .search_progress(now())
            .map_or(0.0, |(_, progress)| progress)
    }
}
