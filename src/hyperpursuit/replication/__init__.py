"""The numbers behind every figure and table. Each public function is one workflow step."""
