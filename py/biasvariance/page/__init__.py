"""The live page. The only Python that sees the browser."""
