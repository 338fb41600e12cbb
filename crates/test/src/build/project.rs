//! The files under the folders, sorted by what they are for.

use std::collections::{HashMap, HashSet};
use std::fs;
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use glob::Pattern;
use walkdir::{DirEntry, WalkDir};

use super::WORK_FOLDER;
use super::directives::{self, Directive};
use crate::options::Options;

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    /// With clang's name for its language.
    Source(&'static str),
    Header,
    Prefix,
    Swift,
    Resource,
}

pub struct File {
    /// It starts with a folder as the user gave it.
    pub path: PathBuf,
    pub real_path: PathBuf,
    /// Which of the project's folders it is under.
    pub folder: usize,
    pub kind: Kind,
    pub uses_arc: bool,
    /// Of code only.
    pub text: Vec<u8>,
    pub directives: Vec<Directive>,
}

pub struct Folder {
    pub path: PathBuf,
    pub name: String,
}

#[derive(Default)]
pub struct Project {
    pub folders: Vec<Folder>,
    /// In the order of their folders, and then the shallowest first.
    pub files: Vec<File>,
    /// They are on no search path, but a neighbour may still import one.
    pub excluded_headers: Vec<File>,
    headers_by_name: HashMap<String, Vec<usize>>,
}

impl Project {
    pub fn find(options: &Options) -> Result<Project> {
        let mut project = Project::default();
        let mut used = HashSet::new();
        for (index, given) in options.folders.iter().enumerate() {
            let folder = Folder::at(given)?;
            for path in folder.walk(&options.build_folder)? {
                let mut matches = |option, globs: &[Pattern]| {
                    let found = Vec::from_iter(globs.iter().filter(|it| folder.matches(it, &path)));
                    used.extend(found.iter().map(|glob| (option, glob.to_string())));
                    !found.is_empty()
                };
                let uses_arc = !matches("--no-arc", &options.without_arc);
                if !matches("--exclude", &options.excluded) {
                    project.files.push(File::read(path, index, uses_arc)?);
                } else if Kind::of(&path) == Kind::Header {
                    project.excluded_headers.extend(File::read(path, index, uses_arc));
                }
            }
            project.folders.push(folder);
        }
        for (option, globs) in
            [("--exclude", &options.excluded), ("--no-arc", &options.without_arc)]
        {
            if let Some(glob) = globs.iter().find(|it| !used.contains(&(option, it.to_string()))) {
                bail!("{option} '{glob}' matches no file");
            }
        }

        // Links, and folders that overlap, can lead to a source twice.
        let mut seen = HashSet::new();
        project.files.retain(|file| !file.is_source() || seen.insert(file.real_path.clone()));
        ensure!(!seen.is_empty(), "there is no test: the folders have no .m, .mm, .c or .cpp file");
        for (index, file) in project.files.iter().enumerate() {
            if file.kind == Kind::Header {
                project.headers_by_name.entry(file.name().into()).or_default().push(index);
            }
        }
        Ok(project)
    }

    pub fn all(&self, kind: Kind) -> impl Iterator<Item = &File> {
        self.files.iter().filter(move |file| file.kind == kind)
    }

    pub fn sources(&self) -> impl Iterator<Item = &File> {
        self.files.iter().filter(|file| file.is_source())
    }

    pub fn directives(&self) -> impl Iterator<Item = &Directive> {
        self.files.iter().flat_map(|file| &file.directives)
    }

    /// The headers that an import may mean: those with its last component for a name.
    pub fn headers_for(&self, import: &str) -> impl Iterator<Item = &File> + use<'_> {
        let name = import.rsplit('/').next().unwrap_or(import);
        self.headers_by_name.get(name).into_iter().flatten().map(|&index| &self.files[index])
    }
}

