"""A node's name as a Cypher expression."""

from clew.cypher.captions import caption_frame
from clew.cypher.catalog import KEY_PROPERTY, Catalog, LabelInfo
from clew.cypher.labels import UNLABELLED
from clew.cypher.text import identifier, literal


def name_of(node: str, label: str | None, catalog: Catalog) -> str:
    """The name from the rarest of the node's labels that gives it one; else its caption or key."""
    labels = sorted(catalog.labels, key=lambda info: (info.count, info.name))
    if label is not None and catalog.has_single_labels:
        labels = [info for info in labels if info.name == label]
    named = [info for info in labels if info.name_properties]
    alike = len({info.name_properties for info in named}) == 1 and len(named) == len(labels)
    if alike and all(map(_always_named, named)):
        return _joined(node, named[0], complete=True)
    options = []
    for info in named:
        certain = info.name == label and _always_named(info)
        options.append(_if_labelled(node, info, label, _joined(node, info, _always_named(info))))
        if certain:
            break
    else:
        options += (_if_labelled(node, x, label, _caption(node, x)) for x in labels if x.caption)
        options += _keys(node, labels, label, catalog)
    return options[0] if len(options) == 1 else f"coalesce({', '.join(options)})"


def _caption(node: str, info: LabelInfo) -> str:
    pairs = zip(caption_frame(info.name, info.caption), info.caption, strict=True)
    parts = (f"{literal(lead)} + toStringOrNull({node}.{identifier(name)})" for lead, name in pairs)
    return f"{' + '.join(parts)} + ')'"


def _keys(node: str, labels: list[LabelInfo], label: str | None, catalog: Catalog) -> list[str]:
    if catalog.marker:
        return [f"{node}.{KEY_PROPERTY}"]
    keys = [
        _if_labelled(
            node,
            info,
            label,
            f"{literal(info.name + ':')} + toStringOrNull({node}.{identifier(info.key_property)})",
        )
        for info in labels
        if info.key_property
    ]
    return [*keys, f"elementId({node})"]  # Cypher cannot work out a fingerprint


def _always_named(info: LabelInfo) -> bool:
    whole = {p.name for p in info.properties if p.count == info.count and not p.is_list}
    return whole.issuperset(info.name_properties)


def _joined(node: str, info: LabelInfo, complete: bool) -> str:
    stored = {name: f"{node}.{identifier(name)}" for name in info.name_properties}
    if not complete:
        parts = ", ".join(f"toStringOrNull({value})" for value in stored.values())
        if len(stored) == 1:
            return f"nullIf({parts}, '')"
        present = f"[part IN [{parts}] WHERE part <> '']"
        return f"reduce(name = null, part IN {present} | coalesce(name + ' ' + part, part))"
    texts = {p.name for p in info.properties if p.kind == "text"}
    parts = " + ' ' + ".join(
        value if name in texts else f"toString({value})" for name, value in stored.items()
    )
    return parts if len(stored) == 1 else f"trim({parts})"


def _if_labelled(node: str, info: LabelInfo, known: str | None, value: str) -> str:
    if info.name in (known, UNLABELLED):
        return value
    return f"CASE WHEN {node}:{identifier(info.name)} THEN {value} END"
