"""The offers that need text. They draw on `parser`, `tagging` and `pipeline`."""

biasengine_area = "text"
