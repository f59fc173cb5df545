"""MkDocs' hooks. They let the pages stay plain Markdown that reads well in the repository.

They add the files that the pages link to outside docs, and Doxygen's reference.
"""

import json
import re
from pathlib import Path
from xml.etree import ElementTree

from mkdocs.plugins import event_priority
from mkdocs.structure.files import File

HERE = Path(__file__).resolve().parent
REPOSITORY = HERE.parents[1]
DOXYGEN = REPOSITORY / "build/docs"
TOP_PAGES = {
    "README.md": "index.md",
    "CONTRIBUTING.md": "CONTRIBUTING.md",
    "CHANGELOG.md": "CHANGELOG.md",
}
EXAMPLE_LINK = re.compile(r"\]\(\.\./(examples/[^)]+)\)")


def on_files(files, config):
    def add(name, **source):
        files.append(File.generated(config, name, **source))

    for source, name in TOP_PAGES.items():
        add(name, content=(REPOSITORY / source).read_text().replace("](docs/", "]("))
    pages = "".join(page.read_text() for page in HERE.parent.glob("*.md"))
    for path in sorted(set(EXAMPLE_LINK.findall(pages))):
        code, language = (REPOSITORY / path).read_text(), Path(path).suffix[1:]
        add(f"{path}.md", content=f"# {path}\n\n```{language}\n{code}```\n")
    for path in (DOXYGEN / "reference").rglob("*.*"):
        add(path.relative_to(DOXYGEN).as_posix(), abs_src_path=str(path))
    add("extra.css", abs_src_path=str(HERE / "extra.css"))


def reference():
    """Returns Doxygen's list of the files, namespaces and classes that it documented."""
    return ElementTree.parse(DOXYGEN / "reference.tags").findall("compound")


def address(entry):
    page = entry.findtext("anchorfile") or entry.findtext("filename")
    anchor = entry.findtext("anchor")
    return f"reference/{page.removesuffix('.html')}.html" + (f"#{anchor}" if anchor else "")


def on_page_markdown(markdown, page, **_):
    markdown = EXAMPLE_LINK.sub(r"](\1.md)", markdown)
    for source, name in TOP_PAGES.items():
        markdown = markdown.replace(f"](../{source}", f"]({name}")
    if page.file.src_uri == "api.md":
        for file in (each for each in reference() if each.get("kind") == "file"):
            header = f"`{Path(file.findtext('path')).name}/{file.findtext('name')}`"
            markdown = markdown.replace(header, f"[{header}]({address(file)})")
    return markdown


def search_entries():
    """Yields the classes and functions of the reference, as entries of the site's search."""
    for scope in reference():
        kind, name = scope.get("kind"), scope.findtext("name")
        if kind not in ("class", "struct", "namespace") and name != "lytikos.h":
            continue
        short = name.split("::")[-1]
        yield {"location": address(scope), "title": short, "text": f"Reference: {kind} {name}"}
        for member in scope.findall("member"):
            arguments = (member.findtext("arglist") or "").replace("<", "&lt;")
            title = member.findtext("name")
            if title != short:  # the low boost puts the manual's pages first
                text = title + arguments
                yield {"location": address(member), "title": title, "text": text, "boost": 1e-4}


@event_priority(-100)  # after the search plugin has written its index
def on_post_build(config):
    site = Path(config.site_dir)
    index_file = site / "search/search_index.json"
    index = json.loads(index_file.read_text())
    index["docs"] += search_entries()
    index_file.write_text(json.dumps(index))

    # A page that is opened from the disk may not fetch the index, so the theme looks for a script.
    (site / "search/search_index.js").write_text(f"var __index = {json.dumps(index)}")
    worker = next(site.glob("assets/javascripts/workers/search.*.min.js")).read_text()
    script = (HERE / "search.js").read_text().replace("WORKER_SOURCE", json.dumps(worker))
    (site / "search/worker.js").write_text(script)
