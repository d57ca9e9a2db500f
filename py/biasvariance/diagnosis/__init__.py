"""A user's table into curves and a verdict.

`options` declares what can be asked, `selection` picks the rows and columns, `study` measures,
`verdict` judges and `findings` reports. `run` joins these, and `api` serves callers in Python.
"""
