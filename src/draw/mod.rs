//! Pictures of results: PNG for the result, GIF for the process, and a page with both.
//!
//! ```
//! use masume::AnyGrid;
//! use masume::draw::{Form, Scene};
//!
//! let grid: AnyGrid = "#.\n.#\n".parse()?;
//! let mut png = Vec::new();
//! Scene::grid(Form::Png, "two cells", &grid).write(&mut png)?;
//! assert!(png.starts_with(b"\x89PNG"));
//! # Ok::<(), masume::Error>(())
//! ```

pub(crate) mod advice;
mod blocks;
mod fall;
mod falling;
mod floats;
pub(crate) mod heat;
mod landing;
mod life;
mod operations;
pub(crate) mod page;
mod palette;
mod pixels;
mod raster;
mod square;
mod style;
pub(crate) mod terminal;

use landing::Tracks;
use serde::{Deserialize, Serialize};
use square::Square;
use std::io::{self, Write};
use std::path::Path;
use style::{Style, Styles};

/// The kind of file that a picture becomes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Form {
    /// The result, of at most 2048 cells a side.
    Png,
    /// The process, of at most 640 cells a side.
    Gif,
    /// A self-contained page that plays the process, of at most 65,536 cells and 1024 a side.
    Html,
}

/// The most frames in a process.
const MOST_FRAMES: u64 = 121;

/// At most `most` times from 0 to `last`, evenly spread, with both ends.
fn spread(last: u64, most: u64) -> impl Iterator<Item = u64> + Clone {
    let gaps = last.min(most - 1);
    (0..=gaps).map(move |gap| (u128::from(last) * u128::from(gap) / u128::from(gaps.max(1))) as u64)
}

impl Form {
    /// The form that a file's extension names.
    pub fn of(path: &Path) -> Option<Form> {
        match path.extension()?.to_ascii_lowercase().to_str()? {
            "png" => Some(Form::Png),
            "gif" => Some(Form::Gif),
            "html" | "htm" => Some(Form::Html),
            _ => None,
        }
    }

    /// The side of the square of cells that one pixel stands for.
    fn stride(self, rows: u128, cols: u128) -> u128 {
        let (side, cells) = match self {
            Form::Png => (2048, u128::MAX),
            Form::Gif => (640, u128::MAX),
            Form::Html => (1024, 1 << 16),
        };
        let mut stride = rows.max(cols).div_ceil(side).max(1);
        while rows.div_ceil(stride) * cols.div_ceil(stride) > cells {
            stride += 1 + stride / 1024;
        }
        stride
    }
}

#[derive(Clone, Debug, Serialize)]
struct Frame {
    caption: String,
    /// An index into the scene's styles for each square.
    #[serde(serialize_with = "page::as_characters")]
    cells: Vec<u32>,
    /// The row and column of its first cell. A script's numbers cannot hold all of Life's.
    corner: [String; 2],
}

/// A picture, ready to write. Large grids are scaled down and long runs sampled, which [`Scene::notes`] says.
#[derive(Clone, Debug, Serialize)]
pub struct Scene {
    #[serde(skip)]
    form: Form,
    title: String,
    /// The squares that are drawn.
    rows: usize,
    cols: usize,
    /// The cells on a square's side, and the rows and columns of cells in all. A Life pattern may
    /// have more than an integer holds.
    stride: f64,
    size: [f64; 2],
    /// The names of grids that lie side by side, each with its first column and the one after its last.
    panels: Vec<(&'static str, usize, usize)>,
    /// The layers of a volume that are drawn, each with its first row.
    #[serde(skip)]
    layers: Vec<(usize, usize)>,
    #[serde(flatten)]
    styles: Styles,
    /// Whether the cells of one style are a group, which lights up under the pointer.
    grouped: bool,
    tracks: Tracks,
    frames: Vec<Frame>,
    /// Names and values.
    facts: Vec<(String, String)>,
    notes: Vec<String>,
    /// Seconds, and the best score from then on. The last is the end of the search.
    curve: Vec<(f64, u32)>,
}

impl Scene {
    fn new(form: Form, title: &str, rows: usize, cols: usize) -> Scene {
        Scene::of_any_size(form, title, rows as u128, cols as u128)
    }

