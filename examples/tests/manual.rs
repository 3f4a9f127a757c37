//! The manual's links lead somewhere, and none of its Rust goes untested.

use std::fs;
use std::path::{Path, PathBuf};

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

fn read(path: impl AsRef<Path>) -> String {
    fs::read_to_string(root().join(path)).unwrap()
}

/// The Markdown files under `folder`, leaving out hidden folders and build output.
fn pages(folder: &Path) -> Vec<PathBuf> {
    let mut found = Vec::new();
    for entry in fs::read_dir(folder).unwrap().map(Result::unwrap) {
        let name = entry.file_name().to_string_lossy().into_owned();
        if name.ends_with(".md") {
            found.push(entry.path());
        } else if entry.file_type().unwrap().is_dir() && !name.starts_with('.') && name != "target"
        {
            found.extend(pages(&entry.path()));
        }
    }
    found
}

fn rust_blocks(page: &str) -> Vec<&str> {
    page.split("```").skip(1).step_by(2).filter_map(|block| block.strip_prefix("rust")).collect()
}

/// The files that the inline links of `page` name, without their anchors.
fn relative_links(page: &str) -> Vec<&str> {
    let prose = page.split("```").step_by(2);
    prose
        .flat_map(|text| text.split("](").skip(1))
        .filter_map(|link| link.split([')', '#']).next())
        // A colon marks a URL, or a rustdoc link to an item.
        .filter(|file| !file.is_empty() && !file.contains(':'))
        .collect()
}

/// Pages whose Rust is quoted from a program that is tested elsewhere.
const QUOTING: [(&str, &str); 2] = [
    ("writing-a-space.md", "examples/pancakes.rs"),
    ("making-a-search-fast.md", "benches/src/programs/steps.rs"),
];

#[test]
fn the_tutorials_quote_their_programs() {
    for (page, file) in QUOTING {
        let (page, program) = (read(format!("docs/{page}")), read(file));
        let program: Vec<_> = program.lines().map(str::trim).collect();
        let blocks = rust_blocks(&page);
        assert!(!blocks.is_empty());
        for block in blocks {
            let lines: Vec<_> = block.trim().lines().map(str::trim).collect();
            let is_quoted = program.windows(lines.len()).any(|window| window == lines);
            assert!(is_quoted, "not in {file}:{block}");
        }
    }
}

#[test]
fn every_other_page_with_rust_is_a_doctest() {
    let doctests = read("examples/manual.rs");
    for page in pages(&root().join("docs")) {
        let name = page.file_name().unwrap().to_str().unwrap();
        let is_quoting = QUOTING.iter().any(|&(quoting, _)| quoting == name);
        if !is_quoting && !rust_blocks(&read(&page)).is_empty() {
            assert!(doctests.contains(&format!("\"../docs/{name}\"")), "{name} is not tested");
        }
    }
}

#[test]
fn every_relative_link_leads_to_a_file() {
    assert!(relative_links(&read("README.md")).contains(&"docs/engines.md"));
    let mut broken = Vec::new();
    for page in pages(root()) {
        for link in relative_links(&read(&page)) {
            if !page.with_file_name(link).exists() {
                broken.push(format!("{}: {link}", page.display()));
            }
        }
    }
    assert!(broken.is_empty(), "{broken:#?}");
}
