"""Rewrite docs/reference/ from the source: `make reference`."""

from reference_pages import FOLDER, pages

if __name__ == "__main__":
    FOLDER.mkdir(exist_ok=True)
    for page, content in pages().items():
        page.write_text(content, encoding="utf-8", newline="\n")
