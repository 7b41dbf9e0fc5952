"""What the functions take, what they refuse, and how they behave while they run."""

import enum
import inspect
import io
import multiprocessing
import signal
import threading
import tracemalloc

import masume
import numpy as np
import pytest
from masume import blocks
from numpy.testing import assert_array_equal

GRID = np.random.default_rng(0).random((9, 70)) < 0.4
OPERATIONS = {
    "count": lambda grid: masume.count(grid, radius=2),
    "life": lambda grid: masume.life(grid, 3),
    "bomber": lambda grid: masume.bomber(grid, 5),
    "groups": lambda grid: masume.groups(grid).labels,
    "fall": lambda grid: masume.fall(grid, "left"),
}


def layouts(array):
    yield array
    yield np.asfortranarray(array)
    yield array[::-1, ::-1].copy()[::-1, ::-1]
    yield np.repeat(array, 2, axis=1)[:, ::2]
    yield np.frombuffer(b"\0" + array.tobytes(), array.dtype, offset=1).reshape(array.shape)
    yield array.tolist()


@pytest.mark.parametrize("operation", OPERATIONS.values(), ids=OPERATIONS)
@pytest.mark.parametrize("dtype", ["?", "i1", "u1", ">i2", "u4", "i8"])
def test_any_type_and_layout_gives_the_same_result_and_stays_unchanged(operation, dtype):
    for grid in layouts(GRID.astype(dtype)):
        result = operation(grid)
        assert_array_equal(result, operation(GRID))
        assert_array_equal(grid, GRID)
        assert result.flags.writeable and not np.shares_memory(result, grid)


@pytest.mark.parametrize("operation", OPERATIONS.values(), ids=OPERATIONS)
@pytest.mark.parametrize("grid", [[], [[]], ["", ""], np.empty((0, 3), "U1"), np.empty((3, 0), int)], ids=repr)
def test_an_empty_grid_gives_an_empty_result(operation, grid):
    assert operation(grid).size == 0


def test_a_text_may_come_in_many_forms():
    rows = ["#.##", "..#.", "#..."]
    cells = np.array([list(row) for row in rows])
    forms = [rows, tuple(rows), [row + "\r\n" for row in rows], [row.encode() for row in rows], np.array(rows)]
    forms += [
        *layouts(cells),
        cells.astype("S1"),
        cells.astype(">U3"),
        cells.astype(object),
        "\n".join(rows),
        "3 4 " + " ".join(rows),
    ]
    for form in forms:
        assert masume.count(form).tolist() == [[1, 3, 3, 3], [2, 4, 3, 3], [1, 2, 1, 1]]


def test_rows_in_a_list_are_never_read_as_a_layout():
    assert masume.groups(["1", "5"]).table["value"].tolist() == ["1", "5"]
    assert masume.count([" * ", "   "], mark="*").shape == (2, 3)
    assert masume.life(["   ", "###", "   "]).tolist() == [list(" # ")] * 3


def test_true_need_not_be_stored_as_one():
    grid = np.array([[255, 2, 0]], np.uint8).view(bool)
    assert masume.groups(grid).largest == masume.groups(grid, of=True).largest == 2
    assert masume.count(grid, mark=True).tolist() == [[2, 2, 1]]


@pytest.mark.parametrize("order", "CF")
def test_count_does_not_copy_a_contiguous_input(order):
    grid = np.ones((1000, 1000), bool, order)
    tracemalloc.start()
    counts = masume.count(grid)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert counts.nbytes <= peak < 1.5 * counts.nbytes


