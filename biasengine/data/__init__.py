"""From files and options to cases; settings; public data sets."""
