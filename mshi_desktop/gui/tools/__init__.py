"""What the mouse does on the image. Each tool turns a gesture into an edit."""