impl Folder {
    fn at(given: &Path) -> Result<Folder> {
        let real =
            given.canonicalize().with_context(|| format!("cannot read {}", given.display()))?;
        ensure!(real.is_dir(), "{} is not a folder", given.display());
        let name = given.file_name().or(real.file_name()).unwrap_or_default();
        let mut path = PathBuf::from_iter(given.components().filter(|it| *it != Component::CurDir));
        // clang would take these for an option and for a file of arguments.
        if let None | Some(b'-' | b'@') = path.as_os_str().as_encoded_bytes().first() {
            path = Path::new(".").join(path);
        }
        Ok(Folder { path, name: name.to_string_lossy().into() })
    }

    fn walk(&self, build_folder: &Path) -> Result<Vec<PathBuf>> {
        let (build_folder, real) = (build_folder.canonicalize().ok(), self.path.canonicalize()?);
        let is_left_out = |entry: &DirEntry| {
            let name = entry.file_name().to_string_lossy();
            let leads_away = |path: PathBuf| real.starts_with(&path) || Some(path) == build_folder;
            name.starts_with('.')
                || [WORK_FOLDER, ".xcodeproj", ".xcworkspace"].iter().any(|it| name.ends_with(it))
                || entry.file_type().is_dir() && entry.path().canonicalize().is_ok_and(leads_away)
        };
        let walk = WalkDir::new(&self.path).follow_links(true).sort_by_file_name().into_iter();
        let mut paths = Vec::new();
        for entry in walk.filter_entry(|entry| entry.depth() == 0 || !is_left_out(entry)) {
            match entry {
                Ok(entry) if entry.file_type().is_file() => paths.push(entry.into_path()),
                // A link that loops, or leads nowhere, is no file.
                Err(error) if !error.path().is_some_and(Path::is_symlink) => bail!("{error}"),
                _ => {}
            }
        }
        paths.sort_by_key(|path| path.components().count());
        Ok(paths)
    }

    /// A glob names a file or a folder, by any number of its last components. Only one with a slash
    /// sees the names above this folder, which are not the project's.
    fn matches(&self, glob: &Pattern, file: &Path) -> bool {
        let inside = Path::new(&self.name).join(self.relative(file));
        let path =
            if glob.as_str().contains('/') && file.ends_with(&inside) { file } else { &inside };
        let parts = Vec::from_iter(path.components());
        (0..parts.len()).any(|start| {
            PathBuf::from_iter(&parts[start..]).ancestors().any(|part| glob.matches_path(part))
        })
    }

    pub fn relative<'a>(&self, file: &'a Path) -> &'a Path {
        file.strip_prefix(&self.path).unwrap_or(file)
    }
}

impl Kind {
    fn of(path: &Path) -> Kind {
        match path.extension().and_then(|it| it.to_str()).unwrap_or_default() {
            "m" => Kind::Source("objective-c"),
            "mm" => Kind::Source("objective-c++"),
            "c" => Kind::Source("c"),
            "cpp" | "cc" | "cxx" => Kind::Source("c++"),
            "h" | "hh" | "hpp" | "inc" | "inl" | "def" => Kind::Header,
            "pch" => Kind::Prefix,
            "swift" => Kind::Swift,
            _ => Kind::Resource,
        }
    }
}

impl File {
    fn read(path: PathBuf, folder: usize, uses_arc: bool) -> Result<File> {
        let kind = Kind::of(&path);
        let failure = || format!("cannot read {}", path.display());
        let text = match kind {
            Kind::Swift | Kind::Resource => Vec::new(),
            _ => fs::read(&path).with_context(failure)?,
        };
        let real_path = path.canonicalize().with_context(failure)?;
        let directives = directives::of(&text);
        Ok(File { path, real_path, folder, kind, uses_arc, text, directives })
    }

    pub fn is_source(&self) -> bool {
        matches!(self.kind, Kind::Source(_))
    }

    pub fn is_objective_c(&self) -> bool {
        matches!(self.kind, Kind::Source("objective-c" | "objective-c++"))
    }

    pub fn name(&self) -> &str {
        self.path.file_name().and_then(|name| name.to_str()).unwrap_or_default()
    }

    pub fn parent(&self) -> &Path {
        self.path.parent().unwrap_or(&self.path)
    }
}
