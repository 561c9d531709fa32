"""The edit simulator, and the training of the model that ships."""
