"""From a table as people save it to rows of numbers. See spec/manual/tables.md."""
