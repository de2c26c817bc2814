//! Which file of the item folders has which id, so that a game loads only those that it uses.

mod summary;

use std::collections::{HashMap, HashSet};
use std::time::Duration;

use serde::{Deserialize, Serialize};

pub use self::summary::{FileClass, FileSummary};

/// Starts a stored index. Change the number whenever a summary changes its form or its meaning.
const HEADING: &[u8] = b"NsBackpack item index 1\n";

/// Tells whether a file is still the one that was read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum FileStamp {
    /// Nothing tells, so it is read each time.
    Unknown,
    /// In a pack, where only another pack can replace it.
    Packed,
    /// On a disk.
    #[allow(missing_docs, reason = "the names say it")]
    Dated { bytes: u64, changed: Duration },
}

/// One file of the item folders.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ListedFile {
    /// As the engine loads it.
    pub path: String,
    /// As it was before it was read.
    pub stamp: FileStamp,
    /// `None` if only loading it can tell.
    pub summary: Option<FileSummary>,
}

impl ListedFile {
    /// Its class and its id, if it has one.
    pub fn claim(&self) -> Option<(FileClass, &str)> {
        let summary = self.summary.as_ref().filter(|it| it.class.has_id())?;
        let name = self.path.rsplit('/').next()?.rsplit_once('.')?.0;
        Some((
            summary.class,
            if summary.id.is_empty() {
                name
            } else {
                &summary.id
            },
        ))
    }

    /// The bytes that [`FileIndex::new`] takes as what is stored.
    pub fn store_all(files: &[Self]) -> Option<Vec<u8>> {
        postcard::to_extend(files, HEADING.to_vec()).ok()
    }
}

/// Each [`ListedFile`] with its path borrowed, in the order of the paths.
fn read_stored(bytes: &[u8]) -> Vec<(&str, FileStamp, Option<FileSummary>)> {
    let files = bytes.strip_prefix(HEADING).map(postcard::from_bytes);
    let mut files: Vec<(&str, _, _)> = files.and_then(Result::ok).unwrap_or_default();
    files.sort_unstable_by_key(|file| file.0);
    files
}

/// The files of the item folders, in the order in which they may claim an id.
#[derive(Debug, Default)]
pub struct FileIndex {
    files: Vec<ListedFile>,
    /// The places of the files that have ids, in the order of their claims.
    by_claim: Vec<usize>,
    by_former_id: HashMap<String, Vec<usize>>,
}

impl FileIndex {
    /// Takes the summary of each listed file from `stored` if its stamp is the same there, and else
    /// calls `read`. Stored bytes that are damaged, or of another version, count as none.
    pub fn new(
        listed: Vec<(String, FileStamp)>,
        stored: &[u8],
        mut read: impl FnMut(&str, FileStamp) -> Option<FileSummary>,
    ) -> Self {
        let mut stored = read_stored(stored);
        let summarize = |(path, stamp): (String, FileStamp)| {
            let place = stored.binary_search_by_key(&&*path, |it| it.0).ok();
            let summary = match place.map(|at| (stored[at].1, stored[at].2.take())) {
                Some((then, Some(it))) if then == stamp && stamp != FileStamp::Unknown => Some(it),
                _ => read(&path, stamp),
            };
            ListedFile {
                path,
                stamp,
                summary,
            }
        };
        Self::of(listed.into_iter().map(summarize).collect())
    }

    fn of(files: Vec<ListedFile>) -> Self {
        let claims = files.iter().enumerate();
        let mut claims = Vec::from_iter(claims.filter_map(|(at, it)| Some((it.claim()?, at))));
        claims.sort_unstable();
        let mut by_former_id = HashMap::<_, Vec<_>>::new();
        for (at, file) in files.iter().enumerate() {
            for id in file.summary.iter().flat_map(|it| &it.former_ids) {
                by_former_id.entry(id.clone()).or_default().push(at);
            }
        }
        Self {
            by_claim: claims.into_iter().map(|(_, at)| at).collect(),
            by_former_id,
            files,
        }
    }

    /// All of them.
    pub fn files(&self) -> &[ListedFile] {
        &self.files
    }

    /// Those that have this id.
    pub fn claiming(&self, class: FileClass, id: &str) -> Vec<&ListedFile> {
        let wanted = Some((class, id));
        let first = (self.by_claim).partition_point(|at| self.files[*at].claim() < wanted);
        let later = self.by_claim[first..].iter().map(|at| &self.files[*at]);
        later.take_while(|it| it.claim() == wanted).collect()
    }

    /// Those that once had this id.
    pub fn renamed_from(&self, id: &str) -> Vec<&ListedFile> {
        let places = self.by_former_id.get(id).into_iter().flatten();
        places.map(|at| &self.files[*at]).collect()
    }

    /// Those that have no summary, or share an id. Loading them tells their author of the mistake.
    pub fn suspects(&self) -> Vec<&ListedFile> {
        let claimants = self.by_claim.iter().map(|at| &self.files[*at]);
        let claims = Vec::from_iter(claimants.map(|it| (it.claim(), it)));
        let twins = claims.chunk_by(|a, b| a.0 == b.0).filter(|it| it.len() > 1);
        let unread = self.files.iter().filter(|it| it.summary.is_none());
        unread.chain(twins.flatten().map(|it| it.1)).collect()
    }

    /// Those that may bring an id that no file claims, such as a recipe whose result lies elsewhere.
    pub fn with_hidden_ids(&self) -> Vec<&ListedFile> {
        let summaries: HashMap<_, _> = (self.files.iter())
            .filter_map(|it| Some((it.path.as_str(), it.summary.as_ref()?)))
            .collect();
        // Any other class answers for itself.
        let is_whole = |path: &String| {
            summaries
                .get(&**path)
                .is_some_and(|it| it.class < FileClass::Part)
        };
        let is_plain_part = |path: &String| {
            (summaries.get(&**path))
                .is_some_and(|it| !it.hides_ids && it.links.iter().all(is_whole))
        };
        let hides_ids = |summary: &FileSummary| {
            let is_plain = |path| is_whole(path) || is_plain_part(path);
            summary.class < FileClass::Part
                && (summary.hides_ids || !summary.links.iter().all(is_plain))
        };
        let files = self.files.iter();
        files
            .filter(|it| it.summary.as_ref().is_none_or(hides_ids))
            .collect()
    }

    /// One item for each [fit](FileSummary::fit).
    pub fn one_of_each_fit(&self) -> Vec<&ListedFile> {
        let mut seen = HashSet::new();
        let fit_of = |file: &ListedFile| file.summary.as_ref()?.fit;
        let files = self.files.iter();
        files
            .filter(|it| fit_of(it).is_some_and(|fit| seen.insert(fit)))
            .collect()
    }
}
