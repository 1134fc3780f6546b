"""What a class and a study share: the sitting, its store, and private links."""
