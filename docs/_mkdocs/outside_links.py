"""An MkDocs hook that brings into the site every file of the repository that a page links to.

Pages link to figures, notebooks and examples by their real paths, so that they work as plain
Markdown. The site gets a copy of each under `repository/`, and a notebook becomes a page.
"""

import posixpath
import re
from pathlib import Path

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files, InclusionLevel
from nbconvert import MarkdownExporter

_LINK = re.compile(r"(?<=\]\()(?!\w+:)[^)#\s]+")
_UNLISTED = InclusionLevel.NOT_IN_NAV
_NOT_SEARCHED = "---\nsearch:\n  exclude: true\n---\n"


def on_files(files: Files, config: MkDocsConfig) -> Files:
    site = _Site(files, config)
    for page in files.documentation_pages():
        site.relink(page, site.docs / page.src_uri)
    return files


class _Site:
    def __init__(self, files: Files, config: MkDocsConfig) -> None:
        self._files, self._config = files, config
        self.docs = Path(config.docs_dir).resolve()

    def relink(self, page: File, source: Path) -> None:
        """A link to no file is left as it is, for MkDocs to report."""

        def link(found: re.Match[str]) -> str:
            target = (source.parent / found[0]).resolve()
            if not (target.is_file() and target.is_relative_to(self.docs.parent)):
                return found[0]
            return posixpath.relpath(self._include(target), posixpath.dirname(page.src_uri) or ".")

        page.content_string = _LINK.sub(link, page.content_string)

    def _include(self, source: Path) -> str:
        """Return where a file is in the site, having added it if it is not there yet."""
        if source.is_relative_to(self.docs):
            return source.relative_to(self.docs).as_posix()
        uri = f"repository/{source.relative_to(self.docs.parent).as_posix()}"
        if source.suffix == ".ipynb":
            uri = f"{uri.removesuffix('.ipynb')}.md"
        if uri not in self._files.src_uris:
            content = self._notebook(source, uri) if source.suffix == ".ipynb" else None
            file = self._add(uri, content or source.read_bytes())
            if file.is_documentation_page():
                self.relink(file, source)
        return uri

    def _notebook(self, source: Path, uri: str) -> str:
        """Return its text and stored outputs as Markdown, and add its pictures."""
        about = {"output_files_dir": f"{source.stem}-outputs"}
        text, resources = MarkdownExporter().from_filename(str(source), about)  # type: ignore[no-untyped-call]
        for name, picture in resources["outputs"].items():
            self._add(posixpath.join(posixpath.dirname(uri), name), picture)
        return f"{_NOT_SEARCHED}{text}"

    def _add(self, uri: str, content: str | bytes) -> File:
        # Not `File.generated`, which only a plugin may call.
        file = File(uri, None, self._config.site_dir, False, inclusion=_UNLISTED)
        file.content_bytes = content.encode() if isinstance(content, str) else content
        self._files.append(file)
        return file
