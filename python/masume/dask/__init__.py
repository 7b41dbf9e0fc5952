"""`count`, `life`, `groups` and `distance` on chunked Dask arrays, and the blocks optimiser on a cluster.

The arrays hold booleans or numbers, and may be masked or in an `xarray.DataArray`. Results are lazy, keep
the input's chunks, and equal those of the functions in `masume`.

>>> import dask.array as da, masume.dask
>>> masume.dask.groups(da.eye(4, chunks=2, dtype=bool), connect=8).largest.compute().item()
4
"""

from importlib.util import find_spec

if not (find_spec("dask") and find_spec("scipy")):
    raise ImportError("masume.dask needs Dask and SciPy; run: pip install 'masume[dask]'")

from ._blocks import solve_many
from ._distance import distance
from ._groups import Groups, groups
from ._stencils import count, life

__all__ = ["Groups", "count", "distance", "groups", "life", "solve_many"]
