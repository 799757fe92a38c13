//! Collects the glyphs and straight lines that a page draws.

use std::rc::Rc;

use hayro_interpret::{
    BlendMode, ClipPath, Context, Device, DrawMode, DrawProps, Image, ImageDrawProps,
    InterpreterCache, InterpreterSettings, SoftMask, TransformExt,
    font::{self, GlyphRun, OutlineGlyph},
    hayro_cmap::WritingMode,
    hayro_syntax::{
        object::{self, Array, Dict},
        page::Page,
    },
    interpret_page,
    kurbo::{Affine, BezPath, PathEl, PathSeg, Point, Rect, Shape, Vec2},
};
use rustc_hash::FxHashMap;

use super::characters::{actual_text, text_of};
use crate::document::text::Style;

/// Glyphs are measured in thousandths of an em.
const EM: f64 = 1000.0;
/// How far letters reach above and below the baseline.
const ASCENT: f64 = 800.0;
const DESCENT: f64 = EM - ASCENT;
/// A filled shape that is no thicker than this is a line.
const THICKEST_RULE: f64 = 3.0;
/// Between the strokes of regular and bold letters, in thousandths of an em.
const BOLD_STROKE: f64 = 105.0;

pub(super) struct Glyph {
    pub text: String,
    pub area: Rect,
    /// The way that its line runs, in quarter turns clockwise from rightwards.
    pub turns: usize,
    pub style: Style,
}

impl Glyph {
    pub fn is_space(&self) -> bool {
        self.text.trim().is_empty()
    }
}

#[derive(Default)]
pub(super) struct Marks {
    pub area: Rect,
    /// In the order that they are drawn.
    pub glyphs: Vec<Glyph>,
    pub rules: Vec<Rect>,
    /// The bounds of every other shape and picture.
    pub shades: Vec<Rect>,
    /// How many glyphs stand for no known character.
    pub unmapped: usize,
    links: Vec<(Rect, Rc<str>)>,
    /// What the next glyph stands for, whatever its font says.
    actual_text: Option<String>,
    clips: Vec<Rect>,
    bold_fonts: FxHashMap<u128, bool>,
    /// Which glyph was drawn at each place.
    drawn: FxHashMap<(i32, i32, String), usize>,
}

impl Marks {
    pub fn of<'a>(page: &Page<'a>, cache: &InterpreterCache<'a>) -> Self {
        let (width, height) = page.render_dimensions();
        let area = Rect::new(0.0, 0.0, width.into(), height.into());
        let upright = page.initial_transform(true).to_kurbo();
        let mut marks = Self { area, links: links(page, upright), ..Self::default() };
        let settings = InterpreterSettings::default();
        let mut context = Context::new(upright, area, cache, page.xref(), settings);
        interpret_page(page, &mut context, &mut marks);
        marks
    }

    fn clip(&self) -> Rect {
        self.clips.last().copied().unwrap_or(self.area)
    }

    fn add_shape(&mut self, area: Rect) {
        let visible = self.clip().inflate(THICKEST_RULE, THICKEST_RULE);
        let is_thin = area.width().min(area.height()) <= THICKEST_RULE;
        let kept = if is_thin { &mut self.rules } else { &mut self.shades };
        kept.extend(area.overlaps(visible).then(|| area.intersect(visible)));
    }

    /// A shadow, or bold in a font that has none, is the same glyph again a little to one side.
    fn add_glyph(&mut self, glyph: Glyph) {
        let near = (0.1 * glyph.style.size).min(0.5 * glyph.area.size().min_side());
        let (x, y) = (glyph.area.x0 / (2.0 * near), glyph.area.y0 / (2.0 * near));
        let mut key = (x as i32, y as i32, glyph.text.clone());
        for (dx, dy) in [(0.5, 0.5), (-0.5, 0.5), (0.5, -0.5), (-0.5, -0.5)] {
            (key.0, key.1) = ((x + dx) as i32, (y + dy) as i32);
            if let Some(&first) = self.drawn.get(&key)
                && self.glyphs[first].area.origin().distance(glyph.area.origin()) < near
            {
                self.glyphs[first].style.bold = true;
                return;
            }
        }
        self.drawn.insert((x as i32, y as i32, key.2), self.glyphs.len());
        self.glyphs.push(glyph);
    }

    fn is_bold(&mut self, glyph: &OutlineGlyph, text: &str) -> bool {
        let font = glyph.identifier().font_key();
        if !self.bold_fonts.contains_key(&font) && text.starts_with(char::is_alphanumeric) {
            let is_bold = match glyph.font_data() {
                Some(font) => {
                    font.weight.is_some_and(|weight| weight >= 600)
                        || font.postscript_name.is_some_and(|name| name.contains("Bold"))
                }
                // A Type 1 font tells nothing of itself, so its strokes are measured.
                None => {
                    let outline = glyph.outline();
                    2.0 * outline.area().abs() > BOLD_STROKE * outline.perimeter(1.0)
                }
            };
            self.bold_fonts.insert(font, is_bold);
        }
        self.bold_fonts.get(&font) == Some(&true)
    }
}

