//! Which beams carry which, over the whole building.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use modeller_model::{Finding, Id};
use rustc_hash::FxHashMap;

use super::splice::spliced;
use super::{Beam, Support, spans, standing};
use crate::stop::RESOLUTION;

/// Judges the beams that their own storeys could not settle. Any beam not among them is sound.
pub fn settle(beams: &[&Beam]) -> Vec<Finding> {
    let beams = spliced(beams);
    let pieces =
        beams.iter().enumerate().flat_map(|(i, beam)| beam.pieces.iter().map(move |piece| (&piece.element.id, i)));
    let places: FxHashMap<&Id, usize> = pieces.collect();
    let mut carried = vec![Vec::new(); beams.len()];
    for (i, beam) in beams.iter().enumerate() {
        beam.contacts.iter().filter_map(|contact| places.get(&contact.support.by)).for_each(|&by| carried[by].push(i));
    }
    let mut settled: Vec<Option<Vec<Support>>> = vec![None; beams.len()];
    let supports = |i: usize, settled: &[Option<Vec<Support>>]| {
        beams[i].held_by(|id| places.get(id).is_none_or(|&by| settled[by].is_some()))
    };
    let turn = |i: usize, supports: &[Support]| {
        let (is_stable, worst) = standing(beams[i].line, supports);
        (!supports.is_empty()).then_some(Reverse(((!is_stable, (worst / RESOLUTION).round() as u64), i)))
    };
    let mut queue: BinaryHeap<_> = (0..beams.len()).filter_map(|i| turn(i, &supports(i, &settled))).collect();
    while let Some(&Reverse((rank, _))) = queue.peek() {
        // Equals are settled together, so that neither of two like beams is taken to carry the other.
        let mut equals = Vec::new();
        while let Some(&Reverse((_, i))) = queue.peek().filter(|next| next.0.0 == rank) {
            queue.pop();
            equals.extend(settled[i].is_none().then(|| (i, supports(i, &settled))));
        }
        let mut waiting: Vec<usize> = equals.iter().flat_map(|(i, _)| &carried[*i]).copied().collect();
        equals.into_iter().for_each(|(i, supports)| settled[i] = Some(supports));
        waiting.sort_unstable();
        waiting.dedup();
        queue.extend(
            waiting.into_iter().filter(|&i| settled[i].is_none()).filter_map(|i| turn(i, &supports(i, &settled))),
        );
    }
    let mut findings = Vec::new();
    for (beam, supports) in beams.iter().zip(&settled) {
        let spans = spans(beam.line.length(), supports.as_deref().unwrap_or_default());
        findings.extend(spans.iter().filter_map(|span| beam.finding(span)));
    }
    findings
}
