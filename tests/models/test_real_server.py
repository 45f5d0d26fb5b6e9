"""Runs only where CLEW_TEST_MODEL and CLEW_TEST_MODEL_URL name a real server."""

import os

import pytest

from clew.agent.doctor import diagnose
from support.potteries import names

REAL = {
    "model": os.environ.get("CLEW_TEST_MODEL"),
    "openai_base_url": os.environ.get("CLEW_TEST_MODEL_URL"),
    "openai_api_key": os.environ.get("CLEW_TEST_MODEL_KEY", ""),
    "request_seconds": 600,
    "turn_seconds": 3600,
}

pytestmark = pytest.mark.skipif(
    not (REAL["model"] and REAL["openai_base_url"]), reason="no real model server is named"
)


def test_the_server_answers_in_the_form_asked():
    [check] = [each for each in diagnose(**REAL) if each.name == "Chat model"]
    assert check.state != "failed", check.text


def test_a_right_answer_survives_every_use_of_the_model(helped):
    events = []
    result = helped(**REAL, model_mode="always").ask(
        "In which town is the studio where Mirela Voss works?", on_event=events.append
    )
    assert names(result) == {"Harnwick"} and "Harnwick" in result.text
    assert result.text.startswith("".join(event.text for event in events))
    assert 1 <= result.usage.llm_calls <= 15 and result.usage.tokens > 300
    assert not [warning for warning in result.warnings if "the server" in warning]


def test_what_the_graph_lacks_is_not_made_up(helped):
    result = helped(**REAL).ask("What is the salary of Mirela Voss?")
    assert result.status == "unknown" and result.usage.llm_calls
