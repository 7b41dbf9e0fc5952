//! Filters, measures, distances, cascades and sums. The cookbook's examples are in `everywhere`.

use super::*;

#[test]
fn groups_has_short_answers() {
    const ISLANDS: &str = "##..#\n.#..#\n..#..";
    assert_eq!(result("groups --count", ISLANDS), "3\n");
    assert_eq!(result("groups --sizes --max-size 2", ISLANDS), "2\n1\n");
    assert_eq!(result("groups --sizes --to json", ISLANDS), "[3,2,1]\n");
    assert_eq!(result("groups --top 1 --grid", ISLANDS), "##...\n.#...\n.....\n");
    assert_eq!(result("groups --min-size 9 --sizes", ISLANDS), "");
    assert_refused(run("groups --count --measure wraps", ISLANDS), "cannot be used with");
}

#[test]
fn measures_join_each_form_of_the_table() {
    let folder = folder_with(&[("values", "5,-20\n7,7\n"), ("short", "12")]);
    let table = |flags: &str| {
        run_in(folder.path(), &format!("groups --measure wraps,centroid {flags}"), "##\n..")
    };
    assert!(
        table("--values values")
            .stdout
            .ends_with("0.000        0.5000   none  -15  -7.500  -20    5\n")
    );
    let csv = "label,character,size,perimeter,top,left,bottom,right,centroid_row,centroid_col,wraps\n1,#,2,4,0,0,0,1,0.0,0.5,horizontal\n";
    assert_eq!(table("--to csv --edge wrap").stdout, csv);
    let json: serde_json::Value =
        serde_json::from_str(&table("--json --values values").stdout).unwrap();
    let group = &json["groups"][0];
    assert_eq!(
        (&group["centroid"], &group["mean"]),
        (&serde_json::json!([0.0, 0.5]), &(-7.5).into())
    );
    assert_refused(table("--values short"), "short: the values are 1×2, but the grid is 2×2");
}

#[test]
fn distance_answers_each_question() {
    assert_eq!(result("distance --start S", "S.#.\n#..#"), "0 1 -1 -1\n-1 2 3 -1\n");
    assert_eq!(result("distance --start S --goal G", "S#G"), "-1\n");
    assert_eq!(result("distance --start S --goal G --edge wrap", "S#G"), "1\n");
    assert_eq!(
        result("distance --start-at 0,0 --goal 55 --wall 11 --path", "10,11,55\n10,10,10"),
        "* 11 55\n* * *\n"
    );
    assert_eq!(
        result("distance --start 10 --goal 55 --path --to csv", "10,11,55"),
        "0,0\n0,1\n0,2\n"
    );
    let farthest = run("distance --start S --farthest", "S.#..");
    assert!(farthest.stdout == "1\n" && farthest.stderr.contains("2 open cells"), "{farthest:?}");
    assert_refused(run("distance --start-at 0,3", "..."), "outside the 1×3 grid");
    assert_refused(run("distance --start S --path", "S."), "--goal");
}

#[test]
fn count_sums_digits_and_numbers() {
    assert_eq!(result("count --sum --radius 0,1", "12\n.4"), "3 3\n4 4\n");
    assert_eq!(result("count --sum --no-self", "[[-10, 300]]"), "300 -10\n");
    assert_refused(run("count --sum", "#."), "`#` is not a number");
    assert_refused(run("count --shape diamond --radius 1,2", "#."), "one radius");
}

#[test]
fn each_new_job_has_each_picture() {
    let jobs = [
        "distance --start 1 --goal 3 --wall 2",
        "fall --clear 2",
        "count --sum",
        "groups --top 1 --count",
    ];
    for (job, name) in
        jobs.iter().flat_map(|job| ["a.png", "a.gif", "a.html"].map(|name| (job, name)))
    {
        let folder = folder_with(&[]);
        let drawn = run_in(folder.path(), &format!("{job} --picture {name}"), "1.2\n..2\n1.3");
        assert_eq!((drawn.status, drawn.stdout), (0, result(job, "1.2\n..2\n1.3")));
        assert!(folder.path().join(name).metadata().unwrap().len() > 100);
    }
}
