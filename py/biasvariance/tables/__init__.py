"""CSV files, spreadsheets, arrays and data frames, read into typed columns."""
