//! Volumes in each form.

use super::*;
use crate::testing::volumes;

fn as_volume() -> Options {
    Options::new().volume(true)
}

#[test]
fn a_volume_reads_back_from_each_form() {
    check(volumes(&[0, 11, 250]), |volume| {
        for form in [Form::Text, Form::Table, Form::List, Form::Npy, Form::Tiff] {
            let file = written(&volume.grid(), form);
            // One number a line looks like rows of digits.
            let options = if matches!(form, Form::Text | Form::Table) {
                as_volume().from_(Form::Table)
            } else {
                as_volume()
            };
            let found = load_with(&file, &options.header(Header::No)).unwrap();
            assert_eq!(found.numbers().unwrap(), volume.grid(), "{form:?}");
        }
    });
}

#[test]
fn layers_come_from_blank_lines_or_from_the_size() {
    for file in [
        "#..\n.#.\n\n..#\n###\n",
        "\r\n#..\r\n.#.\r\n \r\n\r\n..#\r\n###",
        "2 2 3\n#..\n.#.\n..#\n###\n",
        "2 2 3\n#..\n.#.\n\n..#\n###\n",
        "2 2 3\n\n#..\n\n.#.\n\n..#\n\n###\n",
        "2\n2\n3\n#..\n.#.\n..#\n###\n",
        "2 2 3 #.. .#. ..# ###",
        "#,.,.\n.,#,.\n\n.,.,#\n#,#,#\n",
        "[[['#', '.', '.'], ['.', '#', '.']], [['.', '.', '#'], ['#', '#', '#']]]",
    ] {
        assert_reads(file, &as_volume(), "#../.#.//..#/###");
    }
    let reversed = load_with(b"3 1 2\n1 -1 0\n0 0 0\n", &as_volume().header(Header::WidthFirst));
    assert_eq!(reversed.unwrap().shape(), [2, 1, 3]);
    let printed =
        "array([[[1, 0],\n        [0, 1]],\n\n       [[2, 2],\n        [0, 0]]], dtype=uint8)";
    assert_eq!(printed.parse::<AnyGrid>().unwrap().to_string(), "1 0\n0 1\n\n2 2\n0 0\n");
    let several = each(&b"2 1 2\nS.\n\n.E\n\n1 1 3\nS#E\n\n0 0 0\n"[..], &as_volume()).unwrap();
    let shapes = several.into_iter().map(|input| input.into_grid().unwrap().shape());
    assert_eq!(Vec::from_iter(shapes), [[2, 1, 2], [1, 1, 3]]);
}

#[test]
fn uneven_layers_and_their_titles_are_refused() {
    for (file, words) in [
        ("#.\n.#\n\n##\n", "the last layer has 1 row"),
        ("#.\n.#\n\n##\n\n##\n##", "line 6"),
        ("#.\n\n##\n##\n", "the first layer has 1 row"),
        ("3 2 2\n#.\n.#\n##\n\n##\n..\n..", "layers of 3 rows"),
        ("2 2 2\n#.\n.#\n##", "2 layers of 2 rows"),
        ("[[[1], [2]], [[3]]]", "this layer has 1 row"),
        ("[[[1]], [2]]", "side by side"),
        ("[[1], [[2]]]", "side by side"),
        ("[[[[1]]]]", "4 dimensions"),
        ("z=0\n.#.\n\nz=1\n#..\n", "title"),
    ] {
        assert_refused(file, &as_volume(), words);
    }
}

#[test]
fn layers_in_a_text_lead_to_the_option() {
    for file in ["#.\n.#\n\n##\n..\n", "11,0\n0,7\n\n7,0\n0,0", "2 2 3\n#..\n.#.\n..#\n###\n"] {
        assert_refused(file, &Options::new(), "--volume");
    }
}

#[test]
fn strings_in_inner_lists_are_rows_on_request() {
    let file = br##"[["#.", ".."], [".#", "#."]]"##;
    assert_reads(file, &as_volume(), "#./..//.#/#.");
    assert_refused(file, &Options::new(), "--volume");
    assert_reads(r#"[["10", "20"]]"#, &Options::new(), "10 20");
}

#[test]
fn an_axis_that_is_dropped_gets_a_note() {
    let file = written(&load("[[[1, 2]]]").unwrap(), Form::Npy);
    assert!(read(&file, &Options::new()).1.contains("--volume"));
    assert_eq!(load_with(&file, &as_volume()).unwrap().shape(), [1, 1, 2]);
}
