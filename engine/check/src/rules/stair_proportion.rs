//! `stair-proportion`: a stair or ramp is steep, awkward or narrow.

use modeller_model::{Code, Element, Finding, Stair, metres};

use super::about;
use crate::tables::{LIMITS, exceeds};
use crate::words::named;

/// A measurement that is past its limit.
struct Fault {
    what: String,
    measured: f64,
    limit: f64,
    field: &'static str,
    hint: &'static str,
}

/// Risers and goings depend on each other, so only the first fault is reported.
pub fn check(element: &Element) -> Option<Finding> {
    let stair = element.stair()?;
    let slope = if stair.risers == 0 { of_ramp(stair) } else { of_steps(stair) };
    let fault =
        slope.or_else(|| under("a width", stair.width, LIMITS.stair.width, "width", "widen it; 0.9 m is usual"))?;
    let finding = about(element, Code::StairProportion, format!("{} has {}", named(element), fault.what), fault.hint);
    Some(finding.field(fault.field).measured(fault.measured, fault.limit))
}

fn of_steps(stair: &Stair) -> Option<Fault> {
    const STRIDE: &str = "two risers and a going";
    let (limits, stride) = (&LIMITS.stair, 2.0 * stair.riser + stair.going);
    let tall = over("risers", stair.riser, limits.riser, "risers", "add risers, or leave `risers` out");
    // One riser has no going, and a linked stair's may be unknown.
    if stair.risers < 2 || stair.going <= 0.0 {
        return tall;
    }
    let shortest = limits.going.max(stair.riser / limits.pitch.tan());
    tall.or_else(|| under("goings", stair.going, shortest, "going", "lengthen `going`, or add risers"))
        .or_else(|| under(STRIDE, stride, limits.stride.0, "going", "lengthen `going`, or use fewer risers"))
        .or_else(|| over(STRIDE, stride, limits.stride.1, "going", "shorten `going`, or add risers"))
}

fn of_ramp(ramp: &Stair) -> Option<Fault> {
    let runs = ramp.walk.windows(2).map(|pair| pair[1] - pair[0]).filter(|run| run.truncate().length() > 0.1);
    let (measured, limit) =
        (runs.map(|run| run.z.abs() / run.truncate().length()).fold(0.0, f64::max), LIMITS.stair.ramp);
    exceeds(measured, limit).then(|| {
        let what = format!("a slope of 1 in {:.1}; the steepest is 1 in {:.0}", measured.recip(), limit.recip());
        Fault { what, measured, limit, field: "to", hint: "lengthen it, or lower its `rise`" }
    })
}

fn over(name: &str, measured: f64, limit: f64, field: &'static str, hint: &'static str) -> Option<Fault> {
    let what = || format!("{name} of {}; the most is {}", metres(measured), metres(limit));
    exceeds(measured, limit).then(|| Fault { what: what(), measured, limit, field, hint })
}

fn under(name: &str, measured: f64, limit: f64, field: &'static str, hint: &'static str) -> Option<Fault> {
    let what = || format!("{name} of {}; the least is {}", metres(measured), metres(limit));
    (measured > 0.0 && exceeds(limit, measured)).then(|| Fault { what: what(), measured, limit, field, hint })
}
