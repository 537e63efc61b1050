import threading
from pathlib import Path

import numpy as np
import pytest

import carom
from conftest import program


def rendered(*arguments):
    result = program("render", *arguments, "--size", "96x54", "-o", "expected.png")
    assert result.returncode == 0, result.stderr
    return Path("expected.png").read_bytes()


def test_a_frame_is_the_programs_picture():
    simulation = carom.Scene("incline").start()
    simulation.run(0.5)
    assert simulation.draw((96, 54), plain=True).png() == rendered("incline", "--time", 0.5, "--plain")
    assert simulation.draw((96, 54), eye=(1, 2, 5), target=(0, 1, 0), zoom=2, plain=True).png() == rendered(
        "incline", "--time", 0.5, "--plain", "--eye", "1,2,5", "--target", "0,1,0", "--zoom", 2
    )


def test_a_frame_has_the_programs_overlays():
    simulation = carom.Scene("incline").start()
    simulation.run(0.5)
    own = simulation.draw((96, 54))._repr_png_()
    assert own == rendered("incline", "--time", 0.5)
    assert own != simulation.draw((96, 54), plain=True).png()
    more = simulation.draw((96, 54), overlays="momentum arrows", select=["block"]).png()
    assert more == rendered("incline", "--time", 0.5, "--overlay", "momentum arrows", "--select", "block")
    assert more != own


def test_the_readings_keep_off_the_bodies():
    scene = carom.Scene()
    scene.set("world.plane", "xy")
    scene.add_body("ball", "sphere", radius=0.2, position=[0, 2, 0], velocity=[-3, 4.9, 0], colour="#ff0000")
    scene.add_measure("speed", "ball.speed")
    simulation = scene.start()
    simulation.run(1)

    def red_pixels(**options):
        picture = simulation.draw((480, 270), eye=(0, 0, 8), target=(0, 0, 0), **options).astype(int)
        return np.count_nonzero(picture[..., 0] - picture[..., 2] > 60)

    assert red_pixels() == red_pixels(plain=True) > 100


def test_parts_are_the_programs_pictures():
    assert carom.Assembly("shaft_in_bearing").draw((96, 54), view="top").png() == rendered(
        "shaft_in_bearing", "--view", "top"
    )
    assert carom.Fit("ear_canal").draw((96, 54)).png() == rendered("ear_canal")


def test_a_picture_is_an_array_from_the_top_in_red_green_and_blue():
    scene = carom.Scene()
    scene.add_body("red", "sphere", radius=1, position=[0, 1.2, 0], colour="#ff0000")
    scene.add_body("blue", "sphere", radius=1, position=[0, -1.2, 0], colour="#0000ff")
    pictures = []
    # The context has to pass from thread to thread.
    threads = [
        threading.Thread(target=lambda: pictures.append(scene.draw((40, 60), eye=(0, 0, 8), target=(0, 0, 0))))
        for _ in range(3)
    ]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    picture = pictures[2]
    assert np.array_equal(picture, pictures[0])
    assert (picture.shape, picture.dtype) == ((60, 40, 3), np.uint8)
    assert (picture[18, 20].argmax(), picture[42, 20].argmax()) == (0, 2)
    assert isinstance(picture.mean(), float)
    assert picture[..., 0]._repr_png_() is None
    picture[::2, ::-1].save("half.png")
    assert Path("half.png").read_bytes()[16:24] == bytes([0, 0, 0, 40, 0, 0, 0, 30])


@pytest.mark.parametrize(
    "options",
    [
        {"size": (0, 5)},
        {"view": "side"},
        {"zoom": 0},
        {"follow": "nobody"},
        {"eye": (np.nan, 0, 0)},
        {"view": "top", "eye": (1, 1, 1)},
        {"overlays": "nothing"},
        {"select": "nobody"},
    ],
)
def test_a_bad_view_is_refused(options):
    with pytest.raises(carom.Error) as caught:
        carom.Scene("incline").draw(**options)
    assert "--" not in str(caught.value)
