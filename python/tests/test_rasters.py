"""What a raster says of its cells, as GDAL and tifffile write it, and as they find it in a result.

The command is that of `cargo build`, unless MASUME names another.
"""

import io
import os
import subprocess
from pathlib import Path

import masume
import numpy as np
import pytest
import rasterio
import tifffile
from numpy.testing import assert_allclose, assert_array_equal
from PIL import Image
from rasterio import CRS, Affine
from rasterio.control import GroundControlPoint

pytestmark = [
    pytest.mark.filterwarnings("ignore::rasterio.errors.NotGeoreferencedWarning"),
    pytest.mark.filterwarnings("ignore:.*missing cell"),
]

MASUME = os.environ.get("MASUME", Path(__file__).parents[2] / "target/debug/masume")
NORTH_UP = Affine(30, 0, 500_000, 0, -20, 4_100_000)
LAEA = "+proj=laea +lat_0=45 +lon_0=-100 +ellps=GRS80"
ONES = np.ones((2, 3), np.uint8)


def run(*arguments):
    return subprocess.run([MASUME, *map(str, arguments)], capture_output=True, text=True)


def through_groups(path, *flags, suffix=".tif"):
    result = path.with_name(f"result-{path.stem}{suffix}")
    done = run("groups", path, "--grid", "-o", result, *flags)
    assert done.returncode == 0, done.stderr
    return result


def pick(rng, *choices):
    return choices[rng.integers(len(choices))]


def write(path, bands=ONES, mask=None, scales=None, offsets=None, palette=None, driver="GTiff", **options):
    bands = bands.reshape(-1, *bands.shape[-2:])
    with rasterio.open(path, "w", driver, *bands.shape[::-1], dtype=bands.dtype, **options) as file:
        file.write(bands)
        if mask is not None:
            file.write_mask(mask)
        if scales is not None:
            file.scales, file.offsets = scales, offsets
        if palette is not None:
            file.write_colormap(1, palette)
    return path


def cells_of(file, band=1):
    return file.read(band, masked=True) * np.float64(file.scales[band - 1]) + file.offsets[band - 1]


def assert_same_cells(found, expected):
    assert_array_equal(np.ma.getmaskarray(found), np.ma.getmaskarray(expected))
    assert_array_equal(np.ma.filled(found, 0), np.ma.filled(expected, 0))


def read(path, **options):
    return masume.read_grid(path, masked=True, **options)


@pytest.mark.parametrize("seed", range(80))
def test_gdal_finds_the_same_raster_in_the_result(tmp_path, seed):
    rng = np.random.default_rng(seed)
    dtype = np.dtype(pick(rng, "u1", "u1", "u2", "i2", "i4", "f4", "f8"))
    count = pick(rng, 1, 1, 2, 5)
    bands = rng.integers(1, 5, (count, *rng.integers(2, 9, 2))).astype(dtype)
    band = int(rng.integers(count)) + 1
    options = {
        "crs": pick(rng, None, "EPSG:32633", "EPSG:5070", "EPSG:4326", LAEA),
        "transform": pick(rng, NORTH_UP, Affine(0.25, 0, 7, 0, -0.25, 45), Affine(8, 6, 10, 6, -8, 20)),
        "interleave": pick(rng, "band", "pixel"),
        # A baseline TIFF keeps all else in files beside it.
        **pick(rng, {}, {"profile": "BASELINE"}, {"profile": "BASELINE", "tfw": "YES"}),
    }
    holes = rng.random(bands.shape[1:]) < 0.3
    missing = pick(rng, "none", "value", "value", "mask")
    if missing == "value":
        options["nodata"] = pick(rng, 0, 99, *{"u": [], "i": [-9999], "f": [-9999, np.nan, -3.4e38]}[dtype.kind])
        bands[:, holes] = options["nodata"]
    elif missing == "mask":
        options["mask"] = ~holes
    meaning = pick(rng, "plain", "scale", "palette")
    if meaning == "scale":
        options |= {"scales": rng.integers(2, 5, count).tolist(), "offsets": rng.integers(100, 200, count).tolist()}
    elif meaning == "palette" and count == 1 and dtype.kind == "u":
        options["palette"] = {index: (index, 50, 200, 255) for index in range(100)}
    with rasterio.Env(GDAL_TIFF_INTERNAL_MASK=pick(rng, True, False)):
        path = write(tmp_path / "a.tif", bands, **options)

    result = through_groups(path, *(["--band", band] if count > 1 else []))
    with rasterio.open(path) as source, rasterio.open(result) as found:
        assert_same_cells(cells_of(found), cells_of(source, band))
        assert found.transform.almost_equals(source.transform)
        assert found.crs == source.crs
        if missing == "value" and abs(source.nodata) < 1e9:
            assert found.nodata == source.nodata
        if "palette" in options:
            assert [found.colormap(1)[index][:3] for index in range(1, 5)] == [(i, 50, 200) for i in range(1, 5)]


