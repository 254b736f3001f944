"""What is saved in place of a transcript: an error body, or a job that failed or has not finished."""

from typing import Any

from asrscore.read import names
from asrscore.read.responses.fields import ROW_NAMES, get, has_any, has_column

# Keys are compared in lower case, without underscores.
_ERRORS = frozenset("error errors errcode errmsg errorcode errormessage errortype exception failure".split())
_EXPLANATIONS = frozenset("detail message title".split())
_ENVELOPE = frozenset(
    """category code currentvalue allowedvalues details event file filename id innererror instance model moreinfo object
    param parameters path reason requestid responsemetadata status statuscode timestamp traceid transcriptionid type
    validationerrors warnings""".split()
).union(_ERRORS, _EXPLANATIONS)
_NOT_DONE = frozenset(
    "error failed failure rejected expired deleted cancelled canceled queued pending notstarted running processing "
    "inprogress".split()
)
# An object with more keys than any error or job has is a map of ids.
_MAX_KEYS = 100


def _fold(name: Any) -> str:
    return str(name).lower().replace("_", "")


def names_error(doc: Any) -> bool:
    return isinstance(doc, dict) and any(value and _fold(key) in _ERRORS for key, value in doc.items())


def matches(doc: Any) -> bool:
    if not isinstance(doc, dict) or len(doc) > _MAX_KEYS or _holds_transcript(doc):
        return False
    return _is_unfinished_job(doc) or _is_error_body(doc)


def _holds_transcript(doc: dict[str, Any]) -> bool:
    """A user's row is one even when its text is missing, and so is a table inside the object."""
    if any(has_column(get(rows, 0), names.TEXT + names.REF + names.HYP) for rows in doc.values()):
        return True
    text = names.find(doc, names.TEXT)
    return text is not None and (bool(doc[text]) or has_column(doc, ROW_NAMES))


def _is_unfinished_job(doc: dict[str, Any]) -> bool:
    # Receipts for a job whose result comes later.
    if doc.keys() == {"id", "result_url"} or doc.keys() == {"request_id"}:
        return True
    status = get(doc, "TranscriptionJob", "TranscriptionJobStatus") or get(doc, "job", "status")
    if has_any(doc, "id", "self", "jobName", "job_id", "transcript_id"):
        status = status or doc.get("status")
    return _fold(status) in _NOT_DONE


def _is_error_body(doc: dict[str, Any]) -> bool:
    if has_any(doc.get("error"), "message", "code"):
        return True
    # Text under any other key may be a transcript, in a map with an id such as "error".
    others = (value for key, value in doc.items() if _fold(key) not in _ENVELOPE)
    if any(value and isinstance(value, str | list | dict) for value in others):
        return False
    if names_error(doc) or _fold(doc.get("status")) in _NOT_DONE:
        return True
    return "id" not in doc and any(value and _fold(key) in _EXPLANATIONS for key, value in doc.items())
