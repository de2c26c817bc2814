//! What perishable items cost while they wait, and when they all spoil.

use std::rc::Rc;
use std::time::Duration;

use ns_backpack_core::*;

use crate::clock::{fastest, fastest_call, time};
use crate::common::*;
use crate::{FLAT, N_LOG_N, Timing};

/// In the small run and in the large one.
pub const STACKS: [usize; 2] = [10_000, 100_000];
/// Longer than fish and dough last, and shorter than rot does.
const NIGHT: f64 = 200.0;
const GRID_WIDTH: usize = 250;

/// Has no hooks and no listeners.
struct Pantry(Rc<Clock>);

impl Host for Pantry {
    fn clock(&self) -> Option<Rc<Clock>> {
        Some(self.0.clone())
    }
}

/// Full stacks on two full grids, since one grid cannot hold them all.
fn stock(kind: &Definition, stacks: usize) -> (Inventory, Rc<Clock>) {
    let rows = (stacks / 2 / GRID_WIDTH) as i64;
    let mut layout = grid(GRID_WIDTH as i64, rows);
    layout.fittings.extra_grids = vec![layout.slots.size()];
    let clock = Rc::<Clock>::default();
    let pantry = Inventory::with_host(layout, Pantry(clock.clone()));
    let units = stacks as u64 * kind.max_stack.units();
    assert_eq!(pantry.add(kind, &Data::default(), units), Ok(units));
    (pantry, clock)
}

fn time_sleep(kind: &Definition, stacks: usize) -> Duration {
    fastest(|| {
        let (pantry, clock) = stock(kind, stacks);
        let elapsed = time(|| clock.advance(NIGHT));
        assert_eq!(pantry.tree().count(kind), 0);
        elapsed
    })
}

pub fn measure(stacks: usize) -> Vec<Timing> {
    let (pantry, clock) = stock(&FISH, stacks);
    let tick = fastest_call(|| clock.tick(0.001));
    assert_eq!(pantry.tree().count(&ROT), 0);
    let rows = [
        ("a tick in which none spoils", FLAT, tick),
        (
            "a sleep that spoils them all",
            N_LOG_N,
            time_sleep(&FISH, stacks),
        ),
        (
            "the same, into larger items that find no room",
            N_LOG_N,
            time_sleep(&DOUGH, stacks),
        ),
    ];
    rows.map(|(operation, target, time)| Timing {
        operation,
        target,
        time,
    })
    .into()
}
