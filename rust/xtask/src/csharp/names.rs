//! GDScript's names, as C# spells them.

const KEYWORDS: &str = "abstract as base bool break byte case catch char checked class const \
    continue decimal default delegate do double else enum event explicit extern false finally \
    fixed float for foreach goto if implicit in int interface internal is lock long namespace new \
    null object operator out override params private protected public readonly ref return sbyte \
    sealed short sizeof stackalloc static string struct switch this throw true try typeof uint \
    ulong unchecked unsafe ushort using virtual void volatile while";

/// `add_item` is `AddItem`, `NO_ROOM` is `NoRoom`, and `_can_enter` is `_CanEnter`.
pub fn of_member(name: &str) -> String {
    let mut spelt = String::from(if name.starts_with('_') { "_" } else { "" });
    for word in name.split('_') {
        let mut letters = word.chars();
        spelt.extend(letters.next().map(|it| it.to_ascii_uppercase()));
        spelt.extend(letters.map(|it| it.to_ascii_lowercase()));
    }
    spelt
}

/// The modifier that a field or a property needs if every C# object has a method of its name.
pub fn hiding(name: &str) -> &'static str {
    if name == "Equals" { "new " } else { "" }
}

/// `slot_index` is `slotIndex`. GDScript marks an unused parameter with `_`, which is dropped.
pub fn of_parameter(name: &str) -> String {
    let name = name.trim_start_matches('_');
    let (first, rest) = name.split_once('_').unwrap_or((name, ""));
    match KEYWORDS.split(' ').any(|keyword| keyword == name) {
        true => format!("@{name}"),
        false => format!("{first}{}", of_member(rest)),
    }
}
