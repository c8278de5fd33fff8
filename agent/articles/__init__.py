"""Help articles: finding their procedures, and checking each on a phone."""

MARKDOWN = (".md", ".markdown", ".mdx")
HTML = (".html", ".htm", ".xhtml")
"""The suffixes of those formats. Any other file is plain text."""
