//! Outputs lose nothing.

use super::everywhere::in_a_shell;
use super::*;

#[test]
fn descriptors_and_links_are_written_through() {
    in_a_shell("{ echo a; echo '#.' | masume count -o /dev/stdout; echo b; } > log; cat log")
        .stdout("a\n11\nb\n");
    in_a_shell("ln -s target link; echo '#.' | masume count -o link; test -L link; cat target")
        .stdout("11\n");
    in_a_shell("echo longer > a; ln a b; echo '#.' | masume count -o a; cat b; ls -A")
        .stdout("11\na\nb\n");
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
    std::os::unix::fs::symlink("/dev/full", folder.path().join("full.png")).unwrap();
    for arguments in [
        "count --mark o --picture full.png",
        "groups --picture full.png",
        "life --mark o --picture full.png",
        "fall --picture full.png",
        "show --picture full.png",
        "blocks show --picture full.png",
        "blocks solve --iterations 1 --picture full.png",
        "blocks bench --seeds 0..1 --save full.png -- cat",
    ] {
        let run = run_in(folder.path(), arguments, "o.");
        assert!(
            run.status == 2 && !run.stdout.is_empty() && run.stderr.contains("full.png"),
            "{run:?}"
        );
    }
}

#[cfg(target_os = "linux")]
#[test]
fn running_out_of_memory_is_an_error_that_leaves_no_file() {
    let script = "ulimit -v 400000; echo 'o!' | masume life --rule B3/S23:T65000,65000 -o out 2>&1 || echo $?; ls -A";
    let said = String::from_utf8(in_a_shell(script).get_output().stdout.clone()).unwrap();
    assert!(said.contains("out of memory") && said.ends_with("\n2\n"), "{said}");
}
