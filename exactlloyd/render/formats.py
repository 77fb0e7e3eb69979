"""A document in any of the four formats."""

from exactlloyd.core.errors import one_of
from exactlloyd.render.document import Document, Paragraph
from exactlloyd.render.html import html_of, html_page
from exactlloyd.render.latex import latex_document, latex_of
from exactlloyd.render.markdown import markdown_of, marked_down
from exactlloyd.render.text import text_of

FORMATS = {"text": text_of, "markdown": markdown_of, "latex": latex_of, "html": html_of}
SUFFIXES = {".txt": "text", ".md": "markdown", ".tex": "latex", ".html": "html"}


def write(document: Document, form: str, whole: bool = False) -> str:
    """A fragment for another file or, if `whole`, a file with its title. Ends in a newline."""
    form = one_of("format", form, FORMATS)
    if not whole:
        text = FORMATS[form](document.blocks)
    elif form == "latex":
        text = latex_document(document)
    elif form == "html":
        text = html_page(document, html_of(document.blocks))
    elif form == "markdown":
        text = f"# {marked_down(document.title)}\n\n{markdown_of(document.blocks)}"
    else:
        text = text_of([Paragraph(document.title), *document.blocks])
    return text + "\n"
