"""Map files, as they are really saved."""

import numpy as np
import pytest
from PIL import Image
from scipy import ndimage

from grid_planner import InputError, load_map
from grid_planner.maps import generate, read_map

YAML = """image: map.pgm
resolution: 0.05
origin: [1.0, -2, 0.5]
negate: 0
occupied_thresh: 0.65
free_thresh: 0.196
"""
MAZE = "S.#\n..G\n"
MOVING_AI = "type octile\nheight 2\nwidth 3\nmap\n.GT\nS..\n"


@pytest.fixture
def write(tmp_path):
    (tmp_path / "map.pgm").write_bytes(b"P5 3 2 255\n" + bytes([254, 205, 0, 254, 254, 254]))

    def write(name, text):
        (tmp_path / name).write_bytes(text.encode() if isinstance(text, str) else text)
        return tmp_path / name

    return write


def test_the_top_line_is_the_last_row(write):
    grid = load_map(write("map.yaml", YAML))
    assert (grid.data.tolist(), grid.resolution, grid.origin) == (
        [[0, 0, 0], [0, -1, 100]],
        0.05,
        (1, -2, 0.5),
    )
    maze = read_map(write("maze.txt", MAZE))
    assert (maze.grid.data.tolist(), maze.start, maze.goal) == (
        [[0, 0, 0], [0, 0, 100]],
        (0, 1),
        (2, 0),
    )
    assert np.array_equal(load_map(write("a.map", MOVING_AI)).data, maze.grid.data)


@pytest.mark.parametrize(
    ("change", "row"),
    [
        (("negate: 0", "negate: true"), [100, 100, 0]),
        (("negate: 0", 'negate: "True"'), [100, 100, 0]),
        (("negate: 0", "negate: 1\nmode: raw"), [-1, -1, 0]),
        (("0.196", "0.1\nmode: Scale"), [0, 17, 100]),
        (("0.65", "1.0"), [0, -1, 100]),
    ],
)
def test_modes(write, change, row):
    assert load_map(write("map.yaml", YAML.replace(*change))).data[1].tolist() == row


def test_grey_205_becomes_free_with_a_warning(write):
    with pytest.warns(UserWarning, match="free_thresh"):
        assert load_map(write("map.yaml", YAML.replace("0.196", "0.25"))).data[1].tolist() == [
            0,
            0,
            100,
        ]


@pytest.mark.parametrize("mode", ["RGB", "RGBA", "P", "I;16"])
def test_kinds_of_image(write, tmp_path, mode):
    grey = np.array([[254, 205, 0, 0]], np.uint8)
    image = (
        Image.fromarray(grey.astype(np.uint16) * 257)
        if mode == "I;16"
        else Image.fromarray(grey).convert(mode)
    )
    if mode == "RGBA":
        image.putpixel((3, 0), (0, 0, 0, 254))
    image.save(tmp_path / "map.png")
    data = load_map(write("map.yaml", YAML.replace("pgm", "png"))).data
    assert data.tolist() == [[0, -1, 100, -1 if mode == "RGBA" else 100]]


@pytest.mark.parametrize(
    "image",
    [
        b"P2\n# Created by GIMP\n3 1\n255\n254\n205\n0\n",
        b"P2\r\n3 1\r\n255\r\n254 205 # The doorway\r\n0",
        b"P2 3 1 100 100 80 0",
        b"P5 3 1 15\n" + bytes([15, 12, 0]),
        b"P5 3 1 1000\n" + np.array([1000, 800, 0], ">u2").tobytes(),
        b"P5 3 1 65535\n" + np.array([65535, 205 * 257, 0], ">u2").tobytes(),
    ],
)
def test_kinds_of_pgm(write, image):
    write("map.pgm", image)
    assert load_map(write("map.yaml", YAML)).data.tolist() == [[0, -1, 100]]


def test_16_bit_tiff(write, tmp_path):
    Image.fromarray(np.array([[254, 205, 0]], np.uint16) * 257).save(tmp_path / "map.tif")
    assert load_map(write("map.yaml", YAML.replace("pgm", "tif"))).data.tolist() == [[0, -1, 100]]


