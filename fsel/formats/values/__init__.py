"""What a table's cells stand for: numbers, dates or categories."""
