//! The path of a screenshot, which may contain a placeholder for the frame number.

use std::ffi::OsString;
use std::ops::Range;
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

/// PNG's extension, and those of temporary files, which imply no format.
const ACCEPTED_EXTENSIONS: [&str; 6] = ["png", "new", "out", "part", "temp", "tmp"];

pub struct ScreenshotPath {
    template: PathBuf,
    /// The byte range and field width of the first `%d` or `%04d` after the last slash. One that a letter follows, as
    /// in `50%done` or `my%20demo`, is literal text, as is every other `%`.
    placeholder: Option<(Range<usize>, u8)>,
}

impl ScreenshotPath {
    pub fn new(template: PathBuf) -> Self {
        let bytes = template.as_os_str().as_bytes();
        let name_start = bytes.iter().rposition(|&byte| byte == b'/').map_or(0, |slash| slash + 1);
        let placeholder = (name_start..bytes.len()).find_map(|start| {
            let rest = bytes[start..].strip_prefix(b"%")?;
            let (digits, rest) = rest.split_at(rest.iter().take_while(|byte| byte.is_ascii_digit()).count());
            let width = if digits.is_empty() { 0 } else { str::from_utf8(digits).ok()?.parse().ok()? };
            let precedes_letter = rest.strip_prefix(b"d")?.first().is_some_and(u8::is_ascii_alphabetic);
            (!precedes_letter).then_some((start..start + digits.len() + 2, width))
        });
        Self { template, placeholder }
    }

    pub fn template(&self) -> &Path {
        &self.template
    }

    pub fn is_sequence(&self) -> bool {
        self.placeholder.is_some()
    }

    pub fn format_for_frame(&self, frame_number: u64) -> PathBuf {
        let mut bytes = self.template.as_os_str().as_bytes().to_vec();
        if let Some((range, width)) = self.placeholder.clone() {
            bytes.splice(range, format!("{frame_number:0width$}", width = width.into()).into_bytes());
        }
        OsString::from_vec(bytes).into()
    }

    /// Returns the extension if it looks like that of a file format other than PNG. A version (`.v2`), a number or
    /// the random suffix of `mktemp` does not.
    fn get_foreign_extension(&self) -> Option<String> {
        let extension = self.template.file_name()?.to_string_lossy().rsplit_once('.')?.1.to_ascii_lowercase();
        let letter_count = extension.bytes().filter(u8::is_ascii_alphabetic).count();
        let is_format = letter_count >= 2 && extension.len() <= 4 && extension.chars().all(char::is_alphanumeric);
        (is_format && !ACCEPTED_EXTENSIONS.contains(&&*extension)).then_some(extension)
    }
}

/// Rejects an extension of another format than PNG, and a color and a depth screenshot that overwrite each other.
pub fn validate_screenshot_paths(paths: &[&ScreenshotPath]) -> Result<(), String> {
    for path in paths {
        if let Some(extension) = path.get_foreign_extension() {
            let path = path.template.display();
            return Err(format!("screenshots are PNG files, but {path} has the extension .{extension}; use .png"));
        }
    }
    if let [color, depth] = paths
        && let Some(path) = find_collision(color, depth)
    {
        return Err(format!("the screenshot and the depth screenshot would both be written to {}", path.display()));
    }
    Ok(())
}

/// Compares the paths for frame 1, and for each number that occurs in a file name, such as `a7.png` with `a%d.png`.
fn find_collision(first: &ScreenshotPath, second: &ScreenshotPath) -> Option<PathBuf> {
    let names = [first, second].map(|path| path.template.file_name().unwrap_or_default().to_string_lossy());
    let numbers = names.iter().flat_map(|name| name.split(|c: char| !c.is_ascii_digit())).flat_map(str::parse);
    numbers.chain([1]).filter(|&number| number > 0).find_map(|number| {
        let paths = [first, second].map(|path| path.format_for_frame(number));
        is_same_file(&paths[0], &paths[1]).then(|| paths[0].clone())
    })
}

/// Whether both paths name the same file, which need not exist.
fn is_same_file(first: &Path, second: &Path) -> bool {
    let get_inode = |path: &Path| path.metadata().ok().map(|metadata| (metadata.dev(), metadata.ino()));
    let get_directory_entry = |path: &Path| {
        let target = path.parent()?.join(path.read_link().as_deref().unwrap_or(path));
        Some((get_inode(target.parent()?)?, target.file_name()?.to_owned()))
    };
    first == second
        || get_inode(first).is_some_and(|inode| get_inode(second) == Some(inode))
        || get_directory_entry(first).is_some_and(|entry| get_directory_entry(second) == Some(entry))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn replaces_only_first_placeholder_of_file_name() {
        for (template, expected) in [
            ("a%d.png", "a12.png"),
            ("%04d-%d", "0012-%d"),
            ("100%s%n%3d%", "100%s%n012%"),
            ("%d/plain.png", "%d/plain.png"),
            ("%99999d", "%99999d"),
            ("50%done my%20demo %d.png", "50%done my%20demo 12.png"),
        ] {
            assert_eq!(ScreenshotPath::new(template.into()).format_for_frame(12), PathBuf::from(expected));
        }
    }

    #[test]
    fn rejects_only_extensions_of_other_formats() {
        let is_valid = |name: &str| validate_screenshot_paths(&[&ScreenshotPath::new(name.into())]).is_ok();
        for name in ["a.png", "a.PNG", "a", "a.jpg.png", "a.jpg/b", "a.%04d", "a.v2", "a.001", "tmp.Xk3jsPq0Zb"] {
            assert!(is_valid(name), "{name}");
        }
        for name in ["a.jpg", "a.JPEG", "a%d.ppm", "a.png.gz", "a.jp2", "a.ps", ".bmp"] {
            assert!(!is_valid(name), "{name}");
        }
    }
}
