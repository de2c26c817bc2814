//! Names as people type them.

const EXCERPT_CHARACTERS: usize = 120;

/// The name without its case, spaces and underscores, so that `Max Stack` is `max_stack`.
pub(crate) fn loosely(name: &str) -> String {
    let kept = name.chars().filter(|it| it.is_alphanumeric());
    kept.flat_map(char::to_lowercase).collect()
}

/// The index of the name that is spelt exactly so, or else of the only one that is spelt nearly so.
pub fn find_name<'a>(typed: &str, names: impl Iterator<Item = &'a str> + Clone) -> Option<usize> {
    names.clone().position(|name| name == typed).or_else(|| {
        let typed = loosely(typed);
        let mut alike = names.enumerate().filter(|(_, it)| loosely(it) == typed);
        let (first, _) = alike.next()?;
        alike.next().is_none().then_some(first)
    })
}

/// Such as ` (did you mean "weight"?)`, or nothing if no name is close.
pub fn suggest_name<'a>(typed: &str, names: impl Iterator<Item = &'a str>) -> String {
    let typed = loosely(&excerpt(typed));
    let scored = names.map(|name| (strsim::jaro(&typed, &loosely(name)), name));
    let best = scored.max_by(|(first, _), (second, _)| first.total_cmp(second));
    let close = best.filter(|(score, _)| *score > 0.75);
    close.map_or_else(String::new, |(_, it)| format!(" (did you mean \"{it}\"?)"))
}

/// The start of a file's text, on one line, for a message.
pub fn excerpt(text: &str) -> String {
    let mut characters = text
        .chars()
        .map(|it| if it.is_control() { ' ' } else { it });
    let start: String = characters.by_ref().take(EXCERPT_CHARACTERS).collect();
    start + characters.next().map_or("", |_| "…")
}
