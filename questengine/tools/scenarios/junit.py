"""Results as JUnit XML, for CI."""

import re
from collections.abc import Sequence
from typing import Final
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from questengine.tools.scenarios.runner import Result

# XML cannot hold these even escaped, and one of them makes the whole report unreadable.
FORBIDDEN: Final = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def junit_xml(results: Sequence[Result]) -> bytes:
    totals = {
        "tests": str(len(results)),
        "failures": str(sum(not result.ok for result in results)),
        "errors": "0",
        "time": f"{sum(result.seconds for result in results):.3f}",
    }
    root = Element("testsuites", totals)
    suite = SubElement(root, "testsuite", totals, name="scenarios", skipped="0")
    for result in results:
        folder, _, name = result.file.rpartition("/")
        case = SubElement(suite, "testcase", classname=folder.replace("/", ".") or "scenarios", name=name)
        case.attrib.update(file=result.file, time=f"{result.seconds:.3f}")
        if miss := result.failure:
            case.set("line", str(miss.line))
            SubElement(case, "failure", message=miss.message).text = miss.explain(result.file)
    indent(root)
    text = FORBIDDEN.sub(lambda found: ascii(found[0])[1:-1], tostring(root, "unicode"))
    return f'<?xml version="1.0" encoding="utf-8"?>\n{text}\n'.encode()
