"""The example files of the manual. `biasengine demo --examples` copies them into the current folder."""
