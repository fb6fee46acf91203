//! Beams that meet end to end with nothing under the joint, as rafters do at a ridge, span as one.

use std::borrow::Cow;

use modeller_geometry::Segment;
use modeller_model::Id;
use rustc_hash::FxHashMap;

use super::{Beam, Contact, Meets, Piece, Support, TOGETHER};

/// The beams, with each spliced run in the place of its first piece.
pub fn spliced<'a>(beams: &[&'a Beam]) -> Vec<Cow<'a, Beam>> {
    let places: FxHashMap<&Id, usize> = beams.iter().map(|beam| &beam.pieces[0].element.id).zip(0..).collect();
    let onward = |i: usize| beams[i].free_splices().filter_map(|id| places.get(id).copied());
    let mut is_taken = vec![false; beams.len()];
    let mut runs = Vec::new();
    for first in 0..beams.len() {
        if std::mem::replace(&mut is_taken[first], true) {
            continue;
        }
        let (mut run, mut next) = (vec![first], 0);
        while let Some(&piece) = run.get(next) {
            let mut joined: Vec<usize> =
                onward(piece).filter(|&other| onward(other).any(|back| back == piece)).collect();
            joined.sort_unstable();
            run.extend(joined.into_iter().filter(|&other| !std::mem::replace(&mut is_taken[other], true)));
            next += 1;
        }
        runs.push(match run[..] {
            [only] => Cow::Borrowed(beams[only]),
            _ => Cow::Owned(joined(&Vec::from_iter(run.iter().map(|&piece| beams[piece])))),
        });
    }
    runs
}

fn joined(beams: &[&Beam]) -> Beam {
    let guide = beams[0].line;
    let ends = beams.iter().flat_map(|beam| [beam.line.from, beam.line.to]).map(|end| guide.along(end));
    let line = Segment::new(guide.at(ends.clone().fold(0.0, f64::min)), guide.at(ends.fold(0.0, f64::max)));
    let mut whole = Beam { pieces: Vec::new(), line, supports: Vec::new(), contacts: Vec::new() };
    for beam in beams {
        let stretch = |from: f64, to: f64| {
            let [a, b] = [from, to].map(|along| line.along(beam.line.at(along)));
            (a.min(b), a.max(b))
        };
        let moved = |support: &Support| {
            let (from, to) = stretch(support.from, support.to);
            Support { from, to, ..support.clone() }
        };
        let (from, to) = stretch(0.0, beam.line.length());
        whole.pieces.push(Piece { from, to, ..beam.pieces[0].clone() });
        whole.supports.extend(beam.supports.iter().map(moved));
        whole
            .contacts
            .extend(beam.contacts.iter().map(|contact| Contact { support: moved(&contact.support), ..*contact }));
    }
    whole
}

impl Beam {
    /// The beams that carry on from its ends, where nothing stands under the joint.
    fn free_splices(&self) -> impl Iterator<Item = &Id> {
        let is_free = |joint: &&Support| {
            self.supports.iter().all(|under| under.from > joint.to + TOGETHER || under.to < joint.from - TOGETHER)
        };
        let joints =
            self.contacts.iter().filter(|contact| contact.meets == Meets::EndToEnd).map(|contact| &contact.support);
        joints.filter(is_free).map(|joint| &joint.by)
    }
}
