"""TIFFs as GDAL, tifffile and Pillow write them, and masume's own as GDAL reads them."""

import masume
import numpy as np
import pytest
import rasterio
import tifffile
from numpy.testing import assert_array_equal
from PIL import Image
from rasterio import Affine

pytestmark = [
    pytest.mark.filterwarnings("ignore::rasterio.errors.NotGeoreferencedWarning"),
    pytest.mark.filterwarnings("ignore:.*(missing cell|0 is white)"),
]

INTEGERS = ["u1", "i1", "u2", "i2", "u4", "i4", "u8", "i8"]
PLACE = {"crs": "EPSG:32633", "transform": Affine(30, 0, 500_000, 0, -30, 4_100_000)}


def pick(rng, *choices):
    return choices[rng.integers(len(choices))]


def patches(rng, dtype, bits=None):
    """Flat patches or noise, of whole numbers from all over the type's range, with many zeros."""
    rows, cols = pick(rng, 1, 7, 16, 33, 70, 260), pick(rng, 1, 9, 20, 32, 75)
    side = pick(rng, 1, 3, 20)
    if np.dtype(dtype).kind == "f":
        values = rng.integers(-2000, 2000, 6).astype(dtype)
    else:
        limits = np.iinfo(dtype)
        values = rng.integers(limits.min, 2**bits - 1 if bits else limits.max, 6, dtype, endpoint=True)
    values[:2] = 0
    coarse = rng.choice(values, (rows // side + 1, cols // side + 1))
    return coarse.repeat(side, 0).repeat(side, 1)[:rows, :cols]


def geotiff(path, bands, mask=None, overviews=False, driver="GTiff", **options):
    bands = bands.reshape(-1, *bands.shape[-2:])
    count, height, width = bands.shape
    shape = {"count": count, "height": height, "width": width, "dtype": bands.dtype}
    with rasterio.Env(GDAL_TIFF_INTERNAL_MASK=True), rasterio.open(path, "w", driver, **shape, **options) as file:
        file.write(bands)
        if mask is not None:
            file.write_mask(mask)
        if overviews:
            file.build_overviews([2])
    return path


def as_gdal_reads(path):
    with rasterio.open(path) as file:
        cells = file.read(1)
        return np.ma.array(cells, mask=(file.read_masks(1) == 0) | (cells != cells))


def assert_reads_as(path, expected, why=""):
    found = masume.read_grid(path, masked=True)
    assert_array_equal(np.ma.getmaskarray(found), np.ma.getmaskarray(expected), str(why))
    assert found.filled(0).tolist() == np.ma.filled(expected, 0).tolist(), why


def gdal_layout(rng):
    options = {
        "compress": pick(rng, "none", "lzw", "lzw", "deflate", "zstd", "packbits"),
        "endianness": pick(rng, "little", "big"),
        "bigtiff": pick(rng, "no", "no", "yes"),
        "sparse_ok": pick(rng, False, True),
    }
    if rng.random() < 0.5:
        return options | {"tiled": True, "blockxsize": pick(rng, 16, 32, 256), "blockysize": pick(rng, 16, 48, 256)}
    return options | {"blockysize": pick(rng, 1, 5, 64)}


@pytest.mark.parametrize("dtype", [*INTEGERS, "f4", "f8"])
def test_what_gdal_writes(tmp_path, dtype):
    for seed in range(30):
        rng = np.random.default_rng([seed, *dtype.encode()])
        cells, options = patches(rng, dtype), gdal_layout(rng)
        if options["compress"] in ("lzw", "deflate", "zstd"):
            options["predictor"] = pick(rng, 1, 2, 3 if cells.dtype.kind == "f" else 2)
        missing = pick(rng, "none", "value", "mask", "nan")
        if missing == "value":
            options["nodata"] = pick(rng, 0, 100, np.nan if cells.dtype.kind == "f" else 1)
            cells[cells == cells[-1, -1]] = options["nodata"]
        elif missing == "mask":
            options["mask"] = cells != cells[-1, -1]
        elif missing == "nan" and cells.dtype.kind == "f":
            cells[cells == cells[-1, -1]] = np.nan
        path = geotiff(tmp_path / f"{seed}.tif", cells, overviews=seed % 3 == 0 and cells.size > 1, **options)
        assert_reads_as(path, as_gdal_reads(path), (seed, options))


@pytest.mark.parametrize("bits", [1, 2, 3, 4, 7, 10, 12, 15, 17, 24, 31])
def test_gdals_odd_bit_depths(tmp_path, bits):
    for seed in range(5):
        rng = np.random.default_rng([seed, bits])
        cells, options = patches(rng, np.min_scalar_type(2**bits - 1), bits), gdal_layout(rng)
        if bits == 1 and seed > 0:
            options["compress"] = "ccittfax4"
        path = geotiff(tmp_path / f"{seed}.tif", cells, nbits=bits, **options)
        if (bits, options["endianness"]) == (24, "big"):
            with pytest.raises(ValueError, match="24-bit big-endian"):
                masume.read_grid(path)
        else:
            assert_reads_as(path, as_gdal_reads(path), (seed, options))


@pytest.mark.parametrize("compress", ["lzw", "deflate", "zstd"])
def test_cloud_optimized_geotiffs(tmp_path, compress):
    rng = np.random.default_rng(0)
    for index in range(4):
        cells = rng.integers(0, 4, rng.integers(10, 40, 2), np.uint8).repeat(17, 0).repeat(17, 1)
        path = geotiff(tmp_path / f"{index}.tif", cells, driver="COG", compress=compress, nodata=3, **PLACE)
        assert_reads_as(path, np.ma.masked_equal(cells, 3))


@pytest.mark.parametrize("dtype", ["?", *INTEGERS, "f2", "f4", "f8"])
def test_what_tifffile_writes(tmp_path, dtype):
    for seed in range(15):
        rng = np.random.default_rng([seed, *dtype.encode()])
        cells = patches(rng, "u1") > 0 if dtype == "?" else patches(rng, dtype)
        options = {
            "compression": pick(rng, None, "lzw", "zlib", "deflate", "zstd", "packbits"),
            "byteorder": pick(rng, "<", ">"),
            "bigtiff": pick(rng, False, True),
            "photometric": pick(rng, "minisblack", "miniswhite"),
            **pick(rng, {}, {"rowsperstrip": 3}, {"tile": (16, 32)}),
        }
        # tifffile has no predictor for bits or for 64-bit integers.
        if options["compression"] not in (None, "packbits") and dtype not in ("?", "u8", "i8"):
            options["predictor"] = pick(rng, False, True)
        tifffile.imwrite(tmp_path / "a.tif", cells, **options)
        assert_reads_as(tmp_path / "a.tif", cells, (seed, options))


@pytest.mark.parametrize("interleave", ["pixel", "band"])
@pytest.mark.parametrize("colours", [1, 3])
def test_colours_and_alpha(tmp_path, colours, interleave):
    for seed in range(10):
        rng = np.random.default_rng(seed)
        # An image whose visible pixels are all 0 is refused.
        grey = patches(rng, "u1") | 1
        bands = [grey, ~grey, grey // 2][:colours]
        expected = np.ma.array(sum(band.astype(int) << 8 * place for place, band in enumerate(bands[::-1])))
        options = gdal_layout(rng) | {"photometric": "rgb" if colours == 3 else "minisblack", "interleave": interleave}
        if options["compress"] in ("lzw", "deflate", "zstd"):
            options["predictor"] = 2
        if colours == 1 or seed % 2:
            expected.mask = rng.random(grey.shape) < 0.3
            bands.append(np.where(expected.mask, 0, 255).astype(np.uint8))
            options["alpha"] = "yes"
        assert_reads_as(geotiff(tmp_path / f"{seed}.tif", np.array(bands), **options), expected, (seed, options))


@pytest.mark.parametrize("compression", ["group4", "tiff_lzw", "tiff_adobe_deflate", "packbits"])
def test_a_reversed_fill_order(tmp_path, compression):
    mask = np.random.default_rng(0).random((20, 37)) < 0.3
    Image.fromarray(mask).save(tmp_path / "a.tif", compression=compression, tiffinfo={266: 2})
    with tifffile.TiffFile(tmp_path / "a.tif") as file:
        assert file.pages[0].fillorder == 2
    assert_reads_as(tmp_path / "a.tif", mask)


def test_min_is_white_gets_a_note(tmp_path):
    tifffile.imwrite(tmp_path / "a.tif", np.array([[True, False]]))
    with pytest.warns(UserWarning, match="0 is white"):
        assert masume.read_grid(tmp_path / "a.tif").tolist() == [[1, 0]]


@pytest.mark.parametrize(
    ("dtype", "text", "cells", "missing"),
    [
        ("f4", "-3.4e38", [-3.4e38, 1], [True, False]),
        ("f4", "0.1", [0.1, 1], [True, False]),
        ("i8", str(2**62 + 1), [2**62 + 1, 2**62], [True, False]),
        ("u8", str(2**64 - 1), [2**64 - 1, 2**64 - 2], [True, False]),
        ("i2", "-9999.0", [-9999, 1], [True, False]),
        ("u1", "-1", [255, 1], [False, False]),
        ("u1", "256", [0, 255], [False, False]),
        ("u1", "nan", [0, 1], [False, False]),
    ],
)
def test_no_data_is_compared_in_the_files_own_type(tmp_path, dtype, text, cells, missing):
    cells = np.array([cells], dtype)
    tifffile.imwrite(tmp_path / "a.tif", cells, extratags=[(42113, "s", 0, text)])
    assert_reads_as(tmp_path / "a.tif", np.ma.array(cells, mask=[missing]))
    tested = masume.read_grid(tmp_path / "a.tif", where="!=7", masked=True)
    assert np.ma.getmaskarray(tested).tolist() == [missing]


GREY = np.arange(16 * 16, dtype=np.uint8).reshape(16, 16)
THREE = np.array([GREY, ~GREY, GREY])
UNREAD = {
    "JPEG": lambda path: geotiff(path, THREE, compress="jpeg", photometric="ycbcr"),
    "LERC": lambda path: geotiff(path, GREY, compress="lerc"),
    "LZMA": lambda path: tifffile.imwrite(path, GREY, compression="lzma"),
    "Group 3": lambda path: geotiff(path, GREY % 2, nbits=1, compress="ccittfax3"),
    "PackBits with a predictor": lambda path: tifffile.imwrite(path, GREY, compression="packbits", predictor=True),
    "2 bands": lambda path: geotiff(path, THREE[:2]),
    "3 bands": lambda path: geotiff(path, THREE.astype("i2"), interleave="band"),
    "complex": lambda path: geotiff(path, GREY.astype("c8")),
    "CMYK": lambda path: Image.fromarray(GREY).convert("CMYK").save(path),
}


@pytest.mark.parametrize("name", UNREAD)
def test_what_is_not_read_is_refused_by_name(tmp_path, name):
    UNREAD[name](tmp_path / "a.tif")
    with pytest.raises(ValueError, match=f"this TIFF.*{name}") as refusal:
        masume.read_grid(tmp_path / "a.tif")
    assert "may be damaged" not in str(refusal.value)


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"truncate": True},
        {"imagej": True},
        {"imagej": True, "truncate": True},
        {"ome": True},
        {"compression": "zlib"},
    ],
)
def test_a_stack_is_a_volume(tmp_path, options):
    stack = np.arange(5 * 6 * 7, dtype=np.uint16).reshape(5, 6, 7)
    tifffile.imwrite(tmp_path / "a.tif", stack, metadata={"axes": "ZYX"}, **options)
    assert_array_equal(masume.read_grid(tmp_path / "a.tif"), stack, strict=True)
    masume.write_grid(stack, tmp_path / "b.tif", to="tiff")
    assert_array_equal(tifffile.imread(tmp_path / "b.tif"), stack, strict=True)
    tifffile.imwrite(tmp_path / "a.tif", stack[:1], **options)
    assert_array_equal(masume.read_grid(tmp_path / "a.tif"), stack[0], strict=True)
    tifffile.imwrite(tmp_path / "a.tif", np.stack([stack, stack]), **options)
    # ImageJ and OME take the second axis for channels.
    with pytest.raises(ValueError, match="5 channels" if {"imagej", "ome"} & set(options) else "4 dimensions"):
        masume.read_grid(tmp_path / "a.tif")


