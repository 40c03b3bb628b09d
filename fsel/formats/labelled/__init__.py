"""What documents, tables and svmlight files share: each row's label, split and group."""
