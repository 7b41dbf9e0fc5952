"""Colours, transparency and missing cells in the images that Pillow writes and the arrays that NumPy does."""

import io

import imagecodecs
import masume
import numpy as np
import pytest
from numpy.testing import assert_array_equal
from PIL import Image

pytestmark = pytest.mark.filterwarnings("ignore:.*missing cell")

RGB = np.random.default_rng(0).integers(0, 256, (9, 70, 3), np.uint8)
COLOURS = RGB.astype(int) @ [1 << 16, 1 << 8, 1]
GREY = RGB[..., 0] % 4


def saved(image, form, **options):
    file = io.BytesIO()
    image.save(file, form, **options)
    return io.BytesIO(file.getvalue())


def array(cells):
    file = io.BytesIO()
    np.save(file, cells)
    return io.BytesIO(file.getvalue())


def assert_reads_as(file, cells, missing, **options):
    found = masume.read_grid(file, masked=True, **options)
    assert_array_equal(np.ma.getmaskarray(found), missing)
    assert_array_equal(found.filled(0), np.where(missing, 0, cells))


@pytest.mark.parametrize("form", ["PNG", "TIFF", "PPM"])
def test_a_colour_is_a_number_and_is_tested_as_grey(form):
    image = Image.fromarray(RGB)
    assert_array_equal(masume.read_grid(saved(image, form)), COLOURS)
    with pytest.warns(UserWarning, match="grey level"):
        assert_array_equal(masume.read_grid(saved(image, form), where=">127"), np.array(image.convert("L")) > 127)


def test_colours_of_16_bits_stay_apart():
    assert_array_equal(masume.read_grid(io.BytesIO(imagecodecs.png_encode(RGB * np.uint16(257)))), COLOURS)
    with pytest.warns(UserWarning, match="16 bits"):
        found = masume.read_grid(io.BytesIO(imagecodecs.png_encode(RGB.astype(np.uint16))))
    assert_array_equal(found, RGB.astype(int) @ [1 << 32, 1 << 16, 1])


@pytest.mark.parametrize("form", ["PNG", "TIFF"])
def test_a_transparent_pixel_is_missing(form):
    clear = GREY == 1
    alpha = np.where(clear, 0, 255).astype(np.uint8)
    assert_reads_as(saved(Image.fromarray(np.dstack([GREY, alpha])), form), GREY, clear)
    assert_reads_as(saved(Image.fromarray(np.dstack([GREY, alpha])), form), GREY < 3, clear, where="<3")
    assert_reads_as(saved(Image.fromarray(np.dstack([RGB, alpha])), form), COLOURS, clear)
    # What cannot be seen does not make a grey image coloured.
    assert_reads_as(saved(Image.fromarray(np.dstack([GREY, GREY, GREY + clear, alpha])), form), GREY, clear)
    faint = Image.fromarray(np.dstack([GREY, alpha | 9]))
    with pytest.raises(ValueError, match="partly transparent"):
        masume.read_grid(saved(faint, form))
    assert_array_equal(masume.read_grid(saved(faint, form), missing=""), GREY)


def test_a_pngs_transparent_value_is_missing():
    assert_reads_as(saved(Image.fromarray(GREY), "PNG", transparency=2), GREY, GREY == 2)
    wide = GREY * np.uint16(300)
    assert_reads_as(saved(Image.fromarray(wide), "PNG", transparency=600), wide, GREY == 2)
    colour = tuple(map(int, RGB[0, 0]))
    assert_reads_as(saved(Image.fromarray(RGB), "PNG", transparency=colour), COLOURS, COLOURS[0, 0] == COLOURS)
    palette = Image.fromarray(GREY)
    palette.putpalette([255, 0, 0, 0, 255, 0, 0, 0, 255, 9, 9, 9])
    assert_reads_as(saved(palette, "PNG", transparency=bytes([0, 255, 0])), GREY, GREY % 2 == 0)


@pytest.mark.parametrize("dtype", ["f2", "f4", ">f8"])
def test_nan_is_missing(dtype):
    cells = np.where(GREY == 1, np.nan, GREY).astype(dtype)
    assert_reads_as(array(cells), GREY, GREY == 1)
    assert_reads_as(array(cells / 4), GREY < 3, GREY == 1, where="<0.6")
    assert_reads_as(array(cells / 4), GREY / 4, GREY == 1)


@pytest.mark.parametrize("dtype", ["<U21", ">U2", "S5"])
def test_strings_in_a_wider_type(dtype):
    cells = np.where(GREY > 1, "#", ".")
    for order in "CF":
        assert_array_equal(masume.read_grid(array(cells.astype(dtype, order))), cells)
    assert masume.read_grid(array(np.array(["#.", ".#"], dtype))).tolist() == [["#", "."], [".", "#"]]
    with pytest.raises(ValueError, match="several characters"):
        masume.read_grid(array(np.array([["#", ".#"]], dtype)))


@pytest.mark.parametrize(
    ("dtype", "name"),
    [("M8[ns]", "datetime64"), ("m8[s]", "timedelta64"), ("c8", "complex"), ([("a", "u1")], "named fields")],
)
def test_other_arrays_are_refused_by_name(dtype, name):
    with pytest.raises(ValueError, match=name):
        masume.read_grid(array(np.zeros((2, 2), dtype)))


@pytest.mark.parametrize("file", [b"P5 2 1 3\n\x01\x09", b"P6 1 1 300\n\0\1\0\1\1\x2d", b"P2 2 1 3\n1 9"])
def test_a_sample_over_the_stated_maximum_is_refused(file):
    with pytest.raises(ValueError, match="maximum"):
        masume.read_grid(io.BytesIO(file))
