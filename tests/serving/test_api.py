import json
import re
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from uuid import uuid4

import httpx
import pytest
from openai import NotFoundError, OpenAI

from clew.agent.interfaces.http.guarding import MAX_BODY
from support.command_line import clew, point_at

QUESTION = {"text": "Who made Dawn Heron?"}
ANA, BEN, OPERATOR = "ana-token-0123456789", "ben-token-0123456789", "operator-token-01234"


def events(response):
    assert response.headers["content-type"].startswith("text/event-stream")
    return [json.loads(line[6:]) for line in response.text.splitlines() if line]


def bearer(token):
    return {"Authorization": f"Bearer {token}"}


def answers(result):
    return [each["name"] for each in result["answers"]]


def test_a_stream_has_the_stages_and_then_the_result(service):
    *before, last = events(service().post("/api/ask/stream", json=QUESTION))
    assert answers(last["result"]) == ["Mirela Voss"]
    assert [each["step"] for each in before if each["step"]] == last["result"]["steps"]


def test_one_service_asks_and_another_takes_the_reply(service):
    one, other = service(user="ana"), service(user="ana")
    message = {"text": "Where does Corin Hale work?", "conversation": uuid4().hex, "learn": False}
    asked = one.post("/api/ask", json=message).json()
    reply = {"conversation": message["conversation"], "reply": 1, "learn": False}
    [studio] = answers(other.post("/api/clarify", json=reply).json())
    assert studio in asked["options"][0]


def test_looking_at_the_space(service):
    client = service()
    [answer] = client.post("/api/ask", json=QUESTION).json()["answers"]
    around = client.get("/api/neighbours", params={"key": answer["key"]}).json()
    assert {fact["type"] for fact in around} == {"MADE", "PAINTED", "WORKS_AT"}
    [first, *_] = client.get("/api/communities").json()
    assert client.get(f"/api/communities/{first['id']}").json()["size"] == first["size"]
    assert [each["question"] for each in client.get("/api/history").json()] == [QUESTION["text"]]
    assert client.get("/health").json() == {"status": "ok"}
    for recipe in client.get("/api/recipes").json():
        assert client.post("/api/cypher", json={"query": recipe["query"]}).status_code == 200


def test_every_route_is_documented(service):
    paths = service().get("/openapi.json").json()["paths"]
    page = (Path(__file__).parents[2] / "docs" / "serving.md").read_text("utf-8")
    real = {f"{method.upper()} {path}" for path, methods in paths.items() for method in methods}
    assert set(re.findall(r"`((?:GET|POST|DELETE) /\S+?)`", page)) == real


@pytest.mark.parametrize(
    ("path", "body", "cause"),
    [
        ("/api/ask", {"text": "?"}, "empty"),
        ("/api/ask/stream", {"text": "a" * 3000}, "2,000 characters"),
        ("/api/ask", {"txt": "Who?"}, "text"),
        ("/api/feedback", {"turn": "nope", "right": True}, "no turn 'nope'"),
        ("/api/cypher", {"query": "CREATE ()"}, "would change"),
        ("/api/forget", {}, "one thing"),
    ],
)
def test_bad_input_names_its_cause(service, path, body, cause):
    response = service().post(path, json=body)
    assert response.status_code == 400
    assert cause in response.json()["error"]["message"]


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "elsewhere.test"},
        {"Host": "127.0.0.1.elsewhere.test"},
        {"Origin": "http://elsewhere.test"},
        {"Origin": "http://127.0.0.1:9"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
    ],
)
def test_other_sites_are_refused(service, headers):
    assert service().post("/api/ask", json=QUESTION, headers=headers).status_code == 403


def test_a_large_body_is_refused_with_or_without_its_length(service):
    client, body = service(), b" " * (MAX_BODY + 1)
    for content in (body, iter([body])):
        response = client.post(
            "/api/ask", content=content, headers={"Content-Type": "application/json"}
        )
        assert (response.status_code, response.json()["error"]["message"][-6:]) == (413, "1 MiB.")


def test_a_token_is_for_one_user_and_one_space(service, space):
    tokens = f"{ANA}=ana-{space}@{space},{BEN}=ben-{space}@{space}"
    client, query = service(tokens=tokens, operator_token=OPERATOR), {"query": "RETURN 1 AS n"}
    assert client.post("/api/ask", json=QUESTION).status_code == 401
    assert client.post("/api/ask", json=QUESTION, headers=bearer("x" * 20)).status_code == 401
    turn = client.post("/api/ask", json=QUESTION, headers=bearer(ANA)).json()["turn"]
    assert client.get("/api/history", headers=bearer(BEN)).json() == []
    verdict = {"turn": turn, "right": False}
    assert client.post("/api/feedback", json=verdict, headers=bearer(BEN)).status_code == 400
    for header in ({"X-Clew-User": f"ana-{space}"}, {"X-Clew-Space": "other"}):
        assert client.get("/api/history", headers=bearer(BEN) | header).status_code == 403
    assert client.post("/api/cypher", json=query, headers=bearer(ANA)).status_code == 403
    assert client.post("/api/cypher", json=query, headers=bearer(OPERATOR)).json() == [{"n": 1}]


