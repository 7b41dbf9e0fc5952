"""A second computation of an array, so that the first need not be held for it."""

from typing import Any

import dask
import dask.array as da
import numpy as np
from dask._task_spec import Alias, DataNode, Task, TaskRef, convert_legacy_graph
from dask.base import tokenize
from dask.core import toposort
from dask.highlevelgraph import HighLevelGraph


def again(array: da.Array, after: da.Array) -> da.Array:
    """`array`, computed afresh once the one chunk of `after` is ready.

    Dask's own `bind` leaves the dependencies inside a `Task` as they were, so its copy shares the
    first computation's chunks, and the workers hold them all.
    """
    token, signal = tokenize(array, after), (after.name, 0, 0)
    [optimised] = dask.optimize(array)
    graph = convert_legacy_graph(dict(optimised.__dask_graph__()))
    renamed: dict[Any, Any] = {}
    copies: dict[Any, Any] = {}
    # The chunks that a cluster holds already are named in the graph, but have no tasks there.
    needs = {key: {other for other in node.dependencies if other in graph} for key, node in graph.items()}
    for key in toposort(graph, dependencies=needs):
        node = graph[key]
        is_first = renamed.keys().isdisjoint(node.dependencies)
        # Those chunks are shared, and so are constants.
        if isinstance(node, DataNode) or is_first and isinstance(node, Alias):
            copies[key] = node
            continue
        new = renamed[key] = (f"{key[0]}-{token}", *key[1:]) if isinstance(key, tuple) else f"{key}-{token}"
        if isinstance(node, Alias):
            copies[new] = Alias(new, renamed[node.target])
        elif is_first:
            copies[new] = Task(new, _first, node, TaskRef(signal))
        else:
            copies[new] = node.substitute({old: renamed[old] for old in node.dependencies if old in renamed}, key=new)
    name = f"{array.name}-{token}"
    chunks = [(array.name, *index) for index in np.ndindex(array.numblocks)]
    if not all(chunk in renamed for chunk in chunks):
        return array
    layers = HighLevelGraph.from_collections(name, copies, dependencies=[after])  # type: ignore[list-item]
    return da.Array(layers, name, array.chunks, meta=array._meta)


def _first(value: object, _signal: object) -> object:
    return value
