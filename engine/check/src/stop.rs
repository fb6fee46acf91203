//! The stop: whether an edit from outside may stand.

use modeller_geometry::tolerance;
use modeller_model::{Code, Finding, Id, metres};
use rustc_hash::FxHashMap;

use crate::Report;
use crate::rules::span;
use crate::sight::{Sight, Touched};
use crate::words::{counted, listed};

/// Metres. A finding is deeper when it has grown by a step of this size.
pub(crate) const RESOLUTION: f64 = 1e-4;

/// What an edit did to the guarded findings. Advisories other than `span-over-limit` show in the
/// reports' counts only.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Comparison {
    /// Why the edit must be undone, in one sentence with the numbers; `None` if it may stand.
    pub stopped: Option<String>,
    pub new: Vec<Finding>,
    pub deeper: Vec<Finding>,
    /// As they were before the edit.
    pub resolved: Vec<Finding>,
    /// What a pure repair of left-out lines uncovered.
    pub revealed: Vec<Finding>,
}

/// Judges an edit by the reports from before and after it.
pub fn compare(before: &Report, after: &Report, touched: &Touched) -> Comparison {
    let mut matched = Matched::new(before, after);
    if touched.renames_grid {
        matched.pair_renamed();
    }
    let Matched { new, deeper, resolved } = matched;
    let worse = || deeper.iter().map(|&(_, now)| now.clone());
    let mut comparison = Comparison { resolved: resolved.iter().copied().cloned().collect(), ..Comparison::default() };
    let sight = Sight::of(before, after, touched, &resolved);
    if sight == Sight::PureRepair {
        comparison.revealed = new.into_iter().cloned().chain(worse()).collect();
        return comparison;
    }
    comparison.stopped = match sight {
        Sight::Blind => Some(blind_reason(before)),
        _ => reason(&new, &deeper),
    };
    comparison.deeper = worse().collect();
    comparison.new = new.into_iter().cloned().collect();
    comparison
}

/// The guarded findings of two reports, paired by identity.
struct Matched<'a> {
    new: Vec<&'a Finding>,
    /// As it was, and as it is.
    deeper: Vec<(&'a Finding, &'a Finding)>,
    resolved: Vec<&'a Finding>,
}

impl<'a> Matched<'a> {
    fn new(before: &'a Report, after: &'a Report) -> Self {
        let guarded = |report: &'a Report| report.findings.iter().filter(|finding| finding.code.is_guarded());
        let old: Vec<&Finding> = guarded(before).collect();
        let mut by_subject: FxHashMap<_, Vec<usize>> = FxHashMap::default();
        for (i, finding) in old.iter().enumerate() {
            subjects(finding).into_iter().for_each(|subject| by_subject.entry(subject).or_default().push(i));
        }
        let mut remains = vec![false; old.len()];
        let (mut new, mut deeper) = (Vec::new(), Vec::new());
        for now in guarded(after) {
            let kin = subjects(now).into_iter().filter_map(|subject| by_subject.get(&subject)).flatten().copied();
            let same = kin.clone().find(|&i| !remains[i] && old[i].instance == now.instance);
            let whole = || kin.clone().find(|&i| span::is_part_of(now, old[i]) && !is_deeper(old[i], now));
            match same.or_else(whole) {
                Some(i) => {
                    remains[i] = true;
                    deeper.extend(is_deeper(old[i], now).then_some((old[i], now)));
                }
                None => new.push(now),
            }
        }
        let resolved = old.iter().zip(remains).filter(|(_, remains)| !remains).map(|(&finding, _)| finding).collect();
        Self { new, deeper, resolved }
    }

    /// Takes a new finding to be a resolved one under other ids, one for one, if nothing else differs.
    fn pair_renamed(&mut self) {
        let likeness = |finding: &'a Finding| {
            let steps =
                [finding.measured, finding.limit].map(|value| value.map(|value| (value / RESOLUTION).round() as i64));
            (finding.code, finding.field.as_ref(), steps)
        };
        let mut by_likeness: FxHashMap<_, Vec<usize>> = FxHashMap::default();
        for (i, &finding) in self.resolved.iter().enumerate() {
            by_likeness.entry(likeness(finding)).or_default().push(i);
        }
        let mut remains = vec![false; self.resolved.len()];
        self.new
            .retain(|&now| by_likeness.get_mut(&likeness(now)).and_then(Vec::pop).map(|i| remains[i] = true).is_none());
        let mut remains = remains.into_iter();
        self.resolved.retain(|_| remains.next() == Some(false));
    }
}

/// A finding's identity, apart from its instance. The order of its ids does not matter, and a span
/// of spliced beams is a span of each.
fn subjects(finding: &Finding) -> Vec<(Code, Vec<&Id>, Option<&Id>)> {
    let mut ids: Vec<&Id> = finding.ids.iter().collect();
    ids.sort_unstable();
    let subject = |ids| (finding.code, ids, finding.field.as_ref());
    match finding.code {
        Code::SpanOverLimit => ids.into_iter().map(|id| subject(vec![id])).collect(),
        _ => vec![subject(ids)],
    }
}

/// Whole steps are compared, so that many small edits cannot creep. A value that sits on the edge
/// of a step must also move by more than its own rounding.
fn is_deeper(was: &Finding, now: &Finding) -> bool {
    let noise = if now.code == Code::Clash { tolerance::LINEAR } else { tolerance::SNAP / 10.0 };
    let steps = |finding: &Finding| (finding.excess / RESOLUTION).round();
    steps(now) > steps(was) && now.excess - was.excess > noise
}

fn blind_reason(before: &Report) -> String {
    let cause = before.findings.iter().find(|f| f.is_blocking() && before.left_out.contains(&f.entity));
    format!(
        "The checks are blind to {} left out ({}), so only an edit that repairs or removes such lines can pass{}.",
        counted(before.left_out.len(), "line that is", "lines that are"),
        listed(&before.left_out),
        cause.map(|finding| format!(": {}", finding.message.trim_end_matches('.'))).unwrap_or_default()
    )
}

fn reason(new: &[&Finding], deeper: &[(&Finding, &Finding)]) -> Option<String> {
    let change = |was: &Finding, now: &Finding| match was.measured.filter(|_| was.measured != now.measured) {
        Some(length) if matches!(was.code, Code::Clash | Code::SpanOverLimit) => {
            format!(" (it was {})", metres(length))
        }
        _ => format!(" (before the edit, {})", was.message.trim_end_matches('.')),
    };
    let (verb, first, was) = match (new.first(), deeper.first()) {
        (Some(&first), _) => ("add", first, String::new()),
        (None, Some(&(was, now))) => ("deepen", now, change(was, now)),
        (None, None) => return None,
    };
    let rest = match new.len() + deeper.len() - 1 {
        0 => String::new(),
        more => format!("; {} new or deeper", counted(more, "more finding is", "more findings are")),
    };
    Some(format!("The edit would {verb} `{}`: {}{was}{rest}.", first.code.name(), first.message.trim_end_matches('.')))
}
