//! What `godot --version` says.

const OLDEST_MINOR: u32 = 4;

pub struct GodotVersion {
    major: u32,
    minor: u32,
    /// Such as `4.4` or `4.6.3`.
    pub number: String,
    /// Such as `stable` or `rc1`.
    pub status: String,
    /// Whether this is the build with C#, which has export templates of its own.
    pub is_mono: bool,
}

impl GodotVersion {
    /// Reads a line such as `4.4.1.stable.official.49a5bc7b6`.
    pub fn parse(line: &str) -> Option<Self> {
        let parts: Vec<&str> = line.trim().split('.').collect();
        let numbers: Vec<u32> = parts.iter().map_while(|part| part.parse().ok()).collect();
        let (number, labels) = parts.split_at(numbers.len());
        Some(Self {
            major: *numbers.first()?,
            minor: *numbers.get(1)?,
            number: number.join("."),
            status: labels.first()?.to_string(),
            is_mono: labels.contains(&"mono"),
        })
    }

    pub fn is_supported(&self) -> bool {
        self.major == 4 && self.minor >= OLDEST_MINOR
    }

    /// The folder into which the editor installs its export templates.
    pub fn template_folder(&self) -> String {
        format!(
            "{}.{}{}",
            self.number,
            self.status,
            if self.is_mono { ".mono" } else { "" }
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_godot_4_4_and_later_4_x_are_supported() {
        let supported = |line| GodotVersion::parse(line).map(|version| version.is_supported());
        assert_eq!(supported("4.4.stable.official.4c311cbee"), Some(true));
        assert_eq!(supported("4.10.1.rc2.custom_build"), Some(true));
        assert_eq!(supported("4.3.stable.official"), Some(false));
        assert_eq!(supported("3.6.stable.official"), Some(false));
        assert_eq!(supported("5.4.dev"), Some(false));
        assert_eq!(supported("1.2.3"), None);
        assert_eq!(supported(""), None);
    }

    #[test]
    fn the_template_folder_leaves_out_the_builder() {
        let folder = |line| GodotVersion::parse(line).unwrap().template_folder();
        assert_eq!(folder("4.6.3.stable.debian4.6.3+ds-2"), "4.6.3.stable");
        assert_eq!(
            folder("4.4.stable.mono.official.4c311cbee"),
            "4.4.stable.mono"
        );
    }
}
