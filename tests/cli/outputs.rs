//! Outputs lose nothing.

use super::everywhere::in_a_shell;
use super::*;

#[test]
fn descriptors_and_links_are_written_through() {
    in_a_shell("{ echo a; echo '#.' | masume count -o /dev/stdout; echo b; } > log; cat log")
        .stdout("a\n11\nb\n");
    in_a_shell("ln -s target link; echo '#.' | masume count -o link; test -L link; cat target")
        .stdout("11\n");
    in_a_shell("echo longer > a; ln a b; echo '#.' | masume count -o a; cat a b; ls -A")
        .stdout("11\nlonger\na\nb\n");
}

#[test]
fn a_replaced_file_keeps_its_owner_and_mode_but_is_never_setuid() {
    use std::os::unix::fs::{MetadataExt, PermissionsExt, chown};
    let folder = folder_with(&[("out", "old")]);
    let path = folder.path().join("out");
    // Only root can give a file away. For anyone else the owner is their own.
    _ = chown(&path, Some(4321), Some(4321));
    std::fs::set_permissions(&path, PermissionsExt::from_mode(0o6750)).unwrap();
    let before = path.metadata().unwrap();
    assert_eq!(run_in(folder.path(), "count -o out", "#.").status, 0);
    let after = path.metadata().unwrap();
    assert_eq!(
        (after.uid(), after.gid(), after.mode() & 0o7777),
        (before.uid(), before.gid(), 0o750)
    );

    std::fs::set_permissions(&path, PermissionsExt::from_mode(0o444)).unwrap();
    assert_refused(run_in(folder.path(), "count -o out", "##"), "cannot write out");
    assert_eq!(read(&folder, "out"), "11\n");
}

#[test]
fn the_extension_picks_the_form_unless_a_flag_does() {
    let folder = folder_with(&[]);
    for (arguments, name, start) in [
        ("groups --labels", "a.CSV", &b"1,0\n"[..]),
        ("groups --labels", "a.tif", b"II*\0"),
        ("groups --labels --to json", "a.jpg", b"[[1,0]]"),
        ("groups --count", "n.json", b"1\n"),
        ("count", "a.npy", b"\x93NUMPY"),
        ("count", "a.out", b"11\n"),
        ("distance --start #", "a.png", b"\x89PNG"),
        ("fall", "a.json", b"[[\"#\",\".\"]]"),
        ("life --steps 0", "a.rle", b"x = "),
    ] {
        assert_eq!(run_in(folder.path(), &format!("{arguments} -o {name}"), "#.").status, 0);
        assert!(std::fs::read(folder.path().join(name)).unwrap().starts_with(start), "{name}");
    }
}

#[test]
fn a_form_that_the_result_cannot_have_is_refused() {
    let folder = folder_with(&[]);
    for arguments in [
        "count -o a.xlsx",
        "count -o a.csv.gz",
        "count -o a.tsv",
        "count --to tsv",
        "count -o a.rle",
        "groups --count -o a.npy",
        "groups --count --largest -o a.json",
        "groups --json -o a.csv",
        "distance --start # --farthest -o a.tif",
        "life --cycle -o a.csv",
        "count -o a.nii",
        "fall --cycle -o a.csv",
        "blocks gen -o a.npy",
        "blocks solve -o a.json",
        "blocks bench -o a.html",
    ] {
        assert_refused(run_in(folder.path(), arguments, "#."), "cannot be written as");
    }
    assert_refused(run_in(folder.path(), "show -o a.png", "#."), "--picture");
    assert_refused(run("life --rule /2/3 --to cells", "#."), "only two states");
    assert_refused(run("life --rule LifeHistory --to cells", "3o!"), "only two states");
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);
}

#[test]
fn a_picture_or_saved_results_never_replace_an_input() {
    let folder = folder_with(&[("a.png", "o\n"), ("b.html", "o\n")]);
    std::os::unix::fs::symlink("a.png", folder.path().join(".link.png")).unwrap();
    for arguments in [
        "show a.png --picture ./a.png",
        "show a.png --picture .link.png",
        "groups --values a.png --picture a.png",
        "count --mark o --kernel a.png --picture a.png",
        "distance --start o --cost-file a.png --picture a.png",
        "blocks solve --start a.png --picture a.png",
        "blocks show - a.png --picture a.png",
        "blocks bench --boards . --save a.png",
        "blocks bench --boards . --picture b.html",
    ] {
        assert_refused(run_in(folder.path(), arguments, "o"), "is an input of this run");
    }
    assert_eq!(read(&folder, "a.png"), "o\n");
    in_a_shell("echo o > a.png; masume show --picture a.png < a.png || cat a.png").stdout("o\n");
}

