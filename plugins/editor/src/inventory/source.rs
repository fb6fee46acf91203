//! Searching a checkout with a Rust parser, so that comments and layout can hide nothing.

use std::collections::BTreeSet;
use std::path::Path;

use proc_macro2::{Span, TokenStream, TokenTree};
use rayon::prelude::*;
use serde::Serialize;
use syn::visit::{self, Visit};
use walkdir::WalkDir;

use super::chords;
use crate::session::relative;
use crate::{Handler, Refusal, disk};

/// The types whose variants are keys, in Bevy, winit and egui.
const KEY_TYPES: [&str; 3] = ["Key", "KeyCode", "NamedKey"];
/// How egui and Bevy are asked what the pointer did.
const POINTER_CALLS: [&str; 9] = [
    "clicked",
    "clicked_by",
    "double_clicked",
    "secondary_clicked",
    "dragged",
    "dragged_by",
    "drag_started",
    "button_pressed",
    "just_pressed",
];
const MOST_PATHS: usize = 100_000;
const LARGEST_FILE: u64 = 4 << 20;

#[derive(Serialize)]
pub(super) struct Exclusion {
    pub path: String,
    pub reason: String,
}

#[derive(Default)]
pub(super) struct Scan {
    pub files: Vec<String>,
    pub excluded: Vec<Exclusion>,
    /// Where a key is named, and which.
    pub keys: Vec<(String, String)>,
    /// Where a string shows a key, and the string.
    pub labels: Vec<(String, String)>,
    /// Where a function reads the pointer and names no row of the table, and what it calls.
    pub pointer: Vec<(String, String)>,
    /// The functions and types of each file.
    items: BTreeSet<(String, String)>,
}

impl Scan {
    pub fn of(checkout: &Path) -> Result<Self, Refusal> {
        let mut scan = Self::default();
        let files = scan.list(checkout)?;
        let read: Vec<_> = files.par_iter().map(|file| Reader::read(checkout, file)).collect();
        for (file, found) in files.into_iter().zip(read) {
            let found = found.map_err(|cause| {
                Refusal::new("cannot-read", format!("cannot parse `{file}`: {cause}"), "give a checkout that compiles")
            })?;
            scan.keys.extend(found.keys);
            scan.pointer.extend(found.pointer);
            scan.labels.extend(found.labels);
            scan.items.extend(found.items.into_iter().map(|item| (file.clone(), item)));
            scan.files.push(file);
        }
        Ok(scan)
    }

    pub fn defines(&self, handler: Handler) -> bool {
        self.items.contains(&(handler.file.replace('\\', "/"), handler.item.to_owned()))
    }

    /// The Rust files to read. What is passed over is recorded with its reason.
    fn list(&mut self, checkout: &Path) -> Result<Vec<String>, Refusal> {
        let rules: Vec<(String, String)> =
            ron::from_str(include_str!("../../../../assets/actions/excluded.ron")).expect("the exclusions are valid");
        let not_a_checkout =
            |why: &str| Refusal::bad_argument(format!("`source` {why}"), "give a checkout of modeller");
        let (mut files, mut seen) = (Vec::new(), 0);
        let mut walk = WalkDir::new(checkout).min_depth(1).sort_by_file_name().into_iter();
        while let Some(entry) = walk.next() {
            let entry = entry.map_err(|error| not_a_checkout(&format!("cannot be read: {error}")))?;
            seen += 1;
            if seen > MOST_PATHS {
                return Err(not_a_checkout(&format!("holds more than {MOST_PATHS} paths")));
            }
            let (path, name) = (relative(entry.path(), checkout), entry.file_name().to_string_lossy());
            let by_rule =
                rules.iter().find(|(rule, _)| *rule == name || *rule == path).map(|(_, reason)| reason.as_str());
            let reason = by_rule
                .or(entry.path_is_symlink().then_some("a symbolic link"))
                .or((name.starts_with('.') && entry.file_type().is_dir()).then_some("a hidden folder"));
            match reason {
                Some(reason) => self.excluded.push(Exclusion { path, reason: reason.to_owned() }),
                None if name.ends_with(".rs") => files.push(path),
                None => {}
            }
            if reason.is_some() && entry.file_type().is_dir() {
                walk.skip_current_dir();
            }
        }
        if files.is_empty() { Err(not_a_checkout("holds no Rust file")) } else { Ok(files) }
    }
}

#[derive(Default)]
struct Reader {
    file: String,
    keys: Vec<(String, String)>,
    labels: Vec<(String, String)>,
    pointer: Vec<(String, String)>,
    items: Vec<String>,
    /// A file's own `Key` is not the keyboard's.
    own_enums: Vec<String>,
    rows_named: usize,
}

