"""What a survey makes of properties' names and values. It needs no server."""

from datetime import date

import pytest

from clew.graph_store.graph import Graph, Vertex
from clew.graph_store.survey import cataloguing
from clew.graph_store.survey.meanings import SAMPLE, understood
from clew.graph_store.survey.profiling import choose_rules
from clew.graph_store.survey.wiring import Wiring


def surveyed(label="Thing", **columns):
    rows = [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]
    graph = Graph({str(at): Vertex((label,), row) for at, row in enumerate(rows)})
    profile = choose_rules(graph.nodes.values())
    shown = {key: profile.shown(*node, key) for key, node in graph.nodes.items()}
    catalog = cataloguing.describe(graph, Wiring.of(graph), profile, shown, ())
    return catalog.label(label), list(shown.values())


@pytest.mark.parametrize(
    ("name", "values", "kind", "form", "unit"),
    [
        ("closedAt", [1705000000.0, 1708000000.0], "date", "epoch seconds", ""),
        ("shipped_ms", ["1705000000000", "1708000000000"], "date", "epoch milliseconds", ""),
        ("dob", [19840229, 20010101], "date", "yyyymmdd", ""),
        ("due", ["13/02/2024", "01/03/2024", "n/a", *["1/1/2024"] * 3], "date", "dd/mm/yyyy", ""),
        ("due", ["2/13/2024 4:30 PM", "3/1/2024 9:05 AM"], "date", "mm/dd/yyyy hh:mm", ""),
        ("due", ["March 5, 2024", "Dec 1, 2023"], "date", "mon dd yyyy", ""),
        ("due", ["01.02.2024", "03.04.2024"], "date", "dd.mm.yyyy", ""),
        ("due", ["01/02/2024", "03/04/2024"], "date", "dd/mm/yyyy?", ""),
        ("due", ["13/02/2024", "02/13/2024"], "text", "plain", ""),
        ("due", [date(2024, 1, 2)], "date", "temporal", ""),
        ("due", ["2024-03-02T01:00:00+09:00"], "date", "zoned", ""),
        ("amount_raised", [1705000000, 1708000000], "number", "plain", ""),
        ("timeout_ms", [1705000000, 1708000000], "number", "plain", "ms"),
        ("price", ["$1,200.50", "$8", "unknown"], "number", "text", "USD"),
        ("price", ["1.200,50", "8,25"], "number", "text with decimal commas", ""),
        ("weight", ["900 g", "2 kg", "3kg"], "number", "text in kg", "kg"),
        ("size", ["900 g", "2 km"], "text", "plain", ""),
        ("network", ["4G", "5G"], "text", "plain", ""),
        ("agent", ["007", "008"], "text", "plain", ""),
        ("sizeKb", [1, 2], "number", "plain", "KB"),
        ("price_in_pounds", [1, 2], "number", "plain", "GBP"),
        ("price_per_kg", [1, 2], "number", "plain", ""),
        ("year", [2001, 2002], "number", "plain", ""),
        ("active", ["Y", "N"], "boolean", "text", ""),
        ("is_open", [1, 0], "boolean", "text", ""),
        ("goals", [1, 0], "number", "plain", ""),
        ("sex", ["F", "F"], "text", "plain", ""),
    ],
)
def test_what_values_mean(name, values, kind, form, unit):
    [info] = surveyed(**{name: values})[0].properties
    assert (info.kind, info.form, info.unit) == (kind, form, unit)


def test_codes_currencies_prose_and_positions():
    label, _ = surveyed(
        zip=[10115, 80331],
        tel=["(030) 123 4567", "089/7654321"],
        contact=["a@example.org", "b@example.org"],
        password=["x1y2", "z3w4"],
        score=["2:1", "3:0"],
        fee=["€5", "$6"],
        total=[1, 2],
        currency=["NOK", "SEK"],
        notes=["word " * 30, "more " * 30],
        lat=[52.5, 48.1],
        lng=[13.4, 11.6],
    )
    held = label.properties
    assert {x.name for x in held if x.is_code} == {"zip", "tel"}
    assert {x.name for x in held if x.identifies} == {"tel", "contact"}
    assert {x.name: x.mixed for x in held if x.mixed} == {
        "fee": ("EUR", "USD"),
        "total": ("NOK", "SEK"),
    }
    assert ([x.name for x in held if x.is_long], label.position) == (["notes"], ("lat", "lng"))


def test_the_sample_does_not_grow_with_the_graph(monkeypatch):
    sizes = []

    def counted(info, sample):
        sizes.append(len(sample))
        return understood(info, sample)

    monkeypatch.setattr(cataloguing, "understood", counted)
    [info] = surveyed(made_at=range(1_700_000_000, 1_700_020_000))[0].properties
    assert (info.kind, max(sizes) <= SAMPLE) == ("date", True)


@pytest.mark.parametrize(
    ("label", "columns", "first"),
    [
        ("Person", {"name": ["Kim", "Kim"], "surname": ["Oduya", "Roos"]}, "Kim Oduya"),
        ("Person", {"name": ["Kim Oduya", "Al Roos"], "surname": ["Oduya", "Roos"]}, "Kim Oduya"),
        ("STAFF", {"EMP_FNAME": ["Kim", "Al"], "EMP_LNAME": ["Oduya", "Roos"]}, "Kim Oduya"),
        ("Location", {"address": ["1 Elm St", "2 Ash Rd"], "postcode": ["M1", "M2"]}, "1 Elm St"),
        ("Customers", {"customer_id": [7, 8], "town": ["Oban", "Leith"]}, "7"),
        ("Policies", {"policy_no": ["P-1", "P-2"], "sold": ["May 1, 2020", "May 2, 2020"]}, "P-1"),
        ("RefColours", {"colour_code": ["1", "2"], "colour_desc": ["red", "blue"]}, "red"),
        ("Login", {"id": [1, 2], "password": ["hunter", "sesame"]}, "1"),
        (
            "MeterReading",
            {"kwh": [1.5, 2.5, 3.5], "meter_id": [4, 4, 5], "year": [2020, 2021, 2021]},
            "meter reading (meter id 4, year 2020)",
        ),
    ],
)
def test_nodes_are_shown_by_what_tells_them_apart(label, columns, first):
    _, shown = surveyed(label, **columns)
    assert (shown[0], len(set(shown))) == (first, len(shown))
