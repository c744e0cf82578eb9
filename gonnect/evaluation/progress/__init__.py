"""How a run is going: its evaluation matches, the curve fitted to them, and the report."""
