"""pytest's name for a test, `FILE::CLASS::FUNCTION[PARAMETERS]`, in the form in which two are compared."""


def file(node_id: str) -> str:
    return node_id.partition("::")[0]


def plain(node_id: str) -> str:
    """Without typed spaces, and the `@GROUP` that `--dist loadgroup` adds before pytest-xdist 3.9."""
    path, separator, rest = node_id.strip().partition("::")
    # In any other kind of file, a test's own name may end in either.
    return path + separator + _without_group(rest) if path.endswith(".py") else node_id


def _without_group(name: str) -> str:
    if "@" in name.partition("[")[0]:
        return name.partition("@")[0]
    start, found, _ = name.rpartition("]@")
    return f"{start}]" if found and not name.endswith("]") else name
