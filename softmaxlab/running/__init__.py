"""Running a notebook's code and marking its answers. The page and `grade` both use this."""