def test_another_address_needs_tokens_and_tokens_need_length(neo4j_server, monkeypatch):
    point_at(monkeypatch, neo4j_server)
    assert "CLEW_TOKENS" in clew("serve", "--host", "0.0.0.0").refusal()
    monkeypatch.setenv("CLEW_TOKENS", "hunter2=ana@default")
    refusal = clew("serve").refusal()
    assert "16 or more" in refusal
    assert "hunter2" not in refusal


def test_an_upload_keeps_to_its_folder_and_leaves_nothing(service, clew_home):
    client = service(space=uuid4().hex)
    files = [
        ("files", ("../../facts.tsv", "Ada\tknows\tBo\n")),
        ("files", ("scan.pdf", "%PDF-1.4")),
    ]
    *progress, report = events(client.post("/api/load", files=files, data={"allow_shared": True}))
    assert {each["kind"] for each in progress} == {"progress"}
    assert report["relationships"]["added"] == 1
    [skipped] = report["skipped"]
    assert "scan.pdf" in skipped
    assert str(clew_home) not in skipped
    assert [
        path for path in clew_home.rglob("*") if path.is_file() and path.suffix != ".lock"
    ] == []


def test_a_user_replaces_and_removes_only_their_own_uploads(service):
    space, tokens = uuid4().hex, {"ana": "a" * 24, "ben": "b" * 24}
    listed = ",".join(f"{token}={user}@{space}" for user, token in tokens.items())
    client = service(space=space, tokens=listed, operator_token=OPERATOR)
    ana, ben, operator = ({"Authorization": f"Bearer {x}"} for x in (*tokens.values(), OPERATOR))

    def upload(who, length, **data):
        files = {"files": ("boats.csv", f"name,length\nWren,{length}")}
        return events(client.post("/api/load", files=files, data=data, headers=who))[-1]["nodes"]

    assert upload(operator, 5, allow_shared=True)["added"] == upload(ana, 12)["added"] == 1
    assert upload(ana, 13)["updated"] == upload(ben, 99)["added"] == 1
    assert client.delete("/api/sources/ana/boats.csv", headers=ben).status_code == 400
    assert client.delete("/api/sources/boats.csv", headers=ben).json()["nodes"]["removed"] == 1
    left = {each["user"] for each in client.get("/api/sources", headers=ana).json()}
    assert len(left) == 2 and left & tokens.keys() == {"ana"}


def test_a_verdict_sent_to_both_workers_at_once_counts_once(url):
    headers = {"X-Clew-User": uuid4().hex}

    def post(path, body):
        return httpx.post(f"{url}/api/{path}", json=body, headers=headers, timeout=300).json()

    verdict = {"turn": post("ask", QUESTION)["turn"], "right": True}
    with ThreadPoolExecutor(8) as pool:
        replies = list(pool.map(post, ["feedback"] * 8, [verdict] * 8))
    assert sum(each["event"] is not None for each in replies) == 1


def test_the_openai_client_holds_a_conversation(url):
    client = OpenAI(
        base_url=f"{url}/v1", api_key="none", default_headers={"X-Clew-User": uuid4().hex}
    )
    assert (
        [model.id for model in client.models.list()]
        == [client.models.retrieve("clew").id]
        == ["clew"]
    )
    messages = [
        {"role": "system", "content": "Be brief."},
        {"role": "user", "content": QUESTION["text"]},
    ]
    reply = (
        client.chat.completions.create(model="clew", messages=messages).choices[0].message.content
    )
    assert reply == "Mirela Voss\n\nEvidence:\n- Mirela Voss MADE Dawn Heron"
    messages += [
        {"role": "assistant", "content": reply},
        {"role": "user", "content": "Who painted it?"},
    ]
    chunks = client.chat.completions.create(model="clew", messages=messages, stream=True)
    assert "".join(each.choices[0].delta.content or "" for each in chunks).startswith(
        "Zoë Marchétti"
    )
    with pytest.raises(NotFoundError, match="clew"):
        client.chat.completions.create(model="other", messages=messages)


def test_a_clients_request_for_a_title_is_no_turn(service):
    client = service()
    client.post("/api/ask", json={"text": "I live in Lyon."})
    chat = "USER: forget where I live\nASSISTANT: Forgotten.\n" + "USER: I own a yak.\n" * 200
    task = {"role": "user", "content": f"Name this chat in three words.\n{chat}"}
    body = {"messages": [task], "stream": None}
    assert client.post("/v1/chat/completions", json=body).status_code == 200
    assert len(client.get("/api/history").json()) == 1
    assert len(client.get("/api/memories").json()) == 1
