//! Colours, type and icons: `assets/theme.ron` made into an egui style.

use std::sync::{Arc, LazyLock};

use egui::epaint::Shadow;
use egui::{Color32, Context, CornerRadius, FontData, FontFamily, FontId, Margin, Stroke, Style, TextStyle, vec2};
use serde::{Deserialize, Deserializer};

macro_rules! colours {
    ($($(#[$doc:meta])* $name:ident,)*) => {
        #[derive(Debug, PartialEq, Deserialize)]
        #[serde(deny_unknown_fields)]
        pub struct Colours {
            $($(#[$doc])* #[serde(deserialize_with = "hex")] pub $name: Color32,)*
        }
    };
}

colours! {
    panel,
    /// Of menus, dialogs and what floats over a view.
    raised,
    field,
    rule,
    hover,
    pressed,
    text,
    weak,
    accent,
    accent_soft,
    on_accent,
    blocking,
    advisory,
    good,
    film,
    /// Of grid lines that shift together. One that moves alone has the accent.
    shift,
    paper,
    ink,
    grid,
    sky,
    edge,
    /// Of the faces that a cutaway opens.
    cut,
    backdrop,
    shadow,
}

fn hex<'de, D: Deserializer<'de>>(from: D) -> Result<Color32, D::Error> {
    let text = String::deserialize(from)?;
    Color32::from_hex(&text).map_err(|_| serde::de::Error::custom(format!("`{text}` is not a colour")))
}

/// In points.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Measures {
    pub text: f32,
    pub small: f32,
    pub heading: f32,
    pub icon: f32,
    pub code: f32,
    pub row: f32,
    pub gap: f32,
    pub radius: u8,
    /// How near the pointer must be to take hold of something.
    pub reach: f32,
}

#[derive(Deserialize)]
struct Theme {
    light: Colours,
    dark: Colours,
    measures: Measures,
}

static THEME: LazyLock<Theme> =
    LazyLock::new(|| ron::from_str(include_str!("../../../assets/theme.ron")).expect("assets/theme.ron is valid"));

pub fn measures() -> &'static Measures {
    &THEME.measures
}

pub fn colours(context: &Context) -> &'static Colours {
    colours_of(context.theme())
}

fn colours_of(theme: egui::Theme) -> &'static Colours {
    match theme {
        egui::Theme::Light => &THEME.light,
        egui::Theme::Dark => &THEME.dark,
    }
}

pub fn strong(size: f32) -> FontId {
    FontId::new(size, FontFamily::Name("strong".into()))
}

/// The glyph of the Phosphor icon with a name such as `floppy-disk`; empty if there is none.
pub fn icon(name: &str) -> &'static str {
    static GLYPHS: LazyLock<rustc_hash::FxHashMap<String, &str>> = LazyLock::new(|| {
        egui_phosphor::regular::ICONS
            .iter()
            .map(|(name, glyph)| (name.to_lowercase().replace('_', "-"), *glyph))
            .collect()
    });
    GLYPHS.get(name).copied().unwrap_or_default()
}

/// A message as the window shows it: with a capital, and with quotation marks for a terminal's backticks.
pub fn sentence(words: &str) -> String {
    let (mut letters, mut marks) = (words.chars(), ['“', '”'].into_iter().cycle());
    let capitalised = letters.next().into_iter().flat_map(char::to_uppercase).chain(letters);
    capitalised.map(|letter| if letter == '`' { marks.next().unwrap_or(letter) } else { letter }).collect()
}

/// Gives a new context the fonts and both styles.
pub fn install(context: &Context) {
    let mut fonts = egui::FontDefinitions::default();
    for (name, bytes) in [
        ("regular", &include_bytes!("../fonts/Inter-Regular.otf")[..]),
        ("strong", &include_bytes!("../fonts/Inter-SemiBold.otf")[..]),
        ("icons", egui_phosphor::Variant::Regular.font_bytes()),
        ("other scripts", dejavu::sans::regular()),
    ] {
        fonts.font_data.insert(name.into(), Arc::new(FontData::from_static(bytes)));
    }
    for (family, first) in [(FontFamily::Proportional, "regular"), (strong(1.0).family, "strong")] {
        fonts.families.insert(family, [first, "icons", "other scripts"].map(String::from).into());
    }
    fonts.families.entry(FontFamily::Monospace).or_default().push("other scripts".into());
    context.set_fonts(fonts);
    for theme in [egui::Theme::Light, egui::Theme::Dark] {
        context.style_mut_of(theme, |style| {
            space(style, measures());
            paint(&mut style.visuals, colours_of(theme));
        });
    }
    context.options_mut(|options| {
        options.zoom_with_keyboard = false;
        // A drag in a view ends the typing in a field, as a click does.
        options.input_options.surrender_focus_on = egui::SurrenderFocusOn::Presses;
    });
}