#[test]
fn generated_boards_replace_others_only_by_force() {
    let folder = folder_with(&[("0001.txt", "ox\n")]);
    let generate = |flags| run_in(folder.path(), &format!("blocks gen --dir . {flags}"), "");
    assert_refused(generate("--seeds 0..2"), "--force");
    assert_eq!(folder.path().read_dir().unwrap().count(), 1);
    assert_eq!(generate("--seeds 0..2 --force").status, 0);
    assert_eq!(generate("--seeds 0..3").status, 0);
    assert_eq!(read(&folder, "0001.txt"), result("blocks gen --seed 1", ""));
}

#[test]
fn only_results_of_several_lines_have_blank_lines_between_them() {
    let grids = "1 3\n#.#\n1 2\n##\n";
    assert_eq!(result("groups --each --count", grids), "2\n1\n");
    assert_eq!(result("life --each --population --steps 0", grids), "2\n2\n");
    assert_eq!(result("distance --each --start # --farthest", grids), "1\n0\n");
    assert_eq!(result("groups --each --sizes", grids), "1\n1\n\n2\n");
}

#[test]
fn a_table_s_fractions_have_four_significant_digits() {
    let folder = folder_with(&[("values", "[[0.001, 0, 1234.5678, 0, -3e-9, 0, 0.5]]")]);
    let table = run_in(folder.path(), "groups --values values", "#.#.#.#").stdout;
    let maxima = Vec::from_iter(table.lines().filter_map(|line| line.split(' ').next_back()));
    assert_eq!(maxima, ["max", "0.001000", "1234.57", "-3.000e-9", "0.5000"]);
}

#[cfg(target_os = "linux")]
#[test]
fn a_picture_stays_as_it_was_if_the_result_is_lost() {
    let folder = folder_with(&[("p.html", "old")]);
    for command in ["groups", "blocks show", "blocks bench --seeds 0..1 --size 2"] {
        let arguments = format!("{command} -o /dev/full --picture p.html");
        assert_refused(run_in(folder.path(), &arguments, "o."), "cannot write /dev/full");
        assert_eq!(read(&folder, "p.html"), "old");
    }
}

#[test]
fn two_outputs_in_one_file_are_refused_at_once() {
    let folder = folder_with(&[]);
    for arguments in [
        "count -o a.png --picture ./a.png",
        "blocks bench --time 1000 --save a -o a",
        "blocks bench --time 1000 --save a.html --picture a.html",
    ] {
        assert_refused(run_in(folder.path(), arguments, "#."), "the same file");
    }
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);
}

#[cfg(target_os = "linux")]
#[test]
fn a_failed_side_file_is_named_and_the_result_is_delivered() {
    let folder = folder_with(&[]);
    for name in ["full.png", "full.json"] {
        std::os::unix::fs::symlink("/dev/full", folder.path().join(name)).unwrap();
    }
    for arguments in [
        "count --mark o --picture full.png",
        "groups --picture full.png",
        "life --mark o --picture full.png",
        "fall --picture full.png",
        "show --picture full.png",
        "blocks show --picture full.png",
        "blocks solve --iterations 1 --picture full.png",
        "blocks bench --seeds 0..1 --save full.json -- cat",
    ] {
        let run = run_in(folder.path(), arguments, "o.");
        let name = arguments.split(' ').find(|word| word.starts_with("full.")).unwrap();
        assert!(run.status == 2 && !run.stdout.is_empty() && run.stderr.contains(name), "{run:?}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn running_out_of_memory_is_an_error_that_leaves_no_file() {
    let script = "ulimit -v 400000; echo 'o!' | masume life --rule B3/S23:T65000,65000 -o out 2>&1 || echo $?; ls -A";
    let said = String::from_utf8(in_a_shell(script).get_output().stdout.clone()).unwrap();
    assert!(said.contains("out of memory") && said.ends_with("\n2\n"), "{said}");
}
