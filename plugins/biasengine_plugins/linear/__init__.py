"""Linear models: one encoder (`terms`) and one trainer (`descent`), fitted out of fold by `model`."""
