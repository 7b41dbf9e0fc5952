"""Chunked results against in-memory ones, on a cluster of worker processes."""

import copy
import itertools
import os
import sys
import weakref
from pathlib import Path

import dask
import dask.array as da
import masume
import masume.dask
import numpy as np
import pytest
from dask.distributed import Client, LocalCluster
from masume.dask._chunks import Layout
from masume.dask._filter import Filter
from masume.dask._join import Border
from masume.dask._question import Question
from numpy.testing import assert_array_equal

UNEVEN = ((1, 17, 2, 20), (30, 1, 0, 19))
TINY = (7, 9)
EDGES = ["bounded", "wrap"]
GRID = np.random.default_rng(0).random((40, 50)) < 0.5


@pytest.fixture(scope="module")
def client():
    with LocalCluster(2, threads_per_worker=1, processes=True, dashboard_address=None) as cluster:
        with Client(cluster, set_as_default=False) as client:
            yield client


def spiral(side):
    grid = np.zeros((side, side), bool)
    row = col = 0
    lengths = [side - 1, *np.repeat(range(side - 1, 0, -2), 2)]
    for length, (down, right) in zip(lengths, itertools.cycle([(0, 1), (1, 0), (0, -1), (-1, 0)]), strict=False):
        for _ in range(length):
            grid[row, col] = True
            row, col = row + down, col + right
    return grid


def assert_same_groups(grid, array, scheduler, **options):
    lazy, expected = masume.dask.groups(array, **options), masume.groups(grid, **options)
    labels, table, count, largest = dask.compute(lazy.labels, lazy.table, lazy.count, lazy.largest, scheduler=scheduler)
    assert_array_equal(labels, expected.labels, strict=True)
    assert table.tolist() == expected.table.tolist()
    assert (count, largest) == (expected.count, expected.largest)


@pytest.mark.parametrize("edge", EDGES)
@pytest.mark.parametrize(("chunks", "radius"), [(UNEVEN, 1), (UNEVEN, 5), (TINY, 12), (TINY, 45), (-1, 3)])
def test_count(client, chunks, radius, edge):
    counts = masume.dask.count(da.from_array(GRID, chunks), radius=radius, edge=edge)
    assert_array_equal(counts.compute(scheduler=client), masume.count(GRID, radius=radius, edge=edge), strict=True)


@pytest.mark.filterwarnings("error:read the bytes")
def test_a_narrow_chunk_is_not_taken_for_a_colour_image():
    volume = da.ones((2, 2, 6), dtype=np.uint8, chunks=3)
    assert masume.dask.count(volume, radius=0).sum().compute(scheduler="sync") == 24
    assert masume.dask.groups(volume).count.compute(scheduler="sync") == 1


@pytest.mark.parametrize("edge", EDGES)
@pytest.mark.parametrize(("shape", "sides"), [((9, 11), (5, 7)), ((4, 6, 5), (1, 5)), ((4, 6, 5), (5, 3, 1))])
def test_a_kernel_reaches_across_chunks(shape, sides, edge):
    rng = np.random.default_rng(0)
    grid, kernel = rng.integers(0, 9, shape, np.uint8), rng.integers(-3, 4, sides)
    options = {"kernel": kernel, "sum": True, "edge": edge}
    counts = masume.dask.count(da.from_array(grid, 3), **options)
    assert_array_equal(counts.compute(scheduler="sync"), masume.count(grid, **options), strict=True)


@pytest.mark.parametrize("edge", EDGES)
@pytest.mark.parametrize(("chunks", "halo", "rule"), [(UNEVEN, 4, "B3/S23"), (TINY, 10, "B0136/S23")])
def test_life(client, chunks, halo, rule, edge):
    later = masume.dask.life(da.from_array(GRID, chunks), 13, rule=rule, edge=edge, halo=halo)
    assert_array_equal(later.compute(scheduler=client), masume.life(GRID, 13, rule=rule, edge=edge), strict=True)


