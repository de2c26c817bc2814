//! An item's line in a save. Most lines are plain, and RON spends longer on the names of their fields
//! than on their values, so those are written and read here.

use std::fmt::{self, Write};
use std::str::FromStr;

use super::{Quantity, SavedItem, Uid};
use crate::refusal::Refusal;

const INDENT: &str = "        ";

impl SavedItem {
    /// Appends its line of a save's list.
    pub fn write_line(&self, text: &mut String) -> Result<(), Refusal> {
        text.push_str(INDENT);
        match self.plain_corner() {
            Some(corner) => self.write_plain(text, corner).or(Err(Refusal::Invalid))?,
            None => super::text::write(text, self)?,
        }
        text.push_str(",\n");
        Ok(())
    }

    /// Its corner, if it lies on a grid and has nothing but numbers, data and a name that needs no escapes.
    fn plain_corner(&self) -> Option<(i64, i64)> {
        let is_plain = !self.has_extras()
            && !self.overfilled
            && self.slot.is_none()
            && self.pose.is_none()
            && self.rounds.is_empty()
            && self.item.bytes().all(super::text::needs_no_escape);
        self.at.filter(|_| is_plain)
    }

    /// Writes what RON would.
    fn write_plain(&self, text: &mut String, (x, y): (i64, i64)) -> fmt::Result {
        text.push('(');
        if self.id != 0 {
            write!(text, "id: {}, ", self.id)?;
        }
        text.extend(["item: \"", &self.item, "\""]);
        if self.quantity != Quantity::ONE {
            write!(text, ", quantity: {}", self.quantity.get())?;
        }
        if self.parent != 0 {
            write!(text, ", parent: {}", self.parent)?;
        }
        if self.grid != 0 {
            write!(text, ", grid: {}", self.grid)?;
        }
        write!(text, ", at: ({x}, {y})")?;
        if self.rotation != 0 {
            write!(text, ", rotation: {}", self.rotation)?;
        }
        if !self.data.is_empty() {
            text.push_str(", data: ");
            self.data.write(text).or(Err(fmt::Error))?;
        }
        if let Some(uid) = self.uid {
            write!(text, ", uid: {}", uid.get())?;
        }
        text.write_char(')')
    }

    /// `None` unless it is one whole item, laid out as by [`write_line`](Self::write_line).
    pub fn read_line(line: &str) -> Option<Self> {
        let item = line.strip_prefix(INDENT)?.strip_suffix("),")?;
        let by_ron = || {
            super::text::options()
                .from_str(line.strip_suffix(',')?)
                .ok()
        };
        Self::read_plain(Cursor(item)).or_else(by_ron)
    }

    fn read_plain(mut line: Cursor) -> Option<Self> {
        line.skip("(")?;
        let id = line.field("id: ", 0)?;
        line.skip(if id == 0 { "item: \"" } else { ", item: \"" })?;
        let name = line.take_while(super::text::needs_no_escape);
        line.skip("\"")?;
        let mut item = Self::plain(name.into(), Quantity::new(line.field(", quantity: ", 1)?)?);
        (item.id, item.parent) = (id, line.field(", parent: ", 0)?);
        item.grid = line.field(", grid: ", 0)?;
        item.at = Some((line.number(", at: (")?, line.number(", ")?));
        line.skip(")")?;
        item.rotation = line.field(", rotation: ", 0)?;
        if !line.0.is_empty() {
            item.uid = Some(Uid::new(line.number(", uid: ")?)?);
        }
        line.0.is_empty().then_some(item)
    }
}

/// What is left of a line.
struct Cursor<'a>(&'a str);

impl<'a> Cursor<'a> {
    fn skip(&mut self, text: &str) -> Option<()> {
        self.0 = self.0.strip_prefix(text)?;
        Some(())
    }

    /// `is_wanted` must accept only ASCII.
    fn take_while(&mut self, is_wanted: impl Fn(u8) -> bool) -> &'a str {
        let (taken, rest) = self
            .0
            .split_at(self.0.bytes().take_while(|it| is_wanted(*it)).count());
        self.0 = rest;
        taken
    }

    fn number<T: FromStr>(&mut self, label: &str) -> Option<T> {
        self.skip(label)?;
        self.take_while(|it| it.is_ascii_digit()).parse().ok()
    }

    fn field<T: FromStr>(&mut self, label: &str, default: T) -> Option<T> {
        if self.0.starts_with(label) {
            self.number(label)
        } else {
            Some(default)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::item::text;

    #[test]
    fn a_line_is_written_and_read_as_ron_would_whichever_fields_it_has() {
        let fields = [
            "id: 3",
            "quantity: 12",
            "parent: 2",
            "grid: 4",
            "rotation: 1",
            "uid: 9223372036854775807",
            "at: (5, -6)",
            "overfilled: true",
            r#"slot: "head""#,
            "pinned: true",
            r#"data: {String("ink"): Array([Int(1), String("\"")])}"#,
            r#"rounds: [(item: "round")]"#,
        ];
        for name in ["coin_2", r#"a \"quoted\" coin"#] {
            for chosen in 0..1 << fields.len() {
                let present = (0..fields.len()).filter(|index| chosen >> index & 1 == 1);
                let others: String = present
                    .map(|index| format!(", {}", fields[index]))
                    .collect();
                let entry: SavedItem = text::options()
                    .from_str(&format!("(item: \"{name}\"{others})"))
                    .unwrap();
                let (mut line, mut expected) = (String::new(), String::new());

                entry.write_line(&mut line).unwrap();

                text::write(&mut expected, &entry).unwrap();
                assert_eq!(line.trim(), expected + ",");
                let read = SavedItem::read_line(line.trim_end());
                assert_eq!(format!("{read:?}"), format!("{:?}", Some(entry)));
            }
        }
    }

    #[test]
    fn a_line_that_only_looks_plain_is_left_to_ron() {
        for fields in [
            "quantity: 0, at: (0, 0)",
            "at: (0, 0), uid: 0",
            "at: (0, 0), uid: 1, uid: 2",
            "at: (99999999999999999999, 0)",
            "at: (, 0)",
        ] {
            let line = format!("{INDENT}(item: \"coin\", {fields}),");
            assert!(SavedItem::read_line(&line).is_none(), "{line}");
        }
    }
}
