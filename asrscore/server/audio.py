"""Audio in the ranges that a browser asks for, so that it can seek in a long file without loading it whole."""

import re
from pathlib import Path, PurePosixPath

from starlette.responses import FileResponse, Response

from asrscore.server.site import NoSuchProjectError
from asrscore.server.visit import Visit

_MEDIA_TYPES = {".mp3": "mpeg", ".opus": "ogg", ".m4a": "mp4"}
_RANGE = re.compile(r"bytes=(\d{1,15})-(\d{0,15})")
# A browser asks for all the rest, and asks again when it is given less.
_MOST_BYTES = 2**20


def audio_response(visit: Visit, asked_range: str) -> Response:
    """The file that holds the utterance `utt`."""
    ids = visit.corpus.ids
    clip = visit.audio.clips.get(ids.index(visit.view.utt)) if visit.view.utt in ids else None
    if clip is None or (isinstance(clip.file, Path) and not clip.file.is_file()):
        raise NoSuchProjectError("this utterance has no audio")
    suffix = PurePosixPath(clip.file.name).suffix.lower()
    media_type = f"audio/{_MEDIA_TYPES.get(suffix, suffix[1:] if suffix[1:].isalnum() else 'wav')}"
    if isinstance(clip.file, Path):
        return FileResponse(clip.file, media_type=media_type)
    file, headers = visit.project.file, {"Accept-Ranges": "bytes"}
    if not (asked := _RANGE.fullmatch(asked_range)):
        return Response(file.audio(clip.file.batch, clip.file.name).data, 200, headers, media_type)
    start = int(asked[1])
    wanted = int(asked[2]) + 1 - start if asked[2] else _MOST_BYTES
    data, size = file.audio_bytes(clip.file.batch, clip.file.name, start, min(max(wanted, 0), _MOST_BYTES))
    if not data:
        return Response(status_code=416, headers={"Content-Range": f"bytes */{size}"})
    return Response(data, 206, headers | {"Content-Range": f"bytes {start}-{start + len(data) - 1}/{size}"}, media_type)
