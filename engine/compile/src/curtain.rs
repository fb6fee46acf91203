//! Curtain walls: glass between mullions.

use modeller_geometry::Prism;
use modeller_language::Curtain;
use modeller_model::{Part, Role};

use crate::budget::too_many;
use crate::carve::{between, extent, shaft, within};
use crate::fault::Fault;
use crate::layout::Run;
use crate::maker::{Item, Maker};
use crate::outline::{FLUSH, stretch};

/// Metres across a mullion or a rail.
const BAR: f64 = 0.05;
const GLASS: f64 = 0.024;
const MOST_PANES: usize = 10_000;

/// The frame and the glass that fill a wall's body.
pub fn glazing(item: &Item, curtain: &Curtain, run: &Run, body: &[Prism]) -> Result<[Vec<Prism>; 2], Fault> {
    let [start, end] = extent(body.iter().flat_map(|piece| &piece.ring).map(|&point| run.line.along(point)));
    let panes = ((run.line.length() / curtain.spacing - FLUSH).ceil() as usize).max(1);
    if panes > MOST_PANES {
        let what = format!("curtain `{}` has", item.id);
        return Err(too_many(&item.id, &what, (panes, "panes"), MOST_PANES, "increase `spacing`")
            .field("spacing")
            .into());
    }
    let over = |body: &[Prism], span: [f64; 2], depth: f64| {
        let shaft = shaft(&stretch(run.line, span).thickened(depth)).filter(|_| span[1] > span[0]);
        shaft.map_or_else(Vec::new, |shaft| within(body, &shaft))
    };
    let (mut frame, mut glass, mut reached) = (Vec::new(), Vec::new(), start);
    for pane in 0..=panes {
        let middle = run.line.length() * pane as f64 / panes as f64;
        let mullion = match pane {
            0 => [start, start.max(0.0) + BAR],
            last if last == panes => [end.min(middle) - BAR, end],
            _ => [middle - BAR / 2.0, middle + BAR / 2.0],
        };
        for Prism { ring, bottom, top } in over(body, [reached, mullion[0]], 2.0 * run.thickness) {
            let (sill, head, mut light) = (bottom.raised(BAR), top.raised(-BAR), Vec::new());
            between(&ring, [bottom; 2], [sill, top], &mut frame);
            between(&ring, [sill, head], [top; 2], &mut frame);
            between(&ring, [sill; 2], [head; 2], &mut light);
            glass.extend(over(&light, [reached, mullion[0]], GLASS));
        }
        frame.extend(over(body, [mullion[0].max(reached), mullion[1]], 2.0 * run.thickness));
        reached = reached.max(mullion[1]);
    }
    Ok([frame, glass])
}

pub fn parts(maker: Maker<'_>, frame: Vec<Prism>, glass: Vec<Prism>) -> [Option<Part>; 2] {
    [
        maker.part(frame, maker.material(None, "frame"), Role::Frame),
        maker.part(glass, maker.material(None, "glass"), Role::Glass),
    ]
}
