//! What can happen in a step. Each file lists its own events.

mod bodies;
mod disks;
mod economy;
mod frames;
mod items;
mod levels;
mod links;
mod requests;
mod slots;

pub use self::disks::quit_everywhere;
use super::world::World;

/// A name, a weight, and what it does. That gives `None` if it could not happen just then.
type Event = (&'static str, usize, fn(&mut World) -> Option<()>);

fn all() -> impl Iterator<Item = &'static Event> {
    let lists = [
        frames::EVENTS,
        items::EVENTS,
        requests::EVENTS,
        economy::EVENTS,
        bodies::EVENTS,
        levels::EVENTS,
        links::EVENTS,
        slots::EVENTS,
        disks::EVENTS,
    ];
    lists.into_iter().flatten()
}

pub fn names() -> impl Iterator<Item = &'static str> {
    all().map(|event| event.0)
}

/// Each episode has some rare events far more often, so that they meet.
pub fn mix(world: &mut World) -> Vec<&'static Event> {
    let repeat = |event: &'static Event| {
        let is_favored = (3..20).contains(&event.1) && world.rng.usize(..5) == 0;
        std::iter::repeat_n(event, event.1 * if is_favored { 8 } else { 1 })
    };
    all().flat_map(repeat).collect()
}

pub fn step(world: &mut World, mix: &[&Event]) {
    let (name, _, happen) = mix[world.rng.usize(..mix.len())];
    world.trace(format_args!("{name}"));
    if happen(world).is_some() {
        world.count(name);
    }
    world.ledger.check();
}
