//! Pictures, decoded and checked against the text results.

use super::*;
use std::collections::HashMap;
use std::fs::File;
use std::io::{BufReader, Write};

struct Image {
    width: usize,
    pixels: Vec<[u8; 3]>,
}

/// The text that a command prints, its notes, and the frames of its picture.
fn drawn(arguments: &str, input: &str, form: &str) -> (Run, Vec<Image>) {
    let folder = folder_with(&[]);
    let run = run_in(folder.path(), &format!("{arguments} --picture out.{form}"), input);
    let file = BufReader::new(File::open(folder.path().join("out").with_extension(form)).unwrap());
    let image = |width, bytes: &[u8], size| Image {
        width,
        pixels: bytes.chunks(size).map(|p| [p[0], p[1], p[2]]).collect(),
    };
    if form == "png" {
        let mut reader = png::Decoder::new(file).read_info().unwrap();
        let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
        let width = reader.next_frame(&mut bytes).unwrap().width as usize;
        return (run, vec![image(width, &bytes, 3)]);
    }
    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    let frames = options.read_info(file).unwrap().into_iter().map(Result::unwrap);
    (run, frames.map(|frame| image(frame.width.into(), &frame.buffer, 4)).collect())
}

/// Checks that cells have the same colour exactly where the text has the same character.
#[track_caller]
fn assert_shows(image: &Image, text: &str) {
    let rows: Vec<&str> = text.lines().collect();
    let zoom = image.width / rows[0].len();
    // A PNG has its legend below the cells.
    assert!(image.pixels.len() >= zoom * zoom * rows.concat().len());
    let (mut colours, mut cells) = (HashMap::new(), HashMap::new());
    for (row, line) in rows.iter().enumerate() {
        for (col, cell) in line.chars().enumerate() {
            let colour = image.pixels[row * zoom * image.width + col * zoom];
            assert_eq!(
                (*colours.entry(cell).or_insert(colour), *cells.entry(colour).or_insert(cell)),
                (colour, cell)
            );
        }
    }
}

#[test]
fn the_last_frame_is_the_text_result() {
    let cases = [
        ("count", "3 4 #.## ..#. #..."),
        ("show", "ab.\n#<&"),
        ("groups --labels", "a.a\n.ba"),
        ("life --steps 4 --edge wrap", "6 5 .#... ..#.. ###.. ..... ..... ....."),
        ("fall --toward left,down", "3 3 .ab .-. c.."),
        ("bomber --seconds 1", "O..\n.O."),
    ];
    for (arguments, input) in cases {
        for form in ["png", "gif"] {
            let (run, frames) = drawn(arguments, input, form);
            assert_eq!(run.stdout, result(arguments, input));
            assert_shows(frames.last().unwrap(), &run.stdout.replace(' ', ""));
        }
    }
}

#[test]
fn a_gif_shows_the_process() {
    let shows = |arguments, input, texts: &[&str]| {
        let (_, frames) = drawn(arguments, input, "gif");
        assert_eq!(frames.len(), texts.len());
        for (frame, text) in frames.iter().zip(texts) {
            assert_shows(frame, text);
        }
    };
    shows("blocks show", "ox\n..\n.o", &["OX\n..\n.O", "..\nOX\n.O", "..\n.X\nOO"]);
    shows("life --steps 1", "3o!", &["...\nOOO\n...", ".O.\n.O.\n.O."]);
    shows("bomber --seconds 3", "O..", &["O..", "O..", "!nn", "**O"]);
}

#[test]
fn huge_grids_are_scaled_and_long_runs_sampled_with_a_note() {
    let (run, frames) = drawn("show", &"#".repeat(5000), "png");
    assert!(frames[0].width == 1667 && run.stderr.contains("1×1667"), "{}", run.stderr);
    let (run, frames) = drawn("life --steps 1000000000000000000", "###", "gif");
    assert!(frames.len() == 121 && run.stderr.contains("121 generations"));
    assert_refused(super::run("count --picture out.jpg", "#"), ".png");
}

#[test]
fn an_oscillator_moves_however_its_run_is_sampled() {
    for steps in [121, 240, 360, 480, 24000] {
        let frames = drawn(&format!("life --steps {steps}"), "3o!", "gif").1;
        let changes = frames.windows(2).filter(|two| two[0].pixels != two[1].pixels).count();
        assert!(frames.len() <= 121 && changes >= 40, "{steps}: {changes} of {}", frames.len());
    }
}

