//! Missing cells, fractions and places, from files to results.

use super::*;

fn esri(left: u32, rows: &str) -> String {
    format!(
        "ncols 3\nnrows 2\nxllcorner {left}\nyllcorner 0\ncellsize 30\nNODATA_value -9\n{rows}\n"
    )
}

#[test]
fn values_may_be_fractions_or_missing() {
    let (zones, whole) = (esri(0, "1 1 0\n0 0 2"), esri(0, "4 -9 0\n0 0 -9"));
    let folder =
        folder_with(&[("zones", &zones), ("whole", &whole), ("real", "0.5,2,0\n0,0,nan\n")]);
    let table = |flags: &str| run_in(folder.path(), &format!("groups zones {flags}"), "").stdout;
    assert!(
        table("--values whole --to csv").ends_with(",4,4.0,4,4\n2,2,1,4,1,2,1,2,0,NaN,NaN,NaN\n")
    );
    assert!(table("--values real --to csv").contains(",2.5,1.25,0.5,2.0\n"));
    for file in ["whole", "real"] {
        let groups: serde_json::Value =
            serde_json::from_str(&table(&format!("--values {file} --to json"))).unwrap();
        assert!(["mean", "min", "max"].iter().all(|key| groups[1][key].is_null()), "{groups}");
    }
}

#[test]
fn values_from_another_place_are_refused() {
    let folder =
        folder_with(&[("zones", &esri(0, "1 1 0\n0 0 2")), ("moved", &esri(30, "1 1 1\n1 1 1"))]);
    assert_refused(run_in(folder.path(), "groups zones --values moved", ""), "another place");
}

#[test]
fn every_grid_that_is_written_as_a_tiff_keeps_the_place_and_the_missing_cells() {
    let folder =
        folder_with(&[("in", &esri(0, "-9 1 1\n1 1 0")), ("moved", &esri(30, "1 1 1\n1 1 1"))]);
    for command in [
        "count",
        "count --sum",
        "groups --labels",
        "groups --grid",
        "fall",
        "life --steps 0",
        "distance --start 0",
        "distance --start 0 --goal-at 1,0 --path",
    ] {
        let written = run_in(folder.path(), &format!("{command} in --to tiff -o out.tif"), "");
        assert_eq!(written.status, 0, "{written:?}");
        let read = run_in(folder.path(), "groups out.tif --values moved", "");
        assert!(read.stderr.contains("missing"), "{command}: {read:?}");
        assert_refused(read, "another place");
    }
    assert_refused(run_in(folder.path(), "groups in --to tiff", ""), "add --labels or --grid");
}

#[test]
fn among_digits_zero_is_empty() {
    assert_eq!(result("groups --count", "002\n030\n"), "2\n");
    assert_eq!(result("groups --empty= --count", "002\n030\n"), "4\n");
    assert_eq!(result("fall", "002\n030\n"), "000\n032\n");
}

#[test]
fn a_missing_cell_stays_missing_unless_it_is_filled() {
    for (command, kept, filled) in [
        ("count --sum", "1 NA 1\n", "1 -5 1\n"),
        ("count --mean", "1 NA 1\n", "1 -5 1\n"),
        ("groups --labels", "1 NA 2\n", "1 -5 2\n"),
        ("fall", "1 NA 1\n", "1 -5 1\n"),
        ("life --steps 0", "1 NA 1\n", "1 -5 1\n"),
        ("bomber --seconds 1", "1 NA 1\n", "1 -5 1\n"),
        ("distance --start 1", "0 -1 0\n", "0 -5 0\n"),
        ("distance --start 1 --metric euclidean", "0 NA 0\n", "0 -5 0\n"),
    ] {
        assert_eq!(run(command, "1,NA,1\n").stdout, kept, "{command}");
        assert_eq!(run(&format!("{command} --fill -5"), "1,NA,1\n").stdout, filled, "{command}");
    }
}

#[test]
fn a_map_gives_its_cell_size_and_its_points() {
    let map = esri(600, "1 0 0\n0 0 2");
    assert_eq!(result("groups --measure area --total area", &map), "1800.0\n");
    assert_eq!(
        result("distance --start-xy 615,45 --goal-xy 675,45 --metric euclidean", &map),
        "60\n"
    );
    assert_eq!(
        result("distance --start 1 --goal-at 0,2 --metric euclidean --spacing 1", &map),
        "2\n"
    );
    assert_refused(run("distance --start-xy 45,615", &map), "outside the grid");
    assert_refused(run("distance --start-xy 0,0", "#."), "--start-at");
}

#[test]
fn a_cylinder_joins_only_one_pair_of_edges() {
    let maze = "S#G\n.#.\n";
    assert_eq!(result("distance --start S --goal G --edge bounded,wrap", maze), "1\n");
    assert_eq!(result("distance --start S --goal G --edge wrap,bounded", maze), "-1\n");
    assert_refused(run("count --edge wrap,wrap,wrap", "#."), "two for rows and columns");
}

#[test]
fn show_keeps_the_digits_of_small_floats_beside_large_ones() {
    let shown = run("show", "0.5,-9999.25\n0.000123456,NA\n").stdout;
    assert_eq!(Vec::from_iter(shown.split_whitespace()), ["0.5", "-9999", "0.0001235", "NA"]);
}
