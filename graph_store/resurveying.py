"""Surveying a space's graph again, with nothing new given."""

from clew.cypher.statements import statement
from clew.graph_store.attaching import attach
from clew.graph_store.census import take_census
from clew.graph_store.collector import collector_paused
from clew.graph_store.loading.load import stored_graph
from clew.graph_store.progress import Progress, notify
from clew.graph_store.space import Space
from clew.graph_store.survey.edition import publish, survey_loaded, write_edition


def resurvey(space: Space, community_size: int, progress: Progress) -> None:
    with space.changing() as journal, collector_paused():
        space.refresh()
        if space.source == "loaded":
            graph, labels = stored_graph(space, True, progress).graph, space.stored.catalog.labels
            inferred = [label.name for label in labels if label.inferred]
            units = {x.name: {each.name: each.unit for each in x.properties} for x in labels}
            edition = survey_loaded(space, graph, community_size, inferred, units)
            write_edition(space, edition, progress)
            publish(journal, edition, "loaded")
        elif space.edition and take_census(space.domain, space.profile.options.exclude_labels)[0]:
            attach(space, community_size=community_size, progress=progress)
            journal.add(statement("live.carry_gone"), {"edition": space.edition})


def upgrade(space: Space, community_size: int, progress: Progress) -> None:
    """For a graph that an earlier Clew surveyed. Another process may be at it already."""
    with space.locked():
        space.refresh()
        if space.is_outdated:
            notify(progress, f"Surveying the graph of {space.name!r} for this version of Clew.")
            resurvey(space, community_size, progress)
