"""Messages, records and reports may gain fields from one release to the next, and lose none."""


def losses(old, new, path=""):
    """Names each place where the JSON value `new` lacks or changes something of `old`."""
    if isinstance(old, dict) and isinstance(new, dict):
        lost = [f"{path}/{key} is gone" for key in old if key not in new]
        pairs = [(key, old[key], new[key]) for key in old if key in new]
    elif isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        lost, pairs = [], zip(range(len(old)), old, new, strict=True)
    else:
        return [] if (type(old), old) == (type(new), new) else [f"{path} was {old!r}, is {new!r}"]
    return lost + [loss for key, *values in pairs for loss in losses(*values, f"{path}/{key}")]


def masked(value, *keys):
    """Replaces these fields' values, at any depth, by the names of their types."""
    if isinstance(value, dict):
        return {
            key: type(item).__name__ if key in keys else masked(item, *keys)
            for key, item in value.items()
        }
    return [masked(item, *keys) for item in value] if isinstance(value, list) else value
