"""Numbers, lists and options as people read them, and tables as spreadsheets do."""
