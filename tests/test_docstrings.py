"""`help()` is enough to use the library. The examples themselves run as doctests."""

import inspect
import re
from dataclasses import fields

import pytest

import asrscore
from asrscore import analysis

PUBLIC = {
    f"{module.__name__}.{name}": getattr(module, name)
    for module in (asrscore, analysis)
    for name in module.__all__
    if name != "__version__"
}
CLASSES = [each for each in PUBLIC.values() if inspect.isclass(each)]


@pytest.mark.parametrize("name", PUBLIC)
def test_every_public_name_has_a_docstring(name):
    doc = PUBLIC[name].__doc__
    # A dataclass that has none is given its signature.
    assert doc and not doc.startswith(f"{PUBLIC[name].__name__}(")


@pytest.mark.parametrize("cls", CLASSES)
def test_every_public_method_and_property_has_a_docstring(cls):
    members = inspect.getmembers(cls, lambda member: inspect.isroutine(member) or isinstance(member, property))
    assert [name for name, member in members if not name.startswith("_") and not inspect.getdoc(member)] == []


@pytest.mark.parametrize("name", analysis.__all__)
def test_every_analysis_has_an_example(name):
    assert re.search(rf">>> .*\b{name}\(", getattr(analysis, name).__doc__)


@pytest.mark.parametrize("cls", [asrscore.Settings, asrscore.Comparison, asrscore.Alignment])
def test_every_field_is_described(cls):
    headings = re.findall(r"^    (\w[\w, ]*):", inspect.getdoc(cls), re.MULTILINE)
    described = {name for heading in headings for name in heading.split(", ")}
    assert [field.name for field in fields(cls) if field.name not in described] == []