impl<'a> Device<'a> for Marks {
    fn draw_glyph_run(&mut self, run: &GlyphRun<'_, 'a>, props: DrawProps<'a>, _: &DrawMode) {
        let is_vertical = run.writing_mode() == WritingMode::Vertical;
        for glyph in run.glyphs() {
            let Some(text) = self.actual_text.take().or_else(|| text_of(glyph)) else {
                self.unmapped += 1;
                continue;
            };
            let (advance, bold) = match &**glyph {
                font::Glyph::Outline(it) => (it.advance_width(), self.is_bold(it, &text)),
                font::Glyph::Type3(it) => (it.advance_width(), false),
            };
            let placing = props.transform * glyph.transform();
            let along = |x, y| placing * Point::new(x, y) - placing * Point::ZERO;
            let (right, up) = (along(EM, 0.0), along(0.0, EM));
            // A font that stands in for a missing one is squeezed, but its advances are not.
            let advance = advance.filter(|_| !is_vertical).map_or(EM, f64::from).max(EM / 10.0)
                * (up.hypot() / right.hypot()).max(1.0);
            let area = placing.transform_rect_bbox(Rect::new(0.0, -DESCENT, advance, ASCENT));
            let Some(turns) = quarter_turns(if is_vertical { -up } else { right }) else {
                continue;
            };
            let size = (2.0 * up.hypot()).round() / 2.0;
            if size > 0.0 && self.clip().contains(area.center()) {
                let link = self.links.iter().find(|(link, _)| link.contains(area.center()));
                let link = link.map(|(_, target)| Rc::clone(target));
                let style = Style { size, bold, struck: false, link };
                self.add_glyph(Glyph { text, area, turns, style });
            }
        }
    }

    fn draw_path(&mut self, path: &BezPath, props: DrawProps<'a>, mode: &DrawMode) {
        let path = props.transform * path;
        if matches!(mode, DrawMode::Fill(_)) {
            for shape in path.elements().chunk_by(|_, next| !matches!(next, PathEl::MoveTo(_))) {
                self.add_shape(shape.bounding_box());
            }
        } else {
            for segment in path.segments() {
                if let PathSeg::Line(line) = segment {
                    self.add_shape(line.bounding_box());
                }
            }
        }
    }

    /// Dotted lines are often drawn as thin pictures.
    fn draw_image(&mut self, image: Image<'a, '_>, props: ImageDrawProps<'a>) {
        let pixels = Rect::new(0.0, 0.0, image.width().into(), image.height().into());
        self.add_shape(props.transform.transform_rect_bbox(pixels));
    }

    fn begin_marked_content(&mut self, _: &[u8], properties: Option<&Dict<'_>>) {
        self.actual_text = properties.and_then(actual_text);
    }

    fn end_marked_content(&mut self) {
        self.actual_text = None;
    }

    fn push_clip_path(&mut self, clip: &ClipPath) {
        self.clips.push(self.clip().intersect(clip.path.bounding_box()));
    }

    fn pop_clip(&mut self) {
        self.clips.pop();
    }

    fn push_transparency_group(
        &mut self,
        _: f32,
        _: Option<SoftMask<'a>>,
        _: BlendMode,
        _: bool,
        _: bool,
    ) {
    }

    fn pop_transparency_group(&mut self) {}
}

/// None for slanted text, which is a watermark or a decoration.
fn quarter_turns(direction: Vec2) -> Option<usize> {
    let turns = direction.atan2() / std::f64::consts::FRAC_PI_2;
    ((turns - turns.round()).abs() < 0.25).then(|| turns.round().rem_euclid(4.0) as usize)
}

fn links(page: &Page<'_>, upright: Affine) -> Vec<(Rect, Rc<str>)> {
    let link = |annotation: Dict<'_>| {
        let area = annotation.get::<object::Rect>(b"Rect")?;
        let area = upright.transform_rect_bbox(Rect::new(area.x0, area.y0, area.x1, area.y1));
        let target = annotation.get::<Dict<'_>>(b"A")?.get::<object::String<'_>>(b"URI")?;
        Some((area, str::from_utf8(target.as_bytes()).ok()?.into()))
    };
    let annotations = page.raw().get::<Array<'_>>(b"Annots");
    annotations.iter().flat_map(Array::filter_iter).filter_map(link).collect()
}
