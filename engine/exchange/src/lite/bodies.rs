//! Chooses the representations that are each product's body.
//!
//! The geometry library builds every solid representation, clearance zones included, and none of an
//! opening that is already cut from its host. It is therefore given a copy of the text, amended in
//! place so that the index of records still holds.

use std::borrow::Cow;
use std::ops::Range;

use itertools::Itertools;
use memchr::memmem;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::{Record, RecordId, Step};

/// How good a stand-in for the body a representation is, the best first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    Body,
    Unnamed,
    Fallback,
    Reference,
    /// It is a drawing, or a space that is kept free.
    Never,
}

fn rank(representation: &Record<'_>, drawings: &[RecordId]) -> Rank {
    let is_drawing = representation.references("ContextOfItems").iter().any(|context| drawings.contains(context));
    match &*representation.text("RepresentationIdentifier").unwrap_or_default().to_ascii_lowercase() {
        "body" if is_drawing => Rank::Fallback,
        "body" => Rank::Body,
        "body-fallback" | "surface" => Rank::Fallback,
        "reference" => Rank::Reference,
        "clearance" | "lighting" | "cog" | "annotation" | "footprint" | "axis" | "box" | "profile" | "plan" => {
            Rank::Never
        }
        _ => Rank::Unnamed,
    }
}

/// What one product shape needs.
struct Choice {
    shape: RecordId,
    rank: Rank,
    kept: Vec<RecordId>,
    /// The shape's record without the others, if any of those could be built.
    rewritten: Option<String>,
}

fn choose(shape: Record<'_>, drawings: &[RecordId]) -> Option<Choice> {
    let is_flat =
        |kind: &str| ["Curve", "Geometric", "Annotation", "Bounding"].iter().any(|start| kind.starts_with(start));
    let solid = shape.many("Representations").filter(|found| !found.text("RepresentationType").is_some_and(is_flat));
    let ranked: Vec<(Rank, RecordId)> = solid.map(|found| (rank(&found, drawings), found.id)).collect();
    let best = ranked.iter().min()?.0;
    let kept: Vec<RecordId> =
        ranked.iter().filter(|found| found.0 == best && best != Rank::Never).map(|found| found.1).collect();
    let rewritten = (kept.len() < ranked.len()).then(|| {
        let kept = kept.iter().map(|id| format!("#{id}")).join(",");
        format!("#{}={}($,$,({kept}));", shape.id, shape.class.name().to_ascii_uppercase())
    });
    Some(Choice { shape: shape.id, rank: best, kept, rewritten })
}

/// The file's text with only bodies left in its product shapes.
pub fn amended(step: &Step) -> Cow<'_, [u8]> {
    let is_drawing = |context: &Record<'_>| {
        context
            .keyword("TargetView")
            .is_some_and(|view| view.contains("PLAN") || view.contains("ELEVATION") || view.contains("SECTION"))
    };
    let drawings: Vec<RecordId> =
        step.all("IfcGeometricRepresentationSubContext").filter(is_drawing).map(|context| context.id).collect();
    let shapes = step.ids("IfcProductDefinitionShape");
    let choices: Vec<Choice> = shapes.par_iter().filter_map(|&id| choose(step.record(id)?, &drawings)).collect();
    let mut text = Cow::Borrowed(step.bytes.as_slice());
    let span = |id: RecordId| step.index[&id].0..step.index[&id].1;
    let mut references = FxHashSet::default();
    for choice in choices {
        if let Some(record) = &choice.rewritten {
            overwrite(&mut text, span(choice.shape), record);
        }
        if choice.rank == Rank::Reference {
            references.insert(choice.shape);
            for span in choice.kept.into_iter().map(span) {
                if let Some(at) = memmem::find(&text[span.clone()].to_ascii_lowercase(), b"'reference'") {
                    overwrite(&mut text, span.start + at..span.start + at + 11, "'Body'");
                }
            }
        }
    }
    // An opening with only a `Reference` shape is already cut, so it is built but not cut again.
    for voids in step.all("IfcRelVoidsElement").take_while(|_| !references.is_empty()) {
        let shape = voids.one("RelatedOpeningElement").map(|opening| opening.references("Representation"));
        if shape.iter().flatten().any(|shape| references.contains(shape)) {
            overwrite(&mut text, span(voids.id), "");
        }
    }
    text
}

/// Padded with spaces, before the closing `);` of a record so that it ends where the index says.
fn overwrite(text: &mut Cow<'_, [u8]>, span: Range<usize>, with: &str) {
    if let Some(spare) = span.len().checked_sub(with.len()) {
        let (start, end) = with.split_at(with.len().saturating_sub(if with.ends_with(");") { 2 } else { 0 }));
        text.to_mut()[span].copy_from_slice(format!("{start}{}{end}", " ".repeat(spare)).as_bytes());
    }
}
