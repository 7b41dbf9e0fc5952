//! The workbench's server, on a port of its own. `tests/browser` drives its page.

use super::*;
use serde_json::{Value, json};
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Stdio};
use std::time::{Duration, Instant};

struct Server {
    process: Child,
    host: String,
    query: String,
}

impl Drop for Server {
    fn drop(&mut self) {
        _ = self.process.kill();
        _ = self.process.wait();
    }
}

impl Server {
    fn start(folder: &Path, file: Option<&str>) -> Server {
        let mut command = std::process::Command::new(MASUME);
        command
            .current_dir(folder)
            .args(["serve", "--port", "0"])
            .args(file)
            .stdout(Stdio::piped())
            .stderr(Stdio::null());
        let (mut process, mut url) = (command.spawn().unwrap(), String::new());
        BufReader::new(process.stdout.take().unwrap()).read_line(&mut url).unwrap();
        let (host, query) = url.trim().strip_prefix("http://").unwrap().split_once('/').unwrap();
        Server { host: host.into(), query: query.into(), process }
    }

    fn own_headers(&self) -> String {
        format!("Host: {0}\r\nOrigin: http://{0}", self.host)
    }

    fn send(&self, line: &str, headers: &str, body: &str) -> TcpStream {
        let mut stream = TcpStream::connect(&self.host).unwrap();
        let request =
            format!("{line} HTTP/1.1\r\n{headers}\r\nContent-Length: {}\r\n\r\n{body}", body.len());
        stream.write_all(request.as_bytes()).unwrap();
        stream
    }

    /// Sends what the page would.
    fn request(&self, method: &str, path: &str, body: &str) -> TcpStream {
        self.send(&format!("{method} /{path}{}", self.query), &self.own_headers(), body)
    }

    fn get(&self, path: &str) -> (u16, String) {
        reply(self.request("GET", path, ""))
    }

    fn post(&self, path: &str, request: Value) -> (u16, String) {
        reply(self.request("POST", path, &request.to_string()))
    }

    #[track_caller]
    fn ask(&self, path: &str, request: Value) -> Value {
        let (status, body) = self.post(path, request);
        assert_eq!(status, 200, "{body}");
        serde_json::from_str(&body).unwrap()
    }

    /// Waits until this many requests are being worked on, and this many solves.
    #[track_caller]
    fn await_load(&self, working: usize, solving: usize) {
        let (started, expected) =
            (Instant::now(), json!({ "working": working, "solving": solving }).to_string());
        while self.get("status").1 != expected {
            assert!(started.elapsed() < Duration::from_secs(8), "the load never became {expected}");
            std::thread::sleep(Duration::from_millis(20));
        }
    }
}

/// The status and the body.
fn reply(mut stream: TcpStream) -> (u16, String) {
    let mut reply = String::new();
    stream.read_to_string(&mut reply).unwrap();
    (reply[9..12].parse().unwrap(), reply.split_once("\r\n\r\n").unwrap().1.into())
}

fn server() -> Server {
    Server::start(&std::env::temp_dir(), None)
}

#[test]
fn it_wants_its_token_host_and_origin() {
    let server = server();
    let (own, host, query) = (server.own_headers(), &server.host, &server.query);
    assert!(host.starts_with("127.0.0.1:") && *query != self::server().query);
    assert_eq!(reply(server.send(&format!("GET /{query}"), &format!("Host: {host}"), "")).0, 200);
    let refused = [
        ("GET /".into(), own.clone(), "token"),
        (format!("GET /{}", &query[..query.len() - 1]), own.clone(), "token"),
        (format!("GET /{query}"), "Host: example.test".into(), "Host"),
        (format!("GET /{query}"), "Host: localhost:1".into(), "Host"),
        (
            format!("POST /run{query}"),
            format!("Host: {host}\r\nOrigin: http://example.test"),
            "Origin",
        ),
        (format!("POST /run{query}"), format!("Host: {host}"), "Origin"),
    ];
    for (line, headers, word) in refused {
        let (status, why) = reply(server.send(&line, &headers, ""));
        assert!(status == 403 && why.contains(word), "{line} with {headers}: {status} {why}");
    }
}

