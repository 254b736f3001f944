"""All that the user gave or decided, in one file."""

from asrscore.project.file import ProjectError, ProjectFile
from asrscore.project.project import Project
from asrscore.project.state import Arm, AudioBatch, Input, State

__all__ = ["Arm", "AudioBatch", "Input", "Project", "ProjectError", "ProjectFile", "State"]
