"""Reading and writing cases in the tests of the formats."""

import io
from pathlib import Path

import pytest

from biasengine.plugin import CaseBase, Expected, InputError, Source


def parts(form, content, expected=None):
    source = Source(str(content)) if isinstance(content, Path) else Source("data", text=content)
    return list(form.read(source, expected or Expected()))


def read(form, content, expected=None):
    """The cases in a text or a file."""
    return CaseBase.concatenate([part.cases for part in parts(form, content, expected)])


def rows(form, content, expected=None):
    """Each case's features and class."""
    return [(dict(case.features), case.class_) for case in read(form, content, expected)]


def written(form, cases):
    file = io.BytesIO()
    form.write(CaseBase.of(cases), file)
    return file.getvalue()


def refusal(form, content, expected=None):
    """The error that reading gives. It names the file, and says what to do."""
    with pytest.raises(InputError) as caught:
        parts(form, content, expected)
    assert caught.value.file == (str(content) if isinstance(content, Path) else "data")
    assert caught.value.hint
    return caught.value
