"""Questions about a text that files hold as it is: what a user reads on the screen, a setting, a package's name."""

import re

from doclea.query.model import Phrase

_QUOTED = re.compile(r"""(?<!\w)(?:["“]([^"“”\n]{2,200})["”]|['‘]((?:[^'‘’\n]|['’](?=\w)){2,200})['’])(?!\w)""")
_KEY = re.compile(r"""(?<![\w.])(?:([A-Z][A-Z\d]*+(?:_[A-Z\d]++)++)\b|["'`“‘](\w++(?:[.-]\w++)++)["'`”’])""")
_ASKS_WHERE = re.compile(r"(?:where|find|(?:which|what) (?:file|template|component|page)s?)\b", re.I)
_PACKAGE = r"`?([\w@][\w@./-]{0,100}\w)`?"
_ASKS_VERSION = re.compile(
    rf"(?:wh(?:ich|at)(?:['’]s| is)? )?(?:the |our )?(?:version of {_PACKAGE}|{_PACKAGE} version\b)", re.I
)


def phrase_quoted(question: str) -> Phrase | None:
    """People also quote a mere topic, but then in lower case."""
    if (found := _QUOTED.search(question)) is None:
        return None
    text, is_all = (found[1] or found[2]).strip(" .…!?:"), found[0] == question or bool(_ASKS_WHERE.match(question))
    is_shown = (is_all or text[0].isupper()) if " " in text else text.isalpha() and (text.istitle() or text.isupper())
    # With a number in it, it is one of many that some code makes.
    return Phrase(text, is_all and not re.search(r"\d", text)) if is_shown else None


def key_quoted(question: str) -> Phrase | None:
    """Such as `APP_TIMEZONE`, or a class of CSS in quotes."""
    found = _KEY.search(question)
    return Phrase(found[1] or found[2], bool(_ASKS_WHERE.match(question))) if found else None


def version_asked(question: str) -> str:
    found = _ASKS_VERSION.match(question)
    return found[1] or found[2] if found else ""
