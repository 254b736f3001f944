"""Language models that were asked for a transcript: OpenAI's chat completions, and Gemini."""

from typing import Any

from asrscore.read.responses.fields import get


def matches_completion(document: Any) -> bool:
    return isinstance(get(document, "choices", 0, "message"), dict)


def parse_completion(document: Any) -> str | None:
    """A refusal has no content."""
    content = document["choices"][0]["message"]["content"]
    return None if content is None else content.strip()


def matches_gemini(document: Any) -> bool:
    return isinstance(get(document, "candidates", 0, "content"), dict)


def parse_gemini(document: Any) -> str:
    """The model's thoughts are parts too."""
    parts = document["candidates"][0]["content"].get("parts", [])
    return "".join(part.get("text", "") for part in parts if not part.get("thought")).strip()