@pytest.mark.parametrize("edge", EDGES)
@pytest.mark.parametrize("connect", [4, 8])
def test_groups_in_uneven_chunks(client, connect, edge):
    assert_same_groups(GRID, da.from_array(GRID, UNEVEN), client, connect=connect, edge=edge)


def test_a_kernel_and_its_transpose_differ_and_are_copied():
    kernel = np.arange(9).reshape(3, 3)
    array = da.from_array(GRID, TINY)
    lazy = [masume.dask.count(array, kernel=weights) for weights in (kernel, kernel.T)]
    expected = [masume.count(GRID, kernel=weights) for weights in (kernel, kernel.T)]
    kernel[:] = 0
    assert_array_equal(dask.compute(*lazy, scheduler="sync"), expected)


def labels_of(module, grid, **options):
    return module.groups(grid, **options).labels


def sums_of(module, grid, **options):
    return module.groups(grid, **options).table["sum"]


def counts_of(module, grid, **options):
    return module.count(grid, **options)


def life_of(module, grid, **options):
    return module.life(grid, **options)


def distances_of(module, grid, start=1, **options):
    return module.distance(grid, start=start, metric="euclidean", **options)


SQUARE = np.random.default_rng(0).integers(0, 4, (6, 6))


@pytest.mark.parametrize(
    ("result", "name", "first", "second"),
    [
        *((result, "grid", SQUARE, SQUARE.T) for result in (counts_of, life_of, labels_of, distances_of)),
        (counts_of, "kernel", [[1, 2, 3]], [[3, 2, 1]]),
        (counts_of, "mark", [1, 2], [1, 3]),
        (counts_of, "radius", [1, 2], [2, 1]),
        (counts_of, "edge", ["wrap", "bounded"], ["bounded", "wrap"]),
        (life_of, "mark", [1], [2]),
        (labels_of, "of", [1, 2], [1, 3]),
        (labels_of, "connect", np.array(4), np.array(8)),
        (labels_of, "edge", ["wrap", "bounded"], ["bounded", "wrap"]),
        (sums_of, "values", SQUARE, SQUARE.T),
        (distances_of, "start", [1, 2], [1, 3]),
        (distances_of, "spacing", np.array([1.0, 2.0]), np.array([2.0, 1.0])),
    ],
)
def test_an_argument_is_copied_and_is_part_of_the_key(result, name, first, second):
    # A deep copy keeps an array's order in memory.
    given = [copy.deepcopy(first), copy.deepcopy(second)]
    expected = [result(masume, **{"grid": SQUARE, name: argument}) for argument in given]
    assert not np.array_equal(*expected)
    lazy = [result(masume.dask, **{"grid": da.from_array(SQUARE, 3), name: argument}) for argument in given]
    given[0][slice(None) if np.ndim(first) else ()] = second
    for found, wanted in zip(dask.compute(*lazy, scheduler="sync"), expected, strict=True):
        assert_array_equal(found, wanted)


@pytest.mark.parametrize("rule", ["Drift", "drift.rule", "{folder}/Drift.rule"])
def test_a_rule_file_is_read_at_the_call(client, tmp_path, monkeypatch, rule):
    monkeypatch.setenv("MASUME_RULES", str(tmp_path))
    file, rule = tmp_path / "Drift.rule", rule.format(folder=tmp_path)
    lazy, expected = [], []
    for birth in ["0,1,0,1", "0,0,1,1"]:
        file.write_text(f"@TABLE\nn_states:2\nneighborhood:oneDimensional\nsymmetries:none\n{birth}\n")
        lazy.append(masume.dask.life(da.from_array(GRID, 20), 2, rule=rule))
        expected.append(masume.life(GRID, 2, rule=rule))
    file.unlink()
    assert not np.array_equal(*expected)
    assert_array_equal(dask.compute(*lazy, scheduler=client), expected)


