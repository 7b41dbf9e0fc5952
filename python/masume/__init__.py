"""Fast operations on grids: count neighbours, run Life, let blocks fall, find groups and distances.

A grid is a 2-D array of booleans, numbers or characters, which may be masked or an `xarray.DataArray`.
It may also be a list of strings with one row each, or one string in any form that the command reads.
No function changes it, and no other thread may change it during a call.

>>> import masume
>>> masume.count(["#.##", "..#.", "#..."])
array([[1, 3, 3, 3],
       [2, 4, 3, 3],
       [1, 2, 1, 1]], dtype=int32)
"""

from . import _core, blocks
from ._bomber import bomber
from ._count import count
from ._distance import distance
from ._fall import fall
from ._groups import Groups, groups, keep, label
from ._life import Cycle, life
from ._pattern import Box, Motion, Pattern
from ._reading import read_grid
from ._repeat import repeat
from ._writing import write_grid

__all__ = [
    "Box",
    "Cycle",
    "Groups",
    "Motion",
    "Pattern",
    "blocks",
    "bomber",
    "count",
    "distance",
    "fall",
    "groups",
    "keep",
    "label",
    "life",
    "read_grid",
    "repeat",
    "write_grid",
]
__version__ = _core.VERSION
