//! Godot's official releases, verified against their published SHA-512 sums.

use std::fs::File;
use std::io;
use std::path::Path;
use std::process::Command;

use sha2::{Digest, Sha512};
use tempfile::{NamedTempFile, TempPath};
use zip::ZipArchive;

use super::version::GodotVersion;
use crate::error::{At, Result, TaskError};
use crate::platform::Platform;
use crate::{files, process, tools};

const DOWNLOADS: &str = "https://github.com/godotengine/godot/releases/download";
const PINNED_TAG: &str = "4.6.3-stable";
const SUMS: &str = "SHA512-SUMS.txt";

pub struct Release {
    downloads: String,
    tag: String,
}

pub struct Editor {
    archive: String,
    /// The program's path inside the archive.
    pub program: String,
}

impl Release {
    pub fn pinned() -> Self {
        Self {
            downloads: DOWNLOADS.into(),
            tag: PINNED_TAG.into(),
        }
    }

    /// `None` for a version whose templates are not among the standard downloads.
    pub fn of(version: &GodotVersion) -> Option<Self> {
        (version.status == "stable" && !version.is_mono).then(|| Self {
            tag: format!("{}-stable", version.number),
            ..Self::pinned()
        })
    }

    /// The release with a number such as `4.4` or `4.6.3`.
    pub fn numbered(number: &str) -> Result<Self> {
        // The first release of a series has no `.0` in its tag.
        let bare = number.strip_suffix(".0").unwrap_or(number);
        GodotVersion::parse(&format!("{bare}.stable"))
            .filter(|version| version.number == bare && version.is_supported())
            .and_then(|version| Self::of(&version))
            .ok_or_else(|| TaskError::NoSuchRelease(number.into()))
    }

    pub fn tag(&self) -> &str {
        &self.tag
    }

    pub fn editor(&self, platform: &Platform) -> Editor {
        let stem = format!("Godot_v{}", self.tag);
        Editor {
            archive: format!("{stem}_{}", platform.editor_archive),
            program: platform.editor_program.replace('*', &stem),
        }
    }

    pub fn install_editor(&self, platform: &Platform, folder: &Path) -> Result<()> {
        files::unzip(
            &self.download_verified(&self.editor(platform).archive, folder)?,
            folder,
        )
    }

    /// Keeps only one template, out of an archive that has them all.
    pub fn install_template(&self, name: &str, folder: &Path) -> Result<()> {
        let path = self.download_verified(&self.template_archive(), folder)?;
        let mut archive = ZipArchive::new(File::open(&path).at(&path)?).at(&path)?;
        let mut template = archive.by_name(&format!("templates/{name}")).at(&path)?;
        let target = folder.join(name);
        io::copy(&mut template, &mut File::create(&target).at(&target)?)
            .at(&target)
            .map(drop)
    }

    fn template_archive(&self) -> String {
        format!("Godot_v{}_export_templates.tpz", self.tag)
    }

    fn download_verified(&self, name: &str, folder: &Path) -> Result<TempPath> {
        let sums = self.download(SUMS, folder)?;
        let sums = files::read_text(&sums)?;
        let expected = find_sum(&sums, name).ok_or_else(|| TaskError::NoChecksum(name.into()))?;
        let path = self.download(name, folder)?;
        let mut hasher = Sha512::new();
        io::copy(&mut File::open(&path).at(&path)?, &mut hasher).at(&path)?;
        if format!("{:x}", hasher.finalize()).eq_ignore_ascii_case(expected) {
            Ok(path)
        } else {
            Err(TaskError::WrongChecksum(name.into()))
        }
    }

    /// Windows and macOS ship curl, which knows the user's proxy and certificates.
    fn download(&self, name: &str, folder: &Path) -> Result<TempPath> {
        tools::require("curl")?;
        let url = format!("{}/{}/{name}", self.downloads, self.tag);
        let path = NamedTempFile::new_in(folder).at(folder)?.into_temp_path();
        eprintln!("Downloading {url}");
        let mut curl = Command::new("curl");
        curl.args([
            "--fail",
            "--location",
            "--progress-bar",
            "--connect-timeout",
            "30",
        ]);
        if url.starts_with("http://127.0.0.1:") {
            // A proxy cannot reach this machine's loopback.
            curl.args(["--noproxy", "*"]);
        }
        curl.args(["--proto-redir", "=https", "--output"])
            .arg(&path)
            .arg(&url);
        match process::run_visibly(curl) {
            Err(TaskError::Exited { exit, .. }) => Err(TaskError::Download { url, exit }),
            result => result.map(|()| path),
        }
    }
}