REFUSALS = [
    (lambda: masume.count(np.ones((2, 2), complex)), TypeError, "not complex128"),
    (lambda: masume.count(np.ones((2, 2, 2, 2), int)), ValueError, "2 dimensions"),
    (lambda: masume.count(None), TypeError, "not NoneType"),
    (lambda: masume.count(list(np.ma.array(GRID, mask=GRID))), TypeError, "masked"),
    (lambda: masume.count([[1, 2], [3]]), ValueError, "rows differ"),
    (lambda: masume.count(["##", "#"]), ValueError, "row 1 has 1 cells"),
    (lambda: masume.count(["#.", ".\x1b"]), ValueError, r"row 1, column 1 is '\\x1b'"),
    (lambda: masume.count([["#", "##"]]), ValueError, "column 1 is '##'"),
    (lambda: masume.count(["#.", ".*"]), ValueError, "line 2, column 2.*mark="),
    (lambda: masume.count("#\ud800"), ValueError, "line 1"),
    (lambda: masume.count(GRID, radius=-1), ValueError, "radius"),
    (lambda: masume.count(GRID, radius=1.5), TypeError, "radius"),
    (lambda: masume.count(GRID, shape="ring"), ValueError, "'diamond'"),
    (lambda: masume.count(GRID, edge="reflect"), ValueError, "'wrap'"),
    (lambda: masume.count(GRID, threads=0), ValueError, "threads"),
    (lambda: masume.count(GRID, mark="#"), TypeError, "integers"),
    (lambda: masume.count(["#"], mark=1), TypeError, "characters"),
    (lambda: masume.groups(GRID.astype("u1"), of=256), ValueError, "cannot hold"),
    (lambda: masume.groups(GRID, connect=6), ValueError, "4 or 8"),
    (lambda: masume.life(GRID, 2**64), ValueError, "steps"),
    (lambda: masume.life(GRID, rule="B3/S23:K9,0"), ValueError, "Klein bottle"),
    (lambda: masume.life(GRID, rule="B3/S23:T9999999,9999999"), ValueError, "max_cells="),
    (lambda: masume.life(GRID, 2, cycle=True), ValueError, "neither"),
    (lambda: masume.bomber(GRID), TypeError, "seconds"),
    (lambda: masume.fall(GRID, "sideways"), ValueError, "'left'"),
    (lambda: masume.fall(GRID, fixed=0), ValueError, "both empty and fixed"),
    (lambda: masume.read_grid("#.\n.#"), ValueError, "StringIO"),
    (lambda: masume.read_grid(__file__, header="no"), TypeError, "True, False or None"),
    (lambda: masume.groups(__file__), ValueError, "names a file"),
    (lambda: masume.count(GRID, zero="ab"), ValueError, "single value"),
    (lambda: masume.read_grid(3), TypeError, "a path or an open file"),
    (lambda: blocks.generate(size=65), ValueError, "size"),
    (lambda: blocks.solve(["o" * 1025]), ValueError, "1024 columns"),
    (lambda: blocks.solve([]), ValueError, "not 0×0"),
    (lambda: blocks.solve(GRID), TypeError, "characters"),
    (lambda: blocks.solve(["o"], time=float("nan")), ValueError, "time"),
    (lambda: blocks.solve(["o"], time=1, iterations=1), ValueError, "not both"),
    (lambda: blocks.score(["o."], ["oo"]), ValueError, "line 1, column 2: a block on a dot"),
]


@pytest.mark.parametrize(("call", "kind", "cause"), REFUSALS, ids=[cause for *_, cause in REFUSALS])
def test_bad_input_is_refused_with_its_cause(call, kind, cause):
    with pytest.raises(kind, match=cause):
        call()


def test_read_grid_uses_the_commands_reader(tmp_path):
    path = tmp_path / "in.txt"
    path.write_text("Sample Input 1\r\n2 2\r\n#.\r\n.#\r\n", encoding="utf-16")
    with pytest.warns(UserWarning, match="skipped the title") as caught:
        assert masume.read_grid(path).tolist() == [["#", "."], [".", "#"]]
    assert caught[0].filename == __file__
    path.write_text("2 2\n#.\n#\n")
    with pytest.raises(ValueError, match=r"in\.txt, line 3, column 2"):
        masume.read_grid(str(path))
    assert masume.read_grid(io.BytesIO(b"1 2\n3 4\n"), verbatim=True, header=False).shape == (2, 3)
    assert masume.read_grid(io.StringIO("#.#\n" * 600_000)).shape == (600_000, 3)


def test_read_grid_reads_patterns_and_warns_of_their_rules():
    assert masume.read_grid(io.StringIO("x = 3, y = 2\n$bo!")).tolist() == [list("..."), list(".O.")]
    with pytest.warns(UserWarning, match="rule='B2/S', edge='wrap'"):
        assert masume.read_grid(io.StringIO("x = 2, y = 1, rule = B2/S:T4,3\n2o!")).shape == (3, 4)


def test_read_grid_passes_on_a_files_own_error():
    class Failing(io.BytesIO):
        def read(self, size):
            return super().read(size) or 1 / 0

    with pytest.raises(ZeroDivisionError):
        masume.read_grid(Failing(b"#.\n"))


