"""The order of maps and patches. A patch is applied, or the user is told that it was not."""

import numpy as np
import pytest
from samples import grid_with

from grid_planner.errors import InputError
from grid_planner.settings import Settings
from grid_planner.tracking.map_store import MAX_PATCHES, MapStore, Patch


@pytest.fixture
def store():
    return MapStore(Settings())


def wall(column, frame="", stamp=0.0):
    return Patch(column, 0, np.array([[100]], np.int8), frame, stamp)


def walls(store):
    return np.flatnonzero(store.changes().patched().data).tolist()


def test_patches_before_the_first_map_are_applied_only_if_they_belong_to_it(store):
    for patch in (wall(0, "map", 900), wall(1, "attic", 901), wall(9, "", 902)):
        assert "held back" in store.add_patch(patch)[0]
    with pytest.raises(InputError, match="no map"):
        store.add_patch(wall(2))
    attic, outside = store.set_map(grid_with(5, 1), "map", 100)
    assert "refused: it is in 'attic'" in attic
    assert "reach outside" in outside
    assert walls(store) == [0]


def test_a_held_patch_is_refused_if_the_first_map_has_no_stamp(store):
    store.add_patch(wall(0, stamp=900))
    assert "no stamp" in store.set_map(grid_with(5, 1), "map")[0]
    assert walls(store) == []


def test_a_refused_patch_is_not_applied_to_a_later_map(store):
    store.set_map(grid_with(5, 1), "map", 100)
    with pytest.raises(InputError, match="attic"):
        store.add_patch(wall(0, "attic", 102))
    store.set_map(grid_with(5, 1), "attic", 101)
    assert walls(store) == []


def test_patches_that_overtake_a_larger_map_are_applied_to_it(store):
    store.set_map(grid_with(5, 1), "map", 100)
    for column in range(400):
        store.add_patch(wall(column, stamp=102 + column / 1000))
    assert store.set_map(grid_with(400, 1), "map", 101) == []
    assert walls(store) == list(range(400))
    store.set_map(grid_with(400, 1), "map", 103)
    store.add_patch(wall(0, stamp=102.5))
    assert walls(store) == []


def test_changes_during_a_build_are_kept(store):
    store.set_map(grid_with(5, 1), "map")
    store.add_patch(wall(0))
    changes = store.changes()
    store.add_patch(wall(1))
    store.commit(changes, changes.applied_to(None).layers)
    assert (walls(store), len(store.changes().patches)) == ([0, 1], 1)
    assert not changes.base.data.any()

    changes = store.changes()
    store.set_map(grid_with(5, 1, [(4, 0)]), "map")
    store.commit(changes, changes.applied_to(None).layers)
    assert walls(store) == [4]


def test_past_the_limit_patches_count_as_lost_until_the_next_map(store):
    store.set_map(grid_with(5, 1), "map")
    assert not any(store.add_patch(wall(0)) for _ in range(MAX_PATCHES))
    assert "refused" in store.add_patch(wall(1))[0]
    assert (walls(store), store.lost_patches) == ([0], 1)
    store.set_map(grid_with(5, 1), "map")
    assert store.lost_patches == 0


def test_a_map_that_was_overtaken_by_too_many_patches_is_in_doubt(store):
    for _ in range(MAX_PATCHES + 1):
        store.add_patch(wall(0, stamp=102))
    store.set_map(grid_with(5, 1), "map", 101)
    assert store.lost_patches