@pytest.mark.parametrize("seed", range(40))
def test_tifffile_finds_the_same_stack_in_the_result(tmp_path, seed):
    rng = np.random.default_rng(seed)
    is_ome = seed % 2
    axes = pick(rng, "ZYX", "ZCYX", "TZYX", "TYX", "CYX", *(["CZYX", "ZTYX"] if is_ome else []))
    stack = rng.integers(0, 4, (*rng.integers(2, 5, len(axes) - 2), 5, 6)).astype(pick(rng, "u1", "u2", "f4"))
    depth, height, width = (pick(rng, 0.1, 0.325, 2.0, 1 / 3) for _ in range(3))
    if is_ome:
        sizes = {"PhysicalSizeZ": depth * 1000, "PhysicalSizeZUnit": "nm", "PhysicalSizeY": height}
        options = {"ome": True, "metadata": {"axes": axes, "PhysicalSizeX": width, **sizes}}
    else:
        metadata = {"axes": axes, "spacing": depth, "unit": "um"}
        options = {"imagej": True, "resolution": (1 / width, 1 / height), "metadata": metadata}
        options["truncate"] = pick(rng, False, True)
    tifffile.imwrite(tmp_path / "a.tif", stack, photometric="minisblack", **options)
    flags = []
    if axes != "ZYX":
        assert "--band" in run("groups", tmp_path / "a.tif").stderr
        stack, flags = stack.take(1, max(axes.find("C"), axes.find("T"))), ["--band", 2]

    with tifffile.TiffFile(through_groups(tmp_path / "a.tif", *flags)) as found:
        assert_array_equal(found.asarray(), stack)
        assert found.imagej_metadata["unit"] == ("\\u00B5m" if is_ome else "um")
        across, down = found.pages[0].resolution
        assert_allclose([found.imagej_metadata["spacing"], 1 / down, 1 / across], [depth, height, width], 1e-9)


def test_dots_per_inch_are_no_size(tmp_path):
    Image.fromarray(ONES).save(tmp_path / "a.tif", dpi=(300, 300), description="ImageJ=1.54f\n")
    with tifffile.TiffFile(through_groups(tmp_path / "a.tif")) as found:
        assert not found.is_imagej


def test_channels_and_times_together(tmp_path):
    stack = np.arange(3 * 2 * 5 * 6, dtype=np.uint8).reshape(3, 2, 5, 6)
    tifffile.imwrite(tmp_path / "a.tif", stack, imagej=True, metadata={"axes": "TCYX"})
    with pytest.raises(ValueError, match="also has 3 times"):
        read(tmp_path / "a.tif", band=2)
    with pytest.raises(ValueError, match="no channel 3"):
        read(tmp_path / "a.tif", band=3)
    assert_array_equal(read(tmp_path / "a.tif", band=2, volume=True), stack[:, 1])


def test_ome_pages_in_another_order_are_refused(tmp_path):
    planes = '<TiffData IFD="0" FirstZ="1"/><TiffData IFD="1" FirstZ="0"/>'
    xml = f"<OME><Image><Pixels SizeZ='2'>{planes}</Pixels></Image></OME>"
    tifffile.imwrite(tmp_path / "a.tif", np.ones((2, 5, 6), "u1"), description=xml, metadata=None)
    with pytest.raises(ValueError, match="not in the order"):
        read(tmp_path / "a.tif")


