"""Running calls in other processes, here or on a Dask cluster. Nothing here knows of folds."""
