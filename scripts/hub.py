"""Uploading a folder to a Hugging Face Space."""

from collections.abc import Sequence
from http import HTTPStatus
from pathlib import Path

import httpx2
from huggingface_hub import HfApi, get_token
from huggingface_hub.errors import HfHubHTTPError

_LOG_IN = "put a write token in HF_TOKEN, or run `hf auth login`"
_REFUSALS = {
    HTTPStatus.UNAUTHORIZED: f"the Hub does not accept the token; {_LOG_IN}",
    HTTPStatus.PAYMENT_REQUIRED: "the Hub wants a paid plan for this Space",
    HTTPStatus.FORBIDDEN: "the Hub does not let this token write there; check the owner's name and the token's rights",
}


class UploadError(Exception):
    """Its message is one line."""

    def __init__(self, space: str, cause: str) -> None:
        super().__init__(" ".join(f"{space}: {cause}".split()))


def _refusal(error: HfHubHTTPError, sdk: str) -> str:
    status = error.response.status_code
    cause = _REFUSALS.get(status, f"the Hub answered with status {status}")
    if status == HTTPStatus.PAYMENT_REQUIRED and sdk != "static":
        return f"{cause}; SDK=static publishes the report, which is free"
    return f"{cause} ({error.server_message})" if error.server_message else cause


def _upload(folder: Path, space: str, sdk: str, replaced: Sequence[str], hub: HfApi) -> str:
    address = hub.create_repo(space, repo_type="space", space_sdk=sdk, private=True, exist_ok=True)
    # The Hub adds the owner to a name that has none.
    found = hub.space_info(address.repo_id)
    # The front matter would switch the SDK, and a Space that is public for its report would give away the project.
    if found.sdk not in (sdk, None):
        raise UploadError(space, f"it is a {found.sdk} Space, not a {sdk} one; choose another name, or delete it first")
    hub.upload_folder(
        repo_id=address.repo_id,
        repo_type="space",
        folder_path=folder,
        delete_patterns=list(replaced),
        commit_message="Upload from asrscore",
    )
    return f"{address} ({'private' if found.private else 'public'})"


def upload(folder: Path, space: str, sdk: str, replaced: Sequence[str], hub: HfApi) -> str:
    """Returns the Space's address and visibility. A new one is private, since it may hold the user's transcripts.

    Files in the Space that match `replaced` and are not in `folder` are deleted.
    """
    if not (hub.token or get_token()):
        raise UploadError(space, f"there is no token; {_LOG_IN}")
    try:
        return _upload(folder, space, sdk, replaced, hub)
    except HfHubHTTPError as error:
        raise UploadError(space, _refusal(error, sdk)) from error
    except httpx2.TransportError as error:
        raise UploadError(space, f"cannot reach {hub.endpoint} ({error})") from error
    except (OSError, RuntimeError, ValueError) as error:
        # The client's own: a bad name, refused front matter, or a large file's transfer.
        raise UploadError(space, str(error)) from error