fn space(style: &mut Style, measures: &Measures) {
    style.text_styles = [
        (TextStyle::Small, FontId::proportional(measures.small)),
        (TextStyle::Body, FontId::proportional(measures.text)),
        (TextStyle::Button, FontId::proportional(measures.text)),
        (TextStyle::Heading, strong(measures.heading)),
        (TextStyle::Monospace, FontId::monospace(measures.code)),
    ]
    .into();
    style.spacing.item_spacing = vec2(measures.gap, measures.gap - 2.0);
    style.spacing.button_padding = vec2(measures.gap + 2.0, 3.0);
    style.spacing.interact_size = vec2(measures.row, measures.row);
    style.spacing.window_margin = Margin::same(18);
    style.spacing.menu_margin = Margin::same(6);
    style.spacing.icon_width = 17.0;
    style.spacing.icon_width_inner = 9.0;
    style.spacing.tooltip_width = 280.0;
    style.spacing.combo_height = 360.0;
    style.interaction.selectable_labels = false;
    style.interaction.tooltip_delay = 0.35;
    // Whatever fades or blinks keeps the adapter drawing.
    style.animation_time = 0.0;
    style.visuals.text_cursor.blink = false;
}

fn paint(visuals: &mut egui::Visuals, colours: &Colours) {
    let (rule, radius) = (Stroke::new(1.0, colours.rule), CornerRadius::same(measures().radius));
    let widgets = &mut visuals.widgets;
    for (widget, fill) in [
        (&mut widgets.noninteractive, colours.panel),
        (&mut widgets.inactive, colours.field),
        (&mut widgets.hovered, colours.hover),
        (&mut widgets.active, colours.pressed),
        (&mut widgets.open, colours.hover),
    ] {
        (widget.bg_fill, widget.weak_bg_fill, widget.bg_stroke) = (fill, fill, rule);
        (widget.corner_radius, widget.expansion, widget.fg_stroke) = (radius, 0.0, Stroke::new(1.2, colours.text));
    }
    visuals.weak_text_color = Some(colours.weak);
    visuals.selection.bg_fill = colours.accent_soft;
    visuals.selection.stroke = Stroke::new(1.0, colours.accent);
    visuals.text_cursor.stroke = Stroke::new(1.5, colours.accent);
    (visuals.panel_fill, visuals.window_fill, visuals.window_stroke) = (colours.panel, colours.raised, rule);
    (visuals.extreme_bg_color, visuals.faint_bg_color) = (colours.field, colours.hover);
    (visuals.warn_fg_color, visuals.error_fg_color) = (colours.advisory, colours.blocking);
    visuals.window_corner_radius = radius + 5;
    visuals.menu_corner_radius = radius + 2;
    visuals.window_shadow = Shadow { offset: [0, 8], blur: 28, spread: 0, color: colours.shadow };
    visuals.popup_shadow = Shadow { offset: [0, 3], blur: 12, spread: 0, color: colours.shadow };
    visuals.disabled_alpha = 0.4;
}

#[cfg(test)]
mod tests {
    use modeller_editor::desk::Desk;

    use super::*;

    #[test]
    fn every_icon_in_the_table_exists() {
        for row in Desk::ALL.iter().map(|desk| desk.row()) {
            assert_eq!(icon(row.icon).is_empty(), row.icon.is_empty(), "{}", row.id);
        }
    }

    #[test]
    fn text_stands_out_from_its_panel_in_both_themes() {
        let luminance = |colour: Color32| {
            let linear = egui::Rgba::from(colour);
            0.2126 * linear.r() + 0.7152 * linear.g() + 0.0722 * linear.b() + 0.05
        };
        for colours in [&THEME.light, &THEME.dark] {
            for text in [colours.text, colours.weak, colours.accent, colours.blocking, colours.advisory, colours.good] {
                let ratio = luminance(text) / luminance(colours.panel);
                assert!(ratio.max(1.0 / ratio) >= 4.0, "{text:?} has a contrast of {ratio}");
            }
        }
    }
}