def test_imagejs_calibration_of_values(tmp_path):
    def saved(**calibration):
        tifffile.imwrite(tmp_path / "a.tif", np.array([[0, 40000]], "u2"), imagej=True, metadata=calibration)
        return tmp_path / "a.tif"

    assert read(saved(cf=0, c0=-32768.0, c1=1.0, vunit="HU")).tolist() == [[-32768, 7232]]
    with pytest.raises(ValueError, match="curve.*stored"):
        read(saved(cf=1, c0=0, c1=1, c2=1, vunit="OD"))
    assert read(tmp_path / "a.tif", stored=True).tolist() == [[0, 40000]]


def test_a_scale_and_the_stored_numbers(tmp_path):
    path = write(tmp_path / "a.tif", np.array([[1, 2, -9]], "i2"), scales=[0.5], offsets=[10], nodata=-9)
    assert read(path).tolist() == [[10.5, 11, None]]
    assert read(path, where=">10.5").tolist() == [[0, 1, None]]
    assert read(path, stored=True).tolist() == [[1, 2, None]]
    assert read(path, missing="2").tolist() == [[10.5, None, 5.5]]
    with pytest.raises(ValueError, match="stored numbers"):
        read(path, missing="10.5")
    with pytest.raises(ValueError, match="no cell can pass"):
        read(path, where=">20000")


@pytest.mark.parametrize(
    ("dtype", "bits", "refused", "taken"),
    [("u1", 1, ">127", ">0.5"), ("u1", 8, "=0.5", "!=0.5"), ("u2", 12, ">4095", ">=4095"), ("u4", 32, "<0", "<=0")],
)
def test_a_test_that_no_sample_could_pass(tmp_path, dtype, bits, refused, taken):
    path = write(tmp_path / "a.tif", ONES.astype(dtype), nbits=bits)
    with pytest.raises(ValueError, match=f"samples of {bits} bit"):
        read(path, where=refused)
    assert_array_equal(read(path, where=taken), eval(f"ONES {taken}"))


@pytest.mark.parametrize("dtype", ["f4", "f8"])
@pytest.mark.parametrize("no_data", [-3.40282e38, -3.4028234663852886e38, -9999, 0.1, 0])
def test_no_data_has_gdals_tolerance(tmp_path, dtype, no_data):
    near = [no_data * (1 - gap) for gap in (0, 1e-7, 3e-7, 7e-7, 1e-5)]
    path = write(tmp_path / "a.tif", np.array([[*near, np.finfo("f4").min, 1e-30]], dtype), nodata=no_data)
    with rasterio.open(path) as file:
        assert_same_cells(read(path), file.read(1, masked=True))


@pytest.mark.parametrize("form", ["png", "tif"])
def test_a_palette_of_greys_gives_levels_and_another_indices(tmp_path, form):
    image, path = Image.fromarray(np.array([[0, 1, 1]], np.uint8)), tmp_path / f"a.{form}"
    image.putpalette([255, 255, 255, 7, 7, 7, 255, 0, 0])
    image.save(path)
    assert read(path).tolist() == [[255, 7, 7]]
    assert read(path, stored=True).tolist() == [[0, 1, 1]]
    image.putpixel((2, 0), 2)
    image.save(path)
    assert read(path).tolist() == [[0, 1, 2]]
    assert_array_equal(Image.open(through_groups(path, suffix=f".{form}")).convert("RGB"), image.convert("RGB"))


def test_pages_with_palettes_of_their_own_are_refused(tmp_path):
    pages = [Image.fromarray(ONES), Image.fromarray(ONES)]
    for page, level in zip(pages, (10, 200), strict=True):
        page.putpalette([0, 0, 0, level, level, level])
    pages[0].save(tmp_path / "a.tif", save_all=True, append_images=pages[1:])
    with pytest.raises(ValueError, match="another palette"):
        read(tmp_path / "a.tif")
    assert_array_equal(read(tmp_path / "a.tif", stored=True), [ONES, ONES])


