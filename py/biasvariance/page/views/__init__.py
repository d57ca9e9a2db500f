"""What makes each view live. A module named like a page's id supplies its `VIEW`."""
