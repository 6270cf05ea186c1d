"""The mathematics that several plugins share. Nothing here is offered by name."""
