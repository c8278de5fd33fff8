import json
from pathlib import Path

SUITE = Path(__file__).parents[2] / "examples/basket"


def test_the_example_suite_passes_on_the_demo_phone(cli):
    phones = ["--device", "demo"] * 4
    reports = "--retries", 1, "--junit", "junit.xml", "--html", "report.html"
    status, out, errors = cli(
        "check", SUITE, *phones, *reports, "--env-file", SUITE / "demo.env", "--allow-risky", "--json"
    )
    results = [one["result"] for one in json.loads(out)["procedures"]]
    assert (status, results) == (0, ["passed"] * 13), errors
    assert "correct horse" not in out + errors
    assert Path("junit.xml").read_text().count("<testcase ") == 13
    assert 'alt="Screenshot: order"' in Path("report.html").read_text()
