"""The grammar of typed mathematics, the names of quantities, and the judge."""