@pytest.mark.parametrize(
    ("suffix", "pixels"),
    [
        ("tif", np.array([[254, 205, 0]], np.int32)),
        ("tif", np.array([[2**31 - 1, 2**30, 0]], np.int32)),
        ("tif", np.array([[1, 0.8, 0]], np.float32)),
        ("tif", np.array([[254, 205, 0]], np.float32)),
        ("png", np.array([[254, 205, 0]], np.uint16)),
    ],
)
def test_an_image_with_no_certain_white_is_refused(write, tmp_path, suffix, pixels):
    Image.fromarray(pixels).save(tmp_path / f"map.{suffix}")
    with pytest.raises(InputError, match=f"map.{suffix}: .*save it as an 8-bit PNG"):
        load_map(write("map.yaml", YAML.replace("pgm", suffix)))


@pytest.mark.parametrize(
    "path",
    [
        "/home/pi/maps/map.pgm",
        "~pi/map.pgm",
        "~/no such folder/map.pgm",
        "maps/map.pgm",
        r"C:\Users\pi\map.pgm",
        r"'\\server\maps\map.pgm'",
        "D:/maps/map.pgm",
    ],
)
def test_another_computers_path_finds_the_image_beside_the_yaml(write, path):
    with pytest.warns(UserWarning, match="does not exist, so .*map.pgm was read"):
        grid = load_map(write("map.yaml", YAML.replace("map.pgm", path)))
    assert grid.data.tolist() == [[0, 0, 0], [0, -1, 100]]


@pytest.mark.parametrize(
    ("written", "name"),
    [
        ("~m.png", "~m.png"),
        ("2024", "2024"),
        ("~/upstairs/map.pgm", "upstairs/map.pgm"),
        (r"upstairs\map.pgm", "upstairs/map.pgm"),
    ],
)
def test_the_named_image_comes_before_the_one_beside(write, tmp_path, monkeypatch, written, name):
    monkeypatch.setenv("HOME", str(tmp_path))
    (tmp_path / "upstairs").mkdir()
    image, file = write(name, b"P5 1 1 255\n\0"), write("m.yaml", YAML.replace("map.pgm", written))
    found = read_map("~/m.yaml")
    assert (found.grid.data.tolist(), found.warning) == ([[100]], None)
    assert found.sources == (file, image)


@pytest.mark.parametrize(
    "text",
    [
        "%YAML:1.0\n" + YAML,
        "%YAML:1.0\n---\n" + YAML,
        "%YAML 1.2\n---\n" + YAML + "---\n",
        YAML.replace("negate: 0", 'negate: "false"'),
        YAML.replace("negate: 0", "negate: 'No'"),
        YAML.replace("0.05", '"5e-2"'),
        YAML + "mode:\nsaved: 2024-13-45\nby: !!python/name:me",
        YAML + "negate: 0",
        ("# Büro, 2. Stock\n" + YAML).encode("latin-1"),
        (YAML + "# 二階の地図").encode("shift_jis"),
    ],
    ids=range(10),
)
def test_yaml_as_other_programs_write_it(write, text):
    grid = load_map(write("map.yaml", text))
    assert (grid.data.tolist(), grid.resolution) == ([[0, 0, 0], [0, -1, 100]], 0.05)


