//! Grids of several layers.

use crate::{assert_refused, folder_with, result, run, run_in};

/// Two cells that meet by a corner.
const CORNERS: &str = "[[[1,0],[0,0]],[[0,0],[0,1]]]";

#[test]
fn connect_chooses_faces_edges_or_corners() {
    assert_eq!(result("groups --count", CORNERS), "2\n");
    assert_eq!(result("groups --count --connect 18", CORNERS), "2\n");
    assert_eq!(result("groups --count --connect 26", CORNERS), "1\n");
    let across = "distance --wall= --start-at 0,0,0 --goal-at -1,-1,-1 --connect";
    for (connect, steps) in [(6, "3\n"), (18, "2\n"), (26, "1\n")] {
        assert_eq!(result(&format!("{across} {connect}"), CORNERS), steps);
    }
}

#[test]
fn text_is_a_volume_only_when_asked() {
    let layers = "#.\n..\n\n..\n.#\n";
    assert_eq!(result("count --volume --radius 0,0,1", layers), "11\n00\n\n00\n11\n");
    assert_eq!(result("groups --volume --total surface", "2 2 2\n#.\n..\n#.\n..\n"), "10\n");
    assert_refused(run("groups", layers), "--volume");
}

#[test]
fn each_form_keeps_the_layers() {
    let folder = folder_with(&[("in", CORNERS)]);
    for (form, flag) in [("json", ""), ("npy", ""), ("tiff", ""), ("csv", " --volume")] {
        let written = run_in(folder.path(), &format!("groups in --labels --to {form} -o out"), "");
        assert_eq!(written.status, 0, "{written:?}");
        let read = run_in(folder.path(), &format!("groups out --of 2 --total front{flag}"), "");
        assert_eq!(read.stdout, "1\n", "{form}: {read:?}");
    }
}

#[test]
fn flat_commands_and_flags_refuse_a_volume() {
    for arguments in [
        "life",
        "fall",
        "bomber --seconds 3",
        "blocks solve --iterations 1",
        "groups --connect 8",
        "groups --measure crofton",
        "groups --labels --to png",
        "groups --edge wrap,bounded",
        "count --radius 1,2",
        "distance --start-at 0,0",
        "distance --start 1 --metric euclidean --spacing 1,2",
    ] {
        assert_refused(run(arguments, CORNERS), "volume");
    }
    assert_refused(run("groups --connect 26", "#.\n.#\n"), "volume");
}