def test_a_picture_that_is_all_in_its_alpha(tmp_path):
    alpha = np.array([[255, 0, 255]], np.uint8)
    Image.fromarray(np.dstack([0 * alpha] * 3 + [alpha])).save(tmp_path / "a.png")
    with pytest.raises(ValueError, match="every visible pixel is 0"):
        read(tmp_path / "a.png")
    assert read(tmp_path / "a.png", band=4).tolist() == [[255, 0, 255]]
    assert read(tmp_path / "a.png", band=1).tolist() == [[0, None, 0]]
    assert read(tmp_path / "a.png", missing="").tolist() == [[0, 0, 0]]


def test_a_fourth_band_is_not_left_out(tmp_path):
    path = write(tmp_path / "a.tif", np.array([ONES, ONES, ONES, 2 * ONES], "u2"), photometric="rgb")
    with pytest.raises(ValueError, match="4 bands"):
        read(path)
    assert_array_equal(read(path, band=4), 2 * ONES)


def test_bands_and_missing_values_of_an_array(tmp_path):
    bands = np.arange(3 * 5 * 6, dtype=np.uint8).reshape(3, 5, 6)
    for array in bands, np.moveaxis(bands, 0, -1):
        np.save(tmp_path / "a.npy", array)
        expected = np.ma.array(bands[1], mask=np.isin(bands[1], [31, 40]))
        assert_same_cells(read(tmp_path / "a.npy", band=2, missing="31,40"), expected)


@pytest.mark.parametrize("values", [5, 256, 1000])
def test_missing_cells_are_transparent_in_a_png(tmp_path, values):
    grid = np.ma.array([np.arange(values + 1)], mask=[np.arange(values + 1) == values])
    masume.write_grid(grid, tmp_path / "a.png")
    with rasterio.open(tmp_path / "a.png") as file:
        assert_same_cells(file.read(1, masked=True), grid)
    assert_same_cells(read(tmp_path / "a.png"), grid)


@pytest.mark.parametrize(("no_data", "written"), [(-9999, -9999), (2, 2), (3, 255), (0.5, 255)])
def test_like_gives_its_no_data_value_where_that_is_free(tmp_path, no_data, written):
    like = write(tmp_path / "like.tif", np.ones((2, 1, 3), "f4"), nodata=no_data, transform=NORTH_UP)
    grid = np.ma.array([[1, 2, 3]], mask=[[0, 1, 0]], dtype="u1")
    masume.write_grid(grid, tmp_path / "a.tif", like=like)
    with rasterio.open(tmp_path / "a.tif") as file:
        assert (file.nodata, file.transform) == (written, NORTH_UP)
        assert_same_cells(file.read(1, masked=True), grid)


@pytest.mark.parametrize(("name", "world"), [("a.png", "a.pgw"), ("a.tif", "a.tifw"), ("A.TIF", "A.WLD")])
def test_a_world_file_and_a_prj_file(tmp_path, name, world):
    path = tmp_path / name
    Image.fromarray(ONES).save(path)
    (tmp_path / world).write_bytes(b"\xef\xbb\xbf30\r\n0\r\n0\r\n-20,0\r\n500015\r\n4099990\r\n")
    path.with_suffix(".prj").write_text(CRS.from_epsg(5070).to_wkt(version="WKT1_ESRI"))
    with rasterio.open(through_groups(path)) as found:
        assert (found.transform, found.crs.to_epsg()) == (NORTH_UP, 5070)
    (tmp_path / world).write_text("30\n0\n0\n")
    with pytest.raises(ValueError, match=f"{world}.*six numbers"):
        read(path)
    assert_array_equal(read(io.BytesIO(path.read_bytes())), ONES)


def test_replacing_an_image_removes_what_described_the_old_one(tmp_path):
    with rasterio.Env(GDAL_TIFF_INTERNAL_MASK=False):
        path = write(tmp_path / "a.tif", mask=0 * ONES, scales=[2], offsets=[0], profile="BASELINE")
    assert sorted(os.listdir(tmp_path)) == ["a.tif", "a.tif.aux.xml", "a.tif.msk"]
    with pytest.raises(ValueError, match="cannot be written"):
        masume.write_grid([["a"]], path)
    assert len(os.listdir(tmp_path)) == 3
    masume.write_grid(ONES, path)
    assert os.listdir(tmp_path) == ["a.tif"]


