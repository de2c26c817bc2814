//! Follows the references of a database, into other files too.

use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

use super::{ForeignData, ForeignError};
use crate::limits;
use crate::literal::Literal;
use crate::text_resource::TextResource;

/// The sections of one file, by the references that lead to them.
pub struct IndexedFile {
    resource: TextResource,
    sections: HashMap<(&'static str, String), usize>,
}

/// A resource's properties. Whoever reads one takes it out, so the rest are those that are lost.
pub struct SourceObject {
    file: Rc<IndexedFile>,
    pub properties: BTreeMap<String, Literal>,
}

pub struct SourceFiles<'a> {
    read_file: &'a mut dyn FnMut(&str) -> Option<String>,
    known: HashMap<String, Option<Rc<IndexedFile>>>,
    bytes_read: usize,
}

impl IndexedFile {
    pub fn new(resource: TextResource) -> Rc<Self> {
        let mut sections = HashMap::new();
        for (index, section) in resource.sections.iter().enumerate() {
            let call = match section.tag.as_str() {
                "ext_resource" => "ExtResource",
                "sub_resource" => "SubResource",
                "resource" => "",
                _ => continue,
            };
            let id = section.attribute("id").unwrap_or_default();
            sections.insert((call, id.to_owned()), index);
        }
        Rc::new(Self { resource, sections })
    }

    pub fn main(self: &Rc<Self>, data: &mut ForeignData) -> Result<SourceObject, ForeignError> {
        let index = self.sections.get(&("", String::new()));
        self.object(*index.ok_or(ForeignError::NoItems)?, data)
    }

    fn find(&self, call: &'static str, reference: &Literal) -> Option<usize> {
        match reference {
            Literal::Call(name, arguments) if name == call => {
                let id = arguments.first()?.as_text()?.to_owned();
                self.sections.get(&(call, id)).copied()
            }
            _ => None,
        }
    }

    fn object(
        self: &Rc<Self>,
        index: usize,
        data: &mut ForeignData,
    ) -> Result<SourceObject, ForeignError> {
        let mut properties = BTreeMap::new();
        for (name, value) in &self.resource.sections[index].properties {
            data.spend(name, value)?;
            let is_bookkeeping =
                name == "script" || name.starts_with("resource_") || name.starts_with("metadata/_");
            if !is_bookkeeping && !value.is_null() {
                properties.insert(name.clone(), value.clone());
            }
        }
        let file = self.clone();
        Ok(SourceObject { file, properties })
    }
}

impl SourceObject {
    pub fn take(&mut self, name: &str) -> Option<Literal> {
        self.properties.remove(name)
    }

    pub fn take_text(&mut self, name: &str) -> Option<String> {
        let text = self.take(name)?.as_text()?.to_owned();
        (!text.is_empty()).then_some(text)
    }

    pub fn take_list(&mut self, name: &str) -> Vec<Literal> {
        let list = self.take(name);
        list.and_then(|it| it.as_list().map(<[_]>::to_vec))
            .unwrap_or_default()
    }

    /// The path of an `ExtResource`.
    pub fn path_of(&self, reference: &Literal) -> Option<&str> {
        let index = self.file.find("ExtResource", reference)?;
        self.file.resource.sections[index].attribute("path")
    }
}

impl<'a> SourceFiles<'a> {
    pub fn new(read_file: &'a mut dyn FnMut(&str) -> Option<String>) -> Self {
        Self {
            read_file,
            known: HashMap::new(),
            bytes_read: 0,
        }
    }

    /// The resource that a property of `owner` names. `None` if it cannot be found or read.
    pub fn follow(
        &mut self,
        owner: &SourceObject,
        reference: &Literal,
        data: &mut ForeignData,
    ) -> Result<Option<SourceObject>, ForeignError> {
        if let Some(index) = owner.file.find("SubResource", reference) {
            return owner.file.object(index, data).map(Some);
        }
        let Some(path) = owner.path_of(reference) else {
            return Ok(None);
        };
        data.spend(path, reference)?;
        if !self.known.contains_key(path) {
            let text = (self.read_file)(path).unwrap_or_default();
            self.bytes_read += text.len();
            if self.bytes_read as u64 > limits::FILE_BYTES {
                return Err(ForeignError::TooMuch);
            }
            let file = TextResource::parse(&text).ok().map(IndexedFile::new);
            self.known.insert(path.to_owned(), file);
        }
        match self.known[path].as_ref().map(|file| file.main(data)) {
            None | Some(Err(ForeignError::NoItems)) => Ok(None),
            Some(object) => object.map(Some),
        }
    }
}
