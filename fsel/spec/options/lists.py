"""The parameters of the commands that read lists of words and of stems."""

from fsel.spec.options.base import Paths
from fsel.spec.options.layout import LayoutOptions
from fsel.spec.options.shared import Encoded, FromFiles, Replacing, paths_to, stored_as


class LdvOptions(LayoutOptions, Encoded, Replacing):
    paths: Paths = paths_to(
        "Files, folders or archives. With none, the built-in sample.", default=()
    )
    name: str = stored_as("ldv")


class StemsOptions(LayoutOptions, Encoded, FromFiles):
    name: str = stored_as("stems")