@pytest.mark.parametrize(
    "result",
    [
        lambda array: masume.dask.groups(array).labels,
        lambda array: masume.dask.groups(array, fill_holes=True).count,
        lambda array: masume.dask.groups(da.ones_like(array), values=array).table,
        lambda array: distances_of(masume.dask, array),
    ],
)
def test_an_input_that_differs_between_passes_is_refused(result):
    calls = itertools.count(1)
    array = da.map_blocks(lambda: np.full((2, 2), next(calls)), chunks=((2, 2), (2,)), meta=np.empty((0, 0), int))
    with pytest.raises(ValueError, match="came out differently"):
        result(array).compute(scheduler="sync")


@pytest.mark.parametrize("result", [counts_of, life_of, labels_of, distances_of])
def test_no_mask_is_lost(result):
    undeclared = da.from_array(SQUARE, 3).map_blocks(np.ma.masked_equal, 1, meta=SQUARE[:0, :0])
    expected = result(masume, np.ma.masked_equal(SQUARE, 1))
    declared = da.ma.masked_array(undeclared)
    assert result(masume.dask, declared).compute(scheduler="sync").tolist() == expected.tolist()
    if result is life_of:
        with pytest.raises(TypeError, match="masked_array"):
            result(masume.dask, undeclared).compute(scheduler="sync")
    else:
        found = result(masume.dask, undeclared).compute(scheduler="sync")
        assert np.ma.masked_where(np.isnan(found), found).tolist() == expected.tolist()
    with pytest.raises(TypeError, match="masked"):
        result(masume.dask, list(np.ma.masked_equal(SQUARE, 1)))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("result", "name"), [(counts_of, "mark"), (life_of, "mark"), (labels_of, "of"), (distances_of, "start")]
)
def test_a_chunk_that_lacks_a_value_gives_no_note(result, name):
    grid = np.pad([[7, 1]], (0, 4))
    lazy = result(masume.dask, da.from_array(grid, 2), **{name: [7]})
    assert_array_equal(lazy.compute(scheduler="sync"), result(masume, grid, **{name: [7]}))


def test_a_spiral_through_every_chunk_is_one_group(client):
    grid = spiral(41)
    assert masume.groups(grid).count == masume.groups(~grid).count == 1
    assert_same_groups(grid, da.from_array(grid, 7), client)


