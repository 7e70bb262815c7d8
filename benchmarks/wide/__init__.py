"""Many columns, beside the fastest peer. Each module here lists the `CASES` of one family of methods."""

import importlib
import pkgutil

from benchmarks.peers import compare


def report(plan):
    families = [importlib.import_module(f"{__name__}.{each.name}") for each in pkgutil.iter_modules(__path__)]
    compare("Many columns", [case for family in families for case in family.CASES], plan)