@pytest.mark.parametrize("planes", [3, 4])
def test_an_arrays_planes_are_not_taken_for_colours(tmp_path, planes):
    stack = np.arange(planes * 5 * 6, dtype=np.uint8).reshape(planes, 5, 6)
    tifffile.imwrite(tmp_path / "a.tif", stack, photometric="rgb", planarconfig="separate")
    with pytest.raises(ValueError, match="volume=True"):
        masume.read_grid(tmp_path / "a.tif")
    assert_array_equal(masume.read_grid(tmp_path / "a.tif", volume=True), stack, strict=True)


@pytest.mark.parametrize("interleave", ["band", "pixel"])
def test_bands_are_layers_on_request(tmp_path, interleave):
    stack = np.arange(5 * 6 * 7, dtype=np.int16).reshape(5, 6, 7)
    options = {"dtype": "int16", "interleave": interleave, "compress": "lzw", "predictor": 2, **PLACE}
    with rasterio.open(tmp_path / "a.tif", "w", "GTiff", 7, 6, 5, **options) as file:
        file.write(stack)
        file.write_mask(stack[0] != 8)
    with pytest.raises(ValueError, match="volume=True"):
        masume.read_grid(tmp_path / "a.tif")
    with pytest.warns(UserWarning, match="5 missing cells"):
        found = masume.read_grid(tmp_path / "a.tif", volume=True, masked=True)
    assert found.tolist() == np.ma.array(stack, mask=stack % 42 == 8).tolist()


