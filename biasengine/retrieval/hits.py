"""The compiled search's record of the rows that it has found for one problem row."""

from biasengine.retrieval.compiler import inner
from biasengine.retrieval.layout import Array, Scratch


@inner
def add_hit(work: Scratch, start: int, end: int, distance: float, key: int, count: int) -> int:
    """Note a hit, and give the new end of the hits. Thousands of tied rows come to one hit for each label."""
    latests, distances, keys, counts = work.latest, work.distance, work.key, work.tally
    latest = latests[key & (len(latests) - 1)]
    if start <= latest < end and keys[latest] == key and distances[latest] == distance:
        counts[latest] += count
        return end
    distances[end], keys[end], counts[end], latests[key & (len(latests) - 1)] = distance, key, count, end
    return end + 1


@inner
def keep_least(best: Array, size: int, k: int, distance: float, count: int, apart: float) -> int:
    """Keep the `k` least distances in `best`, and give their number.

    With `apart` not negative, they are distances more than that apart. Which ones depends on the order of
    arrival, but the k-th is never below the k-th ring's.
    """
    at = size
    while at and best[at - 1] > distance:
        at -= 1
    if apart >= 0:
        if (at and distance <= best[at - 1] + apart) or (at < size and best[at] <= distance + apart):
            return size
        count = 1
    size = min(k, size + count)
    for place in range(size - 1, at - 1, -1):
        best[place] = best[place - count] if place - count >= at else distance
    return size


@inner
def _sort(distances: Array, keys: Array, counts: Array, start: int, end: int) -> None:
    """Shell's sort, by distance and then key: it needs no memory, and compiles in a moment."""
    gap = 1
    while gap < (end - start) // 6:
        gap = 3 * gap + 1
    while gap:
        for entry in range(start + gap, end):
            distance, key, count, at = distances[entry], keys[entry], counts[entry], entry
            while at - gap >= start and (
                distances[at - gap] > distance or (distances[at - gap] == distance and keys[at - gap] > key)
            ):
                distances[at], keys[at], counts[at] = distances[at - gap], keys[at - gap], counts[at - gap]
                at -= gap
            distances[at], keys[at], counts[at] = distance, key, count
        gap //= 3


@inner
def make_entries(work: Scratch, start: int, end: int, reach: float, k: int, tolerance: float) -> int:
    """Keep a row's hits that are within `reach`, sort them and join those that are alike. Gives their end."""
    distances, keys, counts, kept = work.distance, work.key, work.tally, start
    for hit in range(start, end):
        distances[kept], keys[kept], counts[kept] = distances[hit], keys[hit], counts[hit]
        kept += distances[hit] <= reach
    _sort(distances, keys, counts, start, kept)
    end, ring, ring_reach = start, 0, -1.0
    for hit in range(start, kept):
        if distances[hit] > ring_reach:
            if ring == k:  # never where k counts rows, whose `reach` is exact
                break
            ring, ring_reach = ring + 1, distances[hit] + tolerance
        if end > start and distances[end - 1] == distances[hit] and keys[end - 1] == keys[hit]:
            counts[end - 1] += counts[hit]
        else:
            distances[end], keys[end], counts[end] = distances[hit], keys[hit], counts[hit]
            end += 1
    return end
