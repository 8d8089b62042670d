"""Judge several results of one image on equal terms."""