#[test]
fn a_missing_cell_has_a_colour_of_its_own() {
    for arguments in ["show", "fall", "distance --start-at 0,0 --wall 7"] {
        for form in ["png", "gif"] {
            for frame in drawn(arguments, "0,NA,0,7", form).1 {
                let [first, missing, beyond, last] =
                    [0, 1, 2, 3].map(|col| frame.pixels[col * frame.width / 4]);
                assert!(![first, beyond, last].contains(&missing), "{arguments} as {form}");
            }
        }
    }
}

#[test]
fn a_scaled_picture_loses_no_thin_line() {
    // The line is in an odd row and an odd column, and a picture of one in two would miss both.
    let line = |row| {
        String::from_iter((0..2050).map(|col| if row == 3 || col == 9 { '#' } else { '.' })) + "\n"
    };
    let mask = String::from_iter((0..16).map(line));
    let commands = [
        "show",
        "groups",
        "count --radius 0",
        "fall --repeat 0",
        "life --steps 0",
        "distance --start-at 0,0",
    ];
    for arguments in commands {
        for (form, stride) in [("png", 2), ("gif", 4)] {
            let image = drawn(arguments, &mask, form).1.pop().unwrap();
            let pixel =
                |row: usize, col: usize| image.pixels[row / stride * image.width + col / stride];
            assert_ne!(pixel(3, 500), pixel(12, 500), "{arguments} as {form}");
            assert_ne!(pixel(12, 9), pixel(12, 500), "{arguments} as {form}");
        }
    }
}

#[test]
fn a_scaled_maze_shows_its_walls_its_floor_and_its_whole_path() {
    let (wall, floor) = ("#".repeat(2051), ".".repeat(2049));
    let maze = format!("{wall}\nS{floor}G\n{wall}\n{wall}\n#{floor}#\n");
    for form in ["png", "gif"] {
        let image = drawn("distance --start S --goal G", &maze, form).1.pop().unwrap();
        assert!(image.pixels[..image.width].iter().all(|&pixel| pixel == [213, 94, 0]), "{form}");
    }
    let image = drawn("show", &maze, "png").1.remove(0);
    let [with_floor, solid, empty] = [0, 1, 2].map(|row| image.pixels[row * image.width + 100]);
    assert!(solid[0] < with_floor[0] && with_floor[0] < empty[0]);
    assert_ne!(image.pixels[0], with_floor, "the start shows among walls");
}

#[test]
fn blocks_show_reads_without_colour() {
    let expected = "before   after\nOx..     ....\n.O..     Ox..\nO.XX     OOXX\nScore = 5 (3 O + 2 X, of 6 blocks)\n";
    assert_eq!(result("blocks show", "ox..\n.o..\no.xx"), expected);
}

#[test]
fn blocks_show_marks_what_only_one_answer_scores() {
    let folder = folder_with(&[("board", "oo\n.x\n"), ("better", "oo\n+x\n")]);
    let shown =
        run_in(folder.path(), "blocks show board board better --picture both.png", "").stdout;
    let expected = "A    B\n.O   @O\noX   +X\nA: Score = 2, with 0 that only it scores\nB: Score = 3, with 1 that";
    assert!(shown.starts_with(expected), "{shown}");
}

#[test]
fn a_small_png_has_digits_in_its_cells_and_a_legend_below() {
    let image = drawn("count --radius 0", "#.#", "png").1.remove(0);
    let zoom = image.width / 3;
    let ink = |cell: usize| {
        let pixels = (0..zoom * zoom)
            .map(|at| image.pixels[at / zoom * image.width + cell * zoom + at % zoom]);
        Vec::from_iter(pixels.map(|pixel| pixel == [255; 3] || pixel == [40, 40, 46]))
    };
    assert!(ink(0).contains(&true) && ink(0) == ink(2) && ink(0) != ink(1));
    assert!(image.pixels[zoom * image.width..].contains(&image.pixels[0]));
}

#[test]
fn the_pages_work_in_a_browser() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/browser");
    let path = std::env::var_os("PATH").unwrap_or_default();
    let find = |name| {
        std::env::split_paths(&path).map(|folder| folder.join(name)).find(|file| file.is_file())
    };
    let (Some(node), Some(chromium), true) =
        (find("node"), find("chromium"), folder.join("node_modules").is_dir())
    else {
        assert!(
            std::env::var_os("MASUME_REQUIRE_BROWSER").is_none(),
            "the browser test cannot run"
        );
        // The test runner would hide `eprintln!`.
        let skipped =
            "skipped the browser test: it needs node, chromium, and `npm ci` in tests/browser";
        return writeln!(std::io::stderr(), "{skipped}").unwrap();
    };
    Command::new(node)
        .args(["all.js"])
        .current_dir(folder)
        .env("MASUME", MASUME)
        .env("CHROMIUM", chromium)
        .assert()
        .success();
}
