"""Every parameter of every command, declared once, in a file for each subject."""
