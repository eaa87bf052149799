"""Each public function turns the tables of one figure into a Matplotlib figure."""
