//! Godot's binary resource files, read into the sections that the same resource has as text.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hasher};

use crate::limits;
use crate::literal::Literal;
use crate::text_resource::ResourceSection;

/// Those of Godot 4.0 to 4.6.
const FORMATS: std::ops::RangeInclusive<u32> = 4..=6;
const HAS_UIDS: u32 = 2;
const HAS_DOUBLES: u32 = 4;
const HAS_SCRIPT_CLASS: u32 = 8;
const RESERVED_BYTES: usize = 44;
/// Set in a count to mark something else, such as a name that is spelt out.
const MARK: u32 = 1 << 31;

/// Unpacks one block, given the engine's number for the method and the block's size.
pub type Decompress<'a> = &'a dyn Fn(u32, &[u8], usize) -> Option<Vec<u8>>;

/// What follows the first four bytes of a file that the editor has compressed, as it was before.
pub(crate) fn unpack(packed: &[u8], decompress: Decompress) -> Option<Vec<u8>> {
    let mut reader = BinaryResource::at_start(packed);
    let (method, block, total) = (reader.word()?, reader.count()?, reader.count()?);
    let blocks = total
        .checked_div(block)
        .filter(|_| total as u64 <= limits::FILE_BYTES)?
        + 1;
    let sizes: Vec<_> = (0..blocks).map(|_| reader.count()).collect::<Option<_>>()?;
    let mut plain = Vec::new();
    for size in sizes {
        let (bytes, wanted) = (reader.take(size)?, block.min(total - plain.len()));
        if wanted > 0 {
            plain.extend(decompress(method, bytes, wanted).filter(|it| it.len() == wanted)?);
        }
    }
    Some(plain)
}

/// Each method gives `None` for a file that is damaged, or is of a kind that it does not know.
pub(crate) struct BinaryResource<'a> {
    file: &'a [u8],
    at: usize,
    flags: u32,
    names: Vec<&'a str>,
    /// Sections may overlap, so the file's size alone does not bound the work.
    bytes_left: u64,
}

impl<'a> BinaryResource<'a> {
    fn at_start(file: &'a [u8]) -> Self {
        Self {
            file,
            at: 0,
            flags: 0,
            names: Vec::new(),
            bytes_left: limits::FILE_BYTES,
        }
    }

    /// Also gives the class of its main resource. `start` is the place of the heading.
    pub fn open(file: &'a [u8], start: usize) -> Option<(Self, &'a str)> {
        let mut this = Self::at_start(file);
        this.take(start)?;
        let is_big_endian = this.word()? != 0;
        // The size of its floats, and the engine's version.
        this.take(12)?;
        (!is_big_endian && FORMATS.contains(&this.word()?)).then_some(())?;
        let class = this.text()?;
        Some((this, class))
    }

    pub fn sections(mut self) -> Option<Vec<ResourceSection>> {
        self.take(8)?;
        self.flags = self.word()?;
        self.take(8)?;
        if self.flags & HAS_SCRIPT_CLASS != 0 {
            self.text()?;
        }
        self.take(RESERVED_BYTES)?;
        self.names = self.list(|this, _| this.text())?;
        let mut sections = self.list(Self::link)?;
        let places = self.list(|this, _| {
            this.text()?;
            usize::try_from(u64::from_le_bytes(this.take(8)?.try_into().ok()?)).ok()
        })?;
        let (main, embedded) = places.split_last()?;
        for place in embedded {
            sections.push(self.resource("sub_resource", *place)?);
        }
        sections.push(self.resource("resource", *main)?);
        Some(sections)
    }

    fn link(&mut self, number: usize) -> Option<ResourceSection> {
        let (class, path) = (self.text()?, self.text()?);
        if self.flags & HAS_UIDS != 0 {
            self.take(8)?;
        }
        let attributes = [("type", class), ("path", path), ("id", &number.to_string())];
        Some(section("ext_resource", &attributes, Vec::new()))
    }

    fn resource(&mut self, tag: &str, place: usize) -> Option<ResourceSection> {
        self.at = place;
        let class = self.text()?;
        let properties = self.list(|this, _| Some((this.name()?.to_owned(), this.value(0)?)))?;
        Some(section(tag, &[("type", class)], properties))
    }