@pytest.mark.filterwarnings("ignore:no cell is")
@pytest.mark.parametrize("seed", range(60))
def test_random_chunks_and_options(seed):
    random = np.random.default_rng(seed)
    shape = random.choice([0, 1, 2, 3, 9, 14], 2, p=[0.05, 0.15, 0.1, 0.1, 0.3, 0.3])
    grid = random.integers(-1, random.integers(1, 4), shape).astype(random.choice(["i1", "i8"]))
    chunks = tuple(tuple(np.diff([0, *np.sort(random.integers(0, size + 1, 2)), size]).tolist()) for size in shape)
    array, edge = da.from_array(grid, chunks), EDGES[seed % 2]
    options = {"connect": [4, 8][seed // 2 % 2], "together": seed % 5 == 0, "of": [0, -1] if seed % 3 == 0 else None}
    assert_same_groups(grid, array, "sync", edge=edge, **options)
    filters = {"min_size": seed % 3, "max_size": [None, 5][seed // 3 % 2], "inner": seed % 4 == 0}
    assert_same_groups(grid, array, "sync", edge=edge, top=[None, 0, 1, 3, None][seed % 5], **options, **filters)
    options = {
        "radius": (seed % 4, seed % 5),
        "shape": ["disc", "square", "cross"][seed % 3],
        "sum": True,
        "edge": edge,
    }
    assert_array_equal(masume.dask.count(array, **options).compute(scheduler="sync"), masume.count(grid, **options))
    options = {"radius": seed % 7, "shape": "diamond", "no_self": True, "mark": -1, "edge": edge}
    assert_array_equal(masume.dask.count(array, **options).compute(scheduler="sync"), masume.count(grid, **options))
    later = masume.dask.life(array, seed % 6, mark=-1, edge=edge, halo=2).compute(scheduler="sync")
    assert_array_equal(later, masume.life(grid, seed % 6, mark=-1, edge=edge), strict=True)


def test_results_are_lazy_and_keep_the_chunks():
    def refuse(_):
        raise AssertionError("computed")

    array = da.from_array(GRID, TINY).map_blocks(refuse, meta=GRID[:0, :0])
    results = masume.dask.count(array, radius=12), masume.dask.life(array, 99), masume.dask.groups(array).labels
    assert [result.chunks for result in results] == [array.chunks] * 3


@pytest.mark.parametrize(
    ("shape", "labels", "boxes"),
    [((1, 2**31 - 1), np.int32, np.int32), ((2**15, 2**16), np.int64, np.int32), ((1, 2**33), np.int64, np.int64)],
)
def test_labels_and_boxes_widen_before_they_overflow(shape, labels, boxes):
    found = masume.dask.groups(da.zeros(shape, dtype=bool, chunks=2**30), measure="centroid")
    assert found.labels.dtype == labels
    assert [found.table.dtype[name] for name in ("top", "left", "bottom", "right")] == [boxes] * 4


def test_a_box_far_along_a_side_keeps_its_place():
    layout = Layout(((0, 1), (0, 2**33, 2**33 + 2)), (False, False))
    question = Question(layout, None, None, False, "4", False, (), (1, 1), Filter(0, 9, False, None))
    border = Border.of(question, (0, 1), np.array([[0, 1]]))
    assert border.parts.table[["left", "right"]].tolist() == [(2**33 + 1, 2**33 + 1)]


def test_counts_are_signed_unless_a_narrow_type_is_asked_for():
    array = da.ones((20, 20), dtype=bool, chunks=7)
    assert (100 * masume.dask.count(array) - 1000).compute(scheduler="sync")[1, 1] == -100
    narrow = masume.dask.count(array, radius=7, dtype=np.uint8)
    assert narrow.dtype == np.uint8
    assert_array_equal(
        narrow.compute(scheduler="sync"), masume.count(np.ones((20, 20), bool), radius=7, dtype=np.uint8), strict=True
    )
    with pytest.raises(ValueError, match="uint8"):
        masume.dask.count(array, radius=8, dtype=np.uint8)


def test_bad_options_fail_before_anything_is_computed():
    array = da.from_array(GRID, TINY)
    for call, kind, cause in [
        (lambda: masume.dask.count(array * 1j), TypeError, "complex"),
        (lambda: masume.dask.count(array, mark=1, sum=True), ValueError, "takes no mark"),
        (lambda: masume.dask.count(array, shape="ring"), ValueError, "shape"),
        (lambda: masume.dask.count(array[array[:, 0]]), ValueError, "compute_chunk_sizes"),
        (lambda: masume.dask.life(array, edge="open"), ValueError, "keeps its size"),
        (lambda: masume.dask.life(array, rule="B3/S23:T9,9"), ValueError, "keeps its size"),
        (lambda: masume.dask.life(array, 10**18), ValueError, "raise halo"),
        (lambda: masume.dask.groups(array, edge="open"), ValueError, "edge"),
        (lambda: masume.dask.solve_many([["o"], ["?"]]), ValueError, "board 1"),
        (lambda: masume.dask.solve_many(["oo", ".x"]), TypeError, "rows of one"),
        (lambda: masume.dask.solve_many(masume.blocks.generate()), TypeError, "rows of one"),
    ]:
        with pytest.raises(kind, match=cause):
            call()


def test_solve_many(client):
    boards = [masume.blocks.generate(seed, size=10) for seed in range(3)]
    with dask.config.set(scheduler=client):
        solutions = masume.dask.solve_many(boards, iterations=5000, seed=2)
    assert list(map(str, solutions)) == [str(masume.blocks.solve(board, iterations=5000, seed=2)) for board in boards]


def test_a_worker_killed_in_mid_run_changes_nothing(client, tmp_path):
    def die_once(chunk, block_id, stage):
        marker = Path(tmp_path, stage)
        if block_id == (2, 2) and not marker.exists():
            marker.touch()
            os._exit(1)
        return chunk

    def fatal(array, stage):
        return array.map_blocks(die_once, stage=stage, meta=array._meta)

    later = masume.dask.life(fatal(da.from_array(GRID, 10), "input"), 6, edge="wrap", halo=3)
    labels = fatal(masume.dask.groups(later, edge="wrap").labels, "labels").compute(scheduler=client)
    assert sorted(marker.name for marker in tmp_path.iterdir()) == ["input", "labels"]
    assert_array_equal(labels, masume.groups(masume.life(GRID, 6, edge="wrap"), edge="wrap").labels)


@pytest.mark.parametrize("filters", [{"min_size": 3}, {"top": 40}, {"max_size": 2, "top": 30, "inner": True}])
def test_filters_reach_the_groups_inside_a_chunk(filters):
    assert_same_groups(GRID, da.from_array(GRID, 13), "sync", **filters)


def test_larger_than_life_gets_a_halo_of_its_radius():
    rule = "R3,C0,M1,S15..28,B18..24,NM"
    later = masume.dask.life(da.from_array(GRID, TINY), 4, rule=rule, halo=7)
    assert_array_equal(later.compute(scheduler="sync"), masume.life(GRID, 4, rule=rule))


def test_a_persisted_input_is_used_as_it_is(client):
    array = client.persist(da.from_array(GRID, TINY) + 0)
    assert_same_groups(GRID + 0, array, client)
    assert_same_groups(GRID[1:] > 0, array[1:] > 0, client)


def test_an_input_from_a_peer_to_peer_rechunk(client):
    array = da.from_array(GRID, (40, 10)).rechunk((10, 50), method="p2p")
    assert_same_groups(GRID, array, client)


def test_an_input_that_uses_a_scattered_value(client):
    array = da.from_array(GRID, 20).map_blocks(np.logical_xor, client.scatter(True), meta=GRID[:0, :0])
    assert_same_groups(~GRID, array, client)


@pytest.mark.parametrize(
    "result",
    [
        lambda array: masume.dask.groups(array).labels.max(),
        lambda array: masume.dask.groups(array, fill_holes=True, values=array).table,
        lambda array: masume.dask.distance(array, start=True, metric="euclidean").max(),
    ],
)
def test_threads_hold_few_chunks_at_once(result):
    alive = set()
    held = []

    def chunk(block_id):
        cells = np.eye(8, dtype=bool)
        alive.add(id(cells))
        weakref.finalize(cells, alive.discard, id(cells))
        held.append(len(alive))
        return cells

    array = da.map_blocks(chunk, chunks=((8,) * 10,) * 2, meta=GRID[:0, :0])
    result(array).compute(scheduler="threads", num_workers=2)
    assert len(held) >= 200 and max(held) <= 20


@pytest.mark.skipif(sys.platform != "linux", reason="it reads the peak from /proc")
def test_groups_does_not_hold_its_input(caplog, capfd):
    side, across = 724, 12

    def chunk(*_):
        return np.tile(np.arange(side) // 100 % 2, (side, 1)).astype(np.int64)

    def peak(array):
        def high_water_mark():
            return int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0])

        with (
            LocalCluster(1, threads_per_worker=1, dashboard_address="127.0.0.1:0") as cluster,
            Client(cluster) as client,
        ):
            assert masume.dask.groups(array * 2).labels.max().compute() == 4 * across
            return max(client.run(high_water_mark).values())

    # The input is 600 MB, which is several times a worker's own size. Wide cells keep the work small.
    plain = da.map_blocks(chunk, chunks=((side,) * across,) * 2, meta=np.empty((0, 0), np.int64))
    delayed = [[dask.delayed(chunk)(row, col) for col in range(across)] for row in range(across)]
    pieces = [[da.from_delayed(piece, (side, side), np.int64) for piece in row] for row in delayed]
    most = 2 * peak(plain)
    assert peak(plain[1:]) < most
    assert peak(da.block(pieces)) < most
    assert "run_spec" not in caplog.text + capfd.readouterr().err