fn find_sum<'a>(sums: &'a str, name: &str) -> Option<&'a str> {
    sums.lines().find_map(|line| {
        let (sum, listed) = line.split_once(' ')?;
        (listed.trim_matches([' ', '*']) == name).then_some(sum)
    })
}

#[cfg(test)]
mod tests {
    use std::fs;
    use std::io::{BufRead, BufReader, Cursor, Write};
    use std::net::{Ipv4Addr, TcpListener};

    use zip::write::{SimpleFileOptions, ZipWriter};

    use super::*;

    fn here() -> &'static Platform {
        Platform::this_system().unwrap()
    }

    /// A release on a loopback server, which has the files and their sums.
    fn serve(name: &str, served: Option<Vec<u8>>, sums: String) -> Release {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).unwrap();
        let downloads = format!("http://{}", listener.local_addr().unwrap());
        let paths = [SUMS, name].map(|name| format!("GET /{PINNED_TAG}/{name} "));
        let bodies = [Some(sums.into_bytes()), served];
        std::thread::spawn(move || {
            for mut stream in listener.incoming().map(Result::unwrap) {
                let lines = BufReader::new(&stream).lines().map(Result::unwrap);
                let head: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
                let index = paths.iter().position(|path| head[0].starts_with(path));
                let (status, body) = match index.and_then(|index| bodies[index].as_deref()) {
                    Some(body) => ("200 OK", body),
                    None => ("404 Not Found", &[][..]),
                };
                write!(
                    stream,
                    "HTTP/1.0 {status}\r\nContent-Length: {}\r\n\r\n",
                    body.len()
                )
                .unwrap();
                stream.write_all(body).unwrap();
            }
        });
        Release {
            downloads,
            ..Release::pinned()
        }
    }

    fn zip_of(names: &[&str]) -> Vec<u8> {
        let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
        for name in names {
            zip.start_file(name, SimpleFileOptions::default().unix_permissions(0o755))
                .unwrap();
            zip.write_all(b"program").unwrap();
        }
        zip.finish().unwrap().into_inner()
    }

    fn sums_of(name: &str, bytes: &[u8]) -> String {
        format!("0123  mono_{name}\n{:x}  {name}\n", Sha512::digest(bytes))
    }

    /// Also checks that nothing is left behind.
    fn refusal(release: &Release) -> TaskError {
        let folder = files::scratch().unwrap();
        let error = release.install_editor(here(), folder.path()).unwrap_err();
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0);
        error
    }

    #[test]
    fn a_release_is_chosen_by_its_number() {
        let tag = |number| Release::numbered(number).ok().map(|release| release.tag);
        assert_eq!(tag("4.4").as_deref(), Some("4.4-stable"));
        assert_eq!(tag("4.4.0").as_deref(), Some("4.4-stable"));
        assert_eq!(tag("4.6.3").as_deref(), Some("4.6.3-stable"));
        for wrong in ["4.3", "4", "newest", "4.4.stable", "4.4/../5"] {
            assert_eq!(tag(wrong), None, "{wrong}");
        }
    }

    #[test]
    fn a_verified_editor_is_unpacked_ready_to_run() {
        let Editor { archive, program } = Release::pinned().editor(here());
        let zip = zip_of(&[&program]);
        let release = serve(&archive, Some(zip.clone()), sums_of(&archive, &zip));
        let folder = files::scratch().unwrap();
        release.install_editor(here(), folder.path()).unwrap();
        let program = folder.path().join(program);
        assert_eq!(fs::read(&program).unwrap(), b"program");
        assert!(which::which(program).is_ok(), "it is not executable");
    }

    #[test]
    fn only_this_platforms_template_is_kept() {
        let archive = Release::pinned().template_archive();
        let name = here().template;
        let zip = zip_of(&["templates/web_release.zip", &format!("templates/{name}")]);
        let release = serve(&archive, Some(zip.clone()), sums_of(&archive, &zip));
        let folder = files::scratch().unwrap();
        release.install_template(name, folder.path()).unwrap();
        assert_eq!(files::list(folder.path()).unwrap(), [Path::new(name)]);
    }

    #[test]
    fn an_altered_unlisted_or_missing_download_is_refused() {
        let Editor { archive, program } = Release::pinned().editor(here());
        let zip = zip_of(&[&program]);
        let altered = serve(
            &archive,
            Some(zip.clone()),
            sums_of(&archive, b"the original"),
        );
        assert!(matches!(refusal(&altered), TaskError::WrongChecksum(_)));
        let unlisted = serve(&archive, Some(zip.clone()), sums_of("other.zip", &zip));
        assert!(matches!(refusal(&unlisted), TaskError::NoChecksum(_)));
        let missing = serve(&archive, None, sums_of(&archive, &zip));
        assert!(matches!(refusal(&missing), TaskError::Download { .. }));
    }
}
