"""Setting exercises, and marking answers, classes and code."""
