//! The text side of importing and exporting.

#[path = "../../../core/tests/common/corpus.rs"]
mod corpus;

mod cells;
mod files;
mod foreign;
mod fuzzing;
mod index;
mod sheets;

/// Copies of `text` with a few random changes each, which must never make a reader panic.
fn damaged(text: &str, copies: usize) -> impl Iterator<Item = String> {
    let (original, mut random) = (Vec::from_iter(text.chars()), fastrand::Rng::with_seed(7));
    let extras = Vec::from_iter("\"'\\,;:=[]{}()&#\n\t 0.-eué×".chars());
    (0..copies).map(move |_| {
        let mut copy = original.clone();
        for _ in 0..random.usize(1..5) {
            let at = random.usize(..copy.len());
            match random.bool() {
                true => copy.insert(at, extras[random.usize(..extras.len())]),
                false => drop(copy.remove(at)),
            }
        }
        String::from_iter(copy)
    })
}