def test_pages_that_may_be_no_layers_are_read_only_on_request(tmp_path):
    stack = np.arange(60, dtype=np.uint8).reshape(2, 5, 6)
    for kind in "imagej", "ome":
        tifffile.imwrite(tmp_path / "a.tif", stack, metadata={"axes": "CYX"}, **{kind: True})
        with pytest.raises(ValueError, match="2 channels"):
            masume.read_grid(tmp_path / "a.tif")
        assert_array_equal(masume.read_grid(tmp_path / "a.tif", volume=True), stack)
    for _ in range(2):
        tifffile.imwrite(tmp_path / "b.tif", stack, append=True)
    with pytest.raises(ValueError, match="4 pages, but the first speaks of 2"):
        masume.read_grid(tmp_path / "b.tif")
    assert_array_equal(masume.read_grid(tmp_path / "b.tif", volume=True), [*stack, *stack])


@pytest.mark.parametrize(
    "description",
    [
        "ImageJ=1.54f\nimages=3\nslices=3\n",
        '{"shape": [3, SIDE, SIDE]}',
        '{"shape": [3, SIDE, SIDE], "truncated": true}',
        '<OME><Pixels SizeC="1" SizeT="1" SizeZ="3"/></OME>',
    ],
)
@pytest.mark.parametrize("side", [1, 2, 3, 8, 16])
def test_a_page_that_was_cut_from_a_stack_is_flat(tmp_path, description, side):
    page, path = GREY[:side, :side], tmp_path / "a.tif"
    description = description.replace("SIDE", str(side))
    tifffile.imwrite(path, page, description=description, metadata=None)
    assert_array_equal(masume.read_grid(path), page, strict=True)
    # A longer comment moves to the end of the file, and so does the directory when GDAL adds a tag.
    tifffile.tiffcomment(path, description + " " * 999)
    assert_array_equal(masume.read_grid(path), page, strict=True)
    tifffile.imwrite(path, page, description=description, metadata=None)
    with rasterio.open(path, "r+") as file:
        file.update_tags(note="x" * 999)
    assert_array_equal(masume.read_grid(path), as_gdal_reads(path).data, strict=True)