    fn of_any_size(form: Form, title: &str, rows: u128, cols: u128) -> Scene {
        let stride = form.stride(rows, cols);
        // No picture format has an empty image.
        let [high, wide] = [rows, cols].map(|side| side.div_ceil(stride).max(1) as usize);
        let note = format!(
            "the picture shows the {rows}×{cols} cells as {high}×{wide} squares of {stride} a side"
        );
        Scene {
            form,
            title: title.into(),
            rows: high,
            cols: wide,
            stride: stride as f64,
            size: [rows as f64, cols as f64],
            panels: Vec::new(),
            layers: Vec::new(),
            styles: Styles::default(),
            grouped: false,
            tracks: Tracks::default(),
            frames: Vec::new(),
            facts: vec![("Size".into(), format!("{rows} × {cols}"))],
            notes: Vec::from_iter((stride > 1).then_some(note)),
            curve: Vec::new(),
        }
    }

    /// A scene for a grid of this shape. One for a volume steps through the layers, or as a PNG
    /// shows the middle one.
    fn of_shape(form: Form, title: &str, shape: &[usize]) -> Scene {
        let (layers, rows, cols) = match *shape {
            [rows, cols] => return Scene::new(form, title, rows, cols),
            [layers, rows, cols] if layers > 0 => (layers, rows, cols),
            _ => return Scene::new(form, title, 0, 0),
        };
        let mut scene = Scene::new(form, title, rows, cols);
        scene.facts[0].1 = format!("{layers} × {rows} × {cols}");
        let shown = match form {
            Form::Png => vec![layers as u64 / 2],
            _ => spread(layers as u64 - 1, MOST_FRAMES).collect(),
        };
        if shown.len() < layers {
            scene.notes.push(format!("the picture shows {} of the {layers} layers", shown.len()));
        }
        scene.layers =
            shown.into_iter().map(|layer| (layer as usize, layer as usize * rows)).collect();
        scene
    }

    fn is_scaled(&self) -> bool {
        self.stride > 1.0
    }

    /// The squares of each layer that is drawn, or of the flat grid, in reading order.
    fn squares(&self) -> impl Iterator<Item = Square> + use<> {
        let (stride, [rows, cols]) = (self.stride as usize, self.size.map(|side| side as usize));
        let spans = move |count: usize, first: usize, len: usize| {
            (0..count).map(move |at| first + at * stride..first + len.min((at + 1) * stride))
        };
        let (high, wide) = (self.rows, self.cols);
        let flat = self.layers.is_empty().then_some(0);
        let tops = Vec::from_iter(self.layers.iter().map(|&(_, top)| top).chain(flat));
        let bands = tops.into_iter().flat_map(move |top| spans(high, top, rows));
        bands.flat_map(move |rows| {
            spans(wide, 0, cols).map(move |cols| Square { rows: rows.clone(), cols })
        })
    }

    /// Adds a frame, or for a volume one for each layer. `key` tells the kind of a cell of the full
    /// grid, and `style` how a kind looks. A square shows the highest key among its cells.
    fn add_frame(
        &mut self,
        caption: impl Into<String>,
        key: impl Fn(usize, usize) -> u64,
        style: impl Fn(u64) -> Style,
    ) {
        let highest = |square: Square| square.cells().map(|(row, col)| key(row, col)).max();
        self.add_squares(caption, self.squares(), |styles, square| {
            styles.index(highest(square).unwrap_or(0), &style)
        });
    }

    /// As [`Scene::add_frame`], from an item for each of [`Scene::squares`] and the index of its style.
    fn add_squares<T>(
        &mut self,
        caption: impl Into<String>,
        mut squares: impl Iterator<Item = T>,
        index: impl Fn(&mut Styles, T) -> u32,
    ) {
        let layers = self.layers.iter().map(|&(layer, _)| format!("layer {layer}"));
        for caption in layers.chain(self.layers.is_empty().then(|| caption.into())) {
            let mut cells = crate::alloc::with_capacity(self.rows * self.cols);
            let layer = squares.by_ref().take(self.rows * self.cols);
            cells.extend(layer.map(|square| index(&mut self.styles, square)));
            self.frames.push(Frame { caption, cells, corner: ["0".into(), "0".into()] });
        }
    }

    fn add_fact(&mut self, name: &str, value: impl ToString) {
        self.facts.push((name.into(), value.to_string()));
    }

    /// What the picture leaves out, for the user to see.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    /// Writes the file.
    ///
    /// # Errors
    /// If writing fails.
    pub fn write(&self, output: impl Write) -> io::Result<()> {
        match self.form {
            Form::Png => raster::write_png(self, output),
            Form::Gif => raster::write_gif(self, output),
            Form::Html => page::write(&self.title, std::slice::from_ref(self), None, output),
        }
    }
}