@pytest.mark.parametrize(
    ("name", "text"), [("m.yaml", YAML), ("m.txt", MAZE), ("m.map", MOVING_AI)]
)
@pytest.mark.parametrize(
    "vary",
    [
        lambda text: "\ufeff" + text,
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "\r"),
        lambda text: text.replace("\n", " \t\n"),
        lambda text: text.replace("\n", "\n\n"),
        lambda text: ("\n" + text).replace("\n", "\n  "),
        lambda text: text.replace(": ", ":\t"),
        lambda text: text.replace(": ", ":\xa0"),
        lambda text: text.rstrip().lower(),
        lambda text: text.upper().replace("MAP.PGM", "map.pgm"),
    ],
)
def test_everyday_variations_change_nothing(write, name, text, vary):
    clean, varied = read_map(write(name, text)), read_map(write(name.upper(), vary(text)))
    assert np.array_equal(clean.grid.data, varied.grid.data)
    assert (clean.start, clean.goal, clean.grid.origin) == (
        varied.start,
        varied.goal,
        varied.grid.origin,
    )


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("m.yaml", "image: [", "broken YAML"),
        ("m.yaml", "", "key: value"),
        ("m.yaml", YAML.replace("resolution: 0.05\n", ""), "resolution must be given"),
        ("m.yaml", YAML.replace("0.05", "0,05"), "resolution must be a finite number, not '0,05'"),
        ("m.yaml", YAML.replace("0.05", "0"), "resolution must be a positive"),
        ("m.yaml", YAML.replace("0.05", ".nan"), "resolution must be a finite"),
        ("m.yaml", YAML.replace(", 0.5", ""), "origin must be three"),
        ("m.yaml", YAML.replace("0.65", "65"), "occupied_thresh"),
        ("m.yaml", YAML + "mode: binary", "trinary, scale, raw"),
        ("m.yaml", YAML.replace("map.pgm", "gone.pgm"), "gone.pgm does not exist"),
        ("m.yaml", YAML.replace("map.pgm", '"\\e[2J"'), r"\\x1b\[2J does not exist"),
        ("m.yaml", YAML.replace("map.pgm", "~gone.png"), "~gone.png does not exist"),
        ("m.yaml", YAML.replace("map.pgm", '"~\\0"'), "does not exist"),
        ("m.yaml", YAML.replace("map.pgm", "/home/pi/gone.pgm"), "/home/pi/gone.pgm does not"),
        ("m.yaml", YAML.replace("map.pgm", r'"C:\Users\map.pgm"'), "in single quotes"),
        ("m.yaml", YAML.replace("map.pgm", "[map.pgm]"), "image must be a single value"),
        ("m.yaml", YAML.replace("map.pgm", "büro.pgm").encode("latin-1"), "as UTF-8"),
        ("m.yaml", YAML.encode("utf-16"), "as UTF-8"),
        ("m.yaml", YAML.replace("0.5]", "-nan]"), "yaw is -nan.*set it to 0"),
        ("m.yaml", YAML.replace("0.5]", ".NaN]"), "yaw is .NaN.*set it to 0"),
        ("m.yaml", YAML.replace("negate: 0", "negate: !!bool maybe"), "or true, not 'maybe'"),
        ("m.yaml", YAML.replace("0.05", "!!timestamp soon"), "finite number, not 'soon'"),
        ("m.yaml", YAML.replace("0.05", "true"), "finite number, not 'true'"),
        ("m.yaml", YAML + "resolution: 0.1", "line 7 gives a second resolution"),
        ("m.yaml", "[" * 50_000, "broken YAML"),
        ("m.yaml", "#" * 200_000, "too large"),
        ("m.txt", "S..\n\n.G\n", "line 3 has 2 cells, but line 1 has 3"),
        ("m.txt", "S.X\n", "line 1 has 'X' in column 3"),
        ("m.txt", "S G\n", "' ' in column 2"),
        ("m.txt", "SSG\n", "more than one S"),
        ("m.txt", "", "empty"),
        ("m.txt", MAZE.encode("utf-16"), "UTF-8"),
        ("m.map", MOVING_AI.replace("height 2", "height 3"), "3×3 cells, but 3×2"),
        ("m.map", MOVING_AI.replace("2", "99999").replace("3", "99999"), "100 million"),
        ("m.map", MAZE, "first four lines"),
        ("m.pgm", "", "has no scale"),
        ("m.jpg", "", "map_server's .yaml"),
    ],
    ids=lambda value: str(value)[-20:],
)
def test_bad_files(write, name, text, cause):
    with pytest.raises(InputError, match=f"{name}: .*{cause}"):
        load_map(write(name, text))


@pytest.mark.parametrize(
    ("image", "cause"),
    [
        (b"P5 30 20 255\n\0\0", "truncated"),
        (b"words", "unreadable format; save it as an 8-bit PNG"),
        (b"P2 3 2 255\n0 0 0", "3 of its 3×2 pixels"),
        (b"P2 2 1 15\n0 16", "from 0 to 15"),
        (b"P2 2 1 15\n0 -1", "from 0 to 15"),
        (b"P5 1 1 0\n\0", "from 0 to 0"),
        (b"P2 99999 99999 255\n", "100 million"),
        (b"P5 10001 10000 255\n", "100 million"),
        (b"P5 99999 99999 255\n", "100 million"),
    ],
)
def test_bad_images(write, image, cause):
    write("map.pgm", image)
    with pytest.raises(InputError, match=cause):
        load_map(write("map.yaml", YAML))


@pytest.mark.parametrize("size", [10, 25])
def test_a_maze_is_a_tree(size):
    free = generate.maze(size, seed=1).data == 0
    assert ndimage.label(free)[1] == 1
    assert (free[1:] & free[:-1]).sum() + (free[:, 1:] & free[:, :-1]).sum() == free.sum() - 1