def test_abandoned_tags_after_a_page_are_not_layers(tmp_path):
    path, description = tmp_path / "a.tif", "ImageJ=1.54f\nimages=3\nslices=3\n"
    tifffile.imwrite(path, GREY, description=description, metadata=None)
    tifffile.tiffcomment(path, description + " " * 999)
    with rasterio.open(path, "r+") as file:
        file.update_tags(note="x")
    with pytest.raises(ValueError, match="may not be pixels"):
        masume.read_grid(path)


@pytest.mark.parametrize("lost", [1, 300, 400])
def test_a_stack_of_unlisted_pages_that_is_cut_short_is_refused(tmp_path, lost):
    path = tmp_path / "a.tif"
    tifffile.imwrite(path, THREE, photometric="minisblack", truncate=True)
    path.write_bytes(path.read_bytes()[:-lost])
    with pytest.raises(ValueError, match="cut short"):
        masume.read_grid(path)


@pytest.mark.parametrize("compression", ["raw", "packbits"])
def test_a_predictor_that_does_not_apply_is_ignored(tmp_path, compression):
    path = tmp_path / "a.tif"
    # A page number's tag, 297, is renumbered as the predictor's, 317.
    Image.fromarray(GREY).save(path, compression=compression, tiffinfo={297: (2, 2)})
    path.write_bytes(path.read_bytes().replace(b"\x29\x01\x03\x00\x02", b"\x3d\x01\x03\x00\x01", 1))
    with tifffile.TiffFile(path) as file:
        assert file.pages[0].predictor == 2
    assert_array_equal(as_gdal_reads(path), GREY)
    assert_reads_as(path, GREY)


