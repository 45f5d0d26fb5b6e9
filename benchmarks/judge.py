"""A chat model's opinion of the last reply of a conversation."""

from collections.abc import Mapping, Sequence

import httpx

from benchmarks.dialogues import Held, Script
from benchmarks.report import rate
from clew.agent.settings import Settings

_PROMPT = (
    "Does the reply give the expected answer? Say yes or no.\n"
    "Question: {question}\nExpected answer: {expected}\nReply: {reply}"
)


class Judge:
    def __init__(self, settings: Mapping[str, str]) -> None:
        self._model, self._key = settings.get("model"), settings.get("openai_api_key")
        self._url = settings.get(
            "openai_base_url", Settings.model_fields["openai_base_url"].default
        )
        self._verdicts: dict[str, bool] = {}

    @property
    def description(self) -> str:
        return f"The judge is {self._model}." if self._model else "Set CLEW_MODEL for a judge."

    def share(self, held: Sequence[Held]) -> float | None:
        last = [list(each.checked)[-1] for each in held] if self._model else []
        return rate(self._accepts(expected, each.question, each.text) for expected, each in last)

    def _accepts(self, expected: Script, question: str, reply: str) -> bool:
        names = expected.get("answers") or expected.get("mentions") or ["it is not known"]
        prompt = _PROMPT.format(question=question, expected=", ".join(names), reply=reply[:300])
        if prompt not in self._verdicts:
            response = httpx.post(
                f"{self._url.rstrip('/')}/chat/completions",
                headers={"Authorization": f"Bearer {self._key or 'none'}"},
                json={
                    "model": self._model,
                    "messages": [{"role": "user", "content": prompt}],
                    "max_tokens": 2,
                    "temperature": 0,
                },
                timeout=300,
            )
            text = response.raise_for_status().json()["choices"][0]["message"]["content"]
            self._verdicts[prompt] = text.strip().lower().startswith("yes")
        return self._verdicts[prompt]