def chaos():
    return np.random.default_rng(0).integers(0, 2000, (300, 300))


ENDLESS = {
    "count": lambda: masume.count(np.ones((10**6, 8), bool), radius=5000, shape="disc", edge="wrap"),
    "life": lambda: masume.life(chaos() < 900, 10**18, rule="B2/S", edge="wrap"),
    "life's cycle": lambda: masume.life(chaos() < 900, rule="B2/S", edge="wrap", cycle=True),
    "fall": lambda: masume.fall(chaos() % 120, "up,left,down,right", empty=range(50), fixed=range(50, 60), cycle=True),
    "solve": lambda: blocks.solve(blocks.generate(), time=3600),
}


@pytest.mark.parametrize("call", ENDLESS.values(), ids=ENDLESS)
def test_a_long_call_lets_other_threads_run_and_stops_on_ctrl_c(call):
    # A shell starts background jobs with the signal ignored.
    usual = signal.signal(signal.SIGINT, signal.default_int_handler)
    # The timer is Python code, so it fires only if the call has released the GIL.
    timer = threading.Timer(0.3, signal.raise_signal, [signal.SIGINT])
    try:
        with pytest.raises(KeyboardInterrupt):
            timer.start()
            call()
    finally:
        timer.cancel()
        signal.signal(signal.SIGINT, usual)


def largest_count():
    return masume.count(np.ones((2000, 2000), bool), threads=2).max()


@pytest.mark.skipif("fork" not in multiprocessing.get_all_start_methods(), reason="needs fork")
def test_threads_work_in_a_forked_process():
    assert largest_count() == 9
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(largest_count).get(timeout=120) == 9


def test_the_typed_keywords_are_the_librarys_options():
    typed = {
        "count": masume._count.Options.__annotations__.keys(),
        "groups": masume._groups.Options.__annotations__.keys(),
        "distance": masume._distance._Options.__annotations__.keys() - {"threads", "volume"}
        | {"goal", "goal_at", "goal_xy"},
        "fall": masume._fall._Options.__annotations__.keys() - {"threads"} | {"toward"},
    }
    for operation, names in typed.items():
        assert set(names) == set(masume._core.options()[operation])
    with pytest.raises(TypeError, match="unexpected keyword argument 'min_sise'"):
        masume.groups(GRID, min_sise=2)


def test_life_and_pattern_take_each_of_the_librarys_options():
    for function in masume.life, masume.Pattern:
        assert set(masume._core.options()["life"]) <= set(inspect.signature(function).parameters)


def test_a_choice_may_be_an_enum_of_strings():
    class Edge(str, enum.Enum):
        TORUS = "wrap"

    assert masume.count([[1, 0, 0, 0]], edge=Edge.TORUS).tolist() == masume.count([[1, 0, 0, 0]], edge="wrap").tolist()


def outcome(function, grid, options):
    try:
        result = function(grid, **options)
    except (TypeError, ValueError) as error:
        return type(error), str(error)
    parts = (result.labels, result.table) if isinstance(result, masume.Groups) else result
    return [(np.asarray(part).dtype, np.asarray(part).tolist()) for part in parts]


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("dtype", ["?", "u1", "i1", "i2", "u4", "i8"])
@pytest.mark.parametrize(
    ("function", "fixed", "names"),
    [
        (masume.count, {}, "radius shape no_self sum mean edge dtype"),
        (masume.label, {}, "of empty together by_value connect edge sieve fill_holes min_size top spacing"),
        (masume.groups, {}, "of empty together by_value connect edge sieve fill_holes max_size inner other"),
        (masume.distance, {"start": 0}, "start wall metric connect inside inclusive edge cost spacing"),
    ],
)
def test_an_array_that_needs_no_converting_gives_what_any_other_does(function, fixed, names, dtype):
    grid = np.random.default_rng(1).integers(-1, 3, (7, 9)).astype(dtype)
    strided = np.repeat(grid, 2, axis=1)[:, ::2]
    values = [True, False, None, -1, 0, 1, 2, 8, 127, 128, 256, 2**64, "wrap", "wrap,bounded", "disc", "euclidean", ""]
    assert masume._core.is_plain("groups", grid, {"connect": 8})
    assert not masume._core.is_plain("groups", strided, {})
    for options in [fixed | {name: value} for name in names.split() for value in values]:
        assert outcome(function, grid, options) == outcome(function, strided, options), options
