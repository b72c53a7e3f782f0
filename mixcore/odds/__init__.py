"""From bytes to `Matches`: containers, tables, headers, cells, joins and margins."""
