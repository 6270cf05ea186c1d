"""Learning a distance's weights from left-out cases, for the bias `attention` and the plan `auto`."""
