"""What the commands that learn, predict and explain do: one file each."""