    /// Texts, lists and links are read. Of any other value it tells only whether two are equal.
    fn value(&mut self, depth: usize) -> Option<Literal> {
        (depth <= limits::NESTING).then_some(())?;
        let (start, inner) = (self.at, |this: &mut Self| this.value(depth + 1));
        match self.word()? {
            1 => return Some(Literal::null()),
            5 | 44 => return Some(Literal::Text(self.text()?.to_owned())),
            24 => return self.object(),
            26 => {
                let entries = self.list(|this, _| Some((inner(this)?, inner(this)?)));
                return entries.map(Literal::Map);
            }
            30 => return self.list(|this, _| inner(this)).map(Literal::List),
            34 => {
                let texts = self.list(|this, _| Some(Literal::Text(this.text()?.to_owned())));
                return texts.map(Literal::List);
            }
            kind => self.skip(kind)?,
        }
        let mut hasher = DefaultHasher::new();
        hasher.write(self.file.get(start..self.at)?);
        Some(Literal::word(hasher.finish()))
    }

    fn object(&mut self) -> Option<Literal> {
        let name = match self.word()? {
            0 => return Some(Literal::null()),
            2 => "SubResource",
            3 => "ExtResource",
            _ => return None,
        };
        Some(Literal::Call(
            name.into(),
            vec![Literal::word(self.word()?)],
        ))
    }

    /// Passes over numbers, vectors, packed arrays of them, and node paths.
    fn skip(&mut self, kind: u32) -> Option<()> {
        let real = if self.flags & HAS_DOUBLES != 0 { 8 } else { 4 };
        let bytes = match kind {
            42 | 43 => 0,
            2 | 3 | 23 => 4,
            40 | 41 | 45 => 8,
            47 => 12,
            20 | 46 | 51 => 16,
            4 => real,
            10 => 2 * real,
            12 => 3 * real,
            11 | 13 | 14 | 50 => 4 * real,
            15 | 18 => 6 * real,
            16 => 9 * real,
            17 => 12 * real,
            52 => 16 * real,
            31 => self.count()?.next_multiple_of(4),
            32 | 33 => self.count()?.checked_mul(4)?,
            48 | 49 => self.count()?.checked_mul(8)?,
            36 => self.count()?.checked_mul(16)?,
            37 => self.count()?.checked_mul(2 * real)?,
            35 => self.count()?.checked_mul(3 * real)?,
            53 => self.count()?.checked_mul(4 * real)?,
            22 => {
                let counts = self.word()? & !MARK;
                return (0..(counts & 0xffff) + (counts >> 16))
                    .try_for_each(|_| self.name().map(drop));
            }
            _ => return None,
        };
        self.take(bytes).map(drop)
    }

    fn list<T>(&mut self, read: impl Fn(&mut Self, usize) -> Option<T>) -> Option<Vec<T>> {
        (0..self.count()?)
            .map(|number| read(self, number))
            .collect()
    }

    fn name(&mut self) -> Option<&'a str> {
        match self.word()? {
            spelt if spelt & MARK != 0 => self.characters((spelt & !MARK) as usize),
            number => {
                let name = *self.names.get(number as usize)?;
                self.spend(name.len()).map(|()| name)
            }
        }
    }

    fn text(&mut self) -> Option<&'a str> {
        let length = self.count()?;
        self.characters(length)
    }

    fn characters(&mut self, length: usize) -> Option<&'a str> {
        str::from_utf8(self.take(length)?).ok()?.split('\0').next()
    }

    fn count(&mut self) -> Option<usize> {
        Some((self.word()? & !MARK) as usize)
    }

    fn word(&mut self) -> Option<u32> {
        Some(u32::from_le_bytes(self.take(4)?.try_into().ok()?))
    }

    fn take(&mut self, length: usize) -> Option<&'a [u8]> {
        let bytes = self.file.get(self.at..)?.get(..length)?;
        self.at += length;
        self.spend(length).map(|()| bytes)
    }

    fn spend(&mut self, bytes: usize) -> Option<()> {
        self.bytes_left = self.bytes_left.checked_sub(bytes as u64)?;
        Some(())
    }
}

fn section(
    tag: &str,
    attributes: &[(&str, &str)],
    properties: Vec<(String, Literal)>,
) -> ResourceSection {
    let own = |(name, text): &(&str, &str)| (name.to_string(), Literal::Text(text.to_string()));
    ResourceSection {
        tag: tag.to_owned(),
        attributes: attributes.iter().map(own).collect::<HashMap<_, _>>(),
        properties,
    }
}
