"""The chapter, one module a section."""