#[test]
fn a_refusal_names_its_limit() {
    let server = server();
    let (status, why) = server.post("grid", json!({ "text": "#".repeat(20 << 20) }));
    assert!(status == 413 && why.contains("4 MiB"), "{why}");
    let (status, why) =
        server.post("solve", json!({ "id": 1, "seconds": 601, "board": "o", "answer": "" }));
    assert!(status == 422 && why.contains("600 s"), "{why}");
    let wide = format!("{}\n", "#".repeat(2000)).repeat(600);
    let reply = server.ask("run", json!({ "command": "groups", "flags": [], "text": wide }));
    assert!(reply["error"].as_str().unwrap().contains("limit of 1048576 cells"), "{reply}");
    // The R-pentomino's gliders fly apart for ever.
    let endless = json!({ "command": "life", "flags": [["cycle", null], ["steps", "1e18"]], "text": "b2o$2o$bo!" });
    assert!(server.ask("run", endless)["error"].as_str().unwrap().contains("limit of 10 s"));
}

#[test]
fn it_reads_and_writes_no_file_but_its_own() {
    let rule = "@TABLE\nn_states:2\nneighborhood:oneDimensional\nsymmetries:none\n0101\n";
    let folder = folder_with(&[("mine", "</script>"), ("other", "1"), ("Near.rule", rule)]);
    let server = Server::start(folder.path(), Some("mine"));
    let page = server.get("").1;
    assert!(page.contains(r#""text":"\u003c/script>""#));
    assert_eq!(server.get("other").0, 404);
    let attempts = [
        ("groups", json!([["values", "other"]])),
        ("groups", json!([["output", "new"]])),
        ("groups", json!([["picture", "new.png"]])),
        ("count", json!([["kernel", "other"]])),
        ("distance", json!([["start", "1"], ["cost-file", "other"]])),
        ("life", json!([["rules", "."], ["rule", "Near"]])),
        ("life", json!([["rule", "Near"]])),
        ("life", json!([["rule", "Near.rule"]])),
        ("show", json!([])),
        ("blocks", json!([])),
    ];
    for (command, flags) in attempts {
        let reply = server.ask("run", json!({ "command": command, "flags": flags, "text": "1" }));
        assert!(reply["error"].is_string(), "{command} {flags}: {reply}");
    }
    // A second file's name is only a name.
    let reply = server.ask("run", json!({ "command": "groups", "flags": [["total", "sum"]], "files": [["values", { "name": "other", "text": "[[70]]" }]], "text": "#" }));
    assert_eq!(reply["printed"], "70\n", "{reply}");
    for flag in ["output", "picture", "min-size"] {
        let files = json!([[flag, { "name": "new.png", "text": "1" }]]);
        let reply = server
            .ask("run", json!({ "command": "groups", "flags": [], "files": files, "text": "1" }));
        assert!(reply["error"].as_str().unwrap().contains("does not take"), "{reply}");
    }
    assert_eq!(folder.path().read_dir().unwrap().count(), 3);
}

#[test]
fn after_a_crowd_and_dropped_requests_it_answers_and_is_idle() {
    let (server, board) = (server(), result("blocks gen", ""));
    let post = |path, request: Value| server.request("POST", path, &request.to_string());
    let solve = post("solve", json!({ "id": 1, "seconds": 600, "board": board, "answer": "" }));
    server.await_load(0, 1);
    std::thread::scope(|scope| {
        for _ in 0..20 {
            scope.spawn(|| for _ in 0..10 {
                assert_eq!(server.ask("blocks", json!({ "board": "oo\n.x", "answer": "oo +x" }))["score"], 3);
            });
        }
    });
    let search = post(
        "run",
        json!({ "command": "life", "flags": [["cycle", null], ["steps", "1e18"]], "text": "b2o$2o$bo!" }),
    );
    server.await_load(1, 1);
    drop((solve, search));
    server.await_load(0, 0);
}

#[test]
fn an_illegal_answer_is_drawn_with_its_fault_marked() {
    let server = server();
    for (answer, expected) in [
        ("oo\nxx", (1, 0)),
        (" oo +é", (1, 1)),
        ("ooo", (0, 2)),
        ("o", (0, 1)),
        ("oo", (1, 0)),
        ("oo .x ..", (2, 0)),
    ] {
        let scene = &server.ask("blocks", json!({ "board": "oo\n.x", "answer": answer }))["scene"];
        let list = |name: &str| scene[name].as_array().unwrap().iter();
        let red = list("legend").find(|entry| entry[1] == "the first fault").unwrap();
        let style = list("styles").position(|style| style["colour"] == red[0]).unwrap();
        let cells = scene["frames"][0]["cells"].as_str().unwrap();
        let at = cells.chars().position(|cell| cell as usize == style + 0x5D).unwrap();
        let cols = scene["cols"].as_u64().unwrap() as usize;
        assert_eq!((at / cols, at % cols), expected, "{answer}");
    }
}

#[test]
fn a_click_changes_one_cell_and_leaves_the_rest_of_the_text() {
    let server = server();
    let click = |command: &str, text: &str, pen: &str| {
        let click = json!({ "command": command, "text": text, "row": 0, "col": 1, "pen": pen, "eraser": "0" });
        server.ask("draw", click)
    };
    for (command, text, pen, expected) in [
        ("bomber", "2 3 5\nO..\n...\n", "O", "2 3 5\nOO.\n...\n"),
        ("groups", "2 3\n0 1 0\n1 1 0\n", "1", "2 3\n0 0 0\n1 1 0\n"),
        ("groups", "[[10, 0], [0, 100]]", "-25", "[[10, -25], [0, 100]]"),
        ("fall", "..\r\n.a\r\n", "a", ".a\r\n.a\r\n"),
    ] {
        let drawn = click(command, text, pen);
        let drawn = drawn["text"].as_str().unwrap_or_else(|| panic!("{text}: {drawn}"));
        assert_eq!(drawn, expected);
    }
    assert_eq!(click("groups", "[[10, 0]]", "#")["field"], "pen");
    assert!(click("life", "x = 3, y = 1\n3o!", "O")["error"].is_string());
    assert!(click("groups", "010\n110\n", "25")["error"].is_string());
}

/// A way to write a grid. Each row is `starts`, its cells with `between` them, and `ends`, where a
/// `@` stands for the row's number.
#[derive(Clone, Copy)]
struct Layout {
    /// The first is empty, and the second is the pen's.
    cells: &'static [&'static str],
    above: &'static str,
    row: [&'static str; 3],
    below: &'static str,
    flag: Option<(&'static str, Option<&'static str>)>,
}

impl Layout {
    const COLS: usize = 5;

    fn text(&self, cells: &[&str]) -> String {
        let [starts, between, ends] = self.row;
        let rows = cells.chunks(Layout::COLS).enumerate();
        let rows = rows.map(|(number, row)| {
            [&starts.replace('@', &number.to_string()), &row.join(between), ends].concat()
        });
        [self.above, &String::from_iter(rows), self.below].concat()
    }
}

#[test]
fn in_every_form_a_click_changes_its_cell_alone_and_a_second_takes_it_back() {
    let rows =
        Layout { cells: &[".", "#", "a"], above: "", row: ["", "", "\n"], below: "", flag: None };
    let digits = Layout { cells: &["0", "1", "9"], ..rows };
    let table = Layout { cells: &["0", "1", "11", "-1", "NA", ""], row: ["", ",", "\n"], ..rows };
    let spaced = Layout { cells: &["0", "1", "10", "nan"], row: ["", " ", "\n"], ..rows };
    let esri = "ncols 5\nnrows 4\nxllcorner 0\nyllcorner 1\ncellsize 1\nNODATA_value -9999\n";
    let map = "type octile\nheight 4\nwidth 5\nmap\n";
    let layouts = [
        rows,
        Layout { above: "4 5 ", row: ["", "", " "], ..rows },
        Layout { above: "```\r\n", row: ["  ", "", "\r\n"], below: "```\r\n", ..rows },
        Layout { cells: &[" ", "#", "S"], flag: Some(("verbatim", None)), ..rows },
        Layout { cells: &[".", "@", "T"], above: map, ..rows },
        Layout { above: "2 2 5\n", flag: Some(("volume", None)), ..rows },
        Layout { row: ["", ",", "\n"], ..rows },
        Layout { above: "[", row: ["\"", "", "\",\n"], below: "]", ..rows },
        Layout { above: "[", row: ["['", "', '", "'],\n"], below: "]", ..rows },
        digits,
        Layout { above: "4 5\n", ..digits },
        table,
        Layout { row: ["", ";", "\r\n"], ..table },
        Layout { row: ["\"", "\",\"", "\"\n"], ..table },
        Layout { above: ",0,1,2,3,4\n", row: ["@,", ",", "\n"], ..table },
        Layout { above: "# heights\n", below: "# each is 0 or 1 or 10\n", ..spaced },
        Layout { row: ["", "\t", "\n"], ..spaced },
        Layout { above: "g = [", row: ["[", ", ", "],\n"], below: "]", ..spaced },
        Layout { cells: &["0", "1", "9", "-9999"], above: esri, ..spaced },
        Layout { cells: &["0", "1", "7"], above: "P2\n5 4\n9\n", ..spaced },
    ];
    let (server, mut random) = (server(), 1usize);
    let mut below = |count: usize| {
        random = random * 40271 % 0x7fff_ffff;
        random % count
    };
    for layout in layouts.iter().cycle().take(5 * layouts.len()) {
        let flags = Vec::from_iter(layout.flag);
        let labels = |text: &str| {
            let reply = server.ask("grid", json!({ "text": text, "flags": flags }));
            assert!(reply["pen"].is_string(), "{text}: {reply}");
            let frames = reply["scene"]["frames"].as_array().unwrap();
            let cells = frames.iter().flat_map(|frame| frame["cells"].as_str().unwrap().chars());
            Vec::from_iter(
                cells.map(|cell| reply["scene"]["styles"][cell as usize - 0x5D]["label"].clone()),
            )
        };
        let mut cells = Vec::from_iter((0..20).map(|_| layout.cells[below(layout.cells.len())]));
        // A first column and a last one of marks keep the reading plain.
        for row in cells.chunks_mut(Layout::COLS) {
            (row[0], row[4]) = (layout.cells[2], layout.cells[1]);
        }
        cells[1] = layout.cells[0];
        let (text, at, pen) = (layout.text(&cells), below(20), layout.cells[1]);
        let click = |text: &Value, eraser: &Value| {
            let (row, col) = (at / Layout::COLS, at % Layout::COLS);
            server.ask("draw", json!({ "text": text, "flags": flags, "row": row, "col": col, "pen": pen, "eraser": eraser }))
        };
        let before = labels(&text);
        let eraser = &server.ask("grid", json!({ "text": text, "flags": flags }))["eraser"];
        let drawn = click(&json!(text), eraser);
        cells[at] = layout.cells[usize::from(cells[at] != pen)];
        assert_eq!(drawn["text"], layout.text(&cells), "cell {at} of {text}: {drawn}");
        let after = labels(&layout.text(&cells));
        assert_eq!(Vec::from_iter((0..20).filter(|&at| before[at] != after[at])), [at], "{text}");
        assert_eq!(click(&drawn["text"], &drawn["covered"])["text"], text, "cell {at}");
    }
}