@pytest.mark.parametrize("dtype", INTEGERS)
def test_gdal_reads_what_is_written(tmp_path, dtype):
    rng = np.random.default_rng(0)
    limits = np.iinfo(dtype)
    cells = rng.integers(limits.min, limits.max, (700, 90), dtype, endpoint=True)
    cells[0, :2] = limits.min, limits.max
    for grid in cells, np.ma.array(cells, mask=rng.random(cells.shape) < 0.1):
        masume.write_grid(grid, tmp_path / "a.tif", to="tiff")
        found = as_gdal_reads(tmp_path / "a.tif")
        assert_array_equal(found.mask, np.ma.getmaskarray(grid))
        assert_array_equal(found.filled(0), np.ma.filled(grid, 0))
        assert_reads_as(tmp_path / "a.tif", grid)


@pytest.mark.parametrize("kind", ["Area", "Point"])
@pytest.mark.parametrize(
    "place",
    [
        PLACE,
        {"crs": "EPSG:4326", "transform": Affine(1 / 1200, 0, -71.3, 0, -1 / 1200, 44.1)},
        {"crs": "+proj=laea +lat_0=45 +lon_0=-100 +ellps=GRS80", "transform": Affine(8, 6, 100, 6, -8, 200)},
        {"crs": None, "transform": Affine(2, 0, 10, 0, 2, 20)},
    ],
)
def test_a_result_lies_where_its_input_does(tmp_path, place, kind):
    with rasterio.open(tmp_path / "in.tif", "w", "GTiff", 16, 16, 1, dtype="uint8", **place) as file:
        file.update_tags(AREA_OR_POINT=kind)
        file.write(GREY, 1)
    masume.write_grid(GREY // 2, tmp_path / "out.tif", to="tiff", like=tmp_path / "in.tif")
    with rasterio.open(tmp_path / "in.tif") as source, rasterio.open(tmp_path / "out.tif") as result:
        assert (result.crs, result.transform) == (source.crs, source.transform)
        assert result.transform.almost_equals(place["transform"])


@pytest.mark.parametrize("grid", [GREY, GREY.astype("i8") * 257])
def test_pillow_reads_a_written_png(tmp_path, grid):
    masume.write_grid(grid, tmp_path / "a.png", to="png")
    assert_array_equal(np.asarray(Image.open(tmp_path / "a.png")), grid)
