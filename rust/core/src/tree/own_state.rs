//! What an inventory has for itself, beside its layout and its items.
//!
//! As with an item's state, each function here names every field, so that a new one does not compile
//! until it says who may see it and which game times it has.

use std::ops::Deref;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Sales, Work};
use crate::item::{Data, DataDiff, Real, text};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct OwnFields {
    /// The game's own values.
    pub data: Data,
    /// What it is doing as a station.
    pub work: Option<Work>,
    /// What it has sold as a vendor.
    pub sales: Option<Sales>,
}

/// What turns the [public](OwnFields::public) fields that a peer knows into the present ones.
#[derive(Serialize, Deserialize)]
pub(crate) struct OwnDiff {
    data: DataDiff,
    work: Option<Work>,
    sales: Option<Sales>,
}

static BLANK: OwnFields = OwnFields {
    data: Data::EMPTY,
    work: None,
    sales: None,
};

/// The fields with the size of their text, or one word if they are blank.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct OwnState(Option<Arc<(OwnFields, usize)>>);

impl From<OwnFields> for OwnState {
    fn from(fields: OwnFields) -> Self {
        let OwnFields { data, work, sales } = &fields;
        let others = (work.is_some() || sales.is_some()).then(|| text::text_bytes(&(work, sales)));
        let bytes = data.save_bytes() + others.and_then(Result::ok).unwrap_or(0);
        Self((fields != BLANK).then(|| Arc::new((fields, bytes))))
    }
}

impl Deref for OwnState {
    type Target = OwnFields;

    fn deref(&self) -> &OwnFields {
        self.0.as_ref().map_or(&BLANK, |it| &it.0)
    }
}

impl OwnState {
    pub fn is_blank(&self) -> bool {
        self.0.is_none()
    }

    pub fn change(&mut self, change: impl FnOnce(&mut OwnFields)) {
        let mut fields = OwnFields::clone(self);
        change(&mut fields);
        *self = fields.into();
    }

    /// An upper bound of its text in a save.
    pub fn save_bytes(&self) -> usize {
        self.0.as_ref().map_or(0, |it| it.1)
    }

    /// Whether it names a game time.
    pub fn has_dates(&self) -> bool {
        let OwnFields {
            data: _,
            work,
            sales,
        } = &**self;
        work.is_some() || sales.as_ref().and_then(Sales::next_restock).is_some()
    }
}

impl OwnFields {
    /// What other peers get. Who has bought what is not theirs to know.
    pub fn public(&self) -> Self {
        let Self { data, work, sales } = self;
        Self {
            data: data.clone(),
            work: work.clone(),
            sales: (sales.as_ref().map(Sales::without_buyers)).filter(|it| *it != Sales::default()),
        }
    }

    pub fn diff(&self, old: &Self) -> OwnDiff {
        let Self { data, work, sales } = self.public();
        let data = DataDiff::between(&old.data, &data);
        OwnDiff { data, work, sales }
    }

    /// `None` if `diff` makes no sense.
    pub fn patched(&self, OwnDiff { data, work, sales }: OwnDiff) -> Option<Self> {
        let data = data.apply_to(&self.data)?;
        Some(Self { data, work, sales })
    }

    /// Each game time in it.
    pub fn times(&mut self) -> impl Iterator<Item = &mut Real> {
        let Self {
            data: _,
            work,
            sales,
        } = self;
        let of_sales = sales.iter_mut().flat_map(Sales::times);
        work.iter_mut().map(|it| &mut it.since).chain(of_sales)
    }
}
