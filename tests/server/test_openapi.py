import os
import re
import shutil
import subprocess
import sys

from docs.pages import first_column, read
from server.serving import HOST, TOKEN
from worlds import ROOT

from questengine.server import wire
from questengine.server.metrics import Metrics
from questengine.server.rejections import REASONS
from questengine.server.routing import ENDPOINTS

CHECKS = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"


def test_a_run_driven_by_the_schema_gets_only_the_answers_that_it_describes(world, serve, tmp_path):
    shutil.copytree(ROOT / "questengine" / "starter", world.path, dirs_exist_ok=True)
    server = serve(world.start(), allow_code=True)
    server.service.outbox.close()  # as when draining, so that no long poll waits
    words = ["run", f"http://{HOST}:{server.port}/openapi.json", "--header", f"Authorization: Bearer {TOKEN}"]
    words += ["--checks", CHECKS, "--phases", "examples,fuzzing", "--max-examples", "10", "--seed", "1"]
    run = subprocess.run(
        [sys.executable, "-c", "from schemathesis.cli import schemathesis; schemathesis()", *words],
        cwd=tmp_path,
        env={**os.environ, "NO_PROXY": HOST, "PYTHONUTF8": "1"},
        capture_output=True,
        encoding="utf-8",
        timeout=120,
    )
    assert run.returncode == 0, run.stdout + run.stderr
    assert server.metric("request_seconds_count", endpoint="commands", status="200") > 1


def test_the_document_has_every_command(world, serve):
    schemas = serve(world.start(), allow_code=True).get("/openapi.json")["components"]["schemas"]
    assert wire.COMMANDS.keys() == set(first_column("embedding.md", "Commands")) <= schemas.keys()
    assert schemas["Click"]["required"] == ["type", "player", "npc"]


def test_the_manual_lists_every_endpoint_reason_and_metric():
    listed = re.findall(r"^\| `(GET|POST) ([^`?]+)", read("http.md"), re.M)
    assert set(listed) == {(each.method, each.path) for each in ENDPOINTS}
    rows = re.findall(r"^\| (\d+) \| `(\w+)`", read("http.md"), re.M)
    assert {reason: int(status) for status, reason in rows} == {key: row[0] for key, row in REASONS.items()}
    names = {each.name + "_total" * (each.type == "counter") for each in Metrics().registry.collect()}
    own = {name for name in names if name.startswith("questengine")}
    assert set(first_column("operations.md", "Metrics")) == own
