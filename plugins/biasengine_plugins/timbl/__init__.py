"""The `timbl` command: TiMBL's flags and files over this engine."""
