"""What the layers hand each other: options, recipes, results and the dataset."""