impl Reader {
    fn read(checkout: &Path, file: &str) -> Result<Self, String> {
        let bytes = disk::read(&checkout.join(file), LARGEST_FILE).map_err(|error| error.to_string())?;
        let tree = syn::parse_file(&String::from_utf8_lossy(&bytes)).map_err(|error| error.to_string())?;
        let mut reader = Self { file: file.to_owned(), ..Self::default() };
        for item in &tree.items {
            if let syn::Item::Enum(own) = item {
                reader.own_enums.push(own.ident.to_string());
            }
        }
        reader.visit_file(&tree);
        // Each thread keeps every text that it has parsed until it is told otherwise.
        drop(tree);
        proc_macro2::extra::invalidate_current_thread_spans();
        Ok(reader)
    }

    fn place(&self, span: Span) -> String {
        format!("{}:{}", self.file, span.start().line)
    }

    fn note_variant(&mut self, owner: &syn::Ident, variant: &str) {
        self.rows_named += usize::from(owner == "Desk");
        if KEY_TYPES.iter().any(|name| owner == name)
            && !self.own_enums.iter().any(|name| owner == name)
            && !variant.starts_with(char::is_lowercase)
        {
            self.keys.push((self.place(owner.span()), format!("{owner}::{variant}")));
        }
    }

    /// Reads a function, and forgets its uses of the pointer if it names a row.
    fn in_function(&mut self, read: impl FnOnce(&mut Self)) {
        let (uses, rows_named) = (self.pointer.len(), self.rows_named);
        read(self);
        if self.rows_named > rows_named {
            self.pointer.truncate(uses);
        }
    }

    /// A macro's input is not parsed, so its tokens are searched for the same things.
    fn search(&mut self, stream: TokenStream) {
        let tokens: Vec<TokenTree> = stream.into_iter().collect();
        for (i, token) in tokens.iter().enumerate() {
            match (token, tokens.get(i + 1), tokens.get(i + 3)) {
                (TokenTree::Group(group), ..) => self.search(group.stream()),
                (TokenTree::Literal(literal), ..) => self.visit_lit(&syn::Lit::new(literal.clone())),
                (TokenTree::Ident(owner), Some(TokenTree::Punct(colon)), Some(TokenTree::Ident(variant)))
                    if colon.as_char() == ':' && colon.spacing() == proc_macro2::Spacing::Joint =>
                {
                    self.note_variant(owner, &variant.to_string());
                }
                _ => {}
            }
        }
    }
}

fn is_for_tests(attributes: &[syn::Attribute]) -> bool {
    let is_test = |list: &syn::MetaList| list.path.is_ident("cfg") && list.tokens.to_string() == "test";
    attributes.iter().any(|attribute| attribute.meta.require_list().is_ok_and(is_test))
}

impl Visit<'_> for Reader {
    /// Doc comments are attributes.
    fn visit_attribute(&mut self, _: &syn::Attribute) {}

    fn visit_item_mod(&mut self, module: &syn::ItemMod) {
        if !is_for_tests(&module.attrs) {
            visit::visit_item_mod(self, module);
        }
    }

    fn visit_item_fn(&mut self, function: &syn::ItemFn) {
        self.in_function(|reader| visit::visit_item_fn(reader, function));
    }

    fn visit_impl_item_fn(&mut self, function: &syn::ImplItemFn) {
        self.in_function(|reader| visit::visit_impl_item_fn(reader, function));
    }

    fn visit_expr_method_call(&mut self, call: &syn::ExprMethodCall) {
        visit::visit_expr_method_call(self, call);
        if POINTER_CALLS.iter().any(|name| call.method == name) {
            self.pointer.push((self.place(call.method.span()), call.method.to_string()));
        }
    }

    fn visit_signature(&mut self, signature: &syn::Signature) {
        self.items.push(signature.ident.to_string());
    }

    fn visit_item_struct(&mut self, item: &syn::ItemStruct) {
        self.items.push(item.ident.to_string());
    }

    fn visit_path(&mut self, path: &syn::Path) {
        for (owner, variant) in path.segments.iter().zip(path.segments.iter().skip(1)) {
            self.note_variant(&owner.ident, &variant.ident.to_string());
        }
        visit::visit_path(self, path);
    }

    fn visit_use_path(&mut self, path: &syn::UsePath) {
        // Once imported, a key could be named without its type.
        self.note_variant(&path.ident, "*");
        visit::visit_use_path(self, path);
    }

    fn visit_macro(&mut self, call: &syn::Macro) {
        self.search(call.tokens.clone());
    }

    fn visit_lit_str(&mut self, literal: &syn::LitStr) {
        let words = literal.value();
        if chords::shown_in(&words).next().is_some() {
            self.labels.push((self.place(literal.span()), words));
        }
    }
}
