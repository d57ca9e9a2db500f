"""A user's table into curves and a verdict.

`options` declares what can be asked, `selection` picks the rows and columns, `study` measures and
`findings` reports. `api` and `estimators` serve callers in Python.
"""
