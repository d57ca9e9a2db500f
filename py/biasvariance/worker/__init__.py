"""What runs in the browser's worker: work on a reader's own table or own code."""

ON_DEMAND = ("chardet", "python_calamine")  # Installed when a job first imports them.
