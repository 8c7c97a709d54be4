"""Link names in documents to the entries of a table, after McNamee et al., "Processing Named Entities in Text"."""