def test_orientation_and_rpcs_are_written_back(tmp_path):
    rpcs = tuple(np.arange(92.0) + 1)
    tifffile.imwrite(tmp_path / "a.tif", ONES, extratags=[(274, "H", 1, 4), (50844, "d", 92, rpcs)])
    with tifffile.TiffFile(through_groups(tmp_path / "a.tif")) as found:
        tags = found.pages[0].tags
        assert (tags[274].value, tuple(tags[50844].value)) == (4, rpcs)


POINTS = [GroundControlPoint(row, col, *NORTH_UP * (col, row)) for row, col in [(0, 0), (0, 3), (2, 0)]]


@pytest.mark.parametrize(
    ("first", "second", "agree"),
    [
        (LAEA, LAEA, True),
        (LAEA, f"esri:{LAEA}", True),
        ("EPSG:32633", "esri:EPSG:32633", True),
        ("EPSG:26915", "esri:EPSG:26915", True),
        ("EPSG:4326", "esri:EPSG:4326", True),
        ("EPSG:32633", "+proj=utm +zone=33 +ellps=WGS84", True),
        ("EPSG:32633", None, True),
        (LAEA, f"{LAEA} +units=us-ft", False),
        (LAEA, f"esri:{LAEA} +units=us-ft", False),
        (LAEA, LAEA.replace("GRS80", "clrk66"), False),
        ("EPSG:32633", "esri:EPSG:32634", False),
        ("EPSG:32633", LAEA, False),
        ("EPSG:5070", LAEA, False),
        ("EPSG:5070", f"esri:{LAEA}", False),
        ("EPSG:32633", "points", False),
    ],
)
def test_two_grids_must_lie_in_one_place(tmp_path, first, second, agree):
    one = write(tmp_path / "a.tif", crs=first, transform=NORTH_UP)
    if second == "points":
        other = write(tmp_path / "b.tif", crs=first, gcps=POINTS)
    elif second and second.startswith("esri:"):
        other = write(tmp_path / "b.asc", driver="AAIGrid", crs=second[5:], transform=NORTH_UP)
    else:
        other = write(tmp_path / "b.tif", crs=second, transform=NORTH_UP)
    for zones, values in (one, other), (other, one):
        done = run("groups", zones, "--values", values)
        assert (done.returncode == 0, "another place" in done.stderr) == (agree, not agree), done.stderr


def test_lzw_from_before_tiff_5(tmp_path):
    cells = np.random.default_rng(0).integers(0, 256, (30, 40), np.uint8)
    # Each byte is a code of its own. They are packed from the lowest bit, and widen one code later.
    packed, at = 256, 9
    for index, code in enumerate([*cells.tobytes(), 257]):
        packed |= code << at
        at += max(9, (257 + index).bit_length())
    strip = packed.to_bytes(at // 8 + 1, "little")
    tifffile.imwrite(tmp_path / "a.tif", iter([strip]), shape=cells.shape, dtype="u1", compression="lzw")
    with rasterio.open(tmp_path / "a.tif") as file:
        assert_array_equal(file.read(1), cells)
    assert_array_equal(read(tmp_path / "a.tif"), cells)


@pytest.mark.parametrize(
    ("tag", "at", "patch", "is_read"),
    [
        ("StripByteCounts", 0, b"\x18\x01", True),
        ("Software", 2, b"\x63\0", True),
        ("ImageDescription", 8, b"\xff" * 3, False),
    ],
)
def test_what_gdal_forgives_is_not_called_damaged(tmp_path, tag, at, patch, is_read):
    """A tag is lost, has an unknown type, or points past the end."""
    path, cells = tmp_path / "a.tif", np.arange(30, dtype=np.uint8).reshape(5, 6)
    tifffile.imwrite(path, cells)
    with tifffile.TiffFile(path) as file:
        start = file.pages[0].tags[tag].offset + at
    whole = path.read_bytes()
    path.write_bytes(whole[:start] + patch + whole[start + len(patch) :])
    with rasterio.open(path) as file:
        assert_array_equal(file.read(1), cells)
    if is_read:
        assert_array_equal(read(path), cells)
    else:
        with pytest.raises(ValueError, match="points past its end.*gdal_translate"):
            read(path)
